#include "primitives/bins.h"

#include "base/real.h"

#include <float.h>

/* The least float or double that is not below `value`. */
static double round_up(double value, size_t bytes) {
    if (bytes != sizeof(float))
        return value;
    union {
        float real;
        uint32_t bits;
    } nearest = {(float)value};
    if (nearest.real < value)
        nearest.bits = value > 0 ? nearest.bits + 1 : nearest.bits - 1;
    return nearest.real;
}

/* Its first 26 bits, rounded, so that the rest fit in 26 too. */
static double leading_half(double value) {
    const uint64_t last_kept = (uint64_t)1 << 27;
    return clc_double_from_bits((clc_double_bits(value) + last_kept / 2) & ~(last_kept - 1));
}

/* Whether scale * (to - from) >= bins, with what the subtraction and the product round off taken
 * into account. A long double would not do: on Windows and Apple's processors it is a double. */
static bool reaches(double scale, double from, double to, double bins) {
    const double width = to - from;
    const double rounded_from = to - width;
    const double width_error = (to - (width + rounded_from)) + (rounded_from - from);
    const double scale_head = leading_half(scale);
    const double width_head = leading_half(width);
    const double scale_tail = scale - scale_head;
    const double width_tail = width - width_head;
    const double excess = scale_head * width_head - bins + scale_head * width_tail +
                          scale_tail * width_head + scale_tail * width_tail;
    return excess + scale * width_error >= 0;
}

/* The least double that is not below bins / (to - from). The quotient is within two of it. */
static double bins_per_unit(double from, double to, double bins) {
    uint64_t bits = clc_double_bits(bins / (to - from)) - 2;
    while (!reaches(clc_double_from_bits(bits), from, to, bins))
        bits++;
    return clc_double_from_bits(bits);
}

static clcuda_arg real_arg(double value, size_t bytes) {
    return bytes == sizeof(float) ? CLCUDA_ARG((float)value) : CLCUDA_ARG(value);
}

static clcuda_status real_bins(size_t bytes, double low, double high, size_t bins, clc_args *rule) {
    const bool is_float = bytes == sizeof(float);
    if (is_float && (low < -FLT_MAX || high > FLT_MAX))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the bins from %g to %g go past the range of float", low, high);
    /* An element is at least a bound exactly if it is at least that bound rounded up. */
    const double from = round_up(low, bytes);
    const double to = round_up(high, bytes);
    const double vast = is_float ? 0x1p64 : 0x1p512;
    const double shrink = to - from > vast ? 1 / vast : to - from < 1 / vast ? vast : 1;
    /* Rounded up, the scale puts an element that lies on an edge in the bin that starts there. */
    const double scale =
        to > from ? round_up(bins_per_unit(from * shrink, to * shrink, (double)bins), bytes) : 0;
    CLC_ADD(rule, real_arg(from, bytes), real_arg(to, bytes), real_arg(shrink, bytes),
            real_arg(scale, bytes));
    return CLCUDA_OK;
}

/* A bound from -2^63 to 2^64, without its fraction and modulo 2^64. */
static uint64_t wrapped(double bound) {
    return bound < 0 ? (uint64_t)(int64_t)bound : bound < 0x1p64 ? (uint64_t)bound : 0;
}

static bool is_whole(double bound) {
    return bound >= 0x1p63 || (double)(int64_t)bound == bound;
}

static bool fits_64_bits(double low, double high) {
    if (low < -0x1p63 || high > 0x1p64)
        return false;
    return low > -1 || high < 1 || wrapped(high) - 1 < wrapped(low);
}

typedef struct {
    uint64_t whole, fraction; /* that is in units of 2^-64 */
} fixed_point;

/* bins / (last + 1), rounded up, by long division. The divisor may be 2^64. */
static fixed_point bins_per_integer(uint64_t bins, uint64_t last) {
    fixed_point quotient = {bins > last ? bins / (last + 1) : 0, 0};
    uint64_t rest = bins - quotient.whole * (last + 1);
    for (int i = 0; i < 64; i++) {
        const bool goes_in = rest > last / 2;
        rest = 2 * rest - (goes_in ? last + 1 : 0);
        quotient.fraction = 2 * quotient.fraction + goes_in;
    }
    quotient.fraction += rest != 0;
    return quotient;
}

static clcuda_status integer_bins(const clc_stock *type, double low, double high, size_t bins,
                                  clc_recipe *recipe, clc_args *rule) {
    if (!fits_64_bits(low, high))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the bins from %g to %g go past the range of 64-bit integers", low, high);
    if (!is_whole(low) || !is_whole(high))
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_VALUE,
            "bins of integers need whole bounds, not %g and %g; the upper one is left out", low,
            high);
    const double half_span = (double)((uint64_t)1 << (8 * type->bytes - 1));
    const double bottom = type->kind == CLC_SIGNED ? -half_span : 0;
    const double top = bottom + 2 * half_span;
    const double from = low > bottom ? low : bottom;
    const double to = high < top ? high : top;
    const bool has_values = from < to; /* of the type, in any bin */
    const uint64_t last = wrapped(high) - wrapped(low) - 1;
    const fixed_point scale = bins_per_integer(bins, last);
    clc_recipe_set(recipe, "EVEN_INTEGERS", last <= UINT32_MAX ? 32 : 64);
    CLC_ADD(rule, clc_bits_arg(has_values ? wrapped(from) : 1, type->bytes),
            clc_bits_arg(has_values ? wrapped(to) - 1 : 0, type->bytes), CLC_U64(wrapped(low)),
            CLC_U64(last), CLC_U64(scale.whole), CLC_U64(scale.fraction));
    return CLCUDA_OK;
}

clcuda_status clc_even_bins(const clc_stock *type, double low, double high, size_t bins,
                            clc_recipe *recipe, clc_args *rule) {
    if (!(low < high && low >= -DBL_MAX && high <= DBL_MAX))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the bins go from %g to %g; the bounds must be finite and ascending", low,
                        high);
    if (type->kind != CLC_REAL)
        return integer_bins(type, low, high, bins, recipe, rule);
    clc_recipe_set(recipe, "EVEN_REALS", true);
    return real_bins(type->bytes, low, high, bins, rule);
}
