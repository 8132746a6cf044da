/* Where a device has a `group_bound`, OpenCL C is compiled for groups of at most that size, which
 * leaves each work-item more registers. A second build, for groups of any size, is made when a
 * launch asks for more. It is also the one that is saved, since a binary must run without a
 * compiler. */
#ifndef CLC_BOUND_H
#define CLC_BOUND_H

#include "core/handles.h"

/* The bound to compile `unit` with, or 0. */
size_t clc_choose_bound(const clcuda_program *program, const clc_unit *unit);
/* Gives a new kernel the limits of the second build, where that can be made. */
void clc_admit_larger_groups(clcuda_kernel *kernel);

/* `program` itself unless it has a bound. The caller holds its lock, and gets no reference. */
clcuda_status clc_unbounded_program(clcuda_program *program, clcuda_program **result);
/* The back end's kernel for groups above `kernel->group_bound`. */
clcuda_status clc_unbounded_kernel(clcuda_kernel *kernel, void **native);

/* The back end's kernel from any second build, which `slot` keeps. `build` is as the one above. */
typedef clcuda_status clc_second_build(clcuda_program *program, clcuda_program **result);
clcuda_status clc_second_kernel(const clcuda_kernel *kernel, _Atomic(clcuda_kernel *) *slot,
                                clc_second_build *build, void **native);

#endif
