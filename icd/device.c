/* What a device says about itself. */
#include "platform.h"

/* Answers that are the same on every device. A limit that the library does not tell is the least
 * that the specification allows, and a zero says that an optional feature is absent. */
#define FIXED(name, type, value)                                                                   \
    {                                                                                              \
        CL_DEVICE_##name, sizeof(type), &(const type) {                                            \
            value                                                                                  \
        }                                                                                          \
    }
#define TEXT(name, text)                                                                           \
    { CL_DEVICE_##name, sizeof(text), text }
#define EMPTY(name)                                                                                \
    { CL_DEVICE_##name, 0, NULL }
#define SCALAR(type)                                                                               \
    FIXED(PREFERRED_VECTOR_WIDTH_##type, cl_uint, 1), FIXED(NATIVE_VECTOR_WIDTH_##type, cl_uint, 1)
static const struct {
    cl_device_info name;
    size_t bytes;
    const void *value;
} fixed_answers[] = {
    TEXT(PROFILE, "FULL_PROFILE"),
    TEXT(VERSION, ICD_VERSION),
    FIXED(NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 0, 0)),
    TEXT(LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"), /* none, in the required form */
    FIXED(PLATFORM, cl_platform_id, &icd_platform),
    FIXED(REFERENCE_COUNT, cl_uint, 1),
    FIXED(AVAILABLE, cl_bool, CL_TRUE),
    FIXED(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    FIXED(LINKER_AVAILABLE, cl_bool, CL_TRUE),
    FIXED(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    FIXED(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    FIXED(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    FIXED(ADDRESS_BITS, cl_uint, 8 * sizeof(size_t)),
    FIXED(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    FIXED(MAX_PARAMETER_SIZE, size_t, 1024),
    FIXED(MAX_CONSTANT_ARGS, cl_uint, 8),
    FIXED(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, sizeof(cl_long16)),
    FIXED(PRINTF_BUFFER_SIZE, size_t, 1 << 20),
    FIXED(PROFILING_TIMER_RESOLUTION, size_t, 1000),
    FIXED(EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL),
    FIXED(QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE),
    SCALAR(CHAR),
    SCALAR(SHORT),
    SCALAR(INT),
    SCALAR(LONG),
    SCALAR(FLOAT),
    FIXED(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    FIXED(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    FIXED(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    FIXED(IMAGE_PITCH_ALIGNMENT, cl_uint, 0),
    FIXED(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 0),
    TEXT(BUILT_IN_KERNELS, ""),
    EMPTY(BUILT_IN_KERNELS_WITH_VERSION),
    TEXT(IL_VERSION, ""),
    EMPTY(ILS_WITH_VERSION),
    FIXED(PARENT_DEVICE, cl_device_id, NULL),
    FIXED(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    FIXED(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    FIXED(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    EMPTY(PARTITION_TYPE),
    FIXED(SVM_CAPABILITIES, cl_device_svm_capabilities, 0),
    FIXED(DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities, 0),
    FIXED(QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, 0),
    FIXED(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    FIXED(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    FIXED(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    FIXED(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    FIXED(PIPE_SUPPORT, cl_bool, CL_FALSE),
    FIXED(MAX_PIPE_ARGS, cl_uint, 0),
    FIXED(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    FIXED(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
};

/* The least that the specification allows where there are images. */
enum { READ_IMAGES = 128, WRITTEN_IMAGES = 64, SAMPLERS = 16 };
/* CUDA and HIP do not tell. It is what NVIDIA's OpenCL says. */
enum { USUAL_CACHE_LINE = 128 };

cl_device_type icd_device_type(cl_device_id device) {
    switch (device->info->type) {
    case CLCUDA_DEVICE_CPU: return CL_DEVICE_TYPE_CPU;
    case CLCUDA_DEVICE_GPU: return CL_DEVICE_TYPE_GPU;
    default: return CL_DEVICE_TYPE_ACCELERATOR;
    }
}

static cl_uint pci_vendor(clcuda_vendor vendor) {
    switch (vendor) {
    case CLCUDA_VENDOR_AMD: return 0x1002;
    case CLCUDA_VENDOR_NVIDIA: return 0x10de;
    case CLCUDA_VENDOR_INTEL: return 0x8086;
    case CLCUDA_VENDOR_ARM: return 0x13b5;
    default: return 0;
    }
}

static cl_int reply_pci_address(icd_reply reply, cl_device_id device) {
    const icd_pci_address address = icd_pci_address_of(device);
    return *device->info->pci_address ? icd_reply_bytes(reply, &address, sizeof address)
                                      : CL_INVALID_VALUE;
}

static cl_int reply_at_most(icd_reply reply, size_t value, size_t most) {
    return ICD_REPLY(reply, size_t, value < most ? value : most);
}

static cl_int reply_about_images(icd_reply reply, cl_device_id device, cl_device_info name) {
    const clcuda_device_info *info = device->info;
    const bool has_images = clcuda_device_has_feature(device->device, CLCUDA_FEATURE_IMAGES);
    switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT: return ICD_REPLY(reply, cl_bool, has_images);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
        return reply_at_most(reply, info->max_image_2d[0], ICD_MAX_IMAGE_SIDE);
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
        return reply_at_most(reply, info->max_image_2d[1], ICD_MAX_IMAGE_SIDE);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
        return reply_at_most(reply, info->max_image_3d[0], ICD_MAX_IMAGE_3D_SIDE);
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
        return reply_at_most(reply, info->max_image_3d[1], ICD_MAX_IMAGE_3D_SIDE);
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
        return reply_at_most(reply, info->max_image_3d[2], ICD_MAX_IMAGE_3D_SIDE);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
        return reply_at_most(reply, info->max_image_layers, ICD_MAX_IMAGE_LAYERS);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return ICD_REPLY(reply, size_t, info->max_image_buffer);
    case CL_DEVICE_MAX_SAMPLERS: return ICD_REPLY(reply, cl_uint, has_images ? SAMPLERS : 0);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
        return ICD_REPLY(reply, cl_uint, has_images ? READ_IMAGES : 0);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
        return ICD_REPLY(reply, cl_uint, has_images ? WRITTEN_IMAGES : 0);
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
        return ICD_REPLY(reply, cl_uint,
                         icd_has_c_feature(device, "__opencl_c_read_write_images") ? WRITTEN_IMAGES
                                                                                   : 0);
    default: return icd_reply_about_language(reply, device, name);
    }
}

static cl_int reply_about_hardware(icd_reply reply, cl_device_id device, cl_device_info name) {
    const clcuda_device_info *info = device->info;
    switch (name) {
    case CL_DEVICE_NAME: /* programs that find AMD's extension take this for the architecture */
        return icd_reply_text(reply, icd_is_of_amd(device) ? info->architecture : info->name);
    case CL_DEVICE_VENDOR: return icd_reply_text(reply, info->vendor_name);
    case CL_DEVICE_VENDOR_ID: return ICD_REPLY(reply, cl_uint, pci_vendor(info->vendor));
    case CL_DRIVER_VERSION: return icd_reply_text(reply, clcuda_version());
    case CL_DEVICE_TYPE: return ICD_REPLY(reply, cl_device_type, icd_device_type(device));
    case CL_DEVICE_PCI_BUS_INFO_KHR: return reply_pci_address(reply, device);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ICD_REPLY(reply, cl_uint, info->compute_units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return ICD_REPLY(reply, cl_uint, info->core_clock_mhz);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ICD_REPLY(reply, size_t, info->max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return icd_reply_bytes(reply, info->max_local_size, sizeof info->max_local_size);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ICD_REPLY(reply, size_t, icd_group_multiple(device));
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ICD_REPLY(reply, cl_ulong, info->global_memory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ICD_REPLY(reply, cl_ulong, info->max_allocation);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ICD_REPLY(reply, cl_ulong, info->constant_memory);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ICD_REPLY(reply, cl_uint, 8 * info->buffer_alignment);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return ICD_REPLY(reply, cl_bool, info->has_unified_memory);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ICD_REPLY(reply, cl_ulong, info->cache_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
        return ICD_REPLY(reply, cl_device_mem_cache_type,
                         info->cache_bytes ? CL_READ_WRITE_CACHE : CL_NONE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return ICD_REPLY(reply, cl_uint,
                         info->cache_line_bytes ? info->cache_line_bytes : USUAL_CACHE_LINE);
    case CL_DEVICE_LOCAL_MEM_SIZE: return ICD_REPLY(reply, cl_ulong, info->local_memory);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return ICD_REPLY(reply, cl_device_local_mem_type,
                         info->type == CLCUDA_DEVICE_CPU ? CL_GLOBAL : CL_LOCAL);
    default: return reply_about_images(reply, device, name);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                       size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(device, ICD_DEVICE));
    for (size_t i = 0; i < ICD_COUNT(fixed_answers); i++)
        if (fixed_answers[i].name == name)
            return icd_reply_bytes(reply, fixed_answers[i].value, fixed_answers[i].bytes);
    return reply_about_hardware(reply, device, name);
}

/* Only sub-devices are counted, and there are none. */
cl_int clRetainDevice(cl_device_id device) {
    return icd_require(device, ICD_DEVICE);
}

cl_int clReleaseDevice(cl_device_id device) {
    return icd_require(device, ICD_DEVICE);
}
