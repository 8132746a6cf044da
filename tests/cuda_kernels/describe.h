/* Short ways to write a kernel_case. */
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "cases.h"

/* Tolerances. FAST is for intrinsics such as __expf, and for sums in the order of their atomics. */
#define TOLERANCE_FLOAT 1e-5
#define TOLERANCE_FAST 1e-4
#define TOLERANCE_DOUBLE 1e-12

#define SCALAR(x) ((operand){.role = OPERAND_SCALAR, .scalar = CLCUDA_ARG(x)})
#define STRUCT(x) struct_operand(&(x), sizeof(x))

static inline int pick(problem_size size, int for_tests, int for_gpus) {
    return size == SIZE_FOR_TESTS ? for_tests : for_gpus;
}

static inline int blocks(int threads, int block) {
    return (threads + block - 1) / block;
}

static inline operand struct_operand(const void *value, size_t bytes) {
    operand made = {.role = OPERAND_STRUCT, .count = (int)bytes};
    memcpy(made.bytes, value, bytes);
    return made;
}

static inline operand input(element_type type, int count, double low, double high) {
    return (operand){.role = OPERAND_INPUT, .type = type, .count = count, .low = low, .high = high};
}

static inline operand bytes(int count, int low, int high) {
    return input(ELEMENT_BYTE, count, low, high);
}

static inline operand ints(int count, int low, int high) {
    return input(ELEMENT_INT, count, low, high);
}

static inline operand floats(int count, double low, double high) {
    return input(ELEMENT_FLOAT, count, low, high);
}

static inline operand doubles(int count, double low, double high) {
    return input(ELEMENT_DOUBLE, count, low, high);
}

/* Rising integers, about `step` apart and below count * step: sorted keys, or the starts of rows.
 */
static inline operand rising(int count, int step) {
    operand made = ints(count, 0, step);
    made.slope = step;
    return made;
}

static inline operand whole(operand of) {
    of.is_whole = true;
    return of;
}

static inline operand dominant(int side, operand of) {
    of.dominant_side = side;
    return of;
}

static inline operand with_role(operand_role role, operand of) {
    of.role = role;
    return of;
}

static inline operand result(operand of) {
    return with_role(OPERAND_RESULT, of);
}

case_list matrix_cases(problem_size size);
case_list stencil_cases(problem_size size);
case_list physics_cases(problem_size size);
case_list double_cases(problem_size size);
case_list reduction_cases(problem_size size);
case_list search_cases(problem_size size);
case_list warp_cases(problem_size size);
case_list lockstep_cases(problem_size size);

#endif
