/* Each command gets an event, and waits in its queue's line until that has completed. Drivers tell
 * only the time between two events, and CUDA as a float, so each command is placed by the one
 * before it, and the first by a marker that the host has waited for. */
#include "base/list.h"
#include "trace/report.h"
#include "trace/trace.h"

#include <stdlib.h>

enum { MOST_UNDER_WAY = 1024, EXIT_PATIENCE_SECONDS = 10 };

typedef struct {
    clc_link among_under_way;
    clc_native_event event;
    clc_slice slice; /* until it is reported, its start is when it was submitted */
} entry;

struct clc_track {
    clc_track *next; /* tracks last for the process */
    const clcuda_device_info *device;
    unsigned number;
    clc_link among_closed; /* a closed track goes to the device's next queue */
    clc_mutex lock;        /* guards the rest */
    const clc_backend *backend;
    void *context, *queue;
    clc_native_event previous;
    double previous_start;
    clc_list under_way;
    atomic_size_t under_way_count; /* may be read without the lock */
};

static clc_mutex tracks_lock = CLC_MUTEX_INIT; /* guards the two lists */
static clc_track *tracks;                      /* the latest first */
static clc_list closed_tracks;
static atomic_size_t lost_queues, lost_commands;

static void report(clc_track *track, entry *done, bool has_run) {
    const clc_backend *backend = track->backend;
    double own_ms = 0;
    double since_ms = 0;
    if (!has_run || backend->event_interval(track->context, &done->event, &done->event, &own_ms) ||
        backend->event_interval(track->context, &track->previous, &done->event, &since_ms)) {
        lost_commands++;
        backend->event_destroy(track->context, &done->event);
        return;
    }
    /* The device's clock drifts, but nothing starts before it is submitted. */
    const double start = track->previous_start + (since_ms - own_ms) * 1e-3;
    done->slice.start = start > done->slice.start ? start : done->slice.start;
    done->slice.seconds = own_ms > 0 ? own_ms * 1e-3 : 0;
    clc_report_slice(track->number, &done->slice);
    backend->event_destroy(track->context, &track->previous);
    track->previous = done->event;
    track->previous_start = done->slice.start;
}

/* Reports what is complete, and tells how many commands are left. One thread at a time is enough,
 * and the one that has the lock may be in a blocking transfer. */
static size_t collect(clc_track *track) {
    if (!clc_try_lock(&track->lock))
        return track->under_way_count;
    for (clc_link *link = track->under_way.first; link;) {
        entry *oldest = CLC_MEMBER(link, entry, among_under_way);
        link = link->next;
        bool is_complete = false;
        const clcuda_status status =
            track->backend->event_poll(track->context, &oldest->event, &is_complete);
        if (!status && !is_complete)
            break;
        report(track, oldest, !status);
        clc_list_remove(&track->under_way, &oldest->among_under_way);
        free(oldest);
        track->under_way_count--;
    }
    clc_report_flush();
    clc_unlock(&track->lock);
    return track->under_way_count;
}

void clc_track_collect(clc_track *track) {
    (void)collect(track);
}

/* It polls, since an event that one thread waited for could be reported and destroyed by another.
 */
static void collect_until(clc_track *track, size_t may_stay) {
    const clc_fault cause = *clc_pending_fault();
    while (collect(track) > may_stay)
        clc_thread_pause(true);
    *clc_pending_fault() = cause;
}

void clc_track_catch_up(clc_track *track) {
    if (track->under_way_count >= MOST_UNDER_WAY)
        collect_until(track, MOST_UNDER_WAY - MOST_UNDER_WAY / 8);
}

/* ---- The process ---- */

static void collect_at_exit(void) {
    static double deadline;
    if (atomic_load(&clc_forked))
        return;
    clc_lock(&tracks_lock);
    if (deadline == 0)
        deadline = clc_seconds() + EXIT_PATIENCE_SECONDS;
    clc_track *track = tracks;
    clc_unlock(&tracks_lock);
    for (; track; track = track->next)
        while (collect(track) && clc_seconds() < deadline)
            clc_thread_pause(true);
}

static void close_at_exit(void) {
    if (atomic_load(&clc_forked))
        return;
    clc_report_close();
    if (lost_queues || lost_commands)
        (void)fprintf(stderr,
                      "clcuda: the trace lacks %zu queues and %zu more commands, for which the "
                      "driver gave no times\n",
                      (size_t)lost_queues, (size_t)lost_commands);
}

bool clc_trace_is_on(void) {
    static bool has_asked;
    static bool is_on;
    static clc_exit_hook hook = {.run = collect_at_exit};
    static clc_mutex lock = CLC_MUTEX_INIT; /* guards the two flags */
    clc_lock(&lock);
    if (!has_asked && (is_on = clc_report_open())) {
        (void)atexit(close_at_exit);
        clc_before_exit(&hook);
    }
    has_asked = true;
    clc_unlock(&lock);
    return is_on;
}

static void name_slice(clc_slice *slice, const char *category, const char *name, uint64_t bytes) {
    *slice = (clc_slice){category, .start = clc_seconds(), .bytes = bytes};
    clc_copy_cut(slice->name, sizeof slice->name, name);
}

void clc_trace_host(const char *category, const char *name, double start, uint64_t bytes) {
    clc_slice slice;
    name_slice(&slice, category, name, bytes);
    slice.seconds = slice.start - start;
    slice.start = start;
    clc_report_slice(0, &slice);
    clc_report_flush();
}

/* ---- One queue ---- */

static clc_track *take_track(const clcuda_device_info *device) {
    clc_lock(&tracks_lock);
    clc_link *closed = closed_tracks.last;
    while (closed && CLC_MEMBER(closed, clc_track, among_closed)->device != device)
        closed = closed->previous;
    if (closed)
        clc_list_remove(&closed_tracks, closed);
    clc_track *track = CLC_MEMBER(closed, clc_track, among_closed);
    if (!track && (track = calloc(1, sizeof *track)) != NULL) {
        track->next = tracks;
        track->device = device;
        track->number = tracks ? tracks->number + 1 : 1;
        clc_mutex_init(&track->lock);
        tracks = track;
        clc_report_queue(track->number, device);
        clc_report_flush();
    }
    clc_unlock(&tracks_lock);
    return track;
}

/* Finds the host's time of an event. That has a queue of its own, as a wrapped one may be busy. */
static bool make_anchor(const clc_backend *backend, void *context, clc_native_event *marker,
                        double *time) {
    void *idle = NULL;
    if (backend->queue_create(context, NULL, 0, &(bool){true}, &idle))
        return false;
    const bool has_marker = !backend->submit(idle, NULL, 0, marker);
    const bool has_passed = has_marker && !backend->event_wait(context, marker);
    *time = clc_seconds();
    if (has_marker && !has_passed)
        backend->event_destroy(context, marker);
    backend->queue_destroy(idle);
    return has_passed;
}

clc_track *clc_track_open(const clc_backend *backend, const clcuda_device_info *device,
                          void *context, void *queue, bool has_timing) {
    clc_native_event marker;
    double now = 0;
    const bool has_anchor = has_timing && make_anchor(backend, context, &marker, &now);
    clc_track *track = has_anchor ? take_track(device) : NULL;
    if (!track) {
        if (has_anchor)
            backend->event_destroy(context, &marker);
        lost_queues++;
        return NULL;
    }
    clc_lock(&track->lock);
    track->backend = backend;
    track->context = context;
    track->queue = queue;
    track->previous = marker;
    track->previous_start = now;
    clc_unlock(&track->lock);
    return track;
}

void clc_track_close(clc_track *track) {
    collect_until(track, 0);
    clc_lock(&track->lock);
    track->backend->event_destroy(track->context, &track->previous);
    clc_unlock(&track->lock);
    clc_lock(&tracks_lock);
    clc_list_append(&closed_tracks, &track->among_closed);
    clc_unlock(&tracks_lock);
}

static const char *name_image_copy(const clc_image_copy *copy) {
    if (copy->is_fill)
        return "fill image";
    if (!copy->from.image)
        return copy->from.rows.host ? "write image" : "copy buffer to image";
    if (!copy->to.image)
        return copy->to.rows.host ? "read image" : "copy image to buffer";
    return "copy image";
}

static void describe(const clc_command *command, clc_slice *slice) {
    if (command->kind == CLC_COMMAND_LAUNCH) {
        name_slice(slice, "kernel", command->launch.name, 0);
        for (int d = 0; d < 3; d++) {
            slice->local[d] = command->launch.local[d];
            slice->global[d] = command->launch.global[d];
        }
    } else if (command->kind == CLC_COMMAND_COPY) {
        const clc_copy *copy = &command->copy;
        name_slice(slice, "transfer",
                   copy->from.host ? "write"
                   : copy->to.host ? "read"
                                   : "copy",
                   copy->width * copy->height);
    } else if (command->kind == CLC_COMMAND_HANDOVER) {
        static const char *const names[2][2] = {{"wait", "signal"}, {"begin use", "end use"}};
        const clc_handover *handover = &command->handover;
        name_slice(slice, "vulkan",
                   names[handover->import->kind == CLC_IMPORT_MEMORY][handover->gives], 0);
    } else if (command->kind == CLC_COMMAND_FILL) {
        name_slice(slice, "transfer", "fill", command->fill.bytes);
    } else {
        const clc_image_copy *copy = &command->image_copy;
        name_slice(slice, "transfer", name_image_copy(copy),
                   copy->size[0] * copy->size[1] * copy->size[2] * copy->pixel_bytes);
    }
}

static clcuda_status submit_one(clc_track *track, const clc_command *command) {
    const bool is_shown = command->kind == CLC_COMMAND_LAUNCH ||
                          (command->kind != CLC_COMMAND_WAIT &&
                           command->kind != CLC_COMMAND_GRAPH && !command->is_for_checks);
    entry *next = is_shown ? malloc(sizeof *next) : NULL;
    if (!next) {
        lost_commands += is_shown;
        return track->backend->submit(track->queue, command, 1, NULL);
    }
    describe(command, &next->slice);
    const clcuda_status status = track->backend->submit(track->queue, command, 1, &next->event);
    if (status) {
        free(next);
        return status;
    }
    clc_list_append(&track->under_way, &next->among_under_way);
    track->under_way_count++;
    return CLCUDA_OK;
}

/* The commands' events are the trace's, so the caller's is made of a marker on each side. */
clcuda_status clc_track_submit(clc_track *track, const clc_command *commands, size_t count,
                               clc_native_event *event) {
    const clc_backend *backend = track->backend;
    clc_native_event before;
    if (!count)
        return backend->submit(track->queue, NULL, 0, event);
    if (event)
        CLC_TRY(backend->submit(track->queue, NULL, 0, &before));
    clcuda_status status = CLCUDA_OK;
    clc_lock(&track->lock);
    for (size_t i = 0; !status && i < count; i++)
        status = submit_one(track, &commands[i]);
    clc_unlock(&track->lock);
    if (!event)
        return status;
    if (!status)
        status = backend->submit(track->queue, NULL, 0, event);
    if (status)
        backend->event_destroy(track->context, &before);
    else
        event->begin = before.begin;
    return status;
}
