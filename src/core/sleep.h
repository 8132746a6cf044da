/* Waits that leave the core to others. Drivers spin: CUDA unless the whole context is told not to,
 * and NVIDIA's OpenCL always. So these look at an event between naps. */
#ifndef CLC_SLEEP_H
#define CLC_SLEEP_H

#include "core/handles.h"

/* Each takes the place of the back end's call, and passes its status through clc_watch. */
clcuda_status clc_wait_for_event(const clcuda_context *context, const clc_native_event *event,
                                 bool sleeps);
clcuda_status clc_wait_for_timeline(const clcuda_context *context, const clc_timeline *timeline);

#endif
