/* C's binary operators on 64-bit integers, for #if and for constant expressions. */
#ifndef CLC_ARITHMETIC_H
#define CLC_ARITHMETIC_H

#include "compiler/source/reader.h"

/* How tightly a binary operator binds: 1 for "||" up to 10 for "*". 0 for any other token. */
int clc_precedence(const clc_token *token);
/* Whether the operator gives a truth value: the comparisons, "&&" and "||". */
bool clc_yields_truth(const char *op);
/* Wraps on overflow, and takes shift counts modulo 64. False on division by zero. */
bool clc_calculate(const char *op, uint64_t left, uint64_t right, bool is_unsigned,
                   uint64_t *result);

#endif
