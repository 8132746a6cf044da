// The math and common functions. Where the vendor's function meets OpenCL's error bound and edge
// cases, it is used as it is.

//@ acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh tan tanh tgamma trunc : each float G(G)
CL_FUNCTION float cl_NAME(float x) { return ::NAMEf(x); }
CL_FUNCTION double cl_NAME(double x) { return ::NAME(x); }

//@ atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder : each float G(G,G)
CL_FUNCTION float cl_NAME(float x, float y) { return ::NAMEf(x, y); }
CL_FUNCTION double cl_NAME(double x, double y) { return ::NAME(x, y); }

//@ sqrt : each float G(G)
CL_FUNCTION double cl_sqrt(double x) { return ::sqrt(x); }
CL_FUNCTION float cl_sqrt(float x) {
#if defined(__AMDGCN__) && __clang_major__ < 18 && !defined(__FAST_MATH__)
    // ROCm 5 gives the hardware's root, which may be an ulp off and takes no denormals. The sign of
    // each residual says on which side of a midpoint the true root lies.
    const bool is_tiny = x < 0x1p-64f;
    const float square = is_tiny ? x * 0x1p64f : x, near = __builtin_amdgcn_sqrtf(square);
    const float below = __int_as_float(__float_as_int(near) - 1),
                above = __int_as_float(__float_as_int(near) + 1);
    const float root = ::fmaf(-below, near, square) <= 0  ? below
                       : ::fmaf(-above, near, square) > 0 ? above
                                                          : near;
    return is_tiny ? root * 0x1p-32f : root;
#else
    return ::sqrtf(x);
#endif
}

//@ sinpi : each float G(G)
template <class T> CL_FUNCTION T cl_sinpi(T x) {
    const T sine = sizeof(T) == 4 ? T(::sinpif(x)) : T(::sinpi(double(x)));
#ifdef __HIPCC_RTC__ // OpenCL gives a zero the sign of x, and ROCm does not
    return sine == 0 ? cl_copysign(T(0), x) : sine;
#else
    return sine;
#endif
}

//@ cospi : each float G(G)
template <class T> CL_FUNCTION T cl_cospi(T x) {
    const T cosine = sizeof(T) == 4 ? T(::cospif(x)) : T(::cospi(double(x)));
#ifdef __HIPCC_RTC__ // OpenCL's zeros are positive, which also gives tanpi its signs
    return cosine + T(0);
#else
    return cosine;
#endif
}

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

//@ native_exp2 : each single G(G)
CL_FUNCTION float cl_native_exp2(float x) {
#ifdef __AMDGCN__
#if __has_builtin(__builtin_amdgcn_exp2f)
    return __builtin_amdgcn_exp2f(x);
#else // ROCm 5 lacks that, and makes one instruction of this
    return __builtin_exp2f(x);
#endif
#else
    return ::exp2f(x);
#endif
}

//@ native_log2 : each single G(G)
CL_FUNCTION float cl_native_log2(float x) { return __log2f(x); }

//@ native_log native_log10 : each single G(G)
CL_FUNCTION float cl_NAME(float x) {
#ifdef __AMDGCN__
    return cl_native_log2(x) * __builtin_STEMf(2);
#else
    return __STEMf(x);
#endif
}

//@ native_cos native_exp native_exp10 native_sin : each single G(G)
CL_FUNCTION float cl_NAME(float x) { return __STEMf(x); }

//@ native_tan : each single G(G)
CL_FUNCTION float cl_native_tan(float x) {
#ifdef __AMDGCN__
    return __sinf(x) * __builtin_amdgcn_rcpf(__cosf(x));
#else
    return __tanf(x);
#endif
}

//@ native_sqrt : each single G(G)
CL_FUNCTION float cl_native_sqrt(float x) {
#ifdef __HIPCC_RTC__
    return __builtin_amdgcn_sqrtf(x);
#else
    asm("sqrt.approx.f32 %0, %0;" : "+f"(x));
    return x;
#endif
}

//@ native_rsqrt : each single G(G)
CL_FUNCTION float cl_native_rsqrt(float x) {
#ifdef __AMDGCN__
    return __builtin_amdgcn_rsqf(x);
#else
    return ::rsqrtf(x);
#endif
}

//@ native_divide : each single G(G,G)
CL_FUNCTION float cl_native_divide(float x, float y) {
#ifdef __AMDGCN__
    return x * __builtin_amdgcn_rcpf(y);
#else
    return __fdividef(x, y);
#endif
}

//@ native_recip half_recip : each single G(G)
CL_FUNCTION float cl_NAME(float x) { return cl_native_divide(1, x); }

//@ native_powr : each single G(G,G)
CL_FUNCTION float cl_native_powr(float x, float y) {
#ifdef __AMDGCN__
    return cl_native_exp2(y * cl_native_log2(x));
#else
    return __powf(x, y);
#endif
}

//@ half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_rsqrt half_sqrt : each single G(G)
// Needs cl_native_exp, cl_native_exp2, cl_native_exp10, cl_native_log, cl_native_log2,
// cl_native_log10, cl_native_rsqrt and cl_native_sqrt.
CL_FUNCTION float cl_NAME(float x) {
#ifdef __AMDGCN__ // its instructions meet the bound at every normal number
    return cl_native_STEM(x);
#else
    return ::STEMf(x);
#endif
}

//@ half_cos half_sin half_tan : each single G(G)
CL_FUNCTION float cl_NAME(float x) { return ::STEMf(x); }

//@ half_divide : each single G(G,G)
CL_FUNCTION float cl_half_divide(float x, float y) {
#ifdef __AMDGCN__ // the reciprocal of a huge y would be flushed to zero
    const float scale = ::fabsf(y) > 0x1p96f ? 0x1p-32f : 1.0f;
    return cl_native_divide(x, y * scale) * scale;
#else
    return cl_native_divide(x, y);
#endif
}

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
