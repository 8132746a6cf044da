/* The preprocessor's files, and the text that an OpenCL driver gets of them. */
#include "compiler/source/preprocessor.h"

#include "os/os.h"

/* Charged for each inclusion, so that tiny files cannot include each other for ever. */
enum { INCLUSION_COST = 256 };

void clc_splice_until(clc_preprocessor *p, const char *stop, const char *resume) {
    clc_open_file *file = clc_current_file(p);
    if (!file->unspliced)
        return;
    clc_text_append(p->job->spliced, file->unspliced, (size_t)(stop - file->unspliced));
    file->unspliced = resume;
}

void clc_splice_position(clc_preprocessor *p) {
    const clc_open_file *file = clc_current_file(p);
    if (!file->unspliced)
        return;
    clc_text_add(p->job->spliced, "\n");
    clc_text_line_directive(p->job->spliced, file->lexer.line, file->lexer.file);
}

/* Drops the text from `start` to where the lexer is, but for its line ends. */
static void splice_without(clc_preprocessor *p, const char *start, const char *line_end) {
    const clc_open_file *file = clc_current_file(p);
    clc_splice_until(p, start, file->lexer.at);
    for (const char *c = start; file->unspliced && c < file->lexer.at; c++)
        if (*c == '\n')
            clc_text_add(p->job->spliced, line_end);
}

void clc_enter_file(clc_preprocessor *p, clc_file file, clc_place directive, bool for_driver) {
    const clc_lexer lexer = clc_lexer_include(p->reader, file.name, file.text, directive);
    p->files[p->file_count++] = (clc_open_file){
        .file = file,
        .lexer = lexer,
        .unspliced = for_driver && p->job->spliced ? file.text : NULL,
        .outer_conditionals = p->conditional_count,
        .at_line_start = true,
        .is_certain = clc_is_active(p) && clc_is_certain(p),
    };
    clc_splice_position(p);
}

void clc_leave_file(clc_preprocessor *p) {
    const clc_open_file *file = clc_current_file(p);
    const bool is_guarded = file->guard && file->outer_pieces == 1;
    p->assumptions += file->trusts_guard && !is_guarded;
    if (file->header && is_guarded && file->is_certain)
        file->header->guard = file->guard;
    const char *end = file->lexer.at + strlen(file->lexer.at);
    clc_splice_until(p, end, end);
    if (--p->file_count)
        clc_splice_position(p);
}

void clc_include_once(clc_preprocessor *p, const char *start) {
    clc_header *header = clc_current_file(p)->header;
    p->main_said_once |= !header;
    if (header) {
        header->same->said_once_in = p->job->unit;
        header->contents->header = header;
    }
    splice_without(p, start, "\n");
}

const char *clc_join_tokens(clc_reader *reader, const clc_tokens *tokens) {
    clc_text text = {0};
    for (size_t i = 0; i < tokens->count; i++)
        clc_text_format(&text, "%s%s", i && (tokens->items[i].flags & CLC_AFTER_SPACE) ? " " : "",
                        clc_spelled(&tokens->items[i]));
    return clc_reader_need(reader, clc_text_finish(&text, &reader->arena));
}

static clc_include read_header_name(clc_preprocessor *p, clc_lexer *lexer, const clc_token *where) {
    clc_include include = {.includer = clc_current_file(p)->file.name, .where = *where};
    include.name = clc_lex_header_name(lexer, &include.quoted);
    return include;
}

/* The name may come from macros. */
static clc_include expand_header_name(clc_preprocessor *p, const clc_tokens *tokens,
                                      const clc_token *where) {
    const clc_tokens expanded = clc_expand_all(&p->expander, tokens, false);
    clc_lexer computed =
        clc_lexer_at(p->reader, clc_join_tokens(p->reader, &expanded), where->place);
    const clc_include include = read_header_name(p, &computed, where);
    if (!include.name)
        CLC_SYNTAX_ERROR(p->reader, where, "%s%s needs \"name\" or <name>",
                         clc_is(where, "include") ? "#" : "", clc_spelled(where));
    return include;
}

/* A driver sees neither the headers in memory nor the -I folders, so it is given the answer. */
clc_token clc_test_include(clc_preprocessor *p, clc_token keyword) {
    clc_lexer *lexer = &clc_current_file(p)->lexer;
    const char *start = lexer->token_start;
    const clc_lexer before = *lexer;
    const clc_token open = clc_lex(lexer);
    if (!clc_is(&open, "(")) { /* as in defined(__has_include) */
        *lexer = before;
        return keyword;
    }
    clc_include include = read_header_name(p, lexer, &keyword);
    clc_tokens inside = {0};
    for (clc_token token = clc_lex(lexer); !clc_is(&token, ")"); token = clc_lex(lexer)) {
        if (clc_kind(&token) <= CLC_TOKEN_NEWLINE)
            CLC_SYNTAX_ERROR(p->reader, &keyword, "expected ')' after __has_include");
        clc_tokens_add(p->reader, &inside, token);
    }
    if (!include.name)
        include = expand_header_name(p, &inside, &keyword);
    const char *answer = clc_find_header(p->job->finder, &include) ? "1" : "0";
    splice_without(p, start, "\\\n");
    if (p->job->spliced)
        clc_text_format(p->job->spliced, " %s ", answer);
    keyword.spelling = clc_intern(p->reader, CLC_TOKEN_NUMBER, answer, 1);
    return keyword;
}

size_t clc_test_expanded_include(clc_preprocessor *p, clc_tokens *terms, size_t at) {
    clc_token *keyword = &terms->items[at];
    size_t end = at + 2;
    while (end < terms->count && !clc_is(&terms->items[end], ")"))
        end++;
    if (end == terms->count)
        CLC_SYNTAX_ERROR(p->reader, keyword, "expected ')' after __has_include");
    const clc_tokens inside = {.items = keyword + 2, .count = end - at - 2};
    const clc_include include = expand_header_name(p, &inside, keyword);
    const bool is_found = clc_find_header(p->job->finder, &include) != NULL;
    /* The macro reaches a driver as it is, and the driver may not see that header. */
    p->assumptions += is_found;
    keyword->spelling = clc_intern(p->reader, CLC_TOKEN_NUMBER, is_found ? "1" : "0", 1);
    return end;
}

static bool is_open(const clc_preprocessor *p, const clc_header *header) {
    for (size_t i = 0; i < p->file_count; i++)
        if (p->files[i].header && p->files[i].header->same == header->same)
            return true;
    return false;
}

static bool adds_nothing(clc_preprocessor *p, const clc_header *header,
                         const clc_token *directive) {
    if (header->same->said_once_in == p->job->unit || (header->guard && header->guard->macro))
        return true;
    if (p->main_said_once && strcmp(header->file.text, p->job->main.text) == 0)
        return true;
    if (!clc_is_active(p) && is_open(p, header))
        return true;
    const clc_header *twin = header->contents->header;
    if (twin && twin->same->said_once_in != p->job->unit)
        twin = NULL;
    p->result->has_twins |= twin != NULL;
    if (twin && p->job->merges_twins)
        clc_reader_remark(p->reader, directive->place, CLC_ADVICE,
                          "'%s' is left out, as a copy of '%s', which says #pragma once",
                          header->file.name, twin->file.name);
    return twin && p->job->merges_twins;
}

static _Noreturn void refuse_missing(clc_preprocessor *p, const clc_include *include) {
    const clc_own_headers *own = p->job->finder->own;
    const char *reason = own ? own->why_missing(include->name) : NULL;
    if (reason)
        CLC_SYNTAX_ERROR(p->reader, &include->where, "cannot include '%s': %s", include->name,
                         reason);
    CLC_SYNTAX_ERROR(p->reader, &include->where, "cannot find the header '%s'; %s", include->name,
                     !CLC_HAS_DOS_PATHS && strchr(include->name, '\\')
                         ? "a backslash parts folders only on Windows, so write '/'"
                         : "give its folder with -I or its text with clcuda_program_add_header");
}

/* An include in skipped text is spliced in too when the driver may not skip it. */
void clc_include_file(clc_preprocessor *p, const clc_token *directive, const char *start) {
    clc_lexer *lexer = &clc_current_file(p)->lexer;
    clc_include include = read_header_name(p, lexer, directive);
    p->directive_line = clc_lex_line(lexer);
    if (!include.name && clc_is_active(p))
        include = expand_header_name(p, &p->directive_line, directive);
    const bool driver_decides = p->job->spliced && p->assumptions;
    p->result->leaves_includes |= driver_decides && !include.name;
    if (!include.name || (!clc_is_active(p) && !driver_decides))
        return;
    clc_header *header = clc_find_header(p->job->finder, &include);
    p->result->leaves_includes |= !header;
    if (!header && driver_decides)
        return;
    if (!header)
        refuse_missing(p, &include);
    if (adds_nothing(p, header, directive)) {
        splice_without(p, start, "\n");
        return;
    }
    p->included_bytes += header->bytes + INCLUSION_COST;
    if (p->included_bytes > CLC_MAX_SOURCE_BYTES)
        clc_reader_fail(p->reader, directive->place, CLCUDA_ERROR_LIMIT,
                        "with '%s', the included text passes the limit of %d bytes", include.name,
                        CLC_MAX_SOURCE_BYTES);
    if (p->file_count > CLC_MAX_INCLUDE_DEPTH)
        clc_reader_fail(p->reader, directive->place, CLCUDA_ERROR_LIMIT,
                        "'%s' is included deeper than the limit of %d files", include.name,
                        CLC_MAX_INCLUDE_DEPTH);
    splice_without(p, start, "\n");
    clc_enter_file(p, header->file, directive->place, true);
    clc_current_file(p)->header = header;
}
