/* The product of a sparse matrix and a vector. */
#include "primitives/fold.h"

/* Starts `args` with those of clc_spmv that give the matrix and the vector. */
static clcuda_status check_inputs(clc_job *job, const clcuda_csr *matrix, clcuda_buffer *vector,
                                  size_t value_bytes, clc_recipe *recipe, clc_args *args) {
    const clcuda_element column = clcuda_element_of(matrix->column_type);
    clc_place values;
    clc_place columns;
    clc_place offsets;
    clc_place dense;
    CLC_TRY(clc_require_reserved(matrix->reserved, "matrix"));
    CLC_TRY(clc_check_index_type(column, "columns"));
    CLC_TRY(clc_job_segments(job, &matrix->rows, recipe, &offsets));
    CLC_TRY(clc_job_buffer(job, matrix->values, "buffer of values", CLC_READS, matrix->count,
                           value_bytes, &values));
    CLC_TRY(clc_job_buffer(job, matrix->columns, "buffer of columns", CLC_READS, matrix->count,
                           column.bytes, &columns));
    CLC_TRY(clc_job_buffer(job, vector, "vector", CLC_READS, matrix->column_count, value_bytes,
                           &dense));
    clc_recipe_type(recipe, "clc_column", column);
    CLC_ADD(args, CLC_PLACE(values), CLC_PLACE(dense), CLC_PLACE(columns),
            CLC_U64(matrix->column_count), CLC_U64(matrix->count), CLC_PLACE(offsets),
            CLC_U64(matrix->rows.count));
    return CLCUDA_OK;
}

static clcuda_status multiply(clc_job *job, const clcuda_csr *matrix, clcuda_buffer *vector,
                              clcuda_buffer *out, const clcuda_fold *fold) {
    clc_recipe recipe = {CLC_SPMV, .never_waits = true};
    clc_folding folding;
    clc_args args = {0};
    clc_place results;
    CLC_TRY(clc_require_pointer(matrix, "the matrix"));
    CLC_TRY(clc_job_fold(job, fold, true, &recipe, &folding));
    CLC_TRY(check_inputs(job, matrix, vector, folding.in_bytes, &recipe, &args));
    CLC_TRY(clc_job_buffer(job, out, "output", CLC_WRITES, matrix->rows.count, folding.out_bytes,
                           &results));
    const size_t steps = matrix->count + matrix->rows.count;
    recipe.count = steps;
    recipe.needs.loaded = 0;
    recipe.needs.staged = recipe.carry_bytes;
    recipe.needs.lane += 2 * sizeof(uint64_t);
    recipe.needs.one_row = true;
    recipe.needs.run = 9; /* odd, so that neighbours walk different banks of local memory */
    clc_carry_runs(&recipe, &folding);
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));

    const clc_spans spans = clc_plan_spans(&plan, steps);
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    CLC_TRY(
        clc_batch_workspace(&job->batch, 2 * spans.groups * plan.variant.slot_words, &work, &tag));
    clc_args shared = {0};
    CLC_ADD(&shared, CLC_PLACE(results), folding.initial[0], folding.initial[1], CLCUDA_ARG(work),
            CLC_U32(tag));
    CLC_ADD(&args, CLC_U64(spans.length));
    clc_args_add(&args, shared.at, shared.count);
    CLC_TRY(clc_plan_launch(&job->batch, &plan, "clc_spmv", spans.groups, &args));
    args.count = 0;
    CLC_ADD(&args, CLC_U32(spans.groups));
    clc_args_add(&args, shared.at, shared.count);
    return clc_plan_launch(&job->batch, &plan, "clc_finish_rows", 1, &args);
}

clcuda_status clcuda_spmv(clcuda_queue *queue, const clcuda_csr *matrix, clcuda_buffer *vector,
                          clcuda_buffer *out, clcuda_type type, clcuda_event **event) {
    CLC_RUN_JOB(multiply, matrix, vector, out, CLC_STOCK_FOLD(type, CLCUDA_SUM));
}

clcuda_status clcuda_spmv_with(clcuda_queue *queue, const clcuda_csr *matrix, clcuda_buffer *vector,
                               clcuda_buffer *out, const clcuda_fold *fold, clcuda_event **event) {
    CLC_RUN_JOB(multiply, matrix, vector, out, fold);
}
