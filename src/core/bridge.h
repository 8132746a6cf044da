/* Copies between contexts whose drivers cannot reach each other. The data passes through a ring of
 * host memory that is page-locked for both, so one device writes a chunk while the other reads the
 * next. */
#ifndef CLC_BRIDGE_H
#define CLC_BRIDGE_H

#include "core/handles.h"

typedef struct clc_bridge_end {
    clcuda_buffer *buffer;
    clcuda_queue *queue;
    size_t offset;
} clc_bridge_end;

/* Both queues are idle, and this thread's alone. The copy is complete on return. */
clcuda_status clc_bridge_copy(clc_bridge_end from, clc_bridge_end to, size_t bytes);
/* Frees the rings that the context has a part in. */
void clc_close_bridges(const clcuda_context *context);

#endif
