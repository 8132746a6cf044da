/* Adjacent difference. */
#include "primitives/job.h"

static clcuda_status subtract(clc_job *job, clcuda_buffer *in, clcuda_buffer *out, size_t count,
                              const clcuda_snippet *difference) {
    clc_recipe recipe = {CLC_DIFFERENCE, .count = count};
    clcuda_arg argument;
    clc_place from;
    clc_place to;
    CLC_TRY(clc_job_snippet(job, difference, "input", &recipe, &argument));
    const clcuda_element element = difference->element;
    CLC_TRY(clc_job_buffer(job, in, "input", CLC_READS, count, element.bytes, &from));
    CLC_TRY(clc_job_buffer(job, out, "output", CLC_WRITES, count, element.bytes, &to));
    const clc_stock *number = clc_stock_of(element);
    clc_recipe_type(&recipe, "clc_input", element);
    clc_recipe_function(
        &recipe, "clc_input clc_subtract(clc_input a, clc_input b, clc_argument arg)", "difference",
        difference->expression ? difference->expression : CLC_ARITHMETIC(number, "b", " - ", "a"));
    recipe.needs = (clc_needs){.loaded = element.bytes, .held = element.bytes};
    recipe.offsets = from.offset | to.offset;
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));
    const clc_spans spans = clc_plan_spans(&plan, count);
    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(from), CLC_PLACE(to), argument, CLC_U64(count), CLC_U64(spans.length));
    return clc_plan_launch(&job->batch, &plan, "clc_adjacent_difference", spans.groups, &args);
}

clcuda_status clcuda_adjacent_difference(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                         size_t count, clcuda_type type, clcuda_event **event) {
    CLC_RUN_JOB(subtract, in, out, count, CLC_STOCK_SNIPPET(type, NULL));
}

clcuda_status clcuda_adjacent_difference_with(clcuda_queue *queue, clcuda_buffer *in,
                                              clcuda_buffer *out, size_t count,
                                              const clcuda_snippet *difference,
                                              clcuda_event **event) {
    CLC_RUN_JOB(subtract, in, out, count, difference);
}
