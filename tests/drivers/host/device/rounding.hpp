// Conversions that round in a direction, or saturate.
#pragma once

#include "half.hpp"

namespace executor {

// Whether `nearest` lies on the other side of `exact` than `goal` does.
inline bool has_strayed(long double nearest, long double exact, long double goal) {
    return (nearest < exact && exact < goal) || (goal < exact && exact < nearest);
}

// A long double holds every source exactly. The goal is zero or an infinity.
template <class To> To rounded_toward(long double exact, long double goal) {
    const To nearest = To(exact);
    if (!has_strayed(nearest, exact, goal))
        return nearest;
    if constexpr (sizeof(To) == sizeof(float))
        return __builtin_nextafterf(nearest, To(goal));
    else
        return __builtin_nextafter(nearest, To(goal));
}

inline unsigned short half_toward(float exact, float goal) {
    const unsigned short bits = to_half(exact);
    const float nearest = from_half(bits);
    if (!has_strayed(nearest, exact, goal))
        return bits;
    return __builtin_fabsf(nearest) < __builtin_fabsf(exact) ? bits + 1 : bits - 1;
}

inline long long truncated_within(double x, long long bottom, long long top) {
    if (__builtin_isnan(x))
        return 0;
    return static_cast<long long>(__builtin_fmin(__builtin_fmax(x, double(bottom)), double(top)));
}

} // namespace executor
