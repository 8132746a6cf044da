/* Loads, stores and atomics. */
#ifndef MEMORY_ACCESS_H
#define MEMORY_ACCESS_H

#include "operand.h"

/* decode_memory_access puts each form's operands in this order. Those that it lacks are ABSENT. */
enum { RESULT_OPERAND, ADDRESS_OPERAND, DATA_OPERAND, SECOND_DATA_OPERAND, BASE_OPERAND };

executor execute_scalar_load, execute_memory_access;

#endif
