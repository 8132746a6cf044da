#include "core/checked_build.h"

#include "core/build.h"

#include <string.h>

clcuda_status clc_asks_for_checks(const clc_sources *sources, bool *asks) {
    clc_arena arena = {0};
    clc_options options;
    const clcuda_status status = clc_options_parse(&arena, &sources->options, true, &options);
    clc_arena_free(&arena);
    *asks = sources->checking == CLC_CHECK_ALWAYS || (options.flags & CLC_BUILD_CHECKED);
    return status == CLCUDA_ERROR_OUT_OF_HOST_MEMORY ? status : CLCUDA_OK;
}

void clc_explain_refusal(const clcuda_program *program, const char *lead, clc_text *why) {
    const char *error = clc_first_error(clc_text_string(&program->log));
    const char *line = error ? error : clc_pending_fault()->message;
    clc_text_format(why, "%s: %.*s", lead, (int)strcspn(line, "\n"), line);
}

void clc_warn_of_no_checks(clcuda_program *program, const char *why) {
    clc_text warning = {0};
    clc_text_add(&warning, "warning: the program '");
    clc_name_program(program, &warning);
    clc_text_format(&warning, "' runs without checks: %s\n", why);
    const char *text = warning.failed ? "warning: a program runs without checks\n" : warning.data;
    clc_text_add(&program->log, text);
    (void)fprintf(stderr, "clcuda: %s", text);
    clc_text_free(&warning);
}
