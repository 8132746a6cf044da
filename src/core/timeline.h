/* Keeps resources alive while work in flight may touch them, without an event per command.
 *
 * Each queue has a timeline that counts its submissions. Using a resource sets the timeline's bit
 * in it. Retiring it parks it on each such timeline in turn, until the count of that moment is
 * known to be complete: from a finish, a wait, or a fence that is recorded only when something is
 * parked. */
#ifndef CLC_TIMELINE_H
#define CLC_TIMELINE_H

#include "backend.h"
#include "base/list.h"
#include "os/os.h"
#include "trace/trace.h"

/* For a resource whose uses are not tracked. */
#define CLC_EVERY_TIMELINE UINT64_MAX

/* The first member of anything that can be retired. */
typedef struct clc_resource {
    atomic_uint_least64_t users; /* timeline bits */
    void (*dispose)(clcuda_context *context, struct clc_resource *resource);
    struct clc_resource *next;
    uint64_t serial; /* until when it is parked */
} clc_resource;

enum { CLC_TIMELINE_BITS = 64 };

typedef struct clc_timeline {
    clc_resource resource; /* a released queue waits for its own work */
    void *native;
    clc_track *track; /* NULL unless it is traced */
    bool sleeps;      /* see sleep.h */
    uint64_t bit;     /* shared beyond 64 queues, which only makes a resource wait longer */
    atomic_uint_least64_t submitted, completed;
    atomic_size_t waiters; /* threads that use `native` outside the lock, and have no queue */
    atomic_size_t checked_launches; /* that the fault log takes to be under way */

    /* Under the lock of clc_timelines. */
    clc_link among_sharers, among_awaited;
    size_t holders; /* its own resource, and each thread that has stopped at it on a walk */
    clc_resource *oldest, *newest;
    clc_native_event fence;
    uint64_t fence_serial; /* 0: no fence is out */
} clc_timeline;

typedef struct clc_timelines {
    clc_mutex lock; /* guards the rest, and the second part of each timeline */
    clc_list by_bit[CLC_TIMELINE_BITS];
    uint64_t bits;    /* those that some timeline has */
    size_t overflows; /* timelines that found no bit free */
    clc_list awaited; /* the timelines on which something is parked */
    atomic_size_t parked;
} clc_timelines;

/* `foreign` and `timing` are as for the back end's queue_create, and `flags` a queue's. */
clcuda_status clc_timeline_create(clcuda_context *context, const clc_foreign *foreign,
                                  unsigned flags, bool *timing, clc_timeline **timeline);
/* With `at_once` it waits for its work, and the driver's queue is not touched again. */
void clc_timeline_retire(clcuda_context *context, clc_timeline *timeline, bool at_once);
/* Notes that every submission up to `serial` has completed. */
void clc_timeline_reach(clc_timeline *timeline, uint64_t serial);

/* Waits for the submissions so far. */
void clc_timeline_await(const clcuda_context *context, clc_timeline *timeline);

/* Takes the place of the back end's `submit`. */
static inline clcuda_status clc_timeline_submit(const clc_backend *backend,
                                                const clc_timeline *timeline,
                                                const clc_command *commands, size_t count,
                                                clc_native_event *event) {
    return timeline->track ? clc_track_submit(timeline->track, commands, count, event)
                           : backend->submit(timeline->native, commands, count, event);
}

/* Under the queue's lock, and after the driver has the submission, so that a fence never claims
 * work that it does not follow. One that failed counts too, since some commands may be in flight.
 */
static inline uint64_t clc_timeline_count(clc_timeline *timeline) {
    const uint64_t serial = atomic_load_explicit(&timeline->submitted, memory_order_relaxed) + 1;
    atomic_store_explicit(&timeline->submitted, serial, memory_order_release);
    return serial;
}

static inline bool clc_timeline_is_busy(const clc_timeline *timeline) {
    return atomic_load(&timeline->submitted) > atomic_load(&timeline->completed);
}

static inline void clc_resource_use(clc_resource *resource, const clc_timeline *timeline) {
    /* Reading first keeps the cache line shared between threads that launch on one buffer. */
    if (!(atomic_load_explicit(&resource->users, memory_order_relaxed) & timeline->bit))
        atomic_fetch_or_explicit(&resource->users, timeline->bit, memory_order_relaxed);
}

/* Disposes of the resource once no work can touch it. Does not wait. */
void clc_retire(clcuda_context *context, clc_resource *resource);
/* Waits until no work can touch the resource. */
void clc_await(clcuda_context *context, const clc_resource *resource);
/* Takes back a retired resource that `suits` and that waits for no other timeline, or gives NULL.
 */
clc_resource *clc_reclaim(clcuda_context *context, clc_timeline *timeline,
                          bool (*suits)(const clc_resource *resource, size_t bytes), size_t bytes);
/* Disposes of what has become free. Does not wait. */
void clc_collect(clcuda_context *context);
/* Waits until everything retired so far is free, and disposes of it. */
void clc_drain(clcuda_context *context);

#endif
