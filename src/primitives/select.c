/* Select, partition and unique. */
#include "base/size.h"
#include "primitives/job.h"

typedef struct {
    clcuda_buffer *in, *out, *out_count;
    size_t count;
    bool partitions;
    bool has_values;
    clcuda_buffer *values, *out_values;
    size_t value_bytes;
} selection;

#define SELECTION(others) (&(selection){in, out, out_count, count, .partitions = (others)})
#define BY_KEY                                                                                     \
    (&(selection){keys, out_keys, out_count, count, false, true, values, out_values, value_bytes})

/* Starts `args`. */
static clcuda_status add_values(clc_job *job, const selection *s, clc_recipe *recipe,
                                clc_args *args) {
    clc_place values;
    clc_place out_values;
    CLC_TRY(clc_check_element_size(job->batch.queue->context, s->value_bytes, "buffer of values"));
    CLC_TRY(clc_job_buffer(job, s->values, "buffer of values", CLC_READS, s->count, s->value_bytes,
                           &values));
    CLC_TRY(clc_job_buffer(job, s->out_values, "output of values", CLC_WRITES, s->count,
                           s->value_bytes, &out_values));
    CLC_ADD(args, CLC_PLACE(values), CLC_PLACE(out_values));
    clc_recipe_type(recipe, "clc_value", (clcuda_element){NULL, s->value_bytes});
    clc_recipe_set(recipe, "PAIRS", true);
    /* However narrow, a key and a value take a register each. */
    recipe->needs.held = clc_larger(recipe->needs.held, sizeof(uint32_t)) +
                         clc_larger(s->value_bytes, sizeof(uint32_t));
    recipe->needs.staged += s->value_bytes;
    recipe->offsets |= values.offset;
    return CLCUDA_OK;
}

static clcuda_status add_selection(clc_job *job, const selection *s, clc_recipe *recipe,
                                   clcuda_element element, clc_place flags, clcuda_arg argument) {
    clc_place in;
    clc_place out;
    clc_place out_count;
    CLC_TRY(clc_job_buffer(job, s->in, "input", CLC_READS, s->count, element.bytes, &in));
    CLC_TRY(clc_job_buffer(job, s->out, "output", CLC_WRITES, s->count, element.bytes, &out));
    CLC_TRY(clc_job_count(job, s->out_count, &out_count));
    clc_recipe_type(recipe, "clc_input", element);
    clc_recipe_set(recipe, "NEEDS_GRAND_TOTAL", s->partitions);
    recipe->needs = (clc_needs){element.bytes, element.bytes, element.bytes,
                                .lane = 2 * sizeof(uint64_t), .run = 32};
    recipe->count = s->count;
    recipe->carry_bytes = sizeof(uint64_t);
    recipe->offsets = in.offset | flags.offset;
    recipe->never_waits = s->partitions;
    recipe->never_serial = s->partitions;
    recipe->may_look_back = true;
    clc_args args = {0};
    if (s->has_values)
        CLC_TRY(add_values(job, s, recipe, &args));
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, recipe, &plan));
    if (!s->count)
        CLC_TRY(clc_batch_zero(&job->batch, out_count, sizeof(uint64_t)));
    CLC_ADD(&args, CLC_PLACE(in), CLC_PLACE(flags), CLC_PLACE(out), CLC_PLACE(out_count), argument);
    return clc_plan_sweep(&job->batch, &plan, "clc_select", s->count, s->partitions, &args);
}

static clcuda_status by_flags(clc_job *job, const selection *s, clcuda_buffer *flags,
                              size_t element_bytes) {
    clc_recipe recipe = {.algorithm = CLC_SELECT};
    clc_place place;
    CLC_TRY(clc_check_element_size(job->batch.queue->context, element_bytes, "input"));
    CLC_TRY(clc_job_buffer(job, flags, "buffer of flags", CLC_READS, s->count, 1, &place));
    clc_recipe_type(&recipe, "clc_argument", clcuda_element_of(CLCUDA_INT32));
    clc_recipe_set(&recipe, "BY_FLAGS", true);
    return add_selection(job, s, &recipe, (clcuda_element){NULL, element_bytes}, place,
                         CLCUDA_ARG(0));
}

static clcuda_status by_predicate(clc_job *job, const selection *s,
                                  const clcuda_snippet *predicate) {
    clc_recipe recipe = {.algorithm = CLC_SELECT};
    clcuda_arg argument;
    CLC_TRY(clc_require_expression(predicate, "the predicate"));
    CLC_TRY(clc_job_snippet(job, predicate, "input", &recipe, &argument));
    clc_recipe_function(&recipe, "bool clc_test(clc_input x, ulong i, clc_argument arg)",
                        "predicate", predicate->expression);
    return add_selection(job, s, &recipe, predicate->element, (clc_place){0}, argument);
}

static clcuda_status by_change(clc_job *job, const selection *s, const clcuda_snippet *equal) {
    clc_recipe recipe = {.algorithm = CLC_SELECT};
    clcuda_arg argument;
    CLC_TRY(clc_job_snippet(job, equal, "input", &recipe, &argument));
    clc_recipe_function(&recipe, "bool clc_test(clc_input a, clc_input b, clc_argument arg)",
                        "equal", equal->expression ? equal->expression : "a == b");
    clc_recipe_set(&recipe, "BY_CHANGE", true);
    return add_selection(job, s, &recipe, equal->element, (clc_place){0}, argument);
}

clcuda_status clcuda_select_flagged(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *flags,
                                    clcuda_buffer *out, clcuda_buffer *out_count, size_t count,
                                    size_t element_bytes, clcuda_event **event) {
    CLC_RUN_JOB(by_flags, SELECTION(false), flags, element_bytes);
}

clcuda_status clcuda_select_if(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                               clcuda_buffer *out_count, size_t count, clcuda_type type,
                               const char *predicate, clcuda_event **event) {
    CLC_RUN_JOB(by_predicate, SELECTION(false), CLC_STOCK_SNIPPET(type, predicate));
}

clcuda_status clcuda_select_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                 clcuda_buffer *out_count, size_t count,
                                 const clcuda_snippet *predicate, clcuda_event **event) {
    CLC_RUN_JOB(by_predicate, SELECTION(false), predicate);
}

clcuda_status clcuda_partition_flagged(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *flags,
                                       clcuda_buffer *out, clcuda_buffer *out_count, size_t count,
                                       size_t element_bytes, clcuda_event **event) {
    CLC_RUN_JOB(by_flags, SELECTION(true), flags, element_bytes);
}

clcuda_status clcuda_partition_if(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                  clcuda_buffer *out_count, size_t count, clcuda_type type,
                                  const char *predicate, clcuda_event **event) {
    CLC_RUN_JOB(by_predicate, SELECTION(true), CLC_STOCK_SNIPPET(type, predicate));
}

clcuda_status clcuda_partition_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                    clcuda_buffer *out_count, size_t count,
                                    const clcuda_snippet *predicate, clcuda_event **event) {
    CLC_RUN_JOB(by_predicate, SELECTION(true), predicate);
}

clcuda_status clcuda_unique(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                            clcuda_buffer *out_count, size_t count, clcuda_type type,
                            clcuda_event **event) {
    CLC_RUN_JOB(by_change, SELECTION(false), CLC_STOCK_SNIPPET(type, NULL));
}

clcuda_status clcuda_unique_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                 clcuda_buffer *out_count, size_t count,
                                 const clcuda_snippet *equal, clcuda_event **event) {
    CLC_RUN_JOB(by_change, SELECTION(false), equal);
}

clcuda_status clcuda_unique_by_key(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                                   clcuda_buffer *out_keys, clcuda_buffer *out_values,
                                   clcuda_buffer *out_count, size_t count, clcuda_type key_type,
                                   size_t value_bytes, clcuda_event **event) {
    CLC_RUN_JOB(by_change, BY_KEY, CLC_STOCK_SNIPPET(key_type, NULL));
}

clcuda_status clcuda_unique_by_key_with(clcuda_queue *queue, clcuda_buffer *keys,
                                        clcuda_buffer *values, clcuda_buffer *out_keys,
                                        clcuda_buffer *out_values, clcuda_buffer *out_count,
                                        size_t count, const clcuda_snippet *equal,
                                        size_t value_bytes, clcuda_event **event) {
    CLC_RUN_JOB(by_change, BY_KEY, equal);
}
