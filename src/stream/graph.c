/* Graphs on CUDA and HIP. The static functions need the context current, and return the driver's
 * code. */
#include "stream/stream.h"

#include <stdlib.h>

typedef struct {
    void *graph; /* a change names one of its nodes */
    void *executable;
    clc_arena arena;
    void **nodes; /* of each native launch in turn */
    size_t node_count;
    size_t *first_nodes; /* for each command, and one more */
    bool knows_nodes, lacks_memory;
} native_graph;

/* The node that a stream has just captured is the only one that its next would depend on. */
static int capture_grid(const clc_stream_queue *queue, const clc_grid *grid) {
    const clc_stream_calls *calls = &queue->context->driver->calls;
    native_graph *graph = queue->diversion->state;
    int code = clc_stream_launch_grid(queue, grid);
    if (code || !graph->knows_nodes)
        return code;
    int state = 0;
    unsigned long long id = 0;
    void *captured = NULL;
    void *const *last = NULL;
    size_t count = 0;
    code = calls->capture_info(queue->stream, &state, &id, &captured, &last, &count);
    graph->knows_nodes = !code && count == 1;
    if (!graph->knows_nodes)
        return code;
    void **nodes = clc_arena_grow(&graph->arena, graph->nodes, graph->node_count, sizeof *nodes);
    graph->lacks_memory = !nodes;
    if (!nodes)
        return CLC_RESULT_OUT_OF_MEMORY;
    graph->nodes = nodes;
    nodes[graph->node_count++] = *last;
    return 0;
}

/* Plays the commands into a stream of their own that captures them. Relaxed capture leaves other
 * threads, and other libraries, free to go on. */
static int capture(const clc_stream_context *context, const clc_command *commands, size_t count,
                   native_graph *graph) {
    const clc_stream_calls *calls = &context->driver->calls;
    clc_stream_queue queue = {context, .diversion = &(clc_diversion){capture_grid, graph}};
    int code = calls->stream_create(&queue.stream, CLC_STREAM_NON_BLOCKING);
    if (code)
        return code;
    code = calls->capture_begin(queue.stream, CLC_CAPTURE_RELAXED);
    if (!code) {
        for (size_t i = 0; !code && i < count; i++) {
            code = clc_stream_enqueue(&queue, &commands[i]);
            graph->first_nodes[i + 1] = graph->node_count;
        }
        const int ended = calls->capture_end(queue.stream, &graph->graph);
        code = code ? code : ended;
    }
    if (!code)
        code = calls->graph_instantiate(&graph->executable, graph->graph, 0);
    calls->stream_destroy(queue.stream);
    return code;
}

static int destroy(const clc_stream_calls *calls, const native_graph *graph) {
    if (graph->executable)
        calls->executable_destroy(graph->executable);
    return calls->graph_destroy(graph->graph);
}

void clc_stream_graph_destroy(void *native, void *handle) {
    const clc_stream_context *context = native;
    native_graph *graph = handle;
    if (graph->graph)
        CLC_DESTROY_IN_CONTEXT(context, destroy(&context->driver->calls, graph));
    clc_arena_free(&graph->arena);
    free(graph);
}

clcuda_status clc_stream_graph_create(void *native, const clc_command *commands, size_t count,
                                      void **result) {
    const clc_stream_context *context = native;
    const clc_stream_driver *driver = context->driver;
    native_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return CLC_NO_MEMORY();
    graph->knows_nodes = driver->calls.capture_info && driver->calls.set_kernel_node;
    graph->first_nodes = clc_arena_alloc(&graph->arena, (count + 1) * sizeof(size_t));
    graph->lacks_memory = !graph->first_nodes;
    int code = 0;
    if (graph->first_nodes)
        CLC_IN_CONTEXT(context, code, capture(context, commands, count, graph));
    const clcuda_status status =
        graph->lacks_memory ? CLC_NO_MEMORY() : clc_stream_check(driver, code, "making a graph");
    if (status)
        clc_stream_graph_destroy(native, graph);
    else
        *result = graph;
    return status;
}

void *clc_stream_graph_handle(const void *graph) {
    return ((const native_graph *)graph)->executable;
}

typedef struct {
    void *executable;
    void *const *next, *const *end;
} node_cursor;

static int change_grid(const clc_stream_queue *queue, const clc_grid *grid) {
    const clc_stream_driver *driver = queue->context->driver;
    node_cursor *cursor = queue->diversion->state;
    if (cursor->next == cursor->end)
        return CLC_RESULT_INVALID_VALUE;
    void *node = *cursor->next++;
    return driver->change_node ? driver->change_node(cursor->executable, node, grid)
                               : driver->calls.set_kernel_node(cursor->executable, node, grid);
}

clcuda_status clc_stream_graph_change(void *native, void *handle, size_t position,
                                      const clc_command *command) {
    const clc_stream_context *context = native;
    const native_graph *graph = handle;
    if (!graph->knows_nodes)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "this driver cannot change a graph");
    node_cursor cursor = {graph->executable, graph->nodes + graph->first_nodes[position],
                          graph->nodes + graph->first_nodes[position + 1]};
    const clc_stream_queue queue = {context, .diversion = &(clc_diversion){change_grid, &cursor}};
    int code = 0;
    CLC_IN_CONTEXT(context, code, clc_stream_launch(&queue, &command->launch));
    return clc_stream_check(context->driver, code, "changing a graph");
}
