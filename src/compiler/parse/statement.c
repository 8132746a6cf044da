#include "compiler/parse/cxx.h"

static clt_node *read_statement(clt_parser *parser);

static clt_node *gather(clt_tree *tree, clt_node_kind kind, clt_nodes statements) {
    return clt_new_node(tree, kind, NULL, statements.items, statements.count);
}

/* An attribute may start either; before a loop it is an unroll hint. */
static bool at_declaration(clt_parser *parser) {
    const clc_token *start = parser->next;
    clt_accept(parser, "__extension__");
    if (clt_at_cxx_attribute(parser))
        clt_read_attributes(parser, &(clt_attributes){0});
    while (clt_keyword_of(parser->next) == CLT_ATTRIBUTE_KEYWORD && clt_take(parser) &&
           clt_accept(parser, "("))
        clt_skip_bracketed(parser);
    const char *words =
        parser->cxx ? "_Static_assert static_assert using namespace" : "_Static_assert";
    const bool found = !clt_at_label(parser) && (clt_starts_type(parser, parser->next) ||
                                                 clc_has_word(words, clc_spelled(parser->next)));
    parser->next = start;
    return found;
}

static clt_node *read_item(clt_parser *parser) {
    clt_node *label = clt_accept_label(parser);
    if (label || clt_accept(parser, ";"))
        return label;
    return at_declaration(parser) ? clt_read_declaration(parser) : read_statement(parser);
}

static clt_nodes read_items(clt_parser *parser) {
    clt_nodes items = {0};
    while (!clt_accept(parser, "}")) {
        if (clc_kind(parser->next) == CLC_TOKEN_END)
            clt_expected(parser, "'}'");
        clt_node *item = clt_attempt(parser, read_item);
        if (item)
            CLC_PUSH(parser->tree->reader, items, item);
    }
    return items;
}

clt_node *clt_read_block(clt_parser *parser) {
    return gather(parser->tree, CLT_BLOCK, read_items(parser));
}

clt_node *clt_read_statement_expression(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clc_token *where = parser->last;
    if (!tree->function || parser->resume)
        CLT_FAIL(tree, "a statement expression must be inside a function");
    const clt_targets outer = parser->targets;
    const unsigned errors = tree->reader->error_count;
    parser->targets.cases = NULL;
    parser->effect_count++;
    clt_open_scope(parser);
    clt_nodes items = read_items(parser);
    clt_close_scope(parser);
    parser->targets = outer;
    if (tree->reader->error_count > errors) /* so its type is not known */
        clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
    const clt_type *type = items.count ? items.items[items.count - 1]->type : NULL;
    clt_node *result =
        type && type->kind != CLT_VOID ? clt_value_of(parser, items.items[--items.count]) : NULL;
    CLC_PUSH(tree->reader, items, result);
    return clt_new_node(clt_blame(parser, where), CLT_STATEMENTS,
                        result ? result->type : clt_basic(CLT_VOID), items.items, items.count);
}

clt_node *clt_read_body(clt_parser *parser, clt_targets targets) {
    const clt_targets outer = parser->targets;
    parser->targets = targets;
    clt_open_scope(parser);
    clt_nodes items = {0};
    if (clt_accept(parser, "{")) {
        items = read_items(parser);
    } else {
        for (clt_node *label; (label = clt_accept_label(parser)) != NULL;)
            CLC_PUSH(parser->tree->reader, items, label);
        clt_node *statement = clt_at(parser, "}") && items.count ? NULL
                              : parser->cxx                      ? read_item(parser)
                                                                 : read_statement(parser);
        if (statement)
            CLC_PUSH(parser->tree->reader, items, statement);
    }
    clt_close_scope(parser);
    parser->targets = outer;
    return gather(parser->tree, CLT_BLOCK, items);
}

static clt_node *read_loop_body(clt_parser *parser) {
    return clt_read_body(parser, (clt_targets){parser->targets.cases, true, true});
}

/* What "for" has first, with its ";". NULL if it does nothing. */
static clt_node *read_start(clt_parser *parser) {
    if (at_declaration(parser))
        return clt_read_declaration(parser);
    clt_node *start = clt_at(parser, ";") ? NULL : clt_discard(parser, clt_read_expression(parser));
    clt_expect(parser, ";");
    return start;
}

clt_node *clt_read_heading(clt_parser *parser, clt_nodes *before) {
    clt_expect(parser, "(");
    clt_node *start =
        before && parser->cxx && clt_at_initial_statement(parser) ? read_start(parser) : NULL;
    if (start)
        CLC_PUSH(parser->tree->reader, *before, start);
    clt_node *test = before && parser->cxx && at_declaration(parser)
                         ? clt_read_declared_test(parser, before)
                         : clt_read_expression(parser);
    clt_expect(parser, ")");
    return test;
}

static clt_node *read_test(clt_parser *parser, clt_nodes *before) {
    return clt_condition(parser, clt_read_heading(parser, before));
}

/* In C++ the heading of an if or a switch may declare, for that statement alone. */
static clt_node *read_selection(clt_parser *parser,
                                clt_node *(*read)(clt_parser *parser, clt_nodes *before)) {
    if (!parser->cxx)
        return read(parser, NULL);
    clt_nodes statements = {0};
    clt_open_scope(parser);
    clt_node *selection = read(parser, &statements);
    clt_close_scope(parser);
    if (!statements.count)
        return selection;
    if (selection)
        CLC_PUSH(parser->tree->reader, statements, selection);
    return gather(parser->tree, CLT_BLOCK, statements);
}

/* After "else": an "if" that needs no scope of its own. */
static bool accept_plain_if(clt_parser *parser) {
    const clc_token *start = parser->next;
    if (parser->cxx && clt_accept(parser, "if")) {
        const bool is_plain =
            clt_accept(parser, "(") && !clt_at_initial_statement(parser) && !at_declaration(parser);
        parser->next = start;
        if (!is_plain)
            return false;
    }
    return clt_accept(parser, "if");
}

/* A loop, so that a long chain of "else if" does not count as nesting. */
static clt_node *read_if(clt_parser *parser, clt_nodes *before) {
    clt_nodes parts = {0};
    for (bool has_test = true;; has_test = accept_plain_if(parser)) {
        clt_node *test = has_test ? read_test(parser, before) : NULL;
        if (test)
            CLC_PUSH(parser->tree->reader, parts, test);
        clt_node *body = clt_read_body(parser, parser->targets);
        CLC_PUSH(parser->tree->reader, parts, body);
        if (!test || !clt_accept(parser, "else"))
            return gather(parser->tree, CLT_IF, parts);
    }
}

static clt_node *with_unroll(clt_node *loop, size_t unroll) {
    loop->unroll = unroll;
    return loop;
}

static clt_node *read_for(clt_parser *parser, size_t unroll) {
    const clc_token *where = parser->last;
    clt_expect(parser, "(");
    if (parser->cxx && clt_at_range(parser))
        return clt_read_range_loop(parser, unroll);
    clt_open_scope(parser);
    clt_node *start = read_start(parser);
    if (parser->cxx && at_declaration(parser) && clt_take(parser))
        clt_refuse_cxx(parser, "a declaration in the test of a 'for'");
    clt_node *test =
        clt_at(parser, ";") ? NULL : clt_condition(parser, clt_read_expression(parser));
    clt_expect(parser, ";");
    clt_node *step = clt_at(parser, ")") ? NULL : clt_discard(parser, clt_read_expression(parser));
    clt_expect(parser, ")");
    clt_node *body = read_loop_body(parser);
    clt_close_scope(parser);
    clt_tree *tree = clt_blame(parser, where);
    clt_node *loop = with_unroll(CLT_NODE(tree, CLT_LOOP, NULL, test, body, step), unroll);
    return start ? CLT_NODE(tree, CLT_BLOCK, NULL, start, loop) : loop;
}

static clt_node *read_while(clt_parser *parser, size_t unroll) {
    clt_tree *tree = parser->tree;
    clt_nodes round = {0};
    if (parser->cxx)
        clt_open_scope(parser);
    clt_node *test = read_test(parser, &round);
    clt_node *body = read_loop_body(parser);
    if (parser->cxx)
        clt_close_scope(parser);
    if (round.count) { /* what the test declares is made anew each time */
        clt_node *stop =
            CLT_NODE(tree, CLT_BLOCK, NULL, clt_new_node(tree, CLT_BREAK, NULL, NULL, 0));
        clt_node *rest = CLT_NODE(tree, CLT_IF, NULL, test, body, stop);
        CLC_PUSH(tree->reader, round, rest);
        body = gather(tree, CLT_BLOCK, round);
        test = NULL;
    }
    return with_unroll(CLT_NODE(tree, CLT_LOOP, NULL, test, body, NULL), unroll);
}

static clt_node *read_do(clt_parser *parser, size_t unroll) {
    clt_node *body = read_loop_body(parser);
    clt_expect(parser, "while");
    clt_node *test = read_test(parser, NULL);
    clt_expect(parser, ";");
    return with_unroll(CLT_NODE(parser->tree, CLT_DO, NULL, body, test), unroll);
}

static clt_node *read_switch(clt_parser *parser, clt_nodes *before) {
    clt_tree *tree = parser->tree;
    clt_node *value = parser->cxx ? clt_as_scalar(parser, clt_read_heading(parser, before))
                                  : read_test(parser, NULL);
    if (!clt_is_integer(value->type->kind))
        CLT_FAIL(tree, "a switch takes an integer, not %s", clt_show(tree, value->type));
    clt_switch cases = {.kind = clt_common_kind(value->type->kind, value->type->kind)};
    value = clt_convert(tree, value, clt_basic(cases.kind));
    clt_node *body =
        clt_read_body(parser, (clt_targets){&cases, true, parser->targets.can_continue});
    clt_check_cases(parser, &cases);
    return CLT_NODE(tree, CLT_SWITCH, NULL, value, body);
}

static clt_node *read_return(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clt_entity *function = &tree->function->entity;
    clt_node *value = clt_at(parser, ";") ? NULL : clt_read_expression(parser);
    if (parser->cxx)
        value = clt_prepare_result(parser, value);
    const clt_type *result = function->type->of;
    if (!value && result->kind != CLT_VOID)
        CLT_FAIL(tree, "'%s' must return a value of type %s", function->name,
                 clt_show(tree, result));
    if (value && (result->kind != CLT_VOID || value->type->kind != CLT_VOID))
        value = clt_coerce(parser, value, result, "a return statement");
    return CLT_NODE(tree, CLT_RETURN, NULL, value);
}

static clt_node *leave_loop(clt_parser *parser, clt_node_kind kind, bool is_allowed) {
    if (!is_allowed)
        CLT_FAIL(parser->tree, "'%s' is outside a loop", clc_spelled(parser->last));
    return clt_new_node(parser->tree, kind, NULL, NULL, 0);
}

/* One that ends with ";". NULL if that is all there is. */
static clt_node *read_simple(clt_parser *parser) {
    const clc_token *next = parser->next;
    if (clt_accept(parser, "return"))
        return read_return(parser);
    if (clt_accept(parser, "goto"))
        return clt_read_goto(parser);
    if (clt_accept(parser, "break"))
        return leave_loop(parser, CLT_BREAK, parser->targets.can_break);
    if (clt_accept(parser, "continue"))
        return leave_loop(parser, CLT_CONTINUE, parser->targets.can_continue);
    if (clt_keyword_of(next) == CLT_ASSEMBLY_KEYWORD)
        return parser->cxx ? clt_read_cxx_assembly(parser) : clt_read_assembly(parser);
    if (!parser->cxx && clt_is_name(next) && !clt_symbol_of(parser, next->spelling) &&
        !clt_starts_type(parser, next) && clc_kind(next + 1) == CLC_TOKEN_NAME)
        clt_refuse_unknown(parser, next, "is not a type");
    return clt_at(parser, ";") ? NULL : clt_discard(parser, clt_read_expression(parser));
}

static clt_node *read_statement(clt_parser *parser) {
    clt_descend(parser);
    clt_attributes attributes = {.unroll = clt_obey_pragmas(parser)};
    clt_read_attributes(parser, &attributes);
    const clc_token *where = parser->next;
    clt_node *statement = NULL;
    if (clt_at(parser, "{")) {
        statement = clt_read_body(parser, parser->targets);
    } else if (clt_at_constexpr_if(parser)) {
        statement = read_selection(parser, clt_read_constexpr_if);
    } else if (clt_accept(parser, "if")) {
        statement = read_selection(parser, read_if);
    } else if (clt_accept(parser, "for")) {
        statement = read_for(parser, attributes.unroll);
    } else if (clt_accept(parser, "while")) {
        statement = read_while(parser, attributes.unroll);
    } else if (clt_accept(parser, "do")) {
        statement = read_do(parser, attributes.unroll);
    } else if (clt_accept(parser, "switch")) {
        statement = read_selection(parser, read_switch);
    } else {
        statement = read_simple(parser);
        clt_expect(parser, ";");
    }
    if (statement && !statement->type)
        statement->place = where->place;
    clt_ascend(parser);
    return statement;
}
