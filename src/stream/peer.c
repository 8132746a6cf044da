/* Copies from one context's memory straight to another's. */
#include "stream/stream.h"

static bool is_same_context(const clc_stream_context *a, const clc_stream_context *b) {
    return a->ordinal == b->ordinal && a->handle == b->handle;
}

/* Access is never taken back, since other code may be counting on it too. Where it is lost with the
 * peer's context, the driver still copies, through the host. */
bool clc_stream_reach_peer(void *native, void *other) {
    clc_stream_context *context = native;
    const clc_stream_context *peer = other;
    const clc_stream_driver *driver = context->driver;
    const uint64_t bit = peer->ordinal < 64 ? (uint64_t)1 << peer->ordinal : 0;
    if (peer->ordinal == context->ordinal || (atomic_load(&context->peers) & bit))
        return true;
    int can = 0;
    int code = driver->calls.can_access_peer(&can, context->device, peer->device);
    if (!code && can)
        CLC_IN_CONTEXT(context, code, driver->enable_peer(peer));
    (void)clc_stream_check(driver, code, "reaching another device");
    const bool reaches = can && (!code || code == CLC_RESULT_PEER_ALREADY_ENABLED);
    atomic_fetch_or(&context->peers, reaches ? bit : 0);
    return reaches;
}

int clc_stream_copy_peer(const clc_stream_queue *queue, const clc_copy *copy) {
    const clc_stream_context *context = queue->context;
    const uintptr_t from = copy->from.memory + copy->from.offset;
    const uintptr_t to = copy->to.memory + copy->to.offset;
    if (is_same_context(context, copy->peer))
        return context->driver->calls.copy_within(to, from, copy->width, queue->stream);
    return context->driver->copy_peer(to, context, from, copy->peer, copy->width, queue->stream);
}
