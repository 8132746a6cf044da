/* Several commands that reach a queue as one submission, with one event, and the device memory that
 * they need for themselves. Nothing is enqueued before clc_batch_end, so a failure on the way
 * changes no data. */
#ifndef CLC_BATCH_H
#define CLC_BATCH_H

#include "core/handles.h"

/* An address on the device. All zeros is the null pointer. */
typedef struct clc_place {
    clcuda_buffer *root;
    size_t offset;
} clc_place;

typedef struct clc_batch {
    clcuda_queue *queue;
    clcuda_event **event;
    clc_arena arena;
    clc_command *commands;
    clcuda_arg *buffers; /* each is a reference, as is each kernel */
    clcuda_kernel **kernels;
    size_t command_count, buffer_count, kernel_count;
    size_t scratch_count;
    bool has_checks;
    clc_workspace workspace;
    bool leaves_workspace;          /* to the queue; not if that records */
    clc_max_align first_block[128]; /* of the arena; a short batch allocates nothing */
} clc_batch;

/* Whatever this returns, clc_batch_end must follow. */
clcuda_status clc_batch_begin(clc_batch *batch, clcuda_queue *queue, clcuda_event **event);
/* Submits the commands, unless `status` is a failure. */
clcuda_status clc_batch_end(clc_batch *batch, clcuda_status status);

/* Keeps the kernel alive until the end. */
clcuda_status clc_batch_keep(clc_batch *batch, clcuda_kernel *kernel);
clcuda_status clc_batch_launch(clc_batch *batch, clcuda_kernel *kernel, const clcuda_range *range,
                               const clcuda_arg *args, size_t count);
clcuda_status clc_batch_zero(clc_batch *batch, clc_place place, size_t bytes);
clcuda_status clc_batch_copy(clc_batch *batch, clc_place from, clc_place to, size_t bytes);

/* Memory with undefined contents, for this batch only. Its buffer may be larger. */
clcuda_status clc_batch_scratch(clc_batch *batch, size_t bytes, clc_place *place);

/* The workspace stays with the queue, and spares each call a command to clear memory. Its first
 * CLC_ZEROED_BYTES are zero, and must be left so. Then come `words` 64-bit words, in whose upper
 * halves neither `*tag` nor `*tag + 1` stands; whatever is written there carries one of the two. */
enum { CLC_ZEROED_BYTES = 33 * 1024 };
clcuda_status clc_batch_workspace(clc_batch *batch, size_t words, clcuda_buffer **buffer,
                                  uint32_t *tag);

#endif
