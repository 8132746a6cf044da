/* The checks that turn a user's range and arguments into a launch. */
#ifndef CLC_LAUNCH_H
#define CLC_LAUNCH_H

#include "core/handles.h"

size_t clc_suggested_group_size(const clcuda_kernel *kernel);
/* Fills in the launch's geometry. An empty range leaves a 0 in `groups`. */
clcuda_status clc_resolve_range(const clcuda_kernel *kernel, const clcuda_range *range,
                                clc_launch *launch);
/* `value` points into `arg` or into what that names. */
clcuda_status clc_resolve_argument(const clcuda_kernel *kernel, size_t index, const clcuda_arg *arg,
                                   clc_value *value);

/* Makes a checked argument own what it names, and gives that up again. */
clcuda_status clc_argument_keep(clcuda_arg *arg);
void clc_argument_drop(const clcuda_arg *arg);

#endif
