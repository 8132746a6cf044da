/* The host's arithmetic on the stock types. */
#include "trial.h"

#include <math.h>

size_t bytes_of(clcuda_type type) {
    static const size_t sizes[CLCUDA_HALF + 1] = {4, 4, 8, 8, 4, 8, 1, 1, 2, 2, 2};
    return sizes[type];
}

bool is_real(clcuda_type type) {
    return type == CLCUDA_FLOAT || type == CLCUDA_DOUBLE || type == CLCUDA_HALF;
}

static uint64_t all_ones(clcuda_type type) {
    return UINT64_MAX >> (64 - 8 * bytes_of(type));
}

static bool is_signed(clcuda_type type) {
    return type % 2 == 0;
}

typedef union {
    uint64_t bits;
    float single;
    double twice;
} real;

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_STEPS = 1024 };

static long double value_of_half(uint64_t bits) {
    const int magnitude = (int)(bits % HALF_SIGN);
    const int doublings = magnitude < HALF_STEPS ? 0 : magnitude / HALF_STEPS - 1;
    long double value = ldexpl(magnitude - doublings * HALF_STEPS, doublings - 24);
    if (magnitude >= HALF_INFINITY)
        value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    return bits & HALF_SIGN ? -value : value;
}

static uint64_t nearest_half(long double value) {
    const uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    const long double magnitude = fabsl(value);
    if (!(magnitude < 0x1p16L))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    const int doublings = magnitude < 0x1p-14L ? 0 : ilogbl(magnitude) + 14;
    return sign |
           (uint64_t)(doublings * HALF_STEPS + (int)rintl(ldexpl(magnitude, 24 - doublings)));
}

long double value_of(clcuda_type type, uint64_t bits) {
    if (type == CLCUDA_HALF)
        return value_of_half(bits);
    if (is_real(type))
        return type == CLCUDA_FLOAT ? (real){bits}.single : (real){bits}.twice;
    if (is_signed(type) && bits > all_ones(type) / 2)
        return -(long double)(all_ones(type) - bits) - 1;
    return (long double)bits;
}

uint64_t bits_of(clcuda_type type, long double value) {
    real number = {0};
    if (type == CLCUDA_FLOAT)
        number.single = (float)value;
    else if (type == CLCUDA_DOUBLE)
        number.twice = (double)value;
    else if (type == CLCUDA_HALF)
        number.bits = nearest_half(value);
    else
        number.bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    return number.bits & all_ones(type);
}

uint64_t identity_of(clcuda_type type, clcuda_op op) {
    const bool is_least = op == CLCUDA_MIN || op == CLCUDA_ARG_MIN;
    if (op == CLCUDA_SUM || op == CLCUDA_PRODUCT)
        return bits_of(type, op == CLCUDA_PRODUCT);
    if (is_real(type))
        return bits_of(type, is_least ? INFINITY : -INFINITY);
    if (is_signed(type))
        return all_ones(type) / 2 + !is_least;
    return is_least ? all_ones(type) : 0;
}

uint64_t combined(clcuda_type type, clcuda_op op, uint64_t a, uint64_t b) {
    if ((op == CLCUDA_SUM || op == CLCUDA_PRODUCT) && !is_real(type))
        return (op == CLCUDA_SUM ? a + b : a * b) & all_ones(type);
    const long double x = value_of(type, a);
    const long double y = value_of(type, b);
    if (op == CLCUDA_SUM || op == CLCUDA_PRODUCT)
        return bits_of(type, op == CLCUDA_SUM ? x + y : x * y);
    return (op == CLCUDA_MIN ? y < x : y > x) ? b : a;
}

bool lacks(clcuda_type type) {
    if (type == CLCUDA_DOUBLE && !info->has_fp64)
        skip("a primitive on double", "the device has no fp64");
    return type == CLCUDA_DOUBLE && !info->has_fp64;
}

/* The macro and the function's name would clash with the library's, if it let them. */
const clcuda_fold affine_fold = {
    .in = {"affine", sizeof(affine)},
    .source = "\xEF\xBB\xBFtypedef struct { uint scale, shift, length; } affine;\r\n"
              "#define TILE(a, b) (a.shift * b.scale + b.shift)\r\n"
              "affine join(affine a, affine b) {\r\n"
              "    affine both = {a.scale * b.scale, TILE(a, b), a.length + b.length};\r\n"
              "    return both;\r\n"
              "} // caf\xE9",
    .combine = "join(a, b) // first a, then b",
};

affine composed_affine(affine a, affine b) {
    return (affine){a.scale * b.scale, a.shift * b.scale + b.shift, a.length + b.length};
}
