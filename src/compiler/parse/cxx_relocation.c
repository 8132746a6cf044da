/* A new object is built in a temporary and its bytes are moved, if it is a result, an argument or
 * a part in braces. One that points into itself would not survive that. */
#include "compiler/parse/cxx.h"

enum { MOST_CALLS = 16 }; /* in a chain of methods that is followed */

/* Whether the node is the method's object or a part of it, or points there. */
static bool is_in_object(const clt_function *method, const clt_node *node) {
    switch (node->kind) {
    case CLT_LOAD:
        return node->operands[0]->kind == CLT_VARIABLE &&
               node->operands[0]->variable == method->parameters.items[0];
    case CLT_DEREFERENCE:
    case CLT_INDEX:
    case CLT_MEMBER:
    case CLT_DECAY:
    case CLT_ADDRESS:
    case CLT_CONVERT:
    case CLT_BINARY: return is_in_object(method, node->operands[0]);
    default: return false;
    }
}

static bool links_object(clt_routine *method, unsigned calls);

static bool links(const clt_function *method, const clt_node *node, unsigned calls) {
    if (!node)
        return false;
    bool found = false;
    if (node->kind == CLT_ASSIGN && node->type->kind == CLT_POINTER)
        found = is_in_object(method, node->operands[0]) && is_in_object(method, node->operands[1]);
    else if (node->kind == CLT_CALL && node->function->routine->has_this && calls < MOST_CALLS)
        found = is_in_object(method, node->operands[0]) &&
                links_object(node->function->routine, calls + 1);
    for (size_t i = 0; !found && i < node->count; i++)
        found = links(method, node->operands[i], calls);
    return found;
}

static bool links_object(clt_routine *method, unsigned calls) {
    if (!method->is_searched && method->owner->type->record->holds_pointers) {
        method->is_searched = true;
        method->links_object = links(method->function, method->function->body, calls);
    }
    return method->links_object;
}

void clt_check_relocations(clt_parser *parser, const clt_node *node) {
    if (!node)
        return;
    if (clt_is_construction(node) && links_object(node->operands[0]->function->routine, 0)) {
        parser->tree->place = node->place;
        clt_refuse_cxx(parser, CLT_FORMAT(parser->tree,
                                          "an object of %s, which points into itself, as a result, "
                                          "an argument or a part in braces",
                                          clt_show(parser->tree, node->type)));
    }
    for (size_t i = 0; i < node->count; i++)
        clt_check_relocations(parser, node->operands[i]);
}
