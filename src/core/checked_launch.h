/* What a checked kernel's launch has beyond any other: the hidden parameters of fault_table.h, and
 * the commands that clear its record and bring it to the host. */
#ifndef CLC_CHECKED_LAUNCH_H
#define CLC_CHECKED_LAUNCH_H

#include "core/handles.h"

/* Appends the sizes of `args` to a launch that is otherwise prepared. They lie in the arena. */
clcuda_status clc_add_checks(const clcuda_kernel *kernel, const clcuda_arg *args, clc_arena *arena,
                             clc_launch *launch);

/* Takes the place of clc_timeline_submit, for the submission that is to get the next serial. The
 * caller holds the queue's lock. */
clcuda_status clc_submit_checked(const clcuda_queue *queue, const clc_command *commands,
                                 size_t count, clc_native_event *event);

#endif
