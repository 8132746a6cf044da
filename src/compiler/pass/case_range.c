/* NVRTC has no case ranges, so a value in a range becomes the range's first before the switch. */
#include "compiler/pass/passes.h"

/* A switch further in has none left. */
static void find_ranges(clt_tree *tree, clt_node *node, clt_nodes *ranges) {
    if (!node || node->type || node->kind == CLT_SWITCH)
        return;
    if (node->kind == CLT_CASE && node->count == 2)
        CLC_PUSH(tree->reader, *ranges, node);
    for (size_t i = 0; i < node->count; i++)
        find_ranges(tree, node->operands[i], ranges);
}

clt_node *clt_lower_case_ranges(clt_tree *tree, clt_node *node) {
    clt_nodes ranges = {0};
    if (node->kind == CLT_SWITCH)
        find_ranges(tree, node->operands[1], &ranges);
    if (!ranges.count)
        return node;
    clt_node *value = clt_new_temporary(tree, node->operands[0]->type)->node;
    clt_node *steps = clt_new_node(tree, CLT_SEQUENCE, NULL, NULL, ranges.count + 2);
    steps->operands[0] = clt_assign(tree, value, node->operands[0]);
    for (size_t i = 0; i < ranges.count; i++) {
        clt_node *first = ranges.items[i]->operands[0];
        clt_node *last = ranges.items[i]->operands[1];
        clt_node *is_inside =
            clt_binary(tree, CLT_AND, clt_binary(tree, CLT_AT_LEAST, clt_load(tree, value), first),
                       clt_binary(tree, CLT_AT_MOST, clt_load(tree, value), last));
        steps->operands[i + 1] =
            CLT_NODE(tree, CLT_IF, NULL, is_inside,
                     CLT_NODE(tree, CLT_BLOCK, NULL, clt_assign(tree, value, first)));
        ranges.items[i]->count = 1;
    }
    node->operands[0] = clt_load(tree, value);
    steps->operands[ranges.count + 1] = node;
    return steps;
}
