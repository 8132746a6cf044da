/* What the files of interop call in each other. */
#ifndef CLC_INTEROP_H
#define CLC_INTEROP_H

#include "core/handles.h"
#include "interop/tensor.h"

#include <clcuda/interop.h>

/* The buffer's native handle, and where in that it starts. */
void *clc_buffer_share(const clcuda_buffer *buffer, size_t *offset);

/* Other code's memory, and what to call once we are done with it. `give_back` may be NULL. */
typedef struct clc_loan {
    clc_foreign memory;
    size_t offset, bytes;
    void (*give_back)(void *lender);
    void *lender;
    enum { CLC_LOAN_ON_DEVICE, CLC_LOAN_PINNED, CLC_LOAN_MANAGED } kind;
} clc_loan;

/* A failure leaves the memory the lender's. */
clcuda_status clc_buffer_wrap(clcuda_context *context, const clc_loan *loan, unsigned flags,
                              clcuda_buffer **result);

/* dlpack.c */

enum { CLC_MAX_DIMENSIONS = 64 }; /* as in NumPy and PyTorch */

/* Where the context's buffers are, and its host buffers. */
DLDevice clc_tensor_place(const clcuda_context *context);
DLDeviceType clc_pinned_place(const clcuda_context *context);
clcuda_status clc_require_shape(const void *shape, int64_t dimensions);
clcuda_status clc_measure_tensor(const DLTensor *tensor, size_t *bytes);

#endif
