/* Lays a function's body out as a row of steps. Only what holds a meeting is taken apart, and a
 * node is marked while it does. */
#include "compiler/pass/meet.h"

typedef struct {
    clt_meetings *all;
    clt_tree *tree;
    clt_outline *outline;
    clt_exits exits;
    size_t loop;
    clt_nodes *cases; /* of the innermost switch, each with its jump */
    size_t loop_of_cases;
} layout;

static void add_statement(layout *work, clt_node *node);

static bool is_meeting(const layout *work, const clt_node *node) {
    return node->kind == CLT_CALL
               ? clt_facts_of_function(work->all, node->function)->facts & CLT_MEETS
               : clt_is_barrier(node);
}

static bool meets(const layout *work, const clt_node *node) {
    return node && (node->is_marked || is_meeting(work, node));
}

static void mark(const layout *work, clt_node *node) {
    for (size_t i = 0; i < node->count; i++) {
        if (node->operands[i])
            mark(work, node->operands[i]);
        node->is_marked |= meets(work, node->operands[i]);
    }
}

/* ---- Steps and variables ---- */

static size_t add_step(layout *work, clt_step step) {
    step.loop = work->loop;
    step.place = step.node ? step.node->place : work->tree->place;
    CLC_PUSH(work->tree->reader, work->outline->steps, step);
    return work->outline->steps.count - 1;
}

static size_t add_plain(layout *work, clt_node *statement) {
    statement = clt_redirect_jumps(work->tree, &work->exits, statement);
    return add_step(work, (clt_step){CLT_PLAIN_STEP, .node = statement});
}

static void add_spot(layout *work, clt_spot *spot) {
    spot->position = add_step(work, (clt_step){CLT_SPOT_STEP, .spot = spot});
}

static size_t add_jump_unless(layout *work, clt_node *test, clt_spot *spot) {
    clt_tree *tree = work->tree;
    return add_plain(work, CLT_NODE(tree, CLT_IF, NULL, clt_unary(tree, CLT_NOT, test),
                                    CLT_NODE(tree, CLT_BLOCK, NULL, clt_jump_to(tree, spot))));
}

static clt_variable *declare(layout *work, clt_variable *variable) {
    CLC_PUSH(work->tree->reader, work->outline->variables, ((clt_scoped){variable, 0}));
    return variable;
}

static clt_variable *new_variable(layout *work, const clt_type *type) {
    return declare(work,
                   clt_new_variable(work->tree, "", clt_unqualify(work->tree, type), CLT_ON_STACK));
}

/* Of the variables from the `first` on. */
static void end_scope(layout *work, size_t first) {
    for (size_t i = first; i < work->outline->variables.count; i++)
        if (!work->outline->variables.items[i].end)
            work->outline->variables.items[i].end = work->outline->steps.count;
}

/* ---- Expressions ---- */

static clt_node *extract(layout *work, clt_node *node);

static clt_node *value_in(clt_tree *tree, const clt_variable *variable) {
    return variable ? clt_load(tree, variable->node)
                    : clt_convert(tree, clt_integer(tree, CLT_INT, 0), clt_basic(CLT_VOID));
}

static clt_variable *variable_for(layout *work, const clt_node *value) {
    return value->type->kind == CLT_VOID ? NULL : new_variable(work, value->type);
}

static void add_value(layout *work, clt_variable *result, clt_node *value) {
    add_statement(work,
                  result ? clt_assign(work->tree, result->node, extract(work, value)) : value);
}

static bool may_write_memory(const clt_node *node, const void *unused) {
    (void)unused;
    return clt_is_assignment(node) ? !clt_private_root(node->operands[0])
                                   : node->kind == CLT_CALL || node->kind == CLT_BUILTIN;
}

static bool follows_barrier(const layout *work) {
    const clt_step *step = &work->outline->steps.items[work->outline->steps.count - 1];
    while (step->kind == CLT_PLAIN_STEP && !clt_holds(step->node, may_write_memory, NULL))
        step--;
    return step->kind == CLT_MEETING_STEP && clt_is_barrier(step->node);
}

static clt_node *extract_meeting(layout *work, clt_node *node) {
    clt_tree *tree = work->tree;
    if (clt_is_barrier_for_read(node) && follows_barrier(work))
        return value_in(tree, NULL);
    clt_node *call = clt_remake(tree, node, node->operands); /* with none, it may be shared */
    for (size_t i = 0; i < call->count; i++) {
        if (call->operands[i]->kind == CLT_INTEGER)
            continue;
        clt_variable *argument = variable_for(work, call->operands[i]);
        add_value(work, argument, call->operands[i]);
        call->operands[i] = value_in(tree, argument);
    }
    clt_variable *result = variable_for(work, call);
    add_step(work, (clt_step){CLT_MEETING_STEP, .node = call, .result = result});
    return value_in(tree, result);
}

static clt_node *extract_choice(layout *work, const clt_node *node, clt_node *yes, clt_node *no) {
    clt_tree *tree = work->tree;
    clt_variable *result = variable_for(work, node);
    clt_spot *otherwise = clt_new_spot(tree);
    clt_spot *end = clt_new_spot(tree);
    add_jump_unless(work, extract(work, node->operands[0]), otherwise);
    add_value(work, result, yes);
    add_plain(work, clt_jump_to(tree, end));
    add_spot(work, otherwise);
    add_value(work, result, no);
    add_spot(work, end);
    return value_in(tree, result);
}

static clt_node *extract_logical(layout *work, const clt_node *node) {
    clt_tree *tree = work->tree;
    clt_node *second = clt_convert(tree, node->operands[1], clt_basic(CLT_BOOL));
    clt_node *known = clt_integer(tree, CLT_BOOL, node->op == CLT_OR);
    second->is_marked = true;
    return node->op == CLT_AND ? extract_choice(work, node, second, known)
                               : extract_choice(work, node, known, second);
}

static void add_list(layout *work, clt_node *const *items, size_t count);

/* Adds steps for the meetings of an expression, and returns what is left of it. */
static clt_node *extract(layout *work, clt_node *node) {
    if (!meets(work, node))
        return node;
    node->is_marked = false;
    work->tree->place = node->place;
    if (is_meeting(work, node))
        return extract_meeting(work, node);
    if (node->kind == CLT_COMMA || node->kind == CLT_STATEMENTS) {
        clt_node *last = node->operands[node->count - 1];
        add_list(work, node->operands, node->count - 1);
        return last ? extract(work, last) : value_in(work->tree, NULL);
    }
    if (node->kind == CLT_CHOOSE &&
        (meets(work, node->operands[1]) || meets(work, node->operands[2])))
        return extract_choice(work, node, node->operands[1], node->operands[2]);
    if (node->kind == CLT_BINARY && (node->op == CLT_AND || node->op == CLT_OR) &&
        meets(work, node->operands[1]))
        return extract_logical(work, node);
    for (size_t i = 0; i < node->count; i++)
        node->operands[i] = extract(work, node->operands[i]);
    return node;
}

/* ---- Loops ---- */

static void start_loop(layout *work, clt_step step) {
    step.kind = CLT_LOOP_STEP;
    step.spot = clt_new_spot(work->tree);
    work->loop = add_step(work, step);
}

static clt_spot *end_of_loop(const layout *work) {
    return work->outline->steps.items[work->loop].spot;
}

static void add_poll(layout *work, clt_node *test) {
    if (test)
        add_jump_unless(work, extract(work, test), end_of_loop(work));
    add_step(work, (clt_step){.kind = CLT_POLL_STEP});
}

static void end_loop(layout *work) {
    clt_spot *end = end_of_loop(work);
    work->loop = work->outline->steps.items[work->loop].loop;
    add_spot(work, end);
}

static bool needs_more_than(const clt_node *node, const void *counter) {
    return node->kind == CLT_VARIABLE ? node != counter
                                      : node->kind == CLT_CALL || node->kind == CLT_BUILTIN;
}

static bool changes(const clt_node *node, const void *counter) {
    return clt_is_assignment(node) && node->operands[0] == counter;
}

/* As "for (int by = 16; by; by /= 2)" is. `start` is the statement before. */
static bool is_counted(const clt_node *start, const clt_node *loop) {
    if (start && start->kind == CLT_SEQUENCE && start->count)
        start = start->operands[start->count - 1];
    if (!start || start->kind != CLT_ASSIGN || start->operands[1]->kind != CLT_INTEGER ||
        loop->kind != CLT_LOOP || !loop->operands[0] || !loop->operands[2])
        return false;
    const clt_node *counter = start->operands[0];
    return !clt_holds(loop->operands[0], needs_more_than, counter) &&
           !clt_holds(loop->operands[2], needs_more_than, counter) &&
           !clt_holds(loop->operands[1], changes, counter);
}

static void add_loop(layout *work, clt_node *loop, bool is_counted_loop) {
    const clt_exits outer = work->exits;
    const bool tests_first = loop->kind == CLT_LOOP;
    start_loop(work, (clt_step){.node = loop, .is_counted = is_counted_loop});
    work->exits.on_break = end_of_loop(work);
    work->exits.on_continue = clt_new_spot(work->tree);
    if (tests_first)
        add_poll(work, loop->operands[0]);
    add_statement(work, loop->operands[tests_first]);
    add_spot(work, work->exits.on_continue);
    if (!tests_first)
        add_poll(work, loop->operands[1]);
    else if (loop->operands[2])
        add_statement(work, loop->operands[2]);
    end_loop(work);
    work->exits = outer;
}

/* ---- Lists of statements, and their labels ---- */

static bool goes_to(const clt_node *node, const void *label) {
    return node->kind == CLT_GOTO && node->label == label;
}

/* How many of the items after the first are in a loop that gotos back to it make. */
static size_t length_of_loop(clt_node *const *items, size_t count) {
    size_t last = items[0]->kind == CLT_LABEL ? count - 1 : 0;
    while (last && !clt_holds(items[last], goes_to, items[0]->label))
        last--;
    return last;
}

static clt_spot *name_spot(layout *work, const clt_label *label) {
    clt_named_spot *named = CLC_NEW(work->tree->reader, clt_named_spot);
    *named = (clt_named_spot){label, clt_new_spot(work->tree), work->exits.labels};
    work->exits.labels = named;
    return named->spot;
}

static void add_loop_of_gotos(layout *work, clt_node *const *items, size_t length) {
    const clt_named_spot *outer = work->exits.labels;
    clt_spot *again = name_spot(work, items[0]->label);
    start_loop(work, (clt_step){0});
    add_poll(work, NULL);
    clc_reader_descend(work->tree->reader, items[0]->place);
    add_list(work, items + 1, length);
    clc_reader_ascend(work->tree->reader);
    add_plain(work, clt_jump_to(work->tree, end_of_loop(work)));
    add_spot(work, again);
    end_loop(work);
    work->exits.labels = outer;
}

static void add_list(layout *work, clt_node *const *items, size_t count) {
    const clt_named_spot *outer = work->exits.labels;
    clt_spot **spots = CLC_NEW_ARRAY(work->tree->reader, clt_spot *, count + 1);
    for (size_t i = 0; i < count; i += 1 + length_of_loop(items + i, count - i))
        if (items[i]->kind == CLT_LABEL)
            spots[i] = name_spot(work, items[i]->label);
    for (size_t i = 0; i < count; i++) {
        const size_t length = length_of_loop(items + i, count - i);
        if (spots[i])
            add_spot(work, spots[i]);
        else if (items[i]->kind == CLT_LOOP && meets(work, items[i]))
            add_loop(work, items[i], is_counted(i ? items[i - 1] : NULL, items[i]));
        else
            add_statement(work, items[i]);
        if (length)
            add_loop_of_gotos(work, items + i, length);
        i += length;
    }
    work->exits.labels = outer;
}

/* ---- Branches ---- */

static bool is_syncthreads(const clt_node *node) {
    return node->kind == CLT_CALL && node->function->is_library &&
           strcmp(node->function->entity.name, "__syncthreads") == 0;
}

static size_t count_syncthreads(const layout *work, const clt_node *block) {
    size_t count = 0;
    for (size_t i = 0; i < block->count; i++) {
        if (is_syncthreads(block->operands[i]))
            count++;
        else if (clt_facts_of(work->all, block->operands[i]) & CLT_MEETS_BLOCK)
            return 0;
    }
    return count;
}

/* Up to the block's next __syncthreads, which it returns; or NULL at its end. */
static clt_node *add_piece(layout *work, const clt_node *block, size_t *next) {
    const size_t first = *next;
    size_t end = first;
    while (end < block->count && !is_syncthreads(block->operands[end]))
        end++;
    add_list(work, block->operands + first, end - first);
    *next = end + 1;
    return end < block->count ? block->operands[end] : NULL;
}

/* On a GPU, the barriers of one branch meet those of the other. So the two take turns. */
static void add_branches_in_turn(layout *work, const clt_node *node) {
    clt_tree *tree = work->tree;
    clt_variable *is_first = new_variable(work, clt_basic(CLT_BOOL));
    add_value(work, is_first, node->operands[0]);
    for (size_t next[2] = {0};;) {
        clt_spot *otherwise = clt_new_spot(tree);
        clt_spot *end = clt_new_spot(tree);
        const size_t test = add_jump_unless(work, value_in(tree, is_first), otherwise);
        work->outline->steps.items[test].takes_turns = true;
        add_piece(work, node->operands[1], &next[0]);
        add_plain(work, clt_jump_to(tree, end));
        add_spot(work, otherwise);
        clt_node *barrier = add_piece(work, node->operands[2], &next[1]);
        add_spot(work, end);
        if (!barrier)
            return;
        add_statement(work, barrier);
    }
}

static void add_if(layout *work, const clt_node *node) {
    const size_t barriers = node->count == 3 ? count_syncthreads(work, node->operands[1]) : 0;
    if (barriers && barriers == count_syncthreads(work, node->operands[2])) {
        add_branches_in_turn(work, node);
        return;
    }
    clt_spot *end = clt_new_spot(work->tree);
    size_t test_of_barrier = 0;
    for (size_t i = 0; i < node->count; i += 2) {
        const bool has_test = i + 1 < node->count;
        clt_node *body = node->operands[i + has_test];
        clt_spot *next = i + 2 < node->count ? clt_new_spot(work->tree) : end;
        const size_t test =
            has_test ? add_jump_unless(work, extract(work, node->operands[i]), next) : 0;
        if (clt_facts_of(work->all, body) & CLT_MEETS_BLOCK) {
            work->outline->steps.items[test_of_barrier].chooses_barrier = test_of_barrier != 0;
            test_of_barrier = test;
        }
        add_statement(work, body);
        if (next != end) {
            add_plain(work, clt_jump_to(work->tree, end));
            add_spot(work, next);
        }
    }
    add_spot(work, end);
}

static void add_case(layout *work, clt_node *node) {
    if (!work->cases || work->loop != work->loop_of_cases)
        clt_refuse_jump_in(work->tree, node);
    clt_spot *spot = clt_new_spot(work->tree);
    clt_node *jump = clt_jump_to(work->tree, spot);
    CLC_PUSH(work->tree->reader, *work->cases, node);
    CLC_PUSH(work->tree->reader, *work->cases, jump);
    add_spot(work, spot);
}

static void add_switch(layout *work, clt_node *node) {
    clt_tree *tree = work->tree;
    const layout outer = *work;
    clt_node *body = node->operands[1];
    clt_nodes cases = {0};
    node->operands[0] = extract(work, node->operands[0]);
    node->is_marked = false;
    if (!meets(work, body)) {
        add_plain(work, node);
        return;
    }
    node->operands[1] = NULL;
    work->cases = &cases;
    work->loop_of_cases = work->loop;
    work->exits.on_break = clt_new_spot(tree);
    add_plain(work,
              CLT_NODE(tree, CLT_SEQUENCE, NULL, node, clt_jump_to(tree, work->exits.on_break)));
    add_statement(work, body);
    add_spot(work, work->exits.on_break);
    node->operands[1] = clt_new_node(tree, CLT_BLOCK, NULL, cases.items, cases.count);
    *work = outer;
}

/* ---- Statements ---- */

static void take_apart(layout *work, clt_node *node) {
    const size_t first_variable = work->outline->variables.count;
    switch (node->kind) {
    case CLT_BLOCK: add_list(work, node->operands, node->count); break;
    case CLT_IF: add_if(work, node); break;
    case CLT_LOOP:
    case CLT_DO: add_loop(work, node, false); break;
    case CLT_SWITCH: add_switch(work, node); break;
    default:
        node = extract(work, node);
        if (node->kind != CLT_CONVERT || node->operands[0]->kind != CLT_INTEGER)
            add_plain(work, node);
    }
    end_scope(work, first_variable);
}

static void add_statement(layout *work, clt_node *node) {
    work->tree->place = node->place;
    if (node->kind == CLT_SEQUENCE || node->kind == CLT_COMMA)
        add_list(work, node->operands, node->count);
    else if (node->kind == CLT_DECLARE && !node->operands[0])
        declare(work, node->variable);
    else if (node->kind == CLT_CASE)
        add_case(work, node);
    else if (meets(work, node))
        take_apart(work, node);
    else
        add_plain(work, node);
}

clt_outline *clt_outline_of(clt_meetings *all, clt_function *function) {
    clt_tree *tree = all->tree;
    clt_outline *outline = CLC_NEW(tree->reader, clt_outline);
    layout work = {all, tree, outline, .exits = {.on_return = clt_new_spot(tree)}};
    const clt_type *result = function->entity.type->of;
    tree->place = function->entity.place;
    outline->function = function;
    if (result->kind != CLT_VOID)
        outline->result = work.exits.result = new_variable(&work, result);
    clt_node *body = clt_copy(tree, function->body);
    mark(&work, body);
    add_spot(&work, clt_new_spot(tree));
    add_statement(&work, body);
    add_spot(&work, work.exits.on_return);
    end_scope(&work, 0);
    return outline;
}
