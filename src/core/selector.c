/* From a selector such as "opencl:nvidia" to a device. */
#include "core/registry.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SELECTOR = 256 };

typedef struct {
    clcuda_backend backend;
    const char *which; /* "" if not given */
    char text[MAX_SELECTOR];
} parsed_selector;

static char *trim(char *text) {
    static const char blanks[] = " \t\r\n";
    text += strspn(text, blanks);
    for (size_t length = strlen(text); length && strchr(blanks, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static clcuda_status parse(const char *selector, parsed_selector *parsed) {
    const size_t length = strnlen(selector, MAX_SELECTOR);
    if (length == MAX_SELECTOR)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "a selector has at most %d bytes", MAX_SELECTOR - 1);
    memcpy(parsed->text, selector, length + 1);
    char *colon = strchr(parsed->text, ':');
    parsed->which = colon ? trim(colon + 1) : "";
    if (colon)
        *colon = '\0';
    const char *name = trim(parsed->text);
    for (size_t rank = 0; (parsed->backend = clc_backend_by_rank(rank)) != 0; rank++)
        if (clc_equal_ignoring_case(name, clcuda_backend_name(parsed->backend)))
            return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE,
                    "'%s' is no back end; a selector is cuda, hip or opencl, and may go on with "
                    ":INDEX, :cpu, :gpu or :PART-OF-A-NAME",
                    name);
}

static bool matches(const clcuda_device *device, size_t index, const char *which) {
    const clcuda_device_info *info = &device->spec.info;
    if (!which[strspn(which, "0123456789")])
        return strtoull(which, NULL, 10) == index;
    if (clc_equal_ignoring_case(which, "cpu"))
        return info->type == CLCUDA_DEVICE_CPU;
    if (clc_equal_ignoring_case(which, "gpu"))
        return info->type == CLCUDA_DEVICE_GPU;
    const clc_platform_spec *platform = &device->platform->spec;
    /* PoCL has its short name only in its version. */
    return clc_contains_ignoring_case(info->name, which) ||
           clc_contains_ignoring_case(info->board_name, which) ||
           clc_contains_ignoring_case(platform->name, which) ||
           (clc_equal_ignoring_case(which, "pocl") &&
            clc_contains_ignoring_case(platform->version, which));
}

static clcuda_device *first_match(const clc_driver *driver, const char *which) {
    for (size_t i = 0; i < driver->device_count; i++)
        if (matches(&driver->devices[i], i, which))
            return &driver->devices[i];
    return NULL;
}

static clcuda_device *best_of(const clc_driver *driver) {
    clcuda_device *gpu = first_match(driver, "gpu");
    return gpu || !driver->device_count ? gpu : driver->devices;
}

static clcuda_status select_best(clcuda_device **device) {
    clcuda_device *without_compiler = NULL; /* it can still run saved binaries */
    for (size_t rank = 0; clc_backend_by_rank(rank); rank++) {
        const clc_driver *driver = clc_driver_load(clc_backend_by_rank(rank));
        *device = best_of(driver);
        if (*device && (!driver->backend->find_compiler || !driver->backend->find_compiler()))
            return CLCUDA_OK;
        if (!without_compiler)
            without_compiler = *device;
    }
    *device = without_compiler;
    return *device ? CLCUDA_OK : CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "no device was found");
}

static clcuda_status select_named(const char *selector, clcuda_device **device) {
    parsed_selector parsed;
    CLC_TRY(parse(selector, &parsed));
    const clc_driver *driver = clc_driver_load(parsed.backend);
    *device = *parsed.which ? first_match(driver, parsed.which) : best_of(driver);
    if (*device)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "no device matches '%s'", selector);
}

static clcuda_status select_device(const char *selector, clcuda_device **device) {
    CLC_TRY(clc_require_own_process());
    if (selector && *selector)
        return select_named(selector, device);
    const char *variable = clc_environment("CLCUDA_DEVICE");
    if (!variable)
        return select_best(device);
    const clcuda_status status = select_named(variable, device);
    return status ? CLC_FAIL(status, "$CLCUDA_DEVICE: %s", clc_pending_fault()->message) : status;
}

/* Loading a driver may describe faults of its own, so the message is copied first. */
static void add_inventory_to_fault(void) {
    clc_text text = {0};
    clc_text_add(&text, clc_pending_fault()->message);
    for (size_t rank = 0; clc_backend_by_rank(rank); rank++) {
        const clc_driver *driver = clc_driver_load(clc_backend_by_rank(rank));
        if (driver->absence)
            clc_text_format(&text, "\n  %s: %s", clcuda_backend_name(driver->id), driver->absence);
        for (size_t i = 0; i < driver->device_count; i++) {
            const clcuda_device *device = &driver->devices[i];
            clc_text_format(&text, "\n  %s is '%s' of '%s'", device->spec.info.selector,
                            device->spec.info.name, device->platform->spec.name);
        }
    }
    clc_describe_fault(0, "%s", text.length ? text.data : "no device was found");
    clc_text_free(&text);
}

int clcuda_device_available(const char *selector) {
    clcuda_device *device = NULL;
    return select_device(selector, &device) == CLCUDA_OK;
}

clcuda_device *clcuda_device_open(const char *selector) {
    clcuda_device *device = NULL;
    const clcuda_status status = select_device(selector, &device);
    if (status == CLCUDA_ERROR_NO_DEVICE)
        add_inventory_to_fault();
    return CLC_REPORT(status) ? NULL : device;
}

static clcuda_status open_target(const char *target, clcuda_device **device) {
    CLC_TRY(clc_require_own_process());
    CLC_TRY(clc_require_pointer(target, "the target"));
    parsed_selector parsed;
    CLC_TRY(parse(target, &parsed));
    return clc_target_device(parsed.backend, parsed.which, device);
}

clcuda_device *clcuda_device_open_target(const char *target) {
    clcuda_device *device = NULL;
    return CLC_REPORT(open_target(target, &device)) ? NULL : device;
}
