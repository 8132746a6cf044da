/* Runs functions while the program is compiled, for constexpr. Whatever C++ would not take for a
 * constant makes it give up: each function here then returns false. */
#include "compiler/parse/cxx.h"
#include "compiler/tree/constant.h"

enum { MOST_STEPS = 1 << 20, MOST_TRIAL_STEPS = 1 << 14, MOST_DEPTH = 4096 };

/* Where a pointer points: among `length` objects, or nowhere. */
typedef struct {
    struct cell *run;
    size_t length, index;
} position;

/* An object, or a value. */
typedef struct cell {
    const clt_type *type;
    clt_node *number;
    position target;
    struct cell *parts;    /* made when they are first needed, */
    const clt_node *start; /* from this list or string, if there is one */
    bool has_value;        /* for parts that are not made yet: they are zero, but for `start` */
    bool is_unknown;       /* only the running program knows it */
    bool is_foreign;       /* it outlives this evaluation, which must not change it */
} cell;

typedef struct binding {
    const clt_variable *variable;
    cell object;
    struct binding *next;
} binding;

typedef enum { GO_ON, LEAVE_LOOP, NEXT_ROUND, RETURNED, GIVE_UP } outcome;

typedef struct {
    clt_parser *parser;
    clt_tree *tree;
    bool is_trial;
    size_t steps_left, depth;
    binding *locals, *foreign;
    cell *result;
} machine;

static bool evaluate(machine *state, clt_node *node, cell *out);
static outcome execute(machine *state, clt_node *node);

static bool spend(machine *state, size_t steps) {
    if (steps > state->steps_left)
        return false;
    state->steps_left -= steps;
    return true;
}

/* ---- Objects ---- */

static bool has_parts(const clt_type *type) {
    return type->record || type->kind == CLT_ARRAY;
}

static size_t part_count(const clt_type *type) {
    return type->record ? type->record->members.count : type->count;
}

/* `folded` is NULL for zero. */
static void set_folded(machine *state, cell *object, clt_node *folded) {
    const clt_type *type = object->type;
    object->has_value = true;
    if (has_parts(type))
        object->start = folded;
    else if (type->kind == CLT_POINTER)
        object->is_unknown = folded && (folded->kind != CLT_CONVERT || folded->operands[0]->count);
    else if (clt_is_arithmetic(type->kind))
        object->number =
            folded ? folded
                   : clt_convert_number(state->tree, clt_integer(state->tree, CLT_INT, 0), type);
    else
        object->is_unknown = true;
}

static bool make_parts(machine *state, cell *object) {
    const size_t count = part_count(object->type);
    const clt_node *start = object->start;
    if (object->parts || clt_is_union(object->type) || !spend(state, count))
        return object->parts != NULL;
    object->parts = CLC_NEW_ARRAY(state->tree->reader, cell, count + 1);
    for (size_t i = 0; i < count; i++) {
        cell *part = &object->parts[i];
        *part = (cell){clt_part_type(object->type, i), .is_unknown = object->is_unknown,
                       .is_foreign = object->is_foreign};
        if (start && start->kind == CLT_STRING)
            set_folded(state, part,
                       clt_integer(state->tree, CLT_CHAR, (unsigned char)start->bytes[i]));
        else if (object->has_value)
            set_folded(state, part, start && i < start->count ? start->operands[i] : NULL);
    }
    return true;
}

/* Pointers to its parts stay good. */
static bool store(machine *state, cell *object, cell *value) {
    if (object->is_foreign)
        return false;
    if (!has_parts(object->type) || (!object->parts && !value->parts)) {
        *object = *value;
        object->is_foreign = false;
        return true;
    }
    bool is_done = make_parts(state, object) && make_parts(state, value) &&
                   spend(state, part_count(object->type));
    for (size_t i = 0; is_done && i < part_count(object->type); i++)
        is_done = store(state, &object->parts[i], &value->parts[i]);
    return is_done;
}

static cell *bind(machine *state, binding **list, const clt_variable *variable) {
    binding *added = CLC_NEW(state->tree->reader, binding);
    *added = (binding){variable, {.type = variable->entity.type}, *list};
    *list = added;
    return &added->object;
}

static cell *find(binding *list, const clt_variable *variable) {
    while (list && list->variable != variable)
        list = list->next;
    return list ? &list->object : NULL;
}

static cell *object_of(machine *state, const clt_variable *variable) {
    cell *object = find(state->locals, variable);
    object = object ? object : find(state->foreign, variable);
    if (object)
        return object;
    if (!*variable->entity.name && variable->storage == CLT_ON_STACK) /* a temporary */
        return bind(state, &state->locals, variable);
    object = bind(state, &state->foreign, variable);
    object->is_foreign = true;
    if (variable->start && (clt_qualifiers(variable->entity.type) & CLT_CV) == CLT_CONST)
        set_folded(state, object, variable->start);
    else
        object->is_unknown = true;
    return object;
}

/* NULL unless there is an object of that type. */
static cell *at(position place, const clt_type *type) {
    cell *object = place.index < place.length ? &place.run[place.index] : NULL;
    return object && object->type->kind == type->kind && object->type->record == type->record
               ? object
               : NULL;
}

static bool move(position *place, const cell *offset, bool is_back) {
    place->index += is_back ? 0 - offset->number->integer : offset->number->integer;
    return place->index <= place->length;
}

static bool locate(machine *state, clt_node *node, position *place);

static cell *find_object(machine *state, clt_node *node) {
    if (!node->is_lvalue) {
        cell *value = CLC_NEW(state->tree->reader, cell);
        return evaluate(state, node, value) ? value : NULL;
    }
    position place = {0};
    return locate(state, node, &place) ? at(place, node->type) : NULL;
}

static bool locate_at_any_depth(machine *state, clt_node *node, position *place) {
    cell value = {0};
    cell *object = NULL;
    switch (node->kind) {
    case CLT_VARIABLE: object = object_of(state, node->variable); break;
    case CLT_STRING:
        object = CLC_NEW(state->tree->reader, cell);
        *object = (cell){node->type, .start = node, .has_value = true, .is_foreign = true};
        break;
    case CLT_COMPOUND:
        object = object_of(state, node->variable);
        if (!evaluate(state, node->operands[0], &value) || !store(state, object, &value))
            return false;
        break;
    case CLT_MEMBER:
        object = find_object(state, node->operands[0]);
        object = object && make_parts(state, object) ? &object->parts[node->index] : NULL;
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
    *place = (position){object, 1, 0};
    return object != NULL;
}

static bool locate(machine *state, clt_node *node, position *place) {
    const bool is_found =
        ++state->depth < MOST_DEPTH && spend(state, 1) && locate_at_any_depth(state, node, place);
    state->depth--;
    return is_found;
}

static bool load(const cell *object, cell *out) {
    if (!object)
        return false;
    const clt_class *class = clt_class_of(object->type, CLT_RECORD_CLASS);
    *out = class && class->is_empty ? (cell){.type = object->type} : *object;
    return !out->is_unknown && (out->has_value || has_parts(out->type));
}

/* ---- Values ---- */

static bool give(machine *state, clt_node *number, const clt_type *type, cell *out) {
    if (number && number->type->kind != type->kind)
        number = clt_convert_number(state->tree, number, type);
    *out = (cell){type, number, .has_value = true};
    return number != NULL;
}

static bool is_true(machine *state, const cell *value) {
    return value->number ? clt_is_nonzero(state->tree, value->number) : value->target.run != NULL;
}

static bool test(machine *state, clt_node *node, bool *holds) {
    cell value = {0};
    if (!evaluate(state, node, &value))
        return false;
    *holds = is_true(state, &value);
    return true;
}

static bool give_truth(machine *state, bool holds, const clt_type *type, cell *out) {
    return give(state, clt_integer(state->tree, CLT_BOOL, holds), type, out);
}

static bool convert(machine *state, cell value, const clt_type *to, cell *out) {
    if (to->kind == CLT_BOOL)
        return give_truth(state, is_true(state, &value), to, out);
    if (to->kind != CLT_POINTER)
        return clt_is_arithmetic(to->kind) && give(state, value.number, to, out);
    *out = (cell){to, .target = value.target, .has_value = true};
    return !value.number || !is_true(state, &value);
}

static bool combine(machine *state, clt_operator op, cell left, cell right, const clt_type *type,
                    cell *out) {
    clt_tree *tree = state->tree;
    if (left.number)
        return right.number &&
               give(state, clt_binary_numbers(tree, op, left.number, right.number), type, out);
    if (right.number) {
        *out = left;
        return at((position){left.target.run, left.target.length, 0}, left.type->of) &&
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

static bool evaluate_binary(machine *state, const clt_node *node, cell *out) {
    if (node->op == CLT_AND || node->op == CLT_OR) {
        bool holds = false;
        return test(state, node->operands[0], &holds) &&
               (holds == (node->op == CLT_OR) || test(state, node->operands[1], &holds)) &&
               give_truth(state, holds, node->type, out);
    }
    cell left = {0};
    cell right = {0};
    return evaluate(state, node->operands[0], &left) &&
           evaluate(state, node->operands[1], &right) &&
           combine(state, node->op, left, right, node->type, out);
}

static bool change(machine *state, const clt_node *node, cell *out) {
    cell value = {0};
    cell old = {0};
    cell *object =
        evaluate(state, node->operands[1], &value) ? find_object(state, node->operands[0]) : NULL;
    if (object && node->kind != CLT_ASSIGN) {
        cell left = {0};
        if (!load(object, &old) || !load(object, &left) ||
            (old.number && !clt_is_shift(node->op) &&
             !give(state, old.number, value.type, &left)) ||
            !combine(state, node->op, left, value, node->type, &value))
            return false;
    }
    *out = node->kind == CLT_POST_UPDATE ? old : value;
    return object && store(state, object, &value);
}

static bool call(machine *state, const clt_node *node, cell *out) {
    const clt_function *function = node->function;
    clt_routine *routine = function->routine;
    if (state->is_trial && !routine->specifiers.is_constexpr && !routine->is_defaulted)
        return false;
    cell *arguments = CLC_NEW_ARRAY(state->tree->reader, cell, node->count + 1);
    for (size_t i = 0; i < node->count; i++) {
        cell value = {0};
        arguments[i].type = node->operands[i]->type;
        if (!evaluate(state, node->operands[i], &value) || !store(state, &arguments[i], &value))
            return false;
    }
    clt_read_routine(state->parser, routine);
    if (!function->body)
        return false;
    binding *const locals = state->locals;
    cell *const result = state->result;
    state->locals = NULL;
    state->result = out;
    for (size_t i = 0; i < node->count; i++)
        *bind(state, &state->locals, function->parameters.items[i]) = arguments[i];
    const outcome end = execute(state, function->body);
    state->locals = locals;
    state->result = result;
    return end == RETURNED || (end == GO_ON && node->type->kind == CLT_VOID);
}

static bool evaluate_list(machine *state, const clt_node *list, cell *out) {
    *out = (cell){list->type, .has_value = true};
    for (size_t i = 0; i < list->count; i++) {
        cell value = {0};
        if (list->operands[i] &&
            !(make_parts(state, out) && evaluate(state, list->operands[i], &value) &&
              store(state, &out->parts[i], &value)))
            return false;
    }
    return true;
}

static bool point(machine *state, const clt_node *node, cell *out) {
    *out = (cell){node->type, .has_value = true};
    if (node->kind == CLT_ADDRESS)
        return locate(state, node->operands[0], &out->target);
    cell *array = find_object(state, node->operands[0]);
    if (!array || !make_parts(state, array))
        return false;
    out->target = (position){array->parts, array->type->count, 0};
    return true;
}

static bool evaluate_at_any_depth(machine *state, clt_node *node, cell *out) {
    clt_node *const *operands = node->operands;
    cell value = {0};
    position place = {0};
    bool holds = false;
    switch (node->kind) {
    case CLT_INTEGER:
    case CLT_DIGITS:
    case CLT_FLOATING: return give(state, node, node->type, out);
    case CLT_LOAD: return load(find_object(state, operands[0]), out);
    case CLT_MEMBER: return locate(state, node, &place) && load(at(place, node->type), out);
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

static bool evaluate(machine *state, clt_node *node, cell *out) {
    const bool has_value =
        ++state->depth < MOST_DEPTH && spend(state, 1) && evaluate_at_any_depth(state, node, out);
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
    cell value = {0};
    if (!evaluate(state, node->operands[0], &value) || !spend(state, body->count))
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
    cell *object = find(state->locals, node->variable);
    object = object ? object : bind(state, &state->locals, node->variable);
    *object = (cell){.type = node->variable->entity.type};
    cell value = {0};
    return !node->operands[0] ||
           (evaluate(state, node->operands[0], &value) && store(state, object, &value));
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
        return (node->is_lvalue ? locate(state, node, &(position){0})
                                : node->type && evaluate(state, node, &(cell){0}))
                   ? GO_ON
                   : GIVE_UP;
    }
}

static outcome execute(machine *state, clt_node *node) {
    const outcome end = ++state->depth < MOST_DEPTH && spend(state, 1)
                            ? execute_at_any_depth(state, node)
                            : GIVE_UP;
    state->depth--;
    return end;
}

/* ---- Results ---- */

/* What has no value becomes zero. */
static clt_node *as_node(machine *state, cell *value) {
    clt_tree *tree = state->tree;
    const clt_type *type = clt_decayed(state->parser, value->type);
    if (value->is_unknown || value->target.run)
        return NULL;
    if (!has_parts(value->type))
        return value->number
                   ? value->number
                   : clt_fold(tree, clt_convert(tree, clt_integer(tree, CLT_INT, 0), type));
    if (!value->parts && value->start && !make_parts(state, value))
        return NULL;
    type = type->record ? type : clt_plain_type(state->parser, value->type);
    clt_node *list = clt_new_node(tree, CLT_LIST, type, NULL, value->parts ? part_count(type) : 0);
    for (size_t i = 0; i < list->count; i++)
        if ((list->operands[i] = as_node(state, &value->parts[i])) == NULL)
            return NULL;
    return list;
}

static clt_node *run(clt_parser *parser, clt_node *value, bool is_trial) {
    clt_tree *tree = parser->tree;
    const size_t steps = is_trial ? MOST_TRIAL_STEPS : MOST_STEPS;
    machine state = {parser, tree, is_trial, .steps_left = steps};
    clt_node *result = clt_fold(tree, value);
    cell out = {0};
    if (!result && value->type->kind != CLT_VOID && evaluate(&state, value, &out))
        result = as_node(&state, &out);
    clc_reader_charge(tree->reader, tree->place, steps - state.steps_left, 0);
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
