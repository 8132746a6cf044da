/* Moves between lanes, and between registers by index. */
#include "vector.h"

enum { QUAD = 4, ROW = 16, NO_LANE = MOST_LANES };

static unsigned within_quad(unsigned lane, unsigned choices) {
    return lane - lane % QUAD + (choices >> lane % QUAD * 2 & 3);
}

static unsigned source_lane(const lane_pattern *pattern, unsigned lane) {
    switch (pattern->kind) {
    case QUAD_PERMUTE: return within_quad(lane, pattern->amount);
    case ROW_SHIFT_LEFT:
        return lane % ROW + pattern->amount < ROW ? lane + pattern->amount : NO_LANE;
    case ROW_SHIFT_RIGHT: return lane % ROW >= pattern->amount ? lane - pattern->amount : NO_LANE;
    case ROW_MIRROR: return lane ^ (ROW - 1);
    case ROW_HALF_MIRROR: return lane ^ (ROW / 2 - 1);
    case ROW_BROADCAST: /* the last lane of each 16 or 32 goes to all of the next */
        return lane > pattern->amount ? (lane & ~pattern->amount) - 1 : NO_LANE;
    case ROW_SHARE: return lane - lane % ROW + pattern->amount;
    case WAVE_SHIFT_LEFT: return lane + 1 < MOST_LANES ? lane + 1 : NO_LANE;
    }
    return NO_LANE;
}

uint64_t take_from_other_lanes(const wave *w, const lane_pattern *pattern, lane_values *values) {
    const lane_values own = *values;
    const uint64_t active = active_lanes(w);
    uint64_t written = 0;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const unsigned from = source_lane(pattern, lane);
        const bool is_there = from < NO_LANE && has_lane(active, from);
        const bool is_chosen =
            pattern->rows >> lane / ROW & pattern->banks >> lane % ROW / QUAD & 1;
        values->bits[lane] = is_there ? own.bits[from] : 0;
        written |= (uint64_t)(is_chosen && (is_there || pattern->missing_is_zero)) << lane;
    }
    return written & active;
}

/* Each lane reads the other row of its 32, at a place that four bits of two scalars choose. The
 * bits of op_sel say that inactive lanes are read too, or else that they give zero. */
static void permute_across_rows(wave *w, const instruction *in) {
    const uint64_t choices =
        read_scalar(w, &in->operands[2], U32) | read_scalar(w, &in->operands[3], U32) << 32;
    const unsigned flags = in->modifiers.takes_high_half[0];
    const uint32_t *data = vector_of(w, &in->operands[1], 0);
    const uint64_t active = active_lanes(w);
    uint64_t written = 0;
    lane_values values;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const unsigned from = ((lane - lane % ROW) ^ ROW) + (choices >> lane % ROW * 4 & (ROW - 1));
        const bool is_there = flags & 1 || has_lane(active, from);
        values.bits[lane] = is_there ? data[from] : 0;
        written |= (uint64_t)(is_there || flags & 2) << lane;
    }
    write_lane_bits(w, &in->operands[0], U32, &values, written & active);
}

OPCODE(v_permlanex16_b32, .execute = permute_across_rows, .operand_count = 4, .modifiers = HALVES);

/* ---- Through the local memory's switch. An inactive lane gives zero. ---- */

static void gather(wave *w, const instruction *in, const operand *source, lane_values *lanes) {
    const uint32_t *data = vector_of(w, source, 0);
    const uint64_t active = active_lanes(w);
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const unsigned from = (unsigned)lanes->bits[lane];
        lanes->bits[lane] = has_lane(active, from) ? data[from] : 0;
    }
    write_lane_bits(w, &in->operands[0], U32, lanes, active);
}

static void permute_backward(wave *w, const instruction *in) {
    const unsigned reach = w->launch->kernel->module->generation >= 10 ? 32 : 64;
    lane_values from;
    read_lane_bits(w, &in->operands[1], U32, &from);
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const uint64_t address = from.bits[lane] + (uint64_t)in->modifiers.offsets[0];
        from.bits[lane] = lane - lane % reach + address / WORD_BYTES % reach;
    }
    gather(w, in, &in->operands[2], &from);
}

/* Within 32 lanes, by three masks of five bits. */
static void swizzle(wave *w, const instruction *in) {
    const unsigned kept = (in->immediate & 31U) | 32;
    const unsigned set = in->immediate >> 5 & 31;
    const unsigned flipped = in->immediate >> 10 & 31;
    if (in->immediate >> 15)
        stop_kernel("the simulator lacks this kind of swizzle");
    lane_values from;
    for (unsigned lane = 0; lane < w->lanes; lane++)
        from.bits[lane] = ((lane & kept) | set) ^ flipped;
    gather(w, in, &in->operands[1], &from);
}

OPCODE(ds_bpermute_b32, .execute = permute_backward, .operand_count = 3, .modifiers = OFFSET);
OPCODE(ds_swizzle_b32, .execute = swizzle, .operand_count = 2, .modifiers = OFFSET);

/* ---- Between one lane and a scalar register, whether or not that lane is active ---- */

static uint64_t named_lane(const wave *w, const instruction *in) {
    return read_scalar(w, &in->operands[2], U32) % w->lanes;
}

static void read_lane(wave *w, const instruction *in) {
    write_scalar(w, &in->operands[0], U32, vector_of(w, &in->operands[1], 0)[named_lane(w, in)]);
}

static void read_first_lane(wave *w, const instruction *in) {
    const int lane = active_lanes(w) ? trailing_zeros(active_lanes(w)) : 0;
    write_scalar(w, &in->operands[0], U32, vector_of(w, &in->operands[1], 0)[lane]);
}

static void write_lane(wave *w, const instruction *in) {
    vector_of(w, &in->operands[0], 0)[named_lane(w, in)] =
        (uint32_t)read_scalar(w, &in->operands[1], U32);
}

OPCODE(v_readlane_b32, .execute = read_lane, .operand_count = 3);
OPCODE(v_readfirstlane_b32, .execute = read_first_lane, .operand_count = 2);
OPCODE(v_writelane_b32, .execute = write_lane, .operand_count = 3);

/* ---- Between registers. M0 is added to the number of the source or of the destination. ---- */

static void move(wave *w, number_type type, const operand *target, const operand *source) {
    if (target->kind == SCALAR_REGISTER) {
        write_scalar(w, target, type, read_scalar(w, source, type));
        return;
    }
    lane_values values;
    read_lane_bits(w, source, type, &values);
    write_lane_bits(w, target, type, &values, active_lanes(w));
}

static void move_from_indexed(wave *w, const instruction *in) {
    operand source = in->operands[1];
    source.index += w->scalars[M0];
    move(w, in->opcode->result, &in->operands[0], &source);
}

static void move_to_indexed(wave *w, const instruction *in) {
    operand target = in->operands[0];
    target.index += w->scalars[M0];
    move(w, in->opcode->result, &target, &in->operands[1]);
}

static void swap(wave *w, const instruction *in) {
    lane_values first;
    read_lane_bits(w, &in->operands[0], U32, &first);
    move(w, U32, &in->operands[0], &in->operands[1]);
    write_lane_bits(w, &in->operands[1], U32, &first, active_lanes(w));
}

OPCODE(v_movrels_b32, .execute = move_from_indexed, .operand_count = 2, .result = U32);
OPCODE(s_movrels_b32, .execute = move_from_indexed, .operand_count = 2, .result = U32);
OPCODE(s_movrels_b64, .execute = move_from_indexed, .operand_count = 2, .result = U64);
OPCODE(v_movreld_b32, .execute = move_to_indexed, .operand_count = 2, .result = U32);
OPCODE(s_movreld_b32, .execute = move_to_indexed, .operand_count = 2, .result = U32);
OPCODE(s_movreld_b64, .execute = move_to_indexed, .operand_count = 2, .result = U64);
OPCODE(v_swap_b32, .execute = swap, .operand_count = 2);
