#include "core/narrow.h"

#include "core/build.h"
#include "core/image.h"

static bool leaves_a_group_open(const clc_kernel_list *kernels) {
    for (size_t i = 0; i < kernels->count; i++)
        if (!kernels->items[i].signature.required_local[0] && !kernels->items[i].most_work_items)
            return true;
    return false;
}

/* No texture serves an image on a buffer, or one that the kernel writes too. A cooperative launch
 * is sized by the groups that fit the device, which must not depend on its images. */
static bool may_take_only_textures(const clcuda_context *context, const clc_kernel_list *kernels) {
    if (!clc_has_feature(context, CLCUDA_FEATURE_TEXTURE_UNITS))
        return false;
    bool takes_images = false;
    for (size_t i = 0; i < kernels->count; i++) {
        const clcuda_signature *signature = &kernels->items[i].signature;
        if (kernels->items[i].needs_cooperation && clc_takes_images(signature))
            return false;
        takes_images |= clc_takes_images(signature);
        for (size_t p = 0; p < signature->parameter_count; p++)
            if (signature->parameters[p].kind == CLCUDA_PARAMETER_IMAGE_1D_BUFFER ||
                clc_starts_with(signature->parameters[p].type, CLC_READ_WRITE_PREFIX))
                return false;
    }
    return takes_images;
}

void clc_narrow_down(clcuda_program *program, clc_unit *unit) {
    const clcuda_context *context = program->context;
    if (!program->is_second_build && unit->is_translated && !unit->has_variables) {
        if (leaves_a_group_open(&unit->kernels))
            unit->group_bound = context->device->spec.group_bound;
        unit->takes_only_textures = may_take_only_textures(context, &unit->kernels);
    }
    program->group_bound = unit->group_bound;
    program->takes_only_textures = unit->takes_only_textures;
}

void clc_note_saved_build(clcuda_program *program, bool is_of_this_version) {
    const clc_code *code = &program->code;
    program->group_bound = 0;
    program->takes_only_textures = false;
    program->had_texture_build = is_of_this_version && program->sources.main.text &&
                                 may_take_only_textures(program->context, &code->kernels) &&
                                 code->kernels.items[0].is_translated && !code->variables.bytes;
}

/* A binary does not say what its narrow build took, so it takes any group, and recommends its own.
 */
void clc_admit_larger_groups(clcuda_kernel *kernel) {
    const clcuda_program *program = kernel->program;
    clc_kernel_limits *limits = &kernel->limits;
    const bool is_bounded = limits->max_group_size == program->group_bound;
    kernel->group_bound = SIZE_MAX;
    if ((!is_bounded && !program->had_texture_build) || kernel->info->signature.required_local[0])
        return;
    kernel->group_bound = limits->max_group_size;
    limits->refuse_above = clc_info(program->context)->max_group_size;
    if (is_bounded)
        limits->max_group_size = limits->refuse_above;
}

clcuda_status clc_general_program(clcuda_program *program, clcuda_program **result) {
    const bool is_narrow = program->group_bound || program->takes_only_textures;
    if (is_narrow && !program->general)
        CLC_TRY(clc_program_build_again(program, CLC_AGAIN_IN_GENERAL, &program->general));
    *result = is_narrow ? program->general : program;
    return CLCUDA_OK;
}

static clcuda_status open_sparing_program(clcuda_program *program, clcuda_program **result) {
    if (!program->sparing)
        CLC_TRY(clc_program_build_again(program, CLC_AGAIN_SPARING, &program->sparing));
    *result = program->sparing;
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

clcuda_status clc_general_kernel(clcuda_kernel *kernel, size_t group_size, void **native) {
    if (!kernel->program->had_texture_build) {
        CLC_TRY(clc_second_kernel(kernel, &kernel->general, clc_general_program, native));
        if (group_size <= atomic_load(&kernel->general)->limits.refuse_above)
            return CLCUDA_OK;
    }
    return clc_second_kernel(kernel, &kernel->sparing, open_sparing_program, native);
}

/* A texture gives the channels in the order of memory. */
static bool suits_textures(const clcuda_image *image, const clcuda_parameter *parameter) {
    return atomic_load(&image->layout) != CLC_IMAGE_PLAIN &&
           (!parameter->is_const || clc_has_channels_in_order(&image->native.info));
}

static bool has_unusual_image(const clcuda_kernel *kernel, const clcuda_arg *args) {
    const clcuda_signature *signature = &kernel->info->signature;
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (clc_is_image_parameter(signature->parameters[i].kind) &&
            !suits_textures(clc_argument_image(&args[i]), &signature->parameters[i]))
            return true;
    return false;
}

clcuda_status clc_widen_if_needed(clcuda_kernel *kernel, const clcuda_arg *args,
                                  clc_launch *launch) {
    const size_t group_size = launch->local[0] * launch->local[1] * launch->local[2];
    if (group_size > kernel->group_bound ||
        (kernel->program->takes_only_textures && has_unusual_image(kernel, args)))
        return clc_general_kernel(kernel, group_size, &launch->kernel);
    return CLCUDA_OK;
}
