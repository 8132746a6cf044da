/* Characters that come with text copied from a document or a web page. */
#ifndef CLC_PASTED_H
#define CLC_PASTED_H

#include "compiler/source/reader.h"

/* The bytes of the space beyond ASCII that starts at `at`, or 0. */
size_t clc_wide_space_length(const char *at);
/* After an error: logs a note about the last of these tokens that holds
 * punctuation beyond ASCII or an invisible character, since the lexer takes those for letters. */
void clc_note_pasted(clc_reader *reader, const clc_token *tokens, size_t count);

#endif
