#include "translator/translator.h"

static void statement(clt_translator *t);

void clt_emit(clt_translator *t, const clc_token *where, const clt_code *code) {
    if (where->file != t->position.file || !t->position.line)
        clc_text_line_directive(&t->body, where->line, t->reader->files.items[where->file]);
    else if (where->line != t->position.line)
        clc_text_format(&t->body, "#line %u\n", where->line);
    t->position = *where;
    t->position.line++;
    clc_text_format(&t->body, "%*s", (int)(4 * t->indent), "");
    clt_write(t, &t->body, code);
    clc_text_add(&t->body, "\n");
}

/* A line that no diagnostic will point at. */
static void emit_plain(clt_translator *t, const char *text) {
    clc_text_format(&t->body, "%*s%s\n", (int)(4 * t->indent), "", text);
    t->position.line += t->position.line != 0;
}

static bool at_label(const clt_translator *t) {
    return clc_kind(t->next) == CLC_TOKEN_NAME && !t->next->spelling->keyword &&
           clc_is(t->next + 1, ":");
}

/* An attribute may start either; before a loop it is an unroll hint. */
static bool at_declaration(clt_translator *t) {
    const clc_token *start = t->next;
    clt_attributes attributes = {0};
    clt_read_attributes(t, &attributes);
    const bool found = !at_label(t) && (clt_starts_type(t, t->next) || clt_at(t, "_Static_assert"));
    t->next = start;
    return found;
}

void clt_read_block(clt_translator *t) {
    t->indent++;
    while (!clt_accept(t, "}")) {
        if (clc_kind(t->next) == CLC_TOKEN_END)
            clt_expected(t, "'}'");
        if (at_declaration(t))
            clt_read_declaration(t);
        else
            statement(t);
    }
    t->indent--;
}

/* The body of an if, a loop or a switch, whose "{" is in the output already. */
static void body(clt_translator *t) {
    clt_open_scope(t);
    if (clt_accept(t, "{")) {
        clt_read_block(t);
    } else {
        t->indent++;
        statement(t);
        t->indent--;
    }
    clt_close_scope(t);
    emit_plain(t, "}");
}

static clt_value test_in_parentheses(clt_translator *t) {
    clt_expect(t, "(");
    const clt_value value = clt_condition(t, clt_expression(t));
    clt_expect(t, ")");
    return value;
}

/* A loop, so that a long chain of "else if" does not count as nesting. */
static void if_statement(clt_translator *t) {
    for (const char *pattern = "if ($) {";; pattern = "else if ($) {") {
        const clc_token *where = t->last;
        clt_emit(t, where, CLT_CODE(t, pattern, test_in_parentheses(t).code));
        body(t);
        if (!clt_accept(t, "else"))
            return;
        if (!clt_accept(t, "if"))
            break;
    }
    emit_plain(t, "else {");
    body(t);
}

/* The count of a "#pragma unroll" just before `loop`: SIZE_MAX if it has none, 0 with no pragma. */
static size_t pragma_unroll(clt_translator *t, const clc_token *loop) {
    const size_t index = (size_t)(loop - t->input->tokens.items);
    size_t count = 0;
    for (; t->next_pragma < t->input->pragmas.count; t->next_pragma++) {
        const clc_pragma *pragma = &t->input->pragmas.items[t->next_pragma];
        if (pragma->before > index)
            break;
        if (pragma->before < index ||
            !clc_has_word("unroll nounroll", clc_spelled(pragma->words.items)))
            continue;
        count = clc_is(pragma->words.items, "unroll") ? SIZE_MAX : 1;
        if (pragma->words.count == 1)
            continue;
        clc_tokens words = {0};
        for (size_t i = 1; i < pragma->words.count; i++)
            CLC_PUSH(t->reader, words, pragma->words.items[i]);
        CLC_PUSH(t->reader, words, t->input->tokens.items[t->input->tokens.count - 1]);
        t->resume = t->next;
        t->next = words.items;
        const uint64_t number = clt_integer_constant(t, "an unroll count").number;
        count = number && number <= INT32_MAX ? number : 1;
        t->next = t->resume;
        t->resume = NULL;
    }
    return count;
}

static void loop_body(clt_translator *t, const clc_token *where, const clt_code *head,
                      size_t unroll) {
    if (unroll)
        emit_plain(t, unroll == SIZE_MAX ? "#pragma unroll"
                                         : CLT_FORMAT(t, "#pragma unroll %zu", unroll));
    clt_emit(t, where, head);
    t->loops++;
    body(t);
    t->loops--;
}

static void for_statement(clt_translator *t, const clc_token *where, size_t unroll) {
    const clt_code *nothing = clt_leaf(t, "");
    clt_expect(t, "(");
    clt_open_scope(t);
    emit_plain(t, "{");
    if (at_declaration(t)) {
        clt_read_declaration(t);
    } else if (!clt_accept(t, ";")) {
        clt_emit(t, where, CLT_CODE(t, "$;", clt_expression(t).code));
        clt_expect(t, ";");
    }
    const clt_code *test = clt_at(t, ";") ? nothing : clt_condition(t, clt_expression(t)).code;
    clt_expect(t, ";");
    const clt_code *step = clt_at(t, ")") ? nothing : clt_expression(t).code;
    clt_expect(t, ")");
    loop_body(t, where, CLT_CODE(t, "for (; $; $) {", test, step), unroll);
    emit_plain(t, "}");
    clt_close_scope(t);
}

static void switch_statement(clt_translator *t, const clc_token *where) {
    const clt_value value = test_in_parentheses(t);
    if (!clt_is_integer(value.type->kind))
        CLT_FAIL(t, "a switch takes an integer, not %s", clt_show(t, value.type));
    const clt_kind outer = t->switch_kind;
    t->switch_kind = clt_common_kind(value.type->kind, value.type->kind);
    clt_emit(t, where,
             CLT_CODE(t, "switch ($) {", clt_cast(t, value, clt_basic(t->switch_kind)).code));
    body(t);
    t->switch_kind = outer;
}

static bool read_label(clt_translator *t) {
    const clc_token *where = t->next;
    const clt_code *code = NULL;
    if (at_label(t)) {
        code = CLT_LEAF(t, "%s:;", clt_identifier(t, "u", clc_spelled(clt_take(t))));
    } else if (clt_accept(t, "case") || clt_accept(t, "default")) {
        if (!t->switch_kind)
            CLT_FAIL(t, "'%s' is outside a switch", clc_spelled(where));
        code =
            clc_is(where, "default")
                ? clt_leaf(t, "default:;")
                : CLT_CODE(t, "case $:;",
                           clt_integer(t, t->switch_kind, clt_integer_constant(t, "a case").number)
                               .code);
    } else {
        return false;
    }
    clt_expect(t, ":");
    clt_emit(t, where, code);
    return true;
}

static const clt_code *return_statement(clt_translator *t) {
    const clt_type *result = t->function->type->of;
    if (clt_at(t, ";") && result->kind != CLT_VOID)
        CLT_FAIL(t, "'%s' must return a value of type %s", t->function->name, clt_show(t, result));
    if (clt_at(t, ";"))
        return clt_leaf(t, "return");
    clt_value value = clt_expression(t);
    if (result->kind != CLT_VOID || value.type->kind != CLT_VOID)
        value = clt_convert(t, value, result, "a return statement");
    return CLT_CODE(t, "return $", value.code);
}

/* One that ends with ";". */
static const clt_code *simple_statement(clt_translator *t) {
    if (clt_accept(t, "return"))
        return return_statement(t);
    if (clt_accept(t, "goto"))
        return CLT_LEAF(t, "goto %s", clt_identifier(t, "u", clt_expect_name(t)->text));
    if (clt_accept(t, "break") || clt_accept(t, "continue")) {
        if (!t->loops && !(t->switch_kind && clc_is(t->last, "break")))
            CLT_FAIL(t, "'%s' is outside a loop", clc_spelled(t->last));
        return clt_leaf(t, clc_spelled(t->last));
    }
    if (clt_accept(t, "asm") || clt_accept(t, "__asm") || clt_accept(t, "__asm__"))
        CLT_FAIL(t, "inline assembly is not supported in OpenCL C; write that kernel in CUDA C++");
    if (clc_kind(t->next) == CLC_TOKEN_NAME && !t->next->spelling->symbol &&
        !t->next->spelling->keyword && clc_kind(t->next + 1) == CLC_TOKEN_NAME)
        clt_read_specifiers(t); /* fails, and names the unknown type */
    return clt_at(t, ";") ? clt_leaf(t, "") : clt_expression(t).code;
}

static void statement(clt_translator *t) {
    bool labelled = false;
    while (read_label(t))
        labelled = true;
    if (labelled && (clt_at(t, "}") || at_declaration(t)))
        return;
    clt_descend(t);
    clt_attributes attributes = {.unroll = pragma_unroll(t, t->next)};
    clt_read_attributes(t, &attributes);
    const clc_token *where = t->next;
    if (clt_at(t, "{")) {
        emit_plain(t, "{");
        body(t);
    } else if (clt_accept(t, "if")) {
        if_statement(t);
    } else if (clt_accept(t, "for")) {
        for_statement(t, where, attributes.unroll);
    } else if (clt_accept(t, "while")) {
        loop_body(t, where, CLT_CODE(t, "while ($) {", test_in_parentheses(t).code),
                  attributes.unroll);
    } else if (clt_accept(t, "do")) {
        loop_body(t, where, clt_leaf(t, "do {"), attributes.unroll);
        clt_expect(t, "while");
        where = t->last;
        clt_emit(t, where, CLT_CODE(t, "while ($);", test_in_parentheses(t).code));
        clt_expect(t, ";");
    } else if (clt_accept(t, "switch")) {
        switch_statement(t, where);
    } else {
        clt_emit(t, where, CLT_CODE(t, "$;", simple_statement(t)));
        clt_expect(t, ";");
    }
    clt_ascend(t);
}
