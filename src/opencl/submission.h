/* The OpenCL calls of one submission. Each yields an event, and a span keeps the first and the
 * last. */
#ifndef CLC_OPENCL_SUBMISSION_H
#define CLC_OPENCL_SUBMISSION_H

#include "opencl/opencl.h"

typedef struct clc_cl_submission {
    const clc_cl_queue *queue;
    clc_native_event *span; /* NULL: no events are wanted */
    cl_event latest;
} clc_cl_submission;

static inline cl_event *clc_cl_slot(clc_cl_submission *s) {
    return s->span ? &s->latest : NULL;
}

/* Takes over the event that a successful call left in the slot. */
static inline clcuda_status clc_cl_note(clc_cl_submission *s, clcuda_status status) {
    if (status || !s->span)
        return status;
    if (s->span->end != s->span->begin)
        clc_cl.ReleaseEvent(s->span->end);
    s->span->end = s->latest;
    if (!s->span->begin)
        s->span->begin = s->latest;
    return CLCUDA_OK;
}

#define CLC_CL_ENQUEUE(s, call, ...)                                                               \
    clc_cl_note(s, CLC_CL(call, (s)->queue->queue, __VA_ARGS__, clc_cl_slot(s)))

/* image_copy.c */
clcuda_status clc_cl_copy_image(clc_cl_submission *s, const clc_image_copy *copy);

#endif
