/* Calls of the program's own functions. Each takes the hidden launch description first. */
#include "translator/translator.h"

void clt_require_arguments(clt_translator *t, const char *name, size_t given, size_t wanted) {
    if (given != wanted)
        CLT_FAIL(t, "'%s' takes %zu arguments, not %zu", name, wanted, given);
}

/* As clang ranks them for __attribute__((overloadable)): exact, promotion, conversion, widening to
 * a vector, and last a pointer to something else. */
static size_t distance(const clt_value *arg, const clt_type *to) {
    const clt_kind from = arg->type->kind;
    if (clt_same_type(arg->type, to))
        return 0;
    if (!clt_converts(arg, to))
        return UINT32_MAX;
    if ((from < CLT_INT && to->kind == CLT_INT) || (from == CLT_FLOAT && to->kind == CLT_DOUBLE))
        return 1;
    if (from == CLT_POINTER && to->kind == CLT_POINTER && to->of->kind != CLT_VOID)
        return 1 << 16;
    return to->kind == CLT_VECTOR ? 1 << 8 : 1 << 4;
}

static clt_function *choose_overload(clt_translator *t, clt_function *latest, clt_values args) {
    clt_function *best = NULL;
    size_t least = UINT32_MAX;
    bool tied = false;
    for (clt_function *candidate = latest; candidate; candidate = candidate->overload) {
        const clt_fields *parameters = &candidate->type->parameters;
        size_t total = parameters->count == args.count ? 0 : UINT32_MAX;
        for (size_t i = 0; i < args.count && total < UINT32_MAX; i++)
            total += distance(&args.items[i], parameters->items[i].type);
        tied = total < least ? false : tied || total == least;
        best = total < least ? candidate : best;
        least = total < least ? total : least;
    }
    if (!best || tied)
        CLT_FAIL(t, "%s overload of '%s' takes these arguments", best ? "more than one" : "no",
                 latest->name);
    return best;
}

clt_value clt_call(clt_translator *t, clt_function *function, clt_values args) {
    for (size_t i = 0; i < args.count; i++)
        args.items[i] = clt_read(t, args.items[i]);
    if (function->overload)
        function = choose_overload(t, function, args);
    const clt_fields *parameters = &function->type->parameters;
    clt_require_arguments(t, function->name, args.count, parameters->count);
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
