/* Finds room for __local variables. CUDA allows 48 KiB of them, and the rest go to dynamic shared
 * memory. */
#include "base/size.h"
#include "compiler/pass/passes.h"

enum {
    MAX_STATIC_BYTES = 48 << 10,
    LIBRARY_BYTES = 1 << 10, /* for the work-group functions of OpenCL C 2.0 */
    DYNAMIC_ALIGNMENT = 128,
    VECTOR_ALIGNMENT = 16
};

static clt_node *place(clt_tree *tree, clt_node *declaration) {
    clt_function *kernel = tree->function;
    clt_variable *variable = declaration->variable;
    const clt_type *type = variable->entity.type;
    const size_t room = clc_round_up(clc_larger(clt_size(tree, type), 1), DYNAMIC_ALIGNMENT);
    if (kernel->static_local + room <=
        MAX_STATIC_BYTES - (tree->version < 200 ? 0 : LIBRARY_BYTES)) {
        kernel->static_local += room;
        /* Kernels often view a scalar array as vectors, and drivers happen to align it for that. */
        if (type->kind == CLT_ARRAY)
            variable->alignment = clc_larger(variable->alignment, VECTOR_ALIGNMENT);
        return declaration;
    }
    clt_node *offset = clt_integer(tree, CLT_ULONG, kernel->reserved_local);
    kernel->reserved_local += room;
    variable->moved_to = clt_dereference(
        tree, clt_library_call(tree, (clt_builtin){"cl_dynamic_at", .type_argument = type},
                               clt_pointer(tree, type), &offset, 1));
    return clt_sequence(tree, (clt_nodes){0});
}

static clt_node *place_or_follow(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_DECLARE && node->variable->storage == CLT_IN_GROUP)
        return place(tree, node);
    return node->kind == CLT_VARIABLE && node->variable->moved_to
               ? clt_copy(tree, node->variable->moved_to)
               : node;
}

static clt_node *check_call(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_CALL && node->function->reserved_local)
        CLT_FAIL(
            tree,
            "calling the kernel '%s' is not supported, because it declares more than 48 KiB of "
            "__local memory",
            node->function->entity.name);
    return node;
}

void clt_place_locals(clt_tree *tree) {
    clt_apply(tree, place_or_follow);
    clt_apply(tree, check_call);
}
