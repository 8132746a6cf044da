#include "core/handles.h"

/* Devices last as long as the process, so there is nothing to count. */
clcuda_device *clcuda_device_retain(clcuda_device *device) {
    return device;
}

void clcuda_device_release(clcuda_device *device) {
    (void)device;
}

clcuda_platform *clcuda_device_platform(clcuda_device *device) {
    return CLC_PRESENT(device) ? device->platform : NULL;
}

const clcuda_device_info *clcuda_device_get_info(clcuda_device *device) {
    static const clcuda_device_info unknown = {
        .name = "",
        .selector = "",
        .vendor_name = "",
        .version = "",
        .driver_version = "",
        .architecture = "",
        .board_name = "",
        .extensions = "",
        .pci_address = "",
        .uuid = "",
        .opencl_c_features = "",
    };
    return CLC_PRESENT(device) ? &device->spec.info : &unknown;
}

const char *clcuda_device_name(clcuda_device *device) {
    return CLC_PRESENT(device) ? device->spec.info.name : "";
}

int clcuda_device_has_extension(clcuda_device *device, const char *extension) {
    return CLC_PRESENT(device) && !CLC_REPORT(clc_require_pointer(extension, "the extension")) &&
           clc_has_word(device->spec.info.extensions, extension);
}

int clcuda_device_local_size_valid(clcuda_device *device, const size_t *local,
                                   uint32_t dimensions) {
    if (!CLC_PRESENT(device) || CLC_REPORT(clc_require_pointer(local, "the local size")) ||
        dimensions < 1 || dimensions > 3)
        return 0;
    const clcuda_device_info *info = &device->spec.info;
    size_t room = info->max_group_size;
    for (uint32_t d = 0; d < dimensions; d++) {
        if (!local[d] || local[d] > info->max_local_size[d] || local[d] > room)
            return 0;
        room /= local[d];
    }
    return 1;
}

int clcuda_device_local_memory_valid(clcuda_device *device, uint64_t bytes) {
    return CLC_PRESENT(device) && bytes <= device->spec.info.local_memory;
}
