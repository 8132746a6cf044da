/* What stands around a declared name: pointers, arrays and parameters. */
#include "compiler/parse/cxx.h"

const clt_type *clt_pointer_to(clt_parser *parser, const clt_type *type) {
    clt_tree *tree = parser->tree;
    if (type->reference)
        CLT_FAIL(tree, "there are no pointers to references");
    if (parser->cxx && type->kind == CLT_FUNCTION)
        return clt_function_pointer(parser, type);
    if (parser->tree->has_generic_space && type->kind != CLT_FUNCTION &&
        !(clt_qualifiers(type) & (CLT_SPACES | CLT_SAID_PRIVATE)))
        type = clt_qualify(tree, type, CLT_GENERIC);
    return clt_pointer(tree, type);
}

const clt_type *clt_as_parameter(clt_parser *parser, const clt_type *type) {
    return type->kind == CLT_ARRAY      ? clt_pointer_to(parser, type->of)
           : type->kind == CLT_FUNCTION ? clt_pointer_to(parser, type)
                                        : type;
}

clt_fields clt_read_parameters(clt_parser *parser, clt_attributes *attributes) {
    clt_fields parameters = {0};
    if (clt_at(parser, "void") && clc_is(parser->next + 1, ")"))
        clt_take(parser);
    if (clt_accept(parser, ")"))
        return parameters;
    do {
        attributes->is_variadic = clt_accept(parser, "...");
        if (attributes->is_variadic && !parser->cxx)
            CLT_FAIL(parser->tree, "OpenCL C has no variadic functions");
        if (attributes->is_variadic)
            break;
        clt_specifiers specifiers = clt_read_specifiers(parser);
        clt_field parameter = clt_read_declarator(parser, specifiers.type, &specifiers.attributes);
        parameter.base = specifiers.type;
        parameter.type_word = specifiers.type_word;
        parameter.type = clt_as_parameter(parser, parameter.type);
        if (parser->cxx)
            parameter.fallback = clt_skip_default_argument(parser);
        CLC_PUSH(parser->tree->reader, parameters, parameter);
    } while (clt_accept(parser, ","));
    clt_expect(parser, ")");
    return parameters;
}

static const clt_type *read_suffixes(clt_parser *parser, const clt_type *type,
                                     clt_attributes *attributes);

/* After the "[". */
static const clt_type *read_array(clt_parser *parser, const clt_type *base,
                                  clt_attributes *attributes) {
    clt_tree *tree = parser->tree;
    while (clt_keyword_of(parser->next) == CLT_QUALIFIER_KEYWORD || clt_at(parser, "static"))
        clt_take(parser);
    const bool is_open = clt_at(parser, "]");
    const clt_type *dependent = clt_skip_dependent(parser);
    const uint64_t count = is_open ? 0
                           : dependent
                               ? 1
                               : clt_read_integer_constant(parser, "the size of an array")->integer;
    if (count > INT64_MAX)
        CLT_FAIL(tree, "the size of an array is negative");
    clt_expect(parser, "]");
    const clt_type *element = read_suffixes(parser, base, attributes);
    if (element->reference)
        CLT_FAIL(tree, "there are no arrays of references");
    if (dependent)
        return clt_dependent_array(parser, element, dependent);
    return count || is_open ? clt_array(tree, element, count)
                            : clt_zero_length_array(tree, element);
}

/* After the "(". */
static const clt_type *read_function(clt_parser *parser, const clt_type *result,
                                     clt_attributes *attributes) {
    clt_tree *tree = parser->tree;
    if (result->kind == CLT_ARRAY)
        CLT_FAIL(tree, "a function cannot return an array");
    clt_type *function = clt_derive(tree, CLT_FUNCTION, clt_unqualify(tree, result));
    function->parameters = clt_read_parameters(parser, attributes);
    if (parser->cxx)
        clt_read_function_trailer(parser, function, attributes);
    return function;
}

/* In C++, "(" may also start the arguments of a constructor. */
static bool at_parameters(clt_parser *parser) {
    return clt_at(parser, "(") && (!parser->cxx || clt_opens_parameters(parser));
}

static const clt_type *read_suffixes(clt_parser *parser, const clt_type *type,
                                     clt_attributes *attributes) {
    clt_descend(parser);
    if (!clt_at_cxx_attribute(parser) && clt_accept(parser, "["))
        type = read_array(parser, type, attributes);
    else if (at_parameters(parser) && clt_take(parser))
        type = read_function(parser, type, attributes);
    clt_ascend(parser);
    return type;
}

/* In "(*p)[4]" what follows the parentheses applies first, so they are read last. */
static clt_field read_parenthesised(clt_parser *parser, const clt_type *base,
                                    clt_attributes *attributes) {
    const clc_token *inside = clt_take(parser) + 1;
    if (clt_at(parser, "^"))
        clt_expected(parser, "a name");
    clt_skip_bracketed(parser);
    base = read_suffixes(parser, base, attributes);
    const clc_token *end = parser->next;
    parser->next = inside;
    clt_descend(parser);
    const clt_field field = clt_read_declarator(parser, base, attributes);
    clt_ascend(parser);
    clt_expect(parser, ")");
    parser->next = end;
    return field;
}

const clt_type *clt_read_pointers(clt_parser *parser, const clt_type *base,
                                  clt_attributes *attributes) {
    clt_read_attributes(parser, attributes);
    while (clt_accept(parser, "*")) {
        base = clt_pointer_to(parser, base);
        base = clt_qualify(parser->tree, base, clt_read_qualifiers(parser, attributes));
    }
    if (parser->cxx && (clt_accept(parser, "&") || clt_accept(parser, "&&"))) {
        base = clt_reference_to(
            parser, base, clc_is(parser->last, "&") ? CLT_LVALUE_REFERENCE : CLT_RVALUE_REFERENCE);
        clt_read_qualifiers(parser, attributes); /* __restrict__ */
    }
    return base;
}

clt_field clt_read_declarator(clt_parser *parser, const clt_type *base,
                              clt_attributes *attributes) {
    base = clt_read_pointers(parser, base, attributes);
    clt_field field = {.place = parser->next->place};
    if (clt_at(parser, "(") && !clc_is(parser->next + 1, ")") &&
        !clt_starts_type(parser, parser->next + 1)) {
        field = read_parenthesised(parser, base, attributes);
    } else {
        if (parser->cxx)
            field.name = clt_read_declared_name(parser, &base, attributes);
        else if (clt_is_name(parser->next))
            field.name = clt_take(parser)->spelling;
        /* The rest of a template's member that is defined outside it is read for each instance. */
        const bool is_left = attributes->path && attributes->path->dependent;
        field.type = is_left ? base : read_suffixes(parser, base, attributes);
    }
    clt_read_attributes(parser, attributes);
    field.type = clt_apply_lanes(parser, field.type, attributes);
    return field;
}

const clt_type *clt_read_type_name(clt_parser *parser) {
    clt_specifiers specifiers = clt_read_specifiers(parser);
    const clt_field field = clt_read_declarator(parser, specifiers.type, &specifiers.attributes);
    if (field.name)
        CLT_FAIL(parser->tree, "unexpected '%s' in a type", field.name->text);
    return field.type;
}
