/* Conversions and operators. */
#include "compiler/source/arithmetic.h"
#include "compiler/tree/tree.h"

static const struct {
    const char *text, *name;
} operators[] = {
    [CLT_MULTIPLY] = {"*", "multiply"},
    [CLT_DIVIDE] = {"/", "divide"},
    [CLT_REMAINDER] = {"%", "remainder"},
    [CLT_ADD] = {"+", "add"},
    [CLT_SUBTRACT] = {"-", "subtract"},
    [CLT_SHIFT_LEFT] = {"<<", "shift_left"},
    [CLT_SHIFT_RIGHT] = {">>", "shift_right"},
    [CLT_BIT_AND] = {"&", "bit_and"},
    [CLT_BIT_XOR] = {"^", "bit_xor"},
    [CLT_BIT_OR] = {"|", "bit_or"},
    [CLT_LESS] = {"<", "less"},
    [CLT_GREATER] = {">", "greater"},
    [CLT_AT_MOST] = {"<=", "at_most"},
    [CLT_AT_LEAST] = {">=", "at_least"},
    [CLT_EQUAL] = {"==", "equal"},
    [CLT_UNEQUAL] = {"!=", "unequal"},
    [CLT_AND] = {"&&", "and"},
    [CLT_OR] = {"||", "or"},
    [CLT_NOT] = {"!", "not"},
    [CLT_NEGATE] = {"-", "negate"},
    [CLT_COMPLEMENT] = {"~", "complement"},
};

const char *clt_operator_text(clt_operator op) {
    return operators[op].text;
}

const char *clt_operator_name(clt_operator op) {
    return operators[op].name;
}

uint64_t clt_wrap(clt_kind kind, uint64_t number) {
    if (kind == CLT_BOOL)
        return number != 0;
    const uint64_t sign = (uint64_t)1 << (8 * clt_scalar_size(kind) - 1);
    const uint64_t low = number & (2 * sign - 1);
    return clt_is_unsigned(kind) ? low : (low ^ sign) - sign;
}

clt_node *clt_integer(clt_tree *tree, clt_kind kind, uint64_t number) {
    clt_node *node = clt_new_node(tree, CLT_INTEGER, clt_basic(kind), NULL, 0);
    node->integer = clt_wrap(kind, number);
    return node;
}

clt_node *clt_convert(clt_tree *tree, clt_node *value, const clt_type *to) {
    const clt_type *from = value->type;
    if (from == to || (to->kind != CLT_POINTER && clt_same_type(from, to)))
        return value;
    to = clt_unqualify(tree, to);
    if (to->kind == CLT_VECTOR && from->kind != CLT_VECTOR)
        return CLT_NODE(tree, CLT_SPLAT, to, clt_convert(tree, value, to->of));
    if (value->kind == CLT_INTEGER && clt_is_integer(to->kind))
        return clt_integer(tree, to->kind, value->integer);
    return CLT_NODE(tree, CLT_CONVERT, to, value);
}

static clt_node *with_operator(clt_node *node, clt_operator op) {
    node->op = op;
    return node;
}

static clt_node *promote(clt_tree *tree, clt_node *value) {
    return value->type->kind < CLT_INT ? clt_convert(tree, value, clt_basic(CLT_INT)) : value;
}

static const clt_type *truth_of(clt_tree *tree, const clt_type *type) {
    return tree->is_cuda && type->kind != CLT_VECTOR ? clt_basic(CLT_BOOL)
                                                     : clt_truth_type(tree, type);
}

clt_node *clt_unary(clt_tree *tree, clt_operator op, clt_node *value) {
    if (op != CLT_NOT)
        value = promote(tree, value);
    const clt_type *type = op == CLT_NOT ? truth_of(tree, value->type) : value->type;
    if (value->kind != CLT_INTEGER)
        return with_operator(CLT_NODE(tree, CLT_UNARY, type, value), op);
    const uint64_t number = value->integer;
    return clt_integer(tree, type->kind,
                       op == CLT_NOT      ? !number
                       : op == CLT_NEGATE ? 0 - number
                                          : ~number);
}

static clt_node *join(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right) {
    const clt_type *type = clt_gives_truth(op) ? truth_of(tree, left->type) : left->type;
    uint64_t number = 0;
    if (left->kind == CLT_INTEGER && right->kind == CLT_INTEGER &&
        clc_calculate(clt_operator_text(op), left->integer, right->integer,
                      clt_is_unsigned(left->type->kind), &number))
        return clt_integer(tree, type->kind, number);
    return with_operator(CLT_NODE(tree, CLT_BINARY, type, left, right), op);
}

/* OpenCL takes a shift's count modulo the width of what is shifted. */
static clt_node *wrap_count(clt_tree *tree, clt_node *count, clt_kind shifted) {
    const size_t mask = 8 * clt_scalar_size(shifted) - 1;
    if (count->kind == CLT_INTEGER)
        return clt_integer(tree, CLT_INT, count->integer & mask);
    const bool is_wrapped = count->kind == CLT_BINARY && count->op == CLT_BIT_AND &&
                            count->operands[1]->kind == CLT_INTEGER &&
                            count->operands[1]->integer <= mask;
    return is_wrapped ? count
                      : clt_binary(tree, CLT_BIT_AND, count, clt_integer(tree, CLT_INT, mask));
}

static clt_node *pointer_binary(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right) {
    if (clt_gives_truth(op)) {
        const unsigned spaces = (left->type->of ? clt_space_of(left->type) : 0) |
                                (right->type->of ? clt_space_of(right->type) : 0);
        const unsigned space = clt_is_mixed(spaces) ? CLT_GENERIC : spaces;
        const clt_type *any =
            clt_pointer(tree, clt_qualify(tree, clt_basic(CLT_VOID), CLT_VOLATILE | space));
        return join(tree, op, clt_convert(tree, left, any), clt_convert(tree, right, any));
    }
    if (left->type->kind != CLT_POINTER)
        return join(tree, op, right, left);
    clt_node *result = join(tree, op, left, right);
    if (right->type->kind == CLT_POINTER)
        result->type = clt_basic(CLT_LONG);
    return result;
}

clt_node *clt_binary(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right) {
    const clt_kind left_kind = left->type->kind;
    const clt_kind right_kind = right->type->kind;
    if (left_kind == CLT_VECTOR || right_kind == CLT_VECTOR) {
        const clt_type *type = left_kind == CLT_VECTOR ? left->type : right->type;
        return join(tree, op, clt_convert(tree, left, type),
                    right_kind == CLT_VECTOR ? right : clt_convert(tree, right, type));
    }
    if (op == CLT_AND || op == CLT_OR)
        return left->kind == CLT_INTEGER && (left->integer != 0) == (op == CLT_OR)
                   ? clt_integer(tree, truth_of(tree, left->type)->kind, op == CLT_OR)
                   : join(tree, op, left, right);
    if (left_kind == CLT_POINTER || right_kind == CLT_POINTER)
        return pointer_binary(tree, op, left, right);
    if (clt_is_shift(op)) {
        left = promote(tree, left);
        return join(tree, op, left, wrap_count(tree, right, left->type->kind));
    }
    const clt_type *common = clt_basic(clt_common_kind(left_kind, right_kind));
    return join(tree, op, clt_convert(tree, left, common), clt_convert(tree, right, common));
}

clt_node *clt_choose(clt_tree *tree, clt_node *test, clt_node *yes, clt_node *no) {
    if (test->kind == CLT_INTEGER && (test->integer ? yes : no)->kind == CLT_INTEGER)
        return test->integer ? yes : no;
    if (test->type->kind == CLT_FLOAT || test->type->kind == CLT_DOUBLE) /* OpenCL C refuses it */
        test = clt_convert(tree, test, clt_basic(CLT_BOOL));
    return CLT_NODE(tree, CLT_CHOOSE, yes->type, test, yes, no);
}

clt_node *clt_library_call(clt_tree *tree, clt_builtin builtin, const clt_type *result,
                           clt_node *const *arguments, size_t count) {
    clt_builtin *kept = CLC_NEW(tree->reader, clt_builtin);
    *kept = builtin;
    clt_node *call = clt_new_node(tree, CLT_BUILTIN, result, arguments, count);
    call->builtin = kept;
    return call;
}

clt_node *clt_reinterpret(clt_tree *tree, clt_node *value, const clt_type *to) {
    const bool has_name =
        clt_is_arithmetic(clt_lane(to)) && clt_is_arithmetic(clt_lane(value->type));
    const clt_builtin builtin = {
        "cl_as", to, .name = has_name ? CLT_FORMAT(tree, "as_%s", clt_plain_name(to)) : NULL};
    return clt_library_call(tree, builtin, to, &value, 1);
}

static clt_node *lane_result(clt_tree *tree, const clt_node *operation, clt_node *const *operands) {
    const clt_type *lane = operation->type->of;
    switch (operation->kind) {
    case CLT_UNARY: return clt_unary(tree, operation->op, operands[0]);
    case CLT_BINARY:
        /* Lanes wrap, where a product of ints might overflow. */
        if (operation->op == CLT_MULTIPLY && lane->kind == CLT_USHORT)
            return clt_binary(tree, CLT_MULTIPLY,
                              clt_convert(tree, operands[0], clt_basic(CLT_UINT)), operands[1]);
        return clt_binary(tree, operation->op, operands[0],
                          clt_is_shift(operation->op) ? wrap_count(tree, operands[1], lane->kind)
                                                      : operands[1]);
    case CLT_CHOOSE: {
        const clt_type *test = clt_basic(clt_integer_like(operands[0]->type->kind, false));
        clt_node *top_bit = clt_binary(tree, CLT_LESS, clt_convert(tree, operands[0], test),
                                       clt_integer(tree, CLT_INT, 0));
        return clt_choose(tree, top_bit, operands[1], operands[2]);
    }
    case CLT_BUILTIN: {
        clt_node *call = clt_remake(tree, operation, operands);
        call->type = lane;
        return call;
    }
    default: return operands[0];
    }
}

clt_node *clt_in_one_lane(clt_tree *tree, const clt_node *operation, clt_node *const *operands) {
    clt_node *result = lane_result(tree, operation, operands);
    const bool is_operator = operation->kind == CLT_UNARY || operation->kind == CLT_BINARY;
    if (is_operator ? clt_gives_truth(operation->op)
                    : operation->kind == CLT_BUILTIN && operation->builtin->gives_truth)
        result = clt_unary(tree, CLT_NEGATE, result);
    return clt_convert(tree, result, operation->type->of);
}
