/* Where a token comes from. Each byte of each file that is read, and each token of each expansion
 * of a macro, has a number of its own: its place. */
#ifndef CLC_POSITION_H
#define CLC_POSITION_H

#include "compiler/source/reader.h"

/* A place as people name it. */
typedef struct clc_position {
    const char *file;
    uint32_t line;
    const char *line_start, *at; /* in the file's text */
    clc_place included_at;       /* 0 if no #include led to the file */
} clc_position;

/* Returns the place of the first byte of `text`; the others follow it. */
clc_place clc_place_file(clc_reader *reader, const char *name, const char *text,
                         clc_place included_at);
/* Returns the place of the first token of `body` in this expansion; the others follow it. */
clc_place clc_place_expansion(clc_reader *reader, const clc_token *name, const clc_tokens *body);
/* For #line: the line that starts at `place` has this name and number. */
void clc_renumber(clc_reader *reader, clc_place place, const char *file, uint32_t line);

/* A place inside a macro gives that of the outermost call. */
clc_position clc_locate(clc_reader *reader, clc_place place);

typedef struct clc_expansion_step {
    const char *macro;
    clc_place defined_at, called_at;
} clc_expansion_step;

/* False if the place is in a file. */
bool clc_unexpand(const clc_reader *reader, clc_place place, clc_expansion_step *step);

#endif
