/* Platforms and devices, and what each says about itself. */
#include "opencl/opencl.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

/* Queries of extensions and of later versions, which the headers for OpenCL 1.2 lack. */
enum {
    DEVICE_IL_VERSION = 0x105b,
    DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065,
    DEVICE_UUID = 0x106a,
    DEVICE_OPENCL_C_FEATURES = 0x106f,
    DEVICE_PCI_BUS_INFO = 0x410f,
};

enum {
    PCI_AMD = 0x1002,
    PCI_AMD_CPU = 0x1022,
    PCI_NVIDIA = 0x10de,
    PCI_INTEL = 0x8086,
    PCI_ARM = 0x13b5
};

static const char *trimmed(char *text) {
    for (size_t length = strlen(text); length && text[length - 1] == ' ';)
        text[--length] = '\0';
    return text + strspn(text, " ");
}

/* Questions to one device. After the first that fails, every answer is 0 or "". */
typedef struct {
    clc_arena *arena;
    cl_device_id id;
    clcuda_status status;
} inquiry;

static const char *device_text(inquiry *q, cl_device_info what) {
    char *text = NULL;
    CLC_CL_STRING(q->status, text, q->arena, GetDeviceInfo, q->id, what);
    return trimmed(text);
}

static bool query(inquiry *q, cl_device_info what, size_t bytes, void *value) {
    if (!q->status)
        q->status = CLC_CL(GetDeviceInfo, q->id, what, bytes, value, NULL);
    return !q->status;
}

static cl_uint device_uint(inquiry *q, cl_device_info what) {
    cl_uint value = 0;
    return query(q, what, sizeof value, &value) ? value : 0;
}

static cl_ulong device_ulong(inquiry *q, cl_device_info what) {
    cl_ulong value = 0;
    return query(q, what, sizeof value, &value) ? value : 0;
}

static clcuda_vendor vendor_of(cl_uint id, const char *name) {
    if (id == PCI_NVIDIA || clc_contains_ignoring_case(name, "nvidia"))
        return CLCUDA_VENDOR_NVIDIA;
    if (id == PCI_AMD || id == PCI_AMD_CPU || strstr(name, "AMD") || strstr(name, "Advanced Micro"))
        return CLCUDA_VENDOR_AMD;
    if (id == PCI_INTEL || strstr(name, "Intel"))
        return CLCUDA_VENDOR_INTEL;
    return id == PCI_ARM || clc_starts_with(name, "ARM") ? CLCUDA_VENDOR_ARM : CLCUDA_VENDOR_OTHER;
}

static clcuda_device_type type_of(cl_device_type bits) {
    /* Simulators claim every type at once. */
    if (bits & CL_DEVICE_TYPE_CPU)
        return CLCUDA_DEVICE_CPU;
    if (bits & CL_DEVICE_TYPE_GPU)
        return CLCUDA_DEVICE_GPU;
    return bits & CL_DEVICE_TYPE_ACCELERATOR ? CLCUDA_DEVICE_ACCELERATOR : CLCUDA_DEVICE_OTHER;
}

/* A driver need not answer all that its extensions promise. */
static void describe_extensions(clc_arena *arena, cl_device_id id, clcuda_device_info *info) {
    inquiry *q = &(inquiry){arena, id, CLCUDA_OK};
    const char *extensions = info->extensions;
    info->has_fp64 = clc_has_word(extensions, "cl_khr_fp64");
    info->has_fp16 = clc_has_word(extensions, "cl_khr_fp16");
    if (clc_has_word(extensions, "cl_nv_device_attribute_query")) {
        info->architecture = clc_arena_format(
            arena, "sm_%u%u", device_uint(q, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
            device_uint(q, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
        info->sub_group_size = device_uint(q, CL_DEVICE_WARP_SIZE_NV);
        info->registers_per_group = device_uint(q, CL_DEVICE_REGISTERS_PER_BLOCK_NV);
        info->copy_engines = device_uint(q, CL_DEVICE_GPU_OVERLAP_NV); /* at least so many */
        info->has_time_limit = device_uint(q, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV);
        info->board_name = info->name;
    }
    if (clc_has_word(extensions, "cl_amd_device_attribute_query")) {
        /* ROCm names a device by its architecture and features: "gfx90a:sramecc+:xnack-". */
        if (clc_starts_with(info->name, "gfx"))
            info->architecture = clc_arena_copy(arena, info->name, strcspn(info->name, ":"));
        info->sub_group_size = device_uint(q, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
        info->board_name = device_text(q, CL_DEVICE_BOARD_NAME_AMD);
    }
    q->status = CLCUDA_OK;
    if (clc_cl_optional.CreateProgramWithIL && info->version_major * 10 + info->version_minor >= 21)
        clc_offer_feature(info, CLCUDA_FEATURE_SPIRV,
                          strstr(device_text(q, DEVICE_IL_VERSION), "SPIR-V"));
    q->status = CLCUDA_OK;
    cl_uint pci[4]; /* domain, bus, device, function */
    if (clc_has_word(extensions, "cl_khr_pci_bus_info") &&
        query(q, DEVICE_PCI_BUS_INFO, sizeof pci, pci))
        info->pci_address =
            clc_arena_format(arena, "%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3]);
    unsigned char uuid[16];
    if (clc_has_word(extensions, "cl_khr_device_uuid") && query(q, DEVICE_UUID, sizeof uuid, uuid))
        info->uuid = clc_format_uuid(arena, uuid);
}

static void describe_limits(inquiry *q, clc_device_spec *device) {
    clcuda_device_info *info = &device->info;
    size_t sizes[8] = {0};
    query(q, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes);
    query(q, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof info->max_group_size, &info->max_group_size);
    for (int d = 0; d < 3; d++) {
        info->max_local_size[d] = sizes[d];
        device->max_groups[d] = UINT32_MAX; /* PoCL and Mesa count groups in 32 bits */
        device->max_items[d] = device_uint(q, CL_DEVICE_ADDRESS_BITS) < 64 ? UINT32_MAX : SIZE_MAX;
    }
    info->local_memory = device_ulong(q, CL_DEVICE_LOCAL_MEM_SIZE);
    info->global_memory = device_ulong(q, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_allocation = device_ulong(q, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->constant_memory = device_ulong(q, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->cache_bytes = device_ulong(q, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->cache_line_bytes = device_uint(q, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
    const cl_uint alignment_bits = device_uint(q, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    info->buffer_alignment = alignment_bits >= 8 ? alignment_bits / 8 : 128;
    info->compute_units = device_uint(q, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->core_clock_mhz = device_uint(q, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    if (!device_uint(q, CL_DEVICE_IMAGE_SUPPORT))
        return;
    for (cl_uint d = 0; d < 2; d++)
        query(q, CL_DEVICE_IMAGE2D_MAX_WIDTH + d, sizeof(size_t), &info->max_image_2d[d]);
    for (cl_uint d = 0; d < 3; d++)
        query(q, CL_DEVICE_IMAGE3D_MAX_WIDTH + d, sizeof(size_t), &info->max_image_3d[d]);
    query(q, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, sizeof(size_t), &info->max_image_layers);
    query(q, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, sizeof(size_t), &info->max_image_buffer);
}

/* `features` are those of OpenCL C. A CPU's driver samples by the specification's formulas. */
static void offer_image_features(clcuda_device_info *info, const char *features) {
    if (!info->max_image_2d[0])
        return;
    clc_offer_feature(info, CLCUDA_FEATURE_TEXTURE_UNITS, info->type == CLCUDA_DEVICE_GPU);
    clc_offer_feature(info, CLCUDA_FEATURE_EXACT_IMAGES, info->type == CLCUDA_DEVICE_CPU);
    clc_offer_feature(info, CLCUDA_FEATURE_READ_WRITE_IMAGES,
                      info->version_major == 2 ||
                          clc_has_word(features, "__opencl_c_read_write_images"));
}

/* Intel's extension brings Khronos's functions to OpenCL C 1.2. */
static unsigned sub_groups_since(const clcuda_device_info *info) {
    if (clc_has_word(info->extensions, "cl_intel_subgroups"))
        return 120;
    return clc_has_word(info->extensions, "cl_khr_subgroups") ? 200 : 0;
}

/* With spaces between them. Only OpenCL 3 knows the question. */
static const char *features_of(inquiry *q, const clcuda_device_info *info) {
    struct {
        cl_uint version;
        char name[64];
    } features[128] = {0};
    if (info->version_major < 3 || !query(q, DEVICE_OPENCL_C_FEATURES, sizeof features, features))
        return "";
    clc_text text = {0};
    for (size_t i = 0; i < CLC_COUNT(features) && *features[i].name; i++)
        clc_text_format(&text, "%.64s ", features[i].name);
    const char *words = clc_text_finish(&text, q->arena);
    q->status = words ? CLCUDA_OK : CLC_NO_MEMORY();
    return words ? words : "";
}

static clc_capabilities capabilities_of(const clcuda_device_info *info, const char *features) {
    return (clc_capabilities){
        .language = CLCUDA_LANGUAGE_OPENCL_C,
        .device_name = info->name,
        .family_macro = "__CLCUDA_OPENCL__",
        .opencl_version = info->version_major * 100 + info->version_minor * 10,
        .extensions = info->extensions,
        .features = features,
        .has_images = info->max_image_2d[0] != 0,
        .has_ragged_groups = info->has_non_uniform_groups,
        .sub_groups_since = sub_groups_since(info),
        .cannot_inline_structs = strstr(info->name, "Oclgrind") != NULL, /* version 21 */
        .has_close_natives = info->type == CLCUDA_DEVICE_GPU,
    };
}

static clcuda_status describe_device(clc_arena *arena, const clc_platform_spec *platform,
                                     cl_device_id id, clc_device_spec *device) {
    clcuda_device_info *info = &device->info;
    inquiry *q = &(inquiry){arena, id, CLCUDA_OK};
    device->native = id;
    info->name = device_text(q, CL_DEVICE_NAME);
    info->vendor_name = device_text(q, CL_DEVICE_VENDOR);
    info->version = device_text(q, CL_DEVICE_VERSION);
    info->driver_version = device_text(q, CL_DRIVER_VERSION);
    info->extensions = device_text(q, CL_DEVICE_EXTENSIONS);
    info->vendor = vendor_of(device_uint(q, CL_DEVICE_VENDOR_ID), info->vendor_name);
    info->type = type_of(device_ulong(q, CL_DEVICE_TYPE));
    char *rest = NULL; /* "OpenCL major.minor ..." */
    info->version_major = (uint32_t)strtoul(info->version + strcspn(info->version, " "), &rest, 10);
    info->version_minor = *rest == '.' ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0;
    describe_limits(q, device);
    /* OpenCL 2 requires them, and OpenCL 3 makes them optional. */
    info->has_non_uniform_groups = info->version_major >= 3
                                       ? device_uint(q, DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0
                                       : info->version_major == 2;
    const char *features = features_of(q, info);
    info->float_config = device_ulong(q, CL_DEVICE_SINGLE_FP_CONFIG);
    CLC_TRY(q->status);
    describe_extensions(arena, id, info);
    clc_cl_offer_imports(info);
    clc_offer_feature(info, CLCUDA_FEATURE_SHARED_ADDRESSES, clc_cl_has_svm(id, info));
    clc_offer_feature(info, CLCUDA_FEATURE_QUEUE_PRIORITIES,
                      clc_cl_2.CreateCommandQueueWithProperties && info->version_major >= 2 &&
                          clc_has_word(info->extensions, "cl_khr_priority_hints"));
    offer_image_features(info, features);
    device->capabilities = capabilities_of(info, features);
    device->capabilities.takes_ptx = strcmp(platform->name, "NVIDIA CUDA") == 0;
    /* Its drivers with OpenCL 3 have only GPUs that shuffle, and run them as they do for CUDA. */
    device->groups_can_wait = device->capabilities.takes_ptx && info->version_major >= 3;
    device->capabilities.can_divide_exactly =
        info->float_config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    /* OpenCL 2.0 deprecates the question, so a driver may refuse it. */
    info->has_unified_memory = device_uint(q, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    /* Drivers crash on each other's binaries, and sometimes on their own older ones. */
    device->target = clc_arena_format(arena, "%s, %s %s, driver %s", info->name, platform->name,
                                      platform->version, info->driver_version);
    if (!device->target)
        return CLC_NO_MEMORY();
    device->capabilities.barrier_care = clc_cl_barrier_care(platform);
    device->capabilities.cannot_measure_buffer_images =
        clc_cl_cannot_measure_buffer_images(platform);
    /* For a binary PoCL generates code for every kernel, used or not: seven times a first build. */
    device->keeps_own_cache = strcmp(platform->name, "Portable Computing Language") == 0;
    /* There a blocking write's event is complete when the call returns, at every size (driver 580).
     * A finish after it would add a tenth to the time of a small one. */
    device->completes_blocking_writes = strcmp(platform->name, "NVIDIA CUDA") == 0;
    /* The loader would call through a null entry of an OpenCL 1.1 driver. */
    if (info->version_major * 10 + info->version_minor < 12)
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "'%s' has '%s', and clcuda needs OpenCL 1.2",
                        info->name, info->version);
    return clc_require_limits(device);
}

static clcuda_status name_platform(clc_arena *arena, cl_platform_id id,
                                   clc_platform_spec *platform) {
    static const cl_platform_info asked[] = {CL_PLATFORM_NAME, CL_PLATFORM_VENDOR,
                                             CL_PLATFORM_VERSION};
    const char **answers[] = {&platform->name, &platform->vendor, &platform->version};
    clcuda_status status = CLCUDA_OK;
    for (size_t i = 0; i < CLC_COUNT(asked); i++) {
        char *text = NULL;
        CLC_CL_STRING(status, text, arena, GetPlatformInfo, id, asked[i]);
        *answers[i] = trimmed(text);
    }
    return status;
}

/* Our own OpenCL driver. Its devices are the library's already, and asking it for them would come
 * back here. */
static bool is_ours(const clc_platform_spec *platform) {
    return strcmp(platform->name, "clcuda") == 0;
}

/* Lists the devices that can be used. A failure says why the platform, or one device, cannot. */
static clcuda_status describe_platform(clc_arena *arena, cl_platform_id id,
                                       clc_platform_spec *platform) {
    clc_cl_avoid_pocl_faults(platform);
    /* A platform with no device fails this call and leaves the count unwritten. */
    cl_uint count = 0;
    const cl_int code = clc_cl.GetDeviceIDs(id, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (code || !count)
        return code == CL_DEVICE_NOT_FOUND ? CLCUDA_OK : clc_cl_check(code, "clGetDeviceIDs");
    cl_device_id *ids = clc_arena_alloc(arena, count * sizeof(cl_device_id));
    platform->devices = clc_arena_alloc(arena, count * sizeof *platform->devices);
    if (!ids || !platform->devices)
        return CLC_NO_MEMORY();
    CLC_TRY(CLC_CL(GetDeviceIDs, id, CL_DEVICE_TYPE_ALL, count, ids, NULL));
    clcuda_status status = CLCUDA_OK;
    for (cl_uint i = 0; i < count; i++) {
        clc_device_spec device = {.handle = (intptr_t)ids[i], .platform = id};
        const clcuda_status described = describe_device(arena, platform, ids[i], &device);
        if (described)
            status = described;
        else
            platform->devices[platform->device_count++] = device;
    }
    return status;
}

clcuda_status clc_cl_discover(clc_arena *arena, clc_platform_spec **platforms, size_t *count) {
    CLC_TRY(clc_cl_load());
    cl_uint found = 0;
    const cl_int code = clc_cl.GetPlatformIDs(0, NULL, &found);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && !found))
        return clc_cl_no_driver();
    CLC_TRY(clc_cl_check(code, "clGetPlatformIDs"));
    cl_platform_id *ids = clc_arena_alloc(arena, found * sizeof(cl_platform_id));
    *platforms = clc_arena_alloc(arena, found * sizeof **platforms);
    if (!ids || !*platforms)
        return CLC_NO_MEMORY();
    CLC_TRY(CLC_CL(GetPlatformIDs, found, ids, NULL));
    /* One broken driver does not hide the others. */
    clcuda_status status = CLCUDA_OK;
    size_t devices = 0;
    for (cl_uint i = 0; i < found; i++) {
        clc_platform_spec platform = {.handle = ids[i]};
        const clcuda_status named = name_platform(arena, ids[i], &platform);
        if (is_ours(&platform))
            continue;
        const clcuda_status described = named ? named : describe_platform(arena, ids[i], &platform);
        status = described ? described : status;
        devices += platform.device_count;
        (*platforms)[(*count)++] = platform;
    }
    if (!*count)
        return clc_cl_no_driver();
    return devices ? CLCUDA_OK : status;
}
