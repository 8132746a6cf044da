/* How deep a tree the tokens make. Our compiler and the drivers' compilers all recurse on it. */
#ifndef CLC_DEPTH_H
#define CLC_DEPTH_H

#include "compiler/source/reader.h"

/* Gives the stack that compiling the tokens needs, or 0 if any thread's will do. With `enforce`,
 * refuses what is past the limits for an OpenCL driver. Without, our compiler must enforce its
 * own, which are lower. */
clcuda_status clc_measure_stack(clc_reader *reader, const clc_tokens *tokens, bool enforce,
                                size_t *bytes);

#endif
