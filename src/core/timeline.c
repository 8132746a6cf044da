#include "core/sleep.h"

#include <stdlib.h>

enum {
    RETIREMENTS_PER_FENCE = 32, /* a program that only releases still gets a fence this often */
    TIMELINES_PER_COLLECTION = 64
};

static void drop_fence(const clcuda_context *context, clc_timeline *timeline) {
    if (timeline->fence_serial)
        context->backend->event_destroy(context->native, &timeline->fence);
    timeline->fence_serial = 0;
}

/* ---- A timeline's life ---- */

static void let_go(clcuda_context *context, clc_timeline *timeline) {
    clc_timelines *all = &context->timelines;
    clc_lock(&all->lock);
    const bool was_last = --timeline->holders == 0;
    if (was_last) {
        clc_list *sharers = &all->by_bit[clc_lowest_bit(timeline->bit)];
        clc_list_remove(sharers, &timeline->among_sharers);
        all->bits &= sharers->first ? UINT64_MAX : ~timeline->bit;
    }
    clc_unlock(&all->lock);
    if (!was_last)
        return;
    drop_fence(context, timeline);
    clc_fault_log_forget(context, timeline);
    if (timeline->track)
        clc_track_close(timeline->track);
    context->backend->queue_destroy(timeline->native);
    free(timeline);
}

static void dispose_timeline(clcuda_context *context, clc_resource *resource) {
    let_go(context, (clc_timeline *)resource);
}

clcuda_status clc_timeline_create(clcuda_context *context, const clc_foreign *foreign,
                                  unsigned flags, bool *timing, clc_timeline **timeline) {
    clc_timeline *made = calloc(1, sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    const int priority =
        !!(flags & CLCUDA_QUEUE_HIGH_PRIORITY) - !!(flags & CLCUDA_QUEUE_LOW_PRIORITY);
    const clcuda_status status =
        clc_watch(context, context->backend->queue_create(context->native, foreign, priority,
                                                          timing, &made->native));
    if (status) {
        free(made);
        return status;
    }
    if (context->is_traced)
        made->track = clc_track_open(context->backend, clc_info(context), context->native,
                                     made->native, *timing);
    made->resource.dispose = dispose_timeline;
    made->holders = 1;
    made->sleeps = flags & CLCUDA_QUEUE_SLEEP;
    clc_timelines *all = &context->timelines;
    clc_lock(&all->lock);
    const size_t index =
        ~all->bits ? clc_lowest_bit(~all->bits) : all->overflows++ % CLC_TIMELINE_BITS;
    made->bit = (uint64_t)1 << index;
    all->bits |= made->bit;
    clc_list_append(&all->by_bit[index], &made->among_sharers);
    clc_unlock(&all->lock);
    *timeline = made;
    return CLCUDA_OK;
}

void clc_timeline_reach(clc_timeline *timeline, uint64_t serial) {
    uint64_t known = atomic_load(&timeline->completed);
    while (known < serial && !atomic_compare_exchange_weak(&timeline->completed, &known, serial))
        continue;
}

/* ---- Parking. The caller holds the lock. ---- */

/* The timeline among `users` that follows `after`, which is NULL for the first. They go by bit, and
 * then from the newest to the oldest, so that a walk ends however many are made meanwhile. */
static clc_timeline *next_user(clc_timelines *all, uint64_t users, const clc_timeline *after) {
    clc_link *link = after && (users & after->bit) ? after->among_sharers.previous : NULL;
    const uint64_t later =
        users & all->bits & (after ? ~(after->bit | (after->bit - 1)) : UINT64_MAX);
    if (!link && later)
        link = all->by_bit[clc_lowest_bit(later)].last;
    return CLC_MEMBER(link, clc_timeline, among_sharers);
}

static clc_timeline *next_busy_user(clc_timelines *all, uint64_t users, const clc_timeline *after) {
    clc_timeline *timeline = next_user(all, users, after);
    while (timeline && !clc_timeline_is_busy(timeline))
        timeline = next_user(all, users, timeline);
    return timeline;
}

static void append(clc_timelines *all, clc_timeline *timeline, clc_resource *resource) {
    resource->serial = atomic_load(&timeline->submitted);
    resource->next = NULL;
    if (!timeline->oldest)
        clc_list_append(&all->awaited, &timeline->among_awaited);
    *(timeline->oldest ? &timeline->newest->next : &timeline->oldest) = resource;
    timeline->newest = resource;
}

/* Parks the resource on the next busy timeline that used it. False if there is none. */
static bool park(clc_timelines *all, clc_resource *resource, const clc_timeline *after) {
    clc_timeline *timeline =
        next_busy_user(all, atomic_load_explicit(&resource->users, memory_order_relaxed), after);
    if (timeline)
        append(all, timeline, resource);
    return timeline;
}

/* Passes on what the timeline is through with, and puts what is free on the list `*freed`. */
static void harvest(const clcuda_context *context, clc_timelines *all, clc_timeline *timeline,
                    clc_resource **freed) {
    if (atomic_load(&context->device->lost))
        clc_timeline_reach(timeline, atomic_load(&timeline->submitted));
    const uint64_t completed = atomic_load(&timeline->completed);
    while (timeline->oldest && timeline->oldest->serial <= completed) {
        clc_resource *resource = timeline->oldest;
        timeline->oldest = resource->next;
        if (park(all, resource, timeline))
            continue;
        atomic_fetch_sub(&all->parked, 1);
        resource->next = *freed;
        *freed = resource;
    }
    if (!timeline->oldest)
        clc_list_remove(&all->awaited, &timeline->among_awaited);
}

static bool holds_back(const clc_timeline *timeline) {
    return timeline->oldest && timeline->newest->serial > atomic_load(&timeline->completed);
}

static void check_fence(const clcuda_context *context, clc_timeline *timeline) {
    const clc_backend *backend = context->backend;
    bool passed = false;
    if (timeline->fence_serial) {
        const clcuda_status status =
            clc_watch(context, backend->event_poll(context->native, &timeline->fence, &passed));
        if (!status && !passed)
            return;
        if (!status)
            clc_timeline_reach(timeline, timeline->fence_serial);
        drop_fence(context, timeline);
    }
    if (!holds_back(timeline))
        return;
    const uint64_t serial = atomic_load(&timeline->submitted);
    if (clc_watch(context, backend->submit(timeline->native, NULL, 0, &timeline->fence)))
        return;
    timeline->fence_serial = serial;
    if (backend->needs_flushes)
        (void)backend->flush(timeline->native);
}

/* ---- Without waiting ---- */

static void dispose_all(clcuda_context *context, clc_resource *freed) {
    for (clc_resource *next; freed; freed = next) {
        next = freed->next;
        freed->dispose(context, freed);
    }
}

/* Very many timelines take turns, so that a call costs no more for each further one. */
void clc_collect(clcuda_context *context) {
    clc_timelines *all = &context->timelines;
    if (!atomic_load(&all->parked))
        return;
    clc_resource *freed = NULL;
    clc_lock(&all->lock);
    clc_link *link = all->awaited.first;
    for (size_t seen = 0; link && seen < TIMELINES_PER_COLLECTION; seen++) {
        clc_timeline *timeline = CLC_MEMBER(link, clc_timeline, among_awaited);
        clc_link *before = link->previous;
        if (holds_back(timeline) && !atomic_load(&context->device->lost))
            check_fence(context, timeline);
        harvest(context, all, timeline, &freed);
        link = timeline->oldest ? link->next : before ? before->next : all->awaited.first;
    }
    while (link && all->awaited.first != link) {
        clc_link *seen = all->awaited.first;
        clc_list_remove(&all->awaited, seen);
        clc_list_append(&all->awaited, seen);
    }
    clc_unlock(&all->lock);
    dispose_all(context, freed);
}

void clc_retire(clcuda_context *context, clc_resource *resource) {
    clc_timelines *all = &context->timelines;
    size_t parked = 0;
    if (atomic_load_explicit(&resource->users, memory_order_relaxed)) {
        clc_lock(&all->lock);
        if (park(all, resource, NULL))
            parked = atomic_fetch_add(&all->parked, 1) + 1;
        clc_unlock(&all->lock);
    }
    if (!parked)
        resource->dispose(context, resource);
    else if (parked % RETIREMENTS_PER_FENCE == 0)
        clc_collect(context);
}

clc_resource *clc_reclaim(clcuda_context *context, clc_timeline *timeline,
                          bool (*suits)(const clc_resource *resource, size_t bytes), size_t bytes) {
    clc_timelines *all = &context->timelines;
    clc_lock(&all->lock);
    clc_resource *before = NULL;
    clc_resource *found = timeline->oldest;
    /* A resource is through with the earlier timelines by now. */
    while (found &&
           (!suits(found, bytes) || next_busy_user(all, atomic_load(&found->users), timeline))) {
        before = found;
        found = found->next;
    }
    if (found) {
        *(before ? &before->next : &timeline->oldest) = found->next;
        timeline->newest = found->next ? timeline->newest : before;
        atomic_fetch_sub(&all->parked, 1);
    }
    if (!timeline->oldest)
        clc_list_remove(&all->awaited, &timeline->among_awaited);
    clc_unlock(&all->lock);
    return found;
}

/* ---- Waiting. Other threads go on meanwhile: one of them may be what a queue waits for. ---- */

/* A queue that cannot even be waited for will do no more work. */
static void settle(const clcuda_context *context, clc_timeline *timeline) {
    const uint64_t submitted = atomic_load(&timeline->submitted);
    if (clc_timeline_is_busy(timeline))
        (void)clc_wait_for_timeline(context, timeline);
    clc_timeline_reach(timeline, submitted);
}

/* Spares the queue a finish, during which a driver may let no other thread enqueue. */
void clc_timeline_await(const clcuda_context *context, clc_timeline *timeline) {
    const uint64_t submitted = atomic_load(&timeline->submitted);
    const clc_backend *backend = context->backend;
    clc_native_event marker;
    bool has_passed = false;
    if (!backend->submit(timeline->native, NULL, 0, &marker)) {
        has_passed = !clc_wait_for_event(context, &marker, timeline->sleeps);
        backend->event_destroy(context->native, &marker);
    }
    if (has_passed)
        clc_timeline_reach(timeline, submitted);
    else
        settle(context, timeline);
}

/* Calls `wait` for each of `users` that `matters`, outside the lock, and disposes of what it frees.
 */
static void wait_for_each(clcuda_context *context, uint64_t users,
                          bool (*matters)(const clc_timeline *timeline),
                          void (*wait)(const clcuda_context *context, clc_timeline *timeline)) {
    clc_timelines *all = &context->timelines;
    clc_timeline *held = NULL;
    do {
        clc_resource *freed = NULL;
        clc_lock(&all->lock);
        clc_timeline *next = held ? held : next_user(all, users, NULL);
        for (; next && (next == held || !matters(next)); next = next_user(all, users, next))
            harvest(context, all, next, &freed);
        if (next) {
            next->holders++;
            atomic_fetch_add(&next->waiters, 1);
        }
        clc_unlock(&all->lock);
        if (next) {
            wait(context, next);
            atomic_fetch_sub(&next->waiters, 1);
        }
        if (held)
            let_go(context, held);
        dispose_all(context, freed);
        held = next;
    } while (held);
}

void clc_drain(clcuda_context *context) {
    if (atomic_load(&context->timelines.parked))
        wait_for_each(context, CLC_EVERY_TIMELINE, holds_back, settle);
}

void clc_await(clcuda_context *context, const clc_resource *resource) {
    wait_for_each(context, atomic_load(&resource->users), clc_timeline_is_busy, clc_timeline_await);
}

void clc_timeline_retire(clcuda_context *context, clc_timeline *timeline, bool at_once) {
    clc_timelines *all = &context->timelines;
    if (context->backend->needs_flushes || (!at_once && clc_timeline_is_busy(timeline)))
        (void)context->backend->flush(timeline->native);
    if (at_once) {
        settle(context, timeline);
        clc_lock(&all->lock); /* whoever has it after this finds nothing to wait for */
        clc_unlock(&all->lock);
        while (atomic_load(&timeline->waiters))
            clc_thread_pause(true);
    }
    /* Even an idle one goes to the back of its own line, behind what is still parked there. */
    clc_resource *freed = NULL;
    clc_lock(&all->lock);
    append(all, timeline, &timeline->resource);
    atomic_fetch_add(&all->parked, 1);
    harvest(context, all, timeline, &freed);
    clc_unlock(&all->lock);
    dispose_all(context, freed);
    clc_collect(context);
}
