/* Which function a call means. */
#include "compiler/parse/call.h"

enum { MAX_SHOWN_ARGUMENTS = 7 };

/* As clang ranks them for __attribute__((overloadable)). It would refuse a MISFIT. */
enum {
    EXACT,
    MORE_QUALIFIED,
    PROMOTION = 1 << 4,
    CONVERSION = 1 << 8,
    SPLAT = 1 << 12,
    LESS_QUALIFIED = 1 << 16,
    MISFIT = 1 << 20
};

static size_t pointer_distance(const clt_type *from, const clt_type *to) {
    const bool changes_space = clt_space_of(from) != clt_space_of(to);
    const bool becomes_generic =
        clt_space_of(to) == CLT_GENERIC && clt_space_of(from) != CLT_CONSTANT;
    const size_t space = !changes_space ? EXACT : becomes_generic ? PROMOTION : MISFIT;
    return space + (clt_same_type(from->of, to->of) ? EXACT
                    : to->of->kind == CLT_VOID      ? CONVERSION
                                                    : MISFIT);
}

size_t clt_distance(const clt_node *argument, const clt_type *to) {
    const clt_type *from = argument->type;
    if (clt_same_type(from, to))
        return EXACT;
    if (!clt_converts(argument, to))
        return CLT_UNFIT;
    if (from->kind == CLT_POINTER && to->kind == CLT_POINTER)
        return pointer_distance(from, to);
    if ((from->kind < CLT_INT && to->kind == CLT_INT) ||
        (clt_is_floating(from->kind) && to->kind == from->kind + 1 && clt_is_floating(to->kind)))
        return PROMOTION;
    return to->kind == CLT_VECTOR ? SPLAT : CONVERSION;
}

/* Only among the program's own functions, since a builtin's prototype has no qualifiers. */
static size_t qualifier_distance(const clt_type *from, const clt_type *to) {
    if (from->kind != CLT_POINTER || to->kind != CLT_POINTER)
        return (from->qualifiers ^ to->qualifiers) & CLT_ACCESS ? MISFIT : EXACT;
    const unsigned had = clt_qualifiers(from->of) & (CLT_CONST | CLT_VOLATILE);
    const unsigned gets = clt_qualifiers(to->of) & (CLT_CONST | CLT_VOLATILE);
    const unsigned added = gets & ~had;
    return had & ~gets
               ? LESS_QUALIFIED
               : MORE_QUALIFIED * (size_t)(!!(added & CLT_CONST) + !!(added & CLT_VOLATILE));
}

bool clt_beats_rival(const clt_request *request, const size_t *distances) {
    const clt_function *rival = request->rival;
    bool is_better = !rival;
    for (size_t i = 0; rival && i < request->arguments.count; i++) {
        const size_t other =
            clt_distance(request->arguments.items[i], rival->entity.type->parameters.items[i].type);
        if (distances[i] > other)
            return false;
        is_better |= distances[i] < other;
    }
    return is_better;
}

/* NULL if none takes the arguments. */
static clt_function *best_overload(clt_function *latest, clt_nodes arguments, bool *is_tied) {
    clt_function *best = NULL;
    size_t least = CLT_UNFIT;
    for (clt_function *candidate = latest; candidate; candidate = candidate->overload) {
        const clt_fields *parameters = &candidate->entity.type->parameters;
        size_t total = parameters->count == arguments.count ? 0 : CLT_UNFIT;
        for (size_t i = 0; i < arguments.count && total < CLT_UNFIT; i++)
            total += clt_distance(arguments.items[i], parameters->items[i].type) +
                     qualifier_distance(arguments.items[i]->type, parameters->items[i].type);
        *is_tied = total < least ? false : *is_tied || total == least;
        best = total < least ? candidate : best;
        least = total < least ? total : least;
    }
    return best;
}

static _Noreturn void refuse_builtin(const clt_request *request, const clc_token *name) {
    clt_tree *tree = request->parser->tree;
    if (!request->is_known)
        clt_refuse_unknown(request->parser, name, "is neither declared nor a builtin");
    const char *types = "";
    for (size_t i = 0; i < request->arguments.count && i < MAX_SHOWN_ARGUMENTS; i++)
        types = CLT_FORMAT(tree, "%s%s%s", types, i ? ", " : "",
                           clt_show(tree, request->arguments.items[i]->type));
    CLT_FAIL(tree, "the builtin '%s' does not take (%s)", clc_spelled(name), types);
}

static clt_node *call_function(clt_parser *parser, clt_function *function, clt_nodes arguments) {
    clt_tree *tree = parser->tree;
    const clt_entity *callee = &function->entity;
    const clt_fields *parameters = &callee->type->parameters;
    if (arguments.count != parameters->count)
        CLT_FAIL(tree, "'%s' takes %zu arguments, not %zu", callee->name, parameters->count,
                 arguments.count);
    for (size_t i = 0; i < arguments.count; i++) {
        const clt_field *parameter = &parameters->items[i];
        const char *purpose =
            clt_converts(arguments.items[i], parameter->type) ? "a call"
            : parameter->name
                ? CLT_FORMAT(tree, "the argument '%s' of '%s'", parameter->name->text, callee->name)
                : CLT_FORMAT(tree, "an argument of '%s'", callee->name);
        arguments.items[i] = clt_coerce(parser, arguments.items[i], parameter->type, purpose);
    }
    if (callee->type->of->record)
        clt_size(tree, callee->type->of);
    clt_node *call =
        clt_new_node(tree, CLT_CALL, callee->type->of, arguments.items, arguments.count);
    call->function = function;
    parser->effect_count++;
    return call;
}

/* A plain C function that redefines a builtin is no overload, so it takes every call that fits it.
 * The primitives' own functions, which share a program with the user's, still mean the builtin. */
static bool replaces_builtin(clt_parser *parser, clc_spelling *name, const clt_function *function) {
    const clt_function *caller = parser->tree->function;
    return function && !function->is_overloadable &&
           !(caller && clc_starts_with(caller->entity.name, "clc_")) &&
           clt_is_builtin(parser, name, &function->entity.type->parameters);
}

clt_node *clt_call(clt_parser *parser, const clc_token *name, clt_nodes arguments) {
    clt_tree *tree = clt_blame(parser, name);
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = clt_value_of(parser, arguments.items[i]);
    clt_function *latest = !parser->cxx && clt_symbol_of(parser, name->spelling)
                               ? clt_meaning(parser, name->spelling)->function
                               : NULL;
    bool is_tied = false;
    clt_function *best = best_overload(latest, arguments, &is_tied);
    if (!is_tied && replaces_builtin(parser, name->spelling, best))
        return call_function(parser, best, arguments);
    clt_request request = {parser, name->spelling, arguments, best, false};
    clt_node *builtin = clt_call_builtin(&request);
    if (builtin) {
        for (size_t i = 0; i < arguments.count; i++)
            parser->effect_count += arguments.items[i]->type->kind == CLT_POINTER;
        return builtin;
    }
    if (!latest)
        refuse_builtin(&request, name);
    if (latest->overload && (!best || is_tied))
        CLT_FAIL(tree, "%s overload of '%s' takes these arguments", best ? "more than one" : "no",
                 clc_spelled(name));
    return call_function(parser, best ? best : latest, arguments);
}
