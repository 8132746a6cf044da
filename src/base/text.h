/* A growing string of bytes, and string helpers that ignore the locale. */
#ifndef CLC_TEXT_H
#define CLC_TEXT_H

#include "base/arena.h"

#include <stdarg.h>

/* All zeros is empty. A failed allocation is remembered, so one check at the end is enough. */
typedef struct clc_text {
    char *data; /* NUL-terminated, or NULL while empty */
    size_t length, capacity;
    bool failed;
} clc_text;

void clc_text_append(clc_text *text, const void *data, size_t bytes);
void clc_text_add(clc_text *text, const char *string);
void clc_text_format(clc_text *text, const char *format, ...) CLC_PRINTF(2, 3);
void clc_text_vformat(clc_text *text, const char *format, va_list args) CLC_PRINTF(2, 0);
/* Appends a C string literal. */
void clc_text_quote(clc_text *text, const char *bytes, size_t length);
void clc_text_line_directive(clc_text *text, size_t line, const char *file);
const char *clc_text_string(const clc_text *text); /* never NULL */
void clc_text_free(clc_text *text);
/* Moves the text into the arena and frees it. NULL if any step ran out of memory. */
char *clc_text_finish(clc_text *text, clc_arena *arena);

/* 16 bytes as 8-4-4-4-12 hexadecimal digits. NULL: out of memory. */
char *clc_format_uuid(clc_arena *arena, const unsigned char *bytes);

/* How much of `string` to keep, up to `limit` bytes, so that it does not end inside a UTF-8
 * character. */
size_t clc_whole_length(const char *string, size_t limit);
/* Copies as many whole characters as fit in `room` bytes with a NUL. */
void clc_copy_cut(char *to, size_t room, const char *string);

bool clc_starts_with(const char *string, const char *prefix);
bool clc_equal_ignoring_case(const char *a, const char *b);
bool clc_contains_ignoring_case(const char *string, const char *part);
bool clc_has_word(const char *space_separated, const char *word);

static inline bool clc_is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool clc_is_name_char(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || clc_is_digit(c);
}

#endif
