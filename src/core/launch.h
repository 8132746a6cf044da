/* The checks that turn a user's range and arguments into a launch. */
#ifndef CLC_LAUNCH_H
#define CLC_LAUNCH_H

#include "core/handles.h"

size_t clc_suggested_group_size(const clcuda_kernel *kernel);
/* Fills in the launch's geometry. An empty range leaves a 0 in `groups`. */
clcuda_status clc_resolve_range(const clcuda_kernel *kernel, const clcuda_range *range,
                                clc_launch *launch);

/* `asked` is on top of the kernel's own. */
clcuda_status clc_check_local_memory(const clcuda_kernel *kernel, uint64_t asked);
clcuda_status clc_check_cooperation(const clcuda_kernel *kernel, const clc_launch *launch,
                                    size_t local_bytes);

/* The short way for a scalar or a buffer that is plainly right. If this says false, only
 * clc_resolve_argument can tell. */
static inline bool clc_resolve_usual(const clcuda_context *context,
                                     const clcuda_parameter *parameter, const clcuda_arg *arg,
                                     clc_value *value) {
    if (parameter->kind == CLCUDA_PARAMETER_BUFFER) {
        const clcuda_buffer *buffer = arg->value.pointer;
        if (arg->kind != CLCUDA_ARG_BUFFER || !buffer)
            return false;
        *value = (clc_value){&buffer->argument, sizeof buffer->argument};
        return buffer->context == context && buffer->aligned &&
               !(parameter->is_const && (buffer->flags & CLCUDA_BUFFER_WRITE_ONLY));
    }
    *value = (clc_value){&arg->value.bits, arg->bytes};
    const bool is_integer = arg->kind == CLCUDA_ARG_SIGNED || arg->kind == CLCUDA_ARG_UNSIGNED;
    return arg->bytes == parameter->bytes &&
           (parameter->kind == CLCUDA_PARAMETER_INTEGER
                ? is_integer
                : parameter->kind == CLCUDA_PARAMETER_FLOATING && arg->kind == CLCUDA_ARG_FLOATING);
}

/* `value` points into `arg` or into what that names. */
clcuda_status clc_resolve_argument(const clcuda_kernel *kernel, size_t index, const clcuda_arg *arg,
                                   clc_value *value);

/* The kernel's parameters, and the hidden ones of CUDA C. */
static inline size_t clc_value_count(const clc_kernel_info *info) {
    return info->signature.parameter_count + info->sampler_count + info->takes_shared +
           info->takes_variables;
}

/* All the checks. `values` has room for clc_value_count, and points into `args`. */
clcuda_status clc_prepare_launch(clcuda_kernel *kernel, const clcuda_range *range,
                                 const clcuda_arg *args, size_t count, clc_value *values,
                                 clc_command *command);

static inline bool clc_launch_is_empty(const clc_launch *launch) {
    return !launch->groups[0] || !launch->groups[1] || !launch->groups[2];
}

/* plain_launch.c. The first is for a new kernel. The second is false if it has left the launch to
 * the long way. */
void clc_plan_plain_launches(clcuda_kernel *kernel);
bool clc_launch_if_plain(const clcuda_kernel *kernel, clcuda_queue *queue,
                         const clcuda_range *range, const clcuda_arg *args, size_t count,
                         clcuda_status *status);

/* Makes a checked argument own what it names, and gives that up again. */
clcuda_status clc_argument_keep(clcuda_arg *arg);
void clc_argument_drop(const clcuda_arg *arg);
/* Checks one argument by itself, and then keeps it. */
clcuda_status clc_take_argument(const clcuda_kernel *kernel, size_t index, clcuda_arg *arg);

#endif
