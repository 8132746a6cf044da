/* cl_khr_external_memory and cl_khr_external_semaphore for the stand-in for OpenCL, over its own
 * calls. exported.h says what the handles are. */
#include "exported.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <string.h>
#include <unistd.h>

/* Parameters have short names here. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static _Thread_local cl_mem acquired; /* one at a time is enough for the tests */

/* The mapping stays, since the driver may let go of it late. */
cl_mem clCreateBufferWithProperties(cl_context c, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t bytes, void *host, cl_int *code) {
    REQUIRE(properties[0] == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR && !properties[2] && !host,
            "unknown properties");
    const int copy = dup((int)properties[1]); /* a failure leaves the caller its file */
    void *start = exported_open(copy, bytes);
    *code = CL_INVALID_PROPERTY;
    cl_mem memory =
        start ? clCreateBuffer(c, flags | CL_MEM_USE_HOST_PTR, bytes, start, code) : NULL;
    if (memory || !start)
        close(memory ? (int)properties[1] : copy);
    return memory;
}

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event

cl_int clEnqueueAcquireExternalMemObjectsKHR(cl_command_queue q, cl_uint count,
                                             const cl_mem *memory, WAITS) {
    REQUIRE(count == 1, "there are several objects");
    acquired = *memory;
    return clEnqueueMarkerWithWaitList(q, wait_count, waits, event);
}

cl_int clEnqueueReleaseExternalMemObjectsKHR(cl_command_queue q, cl_uint count,
                                             const cl_mem *memory, WAITS) {
    REQUIRE(count == 1 && (*memory == acquired || stand_in_failed_call()),
            "the memory was not acquired");
    acquired = NULL;
    return clEnqueueMarkerWithWaitList(q, wait_count, waits, event);
}

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context c,
                                                    const cl_semaphore_properties_khr *properties,
                                                    cl_int *code) {
    REQUIRE(c && properties[0] == CL_SEMAPHORE_TYPE_KHR &&
                properties[1] == CL_SEMAPHORE_TYPE_BINARY_KHR &&
                properties[2] == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR && !properties[4],
            "unknown properties");
    void *semaphore = exported_open((int)properties[3], sizeof(uint64_t));
    *code = semaphore ? CL_SUCCESS : CL_INVALID_PROPERTY;
    stand_in_enter(NULL);
    if (semaphore)
        stand_in_track(semaphore, "semaphore", 0, 0);
    stand_in_leave();
    return semaphore;
}

cl_int clReleaseSemaphoreKHR(cl_semaphore_khr semaphore) {
    stand_in_enter(NULL);
    stand_in_forget(semaphore, "semaphore");
    stand_in_leave();
    exported_close(semaphore, sizeof(uint64_t));
    return CL_SUCCESS;
}

#define SEMAPHORES                                                                                 \
    cl_command_queue q, cl_uint count, const cl_semaphore_khr *semaphores,                         \
        const cl_semaphore_payload_khr *values

static cl_int use(void (*act)(uint64_t *, uint64_t), SEMAPHORES, WAITS) {
    REQUIRE(count == 1 && !values, "there are several semaphores, or values");
    cl_int code = clFinish(q);
    code = code ? code : clEnqueueMarkerWithWaitList(q, wait_count, waits, event);
    if (!code)
        act((uint64_t *)*semaphores, 0);
    return code;
}

cl_int clEnqueueWaitSemaphoresKHR(SEMAPHORES, WAITS) {
    return use(exported_wait, q, count, semaphores, values, wait_count, waits, event);
}

cl_int clEnqueueSignalSemaphoresKHR(SEMAPHORES, WAITS) {
    return use(exported_signal, q, count, semaphores, values, wait_count, waits, event);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    REQUIRE(platform, "there is no platform");
#define OFFER(call)                                                                                \
    if (strcmp(name, #call) == 0)                                                                  \
    return __extension__(void *)(call)
    OFFER(clEnqueueAcquireExternalMemObjectsKHR);
    OFFER(clEnqueueReleaseExternalMemObjectsKHR);
    OFFER(clCreateSemaphoreWithPropertiesKHR);
    OFFER(clReleaseSemaphoreKHR);
    OFFER(clEnqueueWaitSemaphoresKHR);
    OFFER(clEnqueueSignalSemaphoresKHR);
    return NULL;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
