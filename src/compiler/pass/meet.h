/* What the files of the meeting pass share.
 *
 * In CUDA C only some work-items of a group need come to a barrier or a warp function. In OpenCL C
 * all must reach each barrier, and equally often. A *meeting* is a barrier, or a call that leads to
 * one. The body of a function with meetings is laid out as an *outline*: a row of steps, in which
 * branches are forward jumps to *spots*. A work-item that takes a jump which others may not take
 * does not really jump. It notes the spot and walks on *idle*: it skips plain steps, but comes to
 * every meeting. A loop that work-items leave that way goes on while any is active.
 *
 * What is *uniform*, the same in the whole group, the idle ones work out too, so that loops and
 * branches on it stay real. A function that has only __syncthreads, with nobody idle at one, stays
 * as it is. */
#ifndef CLT_MEET_H
#define CLT_MEET_H

#include "compiler/pass/passes.h"

/* Of a function or a node, with all that it holds or calls. */
enum {
    CLT_MEETS = 1 << 0,
    CLT_MEETS_BLOCK = 1 << 1, /* in __syncthreads or its kin */
    CLT_MEETS_WARP = 1 << 2,  /* in any other */
    CLT_SWAPS = 1 << 3,       /* with an atomic exchange */
    CLT_SPINS = 1 << 4,       /* in a loop whose test swaps */
    /* Of a function with no meeting: uniform arguments may give different results, or it has
     * effects. The second is for when idle work-items would call it too. */
    CLT_VARIES = 1 << 5,
    CLT_VARIES_IF_IDLE = 1 << 6
};

/* A label that no source defines. */
typedef struct clt_spot {
    clt_label label;
    unsigned number; /* unique in the tree */
    size_t position;
    bool is_awaited; /* by idle work-items */
    bool is_fenced;  /* every way to it ends in a barrier */
} clt_spot;

typedef enum clt_step_kind {
    CLT_PLAIN_STEP,   /* a statement with no meeting, which is left only by gotos to spots */
    CLT_MEETING_STEP, /* a call, whose arguments are constants or temporaries */
    CLT_SPOT_STEP,
    CLT_LOOP_STEP, /* the steps from here to `spot` are repeated */
    CLT_POLL_STEP  /* where its loop may ask whether anybody is still in it */
} clt_step_kind;

typedef struct clt_step {
    clt_step_kind kind;
    clt_node *node;
    clc_place place;
    clt_variable *result; /* of a meeting, or NULL */
    clt_spot *spot;
    size_t loop; /* the position of the innermost one around it, or 0 */
    /* The nearest position at which work-items that are idle here come back; 0 if none can be. */
    size_t rejoin;
    bool is_varying;      /* a plain step that only the active take, and whose jumps make idle */
    bool is_polled;       /* a loop that is left by such a jump */
    bool is_counted;      /* a loop that ends whatever the data are */
    bool takes_turns;     /* the test of an "if" whose branches share their __syncthreads */
    bool chooses_barrier; /* the test of an "if" with __syncthreads in several branches */
} clt_step;

typedef struct clt_scoped {
    clt_variable *variable;
    size_t end; /* the position after its scope */
} clt_scoped;

typedef struct clt_outline {
    clt_function *function;
    struct {
        clt_step *items; /* the first and the last are spots */
        size_t count;
    } steps;
    struct {
        clt_scoped *items; /* what the steps need declared */
        size_t count;
    } variables;
    clt_variable *result; /* or NULL */
    bool is_entered_idle, is_rewritten;
} clt_outline;

typedef struct clt_function_facts {
    unsigned facts;
    clt_outline *outline; /* if it meets, and is not one of the prelude's own meetings */
} clt_function_facts;

typedef struct clt_variable_facts {
    bool varies;
    size_t scope_end; /* 0: that of its function */
} clt_variable_facts;

typedef struct clt_meetings {
    clt_tree *tree;
    clt_functions reached;         /* each after those that it calls */
    clt_function_facts *functions; /* both by number */
    clt_variable_facts *variables;
    struct {
        clt_outline **items;
        size_t count;
    } outlines;
    clt_variable *poll_counter;
    bool has_learnt;
} clt_meetings;

static inline clt_function_facts *clt_facts_of_function(const clt_meetings *all,
                                                        const clt_function *function) {
    return &all->functions[function->entity.number];
}

static inline bool clt_is_barrier(const clt_node *node) {
    return node->kind == CLT_BUILTIN && node->builtin->name &&
           strcmp(node->builtin->name, "barrier") == 0;
}

/* Where a node jumps to, if it is a goto to a spot. */
static inline clt_spot *clt_spot_of(const clt_node *node) {
    return node->kind == CLT_GOTO && !node->label->defined_at ? (clt_spot *)node->label : NULL;
}

/* ---- meet.c ---- */

unsigned clt_facts_of(const clt_meetings *all, const clt_node *node);

/* ---- meet_lockstep.c ---- */

clt_node *clt_new_barrier(clt_tree *tree);
/* Puts barriers around the function's uses of volatile memory. */
void clt_keep_lockstep(clt_meetings *all, clt_function *function);
/* One of those, which is needed only if memory was written since the barrier before. */
bool clt_is_barrier_for_read(const clt_node *node);

/* ---- meet_outline.c, meet_jump.c ---- */

typedef struct clt_named_spot {
    const clt_label *label;
    clt_spot *spot;
    const struct clt_named_spot *next;
} clt_named_spot;

/* Where the jumps of a statement lead. */
typedef struct clt_exits {
    clt_spot *on_break, *on_continue, *on_return;
    clt_variable *result;
    const clt_named_spot *labels;
} clt_exits;

/* It leaves the function as it is. */
clt_outline *clt_outline_of(clt_meetings *all, clt_function *function);
clt_spot *clt_new_spot(clt_tree *tree);
clt_node *clt_jump_to(clt_tree *tree, clt_spot *spot);
/* Turns the jumps that leave a statement into gotos to spots. */
clt_node *clt_redirect_jumps(clt_tree *tree, const clt_exits *exits, clt_node *statement);
_Noreturn void clt_refuse_jump_in(clt_tree *tree, const clt_node *jump);

/* ---- meet_value.c ---- */

/* The private variable of which an lvalue is a part; or NULL. */
clt_variable *clt_private_root(const clt_node *object);
/* Learns what the outlines' analysis takes as given: of variables, and of plain functions. */
void clt_survey_values(clt_meetings *all);
/* False if all work-items would do the same in the node, and change only uniform variables. With
 * `if_idle`, that must also be harmless when the source has none of them do it. */
bool clt_varies(const clt_meetings *all, const clt_node *node, bool if_idle);

/* ---- meet_flow.c, meet_rewrite.c ---- */

/* Works out which variables and steps vary, and where work-items are idle. */
void clt_find_idle(clt_meetings *all);
/* Gives the function a body made from its outline, if it needs one. Its callees come first. */
void clt_rewrite_outline(clt_meetings *all, clt_outline *outline);

#endif
