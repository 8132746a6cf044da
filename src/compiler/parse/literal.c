/* Numbers and strings. */
#include "compiler/source/literal.h"
#include "base/real.h"
#include "compiler/parse/cxx.h"

#include <float.h>

/* Where the suffix starts; NULL if the literal is malformed. */
static const char *end_of_digits(const char *text) {
    const bool hexadecimal = (text[1] | 0x20) == 'x';
    const char *digits = hexadecimal ? "0123456789abcdefABCDEF" : "0123456789";
    const char *end = text + (hexadecimal ? 2 : 0);
    size_t count = strspn(end, digits);
    end += count;
    if (*end == '.') {
        count += strspn(end + 1, digits);
        end += 1 + strspn(end + 1, digits);
    }
    size_t exponent = !hexadecimal;
    if ((*end | 0x20) == (hexadecimal ? 'p' : 'e')) {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += exponent = strspn(end, "0123456789");
    }
    return count && exponent && (!*end || (!end[1] && strchr("fFlLhH", *end))) ? end : NULL;
}

static clt_node *floating_literal(clt_parser *parser, const char *text) {
    clt_tree *tree = parser->tree;
    const char *end = end_of_digits(text);
    if (!end)
        CLT_FAIL(tree, "'%s' is not a valid number", text);
    const char *digits = clc_reader_need(
        tree->reader, clc_arena_copy(&tree->reader->arena, text, (size_t)(end - text)));
    if ((*end | 0x20) == 'h') {
        clt_require_half(parser);
        return clt_floating(tree, CLT_HALF, clt_read_digits(tree, digits, CLT_DOUBLE));
    }
    const bool is_single = (*end | 0x20) == 'f' || parser->job->has_float_constants;
    const clt_kind kind = is_single ? CLT_FLOAT : CLT_DOUBLE;
    /* NVRTC refuses digits that are out of range. Short ones with no exponent never are. */
    if (end - text > FLT_MAX_10_EXP || strpbrk(digits, "eEpP")) {
        const double value = clt_read_digits(tree, digits, kind);
        if (!clc_is_finite(value) || value == 0)
            return clt_floating(tree, kind, value);
    }
    clt_node *node = clt_new_node(tree, CLT_DIGITS, clt_basic(kind), NULL, 0);
    node->bytes = digits;
    return node;
}

/* As in C++'s 1'000. */
static const clc_token *without_separators(clc_reader *reader, const clc_token *number) {
    if (!strchr(clc_spelled(number), '\''))
        return number;
    char *digits = CLC_NEW_ARRAY(reader, char, number->spelling->length);
    size_t count = 0;
    for (const char *at = clc_spelled(number); *at; at++)
        if (*at != '\'')
            digits[count++] = *at;
    clc_token *plain = CLC_NEW(reader, clc_token);
    *plain = *number;
    plain->spelling = clc_intern(reader, CLC_TOKEN_NUMBER, digits, count);
    return plain;
}

clt_node *clt_read_number(clt_parser *parser) {
    const clc_token *token = without_separators(parser->tree->reader, clt_take(parser));
    if (clc_is_floating_literal(token))
        return floating_literal(parser, clc_spelled(token));
    const clc_integer_literal literal = clc_read_integer(parser->tree->reader, token);
    if (literal.is_long_long)
        clt_note_long_long(parser);
    clt_kind kind = literal.is_long ? CLT_LONG : CLT_INT;
    for (; kind < CLT_ULONG; kind++) {
        const bool allowed = clt_is_unsigned(kind) ? literal.is_unsigned || !literal.is_decimal
                                                   : !literal.is_unsigned;
        if (allowed && clt_wrap(kind, literal.value) == literal.value && literal.value <= INT64_MAX)
            break;
    }
    clt_node *number = clt_integer(parser->tree, kind, literal.value);
    if (parser->cxx && literal.is_long_long)
        number->type = clt_twin_type(kind);
    return number;
}

clt_node *clt_read_strings(clt_parser *parser) {
    clc_reader *reader = parser->tree->reader;
    if (clc_kind(parser->next) != CLC_TOKEN_STRING)
        clt_expected(parser, "a string");
    size_t room = 1;
    for (const clc_token *token = parser->next; clc_kind(token) == CLC_TOKEN_STRING; token++)
        room += token->spelling->length;
    char *bytes = CLC_NEW_ARRAY(reader, char, room);
    size_t length = 0;
    while (clc_kind(parser->next) == CLC_TOKEN_STRING) {
        if (*clc_spelled(parser->next) == 'L')
            CLT_FAIL(clt_blame(parser, parser->next), "wide strings are not supported");
        if (*clc_spelled(parser->next) != '"' && clt_take(parser))
            clt_refuse_cxx(parser, "a raw string");
        size_t added = 0;
        const char *part = clc_read_string(reader, clt_take(parser), &added);
        memcpy(bytes + length, part, added);
        length += added;
    }
    return clt_string(parser->tree, bytes, length);
}
