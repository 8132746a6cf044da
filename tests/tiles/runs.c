#include "tile_trial.h"

#include <limits.h>

enum { BINS = 37, FLAG_ROWS = 4 };

/* The item at a place, which may be just before the tile or just after it. */
static int64_t item(const tile_place *at, int place) {
    const tile_trial *trial = at->trial;
    const uint64_t *beyond = trial->in + trial->total;
    return (int64_t)(place < 0 ? beyond[0] : place == trial->size ? beyond[1] : at->tile[place]);
}

static uint64_t flags(const tile_place *at, bool sees_beyond) {
    const int place = at->place;
    const bool is_head = (!sees_beyond && place == 0) || item(at, place - 1) < item(at, place);
    const bool is_tail =
        (!sees_beyond && place == at->trial->size - 1) || item(at, place) < item(at, place + 1);
    return is_head + 2U * is_tail;
}

static bool compared(int row, const tile_place *at, uint64_t *wanted) {
    static const struct {
        int side;
        bool sees_beyond, is_partial;
    } differences[] = {{-1, false, false}, {-1, true, false}, {-1, false, true}, {-1, true, true},
                       {1, false, false},  {1, true, false},  {1, false, true}};
    if (row < FLAG_ROWS) {
        *wanted = flags(at, row % 2);
        return true;
    }
    row -= FLAG_ROWS;
    const int count = differences[row].is_partial ? at->valid : at->trial->size;
    const int other = at->place + differences[row].side;
    const bool changes =
        at->place < count && (differences[row].sees_beyond || (other >= 0 && other < count));
    *wanted = (uint64_t)(item(at, at->place) - (changes ? item(at, other) : 0));
    return true;
}

static bool counted(int row, const tile_place *at, uint64_t *wanted) {
    const int64_t bin = item(at, at->place);
    *wanted = 0;
    for (int i = 0; bin >= 0 && bin < BINS && i < at->trial->size; i++)
        if (item(at, i) == bin)
            *wanted += row && i < at->valid ? 2 : 1;
    return true;
}

/* Some are before the first bin or after the last, and of 64 bits, some far after. */
static void choose_items(tile_trial *trial) {
    const bool is_signed = trial->shape.type[0] != 'u';
    for (size_t i = 0; i < COUNT(trial->in); i++) {
        trial->in[i] = split_mix(&trial->random) % (BINS + 6) - (is_signed ? 3 : 0);
        if (trial->shape.bytes == 8 && i % 7 == 0)
            trial->in[i] += 1ULL << 32;
    }
}

static const tile_shape shapes[] = {
    {"int", 4, 100, WORK_GROUP_TILE, 3, 0},
    {"long", 8, 128, 16, 2, 0},
    {"uchar", 1, 64, 32, 1, 2},
    {"short", 2, 256, WORK_GROUP_TILE, 8, 0},
    {"uint", 4, 5, WORK_GROUP_TILE, 4, 0},
    {"int", 4, 8, 1, 2, 0},
};

START_TEST(flags_differences_and_histograms_equal_the_hosts) {
    char bins[16];
    snprintf(bins, sizeof bins, "-DBINS=%d", BINS);
    tile_trial *trial = start_tile_trial(kernel_tile_runs_cl, &shapes[_i / 2], _i, OPTIONS(bins));
    if (!trial)
        return;
    for (int n = 0; trial->first_valid != INT_MAX; n++) {
        trial->first_valid = nth_valid_count(trial, n);
        choose_items(trial);
        expect_tile_rows(trial, "neighbours", FLAG_ROWS + 7, compared);
        expect_tile_rows(trial, "counts", 2, counted);
    }
    end_tile_trial(trial);
}
END_TEST

void add_tile_run_tests(TCase *tests) {
    add_tile_rounds(tests, flags_differences_and_histograms_equal_the_hosts, COUNT(shapes), 1, 0);
}
