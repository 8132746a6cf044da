/* Makes a body from an outline. One variable of each work-item holds the number of the spot that it
 * waits for, and 0 while it is active. A function that may be entered idle takes it last. */
#include "compiler/pass/meet.h"

typedef struct {
    clt_meetings *all;
    clt_tree *tree;
    const clt_step *steps;
    clt_node *awaited;
} writer;

static clt_node *block_of(clt_tree *tree, clt_nodes statements) {
    return clt_new_node(tree, CLT_BLOCK, NULL, statements.items, statements.count);
}

static clt_node *if_then(clt_tree *tree, clt_node *test, clt_node *statement) {
    return CLT_NODE(tree, CLT_IF, NULL, test, CLT_NODE(tree, CLT_BLOCK, NULL, statement));
}

static clt_node *awaits(const writer *work, unsigned number) {
    clt_tree *tree = work->tree;
    return clt_binary(tree, CLT_EQUAL, clt_load(tree, work->awaited),
                      clt_integer(tree, CLT_UINT, number));
}

static clt_node *await(const writer *work, unsigned number) {
    return clt_assign(work->tree, work->awaited, clt_integer(work->tree, CLT_UINT, number));
}

static clt_node *label_of(clt_tree *tree, clt_spot *spot) {
    clt_node *label = clt_jump_to(tree, spot);
    label->kind = CLT_LABEL;
    return label;
}

/* ---- Plain steps ---- */

static clt_node *wait_for_spots(const writer *work, clt_node *node, clt_spot *skip) {
    clt_tree *tree = work->tree;
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            node->operands[i] = wait_for_spots(work, node->operands[i], skip);
    const clt_spot *spot = clt_spot_of(node);
    if (!spot)
        return node;
    skip->is_awaited = true;
    tree->place = node->place;
    return CLT_NODE(tree, CLT_SEQUENCE, NULL, await(work, spot->number), clt_jump_to(tree, skip));
}

/* All that vary from `*position` on share one test. */
static clt_node *for_the_active(const writer *work, size_t *position) {
    clt_tree *tree = work->tree;
    clt_spot *skip = clt_new_spot(tree);
    clt_nodes statements = {0};
    const clc_place place = tree->place;
    for (; work->steps[*position].is_varying; ++*position) {
        const clt_step *step = &work->steps[*position];
        if (step->chooses_barrier)
            clc_reader_remark(tree->reader, step->place, CLC_ADVICE,
                              "if threads of one block take different branches here, those of the "
                              "first pass all its __syncthreads() before the others start");
        clt_node *statement = wait_for_spots(work, step->node, skip);
        CLC_PUSH(tree->reader, statements, statement);
    }
    tree->place = place;
    clt_node *guarded = CLT_NODE(tree, CLT_IF, NULL, awaits(work, 0), block_of(tree, statements));
    return skip->is_awaited ? CLT_NODE(tree, CLT_SEQUENCE, NULL, guarded, label_of(tree, skip))
                            : guarded;
}

/* ---- Real jumps ----
 *
 * PoCL 3 copies the code after a conditional barrier for each way into it. Where two ways come from
 * one stretch between barriers, all work-items then take that of the first. So there each way is
 * made a stretch of its own, and the awaited spot is volatile, which keeps the optimiser from
 * making further ways out of what it knows of that. */

static bool needs_fences(const clt_tree *tree) {
    return tree->barrier_care == CLC_FENCE_JUMPS;
}

static clt_node *after_barrier(clt_tree *tree, clt_node *statement) {
    return CLT_NODE(tree, CLT_SEQUENCE, NULL, clt_new_barrier(tree), statement);
}

static clt_node *fence_jump(clt_tree *tree, clt_node *node) {
    clt_spot *spot = clt_spot_of(node);
    if (!spot || !needs_fences(tree))
        return node;
    spot->is_fenced = true;
    return after_barrier(tree, node);
}

static bool is_jump(const clt_node *node, const void *unused) {
    (void)unused;
    return clt_spot_of(node);
}

static clt_node *for_all(const writer *work, const clt_step *step) {
    const bool tests_count = step[1].kind == CLT_POLL_STEP && work->steps[step->loop].is_counted;
    if (!needs_fences(work->tree) || tests_count || !clt_holds(step->node, is_jump, NULL))
        return step->node;
    clt_node *fenced = clt_rewrite(work->tree, step->node, fence_jump);
    return clt_spot_of(step->node) ? fenced : after_barrier(work->tree, fenced);
}

/* ---- Meetings ---- */

static bool is_scalar(const clt_type *type) {
    return clt_is_arithmetic(type->kind) || type->kind == CLT_POINTER;
}

static const clt_outline *callee_of(const clt_meetings *all, const clt_step *meeting) {
    const clt_node *call = meeting->node;
    return call->kind == CLT_CALL ? clt_facts_of_function(all, call->function)->outline : NULL;
}

/* Idle work-items pass zero to the prelude's meetings, and for what they have not worked out: a
 * driver may assume that no argument is unset. */
static clt_node *meeting(const writer *work, const clt_step *step) {
    clt_tree *tree = work->tree;
    clt_node *call = step->node;
    const clt_outline *callee = callee_of(work->all, step);
    for (size_t i = 0; step->rejoin && call->kind == CLT_CALL && i < call->count; i++) {
        clt_node *argument = call->operands[i];
        clt_node *zero = clt_integer(tree, CLT_INT, 0);
        if (is_scalar(argument->type) && (!callee || clt_varies(work->all, argument, false)))
            call->operands[i] = clt_choose(tree, awaits(work, 0), argument,
                                           clt_convert(tree, zero, argument->type));
    }
    if (callee && callee->is_entered_idle) {
        call = clt_longer_call(tree, call, call->count + 1);
        call->operands[call->count - 1] = clt_load(tree, work->awaited);
    }
    return step->result ? clt_assign(tree, step->result->node, call) : call;
}

static clt_node *leave_if_all_idle(const writer *work, clt_spot *end) {
    clt_tree *tree = work->tree;
    clt_variable **counter = &work->all->poll_counter;
    if (!*counter) {
        *counter = clt_new_variable(tree, "", clt_qualify(tree, clt_basic(CLT_UINT), CLT_LOCAL),
                                    CLT_IN_GROUP);
        (*counter)->entity.is_defined = true;
    }
    clt_node *arguments[] = {clt_address(tree, (*counter)->node), awaits(work, 0)};
    return if_then(tree,
                   clt_library_call(tree, (clt_builtin){.symbol = "cl_none_in_group"},
                                    clt_basic(CLT_INT), arguments, CLC_COUNT(arguments)),
                   fence_jump(tree, clt_jump_to(tree, end)));
}

/* ---- Rows of steps ---- */

static void write_steps(const writer *work, size_t position, size_t end, clt_nodes *out);

static clt_node *loop_at(const writer *work, size_t position) {
    clt_tree *tree = work->tree;
    const clt_step *step = &work->steps[position];
    /* What keeps it from going on for ever may be the test that has made all idle. */
    clt_node *guard = step->rejoin && !step->is_polled && !step->is_counted
                          ? leave_if_all_idle(work, step->spot)
                          : NULL;
    const clc_place place = tree->place;
    clt_nodes body = {0};
    write_steps(work, position + 1, step->spot->position, &body);
    tree->place = place;
    if (needs_fences(tree) && !step->is_counted) /* for the ways back to its start */
        CLC_PUSH(tree->reader, body, clt_new_barrier(tree));
    clt_node *loop = CLT_NODE(tree, CLT_LOOP, NULL, NULL, block_of(tree, body), NULL);
    loop->unroll = step->node && !step->is_polled ? step->node->unroll : 0;
    return guard ? CLT_NODE(tree, CLT_SEQUENCE, NULL, guard, loop) : loop;
}

static clt_node *spot_at(const writer *work, clt_spot *spot) {
    clt_tree *tree = work->tree;
    clt_node *label = label_of(tree, spot);
    if (spot->is_fenced)
        label = after_barrier(tree, label);
    return spot->is_awaited ? CLT_NODE(tree, CLT_SEQUENCE, NULL, label,
                                       if_then(tree, awaits(work, spot->number), await(work, 0)))
                            : label;
}

/* Moves past the steps that it takes. NULL if they need no statement. */
static clt_node *next_statement(const writer *work, size_t *position) {
    const size_t start = *position;
    const clt_step *step = &work->steps[start];
    work->tree->place = step->place;
    if (step->is_varying)
        return for_the_active(work, position);
    *position = step->kind == CLT_LOOP_STEP ? step->spot->position : start + 1;
    const clt_step *loop = &work->steps[step->loop];
    switch (step->kind) {
    case CLT_PLAIN_STEP: return for_all(work, step);
    case CLT_MEETING_STEP: return meeting(work, step);
    case CLT_SPOT_STEP: return spot_at(work, step->spot);
    case CLT_LOOP_STEP: return loop_at(work, start);
    case CLT_POLL_STEP: break;
    }
    return loop->is_polled ? leave_if_all_idle(work, loop->spot) : NULL;
}

static void write_steps(const writer *work, size_t position, size_t end, clt_nodes *out) {
    while (position < end) {
        clt_node *statement = next_statement(work, &position);
        if (statement)
            CLC_PUSH(work->tree->reader, *out, statement);
    }
}

/* ---- Functions ---- */

static bool needs_rewriting(const clt_meetings *all, const clt_outline *outline) {
    const clt_function *function = outline->function;
    bool needs =
        !function->is_library && clt_facts_of_function(all, function)->facts & CLT_MEETS_WARP;
    for (size_t i = 0; i < outline->steps.count; i++) {
        const clt_step *step = &outline->steps.items[i];
        needs |= step->takes_turns && step->is_varying;
        if (step->kind != CLT_MEETING_STEP)
            continue;
        const clt_outline *callee = callee_of(all, step);
        needs |= step->rejoin || (callee && callee->is_rewritten);
    }
    return needs;
}

void clt_rewrite_outline(clt_meetings *all, clt_outline *outline) {
    outline->is_rewritten = needs_rewriting(all, outline);
    if (!outline->is_rewritten)
        return;
    clt_tree *tree = all->tree;
    clt_function *function = tree->function = outline->function;
    const clt_variable *result = outline->result;
    tree->place = function->entity.place;
    for (size_t i = 0; i < outline->variables.count; i++)
        CLC_PUSH(tree->reader, function->temporaries, outline->variables.items[i].variable);
    const clt_type *number = clt_basic(CLT_UINT);
    const clt_variable *awaited =
        clt_new_temporary(tree, clt_qualify(tree, number, needs_fences(tree) ? CLT_VOLATILE : 0));
    clt_node *at_first = outline->is_entered_idle
                             ? clt_load(tree, clt_add_parameter(tree, "", number)->node)
                             : clt_integer(tree, CLT_UINT, 0);
    const writer work = {all, tree, outline->steps.items, awaited->node};
    clt_nodes body = {0};
    CLC_PUSH(tree->reader, body, clt_assign(tree, awaited->node, at_first));
    if (function->is_kernel && tree->barrier_care == CLC_ASK_FOR_CONTINUATIONS)
        CLC_PUSH(tree->reader, body,
                 clt_library_call(tree, (clt_builtin){.symbol = "cl_ask_for_continuations"},
                                  clt_basic(CLT_VOID), NULL, 0));
    if (result && is_scalar(result->entity.type))
        CLC_PUSH(tree->reader, body, clt_assign(tree, result->node, clt_integer(tree, CLT_INT, 0)));
    write_steps(&work, 1, outline->steps.count, &body);
    if (result)
        CLC_PUSH(tree->reader, body,
                 CLT_NODE(tree, CLT_RETURN, NULL, clt_load(tree, result->node)));
    function->body = block_of(tree, body);
    tree->function = NULL;
}
