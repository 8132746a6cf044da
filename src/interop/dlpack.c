/* Buffers from DLPack's tensors. */
#include "interop/interop.h"

#include <inttypes.h>
#include <stdlib.h>

/* The number is the one in the device's selector. HIP's NVIDIA platform has CUDA's memory. */
DLDevice clc_tensor_place(const clcuda_context *context) {
    const clcuda_device_info *info = clc_info(context);
    const DLDeviceType type = info->backend == CLCUDA_BACKEND_OPENCL ? kDLOpenCL
                              : info->vendor == CLCUDA_VENDOR_NVIDIA ? kDLCUDA
                                                                     : kDLROCM;
    return (DLDevice){type, (int)strtol(strchr(info->selector, ':') + 1, NULL, 10)};
}

DLDeviceType clc_pinned_place(const clcuda_context *context) {
    const DLDeviceType type = clc_tensor_place(context).device_type;
    return type == kDLCUDA ? kDLCUDAHost : type == kDLROCM ? kDLROCMHost : kDLCPU;
}

static const char *name_of(DLDeviceType type) {
    return type == kDLCPU                                                     ? "the host"
           : type == kDLCUDA || type == kDLCUDAHost || type == kDLCUDAManaged ? "CUDA"
           : type == kDLOpenCL                                                ? "OpenCL"
           : type == kDLROCM || type == kDLROCMHost                           ? "ROCm"
                                                    : "another kind of device";
}

/* On OpenCL, where each library numbers the devices its own way, the cl_mem tells. */
static clcuda_status require_place(const clcuda_context *context, DLDevice theirs) {
    const DLDevice ours = clc_tensor_place(context);
    if (theirs.device_type == ours.device_type &&
        (theirs.device_id == ours.device_id || ours.device_type == kDLOpenCL))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT,
                    "the tensor is on %s (DLPack's type %d, number %d), and the context is on %s",
                    name_of(theirs.device_type), (int)theirs.device_type, theirs.device_id,
                    clc_info(context)->selector);
}

clcuda_status clc_require_shape(const void *shape, int64_t dimensions) {
    if (dimensions < 0 || dimensions > CLC_MAX_DIMENSIONS)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "the tensor has %" PRId64 " dimensions, and the limit is %d", dimensions,
                        CLC_MAX_DIMENSIONS);
    return dimensions ? clc_require_pointer(shape, "the shape") : CLCUDA_OK;
}

clcuda_status clc_measure_tensor(const DLTensor *tensor, size_t *bytes) {
    const unsigned bits = (unsigned)tensor->dtype.bits * tensor->dtype.lanes;
    if (!bits || bits % 8)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "an element of the tensor has %u bits, which is no whole bytes", bits);
    *bytes = bits / 8;
    for (int d = 0; d < tensor->ndim; d++)
        *bytes = tensor->shape[d] ? *bytes : 0;
    for (int d = 0; d < tensor->ndim; d++)
        if (tensor->shape[d] < 0 || clc_product_overflows(*bytes, (size_t)tensor->shape[d], bytes))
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

/* A pinned tensor of PyTorch's says that it is the CPU's, so the driver is asked. */
static clcuda_status find_kind(const clcuda_context *context, const DLTensor *tensor,
                               clc_loan *loan) {
    const clc_backend *backend = context->backend;
    const DLDeviceType type = tensor->device.device_type;
    if (type == kDLCUDAManaged && clc_tensor_place(context).device_type == kDLCUDA)
        loan->kind = CLC_LOAN_MANAGED;
    else if (backend->pinned_locate &&
             (type == kDLCPU
                  ? backend->is_pinned && backend->is_pinned(context->native, tensor->data)
                  : type == clc_pinned_place(context)))
        loan->kind = CLC_LOAN_PINNED;
    else
        return require_place(context, tensor->device);
    return CLCUDA_OK;
}

/* `loan` has only how to give it back. */
static clcuda_status import(clcuda_context *context, const DLTensor *tensor, clc_loan loan,
                            unsigned flags, clcuda_buffer **buffer) {
    CLC_TRY(clc_require_device(context));
    loan.memory.handle = tensor->data;
    loan.offset = tensor->byte_offset;
    CLC_TRY(find_kind(context, tensor, &loan));
    CLC_TRY(clc_require_shape(tensor->shape, tensor->ndim));
    CLC_TRY(clc_measure_tensor(tensor, &loan.bytes));
    if (loan.bytes)
        CLC_TRY(require_contiguous(tensor));
    return clc_buffer_wrap(context, &loan, flags, buffer);
}

static void delete_plain(void *lender) {
    DLManagedTensor *tensor = lender;
    if (tensor->deleter)
        tensor->deleter(tensor);
}

clcuda_buffer *clcuda_buffer_import_dlpack(clcuda_context *context, DLManagedTensor *tensor,
                                           unsigned flags) {
    const clc_loan loan = {.give_back = delete_plain, .lender = tensor};
    clcuda_buffer *buffer = NULL;
    if (CLC_PRESENT(context) && CLC_PRESENT(tensor))
        CLC_REPORT(import(context, &tensor->dl_tensor, loan, flags, &buffer));
    return buffer;
}

static void delete_versioned(void *lender) {
    DLManagedTensorVersioned *tensor = lender;
    if (tensor->deleter)
        tensor->deleter(tensor);
}

static clcuda_status import_versioned(clcuda_context *context, DLManagedTensorVersioned *tensor,
                                      unsigned flags, clcuda_buffer **buffer) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require(tensor, "tensor"));
    if (tensor->version.major != 1)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "the tensor has DLPack's version %u.%u, and not 1", tensor->version.major,
                        tensor->version.minor);
    const bool is_read_only = tensor->flags & CLC_DL_READ_ONLY;
    if (is_read_only && (flags & CLCUDA_BUFFER_WRITE_ONLY))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the tensor is read-only, and the buffer is to be write-only");
    return import(context, &tensor->dl_tensor,
                  (clc_loan){.give_back = delete_versioned, .lender = tensor},
                  flags | (is_read_only ? CLCUDA_BUFFER_READ_ONLY : 0), buffer);
}

clcuda_buffer *clcuda_buffer_import_dlpack_versioned(clcuda_context *context,
                                                     DLManagedTensorVersioned *tensor,
                                                     unsigned flags) {
    clcuda_buffer *buffer = NULL;
    CLC_REPORT(import_versioned(context, tensor, flags, &buffer));
    return buffer;
}
