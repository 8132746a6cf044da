/* Keeps a graph in step with images that move off the texture units. */
#include "core/graph.h"
#include "core/image.h"

static bool has_moved(const clcuda_graph *graph, const clcuda_image *image) {
    return image && image->moved_at > graph->image_moves;
}

static clcuda_image *kept_image(const clcuda_graph *graph, size_t index) {
    return graph->kept[index].kind == CLC_KEPT_IMAGE ? graph->kept[index].handle : NULL;
}

static bool takes_moved_image(const clcuda_graph *graph, const clc_recorded_launch *launch) {
    for (size_t i = 0; i < clc_argument_count(launch); i++)
        if (has_moved(graph, clc_argument_image(&launch->args[i])))
            return true;
    return false;
}

/* A move has waited for every replay, so the native graph is idle. */
static clcuda_status catch_up(clcuda_graph *graph) {
    const clcuda_context *context = graph->context;
    bool is_touched = false;
    for (size_t i = 0; i < graph->kept_count; i++)
        is_touched |= has_moved(graph, kept_image(graph, i));
    graph->is_outdated |= is_touched && graph->native; /* a driver changes only launches */
    for (size_t i = 0; i < graph->launch_count; i++) {
        if (!takes_moved_image(graph, &graph->launches[i]))
            continue;
        is_touched = true;
        CLC_TRY(clc_graph_renew(graph, &graph->launches[i]));
    }
    graph->image_moves = context->image_gate.moves;
    if (is_touched && graph->last_queue)
        clc_graph_use_everything(graph, graph->last_queue);
    if (!is_touched || !graph->is_outdated)
        return CLCUDA_OK;
    context->backend->graph_destroy(context->native, graph->native);
    graph->native = NULL;
    graph->is_outdated = false;
    return clc_graph_instantiate(graph);
}

clcuda_status clc_graph_hold_images(clcuda_graph *graph) {
    if (!graph->has_images)
        return CLCUDA_OK;
    clc_hold_images(graph->context);
    return graph->image_moves == graph->context->image_gate.moves ? CLCUDA_OK : catch_up(graph);
}

void clc_graph_let_go_of_images(const clcuda_graph *graph) {
    if (graph->has_images)
        clc_let_go_of_images(graph->context);
}

static bool is_movable(const clcuda_image *image) {
    return image && atomic_load(&image->layout) == CLC_IMAGE_TEXTURE;
}

/* A reference to one, or NULL. */
static clcuda_image *find_movable(clcuda_graph *graph) {
    clcuda_image *found = NULL;
    clc_lock(&graph->lock);
    for (size_t i = 0; !found && i < graph->kept_count; i++)
        found = is_movable(kept_image(graph, i)) ? kept_image(graph, i) : NULL;
    for (size_t i = 0; !found && i < graph->launch_count; i++) {
        const clc_recorded_launch *launch = &graph->launches[i];
        for (size_t a = 0; !found && a < clc_argument_count(launch); a++)
            if (is_movable(clc_argument_image(&launch->args[a])))
                found = clc_argument_image(&launch->args[a]);
    }
    clcuda_image_retain(found);
    clc_unlock(&graph->lock);
    return found;
}

clcuda_status clc_graph_move_images(clcuda_graph *graph) {
    while (graph->has_images && !graph->has_checks) {
        clcuda_image *image = find_movable(graph);
        if (!image)
            break;
        const clcuda_status status = clc_image_move_to_plain(image);
        clcuda_image_release(image);
        CLC_TRY(status);
    }
    return CLCUDA_OK;
}
