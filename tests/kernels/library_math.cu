// CUDA's math functions, against values that were worked out to 60 digits.
#include "library.cuh"

// Each tries NAME for a T, and NAMEf for a float.
#define IS_NEAR(value, wanted) near<T>(value, wanted, sizeof(T) == 4 ? 2e-6f : 4e-15f)
#define BOTH(name, wanted, ...)                                                                    \
    HAS_TYPE(T, name(__VA_ARGS__));                                                                \
    EXPECT(IS_NEAR(name(__VA_ARGS__), wanted));                                                    \
    if constexpr (sizeof(T) == 4)                                                                  \
    EXPECT(IS_NEAR(name##f(__VA_ARGS__), wanted))
#define ONE(name, x, wanted) BOTH(name, wanted, opaque<T>(x))
#define TWO(name, x, y, wanted) BOTH(name, wanted, opaque<T>(x), opaque<T>(y))
// For those that have no overload for float.
#define EITHER(name, ...) (sizeof(T) == 4 ? (T)name##f(__VA_ARGS__) : (T)WIDE(name(__VA_ARGS__)))
#ifdef HAS_DOUBLE
#define WIDE(call) call
#else
#define WIDE(call) 0
#endif

template <class T> __device__ void of_one_number(int *out) {
    ONE(acos, 0.375, 1.1863995522992576);
    ONE(acosh, 2.5, 1.566799236972411);
    ONE(asin, 0.375, 0.3843967744956391);
    ONE(asinh, -2.5, -1.6472311463710958);
    ONE(atan, 2.5, 1.1902899496825317);
    ONE(atanh, 0.375, 0.3942286801821351);
    ONE(cbrt, -2.5, -1.3572088082974534);
    ONE(ceil, -2.5, -2.0);
    ONE(cos, 2.5, -0.8011436155469337);
    ONE(cosh, 2.5, 6.132289479663686);
    ONE(cospi, 0.375, 0.3826834323650898);
    ONE(erf, 0.375, 0.4041169094348223);
    ONE(erfc, 2.5, 0.0004069520174449589);
    ONE(erfcinv, 0.375, 0.627307347788559);
    ONE(erfcinv, 0x1p-60, 6.258604289958784);
    ONE(erfcinv, 1.75, -0.8134198475976185);
    ONE(erfcx, -2.5, 1035.814842972623);
    ONE(erfcx, 20.0, 0.02817434874105132);
    ONE(erfinv, -0.375, -0.3456171147832066);
    ONE(erfinv, 0.9990234375, 2.331467773621948);
    ONE(exp, 2.5, 12.182493960703473);
    ONE(exp10, 2.5, 316.22776601683796);
    ONE(exp2, 2.5, 5.656854249492381);
    ONE(expm1, 0.0009765625, 0.0009770394924165351);
    ONE(fabs, -2.5, 2.5);
    ONE(floor, -2.5, -3.0);
    ONE(lgamma, 4.5, 2.4537365708424423);
    ONE(log, 2.5, 0.9162907318741551);
    ONE(log10, 2.5, 0.3979400086720376);
    ONE(log1p, 0.0009765625, 0.0009760859730554589);
    ONE(log2, 2.5, 1.3219280948873624);
    ONE(logb, 10.0, 3.0);
    ONE(nearbyint, 2.5, 2.0);
    ONE(normcdf, 0.375, 0.6461697666727237);
    ONE(normcdf, -10.0, 7.619853024160525e-24);
    ONE(normcdfinv, 0.125, -1.150349380376008);
    ONE(rcbrt, 2.5, 0.7368062997280773);
    ONE(rint, 3.5, 4.0);
    ONE(round, 2.5, 3.0);
    ONE(rsqrt, 2.5, 0.6324555320336759);
    ONE(sin, 2.5, 0.5984721441039565);
    ONE(sinh, 2.5, 6.0502044810397875);
    ONE(sinpi, 0.375, 0.9238795325112867);
    ONE(sqrt, 2.5, 1.5811388300841898);
    ONE(tan, 2.5, -0.7470222972386603);
    ONE(tanh, 0.375, 0.35835739835078595);
    ONE(tgamma, 4.5, 11.631728396567448);
    ONE(trunc, -2.5, -2.0);
}

template <class T> __device__ void of_several(int *out) {
    TWO(atan2, 1, -2, 2.677945044588987);
    TWO(copysign, 3, -0.0, -3);
    TWO(fdim, 5, 3, 2);
    TWO(fmax, NAN, 3, 3);
    TWO(fmin, 5, 3, 3);
    TWO(fmod, -8, 3, -2);
    TWO(hypot, 3, 4, 5);
    TWO(remainder, 8, 3, -1);
    TWO(pow, 2.5, 1.5, 3.952847075210474);
    TWO(pow, -2, 3, -8);
    const T one = opaque<T>(1), two = opaque<T>(2);
    BOTH(fma, 5, two, two, one);
    BOTH(ldexp, 16, two, 3);
    BOTH(scalbn, 0.25, two, -3);
    BOTH(scalbln, INFINITY, two, 1L << 40);
    EXPECT(nextafter(one, two) - 1 == (sizeof(T) == 4 ? FLT_EPSILON : (T)DBL_EPSILON));
    EXPECT(nextafterf(opaque(1.0f), 0) == 1 - FLT_EPSILON / 2);
    EXPECT(pow(-two, 2) == 4 && IS_NEAR(pow(-two, opaque(-3)), -0.125));
    EXPECT(IS_NEAR(EITHER(rhypot, 3, 2 * two), 0.2));
    EXPECT(IS_NEAR(EITHER(norm3d, one, two, two), 3));
    EXPECT(IS_NEAR(EITHER(norm3d, one * 0x1p100f, 0x1p101f, 0x1p101f), 0x3p100f));
    EXPECT(IS_NEAR(EITHER(rnorm3d, two, 3, 6), 1 / 7.0));
    EXPECT(IS_NEAR(EITHER(norm4d, one, two, two, 4), 5));
    EXPECT(IS_NEAR(EITHER(rnorm4d, one, two, two, 4), 0.2));
}

template <class T> __device__ void in_parts(int *out) {
    const T x = opaque<T>(-10.5), infinity = opaque<T>(INFINITY), none = opaque<T>(NAN);
    int whole = 0;
    T first = 0, second = 0;
    EXPECT(frexp(x, &whole) == (T)-0.65625f && whole == 4);
    EXPECT(modf(x, &first) == (T)-0.5f && first == -10);
    EXPECT(remquo(x, (T)4, &whole) == (T)1.5f && whole == -3);
    EXPECT(ilogb(x) == 3 && ilogb(x - x) == INT_MIN && ilogb(infinity) == INT_MAX);
    EXPECT(lrint(x) == -10 && llrint(x) == -10 && lround(x) == -11 && llround(x) == -11);
    sincos(opaque<T>(2.5), &first, &second);
    EXPECT(IS_NEAR(first, 0.5984721441039565) && IS_NEAR(second, -0.8011436155469337));
    sincospi(opaque<T>(0.375), &first, &second);
    EXPECT(IS_NEAR(first, 0.9238795325112867) && IS_NEAR(second, 0.3826834323650898));
    EXPECT(isfinite(x) && !isfinite(infinity) && isinf(-infinity) && !isinf(none));
    EXPECT(isnan(none) && !isnan(x) && signbit(x) && !signbit(infinity));
    EXPECT(abs(x) == (T)10.5f && min(x, none) == x && max(x, (T)1) == 1);
    EXPECT(erfinv(opaque<T>(1)) == infinity && isnan(erfinv(x)) && normcdfinv(opaque<T>(0.5)) == 0);
}

// On either side of where the method changes. The vendor promises fewer digits than of the rest.
#define IS_CLOSE(value, wanted) near<T>(value, wanted, sizeof(T) == 4 ? 2e-4f : 1e-10f)
#define BESSEL(name, ...)                                                                          \
    _Pragma("unroll 1") for (int i = 0; i < 4; i++) {                                              \
        const T wanted[] = {__VA_ARGS__};                                                          \
        EXPECT(IS_CLOSE(name(at[i]), wanted[i]));                                                  \
    }

template <class T> __device__ void of_bessel(int *out) {
    const T at[] = {opaque<T>(0x1p-20), 3, 9.5, 29};
    BESSEL(j0, 0.9999999999997726, -0.26005195490193345, -0.19392874768742235,
           -0.14784876468298405);
    BESSEL(j1, 4.768371582030708e-07, 0.3390589585259365, 0.16126443075752986,
           0.0069342045592652515);
    BESSEL(y0, -8.899228301212583, 0.3768500100127904, 0.17121062620272384, 0.009481159721833356);
    BESSEL(y1, -667544.2144345043, 0.3246744247918, 0.20317989938720768, 0.14803411911941652);
    BESSEL(cyl_bessel_i0, 1.0000000000002274, 4.8807925858650245, 1753.4809905273228,
           292520631785.69086);
    BESSEL(cyl_bessel_i1, 4.768371582031792e-07, 3.9533702174026093, 1658.4530777821342,
           287432108126.2548);
    EXPECT(IS_CLOSE(jn(3, -at[3]), -0.013524690018261825));
    EXPECT(IS_CLOSE(jn(40, at[3]), 0.00014188457713216028));
    EXPECT(IS_CLOSE(yn(5, at[1]), -1.9059459538286738));
    EXPECT(IS_CLOSE(j0(opaque<T>(0)), 1));
    EXPECT(y1(opaque<T>(0)) == -INFINITY);
    EXPECT(isnan(y0(-at[1])));
}

__device__ void of_floats(int *out) {
    const float x = opaque(0.75f), lanes[] = {x * 4, 4, 12};
    EXPECT(near(__cosf(x), 0.7316889f, 1e-4f));
    EXPECT(near(__sinf(x), 0.6816388f, 1e-4f));
    EXPECT(near(__tanf(x), 0.9315965f, 1e-4f));
    EXPECT(near(__expf(x), 2.117f, 1e-4f));
    EXPECT(near(__exp10f(x), 5.623413f, 1e-4f));
    EXPECT(near(__logf(x), -0.2876821f, 1e-4f));
    EXPECT(near(__log2f(x), -0.4150375f, 1e-4f));
    EXPECT(near(__log10f(x), -0.1249387f, 1e-4f));
    EXPECT(near(__tanhf(x), 0.635149f, 1e-4f));
    EXPECT(near(__powf(x, 2.5f), 0.4871393f, 1e-4f));
    EXPECT(near(__fdividef(3, x), 4, 1e-6f) && near(fdividef(3, x), 4, 1e-6f));
    EXPECT(__saturatef(x) == x && __saturatef(2 * x) == 1 && __saturatef(opaque(NAN)) == 0);
    EXPECT(near(normf(3, lanes), 13, 1e-6f) && near(rnormf(2, lanes), 0.2f, 1e-6f));
    float first, second;
    int whole;
    __sincosf(x, &first, &second);
    EXPECT(near(first, 0.6816388f, 1e-4f) && near(second, 0.7316889f, 1e-4f));
    sincosf(-x, &first, &second);
    EXPECT(near(first, -0.6816388f, 1e-6f) && near(second, 0.7316889f, 1e-6f));
    sincospif(2 * x, &first, &second);
    EXPECT(first == -1 && second == 0);
    EXPECT(frexpf(4 * x, &whole) == x && whole == 2 && modff(x + 2, &first) == x && first == 2);
    EXPECT(remquof(x + 2, 1, &whole) == -0.25f && whole == 3 && ilogbf(x) == -1);
    EXPECT(lrintf(x) == 1 && llrintf(-x) == -1 && lroundf(x - 0.25f) == 1 && llroundf(x) == 1);
    EXPECT(__isnanf(nanf("")) && __isinff(x * INFINITY) && __finitef(x) && __signbitf(-x));
}

__device__ void of_mixed_types(int *out) {
    HAS_TYPE(float, pow(1.0f, 2));
    HAS_TYPE(unsigned, min(1, 2U));
    HAS_TYPE(int, max((short)1, (char)2));
    const int three = opaque(3);
    EXPECT(min(-three, 2) == -3 && min(-three, 2U) == 2 && max(-three, 2U) == 0U - 3);
    EXPECT(min(-three * 1L, 2L) == -3 && max(three * 1UL, 1UL << 40) == 1UL << 40);
    EXPECT(min(-three * 1LL, 2LL) == -3 && max(three * 1ULL, ~0ULL) == ~0ULL);
    EXPECT(umin(-three, 2) == 2 && umax(three, 2) == 3 && llmin(-three, 2) == -3);
    EXPECT(llmax(-three, 2) == 2 && ullmin(-three, 2) == 2 && ullmax(three, 2) == 3);
    EXPECT(abs(-three) - 4 < 0 && labs(-three) == 3 && llabs(LLONG_MIN + three) == LLONG_MAX - 2);
    EXPECT(abs(-three * (1L << 40)) == 3L << 40 && abs(-three * (1LL << 40)) == 3LL << 40);
#ifdef HAS_DOUBLE
    HAS_TYPE(double, min(1.0f, 2.0));
    HAS_TYPE(double, pow(1.0, 2));
    const double lanes[] = {three * 1.0, 4, 12};
    EXPECT(near(norm(3, lanes), 13, 1e-15f) && near(rnorm(2, lanes), 0.2, 1e-15f));
    EXPECT(max(three * 1.0f, 3.1) == 3.1);
    EXPECT(__isnan(nan("")) && __isinf(three * HUGE_VAL) && __finite(1.0) && __signbit(-0.0));
#endif
}

template <class T> __device__ void of_type(int *out) {
    of_one_number<T>(out);
    of_several<T>(out);
    in_parts<T>(out);
    of_bessel<T>(out);
}

__global__ void alone(int *out, const int *) {
    of_type<float>(out);
#ifdef HAS_DOUBLE
    of_type<double>(out);
#endif
    of_floats(out);
    of_mixed_types(out);
}
