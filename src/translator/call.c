/* Which function a call means, and calls of the program's own. Each of those takes the hidden
 * launch description first. */
#include "translator/translator.h"

enum { MAX_SHOWN_ARGUMENTS = 7 };

/* As clang ranks them for __attribute__((overloadable)): exact, promotion, conversion, widening to
 * a vector, and last a pointer to something else. */
size_t clt_distance(const clt_value *arg, const clt_type *to) {
    const clt_kind from = arg->type->kind;
    if (clt_same_type(arg->type, to))
        return 0;
    if (!clt_converts(arg, to))
        return CLT_UNFIT;
    if ((from < CLT_INT && to->kind == CLT_INT) || (from == CLT_FLOAT && to->kind == CLT_DOUBLE))
        return 1;
    if (from == CLT_POINTER && to->kind == CLT_POINTER && to->of->kind != CLT_VOID)
        return 1 << 16;
    return to->kind == CLT_VECTOR ? 1 << 8 : 1 << 4;
}

bool clt_fits_better(const size_t *distances, const clt_function *rival, clt_values args) {
    bool is_better = !rival;
    for (size_t i = 0; rival && i < args.count; i++) {
        const size_t other = clt_distance(&args.items[i], rival->type->parameters.items[i].type);
        if (distances[i] > other)
            return false;
        is_better |= distances[i] < other;
    }
    return is_better;
}

/* NULL if none takes the arguments. */
static clt_function *best_overload(clt_function *latest, clt_values args, bool *tied) {
    clt_function *best = NULL;
    size_t least = CLT_UNFIT;
    for (clt_function *candidate = latest; candidate; candidate = candidate->overload) {
        const clt_fields *parameters = &candidate->type->parameters;
        size_t total = parameters->count == args.count ? 0 : CLT_UNFIT;
        for (size_t i = 0; i < args.count && total < CLT_UNFIT; i++)
            total += clt_distance(&args.items[i], parameters->items[i].type);
        *tied = total < least ? false : *tied || total == least;
        best = total < least ? candidate : best;
        least = total < least ? total : least;
    }
    return best;
}

static _Noreturn void refuse_builtin(clt_translator *t, const char *name, clt_outcome outcome,
                                     clt_values args) {
    if (outcome == CLT_NO_SUCH_NAME)
        CLT_FAIL(t, "'%s' is neither declared nor a builtin of OpenCL C 1.2", name);
    const char *types = "";
    for (size_t i = 0; i < args.count && i < MAX_SHOWN_ARGUMENTS; i++)
        types = CLT_FORMAT(t, "%s%s%s", types, i ? ", " : "", clt_show(t, args.items[i].type));
    CLT_FAIL(t, "the builtin '%s' does not take (%s)", name, types);
}

static clt_value call_function(clt_translator *t, clt_function *function, clt_values args) {
    const clt_fields *parameters = &function->type->parameters;
    if (args.count != parameters->count)
        CLT_FAIL(t, "'%s' takes %zu arguments, not %zu", function->name, parameters->count,
                 args.count);
    const char *purpose = CLT_FORMAT(t, "an argument of '%s'", function->name);
    for (size_t i = 0; i < args.count; i++)
        args.items[i] = clt_convert(t, args.items[i], parameters->items[i].type, purpose);
    if (t->function)
        CLC_PUSH(t->reader, t->function->callees, function);
    return clt_rvalue(function->type->of,
                      CLT_CODE(t, args.count ? "$(launch, $)" : "$(launch$)",
                               clt_leaf(t, function->cxx), clt_list(t, args.items, args.count)),
                      false);
}

/* A plain C function that redefines a builtin is no overload, so it takes every call that fits it.
 * The primitives' own functions, which share a program with the user's, still mean the builtin. */
static bool replaces_builtin(clt_translator *t, const clc_spelling *name,
                             const clt_function *function) {
    return function && !function->is_overloadable &&
           !(t->function && clc_starts_with(t->function->name, "clc_")) &&
           clt_is_builtin(t, name, &function->type->parameters);
}

clt_value clt_call(clt_translator *t, const clc_spelling *name, clt_function *latest,
                   clt_values args) {
    for (size_t i = 0; i < args.count; i++)
        args.items[i] = clt_read(t, args.items[i]);
    bool tied = false;
    clt_function *best = best_overload(latest, args, &tied);
    if (!tied && replaces_builtin(t, name, best))
        return call_function(t, best, args);
    clt_value result = {0};
    const clt_outcome outcome = clt_call_builtin(t, name, best, args, &result);
    if (outcome == CLT_CALLED)
        return result;
    if (!latest)
        refuse_builtin(t, name->text, outcome, args);
    if (latest->overload && (!best || tied))
        CLT_FAIL(t, "%s overload of '%s' takes these arguments", best ? "more than one" : "no",
                 name->text);
    return call_function(t, best ? best : latest, args);
}
