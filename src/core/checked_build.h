/* What building with checks adds to build.h. */
#ifndef CLC_CHECKED_BUILD_H
#define CLC_CHECKED_BUILD_H

#include "core/handles.h"

/* Sets `*asks` to whether a build of these sources would try to have checks. */
clcuda_status clc_asks_for_checks(const clc_sources *sources, bool *asks);
/* Puts the reason into `why`, after a failed build whose errors are in the program's log. */
void clc_explain_refusal(const clcuda_program *program, const char *lead, clc_text *why);
/* In the log of a built program, and on standard error. */
void clc_warn_of_no_checks(clcuda_program *program, const char *why);

#endif
