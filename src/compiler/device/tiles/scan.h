// Scanning a tile.
#ifndef CLCUDA_TILES_SCAN_H
#define CLCUDA_TILES_SCAN_H

#include <clcuda/tiles/lanes.h>
#include <clcuda/tiles/tile.h>

// op(a, b) must be associative.
#define CLCUDA_DEFINE_TILE_SCAN(name, tile, op)                                                    \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_SCAN, _##name, _##tile, op)

// In a tile that is wider than a sub-group, the first sub-group does the scan: each of its lanes
// rakes together the values of `run` work-items. That is the least work in all. Runs lie an odd
// `stride` apart, which keeps the lanes in different banks.
#define CLCUDA_IMPL_DEFINE_SCAN(name, tile, T, WIDTH, ITEMS, op)                                   \
    enum {                                                                                         \
        clcuda_impl_scan_run##name = CLCUDA_IMPL_PARTS(WIDTH),                                     \
        clcuda_impl_scan_stride##name = clcuda_impl_scan_run##name | 1,                            \
        clcuda_impl_scan_rakers##name = CLCUDA_IMPL_DIVIDE_UP(WIDTH, clcuda_impl_scan_run##name)   \
    };                                                                                             \
    typedef struct {                                                                               \
        T runs[clcuda_impl_scan_run##name > 1                                                      \
                   ? clcuda_impl_scan_rakers##name *clcuda_impl_scan_stride##name                  \
                   : 1];                                                                           \
        T slots[CLCUDA_IMPL_SLOTS(clcuda_tile_count##tile * clcuda_impl_scan_rakers##name)];       \
        T total;                                                                                   \
    } clcuda_scan_scratch##name;                                                                   \
    CLCUDA_IMPL_WRAP(T, clcuda_impl_scan_op##name, T, op)                                          \
    CLCUDA_IMPL_DEFINE_SCAN_LANES(name, T, CLCUDA_IMPL_LANES(WIDTH), op,                           \
                                  clcuda_impl_scan_op##name)                                       \
    CLCUDA_IMPL_DEFINE_SCAN_VALUES(name, tile, T, WIDTH, clcuda_impl_scan_run##name,               \
                                   clcuda_impl_scan_rakers##name, clcuda_impl_scan_op##name,       \
                                   clcuda_scan_scratch##name)                                      \
    CLCUDA_IMPL_DEFINE_SCAN_ITEMS(name, tile, T, ITEMS, clcuda_impl_scan_op##name,                 \
                                  clcuda_scan_scratch##name)

// One value from each work-item. Without a seed, the first work-item has no exclusive result.
#define CLCUDA_IMPL_DEFINE_SCAN_VALUES(name, tile, T, WIDTH, RUN, RAKERS, join, Scratch)           \
    CLCUDA_FUNCTION T clcuda_impl_scan_seeded##name(T own, uint wants, const T *seed, T *total,    \
                                                    __local Scratch *scratch) {                    \
        const uint lane = clcuda_tile_local_id##tile();                                            \
        const T x = clcuda_impl_scan_lanes##name(own, lane, RAKERS, wants, total,                  \
                                                 CLCUDA_IMPL_SLOTS_OF(scratch->slots, lane));      \
        if (!(wants & CLCUDA_IMPL_SEEDED))                                                         \
            return x;                                                                              \
        return lane || wants & CLCUDA_IMPL_INCLUSIVE ? join(*seed, x) : *seed;                     \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_rake##name(T own, uint wants, const T *seed,                  \
                                                __local Scratch *scratch) {                        \
        const uint lane = clcuda_tile_local_id##tile();                                            \
        const bool rakes =                                                                         \
            (CLCUDA_IMPL_HAS_SHUFFLES && RAKERS == CLCUDA_SUB_GROUP_SIZE) || lane < RAKERS;        \
        const uint raker = rakes ? lane : 0;                                                       \
        const int count = WIDTH % RUN ? min(WIDTH - (int)raker * RUN, (int)RUN) : RUN;             \
        __local T *slots = scratch->runs + raker * clcuda_impl_scan_stride##name;                  \
        T run[RUN];                                                                                \
        CLCUDA_IMPL_EACH (i, RUN)                                                                  \
            if (rakes && i < count)                                                                \
                run[i] = slots[i];                                                                 \
        T sum = rakes ? run[0] : own;                                                              \
        CLCUDA_IMPL_EACH (i, RUN)                                                                  \
            if (rakes && i && i < count)                                                           \
                sum = join(sum, run[i]);                                                           \
        T total;                                                                                   \
        T x = clcuda_impl_scan_seeded##name(sum, wants & ~CLCUDA_IMPL_INCLUSIVE, seed, &total,     \
                                            scratch);                                              \
        if (wants & CLCUDA_IMPL_TOTAL && lane == 0)                                                \
            scratch->total = total;                                                                \
        CLCUDA_IMPL_EACH (i, RUN)                                                                  \
            if (rakes && i < count) {                                                              \
                const T through =                                                                  \
                    i || lane || wants & CLCUDA_IMPL_SEEDED ? join(x, run[i]) : run[i];            \
                slots[i] = wants & CLCUDA_IMPL_INCLUSIVE ? through : x;                            \
                x = through;                                                                       \
            }                                                                                      \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_impl_scan_values##name(T own, uint wants, const T *seed, T *total,    \
                                                    __local Scratch *scratch) {                    \
        T x;                                                                                       \
        if (RUN == 1) {                                                                            \
            x = clcuda_impl_scan_seeded##name(own, wants, seed, total, scratch);                   \
        } else {                                                                                   \
            const uint id = clcuda_tile_local_id##tile();                                          \
            __local T *slot = scratch->runs + id + (RUN % 2 ? 0 : id / RUN);                       \
            *slot = own;                                                                           \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (!CLCUDA_IMPL_HAS_SHUFFLES || id < CLCUDA_SUB_GROUP_SIZE)                           \
                clcuda_impl_rake##name(own, wants, seed, scratch);                                 \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            x = *slot;                                                                             \
            if (wants & CLCUDA_IMPL_TOTAL)                                                         \
                *total = scratch->total;                                                           \
        }                                                                                          \
        clcuda_impl_sync_unless_shuffled(WIDTH);                                                   \
        return x;                                                                                  \
    }

#define CLCUDA_IMPL_DEFINE_SCAN_ITEMS(name, tile, T, ITEMS, join, Scratch)                         \
    CLCUDA_FUNCTION void clcuda_impl_scan_items##name(T *items, uint wants, const T *seed,         \
                                                      T *total, __local Scratch *scratch) {        \
        T sum = items[0];                                                                          \
        CLCUDA_IMPL_EACH (i, ITEMS - 1)                                                            \
            sum = join(sum, items[i + 1]);                                                         \
        T x = clcuda_impl_scan_values##name(                                                       \
            sum, ITEMS == 1 ? wants : wants & ~CLCUDA_IMPL_INCLUSIVE, seed, total, scratch);       \
        CLCUDA_IMPL_EACH (i, ITEMS) {                                                              \
            const T through = i || wants & CLCUDA_IMPL_SEEDED || clcuda_tile_local_id##tile()      \
                                  ? join(x, items[i])                                              \
                                  : items[i];                                                      \
            items[i] = ITEMS > 1 && wants & CLCUDA_IMPL_INCLUSIVE ? through : x;                   \
            x = through;                                                                           \
        }                                                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scan_inclusive##name(T *items, __local Scratch *scratch) {    \
        clcuda_impl_scan_items##name(items, CLCUDA_IMPL_INCLUSIVE, 0, 0, scratch);                 \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scan_inclusive##name(T *items, T *total,                      \
                                                          __local Scratch *scratch) {              \
        clcuda_impl_scan_items##name(items, CLCUDA_IMPL_INCLUSIVE | CLCUDA_IMPL_TOTAL, 0, total,   \
                                     scratch);                                                     \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scan_exclusive##name(T *items, T initial,                     \
                                                          __local Scratch *scratch) {              \
        clcuda_impl_scan_items##name(items, CLCUDA_IMPL_SEEDED, &initial, 0, scratch);             \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scan_exclusive##name(T *items, T initial, T *total,           \
                                                          __local Scratch *scratch) {              \
        clcuda_impl_scan_items##name(items, CLCUDA_IMPL_SEEDED | CLCUDA_IMPL_TOTAL, &initial,      \
                                     total, scratch);                                              \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scan_inclusive_running##name(T *items, T *prefix,             \
                                                                  __local Scratch *scratch) {      \
        T total;                                                                                   \
        clcuda_impl_scan_items##name(                                                              \
            items, CLCUDA_IMPL_INCLUSIVE | CLCUDA_IMPL_SEEDED | CLCUDA_IMPL_TOTAL, prefix, &total, \
            scratch);                                                                              \
        *prefix = join(*prefix, total);                                                            \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scan_exclusive_running##name(T *items, T *prefix,             \
                                                                  __local Scratch *scratch) {      \
        T total;                                                                                   \
        clcuda_impl_scan_items##name(items, CLCUDA_IMPL_SEEDED | CLCUDA_IMPL_TOTAL, prefix,        \
                                     &total, scratch);                                             \
        *prefix = join(*prefix, total);                                                            \
    }

#endif
