// The math functions that are made from others, or are quicker so than NVIDIA's own.

#ifndef __HIPCC_RTC__
// The arcsine of |x|, or where that is steep, half of its distance from a quarter turn. The
// polynomial is a minimax fit, good to half an ulp.
constexpr float cl_steep_sine = 0.57f;
CL_FUNCTION float cl_half_arc(float x) {
    const bool is_steep = ::fabsf(x) > cl_steep_sine;
    const float square = is_steep ? ::fmaf(::fabsf(x), -0.5f, 0.5f) : x * x;
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
    const float sine = is_steep ? root : ::fabsf(x);
    float sum = ::fmaf(0.0525364093f, square, 0.0175694264f);
    sum = ::fmaf(::fmaf(::fmaf(sum, square, 0.0469144731f), square, 0.0748297274f), square,
                 0.1666707545f);
    return ::fmaf(sine * square, sum, sine);
}
#endif

CL_FUNCTION double cl_asin(double x) {
    return ::asin(x);
}
CL_FUNCTION float cl_asin(float x) {
#ifdef __HIPCC_RTC__
    return ::asinf(x);
#else
    const float arc = cl_half_arc(x);
    return ::copysignf(::fabsf(x) > cl_steep_sine ? ::fmaf(arc, -2, 1.57079632679f) : arc, x);
#endif
}

CL_FUNCTION double cl_acos(double x) {
    return ::acos(x);
}
CL_FUNCTION float cl_acos(float x) {
#ifdef __HIPCC_RTC__
    return ::acosf(x);
#else
    const float arc = ::copysignf(cl_half_arc(x), x);
    return ::fabsf(x) > cl_steep_sine ? ::fmaf(arc, 2, x < 0 ? 3.14159265359f : 0)
                                      : 1.57079632679f - arc;
#endif
}

CL_FUNCTION double cl_hypot(double x, double y) {
    return ::hypot(x, y);
}
CL_FUNCTION float cl_hypot(float x, float y) {
#ifdef __HIPCC_RTC__
    return ::hypotf(x, y);
#else
    // Once scaled, the square is zero or far from the ends of the range, where one of Newton's
    // steps gives its root with no branch.
    const float larger = ::fmaxf(::fabsf(x), ::fabsf(y));
    const uint unit = cl_as<uint>(cl_fmin(cl_fmax(larger, 0x1p-126f), 0x1p126f)) & 0x7f800000;
    const float scale = cl_as<float>(0x7f000000 - unit);
    const float square = ::fmaf(x * scale, x * scale, y * scale * (y * scale));
    float inverse = ::fmaxf(square, 0x1p-100f);
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(inverse));
    const float guess = square * inverse;
    const float root = ::fmaf(::fmaf(-guess, guess, square), 0.5f * inverse, guess);
    return larger == CL_INFINITY ? larger : root * cl_as<float>(unit);
#endif
}

template <class T> CL_FUNCTION T cl_over_pi(T x) {
    return x / T(3.14159265358979323846);
}

template <class T> CL_FUNCTION T cl_acospi(T x) {
    return cl_over_pi(cl_acos(x));
}

template <class T> CL_FUNCTION T cl_asinpi(T x) {
    return cl_over_pi(cl_asin(x));
}

template <class T> CL_FUNCTION T cl_atanpi(T x) {
    return cl_over_pi(cl_atan(x));
}

template <class T> CL_FUNCTION T cl_atan2pi(T y, T x) {
    return cl_over_pi(cl_atan2(y, x));
}

template <class T> CL_FUNCTION T cl_tanpi(T x) {
    return cl_sinpi(x) / cl_cospi(x);
}

CL_FUNCTION float cl_sincos(float x, float *cosine) {
    float s, c;
    ::sincosf(x, &s, &c);
    return *cosine = c, s;
}
CL_FUNCTION double cl_sincos(double x, double *cosine) {
    double s, c;
    ::sincos(x, &s, &c);
    return *cosine = c, s;
}

template <class T> CL_FUNCTION T cl_fract(T x, T *whole) {
    const T below = *whole = cl_floor(x);
    if (x == 0 || !cl_isfinite(x))
        return cl_isinf(x) ? cl_copysign(T(0), x) : x;
    return cl_fmin(x - below, T(sizeof(T) == 4 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1));
}

template <class T> CL_FUNCTION T cl_modf(T x, T *whole) {
    const T part = *whole = cl_trunc(x);
    return cl_copysign(cl_isinf(x) ? T(0) : x - part, x);
}

template <class T> CL_FUNCTION T cl_frexp(T x, int *exponent) {
    int e = 0;
    const T fraction = sizeof(T) == 4 ? ::frexpf(x, &e) : ::frexp(double(x), &e);
    return *exponent = cl_isfinite(x) ? e : 0, fraction;
}

template <class T> CL_FUNCTION int cl_ilogb(T x) {
    constexpr int digits = sizeof(T) == 4 ? 23 : 52, bias = sizeof(T) == 4 ? 127 : 1023;
    const bool is_small = cl_fabs(x) < 1; // a denormal number is made normal
    const int field = int(cl_as<cl_unsigned<T>>(cl_fabs(is_small ? x * T(0x1p64) : x)) >> digits);
    const int exponent = field - (is_small ? bias + 64 : bias);
    return x == 0 ? -2147483647 - 1 : cl_isfinite(x) ? exponent : 2147483647;
}

template <class T> CL_FUNCTION T cl_lgamma_r(T x, int *sign) {
    const T below = cl_floor(x);
    if (x == 0 || (x < 0 && x == below) || x != x)
        *sign = x == 0 ? (cl_signbit(x) ? -1 : 1) : 0;
    else
        *sign = x < 0 && cl_fmod(below, T(2)) != 0 ? -1 : 1;
    return cl_lgamma(x);
}

template <class T> CL_FUNCTION T cl_maxmag(T x, T y) {
    return cl_fabs(x) > cl_fabs(y) ? x : cl_fabs(y) > cl_fabs(x) ? y : cl_fmax(x, y);
}

template <class T> CL_FUNCTION T cl_minmag(T x, T y) {
    return cl_fabs(x) < cl_fabs(y) ? x : cl_fabs(y) < cl_fabs(x) ? y : cl_fmin(x, y);
}

template <class T> CL_FUNCTION auto cl_nan(T code) {
    if constexpr (sizeof(T) == 4)
        return cl_as<float>(0x7fc00000U | uint(code));
    else
        return cl_as<double>(0x7ff8000000000000ULL | ulong(code));
}

template <class T> CL_FUNCTION T cl_pown(T x, int n) {
    // Beyond 2^24 a float would not hold n.
    return n < 1 << 24 && n > -(1 << 24) ? cl_pow(x, T(n)) : T(cl_pow(double(x), double(n)));
}

template <class T> CL_FUNCTION T cl_powr(T x, T y) {
    const bool undefined =
        !(x >= 0) || y != y || (y == 0 && (x == 0 || cl_isinf(x))) || (x == 1 && cl_isinf(y));
    return undefined ? T(CL_NAN) : cl_pow(cl_fabs(x), y);
}

CL_FUNCTION double cl_positive_root(double x, int n) {
    const double power = 1.0 / n, root = cl_pow(x, power);
    if (root == 0 || !cl_isfinite(root))
        return root;
    // This mends the rounding of 1 / n.
    return cl_fma(root, cl_log(x) * (cl_fma(-power, double(n), 1.0) * power), root);
}
// The whole part of the exponent over n is taken out exactly. What is left is so small that the
// hardware's logarithm and power keep OpenCL's bound.
CL_FUNCTION float cl_positive_root(float x, int n) {
    if (n == 1 || n == -1 || x == 0 || !cl_isfinite(x))
        return n > 0 ? x : 1 / x;
    int exponent;
    const float fraction = 2 * cl_frexp(x, &exponent), power = cl_native_divide(1, n);
    const int whole = int((exponent - 1) * power);
    const float rest = (float(exponent - 1 - whole * n) + cl_native_log2(fraction)) * power;
    return cl_native_exp2(rest) * cl_as<float>((whole + 127) << 23);
}
template <class T> CL_FUNCTION T cl_rootn(T x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0))
        return CL_NAN;
    const T root = cl_positive_root(cl_fabs(x), n);
    return n % 2 ? cl_copysign(root, x) : root;
}

template <class T> CL_FUNCTION T cl_remquo(T x, T y, int *quotient) {
    // OpenCL wants seven bits of the quotient, and the vendors give three.
    const T size = cl_fabs(y), reduced = cl_fmod(cl_fabs(x), size * 128);
    const T count = cl_rint(reduced / size - cl_remainder(reduced, size) / size);
    const int bits = count == count ? int(count) & 127 : 0;
    *quotient = cl_signbit(x) != cl_signbit(y) ? -bits : bits;
    return cl_remainder(x, y);
}
