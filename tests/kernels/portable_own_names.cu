// A source that has its own versions of names which the library supplies to others. Its own are
// wrong on purpose, to show which are taken. Each thread gives -1 if they are.
#include <stdint.h>

#ifndef MAXFLOAT
#define MAXFLOAT 5.0F
#endif
constexpr int M_PI = 3;
enum { M_E = 7, M_LN10 };
#define DECLARE(name) constexpr int M_##name = 17;
DECLARE(SQRT2)

#if defined(__HIP__) && HIP_VERSION_MAJOR < 7
typedef char cudaTextureObject_t;
#define __ballot_sync(mask, predicate) 11
template <class T> __device__ T __shfl_sync(unsigned, T, int) {
    return 13;
}
__device__ inline void __syncwarp() {}

__device__ bool are_own_on_hip() {
    __syncwarp();
    return sizeof(cudaTextureObject_t) == 1 && __ballot_sync(~0U, 1) == 11 &&
           __shfl_sync(~0U, 1, 0) == 13;
}
#else
__device__ bool are_own_on_hip() {
    return true;
}
#endif

__global__ void check(int *out) {
    const int32_t sum = int(MAXFLOAT) + M_PI + M_E + M_LN10 + M_SQRT2;
    out[threadIdx.x] = are_own_on_hip() && sum == 40 ? -1 : __LINE__;
}
