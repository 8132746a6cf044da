/* Only the calling thread talks to the driver: threads that share its locks mostly wait for them.
 * The helpers only copy, each taking the next small block, so one that wakes late delays nobody. */
#include "core/staging.h"

#include "base/size.h"
#include "core/backlog.h"
#include "os/worker.h"

#include <stdlib.h>
#include <string.h>

/* Measured on an H200 host with 16 cores. A context pins at most RING chunks and one tiny one. */
enum {
    MAX_HELPERS = 11,
    RING = 8,
    BLOCK_BYTES = 128 << 10,
    MAX_CHUNK_BLOCKS = 32,
    BYTES_PER_THREAD = 256 << 10,
    SMALLEST_READ = 1 << 20, /* below these, waking the helpers costs what they gain */
    SMALLEST_WRITE = 3 << 20,
    LARGEST_TINY = 64 << 10, /* up to here, one copy through pinned memory beats the driver's */
    ALWAYS_TINY = 4 << 10,   /* up to here, that copy costs less than asking the driver about it */
    PATIENCE = 4096          /* idle turns before a thread naps */
};

typedef struct {
    void *native, *data;
    bool refused;
} pinned_memory;

/* Blocks are numbered on from one transfer to the next. So a thread that takes a number knows that
 * the transfer which owns it is still under way. */
struct clc_staging {
    pinned_memory tiny, ring;
    clc_worker helpers[MAX_HELPERS];
    size_t helper_count, most_helpers;
    atomic_bool is_active;
    atomic_size_t next_block, allowed_blocks;
    atomic_size_t copied_blocks[RING];

    /* The transfer under way. */
    clcuda_queue *queue;
    clcuda_buffer *buffer;
    size_t device_offset;
    char *host;
    bool writes;
    size_t bytes, first_block, chunk_blocks;
};

static bool pin(const clcuda_context *context, pinned_memory *memory, size_t bytes) {
    if (!memory->data && !memory->refused &&
        context->backend->pinned_create(context->native, bytes, &memory->native, &memory->data))
        *memory = (pinned_memory){.refused = true};
    return memory->data;
}

/* Has the DMA engine move `bytes` at `offset` of the transfer from or to `pinned`. */
static clcuda_status move(const clc_staging *s, void *pinned, size_t offset, size_t bytes,
                          clcuda_event **event) {
    return clc_move_pinned(s->queue, s->buffer, s->device_offset + offset, bytes, pinned, s->writes,
                           event);
}

static clcuda_status run_tiny(const clc_staging *s) {
    if (s->writes)
        memcpy(s->tiny.data, s->host, s->bytes);
    CLC_TRY(move(s, s->tiny.data, 0, s->bytes, NULL));
    if (!s->writes)
        memcpy(s->host, s->tiny.data, s->bytes);
    return CLCUDA_OK;
}

static char *place_in_ring(const clc_staging *s, size_t block) {
    return (char *)s->ring.data + block % (RING * s->chunk_blocks) * BLOCK_BYTES;
}

/* Copies a block if one is free, and otherwise lets others run. */
static void help_once(clc_staging *s, size_t *idle_turns) {
    size_t number = atomic_load(&s->next_block);
    if (number >= atomic_load(&s->allowed_blocks)) {
        clc_thread_pause(++*idle_turns > PATIENCE);
        return;
    }
    if (!atomic_compare_exchange_weak(&s->next_block, &number, number + 1))
        return;
    const size_t block = number - s->first_block;
    char *host = s->host + block * BLOCK_BYTES;
    char *pinned = place_in_ring(s, block);
    memcpy(s->writes ? pinned : host, s->writes ? host : pinned,
           clc_smaller(BLOCK_BYTES, s->bytes - block * BLOCK_BYTES));
    atomic_fetch_add(&s->copied_blocks[block / s->chunk_blocks % RING], 1);
    *idle_turns = 0;
}

static void help(void *state) {
    clc_staging *s = state;
    for (size_t idle_turns = 0; atomic_load(&s->is_active);)
        help_once(s, &idle_turns);
}

/* Running short of threads is no error. */
static void wake_helpers(clc_staging *s) {
    const size_t wanted = clc_smaller(s->bytes / BYTES_PER_THREAD - 1, s->most_helpers);
    for (; s->helper_count < wanted; s->helper_count++) {
        s->helpers[s->helper_count] = (clc_worker)CLC_WORKER_INIT;
        if (clc_worker_start(&s->helpers[s->helper_count]))
            break;
    }
    atomic_store(&s->is_active, true);
    for (size_t i = 0; i < clc_smaller(wanted, s->helper_count); i++)
        clc_worker_post(&s->helpers[i], help, s);
}

/* How many chunks have passed each stage. */
typedef struct {
    size_t allowed, copied, issued, landed;
    clcuda_event *events[RING];
} progress;

static clcuda_status drive_dma(clc_staging *s, progress *p, size_t chunks, bool *advanced) {
    const size_t chunk_bytes = s->chunk_blocks * BLOCK_BYTES;
    if (p->issued < (s->writes ? p->copied : clc_smaller(chunks, p->copied + RING))) {
        const size_t chunk = p->issued++;
        *advanced = true;
        return move(s, place_in_ring(s, chunk * s->chunk_blocks), chunk * chunk_bytes,
                    clc_smaller(chunk_bytes, s->bytes - chunk * chunk_bytes),
                    &p->events[chunk % RING]);
    }
    if (p->landed == p->issued)
        return CLCUDA_OK;
    clcuda_event **oldest = &p->events[p->landed % RING];
    CLC_TRY(clc_event_poll(*oldest, advanced));
    if (*advanced) {
        clcuda_event_release(*oldest);
        *oldest = NULL;
        p->landed++;
    }
    return CLCUDA_OK;
}

static clcuda_status run_pieces(clc_staging *s) {
    const double start = clc_seconds();
    const size_t blocks = clc_pieces(s->bytes, BLOCK_BYTES);
    s->chunk_blocks = clc_smaller(clc_pieces(blocks, RING), MAX_CHUNK_BLOCKS);
    s->first_block = atomic_load(&s->next_block);
    const size_t chunks = clc_pieces(blocks, s->chunk_blocks);
    wake_helpers(s);
    progress p = {0};
    clcuda_status status = CLCUDA_OK;
    /* After a failure, only the copying that was already allowed goes on. */
    for (size_t idle_turns = 0;
         p.copied < p.allowed || (!status && clc_smaller(p.copied, p.landed) < chunks);) {
        bool advanced = false;
        if (!status)
            status = drive_dma(s, &p, chunks, &advanced);
        const size_t allowed = s->writes ? clc_smaller(chunks, p.landed + RING) : p.landed;
        if (allowed > p.allowed)
            atomic_store(&s->allowed_blocks,
                         s->first_block + clc_smaller(blocks, allowed * s->chunk_blocks));
        p.allowed = allowed;
        atomic_size_t *count = &s->copied_blocks[p.copied % RING];
        if (p.copied < p.allowed &&
            atomic_load(count) ==
                clc_smaller(s->chunk_blocks, blocks - p.copied * s->chunk_blocks)) {
            atomic_store(count, 0);
            p.copied++;
        } else if (!advanced) {
            help_once(s, &idle_turns);
        }
    }
    atomic_store(&s->is_active, false);
    if (status) /* no DMA may be left to touch the ring */
        clc_finish_after_failure(s->queue);
    for (size_t i = 0; i < RING; i++)
        clcuda_event_release(p.events[i]);
    if (!status && s->queue->context->is_traced)
        clc_trace_host("staging", s->writes ? "write" : "read", start, s->bytes);
    return status;
}

/* No other thread's command may come between the pieces. Earlier work is waited for first, so that
 * those threads do not wait for it too, and the helpers do not spin. If one of them has been
 * quicker, the transfer is left to the driver. */
static clcuda_status run_large(clc_staging *s, clcuda_event **event, bool *done) {
    CLC_TRY(clc_queue_submit(s->queue, &(clc_submission){.blocking = true}));
    *done = clc_queue_reserve(s->queue);
    if (!*done)
        return CLCUDA_OK;
    clcuda_event *start = NULL;
    clcuda_status status =
        event ? clc_queue_submit(s->queue, &(clc_submission){.event = &start}) : CLCUDA_OK;
    if (!status)
        status = run_pieces(s);
    status = clc_queue_close_span(s->queue, status, start, event);
    clc_queue_unreserve(s->queue);
    return status;
}

static bool is_pinned(clcuda_context *context, const void *host, size_t bytes) {
    return clc_is_in_host_buffer(context, host) ||
           (bytes > ALWAYS_TINY && context->backend->is_pinned &&
            context->backend->is_pinned(context->native, host));
}

static clc_staging *open_staging(clcuda_context *context) {
    if (!context->staging && (context->staging = calloc(1, sizeof *context->staging)) != NULL) {
        const size_t cores = clc_usable_cores();
        context->staging->most_helpers = clc_smaller(cores - cores / 4 - 1, MAX_HELPERS);
    }
    return context->staging;
}

/* Against a copy that blocks in NVIDIA's OpenCL, staging 1 MiB has 0.89 times the speed. */
static size_t smallest_staged(const clcuda_context *context, bool writes) {
    if (writes)
        return SMALLEST_WRITE;
    return context->backend->has_blocking_copies ? 2 * SMALLEST_READ : SMALLEST_READ;
}

/* An _async transfer may wait for the queue, but not for what may hang on the caller's next step.
 */
static bool may_wait_unasked(const clcuda_queue *queue) {
    return !queue->recording && !queue->is_shared && !clc_queue_holds_back(queue) &&
           !(queue->follows_foreign && clc_timeline_is_busy(queue->timeline));
}

clcuda_status clc_staged_copy(clcuda_queue *queue, clcuda_buffer *buffer, const clc_copy *copy,
                              bool blocking, clcuda_event **event, bool *done) {
    clcuda_context *context = queue->context;
    const bool writes = copy->from.host;
    const size_t bytes = copy->width;
    const bool is_tiny = blocking && bytes <= LARGEST_TINY && context->backend->bounces_tiny_copies;
    if (!context->stages || !bytes || copy->height > 1 ||
        (!is_tiny && bytes < smallest_staged(context, writes)) ||
        (!blocking && !may_wait_unasked(queue)))
        return CLCUDA_OK;
    const clc_copy_side *side = writes ? &copy->from : &copy->to;
    char *host = (char *)side->host + side->offset;
    /* Another thread's transfer may be waiting for its queue, so this one does not wait for it. */
    if (is_pinned(context, host, bytes) || atomic_exchange(&context->staging_busy, true))
        return CLCUDA_OK;
    clc_staging *s = open_staging(context);
    clcuda_status status = CLCUDA_OK;
    *done = s && (is_tiny ? pin(context, &s->tiny, LARGEST_TINY)
                          : pin(context, &s->ring, (size_t)RING * MAX_CHUNK_BLOCKS * BLOCK_BYTES));
    if (*done) {
        s->queue = queue;
        s->buffer = buffer;
        s->device_offset = writes ? copy->to.offset : copy->from.offset;
        s->host = host;
        s->writes = writes;
        s->bytes = bytes;
        status = is_tiny ? run_tiny(s) : run_large(s, event, done);
    }
    atomic_store(&context->staging_busy, false);
    return status;
}

void clc_staging_destroy(clcuda_context *context) {
    clc_staging *s = context->staging;
    if (!s)
        return;
    for (size_t i = 0; i < s->helper_count; i++)
        clc_worker_stop(&s->helpers[i]);
    if (s->tiny.data)
        context->backend->pinned_destroy(context->native, s->tiny.native, s->tiny.data);
    if (s->ring.data)
        context->backend->pinned_destroy(context->native, s->ring.native, s->ring.data);
    free(s);
}
