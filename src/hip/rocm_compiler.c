/* Finds and loads ROCm's hiprtc.
 *
 * Distributions build ROCm 5 on the same shared LLVM as PoCL and Mesa, and a process that holds two
 * users of it aborts. So that version is loaded as a private copy, which only the thread that
 * loaded it may call. */
#include "hip/hip.h"

#include "embedded.h"
#include "os/worker.h"

#include <string.h>

/* Guards all of these until `loaded` is set; then they are only read. */
static clc_mutex lock = CLC_MUTEX_INIT;
static clc_arena arena;
static clc_compiler hiprtc;
static clc_comgr_link_calls linker;
static clc_strings architectures;
static clc_worker worker = CLC_WORKER_INIT;
static void *private_copy;
static bool loaded;

static const clc_stand_in stand_ins[] = {
    {"cuda_fp16.h hip/hip_fp16.h", .texts = {clc_embedded_halves_cuh}},
};

static const clc_dialect dialect = {
    .names = clc_embedded_hiprtc_names_cuh,
    .warps = clc_embedded_hiprtc_warps_cuh,
    .narrow_warps = clc_embedded_hiprtc_narrow_warps_cuh,
    .stand_ins = stand_ins,
    .stand_in_count = CLC_COUNT(stand_ins),
};

/* An architecture that hiprtc does not know kills the process, so it never sees one. */
static clcuda_status require_architecture(const char *target) {
    for (size_t i = 0; i < architectures.count; i++)
        if (strcmp(architectures.items[i], target) == 0)
            return CLCUDA_OK;
    clc_text known = {0};
    for (size_t i = 0; i < architectures.count; i++)
        clc_text_format(&known, " %s", architectures.items[i]);
    const clcuda_status status =
        CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "this hiprtc cannot compile for %s; it knows%s", target,
                 clc_text_string(&known));
    clc_text_free(&known);
    return status;
}

static clcuda_status configure(clc_arena *scratch, const clc_unit *unit, clc_rtc_request *request) {
    static const struct {
        unsigned flag;
        const char *option;
    } flags[] = {
        {CLC_BUILD_FAST_MATH, "-ffast-math"},
        {CLC_BUILD_FLUSH_DENORMALS, "-fgpu-flush-denormals-to-zero"},
        {CLC_BUILD_NO_CONTRACTION, "-ffp-contract=off"},
        {CLC_BUILD_NO_WARNINGS, "-w"},
        {CLC_BUILD_WARNINGS_FAIL, "-Werror"},
        {CLC_BUILD_LINE_INFO, "-g"},
    };
    CLC_TRY(require_architecture(request->device->target));
    for (size_t i = 0; i < unit->options.other.count; i++) {
        const char *option = unit->options.other.items[i];
        if (strstr(option, "-arch") || clc_starts_with(option, "-mcpu"))
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "build option '%s': the device decides the architecture; for another, "
                            "use clcuda_device_open_target",
                            option);
    }
    request->dialect = &dialect;
    clc_strings *options = &request->options;
    CLC_TRY(clc_strings_add(
        scratch, options, clc_arena_format(scratch, "--offload-arch=%s", request->device->target)));
    /* hiprtc 6 would name a symbol after its temporary file, and no two builds would be alike. */
    CLC_TRY(clc_add_options(scratch, options, "-std=c++17", "-fuse-cuid=none", NULL));
    /* Kernels in OpenCL C view one type as another freely, and each vector operation is a bracket.
     */
    if (unit->is_translated)
        CLC_TRY(clc_add_options(scratch, options, "-w", "-Wno-c++11-narrowing",
                                "-fno-strict-aliasing", "-fbracket-depth=4096", NULL));
    /* Where it vectorises the choice of an access's address, ROCm 6 ends the process. */
    if (unit->is_checked)
        CLC_TRY(clc_add_options(scratch, options, "-fno-vectorize", NULL));
    if (request->is_relocatable && !hiprtc.link)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "linking C++ units needs the hiprtc of ROCm 6 or later");
    request->machine_code = request->is_relocatable;
    /* The id goes into the names of a unit's private symbols. */
    if (request->is_relocatable) {
        CLC_TRY(clc_add_options(scratch, options, "-fgpu-rdc", NULL));
        CLC_TRY(clc_strings_add(scratch, options,
                                clc_arena_format(scratch, "-cuid=%zu", request->unit_number)));
    }
    if (unit->group_bound)
        CLC_TRY(clc_strings_add(
            scratch, options,
            clc_arena_format(scratch, "--gpu-max-threads-per-block=%zu", unit->group_bound)));
    for (size_t i = 0; i < CLC_COUNT(flags); i++)
        if (unit->options.flags & flags[i].flag)
            CLC_TRY(clc_add_options(scratch, options, flags[i].option, NULL));
    return CLCUDA_OK;
}

/* Names read "amdgcn-amd-amdhsa--gfx90a". */
static clcuda_status list_architectures(void *library) {
#define SYMBOL(field, name) {#name, offsetof(clc_comgr_calls, field)},
    static const clc_symbol symbols[] = {CLC_COMGR_CALLS(SYMBOL)};
    clc_comgr_calls comgr;
    if (!library || !clc_library_bind(library, "comgr", symbols, CLC_COUNT(symbols), &comgr))
        return CLCUDA_ERROR_NO_COMPILER;
    size_t count = 0;
    architectures = (clc_strings){0};
    comgr.isa_count(&count);
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        if (!comgr.isa_name(i, &name) && strstr(name, "gfx"))
            CLC_TRY(clc_strings_add(&arena, &architectures, strstr(name, "gfx")));
    }
    return CLCUDA_OK;
}

static clcuda_status link_objects(clc_link_job *job) {
    return clc_rocm_link(&linker, job, CLC_COMGR_EXECUTABLE);
}

static clcuda_status make_readable(clc_link_job *job) {
    return clc_rocm_link(&linker, job, CLC_COMGR_RELOCATABLE);
}

static void bind_linker(void *library, void *comgr) {
#define BITCODE(field, name) {#name, offsetof(clc_compiler, field)},
#define LINK(field, name) {#name, offsetof(clc_comgr_link_calls, field)},
    static const clc_symbol bitcode[] = {CLC_HIPRTC_BITCODE_CALLS(BITCODE)};
    static const clc_symbol linking[] = {CLC_COMGR_LINK_CALLS(LINK)};
    if (clc_library_bind(library, "hiprtc", bitcode, CLC_COUNT(bitcode), &hiprtc) &&
        clc_library_bind(comgr, "comgr", linking, CLC_COUNT(linking), &linker)) {
        hiprtc.link = link_objects;
        hiprtc.make_readable = make_readable;
    }
}

static clcuda_status bind(void *library) {
    static const char *const companions[] = {CLC_COMGR_FILES, NULL};
#define SHARED(field, name) {#name, offsetof(clc_rtc_calls, field)},
    static const clc_symbol symbols[] = {CLC_HIPRTC_CALLS(SHARED)};
    if (!library ||
        !clc_library_bind(library, "hiprtc", symbols, CLC_COUNT(symbols), &hiprtc.calls))
        return CLCUDA_ERROR_NO_COMPILER;
    void *comgr = clc_library_beside(library, "hiprtcCompileProgram", companions);
    CLC_TRY(list_architectures(comgr));
    if (library != private_copy)
        bind_linker(library, comgr);
    return CLCUDA_OK;
}

typedef struct {
    clcuda_status status;
    clc_fault *fault; /* the asking thread's */
} private_load;

static void load_privately(void *state) {
    private_load *load = state;
    private_copy = clc_rocm_find_compiler_5();
    load->status = bind(private_copy);
    if (load->status)
        clc_describe_fault(0, "%s, and %s", load->fault->message, clc_pending_fault()->message);
    *load->fault = *clc_pending_fault();
}

static void run_on_worker(void (*work)(void *), void *state) {
    static clc_mutex turn = CLC_MUTEX_INIT; /* guards the worker, which takes one job at a time */
    clc_lock(&turn);
    if (private_copy)
        clc_library_share_environment(private_copy);
    clc_worker_post(&worker, work, state);
    clc_worker_wait(&worker);
    clc_unlock(&turn);
}

static clcuda_status load_5(void) {
    CLC_TRY(clc_worker_start(&worker));
    private_load private = {CLCUDA_OK, clc_pending_fault()};
    run_on_worker(load_privately, &private);
    hiprtc.run = private.status ? NULL : run_on_worker;
    return private.status;
}

static clcuda_status load(void) {
    if (clc_rocm_program_has_5() && !load_5())
        return CLCUDA_OK;
    void *library = clc_rocm_find_compiler();
    return library ? bind(library) : load_5();
}

clcuda_status clc_hip_platform_compiler(const clc_compiler **compiler) {
    clc_lock(&lock);
    const clcuda_status status = loaded ? CLCUDA_OK : load();
    if (!loaded)
        hiprtc.configure = configure;
    loaded = !status;
    clc_unlock(&lock);
    *compiler = &hiprtc;
    if (status == CLCUDA_ERROR_NO_COMPILER)
        return CLC_FAIL(status, "compiling for HIP needs hiprtc: %s", clc_pending_fault()->message);
    return status;
}
