/* The kernels of language.c with checks, beside the same without. */
#include "embedded.h"
#include "kernel_race.h"

#include <string.h>

int main(int argc, char **argv) {
    const bool is_unchecked = argc > 1 && strcmp(argv[argc - 1], "--unchecked") == 0;
    bench b =
        bench_start(1000, 5, argc - is_unchecked, argv,
                    "Times checked kernels beside unchecked ones. With --unchecked as the "
                    "last option it\nruns only the latter, which is for timing another checker.",
                    "the most kernels of each family");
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
