#include "queue.h"

static void dispose(void *handle) {
    cl_command_queue queue = handle;
    if (queue->properties & CL_QUEUE_PROFILING_ENABLE)
        icd_stop_profiling(queue);
    clcuda_queue_release(queue->inner);
}

static cl_int check_properties(cl_context context, cl_command_queue_properties properties) {
    const cl_command_queue_properties absent =
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    if (properties & ~(absent | CL_QUEUE_PROFILING_ENABLE))
        return ICD_REFUSE(context, CL_INVALID_VALUE, "the queue's properties have unknown bits");
    if (properties & absent)
        return ICD_REFUSE(context, CL_INVALID_QUEUE_PROPERTIES,
                          "there are only queues on the host that run in order");
    return CL_SUCCESS;
}

static cl_int create(cl_context context, cl_device_id device,
                     cl_command_queue_properties properties, cl_command_queue *result) {
    cl_uint slot = 0;
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    ICD_TRY(icd_find_slot(context, device, &slot));
    ICD_TRY(check_properties(context, properties));
    cl_command_queue queue = *result = icd_create(ICD_QUEUE, sizeof *queue, context, dispose);
    if (!queue)
        return CL_OUT_OF_HOST_MEMORY;
    queue->slot = slot;
    const bool profiles = properties & CL_QUEUE_PROFILING_ENABLE;
    ICD_TRY(ICD_CALL(context, queue->inner = clcuda_queue_create(
                                  context->inner[slot], profiles ? 0 : CLCUDA_QUEUE_NO_TIMING)));
    queue->properties = properties;
    return profiles ? icd_start_profiling(queue) : CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    cl_command_queue queue = NULL;
    const cl_int code = create(context, device, properties, &queue);
    return icd_hand_over(queue, code, errcode_ret);
}

static cl_int create_from_list(cl_context context, cl_device_id device,
                               const cl_queue_properties *list, cl_command_queue *result) {
    cl_command_queue_properties properties = 0;
    bool has_properties = false;
    bool has_size = false;
    size_t pairs = 0;
    for (const cl_queue_properties *pair = list; pair && *pair; pair += 2, pairs++) {
        if (pair[0] == CL_QUEUE_PROPERTIES && !has_properties) {
            has_properties = true;
            properties = pair[1];
        } else if (pair[0] == CL_QUEUE_SIZE && !has_size) {
            has_size = true;
        } else {
            return CL_INVALID_VALUE;
        }
    }
    if (has_size && !(properties & CL_QUEUE_ON_DEVICE))
        return CL_INVALID_VALUE;
    ICD_TRY(create(context, device, properties, result));
    return icd_keep_properties(*result, list, pairs, sizeof *list);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    cl_command_queue queue = NULL;
    const cl_int code = create_from_list(context, device, properties, &queue);
    return icd_hand_over(queue, code, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    return icd_retain(queue, ICD_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    (void)clFlush(queue); /* a lost device must not keep the queue alive */
    return icd_release(queue, ICD_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void *value, size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    cl_context context = queue->object.context;
    switch (name) {
    case CL_QUEUE_CONTEXT: return ICD_REPLY(reply, cl_context, context);
    case CL_QUEUE_DEVICE: return ICD_REPLY(reply, cl_device_id, context->devices[queue->slot]);
    case CL_QUEUE_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES:
        return ICD_REPLY(reply, cl_command_queue_properties, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return icd_reply_bytes(reply, queue->object.properties, queue->object.property_bytes);
    case CL_QUEUE_DEVICE_DEFAULT: return ICD_REPLY(reply, cl_command_queue, NULL);
    case CL_QUEUE_SIZE: return CL_INVALID_COMMAND_QUEUE; /* it is not on the device */
    default: return CL_INVALID_VALUE;
    }
}

cl_int clFlush(cl_command_queue queue) {
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    return ICD_CALL(queue->object.context, clcuda_queue_flush(queue->inner));
}

cl_int clFinish(cl_command_queue queue) {
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    ICD_TRY(ICD_CALL(queue->object.context, clcuda_queue_finish(queue->inner)));
    return atomic_exchange(&queue->untold, CL_SUCCESS);
}
