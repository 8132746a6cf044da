#include "tile_trial.cl"

#define LOAD(call)                                                                                 \
    call;                                                                                          \
    EMIT(items)
#define STORE(call)                                                                                \
    call;                                                                                          \
    out += ROW

// `setting` moves the tiles off their alignment, and `numbers` has places.
TRIAL(moves) {
    local clcuda_exchange_scratch_data scratch;
    in += setting;
    out += setting;
    GLOBAL const TYPE *from = in + TILE_START;
    const TYPE fill = in[ROW];
    TYPE items[ITEMS];
    int places[ITEMS];

    LOAD(clcuda_tile_load_data(from, items));
    LOAD(clcuda_tile_load_data(from, items, VALID, fill));
    LOAD(clcuda_tile_load_data(from, items, VALID));
    LOAD(clcuda_tile_load_striped_data(from, items));
    LOAD(clcuda_tile_load_striped_data(from, items, VALID, fill));
    LOAD(clcuda_tile_load_vectorized_data(from, items));
    LOAD(clcuda_tile_load_vectorized_data(from, items, VALID, fill));
    LOAD(clcuda_tile_load_transposed_data(from, items, VALID, fill, &scratch));
    LOAD(clcuda_tile_load_transposed_data(from, items, &scratch));

    STORE(clcuda_tile_store_data(out + TILE_START, items));
    STORE(clcuda_tile_store_data(out + TILE_START, items, VALID));
    STORE(clcuda_tile_store_striped_data(out + TILE_START, items));
    STORE(clcuda_tile_store_striped_data(out + TILE_START, items, VALID));
    STORE(clcuda_tile_store_vectorized_data(out + TILE_START, items));
    STORE(clcuda_tile_store_vectorized_data(out + TILE_START, items, VALID));
    STORE(clcuda_tile_store_transposed_data(out + TILE_START, items, &scratch));
    STORE(clcuda_tile_store_transposed_data(out + TILE_START, items, VALID, &scratch));

    FETCH(places, numbers);
    EMIT_AFTER(clcuda_tile_blocked_to_striped_data(items, &scratch));
    EMIT_AFTER(clcuda_tile_striped_to_blocked_data(items, &scratch));
    EMIT_AFTER(clcuda_tile_scatter_to_blocked_data(items, places, &scratch));
    EMIT_AFTER(clcuda_tile_scatter_to_striped_data(items, places, &scratch));
}
