// Sorting a tile of numbers by digits of 4 bits, lowest first.
//
// Each work-item counts its digits in a column of 16-bit counters, with digits d and d + 8 in one
// word. A scan of all words, row by row, then gives each counter the place of its first key.
#ifndef CLCUDA_TILES_RADIX_SORT_H
#define CLCUDA_TILES_RADIX_SORT_H

#include <clcuda/tiles/lanes.h>
#include <clcuda/tiles/tile.h>

#define CLCUDA_DEFINE_TILE_RADIX_SORT(name, tile)                                                  \
    typedef clcuda_tile_item_##tile clcuda_impl_radix_value_##name;                                \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_RADIX_SORT, _##name, _##tile, CLCUDA_IMPL_KEYS)

// A value of type V moves with each key.
#define CLCUDA_DEFINE_TILE_RADIX_SORT_PAIRS(name, tile, V)                                         \
    typedef V clcuda_impl_radix_value_##name;                                                      \
    CLCUDA_IMPL_ON_TILE(CLCUDA_IMPL_DEFINE_RADIX_SORT, _##name, _##tile, CLCUDA_IMPL_PAIRS)

// ---- Keys as unsigned integers in the same order ----

#define CLCUDA_IMPL_SIGN(T, Bits) ((Bits)((T)-1 < 1) << (sizeof(T) * 8 - 1))
#define CLCUDA_IMPL_INTEGER_KEY(T, Bits)                                                           \
    CLCUDA_FUNCTION Bits clcuda_impl_key_to_bits(T key) {                                          \
        return (Bits)key ^ CLCUDA_IMPL_SIGN(T, Bits);                                              \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_key_from_bits(T *key, Bits bits) {                            \
        *key = (T)(bits ^ CLCUDA_IMPL_SIGN(T, Bits));                                              \
    }
#define CLCUDA_IMPL_FLOATING_KEY(T, Bits, as_bits, as_key, sign)                                   \
    CLCUDA_FUNCTION Bits clcuda_impl_key_to_bits(T key) {                                          \
        return as_bits(key) ^ (as_bits(key) & sign ? ~(Bits)0 : sign);                             \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_key_from_bits(T *key, Bits bits) {                            \
        *key = as_key(bits ^ (bits & sign ? sign : ~(Bits)0));                                     \
    }

CLCUDA_IMPL_INTEGER_KEY(char, uint)
CLCUDA_IMPL_INTEGER_KEY(uchar, uint)
CLCUDA_IMPL_INTEGER_KEY(short, uint)
CLCUDA_IMPL_INTEGER_KEY(ushort, uint)
CLCUDA_IMPL_INTEGER_KEY(int, uint)
CLCUDA_IMPL_INTEGER_KEY(uint, uint)
CLCUDA_IMPL_INTEGER_KEY(long, ulong)
CLCUDA_IMPL_INTEGER_KEY(ulong, ulong)
#ifdef __CLCUDA_CUDA_C__
CLCUDA_IMPL_INTEGER_KEY(signed char, uint)
CLCUDA_IMPL_INTEGER_KEY(long long, ulong)
CLCUDA_IMPL_INTEGER_KEY(unsigned long, ulong)
#endif
CLCUDA_IMPL_FLOATING_KEY(float, uint, as_uint, as_float, 0x80000000u)
#ifdef cl_khr_fp64
CLCUDA_IMPL_FLOATING_KEY(double, ulong, as_ulong, as_double, 0x8000000000000000ul)
#define CLCUDA_IMPL_IS_FLOATING(T) (CLCUDA_IMPL_IS(T, float) || CLCUDA_IMPL_IS(T, double))
#else
#define CLCUDA_IMPL_IS_FLOATING(T) CLCUDA_IMPL_IS(T, float)
#endif

// ---- The sort ----

// A ninth row of zeros makes the words that one work-item scans an odd number, which keeps the
// work-items in different banks.
enum { CLCUDA_IMPL_COUNTER_ROWS = 9 };
enum { CLCUDA_IMPL_DESCENDING = 1, CLCUDA_IMPL_TO_STRIPED = 2 };

#define CLCUDA_IMPL_DEFINE_RADIX_SORT(name, tile, T, WIDTH, ITEMS, OF)                             \
    _Static_assert(                                                                                \
        CLCUDA_IMPL_IS_INTEGER(T) || CLCUDA_IMPL_IS_FLOATING(T),                                   \
        "a radix sort needs a tile of integers, floats or doubles; a merge sort takes any type");  \
    _Static_assert(WIDTH * ITEMS < 65536, "a radix sort takes tiles of up to 65535 items");        \
    typedef __typeof__(clcuda_impl_key_to_bits((T)0)) clcuda_impl_radix_bits##name;                \
    CLCUDA_IMPL_DEFINE_STAGE(_of_bits##name, tile, clcuda_impl_radix_bits##name, WIDTH, ITEMS)     \
    CLCUDA_IMPL_DEFINE_STAGE(_of_values##name, tile, clcuda_impl_radix_value##name, WIDTH, ITEMS)  \
    typedef union {                                                                                \
        uint words[WIDTH * CLCUDA_IMPL_COUNTER_ROWS];                                              \
        ushort counters[WIDTH * CLCUDA_IMPL_COUNTER_ROWS * 2];                                     \
        clcuda_impl_stage_of_bits##name bits;                                                      \
        clcuda_impl_stage_of_values##name values;                                                  \
    } clcuda_impl_radix_room##name;                                                                \
    typedef struct {                                                                               \
        clcuda_impl_radix_room##name tiles[clcuda_tile_count##tile];                               \
        uint parts[CLCUDA_IMPL_PARTS(WIDTH)];                                                      \
        uint slots[CLCUDA_IMPL_SLOTS(clcuda_tile_group_size##tile)];                               \
    } clcuda_radix_sort_scratch##name;                                                             \
    CLCUDA_IMPL_DEFINE_SCAN_LANES(_of_counters##name, uint, CLCUDA_IMPL_LANES(WIDTH), CLCUDA_ADD,  \
                                  CLCUDA_ADD)                                                      \
    CLCUDA_IMPL_DEFINE_RANKING(name, tile, WIDTH, ITEMS, clcuda_radix_sort_scratch##name)          \
    CLCUDA_IMPL_DEFINE_RADIX_PASSES(name, tile, T, clcuda_impl_radix_bits##name,                   \
                                    clcuda_impl_radix_value##name, WIDTH, ITEMS)                   \
    CLCUDA_IMPL_RADIX_OVERLOADS(clcuda_tile_radix_sort##name, 0, name, T, OF)                      \
    CLCUDA_IMPL_RADIX_OVERLOADS(clcuda_tile_radix_sort_descending##name, CLCUDA_IMPL_DESCENDING,   \
                                name, T, OF)                                                       \
    CLCUDA_IMPL_RADIX_OVERLOADS(clcuda_tile_radix_sort_to_striped##name, CLCUDA_IMPL_TO_STRIPED,   \
                                name, T, OF)                                                       \
    CLCUDA_IMPL_RADIX_OVERLOADS(clcuda_tile_radix_sort_descending_to_striped##name,                \
                                CLCUDA_IMPL_DESCENDING | CLCUDA_IMPL_TO_STRIPED, name, T, OF)

#define CLCUDA_IMPL_DEFINE_RANKING(name, tile, WIDTH, ITEMS, Scratch)                              \
    /* The sum of the words before this work-item's, with the low digits' total added to the high  \
     * digits' half. */                                                                            \
    CLCUDA_FUNCTION uint clcuda_impl_counted_before##name(uint own, __local Scratch *scratch) {    \
        const uint id = clcuda_tile_local_id##tile(), lanes = CLCUDA_IMPL_LANES(WIDTH);            \
        const int parts = CLCUDA_IMPL_PARTS(WIDTH), part = parts > 1 ? id / lanes : 0;             \
        const uint lane = id - part * lanes;                                                       \
        const uint count = WIDTH % lanes ? min(WIDTH - part * lanes, lanes) : lanes;               \
        uint total = 0;                                                                            \
        const uint through = clcuda_impl_scan_lanes_of_counters##name(                             \
            own, lane, count, CLCUDA_IMPL_INCLUSIVE | (parts > 1 ? 0 : CLCUDA_IMPL_TOTAL), &total, \
            CLCUDA_IMPL_SLOTS_OF(scratch->slots, lane));                                           \
        uint earlier_parts = 0;                                                                    \
        if (CLCUDA_IMPL_PARTS(WIDTH) > 1) {                                                        \
            if (lane == count - 1)                                                                 \
                scratch->parts[part] = through;                                                    \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            CLCUDA_IMPL_EACH (i, parts) {                                                          \
                earlier_parts = i == part ? total : earlier_parts;                                 \
                total += scratch->parts[i];                                                        \
            }                                                                                      \
        }                                                                                          \
        return earlier_parts + through - own + (total << 16);                                      \
    }                                                                                              \
    CLCUDA_FUNCTION void clcuda_impl_rank##name(const uint *digits, int *places,                   \
                                                __local Scratch *scratch) {                        \
        __local clcuda_impl_radix_room##name *room = CLCUDA_IMPL_OWN(scratch, tile);               \
        const uint column = clcuda_tile_local_id##tile(), run = column * CLCUDA_IMPL_COUNTER_ROWS; \
        uint counter[ITEMS], words[CLCUDA_IMPL_COUNTER_ROWS], sum = 0;                             \
        CLCUDA_IMPL_EACH (row, CLCUDA_IMPL_COUNTER_ROWS)                                           \
            room->words[column + row * WIDTH] = 0;                                                 \
        CLCUDA_IMPL_EACH (i, ITEMS) {                                                              \
            counter[i] = (column + digits[i] % 8 * WIDTH) * 2 + digits[i] / 8;                     \
            places[i] = room->counters[counter[i]]++;                                              \
        }                                                                                          \
        clcuda_impl_sync(WIDTH);                                                                   \
        CLCUDA_IMPL_EACH (i, CLCUDA_IMPL_COUNTER_ROWS)                                             \
            sum += words[i] = room->words[run + i];                                                \
        uint before = clcuda_impl_counted_before##name(sum, scratch);                              \
        CLCUDA_IMPL_EACH (i, CLCUDA_IMPL_COUNTER_ROWS) {                                           \
            room->words[run + i] = before;                                                         \
            before += words[i];                                                                    \
        }                                                                                          \
        clcuda_impl_sync(WIDTH);                                                                   \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            places[i] += room->counters[counter[i]];                                               \
        clcuda_impl_sync(WIDTH);                                                                   \
    }

// rusticl 22 crashes on this pragma.
#ifdef __CLCUDA_OPENCL__
#define CLCUDA_IMPL_KEEP_LOOP
#else
#define CLCUDA_IMPL_KEEP_LOOP _Pragma("unroll 1")
#endif

// Moves `items` to their places by way of one of the scratch's stages.
#define CLCUDA_IMPL_PERMUTE(name, items, stage, WIDTH)                                             \
    clcuda_impl_put_at##name(items, places, true, stage);                                          \
    clcuda_impl_sync(WIDTH);                                                                       \
    if (is_striped)                                                                                \
        clcuda_impl_get_striped##name(items, WIDTH, stage);                                        \
    else                                                                                           \
        clcuda_impl_get_blocked##name(items, stage);                                               \
    clcuda_impl_sync(WIDTH)

// Items that are not valid get the greatest key, and so stay last. There is one pass even for no
// bits, since the items may have to end striped.
#define CLCUDA_IMPL_DEFINE_RADIX_PASSES(name, tile, T, Bits, V, WIDTH, ITEMS)                      \
    CLCUDA_FUNCTION void clcuda_impl_radix_sort##name(                                             \
        T *keys, V *values, bool has_values, uint how, bool is_whole, int valid, uint begin_bit,   \
        uint end_bit, __local clcuda_radix_sort_scratch##name *scratch) {                          \
        const Bits flip = how & CLCUDA_IMPL_DESCENDING ? ~(Bits)0 : 0;                             \
        const int own = valid - (int)clcuda_tile_local_id##tile() * ITEMS;                         \
        const uint end = min(end_bit, (uint)sizeof(T) * 8);                                        \
        Bits bits[ITEMS];                                                                          \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            bits[i] = is_whole || i < own ? clcuda_impl_key_to_bits(keys[i]) ^ flip : ~(Bits)0;    \
        uint bit = min(begin_bit, end);                                                            \
        CLCUDA_IMPL_KEEP_LOOP do {                                                                 \
            const uint mask = (1u << min(end - bit, 4u)) - 1;                                      \
            const bool is_striped = how & CLCUDA_IMPL_TO_STRIPED && bit + 4 >= end;                \
            uint digits[ITEMS];                                                                    \
            int places[ITEMS];                                                                     \
            CLCUDA_IMPL_EACH (i, ITEMS)                                                            \
                digits[i] = (uint)(bits[i] >> bit % (uint)(sizeof(Bits) * 8)) & mask;              \
            clcuda_impl_rank##name(digits, places, scratch);                                       \
            CLCUDA_IMPL_PERMUTE(_of_bits##name, bits, &CLCUDA_IMPL_OWN(scratch, tile)->bits,       \
                                WIDTH);                                                            \
            if (has_values) {                                                                      \
                CLCUDA_IMPL_PERMUTE(_of_values##name, values,                                      \
                                    &CLCUDA_IMPL_OWN(scratch, tile)->values, WIDTH);               \
            }                                                                                      \
            bit += 4;                                                                              \
        }                                                                                          \
        while (bit < end)                                                                          \
            ;                                                                                      \
        CLCUDA_IMPL_EACH (i, ITEMS)                                                                \
            clcuda_impl_key_from_bits(&keys[i], bits[i] ^ flip);                                   \
    }

#define CLCUDA_IMPL_RADIX_OVERLOADS(function, how, name, T, OF)                                    \
    CLCUDA_FUNCTION void function(OF##_PARAMETERS(T, clcuda_impl_radix_value##name),               \
                                  __local clcuda_radix_sort_scratch##name *scratch) {              \
        clcuda_impl_radix_sort##name(OF##_ARGUMENTS, how, true, 0, 0, 64, scratch);                \
    }                                                                                              \
    CLCUDA_FUNCTION void function(OF##_PARAMETERS(T, clcuda_impl_radix_value##name), int valid,    \
                                  __local clcuda_radix_sort_scratch##name *scratch) {              \
        clcuda_impl_radix_sort##name(OF##_ARGUMENTS, how, false, valid, 0, 64, scratch);           \
    }                                                                                              \
    CLCUDA_FUNCTION void function(OF##_PARAMETERS(T, clcuda_impl_radix_value##name),               \
                                  uint begin_bit, uint end_bit,                                    \
                                  __local clcuda_radix_sort_scratch##name *scratch) {              \
        clcuda_impl_radix_sort##name(OF##_ARGUMENTS, how, true, 0, begin_bit, end_bit, scratch);   \
    }                                                                                              \
    CLCUDA_FUNCTION void function(OF##_PARAMETERS(T, clcuda_impl_radix_value##name), int valid,    \
                                  uint begin_bit, uint end_bit,                                    \
                                  __local clcuda_radix_sort_scratch##name *scratch) {              \
        clcuda_impl_radix_sort##name(OF##_ARGUMENTS, how, false, valid, begin_bit, end_bit,        \
                                     scratch);                                                     \
    }

#endif
