/* Writing text as JSON, for the trace. The command and the benchmarks include it too. */
#ifndef CLC_JSON_H
#define CLC_JSON_H

#include <stdio.h>

/* The length of the well-formed UTF-8 sequence of several bytes at `s`, or 0. */
static inline int clc_utf8_length(const unsigned char *s) {
    const int length = s[0] < 0xc2 ? 0 : s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : s[0] < 0xf5 ? 4 : 0;
    for (int i = 1; i < length; i++)
        if ((s[i] & 0xc0) != 0x80)
            return 0;
    const int second = length ? s[1] : 0;
    const int overlong = (s[0] == 0xe0 && second < 0xa0) || (s[0] == 0xf0 && second < 0x90);
    const int no_character = (s[0] == 0xed && second >= 0xa0) || (s[0] == 0xf4 && second >= 0x90);
    return overlong || no_character ? 0 : length;
}

/* Prints a quoted string. A byte that is not UTF-8 is taken as Latin-1. */
static inline void clc_json_string(FILE *out, const char *text) {
    (void)fputc('"', out);
    for (const unsigned char *s = (const unsigned char *)text; *s; s++) {
        const int length = clc_utf8_length(s);
        if (length) {
            (void)fprintf(out, "%.*s", length, (const char *)s);
            s += length - 1;
        } else if (*s == '"' || *s == '\\') {
            (void)fprintf(out, "\\%c", *s);
        } else {
            (void)fprintf(out, *s < ' ' || *s > '~' ? "\\u%04x" : "%c", *s);
        }
    }
    (void)fputc('"', out);
}

#endif
