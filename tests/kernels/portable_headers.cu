// The headers that kernels include, of both vendors. Each thread gives the first line that is
// wrong, or -1.
#define T float // as -DT=float does in generic kernels
#include <assert.h>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <float.h>
#include <hip/hip_runtime.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

#define EXPECT(...)                                                                                \
    if (!(__VA_ARGS__) && wrong < 0)                                                               \
    wrong = __LINE__

struct record {
    char tag;
    cudaTextureObject_t texture;
};
static_assert(offsetof(record, texture) == 8 && sizeof(record) == 16, "a texture takes 8 bytes");
static_assert(INT_MAX == 0x7fffffff && ULLONG_MAX + 1 == 0 && CHAR_BIT == 8, "<limits.h>");
static_assert(FLT_EPSILON * (1 << 23) == 1 && DBL_MANT_DIG == 53, "<float.h>");
static_assert(sizeof(std::uintptr_t) == sizeof(ptrdiff_t) && sizeof(uint) == 4, "integers");

__global__ void check(int *out) {
    const int id = hipThreadIdx_x;
    const float x = float(id);
    int wrong = -1;
    assert(out != NULL);
    if (id > 1000)
        printf("%d\n", id), std::printf("%d\n", id);

    EXPECT(x + FLT_MAX < INFINITY && isnan(x + NAN) && x > -HUGE_VAL);
    EXPECT(std::floor(x + M_PI) == id + 3 && std::fabs(-x) == x);

    const half h = __float2half(x);
    EXPECT(__half2float(__hadd(h, __float2half(2048))) == 2048 + (id + id / 2 % 2) / 2 * 2);
    EXPECT(__half2float(h * __float2half(3) - h) == 2 * x && -h <= h);
    EXPECT(__half2int_rd(__hmax(h, __float2half(7.5F))) == (id < 8 ? 7 : id));
    const half2 pair = __hfma2(__floats2half2_rn(x, -x), __float2half2_rn(2), __half2half2(h));
    EXPECT(__low2float(pair) == 3 * x && __high2float(pair) == -x);
    EXPECT(__half2float(__shfl_xor_sync(0xffffffff, h, 1)) == (id ^ 1));
    EXPECT(__high2float(__shfl_sync(0xffffffff, pair, 0)) == -(id / 32 * 32));
    out[id] = wrong;
}
