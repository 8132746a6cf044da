#include "support.h"

#include <limits.h>

enum { ROWS = 17, MOST = 256 };

static int in[MOST];

static int64_t sum(size_t from, size_t to) {
    return from < to ? in[from] + sum(from + 1, to) : 0;
}

static int64_t extreme(size_t count, int sign) {
    int64_t best = INT_MAX;
    for (size_t i = 0; i < count; i++)
        best = (int64_t)in[i] * sign < best ? (int64_t)in[i] * sign : best;
    return best * sign;
}

static int64_t composed(size_t count) {
    uint32_t x = 0;
    for (size_t i = 0; i < count; i++)
        x = x * (uint32_t)(in[i] | 1) + (uint32_t)in[i];
    return x;
}

static int64_t odd_ones(size_t from, size_t to) {
    return from < to ? (int64_t)((uint64_t)odd_ones(from + 1, to) << 1 | (in[from] & 1)) : 0;
}

START_TEST(collectives_equal_the_host_at_any_group_shape) {
    static const size_t shapes[][3] = {{1, 1, 1}, {7, 1, 1},  {32, 1, 1}, {49, 1, 1},
                                       {5, 3, 5}, {32, 3, 1}, {256, 1, 1}};
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_collectives_cl), "collect");
    for (size_t i = 0; i < MOST; i++)
        in[i] = (int)((i + 3) * 2654435761U % 2001) - 1000;
    CLCUDA_AUTO(buffer) input = clcuda_buffer_create_from_host(context, sizeof in, 0, in);
    static int64_t got[ROWS * MOST];
    for (size_t s = 0; s < COUNT(shapes); s++) {
        const size_t *shape = shapes[s];
        const size_t n = shape[0] * shape[1] * shape[2];
        if (n > clcuda_kernel_max_group_size(kernel))
            continue;
        CLCUDA_AUTO(buffer) out = zeros(sizeof got);
        CLCUDA_LAUNCH(kernel, queue,
                      clcuda_range_3d(shape[0], shape[1], shape[2], shape[0], shape[1], shape[2]),
                      input, out);
        EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof got, got));
        const size_t width = takes_cxx() ? info->sub_group_size : 32;
        for (size_t i = 0; i < n; i++) {
            const size_t first = i - i % width;
            const size_t end = first + width < n ? first + width : n;
            const int64_t wanted[ROWS] = {
                (int64_t)width,  sum(0, n),
                sum(0, i + 1),   extreme(i, 1),
                extreme(n, -1),  composed(i),
                composed(n),     in[n / 2],
                in[n - 1 - i],   sum(first, end),
                sum(first, i),   in[end - 1 - i % width],
                in[first],       odd_ones(first, end),
                sum(first, end), in[first + (end - first) / 2],
                in[i] & 1,
            };
            for (size_t row = 0; row < ROWS; row++)
                ck_assert_msg(got[row * n + i] == wanted[row],
                              "row %zu, item %zu of %zu: %ld, not %ld", row, i, n,
                              (long)got[row * n + i], (long)wanted[row]);
        }
    }
}
END_TEST

void add_collectives_tests(Suite *suite) {
    TCase *tests = add_case(suite, "collectives");
    tcase_add_test(tests, collectives_equal_the_host_at_any_group_shape);
}
