/* Commands that come behind a task. Each call's are recorded as a graph of their own, which copies
 * and keeps all that they need, and is replayed once. */
#include "core/backlog.h"
#include "core/graph.h"
#include "core/staging.h"

#include <stdlib.h>

typedef struct {
    clc_task task;
    clcuda_graph *graph;
} held_commands;

/* The buffer of a graph that is one transfer to or from the host, or NULL. */
static clcuda_buffer *transferred_buffer(const clcuda_graph *graph) {
    const clc_command *only = graph->command_count == 1 ? graph->commands : NULL;
    if (!only || only->kind != CLC_COMMAND_COPY || !(only->copy.from.host || only->copy.to.host))
        return NULL;
    return graph->kept_count == 1 && graph->kept->kind == CLC_KEPT_BUFFER ? graph->kept->handle
                                                                          : NULL;
}

static clcuda_status run(clc_task *task, clcuda_queue *queue, clcuda_event **event) {
    clcuda_graph *graph = ((held_commands *)task)->graph;
    clcuda_buffer *buffer = transferred_buffer(graph);
    bool is_staged = false;
    if (buffer)
        CLC_TRY(clc_staged_copy(queue, buffer, &graph->commands->copy, false, event, &is_staged));
    return is_staged ? CLCUDA_OK : clc_graph_replay(graph, queue, event);
}

static void drop(clc_task *task) {
    clcuda_graph_release(((held_commands *)task)->graph);
}

/* The next replay of a graph will wait for the event of one that is held. */
static clcuda_status add(clcuda_queue *queue, const clc_submission *work, held_commands *held) {
    clcuda_graph *original = clc_graph_of_replay(work);
    CLC_TRY(original ? clc_graph_copy(original, &held->graph)
                     : clc_graph_of_work(queue->context, work, &held->graph));
    held->task.can_be_cancelled = !original && !work->must_run;
    if (!original)
        return clc_backlog_add(queue, &held->task, work->event);
    CLC_TRY(clc_backlog_add(queue, &held->task, &original->held_replay));
    if (work->event)
        *work->event = clc_event_hold(original->held_replay);
    return CLCUDA_OK;
}

clcuda_status clc_backlog_add_commands(clcuda_queue *queue, const clc_submission *work) {
    if (!work->count && !work->event)
        return CLCUDA_OK;
    held_commands *held = malloc(sizeof *held);
    if (!held)
        return CLC_NO_MEMORY();
    *held = (held_commands){.task = {.run = run, .drop = drop}};
    const clcuda_status status = add(queue, work, held);
    if (status) { /* the caller has its own references to all that this lets go of */
        drop(&held->task);
        free(held);
    }
    return status;
}
