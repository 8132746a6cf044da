/* Splits decoded text into preprocessing tokens. */
#ifndef CLC_LEXER_H
#define CLC_LEXER_H

#include "compiler/source/reader.h"

typedef struct clc_lexer {
    clc_reader *reader;
    const char *at;
    const char *token_start; /* of the latest token */
    const char *text;        /* NULL if all tokens have the one place */
    clc_place place;         /* of the text's first byte */
    uint32_t line;
    const char *file;
    bool cxx; /* raw strings, digit separators and "::" */
} clc_lexer;

clc_lexer clc_lexer_start(clc_reader *reader, const char *name, const char *text);
clc_lexer clc_lexer_include(clc_reader *reader, const char *name, const char *text,
                            clc_place directive);
/* For text that is in no file, such as what "##" makes. */
clc_lexer clc_lexer_at(clc_reader *reader, const char *text, clc_place place);
clc_place clc_lexer_place(const clc_lexer *lexer);
clc_token clc_lex(clc_lexer *lexer);
/* The tokens up to the end of the line, which is consumed. */
clc_tokens clc_lex_line(clc_lexer *lexer);
/* Consumes "name" or <name> if one comes next, and returns what is inside; otherwise NULL. */
const char *clc_lex_header_name(clc_lexer *lexer, bool *quoted);

#endif
