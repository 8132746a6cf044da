/* Finds and loads NVRTC. */
#include "cuda/nvidia.h"

static clc_mutex lock = CLC_MUTEX_INIT;
static clc_arena arena;
static clc_compiler nvrtc;
static clc_nvrtc_facts facts;
static bool loaded;

static clcuda_status configure(clc_arena *scratch, const clc_device_spec *device,
                               const clc_unit *unit, clc_rtc_request *request) {
    /* A driver rejects PTX from a newer NVRTC, but takes its machine code. */
    return clc_nvrtc_configure(&facts, true, scratch, device, unit, request);
}

/* NVRTC opens its builtins by name, which fails when it was itself found off the loader's path. */
static void preload_builtins(const char *path) {
    const char *folder = path ? clc_path_folder(&arena, path) : NULL;
    const char *builtins = folder ? clc_arena_format(&arena, "%s/" CLC_NVRTC_BUILTINS_FORMAT,
                                                     folder, facts.major, facts.minor)
                                  : NULL;
    if (builtins)
        (void)clc_library_open(builtins, false, NULL);
}

static clcuda_status load(int driver_version) {
#define SHARED(field, name) {#name, offsetof(clc_rtc_calls, field)},
#define OWN(field, name) {#name, offsetof(clc_nvrtc_calls, field)},
    static const clc_symbol shared[] = {CLC_NVRTC_CALLS(SHARED)};
    static const clc_symbol own[] = {CLC_NVRTC_OWN_CALLS(OWN)};

    /* A driver runs nothing from a later major version, so those names are passed over. */
    const int major = driver_version / 1000;
    const size_t too_new = major == 12 ? 1 : major == 11 ? 2 : 0;
    clc_library_search search = clc_nvrtc_search;
    search.names += too_new;
    void *library = clc_library_find(&search);
    clc_nvrtc_calls calls;
    if (!library || !clc_library_bind(library, "NVRTC", shared, CLC_COUNT(shared), &nvrtc.calls) ||
        !clc_library_bind(library, "NVRTC", own, CLC_COUNT(own), &calls))
        return CLC_FAIL(CLCUDA_ERROR_NO_COMPILER, "compiling for CUDA needs NVRTC: %s",
                        clc_pending_fault()->message);
    const char *path = clc_library_path(&arena, library, "nvrtcVersion");
    CLC_TRY(clc_nvrtc_learn(&arena, &calls, path, &facts));
    if (major && facts.major > major) /* by the name that has no version */
        return CLC_FAIL(
            CLCUDA_ERROR_NO_COMPILER,
            "compiling for CUDA needs NVRTC %d, as the driver has that version, but '%s' is %d.%d",
            major, path ? path : "the one that was found", facts.major, facts.minor);
    preload_builtins(path);
    nvrtc.machine_code_size = calls.cubin_size;
    nvrtc.machine_code = calls.cubin;
    nvrtc.configure = configure;
    loaded = true;
    return CLCUDA_OK;
}

clcuda_status clc_cuda_compiler(int driver_version, const clc_compiler **compiler) {
    clc_lock(&lock);
    const clcuda_status status = loaded ? CLCUDA_OK : load(driver_version);
    clc_unlock(&lock);
    *compiler = &nvrtc;
    return status;
}
