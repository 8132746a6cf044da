/* For CUDA C on a device with no doubles. Such a driver refuses the very word, even in a struct
 * that nothing uses. So it is printed as an integer of its size, once no value has that type. */
#include "compiler/pass/passes.h"

static void refuse_values(clt_tree *tree, const clt_node *node) {
    if (!node)
        return;
    if (node->type && node->type->kind == CLT_DOUBLE && !node->is_lvalue)
        CLC_SYNTAX_ERROR(tree->reader, node, "this is a double, and the device lacks 'fp64'");
    for (size_t i = 0; i < node->count; i++)
        refuse_values(tree, node->operands[i]);
}

void clt_refuse_doubles(clt_tree *tree) {
    for (size_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.items[i]->entity.is_reached)
            refuse_values(tree, tree->functions.items[i]->body);
    for (size_t i = 0; i < tree->variables.count; i++)
        refuse_values(tree, tree->variables.items[i]->start);
    tree->has_no_doubles = true;
}
