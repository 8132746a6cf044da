#include "primitives/job.h"

#include "base/size.h"

clcuda_status clc_job_begin(clc_job *job, clcuda_queue *queue, clcuda_event **event) {
    job->operand_count = 0;
    return clc_batch_begin(&job->batch, queue, event);
}

/* One start counts as an overlap even if nothing follows it, so that every count fails alike. */
static clcuda_status check_overlap(const struct clc_operand *a, const struct clc_operand *b) {
    const clc_position p = clc_position_of(a->place.root, a->place.offset);
    const clc_position q = clc_position_of(b->place.root, b->place.offset);
    if (p.space != q.space || !((a->access | b->access) & CLC_WRITES) ||
        (p.at != q.at && (p.at >= q.at + b->bytes || q.at >= p.at + a->bytes)))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                    "the %s (%zu bytes at offset %zu) and the %s (%zu bytes at offset %zu) overlap "
                    "in one buffer",
                    a->what, a->bytes, a->place.offset, b->what, b->bytes, b->place.offset);
}

clcuda_status clc_job_buffer(clc_job *job, clcuda_buffer *buffer, const char *what,
                             clc_access access, size_t count, size_t element_bytes,
                             clc_place *place) {
    CLC_TRY(clc_require_buffer(buffer, what, job->batch.queue));
    size_t bytes = 0;
    if (clc_product_overflows(count, element_bytes, &bytes))
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "the %s has %zu bytes, and the size of %zu elements of %zu bytes overflows",
                        what, buffer->bytes, count, element_bytes);
    if (bytes > buffer->bytes)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "the %s has %zu bytes, and needs %zu for %zu element%s of %zu bytes", what,
                        buffer->bytes, bytes, count, count == 1 ? "" : "s", element_bytes);
    if (buffer->offset & (clc_alignment_of(element_bytes) - 1))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the %s is a view at offset %zu, which does not suit elements of %zu bytes",
                        what, buffer->offset, element_bytes);
    if ((access & CLC_WRITES) && (buffer->flags & CLCUDA_BUFFER_READ_ONLY))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the %s is written, but it is read-only", what);
    if ((access & CLC_READS) && (buffer->flags & CLCUDA_BUFFER_WRITE_ONLY))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the %s is read, but it is write-only", what);
    *place = (clc_place){buffer->root, buffer->offset};
    const struct clc_operand operand = {what, *place, bytes, access};
    for (size_t i = 0; i < job->operand_count && buffer->bytes; i++)
        CLC_TRY(check_overlap(&job->operands[i], &operand));
    if (!buffer->bytes)
        return CLCUDA_OK;
    if (job->operand_count == CLC_COUNT(job->operands))
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "the %s is one more than the %zu buffers that a primitive can take", what,
                        CLC_COUNT(job->operands));
    job->operands[job->operand_count++] = operand;
    return CLCUDA_OK;
}

/* NULL unless it is a scalar. */
static const char *scalar_type(const clcuda_arg *arg) {
    for (clcuda_type type = CLCUDA_INT32; type <= CLCUDA_UINT16; type++) {
        static const uint32_t kinds[] = {[CLC_UNSIGNED] = CLCUDA_ARG_UNSIGNED,
                                         [CLC_SIGNED] = CLCUDA_ARG_SIGNED,
                                         [CLC_REAL] = CLCUDA_ARG_FLOATING};
        const clc_stock *stock = clc_stock_of(clcuda_element_of(type));
        if (stock->bytes == arg->bytes && kinds[stock->kind] == arg->kind)
            return stock->name;
    }
    return NULL;
}

clcuda_status clc_job_snippet(clc_job *job, const clcuda_snippet *snippet, const char *what,
                              clc_recipe *recipe, clcuda_arg *argument) {
    CLC_TRY(clc_require_pointer(snippet, "the snippet"));
    CLC_TRY(clc_require_reserved(snippet->reserved, "snippet"));
    CLC_TRY(clc_job_element(job, snippet->element, what));
    const bool has_argument = snippet->argument.kind != CLCUDA_ARG_UNSET;
    *argument = has_argument ? snippet->argument : CLCUDA_ARG(0);
    const char *type = snippet->argument_type ? snippet->argument_type : scalar_type(argument);
    if (!type || (!has_argument && snippet->argument_type))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        type
                            ? "the snippet has an argument_type, but no argument"
                            : "the snippet's argument is no scalar, and so needs an argument_type");
    if (argument->kind == CLCUDA_ARG_BUFFER) {
        clcuda_buffer *table = (clcuda_buffer *)argument->value.pointer;
        clc_place place;
        CLC_TRY(clc_job_buffer(job, table, "snippet's argument", CLC_READS,
                               table ? table->bytes : 0, 1, &place));
    }
    clc_recipe_source(recipe, snippet->source);
    clc_recipe_type(recipe, "clc_argument", (clcuda_element){type, 0});
    return CLCUDA_OK;
}

clcuda_status clc_require_expression(const clcuda_snippet *snippet, const char *what) {
    CLC_TRY(clc_require_pointer(snippet, "the snippet"));
    return clc_require_pointer(snippet->expression, what);
}

clcuda_status clc_job_segments(clc_job *job, const clcuda_segments *segments, clc_recipe *recipe,
                               clc_place *offsets) {
    const clcuda_element type = clcuda_element_of(segments ? segments->offset_type : CLCUDA_UINT32);
    CLC_TRY(clc_check_index_type(type, "offsets"));
    clc_recipe_type(recipe, "clc_offset", clc_unsigned_of(type.bytes));
    clc_recipe_set(recipe, "SEGMENTED", segments != NULL);
    *offsets = (clc_place){0};
    if (!segments)
        return CLCUDA_OK;
    CLC_TRY(clc_require_reserved((uint64_t[4]){segments->reserved}, "segment list"));
    const size_t offset_count = segments->count + (segments->count < SIZE_MAX);
    recipe->count = clc_larger(recipe->count, offset_count);
    return clc_job_buffer(job, segments->offsets, "buffer of offsets", CLC_READS, offset_count,
                          type.bytes, offsets);
}
