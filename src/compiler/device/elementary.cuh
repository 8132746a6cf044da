// The math functions where the vendor's own meets OpenCL's error bound and edge cases, or nearly.

#define CL_UNARY(name, vendors)                                                                    \
    CL_FUNCTION float name(float x) {                                                              \
        return ::vendors##f(x);                                                                    \
    }                                                                                              \
    CL_FUNCTION double name(double x) {                                                            \
        return ::vendors(x);                                                                       \
    }
CL_UNARY(cl_acosh, acosh);
CL_UNARY(cl_asinh, asinh);
CL_UNARY(cl_atan, atan);
CL_UNARY(cl_atanh, atanh);
CL_UNARY(cl_cbrt, cbrt);
CL_UNARY(cl_ceil, ceil);
CL_UNARY(cl_cos, cos);
CL_UNARY(cl_cosh, cosh);
CL_UNARY(cl_erf, erf);
CL_UNARY(cl_erfc, erfc);
CL_UNARY(cl_exp, exp);
CL_UNARY(cl_exp2, exp2);
CL_UNARY(cl_exp10, exp10);
CL_UNARY(cl_fabs, fabs);
CL_UNARY(cl_floor, floor);
CL_UNARY(cl_lgamma, lgamma);
CL_UNARY(cl_log, log);
CL_UNARY(cl_log2, log2);
CL_UNARY(cl_log10, log10);
CL_UNARY(cl_log1p, log1p);
CL_UNARY(cl_logb, logb);
CL_UNARY(cl_rint, rint);
CL_UNARY(cl_rsqrt, rsqrt);
CL_UNARY(cl_sin, sin);
CL_UNARY(cl_sinh, sinh);
CL_UNARY(cl_tan, tan);
CL_UNARY(cl_tanh, tanh);
CL_UNARY(cl_tgamma, tgamma);
CL_UNARY(cl_trunc, trunc);

#define CL_BINARY(name, vendors)                                                                   \
    CL_FUNCTION float name(float x, float y) {                                                     \
        return ::vendors##f(x, y);                                                                 \
    }                                                                                              \
    CL_FUNCTION double name(double x, double y) {                                                  \
        return ::vendors(x, y);                                                                    \
    }
CL_BINARY(cl_atan2, atan2);
CL_BINARY(cl_copysign, copysign);
CL_BINARY(cl_fdim, fdim);
CL_BINARY(cl_fmax, fmax);
CL_BINARY(cl_fmin, fmin);
CL_BINARY(cl_fmod, fmod);
CL_BINARY(cl_nextafter, nextafter);
CL_BINARY(cl_remainder, remainder);

CL_FUNCTION double cl_pow(double x, double y) {
    return ::pow(x, y);
}
CL_FUNCTION float cl_pow(float x, float y) {
#if CL_RELAXED_MATH && !defined(__HIPCC_RTC__) // NVIDIA's quick power takes no negative base
    const float size = y == 0 ? 1 : __powf(::fabsf(x), y);
    if (!(x < 0))
        return size;
    return ::truncf(y) != y ? CL_NAN : ::truncf(y / 2) != y / 2 ? -size : size;
#else
    return ::powf(x, y);
#endif
}

CL_FUNCTION double cl_sqrt(double x) {
    return ::sqrt(x);
}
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

template <class T> CL_FUNCTION T cl_round(T x) {
    const T whole = sizeof(T) == 4 ? T(::roundf(x)) : T(::round(double(x)));
#if defined(__AMDGCN__) && __clang_major__ < 18 // ROCm 5 loses the sign of a zero
    return cl_copysign(whole, x);
#else
    return whole;
#endif
}

template <class T> CL_FUNCTION T cl_expm1(T x) {
#ifdef __HIPCC_RTC__ // ROCm loses the sign of a zero
    if (x == 0)
        return x;
#endif
    return sizeof(T) == 4 ? T(::expm1f(x)) : T(::expm1(double(x)));
}

template <class T> CL_FUNCTION T cl_sinpi(T x) {
    const T sine = sizeof(T) == 4 ? T(::sinpif(x)) : T(::sinpi(double(x)));
#ifdef __HIPCC_RTC__ // OpenCL gives a zero the sign of x, and ROCm does not
    return sine == 0 ? cl_copysign(T(0), x) : sine;
#else
    return sine;
#endif
}

template <class T> CL_FUNCTION T cl_cospi(T x) {
    const T cosine = sizeof(T) == 4 ? T(::cospif(x)) : T(::cospi(double(x)));
#ifdef __HIPCC_RTC__ // OpenCL's zeros are positive, which also gives tanpi its signs
    return cosine + T(0);
#else
    return cosine;
#endif
}

CL_FUNCTION float cl_fma(float a, float b, float c) {
    return ::fmaf(a, b, c);
}
CL_FUNCTION double cl_fma(double a, double b, double c) {
    return ::fma(a, b, c);
}

template <class T> CL_FUNCTION T cl_mad(T a, T b, T c) {
    return cl_fma(a, b, c);
}

CL_FUNCTION float cl_ldexp(float x, int n) {
    return ::ldexpf(x, n);
}
CL_FUNCTION double cl_ldexp(double x, int n) {
    return ::ldexp(x, n);
}
