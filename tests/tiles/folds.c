#include "tile_trial.h"

#include <limits.h>

typedef uint64_t operation(uint64_t a, uint64_t b);

static uint64_t add(uint64_t a, uint64_t b) {
    return a + b;
}

static uint64_t least_int(uint64_t a, uint64_t b) {
    return (int32_t)a < (int32_t)b ? a : b;
}

static uint64_t greatest(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t compose(uint64_t first, uint64_t second) {
    const uint32_t factor = (uint32_t)second;
    const uint32_t term = (uint32_t)(first >> 32) * factor + (uint32_t)(second >> 32);
    return (uint64_t)term << 32 | (uint32_t)(first * factor);
}

typedef union {
    uint64_t bits;
    float number;
} float_element;

static uint64_t add_floats(uint64_t a, uint64_t b) {
    float_element sum = {a};
    sum.number += (float_element){b}.number;
    return sum.bits;
}

static operation *op;

/* `start`, and then every step-th element from `from` to before `to`. */
static uint64_t fold(uint64_t start, const uint64_t *tile, int from, int to, int step) {
    for (int i = from; i < to; i++)
        start = op(start, tile[(ptrdiff_t)i * step]);
    return start;
}

static uint64_t fold_first(const tile_place *at, int count) {
    return fold(at->tile[0], at->tile, 1, count, 1);
}

static bool reduced(int row, const tile_place *at, uint64_t *wanted) {
    const int items = at->trial->shape.items;
    const int width = at->trial->width;
    const int id = at->place / items;
    if (row < 2) {
        *wanted = fold_first(at, row ? at->valid : at->trial->size);
        return !row || at->valid;
    }
    if (row < 4) {
        const int count = row == 3 && at->valid < width ? at->valid : width;
        *wanted = fold(at->tile[0], at->tile, 1, count, items);
        return id == 0 && count;
    }
    const int *flags = at->trial->numbers + at->start / items;
    const int lag = row == 5; /* a tail comes just before a head */
    int end = id + 1;
    while (end < width && !flags[end - lag])
        end++;
    *wanted = fold(at->tile[(ptrdiff_t)id * items], at->tile, id + 1, end, items);
    return id == 0 || flags[id - lag];
}

static bool scanned(int row, const tile_place *at, uint64_t *wanted) {
    const uint64_t initial = at->trial->in[at->trial->total];
    const uint64_t total = fold_first(at, at->trial->size);
    switch (row) {
    case 0:
    case 1: *wanted = fold_first(at, at->place + 1); break;
    case 3:
    case 4: *wanted = fold(initial, at->tile, 0, at->place, 1); break;
    case 6: *wanted = fold(initial, at->tile, 0, at->place + 1, 1); break;
    case 7: *wanted = fold(op(initial, total), at->tile, 0, at->place, 1); break;
    case 8: *wanted = op(op(initial, total), total); break;
    default: *wanted = total;
    }
    return true;
}

/* Odd factors forget nothing, and sums of small whole floats are exact in any order. */
static void suit_input_to_operation(tile_trial *trial) {
    for (size_t i = 0; i < COUNT(trial->in); i++) {
        float_element whole = {0};
        whole.number = (float)(trial->in[i] % 1000);
        trial->in[i] = op == add_floats ? whole.bits : trial->in[i] | (op == compose);
    }
}

static const struct {
    tile_shape shape;
    const char *option;
    operation *op;
} cases[] = {
    {{"affine", 8, 150, WORK_GROUP_TILE, 3, 0}, "-DOP=compose", compose},
    {{"uint", 4, 128, WORK_GROUP_TILE, 2, 0}, "-DOP=CLCUDA_ADD", add},
    {{"affine", 8, 96, 8, 2, 0}, "-DOP=compose", compose},
    {{"float", 4, 256, WORK_GROUP_TILE, 1, 16}, "-DOP=CLCUDA_ADD", add_floats},
    {{"int", 4, 64, 32, 1, 0}, "-DOP=CLCUDA_MIN", least_int},
    {{"ulong", 8, 21, WORK_GROUP_TILE, 5, 0}, "-DOP=CLCUDA_ADD", add},
    {{"uint", 4, 128, 64, 4, 0}, "-DOP=CLCUDA_MAX", greatest},
    {{"uchar", 1, 65, WORK_GROUP_TILE, 1, 0}, "-DOP=CLCUDA_ADD", add},
    {{"affine", 8, 1, WORK_GROUP_TILE, 2, 0}, "-DOP=compose", compose},
    {{"affine", 8, 1024, WORK_GROUP_TILE, 1, 0}, "-DOP=compose", compose},
};

START_TEST(reductions_and_scans_fold_in_order) {
    tile_trial *trial = start_tile_trial(kernel_tile_folds_cl, &cases[_i / 2].shape, _i,
                                         OPTIONS(cases[_i / 2].option));
    if (!trial)
        return;
    op = cases[_i / 2].op;
    suit_input_to_operation(trial);
    expect_tile_rows(trial, "scans", 9, scanned);
    for (int n = 0; trial->first_valid != INT_MAX; n++) {
        static const uint64_t one_flag_in[] = {40, 3, 1, 12, UINT64_MAX, 100, 2};
        trial->first_valid = nth_valid_count(trial, n);
        for (int i = 0; i < trial->shape.group; i++)
            trial->numbers[i] = split_mix(&trial->random) % one_flag_in[n] ? 0 : 256;
        expect_tile_rows(trial, "reductions", 6, reduced);
    }
    end_tile_trial(trial);
}
END_TEST

void add_tile_fold_tests(TCase *tests) {
    add_tile_rounds(tests, reductions_and_scans_fold_in_order, COUNT(cases), 0, 1);
}
