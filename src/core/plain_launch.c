/* The short way to the driver, for a launch of scalars and buffers that is plainly right, on a
 * queue that does nothing but pass it on. It refuses nothing: all else, and so every mistake, is
 * left to launch.c. A driver's launch takes a few microseconds, and the long way would add a tenth.
 */
#include "base/size.h"
#include "core/launch.h"

enum { MOST_PARAMETERS = 32 };

void clc_plan_plain_launches(clcuda_kernel *kernel) {
    const clc_kernel_info *info = kernel->info;
    const size_t *required = info->signature.required_local;
    const clcuda_context *context = kernel->program->context;
    const clc_device_spec *device = &context->device->spec;
    clc_plain_limits *limits = &kernel->plain;
    if (kernel->checked_name || kernel->takes_images || info->needs_cooperation ||
        clc_value_count(info) != info->signature.parameter_count ||
        clc_value_count(info) > MOST_PARAMETERS || clc_check_local_memory(kernel, 0))
        return;
    limits->context = context;
    limits->most_items = clc_smaller(kernel->limits.refuse_above, kernel->group_bound);
    limits->least_dimensions = required[2] > 1 ? 3 : required[1] > 1 ? 2 : 1;
    for (int d = 0; d < 3; d++) {
        limits->least_local[d] = required[0] ? required[d] : 1;
        limits->most_local[d] =
            clc_smaller(required[0] ? required[d] : SIZE_MAX, device->info.max_local_size[d]);
        limits->most_groups[d] = clc_smaller(device->max_groups[d],
                                             device->max_items[d] / device->info.max_local_size[d]);
    }
}

static inline bool resolve_dimension(const clc_plain_limits *limits, const clcuda_range *range,
                                     uint32_t d, clc_launch *launch) {
    const size_t global = range->global[d];
    const size_t local = range->local[d];
    launch->offset[d] = 0;
    if (d >= range->dimensions) {
        launch->global[d] = launch->groups[d] = launch->local[d] = 1;
        return (global | local) <= 1;
    }
    if (local < limits->least_local[d] || local > limits->most_local[d] ||
        ((global | local) & (local - 1)))
        return false;
    launch->global[d] = global;
    launch->local[d] = local;
    launch->groups[d] = global >> clc_lowest_bit(local);
    return launch->groups[d] - 1 < limits->most_groups[d];
}

/* Whole groups whose sizes are given, and powers of two. */
static inline bool resolve_simple_range(const clc_plain_limits *limits, const clcuda_range *range,
                                        clc_launch *launch) {
    const size_t *zeros = range->reserved;
    const size_t *offset = range->offset;
    launch->dimensions = range->dimensions;
    launch->shared_bytes = 0;
    launch->is_split = launch->is_cooperative = false;
    return !(zeros[0] | zeros[1] | zeros[2] | zeros[3] | offset[0] | offset[1] | offset[2] |
             range->shared_bytes | (range->flags & ~CLCUDA_RANGE_COVER)) &&
           range->dimensions >= limits->least_dimensions && range->dimensions <= 3 &&
           resolve_dimension(limits, range, 0, launch) &&
           resolve_dimension(limits, range, 1, launch) &&
           resolve_dimension(limits, range, 2, launch);
}

static bool resolve_other_range(const clcuda_kernel *kernel, const clcuda_range *range,
                                clc_launch *launch) {
    return !range->shared_bytes && !clc_resolve_range(kernel, range, launch) && !launch->is_split &&
           !launch->is_cooperative && !clc_launch_is_empty(launch);
}

/* The caller holds the queue's lock. */
static inline bool only_passes_on(const clcuda_queue *queue) {
    const clc_timeline *timeline = queue->timeline;
    return !atomic_load_explicit(&queue->recording, memory_order_relaxed) &&
           !atomic_load_explicit(&queue->is_held, memory_order_relaxed) &&
           !(queue->reserved_for | (uintptr_t)queue->open_replay | (uintptr_t)timeline->track);
}

static inline bool submit(clcuda_queue *queue, const clc_command *command, clcuda_status *status) {
    clc_lock(&queue->lock);
    const bool is_taken = only_passes_on(queue);
    if (is_taken) {
        *status = queue->context->backend->submit(queue->timeline->native, command, 1, NULL);
        clc_timeline_count(queue->timeline);
    }
    clc_unlock(&queue->lock);
    if (!is_taken || !*status)
        return is_taken;
    *status = clc_watch(queue->context, *status);
    if (*status != CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY)
        return true;
    clc_queue_recover(queue, true);
    return false;
}

bool clc_launch_if_plain(const clcuda_kernel *kernel, clcuda_queue *queue,
                         const clcuda_range *range, const clcuda_arg *args, size_t count,
                         clcuda_status *status) {
    if (!kernel || !queue || !range || !args || clc_in_forked_child())
        return false;
    const clcuda_context *context = queue->context;
    const clcuda_signature *signature = &kernel->info->signature;
    if (context != kernel->plain.context || count != signature->parameter_count ||
        atomic_load_explicit(&context->device->lost, memory_order_relaxed))
        return false;
    clc_value values[MOST_PARAMETERS];
    clc_command command; /* set field by field, to save clearing the union */
    clc_launch *launch = &command.launch;
    if ((!resolve_simple_range(&kernel->plain, range, launch) &&
         !resolve_other_range(kernel, range, launch)) ||
        launch->local[0] * launch->local[1] * launch->local[2] > kernel->plain.most_items)
        return false;
    const clcuda_parameter *parameters = signature->parameters;
    for (size_t i = 0; i < count; i++) {
        if (!clc_resolve_usual(context, &parameters[i], &args[i], &values[i]))
            return false;
        if (args[i].kind == CLCUDA_ARG_BUFFER) /* too early at worst, which delays only its reuse */
            clc_buffer_use(args[i].value.pointer, queue);
    }
    command.kind = CLC_COMMAND_LAUNCH;
    launch->kernel = kernel->native;
    launch->name = signature->name;
    launch->values = values;
    launch->value_count = count;
    launch->checks = NULL;
    return submit(queue, &command, status);
}
