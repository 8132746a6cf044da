/* "+=", "++" and their kin, where C++ has none for the type or means something else. A function
 * takes the target's address, so that the target is evaluated once. */
#include "compiler/pass/passes.h"

static bool is_native(clt_tree *tree, const clt_node *update) {
    const clt_type *type = update->operands[0]->type;
    if (clt_is_loose(tree, type) || update->operands[1]->type->kind == CLT_HALF)
        return false;
    return type->kind == CLT_POINTER
               ? type->of->kind != CLT_VOID && clt_size(tree, type->of)
               : clt_is_arithmetic(type->kind) && type->kind != CLT_BOOL && type->kind != CLT_HALF;
}

static clt_node *target_at(clt_tree *tree, const clt_node *model, clt_node *address) {
    clt_node *whole = clt_dereference(tree, clt_load(tree, address));
    return model->kind == CLT_SWIZZLE ? clt_swizzle(tree, whole, model->lanes, model->type->count)
                                      : whole;
}

static clt_node *make_body(clt_tree *tree, const clt_node *update, clt_node *const *parameters) {
    const clt_node *target = update->operands[0];
    clt_node *old = clt_new_temporary(tree, update->type)->node;
    clt_node *read = clt_assign(tree, old, clt_load(tree, target_at(tree, target, parameters[0])));
    clt_node *write = clt_assign(
        tree, target_at(tree, target, parameters[0]),
        clt_binary(tree, update->op, clt_load(tree, old), clt_load(tree, parameters[1])));
    if (update->kind == CLT_UPDATE)
        return CLT_NODE(tree, CLT_SEQUENCE, NULL, read, CLT_NODE(tree, CLT_RETURN, NULL, write));
    return CLT_NODE(tree, CLT_SEQUENCE, NULL, read, write,
                    CLT_NODE(tree, CLT_RETURN, NULL, clt_load(tree, old)));
}

clt_node *clt_spell_out_update(clt_tree *tree, clt_node *node) {
    clt_node *target = node->operands[0];
    const bool is_swizzle = target->kind == CLT_SWIZZLE;
    clt_node *arguments[] = {clt_address(tree, is_swizzle ? target->operands[0] : target),
                             node->operands[1]};
    const char *name =
        CLT_FORMAT(tree, "%s_%s%s", clt_operator_name(node->op),
                   node->kind == CLT_UPDATE ? "in_place" : "after", is_swizzle ? "_lanes" : "");
    return clt_call_helper(tree, (clt_helper){name, is_swizzle ? target->lanes : 0, make_body},
                           node, arguments, 2);
}

clt_node *clt_lower_update(clt_tree *tree, clt_node *node) {
    const bool is_update = node->kind == CLT_UPDATE || node->kind == CLT_POST_UPDATE;
    return is_update && !is_native(tree, node) ? clt_spell_out_update(tree, node) : node;
}
