/* Replays run one after another. On one queue they do anyway, and on another the next one waits for
 * the end of the last. */
#include "core/graph.h"

/* ---- The end of a replay. The caller holds the lock of its queue. ---- */

static bool has_passed(const clcuda_queue *queue, const clc_replay_end *end) {
    return end->serial <= atomic_load(&queue->timeline->completed);
}

/* Straight to the back end, since the queue may be recording by now. */
static clcuda_status mark(const clcuda_queue *queue, clc_replay_end *end) {
    if (end->is_marked || has_passed(queue, end))
        return CLCUDA_OK;
    const clcuda_context *context = queue->context;
    CLC_TRY(clc_watch(context,
                      context->backend->submit(queue->timeline->native, NULL, 0, &end->marker)));
    end->is_marked = true;
    return CLCUDA_OK;
}

static void unmark(const clcuda_context *context, clc_replay_end *end) {
    if (end->is_marked)
        context->backend->event_destroy(context->native, &end->marker);
    end->is_marked = false;
}

/* After a failure the marker comes when it is needed, and then waits for more than it must. */
void clc_queue_close_replay(clcuda_queue *queue) {
    if (queue->open_replay)
        (void)mark(queue, queue->open_replay);
    queue->open_replay = NULL;
}

void clc_queue_open_replay(clcuda_queue *queue, clc_replay_end *end) {
    unmark(queue->context, end);
    end->serial = atomic_load(&queue->timeline->submitted);
    queue->open_replay = end;
    if (queue->is_shared) /* other code's work may come at any time */
        clc_queue_close_replay(queue);
}

/* ---- Moving to another queue. The caller holds the graph's lock, or its last reference. ---- */

/* From here on the queue leaves the graph's `end` alone. */
static clcuda_status detach(clcuda_graph *graph, bool needs_marker) {
    clcuda_queue *queue = graph->last_queue;
    clc_lock(&queue->lock);
    const clcuda_status status = needs_marker ? mark(queue, &graph->end) : CLCUDA_OK;
    if (queue->open_replay == &graph->end)
        queue->open_replay = NULL;
    clc_unlock(&queue->lock);
    return status;
}

void clc_graph_leave_queue(clcuda_graph *graph) {
    if (graph->last_queue)
        (void)detach(graph, false);
    unmark(graph->context, &graph->end);
    clc_queue_drop(graph->last_queue);
    clc_event_drop(graph->held_replay);
}

static clcuda_status follow_last_replay(clcuda_graph *graph, clcuda_queue *queue) {
    CLC_TRY(detach(graph, true));
    const clc_mark earlier = {graph->last_queue->timeline, graph->end.serial};
    CLC_TRY(graph->end.is_marked
                ? clc_queue_follow(queue, &graph->end.marker, graph->last_queue, earlier.serial)
                : clc_fault_log_order(graph->context, earlier, clc_mark_now(queue->timeline)));
    /* If the replay now fails, the next one must still come after the last. */
    unmark(graph->context, &graph->end);
    graph->end.serial = atomic_load(&queue->timeline->submitted);
    return CLCUDA_OK;
}

void clc_graph_use_everything(clcuda_graph *graph, const clcuda_queue *queue) {
    clc_resource_use(&graph->resource, queue->timeline);
    for (size_t i = 0; i < graph->kept_count; i++)
        if (graph->kept[i].kind == CLC_KEPT_BUFFER)
            clc_buffer_use(graph->kept[i].handle, queue);
        else if (graph->kept[i].kind == CLC_KEPT_IMAGE)
            clc_buffer_use(((clcuda_image *)graph->kept[i].handle)->storage, queue);
    for (size_t i = 0; i < graph->launch_count; i++) {
        const clc_recorded_launch *launch = &graph->launches[i];
        for (size_t a = 0; a < clc_argument_count(launch); a++)
            if (clc_argument_buffer(&launch->args[a]))
                clc_buffer_use(clc_argument_buffer(&launch->args[a]), queue);
    }
}

/* Releasing a queue may wait, so the one that is `left` is for the caller to release. */
static clcuda_status move_to(clcuda_graph *graph, clcuda_queue *queue, clcuda_queue **left) {
    if (graph->last_queue == queue)
        return CLCUDA_OK;
    if (graph->last_queue)
        CLC_TRY(follow_last_replay(graph, queue));
    *left = graph->last_queue;
    graph->last_queue = clc_queue_hold(queue);
    clc_graph_use_everything(graph, queue);
    return CLCUDA_OK;
}

static clcuda_status offer(clcuda_graph *graph, clcuda_queue *queue, clcuda_event **event) {
    const clc_command native = {CLC_COMMAND_GRAPH, .graph = graph->native};
    /* A trace times each command. */
    const bool is_whole = graph->native && !graph->is_outdated && !queue->timeline->track;
    const clc_submission work = {is_whole ? &native : graph->commands,
                                 is_whole ? 1 : graph->command_count, .event = event,
                                 .replay = &graph->end, .has_checks = graph->has_checks};
    return clc_queue_offer(queue, &work, &(bool){false});
}

static clcuda_status follow_held_replay(clcuda_graph *graph, clcuda_queue *queue,
                                        clcuda_event **left) {
    if (graph->held_replay)
        CLC_TRY(clc_queue_wait_for(queue, graph->held_replay, NULL));
    *left = graph->held_replay;
    graph->held_replay = NULL;
    return CLCUDA_OK;
}

clcuda_status clc_graph_replay(clcuda_graph *graph, clcuda_queue *queue, clcuda_event **event) {
    if (!graph->command_count)
        return clc_queue_submit(queue, &(clc_submission){.event = event, .must_run = true});
    clcuda_queue *left = NULL;
    clcuda_event *earlier = NULL;
    clc_lock(&graph->lock);
    clcuda_status status = follow_held_replay(graph, queue, &earlier);
    if (!status) {
        status = clc_graph_hold_images(graph);
        if (!status)
            status = move_to(graph, queue, &left);
        if (!status)
            status = offer(graph, queue, event);
        clc_graph_let_go_of_images(graph);
    }
    if (status && earlier) { /* the next one must still come after it */
        graph->held_replay = earlier;
        earlier = NULL;
    }
    clc_unlock(&graph->lock);
    clc_queue_recover(queue, false);
    clc_queue_drop(left);
    clc_event_drop(earlier);
    return status;
}

static clcuda_status replay(clcuda_graph *graph, clcuda_queue *queue, clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require(graph, "graph"));
    if (graph->context != queue->context)
        return clc_wrong_context(graph->context, "graph", queue->context);
    CLC_TRY(clc_require_not_recording(queue, "a graph's launch"));
    return clc_graph_replay(graph, queue, event);
}

clcuda_status clcuda_graph_launch(clcuda_graph *graph, clcuda_queue *queue, clcuda_event **event) {
    return CLC_REPORT(replay(graph, queue, event));
}
