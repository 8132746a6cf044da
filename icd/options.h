/* From OpenCL's one string of options to the library's list. */
#ifndef CLCUDA_ICD_OPTIONS_H
#define CLCUDA_ICD_OPTIONS_H

#include "icd.h"

/* These lists end with NULL. Each is one block with its texts, to be freed even after a failure.
 * Each names one version of the language. */

/* CL_INVALID_BUILD_OPTIONS for an option that is not a compiler's, which is then the list's first.
 * `text` may be NULL. */
cl_int icd_compiler_options(const char *text, const char ***list);
/* What units that were compiled apart are built with together: the latest version of the language
 * that any has, checks and exact division if any did, and the other flags that all have. */
cl_int icd_shared_options(const char *const *texts, size_t count, const char ***list);

cl_int icd_linker_options(cl_context context, const char *text, bool *makes_library);

#endif
