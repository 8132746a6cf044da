#include "core/batch.h"

#include "core/backlog.h"
#include "core/checked_launch.h"
#include "core/launch.h"

#include <string.h>

clcuda_status clc_batch_begin(clc_batch *batch, clcuda_queue *queue, clcuda_event **event) {
    memset(batch, 0, sizeof *batch);
    batch->queue = queue;
    batch->event = event;
    batch->arena = (clc_arena){NULL, (char *)batch->first_block, sizeof batch->first_block};
    CLC_TRY(clc_require_queue(queue, event));
    return event ? clc_require_not_recording(queue, "asking for an event") : CLCUDA_OK;
}

static clcuda_status keep_buffer(clc_batch *batch, clcuda_buffer *buffer) {
    for (size_t i = 0; i < batch->buffer_count; i++)
        if (batch->buffers[i].value.pointer == buffer)
            return CLCUDA_OK;
    clcuda_arg *buffers =
        clc_arena_grow(&batch->arena, batch->buffers, batch->buffer_count, sizeof *buffers);
    if (!buffers)
        return CLC_NO_MEMORY();
    batch->buffers = buffers;
    buffers[batch->buffer_count++] = CLCUDA_ARG(clcuda_buffer_retain(buffer));
    return CLCUDA_OK;
}

clcuda_status clc_batch_keep(clc_batch *batch, clcuda_kernel *kernel) {
    for (size_t i = 0; i < batch->kernel_count; i++)
        if (batch->kernels[i] == kernel)
            return CLCUDA_OK;
    clcuda_kernel **kernels =
        clc_arena_grow(&batch->arena, batch->kernels, batch->kernel_count, sizeof *kernels);
    if (!kernels)
        return CLC_NO_MEMORY();
    batch->kernels = kernels;
    kernels[batch->kernel_count++] = clcuda_kernel_retain(kernel);
    return CLCUDA_OK;
}

static clcuda_status add(clc_batch *batch, const clc_command *command) {
    clc_command *commands =
        clc_arena_grow(&batch->arena, batch->commands, batch->command_count, sizeof *commands);
    if (!commands)
        return CLC_NO_MEMORY();
    batch->commands = commands;
    commands[batch->command_count++] = *command;
    return CLCUDA_OK;
}

clcuda_status clc_batch_launch(clc_batch *batch, clcuda_kernel *kernel, const clcuda_range *range,
                               const clcuda_arg *args, size_t count) {
    clcuda_arg *copies = clc_arena_alloc(&batch->arena, count * sizeof *copies);
    clc_value *values =
        clc_arena_alloc(&batch->arena, clc_value_count(kernel->info) * sizeof *values);
    if (!copies || !values)
        return CLC_NO_MEMORY();
    clc_command command;
    CLC_TRY(clc_prepare_launch(kernel, range, memcpy(copies, args, count * sizeof *copies), count,
                               values, &command));
    for (size_t i = 0; i < count; i++) {
        if (clc_argument_buffer(&args[i]))
            CLC_TRY(keep_buffer(batch, clc_argument_buffer(&args[i])));
        if (args[i].kind == CLCUDA_ARG_BYTES)
            values[i].data = clc_arena_copy(&batch->arena, values[i].data, values[i].bytes);
        if (args[i].kind == CLCUDA_ARG_BYTES && !values[i].data)
            return CLC_NO_MEMORY();
    }
    CLC_TRY(clc_batch_keep(batch, kernel));
    if (kernel->checked_name) {
        CLC_TRY(clc_add_checks(kernel, args, &batch->arena, &command.launch));
        batch->has_checks = true;
    }
    return clc_launch_is_empty(&command.launch) ? CLCUDA_OK : add(batch, &command);
}

clcuda_status clc_batch_zero(clc_batch *batch, clc_place place, size_t bytes) {
    static const unsigned char zeros[4];
    if (!bytes)
        return CLCUDA_OK;
    CLC_TRY(keep_buffer(batch, place.root));
    const size_t unit = (place.offset | bytes) % sizeof zeros ? 1 : sizeof zeros;
    const clc_fill fill = {place.root->block->memory, place.offset, bytes, unit, zeros};
    return add(batch, &(clc_command){CLC_COMMAND_FILL, .fill = fill});
}

clcuda_status clc_batch_copy(clc_batch *batch, clc_place from, clc_place to, size_t bytes) {
    if (!bytes)
        return CLCUDA_OK;
    CLC_TRY(keep_buffer(batch, from.root));
    CLC_TRY(keep_buffer(batch, to.root));
    const clc_copy copy = {{NULL, from.root->block->memory, from.offset, bytes},
                           {NULL, to.root->block->memory, to.offset, bytes},
                           .width = bytes,
                           .height = 1};
    return add(batch, &(clc_command){CLC_COMMAND_COPY, .copy = copy});
}

clcuda_status clc_batch_scratch(clc_batch *batch, size_t bytes, clc_place *place) {
    clcuda_queue *queue = batch->queue;
    *place = (clc_place){0};
    CLC_TRY(clc_queue_scratch(queue, batch->scratch_count++, bytes, &place->root));
    const clcuda_status status = keep_buffer(batch, place->root);
    clcuda_buffer_release(place->root);
    if (status || !queue->context->is_checked || !bytes)
        return status;
    /* In the queue's order, since earlier work there may still have this memory. */
    const clc_command poison = clc_poison_command(place->root);
    return add(batch, &poison);
}

static void discard(clc_workspace *workspace) {
    clcuda_buffer_release(workspace->buffer);
    *workspace = (clc_workspace){0};
}

/* A batch takes the workspace away, and holds no lock while it allocates, which may wait. Another
 * thread's batch makes its own meanwhile. */
static void swap_workspaces(clc_batch *batch) {
    clcuda_queue *queue = batch->queue;
    const clc_workspace own = batch->workspace;
    clc_lock(&queue->lock);
    batch->workspace = queue->workspace;
    queue->workspace = own;
    clc_unlock(&queue->lock);
}

clcuda_status clc_batch_workspace(clc_batch *batch, size_t words, clcuda_buffer **buffer,
                                  uint32_t *tag) {
    clc_workspace *workspace = &batch->workspace;
    /* Commands that are held may yet be refused, and would then leave it uncleared. */
    if (!workspace->buffer && !batch->queue->recording && !clc_queue_holds_back(batch->queue)) {
        swap_workspaces(batch);
        batch->leaves_workspace = true;
    }
    const size_t bytes = CLC_ZEROED_BYTES + words * sizeof(uint64_t);
    if (workspace->bytes < bytes || workspace->last_tag >= UINT32_MAX - 1) {
        clc_place fresh;
        discard(workspace);
        CLC_TRY(clc_batch_scratch(batch, bytes, &fresh));
        CLC_TRY(clc_batch_zero(batch, fresh, bytes));
        *workspace = (clc_workspace){.buffer = clcuda_buffer_retain(fresh.root), .bytes = bytes};
    }
    *buffer = workspace->buffer;
    *tag = workspace->last_tag += 2;
    return CLCUDA_OK;
}

clcuda_status clc_batch_end(clc_batch *batch, clcuda_status status) {
    const clc_submission work = {
        .commands = batch->commands,
        .count = batch->command_count,
        .args = batch->buffers,
        .arg_count = batch->buffer_count,
        .kernels = batch->kernels,
        .kernel_count = batch->kernel_count,
        .event = batch->event,
        .must_run = true,
        .has_checks = batch->has_checks,
    };
    if (!status)
        status = clc_queue_submit(batch->queue, &work);
    /* After a failure, the commands that make its contents what they should be may not have run. */
    if (batch->leaves_workspace && !status)
        swap_workspaces(batch);
    discard(&batch->workspace);
    for (size_t i = 0; i < batch->buffer_count; i++)
        clcuda_buffer_release(clc_argument_buffer(&batch->buffers[i]));
    for (size_t i = 0; i < batch->kernel_count; i++)
        clcuda_kernel_release(batch->kernels[i]);
    clc_arena_free(&batch->arena);
    return status;
}
