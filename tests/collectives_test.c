#include "support.h"

#include <limits.h>

enum { ROWS = 17, MOST = 256 };

static int in[MOST];
static int64_t got[ROWS * MOST];

/* Fills `in` and `got`. Returns the group's size, or 0 if the kernel cannot have such a group. */
static size_t run_one_group(clcuda_kernel *kernel, const size_t shape[3]) {
    const size_t items = shape[0] * shape[1] * shape[2];
    if (items > clcuda_kernel_max_group_size(kernel))
        return 0;
    for (size_t i = 0; i < MOST; i++)
        in[i] = (int)((i + 3) * 2654435761U % 2001) - 1000;
    CLCUDA_AUTO(buffer) input = clcuda_buffer_create_from_host(context, sizeof in, 0, in);
    CLCUDA_AUTO(buffer) out = zeros(sizeof got);
    CLCUDA_LAUNCH(kernel, queue,
                  clcuda_range_3d(shape[0], shape[1], shape[2], shape[0], shape[1], shape[2]),
                  input, out);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof got, got));
    return items;
}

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
    static const size_t shapes[][3] = {{1, 1, 1},   {7, 1, 1},  {32, 1, 1}, {49, 1, 1},
                                       {256, 1, 1}, {32, 3, 1}, {5, 3, 5}};
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(program_in_either_language(kernel_collectives_cl, _i), "collect");
    for (size_t s = 0; s < COUNT(shapes); s++) {
        if (is_left_to_another_run(s)) /* PoCL compiles for each shape */
            continue;
        const size_t n = run_one_group(kernel, shapes[s]);
        const size_t width = takes_cxx() && !_i ? info->sub_group_size : 32;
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

static int64_t least_unsigned(size_t from, size_t to) {
    uint32_t least = UINT32_MAX;
    for (size_t i = from; i < to; i++)
        least = (uint32_t)in[i] < least ? (uint32_t)in[i] : least;
    return least;
}

static int64_t greatest_widened(size_t from, size_t to) {
    int64_t greatest = INT64_MIN;
    for (size_t i = from; i < to; i++)
        greatest = in[i] * 0x100000001 > greatest ? in[i] * 0x100000001 : greatest;
    return greatest;
}

/* Rows that are shorter than the driver's sub-groups or than ours, longer, and no multiple. */
START_TEST(integers_fold_alike_on_the_drivers_sub_groups) {
    static const size_t shapes[][3] = {{4, 1, 1}, {100, 1, 1}, {12, 7, 1}, {1, 40, 1}};
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_driver_sub_groups_cl), "fold");
    for (size_t s = 0; s < COUNT(shapes); s++) {
        const size_t items = run_one_group(kernel, shapes[s]);
        ck_assert_uint_gt(items, 0);
        for (size_t at = 0; at < 12 * items; at++) {
            const size_t row = at / items;
            const size_t item = at % items;
            const size_t width = row / 3 % 2 ? 32 : items;
            const size_t first = item - item % width;
            const size_t ends[] = {item, item + 1, first + width < items ? first + width : items};
            const int64_t wanted =
                (row < 6 ? least_unsigned : greatest_widened)(first, ends[row % 3]);
            ck_assert_msg(got[at] == wanted, "row %zu, item %zu of %zu: %ld, not %ld", row, item,
                          items, (long)got[at], (long)wanted);
        }
    }
}
END_TEST

void add_collectives_tests(Suite *suite) {
    TCase *tests = add_case(suite, "collectives");
    /* The second round is CUDA C. */
    tcase_add_loop_test(tests, collectives_equal_the_host_at_any_group_shape, 0,
                        getenv("CLCUDA_TEST_SAMPLE") ? 1 : 2);
    if (!takes_cxx() && strstr(info->extensions, "cl_intel_subgroups"))
        tcase_add_test(tests, integers_fold_alike_on_the_drivers_sub_groups);
}
