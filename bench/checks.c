/* The kernels of language.c with checks, beside the same without. */
#include "embedded.h"
#include "kernel_race.h"

int main(int argc, char **argv) {
    bool is_unchecked = false;
    const bench_extras extras = {
        .options[0] = {"--unchecked", NULL, "run only the unchecked ones, to time another checker",
                       .is_given = &is_unchecked}};
    bench b = bench_start_with(1000, 5, argc, argv, "Times checked kernels beside unchecked ones.",
                               "the most kernels of each family", &extras);
    const way both[] = {{NULL, b.context, kernel_typical_cl, .is_checked = true},
                        {"unchecked", b.context, kernel_typical_cl, .is_checked = false}};
    const way *ways = is_unchecked ? &both[1] : both;
    const size_t way_count = is_unchecked ? 1 : 2;
    tally sum = {0};
    race_kernels(&b, ways, way_count, typical_works, &sum);
    race_probes(&b, ways, way_count, &sum);
    report_mean(&b, "geometric mean", ways, way_count, &sum);
    return bench_end(&b);
}
