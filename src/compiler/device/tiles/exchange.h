// Moving a tile's items between its work-items, by way of a stage in local memory.
#ifndef CLCUDA_TILES_EXCHANGE_H
#define CLCUDA_TILES_EXCHANGE_H

#include <clcuda/tiles/shape.h>

// Blocked items would meet in the same banks if their number is a power of two, unless one access
// of 16 bytes takes them all. Then the stage skips an element after each row of banks.
#define CLCUDA_IMPL_ROW(T, items)                                                                  \
    (sizeof(T) * (items) <= 16 || (items) == 1 || !CLCUDA_IMPL_IS_POWER_OF_TWO(items)              \
         ? 0                                                                                       \
         : CLCUDA_IMPL_BANK_ROW(T))
#define CLCUDA_IMPL_BANK_ROW(T) (sizeof(T) >= 16 ? 8 : sizeof(T) >= 8 ? 16 : 32)

// A `row` of 0 asks for no padding.
CLCUDA_FUNCTION uint clcuda_impl_padded(uint place, uint row) {
    return row ? place + place / row : place;
}

// These two keep the part that depends on `item` apart, so that it becomes an instruction's offset.
CLCUDA_FUNCTION uint clcuda_impl_blocked_slot(uint start, uint item, uint row) {
    return clcuda_impl_padded(start, row) + clcuda_impl_padded(item, row);
}

CLCUDA_FUNCTION uint clcuda_impl_striped_slot(uint start, uint item, uint span, uint row) {
    if (span % 32 == 0 || CLCUDA_IMPL_IS_POWER_OF_TWO(span))
        return clcuda_impl_padded(start, row) + clcuda_impl_padded(item * span, row);
    return clcuda_impl_padded(start + item * span, row);
}

// The place of a work-item's first item, if each `span` work-items stripe their own share.
CLCUDA_FUNCTION uint clcuda_impl_stripe_start(uint id, uint span, uint width, uint items) {
    return span == width ? id : id / span * span * items + id % span;
}

// A stage for one tile, with items of type T. None of its functions has a barrier.
#define CLCUDA_IMPL_DEFINE_STAGE(name, tile, T, WIDTH, ITEMS)                                      \
    enum { clcuda_impl_row##name = CLCUDA_IMPL_ROW(T, ITEMS) };                                    \
    typedef struct __attribute__((aligned(16))) {                                                  \
        T slots[WIDTH * ITEMS +                                                                    \
                (clcuda_impl_row##name ? WIDTH * ITEMS / CLCUDA_IMPL_BANK_ROW(T) : 0)];            \
    } clcuda_impl_stage##name;                                                                     \
    CLCUDA_FUNCTION void clcuda_impl_put_blocked##name(const T *items,                             \
                                                       __local clcuda_impl_stage##name *stage) {   \
        const uint start = clcuda_tile_local_id##tile() * ITEMS;                                   \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            stage->slots[clcuda_impl_blocked_slot(start, i, clcuda_impl_row##name)] = items[i];    \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_get_blocked##name(T *items,                                   \
                                                       __local clcuda_impl_stage##name *stage) {   \
        const uint start = clcuda_tile_local_id##tile() * ITEMS;                                   \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            items[i] = stage->slots[clcuda_impl_blocked_slot(start, i, clcuda_impl_row##name)];    \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_put_striped##name(const T *items, int span,                   \
                                                       __local clcuda_impl_stage##name *stage) {   \
        const uint start =                                                                         \
            clcuda_impl_stripe_start(clcuda_tile_local_id##tile(), span, WIDTH, ITEMS);            \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            stage->slots[clcuda_impl_striped_slot(start, i, span, clcuda_impl_row##name)] =        \
                items[i];                                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_get_striped##name(T *items, int span,                         \
                                                       __local clcuda_impl_stage##name *stage) {   \
        const uint start =                                                                         \
            clcuda_impl_stripe_start(clcuda_tile_local_id##tile(), span, WIDTH, ITEMS);            \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            items[i] =                                                                             \
                stage->slots[clcuda_impl_striped_slot(start, i, span, clcuda_impl_row##name)];     \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_put_at##name(const T *items, const int *places,               \
                                                  bool are_all_inside,                             \
                                                  __local clcuda_impl_stage##name *stage) {        \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            if (are_all_inside || (uint)places[i] < WIDTH * ITEMS)                                 \
                stage->slots[clcuda_impl_padded(places[i], clcuda_impl_row##name)] = items[i];     \
    }

#define CLCUDA_IMPL_DEFINE_EXCHANGES(name, tile, T, WIDTH, ITEMS, Scratch)                         \
    CLCUDA_IMPL_DEFINE_STAGE(name, tile, T, WIDTH, ITEMS)                                          \
    typedef struct {                                                                               \
        clcuda_impl_stage##name tiles[clcuda_tile_count##tile];                                    \
    } Scratch;                                                                                     \
    CLCUDA_FUNCTION void clcuda_tile_blocked_to_striped##name(T *items,                            \
                                                              __local Scratch *scratch) {          \
        clcuda_impl_put_blocked##name(items, CLCUDA_IMPL_OWN(scratch, tile));                      \
        clcuda_impl_sync(WIDTH);                                                                   \
        clcuda_impl_get_striped##name(items, WIDTH, CLCUDA_IMPL_OWN(scratch, tile));               \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_striped_to_blocked##name(T *items,                            \
                                                              __local Scratch *scratch) {          \
        clcuda_impl_put_striped##name(items, WIDTH, CLCUDA_IMPL_OWN(scratch, tile));               \
        clcuda_impl_sync(WIDTH);                                                                   \
        clcuda_impl_get_blocked##name(items, CLCUDA_IMPL_OWN(scratch, tile));                      \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scatter_to_blocked##name(T *items, const int *places,         \
                                                              __local Scratch *scratch) {          \
        clcuda_impl_put_at##name(items, places, false, CLCUDA_IMPL_OWN(scratch, tile));            \
        clcuda_impl_sync(WIDTH);                                                                   \
        clcuda_impl_get_blocked##name(items, CLCUDA_IMPL_OWN(scratch, tile));                      \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_tile_scatter_to_striped##name(T *items, const int *places,         \
                                                              __local Scratch *scratch) {          \
        clcuda_impl_put_at##name(items, places, false, CLCUDA_IMPL_OWN(scratch, tile));            \
        clcuda_impl_sync(WIDTH);                                                                   \
        clcuda_impl_get_striped##name(items, WIDTH, CLCUDA_IMPL_OWN(scratch, tile));               \
        clcuda_impl_sync(WIDTH);                                                                   \
    }

#endif
