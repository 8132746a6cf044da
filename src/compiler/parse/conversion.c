/* Which conversions the language allows. */
#include "compiler/parse/cxx.h"

static void refuse_untyped(clt_parser *parser, const clt_node *node) {
    if (node->kind == CLT_LIST && clt_class_of(node->type, CLT_OVERLOADS_CLASS))
        CLT_FAIL(parser->tree, "nothing here chooses among %s", clt_show(parser->tree, node->type));
    if (node->kind == CLT_LIST)
        CLT_FAIL(parser->tree, "these braces have no type to make");
}

clt_node *clt_value_of(clt_parser *parser, clt_node *node) {
    refuse_untyped(parser, node);
    if (node->is_lvalue && node->type->kind == CLT_VOID) /* there is nothing to read */
        return clt_convert(parser->tree, node->operands[0], clt_basic(CLT_VOID));
    if (node->is_lvalue && node->type->kind == CLT_HALF && node->kind != CLT_LANE)
        clt_require_half(parser);
    if (node->is_lvalue && (node->type->qualifiers & CLT_ATOMIC))
        CLT_FAIL(parser->tree, "an atomic object is read with atomic_load");
    if (node->is_lvalue && node->type->record)
        clt_size(parser->tree, node->type);
    clt_node *value = clt_load(parser->tree, node);
    return parser->cxx && value != node && value->kind == CLT_DECAY ? clt_as_generic(parser, value)
                                                                    : value;
}

clt_node *clt_discard(clt_parser *parser, clt_node *node) {
    refuse_untyped(parser, node);
    if (node->kind == CLT_DEREFERENCE && node->operands[0]->type->reference)
        return node->operands[0];
    if (node->type->kind == CLT_VOID)
        return clt_value_of(parser, node);
    const bool is_read = node->kind == CLT_SWIZZLE ||
                         ((node->type->qualifiers & CLT_VOLATILE) && !node->type->record);
    return is_read ? clt_load(parser->tree, node) : node;
}

clt_node *clt_as_number(clt_tree *tree, clt_node *value) {
    return value->type->kind == CLT_BOOL ? clt_convert(tree, value, clt_basic(CLT_INT)) : value;
}

bool clt_converts(const clt_node *value, const clt_type *to) {
    const clt_kind from = value->type->kind;
    if (clt_is_arithmetic(from) && clt_is_arithmetic(clt_lane(to)))
        return true;
    if (from == CLT_POINTER)
        return to->kind == CLT_POINTER || to->kind == CLT_BOOL;
    if (clt_is_integer(from) && (to->kind == CLT_POINTER || to->kind == CLT_EVENT))
        return value->kind == CLT_INTEGER && !value->integer;
    return (clt_is_integer(from) && to->kind == CLT_SAMPLER) || clt_same_type(value->type, to);
}

static bool are_addresses(const clt_type *from, const clt_type *to) {
    return (from->kind == CLT_POINTER || clt_is_integer(from->kind)) &&
           (to->kind == CLT_POINTER || clt_is_integer(to->kind));
}

static bool changes_space(const clt_type *from, const clt_type *to) {
    if (from->kind != CLT_POINTER || to->kind != CLT_POINTER || from->of->kind == CLT_VOID)
        return false;
    return clt_space_of(to) == CLT_GENERIC ? clt_space_of(from) == CLT_CONSTANT
                                           : clt_space_of(from) != clt_space_of(to);
}

clt_node *clt_coerce(clt_parser *parser, clt_node *value, const clt_type *to, const char *purpose) {
    clt_tree *tree = parser->tree;
    if (parser->cxx)
        return clt_cxx_coerce(parser, value, to, purpose);
    value = clt_value_of(parser, value);
    const clt_type *from = value->type;
    const bool converts = clt_converts(value, to) && to->kind != CLT_VOID;
    if (!converts && !are_addresses(from, to))
        CLT_FAIL(tree, "cannot convert %s to %s in %s%s", clt_show(tree, from), clt_show(tree, to),
                 purpose,
                 from->kind == CLT_VECTOR && to->kind == CLT_VECTOR ? "; use convert_ or as_" : "");
    if (!converts)
        CLT_WARN(tree, "converting %s to %s in %s needs a cast", clt_show(tree, from),
                 clt_show(tree, to), purpose);
    else if (changes_space(from, to))
        CLT_WARN(tree, "converting %s to %s changes the address space, which OpenCL drivers refuse",
                 clt_show(tree, from), clt_show(tree, to));
    if (to->kind == CLT_HALF)
        clt_require_half(parser);
    /* A true bool becomes all ones, like the result of comparing vectors. */
    if (from->kind == CLT_BOOL && to->kind == CLT_VECTOR)
        value = clt_unary(tree, CLT_NEGATE, value);
    return clt_convert(tree, value, to);
}

/* As in GNU C, the value becomes the first member that has its type. */
static clt_node *cast_to_union(clt_tree *tree, clt_node *value, const clt_type *to) {
    clt_size(tree, to);
    for (size_t i = 0; i < to->record->members.count; i++) {
        const clt_type *member = clt_unqualify(tree, clt_part_type(to, i));
        if (!clt_same_type(member, value->type) || !clt_qualified_alike(member, value->type))
            continue;
        clt_node *list = clt_new_node(tree, CLT_LIST, to, NULL, i + 1);
        list->operands[i] = clt_convert(tree, value, member);
        return clt_load(tree, clt_compound(tree, to, list));
    }
    CLT_FAIL(tree, "%s has no member of type %s to cast to", clt_show(tree, to),
             clt_show(tree, value->type));
}

clt_node *clt_cast(clt_parser *parser, clt_node *value, const clt_type *to) {
    if (to->kind == CLT_VOID)
        return clt_convert(parser->tree, clt_discard(parser, value), to);
    value = clt_value_of(parser, value);
    if (clt_is_union(to) && !clt_same_type(value->type, to))
        return cast_to_union(parser->tree, value, clt_unqualify(parser->tree, to));
    const bool is_plain = are_addresses(value->type, to) ||
                          (to->kind == CLT_EVENT && clt_is_integer(value->type->kind));
    return is_plain ? clt_convert(parser->tree, value, to)
                    : clt_coerce(parser, value, to, "a cast");
}

clt_node *clt_condition(clt_parser *parser, clt_node *value) {
    if (parser->cxx && value->type->record)
        return clt_cxx_cast(parser, value, clt_basic(CLT_BOOL));
    value = clt_value_of(parser, value);
    const clt_type *type = value->type;
    if (!clt_is_arithmetic(type->kind) && type->kind != CLT_POINTER)
        CLT_FAIL(parser->tree, "a condition is a scalar, not %s%s", clt_show(parser->tree, type),
                 type->kind == CLT_VECTOR ? "; use any or all" : "");
    return type->kind == CLT_HALF ? clt_convert(parser->tree, value, clt_basic(CLT_BOOL)) : value;
}
