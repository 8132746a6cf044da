// What NVRTC has and hiprtc lacks, but for warps. See stream/supplement.h.
typedef hipTextureObject_t cudaTextureObject_t;
typedef hipSurfaceObject_t cudaSurfaceObject_t;
#if HIP_VERSION_MAJOR < 6
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
// Its own go wrong past lane 32.
#define __lanemask_eq() (1ULL << __lane_id())
#define __lanemask_lt() (((1ULL << __lane_id()) - 1) & __ballot(1))
#define __lanemask_gt() ((~1ULL << __lane_id()) & __ballot(1))
#endif

#define register
#define __grid_constant__
#define __builtin_align__(bytes) __align__(bytes)
#define __trap() __builtin_trap()
#define __brkpt() __builtin_trap()

// NDEBUG may be defined later, and is then spelled otherwise.
#define CLCUDA_SPELL(...) #__VA_ARGS__
#define CLCUDA_IS_UNDEFINED(name) (sizeof CLCUDA_SPELL(name) == sizeof #name)
#define CLCUDA_ASSERT(condition, text)                                                             \
    (!CLCUDA_IS_UNDEFINED(NDEBUG) || (condition)                                                   \
         ? (void)0                                                                                 \
         : __assert_fail(text, __FILE__, __LINE__, __func__))
#ifndef assert
#define assert(...) CLCUDA_ASSERT((__VA_ARGS__), #__VA_ARGS__)
#endif

// One s_sleep takes some 64 cycles.
__device__ inline void clcuda_nanosleep(unsigned nanoseconds) {
    for (unsigned left = (nanoseconds < 1000000 ? nanoseconds : 1000000) / 64; left; left--)
        __builtin_amdgcn_s_sleep(1);
}
#define __nanosleep clcuda_nanosleep

// ---- Memory. A hint about caches is dropped, unless it makes the access see other groups'. ----

template <class T> struct clcuda_plain { typedef T type; };
template <class T> __device__ inline T clcuda_load(const T *address) {
    return *address;
}
template <class T> __device__ inline T clcuda_load_afresh(const T *address) {
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    return *address;
}
template <class T>
__device__ inline void clcuda_store(T *address, typename clcuda_plain<T>::type value) {
    *address = value;
}
#define __ldg(...) clcuda_load(__VA_ARGS__)
#define __ldca(...) clcuda_load(__VA_ARGS__)
#define __ldcs(...) clcuda_load(__VA_ARGS__)
#define __ldlu(...) clcuda_load(__VA_ARGS__)
#define __ldcg(...) clcuda_load_afresh(__VA_ARGS__)
#define __ldcv(...) clcuda_load_afresh(__VA_ARGS__)
#define __stwb(...) clcuda_store(__VA_ARGS__)
#define __stcg(...) clcuda_store(__VA_ARGS__)
#define __stcs(...) clcuda_store(__VA_ARGS__)
#define __stwt(...) clcuda_store(__VA_ARGS__)

#define atomicAdd_block atomicAdd
#define atomicSub_block atomicSub
#define atomicExch_block atomicExch
#define atomicMin_block atomicMin
#define atomicMax_block atomicMax
#define atomicInc_block atomicInc
#define atomicDec_block atomicDec
#define atomicCAS_block atomicCAS
#define atomicAnd_block atomicAnd
#define atomicOr_block atomicOr
#define atomicXor_block atomicXor

// ---- Integers ----

#define CLCUDA_EXTREME(name, T, order)                                                             \
    __device__ inline T clcuda_##name(T a, T b) {                                                  \
        return a order b ? a : b;                                                                  \
    }
CLCUDA_EXTREME(umin, unsigned, <)
CLCUDA_EXTREME(umax, unsigned, >)
CLCUDA_EXTREME(llmin, long long, <)
CLCUDA_EXTREME(llmax, long long, >)
CLCUDA_EXTREME(ullmin, unsigned long long, <)
CLCUDA_EXTREME(ullmax, unsigned long long, >)
#define umin(...) clcuda_umin(__VA_ARGS__)
#define umax(...) clcuda_umax(__VA_ARGS__)
#define llmin(...) clcuda_llmin(__VA_ARGS__)
#define llmax(...) clcuda_llmax(__VA_ARGS__)
#define ullmin(...) clcuda_ullmin(__VA_ARGS__)
#define ullmax(...) clcuda_ullmax(__VA_ARGS__)

// Part `index` of a word that is made of `Part`s.
template <class Part> __device__ inline int clcuda_part(unsigned word, int index) {
    return Part(word >> 8 * sizeof(Part) * index);
}

// The sum of the products of a's parts with b's bytes from `first` on.
template <class Part, class Byte>
__device__ inline unsigned clcuda_dot(unsigned a, unsigned b, unsigned sum, int first) {
    for (int i = 0; i < int(4 / sizeof(Part)); i++)
        sum += clcuda_part<Part>(a, i) * clcuda_part<Byte>(b, first + i);
    return sum;
}
#define CLCUDA_DOT(name, Part, first)                                                              \
    __device__ inline int clcuda_##name(int a, int b, int sum) {                                   \
        return clcuda_dot<signed Part, signed char>(a, b, sum, first);                             \
    }                                                                                              \
    __device__ inline unsigned clcuda_##name(unsigned a, unsigned b, unsigned sum) {               \
        return clcuda_dot<unsigned Part, unsigned char>(a, b, sum, first);                         \
    }
CLCUDA_DOT(dp4a, char, 0)
CLCUDA_DOT(dp2a_lo, short, 0)
CLCUDA_DOT(dp2a_hi, short, 2)
#define __dp4a clcuda_dp4a
#define __dp2a_lo clcuda_dp2a_lo
#define __dp2a_hi clcuda_dp2a_hi
