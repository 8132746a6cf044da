// Sorting a tile in the user's order. Each work-item sorts its own items. Then sorted runs are
// merged in pairs, and each work-item finds by bisection where its share of a merge starts.
#ifndef CLCUDA_TILES_MERGE_SORT_H
#define CLCUDA_TILES_MERGE_SORT_H

#include <clcuda/tiles/tile.h>

// less(a, b) must be a strict weak order.
#define CLCUDA_DEFINE_TILE_MERGE_SORT(name, tile, less)                                            \
    typedef clcuda_tile_item_##tile clcuda_impl_merge_value_##name;                                \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_MERGE_SORT, _##name, _##tile, less)                     \
    CLCUDA_IMPL_MERGE_OVERLOADS(_##name, clcuda_tile_item_##tile, CLCUDA_IMPL_KEYS)

// A value of type V moves with each key.
#define CLCUDA_DEFINE_TILE_MERGE_SORT_PAIRS(name, tile, V, less)                                   \
    typedef V clcuda_impl_merge_value_##name;                                                      \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_MERGE_SORT, _##name, _##tile, less)                     \
    CLCUDA_IMPL_MERGE_OVERLOADS(_##name, clcuda_tile_item_##tile, CLCUDA_IMPL_PAIRS)

#define CLCUDA_IMPL_MERGE_OVERLOADS(name, T, OF)                                                   \
    CLCUDA_FUNCTION void clcuda_tile_merge_sort##name(                                             \
        OF##_PARAMETERS(T, clcuda_impl_merge_value##name),                                         \
        __local clcuda_merge_sort_scratch##name *scratch) {                                        \
        clcuda_impl_merge_sort##name(OF##_ARGUMENTS, true, 0, scratch);                            \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_merge_sort##name(                                             \
        OF##_PARAMETERS(T, clcuda_impl_merge_value##name), int valid,                              \
        __local clcuda_merge_sort_scratch##name *scratch) {                                        \
        clcuda_impl_merge_sort##name(OF##_ARGUMENTS, false, valid, scratch);                       \
    }

// A merge fetches the key after the last that it takes, so there is room for one more.
#define CLCUDA_IMPL_DEFINE_MERGE_SORT(name, tile, T, WIDTH, ITEMS, less)                           \
    typedef union __attribute__((aligned(16))) {                                                   \
        T keys[WIDTH * ITEMS + 1];                                                                 \
        clcuda_impl_merge_value##name values[WIDTH * ITEMS];                                       \
    } clcuda_impl_merge_stage##name;                                                               \
    typedef struct {                                                                               \
        clcuda_impl_merge_stage##name tiles[clcuda_tile_count##tile];                              \
    } clcuda_merge_sort_scratch##name;                                                             \
    CLCUDA_IMPL_WRAP(bool, clcuda_impl_less##name, T, less)                                        \
    CLCUDA_IMPL_DEFINE_MERGE_STEPS(name, T, clcuda_impl_merge_value##name, ITEMS,                  \
                                   clcuda_impl_less##name)                                         \
    CLCUDA_IMPL_DEFINE_MERGE_ROUNDS(name, tile, T, clcuda_impl_merge_value##name, WIDTH, ITEMS)

#define CLCUDA_IMPL_DEFINE_MERGE_STEPS(name, T, V, ITEMS, less)                                    \
    /* Only neighbours are swapped, so equal keys keep their order. */                             \
    CLCUDA_FUNCTION void clcuda_impl_sort_own##name(T *keys, V *values, bool has_values,           \
                                                    int count) {                                   \
        CLCUDA_IMPL_EACH (pass, ITEMS)                                                             \
            CLCUDA_IMPL_EACH (i, ITEMS - 1)                                                        \
                if (i % 2 == pass % 2 && i + 1 < count && less(keys[i + 1], keys[i])) {            \
                    const T key = keys[i];                                                         \
                    keys[i] = keys[i + 1];                                                         \
                    keys[i + 1] = key;                                                             \
                    if (has_values) {                                                              \
                        const V value = values[i];                                                 \
                        values[i] = values[i + 1];                                                 \
                        values[i + 1] = value;                                                     \
                    }                                                                              \
                }                                                                                  \
    }                                                                                              \
    /* Gives the keys that land from `place` on when the runs [start, middle) and [middle, end) of \
     * `all` are merged, and where each was. */                                                    \
    CLCUDA_FUNCTION void clcuda_impl_merge##name(__local const T *all, int start, int middle,      \
                                                 int end, int place, T *keys, int *sources) {      \
        const int mirror = middle + place - 1;                                                     \
        int left = max(start, place - (end - middle)), limit = min(middle, place);                 \
        while (left < limit) {                                                                     \
            const int probe = (uint)(left + limit) / 2;                                            \
            if (less(all[mirror - probe], all[probe]))                                             \
                limit = probe;                                                                     \
            else                                                                                   \
                left = probe + 1;                                                                  \
        }                                                                                          \
        int right = mirror + 1 - left;                                                             \
        T left_key = all[left], right_key = all[right];                                            \
        CLCUDA_IMPL_EACH (i, ITEMS) {                                                              \
            const bool takes_right = right < end && (left >= middle || less(right_key, left_key)); \
            keys[i] = takes_right ? right_key : left_key;                                          \
            sources[i] = takes_right ? right : left;                                               \
            if (takes_right)                                                                       \
                right_key = all[++right];                                                          \
            else                                                                                   \
                left_key = all[++left];                                                            \
        }                                                                                          \
    }

#define CLCUDA_IMPL_DEFINE_MERGE_ROUNDS(name, tile, T, V, WIDTH, ITEMS)                            \
    CLCUDA_FUNCTION void clcuda_impl_merge_sort##name(                                             \
        T *keys, V *values, bool has_values, bool is_whole, int valid,                             \
        __local clcuda_merge_sort_scratch##name *scratch) {                                        \
        __local clcuda_impl_merge_stage##name *stage = CLCUDA_IMPL_OWN(scratch, tile);             \
        const int id = clcuda_tile_local_id##tile(), first = id * ITEMS;                           \
        const int count = is_whole ? WIDTH * ITEMS : clamp(valid, 0, WIDTH * ITEMS);               \
        const int bound = is_whole && CLCUDA_IMPL_IS_POWER_OF_TWO(WIDTH) ? INT_MAX : count;        \
        clcuda_impl_sort_own##name(keys, values, has_values, is_whole ? ITEMS : count - first);    \
        for (int holders = 1; holders < WIDTH; holders *= 2) { /* of one sorted run */             \
            const int start = (id & -2 * holders) * ITEMS, run = holders * ITEMS;                  \
            int sources[ITEMS];                                                                    \
            CLCUDA_IMPL_EACH (i, ITEMS)                                                            \
                stage->keys[first + i] = keys[i];                                                  \
            clcuda_impl_sync(WIDTH);                                                               \
            clcuda_impl_merge##name(stage->keys, min(start, bound), min(start + run, bound),       \
                                    min(start + 2 * run, bound), min(first, bound), keys,          \
                                    sources);                                                      \
            clcuda_impl_sync(WIDTH);                                                               \
            if (has_values) {                                                                      \
                CLCUDA_IMPL_EACH (i, ITEMS)                                                        \
                    stage->values[first + i] = values[i];                                          \
                clcuda_impl_sync(WIDTH);                                                           \
                CLCUDA_IMPL_EACH (i, ITEMS)                                                        \
                    values[i] = stage->values[sources[i]];                                         \
                clcuda_impl_sync(WIDTH);                                                           \
            }                                                                                      \
        }                                                                                          \
    }

#endif
