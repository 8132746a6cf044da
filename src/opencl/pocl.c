/* PoCL keeps what it builds in a folder that processes share, and has no lock for it. Version 3.1
 * replaces a file by removing it first, so of two processes that build one program on a cold cache,
 * one may fail or crash. They take turns here, through a file of ours in that folder. */
#include "opencl/opencl.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* A process that was stopped in its turn holds the others up for no longer than this. */
enum { PATIENCE_SECONDS = 60 };

static const char *cache_folder(clc_arena *arena) {
    const char *chosen = clc_environment("POCL_CACHE_DIR");
    const char *base = chosen ? NULL : clc_user_cache_folder(arena);
    return chosen ? chosen : clc_path_join(arena, base ? base : "/tmp", "pocl");
}

static clc_lock_file open_turns(const clc_cl_context *context) {
    clc_arena arena = {0};
    const char *folder = context->spec->keeps_own_cache ? cache_folder(&arena) : NULL;
    const char *path = folder ? clc_path_join(&arena, folder, "clcuda.lock") : NULL;
    const clc_lock_file file = path ? clc_lock_file_open(path) : CLC_NO_LOCK_FILE;
    clc_arena_free(&arena);
    return file;
}

static uint64_t hash_of(const char *text) {
    return clc_hash(text, strlen(text));
}

static void await_lock(clc_lock_file file, uint64_t key, bool is_shared) {
    const double deadline = clc_seconds() + PATIENCE_SECONDS;
    while (!clc_lock_file_try(file, key, is_shared) && clc_seconds() < deadline)
        clc_thread_sleep(5);
}

/* PoCL files a program under its preprocessed text, which several sources may have in common. The
 * names of their kernels are then the same too. */
static void await_namesakes(clc_lock_file file, const clc_kernel_list *kernels) {
    uint64_t key = 0;
    for (size_t i = 0; i < kernels->count; i++)
        key += hash_of(kernels->items[i].signature.name);
    await_lock(file, key, false);
}

clc_lock_file clc_cl_take_turn(const clc_cl_context *context, const clc_kernel_list *kernels) {
    const clc_lock_file file = open_turns(context);
    if (file != CLC_NO_LOCK_FILE)
        await_namesakes(file, kernels);
    return file;
}

/* Those who find the very same build under way only read what it leaves, so they go on together. */
clc_lock_file clc_cl_take_turn_to_build(const clc_cl_context *context, const clc_build_input *input,
                                        const clc_kernel_list *kernels) {
    const clc_lock_file file = open_turns(context);
    if (file == CLC_NO_LOCK_FILE)
        return file;
    uint64_t key = hash_of(input->options) + hash_of(context->spec->target);
    for (size_t i = 0; i < input->texts.count; i++)
        key += hash_of(input->texts.items[i]);
    if (!clc_lock_file_try(file, key, false))
        await_lock(file, key, true);
    else
        await_namesakes(file, kernels);
    return file;
}

/* ---- Faults of its compiler ---- */

/* 0 for another driver. */
static unsigned long major_version(const clc_platform_spec *platform) {
    const char *name = strstr(platform->version, " PoCL ");
    name = name ? name : strstr(platform->version, " pocl ");
    return name ? strtoul(name + strlen(" PoCL "), NULL, 10) : 0;
}

clc_barrier_care clc_cl_barrier_care(const clc_platform_spec *platform) {
    const unsigned long major = major_version(platform);
    return major >= 4 ? CLC_ASK_FOR_CONTINUATIONS : major ? CLC_FENCE_JUMPS : CLC_NO_BARRIER_CARE;
}

/* PoCL 3.1 aborts at the launch. Later versions have not been tried. */
bool clc_cl_cannot_measure_buffer_images(const clc_platform_spec *platform) {
    return major_version(platform) != 0;
}

/* To spare itself a saved value, PoCL 7.1 repeats a load after a barrier, when the memory may have
 * changed. It has no build option for this. */
void clc_cl_avoid_pocl_faults(const clc_platform_spec *platform) {
    if (major_version(platform) == 7)
        clc_suggest_environment("POCL_PREGION_VALUE_REMAT", "0");
}
