/* Turns the initialisers of private variables and compound literals into assignments. C may jump
 * past an initialiser and C++ may not, and C++ has no designators out of order. */
#include "compiler/pass/passes.h"

static bool leaves_gaps(const clt_node *initializer) {
    if (!initializer || initializer->kind != CLT_LIST)
        return !initializer;
    const clt_type *type = initializer->type;
    bool found =
        !initializer->count || clt_is_union(type) || initializer->count < clt_part_count(type);
    for (size_t i = 0; !found && i < initializer->count; i++)
        found = leaves_gaps(initializer->operands[i]);
    return found;
}

static clt_node *clear(clt_tree *tree, clt_node *target) {
    clt_node *address = clt_address(tree, clt_copy(tree, target));
    if (target->kind != CLT_VARIABLE) { /* a part may be packed */
        const clt_type *bytes = clt_array(tree, clt_basic(CLT_UCHAR), clt_size(tree, target->type));
        address = clt_convert(tree, address, clt_pointer(tree, bytes));
    }
    return clt_library_call(tree, (clt_builtin){.symbol = "cl_clear"}, clt_basic(CLT_VOID),
                            &address, 1);
}

/* `target` is only ever copied. */
static void add_stores(clt_tree *tree, clt_node *target, clt_node *initializer, bool is_cleared,
                       clt_nodes *stores) {
    const bool is_patch = initializer->kind == CLT_PATCH;
    clt_node *whole = is_patch ? initializer->operands[0] : initializer;
    if (whole && whole->kind != CLT_LIST) {
        clt_node *store = clt_assign(tree, clt_copy(tree, target), whole);
        CLC_PUSH(tree->reader, *stores, store);
        if (!is_patch)
            return;
    } else if (whole && !is_cleared && leaves_gaps(whole) && clt_size(tree, target->type)) {
        clt_node *store = clear(tree, target);
        CLC_PUSH(tree->reader, *stores, store);
    }
    for (size_t i = is_patch; i < initializer->count; i++) {
        if (!initializer->operands[i])
            continue;
        const size_t index = i - is_patch;
        clt_node *part =
            target->type->record
                ? clt_member(tree, target, index)
                : clt_index(tree, clt_load(tree, target),
                            clt_integer(tree, index > INT32_MAX ? CLT_LONG : CLT_INT, index));
        add_stores(tree, part, initializer->operands[i], !is_patch, stores);
    }
}

/* Reading an unset variable is undefined, but kernels rely on NVIDIA's OpenCL giving them zero. */
static clt_node *zero_for(clt_tree *tree, const clt_variable *variable) {
    const clt_type *type = variable->entity.type;
    const clt_kind lane = clt_lane(type);
    if (variable->storage != CLT_ON_STACK || (type->qualifiers & CLT_VOLATILE) ||
        (lane != CLT_POINTER && !clt_is_arithmetic(lane)))
        return NULL;
    return type->kind == CLT_VECTOR
               ? clt_new_node(tree, CLT_JOIN, clt_unqualify(tree, type), NULL, 0)
               : clt_integer(tree, CLT_INT, 0);
}

clt_node *clt_clear_unset_pointers(clt_tree *tree, clt_node *node) {
    if (node->kind != CLT_DECLARE || node->operands[0] || node->variable->storage != CLT_ON_STACK)
        return node;
    const clt_type *type = node->variable->entity.type;
    if (type->kind != CLT_POINTER && clt_holds_pointers(type))
        node->operands[0] = clt_new_node(tree, CLT_LIST, clt_unqualify(tree, type), NULL, 0);
    return node;
}

clt_node *clt_lower_initializer(clt_tree *tree, clt_node *node) {
    if (node->kind != CLT_DECLARE && node->kind != CLT_COMPOUND)
        return node;
    clt_node *target = node->variable->node;
    clt_node *initializer = node->operands[0] ? node->operands[0] : zero_for(tree, node->variable);
    if (!initializer)
        return node;
    clt_nodes steps = {0};
    if (node->kind == CLT_DECLARE) {
        node->operands[0] = NULL;
        CLC_PUSH(tree->reader, steps, node);
    }
    add_stores(tree, target, initializer, false, &steps);
    if (node->kind == CLT_DECLARE)
        return clt_sequence(tree, steps);
    clt_node *address = clt_address(tree, target);
    CLC_PUSH(tree->reader, steps, address);
    return clt_dereference(tree,
                           clt_new_node(tree, CLT_COMMA, address->type, steps.items, steps.count));
}
