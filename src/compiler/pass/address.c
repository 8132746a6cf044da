/* NVRTC takes few of the addresses that C allows in the start of a variable: none with a cast in
 * it, unless it steps in bytes from a pointer to void. So those get that form. The others must stay
 * as they are, for NVRTC 11 takes no cast at all near a union's later member. */
#include "compiler/pass/passes.h"

static bool has_cast(const clt_node *pointer) {
    for (const clt_node *step = pointer; step->count; step = step->operands[0])
        if (step->kind == CLT_CONVERT &&
            (step != pointer || !clt_same_type(step->type, step->operands[0]->type)))
            return true;
    return false;
}

clt_node *clt_lower_address(clt_tree *tree, clt_node *node) {
    const bool is_address = !tree->function && !node->is_lvalue && node->type->kind == CLT_POINTER;
    return is_address && has_cast(node)
               ? clt_rewrite(tree, clt_flatten_address(tree, node), clt_lower_stride)
               : node;
}
