/* Whether a value converts to a type by itself, and how well. */
#include "compiler/parse/cxx.h"

/* Details, which order conversions of one rank. */
enum { TO_VOID_POINTER = 1 << 16, LAST_RESORT };

static const clt_fit misfit = {.rank = CLT_MISFIT};

static unsigned count_added(unsigned had, unsigned gets) {
    const unsigned added = gets & ~had;
    return (added & CLT_CONST ? 1U : 0) + (added & CLT_VOLATILE ? 1U : 0);
}

static bool drops_qualifiers(const clt_type *from, const clt_type *to) {
    return (clt_qualifiers(from) & ~clt_qualifiers(to) & CLT_CV) != 0;
}

/* ---- Numbers and pointers ---- */

/* As "float **" does to "const float *const *". */
static bool gains_qualifiers(const clt_type *from, const clt_type *to) {
    if (from->kind != CLT_POINTER || to->kind != CLT_POINTER)
        return clt_identical(from, to);
    return (to->qualifiers & CLT_CONST) && !drops_qualifiers(from->of, to->of) &&
           gains_qualifiers(from->of, to->of);
}

static clt_fit fit_pointee(const clt_type *from, const clt_type *to) {
    const size_t added = count_added(clt_qualifiers(from), clt_qualifiers(to));
    if (drops_qualifiers(from, to))
        return misfit;
    if (clt_identical(from, to) || gains_qualifiers(from, to))
        return (clt_fit){.rank = CLT_EXACT, .detail = added + !clt_identical(from, to)};
    const size_t distance =
        to->kind == CLT_VOID ? TO_VOID_POINTER / 4 : clt_base_distance(from, to);
    return distance == SIZE_MAX ? misfit
                                : (clt_fit){.rank = CLT_CONVERTED, .detail = 3 * distance + added};
}

static clt_fit fit_null(const clt_node *value, const clt_type *from) {
    const bool is_null = clt_class_of(from, CLT_NULL_CLASS) ||
                         (value->kind == CLT_INTEGER && !value->integer && from->kind != CLT_BOOL &&
                          (!from->distinct || clt_class_of(from, CLT_TWIN_CLASS)));
    return is_null ? (clt_fit){.rank = CLT_CONVERTED, .detail = LAST_RESORT} : misfit;
}

static clt_fit fit_pointer(clt_parser *parser, const clt_node *value, const clt_type *from,
                           const clt_type *to) {
    if (from->kind != CLT_POINTER)
        return fit_null(value, from);
    if (value->kind != CLT_STRING)
        return fit_pointee(from->of, to->of);
    const clt_fit fit = fit_pointee(clt_qualify(parser->tree, from->of, CLT_CONST), to->of);
    /* Old sources give a literal to a plain "char *". */
    return fit.rank == CLT_MISFIT && clt_identical(from, to)
               ? (clt_fit){.rank = CLT_CONVERTED, .detail = LAST_RESORT}
               : fit;
}

static clt_fit fit_scalar(clt_parser *parser, const clt_node *value, const clt_type *to) {
    const clt_type *from = clt_decayed(parser, value->type);
    const clt_class *enumeration = clt_class_of(from, CLT_ENUM_CLASS);
    if (to->kind == CLT_POINTER)
        return fit_pointer(parser, value, from, to);
    if (clt_identical(from, to))
        return to->kind == CLT_VOID ? misfit : (clt_fit){.rank = CLT_EXACT};
    if (clt_class_of(to, CLT_CALLEE_CLASS))
        return fit_null(value, from);
    if (from->kind == CLT_POINTER || clt_class_of(from, CLT_CALLEE_CLASS))
        return to->kind == CLT_BOOL && !to->distinct
                   ? (clt_fit){.rank = CLT_CONVERTED, .detail = LAST_RESORT}
                   : misfit;
    if (!clt_is_arithmetic(from->kind) || !clt_is_arithmetic(to->kind) ||
        (to->distinct && !clt_class_of(to, CLT_TWIN_CLASS)) || clt_class_of(from, CLT_NULL_CLASS) ||
        (enumeration && enumeration->is_scoped))
        return misfit;
    if (enumeration && from->kind == to->kind && to->distinct == enumeration->twin)
        return (clt_fit){.rank = CLT_PROMOTED};
    const bool is_promoted = (from->kind < CLT_INT && to->kind == CLT_INT) ||
                             (from->kind == CLT_FLOAT && to->kind == CLT_DOUBLE);
    return is_promoted ? (clt_fit){.rank = CLT_PROMOTED, .detail = 1}
                       : (clt_fit){.rank = CLT_CONVERTED};
}

/* ---- Classes ---- */

static void add_conversions(clt_parser *parser, const clt_class *class, clt_routines *found) {
    const size_t earlier = found->count;
    for (size_t i = 0; i < class->conversions.count; i++) {
        clt_routine *conversion = class->conversions.items[i];
        bool is_hidden = false;
        for (size_t k = 0; k < earlier; k++)
            is_hidden |= clt_identical(found->items[k]->type->of, conversion->type->of);
        if (!is_hidden)
            CLC_PUSH(parser->tree->reader, *found, conversion);
    }
    clc_reader_charge(parser->tree->reader, parser->tree->place, class->bases.count, 0);
    for (size_t i = 0; i < class->bases.count; i++)
        add_conversions(parser, class->bases.items[i], found);
}

clt_routines clt_conversions_of(clt_parser *parser, const clt_type *type) {
    clt_routines found = {0};
    const clt_class *class = clt_completed(type);
    if (class)
        add_conversions(parser, class, &found);
    return found;
}

clt_fit clt_object_fit(const clt_node *object, const clt_routine *method) {
    const unsigned had = object->type->qualifiers & CLT_CV;
    const unsigned gets = method->specifiers.attributes.object_qualifiers;
    return had & ~gets ? misfit : (clt_fit){.binding = 1 + count_added(had, gets)};
}

static clt_fit through_conversion(clt_parser *parser, clt_node *object, const clt_type *to,
                                  clt_leeway leeway) {
    const clt_routines conversions = clt_conversions_of(parser, object->type);
    clt_fit best = misfit;
    clt_fit best_object = misfit;
    bool is_tied = false;
    for (size_t i = 0; i < conversions.count; i++) {
        clt_routine *conversion = conversions.items[i];
        if (conversion->template &&
            (conversion = clt_deduce_conversion(parser, conversion, to)) == NULL)
            continue;
        const clt_fit own = clt_object_fit(object, conversion);
        clt_fit fit =
            clt_fit_of(parser, clt_example_of(parser, conversion->type->of), to, CLT_STANDARD);
        if (own.rank == CLT_MISFIT || fit.rank == CLT_MISFIT ||
            (conversion->specifiers.is_explicit && (leeway != CLT_EXPLICIT || fit.rank)))
            continue;
        int order = clt_compare_fits(own, best_object);
        order = order ? order : clt_compare_fits(fit, best);
        order = order || !best.through ? order : !best.through->pattern - !conversion->pattern;
        is_tied = order ? is_tied && order > 0 : true;
        if (order < 0) {
            fit.through = conversion;
            best = fit;
            best_object = own;
        }
    }
    best.is_users = true;
    return is_tied ? misfit : best;
}

static clt_fit through_constructor(clt_parser *parser, clt_nodes arguments, const clt_type *to,
                                   clt_leeway leeway) {
    clt_choice choice = {clt_constructors_of(parser, to), .arguments = arguments,
                         .is_implicit = true, .leeway = leeway};
    clt_choose_overload(parser, &choice);
    return choice.best && !choice.rival ? (clt_fit){.is_users = true, .through = choice.best}
                                        : misfit;
}

static clt_fit fit_braces(clt_parser *parser, clt_node *braces, const clt_type *to) {
    const bool holds_one = braces->count == 1 && braces->operands[0]->type != braces->type;
    if (holds_one && to->kind != CLT_ARRAY &&
        (!to->record || clt_derives_from(braces->operands[0]->type, to)))
        return clt_fit_of(parser, braces->operands[0], to, CLT_IMPLICIT);
    if (clt_is_aggregate(to))
        return clt_braces_fill(parser, braces, to) ? (clt_fit){.is_users = true} : misfit;
    if (!to->record)
        return braces->count ? misfit : (clt_fit){.rank = CLT_EXACT};
    clt_descend(parser);
    const clt_fit fit = through_constructor(parser, (clt_nodes){braces->operands, braces->count},
                                            to, braces->count == 1 ? CLT_STANDARD : CLT_IMPLICIT);
    clt_ascend(parser);
    return fit;
}

static clt_fit fit_value(clt_parser *parser, clt_node *value, const clt_type *to,
                         clt_leeway leeway) {
    if (value->type == clt_braces_type())
        return fit_braces(parser, value, to);
    if (clt_class_of(to, CLT_CALLEE_CLASS) && !(value->type->record && leeway == CLT_STANDARD) &&
        clt_routine_for(parser, value->type, to))
        return (clt_fit){.is_users = value->type->record != NULL, .rank = CLT_EXACT};
    if (!value->type->record && !to->record)
        return to->kind == CLT_ARRAY ? misfit : fit_scalar(parser, value, to);
    const size_t distance = clt_base_distance(value->type, to);
    if (distance != SIZE_MAX)
        return (clt_fit){.rank = distance ? CLT_CONVERTED : CLT_EXACT, .detail = distance};
    if (leeway == CLT_STANDARD)
        return misfit;
    const clt_fit fit = clt_is_aggregate(to)
                            ? misfit
                            : through_constructor(parser, (clt_nodes){&value, 1}, to, CLT_STANDARD);
    return fit.rank == CLT_MISFIT ? through_conversion(parser, value, to, leeway) : fit;
}

/* ---- References ---- */

static clt_fit fit_reference(clt_parser *parser, clt_node *value, const clt_type *to,
                             clt_leeway leeway) {
    const clt_type *referent = to->of;
    const unsigned gets = clt_qualifiers(referent) & CLT_CV;
    const bool is_for_lvalues = to->reference == CLT_LVALUE_REFERENCE;
    const bool takes_temporary = !is_for_lvalues || gets == CLT_CONST;
    const bool is_related =
        clt_identical(value->type, referent) || clt_derives_from(value->type, referent);
    const bool is_lvalue = is_related && clt_is_lvalue(value);
    if (is_related && (drops_qualifiers(value->type, referent) ||
                       (is_lvalue ? !is_for_lvalues : !takes_temporary)))
        return misfit;
    if (!is_related && !takes_temporary)
        return leeway == CLT_STANDARD ? misfit : through_conversion(parser, value, to, leeway);
    clt_fit fit = is_related && !referent->record ? (clt_fit){.rank = CLT_EXACT}
                                                  : fit_value(parser, value, referent, leeway);
    fit.binding = 1 + count_added(is_related ? clt_qualifiers(value->type) : 0, gets) +
                  (is_for_lvalues && !is_lvalue ? 4 : 0);
    return fit;
}

clt_fit clt_fit_of(clt_parser *parser, clt_node *value, const clt_type *to, clt_leeway leeway) {
    return (to->reference ? fit_reference : fit_value)(parser, value, to, leeway);
}

bool clt_fits(clt_parser *parser, clt_node *value, const clt_type *to) {
    return clt_fit_of(parser, value, to, CLT_IMPLICIT).rank != CLT_MISFIT;
}

static int compare(size_t first, size_t second) {
    return (first > second) - (first < second);
}

int clt_compare_fits(clt_fit first, clt_fit second) {
    if (first.rank >= CLT_LEFT_OVER || second.rank >= CLT_LEFT_OVER)
        return compare(first.rank, second.rank);
    if (first.is_users != second.is_users)
        return compare(first.is_users, second.is_users);
    if (first.is_users && first.through != second.through)
        return 0;
    if (first.rank != second.rank)
        return compare(first.rank, second.rank);
    if (first.detail != second.detail)
        return compare(first.detail, second.detail);
    return first.binding && second.binding ? compare(first.binding, second.binding) : 0;
}
