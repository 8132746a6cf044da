/* clcuda as a contender. */
#ifndef OURS_H
#define OURS_H

#include "library.h"

extern const library our_library;

void *open_ours(clcuda_context *context, const size_t bytes[ARRAY_COUNT]);
/* Has the context build the jobs' kernels, on a thread for each core. */
void compile_ahead(clcuda_context *context, const job *jobs, size_t count);

#endif
