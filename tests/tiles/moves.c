#include "tile_trial.h"

#include <limits.h>

typedef enum { WHOLE, FILLED, PARTIAL } extent;
enum { LOADS = 9, STORES = 8, EXCHANGES = 4 };

/* The place in a blocked tile of the item that a striped one has here. */
static int unstriped_place(const tile_place *at) {
    const int width = at->trial->width;
    return at->place % width * at->trial->shape.items + at->place / width;
}

static bool loaded(int row, const tile_place *at, uint64_t *wanted) {
    static const extent extents[LOADS] = {WHOLE, FILLED, PARTIAL, WHOLE, FILLED,
                                          WHOLE, FILLED, FILLED,  WHOLE};
    const int place = row == 3 || row == 4 ? striped_place(at) : at->place;
    const bool is_read = extents[row] == WHOLE || place < at->valid;
    *wanted = is_read ? at->tile[place] : at->trial->in[at->trial->offset + at->trial->total];
    return is_read || extents[row] == FILLED;
}

static uint64_t stored(int row, const tile_place *at) {
    if (row % 2 && at->place >= at->valid)
        return UINT64_MAX / 0xff * UNTOUCHED_BYTE;
    return at->tile[row / 2 == 1 ? unstriped_place(at) : at->place];
}

static bool scattered(const tile_place *at, int place, uint64_t *wanted) {
    for (int from = 0; from < at->trial->size; from++)
        if (at->trial->numbers[at->start + from] == place) {
            *wanted = at->tile[from];
            return true;
        }
    return false;
}

static bool moved(int row, const tile_place *at, uint64_t *wanted) {
    if (row < LOADS)
        return loaded(row, at, wanted);
    switch (row - LOADS - STORES) {
    case 0: *wanted = at->tile[striped_place(at)]; return true;
    case 1: *wanted = at->tile[unstriped_place(at)]; return true;
    case 2: return scattered(at, at->place, wanted);
    case 3: return scattered(at, striped_place(at), wanted);
    default: *wanted = stored(row - LOADS, at); return true;
    }
}

/* A permutation of each tile. With `has_gaps`, some places are just outside it, or far. */
static void choose_places(tile_trial *trial, bool has_gaps) {
    for (int i = 0; i < trial->total; i++) {
        const int place = i % trial->size;
        const int other = i - (int)(split_mix(&trial->random) % (uint64_t)(place + 1));
        trial->numbers[i] = trial->numbers[other];
        trial->numbers[other] = place;
    }
    const int outside[] = {-1, trial->size, INT_MIN};
    for (int i = 0; has_gaps && i < trial->total; i += 5)
        trial->numbers[i] = outside[i % 3];
}

static const tile_shape shapes[] = {
    {"uint", 4, 128, WORK_GROUP_TILE, 8, 0},
    {"ulong", 8, 128, 8, 4, 0},
    {"triple", 6, 50, WORK_GROUP_TILE, 4, 5},
    {"uchar", 1, 256, WORK_GROUP_TILE, 4, 0},
    {"float2", 8, 96, 32, 3, 0},
    {"short", 2, 7, WORK_GROUP_TILE, 64, 0},
    {"int", 4, 128, 64, 1, 0},
    {"float", 4, 96, WORK_GROUP_TILE, 16, 0},
};

START_TEST(loads_stores_and_exchanges_put_each_item_in_its_place) {
    tile_trial *trial = start_tile_trial(kernel_tile_moves_cl, &shapes[_i / 2], _i, NULL);
    if (!trial)
        return;
    for (int n = 0; trial->first_valid != INT_MAX; n++) {
        trial->first_valid = nth_valid_count(trial, n);
        trial->setting = trial->offset = n / 2 % 2;
        choose_places(trial, n % 2);
        expect_tile_rows(trial, "moves", LOADS + STORES + EXCHANGES, moved);
    }
    end_tile_trial(trial);
}
END_TEST

void add_tile_move_tests(TCase *tests) {
    add_tile_rounds(tests, loads_stores_and_exchanges_put_each_item_in_its_place, COUNT(shapes), 4,
                    2);
}
