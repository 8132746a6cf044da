// The math functions that are made from others.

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
    return x == 0 ? -2147483647 - 1 : cl_isfinite(x) ? int(cl_logb(x)) : 2147483647;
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

template <class T> CL_FUNCTION T cl_rootn(T x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0))
        return CL_NAN;
    const double size = cl_fabs(x), power = 1.0 / n;
    double root = cl_pow(size, power);
    if (sizeof(T) == 8 && root != 0 && cl_isfinite(root)) // mends the rounding of 1 / n
        root = cl_fma(root, cl_log(size) * (cl_fma(-power, double(n), 1.0) * power), root);
    return n % 2 ? cl_copysign(T(root), x) : T(root);
}

template <class T> CL_FUNCTION T cl_remquo(T x, T y, int *quotient) {
    // OpenCL wants seven bits of the quotient, and the vendors give three.
    const T size = cl_fabs(y), reduced = cl_fmod(cl_fabs(x), size * 128);
    const T count = cl_rint(reduced / size - cl_remainder(reduced, size) / size);
    const int bits = count == count ? int(count) & 127 : 0;
    *quotient = cl_signbit(x) != cl_signbit(y) ? -bits : bits;
    return cl_remainder(x, y);
}
