#include "tile_trial.h"

#include <limits.h>

typedef enum { UNSIGNED_KEY, SIGNED_KEY, FLOATING_KEY, BY_LOW_BITS } key_order;

typedef struct {
    tile_shape shape;
    const char *value;
    key_order order;
    bool whole_keys; /* and partial pairs; otherwise the other way round */
    bool is_descending, ends_striped;
} sort_case;

static const sort_case *current;

/* A number that orders the keys as their bits from `begin` to before `end` do. */
static uint64_t weight(uint64_t key, int begin, int end) {
    if (current->order == BY_LOW_BITS)
        return key % 32;
    const int bits = (int)current->shape.bytes * 8;
    const uint64_t sign = 1ULL << (bits - 1);
    if (current->order == FLOATING_KEY && key & sign)
        key = ~key;
    else if (current->order != UNSIGNED_KEY)
        key ^= sign;
    end = end < bits ? end : bits;
    const uint64_t field = begin < end ? key << (64 - end) >> (64 - end + begin) : 0;
    return current->is_descending ? ~field : field;
}

/* By insertion, which is stable. */
static void sort_on_host(const tile_place *at, int count, int begin, int end, uint64_t *keys) {
    for (int i = 0; i < count; i++) {
        const uint64_t own = weight(at->tile[i], begin, end);
        int place = i;
        for (; place && own < weight(keys[place - 1], begin, end); place--)
            keys[place] = keys[place - 1];
        keys[place] = at->tile[i];
    }
}

/* The rows are the keys alone, the keys of pairs, and the keys that the values name. */
static bool sorted(int row, const tile_place *at, uint64_t *wanted) {
    static uint64_t keys[MOST_TILE_ITEMS];
    const int count = current->whole_keys == !row ? at->trial->size : at->valid;
    const int setting = at->trial->setting;
    if (at->place == 0)
        sort_on_host(at, count, row ? setting % 256 : 0, row ? setting / 256 : 64, keys);
    const int place = current->ends_striped ? striped_place(at) : at->place;
    *wanted = keys[place];
    return place < count;
}

/* The least and greatest of each order, and zeros of both signs. No invalid item may pass them. */
static void plant_extremes(tile_trial *trial) {
    const uint64_t sign = 1ULL << (trial->shape.bytes * 8 - 1);
    const uint64_t extremes[] = {0, sign, sign - 1, sign | (sign - 1)};
    for (int i = 1; i < trial->total; i += 9)
        trial->in[i] = extremes[i % 4];
}

static void try_sort(const sort_case *sort, int round) {
    char value[32];
    char function[80] = "";
    snprintf(value, sizeof value, "-DVALUE=%s", sort->value);
    if (sort->order != BY_LOW_BITS)
        snprintf(function, sizeof function, "-DRADIX_SORT=clcuda_tile_radix_sort%s%s",
                 sort->is_descending ? "_descending" : "", sort->ends_striped ? "_to_striped" : "");
    tile_trial *trial = start_tile_trial(
        kernel_tile_sorts_cl, &sort->shape, round,
        OPTIONS(value, sort->whole_keys ? "-DWHOLE_KEYS=1" : "-DWHOLE_KEYS=0", function));
    if (!trial)
        return;
    current = sort;
    plant_extremes(trial);
    const int bits = (int)sort->shape.bytes * 8;
    const int ranges[][2] = {{3, 8}, {0, bits}, {2, 3}, {bits - 7, 200}, {0, 4}, {5, 5}, {9, 2}};
    for (int n = 0; trial->first_valid != INT_MAX; n++) {
        trial->first_valid = nth_valid_count(trial, n);
        trial->setting = ranges[n][0] + 256 * ranges[n][1];
        expect_tile_rows(trial, "sorts", 3, sorted);
    }
    end_tile_trial(trial);
}

static const sort_case radix_cases[] = {
    {{"short", 2, 100, WORK_GROUP_TILE, 3, 0}, "ulong", SIGNED_KEY, true, true, true},
    {{"float", 4, 128, 16, 8, 0}, "ushort", FLOATING_KEY, false, false, false},
    {{"uchar", 1, 64, WORK_GROUP_TILE, 2, 4}, "uint", UNSIGNED_KEY, false, false, true},
    {{"uint", 4, 256, WORK_GROUP_TILE, 8, 0}, "uint", UNSIGNED_KEY, true, false, false},
    {{"double", 8, 64, 32, 4, 0}, "int", FLOATING_KEY, true, true, false},
    {{"long", 8, 19, WORK_GROUP_TILE, 5, 0}, "uchar", SIGNED_KEY, false, true, true},
    {{"int", 4, 128, 64, 1, 0}, "float", SIGNED_KEY, true, false, true},
    {{"char", 1, 1, WORK_GROUP_TILE, 7, 0}, "uint", SIGNED_KEY, true, false, false},
    {{"ulong", 8, 33, WORK_GROUP_TILE, 2, 0}, "uint", UNSIGNED_KEY, true, false, false},
    {{"ushort", 2, 32, 2, 4, 0}, "uint", UNSIGNED_KEY, false, true, false},
};

START_TEST(radix_sorts_are_stable_on_any_bits) {
    try_sort(&radix_cases[_i / 2], _i);
}
END_TEST

static const sort_case merge_cases[] = {
    {{"triple", 6, 100, WORK_GROUP_TILE, 3, 0}, "ulong", BY_LOW_BITS, .whole_keys = true},
    {{"uint", 4, 128, 16, 4, 0}, "ushort", BY_LOW_BITS, .whole_keys = false},
    {{"ushort", 2, 64, WORK_GROUP_TILE, 2, 4}, "uint", BY_LOW_BITS, .whole_keys = false},
    {{"uint", 4, 256, WORK_GROUP_TILE, 8, 0}, "uint", BY_LOW_BITS, .whole_keys = true},
    {{"ulong", 8, 64, 32, 1, 0}, "int", BY_LOW_BITS, .whole_keys = true},
    {{"uchar", 1, 1, WORK_GROUP_TILE, 9, 0}, "uint", BY_LOW_BITS, .whole_keys = false},
    {{"int", 4, 33, WORK_GROUP_TILE, 7, 0}, "uint", BY_LOW_BITS, .whole_keys = false},
};

START_TEST(merge_sorts_are_stable_in_the_users_order) {
    try_sort(&merge_cases[_i / 2], _i);
}
END_TEST

void add_tile_sort_tests(TCase *tests) {
    add_tile_rounds(tests, radix_sorts_are_stable_on_any_bits, COUNT(radix_cases), 1, 1);
    add_tile_rounds(tests, merge_sorts_are_stable_in_the_users_order, COUNT(merge_cases), 0, 0);
}
