/* The first build of OpenCL C may be *narrow*: fit only for the usual launches, and better at them.
 *
 * - Where a device has a `group_bound`, it is for groups of at most that size, which leaves each
 *   work-item more registers.
 * - On a device with texture units it is for images that are on them. With the code for the others,
 *   a build takes nearly twice as long, and a kernel's reads cannot overlap or be shared.
 *
 * The *general* build is made when a launch needs it. It is also the one that is saved, since a
 * binary must run without a compiler. Sampling in software takes registers, which must not cost a
 * group that the narrow build took. For those there is a third, *sparing* build. */
#ifndef CLC_NARROW_H
#define CLC_NARROW_H

#include "core/handles.h"

/* Tells the unit and the program how narrow this build is. */
void clc_narrow_down(clcuda_program *program, clc_unit *unit);
/* For a program whose code has come from a binary, and so is the general build. */
void clc_note_saved_build(clcuda_program *program, bool is_of_this_version);
/* Gives a new kernel the limits of a further build, where that takes larger groups. */
void clc_admit_larger_groups(clcuda_kernel *kernel);

/* `program` itself unless it is narrow. The caller holds its lock, and gets no reference. */
clcuda_status clc_general_program(clcuda_program *program, clcuda_program **result);
/* The back end's kernel from the general build, for groups of that size. */
clcuda_status clc_general_kernel(clcuda_kernel *kernel, size_t group_size, void **native);
/* Gives the launch that kernel if it needs it. The arguments have been checked. The answer for
 * images holds until one moves. */
clcuda_status clc_widen_if_needed(clcuda_kernel *kernel, const clcuda_arg *args,
                                  clc_launch *launch);

/* The back end's kernel from any second build, which `slot` keeps. `build` is as
 * clc_general_program. */
typedef clcuda_status clc_second_build(clcuda_program *program, clcuda_program **result);
clcuda_status clc_second_kernel(const clcuda_kernel *kernel, _Atomic(clcuda_kernel *) *slot,
                                clc_second_build *build, void **native);

#endif
