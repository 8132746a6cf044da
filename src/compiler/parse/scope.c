/* What names mean, and where. */
#include "compiler/parse/parser.h"

enum { FIRST_BUCKETS = 4 };

clt_name *clt_meaning(clt_parser *parser, clc_spelling *spelling) {
    if (!spelling->meaning)
        spelling->meaning = CLC_NEW(parser->tree->reader, clt_name);
    return spelling->meaning;
}

clt_scope *clt_new_scope(clt_parser *parser, clt_scope_kind kind, clt_scope *parent) {
    clt_scope *scope = CLC_NEW(parser->tree->reader, clt_scope);
    *scope = (clt_scope){kind, parent, .prefix = parent ? parent->prefix : ""};
    return scope;
}

void clt_open_scope(clt_parser *parser) {
    parser->scope = clt_new_scope(parser, CLT_BLOCK_SCOPE, parser->scope);
}

void clt_close_scope(clt_parser *parser) {
    parser->scope = parser->scope->parent;
}

static clt_symbol **bucket_of(const clt_scope *scope, const clc_spelling *name) {
    const uint64_t mixed = (uint64_t)(uintptr_t)name * 0x9e3779b97f4a7c15U;
    return &scope->buckets[(mixed >> 32) & (scope->bucket_count - 1)];
}

/* Tags and labels each have names of their own, and all else shares the rest. */
static bool share_names(clt_symbol_kind first, clt_symbol_kind second) {
    return first == second || (first < CLT_IS_TAG && second < CLT_IS_TAG);
}

clt_symbol *clt_find_in(const clt_scope *scope, const clc_spelling *name, clt_symbol_kind like) {
    clt_symbol *symbol = scope->count ? *bucket_of(scope, name) : NULL;
    while (symbol && (symbol->name != name || !share_names(symbol->kind, like)))
        symbol = symbol->next;
    return symbol;
}

clt_symbol *clt_find(const clt_parser *parser, const clc_spelling *name, clt_symbol_kind like) {
    clt_symbol *symbol = NULL;
    for (const clt_scope *scope = parser->scope; name->meaning && scope && !symbol;
         scope = scope->parent)
        symbol = clt_find_in(scope, name, like);
    return symbol;
}

static void insert(clt_scope *scope, clt_symbol *symbol) {
    clt_symbol **bucket = bucket_of(scope, symbol->name);
    symbol->next = *bucket;
    *bucket = symbol;
}

static void grow(clt_parser *parser, clt_scope *scope) {
    clt_symbol **old = scope->buckets;
    const size_t old_count = scope->bucket_count;
    scope->bucket_count = old_count ? 4 * old_count : FIRST_BUCKETS;
    scope->buckets = CLC_NEW_ARRAY(parser->tree->reader, clt_symbol *, scope->bucket_count);
    for (size_t i = 0; i < old_count; i++) {
        for (clt_symbol *symbol = old[i], *next; symbol; symbol = next) {
            next = symbol->next;
            insert(scope, symbol);
        }
    }
}

clt_symbol *clt_bind_in(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                        clt_symbol_kind kind) {
    clt_symbol *symbol = clt_find_in(scope, name, kind);
    if (!symbol) {
        if (scope->count++ == scope->bucket_count)
            grow(parser, scope);
        clt_meaning(parser, name);
        symbol = CLC_NEW(parser->tree->reader, clt_symbol);
        *symbol = (clt_symbol){.name = name, .scope = scope, .declared_at = parser->last};
        insert(scope, symbol);
    }
    symbol->kind = kind;
    return symbol;
}

clt_symbol *clt_bind_new(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                         clt_symbol_kind kind) {
    if (clt_find_in(scope, name, kind))
        CLT_FAIL_REDEFINED(parser->tree, "'%s' is declared twice", name->text);
    return clt_bind_in(parser, scope, name, kind);
}

clt_symbol *clt_bind_value(clt_parser *parser, clc_spelling *name, clt_node *value) {
    clt_symbol *symbol = clt_bind_new(parser, parser->scope, name, CLT_IS_VALUE);
    symbol->value = value;
    return symbol;
}
