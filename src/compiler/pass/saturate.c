/* C++ leaves it undefined which integer a floating number becomes that does not fit, but kernels
 * count on a GPU's answer, as in "(unsigned char)pixel" of a negative one. That is the nearest
 * integer of at least 32 bits, as in __float2int_rz, where a CPU wraps or gives its least. */
#include "compiler/pass/passes.h"

/* NVIDIA's OpenCL has CUDA's instructions, but takes it that a narrow result fits. */
static bool truncates(const clt_tree *tree, clt_kind from, clt_kind to) {
    return (from == CLT_FLOAT || from == CLT_DOUBLE) && to > CLT_BOOL && clt_is_integer(to) &&
           (!tree->has_warps || to < CLT_INT);
}

static clt_kind at_least_32_bits(clt_kind integer) {
    return integer >= CLT_INT ? integer : clt_is_unsigned(integer) ? CLT_UINT : CLT_INT;
}

static clt_node *make_body(clt_tree *tree, const clt_node *cast, clt_node *const *parameters) {
    const clt_kind from = parameters[0]->type->kind;
    const bool is_unsigned = clt_is_unsigned(cast->type->kind);
    const clt_kind to = at_least_32_bits(cast->type->kind);
    const uint64_t top_bit = (uint64_t)1 << (8 * clt_scalar_size(to) - 1);
    const uint64_t least = is_unsigned ? 0 : top_bit;
    const struct {
        clt_operator op;
        clt_node *bound;
        uint64_t result;
    } ends[] = {
        {CLT_AT_MOST, clt_floating(tree, from, is_unsigned ? 0 : -(double)top_bit), least},
        {CLT_AT_LEAST, clt_floating(tree, from, (is_unsigned ? 2 : 1) * (double)top_bit), ~least},
        {CLT_UNEQUAL, clt_load(tree, parameters[0]),
         from == CLT_FLOAT && to < CLT_LONG ? 0 : top_bit},
    };
    clt_node *value = clt_convert(tree, clt_load(tree, parameters[0]), clt_basic(to));
    for (size_t i = 0; !tree->has_warps && i < CLC_COUNT(ends); i++)
        value = clt_choose(
            tree, clt_binary(tree, ends[i].op, clt_load(tree, parameters[0]), ends[i].bound),
            clt_integer(tree, to, ends[i].result), value);
    tree->function->is_library = true;
    return CLT_NODE(tree, CLT_RETURN, NULL, clt_convert(tree, value, cast->type));
}

clt_node *clt_saturate(clt_tree *tree, clt_node *node) {
    if (!tree->function || tree->function->is_library) /* which keeps to the range */
        return node;
    if (node->kind == CLT_UPDATE &&
        truncates(tree, node->operands[1]->type->kind, node->type->kind))
        return clt_spell_out_update(tree, node);
    if (node->kind == CLT_CONVERT &&
        truncates(tree, node->operands[0]->type->kind, node->type->kind))
        return clt_call_helper(tree, (clt_helper){"saturate", 0, make_body}, node, node->operands,
                               1);
    return node;
}
