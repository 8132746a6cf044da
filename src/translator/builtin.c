/* Calls of builtins, checked against the signatures in the device library.
 *
 * SIGNATURES is one or more of "HOW CLASS RESULT(PARAMETER,...)", separated by "|".
 *   HOW    each    the C++ function takes scalars, and is applied to every lane
 *          whole   it takes the arguments as they are
 *          launch  likewise, after the hidden launch description
 *          spaced  likewise, after whether the first one points to local memory
 *   CLASS  what the generic type G may be: a word from `classes` below
 *   types  a type's name, or one of these, and after "*" a pointer to it:
 *          G  the generic type; a scalar may stand in for a vector
 *          S  one lane of G            I  int, in as many lanes as G
 *          U  G made unsigned          W  G with lanes twice as wide
 *          F  the floating type of G's size
 *          R  a truth value: int 1 for a scalar, and -1 in each lane of a vector
 *          M  any integers of G's size and number of lanes */
#include "translator/translator.h"

#define BIT(kind) (1U << (kind))
enum {
    INTEGERS = BIT(CLT_HALF) - BIT(CLT_CHAR),
    FLOATS = BIT(CLT_FLOAT) | BIT(CLT_DOUBLE),
    WORDS = BIT(CLT_INT) | BIT(CLT_UINT),
    LONGS = BIT(CLT_LONG) | BIT(CLT_ULONG),
    VECTORS = BIT(CLT_VECTOR),
    MAX_PARAMETERS = 6
};

static const struct {
    const char *name;
    unsigned kinds;
} classes[] = {
    {"-", 0},
    {"float", FLOATS | VECTORS},
    {"single", BIT(CLT_FLOAT) | VECTORS},
    {"integer", INTEGERS | VECTORS},
    {"narrow", (INTEGERS & ~LONGS) | VECTORS},
    {"word", WORDS | VECTORS},
    {"wide", WORDS | LONGS | VECTORS},
    {"number", INTEGERS | FLOATS | VECTORS},
    {"atomic", WORDS | LONGS},
    {"swappable", WORDS | LONGS | BIT(CLT_FLOAT)},
    {"object", INTEGERS | FLOATS | VECTORS | BIT(CLT_BOOL) | BIT(CLT_HALF) | BIT(CLT_RECORD)},
};

typedef struct {
    char how;
    unsigned kinds;
    const char *result, *parameters[MAX_PARAMETERS];
    size_t count;
} signature;

static const char *next_word(clt_translator *t, const char **at) {
    *at += strspn(*at, " (,");
    const size_t length = strcspn(*at, " (,)");
    *at += length;
    return clc_intern(t->reader, CLC_TOKEN_OTHER, *at - length, length)->text;
}

/* Moves `*at` to the next signature, or to NULL after the last. */
static signature read_signature(clt_translator *t, const char **at) {
    signature s = {.how = *next_word(t, at)};
    const char *class_name = next_word(t, at);
    for (size_t i = 0; i < CLC_COUNT(classes); i++)
        s.kinds = strcmp(classes[i].name, class_name) == 0 ? classes[i].kinds : s.kinds;
    s.result = next_word(t, at);
    for (const char *word; s.count < MAX_PARAMETERS && *(word = next_word(t, at));)
        s.parameters[s.count++] = word;
    *at = clc_starts_with(*at, ") |") ? *at + 3 : NULL;
    return s;
}

/* Where an argument is too wide for every overload, as a size_t for mad24, the others decide. */
static const clt_type *deduce_from_fitting(const signature *s, clt_values args) {
    clt_kind common = CLT_VOID;
    for (size_t i = 0; i < s->count; i++) {
        if (strcmp(s->parameters[i], "G") != 0)
            continue;
        const clt_kind kind = args.items[i].type->kind;
        if (clt_is_integer(kind) && (s->kinds & BIT(clt_common_kind(kind, kind))))
            common = clt_common_kind(common, kind);
    }
    return common ? clt_basic(common) : NULL;
}

/* Real compilers call mixed scalars ambiguous. These take C's usual conversions. */
static const clt_type *deduce(clt_translator *t, const signature *s, clt_values args) {
    const clt_type *generic = NULL;
    for (size_t i = 0; i < s->count; i++) {
        const clt_type *type = args.items[i].type;
        if (type->kind == CLT_POINTER && strcmp(s->parameters[i], "*G") == 0)
            return clt_unqualify(t, type->of);
        if (strcmp(s->parameters[i], "G") != 0 || (generic && generic->kind == CLT_VECTOR))
            continue;
        const bool mixed = generic && generic->kind != type->kind &&
                           clt_is_arithmetic(generic->kind) && clt_is_arithmetic(type->kind);
        generic = mixed ? clt_basic(clt_common_kind(generic->kind, type->kind)) : type;
    }
    if (!generic || !clt_is_arithmetic(generic->kind) || (s->kinds & BIT(generic->kind)))
        return generic;
    if (generic->kind < CLT_INT && (s->kinds & BIT(CLT_INT)))
        return clt_basic(CLT_INT);
    return s->kinds & BIT(CLT_FLOAT) ? clt_basic(CLT_FLOAT) : deduce_from_fitting(s, args);
}

static const clt_type *resolve(clt_translator *t, const char *word, const clt_type *generic) {
    if (*word == '*')
        return clt_derive(t, CLT_POINTER, resolve(t, word + 1, generic));
    if (word[1])
        return clt_named_type(t, word, strlen(word));
    const clt_kind lane = clt_lane(generic);
    const size_t lanes = clt_lanes(generic);
    switch (*word) {
    case 'S': return clt_basic(lane);
    case 'I': return clt_vector(t, CLT_INT, lanes);
    case 'U':
    case 'M': return clt_vector(t, clt_integer_like(lane, true), lanes);
    case 'W': return clt_vector(t, (clt_kind)(lane + 2), lanes);
    case 'F': return clt_vector(t, clt_scalar_size(lane) == 4 ? CLT_FLOAT : CLT_DOUBLE, lanes);
    case 'R': return clt_vector(t, lanes == 1 ? CLT_INT : clt_integer_like(lane, false), lanes);
    default: return generic;
    }
}

/* What the argument is converted to, or NULL if it does not fit. */
static const clt_type *fit(clt_translator *t, const char *word, const clt_type *generic,
                           const clt_value *arg) {
    const clt_type *wanted = resolve(t, word, generic);
    const clt_type *given = arg->type;
    if (*word == '*') {
        const bool fits = given->kind == CLT_POINTER && clt_same_type(given->of, wanted->of);
        return fits ? clt_derive(t, CLT_POINTER,
                                 clt_qualify(t, wanted->of, given->of->qualifiers & CLT_SPACES))
                    : NULL;
    }
    if (*word == 'M') {
        const bool fits = clt_is_integer(clt_lane(given)) && clt_lanes(given) == clt_lanes(wanted);
        return fits && (given->kind != CLT_VECTOR || clt_size(t, given) == clt_size(t, wanted))
                   ? given
                   : NULL;
    }
    /* Coordinates of images are never widened, or a float would pass for an int2. */
    if (word[1] && wanted->kind == CLT_VECTOR && given->kind != CLT_VECTOR &&
        clt_lanes(wanted) != 4)
        return NULL;
    return clt_converts(arg, wanted) ? wanted : NULL;
}

static void check_image_access(clt_translator *t, const char *name, const clt_value *first) {
    const bool writes = clc_starts_with(name, "write_image");
    if ((writes || clc_starts_with(name, "read_image")) &&
        writes != !!(first->type->qualifiers & CLT_WRITE_ONLY))
        CLT_FAIL(t, "'%s' needs a %s image", name, writes ? "write_only" : "read_only");
}

/* Gives the parameters' types, and returns the generic one; NULL if the arguments do not fit. */
static const clt_type *match(clt_translator *t, const signature *s, clt_values args,
                             const clt_type **types) {
    if (s->count != args.count)
        return NULL;
    const clt_type *generic = s->kinds ? deduce(t, s, args) : clt_basic(CLT_INT);
    if (!generic || (s->kinds && (~s->kinds & (BIT(generic->kind) | BIT(clt_lane(generic))))))
        return NULL;
    for (size_t i = 0; i < s->count; i++) {
        types[i] = fit(t, s->parameters[i], generic, &args.items[i]);
        if (!types[i])
            return NULL;
    }
    return generic;
}

bool clt_is_builtin(clt_translator *t, const clc_spelling *name, const clt_fields *parameters) {
    if (parameters->count > MAX_PARAMETERS)
        return false;
    clt_value values[MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < parameters->count; i++)
        values[i].type = clt_unqualify(t, parameters->items[i].type);
    for (const char *at = clt_library_signatures(t, name); at;) {
        const signature s = read_signature(t, &at);
        const clt_type *types[MAX_PARAMETERS];
        bool is_same = match(t, &s, (clt_values){values, parameters->count}, types) != NULL;
        for (size_t i = 0; is_same && i < s.count; i++)
            is_same = clt_same_type(types[i], values[i].type);
        if (is_same)
            return true;
    }
    return false;
}

static bool try_signature(clt_translator *t, const signature *s, const char *name,
                          const clt_function *rival, clt_values args, clt_value *result) {
    const clt_type *types[MAX_PARAMETERS];
    const clt_type *generic = match(t, s, args, types);
    if (!generic)
        return false;
    size_t distances[MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < s->count; i++) {
        /* Builtins such as min and clamp have overloads with a scalar for a vector. */
        const bool is_lane = types[i]->kind == CLT_VECTOR && args.items[i].type->kind != CLT_VECTOR;
        const clt_type *declared = is_lane ? types[i]->of : types[i];
        distances[i] = clt_distance(&args.items[i],
                                    declared->kind == CLT_BOOL ? clt_basic(CLT_INT) : declared);
    }
    if (!clt_fits_better(distances, rival, args))
        return false;
    const char *slots = s->how == 'l' ? "launch" : "";
    if (s->how == 's' && s->count)
        slots = types[0]->of->qualifiers & CLT_LOCAL ? "true" : "false";
    for (size_t i = 0; i < s->count; i++) {
        /* The cast also settles C++'s overloads, where a comparison would be a bool. */
        const bool is_number = clt_is_arithmetic(types[i]->kind);
        args.items[i] = clt_convert(t, args.items[i], types[i], name);
        slots = CLT_FORMAT(t, is_number ? "%s%s(%s)($)" : "%s%s$", slots, *slots ? ", " : "",
                           clt_spell(t, types[i]));
    }
    if (args.count)
        check_image_access(t, name, args.items);
    clt_use(t, name);
    const clt_type *type = resolve(t, s->result, generic);
    const bool negate = *s->result == 'R' && type->kind == CLT_VECTOR;
    const bool by_top_bit =
        s->count && *s->parameters[s->count - 1] == 'M' && type->kind == CLT_VECTOR;
    const char *pattern =
        CLT_FORMAT(t, "%scl_%s%s(%s)", negate ? "-" : "", name, by_top_bit ? "_lane" : "", slots);
    if (s->how == 'e') {
        *result = clt_lanewise(t, name, type, args.items, args.count, pattern, false);
    } else {
        *result =
            clt_lanewise(t, name, clt_basic(CLT_VOID), args.items, args.count, pattern, false);
        result->type = type;
    }
    return true;
}

clt_outcome clt_call_builtin(clt_translator *t, const clc_spelling *name, const clt_function *rival,
                             clt_values args, clt_value *result) {
    const char *at = clt_library_signatures(t, name);
    if (!at)
        return clt_call_named_builtin(t, name->text, rival, args, result);
    while (at) {
        const signature s = read_signature(t, &at);
        if (try_signature(t, &s, name->text, rival, args, result))
            return CLT_CALLED;
    }
    return CLT_WRONG_ARGUMENTS;
}
