/* Reads the prototypes of a builtin, when a program first calls it. */
#include "compiler/parse/call.h"
#include "compiler/source/lexer.h"

enum {
    INTEGERS = CLT_KIND_BIT(CLT_HALF) - CLT_KIND_BIT(CLT_CHAR),
    HALVES = CLT_KIND_BIT(CLT_HALF),
    SINGLES = CLT_KIND_BIT(CLT_FLOAT),
    FLOATS = HALVES | SINGLES | CLT_KIND_BIT(CLT_DOUBLE),
    WORDS = CLT_KIND_BIT(CLT_INT) | CLT_KIND_BIT(CLT_UINT),
    LONGS = CLT_KIND_BIT(CLT_LONG) | CLT_KIND_BIT(CLT_ULONG),
};

static const struct {
    const char *name;
    unsigned kinds;
    bool widens_half;
} classes[] = {
    {"float", FLOATS, true},
    {"single", SINGLES, false},
    {"half", HALVES, false},
    {"integer", INTEGERS, false},
    {"narrow", INTEGERS & ~LONGS, false},
    {"ushort", CLT_KIND_BIT(CLT_USHORT), false},
    {"uint", CLT_KIND_BIT(CLT_UINT), false},
    {"word", WORDS, false},
    {"wide", WORDS | LONGS, false},
    {"number", INTEGERS | FLOATS, true},
    {"bits", INTEGERS | FLOATS, false},
    {"swappable", WORDS | LONGS | SINGLES, false},
    {"object", INTEGERS | FLOATS | CLT_KIND_BIT(CLT_BOOL) | CLT_KIND_BIT(CLT_RECORD), false},
};

static const char *const roles[] = {
    [CLT_ITS_LANE] = "its_lane",     [CLT_ITS_INT] = "its_int",
    [CLT_ITS_SIGNED] = "its_signed", [CLT_ITS_UNSIGNED] = "its_unsigned",
    [CLT_ITS_WIDER] = "its_wider",   [CLT_ITS_FLOATING] = "its_floating",
    [CLT_ITS_TRUTH] = "its_truth",   [CLT_ITS_MASK] = "its_mask",
};

typedef struct {
    clt_parser *parser;
    clc_lexer lexer;
    clc_token next;
    clt_prototype *prototype;
} reading;

static clc_spelling *take(reading *state) {
    clc_spelling *taken = state->next.spelling;
    state->next = clc_lex(&state->lexer);
    return taken;
}

static bool accept(reading *state, const char *text) {
    return clc_is(&state->next, text) && take(state);
}

static bool names_class(clt_prototype *prototype, const char *word) {
    const char *name = strchr(word, '_');
    for (size_t i = 0; name && i < CLC_COUNT(classes); i++) {
        if (strcmp(name + 1, classes[i].name) != 0)
            continue;
        prototype->kinds = classes[i].kinds;
        prototype->widens_half = classes[i].widens_half;
        prototype->takes_scalars = !clc_starts_with(word, "vector_");
        prototype->takes_vectors = !clc_starts_with(word, "scalar_");
        return true;
    }
    return false;
}

/* A type of the language's own, whatever the program has made of its name. */
static const clt_type *fixed_type(clt_parser *parser, const clc_spelling *name) {
    clt_tree *tree = parser->tree;
    const clt_symbol *symbol = clt_find_in(parser->language_scope, name, CLT_IS_TYPE);
    const clt_type *type = clt_named_type(tree, name->text, name->length);
    type = type || !symbol ? type : symbol->type;
    if (!type)
        CLT_FAIL(tree, "a builtin's prototype has the unknown type '%s'", name->text);
    return clt_unqualify(tree, type);
}

static clt_pattern read_pattern(reading *state) {
    clt_pattern pattern = {.role = CLT_FIXED};
    static const char qualifiers[] = "const volatile constant read_only write_only __clcuda_atomic";
    for (; clc_has_word(qualifiers, clc_spelled(&state->next)); take(state)) {
        pattern.is_atomic |= clc_is(&state->next, "__clcuda_atomic");
        pattern.is_read |= clc_is(&state->next, "read_only");
        pattern.is_written |= clc_is(&state->next, "write_only");
    }
    const clc_spelling *word = take(state);
    for (clt_role role = CLT_ITS_LANE; role <= CLT_ITS_MASK; role++)
        pattern.role = strcmp(word->text, roles[role]) == 0 ? role : pattern.role;
    if (!pattern.role && names_class(state->prototype, word->text))
        pattern.role = CLT_ITSELF;
    if (!pattern.role)
        pattern.fixed = fixed_type(state->parser, word);
    pattern.is_pointer = accept(state, "*");
    return pattern;
}

/* NULL if it is for a later version of the language. */
static clt_prototype *read_prototype(clt_parser *parser, const char *text) {
    clt_tree *tree = parser->tree;
    clt_prototype *prototype = CLC_NEW(tree->reader, clt_prototype);
    reading state = {parser, clc_lexer_at(tree->reader, text, tree->place), {0}, prototype};
    take(&state);
    const bool is_later = accept(&state, "__opencl2");
    if (is_later && parser->tree->version < 200)
        return NULL;
    prototype->is_extension = is_later || accept(&state, "__extension");
    prototype->builtin.is_lanewise = accept(&state, "__lanewise");
    prototype->builtin.is_launched = accept(&state, "__launched");
    prototype->builtin.is_spaced = accept(&state, "__spaced");
    prototype->builtin.is_masked = accept(&state, "__masked");
    prototype->result = read_pattern(&state);
    prototype->builtin.gives_truth = prototype->result.role == CLT_ITS_TRUTH;
    prototype->builtin.name = take(&state)->text;
    prototype->builtin.symbol = CLT_FORMAT(tree, "cl_%s", prototype->builtin.name);
    while (!accept(&state, ")") && prototype->count < CLT_MAX_BUILTIN_PARAMETERS) {
        take(&state); /* "(" or "," */
        prototype->parameters[prototype->count] = read_pattern(&state);
        prototype->count +=
            clc_kind(&state.next) == CLC_TOKEN_NAME && take(&state); /* "(void)" has no name */
    }
    if (accept(&state, "__asm__") && accept(&state, "("))
        prototype->builtin.symbol = CLT_FORMAT(tree, "%.*s", (int)state.next.spelling->length - 2,
                                               clc_spelled(&state.next) + 1);
    return prototype;
}

const clt_prototype *clt_prototypes_of(clt_parser *parser, clc_spelling *name) {
    clt_name *meaning = clt_meaning(parser, name);
    if (meaning->has_read_prototypes)
        return meaning->prototypes;
    meaning->has_read_prototypes = true;
    const clt_prototype **end = &meaning->prototypes;
    const char *text = NULL;
    for (size_t i = 0; (text = parser->job->prototype_of(name->text, i)) != NULL; i++) {
        clt_prototype *prototype = read_prototype(parser, text);
        if (prototype) {
            *end = prototype;
            end = &prototype->next;
        }
    }
    return meaning->prototypes;
}
