// What translated code rests on. library.h explains how these files are cut up.

#define CL_FUNCTION static __device__ __forceinline__
typedef signed char schar;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef long long slong;
typedef unsigned long long ulong;
struct half {
    ushort bits;
};

template <class T, ulong N> using cl_array = T[N];
template <class T> using cl_open_array = T[];
#if defined(__HIPCC_RTC__) || __CUDACC_VER_MAJOR__ >= 13
#define CL_INFINITY __builtin_bit_cast(float, 0x7f800000)
#define CL_NAN __builtin_bit_cast(float, 0x7fffffff)
#else
#define CL_INFINITY (1.0f / 0.0f)
#define CL_NAN (0.0f / 0.0f)
#endif
#ifdef __HIPCC_RTC__
#define CL_COPY __builtin_memcpy
#define CL_BOUNDS(size, groups) __launch_bounds__(size) // HIP's second number counts other things
#else
#define CL_COPY memcpy
#define CL_BOUNDS __launch_bounds__
#endif
#ifdef __HIPCC_RTC__
#define CL_OUT_OF_LINE CL_FUNCTION // there a call takes many registers from its caller
#define CL_BROADCAST __device__    // its compiler finds the reads that a whole wave shares
#else
#define CL_OUT_OF_LINE static __device__ __noinline__
#define CL_BROADCAST __constant__
#endif
#if __USE_FAST_MATH__ || __FAST_MATH__
#define CL_RELAXED_MATH true
#else
#define CL_RELAXED_MATH false
#endif
struct cl_launch_parameter { // as in parameters.h
    ulong offset[3];
    uint first_group[3], groups[3], dimensions;
#ifdef CL_RAGGED
    uint enqueued[3];
    ulong global[3];
#endif
};
struct cl_launch {
    cl_launch_parameter range;
    uint required[3]; // reqd_work_group_size, which makes the local size a constant
};

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) cl_vector {
    T s[N == 3 ? 4 : N];
};
#ifndef __HIPCC_RTC__
// With words as its widest member, NVRTC keeps each pair of halves in one register.
template <int N> struct alignas(2 * (N == 3 ? 4 : N)) cl_vector<half, N> {
    union {
        half s[N == 3 ? 4 : N];
        uint pairs[(N + 1) / 2];
    };
};
#endif

template <class T> CL_FUNCTION T &cl_lane(T &scalar, int) {
    return scalar;
}
template <class T, int N> CL_FUNCTION T &cl_lane(cl_vector<T, N> &vector, int i) {
    return vector.s[i];
}
template <class T> struct cl_shape {
    typedef T lane;
    static constexpr int lanes = 1;
};
template <class T, int N> struct cl_shape<cl_vector<T, N>> {
    typedef T lane;
    static constexpr int lanes = N;
};

template <int Bytes> struct cl_word { typedef ulong type; };
template <> struct cl_word<1> { typedef uchar type; };
template <> struct cl_word<2> { typedef ushort type; };
template <> struct cl_word<4> { typedef uint type; };
template <class T> using cl_unsigned = typename cl_word<sizeof(T)>::type;

template <class T> struct cl_limits {
    static constexpr int bits = 8 * sizeof(T);
    static constexpr bool is_signed = T(-1) < T(0), is_integer = T(0.5) == T(0);
    static constexpr ulong top = ~0ULL >> (64 - bits + is_signed);
    static constexpr slong bottom = is_signed ? -slong(top) - 1 : 0;
};

extern __shared__ __attribute__((aligned(128))) char cl_dynamic[];
template <class T> CL_FUNCTION T *cl_dynamic_at(ulong offset) {
    return (T *)(cl_dynamic + offset);
}

enum cl_rounding { cl_to_nearest, cl_to_zero, cl_upward, cl_downward };

template <class To, class From> CL_FUNCTION To cl_as(From from) {
    To to;
    CL_COPY(&to, &from, sizeof to);
    return to;
}

// Starts the initialiser of a union's later member. NVRTC 11 has no designators, so there the union
// has a constructor for each member, which fills a box because an array cannot be copied.
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 12
#define CL_NO_DESIGNATORS
#define CL_CHOOSE(index, member) cl_choice<index>{},
template <int Index> struct cl_choice {};
template <class T> struct cl_box { T content; };
template <class T> constexpr void cl_fill_box(T &to, const T &from) {
    to = from;
}
template <class T, int N> constexpr void cl_fill_box(T (&to)[N], const T (&from)[N]) {
    for (int i = 0; i < N; i++)
        cl_fill_box(to[i], from[i]);
}
template <class T> constexpr cl_box<T> cl_boxed(const T &value) {
    cl_box<T> box = {};
    cl_fill_box(box.content, value);
    return box;
}
#else
#define CL_CHOOSE(index, member) .member =
#endif
