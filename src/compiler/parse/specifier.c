/* The words that start a declaration: its storage, qualifiers and base type. */
#include "compiler/parse/cxx.h"

static const clt_type *type_called(clt_parser *parser, const clc_token *name) {
    if (!clt_is_name(name))
        return NULL;
    const clt_symbol *symbol = clt_symbol_of(parser, name->spelling);
    if (symbol)
        return symbol->kind == CLT_IS_TYPE ? symbol->type : NULL;
    return clt_named_type(parser->tree, clc_spelled(name), name->spelling->length);
}

bool clt_starts_type(clt_parser *parser, const clc_token *token) {
    if (parser->cxx)
        return clt_starts_cxx_type(parser, token);
    return clt_keyword_of(token) >= CLT_STORAGE_KEYWORD || type_called(parser, token);
}

typedef struct {
    const clt_type *named; /* by anything but the words below */
    bool is_signed, is_unsigned, is_short, is_long, is_long_long, is_int;
} type_words;

static bool has_type(const type_words *words) {
    return words->named || words->is_signed || words->is_unsigned || words->is_short ||
           words->is_long || words->is_int;
}

static void name_type(clt_parser *parser, type_words *words, const clt_type *type) {
    if (words->named) {
        clt_refuse_keyword_as_name(parser, parser->last);
        CLT_FAIL(parser->tree, "two types in one declaration; a ';' may be missing");
    }
    words->named = type;
}

void clt_note_long_long(clt_parser *parser) {
    if (!parser->has_advised_of_long_long && !parser->cxx)
        clc_reader_remark(parser->tree->reader, parser->tree->place, CLC_ADVICE,
                          "OpenCL C reserves long long and its suffix LL; it has 64 bits here, "
                          "and 128 on most OpenCL drivers, so write long or L");
    parser->has_advised_of_long_long = true;
}

static void read_word(clt_parser *parser, type_words *words) {
    const clc_token *token = clt_take(parser);
    const char *text = clc_is(token, "_Bool") ? "bool" : clc_spelled(token);
    if (words->is_long && clc_is(token, "long")) {
        words->is_long_long = true;
        parser->has_long_long = !parser->cxx;
        clt_note_long_long(parser);
    }
    if (strstr(text, "signed"))
        *(*text == 'u' ? &words->is_unsigned : &words->is_signed) = true;
    else if (clc_has_word("short long int", text))
        *(*text == 's' ? &words->is_short : *text == 'l' ? &words->is_long : &words->is_int) = true;
    else if (clc_is(token, "auto"))
        name_type(parser, words, clt_auto_type());
    else
        name_type(parser, words, clt_named_type(parser->tree, text, strlen(text)));
}

static const clt_type *combine(clt_parser *parser, const type_words *words) {
    const bool sized = words->is_short || words->is_long || words->is_int;
    const bool has_sign = words->is_signed || words->is_unsigned;
    if ((words->named && (sized || (has_sign && words->named != clt_basic(CLT_CHAR)))) ||
        (words->is_short && words->is_long) || (words->is_signed && words->is_unsigned)) {
        clt_refuse_keyword_as_name(parser, parser->last);
        if (parser->cxx && words->named == clt_basic(CLT_DOUBLE))
            clt_refuse_cxx(parser, "long double");
        CLT_FAIL(parser->tree, "these words do not make a type%s",
                 parser->cxx ? "" : " of OpenCL C");
    }
    if (words->named && !has_sign)
        return words->named;
    const clt_kind kind = words->named      ? CLT_CHAR
                          : words->is_short ? CLT_SHORT
                          : words->is_long  ? CLT_LONG
                                            : CLT_INT;
    const bool has_twin =
        parser->cxx && (words->is_long_long || (words->named && words->is_signed));
    return (has_twin ? clt_twin_type : clt_basic)(clt_integer_like(kind, words->is_unsigned));
}

static const clt_type *read_type_of(clt_parser *parser) {
    if (clt_at(parser, "decltype") || clt_at(parser, "typename"))
        return clt_accept_cxx_type(parser);
    clt_take(parser);
    clt_expect(parser, "(");
    const clt_type *type = clt_starts_type(parser, parser->next)
                               ? clt_read_type_name(parser)
                               : clt_read_unevaluated(parser, clt_read_expression)->type;
    clt_expect(parser, ")");
    return clt_without(parser->tree, clt_as_declared(parser->tree, type),
                       (parser->cxx ? CLT_SPACES : CLT_GENERIC) | CLT_SAID_PRIVATE);
}

static const clt_type *read_tagged(clt_parser *parser) {
    const clc_token *keyword = clt_take(parser);
    if (clc_is(keyword, "enum"))
        return (parser->cxx ? clt_read_cxx_enum : clt_read_enum)(parser);
    return (parser->cxx ? clt_read_class : clt_read_record)(parser, clc_is(keyword, "union"));
}

static void read_storage(clt_parser *parser, clt_specifiers *specifiers) {
    const clc_token *token = clt_take(parser);
    specifiers->is_typedef |= clc_is(token, "typedef");
    specifiers->is_extern |= clc_is(token, "extern");
    specifiers->is_static |= clc_is(token, "static");
    specifiers->is_inline |= strstr(clc_spelled(token), "inline") != NULL;
    specifiers->is_kernel |= clc_is(token, "kernel") || clc_is(token, "__kernel");
    if (parser->cxx)
        clt_note_cuda_specifier(token, specifiers);
}

unsigned clt_read_qualifiers(clt_parser *parser, clt_attributes *attributes) {
    unsigned qualifiers = 0;
    for (clt_read_attributes(parser, attributes);
         clt_keyword_of(parser->next) == CLT_QUALIFIER_KEYWORD;
         clt_read_attributes(parser, attributes)) {
        qualifiers |= clt_qualifier_of(clt_take(parser));
        if ((qualifiers & (CLT_GENERIC | CLT_READ_WRITE)) && parser->tree->version < 200)
            CLT_FAIL(parser->tree, "%s needs -cl-std=CL2.0", clc_spelled(parser->last));
    }
    return qualifiers;
}

/* C89 lets "int" be left out. An unknown name that a declarator follows is a misspelt type. */
static bool omits_int(clt_parser *parser, bool has_specifiers) {
    const clc_token *next = parser->next;
    if (parser->cxx)
        return false;
    if (!clt_is_name(next))
        return has_specifiers && clc_is(next, "*");
    if (has_specifiers)
        return clc_has_word("= ; , ( ) [", clc_spelled(next + 1));
    return !parser->tree->function && clc_is(next + 1, "(") && clt_starts_type(parser, next + 2);
}

static const clt_type *accept_named_type(clt_parser *parser) {
    if (parser->cxx)
        return clt_accept_cxx_type(parser);
    const clt_type *type = type_called(parser, parser->next);
    return type && clt_take(parser) ? type : NULL;
}

/* False if the next token is no specifier. */
static bool read_specifier(clt_parser *parser, clt_specifiers *specifiers, type_words *words) {
    const clc_token *first = parser->next;
    switch (clt_keyword_of(first)) {
    case CLT_STORAGE_KEYWORD: read_storage(parser, specifiers); return true;
    case CLT_TYPE_KEYWORD: read_word(parser, words); return true;
    case CLT_TYPE_OF_KEYWORD: name_type(parser, words, read_type_of(parser)); return true;
    case CLT_TAG_KEYWORD:
        specifiers->type_word = first;
        name_type(parser, words, read_tagged(parser));
        return true;
    case CLT_UNSUPPORTED_KEYWORD:
        if (parser->cxx)
            clt_expected(parser, "a type");
        clt_take(parser);
        CLT_FAIL(parser->tree, "%s is not supported", clc_spelled(parser->last));
    default:
        if (clt_accept(parser, "__extension__"))
            return true;
        if (has_type(words) || (words->named = accept_named_type(parser)) == NULL)
            return false;
        specifiers->type_word = first;
        return true;
    }
}

clt_specifiers clt_read_specifiers(clt_parser *parser) {
    clt_specifiers specifiers = {0};
    type_words words = {0};
    unsigned qualifiers = 0;
    const clc_token *start = parser->next;
    clt_descend(parser);
    do
        qualifiers |= clt_read_qualifiers(parser, &specifiers.attributes);
    while (read_specifier(parser, &specifiers, &words));
    clt_ascend(parser);
    if (!has_type(&words) && omits_int(parser, parser->next != start)) {
        CLT_WARN(clt_blame(parser, parser->next), "the type is missing, and is taken to be int");
        words.is_int = true;
    }
    if (!has_type(&words) && parser->cxx) {
        clt_expect_special_member(parser);
        words.named = clt_basic(CLT_VOID);
    }
    if (!has_type(&words) && clt_is_name(parser->next))
        clt_refuse_unknown(parser, parser->next, "is not a type");
    if (!has_type(&words))
        clt_expected(parser, "a type");
    const clt_type *type = combine(parser, &words);
    type = type->reference ? type : clt_qualify(parser->tree, type, qualifiers);
    specifiers.type = clt_apply_lanes(parser, type, &specifiers.attributes);
    return specifiers;
}
