/* Keywords, and the tokens that must come next. */
#include "compiler/parse/parser.h"

/* A spelling's `keyword` is its row. */
static const struct {
    clt_keyword kind;
    unsigned qualifier;
    const char *words;
    const char *words_since_2_0;
} keywords[] = {
    {CLT_NO_KEYWORD, 0, "", ""},
    {CLT_OTHER_KEYWORD, 0,
     "if else for while do switch case default break continue return goto _Static_assert "
     "__extension__",
     ""},
    {CLT_ASSEMBLY_KEYWORD, 0, "asm __asm __asm__", ""},
    {CLT_MEASURE_KEYWORD, 0, "sizeof vec_step __alignof__ __alignof _Alignof", ""},
    {CLT_STORAGE_KEYWORD, 0,
     "typedef extern static auto register inline __inline __inline__ _Noreturn kernel __kernel",
     ""},
    {CLT_TYPE_KEYWORD, 0,
     "void bool _Bool char short int long float double half signed __signed __signed__ unsigned",
     ""},
    {CLT_TAG_KEYWORD, 0, "struct union enum", ""},
    {CLT_ATTRIBUTE_KEYWORD, 0, "__attribute__ __attribute _Alignas", ""},
    {CLT_TYPE_OF_KEYWORD, 0, "__typeof__ __typeof", ""},
    {CLT_UNSUPPORTED_KEYWORD, 0,
     "image1d_buffer_t image2d_depth_t _Atomic _Complex "
     "__auto_type __int128 __label__",
     "pipe"},
    {CLT_QUALIFIER_KEYWORD, 0, "read_only __read_only", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_CONST, "const __const __const__", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_VOLATILE, "volatile __volatile __volatile__", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_RESTRICT, "restrict __restrict __restrict__", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_ATOMIC, "__clcuda_atomic", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_WRITE_ONLY, "write_only __write_only", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_READ_WRITE, "read_write __read_write", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_SAID_PRIVATE, "private __private", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_GLOBAL, "global __global", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_LOCAL, "local __local", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_CONSTANT, "constant __constant", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_GENERIC, "__generic", "generic"},
};

static void mark(clc_reader *reader, const char *words, size_t row) {
    for (const char *word = words; *word; word += *word == ' ') {
        const size_t length = strcspn(word, " ");
        clc_intern(reader, CLC_TOKEN_NAME, word, length)->keyword = (unsigned char)row;
        word += length;
    }
}

void clt_mark_keywords(clt_parser *parser) {
    for (size_t row = 0; row < CLC_COUNT(keywords); row++) {
        mark(parser->tree->reader, keywords[row].words, row);
        if (parser->tree->version >= 200)
            mark(parser->tree->reader, keywords[row].words_since_2_0, row);
    }
}

clt_keyword clt_keyword_of(const clc_token *token) {
    return keywords[token->spelling->keyword].kind;
}

unsigned clt_qualifier_of(const clc_token *token) {
    return keywords[token->spelling->keyword].qualifier;
}

void clt_refuse_keyword_as_name(clt_parser *parser, const clc_token *token) {
    if (token->spelling->keyword &&
        clc_has_word("kernel global local constant private generic half pipe",
                     clc_spelled(token)) &&
        clc_has_word("= , ; ) [", clc_spelled(token + 1)))
        CLT_FAIL(clt_blame(parser, token), "'%s' is a keyword of OpenCL C, and cannot be a name",
                 clc_spelled(token));
}

void clt_expected(clt_parser *parser, const char *what) {
    clt_tree *tree = clt_blame(parser, parser->next);
    clt_refuse_keyword_as_name(parser, parser->next);
    if (parser->last + 1 == parser->next)
        clt_refuse_keyword_as_name(parser, parser->last);
    if (clt_at(parser, "^"))
        CLT_FAIL(tree, "blocks are not supported");
    if (clc_kind(parser->next) == CLC_TOKEN_END)
        CLT_FAIL(tree, "expected %s, but the source ends", what);
    CLT_FAIL(tree, "expected %s before '%s'", what, clc_spelled(parser->next));
}

void clt_expect(clt_parser *parser, const char *text) {
    if (clt_accept(parser, text))
        return;
    clt_refuse_keyword_as_name(parser, parser->next);
    if (*text == ';') /* it is missing from the line before */
        CLT_FAIL(clt_blame(parser, parser->last), "expected ';' after '%s'",
                 clc_spelled(parser->last));
    clt_expected(parser, CLT_FORMAT(parser->tree, "'%s'", text));
}

clc_spelling *clt_expect_name(clt_parser *parser) {
    if (!clt_is_name(parser->next))
        clt_expected(parser, "a name");
    return clt_take(parser)->spelling;
}

void clt_skip_bracketed(clt_parser *parser) {
    for (size_t depth = 1; depth; clt_take(parser)) {
        if (clc_kind(parser->next) == CLC_TOKEN_END)
            clt_expected(parser, "a closing bracket");
        depth += clt_at(parser, "(") || clt_at(parser, "{");
        depth -= clt_at(parser, ")") || clt_at(parser, "}");
    }
}
