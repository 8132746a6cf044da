// Math on integers and on mixed types, as in sqrt(n) and pow(x, 2.0). nvcc has these overloads from
// the host's library. NVRTC lacks them, so this file is also a supplement for it. There it comes
// after the options' macros, so its own names are reserved ones.

// Mixed arguments are computed as float if one is a float and none a double. HIP has C++'s rule,
// under which an integer counts as a double.
#ifdef __HIPCC__
#define __CLCUDA_INTEGER_RANK 2
#else
#define __CLCUDA_INTEGER_RANK 0
#endif
template <class __T> struct __clcuda_number {};
#define __CLCUDA_NUMBER(__T, number)                                                               \
    template <> struct __clcuda_number<__T> {                                                      \
        enum { __rank = number };                                                                  \
    };
#define __CLCUDA_INTEGERS(__T)                                                                     \
    __CLCUDA_NUMBER(signed __T, __CLCUDA_INTEGER_RANK)                                             \
    __CLCUDA_NUMBER(unsigned __T, __CLCUDA_INTEGER_RANK)
__CLCUDA_NUMBER(bool, __CLCUDA_INTEGER_RANK);
__CLCUDA_NUMBER(char, __CLCUDA_INTEGER_RANK);
__CLCUDA_INTEGERS(char);
__CLCUDA_INTEGERS(short);
__CLCUDA_INTEGERS(int);
__CLCUDA_INTEGERS(long);
__CLCUDA_INTEGERS(long long);
__CLCUDA_NUMBER(float, 1);
__CLCUDA_NUMBER(double, 2);
#if defined(__CLCUDA_FP64__) || !defined(__CLCUDA_PARSER__)
template <int __Rank> struct __clcuda_real { typedef double __type; };
#else
template <int __Rank> struct __clcuda_real { typedef float __type; };
#endif
template <> struct __clcuda_real<1> { typedef float __type; };
#define __CLCUDA_REAL(__A, __B)                                                                    \
    typename __clcuda_real<(int)__clcuda_number<__A>::__rank |                                     \
                           (int)__clcuda_number<__B>::__rank>::__type

#define __CLCUDA_OF_ONE(name)                                                                      \
    template <class __T, class __Real = __CLCUDA_REAL(__T, double)>                                \
    __device__ __Real name(__T __x) {                                                              \
        return name((__Real)__x);                                                                  \
    }
#define __CLCUDA_OF_TWO(name)                                                                      \
    template <class __A, class __B, class __Real = __CLCUDA_REAL(__A, __B)>                        \
    __device__ __Real name(__A __x, __B __y) {                                                     \
        return name((__Real)__x, (__Real)__y);                                                     \
    }
#define __CLCUDA_OF_THREE(name)                                                                    \
    template <class __A, class __B, class __C,                                                     \
              int __rank = (int)__clcuda_number<__A>::__rank | (int)__clcuda_number<__B>::__rank | \
                           (int)__clcuda_number<__C>::__rank,                                      \
              class __Real = typename __clcuda_real<__rank>::__type>                               \
    __device__ __Real name(__A __x, __B __y, __C __z) {                                            \
        return name((__Real)__x, (__Real)__y, (__Real)__z);                                        \
    }
#define __CLCUDA_SCALING(name)                                                                     \
    template <class __T, class __Real = __CLCUDA_REAL(__T, __T)>                                   \
    __device__ __Real name(__T __x, int __n) {                                                     \
        return name((__Real)__x, __n);                                                             \
    }
#define __CLCUDA_TEST(name)                                                                        \
    template <class __T, int = __clcuda_number<__T>::__rank> __device__ bool name(__T __x) {       \
        return name((float)__x);                                                                   \
    }
#define __CLCUDA_CHOICE(name)                                                                      \
    template <class __A, class __B, class = __CLCUDA_REAL(__A, __B),                               \
              class __Common = decltype(__A() + __B())>                                            \
    __device__ __Common name(__A __x, __B __y) {                                                   \
        return name((__Common)__x, (__Common)__y);                                                 \
    }
#define __CLCUDA_PROMOTES(name, kind) __CLCUDA_##kind(name)

__CLCUDA_PROMOTES(acos, OF_ONE)
__CLCUDA_PROMOTES(acosh, OF_ONE)
__CLCUDA_PROMOTES(asin, OF_ONE)
__CLCUDA_PROMOTES(asinh, OF_ONE)
__CLCUDA_PROMOTES(atan, OF_ONE)
__CLCUDA_PROMOTES(atanh, OF_ONE)
__CLCUDA_PROMOTES(cbrt, OF_ONE)
__CLCUDA_PROMOTES(ceil, OF_ONE)
__CLCUDA_PROMOTES(cos, OF_ONE)
__CLCUDA_PROMOTES(cosh, OF_ONE)
__CLCUDA_PROMOTES(erf, OF_ONE)
__CLCUDA_PROMOTES(erfc, OF_ONE)
__CLCUDA_PROMOTES(exp, OF_ONE)
__CLCUDA_PROMOTES(exp2, OF_ONE)
__CLCUDA_PROMOTES(expm1, OF_ONE)
__CLCUDA_PROMOTES(fabs, OF_ONE)
__CLCUDA_PROMOTES(floor, OF_ONE)
__CLCUDA_PROMOTES(lgamma, OF_ONE)
__CLCUDA_PROMOTES(log, OF_ONE)
__CLCUDA_PROMOTES(log10, OF_ONE)
__CLCUDA_PROMOTES(log1p, OF_ONE)
__CLCUDA_PROMOTES(log2, OF_ONE)
__CLCUDA_PROMOTES(logb, OF_ONE)
__CLCUDA_PROMOTES(nearbyint, OF_ONE)
__CLCUDA_PROMOTES(rint, OF_ONE)
__CLCUDA_PROMOTES(round, OF_ONE)
__CLCUDA_PROMOTES(sin, OF_ONE)
__CLCUDA_PROMOTES(sinh, OF_ONE)
__CLCUDA_PROMOTES(sqrt, OF_ONE)
__CLCUDA_PROMOTES(tan, OF_ONE)
__CLCUDA_PROMOTES(tanh, OF_ONE)
__CLCUDA_PROMOTES(tgamma, OF_ONE)
__CLCUDA_PROMOTES(trunc, OF_ONE)
__CLCUDA_PROMOTES(atan2, OF_TWO)
__CLCUDA_PROMOTES(copysign, OF_TWO)
__CLCUDA_PROMOTES(fdim, OF_TWO)
__CLCUDA_PROMOTES(fmax, OF_TWO)
__CLCUDA_PROMOTES(fmin, OF_TWO)
__CLCUDA_PROMOTES(fmod, OF_TWO)
__CLCUDA_PROMOTES(hypot, OF_TWO)
__CLCUDA_PROMOTES(nextafter, OF_TWO)
__CLCUDA_PROMOTES(pow, OF_TWO)
__CLCUDA_PROMOTES(remainder, OF_TWO)
__CLCUDA_PROMOTES(fma, OF_THREE)
__CLCUDA_PROMOTES(ldexp, SCALING)
__CLCUDA_PROMOTES(scalbn, SCALING)
__CLCUDA_PROMOTES(isfinite, TEST)
__CLCUDA_PROMOTES(isinf, TEST)
__CLCUDA_PROMOTES(isnan, TEST)
__CLCUDA_PROMOTES(signbit, TEST)
__CLCUDA_PROMOTES(max, CHOICE)
__CLCUDA_PROMOTES(min, CHOICE)
#ifndef __HIPCC__ // which has no overloads of what C lacks
__CLCUDA_PROMOTES(cospi, OF_ONE)
__CLCUDA_PROMOTES(cyl_bessel_i0, OF_ONE)
__CLCUDA_PROMOTES(cyl_bessel_i1, OF_ONE)
__CLCUDA_PROMOTES(erfcinv, OF_ONE)
__CLCUDA_PROMOTES(erfcx, OF_ONE)
__CLCUDA_PROMOTES(erfinv, OF_ONE)
__CLCUDA_PROMOTES(exp10, OF_ONE)
__CLCUDA_PROMOTES(j0, OF_ONE)
__CLCUDA_PROMOTES(j1, OF_ONE)
__CLCUDA_PROMOTES(normcdf, OF_ONE)
__CLCUDA_PROMOTES(normcdfinv, OF_ONE)
__CLCUDA_PROMOTES(rcbrt, OF_ONE)
__CLCUDA_PROMOTES(rsqrt, OF_ONE)
__CLCUDA_PROMOTES(sinpi, OF_ONE)
__CLCUDA_PROMOTES(y0, OF_ONE)
__CLCUDA_PROMOTES(y1, OF_ONE)
#endif
