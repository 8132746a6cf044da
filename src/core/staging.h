/* Transfers of ordinary memory. A driver stages them through one thread's memcpy, which is
 * far slower than the bus. Here several threads copy through a ring of page-locked chunks while the
 * DMA engine works on the others. */
#ifndef CLC_STAGING_H
#define CLC_STAGING_H

#include "backend.h"

typedef struct clc_staging clc_staging;

/* Carries out a checked copy between the host and `buffer`, in queue order, and waits for it.
 * Leaves `*done` false, and does nothing, where the driver's own way is as good or the only one.
 * `blocking` says whether the user asked to wait. */
clcuda_status clc_staged_copy(clcuda_queue *queue, clcuda_buffer *buffer, const clc_copy *copy,
                              bool blocking, clcuda_event **event, bool *done);
void clc_staging_destroy(clcuda_context *context);

#endif
