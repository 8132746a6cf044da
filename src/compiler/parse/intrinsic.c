/* _Generic, and those of clang's __builtin_ forms that take types or give constants. Each reader is
 * called after the "(", and stops before the ")". */
#include "base/real.h"
#include "compiler/parse/parser.h"

#include <math.h>

static clt_node *read_value(clt_parser *parser) {
    return clt_value_of(parser, clt_read_assignment(parser));
}

static clt_node *read_next(clt_parser *parser) {
    clt_expect(parser, ",");
    return clt_read_assignment(parser);
}

static const clt_type *read_next_type(clt_parser *parser) {
    clt_expect(parser, ",");
    return clt_unqualify(parser->tree, clt_read_type_name(parser));
}

static clt_node *read_expect(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clt_type *type = clt_basic(CLT_LONG);
    clt_node *value = clt_coerce(parser, read_value(parser), type, "__builtin_expect");
    clt_node *likely = clt_coerce(parser, read_next(parser), type, "__builtin_expect");
    if (clt_at(parser, ","))
        read_next(parser); /* a probability */
    return likely->kind == CLT_INTEGER ? value : CLT_NODE(tree, CLT_COMMA, type, likely, value);
}

/* A promise, whose operand is not evaluated. */
static clt_node *read_assume(clt_parser *parser) {
    if (!clt_at(parser, ")"))
        read_value(parser);
    return clt_convert(parser->tree, clt_integer(parser->tree, CLT_INT, 0), clt_basic(CLT_VOID));
}

static clt_node *read_assume_aligned(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_node *pointer = read_value(parser);
    if (pointer->type->kind != CLT_POINTER)
        CLT_FAIL(tree, "__builtin_assume_aligned takes a pointer");
    while (clt_at(parser, ","))
        read_next(parser);
    return clt_convert(
        tree, pointer,
        clt_pointer(tree, clt_qualify(tree, clt_basic(CLT_VOID), clt_space_of(pointer->type))));
}

static clt_node *read_offset_of(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clt_type *pointer = clt_pointer(tree, clt_read_type_name(parser));
    clt_expect(parser, ",");
    clt_node *whole =
        clt_dereference(tree, clt_convert(tree, clt_integer(tree, CLT_INT, 0), pointer));
    clt_node *part = clt_read_postfix(parser, clt_read_member(parser, whole));
    clt_node *offset = clt_convert(tree, clt_apply_prefix(parser, '&', part), clt_basic(CLT_ULONG));
    clt_node *folded = clt_fold(tree, offset);
    return folded ? folded : offset;
}

static clt_node *read_is_constant(clt_parser *parser) {
    return clt_integer(parser->tree, CLT_INT, clt_fold(parser->tree, read_value(parser)) != NULL);
}

/* With the qualifiers of what they point to, but not their own. */
static bool are_alike(const clt_type *first, const clt_type *second) {
    return clt_same_type(first, second) && clt_qualified_alike(first, second);
}

static clt_node *read_are_compatible(clt_parser *parser) {
    const clt_type *first = clt_read_type_name(parser);
    return clt_integer(parser->tree, CLT_INT, are_alike(first, read_next_type(parser)));
}

static clt_node *read_choose(clt_parser *parser) {
    const bool test =
        clt_read_integer_constant(parser, "the test of __builtin_choose_expr")->integer;
    clt_node *yes = read_next(parser);
    clt_node *no = read_next(parser);
    return test ? yes : no;
}

static clt_node *read_generic(clt_parser *parser) {
    const clt_type *type = read_value(parser)->type;
    clt_node *chosen = NULL;
    clt_node *otherwise = NULL;
    while (clt_accept(parser, ",")) {
        const clt_type *label = clt_accept(parser, "default") ? NULL : clt_read_type_name(parser);
        clt_expect(parser, ":");
        clt_node *value = clt_read_assignment(parser);
        if (!label)
            otherwise = value;
        else if (!chosen && !(label->qualifiers & (CLT_CONST | CLT_VOLATILE)) &&
                 are_alike(label, type))
            chosen = value;
    }
    if (!chosen && !otherwise)
        CLT_FAIL(parser->tree, "_Generic has no case for %s", clt_show(parser->tree, type));
    return chosen ? chosen : otherwise;
}

static clt_node *read_as_type(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_node *value = read_value(parser);
    const clt_type *type = read_next_type(parser);
    if (type->kind == CLT_ARRAY || clt_size(tree, type) != clt_size(tree, value->type))
        CLT_FAIL(tree, "__builtin_astype cannot turn %s into %s", clt_show(tree, value->type),
                 clt_show(tree, type));
    return clt_reinterpret(tree, value, type);
}

static clt_node *read_convert_vector(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_node *value = read_value(parser);
    const clt_type *type = read_next_type(parser);
    if (type->kind != CLT_VECTOR || clt_lanes(value->type) != type->count)
        CLT_FAIL(tree, "__builtin_convertvector takes vectors with the same number of lanes");
    return clt_convert(tree, value, type);
}

static clt_node *read_shuffle_vector(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_node *first = read_value(parser);
    clt_node *second = clt_value_of(parser, read_next(parser));
    const clt_type *type = first->type;
    if (type->kind != CLT_VECTOR || !clt_same_type(type, second->type) || !tree->function)
        CLT_FAIL(tree, "__builtin_shufflevector takes two vectors of one type, in a function");
    clt_node *kept[] = {clt_new_temporary(tree, type)->node, clt_new_temporary(tree, type)->node};
    clt_nodes lanes = {0};
    while (clt_accept(parser, ",")) {
        uint64_t index = clt_read_integer_constant(parser, "a lane")->integer;
        index = index == UINT64_MAX ? 0 : index; /* any will do */
        if (index >= 2 * type->count)
            CLT_FAIL(tree, "two of %s have no such lane", clt_show(tree, type));
        clt_node *lane =
            clt_load(tree, clt_swizzle(tree, kept[index / type->count], index % type->count, 1));
        CLC_PUSH(tree->reader, lanes, lane);
    }
    if (lanes.count < 2 || lanes.count > CLT_MAX_LANES || (lanes.count > 4 && lanes.count % 8))
        CLT_FAIL(tree, "a vector of %zu lanes is not supported", lanes.count);
    clt_node *result = clt_new_node(tree, CLT_JOIN, clt_vector(tree, clt_lane(type), lanes.count),
                                    lanes.items, lanes.count);
    return CLT_NODE(tree, CLT_COMMA, result->type, clt_assign(tree, kept[0], first),
                    clt_assign(tree, kept[1], second), result);
}

static clt_node *read_infinity(clt_parser *parser) {
    return clt_floating(parser->tree, CLT_DOUBLE, INFINITY);
}

static clt_node *read_float_infinity(clt_parser *parser) {
    return clt_floating(parser->tree, CLT_FLOAT, INFINITY);
}

static clt_node *read_nan(clt_parser *parser) {
    if (*clt_read_strings(parser)->bytes)
        CLT_FAIL(parser->tree, "a NaN with a payload is not supported here; use nan()");
    return clt_floating(parser->tree, CLT_DOUBLE, clc_double_from_bits(CLC_NAN_BITS));
}

static clt_node *read_float_nan(clt_parser *parser) {
    return clt_floating(parser->tree, CLT_FLOAT, read_nan(parser)->floating);
}

static clt_node *read_drivers_nan(clt_parser *parser) {
    return clt_drivers_nan(parser->tree);
}

#define FOR_EACH_OPERATION(sign, size)                                                             \
    "__builtin_" sign "add" size "_overflow __builtin_" sign "sub" size                            \
    "_overflow __builtin_" sign "mul" size "_overflow"

static const struct {
    const char *names;
    clt_node *(*read)(clt_parser *parser);
} intrinsics[] = {
    {"_Generic", read_generic},
    {"__builtin_expect __builtin_expect_with_probability", read_expect},
    {"__builtin_assume __builtin_unreachable", read_assume},
    {"__builtin_assume_aligned", read_assume_aligned},
    {"__builtin_offsetof", read_offset_of},
    {"__builtin_constant_p", read_is_constant},
    {"__builtin_types_compatible_p", read_are_compatible},
    {"__builtin_choose_expr", read_choose},
    {"__builtin_astype", read_as_type},
    {"__builtin_convertvector", read_convert_vector},
    {"__builtin_shufflevector", read_shuffle_vector},
    {FOR_EACH_OPERATION("", ""), clt_read_overflow},
    {FOR_EACH_OPERATION("s", ""), clt_read_overflow},
    {FOR_EACH_OPERATION("s", "l"), clt_read_overflow},
    {FOR_EACH_OPERATION("s", "ll"), clt_read_overflow},
    {FOR_EACH_OPERATION("u", ""), clt_read_overflow},
    {FOR_EACH_OPERATION("u", "l"), clt_read_overflow},
    {FOR_EACH_OPERATION("u", "ll"), clt_read_overflow},
    {"__builtin_inf __builtin_huge_val", read_infinity},
    {"__builtin_inff __builtin_huge_valf", read_float_infinity},
    {"__builtin_nan", read_nan},
    {"__builtin_nanf", read_float_nan},
    {"__clcuda_drivers_nan", read_drivers_nan},
};

static size_t find_intrinsic(const char *name) {
    size_t index = *name == '_' ? 0 : CLC_COUNT(intrinsics);
    while (index < CLC_COUNT(intrinsics) && !clc_has_word(intrinsics[index].names, name))
        index++;
    return index;
}

bool clt_is_intrinsic(const char *name) {
    return find_intrinsic(name) < CLC_COUNT(intrinsics);
}

clt_node *clt_read_intrinsic(clt_parser *parser) {
    const size_t index = find_intrinsic(clc_spelled(parser->next));
    if (index == CLC_COUNT(intrinsics))
        return NULL;
    clt_take(parser);
    clt_expect(parser, "(");
    clt_node *result = intrinsics[index].read(parser);
    clt_expect(parser, ")");
    return result;
}
