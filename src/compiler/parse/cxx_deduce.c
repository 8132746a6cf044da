/* Finding a template's arguments, by matching its pattern with given types. */
#include "compiler/parse/cxx.h"

typedef struct {
    clt_parser *parser;
    clt_arguments found; /* with no type until it is */
    size_t given;        /* the first ones, which the source spells out */
} deduction;

static deduction start(clt_parser *parser, size_t count, const clt_path *path) {
    deduction state = {parser,
                       {CLC_NEW_ARRAY(parser->tree->reader, clt_argument, count), count},
                       path ? path->arguments.count : 0};
    for (size_t i = 0; i < state.given && i < count; i++)
        state.found.items[i] = path->arguments.items[i];
    return state;
}

static unsigned cv_of(const clt_type *type) {
    return type->reference ? 0 : clt_qualifiers(type) & CLT_CV;
}

static bool are_equal(clt_argument first, clt_argument second) {
    if (first.is_value != second.is_value)
        return false;
    if (first.is_value && !clt_depends(first.type) && !clt_depends(second.type))
        return first.number == second.number;
    return clt_identical(first.type, second.type) && cv_of(first.type) == cv_of(second.type);
}

static bool assign(deduction *state, const clt_class *parameter, clt_argument argument) {
    if (parameter->index < state->given || parameter->index >= state->found.count)
        return true;
    clt_argument *known = &state->found.items[parameter->index];
    if (!known->type)
        *known = argument;
    return are_equal(*known, argument);
}

static bool match(deduction *state, const clt_type *pattern, const clt_type *type, bool is_exact);

static bool match_argument(deduction *state, clt_argument pattern, clt_argument argument) {
    if (!pattern.is_value)
        return !argument.is_value && match(state, pattern.type, argument.type, true);
    const clt_class *parameter = clt_class_of(pattern.type, CLT_PARAMETER_CLASS);
    return parameter ? assign(state, parameter, argument)
                     : clt_depends(pattern.type) || are_equal(pattern, argument);
}

static bool match_arguments(deduction *state, clt_arguments patterns, clt_arguments arguments) {
    bool matches = patterns.count == arguments.count;
    for (size_t i = 0; matches && i < patterns.count; i++)
        matches = match_argument(state, patterns.items[i], arguments.items[i]);
    return matches;
}

/* The class, or else a base of it, that the template has made. */
static const clt_class *instance_of(const clt_template *template, const clt_type *type,
                                    bool is_exact) {
    const clt_class *class = type->kind == CLT_ARRAY ? NULL : (const clt_class *)type->distinct;
    if (!class || class->origin == template)
        return class;
    const clt_class *found = NULL;
    for (size_t i = 0; !is_exact && !found && clt_completed(type) && i < class->bases.count; i++)
        found = instance_of(template, class->bases.items[i]->type, false);
    return found;
}

static clt_argument length_of(const clt_type *array) {
    const clt_class *dependent = (const clt_class *)array->distinct;
    return dependent ? (clt_argument){dependent->type, true, 0}
                     : (clt_argument){clt_basic(CLT_ULONG), true, array->count};
}

/* Unless it `is_exact`, the call's conversions judge what is not deduced. */
static bool match(deduction *state, const clt_type *pattern, const clt_type *type, bool is_exact) {
    clt_parser *parser = state->parser;
    if (pattern->kind == CLT_ARRAY)
        return type->kind == CLT_ARRAY &&
               match_argument(state, length_of(pattern), length_of(type)) &&
               match(state, pattern->of, type->of, is_exact);
    if (clt_class_of(pattern, CLT_UNKNOWN_CLASS))
        return true;
    const clt_class *parameter = clt_class_of(pattern, CLT_PARAMETER_CLASS);
    if (parameter) {
        const clt_type *rest =
            clt_without(parser->tree, clt_plain_type(parser, type), cv_of(pattern) | CLT_RESTRICT);
        return !(is_exact && (cv_of(pattern) & ~cv_of(type))) &&
               assign(state, parameter, (clt_argument){.type = rest});
    }
    if (is_exact && cv_of(pattern) != cv_of(type))
        return false;
    const clt_class *instance = clt_class_of(pattern, CLT_INSTANCE_CLASS);
    if (instance) {
        const clt_class *class = instance_of(instance->origin, type, is_exact);
        return class && match_arguments(state, instance->arguments, class->arguments);
    }
    const clt_class *callee = clt_class_of(pattern, CLT_CALLEE_CLASS);
    if (callee) {
        const clt_class *class = clt_class_of(type, CLT_CALLEE_CLASS);
        return class && match_arguments(state, callee->arguments, class->arguments);
    }
    if (pattern->kind != CLT_POINTER)
        return clt_identical(pattern, type);
    return type->kind == CLT_POINTER && type->reference == pattern->reference &&
           match(state, pattern->of, type->of, is_exact);
}

/* A pattern does not keep the parts of C<T>, if C is a parameter. What those would have given must
 * not pass for a misfit, since another overload or form would then be chosen. */
static void refuse_undeduced(const deduction *state, const clt_form *form) {
    bool takes_template = false;
    bool is_lacking = false;
    for (size_t i = 0; i < state->found.count; i++) {
        takes_template |= form->parameters.items[i].is_template;
        is_lacking |= !state->found.items[i].type && !form->parameters.items[i].fallback;
    }
    if (takes_template && is_lacking)
        clt_refuse_cxx(state->parser,
                       "deducing from an instance of a parameter that is a template");
}

bool clt_match_pattern(clt_parser *parser, const clt_form *form, clt_arguments arguments,
                       clt_arguments *deduced) {
    deduction state = start(parser, form->parameters.count, NULL);
    bool matches = match_arguments(&state, form->pattern, arguments);
    if (matches)
        refuse_undeduced(&state, form);
    for (size_t i = 0; i < state.found.count; i++)
        matches &= state.found.items[i].type != NULL;
    *deduced = state.found;
    return matches;
}

/* ---- From values ---- */

/* Whether matching it can find any argument. If not, it takes whatever converts to it. */
static bool is_deducible(const deduction *state, const clt_type *pattern) {
    const clt_class *class = (const clt_class *)pattern->distinct;
    bool found = class && class->kind == CLT_PARAMETER_CLASS && class->index >= state->given;
    const bool has_parts = class && (class->kind == CLT_INSTANCE_CLASS || class->signature);
    for (size_t i = 0; has_parts && i < class->arguments.count; i++)
        found = found || is_deducible(state, class->arguments.items[i].type);
    return found || (pattern->of && is_deducible(state, pattern->of));
}

static bool match_value(deduction *state, const clt_type *pattern, const clt_node *value) {
    clt_parser *parser = state->parser;
    if (!is_deducible(state, pattern) || value->type == clt_braces_type() ||
        clt_class_of(value->type, CLT_OVERLOADS_CLASS))
        return true;
    const clt_type *type =
        value->kind == CLT_STRING ? clt_qualify(parser->tree, value->type, CLT_CONST) : value->type;
    if (!pattern->reference)
        return match(state, clt_unqualify(parser->tree, pattern), clt_decayed(parser, type), false);
    const bool forwards = pattern->reference == CLT_RVALUE_REFERENCE && !cv_of(pattern->of) &&
                          clt_class_of(pattern->of, CLT_PARAMETER_CLASS) && clt_is_lvalue(value);
    return match(state, pattern->of,
                 forwards
                     ? clt_reference_to(parser, clt_plain_type(parser, type), CLT_LVALUE_REFERENCE)
                     : type,
                 false);
}

static clt_routine *finish(deduction *state, clt_routine *pattern) {
    if (state->given > state->found.count)
        return NULL;
    refuse_undeduced(state, pattern->template->primary);
    return clt_function_instance(state->parser, pattern, state->found);
}

clt_routine *clt_deduce_call(clt_parser *parser, clt_routine *pattern, const clt_path *path,
                             clt_nodes arguments) {
    deduction state = start(parser, pattern->template->primary->parameters.count, path);
    for (size_t i = 0; i < arguments.count; i++)
        if (!match_value(&state, pattern->type->parameters.items[i].type, arguments.items[i]))
            return NULL;
    return finish(&state, pattern);
}

clt_routine *clt_deduce_declared(clt_parser *parser, clt_routine *pattern, const clt_path *path,
                                 const clt_type *type) {
    clt_tree *tree = parser->tree;
    deduction state = start(parser, pattern->template->primary->parameters.count, path);
    const clt_fields *patterns = &pattern->type->parameters;
    bool matches = patterns->count == type->parameters.count &&
                   (pattern->type->of->distinct == clt_auto_type()->distinct ||
                    match(&state, pattern->type->of, type->of, true));
    for (size_t i = 0; matches && i < patterns->count; i++)
        matches = match(&state, clt_unqualify(tree, patterns->items[i].type),
                        clt_unqualify(tree, type->parameters.items[i].type), true);
    return matches ? finish(&state, pattern) : NULL;
}

clt_routine *clt_deduce_conversion(clt_parser *parser, clt_routine *pattern, const clt_type *to) {
    deduction state = start(parser, pattern->template->primary->parameters.count, NULL);
    const clt_type *result = clt_without(parser->tree, clt_referent(pattern->type->of), CLT_CV);
    return match(&state, result, clt_without(parser->tree, clt_referent(to), CLT_CV), true)
               ? finish(&state, pattern)
               : NULL;
}

const clt_type *clt_substitute_auto(clt_parser *parser, const clt_type *declared,
                                    const clt_type *type) {
    if (declared->reference)
        return clt_reference_to(parser, clt_substitute_auto(parser, declared->of, type),
                                declared->reference);
    if (declared->kind == CLT_POINTER)
        type = clt_pointer_to(parser, clt_substitute_auto(parser, declared->of, type));
    return type->reference
               ? type
               : clt_qualify(parser->tree, type, declared->qualifiers & ~(unsigned)CLT_SPACES);
}

const clt_type *clt_deduce_auto(clt_parser *parser, const clt_type *declared, clt_node *value) {
    deduction state = start(parser, 1, NULL);
    if (value->type == clt_braces_type())
        clt_refuse_cxx(parser, "an initializer_list");
    if (declared->kind == CLT_ARRAY || clt_class_of(declared, CLT_CALLEE_CLASS) ||
        !match_value(&state, declared, value) || !state.found.items[0].type)
        CLT_FAIL(parser->tree, "%s cannot stand for %s", clt_show(parser->tree, declared),
                 clt_show(parser->tree, value->type));
    return clt_substitute_auto(parser, declared, state.found.items[0].type);
}

/* ---- Order ---- */

static const clt_type *parameter_type(const clt_routine *routine, size_t index) {
    return routine->type->parameters.items[index].type;
}

/* Whether `general` takes whatever `special` does. */
static bool covers(clt_parser *parser, const clt_routine *general, const clt_routine *special,
                   size_t count) {
    deduction state = start(parser, general->template->primary->parameters.count, NULL);
    bool matches = true;
    for (size_t i = 0; matches && i < count; i++)
        matches = match(
            &state, clt_without(parser->tree, clt_referent(parameter_type(general, i)), CLT_CV),
            clt_without(parser->tree, clt_referent(parameter_type(special, i)), CLT_CV), true);
    return matches;
}

bool clt_is_more_specialized(clt_parser *parser, const clt_routine *first,
                             const clt_routine *second, size_t count) {
    if (first->has_this != second->has_this || !covers(parser, second, first, count))
        return false;
    bool is_narrower = !covers(parser, first, second, count);
    for (size_t i = 0; i < count; i++) {
        const clt_type *own = parameter_type(first, i);
        const clt_type *other = parameter_type(second, i);
        is_narrower |= own->reference && other->reference &&
                       (own->reference < other->reference || (cv_of(own->of) & ~cv_of(other->of)));
    }
    return is_narrower;
}
