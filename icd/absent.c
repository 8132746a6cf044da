/* The optional features that the driver lacks. Each call gives the specification's answer for a
 * device without it. */
#include "icd.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static cl_int refuse(const void *handle, icd_kind kind, cl_int code) {
    ICD_TRY(icd_require(handle, kind));
    return code;
}

/* ---- Sub-devices and built-in kernels ---- */

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices,
                          cl_uint *num_devices_ret) {
    return refuse(in_device, ICD_DEVICE, CL_INVALID_VALUE);
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device,
                             const cl_device_partition_property_ext *properties,
                             cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices) {
    return refuse(in_device, ICD_DEVICE, CL_INVALID_VALUE);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_VALUE), errcode_ret);
}

/* ---- Native kernels, queues on the device, and timers ---- */

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc, cl_uint wait_count,
                             const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old_properties) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue queue) {
    return refuse(context, ICD_CONTEXT, CL_INVALID_OPERATION);
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp,
                               cl_ulong *host_timestamp) {
    return refuse(device, ICD_DEVICE, CL_INVALID_OPERATION);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp) {
    return refuse(device, ICD_DEVICE, CL_INVALID_OPERATION);
}

/* ---- Intermediate languages, and destructors at program scope ---- */

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_OPERATION), errcode_ret);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value) {
    return refuse(program, ICD_PROGRAM, CL_INVALID_OPERATION);
}

cl_int clSetProgramReleaseCallback(cl_program program,
                                   void(CL_CALLBACK *pfn_notify)(cl_program program,
                                                                 void *user_data),
                                   void *user_data) {
    return refuse(program, ICD_PROGRAM, CL_INVALID_OPERATION);
}

/* ---- Pipes ---- */

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties,
                    cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_OPERATION), errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t capacity, void *value,
                     size_t *size_ret) {
    return refuse(pipe, ICD_MEMORY, CL_INVALID_MEM_OBJECT);
}

/* ---- Shared virtual memory ---- */

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer) {}

cl_int
clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[],
                 void(CL_CALLBACK *pfn_free_func)(cl_command_queue queue, cl_uint num_svm_pointers,
                                                  void *svm_pointers[], void *user_data),
                 void *user_data, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint wait_count,
                          const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint wait_count,
                           const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint wait_count, const cl_event *waits,
                       cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, cl_uint wait_count,
                         const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
    return refuse(kernel, ICD_KERNEL, CL_INVALID_OPERATION);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t capacity,
                           const void *value) {
    return refuse(kernel, ICD_KERNEL, CL_INVALID_OPERATION);
}

/* ---- OpenGL and EGL. A loader exports these, and calls them without a look at the table ---- */

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj,
                            cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_CONTEXT), errcode_ret);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_CONTEXT), errcode_ret);
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_CONTEXT), errcode_ret);
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_CONTEXT), errcode_ret);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                  cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_CONTEXT), errcode_ret);
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_CONTEXT), errcode_ret);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, cl_uint wait_count,
                                 const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_CONTEXT);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, cl_uint wait_count,
                                 const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_CONTEXT);
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type,
                         cl_GLuint *gl_object_name) {
    return refuse(memobj, ICD_MEMORY, CL_INVALID_GL_OBJECT);
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info name, size_t capacity, void *value,
                          size_t *size_ret) {
    return refuse(memobj, ICD_MEMORY, CL_INVALID_GL_OBJECT);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                             size_t capacity, void *value, size_t *size_ret) {
    return CL_INVALID_OPERATION;
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay,
                               CLeglImageKHR eglimage, cl_mem_flags flags,
                               const cl_egl_image_properties_khr *properties, cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_OPERATION), errcode_ret);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int *errcode_ret) {
    return icd_hand_over(NULL, refuse(context, ICD_CONTEXT, CL_INVALID_OPERATION), errcode_ret);
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint num_objects,
                                     const cl_mem *mem_objects, cl_uint wait_count,
                                     const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint num_objects,
                                     const cl_mem *mem_objects, cl_uint wait_count,
                                     const cl_event *waits, cl_event *event) {
    return refuse(queue, ICD_QUEUE, CL_INVALID_OPERATION);
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
