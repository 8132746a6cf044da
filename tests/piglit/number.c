#include "piglit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double from_half(unsigned bits) {
    const int exponent = (int)(bits >> 10) & 31;
    const double fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static uint64_t to_half(double x) {
    const uint64_t sign = signbit(x) ? 0x8000 : 0;
    if (isnan(x) || fabs(x) >= 65520)
        return sign | (isnan(x) ? 0x7e00 : 0x7c00);
    const int exponent = fabs(x) < 0x1p-14 ? -14 : ilogb(x);
    return sign |
           (((uint64_t)(exponent + 14) << 10) + (uint64_t)rint(ldexp(fabs(x), 10 - exponent)));
}

void store_number(const test_arg *arg, const char *word, unsigned char *place) {
    const double real = strtod(word, NULL);
    const float single = (float)real;
    const uint64_t bits = arg->kind == 'f' ? to_half(real) : strtoull(word, NULL, 0);
    const bool is_wide = arg->kind == 'f' && arg->scalar_bytes > 2;
    memcpy(place,
           !is_wide                 ? (const void *)&bits
           : arg->scalar_bytes == 4 ? (const void *)&single
                                    : &real,
           arg->scalar_bytes);
}

static uint64_t bits_at(const test_arg *arg, const unsigned char *place) {
    uint64_t bits = 0;
    memcpy(&bits, place, arg->scalar_bytes);
    return bits;
}

static double real_at(const test_arg *arg, const unsigned char *place) {
    float single = 0;
    double real = 0;
    if (arg->scalar_bytes == 2)
        return from_half((unsigned)bits_at(arg, place));
    memcpy(arg->scalar_bytes == 4 ? (void *)&single : &real, place, arg->scalar_bytes);
    return arg->scalar_bytes == 4 ? single : real;
}

/* A tolerance in ulps means true units in the last place of the expected value. */
static bool is_close(const test_arg *arg, double got, double wanted) {
    if (!isfinite(wanted) || !isfinite(got))
        return got == wanted || (isnan(got) && isnan(wanted));
    const int digits = arg->scalar_bytes == 2 ? 10 : arg->scalar_bytes == 4 ? 23 : 52;
    const int least = arg->scalar_bytes == 2 ? -14 : arg->scalar_bytes == 4 ? -126 : -1022;
    const int exponent = wanted != 0 && ilogb(wanted) > least ? ilogb(wanted) : least;
    return fabs(got - wanted) <=
           (arg->in_ulps ? ldexp(arg->tolerance, exponent - digits) : arg->tolerance);
}

bool matches(const test_arg *wanted, const unsigned char *got, char *why, size_t room) {
    *why = '\0';
    for (size_t at = 0, i = 0; at < wanted->bytes; at += wanted->scalar_bytes, i++) {
        if (wanted->lanes == 3 && i % 4 == 3)
            continue;
        const unsigned char *a = got + at;
        const unsigned char *b = wanted->data + at;
        const unsigned long long x = bits_at(wanted, a);
        const unsigned long long y = bits_at(wanted, b);
        const size_t used = strlen(why);
        if (wanted->kind == 'f' && !is_close(wanted, real_at(wanted, a), real_at(wanted, b)))
            snprintf(why + used, room - used, " [%zu] is %.9g, not %.9g;", i, real_at(wanted, a),
                     real_at(wanted, b));
        else if (wanted->kind != 'f' && (double)(x > y ? x - y : y - x) > wanted->tolerance)
            snprintf(why + used, room - used, " [%zu] is 0x%llx, not 0x%llx;", i, x, y);
    }
    return !*why;
}
