// What lets C++ read collectives.cl and tiles/, before which it stands. There each of OpenCL C's
// own words has got the prefix clcuda_cl_ (source/library_headers.c), so a program is free to use
// them. NVRTC, hiprtc and our own parser all read this, and nothing is supplied for its sake.
#ifndef __CLCUDA_CUDA_C__
#define __CLCUDA_CUDA_C__ 1

// ---- The language ----

#define clcuda_cl___global
#define clcuda_cl___local
#define clcuda_cl_overloadable
#define clcuda_cl___CLCUDA_INLINE__ __device__ inline __attribute__((always_inline))
#define clcuda_cl__Static_assert static_assert
#define clcuda_cl___typeof__ decltype
#define clcuda_cl___builtin_types_compatible_p(A, B) (clcuda_cl_same<A, B>::value)

template <class A, class B> struct clcuda_cl_same { static constexpr bool value = false; };
template <class A> struct clcuda_cl_same<A, A> { static constexpr bool value = true; };

typedef unsigned char clcuda_cl_uchar;
typedef unsigned short clcuda_cl_ushort;
typedef unsigned clcuda_cl_uint;
typedef unsigned long long clcuda_cl_ulong; // a long has 32 bits on Windows

#define clcuda_cl_INT_MAX 0x7fffffff
#define clcuda_cl_INT_MIN (-clcuda_cl_INT_MAX - 1)
#define clcuda_cl_UINT_MAX ~0U
#define clcuda_cl_LONG_MAX (long)(~0UL >> 1)
#define clcuda_cl_LONG_MIN (-clcuda_cl_LONG_MAX - 1)
#define clcuda_cl_ULONG_MAX ~0ULL
#define clcuda_cl_INFINITY __uint_as_float(0x7f800000U)

// ---- The builtins ----

#ifdef CLCUDA_ONE_ROW // the program's promise, since C++ has no required size
#define clcuda_cl_get_local_id(axis) (axis ? 0 : (unsigned)threadIdx.x)
#define clcuda_cl_get_local_size(axis) (axis ? 1 : (unsigned)blockDim.x)
#else
#define clcuda_cl_get_local_id(axis) clcuda_cl_AXIS_##axis(threadIdx)
#define clcuda_cl_get_local_size(axis) clcuda_cl_AXIS_##axis(blockDim)
#define clcuda_cl_AXIS_0(of) of.x
#define clcuda_cl_AXIS_1(of) of.y
#define clcuda_cl_AXIS_2(of) of.z
#endif
#define clcuda_cl_barrier(fence) __syncthreads()
#define clcuda_cl_atomic_inc(counter) atomicAdd(counter, 1U)
#define clcuda_cl_clamp(x, least, most) min(max(x, least), most)
#define clcuda_cl_popcount __popc
#define clcuda_cl_as_uint __float_as_uint
#define clcuda_cl_as_float __uint_as_float
#if !defined(__CLCUDA_PARSER__) || defined(__CLCUDA_FP64__)
#define clcuda_cl_cl_khr_fp64 1
#define clcuda_cl_as_ulong (clcuda_cl_ulong) __double_as_longlong
#define clcuda_cl_as_double __longlong_as_double
#endif

// ---- What lanes.cuh is to OpenCL C. A warp has 32 lanes, so a wider wave is two. ----

#if !defined(__CLCUDA_PARSER__) || defined(__CLCUDA_VENDOR__) || defined(__CLCUDA_PTX__)
#define clcuda_cl___CLCUDA_SHUFFLE_WIDTH__ 32
#define CLCUDA_IMPL_INLINE clcuda_cl___CLCUDA_INLINE__

// These leave the program's own choice of warpSize alone. The brackets keep its macros out.
#if defined(__HIPCC_RTC__) && !defined(__CLCUDA_PARSER__)
#define CLCUDA_IMPL_FROM(word, lane)                                                               \
    __builtin_amdgcn_ds_bpermute((((__lane_id)() & 32) | ((lane)&31)) * 4, word)
#define CLCUDA_IMPL_FROM_BELOW(word, by) CLCUDA_IMPL_FROM(word, (__lane_id)() - by)
#define CLCUDA_IMPL_FROM_ABOVE(word, by) CLCUDA_IMPL_FROM(word, (__lane_id)() + by)
#define CLCUDA_IMPL_FROM_ACROSS(word, bits) CLCUDA_IMPL_FROM(word, (__lane_id)() ^ bits)
CLCUDA_IMPL_INLINE unsigned __clcuda_ballot(int predicate) {
    return (unsigned)((__ballot)(predicate) >> ((__lane_id)() & 32));
}
CLCUDA_IMPL_INLINE void __clcuda_sub_group_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#else
#define CLCUDA_IMPL_FROM(word, lane) __shfl_sync(~0U, word, lane)
#define CLCUDA_IMPL_FROM_BELOW(word, by) __shfl_up_sync(~0U, word, by)
#define CLCUDA_IMPL_FROM_ABOVE(word, by) __shfl_down_sync(~0U, word, by)
#define CLCUDA_IMPL_FROM_ACROSS(word, bits) __shfl_xor_sync(~0U, word, bits)
#define __clcuda_ballot(predicate) __ballot_sync(~0U, predicate)
#define __clcuda_sub_group_barrier() __syncwarp()
#endif

#define CLCUDA_IMPL_DEFINE_MOVE(function, move)                                                    \
    template <class T> CLCUDA_IMPL_INLINE T function(T x, unsigned operand) {                      \
        unsigned words[(sizeof(T) + 3) / 4] = {};                                                  \
        memcpy(words, &x, sizeof(T));                                                              \
        _Pragma("unroll") for (unsigned i = 0; i < (sizeof(T) + 3) / 4; i++) {                     \
            words[i] = move(words[i], operand);                                                    \
        }                                                                                          \
        memcpy((void *)&x, words, sizeof(T));                                                      \
        return x;                                                                                  \
    }
CLCUDA_IMPL_DEFINE_MOVE(__clcuda_shuffle, CLCUDA_IMPL_FROM)
CLCUDA_IMPL_DEFINE_MOVE(__clcuda_shuffle_up, CLCUDA_IMPL_FROM_BELOW)
CLCUDA_IMPL_DEFINE_MOVE(__clcuda_shuffle_down, CLCUDA_IMPL_FROM_ABOVE)
CLCUDA_IMPL_DEFINE_MOVE(__clcuda_shuffle_across, CLCUDA_IMPL_FROM_ACROSS)
#define __clcuda_broadcast __clcuda_shuffle
#define __clcuda_scan_source __clcuda_shuffle_up
#define __clcuda_scan_takes(lane, by) ((lane) >= (by))

#define CLCUDA_IMPL_DEFINE_BUTTERFLY(name, joined)                                                 \
    template <class T> CLCUDA_IMPL_INLINE T __clcuda_reduce_##name(T x) {                          \
        _Pragma("unroll") for (unsigned bits = 16; bits; bits /= 2) {                              \
            const T other = __clcuda_shuffle_across(x, bits);                                      \
            x = joined;                                                                            \
        }                                                                                          \
        return x;                                                                                  \
    }
CLCUDA_IMPL_DEFINE_BUTTERFLY(add, x + other)
CLCUDA_IMPL_DEFINE_BUTTERFLY(min, min(x, other))
CLCUDA_IMPL_DEFINE_BUTTERFLY(max, max(x, other))

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && !defined(__CLCUDA_PARSER__)
#define CLCUDA_IMPL_DEFINE_REDUX(name, T)                                                          \
    CLCUDA_IMPL_INLINE T __clcuda_reduce_##name(T x) {                                             \
        return __reduce_##name##_sync(~0U, x);                                                     \
    }
CLCUDA_IMPL_DEFINE_REDUX(add, int)
CLCUDA_IMPL_DEFINE_REDUX(min, int)
CLCUDA_IMPL_DEFINE_REDUX(max, int)
CLCUDA_IMPL_DEFINE_REDUX(add, unsigned)
CLCUDA_IMPL_DEFINE_REDUX(min, unsigned)
CLCUDA_IMPL_DEFINE_REDUX(max, unsigned)
#endif

// The inclusive sum of the lane before, from the caller's own sum and term.
template <class T> CLCUDA_IMPL_INLINE T __clcuda_sum_before(T sum, T) {
    return __clcuda_shuffle_up(sum, 1);
}
CLCUDA_IMPL_INLINE int __clcuda_sum_before(int sum, int term) {
    return sum - term;
}
CLCUDA_IMPL_INLINE unsigned __clcuda_sum_before(unsigned sum, unsigned term) {
    return sum - term;
}
#endif

#endif
