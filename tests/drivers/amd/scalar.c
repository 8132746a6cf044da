/* Scalar arithmetic, which a wave does once for all its lanes. */
#include "operand.h"

static uint64_t compute(wave *w, const opcode *code, uint64_t old, uint64_t first,
                        uint64_t second) {
    const uint64_t value = code->compute_scalar(w, old, first, second);
    switch (code->scc) {
    case SCC_KEPT: break;
    case SCC_NONZERO: w->scc = low_bits(value, bits_in(code->result)) != 0; break;
    case SCC_CARRY: w->scc = value >> 32 != 0; break;
    case SCC_OVERFLOW: w->scc = (int64_t)value != sign_extended(value, 32); break;
    }
    return value;
}

static void execute_scalar(wave *w, const instruction *in) {
    const opcode *code = in->opcode;
    const uint64_t old = read_scalar(w, &in->operands[0], code->result);
    const uint64_t first = read_scalar(w, &in->operands[1], code->sources[0]);
    const uint64_t second = read_scalar(w, &in->operands[2], code->sources[1]);
    write_scalar(w, &in->operands[0], code->result, compute(w, code, old, first, second));
}

/* How a divergent branch begins: the value goes to EXEC, and the old EXEC to the result. */
static void execute_saving_exec(wave *w, const instruction *in) {
    const number_type type = in->opcode->result;
    const uint64_t exec = read_scalar(w, &exec_operand, type);
    const uint64_t source = read_scalar(w, &in->operands[1], type);
    write_scalar(w, &exec_operand, type, compute(w, in->opcode, 0, source, exec));
    write_scalar(w, &in->operands[0], type, exec);
}

/* Each defines an instruction by its name, the types of its result and sources, what it does to
 * SCC, and its value. There the sources are a and b, `old` is what the result held, and w is the
 * wave. */
#define UNARY(id, to, first, rule, value)                                                          \
    SCALAR(id, execute_scalar, 2, to, first, NONE, rule, value)
#define BINARY(id, to, first, second, rule, value)                                                 \
    SCALAR(id, execute_scalar, 3, to, first, second, rule, value)
#define SAVING_EXEC(id, T, value) SCALAR(id, execute_saving_exec, 2, T, T, T, SCC_NONZERO, value)

#define MAYBE_UNUSED __attribute__((unused))
#define SCALAR(id, runner, operands, to, first, second, rule, value)                               \
    static uint64_t compute_##id(MAYBE_UNUSED wave *w, MAYBE_UNUSED uint64_t old,                  \
                                 uint64_t first_bits, uint64_t second_bits) {                      \
        MAYBE_UNUSED const HOST_TYPE(first) a = (HOST_TYPE(first))first_bits;                      \
        MAYBE_UNUSED const HOST_TYPE(second) b = (HOST_TYPE(second))second_bits;                   \
        return (uint64_t)(value);                                                                  \
    }                                                                                              \
    OPCODE(id, runner, operands, 0, to, {first, second}, .compute_scalar = compute_##id,           \
           .scc = (rule))

static bool set_scc(wave *w, bool value) {
    return w->scc = value;
}

/* The field's width is in the upper half of `where`, and its first bit in the lower. */
static uint64_t field_width(uint64_t where) {
    return where >> 16 & 0x7f;
}

#define BITWISE(N, T, Signed)                                                                      \
    UNARY(s_mov_b##N, T, T, SCC_KEPT, a);                                                          \
    UNARY(s_cmov_b##N, T, T, SCC_KEPT, w->scc ? a : old);                                          \
    BINARY(s_cselect_b##N, T, T, T, SCC_KEPT, w->scc ? a : b);                                     \
    UNARY(s_not_b##N, T, T, SCC_NONZERO, ~a);                                                      \
    BINARY(s_and_b##N, T, T, T, SCC_NONZERO, (a & b));                                             \
    BINARY(s_or_b##N, T, T, T, SCC_NONZERO, a | b);                                                \
    BINARY(s_xor_b##N, T, T, T, SCC_NONZERO, a ^ b);                                               \
    BINARY(s_andn2_b##N, T, T, T, SCC_NONZERO, a & ~b);                                            \
    BINARY(s_orn2_b##N, T, T, T, SCC_NONZERO, a | ~b);                                             \
    BINARY(s_nand_b##N, T, T, T, SCC_NONZERO, ~(a & b));                                           \
    BINARY(s_nor_b##N, T, T, T, SCC_NONZERO, ~(a | b));                                            \
    BINARY(s_xnor_b##N, T, T, T, SCC_NONZERO, ~(a ^ b));                                           \
    SAVING_EXEC(s_and_saveexec_b##N, T, (a & b));                                                  \
    SAVING_EXEC(s_or_saveexec_b##N, T, a | b);                                                     \
    SAVING_EXEC(s_xor_saveexec_b##N, T, a ^ b);                                                    \
    SAVING_EXEC(s_andn1_saveexec_b##N, T, (~a & b));                                               \
    SAVING_EXEC(s_andn2_saveexec_b##N, T, a & ~b);                                                 \
    SAVING_EXEC(s_orn2_saveexec_b##N, T, a | ~b);                                                  \
    BINARY(s_lshl_b##N, T, T, U32, SCC_NONZERO, a << b % (N));                                     \
    BINARY(s_lshr_b##N, T, T, U32, SCC_NONZERO, a >> b % (N));                                     \
    BINARY(s_ashr_i##N, T, Signed, U32, SCC_NONZERO, a >> b % (N));                                \
    BINARY(s_bfe_u##N, T, T, U32, SCC_NONZERO, low_bits(a >> b % (N), field_width(b)));            \
    BINARY(s_bfe_i##N, T, Signed, U32, SCC_NONZERO,                                                \
           sign_extended((uint64_t)(a >> b % (N)), field_width(b)));                               \
    BINARY(s_bfm_b##N, T, U32, U32, SCC_KEPT, low_bits(UINT64_MAX, a % (N)) << b % (N));           \
    UNARY(s_brev_b##N, T, T, SCC_KEPT, reversed_bits(a, N));                                       \
    UNARY(s_bcnt0_i32_b##N, U32, T, SCC_NONZERO, __builtin_popcountll(low_bits(~a, N)));           \
    UNARY(s_bcnt1_i32_b##N, U32, T, SCC_NONZERO, __builtin_popcountll(a));                         \
    UNARY(s_ff1_i32_b##N, I32, T, SCC_KEPT, trailing_zeros(a));                                    \
    UNARY(s_flbit_i32_b##N, I32, T, SCC_KEPT, leading_zeros(a, N));                                \
    UNARY(s_bitset0_b##N, T, U32, SCC_KEPT, old & ~(UINT64_C(1) << a % (N)));                      \
    UNARY(s_bitset1_b##N, T, U32, SCC_KEPT, old | UINT64_C(1) << a % (N));                         \
    BINARY(s_bitcmp0_b##N, NONE, T, U32, SCC_NONZERO, ~a >> b % (N)&1);                            \
    BINARY(s_bitcmp1_b##N, NONE, T, U32, SCC_NONZERO, a >> b % (N)&1)

BITWISE(32, U32, I32);
BITWISE(64, U64, I64);
UNARY(s_flbit_i32, I32, I32, SCC_KEPT, leading_sign_bits(a, 32));
UNARY(s_flbit_i32_i64, I32, I64, SCC_KEPT, leading_sign_bits(a, 64));
UNARY(s_sext_i32_i8, I32, U32, SCC_KEPT, sign_extended(a, 8));
UNARY(s_sext_i32_i16, I32, U32, SCC_KEPT, sign_extended(a, 16));
BINARY(s_pack_ll_b32_b16, U32, U32, U32, SCC_KEPT, (a & 0xffff) | b << 16);
BINARY(s_pack_lh_b32_b16, U32, U32, U32, SCC_KEPT, (a & 0xffff) | (b & 0xffff0000));
BINARY(s_pack_hl_b32_b16, U32, U32, U32, SCC_KEPT, a >> 16 | b << 16);
BINARY(s_pack_hh_b32_b16, U32, U32, U32, SCC_KEPT, a >> 16 | (b & 0xffff0000));

BINARY(s_add_u32, U32, U32, U32, SCC_CARRY, a + b);
BINARY(s_sub_u32, U32, U32, U32, SCC_CARRY, a - b);
BINARY(s_addc_u32, U32, U32, U32, SCC_CARRY, a + b + w->scc);
BINARY(s_subb_u32, U32, U32, U32, SCC_CARRY, a - b - w->scc);
BINARY(s_add_i32, I32, I32, I32, SCC_OVERFLOW, a + b);
BINARY(s_sub_i32, I32, I32, I32, SCC_OVERFLOW, a - b);
BINARY(s_lshl1_add_u32, U32, U32, U32, SCC_CARRY, (a << 1) + b);
BINARY(s_lshl2_add_u32, U32, U32, U32, SCC_CARRY, (a << 2) + b);
BINARY(s_lshl3_add_u32, U32, U32, U32, SCC_CARRY, (a << 3) + b);
BINARY(s_lshl4_add_u32, U32, U32, U32, SCC_CARRY, (a << 4) + b);
BINARY(s_mul_i32, I32, I32, I32, SCC_KEPT, (a * b));
BINARY(s_mul_hi_u32, U32, U32, U32, SCC_KEPT, (a * b) >> 32);
BINARY(s_mul_hi_i32, I32, I32, I32, SCC_KEPT, (a * b) >> 32);
UNARY(s_abs_i32, I32, I32, SCC_NONZERO, a < 0 ? -a : a);
BINARY(s_min_u32, U32, U32, U32, SCC_KEPT, set_scc(w, a < b) ? a : b);
BINARY(s_min_i32, I32, I32, I32, SCC_KEPT, set_scc(w, a < b) ? a : b);
BINARY(s_max_u32, U32, U32, U32, SCC_KEPT, set_scc(w, a > b) ? a : b);
BINARY(s_max_i32, I32, I32, I32, SCC_KEPT, set_scc(w, a > b) ? a : b);

/* "k" is a constant of 16 bits. */
UNARY(s_movk_i32, I32, I16, SCC_KEPT, a);
UNARY(s_cmovk_i32, I32, I16, SCC_KEPT, w->scc ? a : (int64_t)old);
UNARY(s_addk_i32, I32, I16, SCC_OVERFLOW, (int64_t)old + a);
UNARY(s_mulk_i32, I32, I16, SCC_KEPT, a *(int64_t)old);
