#include "core/handles.h"

#include <stdlib.h>

/* A program that only releases still gets a fence this often. */
enum { RETIREMENTS_PER_FENCE = 32 };

static void drop_fence(const clcuda_context *context, clc_timeline *timeline) {
    if (timeline->fence_serial)
        context->backend->event_destroy(context->native, &timeline->fence);
    timeline->fence_serial = 0;
}

static void dispose_timeline(clcuda_context *context, clc_resource *resource) {
    clc_timeline *timeline = (clc_timeline *)resource;
    clc_lock(&context->timelines.lock);
    clc_timeline **link = &context->timelines.first;
    while (*link != timeline)
        link = &(*link)->next;
    *link = timeline->next;
    clc_unlock(&context->timelines.lock);
    drop_fence(context, timeline);
    if (timeline->track)
        clc_track_close(timeline->track);
    context->backend->queue_destroy(timeline->native);
    free(timeline);
}

clcuda_status clc_timeline_create(clcuda_context *context, const clc_foreign *foreign, bool *timing,
                                  clc_timeline **timeline) {
    clc_timeline *made = calloc(1, sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    const clcuda_status status = clc_watch(
        context, context->backend->queue_create(context->native, foreign, timing, &made->native));
    if (status) {
        free(made);
        return status;
    }
    if (context->is_traced)
        made->track = clc_track_open(context->backend, clc_info(context), context->native,
                                     made->native, *timing);
    made->resource.dispose = dispose_timeline;
    clc_lock(&context->timelines.lock);
    uint64_t taken = 0;
    clc_timeline **link = &context->timelines.first;
    for (; *link; link = &(*link)->next)
        taken |= (*link)->bit;
    made->id = ++context->timelines.last_id;
    made->bit = ~taken ? ~taken & (taken + 1) : (uint64_t)1 << made->id % 64;
    *link = made;
    clc_unlock(&context->timelines.lock);
    *timeline = made;
    return CLCUDA_OK;
}

void clc_timeline_reach(clc_timeline *timeline, uint64_t serial) {
    uint64_t known = atomic_load(&timeline->completed);
    while (known < serial && !atomic_compare_exchange_weak(&timeline->completed, &known, serial))
        continue;
}

static void append(clc_timeline *timeline, clc_resource *resource, uint64_t serial) {
    resource->timeline_id = timeline->id;
    resource->serial = serial;
    resource->next = NULL;
    *(timeline->oldest ? &timeline->newest->next : &timeline->oldest) = resource;
    timeline->newest = resource;
}

/* Parks the resource on the next busy timeline that used it. False if there is none. */
static bool park(clc_timelines *all, clc_resource *resource) {
    const uint64_t users = atomic_load_explicit(&resource->users, memory_order_relaxed);
    for (clc_timeline *timeline = all->first; timeline; timeline = timeline->next) {
        if (timeline->id <= resource->timeline_id || !(users & timeline->bit))
            continue;
        const uint64_t submitted = atomic_load(&timeline->submitted);
        if (submitted > atomic_load(&timeline->completed)) {
            append(timeline, resource, submitted);
            return true;
        }
    }
    return false;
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
    if (timeline->newest->serial <= atomic_load(&timeline->completed))
        return;
    const uint64_t serial = atomic_load(&timeline->submitted);
    if (!clc_watch(context, backend->submit(timeline->native, NULL, 0, &timeline->fence))) {
        timeline->fence_serial = serial;
        (void)backend->flush(timeline->native);
    }
}

/* A queue that cannot even be waited for will do no more work. */
static void settle(const clcuda_context *context, clc_timeline *timeline) {
    const uint64_t submitted = atomic_load(&timeline->submitted);
    if (submitted > atomic_load(&timeline->completed))
        (void)clc_watch(context, context->backend->finish(timeline->native));
    clc_timeline_reach(timeline, submitted);
}

static void update(const clcuda_context *context, clc_timeline *timeline, bool wait) {
    const uint64_t submitted = atomic_load(&timeline->submitted);
    if (timeline->newest->serial <= atomic_load(&timeline->completed))
        return;
    if (wait)
        settle(context, timeline);
    else if (!atomic_load(&context->device->lost))
        check_fence(context, timeline);
    if (atomic_load(&context->device->lost))
        clc_timeline_reach(timeline, submitted);
}

static void sweep(clcuda_context *context, bool wait) {
    clc_timelines *all = &context->timelines;
    if (!atomic_load(&all->parked))
        return;
    clc_resource *freed = NULL;
    clc_lock(&all->lock);
    for (clc_timeline *timeline = all->first; timeline; timeline = timeline->next) {
        if (timeline->oldest)
            update(context, timeline, wait);
        const uint64_t completed = atomic_load(&timeline->completed);
        while (timeline->oldest && timeline->oldest->serial <= completed) {
            clc_resource *resource = timeline->oldest;
            timeline->oldest = resource->next;
            if (park(all, resource))
                continue;
            atomic_fetch_sub(&all->parked, 1);
            resource->next = freed;
            freed = resource;
        }
    }
    clc_unlock(&all->lock);
    for (clc_resource *next; freed; freed = next) {
        next = freed->next;
        freed->dispose(context, freed);
    }
}

void clc_collect(clcuda_context *context) {
    sweep(context, false);
}

void clc_drain(clcuda_context *context) {
    sweep(context, true);
}

void clc_retire(clcuda_context *context, clc_resource *resource) {
    clc_timelines *all = &context->timelines;
    size_t parked = 0;
    resource->timeline_id = 0;
    if (atomic_load_explicit(&resource->users, memory_order_relaxed)) {
        clc_lock(&all->lock);
        if (park(all, resource))
            parked = atomic_fetch_add(&all->parked, 1) + 1;
        clc_unlock(&all->lock);
    }
    if (!parked)
        resource->dispose(context, resource);
    else if (parked % RETIREMENTS_PER_FENCE == 0)
        clc_collect(context);
}

/* Puts a marker on the first busy timeline after `*id` that is among `users`, and moves `*id`
 * there. False if there is none. */
static bool mark_next(clcuda_context *context, uint64_t users, uint64_t *id,
                      clc_native_event *marker) {
    const clc_backend *backend = context->backend;
    bool is_marked = false;
    clc_lock(&context->timelines.lock);
    for (clc_timeline *line = context->timelines.first; line && !is_marked; line = line->next) {
        if (line->id <= *id || !(users & line->bit) ||
            atomic_load(&line->submitted) <= atomic_load(&line->completed))
            continue;
        *id = line->id;
        is_marked = !backend->submit(line->native, NULL, 0, marker);
        if (is_marked && backend->flush(line->native)) {
            backend->event_destroy(context->native, marker);
            is_marked = false;
        }
        if (!is_marked)
            settle(context, line);
    }
    clc_unlock(&context->timelines.lock);
    marker->queue = NULL; /* which may go now */
    return is_marked;
}

/* Other threads go on meanwhile: one of them may be what the queue is waiting for. */
void clc_await(clcuda_context *context, const clc_resource *resource) {
    clc_native_event marker;
    for (uint64_t id = 0; mark_next(context, atomic_load(&resource->users), &id, &marker);) {
        (void)clc_watch(context, context->backend->event_wait(context->native, &marker));
        context->backend->event_destroy(context->native, &marker);
    }
}

clc_resource *clc_reclaim(clcuda_context *context, const clc_timeline *timeline,
                          bool (*suits)(const clc_resource *resource, size_t bytes), size_t bytes) {
    clc_timelines *all = &context->timelines;
    clc_lock(&all->lock);
    clc_timeline *line = all->first;
    while (line != timeline)
        line = line->next;
    uint64_t later = 0; /* a resource is through with the earlier ones by now */
    for (const clc_timeline *other = line->next; other; other = other->next)
        later |= other->bit;
    clc_resource *before = NULL;
    clc_resource *found = line->oldest;
    while (found && ((atomic_load(&found->users) & later) || !suits(found, bytes))) {
        before = found;
        found = found->next;
    }
    if (found) {
        *(before ? &before->next : &line->oldest) = found->next;
        line->newest = found->next ? line->newest : before;
        atomic_fetch_sub(&all->parked, 1);
    }
    clc_unlock(&all->lock);
    return found;
}

void clc_timeline_retire(clcuda_context *context, clc_timeline *timeline, bool at_once) {
    /* Even an idle one goes to the back of its own line, behind what is still parked there. */
    clc_timelines *all = &context->timelines;
    (void)context->backend->flush(timeline->native);
    if (at_once)
        settle(context, timeline);
    clc_lock(&all->lock);
    append(timeline, &timeline->resource, atomic_load(&timeline->submitted));
    atomic_fetch_add(&all->parked, 1);
    clc_unlock(&all->lock);
    clc_collect(context);
}
