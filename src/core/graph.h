/* A graph: graph.c records it, graph_change.c alters its launches, and graph_replay.c runs it. */
#ifndef CLC_GRAPH_H
#define CLC_GRAPH_H

#include "core/launch.h"

typedef enum clc_kept_kind {
    CLC_KEPT_BUFFER,
    CLC_KEPT_HOST_BUFFER,
    CLC_KEPT_KERNEL,
    CLC_KEPT_IMAGE
} clc_kept_kind;

typedef struct clc_kept {
    clc_kept_kind kind;
    void *handle;
} clc_kept;

/* One of the user's own launches, with what it takes to check it again. */
typedef struct clc_recorded_launch {
    clcuda_kernel *kernel; /* among the kept */
    clcuda_range range;
    clcuda_arg *args; /* they own what they name */
    size_t position;  /* among the commands, unless the range is empty */
    bool is_empty;
} clc_recorded_launch;

static inline size_t clc_argument_count(const clc_recorded_launch *launch) {
    return launch->kernel->info->signature.parameter_count;
}

/* Where the latest replay ends on its queue. Another queue's replay waits for that, and not for
 * what came after it. A marker costs as much as a launch, so it is enqueued only once something
 * else is about to follow. All is under that queue's lock. */
typedef struct clc_replay_end {
    uint64_t serial;
    bool is_marked;
    clc_native_event marker;
} clc_replay_end;

struct clcuda_graph {
    clc_resource resource;
    clc_references references;
    clcuda_context *context;
    uintptr_t recorder; /* a thread */
    clc_arena arena;
    clc_command *commands; /* each launch owns its values: see clc_launch_own_values */
    size_t command_count;
    clc_recorded_launch *launches;
    size_t launch_count;
    clc_kept *kept; /* all but the arguments of `launches` */
    size_t kept_count;
    clcuda_buffer **scratch; /* each is among the kept, or NULL */
    size_t scratch_count;
    bool has_checks, has_images;
    size_t image_moves; /* those of the context that it has caught up with */
    /* It is part of a task: it has a task's references, and borrows host memory as any transfer. */
    bool is_for_once;
    void *native;
    clc_mutex lock;           /* guards the next two, and the launches once they are recorded */
    bool is_outdated;         /* the driver has refused a change, so `native` must not run */
    clcuda_queue *last_queue; /* of the latest replay */
    clc_replay_end end;
    clcuda_event *held_replay; /* of the latest replay, if that went to a backlog; under the lock */
    clc_max_align first_block[96]; /* of the arena, since a backlog has a graph for each command */
};

/* graph.c */

/* Makes `native`, if the graph can have one. */
clcuda_status clc_graph_instantiate(clcuda_graph *graph);

/* The result of these two is for one replay, and is to be released even after a failure. */
clcuda_status clc_graph_of_work(clcuda_context *context, const clc_submission *work,
                                clcuda_graph **result);
/* As it is now. The caller holds its lock. */
clcuda_status clc_graph_copy(const clcuda_graph *graph, clcuda_graph **result);

/* graph_change.c */

/* Gives the launch a copy of its values and their bytes, in one block for free(). */
clcuda_status clc_launch_own_values(clc_launch *launch);
/* Notes the launch that `work` is, whose command, if it has one, is the graph's last. */
clcuda_status clc_graph_note_launch(clcuda_graph *graph, const clc_submission *work);
void clc_graph_drop_arguments(const clcuda_graph *graph);
/* Makes the launch's command anew from its arguments. The caller holds the graph's lock. */
clcuda_status clc_graph_renew(clcuda_graph *graph, const clc_recorded_launch *recorded);

/* graph_images.c */

/* Holds the context's images as image.h says, if the graph has any, and catches up with those that
 * have moved. The second must follow, whatever this returns. Both come under the graph's lock. */
clcuda_status clc_graph_hold_images(clcuda_graph *graph);
void clc_graph_let_go_of_images(const clcuda_graph *graph);
/* For a native graph that other code gets, which could not follow a later move. */
clcuda_status clc_graph_move_images(clcuda_graph *graph);

/* graph_replay.c */

/* NULL unless the work is a replay. */
static inline clcuda_graph *clc_graph_of_replay(const clc_submission *work) {
    return work->replay ? (clcuda_graph *)((char *)work->replay - offsetof(clcuda_graph, end))
                        : NULL;
}

/* For a graph and a queue that are known to suit each other. */
clcuda_status clc_graph_replay(clcuda_graph *graph, clcuda_queue *queue, clcuda_event **event);
/* Notes that work on `queue` is about to touch all that the graph names. */
void clc_graph_use_everything(clcuda_graph *graph, const clcuda_queue *queue);
/* For the graph's last release. */
void clc_graph_leave_queue(clcuda_graph *graph);

#endif
