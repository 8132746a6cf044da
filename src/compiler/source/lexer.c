#include "compiler/source/lexer.h"

#include "compiler/source/pasted.h"
#include "compiler/source/position.h"

/* The length of the line splice at `at`, or 0. Compilers allow blanks after the backslash. */
static size_t splice_length(const char *at) {
    if (*at != '\\')
        return 0;
    const size_t blanks = strspn(at + 1, " \t");
    return at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

static int peek(clc_lexer *lexer) {
    for (size_t length; (length = splice_length(lexer->at)) != 0; lexer->line++)
        lexer->at += length;
    return (unsigned char)*lexer->at;
}

static int peek_second(const clc_lexer *lexer) {
    clc_lexer ahead = *lexer;
    if (peek(&ahead))
        ahead.at++;
    return peek(&ahead);
}

static void advance(clc_lexer *lexer) {
    const int c = peek(lexer);
    lexer->line += c == '\n';
    lexer->at += c != 0;
}

clc_place clc_lexer_place(const clc_lexer *lexer) {
    return lexer->place + (lexer->text ? (clc_place)(lexer->at - lexer->text) : 0);
}

static clc_token here(const clc_lexer *lexer) {
    return (clc_token){.place = clc_lexer_place(lexer)};
}

static void skip_block_comment(clc_lexer *lexer) {
    const clc_token start = here(lexer);
    advance(lexer);
    advance(lexer);
    while (peek(lexer) != '*' || peek_second(lexer) != '/') {
        if (!peek(lexer))
            CLC_SYNTAX_ERROR(lexer->reader, &start, "this comment never ends");
        advance(lexer);
    }
    advance(lexer);
    advance(lexer);
}

static size_t wide_space(const clc_lexer *lexer) {
    return (unsigned char)*lexer->at < 0x80 ? 0 : clc_wide_space_length(lexer->at);
}

static bool skip_space(clc_lexer *lexer) {
    for (bool skipped = false;; skipped = true) {
        const int c = peek(lexer);
        if (c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r') {
            lexer->at++;
        } else if (wide_space(lexer)) {
            lexer->at += wide_space(lexer);
        } else if (c == '/' && peek_second(lexer) == '*') {
            skip_block_comment(lexer);
        } else if (c == '/' && peek_second(lexer) == '/') {
            while (peek(lexer) && peek(lexer) != '\n')
                lexer->at++;
        } else {
            return skipped;
        }
    }
}

static bool continues_name(int c) {
    return clc_is_name_char(c) || c == '$' || c >= 0x80;
}

static void scan_number(clc_lexer *lexer) {
    for (int before = 0;;) {
        const int c = peek(lexer);
        const bool sign = (c == '+' || c == '-') && before && strchr("eEpP", before);
        const bool separator = lexer->cxx && c == '\'' && clc_is_name_char(peek_second(lexer));
        if (!clc_is_name_char(c) && c != '.' && !sign && !separator)
            return;
        before = c;
        lexer->at++;
    }
}

/* A quote that its line does not close is legal in skipped text and in #error; it then takes the
 * rest of the line. */
static clc_token_kind scan_quoted(clc_lexer *lexer, int quote) {
    lexer->at++;
    for (int c = peek(lexer); c != quote; c = peek(lexer)) {
        if (!c || c == '\n')
            return CLC_TOKEN_OTHER;
        lexer->at++;
        if (c == '\\' && peek(lexer) && peek(lexer) != '\n')
            lexer->at++;
    }
    lexer->at++;
    return quote == '"' ? CLC_TOKEN_STRING : CLC_TOKEN_CHARACTER;
}

static void scan_raw_string(clc_lexer *lexer) {
    const char *tag = ++lexer->at;
    const size_t length = strcspn(tag, "(\n");
    for (; *lexer->at; lexer->at++) {
        lexer->line += *lexer->at == '\n';
        if (*lexer->at == ')' && !strncmp(lexer->at + 1, tag, length) &&
            lexer->at[1 + length] == '"') {
            lexer->at += length + 2;
            return;
        }
    }
}

static bool accept(clc_lexer *lexer, const char *choices) {
    const int c = peek(lexer);
    const bool found = c && strchr(choices, c);
    lexer->at += found;
    return found;
}

static clc_token_kind scan_punctuator(clc_lexer *lexer, int c) {
    const char same[] = {(char)c, '\0'};
    lexer->at++;
    if (c == '<' || c == '>') {
        accept(lexer, same);
        accept(lexer, "=");
    } else if (strchr("+-&|", c)) {
        if (!accept(lexer, same))
            accept(lexer, c == '-' ? "=>" : "=");
    } else if (strchr("*/%^!=", c)) {
        accept(lexer, "=");
    } else if (c == '#' || (c == ':' && lexer->cxx)) {
        accept(lexer, same);
    } else if (c == '.' && peek(lexer) == '.' && peek_second(lexer) == '.') {
        advance(lexer);
        advance(lexer);
    } else if (!strchr("()[]{},;:?~.", c)) {
        return CLC_TOKEN_OTHER;
    }
    return CLC_TOKEN_PUNCTUATOR;
}

static clc_token_kind scan(clc_lexer *lexer) {
    const int c = peek(lexer);
    if (!c)
        return CLC_TOKEN_END;
    if (c == '\n') {
        advance(lexer);
        return CLC_TOKEN_NEWLINE;
    }
    if (clc_is_digit(c) || (c == '.' && clc_is_digit(peek_second(lexer)))) {
        scan_number(lexer);
        return CLC_TOKEN_NUMBER;
    }
    if (c == '"' || c == '\'')
        return scan_quoted(lexer, c);
    if (!continues_name(c))
        return scan_punctuator(lexer, c);
    while (continues_name(peek(lexer)) && !wide_space(lexer))
        lexer->at++;
    if (c == 'L' && lexer->at == lexer->token_start + 1 &&
        (*lexer->at == '\'' || *lexer->at == '"'))
        return scan_quoted(lexer, *lexer->at);
    if (!lexer->cxx || *lexer->at != '"' || lexer->at[-1] != 'R' ||
        lexer->at - lexer->token_start > 3)
        return CLC_TOKEN_NAME;
    scan_raw_string(lexer);
    return CLC_TOKEN_STRING;
}

static clc_spelling *spell(const clc_lexer *lexer, clc_token_kind kind) {
    clc_reader *reader = lexer->reader;
    const size_t length = (size_t)(lexer->at - lexer->token_start);
    if (!memchr(lexer->token_start, '\\', length))
        return clc_intern(reader, kind, lexer->token_start, length);
    reader->scratch.length = 0;
    for (const char *c = lexer->token_start; c < lexer->at;) {
        const size_t splice = splice_length(c);
        clc_text_append(&reader->scratch, c, splice ? 0 : 1);
        c += splice ? splice : 1;
    }
    clc_reader_need(reader, reader->scratch.failed ? NULL : reader->scratch.data);
    return clc_intern(reader, kind, reader->scratch.data, reader->scratch.length);
}

clc_lexer clc_lexer_at(clc_reader *reader, const char *text, clc_place place) {
    return (clc_lexer){reader, text, text, .place = place, .cxx = reader->lexes_cxx};
}

clc_lexer clc_lexer_include(clc_reader *reader, const char *name, const char *text,
                            clc_place directive) {
    clc_lexer lexer = clc_lexer_at(reader, text, clc_place_file(reader, name, text, directive));
    lexer.text = text;
    lexer.line = 1;
    lexer.file = name;
    return lexer;
}

clc_lexer clc_lexer_start(clc_reader *reader, const char *name, const char *text) {
    return clc_lexer_include(reader, name, text, 0);
}

clc_token clc_lex(clc_lexer *lexer) {
    const bool spaced = skip_space(lexer);
    clc_token token = here(lexer);
    lexer->token_start = lexer->at;
    token.flags = spaced ? CLC_AFTER_SPACE : 0;
    token.spelling = spell(lexer, scan(lexer));
    return token;
}

clc_tokens clc_lex_line(clc_lexer *lexer) {
    clc_tokens line = {0};
    for (clc_token token = clc_lex(lexer); clc_kind(&token) > CLC_TOKEN_NEWLINE;
         token = clc_lex(lexer))
        clc_tokens_add(lexer->reader, &line, token);
    return line;
}

const char *clc_lex_header_name(clc_lexer *lexer, bool *quoted) {
    skip_space(lexer);
    const char *open = lexer->at;
    if (*open != '"' && *open != '<')
        return NULL;
    *quoted = *open == '"';
    const size_t length = strcspn(open + 1, *quoted ? "\"\n" : ">\n");
    if (open[1 + length] != (*quoted ? '"' : '>'))
        return NULL;
    lexer->at += length + 2;
    return clc_reader_need(lexer->reader, clc_arena_copy(&lexer->reader->arena, open + 1, length));
}
