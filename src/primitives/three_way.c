/* Three-way partition. */
#include "primitives/job.h"

enum { PARTS = 3 };

static clcuda_status partition(clc_job *job, clcuda_buffer *in, clcuda_buffer *const *outputs,
                               clcuda_buffer *out_counts, size_t count,
                               const clcuda_snippet *part) {
    static const char *const names[PARTS] = {"first output", "second output", "third output"};
    clc_recipe recipe = {CLC_THREE_WAY, .count = count};
    clcuda_arg argument;
    clc_place place;
    clc_args args = {0};
    CLC_TRY(clc_require_expression(part, "the expression for the part"));
    CLC_TRY(clc_job_snippet(job, part, "input", &recipe, &argument));
    const size_t bytes = part->element.bytes;
    CLC_TRY(clc_job_buffer(job, in, "input", CLC_READS, count, bytes, &place));
    CLC_ADD(&args, CLC_PLACE(place));
    recipe.offsets = place.offset;
    for (size_t i = 0; i < PARTS; i++) {
        CLC_TRY(clc_job_buffer(job, outputs[i], names[i], CLC_WRITES, count, bytes, &place));
        CLC_ADD(&args, CLC_PLACE(place));
    }
    clc_place counts;
    CLC_TRY(clc_job_buffer(job, out_counts, "output of counts", CLC_WRITES, PARTS, sizeof(uint64_t),
                           &counts));
    CLC_ADD(&args, CLC_PLACE(counts), argument);
    clc_recipe_type(&recipe, "clc_input", part->element);
    clc_recipe_function(&recipe, "long clc_part(clc_input x, ulong i, clc_argument arg)", "part",
                        part->expression);
    recipe.carry_bytes = 2 * sizeof(uint64_t);
    recipe.needs =
        (clc_needs){bytes, bytes, bytes, .lane = recipe.carry_bytes + sizeof(uint64_t), .run = 32};
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));
    if (!count)
        CLC_TRY(clc_batch_zero(&job->batch, counts, PARTS * sizeof(uint64_t)));
    return clc_plan_sweep(&job->batch, &plan, "clc_partition_three_way", count, false, &args);
}

#define OUTPUTS ((clcuda_buffer *const[PARTS]){out_first, out_second, out_third})

clcuda_status clcuda_partition_three_way(clcuda_queue *queue, clcuda_buffer *in,
                                         clcuda_buffer *out_first, clcuda_buffer *out_second,
                                         clcuda_buffer *out_third, clcuda_buffer *out_counts,
                                         size_t count, clcuda_type type, const char *part,
                                         clcuda_event **event) {
    CLC_RUN_JOB(partition, in, OUTPUTS, out_counts, count, CLC_STOCK_SNIPPET(type, part));
}

clcuda_status clcuda_partition_three_way_with(clcuda_queue *queue, clcuda_buffer *in,
                                              clcuda_buffer *out_first, clcuda_buffer *out_second,
                                              clcuda_buffer *out_third, clcuda_buffer *out_counts,
                                              size_t count, const clcuda_snippet *part,
                                              clcuda_event **event) {
    CLC_RUN_JOB(partition, in, OUTPUTS, out_counts, count, part);
}
