/* What C compilers spell differently. clang-cl takes the same branches as Microsoft's compiler. */
#ifndef CLC_PORTABLE_H
#define CLC_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER

#include <intrin.h>

#define CLC_PRINTF(string, first)
#define CLC_ENDS_WITH_NULL
#define CLC_NEVER_NULL
#define CLC_NEVER_INLINED __declspec(noinline)

/* Its C has no max_align_t. This is as strict as what its malloc gives. */
typedef struct clc_max_align {
    _Alignas(16) char bytes[16];
} clc_max_align;

static inline unsigned clc_lowest_bit(uint64_t bits) {
    unsigned long index = 0;
    _BitScanForward64(&index, bits);
    return index;
}

static inline unsigned clc_highest_bit(uint64_t bits) {
    unsigned long index = 0;
    _BitScanReverse64(&index, bits);
    return index;
}

static inline bool clc_product_overflows(size_t a, size_t b, size_t *product) {
    *product = a * b;
    return a && *product / a != b;
}

#else

#if defined(__MINGW32__) && !defined(__clang__) /* where `printf` means Microsoft's */
#define CLC_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define CLC_PRINTF(string, first) __attribute__((format(printf, string, first)))
#endif
#define CLC_ENDS_WITH_NULL __attribute__((sentinel))
#define CLC_NEVER_NULL __attribute__((returns_nonnull))
#define CLC_NEVER_INLINED __attribute__((noinline))

typedef max_align_t clc_max_align;

/* These two give a set bit's index, so `bits` is not 0. */
static inline unsigned clc_lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned clc_highest_bit(uint64_t bits) {
    return 63U - (unsigned)__builtin_clzll(bits);
}

static inline bool clc_product_overflows(size_t a, size_t b, size_t *product) {
    return __builtin_mul_overflow(a, b, product);
}

#endif

static inline bool clc_sum_overflows(size_t a, size_t b, size_t *sum) {
    *sum = a + b;
    return *sum < a;
}

#endif
