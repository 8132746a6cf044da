/* Drops the code that a constant test rules out, or that follows a jump. Templates of CUDA C choose
 * between shared and global memory in this way, so such a branch must give no pointer its space,
 * and take no memory. And as with clang, it may call a function that is never defined. */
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

static bool ends_in_jump(const clt_node *node) {
    while (node->kind == CLT_BLOCK && node->count)
        node = node->operands[node->count - 1];
    return node->kind >= CLT_GOTO && node->kind <= CLT_RETURN;
}

/* What is declared there stays, for the statements after a label. */
static clt_node *without_dead_statements(clt_node *block) {
    uint32_t kept = 0;
    bool is_dead = false;
    for (size_t i = 0; i < block->count; i++) {
        clt_node *statement = block->operands[i];
        is_dead = is_dead && !can_be_jumped_into(statement, false);
        if (!is_dead || statement->kind == CLT_DECLARE || statement->kind == CLT_SEQUENCE)
            block->operands[kept++] = statement;
        is_dead = is_dead || ends_in_jump(statement);
    }
    block->count = kept;
    return block;
}

static bool is_false(clt_tree *tree, clt_node *test) {
    const clt_node *outcome = test ? outcome_of(tree, test) : NULL;
    return outcome && !outcome->integer;
}

clt_node *clt_drop_dead_branches(clt_tree *tree, clt_node *node) {
    switch (node->kind) {
    case CLT_CHOOSE: {
        const clt_node *outcome = outcome_of(tree, node->operands[0]);
        return outcome ? node->operands[outcome->integer ? 1 : 2] : node;
    }
    case CLT_BINARY: {
        /* The operands have had their turn, so a long chain is not folded at each link. */
        const bool may_decide =
            (node->op == CLT_AND || node->op == CLT_OR) && node->operands[0]->kind == CLT_INTEGER;
        clt_node *outcome = may_decide ? clt_fold(tree, node) : NULL;
        return outcome ? outcome : node;
    }
    case CLT_IF:
        return has_constant_test(tree, node) && !can_be_jumped_into(node, false)
                   ? without_dead_arms(tree, node)
                   : node;
    case CLT_LOOP:
        return is_false(tree, node->operands[0]) && !can_be_jumped_into(node, false)
                   ? clt_new_node(tree, CLT_BLOCK, NULL, NULL, 0)
                   : node;
    case CLT_BLOCK: return without_dead_statements(node);
    default: return node;
    }
}
