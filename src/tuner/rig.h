/* A queue and buffers on which one thread at a time runs, checks and times workloads. It calls the
 * public API, so the caller hushes errors. */
#ifndef CLC_RIG_H
#define CLC_RIG_H

#include "primitives/plan.h"
#include "tuner/workload.h"

/* Of 4 bytes. Wider elements are fewer. */
enum { CLC_RIG_LEAST_COUNT = 1 << 15, CLC_RIG_MOST_COUNT = 1 << 28 };

typedef enum clc_scale { CLC_SMALL, CLC_MEDIUM, CLC_LARGE, CLC_SCALE_COUNT } clc_scale;

/* An algorithm at one size of element. */
typedef struct clc_subject {
    clc_algorithm algorithm;
    clc_size_class size;
} clc_subject;

typedef struct clc_rig {
    clc_operands operands;
    size_t count;
    clcuda_kernel *make_input, *sum_up;
    clcuda_buffer *sums;
    bool uses_events;   /* and otherwise the host's clock */
    clc_subject loaded; /* whose inputs it has */
} clc_rig;

/* Whatever this returns, clc_rig_close must follow. */
clcuda_status clc_rig_open(clc_rig *rig, clcuda_context *context, size_t count);
void clc_rig_close(clc_rig *rig);

size_t clc_rig_count(const clc_rig *rig, clc_subject subject, clc_scale scale);

/* These two run the subject's workload with the kernels of `plans`. */

/* Gives a digest of its results at every scale. */
clcuda_status clc_rig_digest(clc_rig *rig, clc_subject subject, clc_plan_library *plans,
                             uint64_t *digest);
/* Lowers each of `least` to the seconds that the scale takes now. */
clcuda_status clc_rig_time(clc_rig *rig, clc_subject subject, clc_plan_library *plans,
                           double least[CLC_SCALE_COUNT]);

#endif
