/* Pointers to functions, which OpenCL C lacks. One is the number of its function among those whose
 * address the source takes, counted from 1. So it can be a template's argument like any integer.
 * A call through one that is not constant goes to a dispatcher, which compares the number with
 * that of each such function of its type. */
#include "compiler/parse/cxx.h"

/* ---- Types ---- */

const clt_type *clt_function_pointer(clt_parser *parser, const clt_type *signature) {
    clt_tree *tree = parser->tree;
    clt_arguments parts = {0};
    for (size_t i = 0; i < signature->parameters.count; i++) {
        const clt_argument part = {.type =
                                       clt_unqualify(tree, signature->parameters.items[i].type)};
        CLC_PUSH(tree->reader, parts, part);
    }
    const char *list = clt_show_instance(parser, "", parts);
    const char *shown = CLT_FORMAT(tree, "%s (*)(%.*s)", clt_show(tree, signature->of),
                                   (int)strlen(list) - 2, list + 1);
    CLC_PUSH(tree->reader, parts, ((clt_argument){.type = signature->of}));
    clt_type *type = clt_derive(tree, CLT_ULONG, signature->of);
    type->of = NULL;
    for (size_t i = 0; i < parts.count; i++) /* for the limit on nesting */
        if (parts.items[i].type->depth >= type->depth)
            type->depth = clt_derive(tree, CLT_POINTER, parts.items[i].type)->depth;
    clt_class *class = clt_new_class(parser, CLT_CALLEE_CLASS, type, shown);
    class->key = CLT_FORMAT(tree, "(*)%s>", clt_arguments_key(parser, parts));
    class->arguments = parts;
    class->signature = signature;
    return type;
}

static const clt_type *pointer_type_of(clt_parser *parser, clt_routine *routine) {
    clt_type *signature = CLC_NEW(parser->tree->reader, clt_type);
    *signature = *routine->type;
    if (clt_depends(signature->of))
        signature->of = clt_function_of(parser, routine)->entity.type->of;
    return clt_function_pointer(parser, signature);
}

/* ---- Taking an address ---- */

clt_node *clt_address_of_routine(clt_parser *parser, clt_routine *routine) {
    clt_tree *tree = parser->tree;
    clt_callees *taken = &parser->cxx->taken;
    if (routine->has_this && !routine->closure)
        clt_refuse_cxx(parser, "a pointer to a member");
    if (routine->specifiers.attributes.is_variadic)
        clt_refuse_cxx(parser, "a pointer to a variadic function");
    if (parser->job->is_linked) /* each unit would have numbers of its own */
        clt_refuse_cxx(parser, "a function's address, in a program of several units,");
    if (routine->is_deleted)
        CLT_FAIL(tree, "'%s' is deleted", routine->shown);
    const clt_type *type = pointer_type_of(parser, routine);
    if (!routine->address) {
        CLC_PUSH(tree->reader, *taken, ((clt_callee){routine, type}));
        routine->address = taken->count;
    }
    return clt_as_distinct(parser, clt_integer(tree, CLT_ULONG, routine->address), type);
}

clt_node *clt_name_function(clt_parser *parser, const clt_path *path) {
    clt_tree *tree = clt_blame(parser, path->token);
    const clt_routines overloads = clt_overloads_of(parser, path->qualifier, path->name);
    clt_routine *only = overloads.count == 1 ? overloads.items[0] : NULL;
    if (only && only->template)
        only = path->arguments_at ? clt_function_instance(parser, only, path->arguments) : NULL;
    if (only)
        return clt_address_of_routine(parser, only);
    clt_type *type = CLC_NEW(tree->reader, clt_type);
    clt_path *kept = CLC_NEW(tree->reader, clt_path);
    *kept = *path;
    clt_class *class = clt_new_class(parser, CLT_OVERLOADS_CLASS, type,
                                     CLT_FORMAT(tree, "the overloads of '%s'", path->name->text));
    class->functions = overloads;
    class->path = kept;
    return clt_new_node(tree, CLT_LIST, type, NULL, 0);
}

static bool is_preferred(clt_parser *parser, const clt_routine *own, const clt_routine *other) {
    if (own->is_library != other->is_library && !(own->is_library ? other : own)->pattern)
        return own->is_library == !(own->is_library ? other : own)->body;
    if (!own->pattern || !other->pattern)
        return !own->pattern && other->pattern;
    return clt_is_more_specialized(parser, own->pattern, other->pattern,
                                   own->type->parameters.count);
}

clt_routine *clt_routine_for(clt_parser *parser, const clt_type *from, const clt_type *pointer) {
    const clt_class *set = from->kind == CLT_ARRAY ? NULL : (const clt_class *)from->distinct;
    const clt_type *signature = clt_class_of(pointer, CLT_CALLEE_CLASS)->signature;
    clt_routines fitting = {0};
    clt_charge_tries(parser, set ? set->functions.count : 0);
    for (size_t i = 0; set && i < set->functions.count; i++) {
        clt_routine *routine = set->functions.items[i];
        if (routine->template)
            routine = clt_deduce_declared(parser, routine, set->path, signature);
        else if (set->path && set->path->arguments_at)
            continue;
        if (routine && clt_identical(pointer_type_of(parser, routine), pointer))
            CLC_PUSH(parser->tree->reader, fitting, routine);
    }
    for (size_t i = 0; i < fitting.count; i++) {
        bool is_best = true;
        for (size_t k = 0; is_best && k < fitting.count; k++)
            is_best = fitting.items[k] == fitting.items[i] ||
                      is_preferred(parser, fitting.items[i], fitting.items[k]);
        if (is_best)
            return fitting.items[i];
    }
    return NULL;
}

/* ---- Calls ---- */

/* A lambda that has an address captures nothing, so any object of its class will do. */
static clt_node *object_for(clt_parser *parser, const clt_routine *routine) {
    clt_tree *tree = parser->tree;
    const clt_type *type = routine->has_this ? routine->owner->type : NULL;
    return type ? clt_compound(tree, type, clt_new_node(tree, CLT_LIST, type, NULL, 0)) : NULL;
}

static clt_routine *dispatcher_for(clt_parser *parser, const clt_type *pointer) {
    clt_tree *tree = parser->tree;
    clt_callees *known = &parser->cxx->dispatchers;
    clt_charge_tries(parser, known->count);
    for (size_t i = 0; i < known->count; i++)
        if (clt_identical(known->items[i].pointer, pointer))
            return known->items[i].routine;
    const clt_type *signature = clt_class_of(pointer, CLT_CALLEE_CLASS)->signature;
    clt_type *type = clt_derive(tree, CLT_FUNCTION, signature->of);
    for (size_t i = 0; i <= signature->parameters.count; i++) {
        const clt_field parameter = {.type = i ? signature->parameters.items[i - 1].type : pointer,
                                     .place = tree->place};
        CLC_PUSH(tree->reader, type->parameters, parameter);
    }
    clt_routine *routine = CLC_NEW(tree->reader, clt_routine);
    const char *shown = CLT_FORMAT(tree, "a call through %s", clt_show(tree, pointer));
    *routine = (clt_routine){clt_spell(parser, shown),
                             shown,
                             type,
                             {.is_static = true},
                             .home = parser->program_scope,
                             .place = tree->place,
                             .special = CLT_NOT_SPECIAL};
    CLC_PUSH(tree->reader, *known, ((clt_callee){routine, pointer}));
    return routine;
}

clt_node *clt_call_pointer(clt_parser *parser, clt_node *pointer, clt_nodes arguments) {
    clt_tree *tree = parser->tree;
    const clt_callees *taken = &parser->cxx->taken;
    const size_t count = clt_class_of(pointer->type, CLT_CALLEE_CLASS)->signature->parameters.count;
    const clt_type *type = clt_decayed(parser, pointer->type);
    if (arguments.count != count)
        CLT_FAIL(tree, "%s takes %zu arguments, not %zu", clt_show(tree, type), count,
                 arguments.count);
    pointer = clt_value_of(parser, pointer);
    const clt_node *known = clt_try_to_evaluate(parser, pointer);
    const clt_callee *callee =
        known && known->integer - 1 < taken->count ? &taken->items[known->integer - 1] : NULL;
    if (callee && clt_identical(callee->pointer, type))
        return clt_call_routine(parser, callee->routine, object_for(parser, callee->routine),
                                arguments);
    /* C++ works out the function before its arguments. */
    clt_node *start = pointer->count ? clt_set_aside(parser, &pointer) : NULL;
    clt_nodes all = {0};
    for (size_t i = 0; i <= count; i++)
        CLC_PUSH(tree->reader, all, i ? arguments.items[i - 1] : pointer);
    return clt_after(parser, start,
                     clt_call_routine(parser, dispatcher_for(parser, type), NULL, all));
}

/* ---- Dispatchers ---- */

static clt_routines targets_of(clt_parser *parser, const clt_callee *dispatcher) {
    const clt_callees *taken = &parser->cxx->taken;
    clt_routines targets = {0};
    clt_charge_tries(parser, taken->count);
    for (size_t i = 0; dispatcher->routine->is_wanted && i < taken->count; i++)
        if (!taken->items[i].routine->specifiers.is_kernel &&
            clt_identical(taken->items[i].pointer, dispatcher->pointer))
            CLC_PUSH(parser->tree->reader, targets, taken->items[i].routine);
    return targets;
}

void clt_want_dispatched(clt_parser *parser) {
    const clt_callees *dispatchers = &parser->cxx->dispatchers;
    for (size_t i = 0; i < dispatchers->count; i++) {
        const clt_routines targets = targets_of(parser, &dispatchers->items[i]);
        for (size_t k = 0; k < targets.count; k++) {
            clt_function_of(parser, targets.items[k]);
            clt_want(parser, targets.items[k]);
        }
    }
}

/* The statement that hands the current function's arguments on. */
static clt_node *forward_to(clt_parser *parser, const clt_routine *target) {
    clt_tree *tree = parser->tree;
    const clt_variables *parameters = &tree->function->parameters;
    const clt_type *type = target->function->entity.type;
    clt_nodes operands = {0};
    for (size_t i = !target->has_this; i < parameters->count; i++) {
        clt_node *value = i ? clt_load(tree, parameters->items[i]->node)
                            : clt_address_of(parser, object_for(parser, target));
        if (value->type->kind == CLT_POINTER)
            value = clt_convert(tree, value, type->parameters.items[operands.count].type);
        CLC_PUSH(tree->reader, operands, value);
    }
    clt_node *call = clt_new_node(tree, CLT_CALL, type->of, operands.items, operands.count);
    call->function = target->function;
    return CLT_NODE(tree, CLT_BLOCK, NULL,
                    type->of->kind == CLT_VOID ? call : CLT_NODE(tree, CLT_RETURN, NULL, call));
}

static void define_dispatcher(clt_parser *parser, const clt_callee *dispatcher) {
    clt_tree *tree = parser->tree;
    const clt_routines targets = targets_of(parser, dispatcher);
    clt_function *function = tree->function = dispatcher->routine->function;
    tree->place = dispatcher->routine->place;
    if (!targets.count)
        clt_refuse_cxx(parser, CLT_FORMAT(tree,
                                          "%s, where the source takes the address of no such "
                                          "function,",
                                          dispatcher->routine->shown));
    clt_enter_function(parser, function);
    clt_close_scope(parser);
    clt_nodes arms = {0};
    for (size_t i = 0; i < targets.count; i++) {
        clt_node *test =
            clt_binary(tree, CLT_EQUAL, clt_load(tree, function->parameters.items[0]->node),
                       clt_integer(tree, CLT_ULONG, targets.items[i]->address));
        clt_node *arm = forward_to(parser, targets.items[i]);
        if (i + 1 < targets.count) /* to call any other pointer is undefined */
            CLC_PUSH(tree->reader, arms, test);
        CLC_PUSH(tree->reader, arms, arm);
    }
    function->body = arms.count == 1
                         ? arms.items[0]
                         : CLT_NODE(tree, CLT_BLOCK, NULL,
                                    clt_new_node(tree, CLT_IF, NULL, arms.items, arms.count));
    function->entity.is_defined = true;
}

void clt_define_dispatchers(clt_parser *parser) {
    const clt_callees *dispatchers = &parser->cxx->dispatchers;
    for (size_t i = 0; i < dispatchers->count; i++)
        if (dispatchers->items[i].routine->is_wanted)
            define_dispatcher(parser, &dispatchers->items[i]);
}
