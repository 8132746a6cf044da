// <cooperative_groups.h>, with its reduce.h, scan.h and memcpy_async.h.
//
// What does not depend on the object is static, so pass/meet.h can see that a block's size is the
// same in all of its threads.
#pragma once

namespace cooperative_groups {

// A block, or some lanes of a warp.
class thread_group {
  public:
    __device__ thread_group(unsigned lanes) : __lanes(lanes) {}
    __device__ unsigned size() const {
        return __lanes ? __popc(__lanes) : __clcuda_thread_count();
    }
    __device__ unsigned num_threads() const {
        return size();
    }
    __device__ unsigned thread_rank() const {
        return __lanes ? __popc(__lanes & ((1U << __clcuda_lane()) - 1)) : __clcuda_thread_rank();
    }
    __device__ void sync() const {
        if (__lanes)
            __syncwarp(__lanes);
        else
            __syncthreads();
    }

    unsigned __lanes; // 0 for a block
};

class thread_block : public thread_group {
  public:
    __device__ thread_block() : thread_group(0) {}
    static __device__ unsigned size() {
        return __clcuda_thread_count();
    }
    static __device__ unsigned num_threads() {
        return __clcuda_thread_count();
    }
    static __device__ unsigned thread_rank() {
        return __clcuda_thread_rank();
    }
    static __device__ dim3 group_index() {
        return dim3(blockIdx.x, blockIdx.y, blockIdx.z);
    }
    static __device__ dim3 thread_index() {
        return dim3(threadIdx.x, threadIdx.y, threadIdx.z);
    }
    static __device__ dim3 dim_threads() {
        return dim3(blockDim.x, blockDim.y, blockDim.z);
    }
    static __device__ dim3 group_dim() {
        return dim_threads();
    }
    static __device__ void sync() {
        __syncthreads();
    }
};

class grid_group {
  public:
    static __device__ bool is_valid() {
        return true;
    }
    static __device__ dim3 block_index() {
        return thread_block::group_index();
    }
    static __device__ dim3 dim_blocks() {
        return dim3(gridDim.x, gridDim.y, gridDim.z);
    }
    static __device__ dim3 group_dim() {
        return dim_blocks();
    }
    static __device__ unsigned long long num_blocks() {
        return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
    }
    static __device__ unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __device__ unsigned long long size() {
        return num_blocks() * __clcuda_thread_count();
    }
    static __device__ unsigned long long num_threads() {
        return size();
    }
    static __device__ unsigned long long thread_rank() {
        return block_rank() * __clcuda_thread_count() + __clcuda_thread_rank();
    }
#ifdef __CLCUDA_VENDOR__
    static __device__ void sync() {
        __opencl_clcuda_grid_barrier();
    }
#else
    // For a template, the message also has the caller's line.
    template <bool Works = false> static __device__ void sync() {
        static_assert(Works,
                      "grid_group::sync is outside the subset of CUDA C that runs on OpenCL");
    }
#endif
};

// Those of the caller's tile, where a warp is cut into tiles of that size.
static __device__ unsigned __tile_lanes(unsigned size) {
    return ~0U >> (warpSize - size) << (__clcuda_lane() & -size);
}

// The parent's type only serves sources that spell it.
template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group {
    static_assert(Size && Size <= warpSize && !(Size & (Size - 1)),
                  "a tile has 1, 2, 4, 8, 16 or 32 threads");

  public:
    __device__ thread_block_tile(unsigned rank, unsigned count)
        : thread_group(__tile_lanes(Size)), __rank(rank), __count(count) {}
    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
        : thread_group(other.__lanes), __rank(other.__rank), __count(other.__count) {}
    static constexpr __device__ unsigned size() {
        return Size;
    }
    static constexpr __device__ unsigned num_threads() {
        return Size;
    }
    static __device__ unsigned thread_rank() {
        return __clcuda_thread_rank() % Size;
    }
    __device__ unsigned meta_group_rank() const {
        return __rank;
    }
    __device__ unsigned meta_group_size() const {
        return __count;
    }
    static __device__ void sync() {
        __syncwarp(__tile_lanes(Size));
    }
    template <class T> static __device__ T shfl(T value, int rank) {
        return __clcuda_shuffle_object(__tile_lanes(Size), value, __clcuda_source(rank, Size));
    }
    template <class T> static __device__ T shfl_up(T value, unsigned by) {
        return __clcuda_shuffle_object(__tile_lanes(Size), value, __clcuda_source_up(by, Size));
    }
    template <class T> static __device__ T shfl_down(T value, unsigned by) {
        return __clcuda_shuffle_object(__tile_lanes(Size), value, __clcuda_source_down(by, Size));
    }
    template <class T> static __device__ T shfl_xor(T value, unsigned bits) {
        return __clcuda_shuffle_object(__tile_lanes(Size), value, __clcuda_source_xor(bits, Size));
    }
    static __device__ int any(int predicate) {
        return __any_sync(__tile_lanes(Size), predicate);
    }
    static __device__ int all(int predicate) {
        return __all_sync(__tile_lanes(Size), predicate);
    }
    static __device__ unsigned ballot(int predicate) {
        return __ballot_sync(__tile_lanes(Size), predicate) >> (__clcuda_lane() & -Size);
    }
    template <class T> static __device__ unsigned match_any(T value) {
        return __match_any_sync(__tile_lanes(Size), value) >> (__clcuda_lane() & -Size);
    }
    template <class T> static __device__ unsigned match_all(T value, int &are_same) {
        return __match_all_sync(__tile_lanes(Size), value, &are_same) >> (__clcuda_lane() & -Size);
    }

    unsigned __rank, __count;
};

class coalesced_group : public thread_group {
  public:
    __device__ coalesced_group(unsigned lanes) : thread_group(lanes) {}
    __device__ void sync() const {
        __syncwarp(__lanes);
    }
    template <class T> __device__ T shfl(T value, unsigned rank) const {
        unsigned rest = __lanes;
        for (rank %= size(); rank; rank--)
            rest &= rest - 1;
        return __clcuda_shuffle_object(__lanes, value, __clcuda_first_lane(rest));
    }
    template <class T> __device__ T shfl_up(T value, unsigned by) const {
        return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
    }
    template <class T> __device__ T shfl_down(T value, unsigned by) const {
        return shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0));
    }
    __device__ int any(int predicate) const {
        return __any_sync(__lanes, predicate);
    }
    __device__ int all(int predicate) const {
        return __all_sync(__lanes, predicate);
    }
    __device__ unsigned ballot(int predicate) const {
        return __by_rank(__ballot_sync(__lanes, predicate));
    }
    template <class T> __device__ unsigned match_any(T value) const {
        return __by_rank(__match_any_sync(__lanes, value));
    }
    template <class T> __device__ unsigned match_all(T value, int &are_same) const {
        return __by_rank(__match_all_sync(__lanes, value, &are_same));
    }

    __device__ unsigned __by_rank(unsigned votes) const {
        unsigned by_rank = 0;
        for (unsigned rest = __lanes, bit = 1; rest; rest &= rest - 1, bit *= 2)
            by_rank |= votes & rest & -rest ? bit : 0;
        return by_rank;
    }
};

static __device__ thread_block this_thread_block() {
    return thread_block();
}
static __device__ grid_group this_grid() {
    return grid_group();
}
static __device__ coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}
template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size, Parent>(parent.thread_rank() / Size,
                                           (parent.size() + Size - 1) / Size);
}
static __device__ coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    unsigned lanes = 0;
    const unsigned tile = parent.thread_rank() / size;
    for (unsigned rest = parent.__lanes, rank = 0; rest; rest &= rest - 1, rank++)
        lanes |= rank / size == tile ? rest & -rest : 0;
    return coalesced_group(lanes);
}
static __device__ thread_group tiled_partition(const thread_group &parent, unsigned size) {
    if (!parent.__lanes)
        return thread_group(__tile_lanes(size));
    return tiled_partition(coalesced_group(parent.__lanes), size);
}
template <class Parent>
__device__ coalesced_group binary_partition(const Parent &parent, bool side) {
    const unsigned others = __ballot_sync(parent.__lanes, !side);
    return coalesced_group(side ? parent.__lanes & ~others : others);
}
template <class Parent, class Label>
__device__ coalesced_group labeled_partition(const Parent &parent, Label label) {
    return coalesced_group(__match_any_sync(parent.__lanes, label));
}
static __device__ thread_block_tile<1> this_thread() {
    return thread_block_tile<1>(__clcuda_thread_rank(), __clcuda_thread_count());
}

template <class Group> __device__ void sync(const Group &group) {
    group.sync();
}
template <class Group> __device__ void synchronize(const Group &group) {
    group.sync();
}

// ---- Copies, which are done at once ----

template <class Group, class T>
__device__ void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    const size_t count = bytes / sizeof(T);
    for (size_t i = group.thread_rank(); i < count; i += group.size())
        to[i] = from[i];
    if (!group.thread_rank())
        memcpy(to + count, from + count, bytes % sizeof(T));
}
template <class Group>
__device__ void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
    memcpy_async<Group, char>(group, (char *)to, (const char *)from, bytes);
}
template <class Group, class T>
__device__ void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
    memcpy_async(group, to, from, min(room, count) * sizeof(T));
}
template <class Group> __device__ void wait(const Group &group) {
    group.sync();
}
template <unsigned Pending, class Group> __device__ void wait_prior(const Group &group) {
    group.sync();
}

// ---- Reductions and scans, which join their operands in NVIDIA's order ----

#define __CLCUDA_JOIN(name, joined)                                                                \
    template <class T> struct name {                                                               \
        __device__ T operator()(T a, T b) const {                                                  \
            return joined;                                                                         \
        }                                                                                          \
    }
__CLCUDA_JOIN(plus, a + b);
__CLCUDA_JOIN(less, b < a ? b : a);
__CLCUDA_JOIN(greater, a < b ? b : a);
__CLCUDA_JOIN(bit_and, (a & b));
__CLCUDA_JOIN(bit_or, a | b);
__CLCUDA_JOIN(bit_xor, a ^ b);
#undef __CLCUDA_JOIN

template <unsigned Size, class Parent, class T, class Join>
__device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Join join) {
    for (unsigned by = Size / 2; by; by /= 2)
        value = join(value, tile.shfl_xor(value, by));
    return value;
}

template <class Group, class T, class Join = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Join join = Join()) {
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const T before = group.shfl_up(value, by);
        if (group.thread_rank() >= by)
            value = join(value, before);
    }
    return value;
}

template <class Group, class T, class Join = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Join join = Join()) {
    const T before = group.shfl_up(inclusive_scan(group, value, join), 1);
    return group.thread_rank() ? before : T();
}

template <class T, class Join>
__device__ T reduce(const coalesced_group &group, T value, Join join) {
    if (group.size() == warpSize)
        return reduce(thread_block_tile<warpSize>(0, 1), value, join);
    return group.shfl(inclusive_scan(group, value, join), group.size() - 1);
}

} // namespace cooperative_groups
