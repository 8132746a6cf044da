/* Signatures of C++ kernels, from probes that the compiler evaluates beside the user's code. */
#ifndef CLC_STREAM_PROBE_H
#define CLC_STREAM_PROBE_H

#include "backend.h"

/* The unit's text with a probe for each of `names`, numbered from `first`. NULL: out of memory. */
const char *clc_probe_text(clc_arena *arena, const clc_unit *unit, const clc_strings *names,
                           size_t first);
/* Adds the kernel that probe `index` of `object` describes. */
clcuda_status clc_probe_read(clc_bytes object, size_t index, const char *name, const char *symbol,
                             const clc_unit *unit, clc_code *code);
/* The name by which the source knows a kernel's symbol. "" for an instance of a template, and for
 * a kernel that no name reaches. NULL: out of memory. */
const char *clc_source_name(clc_arena *arena, const char *symbol);

#endif
