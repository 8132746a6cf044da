/* Drops the branches that a constant test rules out. Templates of CUDA C choose between shared and
 * global memory in this way, so such a branch must give no pointer its space, and take no memory.
 */
#include "compiler/pass/passes.h"

static bool can_be_jumped_into(const clt_node *node, bool is_in_switch) {
    if (!node || node->type)
        return false;
    if (node->kind == CLT_LABEL || (node->kind == CLT_CASE && !is_in_switch))
        return true;
    for (size_t i = 0; i < node->count; i++)
        if (can_be_jumped_into(node->operands[i], is_in_switch || node->kind == CLT_SWITCH))
            return true;
    return false;
}

/* NULL if the test is not constant. */
static const clt_node *outcome_of(clt_tree *tree, clt_node *test) {
    const clt_node *folded = clt_fold(tree, test);
    return folded && folded->kind == CLT_INTEGER ? folded : NULL;
}

static clt_node *without_dead_arms(clt_tree *tree, clt_node *node) {
    clt_nodes kept = {0};
    for (size_t i = 0; i < node->count; i += 2) {
        const bool has_test = i + 1 < node->count;
        const clt_node *outcome = has_test ? outcome_of(tree, node->operands[i]) : NULL;
        if (outcome && !outcome->integer)
            continue;
        if (has_test && !outcome)
            CLC_PUSH(tree->reader, kept, node->operands[i]);
        CLC_PUSH(tree->reader, kept, node->operands[i + has_test]);
        if (outcome)
            break;
    }
    return clt_new_node(tree, kept.count > 1 ? CLT_IF : CLT_BLOCK, NULL, kept.items, kept.count);
}

static bool has_constant_test(clt_tree *tree, const clt_node *node) {
    for (size_t i = 0; i + 1 < node->count; i += 2)
        if (outcome_of(tree, node->operands[i]))
            return true;
    return false;
}

clt_node *clt_drop_dead_branches(clt_tree *tree, clt_node *node) {
    const clt_node *outcome = node->kind == CLT_CHOOSE ? outcome_of(tree, node->operands[0]) : NULL;
    if (outcome)
        return node->operands[outcome->integer ? 1 : 2];
    return node->kind == CLT_IF && has_constant_test(tree, node) && !can_be_jumped_into(node, false)
               ? without_dead_arms(tree, node)
               : node;
}
