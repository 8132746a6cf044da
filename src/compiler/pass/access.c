/* Loads, stores and parts of objects that C++ would get wrong. It takes every pointer to be aligned
 * for its type, so a loose object (type.h) is only ever named to take its address, which goes to
 * the library. It will not copy a volatile struct, so no member is printed as one, and it has no
 * members of size 0. */
#include "base/size.h"
#include "compiler/pass/passes.h"

static bool is_empty_record(const clt_type *type) {
    return type->record && !type->record->size;
}

static bool needs_library(clt_tree *tree, const clt_type *type) {
    return clt_is_loose(tree, type) || clt_is_volatile_struct(type);
}

/* `node` is a LOAD or an ASSIGN. */
static clt_node *call_library(clt_tree *tree, const char *verb, clt_node *node) {
    const clt_type *type = node->operands[0]->type;
    const size_t alignment =
        clc_smaller(clt_alignment(tree, type), clt_natural_alignment(tree, type));
    const clt_builtin builtin = {
        CLT_FORMAT(tree, "cl_%s_%s", verb, type->qualifiers & CLT_VOLATILE ? "volatile" : "loose"),
        .other_arguments = CLT_FORMAT(tree, "%zu", alignment)};
    node->operands[0] = clt_address(tree, node->operands[0]);
    return clt_library_call(tree, builtin, node->type, node->operands, node->count);
}

/* For the node's first operand, which C++ itself reads, writes or updates. */
static clt_node *name_space(clt_tree *tree, clt_node *node) {
    const unsigned volatile_local = CLT_VOLATILE | CLT_LOCAL;
    const clt_type *type = node->operands[0]->type;
    if ((type->qualifiers & volatile_local) == volatile_local && clt_is_arithmetic(type->kind)) {
        clt_node *address = clt_address(tree, node->operands[0]);
        node->operands[0] =
            clt_dereference(tree, clt_library_call(tree, (clt_builtin){.symbol = "cl_in_local"},
                                                   address->type, &address, 1));
    }
    return node;
}

/* Evaluates `object` and touches no byte of it. */
static clt_node *after(clt_tree *tree, clt_node *object, clt_node *value) {
    clt_node *evaluated = object->is_lvalue ? clt_address(tree, object) : object;
    return CLT_NODE(tree, CLT_COMMA, value->type, clt_convert(tree, evaluated, clt_basic(CLT_VOID)),
                    value);
}

static clt_node *nothing(clt_tree *tree, const clt_type *record) {
    return clt_new_node(tree, CLT_LIST, record, NULL, 0);
}

static clt_node *at_offset(clt_tree *tree, clt_node *whole, const clt_type *type,
                           clt_node *offset) {
    clt_node *bytes =
        clt_convert(tree, clt_address(tree, whole), clt_pointer(tree, clt_basic(CLT_CHAR)));
    return clt_dereference(
        tree, clt_convert(tree, clt_binary(tree, CLT_ADD, bytes, offset), clt_pointer(tree, type)));
}

static clt_node *lower_member(clt_tree *tree, clt_node *node) {
    clt_node *record = node->operands[0];
    const clt_type *type = node->type;
    const bool is_absent = !clt_size(tree, type); /* from the C++ struct */
    if (!node->is_lvalue)
        return is_absent ? after(tree, record, nothing(tree, type)) : node;
    const bool needs_cast = clt_is_loose(tree, type) || clt_is_loose(tree, record->type) ||
                            clt_is_volatile_struct(clt_part_type(record->type, node->index));
    if (!is_absent && !needs_cast)
        return node;
    const size_t offset = record->type->record->places[node->index].offset;
    if (type->is_zero_length && clt_size(tree, type->of))
        type = clt_array(tree, type->of, 0);
    return at_offset(tree, record, type, clt_integer(tree, CLT_ULONG, offset));
}

static clt_node *lower_lane(clt_tree *tree, clt_node *node) {
    clt_node *vector = node->operands[0];
    if (!node->is_lvalue || !clt_is_loose(tree, vector->type))
        return node;
    clt_node *size = clt_integer(tree, CLT_LONG, clt_size(tree, node->type));
    return at_offset(tree, vector, node->type,
                     clt_binary(tree, CLT_MULTIPLY, size, node->operands[1]));
}

/* In OpenCL's assembly, a __local pointer is an address in local memory and not a generic one. */
static clt_node *lower_assembly(clt_tree *tree, clt_node *node) {
    for (size_t i = node->assembly->output_count; i < node->count; i++) {
        const clt_type *type = node->operands[i]->type;
        if (type->kind == CLT_POINTER && clt_space_of(type) == CLT_LOCAL)
            node->operands[i] = clt_library_call(tree, (clt_builtin){.symbol = "cl_local_address"},
                                                 type, &node->operands[i], 1);
        if (type->kind == CLT_POINTER && clt_space_of(type) == CLT_CONSTANT)
            CLT_FAIL(tree, "a __constant pointer as an operand of assembly is not supported");
    }
    return node;
}

clt_node *clt_lower_access(clt_tree *tree, clt_node *node) {
    switch (node->kind) {
    case CLT_MEMBER: return lower_member(tree, node);
    case CLT_LANE: return lower_lane(tree, node);
    case CLT_LOAD:
        if (is_empty_record(node->type))
            return after(tree, node->operands[0], nothing(tree, node->type));
        /* If one member of a packed struct's value is used, NVRTC loads that as an aligned one. */
        return needs_library(tree, node->operands[0]->type) || clt_holds_loose(node->type)
                   ? call_library(tree, "load", node)
                   : name_space(tree, node);
    case CLT_ASSIGN:
        if (is_empty_record(node->type))
            return after(tree, node->operands[0], node->operands[1]);
        return needs_library(tree, node->operands[0]->type) ? call_library(tree, "store", node)
                                                            : name_space(tree, node);
    case CLT_UPDATE:
    case CLT_POST_UPDATE: return name_space(tree, node);
    case CLT_ASSEMBLY: return lower_assembly(tree, node);
    default: return node;
    }
}
