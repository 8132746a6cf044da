#include "compiler/source/literal.h"
#include "compiler/source/pasted.h"
#include "compiler/source/position.h"
#include "compiler/source/preprocessor.h"

/* ---- Directives ---- */

static void set_line(clc_preprocessor *p, const clc_token *directive, const clc_tokens *line) {
    const clc_tokens words = clc_expand_all(&p->expander, line, false);
    if (!words.count || clc_kind(words.items) != CLC_TOKEN_NUMBER)
        CLC_SYNTAX_ERROR(p->reader, directive, "#line needs a number");
    clc_lexer *lexer = &clc_current_file(p)->lexer;
    lexer->line = (uint32_t)clc_read_integer(p->reader, words.items).value & INT32_MAX;
    if (words.count > 1 && clc_kind(&words.items[1]) == CLC_TOKEN_STRING)
        lexer->file = clc_reader_file(p->reader, directive->place,
                                      clc_read_string(p->reader, &words.items[1], NULL));
    clc_renumber(p->reader, clc_lexer_place(lexer), lexer->file, lexer->line);
}

static void save_or_restore_macro(clc_preprocessor *p, const clc_tokens *words) {
    if (words->count < 3 || clc_kind(&words->items[2]) != CLC_TOKEN_STRING)
        return;
    const char *text = clc_read_string(p->reader, &words->items[2], NULL);
    clc_spelling *name = clc_intern(p->reader, CLC_TOKEN_NAME, text, strlen(text));
    if (clc_is(words->items, "push_macro"))
        clc_macro_save(p->reader, name);
    else
        clc_macro_restore(name);
}

static void add_pragma(clc_preprocessor *p, const clc_tokens *words) {
    if (!words->count)
        return;
    if (clc_has_word("push_macro pop_macro", clc_spelled(words->items)))
        save_or_restore_macro(p, words);
    clc_pragma pragma = {.words = *words};
    if (clc_has_word("unroll pack", clc_spelled(words->items))) {
        const clc_tokens rest =
            clc_expand_all(&p->expander, &(clc_tokens){words->items + 1, words->count - 1}, false);
        pragma.words = (clc_tokens){0};
        for (size_t i = 0; i <= rest.count; i++)
            CLC_PUSH(p->reader, pragma.words, i ? rest.items[i - 1] : words->items[0]);
    }
    pragma.before = p->result->tokens.count;
    CLC_PUSH(p->reader, p->result->pragmas, pragma);
}

static void obey(clc_preprocessor *p, const clc_token *name, const clc_tokens *line,
                 const char *start) {
    if (clc_is(name, "define")) {
        clc_macro_define(p->reader, name, line);
        clc_note_definition(p, line);
    } else if (clc_is(name, "undef")) {
        if (!line->count || clc_kind(line->items) != CLC_TOKEN_NAME)
            CLC_SYNTAX_ERROR(p->reader, name, "#undef needs a macro name");
        line->items->spelling->macro = NULL;
    } else if (clc_is(name, "line")) {
        set_line(p, name, line);
    } else if (clc_is(name, "pragma") && line->count && clc_is(line->items, "once")) {
        clc_include_once(p, start);
        clc_open_file *file = clc_current_file(p);
        file->outer_pieces -= p->conditional_count == file->outer_conditionals;
    } else if (clc_is(name, "pragma")) {
        add_pragma(p, line);
    } else if (clc_is(name, "warning")) {
        clc_reader_remark(p->reader, name->place, CLC_WARNING, "#warning %s",
                          clc_join_tokens(p->reader, line));
    } else if (!clc_is(name, "error")) {
        CLC_SYNTAX_ERROR(p->reader, name, "unknown directive #%s", clc_spelled(name));
    } else if (!p->job->spliced || !p->assumptions) {
        CLC_SYNTAX_ERROR(p->reader, name, "#error %s", clc_join_tokens(p->reader, line));
    }
}

static void read_directive(clc_preprocessor *p) {
    clc_lexer *lexer = &clc_current_file(p)->lexer;
    const char *start = lexer->token_start;
    const clc_lexer before = *lexer;
    const clc_token name = clc_lex(lexer);
    if (clc_kind(&name) <= CLC_TOKEN_NEWLINE)
        return;
    if (clc_is(&name, "include")) {
        clc_include_file(p, &name, start);
    } else if (clc_has_word("if ifdef ifndef", clc_spelled(&name))) {
        clc_open_conditional(p, &name);
    } else if (clc_has_word("elif else endif", clc_spelled(&name))) {
        clc_continue_conditional(p, &name);
    } else {
        const bool line_marker = clc_kind(&name) == CLC_TOKEN_NUMBER; /* of another preprocessor */
        if (line_marker)
            *lexer = before;
        const clc_tokens line = p->directive_line = clc_lex_line(lexer);
        if (clc_is_active(p) && line_marker)
            set_line(p, &name, &line);
        else if (clc_is_active(p))
            obey(p, &name, &line, start);
    }
    p->directive_line = (clc_tokens){0};
}

/* ---- The main loop ---- */

static clc_token read_token(void *state) {
    clc_preprocessor *p = state;
    for (bool new_line = false;;) {
        clc_open_file *file = clc_current_file(p);
        clc_token token = clc_lex(&file->lexer);
        file->outer_pieces += clc_kind(&token) > CLC_TOKEN_NEWLINE &&
                              p->conditional_count == file->outer_conditionals;
        if (clc_kind(&token) == CLC_TOKEN_END) {
            if (p->conditional_count > file->outer_conditionals)
                CLC_SYNTAX_ERROR(p->reader, &p->conditionals[p->conditional_count - 1].directive,
                                 "this conditional has no #endif");
            if (p->file_count == 1)
                return token;
            clc_leave_file(p);
        } else if (clc_kind(&token) == CLC_TOKEN_NEWLINE) {
            file->at_line_start = new_line = true;
        } else if (file->at_line_start && clc_is(&token, "#")) {
            read_directive(p);
        } else {
            file->at_line_start = false;
            token.flags |= new_line ? CLC_AFTER_SPACE : 0;
            if (clc_is_active(p))
                return token;
        }
    }
}

static void read_pragma_operator(clc_preprocessor *p, const clc_token *keyword) {
    const clc_token open = clc_expand_next(&p->expander);
    const clc_token string = clc_expand_next(&p->expander);
    const clc_token close = clc_expand_next(&p->expander);
    if (!clc_is(&open, "(") || clc_kind(&string) != CLC_TOKEN_STRING || !clc_is(&close, ")"))
        CLC_SYNTAX_ERROR(p->reader, keyword, "_Pragma needs a string in parentheses");
    const char *text = clc_read_string(p->reader, &string, NULL);
    clc_lexer lexer = clc_lexer_at(p->reader, text, keyword->place);
    const clc_tokens words = clc_lex_line(&lexer);
    if (words.count && clc_is(words.items, "once"))
        clc_include_once(p, clc_current_file(p)->lexer.at);
    else
        add_pragma(p, &words);
}

/* Returns the token that ends the file. */
static clc_token read_file(clc_preprocessor *p, clc_file file, bool for_driver) {
    clc_enter_file(p, file, 0, for_driver);
    clc_token token = clc_expand_next(&p->expander);
    for (; clc_kind(&token) != CLC_TOKEN_END; token = clc_expand_next(&p->expander)) {
        if (clc_is(&token, "_Pragma"))
            read_pragma_operator(p, &token);
        else
            clc_tokens_add(p->reader, &p->result->tokens, token);
    }
    clc_leave_file(p);
    return token;
}

static void read_all(void *state) {
    clc_preprocessor *p = state;
    if (p->job->unit > 1)
        clc_reader_forget_macros(p->reader);
    clc_expander_start(&p->expander);
    read_file(p, (clc_file){CLC_BUILT_IN_FILE, p->job->predefined}, false);
    p->result->predefined_count = p->result->tokens.count;
    read_file(p, (clc_file){"<options>", p->job->definitions}, true);
    clc_token end = read_file(p, p->job->main, true);
    end.place -= *p->job->main.text != '\0'; /* on the last line, and not after it */
    clc_tokens_add(p->reader, &p->result->tokens, end);
}

static void note_pasted(void *state) {
    const clc_preprocessor *p = state;
    clc_note_pasted(p->reader, p->directive_line.items, p->directive_line.count);
}

clcuda_status clc_preprocess(clc_reader *reader, const clc_preprocess_job *job,
                             clc_preprocessed *result) {
    clc_preprocessor p = {.reader = reader, .job = job, .result = result};
    p.expander = (clc_expander){.reader = reader, .read = read_token, .source = &p};
    *result = (clc_preprocessed){0};
    const clcuda_status status = clc_reader_run(reader, read_all, &p);
    if (status == CLCUDA_ERROR_BUILD)
        (void)clc_reader_run(reader, note_pasted, &p);
    while (p.file_count)
        clc_leave_file(&p);
    result->driver_may_differ = p.assumptions > 0;
    return status;
}
