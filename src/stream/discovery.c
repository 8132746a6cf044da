/* Devices as CUDA and HIP describe them. */
#include "stream/stream.h"

#include <stdlib.h>
#include <string.h>

/* What vectors of 16 doubles need. Allocations themselves are aligned to 256. */
enum { BUFFER_ALIGNMENT = 128 };

/* What our compiler provides of OpenCL C. */
#define EXTENSIONS                                                                                 \
    "cl_khr_fp16 cl_khr_fp64 cl_khr_extended_bit_ops cl_khr_integer_dot_product "                  \
    "cl_khr_byte_addressable_store cl_khr_3d_image_writes "                                        \
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "                       \
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "                         \
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "                                     \
    "cl_khr_subgroups cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote "            \
    "cl_khr_subgroup_ballot cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle "       \
    "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate"
#define EXTENSIONS_OF_2_0 "cl_ext_float_atomics"
static const char features[] = EXTENSIONS_OF_2_0
    " "
    "__opencl_c_subgroups __opencl_c_work_group_collective_functions "
    "__opencl_c_3d_image_writes __opencl_c_fp64 __opencl_c_generic_address_space "
    "__opencl_c_images __opencl_c_int64 __opencl_c_program_scope_global_variables "
    "__opencl_c_read_write_images __opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_atomic_order_acq_rel "
    "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
    "__opencl_c_atomic_scope_all_devices __opencl_c_ext_fp16_global_atomic_load_store "
    "__opencl_c_ext_fp16_local_atomic_load_store __opencl_c_ext_fp16_global_atomic_add "
    "__opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_add "
    "__opencl_c_ext_fp16_local_atomic_min_max __opencl_c_ext_fp32_global_atomic_add "
    "__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_add "
    "__opencl_c_ext_fp32_local_atomic_min_max __opencl_c_ext_fp64_global_atomic_add "
    "__opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_add "
    "__opencl_c_ext_fp64_local_atomic_min_max";
/* As CL_FP_* bits: denormals, infinity and NaN, rounding to nearest, fma, and exact division. */
enum { FLOAT_CONFIG = 0x01 | 0x02 | 0x04 | 0x20 | 0x80 };
/* Images too large for the texture units are plain memory, but a float coordinate must tell every
 * half pixel apart. */
enum { MAX_IMAGE_SIZE = 1 << 22 };
/* An image on a buffer takes only whole coordinates, which are ints. */
enum { MAX_IMAGE_BUFFER = 1 << 30 };

/* `model` is the architecture without its family's letters: "90" or "90a". */
static void name_compiler_macros(clcuda_vendor vendor, const char *model,
                                 clc_capabilities *capabilities) {
    char *out = capabilities->cxx_macros;
    const int length = (int)strcspn(model, ":");
    if (vendor == CLCUDA_VENDOR_AMD)
        (void)snprintf(out, sizeof capabilities->cxx_macros,
                       "__HIPCC__=1 __HIPCC_RTC__=1 __HIP__=1 __HIP_DEVICE_COMPILE__=1 "
                       "__HIP_PLATFORM_AMD__=1 __AMDGCN__=1 __AMDGPU__=1 __AMD__=1 __clang__=1 "
                       "__GNUC__=4 __gfx%.*s__=1 __GFX%.*s__=1 __AMDGCN_WAVEFRONT_SIZE=%u "
                       "__AMDGCN_WAVEFRONT_SIZE__=%u",
                       length, model, length - 2, model, capabilities->shuffle_lanes,
                       capabilities->shuffle_lanes);
    else
        (void)snprintf(out, sizeof capabilities->cxx_macros, "__CUDA_ARCH__=%lu0",
                       strtoul(model, NULL, 10));
}

/* AMD's CDNA GPUs have no texture units, or none that blend. */
static bool has_texture_units(clcuda_vendor vendor, const char *architecture) {
    return vendor != CLCUDA_VENDOR_AMD ||
           !(clc_has_word("gfx908 gfx90a", architecture) ||
             clc_starts_with(architecture, "gfx94") || clc_starts_with(architecture, "gfx95") ||
             clc_starts_with(architecture, "gfx125"));
}

static void offer_textures(const clc_stream_driver *driver, int device, clc_device_spec *spec) {
    const clc_texture_units *units = driver->textures;
    int has_them = units && spec->capabilities.has_textures;
    if (has_them && units->support_attribute &&
        clc_stream_check(
            driver, driver->calls.device_attribute(&has_them, units->support_attribute, device),
            "asking for texture units"))
        return;
    clc_offer_feature(&spec->info, CLCUDA_FEATURE_TEXTURE_UNITS, has_them);
    clc_offer_feature(&spec->info, CLCUDA_FEATURE_TEXTURE_OBJECTS, has_them);
}

static void describe_family(const char *family_macro, clcuda_vendor vendor, clc_device_spec *spec) {
    clcuda_device_info *info = &spec->info;
    info->vendor = vendor;
    info->vendor_name =
        vendor == CLCUDA_VENDOR_AMD ? "Advanced Micro Devices, Inc." : "NVIDIA Corporation";
    info->type = CLCUDA_DEVICE_GPU;
    info->has_fp64 = info->has_non_uniform_groups = 1;
    info->buffer_alignment = BUFFER_ALIGNMENT;
    /* Half arithmetic came with sm_53 and gfx8. */
    const char *name = info->architecture;
    const unsigned long number = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    info->has_fp16 = vendor == CLCUDA_VENDOR_AMD ? name[3] != '6' && name[3] != '7' : number >= 53;
    info->extensions = EXTENSIONS " " EXTENSIONS_OF_2_0;
    for (int d = 0; d < 3; d++)
        info->max_image_2d[d % 2] = info->max_image_3d[d] = MAX_IMAGE_SIZE;
    info->max_image_layers = MAX_IMAGE_SIZE;
    info->max_image_buffer = MAX_IMAGE_BUFFER;
    clc_offer_feature(info, CLCUDA_FEATURE_EXACT_IMAGES, true);
    clc_offer_feature(info, CLCUDA_FEATURE_READ_WRITE_IMAGES, true);
    info->float_config = FLOAT_CONFIG;
    spec->groups_can_wait = true;
    spec->capabilities = (clc_capabilities){
        .language = CLCUDA_LANGUAGE_CUDA_CXX,
        .device_name = info->name,
        .family_macro = family_macro,
        .extensions = EXTENSIONS,
        .features = features,
        .has_images = true,
        .has_textures = has_texture_units(vendor, name),
        .has_ragged_groups = true,
        .shuffle_lanes = info->sub_group_size,
    };
    name_compiler_macros(vendor, name + strcspn(name, "0123456789"), &spec->capabilities);
}

void clc_stream_describe_target(const char *family_macro, const char *architecture,
                                clcuda_vendor vendor, clc_device_spec *spec) {
    spec->target = spec->info.name = spec->info.architecture = architecture;
    /* AMD's waves have 64 lanes up to gfx9, and 32 from gfx10, whose names are a digit longer. */
    spec->info.sub_group_size = vendor == CLCUDA_VENDOR_AMD && strlen(architecture) == 6 ? 64 : 32;
    describe_family(family_macro, vendor, spec);
}

static clcuda_status read_attributes(const clc_stream_driver *driver, int device,
                                     clc_device_spec *spec) {
    uint32_t values[CLC_ATTRIBUTE_COUNT];
    for (size_t i = 0; i < CLC_ATTRIBUTE_COUNT; i++) {
        int value = 0;
        const int code = driver->calls.device_attribute(&value, driver->attributes[i], device);
        const clcuda_status status = clc_stream_check(driver, code, "asking for a device's limits");
        if (status && i < CLC_CLOCK_KHZ)
            return status;
        values[i] = code ? 0 : (uint32_t)value;
    }
    clcuda_device_info *info = &spec->info;
    info->max_group_size = values[CLC_MAX_THREADS];
    for (int d = 0; d < 3; d++) {
        info->max_local_size[d] = values[CLC_MAX_BLOCK_X + d];
        spec->max_groups[d] = values[CLC_MAX_GRID_X + d];
        spec->max_items[d] = SIZE_MAX;
    }
    info->local_memory = values[CLC_SHARED_MEMORY];
    info->sub_group_size = values[CLC_WARP_SIZE];
    info->core_clock_mhz = values[CLC_CLOCK_KHZ] / 1000;
    info->memory_clock_mhz = values[CLC_MEMORY_CLOCK_KHZ] / 1000;
    info->memory_bus_bits = values[CLC_BUS_BITS];
    info->compute_units = values[CLC_MULTIPROCESSORS];
    info->version_major = values[CLC_CAPABILITY_MAJOR];
    info->version_minor = values[CLC_CAPABILITY_MINOR];
    info->has_unified_memory = values[CLC_INTEGRATED] == 1;
    spec->has_managed_memory = values[CLC_CONCURRENT_MANAGED] == 1;
    clc_offer_feature(info, CLCUDA_FEATURE_BUFFER_ADDRESSES, true);
    clc_offer_feature(info, CLCUDA_FEATURE_SHARED_ADDRESSES, true);
    clc_offer_feature(info, CLCUDA_FEATURE_QUEUE_PRIORITIES, true);
    clc_offer_feature(info, CLCUDA_FEATURE_COOPERATIVE_LAUNCH,
                      values[CLC_COOPERATES] && driver->calls.launch_together &&
                          driver->calls.occupancy);
    clc_offer_feature(info, CLCUDA_FEATURE_SYMBOLS, driver->calls.module_global);
    info->cache_bytes = values[CLC_CACHE_BYTES];
    info->constant_memory = values[CLC_CONSTANT_MEMORY];
    info->registers_per_group = values[CLC_GROUP_REGISTERS];
    info->registers_per_unit = values[CLC_UNIT_REGISTERS];
    info->max_items_per_unit = values[CLC_UNIT_THREADS];
    info->local_memory_per_unit = values[CLC_UNIT_SHARED_MEMORY];
    info->copy_engines = values[CLC_COPY_ENGINES];
    info->has_time_limit = values[CLC_TIME_LIMIT];
    return CLCUDA_OK;
}

static void read_identity(const clc_stream_driver *driver, clc_arena *arena, int device,
                          clcuda_device_info *info) {
    const clc_stream_calls *calls = &driver->calls;
    unsigned char uuid[16] = {0};
    if (!clc_stream_check(driver, calls->device_uuid(uuid, device), "asking for a UUID"))
        info->uuid = clc_format_uuid(arena, uuid);
    char address[32] = {0};
    if (clc_stream_check(driver, calls->device_pci_address(address, sizeof address - 1, device),
                         "asking for a PCI address"))
        return;
    for (char *c = address; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'F' ? *c - 'A' + 'a' : *c);
    info->pci_address = clc_arena_string(arena, address);
}

static clcuda_status describe(const clc_stream_driver *driver, clc_arena *arena, int ordinal,
                              clc_device_spec *spec) {
    const clc_stream_calls *calls = &driver->calls;
    clcuda_device_info *info = &spec->info;
    int device = 0;
    char name[256] = {0};
    size_t memory = 0;
    int code = calls->device_get(&device, ordinal);
    if (!code)
        code = calls->device_name(name, sizeof name - 1, device);
    if (!code)
        code = calls->device_memory(&memory, device);
    CLC_TRY(clc_stream_check(driver, code, "describing a device"));
    CLC_TRY(read_attributes(driver, device, spec));
    read_identity(driver, arena, device, info);
    info->global_memory = info->max_allocation = memory;
    info->name = info->board_name = clc_arena_string(arena, name);
    info->version = clc_arena_format(arena, "compute capability %u.%u", info->version_major,
                                     info->version_minor);
    CLC_TRY(driver->describe(arena, ordinal, device, spec));
    clc_stream_device *native = clc_arena_alloc(arena, sizeof *native);
    if (!native || !info->name || !info->architecture)
        return CLC_NO_MEMORY();
    *native = (clc_stream_device){driver, ordinal, device};
    spec->native = native;
    spec->handle = ordinal;
    spec->target = info->architecture;
    describe_family(driver->family_macro, info->vendor, spec);
    offer_textures(driver, device, spec);
    clc_stream_offer_imports(calls, info);
    return clc_require_limits(spec);
}

clcuda_status clc_stream_discover(const clc_stream_driver *driver, clc_arena *arena,
                                  const char *version, clc_platform_spec **platforms,
                                  size_t *count) {
    int devices = 0;
    CLC_TRY(clc_stream_check(driver, driver->calls.device_count(&devices), "counting devices"));
    if (devices <= 0)
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "the %s driver reports no device", driver->title);
    clc_platform_spec *platform = clc_arena_alloc(arena, sizeof *platform);
    clc_device_spec *specs = clc_arena_alloc(arena, (size_t)devices * sizeof *specs);
    const char *full_version = clc_arena_format(arena, "%s %s", driver->title, version);
    if (!platform || !specs || !full_version)
        return CLC_NO_MEMORY();
    for (int i = 0; i < devices; i++) {
        CLC_TRY(describe(driver, arena, i, &specs[i]));
        specs[i].info.driver_version = full_version + strlen(driver->title) + 1;
    }
    *platform = (clc_platform_spec){driver->title, specs[0].info.vendor_name, full_version,
                                    specs,         (size_t)devices,           NULL};
    *platforms = platform;
    *count = 1;
    return CLCUDA_OK;
}
