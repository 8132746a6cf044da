/* A plan is a recipe's kernels, built. Each context keeps those that it has used lately. */
#ifndef CLC_PLAN_H
#define CLC_PLAN_H

#include "core/batch.h"
#include "primitives/recipe.h"

enum { CLC_MAX_PLAN_KERNELS = 4 };

typedef struct clc_plan {
    clc_variant variant;
    size_t tile;
    size_t spans, shortest_span, longest_span; /* for the whole device, and in tiles */
    clcuda_kernel *kernels[CLC_MAX_PLAN_KERNELS];
} clc_plan;

typedef struct clc_plan_entry {
    struct clc_plan_entry *next; /* the latest used comes first */
    clc_digest key;
    clc_needs needs; /* of its recipe */
    clc_plan plan;
} clc_plan_entry;

/* A context's `primitives`. The tests read it, to learn where tiles end. */
typedef struct clc_plan_library {
    clc_attachment attachment;
    clc_tuning tuning;
    clc_mutex lock; /* guards the entries */
    clc_plan_entry *first;
} clc_plan_library;

/* A library apart from any context's, for trying shapes. Destroy it before the context. */
clcuda_status clc_plan_library_create(const clc_tuning *tuning, clc_plan_library **result);
void clc_plan_library_destroy(clc_plan_library *plans); /* may be NULL */
/* Has this thread take the algorithm's plans and its tuning from there, until it gives NULL. */
void clc_divert_plans(clc_algorithm algorithm, clc_plan_library *plans);

/* The plan lasts as long as the batch. */
clcuda_status clc_find_plan(clc_batch *batch, const clc_recipe *recipe, clc_plan *plan);

/* For a choice between recipes that builds neither. It lasts as long as the batch. */
clcuda_status clc_find_tuning(clc_batch *batch, const clc_tuning **tuning);

/* How `count` elements are shared out: never to no group. */
typedef struct clc_spans {
    size_t groups;
    uint64_t length;
} clc_spans;

clc_spans clc_plan_spans(const clc_plan *plan, size_t count);

typedef struct clc_args {
    clcuda_arg at[28];
    size_t count; /* if it is more than fit, the launch fails */
} clc_args;

void clc_args_add(clc_args *args, const clcuda_arg *more, size_t count);
#define CLC_ADD(args, ...)                                                                         \
    clc_args_add(args, (const clcuda_arg[]){__VA_ARGS__},                                          \
                 sizeof((const clcuda_arg[]){__VA_ARGS__}) / sizeof(clcuda_arg))

/* The two arguments of an INPUT or OUTPUT. */
#define CLC_PLACE(place)                                                                           \
    (place).root ? CLCUDA_ARG((place).root) : clcuda_arg_null(), CLC_U64((place).offset)
#define CLC_U32(value) clc_bits_arg(value, sizeof(uint32_t))
#define CLC_U64(value) clc_bits_arg(value, sizeof(uint64_t))

static inline clcuda_arg clc_bits_arg(uint64_t bits, size_t bytes) {
    return (clcuda_arg){CLCUDA_ARG_UNSIGNED, (uint32_t)bytes, {.bits = bits}};
}

clcuda_status clc_plan_launch(clc_batch *batch, const clc_plan *plan, const char *kernel,
                              size_t groups, const clc_args *args);
/* Runs the kernels of device/sweep.cl or serial_sweep.cl; `args` has the algorithm's own, and is
 * added to. */
clcuda_status clc_plan_sweep(clc_batch *batch, const clc_plan *plan, const char *kernel,
                             size_t count, bool needs_grand_total, clc_args *args);

#endif
