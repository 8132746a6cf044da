/* The builtin library: OpenCL C's prototypes in *.clh, and the C++ behind them in *.cuh.
 *
 * A prototype takes one line. Its C++ function is cl_NAME, or the one that an __asm__ label names.
 * Of several for a name, a call takes the first that fits. These words may start it, in this order:
 *   __opencl2    it needs OpenCL C 2.0; otherwise as __extension
 *   __extension  a function of the program's that fits the call comes first, since it may be older
 *   __lanewise   the C++ takes scalars, and is applied to every lane
 *   __launched   the C++ takes the description of the launch first
 *   __spaced     the C++ takes first whether the first argument points to local memory
 *   __masked     it works among the lanes that are active; see pass/rejoin.c
 * A call has one generic type, which the parameters called any_CLASS, scalar_CLASS or vector_CLASS
 * share; a scalar may stand in for a vector. parse/prototype.c has the classes. For a half, those
 * called float and number compute in float. Other types may follow from the generic one:
 *   its_lane                 one lane of it
 *   its_signed, its_unsigned it made signed, or unsigned
 *   its_int, its_wider       int in as many lanes; lanes twice as wide
 *   its_floating             the floating type of its size
 *   its_truth                int 1 for a scalar, and -1 in each lane of a vector
 *   its_mask                 any integers of its size and number of lanes
 *
 * The C++ files make one header, in the order of library.c. A program gets the first item of it,
 * and the items that it needs. An item is a declaration or a directive at the top level, and
 * defines the names with "cl_" or "CL_" that first appear in it. One with no new name belongs to
 * the item before, so overloads must follow each other. */
#ifndef CLT_LIBRARY_H
#define CLT_LIBRARY_H

#include "base/text.h"

/* Indexes the library, once for the process. Call it before the rest. */
clcuda_status clt_library_open(void);
/* A builtin's prototype, to the end of its line; NULL after the last. */
const char *clt_library_prototype(const char *name, size_t index);
/* Appends what these pieces of C++ need. */
void clt_library_extract(const char *const *users, size_t count, clc_text *out);

#endif
