/* Vector instructions on bits and integers. "rev" in a name means that the sources are swapped. */
#include "vector.h"

static uint64_t unsigned_24(uint64_t x) {
    return low_bits(x, 24);
}

static int64_t signed_24(uint64_t x) {
    return sign_extended(x, 24);
}

static uint64_t distance(uint64_t x, uint64_t y) {
    return x > y ? x - y : y - x;
}

static uint64_t ones(uint64_t x) {
    return (uint64_t)__builtin_popcountll(x);
}

static uint64_t dot_of_bytes(uint64_t x, uint64_t y, bool with_sign) {
    uint64_t sum = 0;
    for (unsigned at = 0; at < 32; at += 8)
        sum += extended(x >> at, 8, with_sign) * extended(y >> at, 8, with_sign);
    return sum;
}

/* Each byte of `choices` picks one of the eight bytes, the sign of one of the four 16-bit words,
 * zeros or ones. */
static uint64_t permuted_bytes(uint64_t bytes, uint64_t choices) {
    uint64_t result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        const uint64_t choice = choices >> at & 0xff;
        const uint64_t byte = choice < 8     ? bytes >> choice * 8 & 0xff
                              : choice < 12  ? (bytes >> ((choice - 8) * 16 + 15) & 1) * 0xff
                              : choice == 12 ? 0
                                             : 0xff;
        result |= byte << at;
    }
    return result;
}

static uint64_t saturated_16(int64_t x) {
    return (uint16_t)MAX(MIN(x, INT16_MAX), INT16_MIN);
}

/* ---- Moves and logic ---- */

#define LOGIC(bits, T)                                                                             \
    UNARY(v_mov_##bits, T, T, a);                                                                  \
    UNARY(v_not_##bits, T, T, ~a);                                                                 \
    BINARY(v_and_##bits, T, T, T, (a & b));                                                        \
    BINARY(v_or_##bits, T, T, T, a | b);                                                           \
    BINARY(v_xor_##bits, T, T, T, a ^ b);                                                          \
    TERNARY(v_cndmask_##bits, T, T, T, MASK, c ? b : a)

LOGIC(b16, U16);
LOGIC(b32, U32);
UNARY(v_mov_b64, U64, U64, a);
BINARY(v_xnor_b32, U32, U32, U32, ~(a ^ b));
TERNARY(v_or3_b32, U32, U32, U32, U32, a | b | c);
TERNARY(v_xor3_b32, U32, U32, U32, U32, a ^ b ^ c);
TERNARY(v_and_or_b32, U32, U32, U32, U32, (a & b) | c);
TERNARY(v_bfi_b32, U32, U32, U32, U32, (a & b) | (~a & c));

/* ---- Shifts and bit fields ---- */

BINARY(v_lshlrev_b16, U16, U16, U16, b << a % 16);
BINARY(v_lshlrev_b32, U32, U32, U32, b << a % 32);
BINARY(v_lshlrev_b64, U64, U32, U64, b << a % 64);
BINARY(v_lshrrev_b16, U16, U16, U16, b >> a % 16);
BINARY(v_lshrrev_b32, U32, U32, U32, b >> a % 32);
BINARY(v_lshrrev_b64, U64, U32, U64, b >> a % 64);
BINARY(v_ashrrev_i16, I16, U16, I16, b >> a % 16);
BINARY(v_ashrrev_i32, I32, U32, I32, b >> a % 32);
BINARY(v_ashrrev_i64, I64, U32, I64, b >> a % 64);
TERNARY(v_lshl_or_b32, U32, U32, U32, U32, a << b % 32 | c);
TERNARY(v_alignbit_b32, U32, U32, U32, U32, (a << 32 | b) >> c % 32);
TERNARY(v_alignbyte_b32, U32, U32, U32, U32, (a << 32 | b) >> c % 4 * 8);
TERNARY(v_perm_b32, U32, U32, U32, U32, permuted_bytes(a << 32 | b, c));
TERNARY(v_bfe_u32, U32, U32, U32, U32, low_bits(a >> b % 32, c % 32));
TERNARY(v_bfe_i32, I32, I32, U32, U32, sign_extended((uint64_t)(a >> b % 32), c % 32));
BINARY(v_bfm_b32, U32, U32, U32, low_bits(UINT64_MAX, a % 32) << b % 32);
UNARY(v_bfrev_b32, U32, U32, reversed_bits(a, 32));

/* ---- Counting bits. "mbcnt" counts those of a mask that stand for lower lanes. ---- */

UNARY(v_ffbh_u32, I32, U32, leading_zeros(a, 32));
UNARY(v_ffbh_i32, I32, I32, leading_sign_bits(a, 32));
UNARY(v_ffbl_b32, I32, U32, trailing_zeros(a));
BINARY(v_bcnt_u32_b32, U32, U32, U32, ones(a) + b);
BINARY(v_mbcnt_lo_u32_b32, U32, U32, U32, ones(low_bits(a, lane)) + b);
BINARY(v_mbcnt_hi_u32_b32, U32, U32, U32, ones(low_bits(a << 32, lane)) + b);

/* ---- Sums and order ---- */

#define ARITHMETIC(type, T)                                                                        \
    BINARY(v_add_##type, T, T, T, a + b);                                                          \
    BINARY(v_sub_##type, T, T, T, a - b);                                                          \
    BINARY(v_subrev_##type, T, T, T, b - a);                                                       \
    BINARY(v_min_##type, T, T, T, MIN(a, b));                                                      \
    BINARY(v_max_##type, T, T, T, MAX(a, b));                                                      \
    TERNARY(v_min3_##type, T, T, T, T, MIN(MIN(a, b), c));                                         \
    TERNARY(v_max3_##type, T, T, T, T, MAX(MAX(a, b), c));                                         \
    TERNARY(v_med3_##type, T, T, T, T, MAX(MIN(a, b), MIN(MAX(a, b), c)));                         \
    TERNARY(v_minmax_##type, T, T, T, T, MAX(MIN(a, b), c));                                       \
    TERNARY(v_maxmin_##type, T, T, T, T, MIN(MAX(a, b), c))

ARITHMETIC(u16, U16);
ARITHMETIC(i16, I16);
ARITHMETIC(u32, U32);
ARITHMETIC(i32, I32);
TERNARY(v_add3_u32, U32, U32, U32, U32, a + b + c);
TERNARY(v_xad_u32, U32, U32, U32, U32, (a ^ b) + c);
TERNARY(v_add_lshl_u32, U32, U32, U32, U32, (a + b) << c % 32);
TERNARY(v_lshl_add_u32, U32, U32, U32, U32, (a << b % 32) + c);
TERNARY(v_lshl_add_u64, U64, U64, U32, U64, (a << b % 8) + c);
TERNARY(v_sad_u32, U32, U32, U32, U32, distance(a, b) + c);
TERNARY(v_sad_u16, U32, U32, U32, U32,
        distance(a & 0xffff, b & 0xffff) + distance(a >> 16, b >> 16) + c);

CARRYING(v_add_co_u32, U32, U32, U32, NONE, a + b);
CARRYING(v_sub_co_u32, U32, U32, U32, NONE, a - b);
CARRYING(v_subrev_co_u32, U32, U32, U32, NONE, b - a);
CARRYING(v_addc_co_u32, U32, U32, U32, MASK, a + b + c);
CARRYING(v_subb_co_u32, U32, U32, U32, MASK, a - b - c);
CARRYING(v_subbrev_co_u32, U32, U32, U32, MASK, b - a - c);

/* ---- Products ---- */

BINARY(v_mul_lo_u16, U16, U16, U16, (a * b));
BINARY(v_mul_lo_u32, U32, U32, U32, (a * b));
BINARY(v_mul_hi_u32, U32, U32, U32, (a * b) >> 32);
BINARY(v_mul_hi_i32, I32, I32, I32, (a * b) >> 32);
BINARY(v_mul_u32_u24, U32, U32, U32, unsigned_24(a) * unsigned_24(b));
BINARY(v_mul_i32_i24, I32, U32, U32, signed_24(a) * signed_24(b));
BINARY(v_mul_hi_u32_u24, U32, U32, U32, unsigned_24(a) * unsigned_24(b) >> 32);
BINARY(v_mul_hi_i32_i24, I32, U32, U32, signed_24(a) * signed_24(b) >> 32);
TERNARY(v_mad_u16, U16, U16, U16, U16, (a * b) + c);
TERNARY(v_mad_i16, I16, I16, I16, I16, (a * b) + c);
TERNARY(v_mad_u32_u16, U32, U16, U16, U32, (a * b) + c);
TERNARY(v_mad_i32_i16, I32, I16, I16, I32, (a * b) + c);
TERNARY(v_mad_u32_u24, U32, U32, U32, U32, unsigned_24(a) * unsigned_24(b) + c);
TERNARY(v_mad_i32_i24, I32, U32, U32, I32, signed_24(a) * signed_24(b) + c);
TERNARY(v_dot4_u32_u8, U32, U32, U32, U32, dot_of_bytes(a, b, false) + c);
TERNARY(v_dot4_i32_i8, I32, U32, U32, I32, (int64_t)dot_of_bytes(a, b, true) + c);
CARRYING(v_mad_u64_u32, U64, U32, U32, U64, (a * b) + c);
CARRYING(v_mad_i64_i32, I64, I32, I32, I64, (uint64_t)(a *b) + (uint64_t)c);

/* ---- Changes of width ---- */

UNARY(v_cvt_u32_u16, U32, U16, a);
UNARY(v_cvt_i32_i16, I32, I16, a);
BINARY(v_cvt_pk_u16_u32, U32, U32, U32, MIN(a, UINT16_MAX) | MIN(b, UINT16_MAX) << 16);
BINARY(v_cvt_pk_i16_i32, U32, I32, I32, saturated_16(a) | saturated_16(b) << 16);
BINARY(v_pack_b32_f16, U32, U16, U16, a | b << 16);
