// The shape of a tile, and what the macros of this folder share.
//
// A public macro puts an underscore before the user's names at once, so that one such as `max`,
// which is a macro on some drivers, is never expanded. All others take names in that form.
//
// Each public function ends with a barrier, after which its scratch is free. A barrier stands only
// under conditions that are constants, and no function assigns to a parameter: collectives.cl says
// which drivers need that.
#ifndef CLCUDA_TILES_SHAPE_H
#define CLCUDA_TILES_SHAPE_H

#include <clcuda/collectives/without_tiles.h>

#define CLCUDA_ADD(a, b) ((a) + (b))
#define CLCUDA_SUBTRACT(a, b) ((a) - (b))
#define CLCUDA_MIN(a, b) min(a, b)
#define CLCUDA_MAX(a, b) max(a, b)
#define CLCUDA_LESS(a, b) ((a) < (b))
#define CLCUDA_GREATER(a, b) ((a) > (b))
#define CLCUDA_UNEQUAL(a, b) ((a) != (b))

// For a kernel. OpenCL C then refuses groups of another size than the tile's, and C++ larger ones.
#ifdef __CLCUDA_CUDA_C__
#define CLCUDA_TILE_GROUP(tile) __launch_bounds__(clcuda_tile_group_size_##tile)
#define CLCUDA_IMPL_IS_CXX_INTEGER(T)                                                              \
    (CLCUDA_IMPL_IS(T, signed char) || CLCUDA_IMPL_IS(T, long long) ||                             \
     CLCUDA_IMPL_IS(T, unsigned long))
#else
#define CLCUDA_TILE_GROUP(tile)                                                                    \
    __attribute__((reqd_work_group_size(clcuda_tile_group_size_##tile, 1, 1)))
#define CLCUDA_IMPL_IS_CXX_INTEGER(T) 0
#endif

#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_IMPL_HAS_SHUFFLES 1
#else
#define CLCUDA_IMPL_HAS_SHUFFLES 0
#endif

#define CLCUDA_IMPL_EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define CLCUDA_IMPL_IS_POWER_OF_TWO(n) (((n) & ((n)-1)) == 0)
#define CLCUDA_IMPL_DIVIDE_UP(n, by) (((n) + (by)-1) / (by))
#define CLCUDA_IMPL_IS(T, Other) __builtin_types_compatible_p(T, Other)
#define CLCUDA_IMPL_IS_INTEGER(T)                                                                  \
    (CLCUDA_IMPL_IS(T, char) || CLCUDA_IMPL_IS(T, uchar) || CLCUDA_IMPL_IS(T, short) ||            \
     CLCUDA_IMPL_IS(T, ushort) || CLCUDA_IMPL_IS(T, int) || CLCUDA_IMPL_IS(T, uint) ||             \
     CLCUDA_IMPL_IS(T, long) || CLCUDA_IMPL_IS(T, ulong) || CLCUDA_IMPL_IS_CXX_INTEGER(T))

// A tile that is wider than a sub-group is worked on in parts of one sub-group each.
#define CLCUDA_IMPL_PARTS(width) CLCUDA_IMPL_DIVIDE_UP(width, CLCUDA_SUB_GROUP_SIZE)
#define CLCUDA_IMPL_LANES(width) ((width) < CLCUDA_SUB_GROUP_SIZE ? (width) : CLCUDA_SUB_GROUP_SIZE)

// Orders the accesses to local memory among each `width` work-items.
CLCUDA_FUNCTION void clcuda_impl_sync(int width) {
#ifdef __CLCUDA_SHUFFLE_WIDTH__
    if (width <= CLCUDA_SUB_GROUP_SIZE) {
        clcuda_sub_group_barrier();
        return;
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
}

// For a function that needs no scratch if shuffles reach across its tile.
CLCUDA_FUNCTION void clcuda_impl_sync_unless_shuffled(int width) {
#ifdef __CLCUDA_SHUFFLE_WIDTH__
    if (width <= CLCUDA_SUB_GROUP_SIZE)
        return;
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
}

#define CLCUDA_IMPL_DEFINE_SHAPE(tile, T, group_size, width, items)                                \
    _Static_assert((group_size) >= 1 && (group_size) <= 1024,                                      \
                   "a tile's group size must be from 1 to 1024");                                  \
    _Static_assert((items) >= 1 && (items) <= 64,                                                  \
                   "a tile must have from 1 to 64 items for each work-item");                      \
    typedef T clcuda_tile_item##tile;                                                              \
    enum {                                                                                         \
        clcuda_tile_group_size##tile = (group_size),                                               \
        clcuda_tile_width##tile = (width),                                                         \
        clcuda_tile_items##tile = (items),                                                         \
        clcuda_tile_size##tile = (width) * (items),                                                \
        clcuda_tile_count##tile = (group_size) / (width)                                           \
    };                                                                                             \
    CLCUDA_FUNCTION uint clcuda_tile_id##tile(void) {                                              \
        return clcuda_tile_count##tile > 1 ? clcuda_work_group_local_id() / (width) : 0;           \
    }                                                                                              \
    CLCUDA_FUNCTION uint clcuda_tile_local_id##tile(void) {                                        \
        clcuda_assert(clcuda_work_group_size() == clcuda_tile_group_size##tile);                   \
        return clcuda_work_group_local_id() - clcuda_tile_id##tile() * (width);                    \
    }

// Hands DEFINE the tile's type, its work-items and the items of each.
#define CLCUDA_IMPL_ON_TILE(DEFINE, name, tile, argument)                                          \
    DEFINE(name, tile, clcuda_tile_item##tile, clcuda_tile_width##tile, clcuda_tile_items##tile,   \
           argument)

// A scratch is laid out tile by tile, since those of different sub-groups do not wait for each
// other.
#define CLCUDA_IMPL_OWN(scratch, tile) (&(scratch)->tiles[clcuda_tile_id##tile()])

// The user's function or macro, in a place where none of our variables can hide a name of theirs.
#define CLCUDA_IMPL_WRAP(Result, wrapper, T, function)                                             \
    CLCUDA_FUNCTION Result wrapper(T clcuda_left, T clcuda_right) {                                \
        return function(clcuda_left, clcuda_right);                                                \
    }

// A sort's functions are written once for KEYS and for PAIRS, which differ in these.
#define CLCUDA_IMPL_KEYS_PARAMETERS(T, V) T *keys
#define CLCUDA_IMPL_PAIRS_PARAMETERS(T, V) T *keys, V *values
#define CLCUDA_IMPL_KEYS_ARGUMENTS keys, 0, false
#define CLCUDA_IMPL_PAIRS_ARGUMENTS keys, values, true

#endif
