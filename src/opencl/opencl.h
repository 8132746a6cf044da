/* What the files of the OpenCL back end share. */
#ifndef CLC_OPENCL_H
#define CLC_OPENCL_H

#include "backend.h"
#include "base/list.h"
#include "os/folder.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define CLC_OPENCL_CALLS(X) \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo) \
    X(CreateContext) X(GetContextInfo) X(ReleaseContext) \
    X(CreateCommandQueue) X(GetCommandQueueInfo) X(RetainCommandQueue) X(ReleaseCommandQueue) \
    X(Flush) X(Finish) \
    X(WaitForEvents) X(GetEventInfo) X(GetEventProfilingInfo) X(ReleaseEvent) \
    X(CreateBuffer) X(CreateSubBuffer) X(GetMemObjectInfo) X(ReleaseMemObject) \
    X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) X(EnqueueMigrateMemObjects) \
    X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer) X(EnqueueFillBuffer) \
    X(EnqueueReadBufferRect) X(EnqueueWriteBufferRect) X(EnqueueCopyBufferRect) \
    X(EnqueueMarkerWithWaitList) X(EnqueueBarrierWithWaitList) X(EnqueueNDRangeKernel) \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram) \
    X(CompileProgram) X(LinkProgram) \
    X(GetProgramInfo) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernel) X(GetKernelInfo) X(GetKernelArgInfo) X(GetKernelWorkGroupInfo) \
    X(SetKernelArg) X(ReleaseKernel) \
    X(EnqueueCopyImage) X(EnqueueCopyImageToBuffer) X(EnqueueCopyBufferToImage) \
    X(CreateImage) X(EnqueueReadImage) X(EnqueueWriteImage) X(CreateSampler) X(ReleaseSampler)
/* clang-format on */

typedef struct clc_opencl_calls {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define FIELD(name) __typeof__(cl##name) *name;
    CLC_OPENCL_CALLS(FIELD)
#undef FIELD
} clc_opencl_calls;

extern clc_opencl_calls clc_cl;

/* Of OpenCL 2.0. With an older loader they are all NULL. */
typedef struct clc_opencl_2_calls {
    void *(CL_API_CALL *SVMAlloc)(cl_context context, cl_bitfield flags, size_t bytes,
                                  cl_uint alignment);
    void(CL_API_CALL *SVMFree)(cl_context context, void *address);
    cl_int(CL_API_CALL *SetKernelExecInfo)(cl_kernel kernel, cl_uint what, size_t bytes,
                                           const void *value);
    cl_command_queue(CL_API_CALL *CreateCommandQueueWithProperties)(cl_context context,
                                                                    cl_device_id device,
                                                                    const cl_ulong *properties,
                                                                    cl_int *code);
} clc_opencl_2_calls;

#define CLC_OPENCL_2_CALLS(X)                                                                      \
    X(SVMAlloc) X(SVMFree) X(SetKernelExecInfo) X(CreateCommandQueueWithProperties)

extern clc_opencl_2_calls clc_cl_2;

/* The shared memory that kernels may reach by pointers, without having it as an argument. */
typedef struct clc_cl_reachable {
    clc_mutex lock; /* guards the list */
    void **addresses;
    size_t count;
    atomic_uint_least64_t changes;
} clc_cl_reachable;
/* Each is NULL if the loader lacks it. */
typedef struct clc_opencl_optional_calls {
    cl_program(CL_API_CALL *CreateProgramWithIL)(cl_context context, const void *code, size_t bytes,
                                                 cl_int *error);
    cl_mem(CL_API_CALL *CreateBufferWithProperties)(cl_context context, const cl_ulong *properties,
                                                    cl_mem_flags flags, size_t bytes, void *host,
                                                    cl_int *error);
    __typeof__(clGetExtensionFunctionAddressForPlatform) *GetExtensionFunctionAddressForPlatform;
} clc_opencl_optional_calls;

#define CLC_OPENCL_OPTIONAL_CALLS(X)                                                               \
    X(CreateProgramWithIL) X(CreateBufferWithProperties) X(GetExtensionFunctionAddressForPlatform)

extern clc_opencl_optional_calls clc_cl_optional;

typedef struct clc_cl_context {
    const clc_device_spec *spec;
    cl_device_id device;
    cl_context context;
    cl_command_queue chores; /* maps page-locked memory, and places buffers */
    atomic_uint queues_made;
    bool is_borrowed;
    bool finishes_early; /* rusticl 22's clFinish does not wait for work that was flushed before */
    clc_cl_reachable reachable;
    clc_mutex lock;                                 /* guards the samplers */
    cl_sampler samplers[2 * CLCUDA_SAMPLER_LINEAR]; /* by their flags, made on first use */
} clc_cl_context;

/* A view becomes a sub-buffer only for the length of a launch: NVIDIA's driver (580) crashes on
 * releasing long-lived ones that overlap. Its lowest bit tells a view's address from a cl_mem. */
typedef struct clc_cl_view {
    cl_mem parent;
    cl_buffer_region region;
} clc_cl_view;

#define CLC_CL_VIEW_TAG ((clc_memory)1)

/* NULL for a whole buffer. */
static inline clc_cl_view *clc_cl_view_of(clc_memory memory) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer */
    return memory & CLC_CL_VIEW_TAG ? (clc_cl_view *)(memory ^ CLC_CL_VIEW_TAG) : NULL;
}

/* clSetKernelArg is not thread-safe on one kernel object, so a kernel keeps a few, and a queue
 * always uses the same one. Threads with queues of their own then do not wait for each other. */
enum { CLC_CL_LANES = 16 };

typedef struct clc_cl_queue {
    clc_cl_context *context;
    cl_command_queue queue;
    /* Profiling adds 8 microseconds to each transfer on NVIDIA's driver (580). So a queue that has
     * it leaves its blocking copies to a second one, which is made on first use. */
    cl_command_queue unprofiled;
    bool has_profiling;
    unsigned lane;
    clc_link among_watched; /* for exit.c */
} clc_cl_queue;

static inline cl_mem clc_cl_mem(clc_memory memory) {
    return (cl_mem)memory; /* NOLINT(performance-no-int-to-ptr): it began as this pointer */
}

/* loader.c */
clcuda_status clc_cl_load(void);
void clc_cl_start_drivers(void);
clcuda_status clc_cl_no_driver(void); /* fails, saying why the loader has no platform */
clcuda_status clc_cl_fail(cl_int code, const char *call);

static inline clcuda_status clc_cl_check(cl_int code, const char *call) {
    if (code == CL_SUCCESS)
        return CLCUDA_OK;
    const clcuda_status status = clc_cl_fail(code, call);
    return status ? status : CLCUDA_ERROR_DRIVER; /* never OK; this tells the analyser so */
}

/* For a call that waits: work that was accepted and then ran out of "resources" has faulted. */
static inline clcuda_status clc_cl_outcome(clcuda_status status) {
    return status && clc_pending_fault()->native_code == CL_OUT_OF_RESOURCES
               ? CLCUDA_ERROR_DEVICE_LOST
               : status;
}

#define CLC_CL(call, ...) clc_cl_check(clc_cl.call(__VA_ARGS__), "cl" #call)

/* The two-step query for a string: `call` takes the size, the buffer and the size's address after
 * the given arguments. It is skipped if `status` is a failure, and `text` is "" if it becomes one.
 */
#define CLC_CL_STRING(status, text, arena, call, ...)                                              \
    do {                                                                                           \
        size_t size_ = 0;                                                                          \
        (status) = (status) ? (status) : CLC_CL(call, __VA_ARGS__, 0, NULL, &size_);               \
        char *value_ = (status) ? NULL : clc_arena_alloc(arena, size_ + 1);                        \
        if (!(status))                                                                             \
            (status) = value_ ? CLC_CL(call, __VA_ARGS__, size_, value_, NULL) : CLC_NO_MEMORY();  \
        (text) = (status) ? (char *)"" : value_;                                                   \
    } while (0)

/* discovery.c */
clcuda_status clc_cl_discover(clc_arena *arena, clc_platform_spec **platforms, size_t *count);

/* command.c */
clcuda_status clc_cl_submit(void *queue, const clc_command *commands, size_t count,
                            clc_native_event *event);
void clc_cl_event_destroy(void *context, const clc_native_event *event);
/* A driver may hold back the event's work for ever until its queue is flushed. */
clcuda_status clc_cl_start(const clc_native_event *event);

/* host_memory.c */
clcuda_status clc_cl_buffer_create(const clc_cl_context *context, cl_mem_flags flags, size_t bytes,
                                   void *host, cl_mem *buffer);
cl_mem_flags clc_cl_access(unsigned flags); /* for CLCUDA_BUFFER_* bits */
clcuda_status clc_cl_pinned_create(void *native, size_t bytes, void **pinned, void **data);
void clc_cl_pinned_destroy(void *native, void *pinned, void *data);
clcuda_status clc_cl_pin(void *native, void *host, size_t bytes, void **pinned);
void clc_cl_unpin(void *native, void *pinned, void *host);
clcuda_status clc_cl_map(void *native, clc_memory memory, size_t offset, size_t bytes,
                         unsigned access, void **data);
clcuda_status clc_cl_unmap(void *native, clc_memory memory, void *data);

/* shared.c */
bool clc_cl_has_svm(cl_device_id device, const clcuda_device_info *info);
clcuda_status clc_cl_shared_create(void *native, size_t bytes, unsigned flags, clc_shared *shared);
void clc_cl_shared_withdraw(void *native, const clc_shared *shared);
void clc_cl_shared_destroy(void *native, const clc_shared *shared);
/* Tells the kernel what it may reach, and sets `*changes` to those that it now knows of. */
clcuda_status clc_cl_tell_reachable(clc_cl_context *context, cl_kernel kernel, uint64_t *changes);
void clc_cl_close_reachable(clc_cl_context *context);

/* foreign.c */
clcuda_status clc_cl_admit_context(const clc_cl_context *context, cl_context handle);
clcuda_status clc_cl_admit_queue(const clc_cl_context *context, cl_command_queue handle,
                                 bool *timing);
clcuda_status clc_cl_admit_event(void *context, void *handle);
clcuda_status clc_cl_locate(void *context, const clc_foreign *foreign, size_t bytes,
                            clc_located *located);

#define CLC_CL_ASK_PARAMETERS "-cl-kernel-arg-info"

/* build.c. Appends to `log`. */
clcuda_status clc_cl_build(const clc_cl_context *context, const clc_build_input *input,
                           clc_text *log, cl_program *result);

/* program.c */
clcuda_status clc_cl_compile(void *context, const clc_device_spec *device, const clc_unit *unit,
                             clc_code *code, clc_text *log, void **module);
clcuda_status clc_cl_module_load(void *context, const clc_code *code, void **module);
clcuda_status clc_cl_module_image(void *context, void *module, clc_code *code);
void clc_cl_module_destroy(void *context, void *module);

/* import.c */
void clc_cl_offer_imports(clcuda_device_info *info);
clcuda_status clc_cl_import_open(void *context, clc_import *import);
void clc_cl_import_close(void *context, const clc_import *import);
clcuda_status clc_cl_hand_over(const clc_cl_queue *queue, const clc_handover *handover,
                               cl_event *event);

/* native_code.c */
clcuda_status clc_cl_module_open(void *context, const clc_device_spec *device, clc_code *code,
                                 void **module);

/* pocl.c */
clc_barrier_care clc_cl_barrier_care(const clc_platform_spec *platform);
bool clc_cl_cannot_measure_buffer_images(const clc_platform_spec *platform);
/* Before the platform is asked for its devices, when it starts its threads. */
void clc_cl_avoid_pocl_faults(const clc_platform_spec *platform);
/* Until the file is closed, no other process fills the driver's cache for that program. */
clc_lock_file clc_cl_take_turn(const clc_cl_context *context, const clc_kernel_list *kernels);
clc_lock_file clc_cl_take_turn_to_build(const clc_cl_context *context, const clc_build_input *input,
                                        const clc_kernel_list *kernels);

/* log.c */
/* Appends a driver's log, with any "<kernel>:LINE" turned into the user's file and line. */
void clc_cl_append_log(clc_text *log, const char *driver_log, const char *source);

/* exit.c */
void clc_cl_watch_for_exit(clc_cl_queue *queue);
void clc_cl_stop_watching(clc_cl_queue *queue);

/* image.c */
/* `buffer` is NULL unless the image is on one. */
clcuda_status clc_cl_image_create(const clc_cl_context *context, cl_mem_flags access,
                                  const clcuda_image_info *image, cl_mem buffer, cl_mem *memory);
clcuda_status clc_cl_sampler(clc_cl_context *context, unsigned flags, cl_sampler *sampler);

/* signature.c */
/* Takes signatures from the unit where it agrees with the driver, unless `ask_driver`. */
clcuda_status clc_cl_list_kernels(const clc_cl_context *context, cl_program program,
                                  const clc_unit *unit, bool ask_driver, clc_code *code);

/* kernel.c */
clcuda_status clc_cl_kernel_create(void *context, void *module, const clc_kernel_info *info,
                                   void **kernel, clc_kernel_limits *limits);
clcuda_status clc_cl_kernel_describe(void *context, void *kernel, clcuda_kernel_info *info);
void clc_cl_kernel_destroy(void *kernel);
cl_kernel clc_cl_kernel_share(void *kernel);
clcuda_status clc_cl_launch(const clc_cl_queue *queue, const clc_launch *launch, cl_event *event);

#endif
