/* Sends the reads of a constant table at an index that all work-items share to a copy of it in
 * NVIDIA's constant cache. That serves them faster than global memory does, and any other read many
 * times slower. Both give the same values, so an estimate is enough; in doubt, a value varies. */
#include "compiler/pass/passes.h"

enum {
    MOST_ROUNDS = 8,
    MOST_BYTES = 32768 /* half of the constant bank, which leaves room for alignment */
};

typedef struct {
    /* Of a variable: its value differs among work-items. Of a function: some work-items jump where
     * others do not. */
    bool varies;
    unsigned forks;     /* around a variable's declaration */
    clt_variable *copy; /* of a table; or NULL */
} fact;

typedef struct {
    clt_tree *tree;
    fact *facts; /* by the entities' numbers */
    const clt_function *function;
    unsigned forks; /* the tests around this place on which work-items may disagree */
    bool has_learnt;
    size_t room; /* for copies; none until the facts are settled */
} survey;

static bool visit(survey *state, clt_node *node);

/* Returns whether the entity is now known to vary. */
static bool note(survey *state, const clt_entity *entity, bool varies) {
    fact *known = &state->facts[entity->number];
    state->has_learnt |= varies && !known->varies;
    return known->varies |= varies;
}

static bool is_table(const clt_variable *variable) {
    const clt_type *type = variable->entity.type;
    return variable->storage == CLT_IN_PROGRAM && variable->start && type->kind == CLT_ARRAY &&
           clt_is_read_only(variable) && !(clt_qualifiers(type) & (CLT_VOLATILE | CLT_GLOBAL));
}

/* The table itself if there is no room. */
static clt_variable *broadcast_copy(survey *state, clt_variable *table) {
    clt_variable **copy = &state->facts[table->entity.number].copy;
    const size_t bytes = clt_size(state->tree, table->entity.type) + table->alignment;
    if (!*copy && bytes < state->room) {
        state->room -= bytes;
        *copy =
            clt_new_variable(state->tree, table->entity.name, table->entity.type, CLT_IN_PROGRAM);
        (*copy)->entity.place = table->entity.place;
        (*copy)->entity.is_defined = (*copy)->entity.is_reached = (*copy)->is_broadcast = true;
        (*copy)->alignment = table->alignment;
        (*copy)->start = clt_copy(state->tree, table->start);
    }
    return *copy ? *copy : table;
}

static bool visit_read(survey *state, clt_node **place, bool index_varies) {
    clt_node *object = *place;
    if (object->kind == CLT_VARIABLE && is_table(object->variable)) {
        if (!index_varies)
            *place = broadcast_copy(state, object->variable)->node;
        return index_varies;
    }
    if (object->kind == CLT_VARIABLE)
        return state->facts[object->variable->entity.number].varies || index_varies;
    if (object->kind == CLT_MEMBER || object->kind == CLT_SWIZZLE)
        return visit_read(state, &object->operands[0], index_varies);
    clt_node **array = object->kind == CLT_LANE ? &object->operands[0]
                       : object->kind == CLT_INDEX && object->operands[0]->kind == CLT_DECAY
                           ? &object->operands[0]->operands[0]
                           : NULL;
    if (!array)
        return visit(state, object) || index_varies;
    return visit_read(state, array, visit(state, object->operands[1]) || index_varies);
}

static bool visit_write(survey *state, clt_node *target, clt_node *value) {
    const bool value_varies = visit(state, value);
    if (target->kind != CLT_VARIABLE)
        return visit(state, target) || value_varies;
    const clt_entity *variable = &target->variable->entity;
    const bool some_skip_it = state->forks > state->facts[variable->number].forks ||
                              state->facts[state->function->entity.number].varies;
    return note(state, variable, value_varies || some_skip_it);
}

/* Each operand decides whether those after it run; a "do" has its test last. */
static bool visit_branches(survey *state, clt_node *node) {
    bool varies = false;
    for (size_t i = 0; i < node->count; i++) {
        const bool is_fork = visit(state, node->operands[node->kind == CLT_DO ? 1 - i : i]);
        state->forks += is_fork && !varies;
        varies |= is_fork;
    }
    state->forks -= varies;
    return varies && node->type;
}

static bool visit_operands(survey *state, clt_node *node) {
    bool varies = false;
    for (size_t i = 0; i < node->count; i++) {
        const bool operand_varies = visit(state, node->operands[i]);
        if (node->kind == CLT_CALL && i < node->function->parameters.count)
            note(state, &node->function->parameters.items[i]->entity, operand_varies);
        varies |= operand_varies;
    }
    return varies;
}

/* Returns whether the node's value may differ among work-items. */
static bool visit(survey *state, clt_node *node) {
    if (!node)
        return false;
    switch (node->kind) {
    case CLT_VARIABLE: return note(state, &node->variable->entity, true); /* it may be written */
    case CLT_LOAD: return visit_read(state, &node->operands[0], false);
    case CLT_ASSIGN:
    case CLT_UPDATE:
    case CLT_POST_UPDATE: return visit_write(state, node->operands[0], node->operands[1]);
    case CLT_DECLARE:
        state->facts[node->variable->entity.number].forks = state->forks;
        note(state, &node->variable->entity, visit_operands(state, node));
        return false;
    case CLT_GOTO:
    case CLT_BREAK:
    case CLT_CONTINUE: note(state, &state->function->entity, state->forks > 0); return false;
    case CLT_IF:
    case CLT_LOOP:
    case CLT_DO:
    case CLT_SWITCH:
    case CLT_CHOOSE: return visit_branches(state, node);
    case CLT_BINARY:
        return node->op == CLT_AND || node->op == CLT_OR ? visit_branches(state, node)
                                                         : visit_operands(state, node);
    case CLT_CALL: visit_operands(state, node); return true;
    case CLT_BUILTIN: return visit_operands(state, node) || !node->builtin->is_lanewise;
    default: return visit_operands(state, node) && node->type;
    }
}

static void visit_functions(survey *state) {
    state->has_learnt = false;
    for (size_t i = 0; i < state->tree->functions.count; i++) {
        state->function = state->tree->functions.items[i];
        if (state->function->entity.is_reached)
            visit(state, state->function->body);
    }
}

void clt_broadcast_tables(clt_tree *tree) {
    bool has_tables = false;
    for (size_t i = 0; i < tree->variables.count; i++)
        has_tables |= is_table(tree->variables.items[i]);
    if (!has_tables)
        return;
    survey state = {tree, CLC_NEW_ARRAY(tree->reader, fact, tree->numbers_given + 1),
                    .has_learnt = true};
    for (int round = 0; state.has_learnt && round < MOST_ROUNDS; round++)
        visit_functions(&state);
    if (state.has_learnt)
        return;
    state.room = MOST_BYTES;
    visit_functions(&state);
}
