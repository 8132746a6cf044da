/* Older CUDA C counts on the lanes of a warp going in step through volatile memory: all have read
 * before any writes, and all have written before any reads again. Barriers give the same. */
#include "compiler/pass/meet.h"

enum { ALL_FENCES = 3 };

static const clt_builtin for_write = {"cl_barrier", .name = "barrier"};
static const clt_builtin for_read = {"cl_barrier", .name = "barrier"};

bool clt_is_barrier_for_read(const clt_node *node) {
    return node->kind == CLT_BUILTIN && node->builtin == &for_read;
}

static clt_node *barrier(clt_tree *tree, const clt_builtin *which) {
    clt_node *call =
        CLT_NODE(tree, CLT_BUILTIN, clt_basic(CLT_VOID), clt_integer(tree, CLT_UINT, ALL_FENCES));
    call->builtin = which;
    return call;
}

clt_node *clt_new_barrier(clt_tree *tree) {
    return barrier(tree, &for_write);
}

static bool is_volatile_in(const clt_node *object, unsigned spaces) {
    const unsigned qualifiers = clt_qualifiers(object->type);
    return qualifiers & CLT_VOLATILE && qualifiers & spaces;
}

static clt_node *write_in_step(clt_tree *tree, clt_node *node) {
    clt_node *address = clt_address(tree, node->operands[0]);
    clt_node *pointer = clt_new_temporary(tree, address->type)->node;
    clt_node *value = clt_new_temporary(tree, node->type)->node;
    clt_node *result = clt_new_temporary(tree, node->type)->node;
    clt_node *target = clt_dereference(tree, clt_load(tree, pointer));
    clt_node *old = clt_load(tree, clt_copy(tree, target));
    node->operands[0] = value;
    clt_node *work_out = node->kind == CLT_ASSIGN
                             ? node
                             : CLT_NODE(tree, CLT_COMMA, node->type, barrier(tree, &for_read),
                                        clt_assign(tree, value, old), node);
    return CLT_NODE(tree, CLT_COMMA, node->type, clt_assign(tree, pointer, address),
                    clt_assign(tree, result, work_out), barrier(tree, &for_write),
                    clt_assign(tree, target, clt_load(tree, value)), barrier(tree, &for_write),
                    clt_load(tree, result));
}

static clt_node *access_in_step(clt_tree *tree, clt_node *node) {
    if (clt_is_assignment(node) && is_volatile_in(node->operands[0], CLT_LOCAL | CLT_GLOBAL))
        return write_in_step(tree, node);
    /* This is for a plain write before it. Loops that watch global memory are spared the cost. */
    if (node->kind == CLT_LOAD && is_volatile_in(node->operands[0], CLT_LOCAL))
        return CLT_NODE(tree, CLT_COMMA, node->type, barrier(tree, &for_read), node);
    return node;
}

static bool takes_lock(const clt_meetings *all, const clt_node *statement) {
    return (statement->kind == CLT_LOOP || statement->kind == CLT_DO ||
            statement->kind == CLT_CALL) &&
           clt_facts_of(all, statement) & CLT_SPINS;
}

/* From a loop that waits for a lock to the next exchange, a work-item must not wait for others. */
static void visit(clt_meetings *all, clt_node **place, bool may_lock) {
    clt_node *node = *place;
    if (!node)
        return;
    bool is_locked = false;
    for (size_t i = 0; i < node->count; i++) {
        const bool locks =
            may_lock && node->kind == CLT_BLOCK && takes_lock(all, node->operands[i]);
        if (!is_locked)
            visit(all, &node->operands[i], may_lock);
        is_locked = locks || (is_locked && !(clt_facts_of(all, node->operands[i]) & CLT_SWAPS));
    }
    all->tree->place = node->place;
    *place = access_in_step(all->tree, node);
}

void clt_keep_lockstep(clt_meetings *all, clt_function *function) {
    all->tree->function = function;
    visit(all, &function->body, clt_facts_of(all, function->body) & CLT_SPINS);
    all->tree->function = NULL;
}
