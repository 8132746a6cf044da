/* The CUDA kernels of kernels/, each with a launch and seeded inputs. The tests run them small, and
 * bench/cuda_c large. */
#ifndef CASES_H
#define CASES_H

#include <clcuda.h>
#include <stdbool.h>

enum { MOST_OPERANDS = 10, MOST_CASES = 12, MOST_VALUE_BYTES = 32 };

typedef enum problem_size { SIZE_FOR_TESTS, SIZE_FOR_GPUS } problem_size;

typedef enum operand_role {
    OPERAND_NONE, /* ends a list */
    OPERAND_SCALAR,
    OPERAND_STRUCT,
    OPERAND_INPUT,
    OPERAND_RESULT,
    OPERAND_RESULT_IN_ANY_ORDER,
} operand_role;

typedef enum element_type { ELEMENT_BYTE, ELEMENT_INT, ELEMENT_FLOAT, ELEMENT_DOUBLE } element_type;

/* A kernel's argument. Element i of a buffer starts as i * slope plus a random number in
 * [low, high), which is rounded down for integers. */
typedef struct operand {
    operand_role role;
    element_type type;
    int count; /* of elements, or of a struct's bytes */
    double low, high, slope;
    bool is_whole;     /* rounded down though it is floating, so that arithmetic is exact */
    int dominant_side; /* it holds square matrices of this side, with that added to the diagonals */
    clcuda_arg scalar;
    unsigned char bytes[MOST_VALUE_BYTES];
} operand;

typedef struct kernel_case {
    const char *kernel; /* with no spaces; NULL ends a list */
    int grid[3], block[3];
    int shared_bytes;
    double tolerance; /* for floating results; see digest.h */
    operand operands[MOST_OPERANDS + 1];
} kernel_case;

typedef struct case_list {
    kernel_case cases[MOST_CASES + 1];
} case_list;

typedef struct kernel_file {
    const char *name, *source;
    case_list (*list)(problem_size size);
    bool uses_warps, needs_lockstep, needs_doubles;
} kernel_file;

enum { KERNEL_FILES = 8 };
extern const kernel_file kernel_files[KERNEL_FILES];

/* What record.c last wrote, in results.txt. */
const char *recorded_results(void);

#endif
