/* Moves a private array that never changes into the program, where it need not be built again on
 * every work-item's stack. */
#include "compiler/pass/passes.h"

clt_node *clt_hoist_table(clt_tree *tree, clt_node *node) {
    /* to_private would notice. */
    if (node->kind != CLT_DECLARE || tree->asks_for_spaces)
        return node;
    clt_variable *variable = node->variable;
    const clt_type *type = variable->entity.type;
    if (type->kind != CLT_ARRAY || !variable->start || (clt_qualifiers(type) & CLT_VOLATILE))
        return node;
    variable->storage = CLT_IN_PROGRAM;
    CLC_PUSH(tree->reader, tree->variables, variable);
    return clt_sequence(tree, (clt_nodes){0});
}
