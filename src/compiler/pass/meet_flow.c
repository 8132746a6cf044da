/* Finds where work-items part. All starts as uniform, and what varies spreads until nothing more is
 * learnt: from values to variables and jumps, from jumps to the steps that some pass idle, from
 * those to what they set, and through calls. A parameter varies if any call's argument does. */
#include "compiler/pass/meet.h"

typedef struct {
    clt_meetings *all;
    clt_outline *outline;
    clt_step *step;
} cursor;

static void learn(clt_meetings *all, bool *fact, bool is_so) {
    all->has_learnt |= is_so && !*fact;
    *fact |= is_so;
}

static bool *varies(const clt_meetings *all, const clt_variable *variable) {
    return &all->variables[variable->entity.number].varies;
}

static void make_idle(clt_meetings *all, clt_outline *outline, size_t from, size_t until) {
    for (size_t i = from; i < until; i++) {
        size_t *rejoin = &outline->steps.items[i].rejoin;
        if (!*rejoin || until < *rejoin) {
            *rejoin = until;
            all->has_learnt = true;
        }
    }
}

/* Those who leave a loop are idle in all of its later rounds. */
static void part_at(const cursor *at, clt_spot *spot) {
    clt_step *steps = at->outline->steps.items;
    size_t from = (size_t)(at->step - steps) + 1;
    for (size_t loop = at->step->loop; loop && steps[loop].spot->position <= spot->position;
         loop = steps[loop].loop) {
        steps[loop].is_polled = true;
        from = loop + 1;
    }
    spot->is_awaited = true;
    make_idle(at->all, at->outline, from, spot->position);
}

/* For a part of a step that not all run, or not on the same values. */
static void spread(const cursor *at, const clt_node *node) {
    if (!node)
        return;
    const clt_variable *target =
        clt_is_assignment(node) ? clt_private_root(node->operands[0]) : NULL;
    if (target)
        learn(at->all, varies(at->all, target), true);
    if (clt_spot_of(node)) {
        learn(at->all, &at->step->is_varying, true);
        part_at(at, clt_spot_of(node));
    }
    for (size_t i = 0; i < node->count; i++)
        spread(at, node->operands[i]);
}

/* For a statement that all reach together. */
static void follow(const cursor *at, const clt_node *node) {
    if (!node)
        return;
    const bool has_test =
        node->kind == CLT_LOOP || node->kind == CLT_DO || node->kind == CLT_SWITCH;
    if (node->type || has_test) {
        const clt_node *decisive = has_test ? node->operands[node->kind == CLT_DO] : node;
        if (clt_varies(at->all, decisive, false)) {
            spread(at, node);
            return;
        }
    }
    bool has_parted = false;
    for (size_t i = 0; !node->type && i < node->count; i++) {
        const clt_node *operand = node->operands[i];
        has_parted |= node->kind == CLT_IF && operand->type && clt_varies(at->all, operand, false);
        (has_parted ? spread : follow)(at, operand);
    }
}

static bool is_inner_jump(const clt_node *node, const void *unused) {
    (void)unused;
    return node->kind == CLT_BREAK || node->kind == CLT_CONTINUE ||
           (node->kind == CLT_GOTO && !clt_spot_of(node));
}

/* Idle work-items must not jump past their spot, or change what they will see from there on. */
static bool disturbs_idle(const clt_node *node, const void *detail) {
    const cursor *at = detail;
    const size_t rejoin = at->step->rejoin;
    if (clt_spot_of(node))
        return rejoin < clt_spot_of(node)->position;
    const clt_variable *target =
        clt_is_assignment(node) ? clt_private_root(node->operands[0]) : NULL;
    if (!target)
        return false;
    const size_t end = at->all->variables[target->entity.number].scope_end;
    return rejoin < (end ? end : at->outline->steps.count - 1);
}

static void follow_plain(const cursor *at) {
    clt_step *step = at->step;
    if (step->rejoin)
        learn(at->all, &step->is_varying,
              clt_varies(at->all, step->node, true) || clt_holds(step->node, disturbs_idle, at));
    if (step->is_varying ||
        (clt_holds(step->node, is_inner_jump, NULL) && clt_varies(at->all, step->node, false)))
        spread(at, step->node);
    else
        follow(at, step->node);
}

static void follow_meeting(const cursor *at) {
    clt_meetings *all = at->all;
    const clt_step *step = at->step;
    if (step->node->kind != CLT_CALL)
        return;
    const clt_function *function = step->node->function;
    clt_outline *callee = clt_facts_of_function(all, function)->outline;
    if (step->result)
        learn(all, varies(all, step->result),
              callee ? *varies(all, callee->result)
                     : strcmp(function->entity.name, "__clcuda_count_in_block") != 0);
    if (!callee)
        return;
    learn(all, &callee->is_entered_idle, step->rejoin != 0);
    for (size_t i = 0; i < step->node->count; i++)
        learn(all, varies(all, function->parameters.items[i]),
              clt_varies(all, step->node->operands[i], false));
}

static void follow_outline(clt_meetings *all, clt_outline *outline) {
    if (outline->is_entered_idle)
        make_idle(all, outline, 0, outline->steps.count);
    for (size_t i = 0; i < outline->steps.count; i++) {
        const cursor at = {all, outline, &outline->steps.items[i]};
        if (at.step->kind == CLT_PLAIN_STEP)
            follow_plain(&at);
        else if (at.step->kind == CLT_MEETING_STEP)
            follow_meeting(&at);
    }
}

void clt_find_idle(clt_meetings *all) {
    /* Arguments spread to callees, and results to callers, so the order alternates. */
    const size_t count = all->outlines.count;
    all->has_learnt = true;
    for (bool goes_down = true; all->has_learnt; goes_down = !goes_down) {
        all->has_learnt = false;
        for (size_t i = 0; i < count; i++)
            follow_outline(all, all->outlines.items[goes_down ? count - 1 - i : i]);
    }
}
