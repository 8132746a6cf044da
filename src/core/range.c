#include "core/launch.h"

#include "base/size.h"

/* Fills every current GPU's scheduler without limiting the registers of a kernel much. */
enum { USUAL_GROUP_SIZE = 256, USUAL_ROW = 32, USUAL_COLUMN = 4 };

/* Every field is named: GCC would clear the rest with an instruction that is slow to start. */
#define RANGE(count, x, y, z, local_x, local_y, local_z)                                           \
    (clcuda_range) {                                                                               \
        count, 0, {x, y, z}, {local_x, local_y, local_z}, {0, 0, 0}, 0, {                          \
            0, 0, 0, 0                                                                             \
        }                                                                                          \
    }

clcuda_range clcuda_range_1d(size_t global, size_t local) {
    return RANGE(1, global, 1, 1, local, 1, 1);
}

clcuda_range clcuda_range_2d(size_t global_x, size_t global_y, size_t local_x, size_t local_y) {
    return RANGE(2, global_x, global_y, 1, local_x, local_y, 1);
}

clcuda_range clcuda_range_3d(size_t global_x, size_t global_y, size_t global_z, size_t local_x,
                             size_t local_y, size_t local_z) {
    return RANGE(3, global_x, global_y, global_z, local_x, local_y, local_z);
}

clcuda_range clcuda_cover(clcuda_range range) {
    range.flags |= CLCUDA_RANGE_COVER;
    return range;
}

size_t clc_suggested_group_size(const clcuda_kernel *kernel) {
    const size_t *required = kernel->info->signature.required_local;
    if (required[0])
        return required[0] * required[1] * required[2];
    const size_t size = clc_smaller(USUAL_GROUP_SIZE, kernel->limits.max_group_size);
    const size_t multiple = kernel->limits.group_multiple;
    return multiple && multiple <= size ? size - size % multiple : size;
}

/* The best local size up to `most` for one dimension. */
static size_t choose_extent(size_t global, size_t most, bool cover) {
    if (global <= most)
        return global ? global : 1;
    if (cover)
        return most;
    /* Whole warps matter more than size. */
    const size_t power = global & (0 - global);
    if (power >= most && !(most & (most - 1)))
        return most;
    if (power >= 2 * (size_t)USUAL_ROW && power <= most)
        return power;
    while (global % most)
        most--;
    return most;
}

static void choose_local(const clcuda_kernel *kernel, const clcuda_range *range, size_t *local) {
    const clcuda_device_info *info = clc_info(kernel->program->context);
    size_t room = clc_suggested_group_size(kernel);
    for (uint32_t d = 0; d < 3; d++)
        if (local[d] > 1)
            room /= local[d];
    for (uint32_t d = 0; d < range->dimensions; d++) {
        if (local[d])
            continue;
        /* Leave room for later dimensions: square-ish groups share more of their neighbours. */
        size_t later = 1;
        for (uint32_t e = d + 1; e < range->dimensions; e++)
            later *= local[e] ? 1 : clc_smaller(range->global[e] ? range->global[e] : 1, USUAL_ROW);
        const size_t least = clc_smaller(room, d == 0 ? USUAL_ROW : USUAL_COLUMN);
        const size_t most =
            clc_smaller(room / later > least ? room / later : least, info->max_local_size[d]);
        local[d] =
            choose_extent(range->global[d], most ? most : 1, range->flags & CLCUDA_RANGE_COVER);
        room /= local[d];
    }
}

static clcuda_status check_local(const clcuda_kernel *kernel, const size_t *local) {
    const clcuda_device_info *info = clc_info(kernel->program->context);
    const clcuda_signature *signature = &kernel->info->signature;
    const size_t *required = signature->required_local;
    if (required[0] &&
        (local[0] != required[0] || local[1] != required[1] || local[2] != required[2]))
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_RANGE,
            "kernel '%s' has reqd_work_group_size(%zu, %zu, %zu), but the local size is "
            "%zu x %zu x %zu",
            signature->name, required[0], required[1], required[2], local[0], local[1], local[2]);
    for (int d = 0; d < 3; d++)
        if (local[d] > info->max_local_size[d])
            return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                            "kernel '%s': the local size %zu in dimension %d is above the limit "
                            "of %zu on '%s'",
                            signature->name, local[d], d, info->max_local_size[d], info->name);
    if (local[0] * local[1] * local[2] > kernel->limits.refuse_above)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s': the local size %zu x %zu x %zu is above its limit of %zu "
                        "work-items on '%s'",
                        signature->name, local[0], local[1], local[2], kernel->limits.refuse_above,
                        info->name);
    return CLCUDA_OK;
}

static clcuda_status allow_ragged(const clcuda_kernel *kernel, size_t global, size_t local,
                                  uint32_t d) {
    const clc_capabilities *device = &kernel->program->context->device->spec.capabilities;
    if (kernel->info->takes_ragged_range && device->has_ragged_groups)
        return CLCUDA_OK;
    return CLC_FAIL(
        CLCUDA_ERROR_INVALID_RANGE,
        "kernel '%s': the local size %zu does not divide the global size %zu in "
        "dimension %u%s; a global size counts work-items, not groups. Round it up, as "
        "clcuda_cover does, and guard the index in the kernel",
        kernel->info->signature.name, local, global, d,
        kernel->info->takes_ragged_range ? ", and the device has no non-uniform work-groups" : "");
}

static clcuda_status count_groups(const clcuda_kernel *kernel, const clcuda_range *range,
                                  uint32_t d, clc_launch *launch) {
    const char *name = kernel->info->signature.name;
    const size_t global = range->global[d];
    const size_t local = launch->local[d];
    /* A 64-bit division takes longer than all the other checks of a launch on older processors. */
    const size_t whole = local & (local - 1) ? global / local : global >> clc_lowest_bit(local);
    const bool has_remainder = whole * local != global;
    const bool is_ragged = has_remainder && !(range->flags & CLCUDA_RANGE_COVER);
    if (is_ragged)
        CLC_TRY(allow_ragged(kernel, global, local, d));
    launch->groups[d] = whole + has_remainder;
    launch->offset[d] = range->offset[d];
    size_t items = 0;
    size_t end = 0;
    if (clc_product_overflows(launch->groups[d], local, &items) ||
        clc_sum_overflows(items, range->offset[d], &end))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s': the global size %zu at offset %zu overflows in dimension %u",
                        name, global, range->offset[d], d);
    const bool splits = kernel->info->is_translated && !kernel->info->is_cuda_c;
    launch->global[d] = is_ragged ? global : items;
    launch->is_split |= is_ragged && splits;
    const clc_device_spec *device = &kernel->program->context->device->spec;
    if (launch->groups[d] <= device->max_groups[d] && items <= device->max_items[d])
        return CLCUDA_OK;
    /* A translated kernel counts groups in 32 bits, however many launches that takes. */
    launch->is_split = true;
    if (!splits || launch->groups[d] > UINT32_MAX)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s': %zu groups of %zu in dimension %u are above the limit of %zu "
                        "on '%s'",
                        name, launch->groups[d], local, d,
                        splits ? UINT32_MAX
                               : clc_smaller(device->max_groups[d], device->max_items[d] / local),
                        device->info.name);
    return CLCUDA_OK;
}

static clcuda_status check_form(const clcuda_kernel *kernel, const clcuda_range *range) {
    const char *name = kernel->info->signature.name;
    CLC_TRY(clc_require_pointer(range, "the range"));
    if (range->dimensions < 1 || range->dimensions > 3)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                        "kernel '%s': a range has 1 to 3 dimensions, not %u", name,
                        range->dimensions);
    CLC_TRY(
        clc_require_flags(range->flags, CLCUDA_RANGE_COVER | CLCUDA_RANGE_COOPERATIVE, "range"));
    if (range->reserved[0] | range->reserved[1] | range->reserved[2] | range->reserved[3])
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the range's reserved fields are not zero");
    for (uint32_t d = range->dimensions; d < 3; d++)
        if (range->global[d] > 1 || range->local[d] > 1 || range->offset[d])
            return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                            "kernel '%s': the range has %u dimensions, but sizes in dimension %u",
                            name, range->dimensions, d);
    const clc_capabilities *device = &kernel->program->context->device->spec.capabilities;
    const bool cxx = kernel->info->is_cuda_c ||
                     (device->language == CLCUDA_LANGUAGE_CUDA_CXX && !kernel->info->is_translated);
    if (cxx && (range->offset[0] | range->offset[1] | range->offset[2]))
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "kernel '%s' is C++, which has no global offset; pass it as an argument",
                        name);
    if (!cxx && range->shared_bytes)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "kernel '%s' is OpenCL C, which has no use for shared_bytes; give it a "
                        "__local parameter and clcuda_arg_local",
                        name);
    return CLCUDA_OK;
}

clcuda_status clc_resolve_range(const clcuda_kernel *kernel, const clcuda_range *range,
                                clc_launch *launch) {
    CLC_TRY(check_form(kernel, range));
    const size_t *required = kernel->info->signature.required_local;
    size_t *local = launch->local;
    launch->is_split = false;
    launch->is_cooperative =
        (range->flags & CLCUDA_RANGE_COOPERATIVE) || kernel->info->needs_cooperation;
    for (uint32_t d = 0; d < 3; d++) {
        local[d] = d >= range->dimensions ? 1 : range->local[d] ? range->local[d] : required[d];
        launch->global[d] = launch->groups[d] = 1;
        launch->offset[d] = 0;
    }
    if (!local[0] || !local[1] || !local[2])
        choose_local(kernel, range, local);
    CLC_TRY(check_local(kernel, local));
    for (uint32_t d = 0; d < range->dimensions; d++)
        CLC_TRY(count_groups(kernel, range, d, launch));
    launch->dimensions = range->dimensions;
    launch->shared_bytes = range->shared_bytes;
    return CLCUDA_OK;
}
