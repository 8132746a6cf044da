/* Each command gets an event, and waits in its queue's ring until that has completed. Drivers tell
 * only the time between two events, and CUDA as a float, so each command is placed by the one
 * before it, and the first by a marker that the host has waited for. */
#include "trace/report.h"
#include "trace/trace.h"

#include <stdlib.h>

enum { RING = 1024, EXIT_PATIENCE_SECONDS = 10 };

typedef struct {
    clc_native_event event;
    clc_slice slice; /* until it is reported, its start is when it was submitted */
} entry;

struct clc_track {
    clc_track *next;
    const clcuda_device_info *device;
    unsigned number;
    bool is_taken;  /* under tracks_lock. A closed track goes to the device's next queue. */
    clc_mutex lock; /* guards the rest */
    const clc_backend *backend;
    void *context, *queue;
    clc_native_event previous;
    double previous_start;
    size_t reported, submitted;
    entry ring[RING];
};

static clc_mutex tracks_lock = CLC_MUTEX_INIT;
static clc_track *tracks; /* the latest first */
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

/* Reports what is complete, and waits while more than `may_stay` are left. Needs the lock. */
static void collect(clc_track *track, size_t may_stay) {
    for (; track->reported < track->submitted; track->reported++) {
        entry *oldest = &track->ring[track->reported % RING];
        bool is_complete = false;
        clcuda_status status =
            track->backend->event_poll(track->context, &oldest->event, &is_complete);
        if (!status && !is_complete && track->submitted - track->reported <= may_stay)
            break;
        if (!status && !is_complete)
            status = track->backend->event_wait(track->context, &oldest->event);
        report(track, oldest, !status);
    }
    clc_report_flush();
}

/* Whether nothing is left. A thread that has the lock may be waiting for the device. */
static bool collect_without_waiting(clc_track *track) {
    if (!clc_try_lock(&track->lock))
        return false;
    collect(track, RING);
    const bool is_empty = track->reported == track->submitted;
    clc_unlock(&track->lock);
    return is_empty;
}

void clc_track_collect(clc_track *track) {
    (void)collect_without_waiting(track);
}

/* ---- The process ---- */

static void collect_at_exit(void) {
    static double deadline;
    if (atomic_load(&clc_forked))
        return;
    clc_lock(&tracks_lock);
    if (deadline == 0)
        deadline = clc_seconds() + EXIT_PATIENCE_SECONDS;
    for (clc_track *track = tracks; track; track = track->next)
        while (!collect_without_waiting(track) && clc_seconds() < deadline)
            clc_thread_pause(true);
    clc_unlock(&tracks_lock);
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
    static clc_mutex lock = CLC_MUTEX_INIT;
    clc_lock(&lock);
    if (!has_asked && (is_on = clc_report_open())) {
        (void)atexit(close_at_exit);
        clc_before_exit(collect_at_exit);
    }
    has_asked = true;
    clc_unlock(&lock);
    return is_on;
}

static void name_slice(clc_slice *slice, const char *category, const char *name, uint64_t bytes) {
    *slice = (clc_slice){category, .start = clc_seconds(), .bytes = bytes};
    (void)snprintf(slice->name, sizeof slice->name, "%s", name);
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
    clc_track *track = tracks;
    while (track && (track->is_taken || track->device != device))
        track = track->next;
    if (!track && (track = calloc(1, sizeof *track)) != NULL) {
        track->next = tracks;
        track->device = device;
        track->number = tracks ? tracks->number + 1 : 1;
        clc_mutex_init(&track->lock);
        tracks = track;
        clc_report_queue(track->number, device);
        clc_report_flush();
    }
    if (track)
        track->is_taken = true;
    clc_unlock(&tracks_lock);
    return track;
}

/* Finds the host's time of an event. That has a queue of its own, as a wrapped one may be busy. */
static bool make_anchor(const clc_backend *backend, void *context, clc_native_event *marker,
                        double *time) {
    void *idle = NULL;
    if (backend->queue_create(context, NULL, &(bool){true}, &idle))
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
    clc_lock(&track->lock);
    collect(track, 0);
    track->backend->event_destroy(track->context, &track->previous);
    clc_unlock(&track->lock);
    clc_lock(&tracks_lock);
    track->is_taken = false;
    clc_unlock(&tracks_lock);
}

static void describe(const clc_command *command, clc_slice *slice) {
    if (command->kind == CLC_COMMAND_LAUNCH) {
        name_slice(slice, "kernel", command->launch.name, 0);
        for (int d = 0; d < 3; d++) {
            slice->local[d] = command->launch.local[d];
            slice->global[d] = command->launch.groups[d] * command->launch.local[d];
        }
    } else if (command->kind == CLC_COMMAND_COPY) {
        const clc_copy *copy = &command->copy;
        name_slice(slice, "transfer",
                   copy->from.host ? "write"
                   : copy->to.host ? "read"
                                   : "copy",
                   copy->width * copy->height);
    } else if (command->kind == CLC_COMMAND_FILL) {
        name_slice(slice, "transfer", "fill", command->fill.bytes);
    } else {
        const clc_image_copy *copy = &command->image_copy;
        const size_t *size = copy->box.size;
        name_slice(slice, "transfer", copy->to_host ? "read image" : "write image",
                   size[0] * size[1] * size[2] * copy->image->pixel_bytes);
    }
}

static clcuda_status submit_one(clc_track *track, const clc_command *command) {
    if (command->kind == CLC_COMMAND_WAIT || command->kind == CLC_COMMAND_GRAPH)
        return track->backend->submit(track->queue, command, 1, NULL);
    if (track->submitted - track->reported == RING)
        collect(track, RING - RING / 8);
    entry *next = &track->ring[track->submitted % RING];
    describe(command, &next->slice);
    CLC_TRY(track->backend->submit(track->queue, command, 1, &next->event));
    track->submitted++;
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
