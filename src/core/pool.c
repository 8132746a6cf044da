#include "core/handles.h"
#include "os/library.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SMALLEST_BITS = 8, STEP_BITS = 4, DEFAULT_SHARE = 16 };

static clc_mutex contexts_lock = CLC_MUTEX_INIT; /* guards the list, and each pool's visitors */
static clc_condition visit_ended = CLC_CONDITION_INIT;
static clc_list contexts;

static uint64_t held_bytes(const clcuda_pool_stats *stats) {
    return stats->used_bytes + stats->pending_bytes + stats->idle_bytes;
}

/* Rounds `*bytes` up to its shelf's size. NULL if the pool would not keep such a block. */
static clc_shelf *shelf_for(clcuda_context *context, size_t *bytes, unsigned flags) {
    const size_t last = (*bytes - 1) | (((size_t)1 << SMALLEST_BITS) - 1);
    const unsigned top_bit = clc_highest_bit(last);
    const unsigned shift = top_bit - STEP_BITS;
    const size_t rounded = ((last >> shift) + 1) << shift;
    const size_t step =
        (size_t)(top_bit + 1 - SMALLEST_BITS) * CLC_POOL_STEPS + (last >> shift) % CLC_POOL_STEPS;
    if (rounded > context->pool.stats.limit_bytes || rounded > clc_info(context)->max_allocation ||
        3 * step + flags >= CLC_POOL_SHELVES)
        return NULL;
    *bytes = rounded;
    return &context->pool.shelves[3 * step + flags];
}

static clc_block *take_from(clc_pool *pool, clc_shelf *shelf) {
    clc_block *block = shelf->top;
    shelf->top = (clc_block *)block->resource.next;
    pool->stats.idle_bytes -= block->bytes;
    return block;
}

static void free_block(const clcuda_context *context, clc_block *block) {
    context->backend->memory_destroy(context->native, block->memory);
    free(block);
}

/* Frees idle blocks, of the sizes asked for longest ago first. Freeing may wait for the device, so
 * it happens outside the lock. */
static void trim(clcuda_context *context, bool to_nothing) {
    clc_pool *pool = &context->pool;
    for (;;) {
        clc_shelf *oldest = NULL;
        clc_lock(&pool->lock);
        const bool too_full = pool->stats.idle_bytes > (to_nothing ? 0 : pool->stats.limit_bytes);
        for (clc_shelf *shelf = pool->shelves; too_full && shelf < pool->shelves + CLC_POOL_SHELVES;
             shelf++)
            if (shelf->top && (!oldest || shelf->last_use < oldest->last_use))
                oldest = shelf;
        clc_block *block = oldest ? take_from(pool, oldest) : NULL;
        clc_unlock(&pool->lock);
        if (!block)
            return;
        free_block(context, block);
    }
}

/* Takes a free block, whose bytes `*counted` has counted so far. */
static void give_back(clcuda_context *context, clc_block *block, uint64_t *counted) {
    clc_pool *pool = &context->pool;
    clc_shelf *shelf = atomic_load(&block->is_shared) ? NULL : block->shelf;
    clc_lock(&pool->lock);
    *counted -= block->bytes;
    if (shelf) {
        atomic_store_explicit(&block->resource.users, 0, memory_order_relaxed);
        block->resource.next = (clc_resource *)shelf->top;
        shelf->top = block;
        pool->stats.idle_bytes += block->bytes;
    }
    const bool too_full = pool->stats.idle_bytes > pool->stats.limit_bytes;
    clc_unlock(&pool->lock);
    if (!shelf)
        free_block(context, block);
    if (too_full)
        trim(context, false);
}

static void dispose(clcuda_context *context, clc_resource *resource) {
    give_back(context, (clc_block *)resource, &context->pool.stats.pending_bytes);
}

void clc_block_release(clcuda_context *context, clc_block *block) {
    clcuda_pool_stats *stats = &context->pool.stats;
    if (!atomic_load_explicit(&block->resource.users, memory_order_relaxed)) {
        give_back(context, block, &stats->used_bytes);
        return;
    }
    clc_lock(&context->pool.lock);
    stats->used_bytes -= block->bytes;
    stats->pending_bytes += block->bytes;
    clc_unlock(&context->pool.lock);
    clc_retire(context, &block->resource);
}

void clc_pool_make_room(clcuda_context *context) {
    clc_drain(context);
    clc_lock(&contexts_lock);
    for (clc_link *link = contexts.first; link; link = link->next) {
        clcuda_context *other = CLC_MEMBER(link, clcuda_context, pool.among_contexts);
        if (other->device != context->device)
            continue;
        other->pool.visitors++;
        clc_unlock(&contexts_lock);
        clc_drain(other);
        trim(other, true);
        clc_lock(&contexts_lock);
        other->pool.visitors--;
        clc_condition_wake_all(&visit_ended);
    }
    clc_unlock(&contexts_lock);
}

/* OpenCL drivers allocate on first use, and would accept any total until then. */
static clcuda_status allocate(clcuda_context *context, unsigned flags,
                              const clcuda_image_info *image, clc_block *block) {
    clc_pool *pool = &context->pool;
    clc_lock(&pool->lock);
    const uint64_t before = held_bytes(&pool->stats);
    pool->stats.used_bytes += block->bytes;
    clc_unlock(&pool->lock);
    const clcuda_status status =
        before + block->bytes > clc_info(context)->global_memory
            ? CLC_FAIL(CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY, "they do not fit")
            : context->backend->memory_create(context->native, block->bytes, flags, image,
                                              &block->memory);
    clc_lock(&pool->lock);
    pool->stats.used_bytes -= status ? block->bytes : 0;
    pool->stats.misses += !status;
    clc_unlock(&pool->lock);
    if (status != CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY)
        return clc_watch(context, status);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(status, fault->native_code,
                           "cannot allocate %zu bytes on '%s', where this context holds %" PRIu64
                           " of %" PRIu64 " bytes: %s",
                           block->bytes, clc_info(context)->name, before,
                           clc_info(context)->global_memory, fault->message);
}

/* Sets the size and shelf that `wanted` should have, and returns an idle block like it, or NULL. */
static clc_block *reuse(clcuda_context *context, unsigned flags, clc_block *wanted,
                        bool *backed_up) {
    clc_pool *pool = &context->pool;
    clc_block *block = NULL;
    clc_lock(&pool->lock);
    clc_shelf *shelf = wanted->shelf = shelf_for(context, &wanted->bytes, flags);
    if (shelf)
        shelf->last_use = pool->stats.hits + pool->stats.misses;
    if (shelf && shelf->top) {
        block = take_from(pool, shelf);
        pool->stats.used_bytes += block->bytes;
        pool->stats.hits++;
    }
    *backed_up = shelf && pool->stats.pending_bytes > pool->stats.limit_bytes;
    clc_unlock(&pool->lock);
    return block;
}

/* A host that runs far ahead of the device waits here, once a pool's worth of memory is pending. */
static clc_block *find_idle(clcuda_context *context, unsigned flags, clc_block *wanted) {
    bool backed_up = false;
    clc_block *block = reuse(context, flags, wanted, &backed_up);
    if (block)
        return block;
    clc_collect(context);
    block = reuse(context, flags, wanted, &backed_up);
    if (block || !backed_up)
        return block;
    clc_drain(context);
    return reuse(context, flags, wanted, &backed_up);
}

clcuda_status clc_require_allocatable(const clcuda_context *context, size_t bytes) {
    const clcuda_device_info *info = clc_info(context);
    if (bytes <= info->max_allocation)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY,
                    "cannot allocate %zu bytes: the largest buffer on '%s' has %" PRIu64 " bytes",
                    bytes, info->name, info->max_allocation);
}

clcuda_status clc_block_create(clcuda_context *context, size_t bytes, unsigned flags,
                               const clcuda_image_info *image, clc_block **block) {
    CLC_TRY(clc_require_allocatable(context, bytes));
    clc_block wanted = {.resource.dispose = dispose, .bytes = bytes, .is_plain = !image && !flags};
    if (image)
        clc_collect(context);
    else if ((*block = find_idle(context, flags, &wanted)) != NULL)
        return CLCUDA_OK;
    clc_block *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    *made = wanted;
    clcuda_status status = allocate(context, flags, image, made);
    if (status == CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY) {
        clc_pool_make_room(context);
        made->bytes = bytes;
        made->shelf = NULL;
        status = allocate(context, flags, image, made);
    }
    if (status)
        free(made);
    else
        *block = made;
    return status;
}

static bool is_plain_block_of(const clc_resource *resource, size_t bytes) {
    const clc_block *block = (const clc_block *)resource;
    return resource->dispose == dispose && block->is_plain && block->bytes == bytes &&
           !atomic_load(&block->is_shared);
}

clc_block *clc_block_reclaim(clcuda_context *context, size_t bytes, clc_timeline *timeline) {
    clc_pool *pool = &context->pool;
    clc_lock(&pool->lock);
    (void)shelf_for(context, &bytes, CLCUDA_BUFFER_READ_WRITE);
    clc_unlock(&pool->lock);
    clc_block *block = (clc_block *)clc_reclaim(context, timeline, is_plain_block_of, bytes);
    if (!block)
        return NULL;
    clc_lock(&pool->lock);
    pool->stats.pending_bytes -= block->bytes;
    pool->stats.used_bytes += block->bytes;
    pool->stats.hits++;
    clc_unlock(&pool->lock);
    return block;
}

void clc_pool_open(clcuda_context *context) {
    clc_mutex_init(&context->pool.lock);
    /* These tools hold an access against the size that the driver was asked for. */
    const bool is_watched =
        clc_library_is_loaded(CLC_SANITIZER_FILE) || clc_library_is_loaded(CLC_OCLGRIND_FILE);
    if (clc_environment("CLCUDA_POOL") ? clc_switched_on("CLCUDA_POOL") : !is_watched)
        context->pool.stats.limit_bytes = clc_info(context)->global_memory / DEFAULT_SHARE;
    clc_lock(&contexts_lock);
    clc_list_append(&contexts, &context->pool.among_contexts);
    clc_unlock(&contexts_lock);
}

void clc_pool_close(clcuda_context *context) {
    clc_lock(&contexts_lock);
    while (context->pool.visitors)
        clc_condition_wait(&visit_ended, &contexts_lock);
    clc_list_remove(&contexts, &context->pool.among_contexts);
    clc_unlock(&contexts_lock);
    trim(context, true);
    clc_mutex_destroy(&context->pool.lock);
}

clcuda_status clcuda_context_set_pool_limit(clcuda_context *context, uint64_t bytes) {
    CLC_TRY(CLC_REPORT(clc_require(context, "context")));
    clc_lock(&context->pool.lock);
    context->pool.stats.limit_bytes = bytes;
    clc_unlock(&context->pool.lock);
    trim(context, false);
    return CLCUDA_OK;
}

clcuda_status clcuda_context_trim_pool(clcuda_context *context) {
    CLC_TRY(CLC_REPORT(clc_require(context, "context")));
    clc_drain(context);
    trim(context, true);
    return CLCUDA_OK;
}

/* The bytes of all pools on the device, with shared buffers among the used ones. */
static clcuda_pool_stats add_up_pools(const clcuda_device *device) {
    clcuda_pool_stats sum = {0};
    clc_lock(&contexts_lock);
    for (clc_link *link = contexts.first; link; link = link->next) {
        clcuda_context *context = CLC_MEMBER(link, clcuda_context, pool.among_contexts);
        if (context->device != device)
            continue;
        clc_lock(&context->pool.lock);
        sum.used_bytes += context->pool.stats.used_bytes + context->pool.shared_bytes;
        sum.pending_bytes += context->pool.stats.pending_bytes;
        sum.idle_bytes += context->pool.stats.idle_bytes;
        clc_unlock(&context->pool.lock);
    }
    clc_unlock(&contexts_lock);
    return sum;
}

static clcuda_status count_free_memory(clcuda_context *context, uint64_t *bytes) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_device(context));
    clc_collect(context);
    const uint64_t total = clc_info(context)->global_memory;
    const clcuda_pool_stats pools = add_up_pools(context->device);
    uint64_t outside = total > held_bytes(&pools) ? total - held_bytes(&pools) : 0;
    if (context->backend->count_free_memory)
        CLC_TRY(clc_watch(context, context->backend->count_free_memory(context->native, &outside)));
    *bytes = outside + pools.idle_bytes < total ? outside + pools.idle_bytes : total;
    return CLCUDA_OK;
}

clcuda_status clcuda_context_memory(clcuda_context *context, uint64_t *free_bytes,
                                    uint64_t *total_bytes) {
    uint64_t found = 0;
    const clcuda_status status = CLC_REPORT(count_free_memory(context, &found));
    if (free_bytes)
        *free_bytes = found;
    if (total_bytes)
        *total_bytes = status ? 0 : clc_info(context)->global_memory;
    return status;
}

clcuda_pool_stats clcuda_context_pool_stats(clcuda_context *context) {
    clcuda_pool_stats stats = {0};
    if (!CLC_PRESENT(context))
        return stats;
    clc_lock(&context->pool.lock);
    stats = context->pool.stats;
    clc_unlock(&context->pool.lock);
    return stats;
}
