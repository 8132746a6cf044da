/* Working beside other GPU code: native handles, DLPack and Vulkan. doc/interop.md is the manual.
 * The rules of clcuda.h hold. No vendor's header is needed.
 *
 *   Handle        OpenCL              CUDA                  HIP
 *   platform      cl_platform_id      NULL                  NULL
 *   device        cl_device_id        the ordinal           the ordinal
 *   context       cl_context          CUcontext             NULL
 *   queue         cl_command_queue    CUstream              hipStream_t
 *   event         cl_event            CUevent               hipEvent_t
 *   buffer        cl_mem              a device pointer      a device pointer
 *   host buffer   cl_mem              its data              its data
 *   image         cl_mem              a device pointer to rows of pixels, tightly packed
 *   program       cl_program          CUmodule              hipModule_t
 *   kernel        cl_kernel           CUfunction            hipFunction_t
 *   graph         NULL                CUgraphExec           hipGraphExec_t
 */
#ifndef CLCUDA_INTEROP_H
#define CLCUDA_INTEROP_H

#include <clcuda/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Native handles ------------------------------------------------------------------------ */

/* Each is lent for as long as our handle lives. A failure gives NULL, but so may a success: only
 * clcuda_last_error tells them apart. */
CLCUDA_API void *clcuda_platform_native(clcuda_platform *platform);
CLCUDA_API intptr_t clcuda_device_native(clcuda_device *device); /* -1 on failure */
CLCUDA_API void *clcuda_context_native(clcuda_context *context);
/* Fails while the queue records: other code's work would run at once, and miss the graph. It
 * waits for commands that are held on the host (see clcuda_queue_call), and fails if they wait for
 * a host event. From now on, as with a wrapped queue, calls wait until their commands are with the
 * driver, unless a host event holds those; other code's work does not wait for that. */
CLCUDA_API void *clcuda_queue_native(clcuda_queue *queue);
/* The event that ends the command. One that is held on the host is treated likewise. */
CLCUDA_API void *clcuda_event_native(clcuda_event *event);
/* The buffer starts `*offset` bytes into the result. That is 0 but for a view on OpenCL, which
 * fails if `offset` is NULL and would not be. An empty buffer gives NULL. The memory no longer
 * returns to the pool. */
CLCUDA_API void *clcuda_buffer_native(clcuda_buffer *buffer, size_t *offset);
CLCUDA_API void *clcuda_host_buffer_native(clcuda_host_buffer *buffer);
/* On CUDA and HIP the first call moves the image off the texture units for good, and waits for the
 * work so far on each queue that has used it, unless that is behind the host. That is
 * CLCUDA_ERROR_INVALID_STATE for an image that a C++ kernel has taken as a texture or surface. One
 * with CLCUDA_IMAGE_EXACT need not move. */
CLCUDA_API void *clcuda_image_native(clcuda_image *image);
CLCUDA_API void *clcuda_program_native(clcuda_program *program);
/* On OpenCL our launches may set its arguments. On CUDA and HIP, a kernel from OpenCL C has a
 * hidden parameter: ask about it, but launch only those from C++. On OpenCL, launch only those from
 * OpenCL C. A checked kernel has hidden parameters on every back end. */
CLCUDA_API void *clcuda_kernel_native(clcuda_kernel *kernel);
/* NULL if the graph is empty, has a checked or a cooperative launch, or the driver has refused a
 * change of its arguments. The library then replays the commands itself. Its images move as for
 * clcuda_image_native, but for those that are textures or surfaces of C++ kernels. */
CLCUDA_API void *clcuda_graph_native(clcuda_graph *graph);

/* ---- Wrapping other code's objects --------------------------------------------------------- */

/* With this flag a wrap that succeeds takes the object over, and destroys it in the end; on OpenCL
 * it takes one reference. Without it the object is borrowed: keep it alive until our handle's last
 * reference is gone. Children hold references, and so do graphs, stored arguments and exported
 * tensors. That last release waits for our work so far on each queue that has used the object.
 * It cannot wait for commands behind a host event that has no signal yet, nor, in a host call, for
 * any that are held on the host: keep the object until those are complete. */
#define CLCUDA_WRAP_OWNED 0x10000U

CLCUDA_API clcuda_device *clcuda_device_wrap(clcuda_backend backend, intptr_t native);
CLCUDA_API clcuda_context *clcuda_context_wrap(clcuda_device *device, void *native, unsigned flags);
/* The queue must be in order. On CUDA and HIP, NULL is the default stream. `flags` may have
 * CLCUDA_QUEUE_* bits too. */
CLCUDA_API clcuda_queue *clcuda_queue_wrap(clcuda_context *context, void *native, unsigned flags);
/* On CUDA and HIP an event is a point in time, like a marker, and its elapsed time is 0. */
CLCUDA_API clcuda_event *clcuda_event_wrap(clcuda_context *context, void *native, unsigned flags);
/* `flags` may have CLCUDA_BUFFER_* bits too. Kernels take it as they do a view. */
CLCUDA_API clcuda_buffer *clcuda_buffer_wrap(clcuda_context *context, void *native, size_t bytes,
                                             unsigned flags);

/* ---- DLPack. Nothing is copied, and nothing is waited for: order the two sides' work. ------- */

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* The tensor must be contiguous in row-major order, and on the context's device. On CUDA and HIP it
 * may also be pinned or managed, and is then like a shared buffer. On success the buffer takes it
 * over: its last release waits as for borrowed memory, and calls the deleter. `flags` are
 * CLCUDA_BUFFER_* bits. */
CLCUDA_API clcuda_buffer *clcuda_buffer_import_dlpack(clcuda_context *context,
                                                      struct DLManagedTensor *tensor,
                                                      unsigned flags);
/* The start of the buffer as a row-major tensor, which holds a reference until its deleter is
 * called. With `dimensions` 0 it is a scalar. */
CLCUDA_API struct DLManagedTensor *clcuda_buffer_export_dlpack(clcuda_buffer *buffer,
                                                               clcuda_type type,
                                                               const size_t *shape,
                                                               uint32_t dimensions);

/* The same for DLPack 1; another major version is CLCUDA_ERROR_UNSUPPORTED. A read-only tensor
 * gives a buffer with CLCUDA_BUFFER_READ_ONLY, and the reverse. A shared buffer goes out as managed
 * or pinned memory, where DLPack has a type for that. */
CLCUDA_API clcuda_buffer *
clcuda_buffer_import_dlpack_versioned(clcuda_context *context,
                                      struct DLManagedTensorVersioned *tensor, unsigned flags);
CLCUDA_API struct DLManagedTensorVersioned *
clcuda_buffer_export_dlpack_versioned(clcuda_buffer *buffer, clcuda_type type, const size_t *shape,
                                      uint32_t dimensions);
/* A pinned tensor; on OpenCL one of the CPU's. */
CLCUDA_API struct DLManagedTensorVersioned *
clcuda_host_buffer_export_dlpack_versioned(clcuda_host_buffer *buffer, clcuda_type type,
                                           const size_t *shape, uint32_t dimensions);

/* ---- Vulkan -------------------------------------------------------------------------------- */

/* A `handle` is what Vulkan has exported as opaque, on the same GPU: a file descriptor, or on
 * Windows a HANDLE. It stays the caller's, who may close it at once. One that the driver does not
 * take is CLCUDA_ERROR_INVALID_VALUE. None of the commands here can be recorded. */

typedef struct clcuda_semaphore clcuda_semaphore;

#define CLCUDA_VULKAN_DEDICATED 0x20000U /* the memory has VkMemoryDedicatedAllocateInfo */
#define CLCUDA_VULKAN_TIMELINE 0x40000U  /* the semaphore is not binary */

/* The whole VkDeviceMemory, whose allocationSize is `bytes`. `flags` may have CLCUDA_BUFFER_* bits
 * too. Needs CLCUDA_FEATURE_VULKAN_MEMORY. */
CLCUDA_API clcuda_buffer *clcuda_buffer_import_vulkan(clcuda_context *context, intptr_t handle,
                                                      size_t bytes, unsigned flags);
/* Commands may touch such memory only between these two, and Vulkan only outside them. A view
 * stands for all of the memory. They do not wait for Vulkan: that takes a semaphore. */
CLCUDA_API clcuda_status clcuda_buffer_begin_use(clcuda_buffer *buffer, clcuda_queue *queue,
                                                 clcuda_event **event);
CLCUDA_API clcuda_status clcuda_buffer_end_use(clcuda_buffer *buffer, clcuda_queue *queue,
                                               clcuda_event **event);

/* Needs CLCUDA_FEATURE_VULKAN_SEMAPHORES, or with the flag CLCUDA_FEATURE_VULKAN_TIMELINES. */
CLCUDA_API clcuda_semaphore *clcuda_semaphore_import_vulkan(clcuda_context *context,
                                                            intptr_t handle, unsigned flags);
CLCUDA_API clcuda_semaphore *clcuda_semaphore_retain(clcuda_semaphore *semaphore);
CLCUDA_API void clcuda_semaphore_release(clcuda_semaphore *semaphore);
#ifdef CLCUDA_IMPL_RELEASE
CLCUDA_IMPL_RELEASE(semaphore)
#endif
/* Later commands on the queue wait until it is signalled, or has reached `value`. That is 0 for a
 * binary one. Submit the signal to Vulkan first: until it comes, any call that waits for the whole
 * device waits for it too. */
CLCUDA_API clcuda_status clcuda_semaphore_wait(clcuda_semaphore *semaphore, clcuda_queue *queue,
                                               uint64_t value, clcuda_event **event);
/* Signals it, or sets it to `value`, once earlier commands are complete. */
CLCUDA_API clcuda_status clcuda_semaphore_signal(clcuda_semaphore *semaphore, clcuda_queue *queue,
                                                 uint64_t value, clcuda_event **event);

#ifdef __cplusplus
}
#endif

#endif
