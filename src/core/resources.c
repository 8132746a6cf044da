/* What a kernel takes of the device, and how many of its groups the device holds. */
#include "core/build.h"
#include "core/launch.h"
#include "core/narrow.h"
#include "object/object.h"

/* ---- Registers and memory. The caller holds the program's lock. ---- */

/* `kernel` is NULL on a compile-only target. */
static clcuda_status measure(clcuda_program *program, const clc_kernel_info *of,
                             const clcuda_kernel *kernel, clcuda_kernel_info *info) {
    const clcuda_context *context = program->context;
    if (!context->device->spec.keeps_own_cache) /* there the image is dear, and tells nothing */
        CLC_TRY(clc_program_fetch_image(program));
    clc_object_resources(program->code.image, of->symbol, info);
    info->local_memory += of->reserved_local;
    if (kernel) {
        CLC_TRY(clc_watch(
            context, context->backend->kernel_describe(context->native, kernel->native, info)));
        info->local_memory = kernel->limits.local_memory;
        info->max_group_size = kernel->limits.max_group_size;
    } else if (info->max_group_size == program->group_bound && !of->signature.required_local[0]) {
        info->max_group_size = 0; /* the general build takes larger groups */
    }
    info->occupancy_percent =
        clc_occupancy_percent(clc_info(context)->architecture,
                              info->registers ? info->registers : info->scalar_registers > 0);
    return CLCUDA_OK;
}

static clcuda_status remember(clcuda_program *program, const clc_kernel_info *of,
                              const clcuda_kernel *kernel, const clcuda_kernel_info **result) {
    clc_code *code = &program->code;
    if (!program->resources)
        program->resources =
            clc_arena_alloc(&code->arena, code->kernels.count * sizeof(clcuda_kernel_info *));
    if (!program->resources)
        return CLC_NO_MEMORY();
    const clcuda_kernel_info **known = &program->resources[of - code->kernels.items];
    if (!*known) {
        clcuda_kernel_info *info = clc_arena_alloc(&code->arena, sizeof *info);
        CLC_TRY(info ? measure(program, of, kernel, info) : CLC_NO_MEMORY());
        *known = info;
    }
    *result = *known;
    return CLCUDA_OK;
}

static clcuda_status describe(clcuda_program *program, const clc_kernel_info *of,
                              const clcuda_kernel *kernel, const clcuda_kernel_info **result) {
    clc_lock(&program->lock);
    const clcuda_status status = remember(program, of, kernel, result);
    clc_unlock(&program->lock);
    return status;
}

static const clcuda_kernel_info unknown;

const clcuda_kernel_info *clcuda_kernel_get_info(clcuda_kernel *kernel) {
    const clcuda_kernel_info *info = &unknown;
    if (CLC_PRESENT(kernel))
        CLC_REPORT(describe(kernel->program, kernel->info, kernel, &info));
    return info;
}

static clcuda_status describe_by_index(clcuda_program *program, size_t index,
                                       const clcuda_kernel_info **result) {
    CLC_TRY(clc_require_kernel_index(program, index));
    const clc_kernel_info *of = &program->code.kernels.items[index];
    clcuda_kernel *kernel = NULL;
    if (program->module)
        CLC_TRY(clc_kernel_create(program, of->signature.name, &kernel));
    const clcuda_status status = describe(program, of, kernel, result);
    clcuda_kernel_release(kernel);
    return status;
}

const clcuda_kernel_info *clcuda_program_kernel_info(clcuda_program *program, size_t index) {
    const clcuda_kernel_info *info = &unknown;
    CLC_REPORT(describe_by_index(program, index, &info));
    return info;
}

/* ---- Resident groups ---- */

/* `native` is the back end's kernel for groups of that size. */
static clcuda_status count_resident(const clcuda_context *context, void *native, size_t group_size,
                                    size_t local_bytes, size_t *groups) {
    size_t on_each = 1;
    if (context->backend->kernel_groups_per_unit)
        CLC_TRY(clc_watch(context, context->backend->kernel_groups_per_unit(context->native, native,
                                                                            group_size, local_bytes,
                                                                            &on_each)));
    *groups = on_each * clc_info(context)->compute_units;
    return CLCUDA_OK;
}

static clcuda_status resident_groups(clcuda_kernel *kernel, size_t group_size, size_t local_bytes,
                                     size_t *groups) {
    CLC_TRY(clc_require(kernel, "kernel"));
    const clcuda_context *context = kernel->program->context;
    CLC_TRY(clc_require_device(context));
    if (kernel->info->signature.required_local[0] && group_size != clc_suggested_group_size(kernel))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s' has a reqd_work_group_size of %zu work-items, not %zu",
                        kernel->info->signature.name, clc_suggested_group_size(kernel), group_size);
    if (!group_size || group_size > kernel->limits.refuse_above)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s': a group has 1 to %zu work-items on '%s', not %zu",
                        kernel->info->signature.name, kernel->limits.refuse_above,
                        clc_info(context)->name, group_size);
    CLC_TRY(clc_check_local_memory(kernel, local_bytes));
    void *native = kernel->native;
    if (group_size > kernel->group_bound)
        CLC_TRY(clc_general_kernel(kernel, group_size, &native));
    return count_resident(context, native, group_size, local_bytes, groups);
}

size_t clcuda_kernel_resident_groups(clcuda_kernel *kernel, size_t group_size, size_t local_bytes) {
    size_t groups = 0;
    CLC_REPORT(resident_groups(kernel, group_size, local_bytes, &groups));
    return groups;
}

clcuda_range clcuda_cooperative(clcuda_range range) {
    range.flags |= CLCUDA_RANGE_COOPERATIVE;
    return range;
}

clcuda_status clc_check_cooperation(const clcuda_kernel *kernel, const clc_launch *launch,
                                    size_t local_bytes) {
    const clcuda_context *context = kernel->program->context;
    const char *name = kernel->info->signature.name;
    CLC_TRY(
        clc_require_feature(context, CLCUDA_FEATURE_COOPERATIVE_LAUNCH, "a cooperative launch"));
    if (clc_launch_is_empty(launch))
        return CLCUDA_OK;
    const size_t *groups = launch->groups;
    const size_t group_size = launch->local[0] * launch->local[1] * launch->local[2];
    size_t most = 0;
    CLC_TRY(count_resident(context, launch->kernel, group_size, local_bytes, &most));
    if (groups[0] > most / groups[1] / groups[2])
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s': a cooperative launch of %zu x %zu x %zu groups is above the "
                        "%zu groups of %zu that '%s' holds at once; see "
                        "clcuda_kernel_resident_groups",
                        name, groups[0], groups[1], groups[2], most, group_size,
                        clc_info(context)->name);
    if (launch->is_split)
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_RANGE,
            "kernel '%s': in a cooperative launch the local size must divide the global "
            "size; pass the range through clcuda_cover",
            name);
    return CLCUDA_OK;
}
