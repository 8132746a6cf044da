/* The CUDA driver API. */
#include "cuda/nvidia.h"

#include <stdio.h>

static clc_cuda_calls cuda;
static clc_cuda_link_calls linker;
static bool has_linker;
static atomic_int driver_version;

static clcuda_status fail(int code, const char *action) {
    const char *name = NULL;
    const char *meaning = NULL;
    cuda.error_name(code, &name);
    cuda.error_string(code, &meaning);
    return CLC_FAIL_NATIVE(clc_stream_status(code), code, "%s: CUDA reports %s, %s", action,
                           name ? name : "an unknown error", meaning ? meaning : "undescribed");
}

static int open_primary(clc_stream_context *context) {
    return cuda.primary_retain(&context->handle, context->device);
}

static void close_context(clc_stream_context *context) {
    if (context->tenure == CLC_PRIMARY)
        cuda.primary_release(context->device);
    else if (context->tenure == CLC_OWNED)
        cuda.context_destroy(context->handle);
}

static int enter(const clc_stream_context *context, clc_activation *activation) {
    void *current = NULL;
    const int code = cuda.current(&current);
    activation->switched = current != context->handle;
    return code || !activation->switched ? code : cuda.push(context->handle);
}

static void leave(const clc_activation *activation) {
    void *popped = NULL;
    if (activation->switched)
        cuda.pop(&popped);
}

static int device_of(const clc_stream_context *context, int *device) {
    clc_activation activation;
    int code = enter(context, &activation);
    if (code)
        return code;
    code = cuda.context_device(device);
    leave(&activation);
    return code;
}

/* Retaining a primary context that is not active would open it. */
static int ask_if_primary(const clc_stream_context *context, bool *is_primary) {
    unsigned flags = 0;
    int is_active = 0;
    void *primary = NULL;
    int code = cuda.primary_state(context->device, &flags, &is_active);
    if (!code && is_active)
        code = cuda.primary_retain(&primary, context->device);
    if (!code && is_active)
        cuda.primary_release(context->device);
    *is_primary = primary == context->handle;
    return code;
}

static clcuda_status adopt(clc_stream_context *context, const clc_foreign *foreign) {
    if (!foreign->handle)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the CUcontext is NULL");
    context->handle = foreign->handle;
    int device = 0;
    bool is_primary = false;
    int code = device_of(context, &device);
    if (!code && foreign->is_owned)
        code = ask_if_primary(context, &is_primary);
    if (code)
        return fail(code, "looking at the CUcontext");
    if (device != context->device)
        return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT, "the CUcontext is for another device than %s",
                        context->spec->info.selector);
    context->tenure = !foreign->is_owned ? CLC_BORROWED : is_primary ? CLC_PRIMARY : CLC_OWNED;
    return CLCUDA_OK;
}

static int stream_context(void *stream, void **context) {
    return cuda.stream_context(stream, context);
}

static int memory_ordinal(uintptr_t address, int *ordinal) {
    unsigned type = 0;
    int found = 0;
    const int code =
        cuda.pointer_attributes(2, (int[]){CLC_CUDA_MEMORY_TYPE, CLC_CUDA_MEMORY_ORDINAL},
                                (void *[]){&type, &found}, address);
    if (type == CLC_CUDA_DEVICE_MEMORY)
        *ordinal = found;
    return code;
}

static clc_cuda_side side_of(const clc_copy_side *side) {
    if (side->host)
        return (clc_cuda_side){.memory_type = CLC_CUDA_HOST_MEMORY,
                               .host = (const char *)side->host + side->offset,
                               .pitch = side->pitch};
    return (clc_cuda_side){.memory_type = CLC_CUDA_DEVICE_MEMORY,
                           .device = side->memory + side->offset,
                           .pitch = side->pitch};
}

static int enable_peer(const clc_stream_context *peer) {
    return cuda.enable_peer(peer->handle, 0);
}

static int copy_peer(uintptr_t to, const clc_stream_context *own, uintptr_t from,
                     const clc_stream_context *peer, size_t bytes, void *stream) {
    return cuda.copy_peer(to, own->handle, from, peer->handle, bytes, stream);
}

static int copy_2d(const clc_copy *copy, void *stream) {
    const clc_cuda_copy native = {side_of(&copy->from), side_of(&copy->to), copy->width,
                                  copy->height};
    return cuda.copy_2d(&native, stream);
}

static int allow_shared(void *function, int bytes) {
    return cuda.set_function_attribute(function, CLC_CUDA_MAX_DYNAMIC_SHARED, bytes);
}

static clcuda_status get_compiler(const clc_device_spec *device, const clc_compiler **compiler) {
    return clc_cuda_compiler(atomic_load(&driver_version) / 1000, device, compiler);
}

const clc_cuda_link_calls *clc_cuda_linker(void) {
    return has_linker ? &linker : NULL;
}

/* The driver bounds the choice of NVRTC, even for a target that has no driver's version. */
static void identify_compiler(clc_text *identity) {
    clc_text_format(identity, "%d\n", atomic_load(&driver_version) / 1000);
    clc_nvrtc_identify(identity);
}

#define NUMBER(name, value) value,
static clc_stream_driver driver = {
    .title = "CUDA",
    .family_macro = "__CLCUDA_CUDA__",
    .attributes = {CLC_CUDA_ATTRIBUTES(NUMBER)},
    .describe = clc_nvidia_describe,
    .fail = fail,
    .adopt = adopt,
    .open = open_primary,
    .close = close_context,
    .enter = enter,
    .leave = leave,
    .stream_context = stream_context,
    .memory_ordinal = memory_ordinal,
    .enable_peer = enable_peer,
    .copy_peer = copy_peer,
    .copy_2d = copy_2d,
    .allow_shared = allow_shared,
    .compiler = get_compiler,
};

static clcuda_status discover(clc_arena *arena, clc_platform_spec **platforms, size_t *count) {
    static const char *const names[] = {CLC_CUDA_FILES, NULL};
#define SHARED(field, name) {#name, offsetof(clc_stream_calls, field)},
#define OWN(field, name) {#name, offsetof(clc_cuda_calls, field)},
    static const clc_symbol shared[] = {CLC_CUDA_STREAM_CALLS(SHARED)};
    static const clc_symbol optional[] = {CLC_CUDA_OPTIONAL_CALLS(SHARED)};
    static const clc_symbol own[] = {CLC_CUDA_OWN_CALLS(OWN)};
#define LINK(field, name) {#name, offsetof(clc_cuda_link_calls, field)},
    static const clc_symbol linking[] = {CLC_CUDA_LINK_CALLS(LINK)};
    void *library = clc_library_find(&(clc_library_search){.names = names});
    if (!library ||
        !clc_library_bind(library, names[0], shared, CLC_COUNT(shared), &driver.calls) ||
        !clc_library_bind(library, names[0], own, CLC_COUNT(own), &cuda))
        return CLCUDA_ERROR_NO_DEVICE;
    clc_library_bind_optional(library, optional, CLC_COUNT(optional), &driver.calls);
    has_linker = clc_library_bind(library, names[0], linking, CLC_COUNT(linking), &linker);
#define TEXTURE(field, name) {#name, offsetof(clc_texture_calls, field)},
    static const clc_symbol textures[] = {CLC_CUDA_TEXTURE_CALLS(TEXTURE)};
    if (clc_library_bind(library, names[0], textures, CLC_COUNT(textures),
                         &clc_nvidia_texture_units.calls))
        driver.textures = &clc_nvidia_texture_units;
    int version = 0;
    int code = driver.calls.init(0);
    if (!code)
        code = driver.calls.driver_version(&version);
    if (code)
        return fail(code, "starting the driver");
    atomic_store(&driver_version, version);
    driver.launches_anywhere = version >= 13000; /* seen on 13.0; it saves a push and a pop */
    char text[32];
    (void)snprintf(text, sizeof text, "%d.%d", version / 1000, version % 1000 / 10);
    return clc_stream_discover(&driver, arena, text, platforms, count);
}

static clcuda_status describe_target(clc_arena *arena, const char *name, clc_device_spec *spec) {
    return clc_nvidia_describe_target(arena, driver.family_macro, name, spec);
}

static clcuda_status find_compiler(const clc_device_spec *device) {
    return clc_stream_find_compiler(&driver, device);
}

static clcuda_status compile(void *context, const clc_device_spec *device, const clc_unit *unit,
                             clc_code *code, clc_text *log, void **module) {
    (void)module;
    return clc_stream_compile(&driver, context, device, unit, code, log);
}

/* Managed memory and the like count too: the driver moves all that it knows at full speed. */
static bool is_pinned(void *context, const void *host) {
    (void)context;
    int attribute = CLC_CUDA_MEMORY_TYPE;
    unsigned type = 0;
    return !cuda.pointer_attributes(1, &attribute, (void *[]){&type}, (uintptr_t)host) && type;
}

const clc_backend *clc_cuda_backend(void) {
    static clc_backend backend = {
        .id = CLCUDA_BACKEND_CUDA,
        .discover = discover,
        .describe_target = describe_target,
        .find_compiler = find_compiler,
        .identify_compiler = identify_compiler,
        .is_pinned = is_pinned,
        .compile = compile,
    };
    if (!backend.submit)
        clc_stream_fill_backend(&backend);
    return &backend;
}
