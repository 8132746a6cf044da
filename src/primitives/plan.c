#include "primitives/plan.h"

#include "base/size.h"
#include "primitives/remembered.h"

#include <stdlib.h>
#include <string.h>

/* Bounds the memory of a program that keeps making up new expressions. */
enum { MOST_PLANS = 128 };

typedef clc_plan_entry entry;
typedef clc_plan_library library;

static void release_kernels(const clc_plan *plan) {
    for (size_t i = 0; i < CLC_MAX_PLAN_KERNELS; i++)
        clcuda_kernel_release(plan->kernels[i]);
}

static void free_entries(entry *first) {
    for (entry *next; first; first = next) {
        next = first->next;
        release_kernels(&first->plan);
        free(first);
    }
}

void clc_plan_library_destroy(clc_plan_library *plans) {
    if (!plans)
        return;
    free_entries(plans->first);
    clc_mutex_destroy(&plans->lock);
    free(plans);
}

static void destroy_library(clc_attachment *attachment) {
    clc_plan_library_destroy((library *)attachment);
}

clcuda_status clc_plan_library_create(const clc_tuning *tuning, clc_plan_library **result) {
    library *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    *made = (library){.attachment.destroy = destroy_library, .tuning = *tuning};
    clc_mutex_init(&made->lock);
    *result = made;
    return CLCUDA_OK;
}

static _Thread_local library *diverted_to;
static _Thread_local clc_algorithm diverted;

void clc_divert_plans(clc_algorithm algorithm, clc_plan_library *plans) {
    diverted = algorithm;
    diverted_to = plans;
}

static clcuda_status open_library(clcuda_context *context, library **result) {
    clc_attachment *found = atomic_load(&context->primitives);
    if (!found) {
        clc_tuning tuning;
        library *made = NULL;
        CLC_TRY(clc_tuning_for_device(context->device, &tuning));
        CLC_TRY(clc_plan_library_create(&tuning, &made));
        if (atomic_compare_exchange_strong(&context->primitives, &found, &made->attachment))
            found = &made->attachment;
        else
            destroy_library(&made->attachment);
    }
    *result = (library *)found;
    return CLCUDA_OK;
}

/* Lowers `*largest_group` to what the kernels allow. */
static clcuda_status open_kernels(clcuda_program *program, clc_plan *plan, size_t *largest_group) {
    const clc_kernel_list *list = &program->code.kernels;
    size_t opened = 0;
    for (size_t i = 0; i < list->count && opened < CLC_MAX_PLAN_KERNELS; i++) {
        const char *name = list->items[i].signature.name;
        if (!clc_starts_with(name, "clc_")) /* the user's source may have kernels too */
            continue;
        CLC_TRY(clc_kernel_create(program, name, &plan->kernels[opened]));
        *largest_group = clc_smaller(*largest_group, plan->kernels[opened++]->limits.refuse_above);
    }
    return CLCUDA_OK;
}

/* Groups that watch and write one cache line hold each other up: on an H200, a line for each slot
 * makes a scan a quarter faster. It may cost a 128th of the data. */
static size_t slot_words(const clc_recipe *recipe, size_t watched_tile) {
    enum { LINE_WORDS = 16, SHARE = 128 };
    const size_t affordable = watched_tile * recipe->needs.loaded / SHARE / sizeof(uint64_t);
    return clc_larger(clc_pieces(recipe->carry_bytes, sizeof(uint32_t)),
                      clc_smaller(affordable, LINE_WORDS));
}

static clcuda_status build_plan(clcuda_context *context, const clc_tuning *tuning,
                                const clc_recipe *recipe, clc_variant variant, clc_plan *plan) {
    const clcuda_device_info *device = clc_info(context);
    size_t largest_group = tuning->largest_group;
    const clc_span_limits limits =
        variant.serial ? clc_algorithms[recipe->algorithm].serial.spans
                       : (clc_span_limits){tuning->shortest_span, tuning->longest_span};
    for (size_t tried = SIZE_MAX;; tried = variant.shape.group) {
        variant.shape =
            clc_fit_shape(tuning, recipe->algorithm, variant.size, &recipe->needs, largest_group);
        const size_t tile = variant.shape.group * variant.shape.rows * variant.shape.run;
        variant.slot_words = slot_words(recipe, variant.single_pass ? tile : 0);
        *plan = (clc_plan){
            .variant = variant,
            .tile = tile,

            .spans = variant.shape.spans * clc_larger(device->compute_units, 1),
            .shortest_span = clc_larger(limits.shortest / tile, 1),
            .longest_span = clc_larger(limits.longest / tile, 1),
        };
        clcuda_program *program = NULL;
        CLC_TRY(clc_recipe_build(recipe, &variant, context, &program));
        const clcuda_status status = open_kernels(program, plan, &largest_group);
        clcuda_program_release(program);
        /* A group that cannot shrink any more is refused at its launch. */
        if (!status && (variant.shape.group <= largest_group || variant.shape.group == tried))
            return CLCUDA_OK;
        release_kernels(plan);
        CLC_TRY(status);
    }
}

/* Puts the entry first. The caller holds the lock. */
static clcuda_status use_entry(clc_batch *batch, library *own, entry *used, clc_plan *plan) {
    used->next = own->first;
    own->first = used;
    *plan = used->plan;
    for (size_t i = 0; i < CLC_MAX_PLAN_KERNELS && plan->kernels[i]; i++)
        CLC_TRY(clc_batch_keep(batch, plan->kernels[i]));
    return CLCUDA_OK;
}

static clcuda_status add_entry(clc_batch *batch, library *own, entry *made, clc_plan *plan) {
    clc_lock(&own->lock);
    const clcuda_status status = use_entry(batch, own, made, plan);
    entry **link = &own->first;
    for (size_t kept = 0; *link && kept < MOST_PLANS; kept++)
        link = &(*link)->next;
    entry *oldest = *link;
    *link = NULL;
    clc_unlock(&own->lock);
    free_entries(oldest);
    return status;
}

clcuda_status clc_find_plan(clc_batch *batch, const clc_recipe *recipe, clc_plan *plan) {
    clcuda_context *context = batch->queue->context;
    library *own = recipe->algorithm == diverted ? diverted_to : NULL;
    if (!own)
        CLC_TRY(open_library(context, &own));
    const clc_variant variant = clc_recipe_variant(recipe, &own->tuning);
    const clc_digest key = clc_recipe_key(recipe, &variant);
    clc_lock(&own->lock);
    entry **link = &own->first;
    while (*link && ((*link)->key.low != key.low || (*link)->key.high != key.high))
        link = &(*link)->next;
    entry *found = *link;
    if (found)
        *link = found->next;
    clcuda_status status = found ? use_entry(batch, own, found, plan) : CLCUDA_OK;
    clc_unlock(&own->lock);
    if (found)
        return status;

    /* Outside the lock: two threads may build one plan, but neither holds up the rest. */
    entry *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    made->key = key;
    made->needs = recipe->needs;
    status = build_plan(context, &own->tuning, recipe, variant, &made->plan);
    if (!status)
        return add_entry(batch, own, made, plan);
    free(made);
    return status;
}

clcuda_status clc_find_tuning(clc_batch *batch, const clc_tuning **tuning) {
    library *own = diverted_to;
    if (!own)
        CLC_TRY(open_library(batch->queue->context, &own));
    *tuning = &own->tuning;
    return CLCUDA_OK;
}

clc_spans clc_plan_spans(const clc_plan *plan, size_t count) {
    const size_t tiles = clc_larger(clc_pieces(count, plan->tile), 1);
    const size_t even = clc_larger(clc_pieces(tiles, plan->spans), plan->shortest_span);
    const size_t length = clc_smaller(even, plan->longest_span);
    return (clc_spans){clc_pieces(tiles, length), length * plan->tile};
}

void clc_args_add(clc_args *args, const clcuda_arg *more, size_t count) {
    if (args->count + count <= CLC_COUNT(args->at))
        memcpy(args->at + args->count, more, count * sizeof *more);
    args->count += count;
}

clcuda_status clc_plan_launch(clc_batch *batch, const clc_plan *plan, const char *kernel,
                              size_t groups, const clc_args *args) {
    if (args->count > CLC_COUNT(args->at))
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "the kernel %s has %zu arguments, and a primitive can pass %zu", kernel,
                        args->count, CLC_COUNT(args->at));
    const size_t group = plan->variant.shape.group;
    const clcuda_range range = clcuda_range_1d(groups * group, group);
    for (size_t i = 0; i < CLC_MAX_PLAN_KERNELS && plan->kernels[i]; i++)
        if (strcmp(plan->kernels[i]->info->signature.name, kernel) == 0)
            return clc_batch_launch(batch, plan->kernels[i], &range, args->at, args->count);
    return CLC_FAIL(CLCUDA_ERROR_NO_KERNEL,
                    "the kernel %s is missing; names that start with clc_ are the library's",
                    kernel);
}

/* See device/serial_sweep.cl. Two spans would only take turns. */
static clcuda_status add_serial_sweep(clc_batch *batch, const clc_plan *plan, const char *kernel,
                                      size_t count, clc_args *args) {
    const size_t affordable = clc_larger(count / (plan->shortest_span * plan->tile), 2) - 1;
    const size_t groups = clc_smaller(plan->spans, affordable);
    const size_t spans = groups > 1 ? groups + 1 : 1;
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    CLC_TRY(clc_batch_workspace(batch, groups * plan->variant.slot_words, &work, &tag));
    CLC_ADD(args, CLC_U64(count), CLC_U64(clc_round_up(clc_pieces(count, spans), plan->tile)),
            CLCUDA_ARG(work), CLC_U32(tag), CLC_U32(false));
    CLC_TRY(clc_plan_launch(batch, plan, kernel, groups, args));
    if (spans == 1)
        return CLCUDA_OK;
    args->at[args->count - 1] = CLC_U32(true);
    return clc_plan_launch(batch, plan, kernel, groups, args);
}

clcuda_status clc_plan_sweep(clc_batch *batch, const clc_plan *plan, const char *kernel,
                             size_t count, bool needs_grand_total, clc_args *args) {
    if (plan->variant.serial)
        return add_serial_sweep(batch, plan, kernel, count, args);
    const bool single_pass = plan->variant.single_pass;
    clc_spans spans = clc_plan_spans(plan, count);
    if (single_pass || !count)
        spans = (clc_spans){clc_pieces(count, plan->tile), plan->tile};
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    CLC_TRY(clc_batch_workspace(batch, spans.groups * plan->variant.slot_words, &work, &tag));
    CLC_ADD(args, CLC_U64(count), CLC_U64(spans.length), CLCUDA_ARG(work), CLC_U32(tag));
    if (!single_pass && count > plan->tile)
        CLC_TRY(clc_plan_launch(batch, plan, "clc_fold_spans", spans.groups - !needs_grand_total,
                                args));
    return clc_plan_launch(batch, plan, kernel, spans.groups, args);
}
