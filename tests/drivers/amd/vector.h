/* Vector arithmetic: each lane computes a result from its own sources. */
#ifndef VECTOR_H
#define VECTOR_H

#include "operand.h"

enum {
    VECTOR_MODIFIERS = HALVES | PARTS | CLAMP | SCALE | OTHER_LANE,
    PACKED_MODIFIERS = HALVES | PACKING | CLAMP
};

/* Each defines an instruction by its name, the types of its result and sources, and its value in
 * one lane. There the sources are a, b and c, with the host's types that number.h gives, and `lane`
 * is the lane's number. The value is then cut or rounded to the result's type. */
#define UNARY(id, to, first, value) VECTOR(id, execute_vector, 2, to, first, NONE, NONE, value)
#define BINARY(id, to, first, second, value)                                                       \
    VECTOR(id, execute_vector, 3, to, first, second, NONE, value)
#define TERNARY(id, to, first, second, third, value)                                               \
    VECTOR(id, execute_vector, 4, to, first, second, third, value)
/* Its second operand is another result, the mask of the lanes that carried. */
#define CARRYING(id, to, first, second, third, value)                                              \
    VECTOR(id, execute_carrying, 4 + ((third) != NONE), to, first, second, third, value)

#define LANE_SOURCE(name, type, nth)                                                               \
    __attribute__((unused)) const HOST_TYPE(type)(name) = sources[nth].HOST_MEMBER(type)[lane]
#define VECTOR(id, runner, operands, to, first, second, third, value)                              \
    static void compute_##id(lane_values *restrict result, const lane_values *restrict sources,    \
                             unsigned lanes) {                                                     \
        for (unsigned lane = 0; lane < lanes; lane++) {                                            \
            LANE_SOURCE(a, first, 0);                                                              \
            LANE_SOURCE(b, second, 1);                                                             \
            LANE_SOURCE(c, third, 2);                                                              \
            result->HOST_MEMBER(to)[lane] = (HOST_TYPE(to))(value);                                \
        }                                                                                          \
    }                                                                                              \
    OPCODE(id, runner, operands, VECTOR_MODIFIERS, to, {first, second, third},                     \
           .compute_lanes = compute_##id)

executor execute_vector, execute_carrying, execute_packed, execute_dual;

/* Hands the modifiers that choose parts of registers to the operands that they are about. */
void assign_parts(instruction *in, unsigned first_source);

/* lanes.c: gives each lane the value of the one that the pattern names, and returns the lanes that
 * are then to be written. */
uint64_t take_from_other_lanes(const wave *w, const lane_pattern *pattern, lane_values *values);

#endif
