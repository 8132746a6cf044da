/* The statements that C++ has beyond C's. */
#include "compiler/parse/cxx.h"

bool clt_at_initial_statement(const clt_parser *parser) {
    const clc_token *token = parser->next;
    for (size_t depth = 0; clc_kind(token) != CLC_TOKEN_END; token++) {
        if (!depth && clc_has_word("; ) }", clc_spelled(token)))
            break;
        depth += clc_is(token, "(") || clc_is(token, "{");
        depth -= clc_is(token, ")") || clc_is(token, "}");
    }
    return clc_is(token, ";");
}

clt_node *clt_read_declared_test(clt_parser *parser, clt_nodes *before) {
    clt_specifiers specifiers = {0};
    const clt_field field = clt_read_head(parser, &specifiers);
    if (!field.name || specifiers.attributes.path || field.type->kind == CLT_FUNCTION)
        clt_expected(parser, "the name of a variable");
    if (!clt_at(parser, "=") && !clt_at(parser, "{"))
        clt_expected(parser, "'='");
    clt_node *start = clt_declare_cxx_variable(parser, parser->scope, field, &specifiers, NULL);
    if (start)
        CLC_PUSH(parser->tree->reader, *before, start);
    return clt_through_reference(parser,
                                 clt_find_in(parser->scope, field.name, CLT_IS_VALUE)->value);
}

static clt_node *read_branch(clt_parser *parser, bool is_taken) {
    if (is_taken)
        return clt_read_body(parser, parser->targets);
    clt_skip_statement(parser);
    return NULL;
}

clt_node *clt_read_constexpr_if(clt_parser *parser, clt_nodes *before) {
    clt_take(parser);
    clt_take(parser);
    const clt_node *test = clt_evaluate(
        parser, clt_cxx_cast(parser, clt_read_heading(parser, before), clt_basic(CLT_BOOL)));
    if (!test)
        CLT_FAIL(parser->tree, "the test of 'if constexpr' must be a constant");
    clt_node *yes = read_branch(parser, test->integer);
    clt_node *no = clt_accept(parser, "else") ? read_branch(parser, !test->integer) : NULL;
    return test->integer ? yes : no;
}

/* ---- for (declaration : range) ---- */

bool clt_at_range(const clt_parser *parser) {
    const clc_token *token = parser->next;
    while (clc_kind(token) != CLC_TOKEN_END && !clc_has_word(": ; = ? {", clc_spelled(token)))
        token++;
    return clc_is(token, ":");
}

/* Declares "auto name = value", or "auto &&" if it is to keep the object. Returns the name. */
static const clt_symbol *keep(clt_parser *parser, const char *name, clt_node *value,
                              bool is_reference, clt_nodes *statements) {
    const clt_field field = {clt_spell(parser, name),
                             is_reference
                                 ? clt_reference_to(parser, clt_auto_type(), CLT_RVALUE_REFERENCE)
                                 : clt_auto_type(),
                             .place = parser->tree->place};
    clt_node *start =
        clt_declare_cxx_variable(parser, parser->scope, field, &(clt_specifiers){0}, value);
    CLC_PUSH(parser->tree->reader, *statements, start);
    return clt_find_in(parser->scope, field.name, CLT_IS_VALUE);
}

static clt_node *end_of(clt_parser *parser, const clt_symbol *kept, bool is_last) {
    clt_node *range = clt_through_reference(parser, kept->value);
    const clt_type *type = range->type;
    const char *name = is_last ? "end" : "begin";
    clt_choice choice = {.arguments = {&range, 1}, .leeway = CLT_IMPLICIT};
    if (type->record && !clt_look_up(parser, clt_completed(type)->scope, clt_spell(parser, name)))
        clt_add_associated(parser, clt_spell(parser, name), choice.arguments, &choice.candidates);
    clt_choose_overload(parser, &choice);
    if (choice.best)
        return clt_call_routine(parser, clt_chosen(parser, &choice, name), NULL, choice.arguments);
    if (type->record)
        return clt_call_method(parser, range, name, (clt_nodes){0});
    if (type->kind != CLT_ARRAY || clt_is_open_array(type))
        CLT_FAIL(parser->tree, "a loop cannot go over %s", clt_show(parser->tree, type));
    return clt_cxx_binary(parser, CLT_ADD, range,
                          clt_integer(parser->tree, CLT_LONG, is_last ? type->count : 0));
}

/* Braces make an array. */
static clt_node *read_range(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_node *range = clt_read_expression(parser);
    if (range->type != clt_braces_type() || !range->count ||
        range->operands[0]->type->kind == CLT_VOID)
        return range;
    const clt_type *type =
        clt_array(tree, clt_decayed(parser, range->operands[0]->type), range->count);
    return clt_compound(tree, type, clt_from_braces(parser, range, type));
}

clt_node *clt_read_range_loop(clt_parser *parser, size_t unroll) {
    clt_tree *tree = parser->tree;
    clt_nodes statements = {0};
    clt_specifiers specifiers = {0};
    clt_open_scope(parser);
    const clt_field element = clt_read_head(parser, &specifiers);
    if (!element.name)
        clt_refuse_cxx(parser, "a structured binding");
    clt_expect(parser, ":");
    clc_token plus_plus = *parser->last;
    plus_plus.spelling = clc_intern(tree->reader, CLC_TOKEN_PUNCTUATOR, "++", 2);
    const clt_symbol *range = keep(parser, "the range", read_range(parser), true, &statements);
    clt_expect(parser, ")");
    clt_node *at =
        keep(parser, "the place", end_of(parser, range, false), false, &statements)->value;
    clt_node *end = keep(parser, "the end", end_of(parser, range, true), false, &statements)->value;
    clt_node *test = clt_condition(parser, clt_cxx_binary(parser, CLT_UNEQUAL, at, end));
    clt_node *step = clt_discard(parser, clt_cxx_step(parser, CLT_UPDATE, &plus_plus, at));
    clt_node *first = clt_declare_cxx_variable(parser, parser->scope, element, &specifiers,
                                               clt_cxx_prefix(parser, '*', at));
    clt_node *body = clt_read_body(parser, (clt_targets){parser->targets.cases, true, true});
    clt_close_scope(parser);
    clt_node *loop = CLT_NODE(tree, CLT_LOOP, NULL, test,
                              first ? CLT_NODE(tree, CLT_BLOCK, NULL, first, body) : body, step);
    loop->unroll = unroll;
    CLC_PUSH(tree->reader, statements, loop);
    return clt_new_node(tree, CLT_BLOCK, NULL, statements.items, statements.count);
}
