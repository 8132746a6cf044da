#include "operand.h"

static unsigned register_bits(const wave *w, number_type type) {
    return type == MASK ? w->lanes : bits_in(type);
}

static uint64_t scalar_bits(const wave *w, const operand *source, number_type type) {
    const unsigned bits = register_bits(w, type);
    switch (source->kind) {
    case ABSENT: return 0;
    case CONDITION_CODE: return w->scc;
    case INTEGER: return source->integer;
    case REAL: return bits_of_real(source->real, bits);
    case LITERAL: /* it is a double's upper half */
        if (source->integer >> 32)
            return source->integer;
        return type == F64 ? source->integer << 32 : extended(source->integer, 32, type == I64);
    case SCALAR_REGISTER:
        if (source->index + (bits == 64) >= SCALAR_REGISTERS)
            stop_kernel("there is no register s%u", source->index);
        return w->scalars[source->index] |
               (bits == 64 ? (uint64_t)w->scalars[source->index + 1] << 32 : 0);
    default: stop_kernel("the simulator lacks this kind of operand here");
    }
}

uint64_t read_scalar(const wave *w, const operand *source, number_type type) {
    return extended(scalar_bits(w, source, type), register_bits(w, type), is_signed(type));
}

void write_scalar(wave *w, const operand *target, number_type type, uint64_t value) {
    const bool is_wide = register_bits(w, type) == 64;
    if (target->kind == ABSENT)
        return;
    if (target->kind != SCALAR_REGISTER || target->index + is_wide >= SCALAR_REGISTERS)
        stop_kernel("the result is no scalar register");
    w->scalars[target->index] = (uint32_t)value;
    if (is_wide)
        w->scalars[target->index + 1] = (uint32_t)(value >> 32);
}

static bool is_vector(const operand *named) {
    return named->kind == VECTOR_REGISTER || named->kind == ACCUMULATOR;
}

uint32_t *vector_of(const wave *w, const operand *named, unsigned nth) {
    const loaded_kernel *kernel = w->launch->kernel;
    const bool is_accumulator = named->kind == ACCUMULATOR;
    const unsigned index = named->index + nth;
    if (!is_vector(named) ||
        index >= (is_accumulator ? kernel->accumulators : kernel->vector_registers))
        stop_kernel("an operand is none of the kernel's vector registers");
    return w->vectors[index + (is_accumulator ? kernel->vector_registers : 0)];
}

static void read_unmodified(const wave *w, const operand *source, number_type type,
                            uint64_t *restrict bits) {
    const unsigned lanes = w->lanes;
    if (!is_vector(source)) {
        const uint64_t all = scalar_bits(w, source, type);
        for (unsigned lane = 0; type == MASK && lane < lanes; lane++)
            bits[lane] = has_lane(all, lane);
        for (unsigned lane = 0; type != MASK && lane < lanes; lane++)
            bits[lane] = bits_in(type) == 64 ? all : (uint32_t)all;
        return;
    }
    const uint32_t *low = vector_of(w, source, 0);
    for (unsigned lane = 0; lane < lanes; lane++)
        bits[lane] = low[lane];
    if (bits_in(type) == 64) {
        const uint32_t *high = vector_of(w, source, 1);
        for (unsigned lane = 0; lane < lanes; lane++)
            bits[lane] |= (uint64_t)high[lane] << 32;
    }
}

/* Keeps one part of each lane. The sign is extended without a shift, which the host has no vector
 * instruction for. */
static void extract(uint64_t *bits, unsigned lanes, part kept, bool with_sign) {
    const uint64_t mask = low_bits(UINT64_MAX, kept.bits);
    const uint64_t sign = with_sign ? mask / 2 + 1 : 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        bits[lane] = ((bits[lane] >> kept.first_bit & mask) ^ sign) - sign;
}

void read_lane_bits(const wave *w, const operand *source, number_type type, lane_values *values) {
    const unsigned lanes = w->lanes;
    const unsigned width = bits_in(type);
    read_unmodified(w, source, type, values->bits);
    if (source->part.bits)
        extract(values->bits, lanes, source->part, source->remainder == SIGN_EXTENDED);
    if (source->part.bits || width == 16 || type == I32)
        extract(values->bits, lanes, (part){0, width}, is_signed(type));
    if (source->is_absolute || source->is_negated) {
        const uint64_t sign = UINT64_C(1) << (width - 1);
        const uint64_t kept = source->is_absolute ? ~sign : UINT64_MAX;
        const uint64_t flipped = source->is_negated ? sign : 0;
        for (unsigned lane = 0; lane < lanes; lane++)
            values->bits[lane] = (values->bits[lane] & kept) ^ flipped;
    }
}

void read_lanes(const wave *w, const operand *source, number_type type, lane_values *values) {
    const unsigned lanes = w->lanes;
    read_lane_bits(w, source, type, values);
    for (unsigned lane = 0; type == F16 && lane < lanes; lane++)
        values->real[lane] = real_of(values->bits[lane], F16);
    for (unsigned lane = 0; type == F32 && lane < lanes; lane++)
        values->real[lane] = float_of(values->bits[lane]);
    for (unsigned lane = 0; type == F32 && w->flushes_denormals && lane < lanes; lane++)
        values->real[lane] = flushed(values->real[lane]);
}

static void write_words(const wave *w, uint32_t *restrict to, const uint64_t *restrict bits,
                        unsigned shift, uint64_t mask) {
    const unsigned lanes = w->lanes;
    if (mask == all_lanes(w)) {
        for (unsigned lane = 0; lane < lanes; lane++)
            to[lane] = (uint32_t)(bits[lane] >> shift);
        return;
    }
    for (; mask; mask &= mask - 1) {
        const int lane = __builtin_ctzll(mask);
        to[lane] = (uint32_t)(bits[lane] >> shift);
    }
}

void write_lane_bits(wave *w, const operand *target, number_type type, const lane_values *values,
                     uint64_t mask) {
    uint32_t *to = vector_of(w, target, 0);
    part written = target->part;
    remainder_rule remainder = target->remainder;
    if (!written.bits && bits_in(type) == 16) {
        written = LOW_HALF;
        remainder = w->launch->kernel->module->generation >= 10 ? PRESERVED : ZEROED;
    }
    if (!written.bits) {
        write_words(w, to, values->bits, 0, mask);
        if (bits_in(type) == 64)
            write_words(w, vector_of(w, target, 1), values->bits, 32, mask);
        return;
    }
    const uint64_t kept =
        remainder == PRESERVED ? ~(low_bits(UINT64_MAX, written.bits) << written.first_bit) : 0;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const uint64_t bits = extended(low_bits(values->bits[lane], bits_in(type)), written.bits,
                                       remainder == SIGN_EXTENDED);
        if (has_lane(mask, lane))
            to[lane] = (uint32_t)(bits << written.first_bit | (to[lane] & kept));
    }
}
