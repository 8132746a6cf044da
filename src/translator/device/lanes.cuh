// The hardware's exchanges between the lanes of a warp or wave, for <clcuda/collectives.h>.

//@ exchange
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
#define CL_SHUFFLE(kind, word, lane) __shfl##kind(word, lane)
#else
#define CL_SHUFFLE(kind, word, lane) __shfl##kind##_sync(~0U, word, lane)
#endif

//@ __clcuda_shuffle : whole object G(G,uint)
template <class T> CL_FUNCTION T cl_NAME(T x, uint lane) {
    return cl_exchange(x, [=](uint word) { return CL_SHUFFLE(, word, lane); });
}

//@ __clcuda_shuffle_up : whole object G(G,uint)
template <class T> CL_FUNCTION T cl_NAME(T x, uint by) {
    return cl_exchange(x, [=](uint word) { return CL_SHUFFLE(_up, word, by); });
}

//@ __clcuda_ballot : whole - ulong(int)
CL_FUNCTION ulong cl_NAME(int predicate) {
#ifdef __HIPCC_RTC__
    return __ballot(predicate);
#else
    return __ballot_sync(~0U, predicate);
#endif
}

//@ add
template <class T> CL_FUNCTION T cl_add(T a, T b) { return a + b; }

//@ __clcuda_reduce_add __clcuda_reduce_min __clcuda_reduce_max : whole number G(G)
template <class T> CL_FUNCTION T cl_NAME(T x) {
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(T) == 4 && cl_limits<T>::is_integer)
        return __reduce_STEM_sync(~0U, x);
#endif
#ifdef __HIPCC_RTC__
    const int width = warpSize;
#else
    const int width = 32;
#endif
#pragma unroll
    for (int mask = width / 2; mask; mask /= 2) // needs cl_add, cl_min and cl_max
        x = cl_STEM(x, cl_exchange(x, [=](uint word) { return CL_SHUFFLE(_xor, word, mask); }));
    return x;
}

//@ __clcuda_sub_group_barrier : whole - void()
CL_FUNCTION void cl_NAME() {
#ifdef __HIPCC_RTC__
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
    __syncwarp();
#endif
}

//@ __clcuda_match_byte : whole - ulong(uint)
CL_FUNCTION ulong cl_NAME(uint byte) { // the lanes that have the same one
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
