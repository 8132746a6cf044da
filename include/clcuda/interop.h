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

/* Each handle is lent for as long as ours lives: do not destroy it. The table above gives its
 * type. A failure returns NULL, but so may a success, and only clcuda_last_error tells them
 * apart. */

/* Returns the OpenCL platform, or NULL on CUDA and HIP. */
CLCUDA_API void *clcuda_platform_native(clcuda_platform *platform);

/* Returns the OpenCL device, or the ordinal on CUDA and HIP. A failure returns -1. A
 * compile-only target is CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API intptr_t clcuda_device_native(clcuda_device *device);

/* Returns the driver's context, or NULL on HIP, which has none. A compile-only target is
 * CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API void *clcuda_context_native(clcuda_context *context);

/* Returns the driver's queue or stream, so that other code can put its work in order with ours.
 * It waits for commands that are held on the host: see clcuda_queue_call.
 * It fails with CLCUDA_ERROR_INVALID_STATE if those wait for a host event. It does so too while
 * the queue records, since other code's work would run at once and miss the graph.
 * From now on, as with a wrapped queue, our calls wait until their commands are with the driver,
 * unless a host event holds those. Other code's work does not wait for that event. */
CLCUDA_API void *clcuda_queue_native(clcuda_queue *queue);

/* Returns the driver's event that ends the command, and flushes its queue. If the command is
 * held on the host, it waits or fails as clcuda_queue_native does. An event from
 * clcuda_event_create is CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API void *clcuda_event_native(clcuda_event *event);

/* Returns the buffer's memory, which then no longer returns to the pool. An empty buffer gives
 * NULL. The buffer starts `*offset` bytes into the result, which is 0 but for a view on OpenCL.
 * `offset` may be NULL, but if it would not be 0 that is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API void *clcuda_buffer_native(clcuda_buffer *buffer, size_t *offset);

/* Returns the cl_mem behind a host buffer, or on CUDA and HIP its data. */
CLCUDA_API void *clcuda_host_buffer_native(clcuda_host_buffer *buffer);

/* Returns the image's cl_mem, or on CUDA and HIP its pixels in plain memory. There the first
 * call moves the image off the texture units for good, and waits for the work so far on each
 * queue that has used it, unless that is held on the host. An image with CLCUDA_IMAGE_EXACT need
 * not move. One that a C++ kernel has taken as a texture or surface cannot, which is
 * CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API void *clcuda_image_native(clcuda_image *image);

/* Returns the driver's program or module. A program that is not built is
 * CLCUDA_ERROR_INVALID_STATE, and a compile-only target is CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API void *clcuda_program_native(clcuda_program *program);

/* Returns the driver's kernel or function. You may ask the driver about any, but launch it
 * yourself only if it is in the driver's own language: OpenCL C on OpenCL, and C++ on CUDA and
 * HIP. Others have hidden parameters, as have all checked kernels. On OpenCL our launches may
 * set its arguments. */
CLCUDA_API void *clcuda_kernel_native(clcuda_kernel *kernel);

/* Returns the driver's executable graph. It returns NULL, and no error, where the library
 * replays the commands itself: on OpenCL, if the graph is empty or has a checked or cooperative
 * launch, and once the driver has refused a change of its arguments. The graph's images move as
 * for clcuda_image_native, but for those that are textures or surfaces of C++ kernels. */
CLCUDA_API void *clcuda_graph_native(clcuda_graph *graph);

/* ---- Wrapping other code's objects --------------------------------------------------------- */

/* With this flag a wrap that succeeds takes the object over, and destroys it in the end; on OpenCL
 * it takes one reference. Without it the object is borrowed: keep it alive until our handle's last
 * reference is gone. Children hold references, and so do graphs, stored arguments and exported
 * tensors. That last release waits for our work so far on each queue that has used the object.
 * It cannot wait for commands behind a host event that has no signal yet, nor, in a host call, for
 * any that are held on the host: keep the object until those are complete. */
#define CLCUDA_WRAP_OWNED 0x10000U

/* Returns our device for a cl_device_id, or for an ordinal of CUDA or HIP. One that the back end
 * does not list is CLCUDA_ERROR_NO_DEVICE. */
CLCUDA_API clcuda_device *clcuda_device_wrap(clcuda_backend backend, intptr_t native);

/* Creates a context around a cl_context or CUcontext of `device`. HIP has none, so there
 * `native` must be NULL. `flags` is 0 or CLCUDA_WRAP_OWNED. A context of another device is
 * CLCUDA_ERROR_WRONG_CONTEXT. */
CLCUDA_API clcuda_context *clcuda_context_wrap(clcuda_device *device, void *native, unsigned flags);

/* Creates a queue around a cl_command_queue or a stream. On CUDA and HIP, NULL is the default
 * stream. `flags` may have CLCUDA_WRAP_OWNED and CLCUDA_QUEUE_* bits, but no priority.
 * A queue of another context is CLCUDA_ERROR_WRONG_CONTEXT. One that runs commands out of order,
 * and the per-thread default stream, are CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API clcuda_queue *clcuda_queue_wrap(clcuda_context *context, void *native, unsigned flags);

/* Creates an event around the driver's, to wait for other code's work. `flags` is 0 or
 * CLCUDA_WRAP_OWNED. On CUDA and HIP an event is a point in time, like a marker, and its elapsed
 * time is 0. A cl_event of another context is CLCUDA_ERROR_WRONG_CONTEXT. */
CLCUDA_API clcuda_event *clcuda_event_wrap(clcuda_context *context, void *native, unsigned flags);

/* Creates a buffer around the first `bytes` bytes of a cl_mem, or at a device pointer. Nothing
 * is copied, and kernels take it as they do a view. `flags` may have CLCUDA_WRAP_OWNED and
 * CLCUDA_BUFFER_* bits.
 * More bytes than the memory has are CLCUDA_ERROR_OUT_OF_BOUNDS. Memory of another device or
 * cl_context is CLCUDA_ERROR_WRONG_CONTEXT. A pointer that the driver does not know, or an owned
 * one that does not start its allocation, is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_buffer *clcuda_buffer_wrap(clcuda_context *context, void *native, size_t bytes,
                                             unsigned flags);

/* ---- DLPack -------------------------------------------------------------------------------- */

/* Nothing is copied, and neither an import nor an export waits. Order the two sides' work
 * yourself. A tensor of more than 64 dimensions is CLCUDA_ERROR_LIMIT. */

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Creates a buffer around a tensor's memory. `flags` are CLCUDA_BUFFER_* bits. On CUDA and HIP
 * the tensor may be pinned or managed, and is then like a shared buffer.
 * On success the buffer takes the tensor over: its last release waits as for borrowed memory,
 * and calls the deleter. On failure the tensor stays yours. One that is not contiguous in
 * row-major order is CLCUDA_ERROR_UNSUPPORTED, and one on another device than the context's is
 * CLCUDA_ERROR_WRONG_CONTEXT. */
CLCUDA_API clcuda_buffer *clcuda_buffer_import_dlpack(clcuda_context *context,
                                                      struct DLManagedTensor *tensor,
                                                      unsigned flags);

/* Returns the start of the buffer as a row-major tensor of that type, with `dimensions` sizes
 * from `shape`. With 0 dimensions it is a scalar. Whoever ends up with the tensor calls its
 * deleter once, and until then it keeps the buffer alive.
 * A tensor larger than the buffer is CLCUDA_ERROR_OUT_OF_BOUNDS, and a view that is not aligned
 * for the type is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API struct DLManagedTensor *clcuda_buffer_export_dlpack(clcuda_buffer *buffer,
                                                               clcuda_type type,
                                                               const size_t *shape,
                                                               uint32_t dimensions);

/* Does what clcuda_buffer_import_dlpack does, for DLPack 1. Another major version is
 * CLCUDA_ERROR_UNSUPPORTED. A read-only tensor gives a buffer with CLCUDA_BUFFER_READ_ONLY, and
 * asking for a write-only one is then CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_buffer *
clcuda_buffer_import_dlpack_versioned(clcuda_context *context,
                                      struct DLManagedTensorVersioned *tensor, unsigned flags);

/* Does what clcuda_buffer_export_dlpack does, for DLPack 1. A buffer with
 * CLCUDA_BUFFER_READ_ONLY gives a read-only tensor. A shared buffer goes out as managed or
 * pinned memory, where DLPack has a type for that. */
CLCUDA_API struct DLManagedTensorVersioned *
clcuda_buffer_export_dlpack_versioned(clcuda_buffer *buffer, clcuda_type type, const size_t *shape,
                                      uint32_t dimensions);

/* Returns the start of a host buffer as a pinned tensor of DLPack 1, or on OpenCL as one of the
 * CPU's. Its shape, ownership and bounds are as for clcuda_buffer_export_dlpack. */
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

/* Creates a buffer over the whole of a VkDeviceMemory, whose allocationSize is `bytes`. `flags`
 * may have CLCUDA_VULKAN_DEDICATED and CLCUDA_BUFFER_* bits. Without
 * CLCUDA_FEATURE_VULKAN_MEMORY it fails with CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API clcuda_buffer *clcuda_buffer_import_vulkan(clcuda_context *context, intptr_t handle,
                                                      size_t bytes, unsigned flags);

/* Enqueues the taking over of imported memory from Vulkan. Commands may touch it only between
 * this and clcuda_buffer_end_use, and Vulkan only outside them. A view stands for all of the
 * memory. It does not wait for Vulkan: that takes a semaphore. A buffer that is not from
 * clcuda_buffer_import_vulkan is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_buffer_begin_use(clcuda_buffer *buffer, clcuda_queue *queue,
                                                 clcuda_event **event);

/* Enqueues the handing back of imported memory to Vulkan. Signal a semaphore after it, for
 * Vulkan to wait on. It fails as clcuda_buffer_begin_use does. */
CLCUDA_API clcuda_status clcuda_buffer_end_use(clcuda_buffer *buffer, clcuda_queue *queue,
                                               clcuda_event **event);

/* Creates a semaphore that is the same as a VkSemaphore. `flags` is 0 for a binary one, which
 * needs CLCUDA_FEATURE_VULKAN_SEMAPHORES, or CLCUDA_VULKAN_TIMELINE, which needs
 * CLCUDA_FEATURE_VULKAN_TIMELINES. */
CLCUDA_API clcuda_semaphore *clcuda_semaphore_import_vulkan(clcuda_context *context,
                                                            intptr_t handle, unsigned flags);

/* Adds a reference to the semaphore, and returns it. */
CLCUDA_API clcuda_semaphore *clcuda_semaphore_retain(clcuda_semaphore *semaphore);

/* Drops a reference to the semaphore. Waits and signals that are enqueued still run. */
CLCUDA_API void clcuda_semaphore_release(clcuda_semaphore *semaphore);
#ifdef CLCUDA_IMPL_RELEASE
CLCUDA_IMPL_RELEASE(semaphore)
#endif

/* Makes later commands on the queue wait until the semaphore is signalled, or has reached
 * `value`. The host does not wait. For a binary semaphore, a value other than 0 is
 * CLCUDA_ERROR_INVALID_VALUE. Submit the signal to Vulkan first: until it comes, any call that
 * waits for the whole device waits for it too. */
CLCUDA_API clcuda_status clcuda_semaphore_wait(clcuda_semaphore *semaphore, clcuda_queue *queue,
                                               uint64_t value, clcuda_event **event);

/* Enqueues a signal of the semaphore, or the setting of a timeline to `value`, for when the
 * queue's earlier commands are complete. For a binary semaphore, a value other than 0 is
 * CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_semaphore_signal(clcuda_semaphore *semaphore, clcuda_queue *queue,
                                                 uint64_t value, clcuda_event **event);

#ifdef __cplusplus
}
#endif

#endif
