/* Names, calls, parentheses, and the operators that follow an operand. */
#include "compiler/parse/cxx.h"
#include "compiler/source/literal.h"

clt_nodes clt_read_arguments(clt_parser *parser) {
    clt_nodes list = {0};
    if (clt_accept(parser, ")"))
        return list;
    const bool was_in_angles = parser->around.is_in_angles;
    parser->around.is_in_angles = false;
    do {
        clt_node *value = clt_read_assignment(parser);
        CLC_PUSH(parser->tree->reader, list, value);
    } while (clt_accept(parser, ","));
    parser->around.is_in_angles = was_in_angles;
    clt_expect(parser, ")");
    return list;
}

static clt_node *read_name(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clc_token *name = parser->next;
    const clt_symbol *symbol = clt_symbol_of(parser, name->spelling);
    if (symbol && symbol->kind == CLT_IS_VALUE && clt_take(parser))
        return symbol->value;
    if (name->spelling->keyword || clt_starts_type(parser, name))
        clt_expected(parser, "an expression");
    clt_node *intrinsic = symbol ? NULL : clt_read_intrinsic(parser);
    if (intrinsic)
        return intrinsic;
    clt_take(parser);
    if (clt_accept(parser, "("))
        return clt_call(parser, name, clt_read_arguments(parser));
    if (symbol)
        CLT_FAIL(tree, "OpenCL C has no function pointers; '%s' can only be called",
                 clc_spelled(name));
    if (!tree->function ||
        !clc_has_word("__func__ __FUNCTION__ __PRETTY_FUNCTION__", clc_spelled(name)))
        clt_refuse_unknown(parser, name, "is not declared");
    return clt_string(tree, tree->function->entity.name, strlen(tree->function->entity.name));
}

/* "(max)(a, b)" keeps a macro of that name from being expanded. After the "(". */
static bool at_callee_in_parentheses(clt_parser *parser) {
    const clc_token *name = parser->next;
    const clt_symbol *symbol = clt_symbol_of(parser, name->spelling);
    return clt_is_name(name) && (!symbol || symbol->kind == CLT_IS_FUNCTION) &&
           clc_is(name + 1, ")") && clc_is(name + 2, "(");
}

clt_node *clt_read_primary(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_node *own = parser->cxx ? clt_accept_cxx_primary(parser) : NULL;
    if (own)
        return own;
    switch (clc_kind(parser->next)) {
    case CLC_TOKEN_NUMBER: return clt_read_number(parser);
    case CLC_TOKEN_CHARACTER:
        return clt_integer(tree, CLT_INT,
                           (uint64_t)clc_read_character(tree->reader, clt_take(parser)));
    case CLC_TOKEN_STRING: return clt_read_strings(parser);
    case CLC_TOKEN_NAME: return read_name(parser);
    default: break;
    }
    if (!clt_accept(parser, "("))
        clt_expected(parser, "an expression");
    if (!parser->cxx && at_callee_in_parentheses(parser)) {
        const clc_token *name = clt_take(parser);
        clt_expect(parser, ")");
        clt_expect(parser, "(");
        return clt_call(parser, name, clt_read_arguments(parser));
    }
    clt_node *value = clt_accept(parser, "{") ? clt_read_statement_expression(parser)
                                              : clt_read_expression(parser);
    clt_expect(parser, ")");
    return value;
}

clt_node *clt_apply_subscript(clt_parser *parser, clt_node *base, clt_node *index) {
    clt_tree *tree = parser->tree;
    index = clt_value_of(parser, index);
    if (base->type->kind == CLT_VECTOR && clt_is_integer(index->type->kind))
        return clt_lane_at(tree, base, index);
    base = clt_value_of(parser, base);
    clt_node *pointer = base->type->kind == CLT_POINTER ? base : index;
    clt_node *offset = pointer == base ? index : base;
    if (pointer->type->kind != CLT_POINTER || !clt_is_integer(offset->type->kind))
        CLT_FAIL(tree, "%s cannot be indexed by %s", clt_show(tree, base->type),
                 clt_show(tree, index->type));
    if (pointer->type->of->kind == CLT_VOID && !parser->cxx)
        return clt_dereference(tree, clt_binary(tree, CLT_ADD, pointer, offset));
    clt_size(tree, pointer->type->of);
    return clt_index(tree, pointer, offset);
}

static clt_node *read_subscript(clt_parser *parser, clt_node *base) {
    const clc_token *bracket = parser->last;
    clt_node *index = clt_read_expression(parser);
    clt_expect(parser, "]");
    clt_blame(parser, bracket);
    return (parser->cxx ? clt_cxx_subscript : clt_apply_subscript)(parser, base, index);
}

clt_node *clt_select_member(clt_parser *parser, clt_node *value, clc_spelling *name) {
    clt_tree *tree = parser->tree;
    for (;;) {
        const clt_record *record = value->type->record;
        if (record && !record->is_complete && clt_meaning(parser, name)->is_suspect)
            clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
        const size_t index =
            record && clt_alignment(tree, value->type) ? clt_find_member(record, name) : 0;
        if (!record || index == record->members.count)
            CLT_FAIL(tree, "%s has no member '%s'%s", clt_show(tree, value->type), name->text,
                     value->type->kind == CLT_POINTER ? "; use '->'" : "");
        /* An array stands for its address, so the value needs a place. */
        if (!value->is_lvalue && tree->function &&
            clt_part_type(value->type, index)->kind == CLT_ARRAY)
            value = clt_compound(tree, value->type, value);
        value = clt_member(tree, value, index);
        if (record->members.items[index].name)
            return value;
    }
}

clt_node *clt_read_member(clt_parser *parser, clt_node *value) {
    if (parser->cxx && value->type->record)
        return clt_read_cxx_member(parser, value);
    clc_spelling *name = clt_expect_name(parser);
    return value->type->kind == CLT_VECTOR ? clt_select_lanes(parser, value, name->text)
                                           : clt_select_member(parser, value, name);
}

static clt_node *read_arrow(clt_parser *parser, clt_node *pointer) {
    pointer = parser->cxx ? clt_cxx_arrow(parser, pointer) : pointer;
    const clt_type *type = pointer->type;
    if (type->kind != CLT_POINTER && type->kind != CLT_ARRAY)
        CLT_FAIL(parser->tree, "'->' does not apply to %s%s", clt_show(parser->tree, type),
                 type->record || type->kind == CLT_VECTOR ? "; use '.'" : "");
    return clt_read_member(parser, clt_apply_prefix(parser, '*', pointer));
}

clt_node *clt_read_postfix(clt_parser *parser, clt_node *value) {
    for (;; value = clt_within_depth(parser->tree, value)) {
        if (clt_accept(parser, "["))
            value = read_subscript(parser, value);
        else if (clt_accept(parser, "."))
            value = clt_read_member(parser, value);
        else if (clt_accept(parser, "->"))
            value = read_arrow(parser, value);
        else if (clt_accept(parser, "++") || clt_accept(parser, "--"))
            value = (parser->cxx ? clt_cxx_step : clt_apply_step)(parser, CLT_POST_UPDATE,
                                                                  parser->last, value);
        else if (parser->cxx && value->type->record && clt_accept(parser, "("))
            value = clt_call_method(parser, value, "operator()", clt_read_arguments(parser));
        else if (parser->cxx && clt_class_of(value->type, CLT_CALLEE_CLASS) &&
                 clt_accept(parser, "("))
            value = clt_call_pointer(parser, value, clt_read_arguments(parser));
        else if (clt_accept(parser, "("))
            CLT_FAIL(parser->tree, "%s is not a function", clt_show(parser->tree, value->type));
        else
            return value;
    }
}
