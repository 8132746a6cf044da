/* Batched copy. */
#include "base/size.h"
#include "primitives/fold.h"

enum { CHUNK_BYTES = 16 }; /* a uint4 */

typedef struct {
    clc_place in, out;
    size_t count, out_bytes;
    clc_args ranges; /* RANGE_PARAMETERS of device/ranges.cl */
} copies;

/* See device/serial_copy.cl. */
static clcuda_status add_serial_copy(clc_job *job, const copies *c, const clc_plan *plan) {
    enum { WORTH_OF_A_RANGE = 256 }; /* bytes that a core copies while it reads one, with room */
    const clc_spans spans = clc_plan_spans(plan, c->out_bytes);
    const bool are_long = c->out_bytes / c->count / spans.groups >= WORTH_OF_A_RANGE;
    clc_args args = c->ranges;
    CLC_ADD(&args, CLC_PLACE(c->in), CLC_PLACE(c->out),
            CLC_U64(are_long ? spans.length : clc_pieces(c->count, spans.groups)),
            CLC_U32(are_long));
    return clc_plan_launch(&job->batch, plan, "clc_copy_ranges", spans.groups, &args);
}

static clcuda_status add_copy_by_chunks(clc_job *job, const copies *c, const clc_plan *plan) {
    clc_place chunks;
    CLC_TRY(clc_batch_scratch(&job->batch, (c->count + 1) * sizeof(uint64_t), &chunks));
    const clc_spans spans = clc_plan_spans(plan, c->count + 1);
    clc_args args = c->ranges;
    CLC_ADD(&args, CLC_PLACE(chunks), CLC_U64(c->out.offset), CLC_U64(spans.length));
    CLC_TRY(clc_plan_launch(&job->batch, plan, "clc_count_chunks", spans.groups, &args));
    CLC_TRY(clc_add_exclusive_sum(job, chunks, c->count + 1, CLCUDA_UINT64));
    args = c->ranges;
    CLC_ADD(&args, CLC_PLACE(chunks), CLC_PLACE(c->in), CLC_PLACE(c->out));
    const size_t most_chunks = c->out_bytes / CHUNK_BYTES + 2 * c->count;
    return clc_plan_launch(&job->batch, plan, "clc_copy_chunks",
                           clc_plan_spans(plan, most_chunks).groups, &args);
}

static clcuda_status add_launches(clc_job *job, const copies *c, clcuda_element bound) {
    /* Only the device knows how many chunks there are, so indices always have 64 bits. */
    clc_recipe recipe = {CLC_COPY, .needs = {.loaded = CHUNK_BYTES, .held = CHUNK_BYTES},
                         .count = SIZE_MAX};
    clc_recipe_type(&recipe, "clc_bound", bound);
    clc_recipe_type(&recipe, "clc_offset", clcuda_element_of(CLCUDA_UINT64));
    clc_recipe_set(&recipe, "CHUNK", CHUNK_BYTES);
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &recipe, &plan));
    return (plan.variant.serial ? add_serial_copy : add_copy_by_chunks)(job, c, &plan);
}

static clcuda_status copy(clc_job *job, clcuda_buffer *in, clcuda_buffer *const *lists,
                          clcuda_buffer *out, size_t count, clcuda_type index_type,
                          size_t element_bytes) {
    static const char *const names[] = {"buffer of starts in the input",
                                        "buffer of starts in the output", "buffer of lengths"};
    const clcuda_element bound = clcuda_element_of(index_type);
    CLC_TRY(clc_check_index_type(bound, "starts and lengths"));
    if (!element_bytes)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "an element of the input cannot have 0 bytes");
    copies c = {.count = count};
    for (size_t i = 0; i < CLC_COUNT(names); i++) {
        clc_place list;
        CLC_TRY(clc_job_buffer(job, lists[i], names[i], CLC_READS, count, bound.bytes, &list));
        CLC_ADD(&c.ranges, CLC_PLACE(list));
    }
    CLC_TRY(clc_require_buffer(in, "input", job->batch.queue));
    CLC_TRY(clc_require_buffer(out, "output", job->batch.queue));
    CLC_TRY(clc_job_buffer(job, in, "input", CLC_READS, in->bytes, 1, &c.in));
    CLC_TRY(clc_job_buffer(job, out, "output", CLC_WRITES, out->bytes, 1, &c.out));
    c.out_bytes = out->bytes;
    CLC_ADD(&c.ranges, CLC_U64(in->bytes / element_bytes), CLC_U64(out->bytes / element_bytes),
            CLC_U64(element_bytes), CLC_U64(count));
    return count ? add_launches(job, &c, bound) : CLCUDA_OK;
}

clcuda_status clcuda_copy_ranges(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *in_starts,
                                 clcuda_buffer *out_starts, clcuda_buffer *lengths,
                                 clcuda_buffer *out, size_t count, clcuda_type index_type,
                                 size_t element_bytes, clcuda_event **event) {
    clcuda_buffer *const lists[] = {in_starts, out_starts, lengths};
    CLC_RUN_JOB(copy, in, lists, out, count, index_type, element_bytes);
}
