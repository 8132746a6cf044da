// Moving a tile between global memory and its work-items.
#ifndef CLCUDA_TILES_LOAD_STORE_H
#define CLCUDA_TILES_LOAD_STORE_H

#include <clcuda/tiles/shape.h>

// The widest access, up to 16 bytes, that divides a work-item's items.
#define CLCUDA_IMPL_RUN_ALIGNMENT(T, items)                                                        \
    ((sizeof(T) * (items) | 16) & -(sizeof(T) * (items) | 16))

// Each sub-group transposes its own share where it can, which spares a barrier of the whole group.
#define CLCUDA_IMPL_SPAN(width)                                                                    \
    (CLCUDA_IMPL_HAS_SHUFFLES && (width) % CLCUDA_SUB_GROUP_SIZE == 0 ? CLCUDA_SUB_GROUP_SIZE      \
                                                                      : (width))

// The public overloads of a load or a store are written once, for those WITH a scratch and WITHOUT.
#define CLCUDA_IMPL_WITH(last, scratch) last, scratch
#define CLCUDA_IMPL_WITHOUT(last, scratch) last

#define CLCUDA_IMPL_LOAD_OVERLOADS(function, load, T, ITEMS, Scratch, HOW)                         \
    CLCUDA_FUNCTION void function(__global const T *from,                                          \
                                  HOW(T *items, __local Scratch *scratch)) {                       \
        load(from, items, true, HOW(0, scratch));                                                  \
    }                                                                                              \
    CLCUDA_FUNCTION void function(__global const T *from, T *items,                                \
                                  HOW(int valid, __local Scratch *scratch)) {                      \
        load(from, items, false, HOW(valid, scratch));                                             \
    }                                                                                              \
    CLCUDA_FUNCTION void function(__global const T *from, T *items, int valid,                     \
                                  HOW(T fill, __local Scratch *scratch)) {                         \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            items[i] = fill;                                                                       \
        load(from, items, false, HOW(valid, scratch));                                             \
    }

#define CLCUDA_IMPL_STORE_OVERLOADS(function, store, T, Scratch, HOW)                              \
    CLCUDA_FUNCTION void function(__global T *to, HOW(const T *items, __local Scratch *scratch)) { \
        store(to, items, true, HOW(0, scratch));                                                   \
    }                                                                                              \
    CLCUDA_FUNCTION void function(__global T *to, const T *items,                                  \
                                  HOW(int valid, __local Scratch *scratch)) {                      \
        store(to, items, false, HOW(valid, scratch));                                              \
    }

#define CLCUDA_IMPL_DEFINE_LOADS(name, tile, T, WIDTH, ITEMS, Scratch)                             \
    typedef struct __attribute__((aligned(CLCUDA_IMPL_RUN_ALIGNMENT(T, ITEMS)))) {                 \
        T items[ITEMS];                                                                            \
    } clcuda_impl_run##name;                                                                       \
    CLCUDA_FUNCTION bool clcuda_impl_moves_runs##name(__global const T *start, bool is_whole,      \
                                                      int valid) {                                 \
        return (size_t)start % CLCUDA_IMPL_RUN_ALIGNMENT(T, ITEMS) == 0 &&                         \
               (is_whole || valid >= WIDTH * ITEMS);                                               \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_read##name(__global const T *from, T *items, int first,       \
                                                int step, bool is_whole, int valid) {              \
        __global const T *own = from + (uint)first;                                                \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            if (is_whole || i * step < valid - first)                                              \
                items[i] = own[i * step];                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_load_blocked##name(__global const T *from, T *items,          \
                                                        bool is_whole, int valid) {                \
        clcuda_impl_read##name(from, items, clcuda_tile_local_id##tile() * ITEMS, 1, is_whole,     \
                               valid);                                                             \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_load_striped##name(__global const T *from, T *items,          \
                                                        bool is_whole, int valid) {                \
        clcuda_impl_read##name(from, items, clcuda_tile_local_id##tile(), WIDTH, is_whole, valid); \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_load_vectorized##name(__global const T *from, T *items,       \
                                                           bool is_whole, int valid) {             \
        if (clcuda_impl_moves_runs##name(from, is_whole, valid)) {                                 \
            const clcuda_impl_run##name run =                                                      \
                ((__global const clcuda_impl_run##name *)from)[clcuda_tile_local_id##tile()];      \
            CLCUDA_IMPL_EACH (i, ITEMS)                                                            \
                items[i] = run.items[i];                                                           \
        } else {                                                                                   \
            clcuda_impl_load_blocked##name(from, items, is_whole, valid);                          \
        }                                                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_load_transposed##name(                                        \
        __global const T *from, T *items, bool is_whole, int valid, __local Scratch *scratch) {    \
        const int span = CLCUDA_IMPL_SPAN(WIDTH);                                                  \
        const int first =                                                                          \
            clcuda_impl_stripe_start(clcuda_tile_local_id##tile(), span, WIDTH, ITEMS);            \
        clcuda_impl_read##name(from, items, first, span, is_whole, valid);                         \
        clcuda_impl_put_striped##name(items, span, CLCUDA_IMPL_OWN(scratch, tile));                \
        clcuda_impl_sync(span);                                                                    \
        clcuda_impl_get_blocked##name(items, CLCUDA_IMPL_OWN(scratch, tile));                      \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_IMPL_LOAD_OVERLOADS(clcuda_tile_load##name, clcuda_impl_load_blocked##name, T, ITEMS,   \
                               Scratch, CLCUDA_IMPL_WITHOUT)                                       \
    CLCUDA_IMPL_LOAD_OVERLOADS(clcuda_tile_load_striped##name, clcuda_impl_load_striped##name, T,  \
                               ITEMS, Scratch, CLCUDA_IMPL_WITHOUT)                                \
    CLCUDA_IMPL_LOAD_OVERLOADS(clcuda_tile_load_vectorized##name,                                  \
                               clcuda_impl_load_vectorized##name, T, ITEMS, Scratch,               \
                               CLCUDA_IMPL_WITHOUT)                                                \
    CLCUDA_IMPL_LOAD_OVERLOADS(clcuda_tile_load_transposed##name,                                  \
                               clcuda_impl_load_transposed##name, T, ITEMS, Scratch,               \
                               CLCUDA_IMPL_WITH)

#define CLCUDA_IMPL_DEFINE_STORES(name, tile, T, WIDTH, ITEMS, Scratch)                            \
    CLCUDA_FUNCTION void clcuda_impl_write##name(__global T *to, const T *items, int first,        \
                                                 int step, bool is_whole, int valid) {             \
        __global T *own = to + (uint)first;                                                        \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            if (is_whole || i * step < valid - first)                                              \
                own[i * step] = items[i];                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_store_blocked##name(__global T *to, const T *items,           \
                                                         bool is_whole, int valid) {               \
        clcuda_impl_write##name(to, items, clcuda_tile_local_id##tile() * ITEMS, 1, is_whole,      \
                                valid);                                                            \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_store_striped##name(__global T *to, const T *items,           \
                                                         bool is_whole, int valid) {               \
        clcuda_impl_write##name(to, items, clcuda_tile_local_id##tile(), WIDTH, is_whole, valid);  \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_store_vectorized##name(__global T *to, const T *items,        \
                                                            bool is_whole, int valid) {            \
        if (clcuda_impl_moves_runs##name(to, is_whole, valid)) {                                   \
            clcuda_impl_run##name run;                                                             \
            CLCUDA_IMPL_EACH (i, ITEMS)                                                            \
                run.items[i] = items[i];                                                           \
            ((__global clcuda_impl_run##name *)to)[clcuda_tile_local_id##tile()] = run;            \
        } else {                                                                                   \
            clcuda_impl_store_blocked##name(to, items, is_whole, valid);                           \
        }                                                                                          \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_store_transposed##name(                                       \
        __global T *to, const T *items, bool is_whole, int valid, __local Scratch *scratch) {      \
        const int span = CLCUDA_IMPL_SPAN(WIDTH);                                                  \
        const int first =                                                                          \
            clcuda_impl_stripe_start(clcuda_tile_local_id##tile(), span, WIDTH, ITEMS);            \
        T striped[ITEMS];                                                                          \
        clcuda_impl_put_blocked##name(items, CLCUDA_IMPL_OWN(scratch, tile));                      \
        clcuda_impl_sync(span);                                                                    \
        clcuda_impl_get_striped##name(striped, span, CLCUDA_IMPL_OWN(scratch, tile));              \
        clcuda_impl_write##name(to, striped, first, span, is_whole, valid);                        \
        clcuda_impl_sync(WIDTH);                                                                   \
    }                                                                                              \
    CLCUDA_IMPL_STORE_OVERLOADS(clcuda_tile_store##name, clcuda_impl_store_blocked##name, T,       \
                                Scratch, CLCUDA_IMPL_WITHOUT)                                      \
    CLCUDA_IMPL_STORE_OVERLOADS(clcuda_tile_store_striped##name, clcuda_impl_store_striped##name,  \
                                T, Scratch, CLCUDA_IMPL_WITHOUT)                                   \
    CLCUDA_IMPL_STORE_OVERLOADS(clcuda_tile_store_vectorized##name,                                \
                                clcuda_impl_store_vectorized##name, T, Scratch,                    \
                                CLCUDA_IMPL_WITHOUT)                                               \
    CLCUDA_IMPL_STORE_OVERLOADS(clcuda_tile_store_transposed##name,                                \
                                clcuda_impl_store_transposed##name, T, Scratch, CLCUDA_IMPL_WITH)

#endif
