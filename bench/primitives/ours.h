/* clcuda as a contender. */
#ifndef OURS_H
#define OURS_H

#include "library.h"

extern const library our_library;

/* Makes the context read its shapes now, so that it keeps those that are remembered. */
void settle_shapes(clcuda_context *context);
/* Gives all other contexts the shipped shapes, whether or not someone has run `clcuda tune`. */
void pass_over_remembered_shapes(void);

void *open_ours(clcuda_context *context, const size_t bytes[ARRAY_COUNT]);
/* Has the context build the jobs' kernels, on a thread for each core. */
void compile_ahead(clcuda_context *context, const job *jobs, size_t count);

#endif
