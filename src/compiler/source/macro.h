/* Macro definitions and their expansion. */
#ifndef CLC_MACRO_H
#define CLC_MACRO_H

#include "compiler/source/reader.h"

typedef struct clc_expander {
    clc_reader *reader;
    clc_token (*read)(void *source); /* the next token of the file, directives already obeyed */
    void *source;
    struct clc_expansion *top, *spare;
    unsigned counter;
} clc_expander;

/* Defines __FILE__, __LINE__ and __COUNTER__. */
void clc_expander_start(clc_expander *expander);
/* `line` is what follows "#define". */
void clc_macro_define(clc_reader *reader, const clc_token *directive, const clc_tokens *line);
/* "#pragma push_macro" and "#pragma pop_macro". */
void clc_macro_save(clc_reader *reader, clc_spelling *name);
void clc_macro_restore(clc_spelling *name);

clc_token clc_expand_next(clc_expander *expander);
/* Expands `tokens` by themselves. In a condition, the operand of `defined` is left alone. */
clc_tokens clc_expand_all(clc_expander *expander, const clc_tokens *tokens, bool condition);

#endif
