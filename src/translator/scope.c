#include "translator/translator.h"

void clt_expected(clt_translator *t, const char *what) {
    if (clc_kind(t->next) == CLC_TOKEN_END)
        CLC_SYNTAX_ERROR(t->reader, t->next, "expected %s, but the source ends", what);
    CLC_SYNTAX_ERROR(t->reader, t->next, "expected %s before '%s'", what, clc_spelled(t->next));
}

void clt_expect(clt_translator *t, const char *text) {
    if (clt_accept(t, text))
        return;
    if (*text == ';') /* it is missing from the line before */
        CLT_FAIL(t, "expected ';' after '%s'", clc_spelled(t->last));
    clt_expected(t, CLT_FORMAT(t, "'%s'", text));
}

clc_spelling *clt_expect_name(clt_translator *t) {
    if (clc_kind(t->next) != CLC_TOKEN_NAME || t->next->spelling->keyword)
        clt_expected(t, "a name");
    return clt_take(t)->spelling;
}

void clt_skip_bracketed(clt_translator *t) {
    for (size_t depth = 1; depth; clt_take(t)) {
        if (clc_kind(t->next) == CLC_TOKEN_END)
            clt_expected(t, "a closing bracket");
        depth += clt_at(t, "(") || clt_at(t, "{");
        depth -= clt_at(t, ")") || clt_at(t, "}");
    }
}

void clt_open_scope(clt_translator *t) {
    t->scope++;
}

void clt_close_scope(clt_translator *t) {
    for (; t->newest && t->newest->scope == t->scope; t->newest = t->newest->previous)
        *t->newest->home = t->newest->shadowed;
    t->scope--;
}

clt_symbol *clt_bind(clt_translator *t, clt_symbol **home, clt_symbol_kind kind) {
    clt_symbol *symbol = CLC_NEW(t->reader, clt_symbol);
    *symbol = (clt_symbol){kind, t->scope, .home = home, .shadowed = *home, .previous = t->newest};
    *home = t->newest = symbol;
    return symbol;
}

clt_symbol *clt_bind_value(clt_translator *t, clc_spelling *name, clt_value value) {
    if (name->symbol && name->symbol->scope == t->scope && !name->symbol->external)
        CLT_FAIL_REDEFINED(t, "'%s' is declared twice", name->text);
    clt_symbol *symbol = clt_bind(t, &name->symbol, CLT_IS_VALUE);
    symbol->value = value;
    return symbol;
}
