/* Declarations of functions in C++. Their bodies are passed over; cxx_body.c comes back to them. */
#include "compiler/parse/cxx.h"

bool clt_opens_parameters(clt_parser *parser) {
    const clc_token *inside = parser->next + 1;
    return clc_has_word(") ...", clc_spelled(inside)) ||
           (clc_is(inside, "[") && clc_is(inside + 1, "[")) || clt_home(parser)->owner ||
           clt_starts_type(parser, inside);
}

/* After "->". It may speak of the parameters. */
static const clt_type *read_trailing_result(clt_parser *parser, const clt_fields *parameters) {
    clt_open_scope(parser);
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_field *field = &parameters->items[i];
        if (field->name)
            clt_bind_value(
                parser, field->name,
                clt_new_variable(parser->tree, field->name->text, field->type, CLT_ON_STACK)->node);
    }
    clt_specifiers specifiers = clt_read_specifiers(parser);
    const clt_type *type = clt_read_pointers(parser, specifiers.type, &specifiers.attributes);
    clt_close_scope(parser);
    return clt_unqualify(parser->tree, type);
}

void clt_read_function_trailer(clt_parser *parser, clt_type *function, clt_attributes *attributes) {
    for (size_t i = 0; i < function->parameters.count; i++) {
        const clt_type *type = function->parameters.items[i].type;
        while (type->of)
            type = type->of;
        if (type->distinct == clt_auto_type()->distinct)
            clt_refuse_cxx(parser, "a parameter of type auto");
    }
    attributes->object_qualifiers = clt_read_qualifiers(parser, attributes) & CLT_CV;
    if (clt_accept(parser, "&") || clt_accept(parser, "&&"))
        clt_refuse_cxx(parser, "a method that is only for lvalues or for rvalues");
    if ((clt_accept(parser, "noexcept") || clt_accept(parser, "throw")) && clt_accept(parser, "("))
        clt_skip_bracketed(parser);
    clt_read_attributes(parser, attributes);
    if (clt_accept(parser, "->"))
        function->of = read_trailing_result(parser, &function->parameters);
}

/* ---- Which function a declaration is of ---- */

static bool takes_the_same(const clt_routine *routine, const clt_type *type,
                           const clt_specifiers *specifiers) {
    const clt_fields *own = &routine->type->parameters;
    bool is_same =
        own->count == type->parameters.count &&
        routine->specifiers.attributes.is_variadic == specifiers->attributes.is_variadic &&
        routine->specifiers.attributes.object_qualifiers ==
            specifiers->attributes.object_qualifiers;
    for (size_t i = 0; is_same && i < own->count; i++)
        is_same = clt_identical(own->items[i].type, type->parameters.items[i].type);
    return is_same;
}

static bool have_one_head(const clt_form *first, const clt_form *second) {
    bool is_same = first->parameters.count == second->parameters.count;
    for (size_t i = 0; is_same && i < first->parameters.count; i++) {
        const clt_type *own = first->parameters.items[i].type;
        const clt_type *other = second->parameters.items[i].type;
        is_same = own && other ? clt_identical(own, other) : own == other;
        is_same &=
            first->parameters.items[i].is_template == second->parameters.items[i].is_template;
    }
    return is_same;
}

static bool at_body(const clt_parser *parser) {
    return clt_at(parser, "{") || clt_at(parser, ":");
}

static clt_routine *find_declared(clt_parser *parser, clt_scope *scope, clt_field field,
                                  const clt_specifiers *specifiers, const clt_form *form) {
    const clt_symbol *symbol = clt_find_in(scope, field.name, CLT_IS_FUNCTION);
    for (size_t i = 0; symbol && symbol->kind == CLT_IS_FUNCTION && i < symbol->overloads.count;
         i++) {
        clt_routine *routine = symbol->overloads.items[i];
        if (routine->home != scope || routine->inherited || !routine->template != !form ||
            !takes_the_same(routine, field.type, specifiers))
            continue;
        const bool gives_the_same = clt_identical(routine->type->of, field.type->of);
        if (!gives_the_same && !form && field.name != parser->cxx->conversion)
            CLT_FAIL_REDEFINED(parser->tree, "'%s' is declared again with another result",
                               routine->shown);
        /* Templates may differ in ways that a pattern does not keep. */
        if (gives_the_same && (!form || (have_one_head(form, routine->template->primary) &&
                                         !(routine->body && at_body(parser)))))
            return routine;
    }
    return NULL;
}

/* A friend can be seen in all of its class, and a local declaration in its function. */
static const clc_token *visible_from(const clt_parser *parser, const clt_specifiers *specifiers) {
    const clt_class *befriending = specifiers->is_friend ? clt_home(parser)->owner : NULL;
    const clc_token *horizon = parser->around.horizon;
    return befriending                         ? befriending->start
           : horizon && horizon < parser->last ? horizon
                                               : parser->last;
}

clt_routine *clt_add_routine(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                             const clt_type *type, const clt_specifiers *specifiers) {
    clt_tree *tree = parser->tree;
    clt_class *owner = scope->owner;
    const char *own_name = owner && owner->name && name == parser->cxx->constructor
                               ? owner->name->text
                           : name == parser->cxx->conversion
                               ? CLT_FORMAT(tree, "operator %s", clt_show(tree, type->of))
                               : name->text;
    clt_routine *routine = CLC_NEW(tree->reader, clt_routine);
    *routine =
        (clt_routine){name,
                      *scope->prefix ? CLT_FORMAT(tree, "%s%s", scope->prefix, own_name) : own_name,
                      type,
                      *specifiers,
                      .home = scope,
                      .owner = owner,
                      .declared_at = visible_from(parser, specifiers),
                      .place = tree->place,
                      .scope = parser->scope,
                      .has_this = owner && !specifiers->is_static,
                      .is_library = clt_in_library(parser, parser->last),
                      .has_c_linkage = parser->cxx->has_c_linkage && !owner,
                      .special = CLT_NOT_SPECIAL};
    clt_symbol *symbol = clt_find_in(scope, name, CLT_IS_FUNCTION);
    if (!symbol || symbol->kind != CLT_IS_FUNCTION)
        symbol = clt_declare_name(parser, scope, name, CLT_IS_FUNCTION);
    if (routine->declared_at < symbol->declared_at)
        symbol->declared_at = routine->declared_at;
    CLC_PUSH(tree->reader, symbol->overloads, routine);
    if (owner && name == parser->cxx->conversion)
        CLC_PUSH(tree->reader, owner->conversions, routine);
    return routine;
}

/* The definition names the parameters, and any declaration may add defaults. */
static void merge(clt_parser *parser, clt_routine *routine, clt_field field,
                  const clt_specifiers *specifiers) {
    const clt_type *kept = at_body(parser) ? field.type : routine->type;
    const clt_type *other = at_body(parser) ? routine->type : field.type;
    for (size_t i = 0; i < kept->parameters.count; i++)
        if (!kept->parameters.items[i].fallback)
            kept->parameters.items[i].fallback = other->parameters.items[i].fallback;
    routine->type = kept;
    clt_specifiers *all = &routine->specifiers;
    all->is_inline |= specifiers->is_inline;
    all->is_kernel |= specifiers->is_kernel;
    all->space |= specifiers->space;
    all->attributes.is_never_inlined |= specifiers->attributes.is_never_inlined;
    if (specifiers->attributes.most_work_items) {
        all->attributes.most_work_items = specifiers->attributes.most_work_items;
        all->attributes.resident_groups = specifiers->attributes.resident_groups;
    }
}

/* ---- What follows the declarator ---- */

static void skip_body(clt_parser *parser) {
    /* The braces of "x{1}" follow a name, and those of the body another bracket. */
    for (bool is_body = clt_at(parser, "{");;
         is_body = clt_at(parser, "{") && clc_has_word(") }", clc_spelled(parser->last))) {
        if (clc_kind(parser->next) == CLC_TOKEN_END || clt_at(parser, ";"))
            clt_expected(parser, "'{'");
        if (clc_has_word("( {", clc_spelled(clt_take(parser))))
            clt_skip_bracketed(parser);
        if (is_body)
            return;
    }
}

static bool read_definition(clt_parser *parser, clt_routine *routine, clt_field field) {
    if (clt_accept(parser, "=")) {
        routine->is_deleted = clt_accept(parser, "delete");
        routine->is_defaulted = !routine->is_deleted;
        if (routine->is_defaulted)
            clt_expect(parser, "default");
        if (routine->is_defaulted && routine->name != parser->cxx->constructor &&
            strcmp(routine->name->text, "operator=") != 0)
            clt_refuse_cxx(parser, "'= default' for this function");
        return false;
    }
    if (!at_body(parser))
        return false;
    if (clt_home(parser)->kind == CLT_BLOCK_SCOPE)
        CLT_FAIL(parser->tree, "'%s' is defined inside another function; a '}' may be missing",
                 routine->shown);
    if (!routine->is_specialized) {
        if (routine->body)
            CLT_FAIL_REDEFINED(parser->tree, "'%s' is defined twice", routine->shown);
        routine->body = parser->next;
        routine->scope = parser->scope;
        routine->place = field.place;
        routine->specifiers.is_inline |= clt_home(parser)->owner != NULL;
        if (!routine->template && !routine->pattern)
            CLC_PUSH(parser->tree->reader, parser->cxx->defined, routine);
    }
    skip_body(parser);
    return true;
}

/* Nothing runs at the end of an object's life, so cxx_construct.c refuses one that needs it. */
static bool read_destructor(clt_parser *parser, clt_class *class) {
    class->is_plain = false;
    if (clt_accept(parser, "=")) {
        clt_take(parser);
        class->has_own_cleanup = false;
        return false;
    }
    const bool has_body = clt_at(parser, "{");
    const clc_token *inside = parser->next + has_body;
    while (has_body && clc_is(inside, ";"))
        inside++;
    class->has_own_cleanup = !has_body || !clc_is(inside, "}");
    class->has_destructor |= class->has_own_cleanup;
    if (has_body)
        skip_body(parser);
    return has_body;
}

/* Such a friend only asks for access. */
static bool is_mere_friend(const clt_parser *parser, const clt_specifiers *specifiers,
                           const clt_form *form) {
    const clt_class *class = clt_home(parser)->owner;
    const clt_path *path = specifiers->attributes.path;
    return specifiers->is_friend && class && !at_body(parser) &&
           (form || class->origin || (path && (path->qualifier || path->arguments_at)));
}

static bool needs_object(const clt_parser *parser, const clc_spelling *name) {
    return name == parser->cxx->constructor || name == parser->cxx->destructor ||
           name == parser->cxx->conversion || strcmp(name->text, "operator=") == 0;
}

bool clt_declare_routine(clt_parser *parser, clt_field field, const clt_specifiers *specifiers,
                         const clt_form *form) {
    const clt_path *path = specifiers->attributes.path;
    const bool is_qualified = path && path->qualifier;
    clt_scope *scope = is_qualified ? path->qualifier : clt_home(parser);
    if (is_mere_friend(parser, specifiers, form))
        return false;
    if (specifiers->attributes.is_variadic && !scope->owner && !at_body(parser) &&
        strcmp(field.name->text, "printf") == 0)
        return false; /* it is built in */
    if (needs_object(parser, field.name) &&
        (!scope->owner || specifiers->is_static || specifiers->is_friend))
        CLT_FAIL(parser->tree, "this can only be a method, and not static");
    if (field.name == parser->cxx->conversion && field.type->parameters.count)
        CLT_FAIL(parser->tree, "a conversion takes no parameters");
    if (field.name == parser->cxx->destructor)
        return read_destructor(parser, scope->owner);
    if (specifiers->is_friend || scope->kind == CLT_BLOCK_SCOPE)
        scope = clt_namespace_around(scope);
    clt_routine *routine = find_declared(parser, scope, field, specifiers, form);
    if (!routine && is_qualified)
        CLT_FAIL(parser->tree, "'%s%s' is not declared with these parameters", scope->prefix,
                 path->name->text);
    if (!routine) {
        routine = clt_add_routine(parser, scope, field.name, field.type, specifiers);
        if (form)
            routine->template = clt_new_template(parser, CLT_FUNCTION_TEMPLATE, field.name, form);
    } else if (!routine->is_specialized) {
        merge(parser, routine, field, specifiers);
        if (form)
            CLC_PUSH(parser->tree->reader, routine->template->declarations, form);
        if (form && at_body(parser))
            routine->template->primary = form;
    }
    return read_definition(parser, routine, field);
}

/* ---- "template <> ..." ---- */

static clt_routine *find_instance(clt_parser *parser, clt_field field,
                                  const clt_specifiers *specifiers) {
    const clt_path *path = specifiers->attributes.path;
    const clt_routines overloads =
        clt_overloads_of(parser, path ? path->qualifier : NULL, field.name);
    clt_routine *best = NULL;
    for (size_t i = 0; i < overloads.count; i++) {
        clt_routine *routine = overloads.items[i];
        if (routine->template)
            routine = clt_deduce_declared(parser, routine, path, field.type);
        else if (!routine->owner || (path && path->arguments_at))
            continue;
        if (routine && takes_the_same(routine, field.type, specifiers) &&
            (!best || !routine->pattern ||
             (best->pattern && clt_is_more_specialized(parser, routine->pattern, best->pattern,
                                                       field.type->parameters.count))))
            best = routine;
    }
    if (!best)
        CLT_FAIL(parser->tree, "no template '%s' has such an instance", field.name->text);
    return best;
}

bool clt_specialize_routine(clt_parser *parser, clt_field field, const clt_specifiers *specifiers,
                            const clt_form *form) {
    clt_routine *routine = find_instance(parser, field, specifiers);
    if (!form)
        return false;
    if (routine->is_read)
        CLT_FAIL(parser->tree, "'%s' is specialised after it is used", routine->shown);
    if (!routine->is_specialized)
        routine->body = NULL;
    routine->is_specialized = routine->is_deleted = false;
    merge(parser, routine, field, specifiers);
    const bool has_body = read_definition(parser, routine, field);
    routine->is_specialized = true;
    return has_body;
}
