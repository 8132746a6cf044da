/* Carries out the conversions that cxx_fit.c allows, and casts. */
#include "compiler/parse/cxx.h"

static clt_node *convert_scalar(clt_parser *parser, clt_node *value, const clt_type *to) {
    clt_tree *tree = parser->tree;
    clt_routine *named =
        clt_class_of(to, CLT_CALLEE_CLASS) ? clt_routine_for(parser, value->type, to) : NULL;
    if (named)
        return clt_after(parser, value->type->record ? value : NULL,
                         clt_address_of_routine(parser, named));
    value = clt_value_of(parser, value);
    const clt_type *from = value->type;
    if (clt_class_of(from, CLT_NULL_CLASS) && to->kind == CLT_POINTER)
        return clt_after(parser, value, clt_convert(tree, clt_integer(tree, CLT_INT, 0), to));
    if (from->kind == CLT_POINTER && to->kind == CLT_POINTER) {
        if (clt_identical(from, to) && from->of->qualifiers == to->of->qualifiers &&
            from->of->alignment == to->of->alignment)
            return value;
        if (from->of->record != to->of->record && clt_derives_from(from->of, to->of))
            value =
                clt_address_of(parser, clt_base_of(parser, clt_dereference(tree, value), to->of));
    }
    return clt_as_distinct(parser, clt_convert(tree, value, to), to);
}

static clt_node *convert_value(clt_parser *parser, clt_node *value, const clt_type *to) {
    return to->record ? clt_copy_object(parser, to, value, CLT_IMPLICIT)
                      : convert_scalar(parser, value, to);
}

static clt_node *point_to(clt_parser *parser, clt_node *object, const clt_type *reference) {
    return clt_convert(parser->tree, clt_address_of(parser, object), reference);
}

static clt_node *bind(clt_parser *parser, clt_node *value, const clt_type *reference) {
    const clt_type *referent = clt_plain_type(parser, reference->of);
    if (clt_derives_from(value->type, referent))
        return point_to(parser, clt_base_of(parser, clt_object_of(parser, value), referent),
                        reference);
    if (clt_identical(value->type, referent))
        return point_to(parser, clt_object_of(parser, value), reference);
    value = convert_value(parser, value, referent);
    return point_to(parser, clt_compound(parser->tree, value->type, value), reference);
}

static clt_node *convert(clt_parser *parser, clt_node *value, const clt_type *to, clt_fit fit) {
    if (fit.through && fit.through->name == parser->cxx->constructor)
        value = clt_construct_with(parser, fit.through, (clt_nodes){&value, 1});
    else if (fit.through)
        value = clt_call_routine(parser, fit.through, value, (clt_nodes){0});
    return (to->reference ? bind : convert_value)(parser, value, to);
}

static clt_node *convert_braces(clt_parser *parser, clt_node *braces, const clt_type *to,
                                const char *purpose) {
    if (to->reference && braces->count == 1 && clt_identical(braces->operands[0]->type, to->of))
        return clt_cxx_coerce(parser, braces->operands[0], to, purpose);
    const clt_type *type = clt_plain_type(parser, clt_referent(to));
    clt_node *initializer = clt_from_braces(parser, braces, type);
    if (type->kind == CLT_ARRAY && to->reference)
        return point_to(parser, clt_compound(parser->tree, initializer->type, initializer), to);
    clt_node *value = clt_initializer_value(parser, initializer);
    return to->reference ? bind(parser, value, to) : value;
}

clt_node *clt_cxx_coerce(clt_parser *parser, clt_node *value, const clt_type *to,
                         const char *purpose) {
    clt_tree *tree = parser->tree;
    if (parser->cxx->calls_builtin)
        return clt_convert(tree, clt_value_of(parser, value), to);
    if (value->type == clt_braces_type())
        return convert_braces(parser, value, to, purpose);
    const clt_fit fit = clt_fit_of(parser, value, to, CLT_IMPLICIT);
    if (fit.rank == CLT_MISFIT)
        CLT_FAIL(tree, "cannot convert %s%s to %s in %s",
                 to->reference && (value->type->qualifiers & CLT_CONST) ? "const " : "",
                 clt_show(tree, value->type), clt_show(tree, to), purpose);
    return convert(parser, value, to, fit);
}

/* ---- Casts ---- */

clt_node *clt_reinterpret_object(clt_parser *parser, clt_node *value, const clt_type *reference) {
    if (!value->is_lvalue && !clt_is_lvalue(value) && !value->type->record)
        CLT_FAIL(parser->tree, "a cast to %s needs an object", clt_show(parser->tree, reference));
    return clt_through_reference(parser, point_to(parser, clt_object_of(parser, value), reference));
}

static bool is_address(const clt_type *type) {
    return type->kind == CLT_POINTER || clt_is_integer(type->kind);
}

static clt_node *cast(clt_parser *parser, clt_node *value, const clt_type *to) {
    clt_tree *tree = parser->tree;
    if (to->kind == CLT_VOID)
        return clt_cast(parser, value, clt_basic(CLT_VOID));
    if ((clt_is_image(to) || to->kind == CLT_SAMPLER) && clt_in_library(parser, parser->last)) {
        tree->has_textures = true;
        return CLT_NODE(tree, CLT_CONVERT, to, clt_value_of(parser, value));
    }
    if (to->record)
        return clt_initializer_value(parser, clt_construct(parser, to, (clt_nodes){&value, 1}));
    if (to->reference && clt_derives_from(value->type, to->of))
        return clt_through_reference(parser, bind(parser, value, to));
    const bool is_same_object = to->reference && (clt_identical(value->type, to->of) ||
                                                  clt_derives_from(to->of, value->type));
    const clt_fit fit = clt_fit_of(parser, value, to, CLT_EXPLICIT);
    if (fit.rank != CLT_MISFIT && value->type != clt_braces_type() &&
        !(is_same_object && value->is_lvalue))
        return clt_through_reference(parser, convert(parser, value, to, fit));
    if (to->reference)
        return clt_reinterpret_object(parser, value, to);
    value = clt_as_scalar(parser, value);
    const clt_type *from = value->type;
    if (clt_class_of(from, CLT_CALLEE_CLASS) || clt_class_of(to, CLT_CALLEE_CLASS))
        clt_refuse_cxx(parser, CLT_FORMAT(tree, "a cast from %s to %s", clt_show(tree, from),
                                          clt_show(tree, to)));
    if (!(is_address(from) && is_address(to)) &&
        !(clt_is_arithmetic(from->kind) && clt_is_arithmetic(to->kind)))
        CLT_FAIL(tree, "cannot convert %s to %s in a cast", clt_show(tree, from),
                 clt_show(tree, to));
    return clt_as_distinct(parser, clt_convert(tree, value, to), to);
}

clt_node *clt_cxx_cast(clt_parser *parser, clt_node *value, const clt_type *to) {
    value = cast(parser, value, to);
    return to->reference ? value : clt_as_copy(value);
}

clt_routine *clt_scalar_conversion(clt_parser *parser, const clt_node *object) {
    const clt_routines conversions = clt_conversions_of(parser, object->type);
    clt_routine *best = NULL;
    for (size_t i = 0; i < conversions.count; i++) {
        clt_routine *conversion = conversions.items[i];
        const clt_type *result = clt_referent(conversion->type->of);
        const clt_fit fit = clt_object_fit(object, conversion);
        if (conversion->template || result->record || conversion->specifiers.is_explicit ||
            fit.rank == CLT_MISFIT)
            continue;
        if (best && !clt_identical(clt_referent(best->type->of), result) &&
            result->kind != CLT_POINTER)
            return NULL;
        if (!best || clt_compare_fits(fit, clt_object_fit(object, best)) < 0)
            best = conversion;
    }
    return best;
}

clt_node *clt_as_scalar(clt_parser *parser, clt_node *value) {
    clt_routine *conversion = value->type->record ? clt_scalar_conversion(parser, value) : NULL;
    return clt_value_of(
        parser, conversion ? clt_call_routine(parser, conversion, value, (clt_nodes){0}) : value);
}
