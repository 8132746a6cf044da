/* DLPack 1, and tensors that are pinned or managed. */
#include "support.h"

#include "interop/tensor.h"

#include <clcuda/interop.h>

typedef DLManagedTensorVersioned versioned;

static bool is_nvidia(void) {
    return info->backend != CLCUDA_BACKEND_OPENCL && info->vendor == CLCUDA_VENDOR_NVIDIA;
}

START_TEST(a_versioned_tensor_comes_back_with_its_type_and_access) {
    static const struct {
        clcuda_type type;
        uint8_t code, bits;
    } cases[] = {{CLCUDA_HALF, 2, 16},
                 {CLCUDA_BFLOAT16, 4, 16},
                 {CLCUDA_BOOL, 6, 8},
                 {CLCUDA_UINT16, 1, 16}};
    const unsigned flags = _i % 2 ? CLCUDA_BUFFER_READ_ONLY : 0;
    clcuda_buffer *buffer = clcuda_buffer_create_from_host(context, 16, flags, "0123456789abcdef");
    versioned *tensor =
        clcuda_buffer_export_dlpack_versioned(buffer, cases[_i].type, (size_t[]){2, 3}, 2);
    clcuda_buffer_release(buffer);
    ck_assert(tensor->version.major == 1 && tensor->flags == (flags ? 1 : 0));
    const DLDataType type = tensor->dl_tensor.dtype;
    ck_assert(type.code == cases[_i].code && type.bits == cases[_i].bits && type.lanes == 1);
    tensor->version.major = 2;
    EXPECT_NULL(clcuda_buffer_import_dlpack_versioned(context, tensor, 0), UNSUPPORTED,
                "version 2.0");
    tensor->version.major = 1;
    if (flags)
        EXPECT_NULL(
            clcuda_buffer_import_dlpack_versioned(context, tensor, CLCUDA_BUFFER_WRITE_ONLY),
            INVALID_VALUE, "read-only");
    clcuda_buffer *back = clcuda_buffer_import_dlpack_versioned(context, tensor, 0);
    ck_assert(clcuda_buffer_size(back) == 6U * type.bits / 8 && clcuda_buffer_flags(back) == flags);
    EXPECT_BYTES(back, "012345", 6);
    clcuda_buffer_release(back);
    ck_assert_uint_eq(clcuda_context_pool_stats(context).used_bytes, 0);
}
END_TEST

START_TEST(a_primitive_refuses_a_type_of_tensors_by_name) {
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    EXPECT_FAILURE(clcuda_sort_keys(queue, buffer, 2, CLCUDA_BFLOAT16, 0, NULL), UNSUPPORTED,
                   "bfloat16");
}
END_TEST

/* The second time it says that it is the CPU's, as PyTorch's pinned tensors do. */
START_TEST(a_pinned_tensor_is_used_in_place) {
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, 16);
    char *data = memcpy(clcuda_host_buffer_data(pinned), "0123456789abcdef",
                        16); /* NOLINT(bugprone-not-null-terminated-result) */
    EXPECT_NULL(clcuda_host_buffer_export_dlpack_versioned(pinned, CLCUDA_HALF, (size_t[]){9}, 1),
                OUT_OF_BOUNDS, "18 bytes");
    versioned *tensor =
        clcuda_host_buffer_export_dlpack_versioned(pinned, CLCUDA_UINT8, (size_t[]){8}, 1);
    DLTensor *t = &tensor->dl_tensor;
    ck_assert_ptr_eq(t->data, data);
    ck_assert_int_eq(t->device.device_type, info->backend == CLCUDA_BACKEND_OPENCL ? kDLCPU
                                            : is_nvidia()                          ? kDLCUDAHost
                                                                                   : kDLROCMHost);
    t->device.device_type = _i ? kDLCPU : t->device.device_type;
    t->data = (char[8]){0};
    EXPECT_NULL(clcuda_buffer_import_dlpack_versioned(context, tensor, 0), WRONG_CONTEXT,
                "on the host");
    t->data = data + 1;
    t->byte_offset = 3;
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_import_dlpack_versioned(context, tensor, 0);
    if (info->backend == CLCUDA_BACKEND_OPENCL || (_i && info->backend == CLCUDA_BACKEND_HIP)) {
        EXPECT_ERROR(WRONG_CONTEXT, "on the host");
        tensor->deleter(tensor);
        return;
    }
    ck_assert_msg(buffer, "%s", clcuda_last_error()->message);
    clcuda_buffer_fill_async(buffer, queue, 0, 2, "x", 1, NULL);
    clcuda_buffer_copy_async(buffer, queue, 1, 2, buffer, 6, NULL);
    void *mapped = clcuda_buffer_map(buffer, queue, 0, 8, CLCUDA_MAP_READ);
    ck_assert_ptr_eq(mapped, data + 4);
    ck_assert_mem_eq(data, "0123xx6789x6cdef", 16);
    EXPECT_OK(clcuda_buffer_unmap(buffer, queue, mapped, NULL));
}
END_TEST

START_TEST(a_shared_buffer_is_a_managed_tensor) {
    CLCUDA_AUTO(buffer) shared = clcuda_buffer_create_shared(context, 8, 0);
    versioned *tensor =
        clcuda_buffer_export_dlpack_versioned(shared, CLCUDA_INT32, (size_t[]){2}, 1);
    const DLTensor t = tensor->dl_tensor;
    if (is_nvidia()) /* the host executor has no managed memory, so it maps the host's */
        ck_assert_int_eq(t.device.device_type, is_host_executor() ? kDLCUDAHost : kDLCUDAManaged);
    CLCUDA_AUTO(buffer) back = clcuda_buffer_import_dlpack_versioned(context, tensor, 0);
    ck_assert_msg(back, "%s", clcuda_last_error()->message);
    EXPECT_OK(clcuda_buffer_fill(back, queue, 0, 8, &(int){7}, 4));
    EXPECT_INTS(shared, 7, 7);
    if (!is_nvidia())
        return;
    void *mapped = clcuda_buffer_map(back, queue, 0, 8, CLCUDA_MAP_READ);
    ck_assert(mapped == t.data && ((int *)mapped)[1] == 7);
    EXPECT_OK(clcuda_buffer_unmap(back, queue, mapped, NULL));
}
END_TEST

void add_tensor_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_versioned_tensor_comes_back_with_its_type_and_access, 0, 4);
    tcase_add_test(tests, a_primitive_refuses_a_type_of_tensors_by_name);
    tcase_add_loop_test(tests, a_pinned_tensor_is_used_in_place, 0, 2);
    tcase_add_test(tests, a_shared_buffer_is_a_managed_tensor);
}
