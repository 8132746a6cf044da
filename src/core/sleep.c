#include "core/sleep.h"

/* A wait that is shorter than the shortest nap only yields. After the second time, a nap of a
 * millisecond adds a tenth at most. */
static const double brief_seconds = 50e-6, short_seconds = 0.01;

clcuda_status clc_wait_for_event(const clcuda_context *context, const clc_native_event *event,
                                 bool sleeps) {
    const clc_backend *backend = context->backend;
    if (!sleeps)
        return clc_watch(context, backend->event_wait(context->native, event));
    for (const double start = clc_seconds();;) {
        bool is_complete = false;
        CLC_TRY(clc_watch(context, backend->event_poll(context->native, event, &is_complete)));
        if (is_complete)
            return CLCUDA_OK;
        const double waited = clc_seconds() - start;
        if (waited < short_seconds)
            clc_thread_pause(waited > brief_seconds);
        else
            clc_thread_sleep(1);
    }
}

/* If that fails, the driver's own wait sees to it that no work goes on. */
clcuda_status clc_wait_for_timeline(const clcuda_context *context, const clc_timeline *timeline) {
    const clc_backend *backend = context->backend;
    clc_native_event marker;
    if (timeline->sleeps && !backend->submit(timeline->native, NULL, 0, &marker)) {
        const clcuda_status status = clc_wait_for_event(context, &marker, true);
        backend->event_destroy(context->native, &marker);
        if (!status)
            return CLCUDA_OK;
    }
    return clc_watch(context, backend->finish(timeline->native));
}
