/* Two drivers share a struct that is passed by value, so a function starts by making its own copy.
 *
 * - In some kernels with barriers, PoCL gives all work-items of a group the same one.
 * - NVIDIA's OpenCL gives a function the caller's own, which a pointer may change meanwhile. */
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

static bool is_changed_by_kernel(const clt_function *function, const clt_variable *parameter) {
    return function->is_kernel && may_change(function->body, parameter, false);
}

static bool may_reach_original(const clt_function *function, const clt_variable *parameter) {
    (void)parameter;
    for (size_t i = 0; !function->is_kernel && i < function->parameters.count; i++)
        if (clt_holds_pointers(function->parameters.items[i]->entity.type))
            return true;
    return false;
}

typedef bool copy_test(const clt_function *function, const clt_variable *parameter);

static void copy_in(clt_tree *tree, clt_function *function, copy_test *needs_copy) {
    clt_nodes start = {0};
    tree->place = function->entity.place;
    for (size_t i = 0; i < function->parameters.count; i++) {
        clt_variable *own = function->parameters.items[i];
        if (!own->entity.type->record || !needs_copy(function, own))
            continue;
        /* Only the names of CUDA C are printed with numbers, and so may repeat. */
        clt_variable *given = function->parameters.items[i] = clt_new_variable(
            tree, tree->is_cuda ? own->entity.name : "", own->entity.type, CLT_ON_STACK);
        clt_node *declaration = clt_declaration(tree, own);
        declaration->operands[0] = clt_load(tree, given->node);
        CLC_PUSH(tree->reader, start, declaration);
    }
    clt_prepend(tree, function, start);
}

static void copy_in_all(clt_tree *tree, copy_test *needs_copy) {
    for (size_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.items[i]->entity.is_reached)
            copy_in(tree, tree->functions.items[i], needs_copy);
}

void clt_copy_changed_parameters(clt_tree *tree) {
    copy_in_all(tree, is_changed_by_kernel);
}

void clt_copy_reachable_parameters(clt_tree *tree) {
    copy_in_all(tree, may_reach_original);
}
