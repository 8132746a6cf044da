/* Reduce by key and by segment, and run-length encoding. */
#include "base/size.h"
#include "primitives/fold.h"

/* `results` is how many the output has room for. Starts `args`. */
static clcuda_status add_values(clc_job *job, clcuda_buffer *in, clcuda_buffer *out,
                                const char *output, size_t count, size_t results,
                                const clcuda_fold *fold, clc_recipe *recipe, clc_folding *folding,
                                clc_args *args) {
    clc_place from;
    clc_place to;
    CLC_TRY(clc_job_fold(job, fold, false, recipe, folding));
    CLC_TRY(clc_job_buffer(job, in, "input", CLC_READS, count, folding->in_bytes, &from));
    CLC_TRY(clc_job_buffer(job, out, output, CLC_WRITES, results, folding->out_bytes, &to));
    CLC_ADD(args, CLC_PLACE(from), CLC_PLACE(to), folding->initial[0], folding->initial[1]);
    clc_carry_runs(recipe, folding);
    recipe->offsets = from.offset;
    clc_recipe_set(recipe, "COMMUTATIVE", folding->is_commutative);
    return CLCUDA_OK;
}

/* A span of a GPU is in steps, one for each element and each segment. Its first tile starts up to a
 * cache line early, so it is left a little short of whole tiles. */
static clc_spans segment_spans(const clc_plan *plan, size_t count, size_t segment_count) {
    enum { SLACK = 64 };
    if (plan->variant.serial)
        return clc_plan_spans(plan, count);
    const size_t steps = count + segment_count;
    const size_t groups = clc_plan_spans(plan, steps + steps / SLACK).groups;
    return (clc_spans){groups, clc_larger(clc_pieces(steps, groups), 1)};
}

static clcuda_status by_segment(clc_job *job, clcuda_buffer *in, clcuda_buffer *out, size_t count,
                                const clcuda_segments *segments, const clcuda_fold *fold) {
    clc_recipe recipe = {CLC_SEGMENTED_REDUCE, .count = count};
    clc_folding folding;
    clc_args args = {0};
    clc_place offsets;
    CLC_TRY(clc_require_pointer(segments, "the segment list"));
    CLC_TRY(clc_job_segments(job, segments, &recipe, &offsets));
    CLC_TRY(
        add_values(job, in, out, "output", count, segments->count, fold, &recipe, &folding, &args));
    recipe.count = count + segments->count + 1;
    clc_board_elements(&recipe, folding.sum_bytes);
    recipe.needs.lane += folding.sum_bytes + sizeof(uint32_t);
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));

    const clc_spans spans = segment_spans(&plan, count, segments->count);
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    CLC_TRY(
        clc_batch_workspace(&job->batch, 2 * spans.groups * plan.variant.slot_words, &work, &tag));
    CLC_ADD(&args, CLC_PLACE(offsets), CLC_U64(segments->count), CLC_U64(count),
            CLC_U64(spans.length), CLCUDA_ARG(work), CLC_U32(tag));
    CLC_TRY(clc_plan_launch(&job->batch, &plan, "clc_reduce_segments", spans.groups, &args));
    if (plan.variant.single_pass || plan.variant.serial)
        return CLCUDA_OK;
    return clc_plan_launch(&job->batch, &plan, "clc_finish_segments", spans.groups - 1, &args);
}

typedef struct {
    clcuda_buffer *keys, *in, *out_keys, *out, *out_count;
    const char *keys_are, *out_keys_are, *out_is;
    bool counts; /* the fold only counts elements, so `in` need not be read */
} keyed;

/* What device/runs.cl holds of an element, and packs if it starts a run. */
static void stage_runs(clc_recipe *recipe, const clc_folding *folding, size_t key_bytes,
                       bool counts) {
    size_t sum_bytes = folding->sum_bytes;
    if (counts) {
        sum_bytes = recipe->count > INT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
        clc_recipe_set(recipe, "COUNTS", sum_bytes);
    }
    recipe->needs.held =
        key_bytes + (counts ? sum_bytes : clc_larger(folding->in_bytes, sum_bytes));
    recipe->needs.staged = key_bytes + sum_bytes;
    recipe->needs.run = 32; /* a work-item marks where runs start in 32 bits */
    clc_board_elements(recipe, clc_larger(key_bytes, folding->in_bytes));
}

static clcuda_status by_key(clc_job *job, const keyed *buffers, size_t count,
                            const clcuda_snippet *equal, const clcuda_fold *fold) {
    clc_recipe recipe = {CLC_RUNS, .count = count};
    clc_args args = {0};
    clc_folding folding;
    clcuda_arg argument;
    clc_place keys;
    clc_place out_keys;
    clc_place out_count;
    CLC_TRY(clc_job_snippet(job, equal, buffers->keys_are, &recipe, &argument));
    const size_t key_bytes = equal->element.bytes;
    CLC_TRY(add_values(job, buffers->in, buffers->out, buffers->out_is, count, count, fold, &recipe,
                       &folding, &args));
    CLC_TRY(
        clc_job_buffer(job, buffers->keys, buffers->keys_are, CLC_READS, count, key_bytes, &keys));
    CLC_TRY(clc_job_buffer(job, buffers->out_keys, buffers->out_keys_are, CLC_WRITES, count,
                           key_bytes, &out_keys));
    CLC_TRY(clc_job_count(job, buffers->out_count, &out_count));
    CLC_ADD(&args, CLC_PLACE(keys), CLC_PLACE(out_keys), CLC_PLACE(out_count), argument);
    clc_compare_keys(&recipe, equal);
    stage_runs(&recipe, &folding, key_bytes, buffers->counts);
    recipe.offsets |= keys.offset;
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));
    if (!count)
        CLC_TRY(clc_batch_zero(&job->batch, out_count, sizeof(uint64_t)));
    return clc_plan_sweep(&job->batch, &plan, "clc_reduce_by_key", count, false, &args);
}

#define KEYED                                                                                      \
    (&(keyed){keys, in, out_keys, out, out_count, "buffer of keys", "output of keys", "output",    \
              false})

static clcuda_status encode(clc_job *job, clcuda_buffer *in, clcuda_buffer *out,
                            clcuda_buffer *lengths, clcuda_buffer *out_count, size_t count,
                            const clcuda_snippet *equal) {
    CLC_TRY(clc_require_pointer(equal, "the snippet"));
    const clcuda_fold ones = {
        .in = equal->element, .out = clcuda_element_of(CLCUDA_UINT64), .map = "1"};
    return by_key(
        job,
        &(keyed){in, in, out, lengths, out_count, "input", "output", "output of lengths", true},
        count, equal, &ones);
}

clcuda_status clcuda_reduce_segments(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                     size_t count, const clcuda_segments *segments,
                                     clcuda_type type, clcuda_op op, clcuda_event **event) {
    CLC_RUN_JOB(by_segment, in, out, count, segments, CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_reduce_segments_with(clcuda_queue *queue, clcuda_buffer *in,
                                          clcuda_buffer *out, size_t count,
                                          const clcuda_segments *segments, const clcuda_fold *fold,
                                          clcuda_event **event) {
    CLC_RUN_JOB(by_segment, in, out, count, segments, fold);
}

clcuda_status clcuda_reduce_by_key(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *in,
                                   clcuda_buffer *out_keys, clcuda_buffer *out,
                                   clcuda_buffer *out_count, size_t count, clcuda_type key_type,
                                   clcuda_type type, clcuda_op op, clcuda_event **event) {
    CLC_RUN_JOB(by_key, KEYED, count, CLC_STOCK_SNIPPET(key_type, NULL), CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_reduce_by_key_with(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *in,
                                        clcuda_buffer *out_keys, clcuda_buffer *out,
                                        clcuda_buffer *out_count, size_t count,
                                        const clcuda_snippet *equal, const clcuda_fold *fold,
                                        clcuda_event **event) {
    CLC_RUN_JOB(by_key, KEYED, count, equal, fold);
}

clcuda_status clcuda_run_length_encode(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                       clcuda_buffer *lengths, clcuda_buffer *out_count,
                                       size_t count, clcuda_type type, clcuda_event **event) {
    CLC_RUN_JOB(encode, in, out, lengths, out_count, count, CLC_STOCK_SNIPPET(type, NULL));
}

clcuda_status clcuda_run_length_encode_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, clcuda_buffer *lengths,
                                            clcuda_buffer *out_count, size_t count,
                                            const clcuda_snippet *equal, clcuda_event **event) {
    CLC_RUN_JOB(encode, in, out, lengths, out_count, count, equal);
}
