/* How each family of devices wants its work cut up. device/tile.cl explains the words. */
#ifndef CLC_TUNING_H
#define CLC_TUNING_H

#include "backend.h"

typedef enum clc_algorithm {
    CLC_REDUCE,
    CLC_SCAN,
    CLC_SELECT,
    CLC_RUNS,
    CLC_DIFFERENCE,
    CLC_HISTOGRAM,
    CLC_SORT_KEYS,
    CLC_SORT_PAIRS,
    CLC_MERGE,
    CLC_ALGORITHM_COUNT
} clc_algorithm;

/* Kernels for groups of one work-item, which on a CPU replace an algorithm's own. */
typedef enum clc_serial {
    CLC_NOT_SERIAL,
    CLC_SERIAL_REDUCE,
    CLC_SERIAL_SEGMENTS,
    CLC_SERIAL_SCAN,
    CLC_SERIAL_KEYED_SCAN,
    CLC_SERIAL_RUNS,
    CLC_SERIAL_HISTOGRAM,
    CLC_SERIAL_MERGE,
    CLC_SERIAL_COUNT
} clc_serial;

/* In elements. */
typedef struct clc_span_limits {
    size_t shortest, longest;
} clc_span_limits;

/* For elements of 4 bytes, or pairs of them. */
typedef struct clc_shape {
    size_t group, rows, run;
    size_t spans; /* for each compute unit; in a single pass, groups that it holds at once */

} clc_shape;

typedef struct clc_tuning {
    bool single_pass, tickets, vectors;
    bool is_wide;                       /* 64-bit indices, whatever the count */
    size_t shortest_span, longest_span; /* in elements */
    size_t largest_group;
    size_t shuffle_lanes; /* 0 without the hardware's shuffles */
    uint64_t local_memory;
    clc_shape shapes[CLC_ALGORITHM_COUNT];
    clc_span_limits serial_spans[CLC_SERIAL_COUNT]; /* zeros where those kernels are not used */
} clc_tuning;

bool clc_is_llvmpipe(const clcuda_device_info *device);
bool clc_is_oclgrind(const clcuda_device_info *device);

/* The device's family, as $CLCUDA_TUNING amends it. */
clcuda_status clc_choose_tuning(const clc_device_spec *spec, clc_tuning *tuning);

/* What a kernel needs of a shape, in bytes. */
typedef struct clc_needs {
    size_t loaded; /* an element that moves in vectors; 0 if none does */
    size_t held;   /* in registers for each element */
    size_t staged; /* in local memory for each element */
    size_t lane;   /* in local memory for each work-item */
    size_t fixed;  /* in local memory for the group */
    size_t run;    /* the longest run, in elements; 0 for any */
    bool one_row;
} clc_needs;

/* Adapts a tuned shape to the size of the elements and to the device's limits. */
clc_shape clc_fit_shape(const clc_tuning *tuning, clc_algorithm algorithm, const clc_needs *needs,
                        size_t largest_group);

#endif
