// Reducing a tile, whole or in segments.
#ifndef CLCUDA_TILES_REDUCE_H
#define CLCUDA_TILES_REDUCE_H

#include <clcuda/tiles/lanes.h>
#include <clcuda/tiles/tile.h>

// op(a, b) must be associative.
#define CLCUDA_DEFINE_TILE_REDUCE(name, tile, op)                                                  \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_REDUCE, _##name, _##tile, op)

#define CLCUDA_IMPL_DEFINE_REDUCE(name, tile, T, WIDTH, ITEMS, op)                                 \
    typedef struct __attribute__((aligned(16))) {                                                  \
        T parts[CLCUDA_IMPL_PARTS(WIDTH)];                                                         \
        T slots[CLCUDA_IMPL_SLOTS(clcuda_tile_group_size##tile)];                                  \
        uchar borders[CLCUDA_IMPL_HAS_SHUFFLES ? CLCUDA_IMPL_PARTS(WIDTH)                          \
                                               : clcuda_tile_group_size##tile];                    \
    } clcuda_reduce_scratch##name;                                                                 \
    CLCUDA_IMPL_WRAP(T, clcuda_impl_reduce_op##name, T, op)                                        \
    CLCUDA_IMPL_DEFINE_REDUCE_LANES(name, T, CLCUDA_IMPL_LANES(WIDTH), op,                         \
                                    clcuda_impl_reduce_op##name)                                   \
    CLCUDA_IMPL_DEFINE_REDUCE_VALUES(name, tile, T, WIDTH, clcuda_impl_reduce_op##name,            \
                                     clcuda_reduce_scratch##name)                                  \
    CLCUDA_IMPL_REDUCE_OVERLOADS(clcuda_tile_reduce##name, true, name, tile, T, WIDTH, ITEMS,      \
                                 clcuda_reduce_scratch##name)                                      \
    CLCUDA_IMPL_REDUCE_OVERLOADS(clcuda_tile_reduce_to_first##name, false, name, tile, T, WIDTH,   \
                                 ITEMS, clcuda_reduce_scratch##name)                               \
    CLCUDA_IMPL_DEFINE_SEGMENTS(name, tile, T, WIDTH, clcuda_impl_reduce_op##name,                 \
                                clcuda_reduce_scratch##name)                                       \
    CLCUDA_FUNCTION T clcuda_tile_reduce_head_segmented##name(                                     \
        T x, int is_head, __local clcuda_reduce_scratch##name *scratch) {                          \
        return clcuda_impl_reduce_segments##name(x, is_head, true, scratch);                       \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_tile_reduce_tail_segmented##name(                                     \
        T x, int is_tail, __local clcuda_reduce_scratch##name *scratch) {                          \
        return clcuda_impl_reduce_segments##name(x, is_tail, false, scratch);                      \
    }

// One value from each of the first `count` work-items.
#define CLCUDA_IMPL_DEFINE_REDUCE_VALUES(name, tile, T, WIDTH, join, Scratch)                      \
    CLCUDA_FUNCTION T clcuda_impl_reduce_values##name(T own, bool is_whole, int count,             \
                                                      bool to_all, __local Scratch *scratch) {     \
        const uint id = clcuda_tile_local_id##tile();                                              \
        const int lanes = CLCUDA_IMPL_LANES(WIDTH), parts = CLCUDA_IMPL_PARTS(WIDTH);              \
        const int part = parts > 1 ? id / lanes : 0, lane = id - part * lanes;                     \
        const bool are_parts_whole = is_whole && WIDTH % lanes == 0;                               \
        T x = clcuda_impl_reduce_lanes##name(                                                      \
            own, lane, are_parts_whole ? lanes : clamp(count - part * lanes, 1, lanes),            \
            are_parts_whole, to_all && parts == 1, CLCUDA_IMPL_SLOTS_OF(scratch->slots, lane));    \
        if (CLCUDA_IMPL_PARTS(WIDTH) > 1) {                                                        \
            if (lane == 0)                                                                         \
                scratch->parts[part] = x;                                                          \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (to_all)                                                                            \
                x = scratch->parts[0];                                                             \
            if (to_all || id == 0)                                                                 \
                CLCUDA_IMPL_EACH (i, parts)                                                        \
                    if (i && i * lanes < count)                                                    \
                        x = join(x, scratch->parts[i]);                                            \
        }                                                                                          \
        clcuda_impl_sync_unless_shuffled(WIDTH);                                                   \
        return x;                                                                                  \
    }

#define CLCUDA_IMPL_REDUCE_OVERLOADS(function, to_all, name, tile, T, WIDTH, ITEMS, Scratch)       \
    CLCUDA_FUNCTION T function(T x, __local Scratch *scratch) {                                    \
        return clcuda_impl_reduce_values##name(x, true, WIDTH, to_all, scratch);                   \
    }                                                                                              \
    CLCUDA_FUNCTION T function(T x, int valid, __local Scratch *scratch) {                         \
        return clcuda_impl_reduce_values##name(x, false, min(valid, (int)WIDTH), to_all, scratch); \
    }                                                                                              \
    CLCUDA_FUNCTION T function(const T *items, __local Scratch *scratch) {                         \
        T x = items[0];                                                                            \
        CLCUDA_IMPL_EACH (i, ITEMS - 1)                                                            \
            x = clcuda_impl_reduce_op##name(x, items[i + 1]);                                      \
        return function(x, scratch);                                                               \
    }                                                                                              \
    CLCUDA_FUNCTION T function(const T *items, int valid, __local Scratch *scratch) {              \
        const uint count = clamp(valid, 0, WIDTH * ITEMS);                                         \
        const int own = (int)count - (int)clcuda_tile_local_id##tile() * ITEMS;                    \
        T x = items[0];                                                                            \
        CLCUDA_IMPL_EACH (i, ITEMS - 1)                                                            \
            if (i + 1 < own)                                                                       \
                x = clcuda_impl_reduce_op##name(x, items[i + 1]);                                  \
        return clcuda_impl_reduce_values##name(x, false, CLCUDA_IMPL_DIVIDE_UP(count, ITEMS),      \
                                               to_all, scratch);                                   \
    }

#ifdef __CLCUDA_SHUFFLE_WIDTH__
#if __CLCUDA_SHUFFLE_WIDTH__ > 32
typedef ulong clcuda_impl_lane_bits;
#else
typedef uint clcuda_impl_lane_bits;
#endif

// What a part tells the segment that runs into it from the part before.
enum { CLCUDA_IMPL_GOES_THROUGH, CLCUDA_IMPL_ENDS_INSIDE, CLCUDA_IMPL_ENDED_BEFORE };

#define CLCUDA_IMPL_DEFINE_SEGMENTS(name, tile, T, WIDTH, join, Scratch)                           \
    CLCUDA_FUNCTION T clcuda_impl_reduce_segments##name(T own, int flag, bool are_heads,           \
                                                        __local Scratch *scratch) {                \
        const uint id = clcuda_tile_local_id##tile();                                              \
        const int lanes = CLCUDA_IMPL_LANES(WIDTH), parts = CLCUDA_IMPL_PARTS(WIDTH);              \
        const int part = parts > 1 ? id / lanes : 0, lane = id - part * lanes;                     \
        const int count = WIDTH % lanes == 0 ? lanes : min(WIDTH - part * lanes, lanes);           \
        /* These have a bit for each lane from the caller's on at which a segment ends. */         \
        const int self = clcuda_sub_group_local_id();                                              \
        const clcuda_impl_lane_bits one = 1, votes = __clcuda_ballot(flag);                        \
        const clcuda_impl_lane_bits flagged = (votes >> (int)are_heads) & ~((one << self) - 1);    \
        const clcuda_impl_lane_bits ends = flagged | one << (self - lane + count - 1);             \
        const int last = popcount(~ends & (ends - 1));                                             \
        T x = clcuda_impl_reduce_segment##name(own, 0, last - self + 1, false);                    \
        if (CLCUDA_IMPL_PARTS(WIDTH) > 1) {                                                        \
            if (lane == 0) {                                                                       \
                scratch->parts[part] = x;                                                          \
                scratch->borders[part] = are_heads && flag ? CLCUDA_IMPL_ENDED_BEFORE              \
                                         : flagged         ? CLCUDA_IMPL_ENDS_INSIDE               \
                                                           : CLCUDA_IMPL_GOES_THROUGH;                     \
            }                                                                                      \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            int border = flagged ? CLCUDA_IMPL_ENDS_INSIDE : CLCUDA_IMPL_GOES_THROUGH;             \
            for (int next = part + 1; next < parts && border == CLCUDA_IMPL_GOES_THROUGH;          \
                 next++) {                                                                         \
                border = scratch->borders[next];                                                   \
                if (border != CLCUDA_IMPL_ENDED_BEFORE)                                            \
                    x = join(x, scratch->parts[next]);                                             \
            }                                                                                      \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        }                                                                                          \
        return x;                                                                                  \
    }
#else
// The first work-item of each segment walks along it.
#define CLCUDA_IMPL_DEFINE_SEGMENTS(name, tile, T, WIDTH, join, Scratch)                           \
    CLCUDA_FUNCTION T clcuda_impl_reduce_segments##name(T own, int flag, bool are_heads,           \
                                                        __local Scratch *scratch) {                \
        const int id = clcuda_tile_local_id##tile(), lag = !are_heads;                             \
        __local T *slots = CLCUDA_IMPL_SLOTS_OF(scratch->slots, id);                               \
        __local uchar *flags = CLCUDA_IMPL_SLOTS_OF(scratch->borders, id);                         \
        slots[id] = own;                                                                           \
        flags[id] = flag != 0;                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        T x = own;                                                                                 \
        if (id == 0 || flags[id - lag])                                                            \
            for (int next = id + 1; next < WIDTH && !flags[next - lag]; next++)                    \
                x = join(x, slots[next]);                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return x;                                                                                  \
    }
#endif

#endif
