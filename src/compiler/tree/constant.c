/* What can be worked out before the program runs. */
#include "compiler/tree/constant.h"

#include "base/size.h"

static clt_node *zero_of(clt_tree *tree, const clt_type *type) {
    return type->kind == CLT_ARRAY || type->record
               ? clt_new_node(tree, CLT_LIST, type, NULL, 0)
               : clt_fold(tree, clt_convert(tree, clt_integer(tree, CLT_INT, 0), type));
}

/* The same operation on folded operands. */
static clt_node *fold_operands(clt_tree *tree, const clt_node *node) {
    clt_node *folded = clt_remake(tree, node, NULL);
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i] && (folded->operands[i] = clt_fold(tree, node->operands[i])) == NULL)
            return NULL;
    return folded;
}

/* ---- Addresses ---- */

static clt_node *fold_lvalue(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_VARIABLE || node->kind == CLT_COMPOUND)
        return node->variable->storage == CLT_IN_PROGRAM ? node->variable->node : NULL;
    return node->kind == CLT_STRING ? node
           : node->kind <= CLT_LANE ? fold_operands(tree, node)
                                    : NULL;
}

typedef struct {
    clt_node *base; /* a variable or a string; NULL for a mere number */
    uint64_t offset;
} address;

static size_t stride_of(clt_tree *tree, const clt_type *pointer_or_vector) {
    return pointer_or_vector->of->kind == CLT_VOID ? 1 : clt_size(tree, pointer_or_vector->of);
}

/* Of a folded pointer or lvalue. */
static address address_of(clt_tree *tree, clt_node *node) {
    if (!node->count)
        return node->kind == CLT_INTEGER ? (address){NULL, node->integer} : (address){node, 0};
    clt_node *whole = node->operands[0];
    address result = address_of(tree, whole);
    if (node->kind == CLT_MEMBER) {
        result.offset += whole->type->record->places[node->index].offset;
    } else if (node->count == 2) {
        const uint64_t step = node->operands[1]->integer * stride_of(tree, whole->type);
        result.offset += node->kind == CLT_BINARY && node->op == CLT_SUBTRACT ? 0 - step : step;
    }
    return result;
}

clt_node *clt_flatten_address(clt_tree *tree, clt_node *folded) {
    const address at = address_of(tree, folded);
    clt_node *offset = clt_integer(tree, CLT_LONG, at.offset);
    if (!at.base)
        return clt_convert(tree, offset, folded->type);
    clt_node *start = (at.base->kind == CLT_STRING ? clt_load : clt_address)(tree, at.base);
    const clt_type *any = clt_qualify(tree, clt_basic(CLT_VOID), clt_space_of(start->type));
    start = clt_convert(tree, start, clt_pointer(tree, any));
    return clt_convert(tree, clt_binary(tree, CLT_ADD, start, offset), folded->type);
}

/* A constant may go on from the address in another, and a chain of those must not grow deep. */
static clt_node *shorten_address(clt_tree *tree, clt_node *folded) {
    enum { MAX_STEPS = 32 };
    if (!folded || folded->type->kind != CLT_POINTER)
        return folded;
    size_t steps = 0;
    for (const clt_node *step = folded; step->count; step = step->operands[0])
        steps++;
    return steps > MAX_STEPS ? clt_flatten_address(tree, folded) : folded;
}

/* A scalar as 0 or 1. */
static clt_node *fold_truth(clt_tree *tree, clt_node *node) {
    clt_node *folded = clt_fold(tree, node);
    if (!folded || folded->type->kind != CLT_POINTER)
        return folded ? clt_integer(tree, CLT_INT, clt_is_nonzero(tree, folded)) : NULL;
    const address at = address_of(tree, folded);
    return clt_integer(tree, CLT_INT, at.base || at.offset);
}

static clt_node *relate_pointers(clt_tree *tree, const clt_node *folded) {
    const address left = address_of(tree, folded->operands[0]);
    const address right = address_of(tree, folded->operands[1]);
    if (left.base != right.base)
        return folded->op == CLT_EQUAL || folded->op == CLT_UNEQUAL
                   ? clt_integer(tree, CLT_INT, folded->op == CLT_UNEQUAL)
                   : NULL;
    clt_node *result = clt_binary(tree, folded->op, clt_integer(tree, CLT_LONG, left.offset),
                                  clt_integer(tree, CLT_LONG, right.offset));
    if (folded->op != CLT_SUBTRACT)
        return result;
    const size_t stride = stride_of(tree, folded->operands[0]->type);
    return clt_binary_numbers(tree, CLT_DIVIDE, result, clt_integer(tree, CLT_LONG, stride));
}

/* ---- The contents of objects ---- */

/* These return the folded initialiser itself, and not a copy. */
static clt_node *contents_of(clt_tree *tree, clt_node *node);

static clt_node *part_of(clt_tree *tree, const clt_node *whole, uint64_t index) {
    if (!whole || (!whole->type->record &&
                   index >= whole->type->count + (whole->count == 3 && whole->kind == CLT_JOIN)))
        return NULL;
    if (whole->kind == CLT_STRING)
        return clt_integer(tree, CLT_CHAR, (unsigned char)whole->bytes[index]);
    if (index < whole->count && whole->operands[index])
        return whole->operands[index];
    return clt_is_union(whole->type) && whole->count
               ? NULL
               : zero_of(tree, clt_part_type(whole->type, index));
}

static clt_node *element_of(clt_tree *tree, clt_node *whole, clt_node *index) {
    const clt_node *number = clt_fold(tree, index);
    return number ? part_of(tree, contents_of(tree, whole), number->integer) : NULL;
}

static clt_node *contents_of(clt_tree *tree, clt_node *node) {
    if (clt_qualifiers(node->type) & CLT_VOLATILE)
        return NULL;
    switch (node->kind) {
    case CLT_VARIABLE: return clt_is_read_only(node->variable) ? node->variable->start : NULL;
    case CLT_STRING: return node;
    case CLT_COMPOUND: return clt_fold(tree, node->operands[0]);
    case CLT_MEMBER: return part_of(tree, contents_of(tree, node->operands[0]), node->index);
    case CLT_LANE: return element_of(tree, node->operands[0], node->operands[1]);
    case CLT_INDEX:
        return node->operands[0]->kind == CLT_DECAY
                   ? element_of(tree, node->operands[0]->operands[0], node->operands[1])
                   : NULL;
    default: return node->is_lvalue ? NULL : clt_fold(tree, node);
    }
}

static clt_node *copy_of_contents(clt_tree *tree, clt_node *object) {
    return clt_copy(tree, shorten_address(tree, contents_of(tree, object)));
}

/* `start` is folded, and NULL for zeros. */
static clt_node *fold_patch(clt_tree *tree, const clt_node *patch, clt_node *start) {
    if (patch->operands[0] && (start = clt_fold(tree, patch->operands[0])) == NULL)
        return NULL;
    const size_t given = patch->count - 1;
    const size_t kept =
        !start || (clt_is_union(patch->type) && start->count != given) ? 0 : start->count;
    clt_node *list = clt_new_node(tree, CLT_LIST, patch->type, NULL, clc_larger(given, kept));
    for (size_t i = 0; i < list->count; i++) {
        clt_node *old = i < kept ? start->operands[i] : NULL;
        clt_node *part = i < given ? patch->operands[i + 1] : NULL;
        list->operands[i] = !part                     ? old
                            : part->kind == CLT_PATCH ? fold_patch(tree, part, old)
                                                      : clt_fold(tree, part);
        if (part && !list->operands[i])
            return NULL;
    }
    return list;
}

/* ---- Vectors ---- */

static clt_node *lane_of(clt_tree *tree, clt_node *folded, size_t lane) {
    return folded->type->kind == CLT_VECTOR ? part_of(tree, folded, lane) : folded;
}

static clt_node *fold_lanes(clt_tree *tree, const clt_node *node) {
    const clt_node *folded = fold_operands(tree, node);
    if (!folded)
        return NULL;
    clt_node *result = clt_new_node(tree, CLT_JOIN, node->type, NULL, node->type->count);
    for (size_t lane = 0, part = 0, within = 0; lane < result->count; lane++) {
        clt_node *scalar = NULL;
        if (node->kind == CLT_SWIZZLE) {
            scalar = lane_of(tree, folded->operands[0], clt_lane_number(node->lanes, lane));
        } else if (node->kind == CLT_JOIN) {
            scalar = lane_of(tree, folded->operands[part], within++);
            within %= clt_lanes(folded->operands[part]->type);
            part += !within;
        } else {
            clt_node *operands[3] = {NULL};
            for (size_t i = 0; i < node->count; i++)
                operands[i] = lane_of(tree, folded->operands[i], lane);
            scalar = clt_fold(tree, clt_in_one_lane(tree, node, operands));
        }
        if ((result->operands[lane] = scalar) == NULL)
            return NULL;
    }
    return result;
}

/* ---- Scalars ---- */

static clt_node *fold_conversion(clt_tree *tree, const clt_node *node) {
    const clt_type *to = node->type;
    if (to->kind == CLT_BOOL) {
        const clt_node *truth = fold_truth(tree, node->operands[0]);
        return truth ? clt_integer(tree, CLT_BOOL, truth->integer) : NULL;
    }
    clt_node *folded = to->kind == CLT_VOID ? NULL : fold_operands(tree, node);
    if (!folded || !clt_is_arithmetic(to->kind))
        return folded;
    clt_node *value = folded->operands[0];
    if (value->type->kind != CLT_POINTER)
        return clt_convert_number(tree, value, to);
    const address at = address_of(tree, value);
    return at.base ? NULL : clt_integer(tree, to->kind, at.offset);
}

static clt_node *fold_unary(clt_tree *tree, const clt_node *node) {
    clt_node *value = (node->op == CLT_NOT ? fold_truth : clt_fold)(tree, node->operands[0]);
    return value ? clt_unary_number(tree, node->op, value) : NULL;
}

static clt_node *fold_binary(clt_tree *tree, const clt_node *node) {
    if (node->op == CLT_AND || node->op == CLT_OR) {
        clt_node *left = fold_truth(tree, node->operands[0]);
        return !left || left->integer == (node->op == CLT_OR) ? left
                                                              : fold_truth(tree, node->operands[1]);
    }
    clt_node *folded = fold_operands(tree, node);
    if (!folded || node->type->kind == CLT_POINTER)
        return folded;
    return node->operands[0]->type->kind == CLT_POINTER
               ? relate_pointers(tree, folded)
               : clt_binary_numbers(tree, node->op, folded->operands[0], folded->operands[1]);
}

static clt_node *fold_choice(clt_tree *tree, const clt_node *node) {
    const clt_node *test = fold_truth(tree, node->operands[0]);
    return test ? clt_fold(tree, node->operands[test->integer ? 1 : 2]) : NULL;
}

static clt_node *fold_node(clt_tree *tree, clt_node *node) {
    if (node->is_lvalue)
        return fold_lvalue(tree, node);
    const bool is_vector = node->type->kind == CLT_VECTOR;
    switch (node->kind) {
    case CLT_INTEGER:
    case CLT_DIGITS:
    case CLT_FLOATING: return node;
    case CLT_LOAD: return copy_of_contents(tree, node->operands[0]);
    case CLT_MEMBER:
    case CLT_LANE: return copy_of_contents(tree, node);
    case CLT_DECAY:
    case CLT_ADDRESS: return node->operands[0]->is_lvalue ? fold_operands(tree, node) : NULL;
    case CLT_LIST: return fold_operands(tree, node);
    case CLT_PATCH: return fold_patch(tree, node, NULL);
    case CLT_SWIZZLE:
    case CLT_SPLAT:
    case CLT_JOIN: return fold_lanes(tree, node);
    case CLT_CONVERT: return is_vector ? fold_lanes(tree, node) : fold_conversion(tree, node);
    case CLT_UNARY: return is_vector ? fold_lanes(tree, node) : fold_unary(tree, node);
    case CLT_BINARY: return is_vector ? fold_lanes(tree, node) : fold_binary(tree, node);
    case CLT_BUILTIN: return clt_fold_builtin(tree, node);
    case CLT_COMMA: {
        const clt_node *folded = fold_operands(tree, node);
        return folded ? folded->operands[node->count - 1] : NULL;
    }
    case CLT_CHOOSE:
        return node->operands[0]->type->kind == CLT_VECTOR ? fold_lanes(tree, node)
                                                           : fold_choice(tree, node);
    default: return NULL;
    }
}

clt_node *clt_fold(clt_tree *tree, clt_node *node) {
    clt_node *folded = fold_node(tree, node);
    /* Truth is worked out as an int. */
    return folded && !node->is_lvalue && node->type->kind == CLT_BOOL
               ? clt_convert(tree, folded, node->type)
               : folded;
}

const char *clt_fixed_string(clt_tree *tree, clt_node *pointer) {
    while (pointer && pointer->type->kind == CLT_POINTER && pointer->kind != CLT_DECAY)
        pointer = pointer->kind == CLT_CONVERT ? pointer->operands[0]
                  : pointer->kind == CLT_LOAD  ? contents_of(tree, pointer->operands[0])
                                               : NULL;
    if (!pointer || pointer->kind != CLT_DECAY || pointer->type->of->kind != CLT_CHAR)
        return NULL;
    const clt_node *letters = contents_of(tree, pointer->operands[0]);
    if (!letters || letters->kind == CLT_STRING)
        return letters ? letters->bytes : NULL;
    char *bytes = CLC_NEW_ARRAY(tree->reader, char, letters->count + 1);
    for (size_t i = 0; i < letters->count && letters->operands[i]; i++)
        bytes[i] = (char)letters->operands[i]->integer;
    return bytes;
}
