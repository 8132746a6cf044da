/* Signatures of C++ kernels, from probes that the compiler evaluates beside the user's code. */
#ifndef CLC_STREAM_PROBE_H
#define CLC_STREAM_PROBE_H

#include "backend.h"

typedef struct clc_probes {
    clc_strings names;
    size_t first; /* the number of the first: they are symbols, so each unit's have their own */
    /* An extern "C" kernel's symbol does not name its namespace. If the scan has not found it,
     * this has the compiler look in all of them. */
    bool search_namespaces;
} clc_probes;

/* The unit's text, with `prelude` before it and the probes after it. NULL: out of memory. */
const char *clc_probe_text(clc_arena *arena, const char *prelude, const clc_unit *unit,
                           const clc_probes *probes);
/* Whether a compiler's log speaks of a line of these probes. */
bool clc_probe_is_blamed(const char *log, const clc_strings *names);
/* Adds the kernel that probe `index` of `object` describes. */
clcuda_status clc_probe_read(clc_bytes object, size_t index, const char *name, const char *symbol,
                             const clc_unit *unit, clc_code *code);

#endif
