/* Inclusive and exclusive scan by key. */
#include "base/size.h"
#include "primitives/fold.h"

static clcuda_status scan_by_key(clc_job *job, bool is_exclusive, clcuda_buffer *keys,
                                 clcuda_buffer *in, clcuda_buffer *out, size_t count,
                                 const clcuda_snippet *equal, const clcuda_fold *fold) {
    clc_recipe recipe = {CLC_KEYED_SCAN, .count = count};
    clc_folding folding;
    clc_place from;
    clc_place to;
    clc_place key_place;
    clcuda_arg argument;
    CLC_TRY(clc_job_scan(job, is_exclusive, in, out, count, fold, &recipe, &folding, &from, &to));
    CLC_TRY(clc_job_snippet(job, equal, "buffer of keys", &recipe, &argument));
    CLC_TRY(clc_job_buffer(job, keys, "buffer of keys", CLC_READS, count, equal->element.bytes,
                           &key_place));
    clc_compare_keys(&recipe, equal);
    clc_recipe_set(&recipe, "EXCLUSIVE", is_exclusive);
    clc_recipe_set(&recipe, "COMMUTATIVE", folding.is_commutative);
    clc_carry_runs(&recipe, &folding);
    clc_board_elements(&recipe, clc_larger(folding.in_bytes, folding.out_bytes));
    clc_board_elements(&recipe, equal->element.bytes);
    recipe.needs.run = 32; /* a work-item marks where runs start in 32 bits */
    recipe.offsets = key_place.offset | from.offset | to.offset;
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));
    if (from.root == to.root && from.offset == to.offset)
        from.root = NULL;
    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(key_place), CLC_PLACE(from), CLC_PLACE(to), folding.initial[0],
            folding.initial[1], argument);
    return clc_plan_sweep(&job->batch, &plan, "clc_scan_by_key", count, false, &args);
}

clcuda_status clcuda_scan_inclusive_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                           clcuda_buffer *in, clcuda_buffer *out, size_t count,
                                           clcuda_type key_type, clcuda_type type, clcuda_op op,
                                           clcuda_event **event) {
    CLC_RUN_JOB(scan_by_key, false, keys, in, out, count, CLC_STOCK_SNIPPET(key_type, NULL),
                CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_scan_inclusive_by_key_with(clcuda_queue *queue, clcuda_buffer *keys,
                                                clcuda_buffer *in, clcuda_buffer *out, size_t count,
                                                const clcuda_snippet *equal,
                                                const clcuda_fold *fold, clcuda_event **event) {
    CLC_RUN_JOB(scan_by_key, false, keys, in, out, count, equal, fold);
}

clcuda_status clcuda_scan_exclusive_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                           clcuda_buffer *in, clcuda_buffer *out, size_t count,
                                           clcuda_type key_type, clcuda_type type, clcuda_op op,
                                           clcuda_event **event) {
    CLC_RUN_JOB(scan_by_key, true, keys, in, out, count, CLC_STOCK_SNIPPET(key_type, NULL),
                CLC_STOCK_FOLD(type, op));
}

clcuda_status clcuda_scan_exclusive_by_key_with(clcuda_queue *queue, clcuda_buffer *keys,
                                                clcuda_buffer *in, clcuda_buffer *out, size_t count,
                                                const clcuda_snippet *equal,
                                                const clcuda_fold *fold, clcuda_event **event) {
    CLC_RUN_JOB(scan_by_key, true, keys, in, out, count, equal, fold);
}
