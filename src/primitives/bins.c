#include "primitives/bins.h"

#include <float.h>

__extension__ typedef __int128 whole;

/* The least float or double that is not below `value`. */
static long double round_up(long double value, size_t bytes) {
    const bool is_float = bytes == sizeof(float);
    union {
        float single;
        double twice;
        uint64_t bits;
    } near = {.bits = 0};
    if (is_float)
        near.single = (float)value;
    else
        near.twice = (double)value;
    if ((is_float ? near.single : near.twice) < value)
        near.bits = value > 0 ? near.bits + 1 : near.bits - 1;
    return is_float ? near.single : near.twice;
}

static clcuda_arg real_arg(long double value, size_t bytes) {
    return bytes == sizeof(float) ? CLCUDA_ARG((float)value) : CLCUDA_ARG((double)value);
}

static clcuda_status real_bins(size_t bytes, double low, double high, size_t bins, clc_args *rule) {
    const bool is_float = bytes == sizeof(float);
    if (is_float && (low < -FLT_MAX || high > FLT_MAX))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the bins from %g to %g go past the range of float", low, high);
    /* An element is at least a bound exactly if it is at least that bound rounded up. */
    const long double from = round_up(low, bytes);
    const long double to = round_up(high, bytes);
    const long double far = is_float ? 0x1p64L : 0x1p512L;
    const long double shrink = to - from > far ? 1 / far : to - from < 1 / far ? far : 1;
    /* Rounded up, the scale puts an element that lies on an edge in the bin that starts there. */
    const long double scale =
        to > from ? round_up((long double)bins / (to * shrink - from * shrink), bytes) : 0;
    CLC_ADD(rule, real_arg(from, bytes), real_arg(to, bytes), real_arg(shrink, bytes),
            real_arg(scale, bytes));
    return CLCUDA_OK;
}

static clcuda_status integer_bins(const clc_stock *type, double low, double high, size_t bins,
                                  clc_recipe *recipe, clc_args *rule) {
    const whole values = (whole)1 << 64;
    if (low < -0x1p63 || high > 0x1p64 || (whole)high - (whole)low > values)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the bins from %g to %g go past the range of 64-bit integers", low, high);
    if ((double)(whole)low != low || (double)(whole)high != high)
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_VALUE,
            "bins of integers need whole bounds, not %g and %g; the upper one is left out", low,
            high);
    const whole span = (whole)1 << 8 * type->bytes;
    const whole bottom = type->kind == CLC_SIGNED ? -span / 2 : 0;
    whole least = (whole)low > bottom ? (whole)low : bottom;
    whole most = ((whole)high < bottom + span ? (whole)high : bottom + span) - 1;
    if (least > most) { /* no value of the type is in any bin */
        least = 1;
        most = 0;
    }
    const whole width = (whole)high - (whole)low;
    const whole scale = ((whole)bins * values + width - 1) / width;
    clc_recipe_set(recipe, "EVEN_INTEGERS", width <= (whole)1 << 32 ? 32 : 64);
    CLC_ADD(rule, clc_bits_arg((uint64_t)least, type->bytes),
            clc_bits_arg((uint64_t)most, type->bytes), CLC_U64((uint64_t)(whole)low),
            CLC_U64((uint64_t)(width - 1)), CLC_U64((uint64_t)(scale >> 64)),
            CLC_U64((uint64_t)scale));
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
