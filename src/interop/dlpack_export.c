/* Buffers and host buffers as DLPack's tensors. */
#include "interop/interop.h"
#include "primitives/element.h"

#include <stdlib.h>

typedef struct {
    union {
        DLManagedTensor plain;
        DLManagedTensorVersioned versioned;
    };
    clcuda_buffer *buffer; /* one of these two is NULL */
    clcuda_host_buffer *host_buffer;
    int64_t shape[CLC_MAX_DIMENSIONS], strides[CLC_MAX_DIMENSIONS];
} exported;

typedef struct {
    clcuda_type type;
    const size_t *shape;
    uint32_t dimensions;
} layout;

static void delete_exported(exported *out) {
    clcuda_buffer_release(out->buffer);
    clcuda_host_buffer_release(out->host_buffer);
    free(out);
}

static void delete_plain(DLManagedTensor *tensor) {
    delete_exported(tensor->manager_ctx);
}

static void delete_versioned(DLManagedTensorVersioned *tensor) {
    delete_exported(tensor->manager_ctx);
}

static clcuda_status type_of(clcuda_type type, DLDataType *result) {
    static const uint8_t codes[] = {
        [CLC_UNSIGNED] = kDLUInt, [CLC_SIGNED] = kDLInt, [CLC_REAL] = kDLFloat};
    const clc_stock *stock = clc_stock_of(clcuda_element_of(type));
    if (stock)
        *result = (DLDataType){codes[stock->kind], (uint8_t)(8 * stock->bytes), 1};
    else if (type == CLCUDA_BFLOAT16)
        *result = (DLDataType){kDLBfloat, 16, 1};
    else if (type == CLCUDA_BOOL)
        *result = (DLDataType){CLC_DL_BOOL, 8, 1};
    else
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%d is no clcuda_type", (int)type);
    return CLCUDA_OK;
}

/* Fills in all but where the tensor is. */
static clcuda_status lay_out(layout asked, exported *out, DLTensor *tensor, size_t *bytes) {
    CLC_TRY(type_of(asked.type, &tensor->dtype));
    CLC_TRY(clc_require_shape(asked.shape, asked.dimensions));
    uint64_t stride = 1;
    for (uint32_t d = asked.dimensions; d-- > 0; stride *= asked.shape[d]) {
        out->shape[d] = (int64_t)asked.shape[d];
        out->strides[d] = (int64_t)stride;
    }
    tensor->ndim = (int)asked.dimensions;
    tensor->shape = out->shape;
    tensor->strides = out->strides;
    return clc_measure_tensor(tensor, bytes);
}

static clcuda_status describe_buffer(clcuda_buffer *buffer, layout asked, exported *out,
                                     DLTensor *tensor) {
    size_t bytes = 0;
    CLC_TRY(lay_out(asked, out, tensor, &bytes));
    CLC_TRY(clc_require_region(buffer, "a tensor of", 0, bytes));
    if (buffer->offset % (tensor->dtype.bits / 8U))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the view at offset %zu does not suit elements of %u bytes", buffer->offset,
                        tensor->dtype.bits / 8U);
    size_t offset = 0;
    tensor->device = clc_tensor_place(buffer->context);
    tensor->data = clc_buffer_share(buffer, &offset);
    tensor->byte_offset = offset;
    out->buffer = clcuda_buffer_retain(buffer);
    return CLCUDA_OK;
}

static clcuda_status describe_host_buffer(clcuda_host_buffer *buffer, layout asked, exported *out) {
    DLTensor *tensor = &out->versioned.dl_tensor;
    size_t bytes = 0;
    CLC_TRY(lay_out(asked, out, tensor, &bytes));
    if (bytes > buffer->bytes)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "a tensor of %zu bytes does not fit the host buffer's %zu", bytes,
                        buffer->bytes);
    tensor->device = (DLDevice){clc_pinned_place(buffer->context), 0};
    tensor->data = buffer->data;
    out->host_buffer = clcuda_host_buffer_retain(buffer);
    return CLCUDA_OK;
}

static exported *start_versioned(void) {
    exported *out = calloc(1, sizeof *out);
    if (out)
        out->versioned = (DLManagedTensorVersioned){{1, 0}, out, .deleter = delete_versioned};
    return out;
}

/* Gives NULL after a failure. Either form of tensor is at the start. */
static void *finish(exported *out, clcuda_status status) {
    if (status)
        free(out);
    return status ? NULL : out;
}

DLManagedTensor *clcuda_buffer_export_dlpack(clcuda_buffer *buffer, clcuda_type type,
                                             const size_t *shape, uint32_t dimensions) {
    if (!CLC_PRESENT(buffer))
        return NULL;
    exported *out = calloc(1, sizeof *out);
    if (out)
        out->plain = (DLManagedTensor){.manager_ctx = out, .deleter = delete_plain};
    const layout asked = {type, shape, dimensions};
    return finish(out, CLC_REPORT(out ? describe_buffer(buffer, asked, out, &out->plain.dl_tensor)
                                      : CLC_NO_MEMORY()));
}

/* DLPack has no type for ROCm's managed memory, or for OpenCL's. */
static void tell_of_sharing(const clcuda_buffer *buffer, DLDevice *place) {
    const clc_shared *shared = buffer->block ? buffer->block->shared : NULL;
    if (shared && place->device_type == kDLCUDA)
        *place = (DLDevice){shared->is_managed ? kDLCUDAManaged : kDLCUDAHost, 0};
    else if (shared && place->device_type == kDLROCM && !shared->is_managed)
        *place = (DLDevice){kDLROCMHost, 0};
}

static clcuda_status describe_versioned(clcuda_buffer *buffer, layout asked, exported *out) {
    CLC_TRY(describe_buffer(buffer, asked, out, &out->versioned.dl_tensor));
    tell_of_sharing(buffer, &out->versioned.dl_tensor.device);
    out->versioned.flags = buffer->flags & CLCUDA_BUFFER_READ_ONLY ? CLC_DL_READ_ONLY : 0;
    return CLCUDA_OK;
}

DLManagedTensorVersioned *clcuda_buffer_export_dlpack_versioned(clcuda_buffer *buffer,
                                                                clcuda_type type,
                                                                const size_t *shape,
                                                                uint32_t dimensions) {
    if (!CLC_PRESENT(buffer))
        return NULL;
    exported *out = start_versioned();
    const layout asked = {type, shape, dimensions};
    return finish(out, CLC_REPORT(out ? describe_versioned(buffer, asked, out) : CLC_NO_MEMORY()));
}

DLManagedTensorVersioned *clcuda_host_buffer_export_dlpack_versioned(clcuda_host_buffer *buffer,
                                                                     clcuda_type type,
                                                                     const size_t *shape,
                                                                     uint32_t dimensions) {
    if (!CLC_PRESENT(buffer))
        return NULL;
    exported *out = start_versioned();
    const layout asked = {type, shape, dimensions};
    return finish(out,
                  CLC_REPORT(out ? describe_host_buffer(buffer, asked, out) : CLC_NO_MEMORY()));
}
