/* A fault in a function of CUDA C's prelude belongs to the line that called it. So each call that
 * hands one a pointer gets its own copy of the function, all of which stands at that line. */
#include "compiler/pass/passes.h"

static bool can_fault(const clt_function *function) {
    for (size_t i = 0; function->body && i < function->parameters.count; i++)
        if (clt_holds_pointers(function->parameters.items[i]->entity.type))
            return true;
    return false;
}

/* `caller` is 0 in the user's own functions. */
static void copy_callees(clt_tree *tree, clt_node *node, clc_place caller) {
    if (!node || node->kind == CLT_VARIABLE)
        return;
    if (caller)
        node->place = caller;
    for (size_t i = 0; i < node->count; i++)
        copy_callees(tree, node->operands[i], caller);
    if (node->kind != CLT_CALL || !node->function->is_library || !can_fault(node->function))
        return;
    tree->place = node->place;
    node->function = clt_copy_function(tree, node->function);
    copy_callees(tree, node->function->body, node->place);
}

void clt_blame_callers(clt_tree *tree) {
    for (size_t i = 0, count = tree->functions.count; i < count; i++) {
        const clt_function *function = tree->functions.items[i];
        if (function->entity.is_reached && !function->is_library)
            copy_callees(tree, function->body, 0);
    }
}
