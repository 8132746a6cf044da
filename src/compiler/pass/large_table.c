/* Moves CUDA C's large constant tables to global memory, where NVIDIA's compiler has them too. An
 * OpenCL device may have only 64 KiB of constant memory, and a GPU reads that at one address at a
 * time. Small ones stay, so that a driver can fold them into unrolled loops, unless the host
 * may write them.
 *
 * Only the variables change. The inference of address spaces gives their uses new types. */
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

void clt_move_large_tables(clt_tree *tree, bool small_ones_too) {
    bool *is_pinned = CLC_NEW_ARRAY(tree->reader, bool, tree->numbers_given + 1);
    for (size_t i = 0; i < tree->variables.count; i++) {
        const clt_variable *variable = tree->variables.items[i];
        if (variable->start && pin_addresses(variable->start, is_pinned))
            is_pinned[variable->entity.number] = true;
    }
    size_t kept_bytes = 0;
    for (size_t i = 0; i < tree->variables.count; i++) {
        clt_entity *table = &tree->variables.items[i]->entity;
        const unsigned qualifiers = clt_qualifiers(table->type);
        if (!(qualifiers & CLT_CONSTANT))
            continue;
        const size_t bytes = clt_size(tree, table->type);
        /* One that is not const was declared __constant__, and is meant for that memory. */
        const bool must_move = small_ones_too || tree->variables.items[i]->is_symbol ||
                               (bytes >= LARGE_BYTES && (qualifiers & CLT_CONST));
        if (is_pinned[table->number] || (!must_move && kept_bytes + bytes <= CONSTANT_BYTES)) {
            kept_bytes += bytes;
            continue;
        }
        tree->variables.items[i]->node->type = table->type =
            clt_qualify(tree, clt_without(tree, table->type, CLT_CONSTANT), CLT_GLOBAL | CLT_CONST);
    }
}
