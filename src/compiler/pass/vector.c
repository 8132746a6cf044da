/* Each operation on vectors becomes a call of a small function that spells out the lanes, so the
 * C++ compiler sees no operator overloads and few templates. Only JOINs of scalars are left. */
#include "base/hash.h"
#include "compiler/pass/passes.h"

enum { MAX_OPERANDS = 8 };

/* A scalar serves every lane, and a pointer to a vector gives a pointer to each. */
static clt_node *in_lane(clt_tree *tree, clt_node *parameter, size_t lane) {
    const clt_type *type = parameter->type;
    if (type->kind == CLT_POINTER && type->of->kind == CLT_VECTOR)
        return clt_address(
            tree, clt_swizzle(tree, clt_dereference(tree, clt_load(tree, parameter)), lane, 1));
    return clt_load(tree,
                    type->kind == CLT_VECTOR ? clt_swizzle(tree, parameter, lane, 1) : parameter);
}

static clt_node *return_lanes(clt_tree *tree, const clt_type *type, clt_node *const *lanes) {
    return CLT_NODE(tree, CLT_RETURN, NULL, clt_new_node(tree, CLT_JOIN, type, lanes, type->count));
}

static clt_node *make_lanewise(clt_tree *tree, const clt_node *node, clt_node *const *parameters) {
    clt_node *lanes[CLT_MAX_LANES];
    for (size_t lane = 0; lane < node->type->count; lane++) {
        clt_node *operands[MAX_OPERANDS];
        for (size_t i = 0; i < node->count; i++)
            operands[i] = in_lane(tree, parameters[i], lane);
        lanes[lane] = clt_in_one_lane(tree, node, operands);
    }
    return return_lanes(tree, node->type, lanes);
}

static clt_node *make_swizzle(clt_tree *tree, const clt_node *node, clt_node *const *parameters) {
    clt_node *lanes[CLT_MAX_LANES];
    for (size_t i = 0; i < node->type->count; i++)
        lanes[i] = in_lane(tree, parameters[0], clt_lane_number(node->lanes, i));
    return return_lanes(tree, node->type, lanes);
}

static clt_node *make_join(clt_tree *tree, const clt_node *node, clt_node *const *parameters) {
    clt_node *lanes[CLT_MAX_LANES];
    size_t filled = 0;
    for (size_t i = 0; i < node->count; i++)
        for (size_t lane = 0; lane < clt_lanes(parameters[i]->type); lane++)
            lanes[filled++] = in_lane(tree, parameters[i], lane);
    return return_lanes(tree, node->type, lanes);
}

static clt_node *make_store(clt_tree *tree, const clt_node *node, clt_node *const *parameters) {
    const size_t count = node->type->count;
    clt_node *steps = clt_new_node(tree, CLT_SEQUENCE, NULL, NULL, count + 1);
    for (size_t i = 0; i < count; i++) {
        clt_node *whole = clt_dereference(tree, clt_load(tree, parameters[0]));
        steps->operands[i] = clt_assign(
            tree, clt_swizzle(tree, whole, clt_lane_number(node->operands[0]->lanes, i), 1),
            in_lane(tree, parameters[1], i));
    }
    steps->operands[count] = CLT_NODE(tree, CLT_RETURN, NULL, clt_load(tree, parameters[1]));
    return steps;
}

static clt_node *call_lanewise(clt_tree *tree, clt_node *node, const char *name, uint64_t detail) {
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i]->kind == CLT_SPLAT)
            node->operands[i] = node->operands[i]->operands[0];
    return clt_call_helper(tree, (clt_helper){name, detail, make_lanewise}, node, node->operands,
                           node->count);
}

static clt_node *lower_builtin(clt_tree *tree, clt_node *node) {
    const char *others = node->builtin->other_arguments;
    return call_lanewise(tree, node, node->builtin->symbol,
                         others ? clc_hash(others, strlen(others)) : 0);
}

static clt_node *lower_store(clt_tree *tree, const clt_node *node) {
    const clt_node *target = node->operands[0];
    clt_node *arguments[] = {clt_address(tree, target->operands[0]), node->operands[1]};
    return clt_call_helper(tree, (clt_helper){"store", target->lanes, make_store}, node, arguments,
                           2);
}

clt_node *clt_lower_vector(clt_tree *tree, clt_node *node) {
    if (!node->type || node->type->kind != CLT_VECTOR || node->is_lvalue)
        return node;
    switch (node->kind) {
    case CLT_CONVERT: return call_lanewise(tree, node, "convert", 0);
    case CLT_UNARY:
    case CLT_BINARY: return call_lanewise(tree, node, clt_operator_name(node->op), 0);
    case CLT_CHOOSE:
        return node->operands[0]->type->kind == CLT_VECTOR ? call_lanewise(tree, node, "choose", 0)
                                                           : node;
    case CLT_BUILTIN: return node->builtin->is_lanewise ? lower_builtin(tree, node) : node;
    case CLT_SWIZZLE:
        return clt_call_helper(tree, (clt_helper){"swizzle", node->lanes, make_swizzle}, node,
                               node->operands, 1);
    case CLT_JOIN:
        return node->count && node->count < node->type->count
                   ? clt_call_helper(tree, (clt_helper){"join", 0, make_join}, node, node->operands,
                                     node->count)
                   : node;
    case CLT_ASSIGN: return node->operands[0]->kind == CLT_SWIZZLE ? lower_store(tree, node) : node;
    default: return node;
    }
}

/* Those that were no operand of the above. */
clt_node *clt_lower_splat(clt_tree *tree, clt_node *node) {
    return node->kind == CLT_SPLAT ? call_lanewise(tree, node, "splat", 0) : node;
}
