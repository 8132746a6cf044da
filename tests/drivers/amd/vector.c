/* What surrounds the arithmetic of a vector instruction: its operands and its modifiers. */
#include "vector.h"

void assign_parts(instruction *in, unsigned first_source) {
    const modifiers *given = &in->modifiers;
    operand *result = &in->operands[0];
    operand *sources = &in->operands[first_source];
    const unsigned source_count = in->operand_count - first_source;
    if (given->present & PARTS) {
        result->part = given->result_part;
        result->remainder = given->remainder;
    }
    for (unsigned i = 0; i < source_count; i++) {
        if (given->present & PARTS && i < COUNT(given->source_parts))
            sources[i].part = given->source_parts[i];
        if (given->takes_high_half[0] >> i & 1)
            sources[i].part = HIGH_HALF;
    }
    if (given->takes_high_half[0] >> source_count & 1) {
        result->part = HIGH_HALF;
        result->remainder = PRESERVED;
    }
}

/* Applies the modifiers of a result, and turns doubles to its bits. */
static void finish_reals(const wave *w, const modifiers *given, number_type type,
                         lane_values *result) {
    const unsigned lanes = w->lanes;
    double *real = result->real;
    for (unsigned lane = 0; given->present & SCALE && lane < lanes; lane++)
        real[lane] *= given->scale;
    for (unsigned lane = 0; given->present & CLAMP && lane < lanes; lane++)
        real[lane] = real[lane] > 0 ? MIN(real[lane], 1) : 0;
    for (unsigned lane = 0; type == F32 && w->flushes_denormals && lane < lanes; lane++)
        real[lane] = flushed((float)real[lane]);
    for (unsigned lane = 0; type == F32 && lane < lanes; lane++)
        result->bits[lane] = bits_of_float((float)result->real[lane]);
    for (unsigned lane = 0; type == F16 && lane < lanes; lane++)
        result->bits[lane] = bits_of_real(result->real[lane], 16);
}

static void finish(const wave *w, const modifiers *given, number_type type, lane_values *result) {
    if (is_real(type)) {
        finish_reals(w, given, type, result);
    } else if (given->present & (CLAMP | SCALE)) {
        if (given->present & SCALE || bits_in(type) == 64)
            stop_kernel("the simulator lacks this modifier on an integer of this size");
        const int64_t highest = (int64_t)low_bits(UINT64_MAX, bits_in(type) - is_signed(type));
        const int64_t lowest = is_signed(type) ? -highest - 1 : 0;
        for (unsigned lane = 0; lane < w->lanes; lane++)
            result->integer[lane] = MAX(MIN(result->integer[lane], highest), lowest);
    }
}

/* gfx9 indexes an array in registers by a mode that holds for the instructions that follow. */
static operand indexed(const wave *w, const operand *plain, unsigned position) {
    operand result = *plain;
    if (w->indexed_operands >> position & 1 && plain->kind == VECTOR_REGISTER)
        result.index += w->scalars[M0] & 0xff;
    return result;
}

/* Gives the result before its modifiers, and returns the lanes that are to be written. */
static uint64_t compute(const wave *w, const instruction *in, const operand *sources,
                        lane_values values[MOST_SOURCES], lane_values *result) {
    const opcode *code = in->opcode;
    uint64_t written = active_lanes(w);
    for (unsigned i = 0; i < MOST_SOURCES && code->sources[i] != NONE; i++) {
        const operand source = indexed(w, &sources[i], i);
        read_lanes(w, &source, code->sources[i], &values[i]);
    }
    if (in->modifiers.present & OTHER_LANE)
        written = take_from_other_lanes(w, &in->modifiers.pattern, &values[0]);
    code->compute_lanes(result, values, w->lanes);
    return written;
}

static void write_result(wave *w, const instruction *in, lane_values *result, uint64_t written) {
    const operand target = indexed(w, &in->operands[0], MOST_SOURCES);
    finish(w, &in->modifiers, in->opcode->result, result);
    write_lane_bits(w, &target, in->opcode->result, result, written);
}

void execute_vector(wave *w, const instruction *in) {
    lane_values sources[MOST_SOURCES];
    lane_values result;
    write_result(w, in, &result, compute(w, in, &in->operands[1], sources, &result));
}

/* No lane carries in the two others of this form: compiled code ignores the mask of a signed
 * multiply-add, and hands that of a division's scaling only to a step that ignores it here. */
void execute_carrying(wave *w, const instruction *in) {
    lane_values sources[MOST_SOURCES];
    lane_values result;
    const number_type type = in->opcode->result;
    const uint64_t written = compute(w, in, &in->operands[2], sources, &result);
    uint64_t carries = 0;
    for (unsigned lane = 0; type == U32 && lane < w->lanes; lane++)
        carries |= (result.bits[lane] >> 32 & 1) << lane;
    for (unsigned lane = 0; type == U64 && lane < w->lanes; lane++)
        carries |= (uint64_t)(result.bits[lane] < sources[2].bits[lane]) << lane;
    write_result(w, in, &result, written);
    write_scalar(w, &in->operands[1], MASK, carries & written);
}

/* Both read their sources before either writes. */
void execute_dual(wave *w, const instruction *in) {
    lane_values sources[MOST_SOURCES];
    lane_values result;
    const uint64_t written = compute(w, in, &in->operands[1], sources, &result);
    execute_vector(w, in->partner);
    write_result(w, in, &result, written);
}

/* ---- Two values in each operand: halves of a register, or a pair of registers ---- */

static operand half_of(operand whole, unsigned bits, bool is_high) {
    if (bits == 16)
        whole.part = is_high ? HIGH_HALF : LOW_HALF;
    else if (is_high && whole.count) /* of registers */
        whole.index++;
    else if (is_high)
        whole = (operand){.kind = ABSENT};
    return whole;
}

static void write_halves(wave *w, const instruction *in, unsigned bits, lane_values halves[2]) {
    for (unsigned lane = 0; lane < w->lanes; lane++)
        halves[0].bits[lane] = low_bits(halves[0].bits[lane], bits) | halves[1].bits[lane] << bits;
    write_lane_bits(w, &in->operands[0], bits == 16 ? U32 : U64, &halves[0], active_lanes(w));
}

void execute_packed(wave *w, const instruction *in) {
    const unsigned bits = bits_in(in->opcode->result);
    lane_values values[MOST_SOURCES];
    lane_values halves[2];
    for (unsigned half = 0; half < 2; half++) {
        operand sources[MOST_SOURCES];
        for (unsigned i = 0; i < MOST_SOURCES; i++) {
            sources[i] =
                half_of(in->operands[1 + i], bits, in->modifiers.takes_high_half[half] >> i & 1);
            sources[i].is_negated = in->modifiers.negates[half] >> i & 1;
        }
        compute(w, in, sources, values, &halves[half]);
        finish(w, &in->modifiers, in->opcode->result, &halves[half]);
    }
    write_halves(w, in, bits, halves);
}

/* Each half of the result comes from a source of its own. */
static void move_packed(wave *w, const instruction *in) {
    lane_values halves[2];
    for (unsigned half = 0; half < 2; half++) {
        const operand source =
            half_of(in->operands[1 + half], 32, in->modifiers.takes_high_half[0] >> half & 1);
        read_lane_bits(w, &source, U32, &halves[half]);
    }
    write_halves(w, in, 32, halves);
}

OPCODE(v_pk_mov_b32, .execute = move_packed, .operand_count = 3, .modifiers = HALVES | PACKING);

/* ---- A multiply-add whose sources are floats or halves, as op_sel_hi says ---- */

static void multiply_add_mixed(wave *w, const instruction *in, part written) {
    lane_values sources[MOST_SOURCES];
    lane_values result;
    for (unsigned i = 0; i < MOST_SOURCES; i++) {
        const bool is_half = in->modifiers.takes_high_half[1] >> i & 1;
        const bool is_high = in->modifiers.takes_high_half[0] >> i & 1;
        const operand source =
            is_half ? half_of(in->operands[1 + i], 16, is_high) : in->operands[1 + i];
        read_lanes(w, &source, is_half ? F16 : F32, &sources[i]);
    }
    for (unsigned lane = 0; lane < w->lanes; lane++)
        result.real[lane] = fmaf((float)sources[0].real[lane], (float)sources[1].real[lane],
                                 (float)sources[2].real[lane]);
    operand target = in->operands[0];
    target.part = written;
    target.remainder = PRESERVED;
    finish(w, &in->modifiers, written.bits ? F16 : F32, &result);
    write_lane_bits(w, &target, U32, &result, active_lanes(w));
}

#define MIXED(id, written)                                                                         \
    static void execute_##id(wave *w, const instruction *in) {                                     \
        multiply_add_mixed(w, in, written);                                                        \
    }                                                                                              \
    OPCODE(id, .execute = execute_##id, .operand_count = 4, .modifiers = PACKED_MODIFIERS)

MIXED(v_fma_mix_f32, (part){0});
MIXED(v_fma_mixlo_f16, LOW_HALF);
MIXED(v_fma_mixhi_f16, HIGH_HALF);
