/* Arithmetic on sizes. The caller sees to it that nothing overflows. */
#ifndef CLC_SIZE_H
#define CLC_SIZE_H

#include <stddef.h>

static inline size_t clc_smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t clc_larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* How many units it takes to cover `amount`. */
static inline size_t clc_pieces(size_t amount, size_t unit) {
    return (amount + unit - 1) / unit;
}

static inline size_t clc_round_up(size_t amount, size_t unit) {
    return clc_pieces(amount, unit) * unit;
}

#endif
