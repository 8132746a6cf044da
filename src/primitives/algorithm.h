/* The sets of kernels that the primitives choose from, with the shapes that they ship with. To add
 * one, name it here and give it a row in algorithm.c. */
#ifndef CLC_ALGORITHM_H
#define CLC_ALGORITHM_H

#include "backend.h"

typedef enum clc_algorithm {
    CLC_REDUCE,
    CLC_COPY,
    CLC_SPMV,
    CLC_SCAN,
    CLC_KEYED_SCAN,
    CLC_SELECT,
    CLC_THREE_WAY,
    CLC_TOP_K,
    CLC_RUNS,
    CLC_SEGMENTED_REDUCE,
    CLC_DIFFERENCE,
    CLC_HISTOGRAM,
    CLC_BYTE_HISTOGRAM,
    CLC_LARGE_HISTOGRAM,
    CLC_SORT_KEYS,
    CLC_SORT_PAIRS,
    CLC_MERGE,
    CLC_SEGMENTED_SORT,
    CLC_MERGE_INPUTS,
    CLC_RANK,
    CLC_ALGORITHM_COUNT
} clc_algorithm;

typedef enum clc_family { CLC_CPU, CLC_GPU, CLC_NVIDIA, CLC_AMD, CLC_FAMILY_COUNT } clc_family;

/* Each holds the elements from its size up to the next. See clc_recipe_size_class. */
typedef enum clc_size_class {
    CLC_1_BYTE,
    CLC_2_BYTES,
    CLC_4_BYTES,
    CLC_8_BYTES,
    CLC_16_BYTES,
    CLC_SIZE_CLASS_COUNT
} clc_size_class;

static inline size_t clc_bytes_of_class(clc_size_class size) {
    return (size_t)1 << size;
}

/* device/tile.cl explains the words. */
typedef struct clc_shape {
    size_t group, rows, run;
    size_t spans; /* for each compute unit; in a single pass, groups that it holds at once */
} clc_shape;

/* In elements. */
typedef struct clc_span_limits {
    size_t shortest, longest;
} clc_span_limits;

typedef struct clc_algorithm_row {
    const char *name; /* in $CLCUDA_TUNING */
    clc_file kernels;
    clc_shape shapes[CLC_FAMILY_COUNT]; /* for 4 bytes, and scaled to other sizes */
    /* Where one has a group, it replaces the scaled shape. */
    clc_shape by_size[CLC_FAMILY_COUNT][CLC_SIZE_CLASS_COUNT];
    /* With less, as under its OpenCL, an NVIDIA GPU takes the shapes of gpu. */
    size_t nvidia_local_memory;
    /* Kernels for groups of one work-item, which on a CPU replace the others. Optional. */
    struct {
        clc_file kernels;
        clc_span_limits spans;
    } serial;
    const char *follows; /* an algorithm whose word in $CLCUDA_TUNING amends this one too */
    bool is_apart;       /* from the word for all, since `clcuda tune` has no search for it */
    bool stays_resident; /* it has a WAITING_KERNEL of device/tile.cl */
} clc_algorithm_row;

extern const clc_algorithm_row clc_algorithms[CLC_ALGORITHM_COUNT];

/* An embedded file of device/. */
#define FILE_OF(name)                                                                              \
    { #name ".cl", clc_embedded_##name##_cl }

#endif
