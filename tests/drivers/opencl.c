/* A stand-in for libOpenCL, compiled against Khronos's real header. It hands each call that is not
 * to fail to the system's loader, REAL_LOADER, so kernels really run. */
#include "stand_in.h"

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Parameters have short names here. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static void *real(const char *name) {
    static void *library;
    if (!library)
        library = dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    REQUIRE(library, "the system has no OpenCL loader");
    return dlsym(library, name);
}

#define REAL(name) (__extension__(__typeof__(name) *) real(#name))

/* A lost device is as on NVIDIA's driver, where its queues have become invalid. It does no more
 * work, so the real one has to come to rest. */
static cl_int enter(const char *call) {
    static const cl_int codes[] = {CL_SUCCESS, CL_INVALID_OPERATION,
                                   CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_INVALID_COMMAND_QUEUE};
    const fault outcome = stand_in_enter(call);
    if (outcome == DEVICE_LOST)
        for (const record *r = stand_in_records(); r; r = r->next)
            if (strcmp(r->kind, "queue") == 0)
                REAL(clFinish)(r->handle);
    return codes[outcome];
}

/* A blocking write promises only that the host's memory is free again. So it is held back until its
 * queue is next used, and no other queue sees it before. */
typedef struct held_write {
    struct held_write *next;
    cl_command_queue queue;
    cl_mem memory;
    size_t at, bytes;
    char data[];
} held_write;

static held_write *held_writes;

static void hold_write(cl_command_queue queue, cl_mem memory, size_t at, size_t bytes,
                       const void *host) {
    held_write *held = malloc(sizeof *held + bytes);
    REQUIRE(held, "the host is out of memory");
    memcpy(held->data, host, bytes);
    REAL(clRetainMemObject)(memory);
    stand_in_enter(NULL);
    *held = (held_write){held_writes, queue, memory, at, bytes};
    held_writes = held;
    stand_in_leave();
}

/* The caller holds the lock. The queue has nothing before the write, so the wait is short. */
static void pass_on_held_write(const void *queue) {
    held_write **link = &held_writes;
    while (*link && (*link)->queue != queue)
        link = &(*link)->next;
    held_write *held = *link;
    if (!held)
        return;
    *link = held->next;
    REAL(clEnqueueWriteBuffer)
    (held->queue, held->memory, CL_TRUE, held->at, held->bytes, held->data, 0, NULL, NULL);
    REAL(clReleaseMemObject)(held->memory);
    free(held);
}

#define USE(handle, kind) (stand_in_find(handle, kind), pass_on_held_write(handle))

/* `uses` checks the handles. The lock is not held while the real driver works, or waits. */
#define BEGIN(name, uses)                                                                          \
    const cl_int failure = enter(#name);                                                           \
    __typeof__(name) *call = REAL(name);                                                           \
    uses;                                                                                          \
    stand_in_leave()

static void *track(void *handle, const char *kind) {
    stand_in_enter(NULL);
    if (handle)
        stand_in_track(handle, kind, 0, 0);
    stand_in_leave();
    return handle;
}

#define PASS(name, uses, ...)                                                                      \
    BEGIN(name, uses);                                                                             \
    return failure ? failure : call(__VA_ARGS__)

#define CREATE(name, kind, uses, ...)                                                              \
    BEGIN(name, uses);                                                                             \
    *code = failure;                                                                               \
    return failure ? NULL : track(call(__VA_ARGS__, code), kind)

#define RELEASE(name, kind)                                                                        \
    BEGIN(name, USE(handle, kind); stand_in_forget(handle, kind));                                 \
    call(handle);                                                                                  \
    return failure

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define ENQUEUE(name, uses, ...)                                                                   \
    BEGIN(name, USE(q, "queue"); if (wait_count) USE(*waits, "event"); uses);                      \
    const cl_int code = failure ? failure : call(__VA_ARGS__, wait_count, waits, event);           \
    track(!code && event ? *event : NULL, "event");                                                \
    return code

#define ANSWER size_t room, void *value, size_t *bytes
#define QUERY(name, uses, ...) PASS(name, uses, __VA_ARGS__, room, value, bytes)
#define NOTHING (void)0

static cl_int answer_with(const char *text, ANSWER) {
    snprintf(value, room, "%s", text);
    if (bytes)
        *bytes = strlen(text) + 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    PASS(clGetPlatformIDs, NOTHING, room, ids, count);
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info what, ANSWER) {
    const char *name = what == CL_PLATFORM_NAME ? stand_in_text("STAND_IN_PLATFORM", NULL) : NULL;
    if (name)
        return answer_with(name, room, value, bytes);
    QUERY(clGetPlatformInfo, NOTHING, id, what);
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
    if (!stand_in_number("STAND_IN_DEVICES", 1))
        return CL_DEVICE_NOT_FOUND;
    PASS(clGetDeviceIDs, NOTHING, id, type, room, ids, count);
}

/* With $STAND_IN_INTEGRATED set every device is a GPU, and the first is an integrated one. */
static bool answer_as_gpu(cl_device_id id, cl_device_info what, void *value) {
    static cl_device_id first;
    if (!stand_in_text("STAND_IN_INTEGRATED", NULL))
        return false;
    first = first ? first : id;
    if (what == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = id == first;
    return what == CL_DEVICE_TYPE || what == CL_DEVICE_HOST_UNIFIED_MEMORY;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, ANSWER) {
    if (answer_as_gpu(id, what, value))
        return CL_SUCCESS;
    if (what == CL_DEVICE_EXTENSIONS) {
        char words[4096] = "cl_khr_priority_hints cl_khr_external_memory_opaque_fd "
                           "cl_khr_external_semaphore_opaque_fd ";
        const size_t own = strlen(words);
        BEGIN(clGetDeviceInfo, NOTHING);
        const cl_int code =
            failure ? failure : call(id, what, sizeof words - own, words + own, NULL);
        return code ? code : answer_with(words, room, value, bytes);
    }
    if (what == CL_DEVICE_LOCAL_MEM_SIZE) {
        *(cl_ulong *)value = 48 << 10; /* as on NVIDIA's driver */
        return CL_SUCCESS;
    }
    const char *text = what == CL_DEVICE_NAME ? stand_in_text("STAND_IN_NAME", "Stand-in 1")
                       : what == CL_DEVICE_VERSION || what == CL_DRIVER_VERSION
                           ? stand_in_text("STAND_IN_VERSION", NULL)
                           : NULL;
    /* So that what the library does for NVIDIA's driver runs without it too. */
    if (what == CL_DEVICE_VENDOR)
        text = "not NVIDIA's";
    if (text)
        return answer_with(text, room, value, bytes);
    QUERY(clGetDeviceInfo, NOTHING, id, what);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *user, cl_int *code) {
    CREATE(clCreateContext, "context", NOTHING, properties, count, ids, notify, user);
}
cl_command_queue clCreateCommandQueue(cl_context c, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *code) {
    CREATE(clCreateCommandQueue, "queue", USE(c, "context"), c, id, properties);
}
/* The real driver need not know priorities. */
cl_command_queue clCreateCommandQueueWithProperties(cl_context c, cl_device_id id,
                                                    const cl_queue_properties *list, cl_int *code) {
    REQUIRE(list[0] == CL_QUEUE_PROPERTIES && list[2] == CL_QUEUE_PRIORITY_KHR && !list[4],
            "unknown properties");
    stand_in_priority = (int)list[3];
    return clCreateCommandQueue(c, id, list[1], code);
}
cl_mem clCreateBuffer(cl_context c, cl_mem_flags flags, size_t bytes, void *host, cl_int *code) {
    CREATE(clCreateBuffer, "memory", USE(c, "context"), c, flags, bytes, host);
}
cl_mem clCreateSubBuffer(cl_mem m, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *code) {
    CREATE(clCreateSubBuffer, "memory", USE(m, "memory"), m, flags, type, region);
}
cl_mem clCreateImage(cl_context c, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *code) {
    CREATE(clCreateImage, "memory", USE(c, "context"), c, flags, format, shape, host);
}
cl_sampler clCreateSampler(cl_context c, cl_bool normalized, cl_addressing_mode mode,
                           cl_filter_mode filter, cl_int *code) {
    CREATE(clCreateSampler, "sampler", USE(c, "context"), c, normalized, mode, filter);
}
cl_program clCreateProgramWithSource(cl_context c, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code) {
    CREATE(clCreateProgramWithSource, "program", USE(c, "context"), c, count, texts, lengths);
}
cl_program clCreateProgramWithBinary(cl_context c, cl_uint count, const cl_device_id *ids,
                                     const size_t *lengths, const unsigned char **images,
                                     cl_int *codes, cl_int *code) {
    CREATE(clCreateProgramWithBinary, "program", USE(c, "context"), c, count, ids, lengths, images,
           codes);
}
cl_program clLinkProgram(cl_context c, cl_uint count, const cl_device_id *ids, const char *options,
                         cl_uint object_count, const cl_program *objects,
                         void(CL_CALLBACK *notify)(cl_program, void *), void *user, cl_int *code) {
    CREATE(clLinkProgram, "program", USE(c, "context");
           USE(*objects, "program"), c, count, ids, options, object_count, objects, notify, user);
}
cl_event clCreateUserEvent(cl_context c, cl_int *code) {
    CREATE(clCreateUserEvent, "event", USE(c, "context"), c);
}
cl_int clSetUserEventStatus(cl_event e, cl_int state) {
    PASS(clSetUserEventStatus, USE(e, "event"), e, state);
}
cl_kernel clCreateKernel(cl_program p, const char *name, cl_int *code) {
    CREATE(clCreateKernel, "kernel", USE(p, "program"), p, name);
}

cl_int clReleaseContext(cl_context handle) {
    RELEASE(clReleaseContext, "context");
}
cl_int clRetainCommandQueue(cl_command_queue q) {
    BEGIN(clRetainCommandQueue, USE(q, "queue"));
    return failure ? failure : call(track(q, "queue"));
}
cl_int clReleaseCommandQueue(cl_command_queue handle) {
    RELEASE(clReleaseCommandQueue, "queue");
}
cl_int clReleaseMemObject(cl_mem handle) {
    RELEASE(clReleaseMemObject, "memory");
}
cl_int clReleaseSampler(cl_sampler handle) {
    RELEASE(clReleaseSampler, "sampler");
}
cl_int clReleaseProgram(cl_program handle) {
    RELEASE(clReleaseProgram, "program");
}
cl_int clReleaseKernel(cl_kernel handle) {
    RELEASE(clReleaseKernel, "kernel");
}
cl_int clReleaseEvent(cl_event handle) {
    RELEASE(clReleaseEvent, "event");
}

cl_int clFlush(cl_command_queue q) {
    PASS(clFlush, USE(q, "queue"), q);
}

/* Even if it fails, the real work ends: a driver that cannot wait for work does not go on with it.
 */
cl_int clFinish(cl_command_queue q) {
    BEGIN(clFinish, USE(q, "queue"));
    const cl_int code = call(q);
    return failure ? failure : code;
}
cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    PASS(clWaitForEvents, USE(*events, "event"), count, events);
}
cl_int clCompileProgram(cl_program p, cl_uint count, const cl_device_id *ids, const char *options,
                        cl_uint header_count, const cl_program *headers, const char **names,
                        void(CL_CALLBACK *notify)(cl_program, void *), void *user) {
    PASS(clCompileProgram, USE(p, "program"), p, count, ids, options, header_count, headers, names,
         notify, user);
}

/* For another compiler than the real driver's: a new file in that folder, whose first line is a
 * comment with the options. */
static cl_int keep_source(cl_program program, const char *options, const char *folder) {
    static unsigned kept;
    size_t bytes = 0;
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &bytes);
    char *text = calloc(bytes + 1, 1);
    char path[4096];
    snprintf(path, sizeof path, "%s/%02u.cl", folder, kept++);
    FILE *file = fopen(path, "w");
    REQUIRE(text && file, "the source cannot be kept");
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, bytes, text, NULL);
    fprintf(file, "// %s\n%s", options, text);
    fclose(file);
    free(text);
    return CL_COMPILER_NOT_AVAILABLE;
}

cl_int clBuildProgram(cl_program p, cl_uint count, const cl_device_id *ids, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *user) {
    const char *folder = stand_in_text("STAND_IN_KEEPS_SOURCES", NULL);
    if (folder)
        return keep_source(p, options, folder);
    PASS(clBuildProgram, USE(p, "program"), p, count, ids, options, notify, user);
}
cl_int clSetKernelArg(cl_kernel k, cl_uint index, size_t bytes, const void *value) {
    PASS(clSetKernelArg, USE(k, "kernel"), k, index, bytes, value);
}

cl_int clGetContextInfo(cl_context c, cl_context_info what, ANSWER) {
    QUERY(clGetContextInfo, USE(c, "context"), c, what);
}
cl_int clGetCommandQueueInfo(cl_command_queue q, cl_command_queue_info what, ANSWER) {
    QUERY(clGetCommandQueueInfo, USE(q, "queue"), q, what);
}
cl_int clGetMemObjectInfo(cl_mem m, cl_mem_info what, ANSWER) {
    QUERY(clGetMemObjectInfo, USE(m, "memory"), m, what);
}
cl_int clGetEventInfo(cl_event e, cl_event_info what, ANSWER) {
    QUERY(clGetEventInfo, USE(e, "event"), e, what);
}
cl_int clGetEventProfilingInfo(cl_event e, cl_profiling_info what, ANSWER) {
    QUERY(clGetEventProfilingInfo, USE(e, "event"), e, what);
}
cl_int clGetProgramInfo(cl_program p, cl_program_info what, ANSWER) {
    QUERY(clGetProgramInfo, USE(p, "program"), p, what);
}
cl_int clGetProgramBuildInfo(cl_program p, cl_device_id id, cl_program_build_info what, ANSWER) {
    QUERY(clGetProgramBuildInfo, USE(p, "program"), p, id, what);
}
cl_int clGetKernelInfo(cl_kernel k, cl_kernel_info what, ANSWER) {
    QUERY(clGetKernelInfo, USE(k, "kernel"), k, what);
}
/* A driver need not describe the parameters of a binary. */
cl_int clGetKernelArgInfo(cl_kernel k, cl_uint index, cl_kernel_arg_info what, ANSWER) {
    if (stand_in_text("STAND_IN_HIDES_PARAMETERS", NULL))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    QUERY(clGetKernelArgInfo, USE(k, "kernel"), k, index, what);
}
cl_int clGetKernelWorkGroupInfo(cl_kernel k, cl_device_id id, cl_kernel_work_group_info what,
                                ANSWER) {
    BEGIN(clGetKernelWorkGroupInfo, USE(k, "kernel"));
    const cl_int code = failure ? failure : call(k, id, what, room, value, bytes);
    if (!code && what == CL_KERNEL_LOCAL_MEM_SIZE)
        *(cl_ulong *)value += 4; /* as NVIDIA's driver does */
    return code;
}

void *clEnqueueMapBuffer(cl_command_queue q, cl_mem m, cl_bool blocks, cl_map_flags flags,
                         size_t at, size_t bytes, WAITS, cl_int *code) {
    BEGIN(clEnqueueMapBuffer, USE(q, "queue"); USE(m, "memory"));
    *code = failure;
    return failure ? NULL
                   : track(call(q, m, blocks, flags, at, bytes, wait_count, waits, event, code),
                           "mapping");
}
cl_int clEnqueueMigrateMemObjects(cl_command_queue q, cl_uint count, const cl_mem *objects,
                                  cl_mem_migration_flags flags, WAITS) {
    ENQUEUE(clEnqueueMigrateMemObjects, USE(objects[0], "memory"), q, count, objects, flags);
}
cl_int clEnqueueUnmapMemObject(cl_command_queue q, cl_mem m, void *data, WAITS) {
    BEGIN(clEnqueueUnmapMemObject, USE(m, "memory"); stand_in_forget(data, "mapping"));
    if (!call(q, m, data, wait_count, waits, failure ? NULL : event) && !failure && event)
        track(*event, "event");
    if (failure)
        REAL(clFinish)(q);
    return failure;
}
void *clSVMAlloc(cl_context c, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    BEGIN(clSVMAlloc, USE(c, "context"));
    return failure ? NULL : track(call(c, flags, bytes, alignment), "shared memory");
}
void clSVMFree(cl_context c, void *address) {
    BEGIN(clSVMFree, USE(c, "context"); stand_in_forget(address, "shared memory"));
    (void)failure;
    call(c, address);
}
cl_int clSetKernelExecInfo(cl_kernel k, cl_kernel_exec_info what, size_t bytes, const void *value) {
    PASS(clSetKernelExecInfo, USE(k, "kernel"); REQUIRE(bytes, "the list is empty");
         for (size_t i = 0; i < bytes / sizeof(void *); i++)
             USE(((void *const *)value)[i], "shared memory"),
         k, what, bytes, value);
}

#define RECTANGLE                                                                                  \
    const size_t *at, const size_t *other_at, const size_t *size, size_t row, size_t slice,        \
        size_t other_row, size_t other_slice
#define THE_RECTANGLE at, other_at, size, row, slice, other_row, other_slice

cl_int clEnqueueReadBuffer(cl_command_queue q, cl_mem m, cl_bool blocks, size_t at, size_t bytes,
                           void *host, WAITS) {
    ENQUEUE(clEnqueueReadBuffer, USE(m, "memory"), q, m, blocks, at, bytes, host);
}
cl_int clEnqueueWriteBuffer(cl_command_queue q, cl_mem m, cl_bool blocks, size_t at, size_t bytes,
                            const void *host, WAITS) {
    if (!blocks || wait_count || event) {
        ENQUEUE(clEnqueueWriteBuffer, USE(m, "memory"), q, m, blocks, at, bytes, host);
    }
    const cl_int failure = enter(__func__);
    USE(q, "queue");
    USE(m, "memory");
    stand_in_leave();
    const cl_int code = failure ? failure : REAL(clFinish)(q);
    if (!code)
        hold_write(q, m, at, bytes, host);
    return code;
}
cl_int clEnqueueCopyBuffer(cl_command_queue q, cl_mem m, cl_mem to, size_t at, size_t to_at,
                           size_t bytes, WAITS) {
    ENQUEUE(clEnqueueCopyBuffer, USE(m, "memory"); USE(to, "memory"), q, m, to, at, to_at, bytes);
}
cl_int clEnqueueFillBuffer(cl_command_queue q, cl_mem m, const void *pattern, size_t pattern_bytes,
                           size_t at, size_t bytes, WAITS) {
    ENQUEUE(clEnqueueFillBuffer, USE(m, "memory"), q, m, pattern, pattern_bytes, at, bytes);
}
cl_int clEnqueueReadBufferRect(cl_command_queue q, cl_mem m, cl_bool blocks, RECTANGLE, void *host,
                               WAITS) {
    ENQUEUE(clEnqueueReadBufferRect, USE(m, "memory"), q, m, blocks, THE_RECTANGLE, host);
}
cl_int clEnqueueWriteBufferRect(cl_command_queue q, cl_mem m, cl_bool blocks, RECTANGLE,
                                const void *host, WAITS) {
    ENQUEUE(clEnqueueWriteBufferRect, USE(m, "memory"), q, m, blocks, THE_RECTANGLE, host);
}
cl_int clEnqueueCopyBufferRect(cl_command_queue q, cl_mem m, cl_mem to, RECTANGLE, WAITS) {
    ENQUEUE(clEnqueueCopyBufferRect, USE(m, "memory"); USE(to, "memory"), q, m, to, THE_RECTANGLE);
}
cl_int clEnqueueReadImage(cl_command_queue q, cl_mem m, cl_bool blocks, const size_t *at,
                          const size_t *size, size_t row, size_t slice, void *host, WAITS) {
    ENQUEUE(clEnqueueReadImage, USE(m, "memory"), q, m, blocks, at, size, row, slice, host);
}
cl_int clEnqueueWriteImage(cl_command_queue q, cl_mem m, cl_bool blocks, const size_t *at,
                           const size_t *size, size_t row, size_t slice, const void *host, WAITS) {
    ENQUEUE(clEnqueueWriteImage, USE(m, "memory"), q, m, blocks, at, size, row, slice, host);
}
/* As on NVIDIA's driver. */
static void refuse_1d_array(cl_mem image) {
    cl_mem_object_type type = 0;
    REAL(clGetMemObjectInfo)(image, CL_MEM_TYPE, sizeof type, &type, NULL);
    REQUIRE(type != CL_MEM_OBJECT_IMAGE1D_ARRAY, "a 1D array cannot be copied within the device");
}

cl_int clEnqueueCopyImage(cl_command_queue q, cl_mem m, cl_mem to, const size_t *at,
                          const size_t *to_at, const size_t *size, WAITS) {
    ENQUEUE(clEnqueueCopyImage, USE(m, "memory"); USE(to, "memory"); refuse_1d_array(m);
            refuse_1d_array(to), q, m, to, at, to_at, size);
}
cl_int clEnqueueCopyImageToBuffer(cl_command_queue q, cl_mem m, cl_mem to, const size_t *at,
                                  const size_t *size, size_t offset, WAITS) {
    ENQUEUE(clEnqueueCopyImageToBuffer, USE(m, "memory"); USE(to, "memory");
            refuse_1d_array(m), q, m, to, at, size, offset);
}
cl_int clEnqueueCopyBufferToImage(cl_command_queue q, cl_mem m, cl_mem to, size_t offset,
                                  const size_t *at, const size_t *size, WAITS) {
    ENQUEUE(clEnqueueCopyBufferToImage, USE(m, "memory"); USE(to, "memory");
            refuse_1d_array(to), q, m, to, offset, at, size);
}
cl_int clEnqueueNDRangeKernel(cl_command_queue q, cl_kernel k, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              WAITS) {
    ENQUEUE(clEnqueueNDRangeKernel, USE(k, "kernel"), q, k, dimensions, offset, global, local);
}
cl_int clEnqueueMarkerWithWaitList(cl_command_queue q, WAITS) {
    ENQUEUE(clEnqueueMarkerWithWaitList, NOTHING, q);
}
cl_int clEnqueueBarrierWithWaitList(cl_command_queue q, WAITS) {
    ENQUEUE(clEnqueueBarrierWithWaitList, NOTHING, q);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
