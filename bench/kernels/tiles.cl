// Each function of <clcuda/tiles.h> in a kernel. tiles.cu has the same kernels on CUB.
#include <clcuda/tiles.h>

#define ITEMS 8
CLCUDA_DEFINE_WORK_GROUP_TILE(block, uint, 256, ITEMS)
CLCUDA_DEFINE_WORK_GROUP_TILE(block_single, uint, 256, 1)
CLCUDA_DEFINE_WORK_GROUP_TILE(block_float, float, 256, ITEMS)
CLCUDA_DEFINE_WORK_GROUP_TILE(block_long, ulong, 256, ITEMS)
CLCUDA_DEFINE_SUB_GROUP_TILE(warp, uint, 256, 32, ITEMS)
CLCUDA_DEFINE_SUB_GROUP_TILE(warp_single, uint, 256, 32, 1)
CLCUDA_DEFINE_SUB_GROUP_TILE(warp_float, float, 256, 32, 1)

#define ID ((uint)get_local_id(0))
#define EACH _Pragma("unroll") for (int i = 0; i < ITEMS; i++)
#ifndef IS_CUDA_C
#define GLOBAL global
#define KERNEL(name)                                                                               \
    kernel CLCUDA_TILE_GROUP(block) void name(global uint *out, global const uint *in, int n)
#endif

// ---- One pass over memory. n is the count of a partial tile. ----

#define COPY(name, tile, load, store)                                                              \
    KERNEL(name) {                                                                                 \
        local clcuda_exchange_scratch_##tile scratch;                                              \
        const uint start =                                                                         \
            (uint)get_group_id(0) * 256 * ITEMS + clcuda_tile_id_##tile() * 32 * ITEMS;            \
        GLOBAL const uint *from = in + start;                                                      \
        GLOBAL uint *to = out + start;                                                             \
        uint items[ITEMS];                                                                         \
        load;                                                                                      \
        store;                                                                                     \
    }
#define LOAD(name, tile, load) COPY(name, tile, load, clcuda_tile_store_striped_##tile(to, items))
#define STORE(name, tile, store)                                                                   \
    COPY(name, tile, clcuda_tile_load_striped_##tile(from, items), store)

LOAD(load_direct, block, clcuda_tile_load_block(from, items))
LOAD(load_striped, block, clcuda_tile_load_striped_block(from, items))
LOAD(load_vectorized, block, clcuda_tile_load_vectorized_block(from, items))
LOAD(load_transposed, block, clcuda_tile_load_transposed_block(from, items, &scratch))
LOAD(load_partial, block, clcuda_tile_load_transposed_block(from, items, n, 7u, &scratch))
LOAD(warp_load_transposed, warp, clcuda_tile_load_transposed_warp(from, items, &scratch))
STORE(store_direct, block, clcuda_tile_store_block(to, items))
STORE(store_vectorized, block, clcuda_tile_store_vectorized_block(to, items))
STORE(store_transposed, block, clcuda_tile_store_transposed_block(to, items, &scratch))
STORE(store_partial, block, clcuda_tile_store_transposed_block(to, items, n, &scratch))
STORE(warp_store_transposed, warp, clcuda_tile_store_transposed_warp(to, items, &scratch))

// ---- n rounds on items that stay in registers, and are stirred before each ----

#define STIR_uint(x) ((x)*2654435761u + round)
#define STIR_ulong(x) ((x)*0x9e3779b97f4a7c15ul + round)
#define STIR_float(x) ((x)*0x1p-12f + 1)
#define FROM_uint(word) (word)
#define FROM_ulong(word) (word)
#define FROM_float(word) as_float(word)
#define TO_uint(x) (x)
#define TO_ulong(x) (uint)((x) >> 24)
#define TO_float(x) as_uint(x)

// The first `used` items take part. `others` are for flags, places and values.
#define ROUNDS(name, T, used, Scratch, ...)                                                        \
    KERNEL(name) {                                                                                 \
        local Scratch scratch;                                                                     \
        const uint start = (uint)get_group_id(0) * 256 * used + ID;                                \
        T items[ITEMS], carried = 0;                                                               \
        int others[ITEMS];                                                                         \
        EACH if (i < used) items[i] = FROM_##T(in[start + 256 * i]);                               \
        _Pragma("unroll 1") for (int round = 0; round < n; round++) {                              \
            EACH if (i < used) items[i] = STIR_##T(items[i]);                                      \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        EACH if (i < used) out[start + 256 * i] = TO_##T(items[i] + carried);                      \
    }
#define ON_ITEMS(name, Scratch, ...) ROUNDS(name, uint, ITEMS, Scratch, __VA_ARGS__)
#define CHOOSE_PLACES(id, size) EACH others[i] = ((id * ITEMS + i) * 77 + round) % size
#define NUMBER_OTHERS EACH others[i] = ID * ITEMS + i
#define ADD_OTHERS EACH items[i] += others[i]
#define VALID (256 * ITEMS - n)

ON_ITEMS(blocked_to_striped, clcuda_exchange_scratch_block,
         clcuda_tile_blocked_to_striped_block(items, &scratch))
ON_ITEMS(striped_to_blocked, clcuda_exchange_scratch_block,
         clcuda_tile_striped_to_blocked_block(items, &scratch))
ON_ITEMS(scatter_to_blocked, clcuda_exchange_scratch_block, CHOOSE_PLACES(ID, 2048);
         clcuda_tile_scatter_to_blocked_block(items, others, &scratch))
ON_ITEMS(scatter_to_striped, clcuda_exchange_scratch_block, CHOOSE_PLACES(ID, 2048);
         clcuda_tile_scatter_to_striped_block(items, others, &scratch))
ON_ITEMS(warp_blocked_to_striped, clcuda_exchange_scratch_warp,
         clcuda_tile_blocked_to_striped_warp(items, &scratch))
ON_ITEMS(warp_scatter_to_striped, clcuda_exchange_scratch_warp, CHOOSE_PLACES(ID, 256);
         clcuda_tile_scatter_to_striped_warp(items, others, &scratch))

#define XOR(a, b) ((a) ^ (b))
CLCUDA_DEFINE_TILE_REDUCE(sum, block, CLCUDA_ADD)
CLCUDA_DEFINE_TILE_REDUCE(float_sum, block_float, CLCUDA_ADD)
CLCUDA_DEFINE_TILE_REDUCE(parity, block, XOR)
CLCUDA_DEFINE_TILE_REDUCE(warp_sum, warp_single, CLCUDA_ADD)
CLCUDA_DEFINE_TILE_REDUCE(warp_float_sum, warp_float, CLCUDA_ADD)
#define KEEP_IF(condition, call)                                                                   \
    const __typeof__(carried) result = call;                                                       \
    if (condition)                                                                                 \
    carried += result

ON_ITEMS(reduce, clcuda_reduce_scratch_sum,
         KEEP_IF(ID == 0, clcuda_tile_reduce_to_first_sum(items, &scratch)))
ON_ITEMS(reduce_to_all, clcuda_reduce_scratch_sum,
         carried += clcuda_tile_reduce_sum(items, &scratch))
ON_ITEMS(reduce_own_operator, clcuda_reduce_scratch_parity,
         KEEP_IF(ID == 0, clcuda_tile_reduce_to_first_parity(items, &scratch)))
ROUNDS(reduce_float, float, ITEMS, clcuda_reduce_scratch_float_sum,
       KEEP_IF(ID == 0, clcuda_tile_reduce_to_first_float_sum(items, &scratch)))
ROUNDS(reduce_single, uint, 1, clcuda_reduce_scratch_sum,
       KEEP_IF(ID == 0, clcuda_tile_reduce_to_first_sum(items[0], &scratch)))
ROUNDS(reduce_partial, uint, 1, clcuda_reduce_scratch_sum,
       KEEP_IF(ID == 0, clcuda_tile_reduce_to_first_sum(items[0], 255 - n % 32, &scratch)))
ROUNDS(warp_reduce, float, 1, clcuda_reduce_scratch_warp_float_sum,
       KEEP_IF(ID % 32 == 0, clcuda_tile_reduce_to_first_warp_float_sum(items[0], &scratch)))
ROUNDS(warp_head_segments, uint, 1, clcuda_reduce_scratch_warp_sum,
       const bool is_head = items[0] < 1u << 29;
       KEEP_IF(is_head, clcuda_tile_reduce_head_segmented_warp_sum(items[0], is_head, &scratch)))
ROUNDS(warp_tail_segments, uint, 1, clcuda_reduce_scratch_warp_sum,
       KEEP_IF(ID % 32 == 0,
               clcuda_tile_reduce_tail_segmented_warp_sum(items[0], items[0] < 1u << 29, &scratch)))

CLCUDA_DEFINE_TILE_SCAN(sum, block, CLCUDA_ADD)
CLCUDA_DEFINE_TILE_SCAN(single_sum, block_single, CLCUDA_ADD)
CLCUDA_DEFINE_TILE_SCAN(float_sum, block_float, CLCUDA_ADD)
CLCUDA_DEFINE_TILE_SCAN(parity, block, XOR)
CLCUDA_DEFINE_TILE_SCAN(warp_sum, warp_single, CLCUDA_ADD)

ON_ITEMS(scan_inclusive, clcuda_scan_scratch_sum, clcuda_tile_scan_inclusive_sum(items, &scratch))
ON_ITEMS(scan_exclusive, clcuda_scan_scratch_sum,
         clcuda_tile_scan_exclusive_sum(items, 0u, &scratch))
ON_ITEMS(scan_with_total, clcuda_scan_scratch_sum, uint total;
         clcuda_tile_scan_exclusive_sum(items, 0u, &total, &scratch); carried += total)
ON_ITEMS(scan_running, clcuda_scan_scratch_sum,
         clcuda_tile_scan_exclusive_running_sum(items, &carried, &scratch);
         if (round + 1 == n) carried = 0)
ON_ITEMS(scan_own_operator, clcuda_scan_scratch_parity,
         clcuda_tile_scan_inclusive_parity(items, &scratch))
ROUNDS(scan_float, float, ITEMS, clcuda_scan_scratch_float_sum,
       clcuda_tile_scan_inclusive_float_sum(items, &scratch))
ROUNDS(scan_single, uint, 1, clcuda_scan_scratch_single_sum,
       clcuda_tile_scan_inclusive_single_sum(items, &scratch))
ROUNDS(warp_scan_with_total, uint, 1, clcuda_scan_scratch_warp_sum, uint total;
       clcuda_tile_scan_exclusive_warp_sum(items, 0u, &total, &scratch); carried += total)

CLCUDA_DEFINE_TILE_DISCONTINUITY(rises, block, CLCUDA_LESS)
CLCUDA_DEFINE_TILE_DIFFERENCE(steps, block, CLCUDA_SUBTRACT)
CLCUDA_DEFINE_TILE_HISTOGRAM(bytes, block, 256)

ON_ITEMS(flag_heads, clcuda_discontinuity_scratch_rises,
         clcuda_tile_flag_heads_rises(items, others, &scratch);
         ADD_OTHERS)
ON_ITEMS(flag_tails, clcuda_discontinuity_scratch_rises,
         clcuda_tile_flag_tails_rises(items, others, &scratch);
         ADD_OTHERS)
ON_ITEMS(flag_both, clcuda_discontinuity_scratch_rises, int tails[ITEMS];
         clcuda_tile_flag_heads_and_tails_rises(items, others, tails, &scratch);
         EACH items[i] += others[i] - tails[i])
ON_ITEMS(subtract_left, clcuda_difference_scratch_steps,
         clcuda_tile_subtract_left_steps(items, &scratch))
ON_ITEMS(subtract_right_partial, clcuda_difference_scratch_steps,
         clcuda_tile_subtract_right_partial_steps(items, VALID, &scratch))
ON_ITEMS(histogram, clcuda_histogram_bytes, uint bins[ITEMS]; EACH bins[i] = items[i] >> 24;
         clcuda_tile_histogram_bytes(bins, &scratch); carried += scratch.counts[ID];
         barrier(CLK_LOCAL_MEM_FENCE))

CLCUDA_DEFINE_TILE_RADIX_SORT(keys, block)
CLCUDA_DEFINE_TILE_RADIX_SORT(long_keys, block_long)
CLCUDA_DEFINE_TILE_RADIX_SORT(float_keys, block_float)
CLCUDA_DEFINE_TILE_RADIX_SORT_PAIRS(pairs, block, int)
CLCUDA_DEFINE_TILE_MERGE_SORT(keys, block, CLCUDA_LESS)
CLCUDA_DEFINE_TILE_MERGE_SORT_PAIRS(pairs, block, int, CLCUDA_LESS)
CLCUDA_DEFINE_TILE_MERGE_SORT(warp_keys, warp, CLCUDA_LESS)

ON_ITEMS(radix_keys, clcuda_radix_sort_scratch_keys, clcuda_tile_radix_sort_keys(items, &scratch))
ON_ITEMS(radix_pairs, clcuda_radix_sort_scratch_pairs, NUMBER_OTHERS;
         clcuda_tile_radix_sort_pairs(items, others, &scratch); ADD_OTHERS)
ON_ITEMS(radix_descending_bits, clcuda_radix_sort_scratch_keys,
         clcuda_tile_radix_sort_descending_to_striped_keys(items, 8, 22, &scratch))
ROUNDS(radix_long, ulong, ITEMS, clcuda_radix_sort_scratch_long_keys,
       clcuda_tile_radix_sort_long_keys(items, &scratch))
ROUNDS(radix_float, float, ITEMS, clcuda_radix_sort_scratch_float_keys,
       clcuda_tile_radix_sort_float_keys(items, &scratch))
ON_ITEMS(merge_keys, clcuda_merge_sort_scratch_keys, clcuda_tile_merge_sort_keys(items, &scratch))
ON_ITEMS(merge_pairs, clcuda_merge_sort_scratch_pairs, NUMBER_OTHERS;
         clcuda_tile_merge_sort_pairs(items, others, &scratch); ADD_OTHERS)
ON_ITEMS(merge_partial, clcuda_merge_sort_scratch_keys,
         clcuda_tile_merge_sort_keys(items, VALID, &scratch);
         EACH if (ID * ITEMS + i >= VALID) items[i] = 0)
ON_ITEMS(warp_merge_keys, clcuda_merge_sort_scratch_warp_keys,
         clcuda_tile_merge_sort_warp_keys(items, &scratch))
