/* The functions of <clcuda/tiles.h>, beside CUB's block and warp classes. */
#include "embedded.h"
#include "kernel_race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 8, WORK_ITEMS = 1 << 20, ROUNDS = 256, SORT_ROUNDS = 8 };

#define COPY(kernel)                                                                               \
    { .name = #kernel, .n = 256 * ITEMS - 37, .x = FLOATS / ITEMS }
#define EXACT(kernel)                                                                              \
    { .name = #kernel, .n = ROUNDS, .x = WORK_ITEMS }
#define ROUNDED(kernel) TYPICAL(kernel, ROUNDS, WORK_ITEMS, 0)
#define SORT(kernel)                                                                               \
    { .name = #kernel, .n = SORT_ROUNDS, .x = WORK_ITEMS }

static const work works[] = {
    COPY(load_direct),
    COPY(load_striped),
    COPY(load_vectorized),
    COPY(load_transposed),
    COPY(load_partial),
    COPY(warp_load_transposed),
    COPY(store_direct),
    COPY(store_vectorized),
    COPY(store_transposed),
    COPY(store_partial),
    COPY(warp_store_transposed),
    EXACT(blocked_to_striped),
    EXACT(striped_to_blocked),
    EXACT(scatter_to_blocked),
    EXACT(scatter_to_striped),
    EXACT(warp_blocked_to_striped),
    EXACT(warp_scatter_to_striped),
    EXACT(reduce),
    EXACT(reduce_to_all),
    EXACT(reduce_own_operator),
    ROUNDED(reduce_float),
    EXACT(reduce_single),
    EXACT(reduce_partial),
    ROUNDED(warp_reduce),
    EXACT(warp_head_segments),
    EXACT(warp_tail_segments),
    EXACT(scan_inclusive),
    EXACT(scan_exclusive),
    EXACT(scan_with_total),
    EXACT(scan_running),
    EXACT(scan_own_operator),
    ROUNDED(scan_float),
    EXACT(scan_single),
    EXACT(warp_scan_with_total),
    EXACT(flag_heads),
    EXACT(flag_tails),
    EXACT(flag_both),
    EXACT(subtract_left),
    EXACT(subtract_right_partial),
    EXACT(histogram),
    SORT(radix_keys),
    SORT(radix_pairs),
    SORT(radix_descending_bits),
    SORT(radix_long),
    SORT(radix_float),
    SORT(merge_keys),
    SORT(merge_pairs),
    SORT(merge_partial),
    SORT(warp_merge_keys),
    {0},
};

static void race(const bench *b, way ours, way baseline) {
    const way ways[] = {ours, baseline};
    tally sum = {0};
    race_kernels(b, ways, 2, works, &sum);
    report_mean(b, "geometric mean", ways, 2, &sum);
}

int main(int argc, char **argv) {
    bench b = bench_start(1000, 11, argc, argv,
                          "Times the functions on tiles in both languages, on NVIDIA beside CUB's.",
                          "the most kernels");
    const size_t room = strlen(kernel_tiles_as_cuda_c_cu) + strlen(kernel_tiles_cl) + 1;
    char *as_cuda_c = malloc(room);
    if (!as_cuda_c)
        return EXIT_FAILURE;
    snprintf(as_cuda_c, room, "%s%s", kernel_tiles_as_cuda_c_cu, kernel_tiles_cl);
    const way opencl_c = {"OpenCL C", b.context, kernel_tiles_cl, .option = NULL};
    const way cuda_c = {"CUDA C", b.context, as_cuda_c, .option = NULL};
    if (bench_is_on_nvrtc(&b)) {
        way cub = {"CUB, for OpenCL C", b.context, kernel_tiles_cu, .option = NULL};
        race(&b, opencl_c, cub);
        cub.name = "CUB, for CUDA C";
        race(&b, cuda_c, cub);
    } else {
        race(&b, cuda_c, opencl_c);
    }
    free(as_cuda_c);
    return bench_end(&b);
}
