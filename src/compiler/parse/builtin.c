/* Calls of builtins, checked against their prototypes. */
#include "compiler/parse/call.h"

static bool allows(const clt_prototype *prototype, clt_kind kind) {
    return prototype->kinds & CLT_KIND_BIT(kind);
}

static bool is_generic_value(const clt_pattern *pattern) {
    return pattern->role == CLT_ITSELF && !pattern->is_pointer;
}

/* Where an argument suits no overload, as a size_t for mad24, the others decide. */
static const clt_type *deduce_from_fitting(const clt_prototype *prototype, clt_nodes arguments) {
    clt_kind common = CLT_VOID;
    for (size_t i = 0; i < prototype->count; i++) {
        const clt_kind kind = arguments.items[i]->type->kind;
        if (!is_generic_value(&prototype->parameters[i]) || !clt_is_integer(kind))
            continue;
        if (allows(prototype, kind) && (!common || common == kind))
            common = kind;
        else if (allows(prototype, clt_common_kind(kind, kind)))
            common = clt_common_kind(common, kind);
    }
    return common ? clt_basic(common) : NULL;
}

/* Real compilers call mixed scalars ambiguous. These take C's usual conversions. */
static const clt_type *deduce(clt_tree *tree, const clt_prototype *prototype, clt_nodes arguments) {
    const clt_type *generic = NULL;
    for (size_t i = 0; i < prototype->count; i++) {
        const clt_pattern *pattern = &prototype->parameters[i];
        const clt_type *type = arguments.items[i]->type;
        const bool has_pointee = type->kind == CLT_POINTER && type->of->kind != CLT_VOID;
        if (pattern->role == CLT_ITSELF && pattern->is_pointer && has_pointee)
            return clt_unqualify(tree, type->of);
        if (!is_generic_value(pattern) || (generic && generic->kind == CLT_VECTOR))
            continue;
        const bool is_mixed = generic && generic->kind != type->kind &&
                              clt_is_arithmetic(generic->kind) && clt_is_arithmetic(type->kind);
        generic = is_mixed ? clt_basic(clt_common_kind(generic->kind, type->kind)) : type;
    }
    if (!generic || !clt_is_arithmetic(generic->kind) || allows(prototype, generic->kind))
        return generic;
    if (clt_is_integer(generic->kind) && prototype->kinds == CLT_KIND_BIT(CLT_UINT))
        return clt_basic(CLT_UINT);
    if (generic->kind < CLT_INT && allows(prototype, CLT_INT))
        return clt_basic(CLT_INT);
    return allows(prototype, CLT_FLOAT) ? clt_basic(CLT_FLOAT)
                                        : deduce_from_fitting(prototype, arguments);
}

/* Of a pointer, its pointee. */
static const clt_type *resolve(clt_tree *tree, const clt_pattern *pattern,
                               const clt_type *generic) {
    const clt_kind lane = clt_lane(generic);
    const size_t lanes = clt_lanes(generic);
    switch (pattern->role) {
    case CLT_FIXED: return pattern->fixed;
    case CLT_ITS_LANE: return clt_basic(lane);
    case CLT_ITS_INT: return clt_vector(tree, CLT_INT, lanes);
    case CLT_ITS_SIGNED: return clt_vector(tree, clt_integer_like(lane, false), lanes);
    case CLT_ITS_UNSIGNED:
    case CLT_ITS_MASK: return clt_vector(tree, clt_integer_like(lane, true), lanes);
    case CLT_ITS_WIDER: return clt_vector(tree, (clt_kind)(lane + 2), lanes);
    case CLT_ITS_FLOATING:
        return clt_vector(tree, (clt_kind)(CLT_HALF + clt_scalar_size(lane) / 4), lanes);
    case CLT_ITS_TRUTH: return clt_truth_type(tree, generic);
    default: return generic;
    }
}

/* What the argument is converted to, or NULL if it does not fit. */
static const clt_type *fit(clt_tree *tree, const clt_pattern *pattern, const clt_type *generic,
                           const clt_node *argument) {
    const clt_type *wanted = resolve(tree, pattern, generic);
    const clt_type *given = argument->type;
    if (pattern->is_pointer) {
        const bool fits = given->kind == CLT_POINTER &&
                          (!pattern->is_atomic || (given->of->qualifiers & CLT_ATOMIC)) &&
                          (wanted->kind == CLT_VOID || given->of->kind == CLT_VOID ||
                           clt_same_type(given->of, wanted));
        const unsigned kept = fits ? given->of->qualifiers & (CLT_SPACES | CLT_ATOMIC) : 0;
        return fits ? clt_pointer(tree, clt_qualify(tree, wanted, kept)) : NULL;
    }
    if (pattern->role == CLT_ITS_MASK) {
        const bool fits = clt_is_integer(clt_lane(given)) && clt_lanes(given) == clt_lanes(wanted);
        return fits && (given->kind != CLT_VECTOR ||
                        clt_size(tree, given) == clt_size(tree, wanted))
                   ? given
                   : NULL;
    }
    /* Scalars are widened to colours, but a float must not pass for an int2 or a char4. */
    if (pattern->fixed && wanted->kind == CLT_VECTOR && given->kind != CLT_VECTOR &&
        (wanted->count != 4 || clt_scalar_size(clt_lane(wanted)) < 4))
        return NULL;
    return clt_converts(argument, wanted) ? wanted : NULL;
}

/* Gives the parameters' types, and returns the generic one; NULL if the arguments do not fit. */
static const clt_type *match(clt_tree *tree, const clt_prototype *prototype, clt_nodes arguments,
                             const clt_type **types) {
    if (prototype->count != arguments.count)
        return NULL;
    const clt_type *generic =
        prototype->kinds ? deduce(tree, prototype, arguments) : clt_basic(CLT_INT);
    if (!generic || (prototype->kinds && !allows(prototype, clt_lane(generic))) ||
        (prototype->kinds &&
         !(generic->kind == CLT_VECTOR ? prototype->takes_vectors : prototype->takes_scalars)))
        return NULL;
    for (size_t i = 0; i < prototype->count; i++) {
        const clt_pattern *pattern = &prototype->parameters[i];
        types[i] = fit(tree, pattern, generic, arguments.items[i]);
        if (!types[i] ||
            (pattern->is_pointer && prototype->widens_half && clt_lane(types[i]->of) == CLT_HALF))
            return NULL;
    }
    return generic;
}

bool clt_is_builtin(clt_parser *parser, clc_spelling *name, const clt_fields *parameters) {
    clt_tree *tree = parser->tree;
    const clt_prototype *prototype = clt_prototypes_of(parser, name);
    if (!prototype || parameters->count > CLT_MAX_BUILTIN_PARAMETERS)
        return false;
    clt_node *values[CLT_MAX_BUILTIN_PARAMETERS] = {NULL};
    for (size_t i = 0; i < parameters->count; i++)
        values[i] =
            clt_new_node(tree, CLT_LIST, clt_unqualify(tree, parameters->items[i].type), NULL, 0);
    for (; prototype; prototype = prototype->next) {
        const clt_type *types[CLT_MAX_BUILTIN_PARAMETERS];
        bool is_same =
            match(tree, prototype, (clt_nodes){values, parameters->count}, types) != NULL;
        for (size_t i = 0; is_same && i < parameters->count; i++)
            is_same = clt_same_type(types[i], values[i]->type);
        if (is_same)
            return true;
    }
    return false;
}

static bool beats_rival(const clt_request *request, const clt_prototype *prototype,
                        const clt_type *const *types) {
    if (prototype->is_extension && request->rival)
        return false;
    size_t distances[CLT_MAX_BUILTIN_PARAMETERS] = {0};
    for (size_t i = 0; i < prototype->count; i++) {
        /* Builtins such as min and clamp have overloads with a scalar for a vector. */
        const clt_node *argument = request->arguments.items[i];
        const bool is_lane = types[i]->kind == CLT_VECTOR && argument->type->kind != CLT_VECTOR;
        const clt_type *declared = is_lane ? types[i]->of : types[i];
        distances[i] =
            clt_distance(argument, declared->kind == CLT_BOOL ? clt_basic(CLT_INT) : declared);
    }
    return clt_beats_rival(request, distances);
}

static void check_access(clt_tree *tree, const char *name, const clt_pattern *pattern,
                         const clt_type *image) {
    if (pattern->is_written ? !(image->qualifiers & CLT_ACCESS)
                            : pattern->is_read && (image->qualifiers & CLT_WRITE_ONLY))
        CLT_FAIL(tree, "'%s' needs a %s image", name,
                 pattern->is_written ? "write_only" : "read_only");
}

/* These have overloads with a scalar for a vector, so the scalar is not converted to one. */
static bool takes_lanes(const char *name) {
    return clc_has_word("min max clamp fmin fmax ldexp mix step smoothstep", name);
}

static clt_node *make_call(const clt_request *request, const clt_prototype *prototype,
                           const clt_type *generic, const clt_type *const *types) {
    clt_tree *tree = request->parser->tree;
    const char *name = request->name->text;
    const bool widens = prototype->widens_half && clt_lane(generic) == CLT_HALF;
    const clt_type *computed = widens ? clt_vector(tree, CLT_FLOAT, clt_lanes(generic)) : generic;
    clt_node *operands[CLT_MAX_BUILTIN_PARAMETERS + 1];
    size_t count = 0;
    if (prototype->builtin.is_spaced && prototype->count)
        operands[count++] = clt_integer(tree, CLT_BOOL, clt_space_of(types[0]) == CLT_LOCAL);
    for (size_t i = 0; i < prototype->count; i++) {
        const clt_pattern *pattern = &prototype->parameters[i];
        clt_node *argument = request->arguments.items[i];
        check_access(tree, name, pattern, argument->type);
        if (takes_lanes(name))
            argument = clt_as_number(tree, argument);
        argument = clt_coerce(request->parser, argument, types[i], name);
        operands[count++] =
            widens && is_generic_value(pattern) ? clt_convert(tree, argument, computed) : argument;
    }
    clt_node *call = clt_new_node(tree, CLT_BUILTIN, resolve(tree, &prototype->result, computed),
                                  operands, count);
    call->builtin = &prototype->builtin;
    return clt_convert(tree, call, resolve(tree, &prototype->result, generic));
}

clt_node *clt_call_builtin(clt_request *request) {
    const clt_prototype *prototype = clt_prototypes_of(request->parser, request->name);
    if (!prototype)
        return clt_call_named_builtin(request);
    request->is_known = true;
    for (; prototype; prototype = prototype->next) {
        const clt_type *types[CLT_MAX_BUILTIN_PARAMETERS];
        const clt_type *generic =
            match(request->parser->tree, prototype, request->arguments, types);
        if (generic && beats_rival(request, prototype, types))
            return make_call(request, prototype, generic, types);
    }
    return NULL;
}
