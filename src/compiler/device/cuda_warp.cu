// CUDA's barriers, and the functions that work among the lanes of a warp.
//
// A function here that itself calls the barrier is a *meeting*. On an OpenCL device pass/meet.h has
// all work-items of the group come to each one. Those that the source does not bring pass zeros.

constexpr int warpSize = 32;

enum { __clcuda_local_fence = 1, __clcuda_all_fences = 3, __clcuda_most_threads = 1024 };

unsigned __clcuda_thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
unsigned __clcuda_thread_count() {
    return blockDim.x * blockDim.y * blockDim.z;
}
unsigned __clcuda_lane() {
    return __clcuda_thread_rank() % warpSize;
}

// HIP's names.
unsigned __lane_id() {
    return __clcuda_lane();
}
unsigned __lanemask_eq() {
    return 1U << __clcuda_lane();
}
unsigned __lanemask_lt() {
    return (1U << __clcuda_lane()) - 1;
}
unsigned __lanemask_gt() {
    return ~1U << __clcuda_lane();
}

// ---- The whole block ----

void __syncthreads() {
    __opencl_barrier(__clcuda_all_fences);
}

// Only the change of the counter matters, so it needs no clearing, and no barrier for that.
int __clcuda_count_in_block(bool counts) {
    __shared__ unsigned counter;
    const unsigned before = counter;
    __opencl_barrier(__clcuda_local_fence);
    if (counts)
        __opencl_atomic_inc(&counter);
    __opencl_barrier(__clcuda_all_fences);
    return counter - before;
}
int __syncthreads_count(int predicate) {
    return __clcuda_count_in_block(predicate != 0);
}
int __syncthreads_or(int predicate) {
    return __clcuda_count_in_block(predicate != 0) != 0;
}
int __syncthreads_and(int predicate) {
    return __clcuda_count_in_block(predicate == 0) == 0;
}

// ---- How lanes meet. Each offers a word, and may then take those of any others. ----

#if defined(__CLCUDA_VENDOR__)
void __clcuda_offer(unsigned word) {}
unsigned __clcuda_take(unsigned mask, unsigned own, unsigned lane) {
    return __opencl___clcuda_warp_shuffle(mask, own, lane);
}
unsigned __ballot_sync(unsigned mask, int predicate) {
    return __opencl___clcuda_warp_ballot(mask, predicate);
}
unsigned __activemask() {
    return __opencl___clcuda_warp_active();
}
void __syncwarp(unsigned mask = ~0U) {
    __opencl___clcuda_warp_barrier(mask);
}
#elif defined(__CLCUDA_PTX__)
void __clcuda_offer(unsigned word) {}
unsigned __clcuda_take(unsigned mask, unsigned own, unsigned lane) {
    unsigned taken;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                 : "=r"(taken)
                 : "r"(own), "r"(lane), "r"(mask));
    return taken;
}
unsigned __ballot_sync(unsigned mask, int predicate) {
    unsigned votes;
    asm volatile("{ .reg .pred is_for; setp.ne.b32 is_for, %1, 0;"
                 "vote.sync.ballot.b32 %0, is_for, %2; }"
                 : "=r"(votes)
                 : "r"(predicate), "r"(mask));
    return votes;
}
unsigned __activemask() {
    unsigned lanes;
    asm volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}
void __syncwarp(unsigned mask = ~0U) {
    asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
}
#else
__shared__ unsigned __clcuda_offers[__clcuda_most_threads];

void __clcuda_offer(unsigned word) {
    __opencl_barrier(__clcuda_local_fence);
    __clcuda_offers[__clcuda_thread_rank()] = word;
    __opencl_barrier(__clcuda_local_fence);
}
unsigned __clcuda_take(unsigned mask, unsigned own, unsigned lane) {
    const unsigned source = __clcuda_thread_rank() / warpSize * warpSize + lane;
    return source < __clcuda_thread_count() ? __clcuda_offers[source] : 0;
}
// As with the counter above, only the change matters.
unsigned __clcuda_vote(bool is_for) {
    __shared__ unsigned votes[__clcuda_most_threads / warpSize];
    const unsigned warp = __clcuda_thread_rank() / warpSize;
    const unsigned before = votes[warp];
    __opencl_barrier(__clcuda_local_fence);
    if (is_for)
        __opencl_atomic_xor(&votes[warp], 1U << __clcuda_lane());
    __opencl_barrier(__clcuda_local_fence);
    return votes[warp] ^ before;
}
unsigned __ballot_sync(unsigned mask, int predicate) {
    return __clcuda_vote(predicate != 0) & mask;
}
unsigned __activemask() {
    return __clcuda_vote(true);
}
void __syncwarp(unsigned mask = ~0U) {
    __opencl_barrier(__clcuda_all_fences);
}
#endif

// ---- Votes ----

int __any_sync(unsigned mask, int predicate) {
    return __ballot_sync(mask, predicate) != 0;
}
int __all_sync(unsigned mask, int predicate) {
    return __ballot_sync(mask, !predicate) == 0;
}
int __uni_sync(unsigned mask, int predicate) {
    const int all = __all_sync(mask, predicate);
    return all | !__any_sync(mask, predicate);
}

// ---- Shuffles. A warp is cut into parts of `width` lanes. ----

unsigned __clcuda_source(unsigned lane, int width) {
    return (__clcuda_lane() & -width) | (lane & (width - 1));
}
unsigned __clcuda_source_up(unsigned by, int width) {
    const unsigned own = __clcuda_lane();
    return (own & (width - 1)) >= by % warpSize ? own - by % warpSize : own;
}
unsigned __clcuda_source_down(unsigned by, int width) {
    const unsigned own = __clcuda_lane();
    return (own & (width - 1)) + by % warpSize < width ? own + by % warpSize : own;
}
// It may reach into an earlier part, but not into a later one.
unsigned __clcuda_source_xor(unsigned bits, int width) {
    const unsigned own = __clcuda_lane();
    const unsigned other = own ^ bits % warpSize;
    return other <= (own | (width - 1)) ? other : own;
}

unsigned __clcuda_shuffle(unsigned mask, unsigned word, unsigned lane) {
    __clcuda_offer(word);
    return __clcuda_take(mask, word, lane);
}
unsigned long __clcuda_shuffle(unsigned mask, unsigned long words, unsigned lane) {
    const unsigned long high = __clcuda_shuffle(mask, (unsigned)(words >> 32), lane);
    return high << 32 | __clcuda_shuffle(mask, (unsigned)words, lane);
}

// Of any type that may be copied as bytes, for the groups' shuffles.
template <class T> T __clcuda_shuffle_object(unsigned mask, T value, unsigned lane) {
    enum { count = (sizeof(T) + 3) / 4 };
    union {
        T value;
        unsigned words[count];
    } both = {value};
#pragma unroll
    for (int i = 0; i < count; i++)
        both.words[i] = __clcuda_shuffle(mask, both.words[i], lane);
    return both.value;
}

// ---- Matches and reductions, which look at each lane in turn ----

unsigned __clcuda_first_lane(unsigned lanes) {
    return 31 - __opencl_clz(lanes & -lanes);
}

unsigned __clcuda_match(unsigned mask, unsigned word) {
    const unsigned lanes = __ballot_sync(mask, 1);
    unsigned same = 0;
    __clcuda_offer(word);
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        if (__clcuda_take(mask, word, __clcuda_first_lane(rest)) == word)
            same |= rest & -rest;
    return same;
}
unsigned __clcuda_match(unsigned mask, unsigned long words) {
    const unsigned high = __clcuda_match(mask, (unsigned)(words >> 32));
    return high & __clcuda_match(mask, (unsigned)words);
}

#define __CLCUDA_REDUCTION(name, type, joined)                                                     \
    type __reduce_##name##_sync(unsigned mask, type value) {                                       \
        unsigned rest = __ballot_sync(mask, 1);                                                    \
        __clcuda_offer(value);                                                                     \
        type all = __clcuda_take(mask, value, __clcuda_first_lane(rest));                          \
        while (rest &= rest - 1) {                                                                 \
            const type next = __clcuda_take(mask, value, __clcuda_first_lane(rest));               \
            all = joined;                                                                          \
        }                                                                                          \
        return all;                                                                                \
    }
__CLCUDA_REDUCTION(add, unsigned, all + next)
__CLCUDA_REDUCTION(add, int, (unsigned)all + next)
__CLCUDA_REDUCTION(min, unsigned, next < all ? next : all)
__CLCUDA_REDUCTION(min, int, next < all ? next : all)
__CLCUDA_REDUCTION(max, unsigned, next > all ? next : all)
__CLCUDA_REDUCTION(max, int, next > all ? next : all)
__CLCUDA_REDUCTION(and, unsigned, (all & next))
__CLCUDA_REDUCTION(or, unsigned, all | next)
__CLCUDA_REDUCTION(xor, unsigned, all ^ next)
#undef __CLCUDA_REDUCTION

// ---- For each type, and the old forms, which work among the lanes that are active ----

#if defined(__CLCUDA_VENDOR__) || defined(__CLCUDA_PTX__)
#define __CLCUDA_ACTIVE __activemask()
#else
#define __CLCUDA_ACTIVE ~0U // which saves a meeting
#endif

#define __CLCUDA_SHUFFLE(kind, index, type, to_bits, from_bits)                                    \
    type __shfl##kind##_sync(unsigned mask, type value, index other, int width = warpSize) {       \
        return from_bits(                                                                          \
            __clcuda_shuffle(mask, to_bits(value), __clcuda_source##kind(other, width)));          \
    }                                                                                              \
    type __shfl##kind(type value, index other, int width = warpSize) {                             \
        return __shfl##kind##_sync(__CLCUDA_ACTIVE, value, other, width);                          \
    }
#define __CLCUDA_EXCHANGES(type, to_bits, from_bits)                                               \
    __CLCUDA_SHUFFLE(, int, type, to_bits, from_bits)                                              \
    __CLCUDA_SHUFFLE(_up, unsigned, type, to_bits, from_bits)                                      \
    __CLCUDA_SHUFFLE(_down, unsigned, type, to_bits, from_bits)                                    \
    __CLCUDA_SHUFFLE(_xor, int, type, to_bits, from_bits)                                          \
    unsigned __match_any_sync(unsigned mask, type value) {                                         \
        return __clcuda_match(mask, to_bits(value));                                               \
    }                                                                                              \
    unsigned __match_all_sync(unsigned mask, type value, int *are_same) {                          \
        const unsigned lanes = __ballot_sync(mask, 1);                                             \
        *are_same = __match_any_sync(mask, value) == lanes;                                        \
        return *are_same ? mask : 0;                                                               \
    }
__CLCUDA_EXCHANGES(int, (unsigned), (int))
__CLCUDA_EXCHANGES(unsigned, , )
__CLCUDA_EXCHANGES(long, (unsigned long), (long))
__CLCUDA_EXCHANGES(unsigned long, , )
__CLCUDA_EXCHANGES(long long, (unsigned long), (long long))
__CLCUDA_EXCHANGES(unsigned long long, (unsigned long), (unsigned long long))
__CLCUDA_EXCHANGES(float, __opencl_as_uint, __opencl_as_float)
#ifdef __CLCUDA_FP64__
__CLCUDA_EXCHANGES(double, __opencl_as_ulong, __opencl_as_double)
#endif

unsigned __ballot(int predicate) {
    return __ballot_sync(__CLCUDA_ACTIVE, predicate);
}
int __any(int predicate) {
    return __any_sync(__CLCUDA_ACTIVE, predicate);
}
int __all(int predicate) {
    return __all_sync(__CLCUDA_ACTIVE, predicate);
}
#undef __CLCUDA_EXCHANGES
#undef __CLCUDA_SHUFFLE
#undef __CLCUDA_ACTIVE
