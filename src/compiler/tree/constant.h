/* What the constant*.c files share. Each returns NULL where the result has no value. */
#ifndef CLT_CONSTANT_H
#define CLT_CONSTANT_H

#include "compiler/tree/tree.h"

clt_node *clt_fold_builtin(clt_tree *tree, const clt_node *call);

/* These take operands that are folded already. */
bool clt_is_nonzero(clt_tree *tree, const clt_node *number);
clt_node *clt_convert_number(clt_tree *tree, clt_node *number, const clt_type *to);
clt_node *clt_unary_number(clt_tree *tree, clt_operator op, clt_node *number);
clt_node *clt_binary_numbers(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right);

#endif
