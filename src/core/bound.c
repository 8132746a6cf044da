#include "core/bound.h"

#include "core/build.h"

size_t clc_choose_bound(const clcuda_program *program, const clc_unit *unit) {
    if (program->is_second_build || !unit->is_translated || unit->has_variables)
        return 0;
    for (size_t i = 0; i < unit->kernels.count; i++)
        if (!unit->kernels.items[i].signature.required_local[0] &&
            !unit->kernels.items[i].most_work_items)
            return program->context->device->spec.group_bound;
    return 0;
}

void clc_admit_larger_groups(clcuda_kernel *kernel) {
    clc_kernel_limits *limits = &kernel->limits;
    kernel->group_bound = SIZE_MAX;
    if (limits->max_group_size != kernel->program->group_bound ||
        kernel->info->signature.required_local[0])
        return;
    kernel->group_bound = limits->max_group_size;
    limits->max_group_size = clc_info(kernel->program->context)->max_group_size;
    limits->refuse_above = limits->max_group_size;
}

clcuda_status clc_unbounded_program(clcuda_program *program, clcuda_program **result) {
    if (program->group_bound && !program->unbounded)
        CLC_TRY(clc_program_build_again(program, program->checks, false, &program->unbounded));
    *result = program->group_bound ? program->unbounded : program;
    return CLCUDA_OK;
}

static clcuda_status open_second(const clcuda_kernel *kernel, _Atomic(clcuda_kernel *) *slot,
                                 clc_second_build *build) {
    clcuda_program *program = NULL;
    clcuda_kernel *opened = NULL;
    CLC_TRY(build(kernel->program, &program));
    CLC_TRY(clc_kernel_create(program, kernel->info->signature.name, &opened));
    atomic_store(slot, opened);
    return CLCUDA_OK;
}

clcuda_status clc_second_kernel(const clcuda_kernel *kernel, _Atomic(clcuda_kernel *) *slot,
                                clc_second_build *build, void **native) {
    if (!atomic_load(slot)) {
        clc_lock(&kernel->program->lock);
        const clcuda_status status =
            atomic_load(slot) ? CLCUDA_OK : open_second(kernel, slot, build);
        clc_unlock(&kernel->program->lock);
        CLC_TRY(status);
    }
    *native = atomic_load(slot)->native;
    return CLCUDA_OK;
}

clcuda_status clc_unbounded_kernel(clcuda_kernel *kernel, void **native) {
    return clc_second_kernel(kernel, &kernel->unbounded, clc_unbounded_program, native);
}
