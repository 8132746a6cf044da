/* What constant.c and constant_number.c share. Each takes operands that are folded already, and
 * returns NULL where the result has no value. */
#ifndef CLT_CONSTANT_H
#define CLT_CONSTANT_H

#include "compiler/tree/tree.h"

bool clt_is_nonzero(clt_tree *tree, const clt_node *number);
clt_node *clt_convert_number(clt_tree *tree, clt_node *number, const clt_type *to);
clt_node *clt_unary_number(clt_tree *tree, clt_operator op, clt_node *number);
clt_node *clt_binary_numbers(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right);

#endif
