#include "core/handles.h"

#include <string.h>

/* Each power of two below the pattern's size at most once before the body and once after it. */
enum { MAX_FILL_PIECES = 15 };

static size_t shortest_period(const unsigned char *pattern, size_t bytes) {
    while (bytes > 1 && memcmp(pattern, pattern + bytes / 2, bytes / 2) == 0)
        bytes /= 2;
    return bytes;
}

/* Drivers fill only at multiples of the pattern's size, so the ends of a region that starts
 * elsewhere become smaller fills. `whole.pattern` is the pattern as seen from offset 0. */
static size_t split_fill(clc_fill whole, clc_command *pieces) {
    const size_t period = whole.pattern_bytes;
    size_t count = 0;
    for (size_t at = whole.offset, left = whole.bytes; left; count++) {
        size_t unit = period;
        while (at % unit || unit > left)
            unit /= 2;
        const size_t bytes = unit == period ? left - left % period : unit;
        pieces[count] = (clc_command){
            CLC_COMMAND_FILL, .fill = {whole.memory, at, bytes, unit, whole.pattern + at % period}};
        at += bytes;
        left -= bytes;
    }
    return count;
}

static clcuda_status fill(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset, size_t bytes,
                          const unsigned char *pattern, size_t pattern_bytes, bool blocking,
                          clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require_buffer(buffer, "buffer", queue));
    CLC_TRY(clc_require_pointer(pattern, "the pattern"));
    if (!pattern_bytes || pattern_bytes > CLC_MAX_PATTERN || (pattern_bytes & (pattern_bytes - 1)))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the pattern has %zu bytes; it must be a power of two up to %d",
                        pattern_bytes, CLC_MAX_PATTERN);
    CLC_TRY(clc_require_region(buffer, "filling", offset, bytes));
    if (bytes % pattern_bytes)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "%zu bytes are not a whole number of patterns of %zu bytes", bytes,
                        pattern_bytes);
    const size_t start = buffer->offset + offset;
    const size_t period = shortest_period(pattern, pattern_bytes);
    unsigned char rotated[CLC_MAX_PATTERN];
    for (size_t i = 0; i < period; i++)
        rotated[(start + i) % period] = pattern[i];
    clc_command pieces[MAX_FILL_PIECES];
    const clc_fill whole = {bytes ? buffer->block->memory : 0, start, bytes, period, rotated};
    const clcuda_arg filled = CLCUDA_ARG(buffer);
    return clc_queue_run(queue, &(clc_submission){pieces, split_fill(whole, pieces), &filled, 1,
                                                  .event = event, .blocking = blocking});
}

clc_command clc_poison_command(const clcuda_buffer *root) {
    static const unsigned char poison[] = {0xff, 0xff, 0xff, 0xff};
    const size_t unit = root->bytes % sizeof poison ? 1 : sizeof poison;
    return (clc_command){CLC_COMMAND_FILL, .is_for_checks = true,
                         .fill = {root->block->memory, 0, root->bytes, unit, poison}};
}

clcuda_status clcuda_buffer_fill(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                 size_t bytes, const void *pattern, size_t pattern_bytes) {
    return CLC_REPORT(fill(buffer, queue, offset, bytes, pattern, pattern_bytes, true, NULL));
}

clcuda_status clcuda_buffer_fill_async(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                       size_t bytes, const void *pattern, size_t pattern_bytes,
                                       clcuda_event **event) {
    return CLC_REPORT(fill(buffer, queue, offset, bytes, pattern, pattern_bytes, false, event));
}
