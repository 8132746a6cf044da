/* Runs functions while the program is compiled, for constexpr. Whatever C++ would not take for a
 * constant makes it give up: each function here then returns false. */
#include "compiler/parse/cxx_cell.h"
#include "compiler/tree/constant.h"

enum { MOST_STEPS = 1 << 20, MOST_TRIAL_STEPS = 1 << 14, MOST_DEPTH = 4096 };

typedef struct binding {
    const clt_variable *variable;
    clt_cell object;
    struct binding *next;
} binding;

typedef enum { GO_ON, LEAVE_LOOP, NEXT_ROUND, RETURNED, GIVE_UP } outcome;

typedef struct {
    clt_budget budget;
    clt_tree *tree;
    bool is_trial;
    size_t depth;
    binding *locals, *foreign;
    clt_cell *result;
} machine;

static bool evaluate(machine *state, clt_node *node, clt_cell *out);
static outcome execute(machine *state, clt_node *node);

/* ---- Objects ---- */

static clt_cell *bind(machine *state, binding **list, const clt_variable *variable) {
    binding *added = CLC_NEW(state->tree->reader, binding);
    *added = (binding){variable, {.type = variable->entity.type}, *list};
    *list = added;
    return &added->object;
}

static clt_cell *find(binding *list, const clt_variable *variable) {
    while (list && list->variable != variable)
        list = list->next;
    return list ? &list->object : NULL;
}

static clt_cell *object_of(machine *state, const clt_variable *variable) {
    clt_cell *object = find(state->locals, variable);
    object = object ? object : find(state->foreign, variable);
    if (object)
        return object;
    if (!*variable->entity.name && variable->storage == CLT_ON_STACK) /* a temporary */
        return bind(state, &state->locals, variable);
    object = bind(state, &state->foreign, variable);
    object->is_foreign = true;
    if (variable->start && (clt_qualifiers(variable->entity.type) & CLT_CV) == CLT_CONST)
        clt_set_cell(&state->budget, object, variable->start);
    else
        object->is_unknown = true;
    return object;
}

static bool move(clt_cell_place *place, const clt_cell *offset, bool is_back) {
    place->index += is_back ? 0 - offset->number->integer : offset->number->integer;
    return place->index <= place->length;
}

static bool locate(machine *state, clt_node *node, clt_cell_place *place);

static clt_cell *find_object(machine *state, clt_node *node) {
    if (!node->is_lvalue) {
        clt_cell *value = CLC_NEW(state->tree->reader, clt_cell);
        return evaluate(state, node, value) ? value : NULL;
    }
    clt_cell_place place = {0};
    return locate(state, node, &place) ? clt_cell_at(place, node->type) : NULL;
}

static bool locate_at_any_depth(machine *state, clt_node *node, clt_cell_place *place) {
    clt_cell value = {0};
    clt_cell *object = NULL;
    switch (node->kind) {
    case CLT_VARIABLE: object = object_of(state, node->variable); break;
    case CLT_STRING:
        object = CLC_NEW(state->tree->reader, clt_cell);
        *object = (clt_cell){node->type, .start = node, .has_value = true, .is_foreign = true};
        break;
    case CLT_COMPOUND:
        object = object_of(state, node->variable);
        if (!evaluate(state, node->operands[0], &value) ||
            !clt_store_cell(&state->budget, object, &value))
            return false;
        break;
    case CLT_MEMBER:
        object = find_object(state, node->operands[0]);
        object =
            object && clt_open_cell(&state->budget, object) ? &object->parts[node->index] : NULL;
        break;
    case CLT_DEREFERENCE:
    case CLT_INDEX:
        if (!evaluate(state, node->operands[0], &value))
            return false;
        *place = value.target;
        return node->count == 1 ||
               (evaluate(state, node->operands[1], &value) && move(place, &value, false));
    default: break;
    }
    *place = (clt_cell_place){object, 1, 0};
    return object != NULL;
}

static bool locate(machine *state, clt_node *node, clt_cell_place *place) {
    const bool is_found = ++state->depth < MOST_DEPTH && clt_spend(&state->budget, 1) &&
                          locate_at_any_depth(state, node, place);
    state->depth--;
    return is_found;
}

/* ---- Values ---- */

static bool give(machine *state, clt_node *number, const clt_type *type, clt_cell *out) {
    if (number && number->type->kind != type->kind)
        number = clt_convert_number(state->tree, number, type);
    *out = (clt_cell){type, number, .has_value = true};
    return number != NULL;
}

static bool is_true(machine *state, const clt_cell *value) {
    return value->number ? clt_is_nonzero(state->tree, value->number) : value->target.run != NULL;
}

static bool test(machine *state, clt_node *node, bool *holds) {
    clt_cell value = {0};
    if (!evaluate(state, node, &value))
        return false;
    *holds = is_true(state, &value);
    return true;
}

static bool give_truth(machine *state, bool holds, const clt_type *type, clt_cell *out) {
    return give(state, clt_integer(state->tree, CLT_BOOL, holds), type, out);
}

static bool convert(machine *state, clt_cell value, const clt_type *to, clt_cell *out) {
    if (to->kind == CLT_BOOL)
        return give_truth(state, is_true(state, &value), to, out);
    if (to->kind != CLT_POINTER)
        return clt_is_arithmetic(to->kind) && give(state, value.number, to, out);
    *out = (clt_cell){to, .target = value.target, .has_value = true};
    return !value.number || !is_true(state, &value);
}

static bool combine(machine *state, clt_operator op, clt_cell left, clt_cell right,
                    const clt_type *type, clt_cell *out) {
    clt_tree *tree = state->tree;
    if (left.number)
        return right.number &&
               give(state, clt_binary_numbers(tree, op, left.number, right.number), type, out);
    if (right.number) {
        *out = left;
        return clt_cell_at((clt_cell_place){left.target.run, left.target.length, 0},
                           left.type->of) &&
               move(&out->target, &right, op == CLT_SUBTRACT);
    }
    if (left.target.run != right.target.run) /* one may still be the first part of the other */
        return (op == CLT_EQUAL || op == CLT_UNEQUAL) && (!left.target.run || !right.target.run) &&
               give_truth(state, op == CLT_UNEQUAL, type, out);
    return give(state,
                clt_binary_numbers(tree, op, clt_integer(tree, CLT_LONG, left.target.index),
                                   clt_integer(tree, CLT_LONG, right.target.index)),
                type, out);
}

static bool evaluate_binary(machine *state, const clt_node *node, clt_cell *out) {
    if (node->op == CLT_AND || node->op == CLT_OR) {
        bool holds = false;
        return test(state, node->operands[0], &holds) &&
               (holds == (node->op == CLT_OR) || test(state, node->operands[1], &holds)) &&
               give_truth(state, holds, node->type, out);
    }
    clt_cell left = {0};
    clt_cell right = {0};
    return evaluate(state, node->operands[0], &left) &&
           evaluate(state, node->operands[1], &right) &&
           combine(state, node->op, left, right, node->type, out);
}

static bool change(machine *state, const clt_node *node, clt_cell *out) {
    clt_cell value = {0};
    clt_cell old = {0};
    clt_cell *object =
        evaluate(state, node->operands[1], &value) ? find_object(state, node->operands[0]) : NULL;
    if (object && node->kind != CLT_ASSIGN) {
        clt_cell left = {0};
        if (!clt_load_cell(object, &old) || !clt_load_cell(object, &left) ||
            (old.number && !clt_is_shift(node->op) &&
             !give(state, old.number, value.type, &left)) ||
            !combine(state, node->op, left, value, node->type, &value))
            return false;
    }
    *out = node->kind == CLT_POST_UPDATE ? old : value;
    return object && clt_store_cell(&state->budget, object, &value);
}

static bool call(machine *state, const clt_node *node, clt_cell *out) {
    const clt_function *function = node->function;
    clt_routine *routine = function->routine;
    if (state->is_trial && !routine->specifiers.is_constexpr && !routine->is_defaulted)
        return false;
    clt_cell *arguments = CLC_NEW_ARRAY(state->tree->reader, clt_cell, node->count + 1);
    for (size_t i = 0; i < node->count; i++) {
        clt_cell value = {0};
        arguments[i].type = node->operands[i]->type;
        if (!evaluate(state, node->operands[i], &value) ||
            !clt_store_cell(&state->budget, &arguments[i], &value))
            return false;
    }
    clt_read_routine(state->budget.parser, routine);
    if (!function->body)
        return false;
    binding *const locals = state->locals;
    clt_cell *const result = state->result;
    state->locals = NULL;
    state->result = out;
    for (size_t i = 0; i < node->count; i++)
        *bind(state, &state->locals, function->parameters.items[i]) = arguments[i];
    const outcome end = execute(state, function->body);
    state->locals = locals;
    state->result = result;
    return end == RETURNED || (end == GO_ON && node->type->kind == CLT_VOID);
}

static bool evaluate_list(machine *state, const clt_node *list, clt_cell *out) {
    *out = (clt_cell){list->type, .has_value = true};
    for (size_t i = 0; i < list->count; i++) {
        clt_cell value = {0};
        if (list->operands[i] &&
            !(clt_open_cell(&state->budget, out) && evaluate(state, list->operands[i], &value) &&
              clt_store_cell(&state->budget, &out->parts[i], &value)))
            return false;
    }
    return true;
}

static bool point(machine *state, const clt_node *node, clt_cell *out) {
    *out = (clt_cell){node->type, .has_value = true};
    if (node->kind == CLT_ADDRESS)
        return locate(state, node->operands[0], &out->target);
    clt_cell *array = find_object(state, node->operands[0]);
    if (!array || !clt_open_cell(&state->budget, array))
        return false;
    out->target = (clt_cell_place){array->parts, array->type->count, 0};
    return true;
}

static bool evaluate_at_any_depth(machine *state, clt_node *node, clt_cell *out) {
    clt_node *const *operands = node->operands;
    clt_cell value = {0};
    clt_cell_place place = {0};
    bool holds = false;
    switch (node->kind) {
    case CLT_INTEGER:
    case CLT_DIGITS:
    case CLT_FLOATING: return give(state, node, node->type, out);
    case CLT_LOAD: return clt_load_cell(find_object(state, operands[0]), out);
    case CLT_MEMBER:
        return locate(state, node, &place) && clt_load_cell(clt_cell_at(place, node->type), out);
    case CLT_DECAY:
    case CLT_ADDRESS: return point(state, node, out);
    case CLT_CONVERT:
        return node->type->kind == CLT_VOID
                   ? execute(state, operands[0]) == GO_ON
                   : evaluate(state, operands[0], &value) && convert(state, value, node->type, out);
    case CLT_UNARY:
        return evaluate(state, operands[0], &value) &&
               (node->op == CLT_NOT
                    ? give_truth(state, !is_true(state, &value), node->type, out)
                    : give(state, clt_unary_number(state->tree, node->op, value.number), node->type,
                           out));
    case CLT_BINARY: return evaluate_binary(state, node, out);
    case CLT_CHOOSE:
        return test(state, operands[0], &holds) && evaluate(state, operands[holds ? 1 : 2], out);
    case CLT_COMMA:
        for (size_t i = 0; i + 1 < node->count; i++)
            if (execute(state, operands[i]) != GO_ON)
                return false;
        return evaluate(state, operands[node->count - 1], out);
    case CLT_ASSIGN:
    case CLT_UPDATE:
    case CLT_POST_UPDATE: return change(state, node, out);
    case CLT_CALL: return call(state, node, out);
    case CLT_LIST: return evaluate_list(state, node, out);
    default: return false;
    }
}

static bool evaluate(machine *state, clt_node *node, clt_cell *out) {
    const bool has_value = ++state->depth < MOST_DEPTH && clt_spend(&state->budget, 1) &&
                           evaluate_at_any_depth(state, node, out);
    state->depth--;
    return has_value;
}

/* ---- Statements ---- */

static outcome execute_from(machine *state, const clt_node *block, size_t first) {
    outcome end = GO_ON;
    for (size_t i = first; end == GO_ON && i < block->count; i++)
        end = execute(state, block->operands[i]);
    return end;
}

static outcome execute_if(machine *state, const clt_node *node) {
    for (size_t i = 0; i < node->count; i += 2) {
        bool holds = true;
        const bool is_else = i + 1 == node->count;
        if (!is_else && !test(state, node->operands[i], &holds))
            return GIVE_UP;
        if (holds)
            return execute(state, node->operands[i + !is_else]);
    }
    return GO_ON;
}

static outcome execute_loop(machine *state, const clt_node *node) {
    const bool is_do = node->kind == CLT_DO;
    clt_node *condition = node->operands[is_do];
    for (bool is_first = true;; is_first = false) {
        bool holds = true;
        if (condition && !(is_do && is_first) && !test(state, condition, &holds))
            return GIVE_UP;
        const outcome end = holds ? execute(state, node->operands[!is_do]) : LEAVE_LOOP;
        if (end == LEAVE_LOOP)
            return GO_ON;
        if (end > NEXT_ROUND)
            return end;
        if (!is_do && node->operands[2] && execute(state, node->operands[2]) != GO_ON)
            return GIVE_UP;
    }
}

static bool holds_case(const clt_node *node) {
    bool found = node && node->kind == CLT_CASE;
    for (size_t i = 0; !found && node && !node->type && node->kind != CLT_SWITCH && i < node->count;
         i++)
        found = holds_case(node->operands[i]);
    return found;
}

static outcome execute_switch(machine *state, const clt_node *node) {
    const clt_node *body = node->operands[1];
    clt_cell value = {0};
    if (!evaluate(state, node->operands[0], &value) || !clt_spend(&state->budget, body->count))
        return GIVE_UP;
    size_t chosen = body->count;
    for (size_t i = 0; i < body->count; i++) {
        const clt_node *label = body->operands[i];
        if (label->kind != CLT_CASE ? holds_case(label) : label->count == 2)
            return GIVE_UP;
        if (label->kind == CLT_CASE &&
            (label->count ? label->operands[0]->integer == value.number->integer
                          : chosen == body->count))
            chosen = i;
    }
    const outcome end = execute_from(state, body, chosen);
    return end == LEAVE_LOOP ? GO_ON : end;
}

static bool declare(machine *state, const clt_node *node) {
    clt_cell *object = find(state->locals, node->variable);
    object = object ? object : bind(state, &state->locals, node->variable);
    *object = (clt_cell){.type = node->variable->entity.type};
    clt_cell value = {0};
    return !node->operands[0] || (evaluate(state, node->operands[0], &value) &&
                                  clt_store_cell(&state->budget, object, &value));
}

static outcome execute_at_any_depth(machine *state, clt_node *node) {
    switch (node->kind) {
    case CLT_BLOCK:
    case CLT_SEQUENCE: return execute_from(state, node, 0);
    case CLT_DECLARE: return declare(state, node) ? GO_ON : GIVE_UP;
    case CLT_IF: return execute_if(state, node);
    case CLT_LOOP:
    case CLT_DO: return execute_loop(state, node);
    case CLT_SWITCH: return execute_switch(state, node);
    case CLT_CASE: return GO_ON;
    case CLT_BREAK: return LEAVE_LOOP;
    case CLT_CONTINUE: return NEXT_ROUND;
    case CLT_RETURN:
        return !node->operands[0] || evaluate(state, node->operands[0], state->result) ? RETURNED
                                                                                       : GIVE_UP;
    default:
        return (node->is_lvalue ? locate(state, node, &(clt_cell_place){0})
                                : node->type && evaluate(state, node, &(clt_cell){0}))
                   ? GO_ON
                   : GIVE_UP;
    }
}

static outcome execute(machine *state, clt_node *node) {
    const outcome end = ++state->depth < MOST_DEPTH && clt_spend(&state->budget, 1)
                            ? execute_at_any_depth(state, node)
                            : GIVE_UP;
    state->depth--;
    return end;
}

static clt_node *run(clt_parser *parser, clt_node *value, bool is_trial) {
    clt_tree *tree = parser->tree;
    const size_t steps = is_trial ? MOST_TRIAL_STEPS : MOST_STEPS;
    machine state = {{parser, steps}, tree, .is_trial = is_trial};
    clt_node *result = clt_fold(tree, value);
    clt_cell out = {0};
    if (!result && value->type->kind != CLT_VOID && evaluate(&state, value, &out))
        result = clt_cell_value(&state.budget, &out);
    clc_reader_charge(tree->reader, tree->place, steps - state.budget.steps_left, 0);
    return result && clt_is_arithmetic(value->type->kind)
               ? clt_as_distinct(parser, result, value->type)
               : result;
}

clt_node *clt_evaluate(clt_parser *parser, clt_node *value) {
    return run(parser, value, false);
}

clt_node *clt_try_to_evaluate(clt_parser *parser, clt_node *value) {
    return run(parser, value, true);
}
