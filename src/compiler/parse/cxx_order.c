/* The order in which C++ works out operands, where C leaves it open. */
#include "compiler/parse/cxx.h"

static bool is_effect(const clt_node *node, const void *unused) {
    (void)unused;
    return node->kind >= CLT_ASSIGN && node->kind != CLT_LIST;
}

clt_node *clt_after(clt_parser *parser, clt_node *first, clt_node *value) {
    clt_tree *tree = parser->tree;
    if (!clt_holds(first, is_effect, NULL))
        return value;
    first = clt_discard(parser, first);
    if (!value->is_lvalue)
        return CLT_NODE(tree, CLT_COMMA, value->type, first, value);
    clt_node *address = clt_address_of(parser, value);
    return clt_dereference(tree, CLT_NODE(tree, CLT_COMMA, address->type, first, address));
}

clt_node *clt_set_aside(clt_parser *parser, clt_node **value) {
    clt_tree *tree = parser->tree;
    clt_node *kept = clt_new_temporary(tree, (*value)->type)->node;
    clt_node *start = clt_assign(tree, kept, *value);
    *value = clt_load(tree, kept);
    return start;
}

/* What an expression may do to the program's own variables. */
enum { READS = 1, CALLS = 2, CHANGES = 4 };

static bool lends_object(const clt_parser *parser, const clt_node *call) {
    bool lends = false;
    for (size_t i = call->function->routine->name == parser->cxx->constructor; i < call->count;
         i++) {
        const clt_type *type = call->operands[i]->type;
        /* A const object may point to others, as a lambda does to what it captures. */
        lends |= type->kind == CLT_POINTER
                     ? !(clt_qualifiers(type->of) & CLT_CONST) || clt_holds_pointers(type->of)
                     : clt_holds_pointers(type);
    }
    return lends;
}

static unsigned deeds_of(const clt_parser *parser, const clt_node *node) {
    if (!node)
        return 0;
    unsigned deeds = node->kind == CLT_LOAD ? READS : 0;
    if (node->kind >= CLT_ASSIGN && node->kind <= CLT_POST_UPDATE &&
        clt_is_lvalue(node->operands[0]))
        deeds = READS | CHANGES;
    if (node->kind == CLT_CALL && !node->function->is_library)
        deeds = READS | CALLS | (lends_object(parser, node) ? CHANGES : 0);
    for (size_t i = 0; i < node->count; i++)
        deeds |= deeds_of(parser, node->operands[i]);
    return deeds;
}

clt_node *clt_set_aside_before(clt_parser *parser, clt_node **first, const clt_node *second) {
    const unsigned others = deeds_of(parser, second);
    const unsigned own = others ? deeds_of(parser, *first) : 0;
    return own && (((own | others) & CHANGES) || (own & others & CALLS))
               ? clt_set_aside(parser, first)
               : NULL;
}

clt_node *clt_right_to_left(clt_parser *parser, clt_node *assignment) {
    const bool gives_reference = assignment->kind == CLT_DEREFERENCE;
    clt_node *operation = gives_reference ? assignment->operands[0] : assignment;
    if (operation->kind < CLT_ASSIGN || operation->kind > CLT_CALL || operation->count != 2)
        return assignment;
    return clt_after(parser,
                     clt_set_aside_before(parser, &operation->operands[1], operation->operands[0]),
                     assignment);
}
