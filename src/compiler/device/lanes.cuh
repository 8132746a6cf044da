// The hardware's exchanges between the lanes of a warp or wave, for <clcuda/collectives.h> and
// the sub-group functions. Every lane must reach one that is not told which lanes do.

template <class T, class Move> CL_FUNCTION T cl_exchange(T x, Move move) {
    uint words[(sizeof(T) + 3) / 4] = {};
    CL_COPY(words, &x, sizeof x);
#pragma unroll
    for (uint &word : words)
        word = move(word);
    CL_COPY(&x, words, sizeof x);
    return x;
}
#ifdef __HIPCC_RTC__
typedef ulong cl_lane_mask;
#define CL_LANES uint(warpSize)
#define CL_SHUFFLE_AMONG(lanes, kind, word, lane) __shfl##kind(word, lane)
#else
typedef uint cl_lane_mask;
#define CL_LANES 32U
#define CL_SHUFFLE_AMONG(lanes, kind, word, lane) __shfl##kind##_sync(lanes, word, lane)
#endif
#define CL_SHUFFLE(kind, word, lane) CL_SHUFFLE_AMONG(~0U, kind, word, lane)

template <class T> CL_FUNCTION T cl___clcuda_shuffle(T x, uint lane) {
    return cl_exchange(x, [=](uint word) { return CL_SHUFFLE(, word, lane); });
}

template <class T> CL_FUNCTION T cl___clcuda_shuffle_up(T x, uint by) {
    return cl_exchange(x, [=](uint word) { return CL_SHUFFLE(_up, word, by); });
}

template <class T> CL_FUNCTION T cl___clcuda_shuffle_down(T x, uint by) {
    return cl_exchange(x, [=](uint word) { return CL_SHUFFLE(_down, word, by); });
}

template <class T>
CL_FUNCTION T cl___clcuda_broadcast(T x, uint lane) { // all lanes name the same one
#ifdef __AMDGCN__
    return cl_exchange(x,
                       [=](uint word) { return __builtin_amdgcn_readlane(word, lane % warpSize); });
#else
    return cl___clcuda_shuffle(x, lane);
#endif
}

// AMD's lanes come in rows of 16. Within a row, an instruction reads another lane at no cost (DPP).
// A swizzle reaches across a pair of rows, and a broadcast across the halves of a wave of 64.
#ifdef __AMDGCN__
#define CL_DPP(word, pattern) __builtin_amdgcn_update_dpp(0, int(word), pattern, 15, 15, true)
#define CL_DPP_QUAD(a, b, c, d) (a | b << 2 | c << 4 | d << 6)
#define CL_DPP_SHIFT_UP(by) (0x110 + by)
#define CL_DPP_MIRROR 0x140
#define CL_DPP_HALF_MIRROR 0x141
#define CL_SWIZZLE(word, keep, set, flip)                                                          \
    __builtin_amdgcn_ds_swizzle(word, keep | set << 5 | flip << 10)
#endif

// A scan's rounds have `by` 1, 2, 4 and so on. In each, these lanes join their source to their own.
CL_FUNCTION int cl___clcuda_scan_takes(uint lane, uint by) {
#ifdef __AMDGCN__
    return by < 16 ? lane % 16 >= by : (lane & by) != 0;
#else
    return lane >= by;
#endif
}

template <class T> CL_FUNCTION T cl___clcuda_scan_source(T x, uint by) {
#ifdef __AMDGCN__ // each of the rows is scanned, and then hands its last lane on
    return cl_exchange(x, [=](uint word) -> int {
        switch (by) {
        case 1: return CL_DPP(word, CL_DPP_SHIFT_UP(1));
        case 2: return CL_DPP(word, CL_DPP_SHIFT_UP(2));
        case 4: return CL_DPP(word, CL_DPP_SHIFT_UP(4));
        case 8: return CL_DPP(word, CL_DPP_SHIFT_UP(8));
        case 16: return CL_SWIZZLE(word, 0, 15, 0);
        default: return __builtin_amdgcn_readlane(word, 31);
        }
    });
#else
    return cl___clcuda_shuffle_up(x, by);
#endif
}

CL_FUNCTION ulong cl___clcuda_ballot(int predicate) {
#ifdef __HIPCC_RTC__
    return __ballot(predicate);
#else
    return __ballot_sync(~0U, predicate);
#endif
}

// Folds all lanes, or each `cluster` of them, a power of two.
template <bool InClusters = false, class T, class Join>
CL_FUNCTION T cl_butterfly(T x, Join join, int cluster = 0) {
    const int width = InClusters ? cluster : CL_LANES;
#ifdef __AMDGCN__ // across quads, rows, pairs of rows and the halves of a wave
#define CL_JOIN_ACROSS(by, moved)                                                                  \
    if (by < width)                                                                                \
    x = join(x, cl_exchange(x, [](uint word) { return moved; }))
    CL_JOIN_ACROSS(1, CL_DPP(word, CL_DPP_QUAD(1, 0, 3, 2)));
    CL_JOIN_ACROSS(2, CL_DPP(word, CL_DPP_QUAD(2, 3, 0, 1)));
    CL_JOIN_ACROSS(4, CL_DPP(word, CL_DPP_HALF_MIRROR));
    CL_JOIN_ACROSS(8, CL_DPP(word, CL_DPP_MIRROR));
    CL_JOIN_ACROSS(16, CL_SWIZZLE(word, 31, 0, 16));
    if (width == 64)
        x = join(cl___clcuda_broadcast(x, 0), cl___clcuda_broadcast(x, 32));
#else
#pragma unroll
    for (int mask = width / 2; mask; mask /= 2)
        x = join(x, cl_exchange(x, [=](uint word) { return CL_SHUFFLE(_xor, word, mask); }));
#endif
    return x;
}

#if __CUDA_ARCH__ >= 800
#define CL_REDUCE_WORD(instruction, x)                                                             \
    if constexpr (sizeof(x) == 4 && cl_limits<decltype(x)>::is_integer)                            \
    return instruction(~0U, x)
#else
#define CL_REDUCE_WORD(instruction, x)
#endif

template <class T> CL_FUNCTION T cl___clcuda_reduce_add(T x) {
    CL_REDUCE_WORD(__reduce_add_sync, x);
    return cl_butterfly(x, [](T a, T b) -> T { return a + b; });
}

template <class T> CL_FUNCTION T cl___clcuda_reduce_min(T x) {
    CL_REDUCE_WORD(__reduce_min_sync, x);
    return cl_butterfly(x, [](T a, T b) -> T { return cl_min(a, b); });
}

template <class T> CL_FUNCTION T cl___clcuda_reduce_max(T x) {
    CL_REDUCE_WORD(__reduce_max_sync, x);
    return cl_butterfly(x, [](T a, T b) -> T { return cl_max(a, b); });
}

CL_FUNCTION void cl___clcuda_sub_group_barrier() {
#ifdef __HIPCC_RTC__
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
    __syncwarp();
#endif
}

// For a loop that waits for another group. rocPRIM notes that early MI100s hang without it.
CL_FUNCTION void cl___clcuda_pause() {
#ifdef __AMDGCN__
    __builtin_amdgcn_s_sleep(1);
#endif
}

CL_FUNCTION ulong cl___clcuda_match_byte(uint byte) { // the lanes that have the same one
#ifdef __HIPCC_RTC__
    ulong same = ~0ULL;
#pragma unroll
    for (uint bit = 1; bit < 256; bit *= 2)
        same &= __ballot(byte & bit) ^ (byte & bit ? 0 : ~0ULL);
#else
    // From C++ this takes twice the instructions. The hardware's own match takes a turn for each
    // different value.
    uint same = ~0U;
#pragma unroll
    for (uint bit = 1; bit < 256; bit *= 2)
        asm volatile("{ .reg .pred set; .reg .b32 lanes;"
                     "and.b32 lanes, %1, %2; setp.ne.b32 set, lanes, 0;"
                     "vote.sync.ballot.b32 lanes, set, -1; @!set not.b32 lanes, lanes;"
                     "and.b32 %0, %0, lanes; }"
                     : "+r"(same)
                     : "r"(byte), "r"(bit));
#endif
    return same;
}

// For CUDA C, whose warps have 32 lanes: each half of a wider wave is one.
CL_FUNCTION uint cl___clcuda_warp_shuffle(uint mask, uint word, uint lane) {
#ifdef __HIPCC_RTC__
    return __shfl(word, (__lane_id() & 32) | lane);
#else
    return __shfl_sync(mask, word, lane);
#endif
}

CL_FUNCTION uint cl___clcuda_warp_ballot(uint mask, int predicate) {
#ifdef __HIPCC_RTC__
    return uint(__ballot(predicate) >> (__lane_id() & 32)) & mask;
#else
    return __ballot_sync(mask, predicate);
#endif
}

CL_FUNCTION uint cl___clcuda_warp_active() {
#ifdef __HIPCC_RTC__
    return cl___clcuda_warp_ballot(~0U, 1);
#else
    return __activemask();
#endif
}

CL_FUNCTION void cl___clcuda_warp_barrier(uint mask) {
#ifdef __HIPCC_RTC__
    cl___clcuda_sub_group_barrier();
#else
    __syncwarp(mask);
#endif
}
