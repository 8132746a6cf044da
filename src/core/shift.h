/* Where memory has no addresses, a kernel's buffer starts at a multiple of buffer_alignment. A view
 * that does not goes to a second build of the program, made on first need, whose kernels move their
 * pointers on by what is left: see compiler/pass/shift.c. */
#ifndef CLC_SHIFT_H
#define CLC_SHIFT_H

#include "core/handles.h"

/* Replaces the back end's kernel, if one of the checked arguments needs that. */
clcuda_status clc_shift_if_needed(clcuda_kernel *kernel, const clcuda_arg *args, size_t count,
                                  void **native);

#endif
