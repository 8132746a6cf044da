/* The builtins that no prototype describes, most because their names hold a type or a width. */
#include "compiler/parse/call.h"

typedef struct {
    clt_request *request;
    clt_tree *tree;
    const char *rest; /* what is still to be read of the name */
    clt_node **arguments;
    size_t count;
} named_call;

static bool eat(named_call *call, const char *text) {
    const bool found = clc_starts_with(call->rest, text);
    call->rest += found ? strlen(text) : 0;
    return found;
}

static size_t eat_width(named_call *call) {
    return eat(call, "16")  ? 16
           : eat(call, "8") ? 8
           : eat(call, "4") ? 4
           : eat(call, "3") ? 3
           : eat(call, "2") ? 2
                            : 1;
}

static const clt_type *eat_type(named_call *call) {
    static const char *const addresses[] = {"size_t", "uintptr_t", "ptrdiff_t", "intptr_t"};
    for (size_t i = 0; i < CLC_COUNT(addresses); i++)
        if (eat(call, addresses[i]))
            return clt_basic(i < 2 ? CLT_ULONG : CLT_LONG);
    const size_t length = strcspn(call->rest, "_");
    const clt_type *type = clt_named_type(call->tree, call->rest, length);
    call->rest += length;
    return type && clt_lane(type) >= CLT_CHAR && clt_lane(type) <= CLT_DOUBLE ? type : NULL;
}

/* The library's name for a rounding mode, or `otherwise`. */
static const char *eat_rounding(named_call *call, const char *otherwise) {
    return eat(call, "_rte")   ? "cl_to_nearest"
           : eat(call, "_rtz") ? "cl_to_zero"
           : eat(call, "_rtp") ? "cl_upward"
           : eat(call, "_rtn") ? "cl_downward"
                               : otherwise;
}

/* For a call whose arguments all have just the types that the builtin takes. */
static bool beats_rival(const named_call *call) {
    static const size_t exact[3];
    return clt_beats_rival(call->request, exact);
}

static clt_node *call_library(const named_call *call, clt_builtin builtin, const clt_type *result) {
    builtin.name = call->request->name->text;
    return clt_library_call(call->tree, builtin, result, call->arguments, call->count);
}

/* NULL unless the call has one argument, and that is a number. */
static clt_node *only_number(const named_call *call) {
    if (call->count != 1 || !clt_is_arithmetic(clt_lane(call->arguments[0]->type)) ||
        !beats_rival(call))
        return NULL;
    return clt_as_number(call->tree, call->arguments[0]);
}

static clt_node *convert(named_call *call) {
    clt_tree *tree = call->tree;
    const clt_type *type = eat_type(call);
    if (!type)
        return NULL;
    const clt_kind lane = clt_lane(type);
    const bool saturates = !clt_is_floating(lane) && eat(call, "_sat");
    const char *usual = clt_is_floating(lane) ? "cl_to_nearest" : "cl_to_zero";
    const char *rounding = eat_rounding(call, usual);
    call->request->is_known = !*call->rest;
    clt_node *value = *call->rest ? NULL : only_number(call);
    if (!value || clt_lanes(value->type) != clt_lanes(type))
        return NULL;
    if (!saturates && strcmp(rounding, usual) == 0)
        return clt_convert(tree, value, type);
    /* A float holds every half, and every integer that a half can come near. */
    const clt_kind from = clt_lane(value->type);
    if (from == CLT_HALF || (lane == CLT_HALF && clt_is_integer(from)))
        value = clt_convert(tree, value, clt_vector(tree, CLT_FLOAT, clt_lanes(type)));
    const clt_builtin builtin = {lane == CLT_HALF        ? "cl_half_of"
                                 : clt_is_floating(lane) ? "cl_to_floating"
                                 : saturates             ? "cl_to_integer_sat"
                                                         : "cl_to_integer",
                                 lane == CLT_HALF ? NULL : clt_basic(lane), rounding,
                                 call->request->name->text, .is_lanewise = true};
    return clt_library_call(tree, builtin, type, &value, 1);
}

static clt_node *reinterpret(named_call *call) {
    const clt_type *type = eat_type(call);
    call->request->is_known = type && !*call->rest;
    clt_node *value = call->request->is_known ? only_number(call) : NULL;
    return value && clt_size(call->tree, value->type) == clt_size(call->tree, type)
               ? clt_reinterpret(call->tree, value, type)
               : NULL;
}

/* vloadN(offset, p), vstoreN(data, offset, p), and their forms with _half and a_half. */
static clt_node *load_or_store(named_call *call, bool stores) {
    clt_parser *parser = call->request->parser;
    const bool is_aligned = eat(call, "a_half");
    const bool is_half = is_aligned || eat(call, "_half");
    const size_t width = eat_width(call);
    const char *rounding = stores && is_half ? eat_rounding(call, "cl_to_nearest") : NULL;
    call->request->is_known = !*call->rest && (is_half || width > 1);
    clt_node **arguments = call->arguments;
    if (!call->request->is_known || call->count != 2U + stores ||
        arguments[1 + stores]->type->kind != CLT_POINTER)
        return NULL;
    const clt_type *stored = arguments[1 + stores]->type->of;
    if ((is_half ? stored->kind != CLT_HALF
                 : stored->kind < CLT_CHAR || stored->kind > CLT_DOUBLE) ||
        (stores && (stored->qualifiers & (CLT_CONST | CLT_CONSTANT))))
        return NULL;
    const clt_kind lane = !is_half                                               ? stored->kind
                          : stores && clt_lane(arguments[0]->type) == CLT_DOUBLE ? CLT_DOUBLE
                                                                                 : CLT_FLOAT;
    const clt_type *data = clt_vector(call->tree, lane, width);
    size_t distances[3] = {stores ? clt_distance(arguments[0], data) : 0};
    distances[stores] = clt_distance(arguments[stores], clt_basic(CLT_ULONG));
    if (!clt_beats_rival(call->request, distances))
        return NULL;
    const char *name = call->request->name->text;
    arguments[stores] = clt_coerce(parser, arguments[stores], clt_basic(CLT_ULONG), name);
    if (stores)
        arguments[0] = clt_coerce(parser, arguments[0], data, name);
    static const char *const symbols[2][2] = {{"cl_load_lanes", "cl_load_halves"},
                                              {"cl_store_lanes", "cl_store_halves"}};
    const char *shape =
        CLT_FORMAT(call->tree, "%zu, %zu%s%s", width, is_aligned && width == 3 ? 4 : width,
                   rounding ? ", " : "", rounding ? rounding : "");
    return call_library(call,
                        (clt_builtin){symbols[stores][is_half], data, .other_arguments = shape},
                        stores ? clt_basic(CLT_VOID) : data);
}

static clt_node *shuffle(const named_call *call, size_t sources) {
    if (call->count != sources + 1 || !beats_rival(call))
        return NULL;
    const clt_type *from = call->arguments[0]->type;
    const clt_type *mask = call->arguments[sources]->type;
    if (from->kind != CLT_VECTOR || from->count == 3 ||
        !clt_same_type(from, call->arguments[sources - 1]->type) || mask->kind != CLT_VECTOR ||
        mask->count == 3 || clt_lane(mask) != clt_integer_like(clt_lane(from), true))
        return NULL;
    return call_library(call, (clt_builtin){.symbol = "cl_permute"},
                        clt_vector(call->tree, clt_lane(from), mask->count));
}

/* to_global, to_local, to_private and get_fence. */
static clt_node *ask_for_space(const named_call *call) {
    clt_tree *tree = call->tree;
    if (call->count != 1 || call->request->rival || call->arguments[0]->type->kind != CLT_POINTER ||
        clt_space_of(call->arguments[0]->type) == CLT_CONSTANT)
        return NULL;
    tree->asks_for_spaces = true;
    const char *name = call->request->name->text;
    const clt_type *pointee =
        clt_without(tree, call->arguments[0]->type->of, CLT_SPACES | CLT_SAID_PRIVATE);
    const unsigned space = strstr(name, "global")  ? CLT_GLOBAL
                           : strstr(name, "local") ? CLT_LOCAL
                                                   : 0;
    return call_library(call, (clt_builtin){.symbol = CLT_FORMAT(tree, "cl_%s", name)},
                        strstr(name, "fence")
                            ? clt_basic(CLT_UINT)
                            : clt_pointer(tree, clt_qualify(tree, pointee, space)));
}

clt_node *clt_call_named_builtin(clt_request *request) {
    const char *name = request->name->text;
    named_call call = {request, request->parser->tree, name, request->arguments.items,
                       request->arguments.count};
    if (eat(&call, "convert_"))
        return convert(&call);
    if (eat(&call, "as_"))
        return reinterpret(&call);
    if (eat(&call, "vload") || eat(&call, "vstore"))
        return load_or_store(&call, name[1] == 's');
    request->is_known = true;
    if (clc_has_word("shuffle shuffle2", name))
        return shuffle(&call, strchr(name, '2') ? 2 : 1);
    if ((request->parser->tree->version >= 200 || request->parser->cxx) &&
        clc_has_word("to_global to_local to_private get_fence", name))
        return ask_for_space(&call);
    if (strcmp(name, "printf") == 0)
        return request->rival || !call.count
                   ? NULL
                   : clt_new_node(call.tree, CLT_PRINTF, clt_basic(CLT_INT), call.arguments,
                                  call.count);
    request->is_known = false;
    return NULL;
}
