/* What names mean, and for how long. */
#include "compiler/parse/parser.h"

clt_name *clt_meaning(clt_parser *parser, clc_spelling *spelling) {
    if (!spelling->meaning)
        spelling->meaning = CLC_NEW(parser->tree->reader, clt_name);
    return spelling->meaning;
}

void clt_open_scope(clt_parser *parser) {
    parser->scope++;
}

void clt_close_scope(clt_parser *parser) {
    for (; parser->newest && parser->newest->scope == parser->scope;
         parser->newest = parser->newest->previous)
        *parser->newest->home = parser->newest->shadowed;
    parser->scope -= parser->scope > 0;
}

clt_symbol *clt_bind(clt_parser *parser, clt_symbol **home, clt_symbol_kind kind) {
    clt_symbol *symbol = CLC_NEW(parser->tree->reader, clt_symbol);
    *symbol = (clt_symbol){kind, parser->scope, .home = home, .shadowed = *home,
                           .previous = parser->newest};
    *home = parser->newest = symbol;
    return symbol;
}

clt_symbol *clt_bind_value(clt_parser *parser, clc_spelling *name, clt_node *value) {
    clt_symbol **home = &clt_meaning(parser, name)->symbol;
    if (*home && (*home)->scope == parser->scope)
        CLT_FAIL_REDEFINED(parser->tree, "'%s' is declared twice", name->text);
    clt_symbol *symbol = clt_bind(parser, home, CLT_IS_VALUE);
    symbol->value = value;
    return symbol;
}
