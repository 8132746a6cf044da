// What <cuda_fp16.h> and <cuda_bf16.h> share. Each defines the names of its types, and __NAMED,
// which puts its own word into a function's name. A rounding mode is 'n', 'z', 'u' or 'd'.
//
// A float has more than twice the digits of either type, so a sum, product, quotient or root may be
// rounded to a float first. Other results are first rounded to an odd float, which keeps whether
// they were exact.
#ifndef __CLCUDA_FUNCTION
#define __CLCUDA_FUNCTION static __device__ __forceinline__

template <class Number> __CLCUDA_FUNCTION float __clcuda_odd(Number x) {
    const float inward = __opencl_convert_float_rtz(x);
    return __uint_as_float(__float_as_uint(inward) | ((Number)inward != x));
}

// The product is exact.
__CLCUDA_FUNCTION float __clcuda_odd_fma(float a, float b, float c) {
    const float product = a * b, sum = fmaf(a, b, c);
    const float lost = fabsf(product) > fabsf(c) ? c - (sum - product) : product - (sum - c);
    if (!isfinite(lost) || lost == 0)
        return sum;
    return __uint_as_float((__float_as_uint(sum) - ((lost < 0) != (sum < 0))) | 1);
}

// In these, -0 is less than +0.
__CLCUDA_FUNCTION float __clcuda_least(float x, float y) __CLCUDA_IS(x == y && signbit(x) ? x
                                                                     : x == y             ? y
                                                                              : fminf(x, y));
__CLCUDA_FUNCTION float __clcuda_most(float x, float y) __CLCUDA_IS(-__clcuda_least(-x, -y));
#endif

// ---- The types ----

struct __RAW {
    unsigned short x;
};
struct __align__(4) __RAW_TWO {
    unsigned short x, y;
};

#define __BITS __NAMED(__clcuda_, _bits)
#define __FROM(T)                                                                                  \
    __device__ __ONE(T x) : __x(__BITS(__clcuda_odd(x), 'n')) {}
struct __ONE {
    unsigned short __x;
    __ONE() = default;
    __device__ __ONE(__RAW raw) : __x(raw.x) {}
    __device__ __ONE(float x) : __x(__BITS(x, 'n')) {}
    __FROM(double)
    __FROM(int)
    __FROM(unsigned)
    __FROM(long)
    __FROM(unsigned long)
    __FROM(long long)
    __FROM(unsigned long long)
    __device__ operator float() const __CLCUDA_IS(__NAMED(__clcuda_, _value)(__x));
    __device__ operator __RAW() const {
        const __RAW raw = {__x};
        return raw;
    }
};

struct __align__(4) __TWO {
    __ONE x, y;
    __TWO() = default;
    __device__ __TWO(__ONE low, __ONE high) : x(low), y(high) {}
    __device__ __TWO(__RAW_TWO raw) {
        x.__x = raw.x;
        y.__x = raw.y;
    }
    __device__ operator __RAW_TWO() const {
        const __RAW_TWO raw = {x.__x, y.__x};
        return raw;
    }
};

    // ---- Conversions ----

#define __OF_BITS __NAMED(__ushort_as_, )
__CLCUDA_FUNCTION __ONE __OF_BITS(unsigned short bits) {
    __ONE result;
    result.__x = bits;
    return result;
}
__CLCUDA_FUNCTION __ONE __NAMED(__short_as_, )(short bits) __CLCUDA_IS(__OF_BITS(bits));
__CLCUDA_FUNCTION unsigned short __NAMED(__, _as_ushort)(__ONE x) __CLCUDA_IS(x.__x);
__CLCUDA_FUNCTION short __NAMED(__, _as_short)(__ONE x) __CLCUDA_IS(x.__x);
__CLCUDA_FUNCTION float __NAMED(__, 2float)(__ONE x) __CLCUDA_IS((float)x);
__CLCUDA_FUNCTION __ONE __NAMED(__float2, )(float x) __CLCUDA_IS(__ONE(x));
__CLCUDA_FUNCTION __ONE __NAMED(__double2, )(double x) __CLCUDA_IS(__ONE(x));

#define __WHOLE(name, T, mode, letter, value)                                                      \
    __CLCUDA_FUNCTION T __NAMED(__, 2##name##mode)(__ONE x) __CLCUDA_IS(value);                    \
    __CLCUDA_FUNCTION __ONE __NAMED(__##name##2, mode)(T x)                                        \
        __CLCUDA_IS(__OF_BITS(__BITS(__clcuda_odd(x), letter)))
#define __ROUNDED(mode, letter)                                                                    \
    __CLCUDA_FUNCTION __ONE __NAMED(__float2, mode)(float x)                                       \
        __CLCUDA_IS(__OF_BITS(__BITS(x, letter)));                                                 \
    __WHOLE(short, short, mode, letter, min(max(__float2int##mode(x), -32768), 32767));            \
    __WHOLE(ushort, unsigned short, mode, letter, min(__float2uint##mode(x), 65535U));             \
    __WHOLE(int, int, mode, letter, __float2int##mode(x));                                         \
    __WHOLE(uint, unsigned, mode, letter, __float2uint##mode(x));                                  \
    __WHOLE(ll, long long, mode, letter, __float2ll##mode(x));                                     \
    __WHOLE(ull, unsigned long long, mode, letter, __float2ull##mode(x))
__ROUNDED(_rn, 'n');
__ROUNDED(_rz, 'z');
__ROUNDED(_ru, 'u');
__ROUNDED(_rd, 'd');

__CLCUDA_FUNCTION __TWO __NAMED(make_, 2)(__ONE low, __ONE high) __CLCUDA_IS(__TWO(low, high));
__CLCUDA_FUNCTION __TWO __NAMED(__halves2, 2)(__ONE low, __ONE high) __CLCUDA_IS(__TWO(low, high));
__CLCUDA_FUNCTION __TWO __NAMED(__floats2, 2_rn)(float low, float high)
    __CLCUDA_IS(__TWO(low, high));
__CLCUDA_FUNCTION __TWO __NAMED(__float2, 2_rn)(float x) __CLCUDA_IS(__TWO(x, x));
__CLCUDA_FUNCTION __TWO __NAMED(__float22, 2_rn)(float2 pair) __CLCUDA_IS(__TWO(pair.x, pair.y));
__CLCUDA_FUNCTION float2 __NAMED(__, 22float2)(__TWO pair) __CLCUDA_IS(make_float2(pair.x, pair.y));
__CLCUDA_FUNCTION __TWO __DOUBLED(__ONE x) __CLCUDA_IS(__TWO(x, x));
__CLCUDA_FUNCTION __TWO __lowhigh2highlow(__TWO pair) __CLCUDA_IS(__TWO(pair.y, pair.x));
#define __LANE(name, lane)                                                                         \
    __CLCUDA_FUNCTION float name##2float(__TWO pair)__CLCUDA_IS((float)pair.lane);                 \
    __CLCUDA_FUNCTION __ONE __NAMED(name##2, )(__TWO pair) __CLCUDA_IS(pair.lane);                 \
    __CLCUDA_FUNCTION __TWO __NAMED(name##2, 2)(__TWO pair)                                        \
        __CLCUDA_IS(__TWO(pair.lane, pair.lane));                                                  \
    __CLCUDA_FUNCTION __TWO __NAMED(name##s2, 2)(__TWO a, __TWO b)                                 \
        __CLCUDA_IS(__TWO(a.lane, b.lane))
__LANE(__low, x);
__LANE(__high, y);

// ---- Arithmetic. Each macro defines a function for one number, and its form for a pair. ----

#define __UNARY(one, two, value)                                                                   \
    __CLCUDA_FUNCTION __ONE one(__ONE a) __CLCUDA_IS(__ONE(value));                                \
    __CLCUDA_FUNCTION __TWO two(__TWO a) __CLCUDA_IS(__TWO(one(a.x), one(a.y)))
#define __BINARY(one, two, value)                                                                  \
    __CLCUDA_FUNCTION __ONE one(__ONE a, __ONE b) __CLCUDA_IS(__ONE(value));                       \
    __CLCUDA_FUNCTION __TWO two(__TWO a, __TWO b) __CLCUDA_IS(__TWO(one(a.x, b.x), one(a.y, b.y)))
#define __TERNARY(one, two, value)                                                                 \
    __CLCUDA_FUNCTION __ONE one(__ONE a, __ONE b, __ONE c) __CLCUDA_IS(__ONE(value));              \
    __CLCUDA_FUNCTION __TWO two(__TWO a, __TWO b, __TWO c)                                         \
        __CLCUDA_IS(__TWO(one(a.x, b.x, c.x), one(a.y, b.y, c.y)))

#define __OPERATOR(symbol, assignment, one, two)                                                   \
    __BINARY(one, two, (float)a symbol(float) b);                                                  \
    __BINARY(operator symbol, operator symbol, one(a, b));                                         \
    __CLCUDA_FUNCTION __ONE &operator assignment(__ONE &a, __ONE b) __CLCUDA_IS(a = one(a, b));    \
    __CLCUDA_FUNCTION __TWO &operator assignment(__TWO &a, __TWO b) __CLCUDA_IS(a = two(a, b))
#define __VARIANTS(name)                                                                           \
    __BINARY(name##_rn, name##2_rn, name(a, b));                                                   \
    __BINARY(name##_sat, name##2_sat, __saturatef(name(a, b)))
__OPERATOR(+, +=, __hadd, __hadd2);
__OPERATOR(-, -=, __hsub, __hsub2);
__OPERATOR(*, *=, __hmul, __hmul2);
__OPERATOR(/, /=, __hdiv, __h2div);
__VARIANTS(__hadd);
__VARIANTS(__hsub);
__VARIANTS(__hmul);
__TERNARY(__hfma, __hfma2, __clcuda_odd_fma(a, b, c));
__TERNARY(__hfma_sat, __hfma2_sat, __saturatef(__hfma(a, b, c)));
__BINARY(__hmin, __hmin2, __clcuda_least(a, b));
__BINARY(__hmax, __hmax2, __clcuda_most(a, b));
__BINARY(__hmin_nan, __hmin2_nan, isnan((float)a) ? a : isnan((float)b) ? b : __hmin(a, b));
__BINARY(__hmax_nan, __hmax2_nan, isnan((float)a) ? a : isnan((float)b) ? b : __hmax(a, b));
__TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), __OF_BITS(0)));
__UNARY(__hneg, __hneg2, __OF_BITS(a.__x ^ 0x8000));
__UNARY(__habs, __habs2, __OF_BITS(a.__x & 0x7fff));
__UNARY(operator-, operator-, __hneg(a));
__UNARY(operator+, operator+, a);

#define __STEP(symbol, T, by)                                                                      \
    __CLCUDA_FUNCTION T &operator symbol(T &a) __CLCUDA_IS(a += by);                               \
    __CLCUDA_FUNCTION T operator symbol(T &a, int) {                                               \
        const T old = a;                                                                           \
        a += by;                                                                                   \
        return old;                                                                                \
    }
__STEP(++, __ONE, __ONE(1.0f));
__STEP(--, __ONE, __ONE(-1.0f));
__STEP(++, __TWO, __TWO(1.0f, 1.0f));
__STEP(--, __TWO, __TWO(-1.0f, -1.0f));

#define __MATH(name) __UNARY(h##name, h2##name, name##f(a))
__MATH(ceil);
__MATH(cos);
__MATH(exp);
__MATH(exp10);
__MATH(exp2);
__MATH(floor);
__MATH(log);
__MATH(log10);
__MATH(log2);
__MATH(rint);
__MATH(rsqrt);
__MATH(sin);
__MATH(sqrt);
__MATH(tanh);
__MATH(trunc);
__UNARY(hrcp, h2rcp, 1 / (float)a);

// ---- Comparisons. Those that end in "u" also hold if either side is a NaN. ----

__CLCUDA_FUNCTION bool __hisnan(__ONE a) __CLCUDA_IS(isnan((float)a));
__CLCUDA_FUNCTION int __hisinf(__ONE a) __CLCUDA_IS(!isinf((float)a) ? 0 : a.__x >> 15 ? -1 : 1);
__CLCUDA_FUNCTION __TWO __hisnan2(__TWO a)
    __CLCUDA_IS(__TWO((float)__hisnan(a.x), (float)__hisnan(a.y)));

#define __TEST(name, holds)                                                                        \
    __CLCUDA_FUNCTION bool __h##name(__ONE a, __ONE b) __CLCUDA_IS(holds);                         \
    __CLCUDA_FUNCTION bool __hb##name##2(__TWO a, __TWO b)__CLCUDA_IS(__h##name(a.x, b.x) &&       \
                                                                      __h##name(a.y, b.y));        \
    __CLCUDA_FUNCTION __TWO __h##name##2(__TWO a, __TWO b)__CLCUDA_IS(                             \
        __TWO((float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y)));                            \
    __CLCUDA_FUNCTION unsigned __h##name##2_mask(__TWO a, __TWO b)__CLCUDA_IS(                     \
        __h##name(a.x, b.x) * 0xffffU + __h##name(a.y, b.y) * 0xffff0000U)
#define __COMPARISON(name, symbol, as_operator)                                                    \
    __TEST(name, !__hisnan(a) && !__hisnan(b) && (float)a symbol(float) b);                        \
    __TEST(name##u, __hisnan(a) || __hisnan(b) || (float)a symbol(float) b);                       \
    __CLCUDA_FUNCTION bool operator symbol(__ONE a, __ONE b) __CLCUDA_IS(__h##as_operator(a, b));  \
    __CLCUDA_FUNCTION bool operator symbol(__TWO a, __TWO b) __CLCUDA_IS(__hb##as_operator##2(a, b))
__COMPARISON(eq, ==, eq);
__COMPARISON(ne, !=, neu);
__COMPARISON(lt, <, lt);
__COMPARISON(le, <=, le);
__COMPARISON(gt, >, gt);
__COMPARISON(ge, >=, ge);

// ---- Shuffles and atomics ----

#define __PAIR __NAMED(__clcuda_, _pair)
__CLCUDA_FUNCTION __TWO __PAIR(unsigned word)
    __CLCUDA_IS(__TWO(__OF_BITS(word), __OF_BITS(word >> 16)));
__CLCUDA_FUNCTION unsigned __clcuda_word(__TWO pair)
    __CLCUDA_IS(pair.x.__x | (unsigned)pair.y.__x << 16);

#define __SHUFFLE(name, Index)                                                                     \
    __CLCUDA_FUNCTION __ONE name(unsigned mask, __ONE x, Index other, int width = warpSize)        \
        __CLCUDA_IS(__OF_BITS(name(mask, (unsigned)x.__x, other, width)));                         \
    __CLCUDA_FUNCTION __TWO name(unsigned mask, __TWO x, Index other, int width = warpSize)        \
        __CLCUDA_IS(__PAIR(name(mask, __clcuda_word(x), other, width)))
__SHUFFLE(__shfl_sync, int);
__SHUFFLE(__shfl_up_sync, unsigned);
__SHUFFLE(__shfl_down_sync, unsigned);
__SHUFFLE(__shfl_xor_sync, int);

__CLCUDA_FUNCTION __ONE atomicAdd(__ONE *address, __ONE x){
    __CLCUDA_UPDATE(unsigned short, address, __hadd(__OF_BITS(old), x).__x,
                    __OF_BITS(old))} __CLCUDA_FUNCTION __TWO atomicAdd(__TWO *address, __TWO x) {
    __CLCUDA_UPDATE(unsigned, address, __clcuda_word(__PAIR(old) + x), __PAIR(old))
}

#undef __ONE
#undef __TWO
#undef __RAW
#undef __RAW_TWO
#undef __NAMED
#undef __DOUBLED
#undef __BITS
#undef __FROM
#undef __OF_BITS
#undef __WHOLE
#undef __ROUNDED
#undef __LANE
#undef __UNARY
#undef __BINARY
#undef __TERNARY
#undef __OPERATOR
#undef __VARIANTS
#undef __STEP
#undef __MATH
#undef __TEST
#undef __COMPARISON
#undef __PAIR
#undef __SHUFFLE
