#include "core/checked_launch.h"

#include <string.h>

/* False if the argument is no memory. */
static bool size_of(const clcuda_arg *arg, uint64_t *size) {
    *size = arg->kind == CLCUDA_ARG_LOCAL ? arg->value.bits : 0;
    if (arg->kind != CLCUDA_ARG_BUFFER)
        return arg->kind == CLCUDA_ARG_LOCAL || arg->kind == CLCUDA_ARG_NULL;
    const clcuda_buffer *buffer = arg->value.pointer;
    *size = buffer->bytes | (buffer->flags & CLCUDA_BUFFER_READ_ONLY ? CLC_CHECK_READ_ONLY : 0);
    return true;
}

/* Gives the launch its own copy of its values, with room for more. NULL: out of memory. */
static clc_value *extend_values(clc_arena *arena, clc_launch *launch, size_t more) {
    clc_value *values = clc_arena_alloc(arena, (launch->value_count + more) * sizeof *values);
    if (values)
        launch->values = memcpy(values, launch->values, launch->value_count * sizeof *values);
    return values;
}

clcuda_status clc_add_checks(const clcuda_kernel *kernel, const clcuda_arg *args, clc_arena *arena,
                             clc_launch *launch) {
    const size_t count = kernel->info->signature.parameter_count;
    clc_value *values = extend_values(arena, launch, count + 1);
    uint64_t *sizes = clc_arena_alloc(arena, (count + 1) * sizeof *sizes);
    if (!values || !sizes)
        return CLC_NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        if (size_of(&args[i], &sizes[i]))
            values[launch->value_count++] = (clc_value){&sizes[i], sizeof sizes[i]};
    sizes[count] = launch->shared_bytes;
    if (kernel->info->takes_shared)
        values[launch->value_count++] = (clc_value){&sizes[count], sizeof sizes[count]};
    launch->checks = kernel->program->checks;
    launch->name = kernel->checked_name;
    return CLCUDA_OK;
}

typedef struct {
    clcuda_context *context;
    clc_arena arena;
    clc_list entries;
    clc_command *clears, *commands; /* the clears come first, outside the span of an event */
    size_t clear_count, count;
} expansion;

static clcuda_status add_record(expansion *all, clc_launch *launch) {
    static const unsigned char zeros[4];
    const size_t bytes = sizeof(clc_fault_record);
    clc_value *values = extend_values(&all->arena, launch, 1);
    if (!values)
        return CLC_NO_MEMORY();
    CLC_TRY(clc_fault_log_take(all->context, launch, &all->entries));
    const clc_log_entry *entry = CLC_MEMBER(all->entries.last, clc_log_entry, link);
    values[launch->value_count++] = (clc_value){&entry->memory, sizeof entry->memory};
    if (!entry->is_clear)
        all->clears[all->clear_count++] =
            (clc_command){CLC_COMMAND_FILL, .is_for_checks = true,
                          .fill = {entry->memory, 0, bytes, sizeof zeros, zeros}};
    all->commands[all->count++] = (clc_command){
        CLC_COMMAND_COPY, .is_for_checks = true,
        .copy = {
            {NULL, entry->memory, 0, bytes}, {entry->record, 0, 0, bytes}, bytes, .height = 1}};
    return CLCUDA_OK;
}

static clcuda_status expand(expansion *all, const clc_command *commands, size_t count) {
    all->clears = clc_arena_alloc(&all->arena, count * sizeof *commands);
    all->commands = clc_arena_alloc(&all->arena, 2 * count * sizeof *commands);
    if (!all->clears || !all->commands)
        return CLC_NO_MEMORY();
    for (size_t i = 0; i < count; i++) {
        clc_command *copy = &all->commands[all->count++];
        *copy = commands[i];
        if (copy->kind == CLC_COMMAND_LAUNCH && copy->launch.checks)
            CLC_TRY(add_record(all, &copy->launch));
    }
    return CLCUDA_OK;
}

clcuda_status clc_submit_checked(const clcuda_queue *queue, const clc_command *commands,
                                 size_t count, clc_native_event *event) {
    const clc_backend *backend = queue->context->backend;
    clc_timeline *timeline = queue->timeline;
    clc_max_align first_block[64] = {0}; /* of the arena; a plain launch allocates nothing */
    expansion all = {queue->context, .arena = {NULL, (char *)first_block, sizeof first_block}};
    clcuda_status status = expand(&all, commands, count);
    if (!status && all.clear_count)
        status = clc_timeline_submit(backend, timeline, all.clears, all.clear_count, NULL);
    if (!status)
        status = clc_timeline_submit(backend, timeline, all.commands, all.count, event);
    for (clc_link *link = all.entries.first; link; link = link->next)
        CLC_MEMBER(link, clc_log_entry, link)->is_enqueued = !status;
    clc_fault_log_add(all.context, &all.entries,
                      (clc_mark){timeline, atomic_load(&timeline->submitted) + 1});
    clc_arena_free(&all.arena);
    return status;
}
