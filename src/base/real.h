/* A double by its bits. MinGW's isnan and its like warn of conversions, and the sign of NAN depends
 * on the C library. */
#ifndef CLC_REAL_H
#define CLC_REAL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define CLC_INFINITY_BITS UINT64_C(0x7ff0000000000000)
#define CLC_NAN_BITS UINT64_C(0x7ff8000000000000) /* quiet, and positive */

static inline uint64_t clc_double_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double clc_double_from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool clc_has_minus_sign(double value) {
    return clc_double_bits(value) >> 63;
}

static inline bool clc_is_finite(double value) {
    return (clc_double_bits(value) & INT64_MAX) < CLC_INFINITY_BITS;
}

static inline bool clc_is_nan(double value) {
    return (clc_double_bits(value) & INT64_MAX) > CLC_INFINITY_BITS;
}

#endif
