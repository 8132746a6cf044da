// The math and common functions. Where the vendor's function meets OpenCL's error bound and edge
// cases, it is used as it is.

//@ acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tgamma trunc : each float G(G)
CL_FUNCTION float cl_NAME(float x) { return ::NAMEf(x); }
CL_FUNCTION double cl_NAME(double x) { return ::NAME(x); }

//@ atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder : each float G(G,G)
CL_FUNCTION float cl_NAME(float x, float y) { return ::NAMEf(x, y); }
CL_FUNCTION double cl_NAME(double x, double y) { return ::NAME(x, y); }

//@ fma : each float G(G,G,G)
CL_FUNCTION float cl_fma(float a, float b, float c) { return ::fmaf(a, b, c); }
CL_FUNCTION double cl_fma(double a, double b, double c) { return ::fma(a, b, c); }

//@ mad : each float G(G,G,G)
template <class T> CL_FUNCTION T cl_mad(T a, T b, T c) { return cl_fma(a, b, c); }

//@ ldexp : each float G(G,I)
CL_FUNCTION float cl_ldexp(float x, int n) { return ::ldexpf(x, n); }
CL_FUNCTION double cl_ldexp(double x, int n) { return ::ldexp(x, n); }

//@ over_pi
template <class T> CL_FUNCTION T cl_over_pi(T x) { return x / T(3.14159265358979323846); }

//@ acospi : each float G(G)
template <class T> CL_FUNCTION T cl_acospi(T x) { return cl_over_pi(cl_acos(x)); }

//@ asinpi : each float G(G)
template <class T> CL_FUNCTION T cl_asinpi(T x) { return cl_over_pi(cl_asin(x)); }

//@ atanpi : each float G(G)
template <class T> CL_FUNCTION T cl_atanpi(T x) { return cl_over_pi(cl_atan(x)); }

//@ atan2pi : each float G(G,G)
template <class T> CL_FUNCTION T cl_atan2pi(T y, T x) { return cl_over_pi(cl_atan2(y, x)); }

//@ tanpi : each float G(G)
template <class T> CL_FUNCTION T cl_tanpi(T x) { return cl_sinpi(x) / cl_cospi(x); }

//@ sincos : each float G(G,*G)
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

//@ fract : each float G(G,*G)
template <class T> CL_FUNCTION T cl_fract(T x, T *whole) {
    const T below = *whole = cl_floor(x);
    if (x == 0 || !cl_isfinite(x))
        return cl_isinf(x) ? cl_copysign(T(0), x) : x;
    return cl_fmin(x - below, T(sizeof(T) == 4 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1));
}

//@ modf : each float G(G,*G)
template <class T> CL_FUNCTION T cl_modf(T x, T *whole) {
    const T part = *whole = cl_trunc(x);
    return cl_copysign(cl_isinf(x) ? T(0) : x - part, x);
}

//@ frexp : each float G(G,*I)
template <class T> CL_FUNCTION T cl_frexp(T x, int *exponent) {
    int e = 0;
    const T fraction = sizeof(T) == 4 ? ::frexpf(x, &e) : ::frexp(double(x), &e);
    return *exponent = cl_isfinite(x) ? e : 0, fraction;
}

//@ ilogb : each float I(G)
template <class T> CL_FUNCTION int cl_ilogb(T x) {
    return x == 0 ? -2147483647 - 1 : cl_isfinite(x) ? int(cl_logb(x)) : 2147483647;
}

//@ lgamma_r : each float G(G,*I)
template <class T> CL_FUNCTION T cl_lgamma_r(T x, int *sign) {
    const T below = cl_floor(x);
    if (x == 0 || (x < 0 && x == below) || x != x)
        *sign = x == 0 ? (cl_signbit(x) ? -1 : 1) : 0;
    else
        *sign = x < 0 && cl_fmod(below, T(2)) != 0 ? -1 : 1;
    return cl_lgamma(x);
}

//@ maxmag : each float G(G,G)
template <class T> CL_FUNCTION T cl_maxmag(T x, T y) {
    return cl_fabs(x) > cl_fabs(y) ? x : cl_fabs(y) > cl_fabs(x) ? y : cl_fmax(x, y);
}

//@ minmag : each float G(G,G)
template <class T> CL_FUNCTION T cl_minmag(T x, T y) {
    return cl_fabs(x) < cl_fabs(y) ? x : cl_fabs(y) < cl_fabs(x) ? y : cl_fmin(x, y);
}

//@ nan : each wide F(G)
template <class T> CL_FUNCTION auto cl_nan(T code) {
    if constexpr (sizeof(T) == 4)
        return cl_as<float>(0x7fc00000U | uint(code));
    else
        return cl_as<double>(0x7ff8000000000000ULL | ulong(code));
}

//@ pown : each float G(G,I)
template <class T> CL_FUNCTION T cl_pown(T x, int n) {
    // Beyond 2^24 a float would not hold n.
    return n < 1 << 24 && n > -(1 << 24) ? cl_pow(x, T(n)) : T(cl_pow(double(x), double(n)));
}

//@ powr : each float G(G,G)
template <class T> CL_FUNCTION T cl_powr(T x, T y) {
    const bool undefined =
        !(x >= 0) || y != y || (y == 0 && (x == 0 || cl_isinf(x))) || (x == 1 && cl_isinf(y));
    return undefined ? T(CL_NAN) : cl_pow(cl_fabs(x), y);
}

//@ rootn : each float G(G,I)
template <class T> CL_FUNCTION T cl_rootn(T x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0))
        return CL_NAN;
    const double size = cl_fabs(x), power = 1.0 / n;
    double root = cl_pow(size, power);
    if (sizeof(T) == 8 && root != 0 && cl_isfinite(root)) // mends the rounding of 1 / n
        root = cl_fma(root, cl_log(size) * (cl_fma(-power, double(n), 1.0) * power), root);
    return n % 2 ? cl_copysign(T(root), x) : T(root);
}

//@ remquo : each float G(G,G,*I)
template <class T> CL_FUNCTION T cl_remquo(T x, T y, int *quotient) {
    // OpenCL wants seven bits of the quotient, and the vendors give three.
    const T size = cl_fabs(y), reduced = cl_fmod(cl_fabs(x), size * 128);
    const T count = cl_rint(reduced / size - cl_remainder(reduced, size) / size);
    const int bits = count == count ? int(count) & 127 : 0;
    *quotient = cl_signbit(x) != cl_signbit(y) ? -bits : bits;
    return cl_remainder(x, y);
}

//@ half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_rsqrt half_sin half_sqrt half_tan native_exp2 native_rsqrt : each single G(G)
CL_FUNCTION float cl_NAME(float x) { return ::STEMf(x); }

//@ native_cos native_exp native_exp10 native_log native_log2 native_log10 native_sin native_tan : each single G(G)
CL_FUNCTION float cl_NAME(float x) { return __STEMf(x); }

//@ native_sqrt : each single G(G)
CL_FUNCTION float cl_native_sqrt(float x) {
#ifdef __HIPCC_RTC__
    return __builtin_amdgcn_sqrtf(x);
#else
    asm("sqrt.approx.f32 %0, %0;" : "+f"(x));
    return x;
#endif
}

//@ native_divide half_divide : each single G(G,G)
CL_FUNCTION float cl_NAME(float x, float y) { return __fdividef(x, y); }

//@ native_recip half_recip : each single G(G)
CL_FUNCTION float cl_NAME(float x) { return __fdividef(1, x); }

//@ native_powr : each single G(G,G)
CL_FUNCTION float cl_native_powr(float x, float y) { return __powf(x, y); }

//@ half_powr : each single G(G,G)
CL_FUNCTION float cl_half_powr(float x, float y) { return cl_powr(x, y); }

//@ min : each number G(G,G)
template <class T> CL_FUNCTION T cl_min(T x, T y) { return y < x ? y : x; }
CL_FUNCTION float cl_min(float x, float y) { return ::fminf(x, y); }
CL_FUNCTION double cl_min(double x, double y) { return ::fmin(x, y); }

//@ max : each number G(G,G)
template <class T> CL_FUNCTION T cl_max(T x, T y) { return x < y ? y : x; }
CL_FUNCTION float cl_max(float x, float y) { return ::fmaxf(x, y); }
CL_FUNCTION double cl_max(double x, double y) { return ::fmax(x, y); }

//@ clamp : each number G(G,G,G)
template <class T> CL_FUNCTION T cl_clamp(T x, T low, T high) {
    return cl_min(cl_max(x, low), high);
}

//@ degrees : each float G(G)
template <class T> CL_FUNCTION T cl_degrees(T x) { return x * T(57.29577951308232087680); }

//@ radians : each float G(G)
template <class T> CL_FUNCTION T cl_radians(T x) { return x * T(0.01745329251994329577); }

//@ mix : each float G(G,G,G)
template <class T> CL_FUNCTION T cl_mix(T x, T y, T a) { return x + (y - x) * a; }

//@ step : each float G(G,G)
template <class T> CL_FUNCTION T cl_step(T edge, T x) { return x < edge ? 0 : 1; }

//@ smoothstep : each float G(G,G,G)
template <class T> CL_FUNCTION T cl_smoothstep(T low, T high, T x) {
    const T t = cl_clamp((x - low) / (high - low), T(0), T(1));
    return t * t * (3 - 2 * t);
}

//@ sign : each float G(G)
template <class T> CL_FUNCTION T cl_sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }
