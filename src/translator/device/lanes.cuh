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
