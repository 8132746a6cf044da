/* The values of integer, character and string tokens. */
#ifndef CLC_LITERAL_H
#define CLC_LITERAL_H

#include "compiler/source/reader.h"

typedef struct clc_integer_literal {
    uint64_t value;
    bool is_unsigned, is_long, is_long_long, is_decimal;
} clc_integer_literal;

bool clc_is_floating_literal(const clc_token *number);
clc_integer_literal clc_read_integer(clc_reader *reader, const clc_token *number);
int32_t clc_read_character(clc_reader *reader, const clc_token *character);
/* The bytes between the quotes, escapes resolved, with a NUL after them. `length` may be NULL. */
const char *clc_read_string(clc_reader *reader, const clc_token *string, size_t *length);

#endif
