#include "cuda/nvidia.h"

#include "base/size.h"
#include "embedded.h"

#include <stdlib.h>
#include <string.h>

const clc_library_search clc_nvrtc_search = {
    .names = (const char *const[]){CLC_NVRTC_FILES, NULL},
    .variables = (const char *const[]){"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", NULL},
    .roots = (const char *const[]){"/usr/local/cuda", "/opt/cuda", "/usr/local/cuda-12",
                                   "/usr/local/cuda-11", NULL},
};

static const clc_stand_in stand_ins[] = {
    {"cuda_fp16.h hip/hip_fp16.h",
     {clc_embedded_nvrtc_half_cuh, clc_embedded_halves_cuh},
     .installed = "cuda_fp16.h"},
    {"cuda_runtime.h", .installed = "cuda_runtime.h"},
    {"cuda_runtime_api.h", .installed = "cuda_runtime_api.h"},
    {"math_constants.h", .installed = "math_constants.h"},
    {"float.h cfloat", .installed = "cuda/std/cfloat", .only_beside_foreign = true},
    {"limits.h climits", .installed = "cuda/std/climits", .only_beside_foreign = true},
    {"stdint.h cstdint inttypes.h cinttypes", .installed = "stdint.h", .only_beside_foreign = true},
};

static const clc_dialect dialect = {
    .names = clc_embedded_nvrtc_names_cuh,
    .warps = clc_embedded_nvrtc_warps_cuh,
    .promotions = clc_embedded_cuda_promotions_cu,
    .stand_ins = stand_ins,
    .stand_in_count = CLC_COUNT(stand_ins),
};

void clc_nvrtc_identify(clc_text *identity) {
    static clc_fingerprint once = {.lock = CLC_MUTEX_INIT};
    clc_library_fingerprint(&clc_nvrtc_search, &once, identity);
}

clcuda_status clc_nvidia_describe(clc_arena *arena, int ordinal, int device,
                                  clc_device_spec *spec) {
    (void)ordinal;
    (void)device;
    clcuda_device_info *info = &spec->info;
    info->vendor = CLCUDA_VENDOR_NVIDIA;
    info->architecture =
        clc_arena_format(arena, "sm_%u%u", info->version_major, info->version_minor);
    return CLCUDA_OK;
}

clcuda_status clc_nvidia_describe_target(clc_arena *arena, const char *family_macro,
                                         const char *name, clc_device_spec *spec) {
    const char *digits = name + strcspn(name, "0123456789");
    char *suffix = NULL;
    const unsigned long number = strtoul(digits, &suffix, 10);
    const bool plausible =
        number >= 30 && number < 1000 && (!*suffix || clc_has_word("a f", suffix));
    const char *architecture = clc_arena_format(arena, "sm_%lu%s", number, plausible ? suffix : "");
    if (!architecture)
        return CLC_NO_MEMORY();
    if (!plausible || !clc_equal_ignoring_case(name, architecture))
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "'%s' is not an NVIDIA architecture such as sm_90",
                        name);
    clc_stream_describe_target(family_macro, architecture, CLCUDA_VENDOR_NVIDIA, spec);
    spec->info.version_major = (uint32_t)number / 10;
    spec->info.version_minor = (uint32_t)number % 10;
    return CLCUDA_OK;
}

/* Headers beside NVRTC match it best: a toolkit, a conda environment or a Python wheel. */
static clcuda_status find_headers(clc_arena *arena, const char *library, clc_nvrtc_facts *facts) {
    const char *beside = library ? clc_path_folder(arena, library) : NULL;
    const char *const places[][2] = {
        {beside, "../include"},
        {beside, "../../cuda_runtime/include"},
        {clc_environment("CUDA_HOME"), "include"},
        {clc_environment("CUDA_PATH"), "include"},
        {"/usr/local/cuda", "include"},
        {"/opt/cuda", "include"},
        {"/usr", "include"},
    };
    for (size_t i = 0; i < CLC_COUNT(places); i++) {
        if (!places[i][0])
            continue;
        const char *folder = clc_path_join(arena, places[i][0], places[i][1]);
        const char *header = folder ? clc_path_join(arena, folder, "cuda_fp16.h") : NULL;
        if (!header)
            return CLC_NO_MEMORY();
        if (!clc_file_exists(header))
            continue;
        /* From CUDA 13, CUB and libcu++ have a folder of their own, and refuse NVRTC 11. */
        if (facts->major >= 12)
            CLC_TRY(clc_strings_add(arena, &facts->folders, clc_path_join(arena, folder, "cccl")));
        return clc_strings_add(arena, &facts->folders, folder);
    }
    return CLCUDA_OK;
}

clcuda_status clc_nvrtc_learn(clc_arena *arena, const clc_nvrtc_calls *calls, const char *path,
                              clc_nvrtc_facts *facts) {
    *facts = (clc_nvrtc_facts){0};
    if (calls->version(&facts->major, &facts->minor) ||
        calls->architecture_count(&facts->architecture_count) || facts->architecture_count < 1 ||
        facts->architecture_count > CLC_MAX_ARCHITECTURES ||
        calls->architectures(facts->architectures))
        return CLC_FAIL(CLCUDA_ERROR_NO_COMPILER, "NVRTC does not list its architectures");
    return find_headers(arena, path, facts);
}

static clcuda_status unknown_architecture(const clc_nvrtc_facts *facts, const char *target) {
    clc_text known = {0};
    for (int i = 0; i < facts->architecture_count; i++)
        clc_text_format(&known, " sm_%d", facts->architectures[i]);
    clc_describe_fault(
        0, "NVRTC %d.%d cannot compile for %s; it knows%s (set $CUDA_HOME to another version)",
        facts->major, facts->minor, target, clc_text_string(&known));
    clc_text_free(&known);
    return CLCUDA_ERROR_UNSUPPORTED;
}

static bool has_option(const clc_unit *unit, const char *brief, const char *full) {
    const clc_strings *options = &unit->options.other;
    for (size_t i = 0; i < options->count; i++)
        if (clc_starts_with(options->items[i], brief) || clc_starts_with(options->items[i], full))
            return true;
    return false;
}

static int own_architecture(const clc_device_spec *device) {
    return (int)(device->info.version_major * 10 + device->info.version_minor);
}

int clc_nvrtc_architecture(const clc_nvrtc_facts *facts, const clc_device_spec *device) {
    const int wanted = own_architecture(device);
    int best = 0;
    for (int i = 0; i < facts->architecture_count; i++)
        if (facts->architectures[i] <= wanted)
            best = facts->architectures[i];
    return best == wanted || device->native ? best : 0;
}

static clcuda_status add_target(const clc_nvrtc_facts *facts, clc_arena *arena,
                                const clc_device_spec *device, clc_rtc_request *request) {
    const int wanted = own_architecture(device);
    const int best = clc_nvrtc_architecture(facts, device);
    if (!best)
        return unknown_architecture(facts, device->target);
    /* For a GPU newer than NVRTC, the driver compiles the PTX of an older one. */
    request->machine_code &= best == wanted;
    const char *option = best == wanted ? clc_arena_format(arena, "-arch=%s_%s",
                                                           request->machine_code ? "sm" : "compute",
                                                           device->target + strlen("sm_"))
                                        : clc_arena_format(arena, "-arch=compute_%d", best);
    return clc_strings_add(arena, &request->options, option);
}

static bool has_images(const clc_kernel_list *kernels) {
    for (size_t i = 0; i < kernels->count; i++)
        if (clc_takes_images(&kernels->items[i].signature))
            return true;
    return false;
}

/* Options that shorten the build of a translation. */
static clcuda_status hasten_translation(clc_arena *arena, const clc_unit *unit,
                                        clc_strings *options) {
    enum { MOST_THREADS = 16 };
    /* This leaves out CUDA's runtime and its texture functions. */
    if (!has_option(unit, "-minimal", "--minimal") && !has_images(&unit->kernels))
        CLC_TRY(clc_add_options(arena, options, "--minimal", NULL));
    /* NVRTC's threads have ordinary stacks, which a deeply nested source may overflow. */
    const size_t threads = unit->stack_bytes ? 1 : clc_smaller(unit->kernels.count, MOST_THREADS);
    if (threads < 2 || has_option(unit, "-split-compile", "--split-compile"))
        return CLCUDA_OK;
    return clc_strings_add(arena, options, clc_arena_format(arena, "--split-compile=%zu", threads));
}

clcuda_status clc_nvrtc_configure(const clc_nvrtc_facts *facts, bool can_assemble, clc_arena *arena,
                                  const clc_unit *unit, clc_rtc_request *request) {
    clc_strings *options = &request->options;
    const unsigned flags = unit->options.flags;
    request->machine_code = can_assemble;
    request->dialect = &dialect;
    if (!has_option(unit, "-arch", "--gpu-architecture"))
        CLC_TRY(add_target(facts, arena, request->device, request));
    if (request->is_relocatable)
        CLC_TRY(clc_add_options(arena, options, "-rdc=true", NULL));
    /* Only a constant union that initialises a later member needs C++20. */
    if (unit->is_translated)
        CLC_TRY(clc_add_options(arena, options, facts->major < 12 ? "-std=c++17" : "-std=c++20",
                                "-default-device", NULL));
    /* That is the default from NVRTC 12. Before, it is C++03. */
    if (!unit->is_translated && facts->major < 12 && !has_option(unit, "-std", "--std"))
        CLC_TRY(clc_add_options(arena, options, "-std=c++17", NULL));
    for (size_t i = 0; !unit->is_translated && i < facts->folders.count; i++)
        CLC_TRY(clc_strings_add(arena, options,
                                clc_arena_format(arena, "-I%s", facts->folders.items[i])));
    /* From 12.9 NVRTC keeps a cache of its own, and starts the driver to do so. */
    if (facts->major * 100 + facts->minor >= 1209)
        CLC_TRY(clc_add_options(arena, options, "--no-cache", NULL));
    if (facts->major * 100 + facts->minor >= 1209 && unit->is_translated)
        CLC_TRY(hasten_translation(arena, unit, options));
    if (flags & CLC_BUILD_FAST_MATH)
        CLC_TRY(clc_add_options(arena, options, "--use_fast_math", NULL));
    else if (flags & CLC_BUILD_FLUSH_DENORMALS)
        CLC_TRY(clc_add_options(arena, options, "--ftz=true", NULL));
    if (flags & CLC_BUILD_NO_CONTRACTION)
        CLC_TRY(clc_add_options(arena, options, "--fmad=false", NULL));
    if (flags & CLC_BUILD_LINE_INFO)
        CLC_TRY(clc_add_options(arena, options, "-lineinfo", NULL));
    if (unit->is_translated || (flags & CLC_BUILD_NO_WARNINGS))
        CLC_TRY(clc_add_options(arena, options, "-w", NULL));
    return CLCUDA_OK;
}
