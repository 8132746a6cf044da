/* Recording builds a list of checked commands, with copies of all they point to. A back end with
 * native graphs turns the finished list into one; otherwise a replay submits the list. So it
 * does with checked launches, which need other records each time. */
#include "core/graph.h"

#include <stdlib.h>
#include <string.h>

/* A command mostly names what the last few did, so only those are searched for a duplicate. */
enum { RECENT = 32 };

static clcuda_status keep(clcuda_graph *graph, clc_kept_kind kind, void *handle) {
    for (size_t i = graph->kept_count; i-- > 0 && graph->kept_count - i <= RECENT;)
        if (graph->kept[i].handle == handle)
            return CLCUDA_OK;
    clc_kept *items = clc_arena_grow(&graph->arena, graph->kept, graph->kept_count, sizeof *items);
    if (!items)
        return CLC_NO_MEMORY();
    graph->kept = items;
    items[graph->kept_count++] = (clc_kept){kind, handle};
    if (kind == CLC_KEPT_BUFFER)
        (graph->is_for_once ? clc_buffer_hold : clcuda_buffer_retain)(handle);
    else if (kind == CLC_KEPT_HOST_BUFFER)
        (graph->is_for_once ? clc_host_buffer_hold : clcuda_host_buffer_retain)(handle);
    else if (kind == CLC_KEPT_IMAGE)
        clcuda_image_retain(handle);
    else
        clcuda_kernel_retain(handle);
    return CLCUDA_OK;
}

/* Each replay reads or writes the host memory anew, so the graph must be able to keep it. */
static clcuda_status keep_host(clcuda_graph *graph, const char *start, size_t bytes) {
    clcuda_host_buffer *owner = clc_host_buffer_find(graph->context, start, bytes);
    if (!owner && graph->is_for_once)
        return CLCUDA_OK;
    if (!owner)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "a transfer can be recorded only if its %zu bytes of host memory lie in a "
                        "clcuda_host_buffer of this context",
                        bytes);
    const clcuda_status status = keep(graph, CLC_KEPT_HOST_BUFFER, owner);
    clc_host_buffer_drop(owner);
    return status;
}

/* Replaces `*data` with a copy. */
static clcuda_status copy_bytes(clcuda_graph *graph, const void **data, size_t bytes) {
    *data = clc_arena_copy(&graph->arena, *data, bytes);
    return *data ? CLCUDA_OK : CLC_NO_MEMORY();
}

static clcuda_status own_image_copy(clcuda_graph *graph, const clc_image_copy *copy) {
    const clc_image_side *side = copy->from.image ? &copy->to : &copy->from;
    if (side->image || !side->rows.host)
        return CLCUDA_OK;
    return keep_host(graph, side->rows.host,
                     (copy->size[2] - 1) * side->slice_pitch +
                         (copy->size[1] - 1) * side->rows.pitch +
                         copy->size[0] * copy->pixel_bytes);
}

static clcuda_status own(clcuda_graph *graph, clc_command *command) {
    switch (command->kind) {
    case CLC_COMMAND_LAUNCH: return clc_launch_own_values(&command->launch);
    case CLC_COMMAND_IMAGE_COPY: return own_image_copy(graph, &command->image_copy);
    case CLC_COMMAND_HANDOVER: return CLCUDA_OK; /* its import is a kept buffer's */
    case CLC_COMMAND_FILL: {
        const void *pattern = command->fill.pattern;
        CLC_TRY(copy_bytes(graph, &pattern, command->fill.pattern_bytes));
        command->fill.pattern = pattern;
        return CLCUDA_OK;
    }
    case CLC_COMMAND_COPY: {
        const clc_copy *copy = &command->copy;
        const clc_copy_side *side = copy->from.host ? &copy->from : &copy->to;
        return side->host ? keep_host(graph, (const char *)side->host + side->offset,
                                      (copy->height - 1) * side->pitch + copy->width)
                          : CLCUDA_OK;
    }
    default: return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE, "this command cannot be recorded");
    }
}

static clcuda_status append(clcuda_graph *graph, const clc_submission *work) {
    for (size_t i = 0; i < work->kernel_count; i++)
        CLC_TRY(keep(graph, CLC_KEPT_KERNEL, work->kernels[i]));
    for (const clcuda_arg *arg = work->args; arg && arg < work->args + work->arg_count; arg++) {
        graph->has_images |= arg->kind == CLCUDA_ARG_IMAGE;
        if (!work->range && clc_argument_image(arg))
            CLC_TRY(keep(graph, CLC_KEPT_IMAGE, clc_argument_image(arg)));
        else if (!work->range && clc_argument_buffer(arg))
            CLC_TRY(keep(graph, CLC_KEPT_BUFFER, clc_argument_buffer(arg)));
    }
    for (size_t i = 0; i < work->count; i++) {
        clc_command *commands =
            clc_arena_grow(&graph->arena, graph->commands, graph->command_count, sizeof *commands);
        if (!commands)
            return CLC_NO_MEMORY();
        graph->commands = commands;
        commands[graph->command_count] = work->commands[i];
        CLC_TRY(own(graph, &commands[graph->command_count]));
        graph->command_count++;
    }
    return work->range ? clc_graph_note_launch(graph, work) : CLCUDA_OK;
}

static void cut_commands(clcuda_graph *graph, size_t count) {
    while (graph->command_count > count) {
        const clc_command *last = &graph->commands[--graph->command_count];
        if (last->kind == CLC_COMMAND_LAUNCH)
            free((void *)last->launch.values);
    }
}

static clcuda_status require_recorder(const clcuda_graph *graph) {
    if (graph->recorder == clc_thread_id())
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                    "the queue is recording a graph for another thread");
}

clcuda_status clc_cannot_record(const char *what) {
    return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                    "%s cannot be recorded, and the queue is recording a graph; only launches and "
                    "_async copies and fills with no event can",
                    what);
}

clcuda_status clc_graph_record(clcuda_graph *graph, const clc_submission *work) {
    CLC_TRY(require_recorder(graph));
    if (work->event || work->blocking || work->replay)
        return clc_cannot_record(work->replay  ? "a graph's launch"
                                 : work->event ? "asking for an event"
                                               : "a blocking call");
    const size_t before = graph->command_count;
    const clcuda_status status = append(graph, work);
    if (status)
        cut_commands(graph, before);
    else
        graph->has_checks |= work->has_checks;
    return status;
}

/* Room to grow keeps the buffers that a graph has outgrown to a few times the last. */
static clcuda_status grow_scratch(clcuda_graph *graph, clcuda_buffer **scratch, size_t bytes) {
    clcuda_context *context = graph->context;
    const size_t ample = *scratch ? (*scratch)->bytes + (*scratch)->bytes / 2 : 0;
    clcuda_buffer *made = NULL;
    if (ample <= bytes || clc_buffer_create_scratch(context, ample, NULL, &made))
        CLC_TRY(clc_buffer_create_scratch(context, bytes, NULL, &made));
    const clcuda_status status = keep(graph, CLC_KEPT_BUFFER, made);
    if (!status)
        *scratch = made;
    clcuda_buffer_release(made);
    return status;
}

clcuda_status clc_graph_scratch(clcuda_queue *queue, size_t index, size_t bytes,
                                clcuda_buffer **result) {
    /* Only its recorder changes the graph or ends the recording. */
    clc_lock(&queue->lock);
    clcuda_graph *graph = queue->recording;
    const bool is_ours = graph && graph->recorder == clc_thread_id();
    clc_unlock(&queue->lock);
    if (!is_ours)
        return clc_buffer_create_scratch(queue->context, bytes, NULL, result);
    while (graph->scratch_count <= index) {
        clcuda_buffer **grown = clc_arena_grow(&graph->arena, graph->scratch, graph->scratch_count,
                                               sizeof(clcuda_buffer *));
        if (!grown)
            return CLC_NO_MEMORY();
        graph->scratch = grown;
        grown[graph->scratch_count++] = NULL;
    }
    if (!graph->scratch[index] || graph->scratch[index]->bytes < bytes)
        CLC_TRY(grow_scratch(graph, &graph->scratch[index], bytes));
    *result = clcuda_buffer_retain(graph->scratch[index]);
    return CLCUDA_OK;
}

static void dispose(clcuda_context *context, clc_resource *resource) {
    clcuda_graph *graph = (clcuda_graph *)resource;
    if (graph->native)
        context->backend->graph_destroy(context->native, graph->native);
    cut_commands(graph, 0);
    clc_arena_free(&graph->arena);
    clc_mutex_destroy(&graph->lock);
    free(graph);
}

static clcuda_status open_graph(clcuda_context *context, bool is_for_once, clcuda_graph **result) {
    clcuda_graph *graph = *result = calloc(1, sizeof *graph);
    if (!graph)
        return CLC_NO_MEMORY();
    graph->resource.dispose = dispose;
    atomic_init(&graph->references, 1);
    graph->context = clc_context_hold(context);
    graph->recorder = clc_thread_id();
    graph->arena = (clc_arena){NULL, (char *)graph->first_block, sizeof graph->first_block};
    graph->is_for_once = is_for_once;
    graph->image_moves = context->image_gate.moves;
    clc_mutex_init(&graph->lock);
    return CLCUDA_OK;
}

clcuda_status clc_graph_of_work(clcuda_context *context, const clc_submission *work,
                                clcuda_graph **result) {
    CLC_TRY(open_graph(context, true, result));
    (*result)->has_checks = work->has_checks;
    return append(*result, work);
}

clcuda_status clc_graph_copy(const clcuda_graph *graph, clcuda_graph **result) {
    const clc_submission commands = {graph->commands, graph->command_count,
                                     .has_checks = graph->has_checks};
    CLC_TRY(clc_graph_of_work(graph->context, &commands, result));
    for (size_t i = 0; i < graph->kept_count; i++)
        CLC_TRY(keep(*result, graph->kept[i].kind, graph->kept[i].handle));
    for (size_t i = 0; i < graph->launch_count; i++) {
        const clc_recorded_launch *launch = &graph->launches[i];
        CLC_TRY(clc_graph_note_launch(*result, &(clc_submission){.args = launch->args,
                                                                 clc_argument_count(launch),
                                                                 &launch->kernel,
                                                                 1,
                                                                 .range = &launch->range}));
        (*result)->launches[i].position = launch->position;
        (*result)->launches[i].is_empty = launch->is_empty;
    }
    (*result)->has_images = graph->has_images;
    return CLCUDA_OK;
}

static clcuda_status begin(clcuda_queue *queue) {
    CLC_TRY(clc_require_queue(queue, NULL));
    clcuda_graph *graph = NULL;
    CLC_TRY(open_graph(queue->context, false, &graph));
    clc_queue_lock(queue);
    const bool is_free = !queue->recording;
    if (is_free)
        queue->recording = graph;
    clc_unlock(&queue->lock);
    if (is_free)
        return CLCUDA_OK;
    clcuda_graph_release(graph);
    return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE, "the queue is recording already");
}

clcuda_status clcuda_queue_begin_recording(clcuda_queue *queue) {
    return CLC_REPORT(begin(queue));
}

/* Most versions of HIP cannot capture a cooperative launch. */
static bool can_be_native(const clcuda_graph *graph) {
    for (size_t i = 0; i < graph->command_count; i++)
        if (graph->commands[i].kind == CLC_COMMAND_LAUNCH &&
            graph->commands[i].launch.is_cooperative)
            return false;
    return graph->command_count && !graph->has_checks;
}

clcuda_status clc_graph_instantiate(clcuda_graph *graph) {
    const clcuda_context *context = graph->context;
    if (!context->backend->graph_create || !can_be_native(graph))
        return CLCUDA_OK;
    return clc_watch(context, context->backend->graph_create(context->native, graph->commands,
                                                             graph->command_count, &graph->native));
}

static clcuda_status end(clcuda_queue *queue, clcuda_graph **graph) {
    CLC_TRY(clc_require(queue, "queue"));
    clc_lock(&queue->lock);
    clcuda_status status = queue->recording
                               ? require_recorder(queue->recording)
                               : CLC_FAIL(CLCUDA_ERROR_INVALID_STATE, "the queue is not recording");
    if (!status)
        *graph = atomic_exchange(&queue->recording, NULL);
    clc_unlock(&queue->lock);
    CLC_TRY(status);
    status = clc_graph_hold_images(*graph);
    if (!status)
        status = clc_graph_instantiate(*graph);
    clc_graph_let_go_of_images(*graph);
    return status;
}

clcuda_graph *clcuda_queue_end_recording(clcuda_queue *queue) {
    clcuda_graph *graph = NULL;
    if (!CLC_REPORT(end(queue, &graph)))
        return graph;
    clcuda_graph_release(graph);
    return NULL;
}

clcuda_graph *clcuda_graph_retain(clcuda_graph *graph) {
    if (graph)
        clc_retain(&graph->references);
    return graph;
}

void clcuda_graph_release(clcuda_graph *graph) {
    if (!graph || !clc_drop(&graph->references))
        return;
    clc_graph_drop_arguments(graph);
    for (const clc_kept *k = graph->kept; k && k < graph->kept + graph->kept_count; k++) {
        if (k->kind == CLC_KEPT_BUFFER)
            (graph->is_for_once ? clc_buffer_drop : clcuda_buffer_release)(k->handle);
        else if (k->kind == CLC_KEPT_HOST_BUFFER)
            (graph->is_for_once ? clc_host_buffer_drop : clcuda_host_buffer_release)(k->handle);
        else if (k->kind == CLC_KEPT_IMAGE)
            clcuda_image_release(k->handle);
        else
            clcuda_kernel_release(k->handle);
    }
    clc_graph_leave_queue(graph);
    clcuda_context *context = graph->context;
    clc_retire(context, &graph->resource);
    clc_context_drop(context);
}

clcuda_status clc_graph_handle(clcuda_graph *graph, void **handle) {
    CLC_TRY(clc_graph_move_images(graph));
    clc_lock(&graph->lock);
    const clcuda_status status = clc_graph_hold_images(graph);
    clc_graph_let_go_of_images(graph);
    if (!status && graph->native && !graph->is_outdated)
        *handle = graph->context->backend->handle_of(CLC_GRAPH, graph->native);
    clc_unlock(&graph->lock);
    return status;
}
