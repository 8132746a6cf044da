/* The call that stands for each algorithm while its shapes are tried. All are on integers, so their
 * results are the same in every shape, bit for bit. */
#ifndef CLC_WORKLOAD_H
#define CLC_WORKLOAD_H

#include "primitives/algorithm.h"

#include <clcuda/primitives.h>

/* What an input holds; see device/rig.cl. The last three are of uint32_t. */
typedef enum clc_pattern {
    CLC_NO_INPUT,
    CLC_RANDOM,
    CLC_IN_RUNS,
    CLC_ASCENDING,
    CLC_COLUMNS,
    CLC_OFFSETS,
    CLC_LENGTHS
} clc_pattern;

enum { CLC_MOST_INPUTS = 2, CLC_MOST_OUTPUTS = 3 };

typedef struct clc_operands {
    clcuda_queue *queue;
    clcuda_buffer *in[CLC_MOST_INPUTS], *out[CLC_MOST_OUTPUTS], *out_counts;
    clcuda_segments segments;
    size_t count;
    clc_size_class size;
} clc_operands;

typedef struct clc_workload {
    clcuda_status (*call)(const clc_operands *operands, clcuda_event **event); /* may be NULL */
    clc_size_class smallest, largest;
    clc_pattern inputs[CLC_MOST_INPUTS];
    size_t outputs;
    bool is_counted; /* the outputs mean nothing past their count, or else past the first count */
    bool is_slow;    /* for each element, so a CPU gets fewer */
} clc_workload;

extern const clc_workload clc_workloads[CLC_ALGORITHM_COUNT];

#endif
