#include "core/bridge.h"

#include "base/size.h"

#include <stdlib.h>

/* A chunk takes some 160 microseconds on PCIe 5, beside which the calls for it are little. */
enum { RING = 4, READS_AHEAD = 2, LARGEST_CHUNK = 8 << 20, SMALLEST_CHUNK = 512 << 10, CHUNKS = 8 };

/* Locking memory takes longer than copying it, so rings are kept. */
typedef struct {
    clc_link among_idle;
    const clcuda_context *owner, *guest; /* the first has allocated it */
    void *data, *for_owner, *for_guest;
    bool is_locked_for_guest;
} bridge;

static clc_mutex lock = CLC_MUTEX_INIT; /* guards the list, and keeps its contexts from ending */
static clc_list idle;

static bridge *take_idle(const clcuda_context *owner, const clcuda_context *guest) {
    bridge *found = NULL;
    clc_lock(&lock);
    for (clc_link *link = idle.first; link && !found; link = link->next) {
        bridge *b = CLC_MEMBER(link, bridge, among_idle);
        found = b->owner == owner && b->guest == guest ? b : NULL;
    }
    if (found)
        clc_list_remove(&idle, &found->among_idle);
    clc_unlock(&lock);
    return found;
}

/* A guest that cannot lock the memory takes it for ordinary, and stages its transfers. */
static clcuda_status open_bridge(const clcuda_context *owner, const clcuda_context *guest,
                                 bridge **result) {
    const size_t bytes = (size_t)RING * LARGEST_CHUNK;
    if ((*result = take_idle(owner, guest)) != NULL)
        return CLCUDA_OK;
    bridge *b = malloc(sizeof *b);
    if (!b)
        return CLC_NO_MEMORY();
    *b = (bridge){.owner = owner, .guest = guest};
    const clcuda_status status =
        owner->backend->pinned_create(owner->native, bytes, &b->for_owner, &b->data);
    if (status) {
        free(b);
        return clc_watch(owner, status);
    }
    b->is_locked_for_guest = guest->backend->locks_any_memory &&
                             guest->backend->id != owner->backend->id &&
                             !guest->backend->pin(guest->native, b->data, bytes, &b->for_guest);
    *result = b;
    return CLCUDA_OK;
}

void clc_close_bridges(const clcuda_context *context) {
    clc_lock(&lock);
    for (clc_link *link = idle.first; link;) {
        bridge *b = CLC_MEMBER(link, bridge, among_idle);
        link = link->next;
        if (b->owner != context && b->guest != context)
            continue;
        clc_list_remove(&idle, &b->among_idle);
        if (b->is_locked_for_guest)
            b->guest->backend->unpin(b->guest->native, b->for_guest, b->data);
        b->owner->backend->pinned_destroy(b->owner->native, b->for_owner, b->data);
        free(b);
    }
    clc_unlock(&lock);
}

/* One device's half of the work. */
typedef struct {
    clc_bridge_end end;
    bool writes, is_locked;
    clcuda_event *events[RING];
} side;

static clcuda_status start_chunk(side *s, char *host, size_t offset, size_t bytes, size_t slot) {
    const clc_bridge_end *end = &s->end;
    const size_t at = end->offset + offset;
    if (s->is_locked)
        CLC_TRY(clc_move_pinned(end->queue, end->buffer, end->buffer->offset + at, bytes, host,
                                s->writes, &s->events[slot]));
    else if (s->writes)
        CLC_TRY(
            clc_buffer_write(end->buffer, end->queue, at, bytes, host, false, &s->events[slot]));
    else
        CLC_TRY(clc_buffer_read(end->buffer, end->queue, at, bytes, host, false, &s->events[slot]));
    return clc_queue_flush(end->queue);
}

static clcuda_status end_chunk(side *s, size_t slot) {
    if (!s->events[slot])
        return CLCUDA_OK;
    CLC_TRY(clc_event_wait(s->events[slot]));
    clcuda_event_release(s->events[slot]);
    s->events[slot] = NULL;
    return CLCUDA_OK;
}

static clcuda_status pump(char *ring, side *from, side *to, size_t bytes) {
    const size_t chunk_bytes = clc_smaller(
        clc_pieces(clc_pieces(bytes, CHUNKS), SMALLEST_CHUNK) * SMALLEST_CHUNK, LARGEST_CHUNK);
    const size_t chunks = clc_pieces(bytes, chunk_bytes);
    for (size_t read = 0, written = 0; written < chunks;) {
        const bool reads = read < chunks && read <= written + READS_AHEAD - 1;
        const size_t chunk = reads ? read++ : written++;
        const size_t slot = chunk % RING;
        CLC_TRY(end_chunk(reads ? to : from, slot));
        CLC_TRY(start_chunk(reads ? from : to, ring + slot * chunk_bytes, chunk * chunk_bytes,
                            clc_smaller(chunk_bytes, bytes - chunk * chunk_bytes), slot));
    }
    for (size_t slot = 0; slot < RING; slot++)
        CLC_TRY(end_chunk(to, slot));
    return CLCUDA_OK;
}

static void clean_up(const side *s, clcuda_status status) {
    if (status) /* nothing may be left to touch the ring */
        clc_finish_after_failure(s->end.queue);
    for (size_t slot = 0; slot < RING; slot++)
        clcuda_event_release(s->events[slot]);
}

/* How much a context stands to lose as the guest. */
static int need_to_own(const clcuda_context *context) {
    return clc_info(context)->type == CLCUDA_DEVICE_CPU ? 0
           : context->backend->locks_any_memory         ? 1
                                                        : 2;
}

clcuda_status clc_bridge_copy(clc_bridge_end from, clc_bridge_end to, size_t bytes) {
    const clcuda_context *source = from.queue->context;
    const clcuda_context *target = to.queue->context;
    const bool source_owns = need_to_own(source) > need_to_own(target);
    bridge *b = NULL;
    CLC_TRY(open_bridge(source_owns ? source : target, source_owns ? target : source, &b));
    /* Such a driver's page-locked memory serves all its devices. */
    const bool serves_both = b->is_locked_for_guest || (source->backend->locks_any_memory &&
                                                        source->backend->id == target->backend->id);
    side reading = {from, .is_locked = source_owns || serves_both};
    side writing = {to, .writes = true, .is_locked = !source_owns || serves_both};
    const clcuda_status status = pump(b->data, &reading, &writing, bytes);
    const clc_fault cause = *clc_pending_fault();
    clean_up(&reading, status);
    clean_up(&writing, status);
    *clc_pending_fault() = cause;
    clc_lock(&lock);
    clc_list_append(&idle, &b->among_idle);
    clc_unlock(&lock);
    return status;
}
