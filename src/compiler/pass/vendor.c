/* Calls of what the prelude of CUDA C only declares become calls of the vendor's own function. */
#include "compiler/pass/passes.h"

#include <string.h>

clt_node *clt_call_vendor(clt_tree *tree, clt_node *node) {
    if (node->kind != CLT_CALL || !node->function->is_library || node->function->body)
        return node;
    const char *instance = node->function->entity.name;
    const char *name = CLT_FORMAT(tree, "%.*s", (int)strcspn(instance, "<"), instance);
    const clt_builtin builtin = {CLT_FORMAT(tree, "::%s", name), .name = name};
    return clt_library_call(tree, builtin, node->type, node->operands, node->count);
}
