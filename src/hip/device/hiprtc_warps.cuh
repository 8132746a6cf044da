// CUDA's warp functions. A mask of 32 bits is about the caller's half of a wavefront, and one of 64
// bits about all of it. ROCm 7 has these names, for 64 bits only. See stream/supplement.h.
#if defined(__GFX8__) || defined(__GFX9__)
#define CLCUDA_WAVEFRONT 64
#elif defined(__AMDGCN_WAVEFRONT_SIZE)
#define CLCUDA_WAVEFRONT __AMDGCN_WAVEFRONT_SIZE
#else
#define CLCUDA_WAVEFRONT 32
#endif

template <bool is_wide> struct clcuda_mask { typedef unsigned type; };
template <> struct clcuda_mask<true> { typedef unsigned long long type; };

template <bool is_wide> struct clcuda_warp {
    static_assert(
        CLCUDA_WAVEFRONT == 32 || is_wide == (CLCUDA_MASK_BITS != 32),
        "the masks of a program must all have 32 bits or all 64; -DCLCUDA_WARP_32 cuts them to 32");
    typedef typename clcuda_mask<is_wide>::type lanes;
    static constexpr int size = is_wide ? CLCUDA_WAVEFRONT : 32;
    static __device__ lanes ballot(int predicate) {
        return lanes(__ballot(predicate) >> (is_wide ? 0 : __lane_id() & 32));
    }
};
template <class Mask> using clcuda_warp_of = clcuda_warp<(sizeof(Mask) > 4 && !CLCUDA_CUTS_MASKS)>;

template <class Mask>
__device__ inline typename clcuda_warp_of<Mask>::lanes clcuda_ballot_sync(Mask mask,
                                                                          int predicate) {
    return clcuda_warp_of<Mask>::ballot(predicate) & mask;
}
template <class Mask> __device__ inline int clcuda_any_sync(Mask mask, int predicate) {
    return clcuda_ballot_sync(mask, predicate) != 0;
}
template <class Mask> __device__ inline int clcuda_all_sync(Mask mask, int predicate) {
    return clcuda_ballot_sync(mask, !predicate) == 0;
}
template <class Mask> __device__ inline int clcuda_uni_sync(Mask mask, int predicate) {
    return clcuda_all_sync(mask, predicate) | !clcuda_any_sync(mask, predicate);
}
#define __ballot_sync clcuda_ballot_sync
#define __any_sync clcuda_any_sync
#define __all_sync clcuda_all_sync
#define __uni_sync clcuda_uni_sync

// The types that can be shuffled. Others convert to one of them.
template <class T> __device__ auto clcuda_shuffled(const T *value) -> decltype(+*value + 0);
__device__ __half clcuda_shuffled(const __half *);
__device__ __half2 clcuda_shuffled(const __half2 *);

template <class T> __device__ inline T clcuda_from_lane(T value, int lane) {
    int words[(sizeof value + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (int &word : words)
        word = __builtin_amdgcn_ds_bpermute(4 * lane, word);
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
}

// `self` is the lane in the wavefront, and `index` in its segment of `width` lanes.
#define CLCUDA_SHUFFLE(name, source)                                                               \
    template <class Mask, class T, class Number = decltype(clcuda_shuffled((const T *)0))>         \
    __device__ inline Number name(Mask, T value, int operand,                                      \
                                  int width = clcuda_warp_of<Mask>::size) {                        \
        const int self = __lane_id(), index = self & (width - 1);                                  \
        operand &= clcuda_warp_of<Mask>::size - 1;                                                 \
        return clcuda_from_lane(Number(value), source);                                            \
    }
CLCUDA_SHUFFLE(clcuda_shfl_sync, self - index + (operand & (width - 1)))
CLCUDA_SHUFFLE(clcuda_shfl_up_sync, index < operand ? self : self - operand)
CLCUDA_SHUFFLE(clcuda_shfl_down_sync, index + operand < width ? self + operand : self)
CLCUDA_SHUFFLE(clcuda_shfl_xor_sync,
               (self ^ operand) < self - index + width ? self ^ operand : self)
#define __shfl_sync clcuda_shfl_sync
#define __shfl_up_sync clcuda_shfl_up_sync
#define __shfl_down_sync clcuda_shfl_down_sync
#define __shfl_xor_sync clcuda_shfl_xor_sync

// These two need no mask, so they cannot tell a wrong guess of its size.
#if CLCUDA_MASK_BITS
typedef clcuda_warp<CLCUDA_MASK_BITS == 64> clcuda_own_warp;
__device__ inline clcuda_own_warp::lanes clcuda_activemask() {
    return clcuda_own_warp::ballot(1);
}
#define __activemask clcuda_activemask

template <class Mask = clcuda_own_warp::lanes> __device__ inline void clcuda_syncwarp(Mask = 0) {
    (void)clcuda_warp_of<Mask>::size;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#define __syncwarp clcuda_syncwarp
#endif
