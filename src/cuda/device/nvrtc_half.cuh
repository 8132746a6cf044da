// <cuda_fp16.h>, where no toolkit is installed: the types, and what stream/device/halves.cuh needs.
#ifndef CLCUDA_NVRTC_HALF
#define CLCUDA_NVRTC_HALF
#define CLCUDA_HALF __device__ __forceinline__

struct __align__(2) __half_raw {
    unsigned short x;
};
struct __align__(4) __half2_raw {
    unsigned short x, y;
};

struct __align__(2) __half {
    unsigned short __x;

    __half() = default;
    CLCUDA_HALF constexpr __half(__half_raw raw) : __x(raw.x) {}
    CLCUDA_HALF __half(float x) {
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(__x) : "f"(x));
    }
    CLCUDA_HALF __half(double x) {
        asm("cvt.rn.f16.f64 %0, %1;" : "=h"(__x) : "d"(x));
    }
    // An integer that a float cannot hold is far beyond the largest half.
    CLCUDA_HALF __half(int x) : __half(float(x)) {}
    CLCUDA_HALF __half(unsigned x) : __half(float(x)) {}
    CLCUDA_HALF __half(long x) : __half(float(x)) {}
    CLCUDA_HALF __half(unsigned long x) : __half(float(x)) {}
    CLCUDA_HALF __half(long long x) : __half(float(x)) {}
    CLCUDA_HALF __half(unsigned long long x) : __half(float(x)) {}

    CLCUDA_HALF operator float() const {
        float wide;
        asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(__x));
        return wide;
    }
    CLCUDA_HALF operator __half_raw() const {
        return {__x};
    }
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    CLCUDA_HALF constexpr __half2(__half low, __half high) : x(low), y(high) {}
    CLCUDA_HALF constexpr __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
    CLCUDA_HALF operator __half2_raw() const {
        return {x.__x, y.__x};
    }
};

typedef __half half;
typedef __half2 half2;

// ---- Conversions ----

#define CLCUDA_HALF_FUNCTION(Result, declarator, value)                                            \
    CLCUDA_HALF Result declarator {                                                                \
        return value;                                                                              \
    }
CLCUDA_HALF_FUNCTION(__half, __ushort_as_half(unsigned short bits), __half_raw{bits})
CLCUDA_HALF_FUNCTION(__half, __short_as_half(short bits), __ushort_as_half(bits))
CLCUDA_HALF_FUNCTION(unsigned short, __half_as_ushort(__half a), a.__x)
CLCUDA_HALF_FUNCTION(short, __half_as_short(__half a), a.__x)
CLCUDA_HALF_FUNCTION(float, __half2float(__half a), a)
CLCUDA_HALF_FUNCTION(__half, __float2half(float a), a)
CLCUDA_HALF_FUNCTION(__half, __double2half(double a), a)
CLCUDA_HALF_FUNCTION(__half2, make_half2(__half a, __half b), __half2(a, b))
CLCUDA_HALF_FUNCTION(__half2, __halves2half2(__half a, __half b), __half2(a, b))
CLCUDA_HALF_FUNCTION(__half2, __half2half2(__half a), __half2(a, a))
CLCUDA_HALF_FUNCTION(__half2, __float2half2_rn(float a), __half2(a, a))
CLCUDA_HALF_FUNCTION(__half2, __floats2half2_rn(float a, float b), __half2(a, b))
CLCUDA_HALF_FUNCTION(__half2, __float22half2_rn(float2 a), __half2(a.x, a.y))
CLCUDA_HALF_FUNCTION(float2, __half22float2(__half2 a), make_float2(a.x, a.y))
CLCUDA_HALF_FUNCTION(float, __low2float(__half2 a), a.x)
CLCUDA_HALF_FUNCTION(float, __high2float(__half2 a), a.y)
CLCUDA_HALF_FUNCTION(__half, __low2half(__half2 a), a.x)
CLCUDA_HALF_FUNCTION(__half, __high2half(__half2 a), a.y)
CLCUDA_HALF_FUNCTION(__half2, __low2half2(__half2 a), __half2(a.x, a.x))
CLCUDA_HALF_FUNCTION(__half2, __high2half2(__half2 a), __half2(a.y, a.y))
CLCUDA_HALF_FUNCTION(__half2, __lowhigh2highlow(__half2 a), __half2(a.y, a.x))
CLCUDA_HALF_FUNCTION(__half2, __lows2half2(__half2 a, __half2 b), __half2(a.x, b.x))
CLCUDA_HALF_FUNCTION(__half2, __highs2half2(__half2 a, __half2 b), __half2(a.y, b.y))
CLCUDA_HALF_FUNCTION(unsigned, clcuda_word(__half2 a), a.x.__x | unsigned(a.y.__x) << 16)
CLCUDA_HALF_FUNCTION(__half2, clcuda_halves(unsigned word),
                     __half2(__ushort_as_half(word & 0xffff), __ushort_as_half(word >> 16)))

CLCUDA_HALF_FUNCTION(__half, __float2half_rn(float a), a)
CLCUDA_HALF __half __float2half_rz(float a) {
    __half result;
    asm("cvt.rz.f16.f32 %0, %1;" : "=h"(result.__x) : "f"(a));
    return result;
}
CLCUDA_HALF __half __float2half_rd(float a) {
    __half result;
    asm("cvt.rm.f16.f32 %0, %1;" : "=h"(result.__x) : "f"(a));
    return result;
}
CLCUDA_HALF __half __float2half_ru(float a) {
    __half result;
    asm("cvt.rp.f16.f32 %0, %1;" : "=h"(result.__x) : "f"(a));
    return result;
}

template <class Integer> CLCUDA_HALF Integer clcuda_within(float whole, float least, float most) {
    return whole != whole ? Integer(0) : Integer(fminf(fmaxf(whole, least), most));
}
#define CLCUDA_HALF_ROUNDING(mode, to_whole)                                                       \
    CLCUDA_HALF_INTEGER(int, int, mode, __float2int_##mode(a))                                     \
    CLCUDA_HALF_INTEGER(uint, unsigned, mode, __float2uint_##mode(a))                              \
    CLCUDA_HALF_INTEGER(ll, long long, mode, __float2ll_##mode(a))                                 \
    CLCUDA_HALF_INTEGER(ull, unsigned long long, mode, __float2ull_##mode(a))                      \
    CLCUDA_HALF_INTEGER(short, short, mode, clcuda_within<short>(to_whole(a), -32768, 32767))      \
    CLCUDA_HALF_INTEGER(ushort, unsigned short, mode,                                              \
                        clcuda_within<unsigned short>(to_whole(a), 0, 65535))
#define CLCUDA_HALF_INTEGER(name, Integer, mode, value)                                            \
    CLCUDA_HALF_FUNCTION(Integer, __half2##name##_##mode(__half a), value)                         \
    CLCUDA_HALF_FUNCTION(__half, __##name##2half_##mode(Integer a), __float2half_##mode(float(a)))
CLCUDA_HALF_ROUNDING(rn, rintf)
CLCUDA_HALF_ROUNDING(rz, truncf)
CLCUDA_HALF_ROUNDING(rd, floorf)
CLCUDA_HALF_ROUNDING(ru, ceilf)

// ---- Arithmetic ----

#if __CUDA_ARCH__ >= 530
CLCUDA_HALF __half __hfma(__half a, __half b, __half c) {
    __half sum;
    asm("fma.rn.f16 %0, %1, %2, %3;" : "=h"(sum.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x));
    return sum;
}
CLCUDA_HALF __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
    const unsigned x = clcuda_word(a), y = clcuda_word(b), z = clcuda_word(c);
    unsigned sum;
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(y), "r"(z));
    return clcuda_halves(sum);
}
#else
CLCUDA_HALF_FUNCTION(__half, __hfma(__half a, __half b, __half c),
                     double(float(a)) * float(b) + float(c))
CLCUDA_HALF_FUNCTION(__half2, __hfma2(__half2 a, __half2 b, __half2 c),
                     __half2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)))
#endif

#define CLCUDA_HALF_BOTH(name, name2, value)                                                       \
    CLCUDA_HALF_FUNCTION(__half, name(__half a), value)                                            \
    CLCUDA_HALF_FUNCTION(__half2, name2(__half2 a), __half2(name(a.x), name(a.y)))
CLCUDA_HALF_BOTH(__hneg, __hneg2, __ushort_as_half(a.__x ^ 0x8000))
CLCUDA_HALF_BOTH(__habs, __habs2, __ushort_as_half(a.__x & 0x7fff))
CLCUDA_HALF_BOTH(clcuda_saturate, clcuda_saturate, __saturatef(a))
CLCUDA_HALF_BOTH(hrcp, h2rcp, 1 / float(a))
#define CLCUDA_HALF_MATH(name) CLCUDA_HALF_BOTH(h##name, h2##name, name##f(a))
CLCUDA_HALF_MATH(sqrt)
CLCUDA_HALF_MATH(rsqrt)
CLCUDA_HALF_MATH(sin)
CLCUDA_HALF_MATH(cos)
CLCUDA_HALF_MATH(exp)
CLCUDA_HALF_MATH(exp2)
CLCUDA_HALF_MATH(exp10)
CLCUDA_HALF_MATH(log)
CLCUDA_HALF_MATH(log2)
CLCUDA_HALF_MATH(log10)
CLCUDA_HALF_MATH(ceil)
CLCUDA_HALF_MATH(floor)
CLCUDA_HALF_MATH(trunc)
CLCUDA_HALF_MATH(rint)

// Each is one fma, which rounds as the operation itself does. Adding -0 changes no sign.
#define CLCUDA_HALF_ARITHMETIC(Half, n, one, zero)                                                 \
    CLCUDA_HALF_FUNCTION(Half, __hadd##n(Half a, Half b), __hfma##n(a, one, b))                    \
    CLCUDA_HALF_FUNCTION(Half, __hsub##n(Half a, Half b), __hfma##n(b, __hneg##n(one), a))         \
    CLCUDA_HALF_FUNCTION(Half, __hmul##n(Half a, Half b), __hfma##n(a, b, __hneg##n(zero)))        \
    CLCUDA_HALF_FUNCTION(Half, __hadd##n##_sat(Half a, Half b), clcuda_saturate(__hadd##n(a, b)))  \
    CLCUDA_HALF_FUNCTION(Half, __hsub##n##_sat(Half a, Half b), clcuda_saturate(__hsub##n(a, b)))  \
    CLCUDA_HALF_FUNCTION(Half, __hmul##n##_sat(Half a, Half b), clcuda_saturate(__hmul##n(a, b)))  \
    CLCUDA_HALF_FUNCTION(Half, __hfma##n##_sat(Half a, Half b, Half c),                            \
                         clcuda_saturate(__hfma##n(a, b, c)))                                      \
    CLCUDA_HALF_OPERATOR(Half, +, __hadd##n)                                                       \
    CLCUDA_HALF_OPERATOR(Half, -, __hsub##n)                                                       \
    CLCUDA_HALF_OPERATOR(Half, *, __hmul##n)                                                       \
    CLCUDA_HALF_OPERATOR(Half, /, __h##n##div)                                                     \
    CLCUDA_HALF_FUNCTION(Half, operator+(Half a), a)                                               \
    CLCUDA_HALF_FUNCTION(Half, operator-(Half a), __hneg##n(a))                                    \
    CLCUDA_HALF_STEP(Half, ++, +=, one)                                                            \
    CLCUDA_HALF_STEP(Half, --, -=, one)
#define CLCUDA_HALF_OPERATOR(Half, sign, function)                                                 \
    CLCUDA_HALF_FUNCTION(Half, operator sign(Half a, Half b), function(a, b))                      \
    CLCUDA_HALF_FUNCTION(Half &, operator sign##=(Half &a, Half b), a = function(a, b))
#define CLCUDA_HALF_STEP(Half, sign, change, one)                                                  \
    CLCUDA_HALF_FUNCTION(Half &, operator sign(Half &a), a change one)                             \
    CLCUDA_HALF Half operator sign(Half &a, int) {                                                 \
        const Half old = a;                                                                        \
        a change one;                                                                              \
        return old;                                                                                \
    }
CLCUDA_HALF_FUNCTION(__half, __hdiv(__half a, __half b), float(a) / float(b))
CLCUDA_HALF_FUNCTION(__half2, __h2div(__half2 a, __half2 b),
                     __half2(__hdiv(a.x, b.x), __hdiv(a.y, b.y)))
CLCUDA_HALF_ARITHMETIC(__half, , __ushort_as_half(0x3c00), __ushort_as_half(0))
CLCUDA_HALF_ARITHMETIC(__half2, 2, clcuda_halves(0x3c003c00), clcuda_halves(0))

// ---- Comparisons ----

#define CLCUDA_HALF_TEST(name, value)                                                              \
    CLCUDA_HALF_FUNCTION(bool, __h##name(__half a, __half b), value)                               \
    CLCUDA_HALF_FUNCTION(bool, __hb##name##2(__half2 a, __half2 b),                                \
                         __h##name(a.x, b.x) && __h##name(a.y, b.y))                               \
    CLCUDA_HALF_FUNCTION(__half2, __h##name##2(__half2 a, __half2 b),                              \
                         __half2(int(__h##name(a.x, b.x)), int(__h##name(a.y, b.y))))
#define CLCUDA_HALF_COMPARISON(name, sign, in_operator)                                            \
    CLCUDA_HALF_TEST(name, float(a) sign float(b) && !__hisnan(a) && !__hisnan(b))                 \
    CLCUDA_HALF_TEST(name##u, float(a) sign float(b) || __hisnan(a) || __hisnan(b))                \
    CLCUDA_HALF_FUNCTION(bool, operator sign(__half a, __half b), __h##in_operator(a, b))          \
    CLCUDA_HALF_FUNCTION(bool, operator sign(__half2 a, __half2 b), __hb##in_operator##2(a, b))
CLCUDA_HALF_FUNCTION(bool, __hisnan(__half a), (a.__x & 0x7fff) > 0x7c00)
CLCUDA_HALF_FUNCTION(int, __hisinf(__half a), (a.__x == 0x7c00) - (a.__x == 0xfc00))
CLCUDA_HALF_FUNCTION(__half2, __hisnan2(__half2 a), __half2(int(__hisnan(a.x)), int(__hisnan(a.y))))
CLCUDA_HALF_COMPARISON(eq, ==, eq)
CLCUDA_HALF_COMPARISON(ne, !=, neu)
CLCUDA_HALF_COMPARISON(lt, <, lt)
CLCUDA_HALF_COMPARISON(le, <=, le)
CLCUDA_HALF_COMPARISON(gt, >, gt)
CLCUDA_HALF_COMPARISON(ge, >=, ge)

// ---- Memory and warps ----

CLCUDA_HALF_FUNCTION(__half, __ldg(const __half *address), __ushort_as_half(__ldg(&address->__x)))
CLCUDA_HALF_FUNCTION(__half2, __ldg(const __half2 *address),
                     clcuda_halves(__ldg((const unsigned *)address)))

#define CLCUDA_HALF_SHUFFLE(name)                                                                  \
    CLCUDA_HALF_FUNCTION(__half2, name(unsigned mask, __half2 a, int lane, int width = 32),        \
                         clcuda_halves(name(mask, clcuda_word(a), lane, width)))                   \
    CLCUDA_HALF_FUNCTION(__half, name(unsigned mask, __half a, int lane, int width = 32),          \
                         name(mask, __half2(a, a), lane, width).x)
CLCUDA_HALF_SHUFFLE(__shfl_sync)
CLCUDA_HALF_SHUFFLE(__shfl_up_sync)
CLCUDA_HALF_SHUFFLE(__shfl_down_sync)
CLCUDA_HALF_SHUFFLE(__shfl_xor_sync)
#endif
