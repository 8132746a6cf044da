/* Moves CUDA C's large constant tables to global memory, where NVIDIA's compiler has them too. An
 * OpenCL device may have only 64 KiB of constant memory, and a GPU reads that at one address at a
 * time. Small ones stay, so that a driver can fold them into unrolled loops. */
#include "compiler/pass/passes.h"

enum {
    LARGE_BYTES = 1 << 10,
    CONSTANT_BYTES = 48 << 10 /* which leaves room for strings, and for the driver's own tables */
};

/* Pins each variable whose address a start holds. Returns whether this one holds any. */
static bool pin_addresses(const clt_node *start, bool *is_pinned) {
    bool has_address = start->kind == CLT_ADDRESS || start->kind == CLT_DECAY;
    if (start->kind == CLT_VARIABLE)
        is_pinned[start->variable->entity.number] = true;
    for (size_t i = 0; i < start->count; i++)
        has_address |= start->operands[i] && pin_addresses(start->operands[i], is_pinned);
    return has_address;
}

static const clt_type *in_global(clt_tree *tree, const clt_type *type) {
    return clt_qualify(tree, clt_without(tree, type, CLT_CONSTANT), CLT_GLOBAL | CLT_CONST);
}

static unsigned space_behind(const clt_node *node) {
    return node->is_lvalue                   ? clt_qualifiers(node->type) & CLT_SPACES
           : node->type->kind == CLT_POINTER ? clt_space_of(node->type)
                                             : 0;
}

/* From a table's name to where it is read, or its address becomes generic. */
static clt_node *follow(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_VARIABLE)
        node->type = node->variable->entity.type;
    if (!node->type || !node->count || node->kind == CLT_LOAD || node->kind == CLT_COMPOUND ||
        space_behind(node) != CLT_CONSTANT || !node->operands[0] || !node->operands[0]->type ||
        space_behind(node->operands[0]) != CLT_GLOBAL)
        return node;
    node->type = node->is_lvalue ? in_global(tree, node->type)
                                 : clt_pointer(tree, in_global(tree, node->type->of));
    return node;
}

void clt_move_large_tables(clt_tree *tree) {
    bool *is_pinned = CLC_NEW_ARRAY(tree->reader, bool, tree->numbers_given + 1);
    for (size_t i = 0; i < tree->variables.count; i++) {
        const clt_variable *variable = tree->variables.items[i];
        if (variable->start && pin_addresses(variable->start, is_pinned))
            is_pinned[variable->entity.number] = true;
    }
    size_t kept_bytes = 0;
    bool has_moved = false;
    for (size_t i = 0; i < tree->variables.count; i++) {
        clt_entity *table = &tree->variables.items[i]->entity;
        const unsigned qualifiers = clt_qualifiers(table->type);
        if (!(qualifiers & CLT_CONSTANT))
            continue;
        const size_t bytes = clt_size(tree, table->type);
        /* One that is not const was declared __constant__, and is meant for that memory. */
        const bool is_large = bytes >= LARGE_BYTES && (qualifiers & CLT_CONST);
        if (is_pinned[table->number] || (!is_large && kept_bytes + bytes <= CONSTANT_BYTES)) {
            kept_bytes += bytes;
            continue;
        }
        tree->variables.items[i]->node->type = table->type = in_global(tree, table->type);
        has_moved = true;
    }
    if (has_moved)
        clt_apply(tree, follow);
}
