/* Device memory, and the pool that keeps released blocks for the next buffer of their size. A block
 * gets here through clc_retire, so no work can still touch it. */
#ifndef CLC_POOL_H
#define CLC_POOL_H

#include "core/timeline.h"

/* Sizes round up to one of 16 steps between powers of two, from 256 bytes to 2^40. OpenCL fixes
 * access flags at allocation, so each of the three has its own shelves. */
enum { CLC_POOL_STEPS = 16, CLC_POOL_SHELVES = 3 * CLC_POOL_STEPS * 34 };

typedef struct clc_block {
    clc_resource resource;
    clc_memory memory;
    size_t bytes;
    bool is_plain;            /* neither an image nor restricted by access flags */
    bool is_lent;             /* its owner may free it once the last release has returned */
    atomic_bool takes_views;  /* the back end has prepared it for them */
    atomic_bool is_shared;    /* other code may still be using it, so it is never handed on */
    const clc_shared *shared; /* NULL unless it is from clcuda_buffer_create_shared */
    /* NULL, unless the pool did not allocate it. Then this takes the place of clc_block_release. */
    void (*release_foreign)(clcuda_context *context, struct clc_block *block);
    struct clc_shelf *shelf; /* NULL if it bypasses the pool */
} clc_block;

typedef struct clc_shelf {
    clc_block *top;
    uint64_t last_use;
} clc_shelf;

typedef struct clc_pool {
    clc_mutex lock; /* guards the stats and the shelves */
    clcuda_pool_stats stats;
    clc_shelf shelves[CLC_POOL_SHELVES];
    atomic_size_t shared_bytes; /* of shared buffers, which take memory beside the pool's */
    clc_link among_contexts;
    size_t visitors; /* threads that are making room here, and hold no reference */
} clc_pool;

void clc_pool_open(clcuda_context *context);
void clc_pool_close(clcuda_context *context); /* after the last drain */
/* Frees all that the context's device holds without need, in every context's pool. */
void clc_pool_make_room(clcuda_context *context);

/* Fails if no buffer on the device can be that large. */
clcuda_status clc_require_allocatable(const clcuda_context *context, size_t bytes);
/* `image` is NULL for a buffer. */
clcuda_status clc_block_create(clcuda_context *context, size_t bytes, unsigned flags,
                               const clcuda_image_info *image, clc_block **block);
/* A released block of that size that only work on `timeline` still has, or NULL. Later work there
 * runs after it, so a loop of calls that each need scratch memory makes do with one block. */
clc_block *clc_block_reclaim(clcuda_context *context, size_t bytes, clc_timeline *timeline);
void clc_block_release(clcuda_context *context, clc_block *block);

#endif
