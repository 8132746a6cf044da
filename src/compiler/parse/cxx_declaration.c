/* Declarations in C++, wherever they stand: namespaces, "using", and the usual ones. */
#include "compiler/parse/cxx.h"

void clt_note_cuda_specifier(const clc_token *token, clt_specifiers *specifiers) {
    const char *word = clc_spelled(token);
    specifiers->is_constexpr |= clc_is(token, "constexpr");
    specifiers->is_explicit |= clc_is(token, "explicit");
    specifiers->is_friend |= clc_is(token, "friend");
    specifiers->is_mutable |= clc_is(token, "mutable");
    specifiers->is_kernel |= clc_is(token, "__global__");
    specifiers->attributes.is_never_inlined |= clc_is(token, "__noinline__");
    specifiers->space |= clc_has_word("__device__ __managed__", word) ? CLT_GLOBAL
                         : clc_is(token, "__shared__")                ? CLT_LOCAL
                         : clc_is(token, "__constant__")              ? CLT_CONSTANT
                                                                      : 0;
}

clt_field clt_read_head(clt_parser *parser, clt_specifiers *specifiers) {
    *specifiers = clt_read_specifiers(parser);
    return clt_read_declarator(parser, specifiers->type, &specifiers->attributes);
}

/* ---- Namespaces ---- */

/* After the "{". */
static void read_group(clt_parser *parser) {
    clt_descend(parser);
    while (!clt_accept(parser, "}"))
        if (!clt_accept(parser, ";"))
            clt_attempt(parser, clt_read_declaration);
    clt_ascend(parser);
}

static void use(clt_parser *parser, clt_scope *scope, clt_scope *used) {
    for (size_t i = 0; i < scope->used.count; i++)
        if (scope->used.items[i] == used)
            return;
    CLC_PUSH(parser->tree->reader, scope->used, used);
}

static clt_scope *read_namespace_name(clt_parser *parser) {
    const clt_path path = clt_read_path(parser, NULL);
    clt_expect(parser, ";");
    if (path.symbol && path.symbol->kind == CLT_IS_NAMESPACE)
        return path.symbol->inner;
    clt_refuse_path(parser, &path, "is not a namespace");
}

static void enter_namespace(clt_parser *parser, clc_spelling *name, bool is_inline) {
    clt_scope *outer = parser->scope;
    clt_symbol *symbol = clt_find_in(outer, name, CLT_IS_NAMESPACE);
    if (outer->kind != CLT_NAMESPACE_SCOPE)
        CLT_FAIL(parser->tree, "a namespace cannot be inside a function or a class");
    if (!symbol || symbol->kind != CLT_IS_NAMESPACE) {
        symbol = clt_bind_new(parser, outer, name, CLT_IS_NAMESPACE);
        symbol->inner = clt_new_scope(parser, CLT_NAMESPACE_SCOPE, outer);
        symbol->inner->is_unnamed = outer->is_unnamed || !name->length;
        if (name->length)
            symbol->inner->prefix = CLT_FORMAT(parser->tree, "%s%s::", outer->prefix, name->text);
        /* The program may add to one of the prelude's. */
        const clt_symbol *first = outer == parser->program_scope
                                      ? clt_find_in(parser->language_scope, name, CLT_IS_NAMESPACE)
                                      : NULL;
        if (first && first->kind == CLT_IS_NAMESPACE)
            use(parser, symbol->inner, first->inner);
    }
    if (is_inline || !name->length)
        use(parser, outer, symbol->inner);
    parser->scope = symbol->inner;
}

/* After "namespace". */
static void read_namespace(clt_parser *parser, bool is_inline) {
    clt_scope *outer = parser->scope;
    if (clt_is_name(parser->next) && clc_is(parser->next + 1, "=")) {
        clc_spelling *alias = clt_take(parser)->spelling;
        clt_take(parser);
        clt_scope *meant = read_namespace_name(parser);
        const clt_symbol *known = clt_find_in(outer, alias, CLT_IS_NAMESPACE);
        if (!known || known->kind != CLT_IS_NAMESPACE || known->inner != meant)
            clt_bind_new(parser, outer, alias, CLT_IS_NAMESPACE)->inner = meant;
        return;
    }
    const unsigned nesting = parser->tree->reader->nesting;
    do {
        clt_descend(parser);
        enter_namespace(parser,
                        clt_at(parser, "{") ? clt_spell(parser, "") : clt_expect_name(parser),
                        is_inline);
    } while (clt_accept(parser, "::"));
    parser->tree->reader->nesting = nesting;
    clt_expect(parser, "{");
    read_group(parser);
    parser->scope = outer;
}

static void use_name(clt_parser *parser, const clt_path *path) {
    clt_scope *home = parser->scope;
    const clt_class *base = path->qualifier ? path->qualifier->owner : NULL;
    if (base && home->owner &&
        (base->name == path->name || path->name == path->token[-2].spelling)) {
        clt_inherit_constructors(parser, home->owner, base);
        return;
    }
    if (!path->symbol || !path->qualifier)
        clt_refuse_path(parser, path, "is not a member of a namespace or a class");
    clt_symbol *known = clt_find_in(home, path->name, CLT_IS_VALUE);
    if (path->symbol->kind == CLT_IS_FUNCTION) {
        const clt_routines brought = clt_overloads_of(parser, path->qualifier, path->name);
        if (!known || known->kind != CLT_IS_FUNCTION)
            known = clt_declare_name(parser, home, path->name, CLT_IS_FUNCTION);
        for (size_t i = 0; i < brought.count; i++)
            CLC_PUSH(parser->tree->reader, known->overloads, brought.items[i]);
    } else if (!known || known->type != path->symbol->type) {
        clt_symbol *symbol = clt_declare_name(parser, home, path->name, path->symbol->kind);
        symbol->is_mutable = path->symbol->is_mutable;
        symbol->overloads = path->symbol->overloads; /* the largest of the union */
    }
}

/* After "using". */
static void read_using(clt_parser *parser) {
    if (clt_accept(parser, "namespace")) {
        /* Sources say this without needing anything from there. */
        if (clt_at(parser, "std") && clc_is(parser->next + 1, ";") &&
            !clt_look_up(parser, NULL, parser->next->spelling))
            clt_skip_declaration(parser);
        else
            use(parser, parser->scope, read_namespace_name(parser));
        return;
    }
    if (clt_is_name(parser->next) && clc_is(parser->next + 1, "=")) {
        clc_spelling *name = clt_take(parser)->spelling;
        clt_take(parser);
        clt_declare_typedef(parser, (clt_field){.name = name, .type = clt_read_type_name(parser)},
                            0);
    } else {
        clt_accept(parser, "typename");
        const clt_path path = clt_read_path(parser, NULL);
        use_name(parser, &path);
    }
    clt_expect(parser, ";");
}

/* After "extern". */
static clt_node *read_linkage(clt_parser *parser) {
    const bool was_c = parser->cxx->has_c_linkage;
    clt_node *effect = NULL;
    parser->cxx->has_c_linkage = clc_is(clt_take(parser), "\"C\"");
    if (clt_accept(parser, "{")) {
        read_group(parser);
    } else {
        clt_descend(parser);
        effect = clt_read_cxx_declaration(parser);
        clt_ascend(parser);
    }
    parser->cxx->has_c_linkage = was_c;
    return effect;
}

/* ---- Functions, variables and typedefs ---- */

static void bind_members(clt_parser *parser, clt_node *object) {
    const clt_fields *members = &object->type->record->members;
    for (size_t i = 0; i < members->count; i++) {
        clt_node *member = clt_member(parser->tree, object, i);
        if (members->items[i].name)
            clt_declare_name(parser, parser->scope, members->items[i].name, CLT_IS_VALUE)->value =
                member;
        else if (member->type->record)
            bind_members(parser, member);
    }
}

/* "union { ... };" is an object, whose members have the names. */
static clt_node *declare_anonymous(clt_parser *parser, const clt_specifiers *specifiers) {
    clt_scope *home = parser->scope;
    clt_field field = {.type = specifiers->type, .place = parser->tree->place};
    if (home->owner) {
        clt_declare_field(parser, home->owner, field, specifiers);
        return NULL;
    }
    field.name =
        clt_spell(parser, CLT_FORMAT(parser->tree, "union %u", field.type->record->number));
    clt_node *effect = clt_declare_cxx_variable(parser, home, field, specifiers, NULL);
    bind_members(parser, clt_find_in(home, field.name, CLT_IS_VALUE)->value);
    return effect;
}

static clt_node *declare_object(clt_parser *parser, clt_field field,
                                const clt_specifiers *specifiers) {
    const clt_path *path = specifiers->attributes.path;
    clt_scope *home = path && path->qualifier ? path->qualifier : clt_home(parser);
    if (specifiers->is_typedef) {
        clt_declare_typedef(parser, field, specifiers->attributes.packing.least_alignment);
    } else if (home->owner && !path && !specifiers->is_static) {
        clt_declare_field(parser, home->owner, field, specifiers);
    } else {
        return clt_declare_cxx_variable(parser, home, field, specifiers, NULL);
    }
    return NULL;
}

static clt_node *read_declarators(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_scope *scope = parser->scope;
    const clt_specifiers shared = clt_read_specifiers(parser);
    if (clt_at(parser, ";")) {
        const bool is_object = shared.type->record && shared.type->record->is_unnamed &&
                               !shared.is_typedef && (scope->owner || clt_is_union(shared.type));
        clt_node *effect = is_object ? declare_anonymous(parser, &shared) : NULL;
        clt_take(parser);
        return effect;
    }
    clt_nodes effects = {0};
    bool has_body = false;
    do {
        if (clc_is(parser->next + clt_at(parser, "&"), "["))
            clt_refuse_cxx(parser, "a structured binding");
        clt_specifiers own = shared;
        const clt_field field = clt_read_declarator(parser, shared.type, &own.attributes);
        if (!field.name && clt_at(parser, ":"))
            clt_refuse_cxx(parser, "a bit-field");
        if (!field.name)
            clt_expected(parser, "a name");
        tree->place = field.place;
        clt_node *effect = NULL;
        if (field.type->kind == CLT_FUNCTION && !own.is_typedef)
            has_body = clt_declare_routine(parser, field, &own, NULL);
        else
            effect = declare_object(parser, field, &own);
        if (effect)
            CLC_PUSH(tree->reader, effects, effect);
        parser->scope = scope;
    } while (!has_body && clt_accept(parser, ","));
    if (!has_body)
        clt_expect(parser, ";");
    if (effects.count <= 1)
        return effects.count ? effects.items[0] : NULL;
    return clt_new_node(tree, CLT_SEQUENCE, NULL, effects.items, effects.count);
}

static bool accept_pair(clt_parser *parser, const char *first, const char *second) {
    return clt_at(parser, first) && clc_is(parser->next + 1, second) && clt_take(parser) &&
           clt_take(parser);
}

clt_node *clt_read_cxx_declaration(clt_parser *parser) {
    if (clt_accept(parser, "namespace")) {
        read_namespace(parser, false);
    } else if (accept_pair(parser, "inline", "namespace")) {
        read_namespace(parser, true);
    } else if (clt_accept(parser, "using")) {
        read_using(parser);
    } else if (clt_accept(parser, "template") || accept_pair(parser, "extern", "template")) {
        clt_read_template(parser);
    } else if (clt_at(parser, CLT_INSTANCE_WORD) &&
               clc_kind(parser->next + 1) == CLC_TOKEN_NUMBER && clt_take(parser)) {
        clt_read_requested_instance(parser);
    } else if (clt_at(parser, "friend") && clt_keyword_of(parser->next + 1) == CLT_TAG_KEYWORD) {
        clt_skip_declaration(parser);
    } else if (clt_at(parser, "extern") && clc_kind(parser->next + 1) == CLC_TOKEN_STRING) {
        clt_take(parser);
        return read_linkage(parser);
    } else {
        return read_declarators(parser);
    }
    return NULL;
}
