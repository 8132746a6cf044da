/* Marks what the kernels can reach, since only that goes to the compiler, and finds the circles in
 * it. The tree keeps the variables that are reached, each after those whose addresses it holds. */
#include "compiler/pass/passes.h"

typedef struct {
    clt_entity *entity;
    clc_place place;
} use;

typedef struct {
    clt_entity *user;
    struct {
        use *items;
        size_t count;
    } uses;
    size_t next;
} visit;

static void collect(clt_tree *tree, const clt_node *node, clc_place place, visit *found) {
    if (!node)
        return;
    place = node->count || node->kind == CLT_CALL ? node->place : place;
    if (node->kind == CLT_CALL)
        CLC_PUSH(tree->reader, found->uses, ((use){&node->function->entity, place}));
    else if (node->kind == CLT_VARIABLE && node->variable->storage == CLT_IN_PROGRAM)
        CLC_PUSH(tree->reader, found->uses, ((use){&node->variable->entity, place}));
    for (size_t i = 0; i < node->count; i++)
        collect(tree, node->operands[i], place, found);
}

static bool is_function(const clt_entity *entity) {
    return entity->type->kind == CLT_FUNCTION;
}

static visit enter(clt_tree *tree, clt_entity *entity) {
    visit result = {.user = entity};
    entity->is_reached = entity->is_on_path = true;
    collect(tree,
            is_function(entity) ? ((clt_function *)entity)->body : ((clt_variable *)entity)->start,
            entity->place, &result);
    return result;
}

static void check_use(clt_tree *tree, const clt_entity *user, use used) {
    const char *name = used.entity->name;
    tree->place = used.place;
    if (!used.entity->is_defined && is_function(used.entity))
        CLT_FAIL(tree, "'%s' is called by '%s' and never defined", name, user->name);
    if (!used.entity->is_defined)
        CLT_FAIL(tree, "'%s' is declared extern and never defined", name);
    if (!used.entity->is_on_path)
        return;
    /* PTX cannot say these, and NVRTC 11 ends the process on them. */
    if (!is_function(user) && used.entity == user)
        CLT_FAIL(tree, "'%s' starts with an address in itself, which is not supported", name);
    if (!is_function(user))
        CLT_FAIL(tree, "'%s' and '%s' start with each other's addresses, which is not supported",
                 user->name, name);
    if (tree->is_cuda && used.entity == user)
        CLT_FAIL(tree, "'%s' calls itself, and recursion is " CLT_OUTSIDE_SUBSET, name);
    if (tree->is_cuda)
        CLT_FAIL(tree,
                 "'%s' calls '%s', which leads back to it, and recursion is " CLT_OUTSIDE_SUBSET,
                 user->name, name);
    if (used.entity == user)
        CLT_FAIL(tree, "'%s' calls itself, and OpenCL C has no recursion", name);
    /* It runs on CUDA and HIP while their small stack lasts, and programs rely on that. */
    clc_reader_remark(tree->reader, used.place, CLC_ADVICE,
                      "'%s' calls '%s', which leads back to it; OpenCL C has no recursion, so "
                      "this may overflow the stack, and OpenCL drivers may refuse it",
                      user->name, name);
}

static void forget_marks(clt_tree *tree) {
    for (size_t i = 0; i < tree->functions.count; i++)
        tree->functions.items[i]->entity.is_reached = false;
    for (size_t i = 0; i < tree->variables.count; i++)
        tree->variables.items[i]->entity.is_reached = false;
    tree->variables = (clt_variables){0};
}

/* The host can open those that no kernel uses, too. Addresses in them would be of no use to it. */
static void keep_symbols(clt_tree *tree, clt_variables all) {
    for (size_t i = 0; i < all.count; i++) {
        clt_variable *variable = all.items[i];
        clt_entity *entity = &variable->entity;
        if (!variable->is_symbol || !entity->is_defined || entity->is_reached ||
            (variable->start && clt_holds_pointers(entity->type)))
            continue;
        entity->is_reached = true;
        CLC_PUSH(tree->reader, tree->variables, variable);
    }
}

clt_functions clt_mark_reached(clt_tree *tree, unsigned last_root) {
    visit *path = CLC_NEW_ARRAY(tree->reader, visit, tree->functions.count + tree->variables.count);
    clt_functions callees_first = {0};
    const clt_variables all = tree->variables;
    forget_marks(tree);
    for (size_t i = 0; i < tree->functions.count; i++) {
        clt_function *root = tree->functions.items[i];
        if ((!root->is_kernel && root->entity.number > last_root) || !root->body ||
            root->entity.is_reached)
            continue;
        path[0] = enter(tree, &root->entity);
        for (size_t length = 1; length;) {
            visit *top = &path[length - 1];
            if (top->next < top->uses.count) {
                const use used = top->uses.items[top->next++];
                check_use(tree, top->user, used);
                if (!used.entity->is_reached)
                    path[length++] = enter(tree, used.entity);
                continue;
            }
            top->user->is_on_path = false;
            if (is_function(top->user))
                CLC_PUSH(tree->reader, callees_first, (clt_function *)top->user);
            else
                CLC_PUSH(tree->reader, tree->variables, (clt_variable *)top->user);
            length--;
        }
    }
    keep_symbols(tree, all);
    return callees_first;
}
