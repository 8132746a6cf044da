/* The headers that CUDA C includes and no run-time compiler has. The files in standard/ are plain C
 * that tests only macros, so they serve the vendors' compilers and ours alike. A #define in them
 * takes one line. */
#ifndef CLC_STANDARD_H
#define CLC_STANDARD_H

#include "base/text.h"

/* The file behind a name such as "cmath", as it is written. It is "" for a header whose contents
 * are all built in, and NULL for a name that is not ours. */
const char *clc_standard_header(const char *name);
/* The C++ that follows that file, such as the names in std; or "". */
const char *clc_standard_addition(const char *name);
/* nvcc includes most of these by itself, so kernels use them without asking. NULL ends the list. */
extern const char *const clc_implied_headers[];
/* Appends such a file so that each of its macros gives way to one that is defined already. */
void clc_add_yielding_macros(clc_text *out, const char *file);

#endif
