#include "language/preprocess.h"

#include "language/condition.h"
#include "language/lexer.h"
#include "language/literal.h"
#include "language/macro.h"

typedef struct {
    clc_file file;
    clc_lexer lexer;
    const char *unspliced; /* the text from here on is not yet in job->spliced; NULL: never is */
    size_t outer_conditionals;
    bool at_line_start;
} open_file;

typedef struct {
    clc_token directive;
    bool active, taken, seen_else;
} conditional;

typedef struct {
    clc_reader *reader;
    const clc_preprocess_job *job;
    clc_preprocessed *result;
    clc_expander expander;
    open_file files[CLC_MAX_INCLUDE_DEPTH + 1];
    size_t file_count, included_bytes;
    conditional conditionals[CLC_MAX_NESTING];
    size_t conditional_count;
    size_t assumptions; /* how many names have assumed_undefined set */
    clc_strings once;   /* the texts of files that said "#pragma once" */
} preprocessor;

/* Charged for each inclusion, so that tiny files cannot include each other for ever. */
enum { INCLUSION_COST = 256 };

static open_file *current(preprocessor *p) {
    return &p->files[p->file_count - 1];
}

static bool active(const preprocessor *p) {
    return !p->conditional_count || p->conditionals[p->conditional_count - 1].active;
}

/* ---- The text for an OpenCL driver ---- */

/* Copies the current file up to `stop`, and goes on from `resume`. */
static void splice_until(preprocessor *p, const char *stop, const char *resume) {
    open_file *file = current(p);
    if (!file->unspliced)
        return;
    clc_text_append(p->job->spliced, file->unspliced, (size_t)(stop - file->unspliced));
    file->unspliced = resume;
}

static void splice_position(preprocessor *p) {
    const open_file *file = current(p);
    if (!file->unspliced)
        return;
    clc_text_add(p->job->spliced, "\n");
    clc_text_line_directive(p->job->spliced, file->lexer.line,
                            p->reader->files.items[file->lexer.file]);
}

/* Drops the directive that began at `start` and has just been read. */
static void splice_without(preprocessor *p, const char *start) {
    splice_until(p, start, current(p)->lexer.at);
    splice_position(p);
}

/* ---- Files ---- */

static void enter_file(preprocessor *p, clc_file file, bool for_driver) {
    const clc_lexer lexer = clc_lexer_start(p->reader, file.name, file.text);
    const char *unspliced = for_driver && p->job->spliced ? file.text : NULL;
    p->files[p->file_count++] = (open_file){file, lexer, unspliced, p->conditional_count, true};
    splice_position(p);
}

static void leave_file(preprocessor *p) {
    const char *end = current(p)->lexer.at + strlen(current(p)->lexer.at);
    splice_until(p, end, end);
    if (--p->file_count)
        splice_position(p);
}

static bool said_once(const preprocessor *p, const clc_file *file) {
    for (size_t i = 0; i < p->once.count; i++)
        if (strcmp(p->once.items[i], file->text) == 0)
            return true;
    return false;
}

static bool is_open(const preprocessor *p, const clc_file *file) {
    for (size_t i = 0; i < p->file_count; i++)
        if (p->files[i].file.text == file->text)
            return true;
    return false;
}

static const char *join(preprocessor *p, const clc_token *tokens, size_t count) {
    clc_text text = {0};
    for (size_t i = 0; i < count; i++)
        clc_text_format(&text, "%s%s", i && (tokens[i].flags & CLC_AFTER_SPACE) ? " " : "",
                        clc_spelled(&tokens[i]));
    return clc_reader_need(p->reader, clc_text_finish(&text, &p->reader->arena));
}

static clc_include read_include(preprocessor *p, const clc_token *directive) {
    clc_lexer *lexer = &current(p)->lexer;
    clc_include include = {.includer = current(p)->file.name};
    include.name = clc_lex_header_name(lexer, &include.quoted);
    const clc_tokens line = clc_lex_line(lexer);
    if (include.name || !active(p))
        return include;
    const clc_tokens expanded = clc_expand_all(&p->expander, &line, false);
    clc_lexer computed = *lexer;
    computed.at = join(p, expanded.items, expanded.count);
    include.name = clc_lex_header_name(&computed, &include.quoted);
    if (!include.name)
        CLC_SYNTAX_ERROR(p->reader, directive, "#include needs \"name\" or <name>");
    return include;
}

/* An include in skipped text is spliced in too when the driver may not skip it. */
static void include_file(preprocessor *p, const clc_token *directive, const char *start) {
    const clc_include include = read_include(p, directive);
    const bool guess = !active(p);
    const bool driver_decides = p->job->spliced && p->assumptions;
    p->result->leaves_includes |= driver_decides && !include.name;
    if (!include.name || (guess && !driver_decides))
        return;
    clc_file file;
    clc_reader_check(p->reader,
                     clc_sources_find(p->job->sources, &p->job->options->folders, &include, &file));
    p->result->leaves_includes |= !file.text;
    if (!file.text && driver_decides)
        return;
    if (!file.text)
        CLC_SYNTAX_ERROR(p->reader, directive,
                         "cannot find the header '%s'; give its folder with -I or its text with "
                         "clcuda_program_add_header",
                         include.name);
    p->included_bytes += strlen(file.text) + INCLUSION_COST;
    if (p->included_bytes > CLC_MAX_SOURCE_BYTES)
        clc_reader_fail(p->reader, directive, CLCUDA_ERROR_LIMIT,
                        "with '%s', the included text passes the limit of %d bytes", include.name,
                        CLC_MAX_SOURCE_BYTES);
    if (p->file_count > CLC_MAX_INCLUDE_DEPTH)
        clc_reader_fail(p->reader, directive, CLCUDA_ERROR_LIMIT,
                        "'%s' is included deeper than the limit of %d files", include.name,
                        CLC_MAX_INCLUDE_DEPTH);
    splice_without(p, start);
    if (!said_once(p, &file) && !(guess && is_open(p, &file)))
        enter_file(p, file, true);
}

/* ---- Conditionals ---- */

static bool is_defined(preprocessor *p, const clc_token *name) {
    clc_spelling *spelling = name->spelling;
    const char *text = spelling->text;
    const bool reserved = (text[0] == '_' && !clc_starts_with(text, "__CLCUDA")) ||
                          clc_starts_with(text, "CL_") || clc_starts_with(text, "FP_FAST");
    if (!spelling->macro && reserved && !spelling->assumed_undefined &&
        !clc_has_word("__cplusplus __CUDACC__ __CUDA_ARCH__ __HIPCC__", text)) {
        spelling->assumed_undefined = true;
        p->assumptions++;
    }
    return spelling->macro != NULL;
}

static bool evaluate(preprocessor *p, const clc_token *directive, const clc_tokens *line) {
    if (clc_is(directive, "ifdef") || clc_is(directive, "ifndef")) {
        if (!line->count || clc_kind(line->items) != CLC_TOKEN_NAME)
            CLC_SYNTAX_ERROR(p->reader, directive, "#%s needs a name", clc_spelled(directive));
        return is_defined(p, line->items) == clc_is(directive, "ifdef");
    }
    clc_tokens terms = clc_expand_all(&p->expander, line, true);
    size_t kept = 0;
    for (size_t i = 0; i < terms.count; i++) {
        clc_token term = terms.items[i];
        if (clc_is(&term, "defined")) {
            const size_t bracketed = i + 1 < terms.count && clc_is(&terms.items[i + 1], "(");
            const size_t name = i + 1 + bracketed;
            i = name + bracketed;
            if (i >= terms.count || clc_kind(&terms.items[name]) != CLC_TOKEN_NAME ||
                (bracketed && !clc_is(&terms.items[i], ")")))
                CLC_SYNTAX_ERROR(p->reader, directive, "'defined' needs a name");
            const char *value = is_defined(p, &terms.items[name]) ? "1" : "0";
            term.spelling = clc_intern(p->reader, CLC_TOKEN_NUMBER, value, 1);
        } else if (clc_kind(&term) == CLC_TOKEN_NAME) {
            is_defined(p, &term);
        }
        terms.items[kept++] = term;
    }
    terms.count = kept;
    return clc_evaluate_condition(p->reader, directive, &terms);
}

static void open_conditional(preprocessor *p, const clc_token *directive, const clc_tokens *line) {
    if (p->conditional_count == CLC_MAX_NESTING)
        clc_reader_fail(p->reader, directive, CLCUDA_ERROR_LIMIT,
                        "conditionals nest deeper than the limit of %d", CLC_MAX_NESTING);
    const bool outer = active(p);
    const bool value = outer && evaluate(p, directive, line);
    p->conditionals[p->conditional_count++] = (conditional){*directive, value, value || !outer, 0};
}

static void continue_conditional(preprocessor *p, const clc_token *directive,
                                 const clc_tokens *line) {
    if (p->conditional_count == current(p)->outer_conditionals)
        CLC_SYNTAX_ERROR(p->reader, directive, "#%s without #if", clc_spelled(directive));
    conditional *top = &p->conditionals[p->conditional_count - 1];
    if (clc_is(directive, "endif")) {
        p->conditional_count--;
    } else {
        if (top->seen_else)
            CLC_SYNTAX_ERROR(p->reader, directive, "#%s after #else", clc_spelled(directive));
        top->seen_else = clc_is(directive, "else");
        top->active = !top->taken && (top->seen_else || evaluate(p, directive, line));
        top->taken |= top->active;
    }
    if (p->assumptions) { /* the driver may have skipped a spliced file with its #line */
        splice_until(p, current(p)->lexer.at, current(p)->lexer.at);
        splice_position(p);
    }
}

/* ---- Other directives ---- */

static void define(preprocessor *p, const clc_token *directive, const clc_tokens *line) {
    clc_macro_define(p->reader, directive, line);
    /* It was an include guard after all. */
    p->assumptions -= line->items->spelling->assumed_undefined;
    line->items->spelling->assumed_undefined = false;
}

static void set_line(preprocessor *p, const clc_token *directive, const clc_tokens *line) {
    const clc_tokens words = clc_expand_all(&p->expander, line, false);
    if (!words.count || clc_kind(words.items) != CLC_TOKEN_NUMBER)
        CLC_SYNTAX_ERROR(p->reader, directive, "#line needs a number");
    clc_lexer *lexer = &current(p)->lexer;
    lexer->line = (uint32_t)clc_read_integer(p->reader, words.items).value & INT32_MAX;
    if (words.count > 1 && clc_kind(&words.items[1]) == CLC_TOKEN_STRING)
        lexer->file = clc_reader_file(p->reader, directive,
                                      clc_read_string(p->reader, &words.items[1], NULL));
}

static void add_pragma(preprocessor *p, const clc_tokens *words) {
    if (!words->count)
        return;
    clc_pragma pragma = {.words = *words};
    if (clc_is(words->items, "unroll"))
        pragma.words = clc_expand_all(&p->expander, words, false);
    pragma.before = p->result->tokens.count;
    CLC_PUSH(p->reader, p->result->pragmas, pragma);
}

static void obey(preprocessor *p, const clc_token *name, const clc_tokens *line,
                 const char *start) {
    if (clc_is(name, "define")) {
        define(p, name, line);
    } else if (clc_is(name, "undef")) {
        if (!line->count || clc_kind(line->items) != CLC_TOKEN_NAME)
            CLC_SYNTAX_ERROR(p->reader, name, "#undef needs a macro name");
        line->items->spelling->macro = NULL;
    } else if (clc_is(name, "line")) {
        set_line(p, name, line);
    } else if (clc_is(name, "pragma") && line->count && clc_is(line->items, "once")) {
        CLC_PUSH(p->reader, p->once, current(p)->file.text);
        splice_without(p, start);
    } else if (clc_is(name, "pragma")) {
        add_pragma(p, line);
    } else if (clc_is(name, "warning")) {
        clc_reader_warn(p->reader, name, "#warning %s", join(p, line->items, line->count));
    } else if (!clc_is(name, "error")) {
        CLC_SYNTAX_ERROR(p->reader, name, "unknown directive #%s", clc_spelled(name));
    } else if (!p->job->spliced || !p->assumptions) {
        CLC_SYNTAX_ERROR(p->reader, name, "#error %s", join(p, line->items, line->count));
    }
}

static void read_directive(preprocessor *p) {
    clc_lexer *lexer = &current(p)->lexer;
    const char *start = lexer->token_start;
    const clc_lexer before = *lexer;
    const clc_token name = clc_lex(lexer);
    if (clc_kind(&name) <= CLC_TOKEN_NEWLINE)
        return;
    if (clc_is(&name, "include")) {
        include_file(p, &name, start);
        return;
    }
    const bool line_marker = clc_kind(&name) == CLC_TOKEN_NUMBER; /* from another preprocessor */
    if (line_marker)
        *lexer = before;
    const clc_tokens line = clc_lex_line(lexer);
    if (clc_has_word("if ifdef ifndef", clc_spelled(&name)))
        open_conditional(p, &name, &line);
    else if (clc_has_word("elif else endif", clc_spelled(&name)))
        continue_conditional(p, &name, &line);
    else if (active(p) && line_marker)
        set_line(p, &name, &line);
    else if (active(p))
        obey(p, &name, &line, start);
}

/* ---- The main loop ---- */

static clc_token read_token(void *state) {
    preprocessor *p = state;
    for (bool new_line = false;;) {
        open_file *file = current(p);
        clc_token token = clc_lex(&file->lexer);
        if (clc_kind(&token) == CLC_TOKEN_END) {
            if (p->conditional_count > file->outer_conditionals)
                CLC_SYNTAX_ERROR(p->reader, &p->conditionals[p->conditional_count - 1].directive,
                                 "this conditional has no #endif");
            if (p->file_count == 1)
                return token;
            leave_file(p);
        } else if (clc_kind(&token) == CLC_TOKEN_NEWLINE) {
            file->at_line_start = new_line = true;
        } else if (file->at_line_start && clc_is(&token, "#")) {
            read_directive(p);
        } else {
            file->at_line_start = false;
            token.flags |= new_line ? CLC_AFTER_SPACE : 0;
            if (active(p))
                return token;
        }
    }
}

static void read_pragma_operator(preprocessor *p, const clc_token *keyword) {
    const clc_token open = clc_expand_next(&p->expander);
    const clc_token string = clc_expand_next(&p->expander);
    const clc_token close = clc_expand_next(&p->expander);
    if (!clc_is(&open, "(") || clc_kind(&string) != CLC_TOKEN_STRING || !clc_is(&close, ")"))
        CLC_SYNTAX_ERROR(p->reader, keyword, "_Pragma needs a string in parentheses");
    const char *text = clc_read_string(p->reader, &string, NULL);
    clc_lexer lexer = {p->reader, text, text, keyword->line, keyword->file, false};
    const clc_tokens words = clc_lex_line(&lexer);
    add_pragma(p, &words);
}

/* Returns the token that ends the file. */
static clc_token read_file(preprocessor *p, clc_file file, bool for_driver) {
    enter_file(p, file, for_driver);
    clc_token token = clc_expand_next(&p->expander);
    for (; clc_kind(&token) != CLC_TOKEN_END; token = clc_expand_next(&p->expander)) {
        if (clc_is(&token, "_Pragma"))
            read_pragma_operator(p, &token);
        else
            clc_tokens_add(p->reader, &p->result->tokens, token);
    }
    leave_file(p);
    return token;
}

static void read_all(void *state) {
    preprocessor *p = state;
    clc_expander_start(&p->expander);
    read_file(p, (clc_file){"<built in>", p->job->predefined}, false);
    read_file(p, (clc_file){"<options>", p->job->options->definitions}, true);
    clc_token end = read_file(p, p->job->sources->main, true);
    end.line -= end.line > 1;
    clc_tokens_add(p->reader, &p->result->tokens, end);
}

clcuda_status clc_preprocess(clc_reader *reader, const clc_preprocess_job *job,
                             clc_preprocessed *result) {
    preprocessor p = {.reader = reader, .job = job, .result = result};
    p.expander = (clc_expander){.reader = reader, .read = read_token, .source = &p};
    *result = (clc_preprocessed){0};
    const clcuda_status status = clc_reader_run(reader, read_all, &p);
    while (p.file_count)
        leave_file(&p);
    result->driver_may_differ = p.assumptions > 0;
    return status;
}
