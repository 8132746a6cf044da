/* The builtins that no signature describes, most because their names hold a type or a width. */
#include "translator/translator.h"

typedef struct {
    clt_translator *t;
    const char *name;
    const char *rest; /* what is still to be read of the name */
    clt_values args;
    const clt_function *rival;
} call;

static bool eat(call *c, const char *text) {
    const bool found = clc_starts_with(c->rest, text);
    c->rest += found ? strlen(text) : 0;
    return found;
}

static size_t eat_width(call *c) {
    return eat(c, "16")  ? 16
           : eat(c, "8") ? 8
           : eat(c, "4") ? 4
           : eat(c, "3") ? 3
           : eat(c, "2") ? 2
                         : 1;
}

static const clt_type *eat_type(call *c) {
    static const char *const addresses[] = {"size_t", "uintptr_t", "ptrdiff_t", "intptr_t"};
    for (size_t i = 0; i < CLC_COUNT(addresses); i++)
        if (eat(c, addresses[i]))
            return clt_basic(i < 2 ? CLT_ULONG : CLT_LONG);
    const size_t length = strcspn(c->rest, "_");
    const clt_type *type = clt_named_type(c->t, c->rest, length);
    c->rest += length;
    return type && clt_lane(type) >= CLT_CHAR && clt_lane(type) <= CLT_DOUBLE ? type : NULL;
}

/* The library's letter for a rounding mode. */
static char eat_rounding(call *c, char otherwise) {
    return (char)(eat(c, "_rte")   ? 'e'
                  : eat(c, "_rtz") ? 'z'
                  : eat(c, "_rtp") ? 'p'
                  : eat(c, "_rtn") ? 'n'
                                   : otherwise);
}

/* For a call whose arguments all have just the types that the builtin takes. */
static bool beats_rival(const call *c) {
    static const size_t exact[3];
    return clt_fits_better(exact, c->rival, c->args);
}

/* A call of the library's cl_FUNCTION<TEMPLATE_ARGUMENTS>. */
static clt_value library_call(const call *c, const clt_type *result, const char *function,
                              const char *template_arguments) {
    clt_translator *t = c->t;
    clt_use(t, function);
    return clt_read(
        t, clt_rvalue(result,
                      CLT_CODE(t, "$($)", CLT_LEAF(t, "cl_%s<%s>", function, template_arguments),
                               clt_list(t, c->args.items, c->args.count)),
                      false));
}

static bool takes_one_number(const call *c) {
    return c->args.count == 1 && clt_is_arithmetic(clt_lane(c->args.items->type)) && beats_rival(c);
}

static clt_value only_number(const call *c) {
    clt_value value = c->args.items[0];
    if (value.type->kind == CLT_BOOL)
        value = clt_cast(c->t, value, clt_basic(CLT_INT));
    if (value.type->kind == CLT_INT) /* a comparison is a bool in C++ */
        value.code = CLT_CODE(c->t, "(int)($)", value.code);
    return value;
}

static clt_outcome convert(call *c, clt_value *result) {
    clt_translator *t = c->t;
    const clt_type *type = eat_type(c);
    const bool saturates = eat(c, "_sat");
    if (!type)
        return CLT_NO_SUCH_NAME;
    const bool to_floating = clt_is_floating(clt_lane(type));
    const char rounding = eat_rounding(c, to_floating ? 'e' : 'z');
    if (*c->rest || (saturates && to_floating))
        return CLT_NO_SUCH_NAME;
    if (!takes_one_number(c) || clt_lanes(c->args.items->type) != clt_lanes(type))
        return CLT_WRONG_ARGUMENTS;
    const clt_value value = only_number(c);
    const char *lane = clt_spell(t, clt_basic(clt_lane(type)));
    const bool is_cast = !saturates && rounding == (to_floating ? 'e' : 'z');
    const char *function = to_floating ? "to_floating"
                           : saturates ? "to_integer_sat"
                                       : "to_integer";
    if (!is_cast)
        clt_use(t, function);
    const char *pattern = is_cast ? CLT_FORMAT(t, "((%s)($))", lane)
                                  : CLT_FORMAT(t, "cl_%s<%s, '%c'>($)", function, lane, rounding);
    *result = clt_read(t, clt_lanewise(t, c->name, type, &value, 1, pattern, is_cast));
    return CLT_CALLED;
}

static clt_outcome reinterpret(call *c, clt_value *result) {
    const clt_type *type = eat_type(c);
    if (!type || *c->rest)
        return CLT_NO_SUCH_NAME;
    if (!takes_one_number(c))
        return CLT_WRONG_ARGUMENTS;
    const clt_value value = only_number(c);
    if (clt_size(c->t, value.type) != clt_size(c->t, type))
        return CLT_WRONG_ARGUMENTS;
    c->args.items[0] = value;
    *result = library_call(c, type, "as", clt_spell(c->t, type));
    return CLT_CALLED;
}

/* vloadN(offset, p), vstoreN(data, offset, p), and their forms with _half and a_half. */
static clt_outcome load_or_store(call *c, bool stores, clt_value *result) {
    clt_translator *t = c->t;
    const bool is_aligned = eat(c, "a_half");
    const bool is_half = is_aligned || eat(c, "_half");
    const size_t width = eat_width(c);
    const char rounding = (char)(stores && is_half ? eat_rounding(c, 'e') : 'e');
    if (*c->rest || (!is_half && width == 1))
        return CLT_NO_SUCH_NAME;
    clt_value *args = c->args.items;
    if (c->args.count != 2U + stores || args[1 + stores].type->kind != CLT_POINTER)
        return CLT_WRONG_ARGUMENTS;
    const clt_kind stored = args[1 + stores].type->of->kind;
    if ((is_half ? stored != CLT_HALF : stored < CLT_CHAR || stored > CLT_DOUBLE) ||
        (stores && (args[2].type->of->qualifiers & (CLT_CONST | CLT_CONSTANT))))
        return CLT_WRONG_ARGUMENTS;
    const clt_kind lane = !is_half                                         ? stored
                          : stores && clt_lane(args[0].type) == CLT_DOUBLE ? CLT_DOUBLE
                                                                           : CLT_FLOAT;
    const clt_type *data = clt_vector(t, lane, width);
    size_t distances[3] = {stores ? clt_distance(args, data) : 0};
    distances[stores] = clt_distance(&args[stores], clt_basic(CLT_ULONG));
    if (!clt_fits_better(distances, c->rival, c->args))
        return CLT_WRONG_ARGUMENTS;
    args[stores] = clt_convert(t, args[stores], clt_basic(CLT_ULONG), c->name);
    if (stores)
        args[0] = clt_convert(t, args[0], data, c->name);
    const size_t stride = is_aligned && width == 3 ? 4 : width;
    *result = library_call(
        c, stores ? clt_basic(CLT_VOID) : data,
        CLT_FORMAT(t, "%s%s", stores ? "store" : "load", is_half ? "_halves" : "_lanes"),
        CLT_FORMAT(t, stores && is_half ? "%s, %zu, %zu, '%c'" : "%s, %zu, %zu", clt_spell(t, data),
                   width, stride, rounding));
    return CLT_CALLED;
}

static clt_outcome shuffle(const call *c, size_t sources, clt_value *result) {
    const clt_value *args = c->args.items;
    if (c->args.count != sources + 1 || !beats_rival(c))
        return CLT_WRONG_ARGUMENTS;
    const clt_type *from = args[0].type;
    const clt_type *mask = args[sources].type;
    if (from->kind != CLT_VECTOR || from->count == 3 ||
        !clt_same_type(from, args[sources - 1].type) || mask->kind != CLT_VECTOR ||
        mask->count == 3 || clt_lane(mask) != clt_integer_like(clt_lane(from), true))
        return CLT_WRONG_ARGUMENTS;
    *result = library_call(c, clt_vector(c->t, clt_lane(from), mask->count), "permute", "");
    return CLT_CALLED;
}

clt_outcome clt_call_named_builtin(clt_translator *t, const char *name, const clt_function *rival,
                                   clt_values args, clt_value *result) {
    call c = {t, name, name, args, rival};
    if (eat(&c, "convert_"))
        return convert(&c, result);
    if (eat(&c, "as_"))
        return reinterpret(&c, result);
    if (eat(&c, "vload") || eat(&c, "vstore"))
        return load_or_store(&c, name[1] == 's', result);
    if (clc_has_word("shuffle shuffle2", name))
        return shuffle(&c, strchr(name, '2') ? 2 : 1, result);
    if (strcmp(name, "printf") == 0 && !rival)
        *result = clt_call_printf(t, args);
    else if (clc_has_word("__clcuda_infinity __clcuda_nan", name) && !args.count)
        *result = clt_rvalue(clt_basic(CLT_FLOAT),
                             clt_leaf(t, strchr(name, 'y') ? "CL_INFINITY" : "CL_NAN"), true);
    else
        return CLT_NO_SUCH_NAME;
    return CLT_CALLED;
}
