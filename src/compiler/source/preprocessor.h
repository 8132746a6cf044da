/* What preprocess.c, include.c and conditional.c share. */
#ifndef CLC_PREPROCESSOR_H
#define CLC_PREPROCESSOR_H

#include "compiler/source/lexer.h"
#include "compiler/source/macro.h"
#include "compiler/source/preprocess.h"

typedef struct clc_open_file {
    clc_file file;
    clc_header *header; /* NULL if no #include opened it */
    clc_lexer lexer;
    const char *unspliced; /* the text from here on is not yet in job->spliced; NULL: never is */
    size_t outer_conditionals;
    bool at_line_start;
    /* The file has an include guard while it is one branch of a test that `guard` is undefined. */
    clc_spelling *guard;
    size_t outer_pieces; /* tokens, directives and branches outside its conditionals */
    bool trusts_guard;   /* the guard is reserved, and was taken for no macro of a driver's */
    bool is_certain;     /* a driver reads it here too */
} clc_open_file;

typedef struct clc_conditional {
    clc_token directive;
    bool active, taken, seen_else;
    bool is_certain; /* a driver takes the same branch of it, and of those around it */
} clc_conditional;

typedef struct clc_preprocessor {
    clc_reader *reader;
    const clc_preprocess_job *job;
    clc_preprocessed *result;
    clc_expander expander;
    clc_open_file files[CLC_MAX_INCLUDE_DEPTH + 1];
    size_t file_count, included_bytes;
    clc_conditional conditionals[CLC_MAX_NESTING];
    size_t conditional_count;
    size_t assumptions; /* that names which a driver may define are undefined */
    bool main_said_once;
    clc_tokens directive_line; /* while it is being obeyed */
} clc_preprocessor;

static inline clc_open_file *clc_current_file(clc_preprocessor *p) {
    return &p->files[p->file_count - 1];
}

static inline bool clc_is_active(const clc_preprocessor *p) {
    return !p->conditional_count || p->conditionals[p->conditional_count - 1].active;
}

static inline bool clc_is_certain(const clc_preprocessor *p) {
    return !p->conditional_count || p->conditionals[p->conditional_count - 1].is_certain;
}

/* ---- include.c. `start` is where a directive that has just been read began. ---- */

/* Copies the current file to the driver's text up to `stop`, and goes on from `resume`. */
void clc_splice_until(clc_preprocessor *p, const char *stop, const char *resume);
void clc_splice_position(clc_preprocessor *p);
void clc_enter_file(clc_preprocessor *p, clc_file file, clc_place directive, bool for_driver);
void clc_leave_file(clc_preprocessor *p);
void clc_include_file(clc_preprocessor *p, const clc_token *directive, const char *start);
void clc_include_once(clc_preprocessor *p, const char *start);
/* Called after "__has_include". Returns the number that takes its place. */
clc_token clc_test_include(clc_preprocessor *p, clc_token keyword);
/* For one that a macro gave, at `at` and before a '('. Turns it into the number, and returns where
 * its ')' is. */
size_t clc_test_expanded_include(clc_preprocessor *p, clc_tokens *terms, size_t at);
const char *clc_join_tokens(clc_reader *reader, const clc_tokens *tokens);

/* ---- conditional.c. These read the rest of the directive's line. ---- */

void clc_open_conditional(clc_preprocessor *p, const clc_token *directive);
void clc_continue_conditional(clc_preprocessor *p, const clc_token *directive);
/* `line` has just defined a macro. */
void clc_note_definition(clc_preprocessor *p, const clc_tokens *line);

#endif
