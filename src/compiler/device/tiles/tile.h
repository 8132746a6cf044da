// Defining a tile, which gives it its loads, stores and exchanges.
#ifndef CLCUDA_TILES_TILE_H
#define CLCUDA_TILES_TILE_H

#include <clcuda/tiles/exchange.h>
#include <clcuda/tiles/load_store.h>

// A tile of group_size * items elements, which the whole work-group holds.
#define CLCUDA_DEFINE_WORK_GROUP_TILE(tile, T, group_size, items)                                  \
    CLCUDA_IMPL_DEFINE_TILE(_##tile, T, group_size, group_size, items)

// Each `width` consecutive work-items of the group hold a tile of their own.
#define CLCUDA_DEFINE_SUB_GROUP_TILE(tile, T, group_size, width, items)                            \
    _Static_assert((width) >= 1 && (width) <= CLCUDA_SUB_GROUP_SIZE &&                             \
                       CLCUDA_IMPL_IS_POWER_OF_TWO(width),                                         \
                   "a sub-group tile's width must be a power of two up to CLCUDA_SUB_GROUP_SIZE"); \
    _Static_assert((group_size) % (width) == 0,                                                    \
                   "a sub-group tile's width must divide its group size");                         \
    CLCUDA_IMPL_DEFINE_TILE(_##tile, T, group_size, width, items)

#define CLCUDA_IMPL_DEFINE_TILE(tile, T, group_size, width, items)                                 \
    CLCUDA_IMPL_DEFINE_SHAPE(tile, T, group_size, width, items)                                    \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_EXCHANGES, tile, tile, clcuda_exchange_scratch##tile)   \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_LOADS, tile, tile, clcuda_exchange_scratch##tile)       \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_STORES, tile, tile, clcuda_exchange_scratch##tile)

#endif
