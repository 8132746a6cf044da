/* In some kernels with barriers, PoCL has all work-items of a group share a struct that the kernel
 * is given by value. So a kernel that may change one gets a copy to work on. */
#include "compiler/pass/passes.h"

static bool is_read_only_pointer(const clt_node *node) {
    return !node->is_lvalue && node->type->kind == CLT_POINTER &&
           clt_qualifiers(node->type->of) & CLT_CONST;
}

/* Whether the node names the variable otherwise than to read it. */
static bool may_change(const clt_node *node, const clt_variable *variable, bool is_read) {
    if (!node || node->kind == CLT_VARIABLE)
        return node == variable->node && !is_read;
    const bool leads_on = node->is_lvalue || node->kind == CLT_DECAY || node->kind == CLT_ADDRESS ||
                          node->kind == CLT_CONVERT;
    const bool reads_first =
        node->kind == CLT_LOAD || (leads_on && (is_read || is_read_only_pointer(node)));
    bool found = false;
    for (size_t i = 0; !found && i < node->count; i++)
        found = may_change(node->operands[i], variable, !i && reads_first);
    return found;
}

static void copy_changed(clt_tree *tree, clt_function *kernel) {
    clt_nodes start = {0};
    tree->place = kernel->entity.place;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        clt_variable *own = kernel->parameters.items[i];
        if (!own->entity.type->record || !may_change(kernel->body, own, false))
            continue;
        /* Only the names of CUDA C are printed with numbers, and so may repeat. */
        clt_variable *given = kernel->parameters.items[i] = clt_new_variable(
            tree, tree->is_cuda ? own->entity.name : "", own->entity.type, CLT_ON_STACK);
        clt_node *declaration = clt_declaration(tree, own);
        declaration->operands[0] = clt_load(tree, given->node);
        CLC_PUSH(tree->reader, start, declaration);
    }
    clt_prepend(tree, kernel, start);
}

void clt_copy_changed_parameters(clt_tree *tree) {
    for (size_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.items[i]->is_kernel && tree->functions.items[i]->entity.is_reached)
            copy_changed(tree, tree->functions.items[i]);
}
