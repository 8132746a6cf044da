/* Changes the arguments of a recorded launch. The launch is checked again as a whole. */
#include "base/size.h"
#include "core/checked_launch.h"
#include "core/graph.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static size_t padded(size_t bytes) {
    return clc_round_up(bytes, alignof(clc_max_align));
}

clcuda_status clc_launch_own_values(clc_launch *launch) {
    const size_t table = padded((launch->value_count + 1) * sizeof(clc_value));
    size_t bytes = table;
    for (size_t i = 0; i < launch->value_count; i++)
        bytes += launch->values[i].data ? padded(launch->values[i].bytes) : 0;
    clc_value *values = malloc(bytes);
    if (!values)
        return CLC_NO_MEMORY();
    char *next = (char *)values + table;
    for (size_t i = 0; i < launch->value_count; i++) {
        values[i] = launch->values[i];
        if (!values[i].data)
            continue;
        values[i].data = memcpy(next, values[i].data, values[i].bytes);
        next += padded(values[i].bytes);
    }
    launch->values = values;
    return CLCUDA_OK;
}

static clcuda_status keep_argument(const clcuda_graph *graph, clcuda_arg *arg) {
    if (!graph->is_for_once || arg->kind != CLCUDA_ARG_BUFFER)
        return clc_argument_keep(arg);
    clc_buffer_hold(clc_argument_buffer(arg));
    return CLCUDA_OK;
}

static void drop_arguments(const clcuda_graph *graph, const clcuda_arg *args, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (graph->is_for_once && args[i].kind == CLCUDA_ARG_BUFFER)
            clc_buffer_drop(clc_argument_buffer(&args[i]));
        else
            clc_argument_drop(&args[i]);
}

clcuda_status clc_graph_note_launch(clcuda_graph *graph, const clc_submission *work) {
    clc_recorded_launch *launches =
        clc_arena_grow(&graph->arena, graph->launches, graph->launch_count, sizeof *launches);
    clcuda_arg *args = clc_arena_alloc(&graph->arena, work->arg_count * sizeof *args);
    if (!launches || !args)
        return CLC_NO_MEMORY();
    graph->launches = launches;
    for (size_t i = 0; i < work->arg_count; i++) {
        args[i] = work->args[i];
        const clcuda_status status = keep_argument(graph, &args[i]);
        if (status) {
            drop_arguments(graph, args, i); /* the caller has its own references */
            return status;
        }
    }
    launches[graph->launch_count++] = (clc_recorded_launch){
        *work->kernels, *work->range, args, graph->command_count - work->count, !work->count};
    return CLCUDA_OK;
}

void clc_graph_drop_arguments(const clcuda_graph *graph) {
    for (size_t i = 0; i < graph->launch_count; i++)
        drop_arguments(graph, graph->launches[i].args, clc_argument_count(&graph->launches[i]));
}

static clcuda_status require_launch(const clcuda_graph *graph, size_t launch) {
    CLC_TRY(clc_require(graph, "graph"));
    if (launch < graph->launch_count)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the graph has no launch %zu: the count is %zu",
                    launch, graph->launch_count);
}

size_t clcuda_graph_launch_count(clcuda_graph *graph) {
    return CLC_PRESENT(graph) ? graph->launch_count : 0;
}

clcuda_kernel *clcuda_graph_kernel(clcuda_graph *graph, size_t launch) {
    return CLC_REPORT(require_launch(graph, launch)) ? NULL : graph->launches[launch].kernel;
}

/* Makes the command anew from the recorded arguments. On success it owns its values. */
static clcuda_status prepare(const clc_recorded_launch *recorded, clc_command *command) {
    clcuda_kernel *kernel = recorded->kernel;
    clc_value values[CLC_MAX_ARGUMENTS];
    clc_arena arena = {0};
    clcuda_status status = clc_prepare_launch(kernel, &recorded->range, recorded->args,
                                              clc_argument_count(recorded), values, command);
    if (!status && kernel->checked_name)
        status = clc_add_checks(kernel, recorded->args, &arena, &command->launch);
    if (!status)
        status = clc_launch_own_values(&command->launch);
    clc_arena_free(&arena);
    return status;
}

/* If the driver will not follow, the commands themselves are replayed from now on. */
static void change_native(clcuda_graph *graph, size_t position) {
    const clcuda_context *context = graph->context;
    if (graph->native && !graph->is_outdated)
        graph->is_outdated = clc_watch(
            context, context->backend->graph_change(context->native, graph->native, position,
                                                    &graph->commands[position]));
}

clcuda_status clc_graph_renew(clcuda_graph *graph, const clc_recorded_launch *recorded) {
    clc_command command = {0};
    CLC_TRY(prepare(recorded, &command));
    if (recorded->is_empty) {
        free((void *)command.launch.values);
        return CLCUDA_OK;
    }
    free((void *)graph->commands[recorded->position].launch.values);
    graph->commands[recorded->position] = command;
    change_native(graph, recorded->position);
    return CLCUDA_OK;
}

static clcuda_status set_argument(clcuda_graph *graph, size_t launch, size_t index,
                                  clcuda_arg arg) {
    CLC_TRY(require_launch(graph, launch));
    CLC_TRY(clc_require_device(graph->context));
    const clc_recorded_launch *recorded = &graph->launches[launch];
    CLC_TRY(clc_take_argument(recorded->kernel, index, &arg));
    clc_lock(&graph->lock);
    clcuda_status status = clc_graph_hold_images(graph);
    const clcuda_arg earlier = recorded->args[index];
    recorded->args[index] = arg;
    if (!status)
        status = clc_graph_renew(graph, recorded);
    if (status)
        recorded->args[index] = earlier;
    else if (graph->last_queue && clc_argument_buffer(&arg))
        clc_buffer_use(clc_argument_buffer(&arg), graph->last_queue);
    clc_graph_let_go_of_images(graph);
    clc_unlock(&graph->lock);
    clc_argument_drop(status ? &arg : &earlier); /* this may wait */
    return status ? status : clc_require_device(graph->context);
}

clcuda_status clcuda_graph_set_arg(clcuda_graph *graph, size_t launch, size_t index,
                                   clcuda_arg arg) {
    return CLC_REPORT(set_argument(graph, launch, index, arg));
}
