/* What a name means in C++: through bases, used namespaces, and the types of arguments. */
#include "compiler/parse/cxx.h"

typedef struct {
    clt_parser *parser;
    const clc_spelling *name;
    const clc_token *horizon;
    clt_routines *functions; /* if not NULL, gets all that are found */
    size_t number;
    bool skips_classes;
} search;

clc_spelling *clt_spell(clt_parser *parser, const char *name) {
    return clc_intern(parser->tree->reader, CLC_TOKEN_NAME, name, strlen(name));
}

bool clt_in_library(const clt_parser *parser, const clc_token *token) {
    const clc_preprocessed *input = parser->job->input;
    return !parser->resume && token < input->tokens.items + input->predefined_count;
}

clt_scope *clt_home(const clt_parser *parser) {
    clt_scope *scope = parser->scope;
    while (scope->kind > CLT_CLASS_SCOPE)
        scope = scope->parent;
    return scope;
}

clt_scope *clt_namespace_around(clt_scope *scope) {
    while (scope->kind != CLT_NAMESPACE_SCOPE)
        scope = scope->kind == CLT_VIEW_SCOPE ? scope->used.items[0] : scope->parent;
    return scope;
}

static search start_search(clt_parser *parser, const clc_spelling *name, clt_routines *functions) {
    return (search){parser, name, parser->around.horizon, functions, ++parser->cxx->searches,
                    false};
}

static bool is_visible(const search *state, const clt_scope *scope, const clc_token *declared_at) {
    return scope->kind != CLT_NAMESPACE_SCOPE || !state->horizon || declared_at <= state->horizon;
}

static clt_symbol *own_symbol(const search *state, const clt_scope *scope) {
    clt_symbol *symbol = clt_find_in(scope, state->name, CLT_IS_VALUE);
    return symbol && is_visible(state, scope, symbol->declared_at) ? symbol : NULL;
}

static clt_symbol *search_in(const search *state, clt_scope *scope) {
    if (scope->searched_in == state->number)
        return NULL;
    scope->searched_in = state->number;
    clt_symbol *found = own_symbol(state, scope);
    const bool gathers = found && found->kind == CLT_IS_FUNCTION && state->functions;
    for (size_t i = 0; gathers && i < found->overloads.count; i++)
        if (is_visible(state, scope, found->overloads.items[i]->declared_at))
            CLC_PUSH(state->parser->tree->reader, *state->functions, found->overloads.items[i]);
    if (found && (!gathers || scope->kind == CLT_CLASS_SCOPE))
        return found;
    clc_reader_descend(state->parser->tree->reader, state->parser->tree->place);
    /* The prelude is the first that the program uses, and yields to the others. */
    for (size_t i = scope->used.count; i-- && (!found || state->functions);) {
        clt_symbol *other = search_in(state, scope->used.items[i]);
        found = found ? found : other;
    }
    clt_ascend(state->parser);
    return found;
}

static clt_symbol *search_outwards(const search *state) {
    clt_symbol *first = NULL;
    bool is_in_class = false;
    for (clt_scope *around = state->parser->scope; around; around = around->parent) {
        clt_scope *scope = around->kind == CLT_VIEW_SCOPE ? around->used.items[0] : around;
        const clt_symbol *own = own_symbol(state, scope);
        const bool is_own = own != NULL;
        is_in_class |= scope->owner != NULL;
        /* The methods of a local class are read when its function has declared more. */
        if (own && is_in_class && scope->kind == CLT_BLOCK_SCOPE && !state->parser->resume &&
            own->declared_at > state->parser->next)
            continue;
        if (scope->owner && (state->skips_classes || (!is_own && scope->owner->has_dependent_base)))
            continue;
        clt_symbol *found = search_in(state, scope);
        first = first ? first : found;
        /* What a "using namespace" brings hides no function further out. */
        if (found && (is_own || scope->kind == CLT_CLASS_SCOPE || !state->functions))
            return first;
    }
    /* A base that depends on a template's parameters hides nothing. */
    for (clt_scope *scope = state->parser->scope; scope && !first && !state->skips_classes;
         scope = scope->parent)
        first = scope->owner || scope->kind == CLT_VIEW_SCOPE ? search_in(state, scope) : NULL;
    return first;
}

clt_symbol *clt_look_up(clt_parser *parser, clt_scope *scope, const clc_spelling *name) {
    const search state = start_search(parser, name, NULL);
    return !name->meaning ? NULL : scope ? search_in(&state, scope) : search_outwards(&state);
}

clt_routines clt_overloads_of(clt_parser *parser, clt_scope *scope, const clc_spelling *name) {
    clt_routines functions = {0};
    const search state = start_search(parser, name, &functions);
    (void)(scope ? search_in(&state, scope) : search_outwards(&state));
    return functions;
}

/* ---- By the arguments ---- */

typedef struct {
    const clt_class **items;
    size_t count;
} classes;

static void add_classes(clt_parser *parser, const clt_type *type, classes *found) {
    while (type->of)
        type = type->of;
    const clt_class *class = (const clt_class *)type->distinct;
    if (!class || !class->scope)
        return;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i] == class)
            return;
    CLC_PUSH(parser->tree->reader, *found, class);
}

void clt_add_associated(clt_parser *parser, const clc_spelling *name, clt_nodes arguments,
                        clt_routines *found) {
    classes associated = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        clt_completed(arguments.items[i]->type); /* for its friends */
        add_classes(parser, arguments.items[i]->type, &associated);
    }
    for (size_t i = 0; i < associated.count; i++) {
        const clt_class *class = associated.items[i];
        for (size_t k = 0; k < class->bases.count; k++)
            add_classes(parser, class->bases.items[k]->type, &associated);
        for (size_t k = 0; k < class->arguments.count; k++)
            add_classes(parser, class->arguments.items[k].type, &associated);
    }
    search state = start_search(parser, name, found);
    for (const clt_scope *scope = parser->scope; scope; scope = scope->parent)
        if (scope->kind == CLT_TEMPLATE_SCOPE && !clt_in_library(parser, parser->last))
            state.horizon = NULL;
    for (size_t i = 0; i < associated.count; i++) {
        clt_scope *scope = clt_namespace_around(associated.items[i]->scope);
        const bool is_prelude = scope == parser->language_scope;
        search_in(&state, is_prelude ? parser->program_scope : scope);
    }
}

void clt_add_free_operators(clt_parser *parser, const clc_spelling *name, clt_nodes operands,
                            clt_routines *found) {
    clt_add_associated(parser, name, operands, found);
    search state = start_search(parser, name, found);
    state.skips_classes = true;
    search_outwards(&state);
}

/* ---- Declaring ---- */

void clt_view(clt_parser *parser, clt_scope *scope) {
    for (const clt_scope *around = parser->scope; around; around = around->parent)
        if (around == scope)
            return;
    if (!scope->parent)
        return;
    clt_view(parser, scope->parent);
    if (scope->kind > CLT_CLASS_SCOPE)
        return;
    parser->scope = clt_new_scope(parser, CLT_VIEW_SCOPE, parser->scope);
    CLC_PUSH(parser->tree->reader, parser->scope->used, scope);
}

clt_symbol *clt_declare_name(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                             clt_symbol_kind kind) {
    const clt_symbol *earlier = clt_find_in(scope, name, kind);
    if (!earlier || earlier->kind != CLT_IS_TYPE || !clt_find_in(scope, name, CLT_IS_TAG))
        return clt_bind_new(parser, scope, name, kind);
    clt_symbol *symbol = clt_bind_in(parser, scope, name, kind);
    symbol->overloads = (clt_routines){0};
    return symbol;
}
