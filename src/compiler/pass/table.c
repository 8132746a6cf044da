/* Moves a private array that never changes into the program, where it need not be built again on
 * every work-item's stack. */
#include "compiler/pass/passes.h"

/* NVRTC takes no address that is a mere number for a constant, but for the null pointer. */
static bool has_bare_address(const clt_node *start) {
    if (start->kind == CLT_CONVERT && start->operands[0]->kind == CLT_INTEGER)
        return start->type->kind == CLT_POINTER && start->operands[0]->integer;
    for (size_t i = 0; i < start->count; i++)
        if (start->operands[i] && has_bare_address(start->operands[i]))
            return true;
    return false;
}

clt_node *clt_hoist_table(clt_tree *tree, clt_node *node) {
    /* to_private would notice. */
    if (node->kind != CLT_DECLARE || tree->asks_for_spaces)
        return node;
    clt_variable *variable = node->variable;
    const clt_type *type = variable->entity.type;
    if (type->kind != CLT_ARRAY || !variable->start || (clt_qualifiers(type) & CLT_VOLATILE) ||
        has_bare_address(variable->start))
        return node;
    variable->storage = CLT_IN_PROGRAM;
    CLC_PUSH(tree->reader, tree->variables, variable);
    return clt_sequence(tree, (clt_nodes){0});
}
