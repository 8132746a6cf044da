/* Arithmetic on literals, with the results that a device gives. */
#include "base/real.h"
#include "compiler/tree/constant.h"

static double value_of(clt_tree *tree, const clt_node *number) {
    return number->kind == CLT_DIGITS ? clt_read_digits(tree, number->bytes, number->type->kind)
                                      : number->floating;
}

bool clt_is_nonzero(clt_tree *tree, const clt_node *number) {
    return number->kind == CLT_INTEGER ? number->integer != 0 : value_of(tree, number) != 0;
}

/* A value out of range is undefined. GPUs give the nearest end, and zero for NaN. */
static uint64_t truncate(double value, clt_kind kind) {
    const uint64_t top = UINT64_MAX >> (64 - 8 * clt_scalar_size(kind) + !clt_is_unsigned(kind));
    const int64_t bottom = clt_is_unsigned(kind) ? 0 : -(int64_t)top - 1;
    if (value >= (double)top)
        return top;
    if (value >= 0)
        return (uint64_t)value;
    return (uint64_t)(value > (double)bottom ? (int64_t)value : value < 0 ? bottom : 0);
}

clt_node *clt_convert_number(clt_tree *tree, clt_node *number, const clt_type *to) {
    if (to->kind == CLT_BOOL)
        return clt_integer(tree, CLT_BOOL, clt_is_nonzero(tree, number));
    if (number->kind != CLT_INTEGER)
        return clt_is_integer(to->kind)
                   ? clt_integer(tree, to->kind, truncate(value_of(tree, number), to->kind))
                   : clt_floating(tree, to->kind, value_of(tree, number));
    if (!clt_is_floating(to->kind))
        return clt_convert(tree, number, to);
    const uint64_t bits = number->integer;
    const bool is_unsigned = clt_is_unsigned(number->type->kind);
    if (to->kind == CLT_FLOAT) /* through a double it would be rounded twice */
        return clt_floating(tree, CLT_FLOAT, is_unsigned ? (float)bits : (float)(int64_t)bits);
    return clt_floating(tree, to->kind, is_unsigned ? (double)bits : (double)(int64_t)bits);
}

clt_node *clt_unary_number(clt_tree *tree, clt_operator op, clt_node *number) {
    if (number->kind == CLT_INTEGER)
        return clt_unary(tree, op, number);
    return op == CLT_NOT ? clt_integer(tree, CLT_INT, !clt_is_nonzero(tree, number))
                         : clt_floating(tree, number->type->kind, -value_of(tree, number));
}

/* The NaN that this host makes of numbers may be negative, and compilers' is not. */
static clt_node *result_of(clt_tree *tree, clt_kind kind, double value, bool had_nan) {
    return clt_floating(tree, kind,
                        clc_is_nan(value) && !had_nan ? clc_double_from_bits(CLC_NAN_BITS) : value);
}

/* A double has enough bits that rounding its result again gives the right float or half. */
clt_node *clt_binary_numbers(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right) {
    if (left->kind == CLT_INTEGER) {
        clt_node *result = clt_binary(tree, op, left, right);
        return result->kind == CLT_INTEGER ? result : NULL;
    }
    const clt_kind kind = left->type->kind;
    const double first = value_of(tree, left);
    const double second = value_of(tree, right);
    const bool has_nan = clc_is_nan(first) || clc_is_nan(second);
    switch (op) {
    case CLT_MULTIPLY: return result_of(tree, kind, first * second, has_nan);
    case CLT_DIVIDE: return result_of(tree, kind, first / second, has_nan);
    case CLT_ADD: return result_of(tree, kind, first + second, has_nan);
    case CLT_SUBTRACT: return result_of(tree, kind, first - second, has_nan);
    case CLT_LESS: return clt_integer(tree, CLT_INT, first < second);
    case CLT_GREATER: return clt_integer(tree, CLT_INT, first > second);
    case CLT_AT_MOST: return clt_integer(tree, CLT_INT, first <= second);
    case CLT_AT_LEAST: return clt_integer(tree, CLT_INT, first >= second);
    case CLT_EQUAL: return clt_integer(tree, CLT_INT, first == second);
    case CLT_UNEQUAL: return clt_integer(tree, CLT_INT, first != second);
    default: return NULL;
    }
}
