/* One call of a primitive: its batch of commands, and the checks of what the user gave it. */
#ifndef CLC_JOB_H
#define CLC_JOB_H

#include "primitives/plan.h"

typedef enum clc_access { CLC_READS = 1, CLC_WRITES = 2, CLC_UPDATES = 3 } clc_access;

typedef struct clc_job {
    clc_batch batch;
    struct clc_operand {
        const char *what;
        clc_place place;
        size_t bytes;
        clc_access access;
    } operands[7];
    size_t operand_count;
} clc_job;

clcuda_status clc_job_begin(clc_job *job, clcuda_queue *queue, clcuda_event **event);

/* The body of a public function that has `queue` and `event`. `add` takes the job and the other
 * arguments, checks them, and adds the commands. */
#define CLC_RUN_JOB(add, ...)                                                                      \
    clc_job job;                                                                                   \
    const clcuda_status begun = clc_job_begin(&job, queue, event);                                 \
    return CLC_REPORT(clc_batch_end(&job.batch, begun ? begun : (add)(&job, __VA_ARGS__)))

/* Checks a buffer of `count` elements, by itself and against the job's earlier ones. */
clcuda_status clc_job_buffer(clc_job *job, clcuda_buffer *buffer, const char *what,
                             clc_access access, size_t count, size_t element_bytes,
                             clc_place *place);

static inline clcuda_status clc_job_count(clc_job *job, clcuda_buffer *buffer, clc_place *place) {
    return clc_job_buffer(job, buffer, "output count", CLC_WRITES, 1, sizeof(uint64_t), place);
}

static inline clcuda_status clc_job_element(const clc_job *job, clcuda_element element,
                                            const char *what) {
    return clc_check_element(job->batch.queue->context, element, what);
}

/* Checks a snippet whose element is `what`, and gives the recipe its source and clc_argument. */
clcuda_status clc_job_snippet(clc_job *job, const clcuda_snippet *snippet, const char *what,
                              clc_recipe *recipe, clcuda_arg *argument);
#define CLC_STOCK_SNIPPET(type, text)                                                              \
    (&(const clcuda_snippet){.element = clcuda_element_of(type), .expression = (text)})
clcuda_status clc_require_expression(const clcuda_snippet *snippet, const char *what);

/* Checks segments, and gives the recipe clc_offset. With NULL, `offsets` is the null pointer. */
clcuda_status clc_job_segments(clc_job *job, const clcuda_segments *segments, clc_recipe *recipe,
                               clc_place *offsets);

#endif
