/* Arithmetic on pointers whose steps C++ would get wrong: it has none for void, which counts bytes
 * in GNU C, and gives a byte to what has no size. */
#include "compiler/pass/passes.h"

static clt_node *count_bytes(clt_tree *tree, clt_node *node) {
    const clt_type *bytes = clt_pointer(tree, clt_basic(CLT_CHAR));
    clt_node *right = node->operands[1];
    if (right->type->kind == CLT_POINTER)
        right = clt_convert(tree, right, bytes);
    return clt_convert(
        tree, clt_binary(tree, node->op, clt_convert(tree, node->operands[0], bytes), right),
        node->type);
}

clt_node *clt_lower_stride(clt_tree *tree, clt_node *node) {
    if (node->kind != CLT_INDEX && (node->kind != CLT_BINARY || clt_gives_truth(node->op)))
        return node;
    const clt_type *pointer = node->operands[0]->type;
    clt_node **right = &node->operands[1];
    if (pointer->kind != CLT_POINTER)
        return node;
    const bool is_difference = (*right)->type->kind == CLT_POINTER;
    if (pointer->of->kind == CLT_VOID)
        node = count_bytes(tree, node);
    else if (is_difference)
        *right = clt_convert(tree, *right, pointer);
    else if (!clt_size(tree, pointer->of))
        *right = clt_binary(tree, CLT_MULTIPLY, clt_integer(tree, CLT_INT, 0), *right);
    /* C++ gives it a type of its own, for which the library has no overloads. */
    return is_difference ? CLT_NODE(tree, CLT_CONVERT, node->type, node) : node;
}
