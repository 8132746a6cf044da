/* Wrapping objects that the driver's own API made. The stand-ins abort if one that is owned leaks,
 * or one that is borrowed is destroyed. */
#include "support.h"

#include <clcuda/interop.h>
#include <pthread.h>
#include <unistd.h>

/* Calls a function of a driver that is loaded, and yields what it returns. */
#define CALL(library, type, name, ...)                                                             \
    (__extension__(type) driver_symbol(library, #name))(__VA_ARGS__)

typedef struct {
    void *context, *queue, *event, *memory;
} objects;

/* Each maker leaves 7s coming in 1024 bytes of memory, and the event for that. */
static void use_owned(objects theirs) {
    CLCUDA_AUTO(context) own = clcuda_context_wrap(device, theirs.context, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(queue) stream = clcuda_queue_wrap(own, theirs.queue, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(event) filled = clcuda_event_wrap(own, theirs.event, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_wrap(own, theirs.memory, 1024, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(buffer, 512, 4);
    CLCUDA_AUTO(kernel) mix_in = kernel_of(clcuda_program_create(own, kernel_mix_cl), "mix_in");
    CLCUDA_AUTO(queue) other = clcuda_queue_create(own, 0);
    char got[4] = {0};
    clcuda_queue_wait(other, filled);
    CLCUDA_LAUNCH(mix_in, other, clcuda_range_1d(32, 32), view, buffer, 2, 'a' - 28);
    clcuda_queue_finish(other);
    EXPECT_OK(clcuda_buffer_read(buffer, stream, 512, 3, got));
    ck_assert_str_eq(got, "aa\7");
}

#if CLCUDA_HAS_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#define CL(name, ...) CALL("libOpenCL.so.1", __typeof__(name) *, name, __VA_ARGS__)

static cl_device_id device_id(void) {
    return (cl_device_id)clcuda_device_native(device); /* NOLINT(performance-no-int-to-ptr) */
}

START_TEST(opencl_objects_can_be_handed_over) {
    cl_int code = 0;
    cl_device_id id = device_id();
    cl_context c = CL(clCreateContext, NULL, 1, &id, NULL, NULL, &code);
    cl_command_queue q = CL(clCreateCommandQueue, c, id, 0, &code);
    cl_mem m = CL(clCreateBuffer, c, 0, 1024, NULL, &code);
    cl_event e = NULL;
    ck_assert_int_eq(CL(clEnqueueFillBuffer, q, m, "\7", 1, 0, 1024, 0, NULL, &e), 0);
    use_owned((objects){c, q, e, m});
}
END_TEST

/* As when Python ends: PyOpenCL releases its queue, and an exit then waits for our work on it. */
START_TEST(a_borrowed_queue_outlasts_its_makers_release) {
    cl_int code = 0;
    cl_uint references = 0;
    cl_command_queue q =
        CL(clCreateCommandQueue, clcuda_context_native(context), device_id(), 0, &code);
    CLCUDA_AUTO(queue) borrowed = clcuda_queue_wrap(context, q, 0);
    CL(clGetCommandQueueInfo, q, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
    ck_assert_uint_ge(references, 2);
    ck_assert_int_eq(CL(clReleaseCommandQueue, q), 0);
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    EXPECT_OK(clcuda_buffer_fill(buffer, borrowed, 0, 4, &(int){7}, 4));
    EXPECT_INTS(buffer, 7);
}
END_TEST

START_TEST(a_launch_sets_again_what_other_code_has_changed) {
    CLCUDA_AUTO(context) plain = context_with("CLCUDA_CHECK", "0");
    CLCUDA_AUTO(kernel) add = kernel_of(clcuda_program_create(plain, kernel_basic_cl), "add");
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(plain, 4, 0, &(int){0});
    int sum = 0;
    for (int i = 0; i < 16; i++) { /* each of these queues has another copy of the kernel */
        CLCUDA_AUTO(queue) own = clcuda_queue_create(plain, 0);
        CLCUDA_LAUNCH(add, own, clcuda_range_1d(1, 1), out, 1);
        CL(clSetKernelArg, clcuda_kernel_native(add), 1, sizeof(int), &(int){100});
        CLCUDA_LAUNCH(add, own, clcuda_range_1d(1, 1), out, 1);
        EXPECT_OK(clcuda_buffer_read(out, own, 0, sizeof sum, &sum));
    }
    ck_assert_int_eq(sum, 32);
}
END_TEST

START_TEST(a_sub_buffer_becomes_a_view_with_its_access_flags) {
    cl_int code = 0;
    const size_t at = info->buffer_alignment;
    CLCUDA_AUTO(buffer) whole = zeros(at + 8);
    cl_mem part = CL(clCreateSubBuffer, clcuda_buffer_native(whole, NULL), CL_MEM_READ_ONLY,
                     CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){at, 8}, &code);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_wrap(context, part, 8, CLCUDA_WRAP_OWNED);
    clcuda_buffer_write(whole, queue, at, 8, (int[]){3, 4});
    EXPECT_INTS(view, 3, 4);
    ck_assert_uint_eq(clcuda_buffer_flags(view), CLCUDA_BUFFER_READ_ONLY);
}
END_TEST

START_TEST(an_opencl_queue_must_be_in_order_and_may_lack_times) {
    cl_int code = 0;
    cl_context c = clcuda_context_native(context);
    cl_command_queue plain = CL(clCreateCommandQueue, c, device_id(), 0, &code);
    CLCUDA_AUTO(queue) untimed = clcuda_queue_wrap(context, plain, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(event) done = NULL;
    clcuda_queue_marker(untimed, &done);
    EXPECT_FAILURE(clcuda_event_elapsed_ms(done, &(double){0}), INVALID_STATE, "profiling");
    cl_command_queue loose =
        CL(clCreateCommandQueue, c, device_id(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &code);
    if (!loose) {
        skip("an out-of-order queue", "this driver has none");
        return;
    }
    EXPECT_NULL(clcuda_queue_wrap(context, loose, CLCUDA_WRAP_OWNED), UNSUPPORTED, "out of order");
    ck_assert_int_eq(CL(clReleaseCommandQueue, loose), 0);
}
END_TEST

START_TEST(a_cancelled_event_is_an_error_and_loses_no_device) {
    cl_int code = 0;
    cl_event gate = CL(clCreateUserEvent, clcuda_context_native(context), &code);
    CLCUDA_AUTO(event) event = clcuda_event_wrap(context, gate, CLCUDA_WRAP_OWNED);
    ck_assert_int_eq(CL(clSetUserEventStatus, gate, -1), 0);
    EXPECT_FAILURE(clcuda_event_poll(event, &(int){0}), DRIVER, "cancelled");
    EXPECT_FAILURE(clcuda_event_wait(event), DRIVER, "cancelled");
    clcuda_buffer_release(zeros(4));
}
END_TEST

static void *release_buffer(void *buffer) {
    clcuda_buffer_release(buffer);
    return NULL;
}

START_TEST(a_release_that_waits_holds_up_no_other_thread) {
    cl_int code = 0;
    cl_event gate = CL(clCreateUserEvent, clcuda_context_native(context), &code);
    CLCUDA_AUTO(event) event = clcuda_event_wrap(context, gate, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(buffer) theirs = zeros(4);
    clcuda_buffer *borrowed = clcuda_buffer_wrap(context, clcuda_buffer_native(theirs, NULL), 4, 0);
    clcuda_queue_wait(queue, event);
    clcuda_buffer_fill_async(borrowed, queue, 0, 4, &(int){7}, 4, NULL);
    pthread_t releaser;
    ck_assert_int_eq(pthread_create(&releaser, NULL, release_buffer, borrowed), 0);
    usleep(100000);
    clcuda_queue_release(clcuda_queue_create(context, 0));
    CL(clSetUserEventStatus, gate, CL_COMPLETE);
    pthread_join(releaser, NULL);
    EXPECT_INTS(theirs, 7);
}
END_TEST
#endif

/* The first is the primary context. A stand-in has no other. */
START_TEST(cuda_objects_can_be_handed_over) {
#define CU(types, name, ...)                                                                       \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a list of parameters */                         \
    ck_assert_int_eq(CALL("libcuda.so.1", int(*) types, name, __VA_ARGS__), 0)
    const int ordinal = (int)clcuda_device_native(device);
    objects made = {0};
    if (_i) {
        CU((void **, unsigned, int), cuCtxCreate_v2, &made.context, 0, ordinal);
    } else {
        CU((void **, int), cuDevicePrimaryCtxRetain, &made.context, ordinal);
        CU((void *), cuCtxPushCurrent_v2, made.context);
    }
    CU((void **, unsigned), cuStreamCreate, &made.queue, 1);
    CU((void **, unsigned), cuEventCreate, &made.event, 0);
    CU((void **, size_t), cuMemAlloc_v2, &made.memory, 1024);
    CU((void *, unsigned char, size_t, void *), cuMemsetD8Async, made.memory, 7, 1024, made.queue);
    CU((void *, void *), cuEventRecord, made.event, made.queue);
    CU((void **), cuCtxPopCurrent_v2, &(void *){NULL});
    if (_i)
        EXPECT_NULL(clcuda_queue_wrap(context, made.queue, 0), WRONG_CONTEXT, "another context");
    use_owned(made);
    CLCUDA_AUTO(buffer) still_works = zeros(4);
    EXPECT_INTS(still_works, 0);
}
END_TEST

START_TEST(the_default_stream_can_be_a_queue) {
    CLCUDA_AUTO(queue) stream = clcuda_queue_wrap(context, NULL, CLCUDA_WRAP_OWNED);
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    CLCUDA_LAUNCH(add, stream, clcuda_range_1d(1, 1), buffer, 5);
    clcuda_queue_finish(stream);
    EXPECT_INTS(buffer, 5);
}
END_TEST

/* The program may ask for the last error after a call of its own, as PyTorch does. */
START_TEST(no_failure_stays_behind_as_hips_last_error) {
    char runtime[32];
    snprintf(runtime, sizeof runtime, "libamdhip64.so.%c", *info->driver_version);
    int (*take_last_error)(void) =
        __extension__(int (*)(void)) driver_symbol(runtime, "hipGetLastError");
    ck_assert(take_last_error);
    take_last_error();
    EXPECT_NULL(clcuda_buffer_wrap(context, runtime, 4, 0), INVALID_VALUE, "not in device memory");
    ck_assert_int_eq(take_last_error(), 0);
    if (!is_stand_in()) /* whose memory is all ours, and costs nothing */
        return;
    /* The second fits only once the other context's pool has given up the first. */
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    clcuda_buffer_release(clcuda_buffer_create(other, info->global_memory / 16, 0));
    CLCUDA_AUTO(buffer) most = clcuda_buffer_create(context, info->global_memory / 32 * 31, 0);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_int_eq(take_last_error(), 0);
}
END_TEST

void add_foreign_tests(TCase *tests) {
#if CLCUDA_HAS_OPENCL
    if (info->backend == CLCUDA_BACKEND_OPENCL) {
        tcase_add_test(tests, opencl_objects_can_be_handed_over);
        tcase_add_test(tests, a_borrowed_queue_outlasts_its_makers_release);
        tcase_add_test(tests, a_launch_sets_again_what_other_code_has_changed);
        tcase_add_test(tests, a_sub_buffer_becomes_a_view_with_its_access_flags);
        tcase_add_test(tests, an_opencl_queue_must_be_in_order_and_may_lack_times);
        tcase_add_test(tests, a_cancelled_event_is_an_error_and_loses_no_device);
        tcase_add_test(tests, a_release_that_waits_holds_up_no_other_thread);
    }
#endif
    if (info->backend == CLCUDA_BACKEND_CUDA)
        tcase_add_loop_test(tests, cuda_objects_can_be_handed_over, 0, is_stand_in() ? 1 : 2);
    if (info->backend == CLCUDA_BACKEND_HIP && info->vendor == CLCUDA_VENDOR_AMD)
        tcase_add_test(tests, no_failure_stays_behind_as_hips_last_error);
    if (takes_cxx() && !is_stand_in())
        tcase_add_test(tests, the_default_stream_can_be_a_queue);
}
