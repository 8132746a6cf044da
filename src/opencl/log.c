/* NVIDIA's compiler and Oclgrind ignore #line in their diagnostics, and count lines of the text
 * they were given. */
#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static const char directive[] = "#line ";

/* Undoes clc_text_quote. */
static void append_unquoted(clc_text *log, const char *at) {
    while (*at && *at != '"' && *at != '\n') {
        char c = *at++;
        if (c == '\\' && strspn(at, "01234567") >= 3) {
            c = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 3;
        } else if (c == '\\' && *at) {
            c = *at++;
        }
        clc_text_append(log, &c, 1);
    }
}

/* A line of the text that the driver was given, and where the user sees it. */
typedef struct {
    const char *text, *name;
    size_t physical, line;
} position;

/* Diagnostics mostly come in order, so each search goes on from the last. */
static void append_position(clc_text *log, const char *source, size_t physical, position *at) {
    if (physical < at->physical)
        *at = (position){source, "source", 1, 1};
    for (; at->physical < physical && *at->text; at->physical++, at->line++) {
        if (clc_starts_with(at->text, directive)) {
            char *rest = NULL;
            at->line = strtoul(at->text + strlen(directive), &rest, 10) - 1;
            at->name = clc_starts_with(rest, " \"") ? rest + 2 : at->name;
        }
        at->text += strcspn(at->text, "\n");
        at->text += *at->text == '\n';
    }
    append_unquoted(log, at->name);
    clc_text_format(log, ":%zu", at->line);
}

void clc_cl_append_log(clc_text *log, const char *driver_log, const char *source) {
    const char *anonymous =
        clc_starts_with(driver_log, "input.cl:") && !strstr(source, "input.cl\"") ? "input.cl:"
                                                                                  : "<kernel>:";
    position latest = {source, "source", 1, 1};
    for (const char *at; (at = strstr(driver_log, anonymous)) != NULL;) {
        char *rest = NULL;
        clc_text_append(log, driver_log, (size_t)(at - driver_log));
        append_position(log, source, strtoul(at + strlen(anonymous), &rest, 10), &latest);
        driver_log = rest;
    }
    clc_text_add(log, driver_log);
}
