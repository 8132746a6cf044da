/* One call of each primitive, for what must hold of them all. */
#ifndef EVERY_H
#define EVERY_H

#include "support.h"

#include <clcuda/primitives.h>

typedef struct operands {
    size_t count;
    clcuda_buffer *in, *second; /* uint32_t; a sort changes `out` and `second_out` */
    clcuda_buffer *out, *second_out, *third_out, *out_count;
    clcuda_buffer *lengths; /* 1 wherever `second` changes, and otherwise 0 */
    clcuda_segments segments;
} operands;

enum { PRIMITIVE_COUNT = 27, BINS = 16 };

/* Its buffers have room for `count` elements of 8 bytes, and for the bins. */
operands make_operands(size_t count);
void release_operands(const operands *o);
clcuda_status call_primitive(int which, clcuda_queue *on, const operands *o, clcuda_event **event);

#endif
