#include "core/registry.h"

/* Returns platform `index`, or NULL. `*count` receives how many come before it or exist. */
static clcuda_platform *walk(size_t index, size_t *count) {
    *count = 0;
    for (size_t rank = 0; clc_backend_by_rank(rank); rank++) {
        const clc_driver *driver = clc_driver_load(clc_backend_by_rank(rank));
        if (index - *count < driver->platform_count)
            return &driver->platforms[index - *count];
        *count += driver->platform_count;
    }
    return NULL;
}

size_t clcuda_platform_count(void) {
    size_t count = 0;
    if (!CLC_REPORT(clc_require_own_process()))
        walk(SIZE_MAX, &count);
    return count;
}

clcuda_platform *clcuda_platform_open(size_t index) {
    if (CLC_REPORT(clc_require_own_process()))
        return NULL;
    size_t count = 0;
    clcuda_platform *platform = walk(index, &count);
    if (!platform)
        CLC_REPORT(CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "there is no platform %zu: the count is %zu",
                            index, count));
    return platform;
}

/* Platforms last as long as the process, so there is nothing to count. */
clcuda_platform *clcuda_platform_retain(clcuda_platform *platform) {
    return platform;
}

void clcuda_platform_release(clcuda_platform *platform) {
    (void)platform;
}

const char *clcuda_platform_name(clcuda_platform *platform) {
    return CLC_PRESENT(platform) ? platform->spec.name : "";
}

const char *clcuda_platform_vendor(clcuda_platform *platform) {
    return CLC_PRESENT(platform) ? platform->spec.vendor : "";
}

const char *clcuda_platform_version(clcuda_platform *platform) {
    return CLC_PRESENT(platform) ? platform->spec.version : "";
}

clcuda_backend clcuda_platform_backend(clcuda_platform *platform) {
    return CLC_PRESENT(platform) ? platform->backend->id : CLCUDA_BACKEND_NONE;
}

size_t clcuda_platform_device_count(clcuda_platform *platform) {
    return CLC_PRESENT(platform) ? platform->spec.device_count : 0;
}

clcuda_device *clcuda_platform_open_device(clcuda_platform *platform, size_t index) {
    if (!CLC_PRESENT(platform))
        return NULL;
    if (index < platform->spec.device_count)
        return &platform->devices[index];
    CLC_REPORT(CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "platform '%s' has no device %zu: the count is %zu",
                        platform->spec.name, index, platform->spec.device_count));
    return NULL;
}
