#include "base/json.h"
#include "command.h"

#include <inttypes.h>
#include <stdlib.h>

static const clcuda_backend backends[] = {CLCUDA_BACKEND_CUDA, CLCUDA_BACKEND_HIP,
                                          CLCUDA_BACKEND_OPENCL, CLCUDA_BACKEND_NONE};
static const char *const types[] = {"other", "cpu", "gpu", "accelerator"};

static void print_line(clcuda_device *device, bool is_default) {
    const clcuda_device_info *info = clcuda_device_get_info(device);
    printf("%-9s %s (%s; %s%s%s, %" PRIu32 " compute units, %" PRIu64 " MiB)%s\n", info->selector,
           info->name, clcuda_platform_name(clcuda_device_platform(device)), types[info->type],
           *info->architecture ? ", " : "", info->architecture, info->compute_units,
           info->global_memory >> 20, is_default ? " [default]" : "");
}

static void print_text_field(const char *key, const char *value) {
    printf("\"%s\": ", key);
    clc_json_string(stdout, value);
    printf(", ");
}

static void print_sizes_field(const char *key, const size_t *sizes, size_t count) {
    printf("\"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        printf("%s%zu", i ? ", " : "", sizes[i]);
    printf("], ");
}

static void print_features(clcuda_device *device) {
    printf("\"features\": {");
    for (clcuda_feature feature = 0; clcuda_feature_name(feature); feature++)
        printf("%s\"%s\": %s", feature ? ", " : "", clcuda_feature_name(feature),
               clcuda_device_has_feature(device, feature) ? "true" : "false");
    printf("}, ");
}

static void print_object(clcuda_device *device, bool is_default) {
    const clcuda_device_info *info = clcuda_device_get_info(device);
#define TEXT(field) print_text_field(#field, info->field)
#define NUMBER(field) printf("\"" #field "\": %" PRIu64 ", ", (uint64_t)info->field)
#define SIZES(field) print_sizes_field(#field, info->field, sizeof info->field / sizeof(size_t))
#define TRUTH(field) printf("\"" #field "\": %s, ", info->field ? "true" : "false")
    printf("\n  {");
    TEXT(selector);
    TEXT(name);
    print_text_field("backend", clcuda_backend_name(info->backend));
    print_text_field("platform", clcuda_platform_name(clcuda_device_platform(device)));
    print_text_field("type", types[info->type]);
    TEXT(vendor_name);
    TEXT(version);
    TEXT(driver_version);
    TEXT(architecture);
    TEXT(board_name);
    TEXT(pci_address);
    TEXT(uuid);
    TEXT(extensions);
    TEXT(opencl_c_features);
    NUMBER(float_config);
    NUMBER(core_clock_mhz);
    NUMBER(memory_clock_mhz);
    NUMBER(memory_bus_bits);
    NUMBER(compute_units);
    NUMBER(execution_units);
    NUMBER(sub_group_size);
    NUMBER(buffer_alignment);
    NUMBER(max_group_size);
    NUMBER(local_memory);
    NUMBER(global_memory);
    NUMBER(max_allocation);
    NUMBER(constant_memory);
    NUMBER(cache_bytes);
    NUMBER(cache_line_bytes);
    NUMBER(local_memory_per_unit);
    NUMBER(registers_per_group);
    NUMBER(registers_per_unit);
    NUMBER(max_items_per_unit);
    SIZES(max_local_size);
    SIZES(max_image_2d);
    SIZES(max_image_3d);
    NUMBER(max_image_layers);
    NUMBER(max_image_buffer);
    TRUTH(has_fp64);
    TRUTH(has_fp16);
    TRUTH(has_unified_memory);
    TRUTH(has_non_uniform_groups);
    print_features(device);
    printf("\"default\": %s}", is_default ? "true" : "false");
}

static void print_devices(bool json) {
    clcuda_device *preferred = clcuda_device_available(NULL) ? clcuda_device_open(NULL) : NULL;
    size_t printed = 0;
    for (size_t i = 0; i < clcuda_platform_count(); i++) {
        clcuda_platform *platform = clcuda_platform_open(i);
        for (size_t j = 0; j < clcuda_platform_device_count(platform); j++) {
            clcuda_device *device = clcuda_platform_open_device(platform, j);
            printf("%s", json && printed++ ? "," : "");
            (json ? print_object : print_line)(device, device == preferred);
            clcuda_device_release(device);
        }
        clcuda_platform_release(platform);
    }
    clcuda_device_release(preferred);
}

static void print_absences(bool json) {
    size_t printed = 0;
    for (const clcuda_backend *backend = backends; *backend; backend++) {
        const char *absence = clcuda_backend_absence(*backend);
        if (absence && json) {
            printf("%s\n  \"%s\": ", printed++ ? "," : "", clcuda_backend_name(*backend));
            clc_json_string(stdout, absence);
        } else if (absence) {
            printf("%-9s absent: %s\n", clcuda_backend_name(*backend), absence);
        }
    }
}

int run_devices(int argc, char **argv) {
    bool json = false;
    const option_row options[] = {
        {"--json", NULL, "give every property; one that is unknown is 0 or \"\"",
         .is_given = &json},
        {0},
    };
    const command_line line = {
        "clcuda devices",
        "[--json]",
        "Lists each device with the selector that opens it, and says why a back end has none.",
        .options = options,
    };
    read_command_line(&line, argc, argv);
    printf("%s", json ? "{\"devices\": [" : "");
    print_devices(json);
    printf("%s", json ? "],\n \"absent\": {" : "");
    print_absences(json);
    printf("%s", json ? "}}\n" : "");
    return clcuda_last_error() ? EXIT_FAILURE : EXIT_SUCCESS;
}
