/* Launching, with arguments given at once or stored in the kernel. Nothing here allocates on the
 * way from clcuda_kernel_launch to the driver, unless the kernel is checked. */
#include "core/launch.h"

#include "core/checked_launch.h"
#include "core/narrow.h"
#include "core/shift.h"

#include <inttypes.h>

static clcuda_status require_pair(const clcuda_kernel *kernel, const clcuda_queue *queue,
                                  clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require(kernel, "kernel"));
    if (kernel->program->context != queue->context)
        return clc_wrong_context(kernel->program->context, "kernel", queue->context);
    return CLCUDA_OK;
}

static uint64_t add_saturating(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

clcuda_status clc_check_local_memory(const clcuda_kernel *kernel, uint64_t asked) {
    const clcuda_device_info *info = clc_info(kernel->program->context);
    const uint64_t own = kernel->limits.local_memory - kernel->limits.local_surplus;
    if (add_saturating(asked, own) <= info->local_memory)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_RANGE,
                    "kernel '%s' asks for %" PRIu64
                    " bytes of local memory on top of its own %" PRIu64
                    ", but the limit on '%s' is %" PRIu64,
                    kernel->info->signature.name, asked, kernel->limits.local_memory, info->name,
                    info->local_memory);
}

/* Returns how many values there are now. */
static size_t add_hidden_values(const clcuda_kernel *kernel, size_t shared_bytes,
                                const clcuda_arg *args, clc_value *values) {
    const clcuda_signature *signature = &kernel->info->signature;
    size_t count = signature->parameter_count;
    for (size_t i = 0; kernel->info->sampler_count && i < signature->parameter_count; i++)
        if (clc_is_image_parameter(signature->parameters[i].kind))
            values[count++] = (clc_value){&args[i].bytes, sizeof args[i].bytes};
    if (kernel->info->takes_shared) /* OpenCL refuses a size of zero */
        values[count++] = (clc_value){NULL, shared_bytes ? shared_bytes : 1};
    if (kernel->variables)
        values[count++] = (clc_value){&kernel->variables->argument, sizeof(clc_memory)};
    return count;
}

clcuda_status clc_prepare_launch(clcuda_kernel *kernel, const clcuda_range *range,
                                 const clcuda_arg *args, size_t count, clc_value *values,
                                 clc_command *command) {
    const clcuda_signature *signature = &kernel->info->signature;
    if (count != signature->parameter_count)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT, "kernel %s takes %zu arguments, not %zu",
                        signature->text, signature->parameter_count, count);
    if (count)
        CLC_TRY(clc_require_pointer(args, "the list of arguments"));

    command->kind = CLC_COMMAND_LAUNCH; /* set field by field, to save clearing the union */
    command->launch.kernel = kernel->native;
    command->launch.name = signature->name;
    command->launch.values = values;
    command->launch.checks = NULL;
    CLC_TRY(clc_resolve_range(kernel, range, &command->launch));
    const clcuda_context *context = kernel->program->context;
    uint64_t local_bytes = range->shared_bytes; /* never beside local arguments */
    bool is_usual = true;
    for (size_t i = 0; i < count; i++) {
        if (clc_resolve_usual(context, &signature->parameters[i], &args[i], &values[i]))
            continue;
        is_usual = false;
        CLC_TRY(clc_resolve_argument(kernel, i, &args[i], &values[i]));
        if (args[i].kind == CLCUDA_ARG_LOCAL)
            local_bytes =
                add_saturating(clc_place_local(local_bytes, values[i].bytes), values[i].bytes);
    }
    CLC_TRY(clc_check_local_memory(kernel, local_bytes));
    if (!is_usual)
        CLC_TRY(clc_shift_if_needed(kernel, args, count, &command->launch.kernel));
    command->launch.value_count = add_hidden_values(kernel, range->shared_bytes, args, values);
    CLC_TRY(clc_widen_if_needed(kernel, args, &command->launch));
    return command->launch.is_cooperative
               ? clc_check_cooperation(kernel, &command->launch, local_bytes)
               : CLCUDA_OK;
}

/* With `may_repeat` it only offers the work; see clc_queue_offer. */
static clcuda_status hand_over(clcuda_queue *queue, const clc_submission *work, bool *may_repeat) {
    return may_repeat ? clc_queue_offer(queue, work, may_repeat) : clc_queue_submit(queue, work);
}

/* It is kept apart, so that other launches do not pay for its variables. */
CLC_NEVER_INLINED static clcuda_status
hand_over_checked(clcuda_queue *queue, const clc_submission *plain, bool *may_repeat) {
    clc_submission work = *plain;
    clc_command command = *work.commands;
    clc_arena arena = {0};
    work.commands = &command;
    work.has_checks = true;
    clcuda_status status = clc_add_checks(*work.kernels, work.args, &arena, &command.launch);
    if (!status)
        status = hand_over(queue, &work, may_repeat);
    clc_arena_free(&arena);
    return status;
}

static clcuda_status launch(clcuda_kernel *kernel, clcuda_queue *queue, const clcuda_range *range,
                            const clcuda_arg *args, size_t count, clcuda_event **event,
                            bool *may_repeat) {
    clc_value values[CLC_MAX_ARGUMENTS];
    clc_command command;
    CLC_TRY(clc_prepare_launch(kernel, range, args, count, values, &command));
    const clc_submission work = {&command,
                                 !clc_launch_is_empty(&command.launch),
                                 args,
                                 count,
                                 &kernel,
                                 1,
                                 .event = event,
                                 .range = range,
                                 .has_images = kernel->takes_images};
    return kernel->checked_name ? hand_over_checked(queue, &work, may_repeat)
                                : hand_over(queue, &work, may_repeat);
}

clcuda_status clcuda_kernel_launch(clcuda_kernel *kernel, clcuda_queue *queue,
                                   const clcuda_range *range, const clcuda_arg *args, size_t count,
                                   clcuda_event **event) {
    clcuda_status status = CLCUDA_OK;
    if (!event && clc_launch_if_plain(kernel, queue, range, args, count, &status))
        return CLC_REPORT(status);
    CLC_TRY(CLC_REPORT(require_pair(kernel, queue, event)));
    return CLC_REPORT(launch(kernel, queue, range, args, count, event, NULL));
}

clcuda_status clc_take_argument(const clcuda_kernel *kernel, size_t index, clcuda_arg *arg) {
    const clcuda_signature *signature = &kernel->info->signature;
    if (index >= signature->parameter_count)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        "kernel %s has no parameter %zu: the count is %zu", signature->text, index,
                        signature->parameter_count);
    clc_value checked;
    CLC_TRY(clc_resolve_argument(kernel, index, arg, &checked));
    return clc_argument_keep(arg);
}

static clcuda_status store(clcuda_kernel *kernel, size_t index, clcuda_arg arg) {
    CLC_TRY(clc_require(kernel, "kernel"));
    CLC_TRY(clc_take_argument(kernel, index, &arg));
    clc_lock(&kernel->lock);
    const clcuda_arg replaced = kernel->stored[index];
    kernel->stored[index] = arg;
    clc_unlock(&kernel->lock);
    clc_argument_drop(&replaced);
    return CLCUDA_OK;
}

clcuda_status clcuda_kernel_set_arg(clcuda_kernel *kernel, size_t index, clcuda_arg arg) {
    return CLC_REPORT(store(kernel, index, arg));
}

static clcuda_status launch_stored(clcuda_kernel *kernel, clcuda_queue *queue,
                                   const clcuda_range *range, clcuda_event **event,
                                   bool *may_repeat) {
    clc_lock(&kernel->lock);
    const clcuda_status status = launch(kernel, queue, range, kernel->stored,
                                        kernel->info->signature.parameter_count, event, may_repeat);
    clc_unlock(&kernel->lock);
    return status;
}

clcuda_status clcuda_kernel_enqueue(clcuda_kernel *kernel, clcuda_queue *queue,
                                    const clcuda_range *range, clcuda_event **event) {
    CLC_TRY(CLC_REPORT(require_pair(kernel, queue, event)));
    bool may_repeat = false;
    clcuda_status status = launch_stored(kernel, queue, range, event, &may_repeat);
    clc_queue_recover(queue, may_repeat);
    if (may_repeat)
        status = launch_stored(kernel, queue, range, event, &may_repeat);
    return CLC_REPORT(status);
}
