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

static void append_position(clc_text *log, const char *source, size_t physical) {
    const char *name = "source";
    size_t line = 1;
    for (size_t i = 1; i < physical && *source; i++, line++) {
        if (clc_starts_with(source, directive)) {
            char *rest = NULL;
            line = strtoul(source + strlen(directive), &rest, 10) - 1;
            name = clc_starts_with(rest, " \"") ? rest + 2 : name;
        }
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    append_unquoted(log, name);
    clc_text_format(log, ":%zu", line);
}

void clc_cl_append_log(clc_text *log, const char *driver_log, const char *source) {
    const char *anonymous =
        clc_starts_with(driver_log, "input.cl:") && !strstr(source, "input.cl\"") ? "input.cl:"
                                                                                  : "<kernel>:";
    for (const char *at; (at = strstr(driver_log, anonymous)) != NULL;) {
        char *rest = NULL;
        clc_text_append(log, driver_log, (size_t)(at - driver_log));
        append_position(log, source, strtoul(at + strlen(anonymous), &rest, 10));
        driver_log = rest;
    }
    clc_text_add(log, driver_log);
}
