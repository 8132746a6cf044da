/* Floating-point values, whatever the host's locale. */
#include "base/real.h"
#include "base/size.h"
#include "compiler/tree/tree.h"

#include <stdlib.h>

enum { FRACTION_BITS = 52, HALF_FRACTION_BITS = 10, HALF_INFINITY = 0x7c00 };

uint16_t clt_half_bits(double value) {
    const uint64_t bits = clc_double_bits(value);
    const unsigned sign = (unsigned)(bits >> 48) & 0x8000;
    const int exponent = (int)(bits >> FRACTION_BITS & 0x7ff) - 1023;
    if (exponent > 15)
        return (uint16_t)(sign | HALF_INFINITY | (clc_is_nan(value) ? 0x3ff : 0));
    if (exponent < -25)
        return (uint16_t)sign;
    const uint64_t one = (uint64_t)1 << FRACTION_BITS;
    const uint64_t significand = one | (bits & (one - 1));
    const int normal = exponent < -14 ? -14 : exponent;
    const int dropped = FRACTION_BITS - HALF_FRACTION_BITS + normal - exponent;
    const uint64_t just_under_half = ((uint64_t)1 << (dropped - 1)) - 1;
    const uint64_t kept = (significand + just_under_half + (significand >> dropped & 1)) >> dropped;
    return (uint16_t)(sign | (((unsigned)(normal + 14) << HALF_FRACTION_BITS) + kept));
}

static double half_value(uint16_t bits) {
    const unsigned exponent = bits >> HALF_FRACTION_BITS & 31;
    const unsigned fraction = bits & 0x3ffU;
    double size = clc_double_from_bits(fraction ? CLC_NAN_BITS : CLC_INFINITY_BITS);
    if (exponent < 31)
        size = (exponent ? fraction + 0x400 : fraction) * 0x1p-25 * (1U << clc_larger(exponent, 1));
    return bits & 0x8000 ? -size : size;
}

clt_node *clt_floating(clt_tree *tree, clt_kind kind, double value) {
    clt_node *node = clt_new_node(tree, CLT_FLOATING, clt_basic(kind), NULL, 0);
    node->floating = kind == CLT_HALF    ? half_value(clt_half_bits(value))
                     : kind == CLT_FLOAT ? (double)(float)value
                                         : value;
    return node;
}

/* The last bit of a float's fraction marks it, and lasts through folding. */
static const uint64_t drivers_nan = 0x7ff8000020000000;

clt_node *clt_drivers_nan(clt_tree *tree) {
    clt_node *node = clt_floating(tree, CLT_FLOAT, 0);
    node->floating = clc_double_from_bits(drivers_nan);
    return node;
}

bool clt_is_drivers_nan(const clt_node *floating) {
    return (clc_double_bits(floating->floating) & drivers_nan) == drivers_nan;
}

/* strtod wants the locale's decimal point, so it gets the number without one. */
double clt_read_digits(clt_tree *tree, const char *digits, clt_kind kind) {
    const bool is_hexadecimal = (digits[1] | 0x20) == 'x';
    const size_t end = strcspn(digits, is_hexadecimal ? "pP" : "eE");
    const size_t point = clc_smaller(strcspn(digits, "."), end);
    const size_t places = point < end ? end - point - 1 : 0;
    const double exponent = (digits[end] ? (double)strtol(digits + end + 1, NULL, 10) : 0) -
                            (double)places * (is_hexadecimal ? 4 : 1);
    const char *whole = CLT_FORMAT(tree, "%.*s%.*s%c%.0f", (int)point, digits, (int)places,
                                   digits + end - places, is_hexadecimal ? 'p' : 'e', exponent);
    return kind == CLT_FLOAT ? (double)strtof(whole, NULL) : strtod(whole, NULL);
}
