/* Finds and loads NVRTC. Version 13 has dropped the GPUs before sm_75, so each device gets the
 * first one that can serve it, and a process may hold several. They share no state. */
#include "cuda/nvidia.h"

typedef struct nvrtc {
    clc_compiler compiler; /* comes first, so a request leads back here */
    clc_nvrtc_facts facts;
    void *library;
    const char *path;
    struct nvrtc *next;
} nvrtc;

typedef struct choice {
    const clc_device_spec *device;
    int driver_major;
    const nvrtc *compiler;
    struct choice *next;
} choice;

/* Guards the three below. An entry does not change once it is in its list. */
static clc_mutex lock = CLC_MUTEX_INIT;
static clc_arena arena;
static nvrtc *loaded;
static choice *choices;

static bool driver_can_link(const clc_rtc_request *request) {
    return request->context && clc_cuda_linker();
}

static clcuda_status link_objects(clc_link_job *job) {
    const nvrtc *self = (const nvrtc *)job->request->compiler;
    CLC_TRY(clc_nvidia_check_linkage(job));
    /* Only the driver knows a GPU for which NVRTC has made no machine code. */
    const bool needs_driver = !job->objects[0].machine_code.size && driver_can_link(job->request);
    clc_nvjitlink_calls nvjitlink;
    if (!needs_driver && clc_nvjitlink_load(self->library, &self->facts, &nvjitlink))
        return clc_nvjitlink(&nvjitlink, job);
    if (driver_can_link(job->request))
        return clc_nvidia_driver_link(clc_cuda_linker(), job);
    return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                    "linking C++ units for '%s' needs the GPU's driver or nvJitLink: %s",
                    job->request->device->info.name, clc_pending_fault()->message);
}

static clcuda_status configure(clc_arena *scratch, const clc_unit *unit, clc_rtc_request *request) {
    const nvrtc *self = (const nvrtc *)request->compiler;
    /* A driver rejects PTX from a newer NVRTC, but takes its machine code. */
    return clc_nvrtc_configure(&self->facts, true, scratch, unit, request);
}

/* NVRTC opens its builtins by name, which fails when it was itself found off the loader's path. */
static void preload_builtins(const nvrtc *chosen) {
    const char *folder = chosen->path ? clc_path_folder(&arena, chosen->path) : NULL;
    const char *builtins = folder
                               ? clc_arena_format(&arena, "%s/" CLC_NVRTC_BUILTINS_FORMAT, folder,
                                                  chosen->facts.major, chosen->facts.minor)
                               : NULL;
    if (builtins)
        (void)clc_library_open(builtins, false, NULL);
}

static clcuda_status bind(void *library, const nvrtc **result) {
#define SHARED(field, name) {#name, offsetof(clc_rtc_calls, field)},
#define OWN(field, name) {#name, offsetof(clc_nvrtc_calls, field)},
    static const clc_symbol shared[] = {CLC_NVRTC_CALLS(SHARED)};
    static const clc_symbol own[] = {CLC_NVRTC_OWN_CALLS(OWN)};

    for (*result = loaded; *result; *result = (*result)->next)
        if ((*result)->library == library)
            return CLCUDA_OK;
    nvrtc made = {.compiler = {.configure = configure, .link = link_objects},
                  .library = library,
                  .next = loaded};
    clc_nvrtc_calls calls;
    if (!clc_library_bind(library, "NVRTC", shared, CLC_COUNT(shared), &made.compiler.calls) ||
        !clc_library_bind(library, "NVRTC", own, CLC_COUNT(own), &calls))
        return CLCUDA_ERROR_NO_COMPILER;
    made.compiler.machine_code_size = calls.cubin_size;
    made.compiler.machine_code = calls.cubin;
    made.path = clc_library_path(&arena, library, "nvrtcVersion");
    CLC_TRY(clc_nvrtc_learn(&arena, &calls, made.path, &made.facts));
    nvrtc *kept = clc_arena_alloc(&arena, sizeof *kept);
    if (!kept)
        return CLC_NO_MEMORY();
    *kept = made;
    *result = loaded = kept;
    return CLCUDA_OK;
}

typedef struct {
    choice choice; /* until one knows the device, the first that suits the driver */
    const nvrtc *too_new;
    clcuda_status status;
} contest;

/* True ends the search. So does a broken NVRTC ahead of all others: the user meant that one. */
static bool consider(void *library, void *state) {
    contest *so_far = state;
    choice *best = &so_far->choice;
    const nvrtc *candidate = NULL;
    const clcuda_status status = bind(library, &candidate);
    if (status) {
        if (!best->compiler || status == CLCUDA_ERROR_OUT_OF_HOST_MEMORY)
            so_far->status = status;
        return so_far->status != CLCUDA_OK;
    }
    if (best->driver_major && candidate->facts.major > best->driver_major) {
        so_far->too_new = candidate; /* by the name that has no version */
        return false;
    }
    const bool knows_device = clc_nvrtc_architecture(&candidate->facts, best->device) != 0;
    if (knows_device || !best->compiler)
        best->compiler = candidate;
    return knows_device;
}

static clcuda_status choose(int driver_major, const clc_device_spec *device, const nvrtc **chosen) {
    for (const choice *made = choices; made; made = made->next) {
        *chosen = made->compiler;
        if (made->device == device && made->driver_major == driver_major)
            return CLCUDA_OK;
    }
    /* A driver runs nothing from a later major version, so those names are passed over. */
    clc_library_search search = clc_nvrtc_search;
    search.names += driver_major == 12 ? 1 : driver_major == 11 ? 2 : 0;
    contest result = {.choice = {device, driver_major, NULL, choices}};
    (void)clc_library_choose(&search, consider, &result);
    CLC_TRY(result.status);
    *chosen = result.choice.compiler;
    if (!*chosen && result.too_new)
        return CLC_FAIL(CLCUDA_ERROR_NO_COMPILER, "the driver has version %d, and '%s' is %d.%d",
                        driver_major, result.too_new->path ? result.too_new->path : "the one found",
                        result.too_new->facts.major, result.too_new->facts.minor);
    if (!*chosen)
        return CLCUDA_ERROR_NO_COMPILER;
    choice *kept = clc_arena_alloc(&arena, sizeof *kept);
    if (!kept)
        return CLC_NO_MEMORY();
    preload_builtins(*chosen);
    *kept = result.choice;
    choices = kept;
    return CLCUDA_OK;
}

clcuda_status clc_cuda_compiler(int driver_major, const clc_device_spec *device,
                                const clc_compiler **compiler) {
    const nvrtc *chosen = NULL;
    clc_lock(&lock);
    const clcuda_status status = choose(driver_major, device, &chosen);
    clc_unlock(&lock);
    if (status == CLCUDA_ERROR_NO_COMPILER)
        return CLC_FAIL(status, "compiling for CUDA needs NVRTC: %s", clc_pending_fault()->message);
    *compiler = (const clc_compiler *)chosen;
    return status;
}
