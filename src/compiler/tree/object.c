/* Objects, their parts, and reading and writing them. */
#include "compiler/tree/tree.h"

static clt_node *as_lvalue(clt_node *node, bool is_lvalue) {
    node->is_lvalue = is_lvalue;
    return node;
}

clt_node *clt_string(clt_tree *tree, const char *bytes, size_t length) {
    const clt_type *letter = clt_qualify(tree, clt_basic(CLT_CHAR), CLT_CONSTANT);
    clt_node *node = clt_new_node(tree, CLT_STRING, clt_array(tree, letter, length + 1), NULL, 0);
    node->bytes = bytes;
    return as_lvalue(node, true);
}

clt_node *clt_compound(clt_tree *tree, const clt_type *type, clt_node *initializer) {
    clt_node *node = CLT_NODE(tree, CLT_COMPOUND, type, initializer);
    node->variable = tree->function ? clt_new_temporary(tree, type)
                                    : clt_new_variable(tree, "literal", type, CLT_IN_PROGRAM);
    node->variable->entity.is_defined = true;
    return as_lvalue(node, true);
}

clt_node *clt_load(clt_tree *tree, clt_node *node) {
    const clt_type *type = node->type;
    if (type->kind == CLT_ARRAY)
        return CLT_NODE(tree, CLT_DECAY, clt_pointer(tree, type->of), node);
    if (!node->is_lvalue)
        return node;
    if (node->kind == CLT_SWIZZLE)
        return clt_swizzle(tree, clt_load(tree, node->operands[0]), node->lanes, type->count);
    if (node->kind == CLT_COMPOUND && node->operands[0]->kind < CLT_LIST)
        return node->operands[0];
    /* A constant reads as its value, so that it may size an array. */
    const clt_variable *variable = node->kind == CLT_VARIABLE ? node->variable : NULL;
    if (variable && variable->start && clt_is_read_only(variable) && type->kind <= CLT_VECTOR &&
        !(type->qualifiers & CLT_VOLATILE))
        return clt_copy(tree, variable->start);
    return CLT_NODE(tree, CLT_LOAD, clt_unqualify(tree, type), node);
}

clt_node *clt_address(clt_tree *tree, clt_node *object) {
    return CLT_NODE(tree, CLT_ADDRESS, clt_pointer(tree, object->type), object);
}

clt_node *clt_dereference(clt_tree *tree, clt_node *pointer) {
    return as_lvalue(CLT_NODE(tree, CLT_DEREFERENCE, pointer->type->of, pointer), true);
}

clt_node *clt_index(clt_tree *tree, clt_node *pointer, clt_node *index) {
    return as_lvalue(CLT_NODE(tree, CLT_INDEX, pointer->type->of, pointer, index), true);
}

clt_node *clt_member(clt_tree *tree, clt_node *record, size_t index) {
    const clt_type *type = clt_part_type(record->type, index);
    if (record->is_lvalue) {
        const size_t known =
            record->type->record->places[index].offset | clt_alignment(tree, record->type);
        type = clt_qualify(tree, type, record->type->qualifiers);
        type = clt_limit_alignment(tree, type, known & (0 - known));
    } else {
        type = clt_unqualify(tree, type);
    }
    clt_node *member = CLT_NODE(tree, CLT_MEMBER, type, record);
    member->index = index;
    return as_lvalue(member, record->is_lvalue);
}

/* Which lane of its vector a swizzle has at that index. */
static clt_node *lane_behind(clt_tree *tree, const clt_node *swizzle, clt_node *index) {
    const size_t count = swizzle->type->count;
    if (index->kind == CLT_INTEGER && index->integer < count)
        return clt_integer(tree, CLT_INT, clt_lane_number(swizzle->lanes, index->integer));
    clt_node *numbers = clt_new_node(tree, CLT_JOIN, clt_vector(tree, CLT_INT, count), NULL, count);
    for (size_t i = 0; i < count; i++)
        numbers->operands[i] = clt_integer(tree, CLT_INT, clt_lane_number(swizzle->lanes, i));
    return clt_lane_at(tree, numbers, index);
}

clt_node *clt_lane_at(clt_tree *tree, clt_node *vector, clt_node *index) {
    if (vector->kind == CLT_SWIZZLE && vector->is_lvalue)
        return clt_lane_at(tree, vector->operands[0], lane_behind(tree, vector, index));
    const clt_type *type = clt_qualify(tree, vector->type->of, vector->type->qualifiers);
    if (vector->is_lvalue && clt_is_loose(tree, vector->type))
        type = clt_limit_alignment(tree, type, vector->type->alignment);
    return as_lvalue(CLT_NODE(tree, CLT_LANE, type, vector, index), vector->is_lvalue);
}

/* Turns lanes of a swizzle into lanes of its vector. The spare lane of three is nowhere. */
static bool look_through(const clt_node *swizzle, uint64_t *lanes, size_t count) {
    uint64_t inner = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned lane = clt_lane_number(*lanes, i);
        if (lane >= swizzle->type->count)
            return false;
        inner |= (uint64_t)clt_lane_number(swizzle->lanes, lane) << 4 * i;
    }
    *lanes = inner;
    return true;
}

clt_node *clt_swizzle(clt_tree *tree, clt_node *vector, uint64_t lanes, size_t count) {
    if (vector->kind == CLT_SWIZZLE)
        vector = look_through(vector, &lanes, count) ? vector->operands[0] : clt_load(tree, vector);
    if (count == 1)
        return clt_lane_at(tree, vector, clt_integer(tree, CLT_INT, lanes));
    const clt_type *type = clt_vector(tree, clt_lane(vector->type), count);
    clt_node *node =
        CLT_NODE(tree, CLT_SWIZZLE, clt_qualify(tree, type, vector->type->qualifiers), vector);
    node->lanes = lanes;
    return as_lvalue(node, vector->is_lvalue);
}

clt_node *clt_assign(clt_tree *tree, clt_node *target, clt_node *value) {
    const clt_type *type = clt_unqualify(tree, target->type);
    return CLT_NODE(tree, CLT_ASSIGN, type, target, clt_convert(tree, value, type));
}
