#include "primitives/algorithm.h"

#include "embedded.h"

/* A row's shapes are for cpu, gpu, nvidia and amd, in that order. The word scan:8=256x4x2x4 that
 * `clcuda tune` prints on an NVIDIA GPU is .by_size[CLC_NVIDIA][CLC_8_BYTES] = {256, 4, 2, 4}.
 *
 * cpu     was measured with PoCL 3.1 on two cores of an AMD EPYC.
 * gpu     was measured on an H200 with NVIDIA's OpenCL, and nvidia on an H200 with CUDA.
 * amd     is not measured: NVIDIA's shapes, cut to 64 KiB of local memory.
 * serial  The shortest span is worth waking a core for. The longest of a fold bounds its rounding
 *         errors. */
/* clang-format off */
const clc_algorithm_row clc_algorithms[CLC_ALGORITHM_COUNT] = {
    [CLC_REDUCE] = {"reduce", FILE_OF(reduce),
        {{1, 4, 16, 8}, {256, 4, 4, 8}, {256, 8, 4, 4}, {256, 4, 4, 8}},
        .serial = {FILE_OF(serial_reduce), {1 << 17, 1 << 19}},
    },
    [CLC_COPY] = {"copy", FILE_OF(copy),
        {{1, 4, 16, 8}, {256, 4, 4, 8}, {256, 8, 4, 4}, {256, 4, 4, 8}},
        .follows = "reduce",
    },
    [CLC_SPMV] = {"spmv", FILE_OF(spmv),
        {{1, 4, 16, 8}, {256, 4, 4, 8}, {256, 8, 4, 4}, {256, 4, 4, 8}},
        .follows = "reduce",
    },
    [CLC_SCAN] = {"scan", FILE_OF(scan),
        {{1, 8, 8, 1}, {256, 2, 4, 8}, {256, 8, 4, 4}, {256, 4, 4, 8}},
        .serial = {FILE_OF(serial_scan), {1 << 18, SIZE_MAX}},
    },
    [CLC_KEYED_SCAN] = {"keyed_scan", FILE_OF(keyed_scan),
        {{1, 8, 8, 1}, {256, 2, 4, 8}, {256, 8, 4, 4}, {256, 4, 4, 8}},
        .serial = {FILE_OF(serial_keyed_scan), {1 << 17, SIZE_MAX}},
        .follows = "scan",
    },
    [CLC_SELECT] = {"select", FILE_OF(select),
        {{1, 16, 32, 8}, {256, 1, 8, 8}, {128, 8, 8, 5}, {256, 4, 4, 8}},
    },
    [CLC_THREE_WAY] = {"three_way", FILE_OF(three_way),
        {{1, 16, 32, 8}, {256, 1, 8, 8}, {128, 8, 8, 5}, {256, 4, 4, 8}},
        .follows = "select",
    },
    [CLC_TOP_K] = {"top_k", FILE_OF(top_k),
        {{1, 16, 32, 8}, {256, 1, 8, 8}, {128, 8, 8, 5}, {256, 4, 4, 8}},
        .follows = "select",
    },
    [CLC_RUNS] = {"runs", FILE_OF(runs),
        {{1, 1, 32, 1}, {256, 1, 16, 4}, {128, 1, 32, 6}, {256, 1, 16, 4}},
        .serial = {FILE_OF(serial_runs), {1 << 17, SIZE_MAX}},
    },
    [CLC_SEGMENTED_REDUCE] = {"segmented_reduce", FILE_OF(runs),
        {{1, 1, 32, 1}, {256, 1, 16, 4}, {128, 1, 32, 6}, {256, 1, 16, 4}},
        .serial = {FILE_OF(serial_segments), {1 << 16, 1 << 19}},
        .follows = "runs",
    },
    [CLC_DIFFERENCE] = {"difference", FILE_OF(difference),
        {{1, 1, 512, 8}, {256, 2, 4, 64}, {256, 2, 4, 1024}, {256, 2, 4, 1024}},
    },
    [CLC_HISTOGRAM] = {"histogram", FILE_OF(histogram),
        {{1, 1, 16, 1}, {512, 4, 4, 2}, {1024, 2, 4, 2}, {256, 4, 4, 8}},
        .serial = {FILE_OF(serial_histogram), {1 << 16, SIZE_MAX}},
    },
    [CLC_SORT_KEYS] = {"keys", FILE_OF(radix),
        {{1, 512, 1, 8}, {256, 24, 1, 3}, {256, 32, 1, 3}, {256, 20, 1, 4}},
    },
    [CLC_SORT_PAIRS] = {"pairs", FILE_OF(radix),
        {{1, 512, 1, 8}, {256, 12, 1, 3}, {384, 24, 1, 2}, {256, 12, 1, 4}},
    },
    [CLC_MERGE] = {"merge", FILE_OF(merge),
        {{1, 1, 2048, 1}, {256, 1, 7, 1}, {256, 1, 11, 1}, {256, 1, 7, 1}},
        .serial = {FILE_OF(serial_merge), {1 << 13, 1 << 30}},
    },
    [CLC_SEGMENTED_SORT] = {"segmented_sort", FILE_OF(merge),
        {{1, 1, 2048, 1}, {256, 1, 7, 1}, {256, 1, 11, 1}, {256, 1, 7, 1}},
        .serial = {FILE_OF(serial_merge), {1 << 13, 1 << 30}},
        .follows = "merge",
    },
    [CLC_MERGE_INPUTS] = {"merge_inputs", FILE_OF(merge_inputs),
        {{1, 1, 2048, 1}, {256, 1, 7, 1}, {256, 1, 11, 1}, {256, 1, 7, 1}},
        .follows = "merge",
    },
};
/* clang-format on */
