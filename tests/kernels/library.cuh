// For the kernels of cuda_library_test.c. out[0] counts what was expected, out[1] what was wrong,
// and the first wrong lines follow.
#include <float.h>
#include <limits.h>
#include <math.h>

#define EXPECT(...) expect(out, __LINE__, (__VA_ARGS__))

__device__ __noinline__ void expect(int *out, int line, bool holds) {
    atomicAdd(&out[0], 1);
    if (!holds)
        out[2 + min(atomicAdd(&out[1], 1), 29)] = line;
}

// The same number, which no compiler knows.
template <class T> __device__ T opaque(T x) {
    volatile T kept = x;
    return kept;
}

template <class T, class Wanted> __device__ bool near(T got, Wanted wanted, float tolerance) {
    return got == (T)wanted || fabs(got - (T)wanted) <= fabs((T)wanted) * tolerance;
}

template <class A, class B> struct same {
    enum { holds = false };
};
template <class A> struct same<A, A> {
    enum { holds = true };
};
#define HAS_TYPE(T, ...) static_assert(same<T, decltype(__VA_ARGS__)>::holds, #__VA_ARGS__)
