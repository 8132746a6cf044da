/* Declaration specifiers, attributes and declarators: how a type is written. */
#include "translator/translator.h"

/* A spelling's `keyword`. A qualifier is QUALIFIER plus its bits. */
enum { OTHER = 1, STORAGE, WORD, TAG, ATTRIBUTE, TYPE_OF, UNSUPPORTED, QUALIFIER = 128 };

static const struct {
    unsigned char keyword;
    const char *words;
} keywords[] = {
    {OTHER, "if else for while do switch case default break continue return goto sizeof vec_step "
            "__alignof__ __alignof _Alignof asm __asm __asm__ _Static_assert"},
    {STORAGE, "typedef extern static auto register inline __inline __inline__ kernel __kernel"},
    {WORD, "void bool _Bool char short int long float double half signed __signed__ unsigned"},
    {TAG, "struct union enum"},
    {ATTRIBUTE, "__attribute__ __attribute"},
    {TYPE_OF, "__typeof__ __typeof"},
    {UNSUPPORTED, "image1d_t image1d_array_t image1d_buffer_t image2d_array_t image2d_depth_t "
                  "_Atomic _Complex __generic __read_write read_write"},
    {QUALIFIER, "private __private read_only __read_only"},
    {QUALIFIER + CLT_CONST, "const __const"},
    {QUALIFIER + CLT_VOLATILE, "volatile __volatile__"},
    {QUALIFIER + CLT_RESTRICT, "restrict __restrict __restrict__"},
    {QUALIFIER + CLT_WRITE_ONLY, "write_only __write_only"},
    {QUALIFIER + CLT_GLOBAL, "global __global"},
    {QUALIFIER + CLT_LOCAL, "local __local"},
    {QUALIFIER + CLT_CONSTANT, "constant __constant"},
};

void clt_mark_keywords(clt_translator *t) {
    for (size_t i = 0; i < CLC_COUNT(keywords); i++) {
        for (const char *word = keywords[i].words; *word; word += *word == ' ') {
            const size_t length = strcspn(word, " ");
            clc_intern(t->reader, CLC_TOKEN_NAME, word, length)->keyword = keywords[i].keyword;
            word += length;
        }
    }
}

static const clt_type *type_called(clt_translator *t, const clc_spelling *name) {
    if (name->kind != CLC_TOKEN_NAME || name->keyword)
        return NULL;
    if (name->symbol)
        return name->symbol->kind == CLT_IS_TYPE ? name->symbol->value.type : NULL;
    return clt_named_type(t, name->text, name->length);
}

bool clt_starts_type(clt_translator *t, const clc_token *token) {
    return token->spelling->keyword > OTHER || type_called(t, token->spelling);
}

/* ---- Attributes ---- */

static size_t positive_constant(clt_translator *t, const char *what, size_t most) {
    const uint64_t number = clt_integer_constant(t, what).number;
    if (!number || number > most)
        CLT_FAIL(t, "%s must be from 1 to %zu", what, most);
    return number;
}

static void read_attribute(clt_translator *t, clt_attributes *attributes) {
    const char *name = clc_spelled(clt_take(t));
    if (clc_starts_with(name, "__") && strlen(name) > 4)
        name = CLT_FORMAT(t, "%.*s", (int)strlen(name) - 4, name + 2);
    /* These change what the program means, so they cannot be passed over like hints. */
    if (clc_has_word("vector_size ext_vector_type mode cleanup address_space alias", name))
        CLT_FAIL(t, "the attribute %s is not supported", name);
    attributes->is_packed |= strcmp(name, "packed") == 0;
    attributes->is_overloadable |= strcmp(name, "overloadable") == 0;
    const bool is_aligned = strcmp(name, "aligned") == 0;
    const bool is_unroll = strcmp(name, "opencl_unroll_hint") == 0;
    if (!clt_accept(t, "(")) {
        attributes->alignment = is_aligned ? 16 : attributes->alignment;
        attributes->unroll = is_unroll ? SIZE_MAX : attributes->unroll;
        return;
    }
    if (is_aligned) {
        attributes->alignment = positive_constant(t, "an alignment", 1 << 16);
        if (attributes->alignment & (attributes->alignment - 1))
            CLT_FAIL(t, "an alignment must be a power of two");
    } else if (strcmp(name, "clcuda_resident_groups") == 0) {
        attributes->resident_groups = positive_constant(t, "a number of groups", 64);
    } else if (is_unroll) {
        attributes->unroll = positive_constant(t, "an unroll count", INT32_MAX);
    } else if (strcmp(name, "reqd_work_group_size") == 0) {
        for (int d = 0; d < 3; d++) {
            if (d)
                clt_expect(t, ",");
            attributes->required_local[d] = positive_constant(t, "a work-group size", 1 << 20);
        }
    } else {
        if (strcmp(name, "endian") == 0 && !clt_at(t, "host") && !clt_at(t, "device"))
            CLT_FAIL(t, "endian takes host or device");
        clt_skip_bracketed(t);
        return;
    }
    clt_expect(t, ")");
}

void clt_read_attributes(clt_translator *t, clt_attributes *attributes) {
    while (t->next->spelling->keyword == ATTRIBUTE) {
        clt_take(t);
        clt_expect(t, "(");
        clt_expect(t, "(");
        do {
            if (clc_kind(t->next) == CLC_TOKEN_NAME)
                read_attribute(t, attributes);
        } while (clt_accept(t, ","));
        clt_expect(t, ")");
        clt_expect(t, ")");
    }
}

/* ---- Specifiers ---- */

typedef struct {
    const clt_type *named; /* by anything but the words below */
    bool is_signed, is_unsigned, is_short, is_long, is_int;
} type_words;

static bool has_type(const type_words *words) {
    return words->named || words->is_signed || words->is_unsigned || words->is_short ||
           words->is_long || words->is_int;
}

static void name_type(clt_translator *t, type_words *words, const clt_type *type) {
    if (words->named)
        CLT_FAIL(t, "two types in one declaration; a ';' may be missing");
    words->named = type;
}

void clt_note_long_long(clt_translator *t) {
    if (!t->has_advised_of_long_long)
        clc_reader_advise(t->reader, t->last,
                          "OpenCL C reserves long long and its suffix LL; it has 64 bits here, "
                          "and 128 on most OpenCL drivers, so write long or L");
    t->has_advised_of_long_long = true;
}

static void read_word(clt_translator *t, type_words *words) {
    const clc_token *token = clt_take(t);
    const char *text = clc_is(token, "_Bool") ? "bool" : clc_spelled(token);
    if (words->is_long && clc_is(token, "long")) {
        t->has_long_long = true;
        clt_note_long_long(t);
    }
    if (strstr(text, "signed"))
        *(*text == 'u' ? &words->is_unsigned : &words->is_signed) = true;
    else if (clc_has_word("short long int", text))
        *(*text == 's' ? &words->is_short : *text == 'l' ? &words->is_long : &words->is_int) = true;
    else
        name_type(t, words, clt_named_type(t, text, strlen(text)));
}

static const clt_type *combine(clt_translator *t, const type_words *words) {
    const bool sized = words->is_short || words->is_long || words->is_int;
    const bool has_sign = words->is_signed || words->is_unsigned;
    if ((words->named && (sized || (has_sign && words->named != clt_basic(CLT_CHAR)))) ||
        (words->is_short && words->is_long) || (words->is_signed && words->is_unsigned))
        CLT_FAIL(t, "these words do not make a type of OpenCL C");
    if (words->named && !has_sign)
        return words->named;
    const clt_kind kind = words->named      ? CLT_CHAR
                          : words->is_short ? CLT_SHORT
                          : words->is_long  ? CLT_LONG
                                            : CLT_INT;
    return clt_basic(clt_integer_like(kind, words->is_unsigned));
}

static const clt_type *read_type_of(clt_translator *t) {
    clt_take(t);
    clt_expect(t, "(");
    const clt_type *type =
        clt_starts_type(t, t->next) ? clt_read_type_name(t) : clt_expression(t).type;
    clt_expect(t, ")");
    return clt_as_declared(t, type);
}

static void read_storage(clt_translator *t, clt_specifiers *specifiers) {
    const clc_token *token = clt_take(t);
    specifiers->is_typedef |= clc_is(token, "typedef");
    specifiers->is_extern |= clc_is(token, "extern");
    specifiers->is_static |= clc_is(token, "static");
    specifiers->is_kernel |= clc_is(token, "kernel") || clc_is(token, "__kernel");
}

static unsigned read_qualifiers(clt_translator *t, clt_attributes *attributes) {
    unsigned qualifiers = 0;
    for (clt_read_attributes(t, attributes); t->next->spelling->keyword >= QUALIFIER;
         clt_read_attributes(t, attributes))
        qualifiers |= clt_take(t)->spelling->keyword - (unsigned)QUALIFIER;
    return qualifiers;
}

/* C89 lets "int" be left out. An unknown name that a declarator follows is a misspelt type. */
static bool omits_int(clt_translator *t, bool has_specifiers) {
    if (clc_kind(t->next) != CLC_TOKEN_NAME)
        return has_specifiers && clt_at(t, "*");
    if (has_specifiers)
        return clc_has_word("= ; , ( ) [", clc_spelled(t->next + 1));
    return !t->function && clc_is(t->next + 1, "(") && clt_starts_type(t, t->next + 2);
}

clt_specifiers clt_read_specifiers(clt_translator *t) {
    clt_specifiers specifiers = {0};
    type_words words = {0};
    unsigned qualifiers = 0;
    const clc_token *start = t->next;
    clt_descend(t);
    for (;;) {
        qualifiers |= read_qualifiers(t, &specifiers.attributes);
        const clc_spelling *next = t->next->spelling;
        if (next->keyword == STORAGE)
            read_storage(t, &specifiers);
        else if (next->keyword == WORD)
            read_word(t, &words);
        else if (next->keyword == TYPE_OF)
            name_type(t, &words, read_type_of(t));
        else if (next->keyword == TAG && clt_take(t))
            name_type(t, &words,
                      *next->text == 'e' ? clt_read_enum(t)
                                         : clt_read_record(t, *next->text == 'u'));
        else if (next->keyword == UNSUPPORTED)
            CLC_SYNTAX_ERROR(t->reader, t->next, "%s is not supported", next->text);
        else if (!has_type(&words) && (words.named = type_called(t, next)) != NULL)
            clt_take(t);
        else
            break;
    }
    clt_ascend(t);
    if (!has_type(&words) && omits_int(t, t->next != start)) {
        clc_reader_warn(t->reader, t->next, "the type is missing, and is taken to be int");
        words.is_int = true;
    }
    if (!has_type(&words) && clc_kind(t->next) == CLC_TOKEN_NAME)
        CLC_SYNTAX_ERROR(t->reader, t->next, "'%s' is not a type of OpenCL C 1.2",
                         clc_spelled(t->next));
    if (!has_type(&words))
        clt_expected(t, "a type");
    specifiers.type = clt_qualify(t, combine(t, &words), qualifiers);
    return specifiers;
}

/* ---- Declarators ---- */

static clt_fields read_parameters(clt_translator *t) {
    clt_fields parameters = {0};
    if (clt_at(t, "void") && clc_is(t->next + 1, ")"))
        clt_take(t);
    if (clt_accept(t, ")"))
        return parameters;
    do {
        if (clt_accept(t, "..."))
            CLT_FAIL(t, "OpenCL C has no variadic functions");
        clt_specifiers specifiers = clt_read_specifiers(t);
        clt_field parameter = clt_read_declarator(t, specifiers.type, &specifiers.attributes);
        if (parameter.type->kind == CLT_ARRAY)
            parameter.type = clt_derive(t, CLT_POINTER, parameter.type->of);
        if (parameter.type->kind == CLT_FUNCTION)
            CLT_FAIL(t, "OpenCL C has no function pointers");
        CLC_PUSH(t->reader, parameters, parameter);
    } while (clt_accept(t, ","));
    clt_expect(t, ")");
    return parameters;
}

static const clt_type *read_suffixes(clt_translator *t, const clt_type *type) {
    clt_descend(t);
    if (clt_accept(t, "[")) {
        while (t->next->spelling->keyword >= QUALIFIER || clt_at(t, "static"))
            clt_take(t);
        const bool is_open = clt_at(t, "]");
        const uint64_t count = is_open ? 0 : clt_integer_constant(t, "the size of an array").number;
        if (count > INT64_MAX)
            CLT_FAIL(t, "the size of an array is negative");
        clt_expect(t, "]");
        const clt_type *element = read_suffixes(t, type);
        type = count || is_open ? clt_array(t, element, count) : clt_zero_length_array(t, element);
    } else if (clt_accept(t, "(")) {
        if (type->kind == CLT_ARRAY)
            CLT_FAIL(t, "a function cannot return an array");
        clt_type *function = clt_derive(t, CLT_FUNCTION, clt_unqualify(t, type));
        function->parameters = read_parameters(t);
        type = function;
    }
    clt_ascend(t);
    return type;
}

clt_field clt_read_declarator(clt_translator *t, const clt_type *base, clt_attributes *attributes) {
    clt_read_attributes(t, attributes);
    while (clt_accept(t, "*"))
        base = clt_qualify(t, clt_derive(t, CLT_POINTER, base), read_qualifiers(t, attributes));
    clt_field field = {0};
    if (clt_at(t, "(") && !clc_is(t->next + 1, ")") && !clt_starts_type(t, t->next + 1)) {
        /* In "(*p)[4]" what follows the parentheses applies first, so they are read last. */
        const clc_token *inside = clt_take(t) + 1;
        clt_skip_bracketed(t);
        base = read_suffixes(t, base);
        const clc_token *end = t->next;
        t->next = inside;
        clt_descend(t);
        field = clt_read_declarator(t, base, attributes);
        clt_ascend(t);
        clt_expect(t, ")");
        t->next = end;
    } else {
        if (clc_kind(t->next) == CLC_TOKEN_NAME && !t->next->spelling->keyword)
            field.name = clt_take(t)->spelling;
        field.type = read_suffixes(t, base);
    }
    clt_read_attributes(t, attributes);
    return field;
}

const clt_type *clt_read_type_name(clt_translator *t) {
    clt_specifiers specifiers = clt_read_specifiers(t);
    const clt_field field = clt_read_declarator(t, specifiers.type, &specifiers.attributes);
    if (field.name)
        CLT_FAIL(t, "unexpected '%s' in a type", field.name->text);
    return field.type;
}
