/* Keywords, and the tokens that must come next. */
#include "compiler/parse/parser.h"

/* A spelling's `keyword` is its row. */
static const struct {
    clt_keyword kind;
    unsigned qualifier;
    const char *common, *opencl, *opencl_2_0, *cuda;
} keywords[] = {
    {CLT_NO_KEYWORD, 0, "", "", "", ""},
    {CLT_OTHER_KEYWORD, 0,
     "if else for while do switch case default break continue return goto _Static_assert "
     "__extension__",
     "", "",
     "static_assert namespace using template operator this public protected private noexcept "
     "static_cast reinterpret_cast const_cast true false nullptr"},
    {CLT_ASSEMBLY_KEYWORD, 0, "asm __asm __asm__", "", "", ""},
    {CLT_MEASURE_KEYWORD, 0, "sizeof __alignof__ __alignof _Alignof", "vec_step", "", "alignof"},
    {CLT_STORAGE_KEYWORD, 0, "typedef extern static register inline __inline __inline__ _Noreturn",
     "auto kernel __kernel", "",
     "constexpr explicit friend mutable __global__ __device__ __host__ __shared__ __constant__ "
     "__managed__ __forceinline__ __noinline__ __grid_constant__"},
    {CLT_TYPE_KEYWORD, 0,
     "void bool _Bool char short int long float double signed __signed __signed__ unsigned", "half",
     "", "auto"},
    {CLT_TAG_KEYWORD, 0, "struct union enum", "", "", "class"},
    {CLT_ATTRIBUTE_KEYWORD, 0, "__attribute__ __attribute _Alignas", "", "",
     "alignas __align__ __launch_bounds__ __maxnreg__"},
    {CLT_TYPE_OF_KEYWORD, 0, "__typeof__ __typeof", "", "", "decltype typename"},
    {CLT_UNSUPPORTED_KEYWORD, 0, "_Atomic _Complex __auto_type __int128 __label__",
     "image2d_depth_t", "pipe",
     "virtual new delete throw try catch typeid dynamic_cast thread_local wchar_t char16_t "
     "char32_t"},
    {CLT_QUALIFIER_KEYWORD, 0, "", "read_only __read_only", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_CONST, "const __const __const__", "", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_VOLATILE, "volatile __volatile __volatile__", "", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_RESTRICT, "__restrict __restrict__", "restrict", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_ATOMIC, "__clcuda_atomic", "", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_WRITE_ONLY, "", "write_only __write_only", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_READ_WRITE, "", "read_write __read_write", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_SAID_PRIVATE, "", "private __private", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_GLOBAL, "", "global __global", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_LOCAL, "", "local __local", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_CONSTANT, "", "constant __constant", "", ""},
    {CLT_QUALIFIER_KEYWORD, CLT_GENERIC, "", "__generic", "generic", ""},
};

static void mark(clc_reader *reader, const char *words, size_t row) {
    for (const char *word = words; *word; word += *word == ' ') {
        const size_t length = strcspn(word, " ");
        clc_intern(reader, CLC_TOKEN_NAME, word, length)->keyword = (unsigned char)row;
        word += length;
    }
}

void clt_mark_keywords(clt_parser *parser) {
    clc_reader *reader = parser->tree->reader;
    /* A unit of OpenCL C may have come before. */
    for (size_t row = 0; parser->cxx && row < CLC_COUNT(keywords); row++) {
        mark(reader, keywords[row].opencl, 0);
        mark(reader, keywords[row].opencl_2_0, 0);
    }
    for (size_t row = 0; row < CLC_COUNT(keywords); row++) {
        mark(reader, keywords[row].common, row);
        mark(reader, parser->cxx ? keywords[row].cuda : keywords[row].opencl, row);
        if (!parser->cxx && parser->tree->version >= 200)
            mark(reader, keywords[row].opencl_2_0, row);
    }
}

clt_keyword clt_keyword_of(const clc_token *token) {
    return keywords[token->spelling->keyword].kind;
}

unsigned clt_qualifier_of(const clc_token *token) {
    return keywords[token->spelling->keyword].qualifier;
}

void clt_refuse_keyword_as_name(clt_parser *parser, const clc_token *token) {
    if (!parser->cxx && token->spelling->keyword &&
        clc_has_word("kernel global local constant private generic half pipe",
                     clc_spelled(token)) &&
        clc_has_word("= , ; ) [", clc_spelled(token + 1)))
        CLT_FAIL(clt_blame(parser, token), "'%s' is a keyword of OpenCL C, and cannot be a name",
                 clc_spelled(token));
}

void clt_refuse_cxx(clt_parser *parser, const char *what) {
    parser->tree->reader->is_probing = false;
    CLT_FAIL(parser->tree, "%s is " CLT_OUTSIDE_SUBSET, what);
}

void clt_expected(clt_parser *parser, const char *what) {
    clt_tree *tree = clt_blame(parser, parser->next);
    if (parser->cxx && clt_keyword_of(parser->next) == CLT_UNSUPPORTED_KEYWORD)
        clt_refuse_cxx(parser, CLT_FORMAT(tree, "'%s'", clc_spelled(parser->next)));
    if (parser->cxx && clt_at(parser, "..."))
        clt_refuse_cxx(parser, "a variadic template or function");
    clt_refuse_keyword_as_name(parser, parser->next);
    if (parser->last + 1 == parser->next)
        clt_refuse_keyword_as_name(parser, parser->last);
    if (!parser->cxx && clt_at(parser, "^"))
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
    const clc_token *opening = parser->last;
    /* Between braces only braces count, so that a missing ")" is found where it is missing. */
    size_t braces = clc_is(opening, "{");
    size_t parentheses = !braces;
    while (braces || parentheses) {
        if (clc_kind(parser->next) == CLC_TOKEN_END && clc_is(opening, "{"))
            CLT_FAIL(clt_blame(parser, opening), "this '{' is never closed");
        if (clc_kind(parser->next) == CLC_TOKEN_END || (!braces && clt_at(parser, "}")))
            clt_expected(parser, "a closing bracket");
        const clc_token *token = clt_take(parser);
        braces = braces + clc_is(token, "{") - clc_is(token, "}");
        if (!braces && parentheses)
            parentheses = parentheses + clc_is(token, "(") - clc_is(token, ")");
    }
}
