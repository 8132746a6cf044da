/* The types of operands, and their conversion to and from the host's widest. */
#ifndef NUMBER_H
#define NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* As in the names of instructions, whose untyped "b32" is U32 here. A MASK has a bit for each lane,
 * which reads as 0 or 1. */
typedef enum number_type { NONE, MASK, U16, U32, U64, I16, I32, I64, F16, F32, F64 } number_type;

/* The host's type for each, and its member of lane_values. */
#define HOST_NONE uint64_t, bits
#define HOST_MASK uint64_t, bits
#define HOST_U16 uint64_t, bits
#define HOST_U32 uint64_t, bits
#define HOST_U64 uint64_t, bits
#define HOST_I16 int64_t, integer
#define HOST_I32 int64_t, integer
#define HOST_I64 int64_t, integer
#define HOST_F16 double, real
#define HOST_F32 double, real
#define HOST_F64 double, real
#define FIRST_OF(type, member) type
#define SECOND_OF(type, member) member
#define APPLY(macro, ...) macro(__VA_ARGS__)
#define HOST_TYPE(type) APPLY(FIRST_OF, HOST_##type)
#define HOST_MEMBER(type) APPLY(SECOND_OF, HOST_##type)

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

static inline bool is_real(number_type type) {
    return type >= F16;
}

static inline bool is_signed(number_type type) {
    return type >= I16 && type <= I64;
}

static inline unsigned bits_in(number_type type) {
    return type == U64 || type == I64 || type == F64   ? 64
           : type == U16 || type == I16 || type == F16 ? 16
                                                       : 32;
}

static inline uint64_t low_bits(uint64_t x, uint64_t count) {
    return count >= 64 ? x : x & ((UINT64_C(1) << count) - 1);
}

static inline int64_t sign_extended(uint64_t x, uint64_t count) {
    return count >= 64 ? (int64_t)x : count ? (int64_t)(x << (64 - count)) >> (64 - count) : 0;
}

static inline uint64_t extended(uint64_t x, uint64_t count, bool with_sign) {
    return with_sign ? (uint64_t)sign_extended(x, count) : low_bits(x, count);
}

static inline double flushed(double x) {
    return fabs(x) < 0x1p-126 ? copysign(0, x) : x;
}

static inline float float_of(uint64_t bits) {
    return (union {
               uint32_t bits;
               float real;
           }){(uint32_t)bits}
        .real;
}

static inline uint32_t bits_of_float(float real) {
    return (union {
               float real;
               uint32_t bits;
           }){real}
        .bits;
}

double real_of(uint64_t bits, number_type type);
/* Rounds to nearest. */
uint64_t bits_of_real(double real, unsigned width);

uint64_t reversed_bits(uint64_t x, unsigned width);
/* These two give -1 if there is no set bit. */
int leading_zeros(uint64_t x, unsigned width);
int trailing_zeros(uint64_t x);
/* How many bits at the top equal the sign, or -1 if all do. */
int leading_sign_bits(int64_t x, unsigned width);

#endif
