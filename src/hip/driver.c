/* What the HIP back end does alike on both of HIP's platforms. */
#include "hip/hip.h"

static clc_hip_calls hip;

clcuda_status clc_hip_fail(int code, const char *action) {
    return CLC_FAIL_NATIVE(clc_stream_status(code), code, "%s: HIP reports %s, %s", action,
                           hip.error_name(code), hip.error_string(code));
}

uintptr_t clc_hip_address(const clc_copy_side *side) {
    return (side->host ? (uintptr_t)side->host : side->memory) + side->offset;
}

int clc_hip_direction(const clc_copy_side *from, const clc_copy_side *to) {
    return from->host ? CLC_HIP_HOST_TO_DEVICE
           : to->host ? CLC_HIP_DEVICE_TO_HOST
                      : CLC_HIP_DEVICE_TO_DEVICE;
}

static int enable_peer(const clc_stream_context *peer) {
    return hip.enable_peer(peer->ordinal, 0);
}

static int copy_peer(uintptr_t to, const clc_stream_context *own, uintptr_t from,
                     const clc_stream_context *peer, size_t bytes, void *stream) {
    return hip.copy_peer(to, own->ordinal, from, peer->ordinal, bytes, stream);
}

static int copy_2d(const clc_copy *copy, void *stream) {
    return hip.copy_2d(clc_hip_address(&copy->to), copy->to.pitch, clc_hip_address(&copy->from),
                       copy->from.pitch, copy->width, copy->height,
                       clc_hip_direction(&copy->from, &copy->to), stream);
}

/* One compiler serves every device: it goes with the runtime. */
static clcuda_status get_compiler(const clc_device_spec *device, const clc_compiler **compiler) {
    (void)device;
    return clc_hip_platform_compiler(compiler);
}

#define NUMBER(name, value) value,
static clc_stream_driver driver = {
    .title = "HIP",
    .family_macro = CLC_HIP_MACRO,
    .attributes = {CLC_HIP_ATTRIBUTES(NUMBER)},
    .fail = clc_hip_fail,
    .enable_peer = enable_peer,
    .copy_peer = copy_peer,
    .copy_2d = copy_2d,
    .compiler = get_compiler,
};

static clcuda_status discover(clc_arena *arena, clc_platform_spec **platforms, size_t *count) {
    const char *version = NULL;
    CLC_TRY(clc_hip_platform_start(arena, &driver, &hip, &version));
    return version ? clc_stream_discover(&driver, arena, version, platforms, count)
                   : CLC_NO_MEMORY();
}

static clcuda_status find_compiler(const clc_device_spec *device) {
    return clc_stream_find_compiler(&driver, device);
}

static clcuda_status compile(void *context, const clc_device_spec *device, const clc_unit *unit,
                             clc_code *code, clc_text *log, void **module) {
    (void)module;
    return clc_stream_compile(&driver, context, device, unit, code, log);
}

const clc_backend *clc_hip_backend(void) {
    static clc_backend backend = {
        .id = CLCUDA_BACKEND_HIP,
        .discover = discover,
        .describe_target = clc_hip_platform_target,
        .find_compiler = find_compiler,
        .identify_compiler = clc_hip_platform_identify,
        .compile = compile,
    };
    if (!backend.submit)
        clc_stream_fill_backend(&backend);
    return &backend;
}
