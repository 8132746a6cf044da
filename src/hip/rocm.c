/* HIP's runtime from ROCm 5.2, 6 or 7. */
#include "hip/hip.h"

#include <stdalign.h>
#include <string.h>

/* Earlier runtimes number the device attributes differently. */
enum { VERSION_5_2 = 50200000 };

static const clc_hip_calls *hip;
static clc_hip_property_calls properties;

static const char *const variables[] = {"ROCM_PATH", "HIP_PATH", NULL};
static const char *const roots[] = {"/opt/rocm", NULL};

void *clc_rocm_find(const char *const *names, bool isolated) {
    return clc_library_find(&(clc_library_search){names, variables, roots, isolated});
}

/* hiprtcVersion says 9.0 on every ROCm, so only the files tell them apart. */
void clc_hip_platform_identify(clc_text *identity) {
    static const char *const names[] = {CLC_HIPRTC_FILES, CLC_HIPRTC_5_FILES, CLC_COMGR_FILES,
                                        NULL};
    static clc_fingerprint once = {.lock = CLC_MUTEX_INIT};
    clc_library_fingerprint(&(clc_library_search){names, variables, roots, false}, &once, identity);
}

static clcuda_status describe(clc_arena *arena, int ordinal, int device, clc_device_spec *spec) {
    (void)device;
    alignas(max_align_t) char room[CLC_HIP_PROPERTIES_ROOM] = {0};
    const int code =
        (properties.layout_6 ? properties.layout_6 : properties.layout_5)(room, ordinal);
    if (code)
        return clc_hip_fail(code, "describing a device");
    /* Code for "gfx90a" runs whatever features follow in "gfx90a:sramecc+:xnack-". */
    char *name =
        room + (properties.layout_6 ? CLC_HIP_ARCHITECTURE_AT_6 : CLC_HIP_ARCHITECTURE_AT_5);
    name[CLC_HIP_ARCHITECTURE_BYTES - 1] = '\0';
    if (!clc_starts_with(name, "gfx"))
        return CLC_FAIL(CLCUDA_ERROR_DRIVER, "HIP names no architecture for device %d", ordinal);
    spec->info.architecture = clc_arena_copy(arena, name, strcspn(name, ":"));
    spec->info.vendor = CLCUDA_VENDOR_AMD;
    for (int d = 0; d < 3; d++)
        spec->max_items[d] = UINT32_MAX; /* a dispatch counts work-items in 32 bits */
    return CLCUDA_OK;
}

static int enter(const clc_stream_context *context, clc_activation *activation) {
    const int code = hip->get_device(&activation->previous);
    activation->switched = activation->previous != context->ordinal;
    return code || !activation->switched ? code : hip->set_device(context->ordinal);
}

static void leave(const clc_activation *activation) {
    if (activation->switched)
        hip->set_device(activation->previous);
}

/* ROCm has no contexts: a device is always open. */
static int open_device(clc_stream_context *context) {
    (void)context;
    return 0;
}

static void close_device(clc_stream_context *context) {
    (void)context;
}

static bool bind(clc_stream_driver *driver, clc_hip_calls *calls) {
    static const char *const names[] = {CLC_HIP_FILES, NULL};
#define SHARED(field, name) {#name, offsetof(clc_stream_calls, field)},
#define OWN(field, name) {#name, offsetof(clc_hip_calls, field)},
    static const clc_symbol shared[] = {CLC_HIP_STREAM_CALLS(SHARED)};
    static const clc_symbol own[] = {CLC_HIP_OWN_CALLS(OWN)};
    void *library = clc_rocm_find(names, false);
    if (!library)
        return false;
    const clc_symbol layout =
        clc_library_symbol(library, "hipGetDevicePropertiesR0600")
            ? (clc_symbol){"hipGetDevicePropertiesR0600",
                           offsetof(clc_hip_property_calls, layout_6)}
            : (clc_symbol){"hipGetDeviceProperties", offsetof(clc_hip_property_calls, layout_5)};
    return clc_library_bind(library, "libamdhip64", shared, CLC_COUNT(shared), &driver->calls) &&
           clc_library_bind(library, "libamdhip64", own, CLC_COUNT(own), calls) &&
           clc_library_bind(library, "libamdhip64", &layout, 1, &properties);
}

clcuda_status clc_hip_platform_start(clc_arena *arena, clc_stream_driver *driver,
                                     clc_hip_calls *calls, const char **version) {
    if (!bind(driver, calls))
        return CLCUDA_ERROR_NO_DEVICE;
    hip = calls;
    driver->describe = describe;
    driver->open = open_device;
    driver->close = close_device;
    driver->enter = enter;
    driver->leave = leave;
    int number = 0;
    int code = driver->calls.init(0);
    /* ROCm 5 gives the second code, and ROCm 6 the first. */
    if (code == CLC_RESULT_NO_DEVICE || code == CLC_HIP_INVALID_DEVICE)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_NO_DEVICE, code, "ROCm is installed, and finds no GPU");
    if (!code)
        code = driver->calls.driver_version(&number);
    if (code)
        return clc_hip_fail(code, "starting the runtime");
    *version = clc_arena_format(arena, "%d.%d.%d", number / 10000000, number / 100000 % 100,
                                number % 100000);
    if (number < VERSION_5_2)
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "HIP %d.%d is too old; clcuda needs 5.2",
                        number / 10000000, number / 100000 % 100);
    return CLCUDA_OK;
}

clcuda_status clc_hip_platform_target(clc_arena *arena, const char *name, clc_device_spec *spec) {
    char *architecture = clc_arena_string(arena, name);
    if (!architecture)
        return CLC_NO_MEMORY();
    for (char *c = architecture; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    const size_t digits = clc_starts_with(architecture, "gfx") ? strlen(architecture + 3) : 0;
    if (digits < 3 || digits > 4 || strspn(architecture + 3, "0123456789abcdef") != digits)
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "'%s' is not an AMD architecture such as gfx90a",
                        name);
    clc_stream_describe_target(architecture, CLCUDA_VENDOR_AMD, spec);
    return CLCUDA_OK;
}
