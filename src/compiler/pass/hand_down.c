/* Gives variables that only a kernel can have to the functions that use them. Each function that
 * reaches one, by itself or through calls, takes a pointer to it as a further parameter. That
 * points to the whole variable, so its size stays in the type, and has the variable's name. */
#include "compiler/pass/passes.h"

#include <stdlib.h>

typedef struct {
    clt_functions callers; /* of a function; of a variable, the functions that name it */
    clt_variables needs;   /* of a function, in the order of their numbers */
    clt_node *place;       /* of a variable, in the function that is being rewritten */
} fact;

typedef struct {
    clt_tree *tree;
    const clt_supplier *supplier;
    fact *facts; /* by the entities' numbers */
    clt_variables wanted;
} handing;

static fact *fact_of(const handing *job, const clt_entity *entity) {
    return &job->facts[entity->number];
}

static void collect(handing *job, const clt_node *node, clt_function *user) {
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            collect(job, node->operands[i], user);
    const bool is_wanted = node->kind == CLT_VARIABLE && job->supplier->has(node->variable);
    if (!is_wanted && node->kind != CLT_CALL)
        return;
    clt_functions *callers =
        &fact_of(job, is_wanted ? &node->variable->entity : &node->function->entity)->callers;
    if (is_wanted && !callers->count)
        CLC_PUSH(job->tree->reader, job->wanted, node->variable);
    if (!callers->count || callers->items[callers->count - 1] != user)
        CLC_PUSH(job->tree->reader, *callers, user);
}

static int compare_numbers(const void *first, const void *second) {
    const unsigned left = (*(clt_variable *const *)first)->entity.number;
    const unsigned right = (*(clt_variable *const *)second)->entity.number;
    return (left > right) - (left < right);
}

/* `waiting` has room for every function. */
static void spread_need(handing *job, clt_variable *variable, clt_function **waiting) {
    clc_reader *reader = job->tree->reader;
    const clt_functions *callers = &fact_of(job, &variable->entity)->callers;
    for (size_t count = 0;; callers = &fact_of(job, &waiting[--count]->entity)->callers) {
        clc_reader_charge(reader, variable->entity.place, callers->count, 0);
        for (size_t i = 0; i < callers->count; i++) {
            clt_variables *needs = &fact_of(job, &callers->items[i]->entity)->needs;
            if (needs->count && needs->items[needs->count - 1] == variable)
                continue;
            CLC_PUSH(reader, *needs, variable);
            waiting[count++] = callers->items[i];
        }
        if (!count)
            return;
    }
}

/* An array of no known length goes by its first element. */
static const clt_type *handed_type(clt_tree *tree, const clt_type *type) {
    return clt_pointer(tree, clt_is_open_array(type) ? type->of : type);
}

clt_node *clt_object_at(clt_tree *tree, clt_node *pointer, const clt_type *type) {
    return clt_dereference(tree, pointer->type->of == type
                                     ? pointer
                                     : clt_convert(tree, pointer, clt_pointer(tree, type)));
}

/* Of a place, without the detour through a pointer to an array where it starts from another. */
static clt_node *address_as(clt_tree *tree, clt_node *place, const clt_type *pointer) {
    if (place->kind != CLT_DEREFERENCE)
        return clt_is_open_array(place->type) ? clt_load(tree, place) : clt_address(tree, place);
    clt_node *start = place->operands[0];
    return clt_convert(tree, start->kind == CLT_CONVERT ? start->operands[0] : start, pointer);
}

clt_node *clt_longer_call(clt_tree *tree, const clt_node *call, size_t count) {
    clt_node *longer = clt_new_node(tree, CLT_CALL, call->type, NULL, count);
    longer->function = call->function;
    memcpy(longer->operands, call->operands, call->count * sizeof(clt_node *));
    return longer;
}

static clt_node *with_needs(const handing *job, const clt_node *call) {
    clt_tree *tree = job->tree;
    const clt_variables *needs = &fact_of(job, &call->function->entity)->needs;
    clt_node *longer = clt_longer_call(tree, call, call->count + needs->count);
    for (size_t i = 0; i < needs->count; i++) {
        const clt_entity *needed = &needs->items[i]->entity;
        longer->operands[call->count + i] = address_as(
            tree, clt_copy(tree, fact_of(job, needed)->place), handed_type(tree, needed->type));
    }
    return longer;
}

static clt_node *rewrite(const handing *job, clt_node *node) {
    clt_tree *tree = job->tree;
    if (node->kind == CLT_VARIABLE)
        return job->supplier->has(node->variable)
                   ? clt_copy(tree, fact_of(job, &node->variable->entity)->place)
                   : node;
    const bool names_open_array = node->kind == CLT_DECAY &&
                                  node->operands[0]->kind == CLT_VARIABLE &&
                                  clt_is_open_array(node->operands[0]->type);
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            node->operands[i] = rewrite(job, node->operands[i]);
    tree->place = node->place;
    if (names_open_array)
        return address_as(tree, node->operands[0], node->type);
    return node->kind == CLT_CALL && fact_of(job, &node->function->entity)->needs.count
               ? with_needs(job, node)
               : node;
}

clt_variable *clt_add_parameter(clt_tree *tree, const char *name, const clt_type *type) {
    clt_function *function = tree->function;
    clt_variable *parameter = clt_new_variable(tree, name, type, CLT_ON_STACK);
    CLC_PUSH(tree->reader, function->parameters, parameter);
    const clt_field field = {.type = type};
    CLC_PUSH(tree->reader, ((clt_type *)function->entity.type)->parameters, field);
    return parameter;
}

void clt_own_parameters(clt_tree *tree, clt_function *function) {
    const clt_fields fields = function->entity.type->parameters;
    const clt_variables parameters = function->parameters;
    clt_type *type = clt_derive(tree, CLT_FUNCTION, function->entity.type->of);
    function->entity.type = type;
    function->parameters = (clt_variables){0};
    for (size_t i = 0; i < fields.count; i++)
        CLC_PUSH(tree->reader, type->parameters, fields.items[i]);
    for (size_t i = 0; i < parameters.count; i++)
        CLC_PUSH(tree->reader, function->parameters, parameters.items[i]);
}

static void supply(const handing *job, clt_function *function) {
    clt_tree *tree = job->tree;
    const clt_variables *needs = &fact_of(job, &function->entity)->needs;
    clt_nodes start = {0};
    tree->function = function;
    clt_own_parameters(tree, function);
    for (size_t i = 0; i < needs->count; i++) {
        const clt_entity *needed = &needs->items[i]->entity;
        tree->place = needed->place;
        if (function->is_kernel) {
            fact_of(job, needed)->place = job->supplier->place(tree, needs->items[i], &start);
            continue;
        }
        clt_variable *pointer =
            clt_add_parameter(tree, needed->name, handed_type(tree, needed->type));
        fact_of(job, needed)->place =
            clt_object_at(tree, clt_load(tree, pointer->node), needed->type);
    }
    function->body = rewrite(job, function->body);
    clt_prepend(tree, function, start);
    tree->function = NULL;
}

bool clt_hand_down(clt_tree *tree, const clt_supplier *supplier) {
    handing job = {tree, supplier,
                   .facts = CLC_NEW_ARRAY(tree->reader, fact, tree->numbers_given + 1)};
    for (size_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.items[i]->entity.is_reached)
            collect(&job, tree->functions.items[i]->body, tree->functions.items[i]);
    if (!job.wanted.count)
        return false;
    qsort(job.wanted.items, job.wanted.count, sizeof(clt_variable *), compare_numbers);
    clt_function **waiting = CLC_NEW_ARRAY(tree->reader, clt_function *, tree->functions.count);
    for (size_t i = 0; i < job.wanted.count; i++)
        spread_need(&job, job.wanted.items[i], waiting);
    for (size_t i = 0; i < tree->functions.count; i++)
        if (fact_of(&job, &tree->functions.items[i]->entity)->needs.count)
            supply(&job, tree->functions.items[i]);
    return true;
}

void clt_prepend(clt_tree *tree, clt_function *function, clt_nodes statements) {
    const clt_node *body = function->body;
    if (!statements.count)
        return;
    for (size_t i = 0; i < body->count; i++)
        CLC_PUSH(tree->reader, statements, body->operands[i]);
    tree->place = body->place;
    function->body = clt_new_node(tree, CLT_BLOCK, NULL, statements.items, statements.count);
}
