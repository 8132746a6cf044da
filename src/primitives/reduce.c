/* Reduce and dot product. */
#include "primitives/fold.h"

static clcuda_status add_launches(clc_batch *batch, const clc_plan *plan, const clc_place *inputs,
                                  clc_place out, size_t count, const clc_folding *folding) {
    const clc_spans spans = clc_plan_spans(plan, count);
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    CLC_TRY(clc_batch_workspace(batch, spans.groups * plan->variant.slot_words, &work, &tag));
    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(inputs[0]), CLC_PLACE(inputs[1]), CLC_PLACE(out), folding->initial[0],
            folding->initial[1], CLC_U64(count), CLC_U64(spans.length), CLCUDA_ARG(work),
            CLC_U32(tag));
    CLC_TRY(clc_plan_launch(batch, plan, "clc_reduce", spans.groups, &args));
    if (plan->variant.single_pass || plan->variant.serial || spans.groups == 1)
        return CLCUDA_OK;
    args.count = 0;
    CLC_ADD(&args, CLC_PLACE(out), folding->initial[0], folding->initial[1], CLC_U32(spans.groups),
            CLCUDA_ARG(work), CLC_U32(tag));
    return clc_plan_launch(batch, plan, "clc_reduce_spans", 1, &args);
}

static clcuda_status reduce(clc_job *job, bool has_pairs, clcuda_buffer *x, clcuda_buffer *y,
                            clcuda_buffer *out, size_t count, const clcuda_fold *fold) {
    clc_recipe recipe = {CLC_REDUCE, .count = count};
    clc_folding folding;
    clc_place inputs[2] = {{0}};
    clc_place result;
    CLC_TRY(clc_job_fold(job, fold, has_pairs, &recipe, &folding));
    CLC_TRY(clc_job_buffer(job, x, "input", CLC_READS, count, folding.in_bytes, &inputs[0]));
    if (has_pairs)
        CLC_TRY(
            clc_job_buffer(job, y, "second input", CLC_READS, count, folding.in_bytes, &inputs[1]));
    CLC_TRY(clc_job_buffer(job, out, "output", CLC_WRITES, 1, folding.out_bytes, &result));
    recipe.offsets = inputs[0].offset | inputs[1].offset;
    recipe.needs.held = folding.in_bytes; /* results are folded at once, and not held */
    if (!folding.is_commutative)
        clc_board_elements(&recipe, folding.in_bytes);
    clc_recipe_set(&recipe, "PAIRS", has_pairs);
    clc_recipe_set(&recipe, "COMMUTATIVE", folding.is_commutative);
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));
    return add_launches(&job->batch, &plan, inputs, result, count, &folding);
}

clcuda_status clcuda_reduce(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                            size_t count, clcuda_type type, clcuda_op op, clcuda_event **event) {
    CLC_RUN_JOB(reduce, false, in, NULL, out, count, CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_reduce_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                 size_t count, const clcuda_fold *fold, clcuda_event **event) {
    CLC_RUN_JOB(reduce, false, in, NULL, out, count, fold);
}

clcuda_status clcuda_dot(clcuda_queue *queue, clcuda_buffer *x, clcuda_buffer *y,
                         clcuda_buffer *out, size_t count, clcuda_type type, clcuda_event **event) {
    CLC_RUN_JOB(reduce, true, x, y, out, count, CLC_STOCK_FOLD(type, CLCUDA_SUM));
}

clcuda_status clcuda_dot_with(clcuda_queue *queue, clcuda_buffer *x, clcuda_buffer *y,
                              clcuda_buffer *out, size_t count, const clcuda_fold *fold,
                              clcuda_event **event) {
    CLC_RUN_JOB(reduce, true, x, y, out, count, fold);
}
