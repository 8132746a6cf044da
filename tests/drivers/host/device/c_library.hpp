// The part of C's library that NVRTC has built in and no translation uses.
#pragma once

#include "math.hpp"

using ptrdiff_t = long;

#define EXECUTOR_TO_INTEGER(Integer, name)                                                         \
    extern "C" Integer name##f(float);                                                             \
    extern "C" Integer name(double);
EXECUTOR_TO_INTEGER(int, ilogb)
EXECUTOR_TO_INTEGER(long, lrint)
EXECUTOR_TO_INTEGER(long, lround)
EXECUTOR_TO_INTEGER(long long, llrint)
EXECUTOR_TO_INTEGER(long long, llround)
EXECUTOR_UNARY(nearbyint)
EXECUTOR_BINARY(modf, float *, double *)
EXECUTOR_BINARY(scalbn, int, int)
extern "C" float remquof(float, float, int *);
extern "C" double remquo(double, double, int *);
extern "C" long labs(long);
extern "C" long long llabs(long long);
extern "C" void *malloc(unsigned long);
extern "C" void free(void *);

#define EXECUTOR_CLASS(name)                                                                       \
    inline bool name(float x) {                                                                    \
        return __builtin_##name(x);                                                                \
    }                                                                                              \
    inline bool name(double x) {                                                                   \
        return __builtin_##name(x);                                                                \
    }
EXECUTOR_CLASS(isfinite)
EXECUTOR_CLASS(isinf)
EXECUTOR_CLASS(isnan)
EXECUTOR_CLASS(signbit)

#define assert(condition) ((condition) ? (void)0 : __builtin_trap())
