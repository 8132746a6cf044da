// What the kernels of this folder share. The host defines TYPE, GROUP, ITEMS and WIDTH, which is 0
// for a work-group tile. tests/tiles/tile_trial.h describes the parameters.
#include <clcuda/tiles.h>

#include "either_language.cl"

typedef struct {
    uint factor, term;
} affine;

typedef struct {
    ushort parts[3];
} triple;

#if WIDTH
CLCUDA_DEFINE_SUB_GROUP_TILE(data, TYPE, GROUP, WIDTH, ITEMS)
#else
CLCUDA_DEFINE_WORK_GROUP_TILE(data, TYPE, GROUP, ITEMS)
#endif

#ifdef IN_ROWS
#define ATTRIBUTES
#else
#define ATTRIBUTES CLCUDA_TILE_GROUP(data)
#endif
#define TRIAL(name)                                                                                \
    kernel void ATTRIBUTES name(GLOBAL const TYPE *in, GLOBAL const int *numbers,                  \
                                GLOBAL TYPE *out, int first_valid, int setting)

#define VALID (first_valid - 3 * (int)clcuda_tile_id_data())
#define TILE_START (clcuda_tile_id_data() * clcuda_tile_size_data)
#define ROW (GROUP * ITEMS)

// These do not use the library's loads and stores.
#define EACH_OWN for (uint i = 0, at = clcuda_work_group_local_id() * ITEMS; i < ITEMS; i++, at++)
#define FETCH(items, from) EACH_OWN(items)[i] = (from)[at]
#define EMIT_EACH(item)                                                                            \
    do {                                                                                           \
        EACH_OWN out[at] = item;                                                                   \
        out += ROW;                                                                                \
    } while (0)
#define EMIT(items) EMIT_EACH((items)[i])
// Makes a row of what a call does to a fresh copy of the input.
#define EMIT_AFTER(call)                                                                           \
    FETCH(items, in);                                                                              \
    call;                                                                                          \
    EMIT(items)
