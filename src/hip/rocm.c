/* HIP's runtime from ROCm 5.2, 6 or 7. */
#include "hip/hip.h"

#include <stdalign.h>
#include <string.h>

/* Earlier runtimes number the device attributes differently. */
enum { VERSION_5_2 = 50200000 };

/* hiprtc plans for 1024 work-items unless it is told less, and then spills registers on gfx9. */
enum { GROUP_BOUND = 256 };

static const clc_stream_calls *shared_calls;
static const clc_hip_calls *hip;
static clc_hip_property_calls properties;
static clc_hip_error_calls errors;
static clc_hip_advice_calls advice;

/* ROCm 7 keeps a failure as the thread's last error, where the program would take it for its own.
 */
static clcuda_status fail(int code, const char *action) {
    const clcuda_status status = clc_hip_fail(code, action);
    if (errors.take_last)
        errors.take_last();
    return status;
}

/* ROCm 5, and 6 at first, call no GPU integrated. These architectures never come on a card. */
static bool is_apu(const char *architecture) {
    return architecture &&
           clc_has_word(
               "gfx801 gfx810 gfx902 gfx909 gfx90c gfx1013 gfx1033 gfx1035 gfx1036 gfx1037 "
               "gfx1103 gfx1150 gfx1151 gfx1152 gfx1153",
               architecture);
}

static clcuda_status describe(clc_arena *arena, int ordinal, int device, clc_device_spec *spec) {
    (void)device;
    alignas(clc_max_align) char room[CLC_HIP_PROPERTIES_ROOM] = {0};
    const int code =
        (properties.layout_6 ? properties.layout_6 : properties.layout_5)(room, ordinal);
    if (code)
        return fail(code, "describing a device");
    /* Code for "gfx90a" runs whatever features follow in "gfx90a:sramecc+:xnack-". */
    char *name =
        room + (properties.layout_6 ? CLC_HIP_ARCHITECTURE_AT_6 : CLC_HIP_ARCHITECTURE_AT_5);
    name[CLC_HIP_ARCHITECTURE_BYTES - 1] = '\0';
    if (!clc_starts_with(name, "gfx"))
        return CLC_FAIL(CLCUDA_ERROR_DRIVER, "HIP names no architecture for device %d", ordinal);
    spec->info.architecture = clc_arena_copy(arena, name, strcspn(name, ":"));
    spec->info.has_unified_memory |= is_apu(spec->info.architecture);
    spec->info.vendor = CLCUDA_VENDOR_AMD;
    spec->group_bound = GROUP_BOUND;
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

static int change_node(void *executable, void *node, const clc_grid *grid) {
    clc_hip_kernel_node launch = {.function = grid->function,
                                  .parameters = grid->parameters,
                                  .shared_bytes = grid->shared_bytes};
    memcpy(launch.groups, grid->groups, sizeof launch.groups);
    memcpy(launch.local, grid->local, sizeof launch.local);
    return shared_calls->set_kernel_node(executable, node, &launch);
}

static int coarsen(void *address, size_t bytes, int ordinal) {
    return advice.advise(address, bytes, CLC_HIP_SET_COARSE_GRAIN, ordinal);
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
#define SHARED(field, name) {#name, offsetof(clc_stream_calls, field)},
#define OWN(field, name) {#name, offsetof(clc_hip_calls, field)},
    static const clc_symbol shared[] = {CLC_HIP_STREAM_CALLS(SHARED)};
    static const clc_symbol optional[] = {CLC_HIP_OPTIONAL_CALLS(SHARED)};
    static const clc_symbol own[] = {CLC_HIP_OWN_CALLS(OWN)};
    void *library = clc_rocm_find_runtime();
    if (!library)
        return false;
    static const clc_symbol last_error = {"hipGetLastError",
                                          offsetof(clc_hip_error_calls, take_last)};
    (void)clc_library_bind(library, "libamdhip64", &last_error, 1, &errors); /* a courtesy */
    clc_library_bind_optional(library, optional, CLC_COUNT(optional), &driver->calls);
    driver->textures = clc_rocm_texture_units(library);
    static const clc_symbol advise = {"hipMemAdvise", offsetof(clc_hip_advice_calls, advise)};
    const clc_symbol layout =
        clc_library_symbol(library, CLC_HIP_SYMBOL_OF_6)
            ? (clc_symbol){CLC_HIP_SYMBOL_OF_6, offsetof(clc_hip_property_calls, layout_6)}
            : (clc_symbol){"hipGetDeviceProperties", offsetof(clc_hip_property_calls, layout_5)};
    return clc_library_bind(library, "libamdhip64", shared, CLC_COUNT(shared), &driver->calls) &&
           clc_library_bind(library, "libamdhip64", own, CLC_COUNT(own), calls) &&
           clc_library_bind(library, "libamdhip64", &advise, 1, &advice) &&
           clc_library_bind(library, "libamdhip64", &layout, 1, &properties);
}

clcuda_status clc_hip_platform_start(clc_arena *arena, clc_stream_driver *driver,
                                     clc_hip_calls *calls, const char **version) {
    if (!bind(driver, calls))
        return CLCUDA_ERROR_NO_DEVICE;
    hip = calls;
    shared_calls = &driver->calls;
    driver->change_node = change_node;
    driver->describe = describe;
    driver->fail = fail;
    driver->open = open_device;
    driver->close = close_device;
    driver->enter = enter;
    driver->leave = leave;
    driver->coarsen = coarsen;
    driver->coarse_host_flag = CLC_HIP_HOST_NON_COHERENT;
    int number = 0;
    int code = driver->calls.init(0);
    /* ROCm 5 gives the second code, and ROCm 6 the first. */
    if (code == CLC_RESULT_NO_DEVICE || code == CLC_HIP_INVALID_DEVICE)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_NO_DEVICE, code, "ROCm is installed, and finds no GPU");
    if (!code)
        code = driver->calls.driver_version(&number);
    if (code)
        return fail(code, "starting the runtime");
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
    clc_stream_describe_target(CLC_HIP_MACRO, architecture, CLCUDA_VENDOR_AMD, spec);
    spec->group_bound = GROUP_BOUND;
    return CLCUDA_OK;
}
