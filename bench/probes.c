/* The kernels that probe the builtins, each sized to run for 0.1 ms or more on an H100. */
#include "embedded.h"
#include "kernel_race.h"

enum { ITEMS = 1 << 22 };

#define LAUNCH(kernel, count, items, within)                                                       \
    { .name = #kernel, .n = (count), .x = (items), .tolerance = (within) }
#define SWEEP(kernel) LAUNCH(kernel, 128, ITEMS, 1e-5)
#define ROUGH(kernel) LAUNCH(kernel, 128, ITEMS, 1e-3)
#define ROUNDS(kernel) LAUNCH(kernel, 128, ITEMS, 0)
#define RELAXED(kernel)                                                                            \
    { .name = #kernel, .n = 128, .x = ITEMS, .tolerance = 1e-3, .label = #kernel ", relaxed" }
/* Texture units blend with weights of 8 bits. */
#define IMAGE(kernel, count, channels, stored)                                                     \
    {                                                                                              \
        .name = #kernel, .n = (count), .x = IMAGE_SIDE, .y = IMAGE_SIDE, .tolerance = 3e-3,        \
        .order = CLCUDA_CHANNELS_##channels, .type = CLCUDA_CHANNEL_##stored,                      \
        .label = #kernel ", " #channels " " #stored                                                \
    }

static const work floats[] = {
    SWEEP(divide_sqrt),
    SWEEP(reciprocals),
    SWEEP(power),
    SWEEP(power_constant),
    SWEEP(power_positive),
    SWEEP(power_integer),
    SWEEP(root_integer),
    SWEEP(exponentials),
    SWEEP(logarithms),
    SWEEP(sine_cosine),
    SWEEP(tangents),
    SWEEP(arcs),
    SWEEP(half_turns),
    SWEEP(hyperbolic),
    SWEEP(cbrt_hypot),
    SWEEP(erf_gamma),
    SWEEP(remainders),
    SWEEP(rounding),
    SWEEP(exponents),
    SWEEP(common),
    ROUGH(natives),
    ROUGH(half_precision),
    SWEEP(double_divide_sqrt),
    SWEEP(double_functions),
    SWEEP(geometric),
    ROUGH(fast_geometric),
    SWEEP(select_vectors),
    {0},
};

static const work relaxed_floats[] = {
    RELAXED(divide_sqrt),  RELAXED(power),      RELAXED(power_integer),
    RELAXED(exponentials), RELAXED(logarithms), RELAXED(sine_cosine),
    RELAXED(common),       RELAXED(geometric),  {0},
};

static const work integers[] = {
    ROUNDS(saturate_floats),
    ROUNDS(saturate_rounded),
    ROUNDS(saturate_integers),
    ROUNDS(directed_rounding),
    ROUNDS(saturate_bytes),
    ROUNDS(saturate_words),
    ROUNDS(byte_differences),
    ROUNDS(high_products),
    ROUNDS(short_products),
    ROUNDS(bit_counts),
    ROUNDS(limits),
    ROUNDS(quotients),
    ROUNDS(shuffle_bytes),
    ROUNDS(hash_32),
    ROUNDS(hash_vectors),
    ROUNDS(hash_64),
    {0},
};

static const work memory[] = {
    LAUNCH(load_vectors, 3, FLOATS / 4 - 256, 1e-6),
    LAUNCH(load_loose_rows, 16, ITEMS, 1e-6),
    LAUNCH(load_even_rows, 16, ITEMS, 1e-6),
    LAUNCH(load_windows, 4096, FLOATS / 2, 1e-6),
    LAUNCH(load_triples, 3, FLOATS / 4, 0),
    LAUNCH(load_bytes, 50, FLOATS / 4, 0),
    LAUNCH(load_halves, 3, FLOATS / 2, 0),
    LAUNCH(load_aligned_halves, 3, FLOATS / 4, 0),
    LAUNCH(blend_pixels, 4096, FLOATS - 4096, 0),
    LAUNCH(move_structs, 3, FLOATS / 8, 1e-6),
    LAUNCH(shuffle_floats, 32, ITEMS, 1e-5),
    LAUNCH(constant_uniform, 256, ITEMS, 0),
    LAUNCH(constant_scattered, 16, ITEMS, 0),
    LAUNCH(private_array, 32, ITEMS, 0),
    LAUNCH(local_sort, 512, ITEMS, 0),
    LAUNCH(local_atomics, 32, ITEMS, 0),
    LAUNCH(global_atomics, 4, ITEMS, 0),
    {0},
};

static const work images[] = {
    IMAGE(image_curve, 2, RGBA, FLOAT),
    IMAGE(image_blur, 2, RGBA, FLOAT),
    IMAGE(image_edges, 1, RGBA, FLOAT),
    IMAGE(image_edges, 1, R, FLOAT),
    IMAGE(image_edges, 1, RGBA, UNORM8),
    IMAGE(image_warp, 2, RGBA, FLOAT),
    IMAGE(image_warp, 2, R, FLOAT),
    IMAGE(image_curve, 2, RGBA, UNORM8),
    {0},
};

const work typical_works[] = {
    TYPICAL(saxpy, FLOATS, FLOATS, 0),
    TYPICAL(matrix_product, 2048, 2048, 2048),
    TYPICAL(stencil, SIDE, SIDE, SIDE),
    TYPICAL(n_body, 1 << 16, 1 << 16, 0),
    TYPICAL(reduction, FLOATS, 1 << 20, 0),
    TYPICAL(histogram, FLOATS, 1 << 20, 0),
    {0},
};

void race_probes(const bench *b, const way *bare_ways, size_t way_count, tally *sum) {
    const struct {
        const char *source, *option;
        const work *works;
    } suites[] = {
        {kernel_floats_cl, NULL, floats},
        {kernel_floats_cl, "-cl-fast-relaxed-math", relaxed_floats},
        {kernel_integers_cl, NULL, integers},
        {kernel_memory_cl, NULL, memory},
        {kernel_images_cl, NULL, images},
    };
    for (size_t i = 0; i < sizeof suites / sizeof *suites; i++) {
        way ways[MOST_WAYS];
        for (size_t k = 0; k < way_count; k++) {
            ways[k] = bare_ways[k];
            ways[k].source = suites[i].source;
            ways[k].option = suites[i].option;
        }
        race_kernels(b, ways, way_count, suites[i].works, sum);
    }
}
