/* Errors and warnings, as they go to the reader's log:
 *
 *     lib/k.h:3:9: error: 'y' is not declared
 *         int x = NEXT;
 *                 ^
 *     lib/k.h:1:14: note: in the macro 'NEXT'
 *         #define NEXT y
 *                      ^
 *     main.cl:2:2: note: included from here
 */
#include "compiler/source/position.h"

#include <stdio.h>

enum {
    MAX_WARNINGS = 200,
    MAX_SHOWN_MACROS = 8,
    SHOWN_BYTES = 100 /* of a line, on each side of the caret */
};

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static void add_heading(clc_text *log, const clc_position *position, const char *severity) {
    size_t column = 1;
    for (const char *at = position->line_start; at < position->at; at++)
        column += !continues_character(*at);
    clc_text_format(log, "%s:%u:%zu: %s: ", position->file, position->line, column, severity);
}

static void add_excerpt(clc_text *log, const clc_position *position) {
    const bool is_cut = position->at - position->line_start > SHOWN_BYTES;
    const char *start = is_cut ? position->at - SHOWN_BYTES : position->line_start;
    while (start < position->at && (continues_character(*start) || strchr(" \t", *start)))
        start++;
    const char *end = position->at;
    while (*end && *end != '\n' && (end - position->at < SHOWN_BYTES || continues_character(*end)))
        end++;
    clc_text_add(log, is_cut ? "\n... " : "\n    ");
    for (const char *at = start; at < end; at++)
        clc_text_append(log, (unsigned char)*at < ' ' ? " " : at, 1);
    clc_text_add(log, *end && *end != '\n' ? " ...\n    " : "\n    ");
    for (const char *at = start; at < position->at; at++)
        clc_text_add(log, continues_character(*at) ? "" : " ");
    clc_text_add(log, "^\n");
}

/* From the outside in. Of a long chain, the innermost macros say the most. */
static void add_macros(clc_reader *reader, clc_place place, size_t room) {
    clc_expansion_step step;
    if (!room || !clc_unexpand(reader, place, &step))
        return;
    add_macros(reader, step.called_at, room - 1);
    const clc_position position = clc_locate(reader, step.defined_at);
    if (strcmp(position.file, CLC_BUILT_IN_FILE) == 0)
        return;
    add_heading(&reader->log, &position, "note");
    clc_text_format(&reader->log, "in the macro '%.100s'", step.macro);
    add_excerpt(&reader->log, &position);
}

static void report(clc_reader *reader, clc_place place, const char *severity, const char *message) {
    clc_text *log = &reader->log;
    clc_position position = clc_locate(reader, place);
    add_heading(log, &position, severity);
    clc_text_add(log, message);
    add_excerpt(log, &position);
    add_macros(reader, place, MAX_SHOWN_MACROS);
    while (position.included_at) {
        position = clc_locate(reader, position.included_at);
        add_heading(log, &position, "note");
        clc_text_add(log, "included from here\n");
    }
}

typedef struct {
    char text[1024];
} message;

CLC_PRINTF(1, 0) static message compose(const char *format, va_list args) {
    char whole[sizeof(message) + 4];
    (void)vsnprintf(whole, sizeof whole, format, args);
    message result;
    clc_copy_cut(result.text, sizeof result.text, whole);
    return result;
}

void clc_reader_fail(clc_reader *reader, clc_place place, clcuda_status status, const char *format,
                     ...) {
    if (reader->is_probing && status == CLCUDA_ERROR_BUILD)
        clc_reader_leave(reader, status);
    va_list args;
    va_start(args, format);
    const message error = compose(format, args);
    va_end(args);
    const size_t start = reader->log.length;
    report(reader, place, "error", error.text);
    reader->error_count++;
    const int length = (int)(reader->log.length - start) - 1;
    clc_reader_leave(reader, reader->log.failed
                                 ? CLC_NO_MEMORY()
                                 : CLC_FAIL(status, "%.*s", length, reader->log.data + start));
}

void clc_reader_remark(clc_reader *reader, clc_place place, clc_remark kind, const char *format,
                       ...) {
    if (reader->is_probing ||
        (kind != CLC_NOTE && (reader->is_quiet || ++reader->warning_count > MAX_WARNINGS)))
        return;
    reader->has_warned |= kind == CLC_WARNING;
    va_list args;
    va_start(args, format);
    const message remark = compose(format, args);
    va_end(args);
    report(reader, place, kind == CLC_NOTE ? "note" : "warning", remark.text);
}
