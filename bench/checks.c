/* The kernels of language.c with checks, beside the same without. */
#include "embedded.h"
#include "kernel_race.h"

int main(int argc, char **argv) {
    bench b = bench_start(1000, 5, argc, argv,
                          "Times checked kernels beside unchecked ones. Under another checker, the "
                          "baseline's figures are that checker's.",
                          "the most kernels of each family");
    const way ways[] = {{NULL, b.context, kernel_typical_cl, .is_checked = true},
                        {"unchecked", b.context, kernel_typical_cl, .is_checked = false}};
    tally sum = {0};
    race_kernels(&b, ways, 2, typical_works, &sum);
    race_probes(&b, ways, &sum);
    report_mean(&b, "geometric mean", ways, 2, &sum);
    return bench_end(&b);
}
