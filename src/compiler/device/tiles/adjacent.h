// Comparing each item of a tile with its neighbours: flags where runs start and end, and
// differences.
#ifndef CLCUDA_TILES_ADJACENT_H
#define CLCUDA_TILES_ADJACENT_H

#include <clcuda/tiles/tile.h>

// differ(earlier, later) says whether a run ends between the two.
#define CLCUDA_DEFINE_TILE_DISCONTINUITY(name, tile, differ)                                       \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_DISCONTINUITY, _##name, _##tile, differ)

// Each item becomes subtract(item, neighbour).
#define CLCUDA_DEFINE_TILE_DIFFERENCE(name, tile, subtract)                                        \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_DIFFERENCE, _##name, _##tile, subtract)

enum { CLCUDA_IMPL_LEFT = 1, CLCUDA_IMPL_RIGHT = 2 };

#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_IMPL_FROM_LEFT(x) __clcuda_shuffle_up(x, 1u)
#define CLCUDA_IMPL_FROM_RIGHT(x) __clcuda_shuffle_down(x, 1u)
#else
#define CLCUDA_IMPL_FROM_LEFT(x) (x)
#define CLCUDA_IMPL_FROM_RIGHT(x) (x)
#endif

// `function` fetches the items on these `sides` of the work-item's own. At the tile's ends it
// leaves `left` and `right` as they are.
#define CLCUDA_IMPL_DEFINE_NEIGHBOURS(function, tile, T, WIDTH, ITEMS, Scratch)                    \
    typedef struct {                                                                               \
        T lasts[clcuda_tile_group_size##tile], firsts[clcuda_tile_group_size##tile];               \
    } Scratch;                                                                                     \
    CLCUDA_FUNCTION void function(const T *items, uint sides, T *left, T *right,                   \
                                  __local Scratch *scratch) {                                      \
        const uint id = clcuda_tile_local_id##tile(), slot = clcuda_work_group_local_id();         \
        if (CLCUDA_IMPL_HAS_SHUFFLES && WIDTH <= CLCUDA_SUB_GROUP_SIZE) {                          \
            if (sides & CLCUDA_IMPL_LEFT) {                                                        \
                const T last = CLCUDA_IMPL_FROM_LEFT(items[ITEMS - 1]);                            \
                *left = id ? last : *left;                                                         \
            }                                                                                      \
            if (sides & CLCUDA_IMPL_RIGHT) {                                                       \
                const T first = CLCUDA_IMPL_FROM_RIGHT(items[0]);                                  \
                *right = id + 1 < WIDTH ? first : *right;                                          \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        if (sides & CLCUDA_IMPL_LEFT)                                                              \
            scratch->lasts[slot] = items[ITEMS - 1];                                               \
        if (sides & CLCUDA_IMPL_RIGHT)                                                             \
            scratch->firsts[slot] = items[0];                                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (sides & CLCUDA_IMPL_LEFT && id)                                                        \
            *left = (scratch->lasts + slot)[-1];                                                   \
        if (sides & CLCUDA_IMPL_RIGHT && id + 1 < WIDTH)                                           \
            *right = (scratch->firsts + slot)[1];                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    }

// `given` has the sides on which the caller has given the item beyond the tile.
#define CLCUDA_IMPL_DEFINE_DISCONTINUITY(name, tile, T, WIDTH, ITEMS, differ)                      \
    CLCUDA_IMPL_WRAP(bool, clcuda_impl_differ##name, T, differ)                                    \
    CLCUDA_IMPL_DEFINE_NEIGHBOURS(clcuda_impl_flag_neighbours##name, tile, T, WIDTH, ITEMS,        \
                                  clcuda_discontinuity_scratch##name)                              \
    CLCUDA_FUNCTION void clcuda_impl_flag##name(                                                   \
        const T *items, int *heads, int *tails, uint sides, uint given, T before, T after,         \
        __local clcuda_discontinuity_scratch##name *scratch) {                                     \
        const uint id = clcuda_tile_local_id##tile();                                              \
        T left = before, right = after;                                                            \
        clcuda_impl_flag_neighbours##name(items, sides, &left, &right, scratch);                   \
        if (sides & CLCUDA_IMPL_LEFT)                                                              \
            heads[0] = (id == 0 && !(given & CLCUDA_IMPL_LEFT)) ||                                 \
                       clcuda_impl_differ##name(left, items[0]);                                   \
        CLCUDA_IMPL_EACH (i, ITEMS - 1) {                                                          \
            const int is_border = clcuda_impl_differ##name(items[i], items[i + 1]);                \
            if (sides & CLCUDA_IMPL_LEFT)                                                          \
                heads[i + 1] = is_border;                                                          \
            if (sides & CLCUDA_IMPL_RIGHT)                                                         \
                tails[i] = is_border;                                                              \
        }                                                                                          \
        if (sides & CLCUDA_IMPL_RIGHT)                                                             \
            tails[ITEMS - 1] = (id == WIDTH - 1 && !(given & CLCUDA_IMPL_RIGHT)) ||                \
                               clcuda_impl_differ##name(items[ITEMS - 1], right);                  \
    }                                                                                              \
    CLCUDA_IMPL_FLAG_OVERLOADS(clcuda_tile_flag_heads##name, CLCUDA_IMPL_LEFT, name, T)            \
    CLCUDA_IMPL_FLAG_OVERLOADS(clcuda_tile_flag_tails##name, CLCUDA_IMPL_RIGHT, name, T)           \
    CLCUDA_FUNCTION void clcuda_tile_flag_heads_and_tails##name(                                   \
        const T *items, int *heads, int *tails,                                                    \
        __local clcuda_discontinuity_scratch##name *scratch) {                                     \
        const uint both = CLCUDA_IMPL_LEFT | CLCUDA_IMPL_RIGHT;                                    \
        clcuda_impl_flag##name(items, heads, tails, both, 0, items[0], items[0], scratch);         \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_flag_heads_and_tails##name(                                   \
        const T *items, int *heads, int *tails, T before, T after,                                 \
        __local clcuda_discontinuity_scratch##name *scratch) {                                     \
        const uint both = CLCUDA_IMPL_LEFT | CLCUDA_IMPL_RIGHT;                                    \
        clcuda_impl_flag##name(items, heads, tails, both, both, before, after, scratch);           \
    }

#define CLCUDA_IMPL_FLAG_OVERLOADS(function, side, name, T)                                        \
    CLCUDA_FUNCTION void function(const T *items, int *flags,                                      \
                                  __local clcuda_discontinuity_scratch##name *scratch) {           \
        clcuda_impl_flag##name(items, flags, flags, side, 0, items[0], items[0], scratch);         \
    }                                                                                              \
    CLCUDA_FUNCTION void function(const T *items, int *flags, T beyond,                            \
                                  __local clcuda_discontinuity_scratch##name *scratch) {           \
        clcuda_impl_flag##name(items, flags, flags, side, side, beyond, beyond, scratch);          \
    }

// An item changes if it and its neighbour are valid. Most work-items have only such items, and
// their way has no test for each. To the right, the count alone spares a partial tile's last item.
#define CLCUDA_IMPL_DEFINE_DIFFERENCE(name, tile, T, WIDTH, ITEMS, subtract)                       \
    CLCUDA_IMPL_WRAP(T, clcuda_impl_minus##name, T, subtract)                                      \
    CLCUDA_IMPL_DEFINE_NEIGHBOURS(clcuda_impl_subtract_neighbours##name, tile, T, WIDTH, ITEMS,    \
                                  clcuda_difference_scratch##name)                                 \
    CLCUDA_FUNCTION void clcuda_impl_subtract_first##name(T *items, int count, bool is_left,       \
                                                          bool has_edge, T edge) {                 \
        T was[ITEMS];                                                                              \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            was[i] = items[i];                                                                     \
        CLCUDA_IMPL_EACH (i, ITEMS) {                                                              \
            const int other = is_left ? i - 1 : i + 1;                                             \
            const bool is_inside = other >= 0 && other < ITEMS;                                    \
            if ((is_inside || has_edge) && i < count)                                              \
                items[i] = clcuda_impl_minus##name(was[i], is_inside ? was[other] : edge);         \
        }                                                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_subtract##name(                                               \
        T *items, uint side, bool is_given, T beyond, bool is_whole, int valid,                    \
        __local clcuda_difference_scratch##name *scratch) {                                        \
        const uint id = clcuda_tile_local_id##tile();                                              \
        const bool is_left = side == CLCUDA_IMPL_LEFT;                                             \
        const bool has_edge = is_left ? is_given || id : is_given || !is_whole || id != WIDTH - 1; \
        const int own =                                                                            \
            (valid < WIDTH * ITEMS ? valid : WIDTH * ITEMS) - (int)id * ITEMS - (is_left ? 0 : 1); \
        T edge = beyond;                                                                           \
        clcuda_impl_subtract_neighbours##name(items, side, &edge, &edge, scratch);                 \
        if (is_whole || own >= ITEMS)                                                              \
            clcuda_impl_subtract_first##name(items, ITEMS, is_left, has_edge, edge);               \
        else                                                                                       \
            clcuda_impl_subtract_first##name(items, own, is_left, has_edge, edge);                 \
    }                                                                                              \
    CLCUDA_IMPL_DIFFERENCE_OVERLOADS(clcuda_tile_subtract_left##name,                              \
                                     clcuda_tile_subtract_left_partial##name, CLCUDA_IMPL_LEFT,    \
                                     name, T)                                                      \
    CLCUDA_IMPL_DIFFERENCE_OVERLOADS(clcuda_tile_subtract_right##name,                             \
                                     clcuda_tile_subtract_right_partial##name, CLCUDA_IMPL_RIGHT,  \
                                     name, T)                                                      \
    CLCUDA_FUNCTION void clcuda_tile_subtract_left_partial##name(                                  \
        T *items, int valid, T before, __local clcuda_difference_scratch##name *scratch) {         \
        clcuda_impl_subtract##name(items, CLCUDA_IMPL_LEFT, true, before, false, valid, scratch);  \
    }

// The forms with a count have a name of their own, since T may be int.
#define CLCUDA_IMPL_DIFFERENCE_OVERLOADS(function, partial, side, name, T)                         \
    CLCUDA_FUNCTION void function(T *items, __local clcuda_difference_scratch##name *scratch) {    \
        clcuda_impl_subtract##name(items, side, false, items[0], true, 0, scratch);                \
    }                                                                                              \
    CLCUDA_FUNCTION void function(T *items, T beyond,                                              \
                                  __local clcuda_difference_scratch##name *scratch) {              \
        clcuda_impl_subtract##name(items, side, true, beyond, true, 0, scratch);                   \
    }                                                                                              \
    CLCUDA_FUNCTION void partial(T *items, int valid,                                              \
                                 __local clcuda_difference_scratch##name *scratch) {               \
        clcuda_impl_subtract##name(items, side, false, items[0], false, valid, scratch);           \
    }

#endif
