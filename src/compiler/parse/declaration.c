/* Declarations: typedefs and static assertions here, the rest in function.c and variable.c. */
#include "compiler/parse/cxx.h"

void clt_declare_typedef(clt_parser *parser, clt_field field, size_t alignment) {
    const clt_symbol *earlier = clt_find_in(parser->scope, field.name, CLT_IS_TYPE);
    if (earlier && (earlier->kind != CLT_IS_TYPE || !clt_same_type(earlier->type, field.type)))
        CLT_FAIL_REDEFINED(parser->tree, "'%s' is declared twice", field.name->text);
    clt_record *record = field.type->record;
    if (record && record->is_unnamed) {
        record->shown = field.name->text;
        record->is_unnamed = false;
    }
    const clt_type *type =
        alignment ? clt_realign(parser->tree, field.type, alignment) : field.type;
    clt_bind_in(parser, parser->scope, field.name, CLT_IS_TYPE)->type = type;
}

bool clt_accept_static_assert(clt_parser *parser) {
    if (!clt_accept(parser, "_Static_assert") &&
        !(parser->cxx && clt_accept(parser, "static_assert")))
        return false;
    const clc_token *where = parser->last;
    clt_expect(parser, "(");
    const bool holds = clt_read_integer_constant(parser, "a static assertion")->integer != 0;
    const char *message = clt_accept(parser, ",") ? clt_read_strings(parser)->bytes : "";
    clt_expect(parser, ")");
    if (!holds)
        CLT_FAIL(clt_blame(parser, where), "a static assertion fails%s%s", *message ? ": " : "",
                 message);
    clt_expect(parser, ";");
    return true;
}

clt_node *clt_read_declaration(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_obey_pragmas(parser);
    if (clt_accept_static_assert(parser))
        return NULL;
    if (clt_keyword_of(parser->next) == CLT_ASSEMBLY_KEYWORD)
        CLT_FAIL(clt_blame(parser, parser->next), "assembly is only supported inside a function");
    if (parser->cxx)
        return clt_read_cxx_declaration(parser);
    const clt_specifiers shared = clt_read_specifiers(parser);
    if (clt_accept(parser, ";"))
        return NULL;
    clt_nodes effects = {0};
    do {
        clt_specifiers own = shared;
        const clt_field field = clt_read_declarator(parser, shared.type, &own.attributes);
        if (!field.name)
            clt_expected(parser, "a name");
        tree->place = field.place;
        if (clt_keyword_of(parser->next) == CLT_ASSEMBLY_KEYWORD)
            CLT_FAIL(tree, "an assembler name for '%s' is not supported", field.name->text);
        if (own.is_typedef) {
            clt_declare_typedef(parser, field, own.attributes.packing.least_alignment);
        } else if (field.type->kind != CLT_FUNCTION) {
            clt_node *effect = clt_declare_variable(parser, field, &own);
            if (effect)
                CLC_PUSH(tree->reader, effects, effect);
        } else {
            clt_function *function = clt_declare_function(parser, field, &own);
            if (clt_at(parser, "{")) {
                clt_define_function(parser, function, field);
                return NULL;
            }
        }
    } while (clt_accept(parser, ","));
    clt_expect(parser, ";");
    if (effects.count <= 1)
        return effects.count ? effects.items[0] : NULL;
    return clt_new_node(tree, CLT_SEQUENCE, NULL, effects.items, effects.count);
}
