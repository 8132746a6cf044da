#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for `bytes` more and a NUL, and returns where they go. */
static char *reserve(clc_text *text, size_t bytes) {
    if (text->failed)
        return NULL;
    if (!text->data || bytes >= text->capacity - text->length) {
        const size_t capacity = text->capacity * 2 + bytes + 256;
        char *data = realloc(text->data, capacity);
        if (!data) {
            text->failed = true;
            return NULL;
        }
        text->data = data;
        text->capacity = capacity;
    }
    return text->data + text->length;
}

void clc_text_append(clc_text *text, const void *data, size_t bytes) {
    char *end = reserve(text, bytes);
    if (!end)
        return;
    if (bytes)
        memcpy(end, data, bytes);
    end[bytes] = '\0';
    text->length += bytes;
}

void clc_text_add(clc_text *text, const char *string) {
    clc_text_append(text, string, strlen(string));
}

void clc_text_vformat(clc_text *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *end = length < 0 ? NULL : reserve(text, (size_t)length);
    if (!end) {
        text->failed = true;
        return;
    }
    (void)vsnprintf(end, (size_t)length + 1, format, args);
    text->length += (size_t)length;
}

void clc_text_format(clc_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    clc_text_vformat(text, format, args);
    va_end(args);
}

void clc_text_quote(clc_text *text, const char *bytes, size_t length) {
    clc_text_add(text, "\"");
    for (const char *c = bytes; c < bytes + length; c++) {
        if (*c == '"' || *c == '\\' || *c == '?')
            clc_text_format(text, "\\%c", *c);
        else if (*c < ' ' || *c > '~')
            clc_text_format(text, "\\%03o", (unsigned char)*c);
        else
            clc_text_append(text, c, 1);
    }
    clc_text_add(text, "\"");
}

void clc_text_line_directive(clc_text *text, size_t line, const char *file) {
    clc_text_format(text, "#line %zu ", line);
    clc_text_quote(text, file, strlen(file));
    clc_text_add(text, "\n");
}

const char *clc_text_string(const clc_text *text) {
    return text->data ? text->data : "";
}

void clc_text_free(clc_text *text) {
    free(text->data);
    *text = (clc_text){0};
}

char *clc_text_finish(clc_text *text, clc_arena *arena) {
    char *copy = text->failed ? NULL : clc_arena_copy(arena, clc_text_string(text), text->length);
    clc_text_free(text);
    return copy;
}

char *clc_format_uuid(clc_arena *arena, const unsigned char *bytes) {
    clc_text text = {0};
    for (int i = 0; i < 16; i++)
        clc_text_format(&text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return clc_text_finish(&text, arena);
}

size_t clc_whole_length(const char *string, size_t limit) {
    const unsigned char *bytes = (const unsigned char *)string;
    const size_t length = strnlen(string, limit);
    size_t start = length; /* of the character that the cut would fall in */
    while (start && length - start < 3 && (bytes[start] & 0xc0) == 0x80)
        start--;
    return bytes[start] >= 0xc2 ? start : length;
}

void clc_copy_cut(char *to, size_t room, const char *string) {
    const size_t length = clc_whole_length(string, room - 1);
    memcpy(to, string, length);
    to[length] = '\0';
}

bool clc_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static int lower(int c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool starts_ignoring_case(const char *string, const char *prefix) {
    while (*prefix && lower(*string) == lower(*prefix)) {
        string++;
        prefix++;
    }
    return !*prefix;
}

bool clc_equal_ignoring_case(const char *a, const char *b) {
    return strlen(a) == strlen(b) && starts_ignoring_case(a, b);
}

bool clc_contains_ignoring_case(const char *string, const char *part) {
    for (; *string; string++)
        if (starts_ignoring_case(string, part))
            return true;
    return !*part;
}

bool clc_has_word(const char *space_separated, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = space_separated; *at; at += strspn(at, " ")) {
        const size_t found = strcspn(at, " ");
        if (length && found == length && memcmp(at, word, length) == 0)
            return true;
        at += found;
    }
    return false;
}
