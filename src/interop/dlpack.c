/* Buffers to and from DLPack's tensors. */
#include "interop/interop.h"
#include "primitives/element.h"

#include <dlpack/dlpack.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_DIMENSIONS = 64 }; /* as in NumPy and PyTorch */

/* The number is the one in the device's selector. HIP's NVIDIA platform has CUDA's memory. */
static DLDevice place_of(const clcuda_context *context) {
    const clcuda_device_info *info = clc_info(context);
    const DLDeviceType type = info->backend == CLCUDA_BACKEND_OPENCL ? kDLOpenCL
                              : info->vendor == CLCUDA_VENDOR_NVIDIA ? kDLCUDA
                                                                     : kDLROCM;
    return (DLDevice){type, (int)strtol(strchr(info->selector, ':') + 1, NULL, 10)};
}

static const char *name_of(DLDeviceType type) {
    return type == kDLCPU      ? "the host"
           : type == kDLCUDA   ? "CUDA"
           : type == kDLOpenCL ? "OpenCL"
           : type == kDLROCM   ? "ROCm"
                               : "another kind of device";
}

/* On OpenCL, where each library numbers the devices its own way, the cl_mem tells. */
static clcuda_status require_place(const clcuda_context *context, DLDevice theirs) {
    const DLDevice ours = place_of(context);
    if (theirs.device_type == ours.device_type &&
        (theirs.device_id == ours.device_id || ours.device_type == kDLOpenCL))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT,
                    "the tensor is on %s (DLPack's type %d, number %d), and the context is on %s",
                    name_of(theirs.device_type), (int)theirs.device_type, theirs.device_id,
                    clc_info(context)->selector);
}

static clcuda_status require_shape(const void *shape, int64_t dimensions) {
    if (dimensions < 0 || dimensions > MAX_DIMENSIONS)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "the tensor has %" PRId64 " dimensions, and the limit is %d", dimensions,
                        MAX_DIMENSIONS);
    return dimensions ? clc_require_pointer(shape, "the shape") : CLCUDA_OK;
}

static clcuda_status measure(const DLTensor *tensor, size_t *bytes) {
    const unsigned bits = (unsigned)tensor->dtype.bits * tensor->dtype.lanes;
    if (!bits || bits % 8)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "an element of the tensor has %u bits, which is no whole bytes", bits);
    *bytes = bits / 8;
    for (int d = 0; d < tensor->ndim; d++)
        *bytes = tensor->shape[d] ? *bytes : 0;
    for (int d = 0; d < tensor->ndim; d++)
        if (tensor->shape[d] < 0 || __builtin_mul_overflow(*bytes, tensor->shape[d], bytes))
            return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                            "dimension %d of the tensor has an impossible size, %" PRId64, d,
                            tensor->shape[d]);
    return CLCUDA_OK;
}

static clcuda_status require_contiguous(const DLTensor *tensor) {
    uint64_t wanted = 1;
    for (int d = tensor->ndim; tensor->strides && d-- > 0; wanted *= (uint64_t)tensor->shape[d])
        if (tensor->shape[d] > 1 && (uint64_t)tensor->strides[d] != wanted)
            return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                            "the tensor is not contiguous: dimension %d has a stride of %" PRId64
                            ", and not %" PRIu64,
                            d, tensor->strides[d], wanted);
    return CLCUDA_OK;
}

static void call_deleter(void *lender) {
    DLManagedTensor *tensor = lender;
    if (tensor->deleter)
        tensor->deleter(tensor);
}

static clcuda_status import(clcuda_context *context, DLManagedTensor *managed, unsigned flags,
                            clcuda_buffer **buffer) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require(managed, "tensor"));
    CLC_TRY(clc_require_device(context));
    const DLTensor *tensor = &managed->dl_tensor;
    clc_loan loan = {{tensor->data, false}, tensor->byte_offset, 0, call_deleter, managed};
    CLC_TRY(require_place(context, tensor->device));
    CLC_TRY(require_shape(tensor->shape, tensor->ndim));
    CLC_TRY(measure(tensor, &loan.bytes));
    if (loan.bytes)
        CLC_TRY(require_contiguous(tensor));
    return clc_buffer_wrap(context, &loan, flags, buffer);
}

clcuda_buffer *clcuda_buffer_import_dlpack(clcuda_context *context, DLManagedTensor *tensor,
                                           unsigned flags) {
    clcuda_buffer *buffer = NULL;
    CLC_REPORT(import(context, tensor, flags, &buffer));
    return buffer;
}

typedef struct {
    DLManagedTensor managed;
    int64_t shape[MAX_DIMENSIONS], strides[MAX_DIMENSIONS];
} exported;

static void delete_exported(DLManagedTensor *tensor) {
    clcuda_buffer_release(tensor->manager_ctx);
    free(tensor);
}

static clcuda_status describe(clcuda_buffer *buffer, clcuda_type type, const size_t *shape,
                              uint32_t dimensions, exported *out) {
    static const uint8_t codes[] = {
        [CLC_UNSIGNED] = kDLUInt, [CLC_SIGNED] = kDLInt, [CLC_REAL] = kDLFloat};
    const clc_stock *stock = clc_stock_of(clcuda_element_of(type));
    if (!stock)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%d is no clcuda_type", (int)type);
    CLC_TRY(require_shape(shape, dimensions));
    uint64_t stride = 1;
    for (uint32_t d = dimensions; d-- > 0; stride *= shape[d]) {
        out->shape[d] = (int64_t)shape[d];
        out->strides[d] = (int64_t)stride;
    }
    DLTensor *tensor = &out->managed.dl_tensor;
    *tensor = (DLTensor){.device = place_of(buffer->context),
                         .ndim = (int)dimensions,
                         .dtype = {codes[stock->kind], (uint8_t)(8 * stock->bytes), 1},
                         .shape = out->shape,
                         .strides = out->strides};
    size_t bytes = 0;
    CLC_TRY(measure(tensor, &bytes));
    CLC_TRY(clc_require_region(buffer, "a tensor of", 0, bytes));
    if (buffer->offset % stock->bytes)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the view at offset %zu does not suit elements of %zu bytes",
                        buffer->offset, stock->bytes);
    size_t offset = 0;
    tensor->data = clc_buffer_share(buffer, &offset);
    tensor->byte_offset = offset;
    out->managed.manager_ctx = clcuda_buffer_retain(buffer);
    out->managed.deleter = delete_exported;
    return CLCUDA_OK;
}

DLManagedTensor *clcuda_buffer_export_dlpack(clcuda_buffer *buffer, clcuda_type type,
                                             const size_t *shape, uint32_t dimensions) {
    if (!CLC_PRESENT(buffer))
        return NULL;
    exported *out = malloc(sizeof *out);
    if (!CLC_REPORT(out ? describe(buffer, type, shape, dimensions, out) : CLC_NO_MEMORY()))
        return &out->managed;
    free(out);
    return NULL;
}
