/* In C++ a half is a struct of its bits, so all that computes with one becomes a call of the
 * library's. */
#include "compiler/pass/passes.h"

static bool is_product(const clt_node *node) {
    return node->kind == CLT_BINARY && node->op == CLT_MULTIPLY && clt_lane(node->type) == CLT_HALF;
}

static clt_node *multiply_add(clt_tree *tree, clt_node *const *factors, clt_node *addend) {
    clt_node *operands[] = {factors[0], factors[1], addend};
    return clt_library_call(tree, (clt_builtin){.symbol = "cl_fp16_mad"}, addend->type, operands,
                            3);
}

/* The parameters are the target's address and the factors. */
static clt_node *make_accumulation(clt_tree *tree, const clt_node *update,
                                   clt_node *const *parameters) {
    (void)update;
    clt_node *factors[] = {clt_load(tree, parameters[1]), clt_load(tree, parameters[2])};
    clt_node *target = clt_dereference(tree, clt_load(tree, parameters[0]));
    clt_node *sum = multiply_add(tree, factors, clt_load(tree, clt_copy(tree, target)));
    return CLT_NODE(tree, CLT_RETURN, NULL, clt_assign(tree, target, sum));
}

/* NVIDIA's assembler would fuse only some of these, and not the steps of a polynomial. */
clt_node *clt_fuse_halves(clt_tree *tree, clt_node *node) {
    if ((node->kind != CLT_BINARY && node->kind != CLT_UPDATE) || tree->forbids_contraction ||
        (node->op != CLT_ADD && node->op != CLT_SUBTRACT))
        return node;
    clt_node *left = node->operands[0];
    clt_node *right = node->operands[1];
    const bool subtracts = node->op == CLT_SUBTRACT;
    if (is_product(left))
        return multiply_add(tree, left->operands,
                            subtracts ? clt_unary(tree, CLT_NEGATE, right) : right);
    const bool is_update = node->kind == CLT_UPDATE;
    if (!is_product(right) || clt_lane(left->type) != CLT_HALF ||
        (is_update && left->kind == CLT_SWIZZLE))
        return node;
    if (subtracts)
        right->operands[0] = clt_unary(tree, CLT_NEGATE, right->operands[0]);
    if (!is_update)
        return multiply_add(tree, right->operands, left);
    clt_node *arguments[] = {clt_address(tree, left), right->operands[0], right->operands[1]};
    return clt_call_helper(tree, (clt_helper){"accumulate", 0, make_accumulation}, node, arguments,
                           3);
}

/* The library's function gives the type of its operands. */
static clt_node *call(clt_tree *tree, const clt_node *node) {
    const bool is_unfused = node->op == CLT_MULTIPLY && tree->forbids_contraction;
    const clt_builtin builtin = {.symbol =
                                     CLT_FORMAT(tree, "cl_fp16_%s%s", clt_operator_name(node->op),
                                                is_unfused ? "_unfused" : "")};
    return clt_library_call(tree, builtin, node->operands[0]->type, node->operands, node->count);
}

/* The library takes whole vectors, since the hardware computes two lanes at once. */
clt_node *clt_pack_halves(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_SPLAT && clt_lane(node->type) == CLT_HALF)
        return clt_library_call(tree, (clt_builtin){"cl_fp16_splat", .type_argument = node->type},
                                node->type, node->operands, 1);
    if ((node->kind != CLT_UNARY && node->kind != CLT_BINARY) || node->type->kind != CLT_VECTOR ||
        clt_lane(node->operands[0]->type) != CLT_HALF)
        return node;
    if (!clt_gives_truth(node->op))
        return call(tree, node);
    return node->op <= CLT_UNEQUAL ? clt_reinterpret(tree, call(tree, node), node->type) : node;
}

static clt_node *widen(clt_tree *tree, clt_node *value) {
    if (value->type->kind != CLT_HALF)
        return value;
    if (value->kind == CLT_FLOATING)
        return clt_floating(tree, CLT_FLOAT, value->floating);
    return clt_library_call(tree, (clt_builtin){.symbol = "cl_float_of"}, clt_basic(CLT_FLOAT),
                            &value, 1);
}

static clt_node *narrow(clt_tree *tree, clt_node *conversion) {
    clt_node *value = conversion->operands[0];
    if (value->kind == CLT_INTEGER || value->kind == CLT_DIGITS || value->kind == CLT_FLOATING)
        return clt_fold(tree, conversion);
    /* A float holds every integer that a half can come near. */
    if (clt_is_integer(value->type->kind))
        value = clt_convert(tree, value, clt_basic(CLT_FLOAT));
    return clt_library_call(tree, (clt_builtin){"cl_half_of", .other_arguments = "cl_to_nearest"},
                            conversion->type, &value, 1);
}

/* Assembly gets the bits. */
static clt_node *as_bits(clt_tree *tree, clt_node *operand) {
    const clt_type *bits = clt_basic(CLT_USHORT);
    return operand->is_lvalue ? clt_dereference(tree, clt_convert(tree, clt_address(tree, operand),
                                                                  clt_pointer(tree, bits)))
                              : clt_reinterpret(tree, operand, bits);
}

clt_node *clt_lower_half(clt_tree *tree, clt_node *node) {
    switch (node->kind) {
    case CLT_CONVERT:
        if (node->type->kind == CLT_HALF)
            return narrow(tree, node);
        return node->operands[0]->type->kind == CLT_HALF && node->type->kind != CLT_VOID
                   ? clt_convert(tree, widen(tree, node->operands[0]), node->type)
                   : node;
    case CLT_UNARY:
    case CLT_BINARY:
        if (node->type->kind == CLT_HALF)
            return call(tree, node);
        for (size_t i = 0; i < node->count; i++)
            node->operands[i] = widen(tree, node->operands[i]);
        return node;
    case CLT_ASSEMBLY:
        for (size_t i = 0; i < node->count; i++)
            if (node->operands[i]->type->kind == CLT_HALF)
                node->operands[i] = as_bits(tree, node->operands[i]);
        return node;
    default: return node;
    }
}
