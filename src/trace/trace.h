/* $CLCUDA_TRACE: what ran when, as a timeline or a summary. doc/tracing.md is the manual. Nothing
 * here makes a call fail: what cannot be traced is counted, and told at exit. */
#ifndef CLC_TRACE_H
#define CLC_TRACE_H

#include "backend.h"

/* Reads the variable, the first time. */
bool clc_trace_is_on(void);

/* Work of the calling thread, from `start` by clc_seconds until now. `bytes` may be 0. */
void clc_trace_host(const char *category, const char *name, double start, uint64_t bytes);

/* One queue's commands on their way to the trace. */
typedef struct clc_track clc_track;

/* NULL if the queue cannot be traced. */
clc_track *clc_track_open(const clc_backend *backend, const clcuda_device_info *device,
                          void *context, void *queue, bool has_timing);
/* Takes the place of the back end's `submit`. */
clcuda_status clc_track_submit(clc_track *track, const clc_command *commands, size_t count,
                               clc_native_event *event);
/* Waits if the host has run too far ahead. It follows a submission, outside all locks. */
void clc_track_catch_up(clc_track *track);
/* Reports the commands that have completed. */
void clc_track_collect(clc_track *track);
/* Comes after the queue's work, and before its end. */
void clc_track_close(clc_track *track);

#endif
