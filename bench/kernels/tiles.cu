// The kernels of tiles.cl on CUB. Each call is followed by the barrier that CUB asks for before its
// storage is used again, and which ours have in them.
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#define ITEMS 8
#define ID threadIdx.x
#define EACH _Pragma("unroll") for (int i = 0; i < ITEMS; i++)
#define KERNEL(name)                                                                               \
    extern "C" __global__ __launch_bounds__(256) void name(uint *out, const uint *in, int n)
// `call` is CUB's object, for a class that `width` threads call together.
#define WITH(Class, width)                                                                         \
    __shared__ Class::TempStorage storage[256 / width];                                            \
    const uint tile = width < 256 ? ID / width : 0;                                                \
    Class call(storage[tile])

// ---- One pass over memory, which needs no barrier after it ----

#define COPY(name, Class, width, load, store)                                                      \
    KERNEL(name) {                                                                                 \
        WITH(Class, width);                                                                        \
        const uint start = blockIdx.x * 256 * ITEMS + tile * 32 * ITEMS;                           \
        const uint *from = in + start;                                                             \
        uint *to = out + start;                                                                    \
        uint items[ITEMS];                                                                         \
        load;                                                                                      \
        store;                                                                                     \
    }
#define OWN_ID(width) (width < 256 ? ID % width : ID)
#define LOAD(name, Class, width, load)                                                             \
    COPY(name, Class, width, load, cub::StoreDirectStriped<width>(OWN_ID(width), to, items))
#define STORE(name, Class, width, store)                                                           \
    COPY(name, Class, width, cub::LoadDirectStriped<width>(OWN_ID(width), from, items), store)

template <cub::BlockLoadAlgorithm How> using Load = cub::BlockLoad<uint, 256, ITEMS, How>;
template <cub::BlockStoreAlgorithm How> using Store = cub::BlockStore<uint, 256, ITEMS, How>;
using WarpLoad = cub::WarpLoad<uint, ITEMS, cub::WARP_LOAD_TRANSPOSE>;
using WarpStore = cub::WarpStore<uint, ITEMS, cub::WARP_STORE_TRANSPOSE>;

LOAD(load_direct, Load<cub::BLOCK_LOAD_DIRECT>, 256, call.Load(from, items))
LOAD(load_striped, Load<cub::BLOCK_LOAD_STRIPED>, 256, call.Load(from, items))
LOAD(load_vectorized, Load<cub::BLOCK_LOAD_VECTORIZE>, 256, call.Load(from, items))
LOAD(load_transposed, Load<cub::BLOCK_LOAD_WARP_TRANSPOSE>, 256, call.Load(from, items))
LOAD(load_partial, Load<cub::BLOCK_LOAD_WARP_TRANSPOSE>, 256, call.Load(from, items, n, 7u))
LOAD(warp_load_transposed, WarpLoad, 32, call.Load(from, items))
STORE(store_direct, Store<cub::BLOCK_STORE_DIRECT>, 256, call.Store(to, items))
STORE(store_vectorized, Store<cub::BLOCK_STORE_VECTORIZE>, 256, call.Store(to, items))
STORE(store_transposed, Store<cub::BLOCK_STORE_WARP_TRANSPOSE>, 256, call.Store(to, items))
STORE(store_partial, Store<cub::BLOCK_STORE_WARP_TRANSPOSE>, 256, call.Store(to, items, n))
STORE(warp_store_transposed, WarpStore, 32, call.Store(to, items))

// ---- n rounds ----

#define STIR_uint(x) ((x)*2654435761u + round)
#define STIR_ulong(x) ((x)*0x9e3779b97f4a7c15ul + round)
#define STIR_float(x) ((x)*0x1p-12f + 1)
#define FROM_uint(word) (word)
#define FROM_ulong(word) (word)
#define FROM_float(word) __uint_as_float(word)
#define TO_uint(x) (x)
#define TO_ulong(x) (uint)((x) >> 24)
#define TO_float(x) __float_as_uint(x)

#define ROUNDS(name, T, used, Class, width, ...)                                                   \
    KERNEL(name) {                                                                                 \
        WITH(Class, width);                                                                        \
        const uint start = blockIdx.x * 256 * used + ID;                                           \
        T items[ITEMS], carried = 0;                                                               \
        [[maybe_unused]] int others[ITEMS];                                                        \
        EACH if (i < used) items[i] = FROM_##T(in[start + 256 * i]);                               \
        _Pragma("unroll 1") for (int round = 0; round < n; round++) {                              \
            EACH if (i < used) items[i] = STIR_##T(items[i]);                                      \
            __VA_ARGS__;                                                                           \
            if (width == 256)                                                                      \
                __syncthreads();                                                                   \
        }                                                                                          \
        EACH if (i < used) out[start + 256 * i] = TO_##T(items[i] + carried);                      \
    }
#define ON_ITEMS(name, Class, ...) ROUNDS(name, uint, ITEMS, Class, 256, __VA_ARGS__)
#define ON_WARP_ITEMS(name, Class, ...)                                                            \
    ROUNDS(name, uint, ITEMS, Class, 32, __VA_ARGS__; __syncwarp())
#define CHOOSE_PLACES(id, size) EACH others[i] = ((id * ITEMS + i) * 77 + round) % size
#define NUMBER_OTHERS EACH others[i] = ID * ITEMS + i
#define ADD_OTHERS EACH items[i] += others[i]
#define VALID (256 * ITEMS - n)

using Exchange = cub::BlockExchange<uint, 256, ITEMS>;
using WarpExchange = cub::WarpExchange<uint, ITEMS>;

ON_ITEMS(blocked_to_striped, Exchange, call.BlockedToStriped(items, items))
ON_ITEMS(striped_to_blocked, Exchange, call.StripedToBlocked(items, items))
ON_ITEMS(scatter_to_blocked, Exchange, CHOOSE_PLACES(ID, 2048);
         call.ScatterToBlocked(items, others))
ON_ITEMS(scatter_to_striped, Exchange, CHOOSE_PLACES(ID, 2048);
         call.ScatterToStriped(items, others))
ON_WARP_ITEMS(warp_blocked_to_striped, WarpExchange, call.BlockedToStriped(items, items))
ON_WARP_ITEMS(warp_scatter_to_striped, WarpExchange, CHOOSE_PLACES(ID, 256);
              call.ScatterToStriped(items, others))

struct Xor {
    __device__ uint operator()(uint a, uint b) const {
        return a ^ b;
    }
};
template <class T> using Reduce = cub::BlockReduce<T, 256>;
#define KEEP_IF(condition, call)                                                                   \
    const auto result = call;                                                                      \
    if (condition)                                                                                 \
    carried += result

ON_ITEMS(reduce, Reduce<uint>, KEEP_IF(ID == 0, call.Sum(items)))
ON_ITEMS(reduce_to_all, Reduce<uint>, __shared__ uint for_all; const uint sum = call.Sum(items);
         if (ID == 0) for_all = sum; __syncthreads(); carried += for_all; continue)
ON_ITEMS(reduce_own_operator, Reduce<uint>, KEEP_IF(ID == 0, call.Reduce(items, Xor())))
ROUNDS(reduce_float, float, ITEMS, Reduce<float>, 256, KEEP_IF(ID == 0, call.Sum(items)))
ROUNDS(reduce_single, uint, 1, Reduce<uint>, 256, KEEP_IF(ID == 0, call.Sum(items[0])))
ROUNDS(reduce_partial, uint, 1, Reduce<uint>, 256,
       KEEP_IF(ID == 0, call.Sum(items[0], 255 - n % 32)))
ROUNDS(warp_reduce, float, 1, cub::WarpReduce<float>, 32, KEEP_IF(ID % 32 == 0, call.Sum(items[0])))
ROUNDS(warp_head_segments, uint, 1, cub::WarpReduce<uint>, 32,
       const bool is_head = items[0] < 1u << 29;
       KEEP_IF(is_head, call.HeadSegmentedSum(items[0], is_head)))
ROUNDS(warp_tail_segments, uint, 1, cub::WarpReduce<uint>, 32,
       KEEP_IF(ID % 32 == 0, call.TailSegmentedSum(items[0], items[0] < 1u << 29)))

template <class T> using Scan = cub::BlockScan<T, 256>;
struct Running {
    uint &prefix;
    __device__ uint operator()(uint total) {
        const uint before = prefix;
        prefix += total;
        return before;
    }
};

ON_ITEMS(scan_inclusive, Scan<uint>, call.InclusiveSum(items, items))
ON_ITEMS(scan_exclusive, Scan<uint>, call.ExclusiveSum(items, items))
ON_ITEMS(scan_with_total, Scan<uint>, uint total; call.ExclusiveSum(items, items, total);
         carried += total)
ON_ITEMS(scan_running, Scan<uint>, Running running{carried};
         call.ExclusiveSum(items, items, running); if (round + 1 == n) carried = 0)
ON_ITEMS(scan_own_operator, Scan<uint>, call.InclusiveScan(items, items, Xor()))
ROUNDS(scan_float, float, ITEMS, Scan<float>, 256, call.InclusiveSum(items, items))
ROUNDS(scan_single, uint, 1, Scan<uint>, 256, call.InclusiveSum(items[0], items[0]))
ROUNDS(warp_scan_with_total, uint, 1, cub::WarpScan<uint>, 32, uint total;
       call.ExclusiveSum(items[0], items[0], total); carried += total)

struct Less {
    __device__ bool operator()(uint a, uint b) const {
        return a < b;
    }
};
struct Subtract {
    __device__ uint operator()(uint a, uint b) const {
        return a - b;
    }
};
using Discontinuity = cub::BlockDiscontinuity<uint, 256>;
using Difference = cub::BlockAdjacentDifference<uint, 256>;
using Histogram = cub::BlockHistogram<uint, 256, ITEMS, 256, cub::BLOCK_HISTO_ATOMIC>;

ON_ITEMS(flag_heads, Discontinuity, call.FlagHeads(others, items, Less()); ADD_OTHERS)
ON_ITEMS(flag_tails, Discontinuity, call.FlagTails(others, items, Less()); ADD_OTHERS)
ON_ITEMS(flag_both, Discontinuity, int tails[ITEMS];
         call.FlagHeadsAndTails(others, tails, items, Less());
         EACH items[i] += others[i] - tails[i])
ON_ITEMS(subtract_left, Difference, call.SubtractLeft(items, items, Subtract()))
ON_ITEMS(subtract_right_partial, Difference,
         call.SubtractRightPartialTile(items, items, Subtract(), VALID))
ON_ITEMS(histogram, Histogram, __shared__ uint counts[256]; uint bins[ITEMS];
         EACH bins[i] = items[i] >> 24; call.Histogram(bins, counts); __syncthreads();
         carried += counts[ID])

template <class T> using RadixKeys = cub::BlockRadixSort<T, 256, ITEMS>;
using RadixPairs = cub::BlockRadixSort<uint, 256, ITEMS, int>;
using MergeKeys = cub::BlockMergeSort<uint, 256, ITEMS>;
using MergePairs = cub::BlockMergeSort<uint, 256, ITEMS, int>;
using WarpMergeKeys = cub::WarpMergeSort<uint, ITEMS>;

ON_ITEMS(radix_keys, RadixKeys<uint>, call.Sort(items))
ON_ITEMS(radix_pairs, RadixPairs, NUMBER_OTHERS; call.Sort(items, others); ADD_OTHERS)
ON_ITEMS(radix_descending_bits, RadixKeys<uint>, call.SortDescendingBlockedToStriped(items, 8, 22))
ROUNDS(radix_long, ulong, ITEMS, RadixKeys<ulong>, 256, call.Sort(items))
ROUNDS(radix_float, float, ITEMS, RadixKeys<float>, 256, call.Sort(items))
ON_ITEMS(merge_keys, MergeKeys, call.StableSort(items, Less()))
ON_ITEMS(merge_pairs, MergePairs, NUMBER_OTHERS; call.StableSort(items, others, Less()); ADD_OTHERS)
ON_ITEMS(merge_partial, MergeKeys, call.StableSort(items, Less(), VALID, ~0u);
         EACH if (ID * ITEMS + i >= VALID) items[i] = 0)
ON_WARP_ITEMS(warp_merge_keys, WarpMergeKeys, call.StableSort(items, Less()))
