// C's math with C++'s overloads, and CUDA's additions to it. cuda_promotions.cu has those for
// arguments of other types.

// Each of these defines NAMEf and the overloads of NAME, from an expression of x, or of x and y.
#define __CLCUDA_UNARY(name, single, wide)                                                         \
    float name##f(float x) __CLCUDA_OWN(single);                                                   \
    float name(float x) __CLCUDA_IS(name##f(x));                                                   \
    double name(double x) __CLCUDA_OWN(wide)
#define __CLCUDA_BINARY(name, single, wide)                                                        \
    float name##f(float x, float y) __CLCUDA_OWN(single);                                          \
    float name(float x, float y) __CLCUDA_IS(name##f(x, y));                                       \
    double name(double x, double y) __CLCUDA_OWN(wide)
#ifdef __HIPCC__ // which has no overloads of what C lacks
#define __CLCUDA_ADDED(name, value)                                                                \
    float name##f(float x) __CLCUDA_OWN(value);                                                    \
    double name(double x) __CLCUDA_OWN(value)
#else
#define __CLCUDA_ADDED(name, value) __CLCUDA_UNARY(name, value, value)
#endif

#ifdef __CLCUDA_NATIVE_MATH__
#define __CLCUDA_QUICK(name) __opencl_native_##name
#else
#define __CLCUDA_QUICK(name) __opencl_##name
#endif
#ifdef __CLCUDA_FAST_MATH__
#define __CLCUDA_EITHER(name) __##name##f
#else
#define __CLCUDA_EITHER(name) __opencl_##name
#endif

// ---- The quick intrinsics ----

float __cosf(float x) __CLCUDA_OWN(__CLCUDA_QUICK(cos)(x));
float __sinf(float x) __CLCUDA_OWN(__CLCUDA_QUICK(sin)(x));
float __tanf(float x) __CLCUDA_OWN(__CLCUDA_QUICK(tan)(x));
float __expf(float x) __CLCUDA_OWN(__CLCUDA_QUICK(exp)(x));
float __exp10f(float x) __CLCUDA_OWN(__CLCUDA_QUICK(exp10)(x));
float __logf(float x) __CLCUDA_OWN(__CLCUDA_QUICK(log)(x));
float __log2f(float x) __CLCUDA_OWN(__CLCUDA_QUICK(log2)(x));
float __log10f(float x) __CLCUDA_OWN(__CLCUDA_QUICK(log10)(x));
float __tanhf(float x) __CLCUDA_OWN(__opencl_tanh(x));
float __powf(float x, float y) __CLCUDA_OWN(__CLCUDA_QUICK(exp2)(y *__log2f(x)));
void __sincosf(float x, float *sine, float *cosine)
    __CLCUDA_IS((void)(*sine = __sinf(x), *cosine = __cosf(x)));
float __saturatef(float x) __CLCUDA_OWN(__opencl_fmin(__opencl_fmax(x, 0.0f), 1.0f));
#ifdef __CLCUDA_NATIVE_MATH__
float __fdividef(float x, float y) __CLCUDA_OWN(__opencl_native_divide(x, y));
#else
float __fdividef(float x, float y) __CLCUDA_OWN(x / y);
#endif
float fdividef(float x, float y) __CLCUDA_OWN(x / y);

// ---- C's functions ----

#define __CLCUDA_SAME(name) __CLCUDA_UNARY(name, __opencl_##name(x), __opencl_##name(x))
__CLCUDA_SAME(acos);
__CLCUDA_SAME(acosh);
__CLCUDA_SAME(asin);
__CLCUDA_SAME(asinh);
__CLCUDA_SAME(atan);
__CLCUDA_SAME(atanh);
__CLCUDA_SAME(cbrt);
__CLCUDA_SAME(ceil);
__CLCUDA_SAME(cosh);
__CLCUDA_SAME(erf);
__CLCUDA_SAME(erfc);
__CLCUDA_SAME(exp2);
__CLCUDA_SAME(expm1);
__CLCUDA_SAME(fabs);
__CLCUDA_SAME(floor);
__CLCUDA_SAME(lgamma);
__CLCUDA_SAME(log1p);
__CLCUDA_SAME(logb);
__CLCUDA_SAME(rint);
__CLCUDA_SAME(round);
__CLCUDA_SAME(sinh);
__CLCUDA_SAME(sqrt);
__CLCUDA_SAME(tanh);
__CLCUDA_SAME(tgamma);
__CLCUDA_SAME(trunc);
__CLCUDA_UNARY(nearbyint, __opencl_rint(x), __opencl_rint(x));

#define __CLCUDA_HASTENED(name) __CLCUDA_UNARY(name, __CLCUDA_EITHER(name)(x), __opencl_##name(x))
__CLCUDA_HASTENED(cos);
__CLCUDA_HASTENED(sin);
__CLCUDA_HASTENED(tan);
__CLCUDA_HASTENED(exp);
__CLCUDA_HASTENED(log);
__CLCUDA_HASTENED(log2);
__CLCUDA_HASTENED(log10);

#define __CLCUDA_SAME2(name) __CLCUDA_BINARY(name, __opencl_##name(x, y), __opencl_##name(x, y))
__CLCUDA_SAME2(atan2);
__CLCUDA_SAME2(copysign);
__CLCUDA_SAME2(fdim);
__CLCUDA_SAME2(fmax);
__CLCUDA_SAME2(fmin);
__CLCUDA_SAME2(fmod);
__CLCUDA_SAME2(hypot);
__CLCUDA_SAME2(nextafter);
__CLCUDA_SAME2(remainder);
__CLCUDA_BINARY(pow, __CLCUDA_EITHER(pow)(x, y), __opencl_pow(x, y));

// A square is common, and no driver makes a product of it.
template <class T> T __clcuda_power(T x, int n) __CLCUDA_IS(n == 2 ? x * x : __opencl_pown(x, n));
float pow(float x, int n) __CLCUDA_OWN(__clcuda_power(x, n));
double pow(double x, int n) __CLCUDA_OWN(__clcuda_power(x, n));

float fmaf(float a, float b, float c) __CLCUDA_OWN(__opencl_fma(a, b, c));
float fma(float a, float b, float c) __CLCUDA_IS(fmaf(a, b, c));
double fma(double a, double b, double c) __CLCUDA_OWN(__opencl_fma(a, b, c));

// Drivers differ on the exponent of what has none, and give more of a quotient than CUDA's 3 bits.
template <class T> T __clcuda_frexp(T x, int *exponent) {
    int found;
    const T fraction = __opencl_frexp(x, &found);
    *exponent = __opencl_isfinite(x) ? found : 0;
    return fraction;
}
template <class T> T __clcuda_remquo(T x, T y, int *quotient) {
    int found;
    const T rest = __opencl_remquo(x, y, &found);
    *quotient = found % 8;
    return rest;
}
template <class T>
int __clcuda_ilogb(T x) __CLCUDA_IS(x == 0 || x != x ? -0x7fffffff - 1 : __opencl_ilogb(x));

#define __CLCUDA_PARTS(T, suffix)                                                                  \
    T ldexp##suffix(T x, int n) __CLCUDA_OWN(__opencl_ldexp(x, n));                                \
    T scalbn##suffix(T x, int n) __CLCUDA_OWN(__opencl_ldexp(x, n));                               \
    T scalbln##suffix(T x, long n)                                                                 \
        __CLCUDA_OWN(__opencl_ldexp(x, (int)__opencl_clamp(n, -9999L, 9999L)));                    \
    T frexp##suffix(T x, int *exponent) __CLCUDA_OWN(__clcuda_frexp(x, exponent));                 \
    T modf##suffix(T x, T *whole) __CLCUDA_OWN(__opencl_modf(x, whole));                           \
    T remquo##suffix(T x, T y, int *quotient) __CLCUDA_OWN(__clcuda_remquo(x, y, quotient));       \
    int ilogb##suffix(T x) __CLCUDA_OWN(__clcuda_ilogb(x));                                        \
    long lrint##suffix(T x) __CLCUDA_OWN(__opencl_convert_long_sat(__opencl_rint(x)));             \
    long lround##suffix(T x) __CLCUDA_OWN(__opencl_convert_long_sat(__opencl_round(x)));           \
    long long llrint##suffix(T x) __CLCUDA_IS(lrint##suffix(x));                                   \
    long long llround##suffix(T x) __CLCUDA_IS(lround##suffix(x))
__CLCUDA_PARTS(float, f);
__CLCUDA_PARTS(double, );
float ldexp(float x, int n) __CLCUDA_IS(ldexpf(x, n));
float scalbn(float x, int n) __CLCUDA_IS(scalbnf(x, n));
float scalbln(float x, long n) __CLCUDA_IS(scalblnf(x, n));
float frexp(float x, int *exponent) __CLCUDA_IS(frexpf(x, exponent));
float modf(float x, float *whole) __CLCUDA_IS(modff(x, whole));
float remquo(float x, float y, int *quotient) __CLCUDA_IS(remquof(x, y, quotient));
int ilogb(float x) __CLCUDA_IS(ilogbf(x));
long lrint(float x) __CLCUDA_IS(lrintf(x));
long lround(float x) __CLCUDA_IS(lroundf(x));
long long llrint(float x) __CLCUDA_IS(lrintf(x));
long long llround(float x) __CLCUDA_IS(lroundf(x));
float nanf(const char *) __CLCUDA_IS(__builtin_nanf(""));
double nan(const char *) __CLCUDA_IS(__builtin_nan(""));

#define __CLCUDA_CLASS(name, old)                                                                  \
    bool name(float x) __CLCUDA_IS(__opencl_##name(x) != 0);                                       \
    bool name(double x) __CLCUDA_IS(__opencl_##name(x) != 0);                                      \
    int old##f(float x) __CLCUDA_IS(name(x));                                                      \
    int old(double x) __CLCUDA_IS(name(x))
__CLCUDA_CLASS(isfinite, __finite);
__CLCUDA_CLASS(isinf, __isinf);
__CLCUDA_CLASS(isnan, __isnan);
__CLCUDA_CLASS(signbit, __signbit);

// ---- CUDA's additions ----

#ifdef __HIPCC__
__CLCUDA_ADDED(exp10, __opencl_exp10(x));
#else
__CLCUDA_HASTENED(exp10);
#endif
__CLCUDA_ADDED(rsqrt, __opencl_rsqrt(x));
__CLCUDA_ADDED(rcbrt, 1 / __opencl_cbrt(x));
__CLCUDA_ADDED(sinpi, __opencl_sinpi(x));
__CLCUDA_ADDED(cospi, __opencl_cospi(x));
__CLCUDA_ADDED(erfcx, __clcuda_erfcx(x));
__CLCUDA_ADDED(erfinv, __clcuda_erfinv(x));
__CLCUDA_ADDED(erfcinv, __clcuda_erfcinv(x));
__CLCUDA_ADDED(normcdf, __clcuda_normcdf(x));
__CLCUDA_ADDED(normcdfinv, __clcuda_normcdfinv(x));
__CLCUDA_ADDED(j0, __clcuda_bessel_j(0, x));
__CLCUDA_ADDED(j1, __clcuda_bessel_j(1, x));
__CLCUDA_ADDED(y0, __clcuda_bessel_y(0, x));
__CLCUDA_ADDED(y1, __clcuda_bessel_y(1, x));
__CLCUDA_ADDED(cyl_bessel_i0, __clcuda_bessel_i(0, x));
__CLCUDA_ADDED(cyl_bessel_i1, __clcuda_bessel_i(1, x));
#define __CLCUDA_OF_ORDER(name, value)                                                             \
    float name##f(int n, float x) __CLCUDA_OWN(value);                                             \
    float name(int n, float x) __CLCUDA_IS(name##f(n, x));                                         \
    double name(int n, double x) __CLCUDA_OWN(value)
__CLCUDA_OF_ORDER(jn, __clcuda_bessel_j(n, x));
__CLCUDA_OF_ORDER(yn, __clcuda_bessel_y(n, x));

template <class T> void __clcuda_sincos(T x, T *sine, T *cosine) {
    T second;
    *sine = __opencl_sincos(x, &second);
    *cosine = second;
}
#ifdef __CLCUDA_FAST_MATH__
void sincosf(float x, float *sine, float *cosine) __CLCUDA_OWN(__sincosf(x, sine, cosine));
#else
void sincosf(float x, float *sine, float *cosine) __CLCUDA_OWN(__clcuda_sincos(x, sine, cosine));
#endif
void sincos(double x, double *sine, double *cosine) __CLCUDA_OWN(__clcuda_sincos(x, sine, cosine));
void sincos(float x, float *sine, float *cosine) __CLCUDA_IS(sincosf(x, sine, cosine));

#define __CLCUDA_GEOMETRY(T, suffix)                                                               \
    void sincospi##suffix(T x, T *sine, T *cosine)                                                 \
        __CLCUDA_OWN((void)(*sine = sinpi(x), *cosine = cospi(x)));                                \
    T rhypot##suffix(T x, T y) __CLCUDA_OWN(1 / hypot(x, y));                                      \
    T norm3d##suffix(T x, T y, T z) __CLCUDA_OWN(__clcuda_length(x, y, z, (T)0));                  \
    T rnorm3d##suffix(T x, T y, T z) __CLCUDA_OWN(1 / __clcuda_length(x, y, z, (T)0));             \
    T norm4d##suffix(T x, T y, T z, T w) __CLCUDA_OWN(__clcuda_length(x, y, z, w));                \
    T rnorm4d##suffix(T x, T y, T z, T w) __CLCUDA_OWN(1 / __clcuda_length(x, y, z, w));           \
    T norm##suffix(int count, const T *lanes) __CLCUDA_OWN(__clcuda_length(count, lanes));         \
    T rnorm##suffix(int count, const T *lanes) __CLCUDA_OWN(1 / __clcuda_length(count, lanes))
__CLCUDA_GEOMETRY(float, f);
__CLCUDA_GEOMETRY(double, );
void sincospi(float x, float *sine, float *cosine) __CLCUDA_IS(sincospif(x, sine, cosine));

// ---- Of integers too ----

#define __CLCUDA_ORDER(T, least, most)                                                             \
    T min(T x, T y) __CLCUDA_IS(least(x, y));                                                      \
    T max(T x, T y) __CLCUDA_IS(most(x, y))
__CLCUDA_ORDER(int, __opencl_min, __opencl_max);
__CLCUDA_ORDER(unsigned, __opencl_min, __opencl_max);
__CLCUDA_ORDER(long, __opencl_min, __opencl_max);
__CLCUDA_ORDER(unsigned long, __opencl_min, __opencl_max);
__CLCUDA_ORDER(long long, __opencl_min, __opencl_max);
__CLCUDA_ORDER(unsigned long long, __opencl_min, __opencl_max);
__CLCUDA_ORDER(float, fminf, fmaxf);
__CLCUDA_ORDER(double, fmin, fmax);
#define __CLCUDA_MIXED(name)                                                                       \
    unsigned name(unsigned x, int y) __CLCUDA_IS(name(x, (unsigned)y)); /* for an enumerator */    \
    unsigned name(int x, unsigned y) __CLCUDA_IS(name((unsigned)x, y))
__CLCUDA_MIXED(min);
__CLCUDA_MIXED(max);
unsigned umin(unsigned x, unsigned y) __CLCUDA_IS(min(x, y));
unsigned umax(unsigned x, unsigned y) __CLCUDA_IS(max(x, y));
long long llmin(long long x, long long y) __CLCUDA_IS(min(x, y));
long long llmax(long long x, long long y) __CLCUDA_IS(max(x, y));
unsigned long long ullmin(unsigned long long x, unsigned long long y) __CLCUDA_IS(min(x, y));
unsigned long long ullmax(unsigned long long x, unsigned long long y) __CLCUDA_IS(max(x, y));

int abs(int x) __CLCUDA_IS(__opencl_abs(x));
long abs(long x) __CLCUDA_IS(__opencl_abs(x));
long long abs(long long x) __CLCUDA_IS(__opencl_abs(x));
float abs(float x) __CLCUDA_IS(fabsf(x));
double abs(double x) __CLCUDA_IS(fabs(x));
long labs(long x) __CLCUDA_IS(abs(x));
long long llabs(long long x) __CLCUDA_IS(abs(x));
