// Counting a tile's items in local memory.
#ifndef CLCUDA_TILES_HISTOGRAM_H
#define CLCUDA_TILES_HISTOGRAM_H

#include <clcuda/tiles/tile.h>

// An item is the number of its bin.
#define CLCUDA_DEFINE_TILE_HISTOGRAM(name, tile, bins)                                             \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_HISTOGRAM, _##name, _##tile, (bins))

#define CLCUDA_IMPL_DEFINE_HISTOGRAM(name, tile, T, WIDTH, ITEMS, BINS)                            \
    _Static_assert(CLCUDA_IMPL_IS_INTEGER(T), "a histogram needs a tile of integers");             \
    _Static_assert(BINS >= 1, "a histogram needs at least one bin");                               \
    typedef struct {                                                                               \
        uint counts[clcuda_tile_count##tile * BINS];                                               \
    } clcuda_histogram##name;                                                                      \
    CLCUDA_FUNCTION void clcuda_tile_histogram_clear##name(                                        \
        __local clcuda_histogram##name *histogram) {                                               \
        const uint id = clcuda_tile_local_id##tile();                                              \
        __local uint *counts = histogram->counts + clcuda_tile_id##tile() * BINS;                  \
        for (uint first = 0; first < BINS; first += WIDTH)                                         \
            if (BINS % WIDTH == 0 || first + id < BINS)                                            \
                counts[first + id] = 0;                                                            \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_count##name(const T *items, int own,                          \
                                                 __local clcuda_histogram##name *histogram) {      \
        __local uint *counts = histogram->counts + clcuda_tile_id##tile() * BINS;                  \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            if (i < own && (ulong)items[i] < BINS)                                                 \
                atomic_inc(&counts[(uint)items[i]]);                                               \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_histogram_add##name(                                          \
        const T *items, __local clcuda_histogram##name *histogram) {                               \
        clcuda_impl_count##name(items, ITEMS, histogram);                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_histogram_add##name(                                          \
        const T *items, int valid, __local clcuda_histogram##name *histogram) {                    \
        clcuda_impl_count##name(items, valid - (int)clcuda_tile_local_id##tile() * ITEMS,          \
                                histogram);                                                        \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_histogram##name(const T *items,                               \
                                                     __local clcuda_histogram##name *histogram) {  \
        clcuda_tile_histogram_clear##name(histogram);                                              \
        clcuda_tile_histogram_add##name(items, histogram);                                         \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_histogram##name(const T *items, int valid,                    \
                                                     __local clcuda_histogram##name *histogram) {  \
        clcuda_tile_histogram_clear##name(histogram);                                              \
        clcuda_tile_histogram_add##name(items, valid, histogram);                                  \
    }

#endif
