/* Reading and writing operands. Integers are widened to 64 bits as their type says. */
#ifndef OPERAND_H
#define OPERAND_H

#include "instruction.h"

static const operand exec_operand = {.kind = SCALAR_REGISTER, .index = EXEC};

/* An operand that is the same for all lanes. A floating-point one is given as bits. */
uint64_t read_scalar(const wave *w, const operand *source, number_type type);
void write_scalar(wave *w, const operand *target, number_type type, uint64_t value);

/* The lanes of the operand's register number `nth`. Faults if the kernel has no such register. */
uint32_t *vector_of(const wave *w, const operand *named, unsigned nth);

/* Any operand, with its modifiers applied. Only read_lanes turns floating-point bits to doubles. */
void read_lane_bits(const wave *w, const operand *source, number_type type, lane_values *values);
void read_lanes(const wave *w, const operand *source, number_type type, lane_values *values);
/* Writes the lanes that are in `mask`. */
void write_lane_bits(wave *w, const operand *target, number_type type, const lane_values *values,
                     uint64_t mask);

#endif
