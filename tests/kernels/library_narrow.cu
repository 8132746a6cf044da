// <cuda_fp16.h>, or with BFLOAT16 <cuda_bf16.h>; and <cuComplex.h>.
#include "library.cuh"

#include <cuComplex.h>

#ifdef BFLOAT16
#include <cuda_bf16.h>
#define NAMED(before, after) before##bfloat16##after
#define DOUBLED __bfloat162bfloat162
#define CONSTANT(name) CUDART_##name##_BF16
typedef nv_bfloat16 One;
typedef nv_bfloat162 Two;
typedef __nv_bfloat16_raw Raw;
typedef __nv_bfloat162_raw RawTwo;
enum { LAST_WHOLE = 256, BITS_OF_ONE = 0x3f80 };
#else
#include <cuda_fp16.h>
#define NAMED(before, after) before##half##after
#define DOUBLED __half2half2
#define CONSTANT(name) CUDART_##name##_FP16
typedef half One;
typedef half2 Two;
typedef __half_raw Raw;
typedef __half2_raw RawTwo;
enum { LAST_WHOLE = 2048, BITS_OF_ONE = 0x3c00 };
#endif

__device__ __noinline__ One one(float x) {
    return NAMED(__float2, )(opaque(x));
}
__device__ Two two(float low, float high) {
    return NAMED(make_, 2)(one(low), one(high));
}
__device__ __noinline__ bool is(One x, float wanted) {
    return isnan(wanted) ? __hisnan(x) : NAMED(__, 2float)(x) == wanted;
}
__device__ bool is(Two pair, float low, float high) {
    return is(pair.x, low) && is(pair.y, high);
}

#define FROM(name, T, x, nearest, inward, up, down)                                                \
    EXPECT(is(NAMED(__##name##2, _rn)(opaque<T>(x)), nearest) &&                                   \
           is(NAMED(__##name##2, _rz)(opaque<T>(x)), inward) &&                                    \
           is(NAMED(__##name##2, _ru)(opaque<T>(x)), up) &&                                        \
           is(NAMED(__##name##2, _rd)(opaque<T>(x)), down))
#define WHOLE(name, T)                                                                             \
    FROM(name, T, n + 3, n + 4, n + 2, n + 4, n + 2);                                              \
    EXPECT(NAMED(__, 2##name##_rn)(x) == 2 && NAMED(__, 2##name##_rz)(x) == 2 &&                   \
           NAMED(__, 2##name##_ru)(x) == 3 && NAMED(__, 2##name##_rd)(x) == 2 &&                   \
           is(One(opaque<T>(n + 3)), n + 4))

__device__ void conversions(int *out) {
    const int n = LAST_WHOLE;
    const One x = one(2.5f);
    static_assert(sizeof(One) == 2 && sizeof(Two) == 4 && alignof(Two) == 4, "");
    FROM(float, float, -n - 1, -n, -n, -n, -n - 2);
    WHOLE(short, short);
    WHOLE(ushort, unsigned short);
    WHOLE(int, int);
    WHOLE(uint, unsigned);
    WHOLE(ll, long long);
    WHOLE(ull, unsigned long long);
    EXPECT(NAMED(__, 2short_rn)(one(-60000)) == -32768 && NAMED(__, 2ushort_rn)(one(-1)) == 0);
#ifdef HAS_DOUBLE
    EXPECT(is(NAMED(__double2, )(opaque(n + 1 + 1e-9)), n + 2) && is(One(opaque(n + 1.0)), n));
#endif
    EXPECT(NAMED(__, _as_ushort)(one(1)) == BITS_OF_ONE && NAMED(__, _as_short)(one(-1)) < 0);
    EXPECT(is(NAMED(__ushort_as_, )(BITS_OF_ONE), 1) && is(NAMED(__short_as_, )(BITS_OF_ONE), 1));
    const Raw raw = one(1);
    const RawTwo raw_pair = two(0, 1);
    EXPECT(raw.x == BITS_OF_ONE && is(One(raw), 1));
    EXPECT(raw_pair.y == BITS_OF_ONE && is(Two(raw_pair), 0, 1));
    One assigned = 1.5f;
    EXPECT((float)assigned == 1.5f && (int)x == 2 && (bool)x && is(assigned = 3, 3));
#ifdef CUDART_INF_FP16 // which NVRTC leaves out
    EXPECT(is(CONSTANT(INF), INFINITY) && is(CONSTANT(NAN), NAN) && is(CONSTANT(ONE), 1));
    EXPECT(is(CONSTANT(ZERO), 0) && signbit((float)CONSTANT(NEG_ZERO)));
    EXPECT(NAMED(__, _as_short)(CONSTANT(MIN_DENORM)) == 1);
    EXPECT(NAMED(__, _as_short)(CONSTANT(MAX_NORMAL)) + 1 == NAMED(__, _as_short)(CONSTANT(INF)));
#endif

    const Two a = two(1, 2), b = NAMED(__floats2, 2_rn)(3, 4);
    EXPECT(is(b, 3, 4) && is(NAMED(__float2, 2_rn)(5), 5, 5) && is(DOUBLED(x), 2.5f, 2.5f));
    EXPECT(is(NAMED(__float22, 2_rn)(NAMED(__, 22float2)(a)), 1, 2));
    EXPECT(is(NAMED(__halves2, 2)(NAMED(__high2, )(a), NAMED(__low2, )(b)), 2, 3));
    EXPECT(__low2float(a) == 1 && __high2float(a) == 2 && is(__lowhigh2highlow(a), 2, 1));
    EXPECT(is(NAMED(__low2, 2)(a), 1, 1) && is(NAMED(__high2, 2)(a), 2, 2));
    EXPECT(is(NAMED(__lows2, 2)(a, b), 1, 3) && is(NAMED(__highs2, 2)(a, b), 2, 4));
}

// The function for one number is given the low lanes.
#define UNARY(single, pair, low, high) EXPECT(is(single(a.x), low) && is(pair(a), low, high))
#define BINARY(single, pair, low, high)                                                            \
    EXPECT(is(single(a.x, b.x), low) && is(pair(a, b), low, high))
#define TERNARY(single, pair, low, high)                                                           \
    EXPECT(is(single(a.x, b.x, c.x), low) && is(pair(a, b, c), low, high))
#define OPERATOR(symbol, assignment, low, high)                                                    \
    c = a;                                                                                         \
    EXPECT(is(a.x symbol b.x, low) && is(a symbol b, low, high) &&                                 \
           is(c assignment b, low, high) && is((c.x = a.x) assignment b.x, low))

__device__ void arithmetic(int *out) {
    Two a = two(3, -0.5f), b = two(2, 0.25f), c = two(1, -1);
    BINARY(__hadd, __hadd2, 5, -0.25f);
    BINARY(__hsub, __hsub2, 1, -0.75f);
    BINARY(__hmul, __hmul2, 6, -0.125f);
    BINARY(__hdiv, __h2div, 1.5f, -2);
    BINARY(__hadd_rn, __hadd2_rn, 5, -0.25f);
    BINARY(__hsub_rn, __hsub2_rn, 1, -0.75f);
    BINARY(__hmul_rn, __hmul2_rn, 6, -0.125f);
    BINARY(__hadd_sat, __hadd2_sat, 1, 0);
    BINARY(__hsub_sat, __hsub2_sat, 1, 0);
    BINARY(__hmul_sat, __hmul2_sat, 1, 0);
    TERNARY(__hfma, __hfma2, 7, -1.125f);
    TERNARY(__hfma_sat, __hfma2_sat, 1, 0);
    TERNARY(__hfma_relu, __hfma2_relu, 7, 0);
    // The product is halfway between two numbers, so even so small an addend decides.
    EXPECT(is(__hfma(one(3), one(LAST_WHOLE / 2 + 1), one(-0x1p-20f)), LAST_WHOLE * 3 / 2 + 2));
    UNARY(__hneg, __hneg2, -3, 0.5f);
    UNARY(__habs, __habs2, 3, 0.5f);
    UNARY(-, -, -3, 0.5f);
    UNARY(+, +, 3, -0.5f);
    OPERATOR(+, +=, 5, -0.25f);
    OPERATOR(-, -=, 1, -0.75f);
    OPERATOR(*, *=, 6, -0.125f);
    OPERATOR(/, /=, 1.5f, -2);
    c = a;
    EXPECT(is(c++, 3, -0.5f) && is(++c, 5, 1.5f) && is(c--, 5, 1.5f) && is(--c, 3, -0.5f));
    EXPECT(is(c.x++, 3) && is(++c.x, 5) && is(c.x--, 5) && is(--c.x, 3));
    b.y = one(NAN);
    BINARY(__hmin, __hmin2, 2, -0.5f);
    BINARY(__hmax, __hmax2, 3, -0.5f);
    BINARY(__hmin_nan, __hmin2_nan, 2, NAN);
    BINARY(__hmax_nan, __hmax2_nan, 3, NAN);
    EXPECT(is(__hisnan2(b), 0, 1) && __hisinf(one(-INFINITY)) == -1 && !__hisinf(a.x));
}

#define MATH(name, wanted)                                                                         \
    EXPECT(near((float)h##name(pair.x), wanted, 2.0f / LAST_WHOLE) &&                              \
           is(h2##name(pair).y, h##name(pair.x)))

__device__ void functions(int *out) {
    const Two pair = two(1.75f, 1.75f);
    MATH(ceil, 2);
    MATH(cos, -0.178246f);
    MATH(exp, 5.754603f);
    MATH(exp10, 56.23413f);
    MATH(exp2, 3.363586f);
    MATH(floor, 1);
    MATH(log, 0.559616f);
    MATH(log10, 0.243038f);
    MATH(log2, 0.807355f);
    MATH(rcp, 0.571429f);
    MATH(rint, 2);
    MATH(rsqrt, 0.755929f);
    MATH(sin, 0.983986f);
    MATH(sqrt, 1.322876f);
    MATH(tanh, 0.941376f);
    MATH(trunc, 1);
}

// The low lanes are 1 and 2, and a high one is not a number.
#define TEST(name, low, high)                                                                      \
    EXPECT(__h##name(a.x, b.x) == low && __hb##name##2(a, b) == (low && high) &&                   \
           is(__h##name##2(a, b), low, high) &&                                                    \
           __h##name##2_mask(a, b) == low * 0xffffU + high * 0xffff0000U)
#define COMPARISON(name, symbol)                                                                   \
    TEST(name, (1 symbol 2), false);                                                               \
    TEST(name##u, (1 symbol 2), true);                                                             \
    EXPECT((a.x symbol b.x) == (1 symbol 2) && (a symbol b) == (1 symbol 2 && NAN symbol 1))

__device__ void comparisons(int *out) {
    const Two a = two(1, NAN), b = two(2, 1);
    COMPARISON(eq, ==);
    COMPARISON(ne, !=);
    COMPARISON(lt, <);
    COMPARISON(le, <=);
    COMPARISON(gt, >);
    COMPARISON(ge, >=);
}

#define COMPLEX(Complex, f)                                                                        \
    const Complex a = make_##Complex(opaque(3), 4), b = make_##Complex(opaque(1), -1);             \
    const auto sum = cuCadd##f(a, b), less = cuCsub##f(a, b), product = cuCmul##f(a, b);           \
    const auto quotient = cuCdiv##f(a, b), fused = cuCfma##f(a, b, a);                             \
    EXPECT(cuCreal##f(a) == 3 && cuCimag##f(cuConj##f(a)) == -4 && near(cuCabs##f(a), 5, 1e-6f));  \
    EXPECT(sum.x == 4 && sum.y == 3 && less.x == 2 && less.y == 5);                                \
    EXPECT(product.x == 7 && product.y == 1 && fused.x == 10 && fused.y == 5);                     \
    EXPECT(near(quotient.x, -0.5f, 1e-6f) && near(quotient.y, 3.5f, 1e-6f))

__device__ void complex_numbers(int *out) {
    { COMPLEX(cuFloatComplex, f); }
#ifdef HAS_DOUBLE
    COMPLEX(cuDoubleComplex, );
    EXPECT(cuComplexDoubleToFloat(cuComplexFloatToDouble(make_cuComplex(1, 2))).y == 2);
#endif
}

__global__ void alone(int *out, const int *) {
    conversions(out);
    arithmetic(out);
#ifndef BFLOAT16 // these do not depend on the format
    functions(out);
    comparisons(out);
    complex_numbers(out);
#endif
}

__global__ void in_a_warp(int *out, const int *) {
    const int lane = threadIdx.x;
    const Two own = two(lane, -lane);
    Two *const sums = (Two *)(out + 32);
    const One first = __shfl_sync(~0U, own.x, 3), below = __shfl_up_sync(~0U, own.x, 1);
    const Two above = __shfl_down_sync(~0U, own, 1), other = __shfl_xor_sync(~0U, own, 5);
    atomicAdd(&sums[0].y, one(1));
    atomicAdd(&sums[1], two(2, -1));
    __syncthreads();
    EXPECT(is(first, 3) && is(below, max(lane - 1, 0)) && is(other, lane ^ 5, -(lane ^ 5)));
    EXPECT(is(above.x, min(lane + 1, 31)) && is(sums[0], 0, 32) && is(sums[1], 64, -32));
}
