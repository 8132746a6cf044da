/* Making, copying and rewriting nodes of any kind. */
#include "compiler/tree/tree.h"

static bool is_operator(clt_node_kind kind) {
    return kind < CLT_LIST && kind != CLT_LOAD && kind != CLT_DECAY && kind != CLT_CONVERT &&
           kind != CLT_SPLAT;
}

clt_node *clt_new_node(clt_tree *tree, clt_node_kind kind, const clt_type *type,
                       clt_node *const *operands, size_t count) {
    clc_reader *reader = tree->reader;
    clt_node *node = clc_reader_need(
        reader, clc_arena_alloc(&reader->arena, sizeof *node + count * sizeof(clt_node *)));
    unsigned depth = 0;
    for (size_t i = 0; operands && i < count; i++) {
        node->operands[i] = operands[i];
        if (operands[i] && operands[i]->depth > depth)
            depth = operands[i]->depth;
    }
    node->kind = kind & 0xff;
    node->depth = (depth + (count && is_operator(kind))) & 0x1fffff;
    node->count = (uint32_t)count;
    node->place = tree->place;
    node->type = type;
    return node;
}

clt_node *clt_remake(clt_tree *tree, const clt_node *node, clt_node *const *operands) {
    clt_node *made = clt_new_node(tree, node->kind, node->type, operands, node->count);
    memcpy(made, node, sizeof *node);
    return made;
}

clt_node *clt_copy(clt_tree *tree, clt_node *node) {
    if (!node || !node->count)
        return node;
    clc_reader_charge(tree->reader, tree->place, node->count, 0);
    clt_node *copy = clt_remake(tree, node, NULL);
    for (size_t i = 0; i < node->count; i++)
        copy->operands[i] = clt_copy(tree, node->operands[i]);
    return copy;
}

clt_node *clt_rewrite(clt_tree *tree, clt_node *node, clt_rule *rule) {
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            node->operands[i] = clt_rewrite(tree, node->operands[i], rule);
    tree->place = node->place;
    return rule(tree, node);
}

bool clt_holds(const clt_node *node, bool (*test)(const clt_node *node, const void *detail),
               const void *detail) {
    if (!node)
        return false;
    bool found = test(node, detail);
    for (size_t i = 0; !found && i < node->count; i++)
        found = clt_holds(node->operands[i], test, detail);
    return found;
}
