/* The record of what only some devices can do. */
#include "core/handles.h"

static const char *const names[] = {
    [CLCUDA_FEATURE_FP64] = "fp64",
    [CLCUDA_FEATURE_FP16] = "fp16",
    [CLCUDA_FEATURE_INT64_ATOMICS] = "int64_atomics",
    [CLCUDA_FEATURE_IMAGES] = "images",
    [CLCUDA_FEATURE_NON_UNIFORM_GROUPS] = "non_uniform_groups",
    [CLCUDA_FEATURE_NATIVE_GRAPHS] = "native_graphs",
    [CLCUDA_FEATURE_BUFFER_ADDRESSES] = "buffer_addresses",
    [CLCUDA_FEATURE_SHARED_ADDRESSES] = "shared_addresses",
    [CLCUDA_FEATURE_QUEUE_PRIORITIES] = "queue_priorities",
    [CLCUDA_FEATURE_COOPERATIVE_LAUNCH] = "cooperative_launch",
    [CLCUDA_FEATURE_SYMBOLS] = "symbols",
    [CLCUDA_FEATURE_SPIRV] = "spirv",
    [CLCUDA_FEATURE_TEXTURE_UNITS] = "texture_units",
    [CLCUDA_FEATURE_EXACT_IMAGES] = "exact_images",
    [CLCUDA_FEATURE_READ_WRITE_IMAGES] = "read_write_images",
    [CLCUDA_FEATURE_TEXTURE_OBJECTS] = "texture_objects",
    [CLCUDA_FEATURE_VULKAN_MEMORY] = "vulkan_memory",
    [CLCUDA_FEATURE_VULKAN_SEMAPHORES] = "vulkan_semaphores",
    [CLCUDA_FEATURE_VULKAN_TIMELINES] = "vulkan_timelines",
};

const char *clcuda_feature_name(clcuda_feature feature) {
    return (size_t)feature < CLC_COUNT(names) ? names[feature] : NULL;
}

int clcuda_device_has_feature(clcuda_device *device, clcuda_feature feature) {
    return CLC_PRESENT(device) && clcuda_feature_name(feature) &&
           clc_offers_feature(&device->spec.info, feature);
}

void clc_infer_features(const clc_backend *backend, clcuda_device_info *info) {
    clc_offer_feature(info, CLCUDA_FEATURE_FP64, info->has_fp64);
    clc_offer_feature(info, CLCUDA_FEATURE_FP16, info->has_fp16);
    clc_offer_feature(info, CLCUDA_FEATURE_INT64_ATOMICS,
                      clc_has_word(info->extensions, "cl_khr_int64_base_atomics"));
    clc_offer_feature(info, CLCUDA_FEATURE_IMAGES, info->max_image_2d[0]);
    clc_offer_feature(info, CLCUDA_FEATURE_NON_UNIFORM_GROUPS, info->has_non_uniform_groups);
    clc_offer_feature(info, CLCUDA_FEATURE_NATIVE_GRAPHS, backend->graph_create);
}

clcuda_status clc_require_feature(const clcuda_context *context, clcuda_feature feature,
                                  const char *what) {
    if (clc_has_feature(context, feature))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "%s needs the feature '%s', which %s (%s) lacks",
                    what, names[feature], clc_info(context)->selector, clc_info(context)->name);
}
