/* Which function a call means in C++, and the call itself. */
#include "base/size.h"
#include "compiler/parse/cxx.h"

enum { MOST_SHOWN_ARGUMENTS = 8 };

typedef struct {
    clt_routine *routine;
    clt_fit *fits;
    size_t count; /* of its parameters that have arguments */
} candidate;

/* A template's instance has the defaults of all its declarations. */
static const clc_token *default_of(const clt_routine *routine, size_t index) {
    return (routine->pattern ? routine->pattern : routine)->type->parameters.items[index].fallback;
}

static bool takes_count(const clt_routine *routine, size_t count) {
    const size_t most = routine->type->parameters.count;
    for (size_t i = count; i < most; i++)
        if (!default_of(routine, i))
            return false;
    return count <= most || routine->specifiers.attributes.is_variadic;
}

/* `operands` are the object and the arguments. */
static bool is_viable(clt_parser *parser, const clt_choice *choice, clt_nodes operands,
                      candidate *tried) {
    clt_routine *routine = tried->routine;
    const size_t first = choice->is_operator && !routine->owner ? 0 : 1;
    const clt_nodes arguments = {
        operands.items + first,
        clc_smaller(operands.count - first, routine->type->parameters.count)};
    tried->count = arguments.count;
    if (!takes_count(routine, operands.count - first) ||
        (choice->is_implicit && routine->specifiers.is_explicit) ||
        (choice->path && choice->path->arguments_at && !routine->template))
        return false;
    if (routine->template)
        routine = tried->routine = clt_deduce_call(parser, routine, choice->path, arguments);
    if (!routine)
        return false;
    tried->fits[0] = routine->has_this && choice->object ? clt_object_fit(choice->object, routine)
                                                         : (clt_fit){0};
    bool fits = tried->fits[0].rank != CLT_MISFIT;
    for (size_t i = 0; fits && i < arguments.count; i++) {
        tried->fits[first + i] = clt_fit_of(
            parser, arguments.items[i], routine->type->parameters.items[i].type, choice->leeway);
        fits = tried->fits[first + i].rank != CLT_MISFIT;
    }
    for (size_t i = first + arguments.count; i < operands.count; i++)
        tried->fits[i] = (clt_fit){.rank = CLT_LEFT_OVER};
    return fits;
}

static bool wins_tie(clt_parser *parser, const candidate *first, const candidate *second) {
    const clt_routine *own = first->routine;
    const clt_routine *other = second->routine;
    const size_t count = clc_smaller(first->count, second->count);
    /* A source may have its own of what its author's CUDA lacked, or declare the library's. */
    if (own->is_library != other->is_library && !(own->is_library ? other : own)->pattern)
        return own->is_library == !(own->is_library ? other : own)->body;
    if (!own->pattern || !other->pattern) {
        if (own->pattern || other->pattern)
            return other->pattern != NULL;
    } else if (clt_is_more_specialized(parser, own->pattern, other->pattern, count)) {
        return true;
    } else if (clt_is_more_specialized(parser, other->pattern, own->pattern, count)) {
        return false;
    }
    if (own->is_library != other->is_library)
        return other->is_library;
    /* A class's own hides one that "using" has brought from a base. */
    if (!own->inherited != !other->inherited)
        return !own->inherited;
    return own->owner && other->owner && own->owner != other->owner &&
           clt_derives_from(own->owner->type, other->owner->type);
}

static bool is_better(clt_parser *parser, const candidate *first, const candidate *second,
                      size_t count) {
    bool has_better = false;
    for (size_t i = 0; i < count; i++) {
        const int order = clt_compare_fits(first->fits[i], second->fits[i]);
        if (order > 0)
            return false;
        has_better |= order < 0;
    }
    return has_better || wins_tie(parser, first, second);
}

void clt_choose_overload(clt_parser *parser, clt_choice *choice) {
    clc_reader *reader = parser->tree->reader;
    if (!choice->candidates.count)
        return;
    clt_charge_tries(parser, choice->candidates.count);
    const size_t count = choice->arguments.count + 1;
    const clt_nodes operands = {CLC_NEW_ARRAY(reader, clt_node *, count), count};
    for (size_t i = 0; i < count; i++)
        operands.items[i] = i ? choice->arguments.items[i - 1] : choice->object;
    struct {
        candidate *items;
        size_t count;
    } viable = {0};
    size_t best = 0;
    clt_fit *room = NULL;
    for (size_t i = 0; i < choice->candidates.count; i++) {
        room = room ? room : CLC_NEW_ARRAY(reader, clt_fit, count);
        candidate tried = {choice->candidates.items[i], room, 0};
        if (!is_viable(parser, choice, operands, &tried))
            continue;
        room = NULL;
        CLC_PUSH(reader, viable, tried);
        if (viable.count > 1 && is_better(parser, &tried, &viable.items[best], count))
            best = viable.count - 1;
    }
    if (!viable.count)
        return;
    choice->best = viable.items[best].routine;
    choice->fits = viable.items[best].fits;
    for (size_t i = 0; i < viable.count && !choice->rival; i++)
        if (viable.items[i].routine != choice->best &&
            !is_better(parser, &viable.items[best], &viable.items[i], count))
            choice->rival = viable.items[i].routine;
}

static const char *add_type(clt_tree *tree, const char *list, size_t index, const clt_type *type) {
    if (index >= MOST_SHOWN_ARGUMENTS)
        return index == MOST_SHOWN_ARGUMENTS ? CLT_FORMAT(tree, "%s, ...", list) : list;
    return CLT_FORMAT(tree, "%s%s%s%s", list, index ? ", " : "",
                      type->kind != CLT_POINTER && (clt_qualifiers(type) & CLT_CONST) ? "const "
                                                                                      : "",
                      clt_show(tree, type));
}

static const char *show_routine(clt_tree *tree, const clt_routine *routine) {
    const char *list = "";
    for (size_t i = 0; i < routine->type->parameters.count; i++)
        list = add_type(tree, list, i, routine->type->parameters.items[i].type);
    return CLT_FORMAT(tree, "%s(%s)", routine->shown, list);
}

clt_routine *clt_chosen(clt_parser *parser, const clt_choice *choice, const char *name) {
    clt_tree *tree = parser->tree;
    if (choice->best && !choice->rival)
        return choice->best;
    const char *given = choice->is_operator ? add_type(tree, "", 0, choice->object->type) : "";
    for (size_t i = 0; i < choice->arguments.count; i++)
        given = add_type(tree, given, i + choice->is_operator, choice->arguments.items[i]->type);
    if (choice->best)
        CLT_FAIL(tree, "'%s' with (%s) may mean %s or %s", name, given,
                 show_routine(tree, choice->best), show_routine(tree, choice->rival));
    const char *object = choice->object && (choice->object->type->qualifiers & CLT_CONST)
                             ? ", on an object that is const"
                             : "";
    if (choice->candidates.count == 1)
        CLT_FAIL(tree, "%s cannot be called with (%s)%s",
                 show_routine(tree, choice->candidates.items[0]), given, object);
    const bool constructs =
        choice->candidates.count && choice->candidates.items[0]->name == parser->cxx->constructor;
    CLT_FAIL(tree, "no %s of '%s' takes (%s)%s", constructs ? "constructor" : "overload", name,
             given, object);
}

/* ---- Calls ---- */

typedef struct {
    const clt_type *type;
    clt_node *value;
} passing;

static void pass_default(clt_parser *parser, void *state) {
    passing *job = state;
    job->value = clt_coerce(parser, clt_read_assignment(parser), job->type, "a default argument");
}

static clt_node *pass(clt_parser *parser, const clt_routine *routine, size_t index,
                      clt_node *value) {
    passing job = {routine->type->parameters.items[index].type, value};
    if (!value) {
        while (routine->inherited)
            routine = routine->inherited;
        const clc_token *start = default_of(routine, index);
        clt_replay(parser, (clt_passage){routine->scope, start, start, .is_inline = true},
                   pass_default, &job);
        return job.value;
    }
    /* A copy of a constant can be mixed with other arguments, where __constant memory cannot. */
    if (job.type->reference && (job.type->of->qualifiers & CLT_CV) == CLT_CONST &&
        value->kind == CLT_VARIABLE && clt_is_arithmetic(value->type->kind) &&
        (value->type->qualifiers & CLT_CONSTANT) &&
        !(routine->type->of->reference && clt_returns_reference(parser)))
        value = clt_value_of(parser, value);
    return clt_coerce(parser, value, job.type, "a call");
}

static clt_node *pass_object(clt_parser *parser, const clt_routine *routine, clt_node *object) {
    const clt_type *owner = routine->owner->type;
    if (!object || !clt_derives_from(object->type, owner))
        CLT_FAIL(parser->tree, "'%s' needs an object", routine->shown);
    object = clt_base_of(parser, clt_object_of(parser, object), owner);
    return clt_convert(parser->tree, clt_address_of(parser, object),
                       routine->function->entity.type->parameters.items[0].type);
}

clt_node *clt_call_routine(clt_parser *parser, clt_routine *routine, clt_node *object,
                           clt_nodes arguments) {
    clt_tree *tree = parser->tree;
    if (routine->is_deleted)
        CLT_FAIL(tree, "%s is deleted", show_routine(tree, routine));
    if (routine->specifiers.is_kernel)
        clt_refuse_cxx(parser, "calling a kernel from a kernel");
    if (arguments.count > routine->type->parameters.count && !parser->around.is_unevaluated)
        clt_refuse_cxx(parser, "a call of a variadic function");
    clt_function *function = clt_function_of(parser, routine);
    const clt_type *result = function->entity.type->of;
    clt_nodes operands = {0};
    if (routine->has_this) {
        clt_node *self = pass_object(parser, routine, object);
        CLC_PUSH(tree->reader, operands, self);
    }
    for (size_t i = 0; i < routine->type->parameters.count; i++) {
        clt_node *value = pass(parser, routine, i, i < arguments.count ? arguments.items[i] : NULL);
        CLC_PUSH(tree->reader, operands, value);
    }
    clt_completed(result);
    clt_node *call = clt_new_node(tree, CLT_CALL, result, operands.items, operands.count);
    call->function = function;
    parser->effect_count++;
    /* Such a function may call itself, which no device can. */
    clt_node *known = routine->specifiers.is_constexpr && clt_is_arithmetic(result->kind) &&
                              !tree->reader->is_probing
                          ? clt_try_to_evaluate(parser, call)
                          : NULL;
    return clt_after(parser, routine->has_this ? NULL : object,
                     known ? known : clt_through_reference(parser, call));
}
