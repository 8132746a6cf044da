/* NVRTC takes few of the addresses that C allows in the start of a variable: none that steps on
 * from a cast, unless it steps in bytes from a pointer to void. So all get that form. */
#include "compiler/pass/passes.h"

clt_node *clt_lower_address(clt_tree *tree, clt_node *node) {
    return !tree->function && !node->is_lvalue && node->type->kind == CLT_POINTER
               ? clt_flatten_address(tree, node)
               : node;
}
