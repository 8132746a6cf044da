#include "context.h"

static void dispose(void *handle) {
    cl_context context = handle;
    for (cl_uint slot = 0; slot < context->device_count; slot++)
        clcuda_context_release(context->inner[slot]);
}

cl_int icd_find_slot(cl_context context, cl_device_id device, cl_uint *slot) {
    for (*slot = 0; *slot < context->device_count; ++*slot)
        if (context->devices[*slot] == device)
            return CL_SUCCESS;
    return CL_INVALID_DEVICE;
}

static cl_int check_properties(const cl_context_properties *list, size_t *pairs) {
    bool has_platform = false;
    bool has_sync = false;
    for (*pairs = 0; list && *list; list += 2, ++*pairs) {
        if (list[0] == CL_CONTEXT_PLATFORM && !has_platform) {
            has_platform = true;
            if (list[1] != (cl_context_properties)&icd_platform)
                return CL_INVALID_PLATFORM;
        } else if (list[0] == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (list[1] == CL_TRUE || list[1] == CL_FALSE)) {
            has_sync = true;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    return CL_SUCCESS;
}

static cl_int add_device(cl_context context, cl_device_id device) {
    cl_uint slot = 0;
    ICD_TRY(icd_require(device, ICD_DEVICE));
    if (!icd_find_slot(context, device, &slot))
        return CL_SUCCESS; /* a device may be listed twice */
    const cl_int code =
        ICD_CALL(context, context->inner[slot] = clcuda_context_create(device->device));
    if (code) /* a full device has no code of its own here */
        return code == CL_MEM_OBJECT_ALLOCATION_FAILURE ? CL_OUT_OF_RESOURCES : code;
    context->devices[context->device_count++] = device;
    return CL_SUCCESS;
}

/* With no `devices`, it takes those of the type. */
static cl_int create(const cl_context_properties *properties, cl_device_type type, cl_uint count,
                     const cl_device_id *devices, icd_error_callback notify, void *user,
                     cl_context *result) {
    size_t pairs = 0;
    cl_device_id of_type[ICD_MAX_DEVICES];
    ICD_TRY(check_properties(properties, &pairs));
    if (user && !notify)
        return CL_INVALID_VALUE;
    if (!devices) {
        ICD_TRY(clGetDeviceIDs(&icd_platform, type, ICD_MAX_DEVICES, of_type, &count));
        devices = of_type;
    }
    cl_context context = *result = icd_create(ICD_CONTEXT, sizeof *context, NULL, dispose);
    if (!context)
        return CL_OUT_OF_HOST_MEMORY;
    context->notify = notify;
    context->user = user;
    for (cl_uint i = 0; i < count; i++)
        ICD_TRY(add_device(context, devices[i]));
    return icd_keep_properties(context, properties, pairs, sizeof *properties);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, icd_error_callback notify, void *user,
                           cl_int *errcode_ret) {
    cl_context context = NULL;
    const cl_int code = count && devices
                            ? create(properties, 0, count, devices, notify, user, &context)
                            : CL_INVALID_VALUE;
    return icd_hand_over(context, code, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   icd_error_callback notify, void *user, cl_int *errcode_ret) {
    cl_context context = NULL;
    const cl_int code = create(properties, type, 0, NULL, notify, user, &context);
    return icd_hand_over(context, code, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    return icd_retain(context, ICD_CONTEXT);
}

cl_int clReleaseContext(cl_context context) {
    return icd_release(context, ICD_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void *value,
                        size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES: return ICD_REPLY(reply, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return icd_reply_bytes(reply, context->devices,
                               context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return icd_reply_bytes(reply, context->object.properties, context->object.property_bytes);
    default: return CL_INVALID_VALUE;
    }
}
