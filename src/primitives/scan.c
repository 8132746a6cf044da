/* Inclusive and exclusive scan. */
#include "base/size.h"
#include "primitives/fold.h"

static clcuda_status add_scan(clc_job *job, clc_recipe *recipe, const clc_folding *folding,
                              bool is_exclusive, clc_place in, clc_place out, size_t count) {
    recipe->offsets = in.offset | out.offset;
    clc_recipe_set(recipe, "COMMUTATIVE", folding->is_commutative);
    clc_recipe_set(recipe, "EXACT", folding->is_of_integers);
    clc_recipe_set(recipe, "EXCLUSIVE", is_exclusive);
    /* Rows cost the shuffles of a carry for each 16 bytes, which is less than a board does only
     * while that is a plain number. */
    const bool in_stretches = !folding->has_identity || folding->sum_bytes > sizeof(uint64_t);
    clc_recipe_set(recipe, "IN_STRETCHES", in_stretches);
    if (in_stretches)
        clc_board_elements(recipe, clc_larger(folding->in_bytes, folding->out_bytes));
    recipe->may_look_back = folding->is_exact && folding->sum_bytes <= sizeof(uint32_t);
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, recipe, &plan));
    clc_args args = {0};
    if (in.root == out.root && in.offset == out.offset)
        in.root = NULL;
    CLC_ADD(&args, CLC_PLACE(in), CLC_PLACE(out), folding->initial[0], folding->initial[1]);
    return clc_plan_sweep(&job->batch, &plan, "clc_scan", count, false, &args);
}

clcuda_status clc_add_exclusive_sum(clc_job *job, clc_place numbers, size_t count,
                                    clcuda_type type) {
    clc_recipe recipe = {CLC_SCAN, .count = count};
    clc_folding folding;
    CLC_TRY(clc_job_fold(job, CLC_STOCK_FOLD(type, CLCUDA_SUM), false, &recipe, &folding));
    return add_scan(job, &recipe, &folding, true, numbers, numbers, count);
}

static bool start_together(const clcuda_buffer *a, const clcuda_buffer *b) {
    const clc_position p = clc_position_of(a->root, a->offset);
    const clc_position q = clc_position_of(b->root, b->offset);
    return p.space == q.space && p.at == q.at;
}

clcuda_status clc_job_scan(clc_job *job, bool is_exclusive, clcuda_buffer *in, clcuda_buffer *out,
                           size_t count, const clcuda_fold *fold, clc_recipe *recipe,
                           clc_folding *folding, clc_place *from, clc_place *to) {
    CLC_TRY(clc_job_fold(job, fold, false, recipe, folding));
    if (is_exclusive && fold->combine && !fold->initial)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "an exclusive scan with `combine` needs `initial`, for its first result");
    const bool is_in_place =
        in && out && start_together(in, out) && folding->in_bytes == folding->out_bytes;
    CLC_TRY(clc_job_buffer(job, in, "input", CLC_READS, count, folding->in_bytes, from));
    if (is_in_place)
        job->operand_count = 0;
    CLC_TRY(clc_job_buffer(job, out, "output", CLC_WRITES, count, folding->out_bytes, to));
    if (is_in_place)
        *from = *to;
    return CLCUDA_OK;
}

static clcuda_status scan(clc_job *job, bool is_exclusive, clcuda_buffer *in, clcuda_buffer *out,
                          size_t count, const clcuda_fold *fold) {
    clc_recipe recipe = {CLC_SCAN, .count = count};
    clc_folding folding;
    clc_place from;
    clc_place to;
    CLC_TRY(clc_job_scan(job, is_exclusive, in, out, count, fold, &recipe, &folding, &from, &to));
    return add_scan(job, &recipe, &folding, is_exclusive, from, to, count);
}

clcuda_status clcuda_scan_inclusive(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                    size_t count, clcuda_type type, clcuda_op op,
                                    clcuda_event **event) {
    CLC_RUN_JOB(scan, false, in, out, count, CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_scan_inclusive_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                         size_t count, const clcuda_fold *fold,
                                         clcuda_event **event) {
    CLC_RUN_JOB(scan, false, in, out, count, fold);
}

clcuda_status clcuda_scan_exclusive(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                    size_t count, clcuda_type type, clcuda_op op,
                                    clcuda_event **event) {
    CLC_RUN_JOB(scan, true, in, out, count, CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_scan_exclusive_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                         size_t count, const clcuda_fold *fold,
                                         clcuda_event **event) {
    CLC_RUN_JOB(scan, true, in, out, count, fold);
}
