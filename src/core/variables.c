#include "core/variables.h"

#include <stdlib.h>
#include <string.h>

static clcuda_status fill(clcuda_buffer *buffer, const clc_variable_block *block) {
    char *bytes = calloc(block->bytes, 1);
    if (!bytes)
        return CLC_NO_MEMORY();
    memcpy(bytes, block->start, block->start_bytes);
    const clcuda_status status = clc_buffer_upload(buffer, bytes);
    free(bytes);
    return status;
}

clcuda_status clc_open_variables(clcuda_program *program, clcuda_buffer **result) {
    const clc_variable_block *block = &program->code.variables;
    *result = atomic_load(&program->variables);
    if (*result)
        return CLCUDA_OK;
    clcuda_buffer *made = NULL;
    clcuda_status status =
        clc_buffer_create(program->context, block->bytes, CLCUDA_BUFFER_READ_WRITE, NULL, &made);
    if (!status)
        status = fill(made, block);
    if (status) {
        clc_describe_fault(clc_pending_fault()->native_code,
                           "the program's variables take %zu bytes: %s", block->bytes,
                           clc_pending_fault()->message);
        clcuda_buffer_release(made);
        return status;
    }
    /* No launch names it among its arguments, so like a module it may be in use on any queue. */
    atomic_store(&made->block->resource.users, CLC_EVERY_TIMELINE);
    if (atomic_compare_exchange_strong(&program->variables, result, made))
        *result = made;
    else
        clcuda_buffer_release(made);
    return CLCUDA_OK;
}
