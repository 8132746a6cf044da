// What <cmath> has beyond <math.h>.
namespace std {
#define CLCUDA_PAIR(name)                                                                          \
    using ::name;                                                                                  \
    using ::name##f;
#define CLCUDA_IN_STD(a, b, c) CLCUDA_PAIR(a) CLCUDA_PAIR(b) CLCUDA_PAIR(c)
CLCUDA_IN_STD(sin, cos, tan)
CLCUDA_IN_STD(asin, acos, atan)
CLCUDA_IN_STD(sinh, cosh, tanh)
CLCUDA_IN_STD(asinh, acosh, atanh)
CLCUDA_IN_STD(exp, exp2, expm1)
CLCUDA_IN_STD(log, log2, log10)
CLCUDA_IN_STD(log1p, logb, ilogb)
CLCUDA_IN_STD(pow, sqrt, cbrt)
CLCUDA_IN_STD(hypot, atan2, fma)
CLCUDA_IN_STD(erf, erfc, nextafter)
CLCUDA_IN_STD(lgamma, tgamma, fdim)
CLCUDA_IN_STD(ceil, floor, trunc)
CLCUDA_IN_STD(round, lround, llround)
CLCUDA_IN_STD(rint, lrint, llrint)
CLCUDA_IN_STD(nearbyint, modf, copysign)
CLCUDA_IN_STD(fabs, fmax, fmin)
CLCUDA_IN_STD(fmod, remainder, remquo)
CLCUDA_IN_STD(frexp, ldexp, scalbn)
using ::abs;
using ::isfinite;
using ::isinf;
using ::isnan;
using ::signbit;
} // namespace std
