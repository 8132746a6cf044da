/* What every stage of reading source shares: memory, interned spellings, and the way out on an
 * error. Stages run under clc_reader_run, so they neither check allocations nor return errors. */
#ifndef CLC_READER_H
#define CLC_READER_H

#include "base/text.h"
#include "compiler/source/source_limits.h"

#include <setjmp.h>
#include <string.h>

typedef enum clc_token_kind {
    CLC_TOKEN_END,
    CLC_TOKEN_NEWLINE,
    CLC_TOKEN_NAME,
    CLC_TOKEN_NUMBER,
    CLC_TOKEN_CHARACTER,
    CLC_TOKEN_STRING,
    CLC_TOKEN_PUNCTUATOR,
    CLC_TOKEN_OTHER
} clc_token_kind;

/* One per distinct spelling, so names compare by pointer and carry their meanings. */
typedef struct clc_spelling {
    const char *text;
    uint32_t length;
    clc_token_kind kind;
    struct clc_spelling *next;
    struct clc_macro *macro;
    struct clc_saved_macro *saved; /* by #pragma push_macro */
    bool assumed_undefined; /* a conditional asked for it, and only a driver could define it */
    bool names_file;
    struct clc_header *header; /* if it is a key of finder.c */

    /* For the stages after the preprocessor. */
    unsigned char keyword;
    void *meaning;
} clc_spelling;

enum { CLC_AFTER_SPACE = 1, CLC_NEVER_EXPAND = 2 };

/* position.h explains. 0 is nowhere. */
typedef uint32_t clc_place;

#define CLC_BUILT_IN_FILE "<built in>"

typedef struct clc_token {
    clc_spelling *spelling;
    clc_place place;
    unsigned flags;
} clc_token;

typedef struct clc_tokens {
    clc_token *items;
    size_t count;
} clc_tokens;

typedef struct clc_reader {
    clc_arena arena;
    clc_spelling **buckets;
    size_t bucket_count, spelling_count;
    size_t file_name_count;
    struct {
        struct clc_span *items;
        size_t count;
    } spans;
    clc_place last_place;
    clc_text scratch; /* for one spelling at a time */
    size_t tokens_made, spelled_bytes;
    unsigned nesting;
    bool lexes_cxx; /* the default of each new lexer */
    jmp_buf *escape;
    clcuda_status status;

    clc_text log;
    unsigned error_count, warning_count;
    bool is_quiet;         /* warnings are dropped */
    bool is_probing;       /* so are errors in the source, though they still leave the stage */
    bool has_warned;       /* with CLC_WARNING */
    bool met_redefinition; /* that was an error */
} clc_reader;              /* starts as all zeros */

/* Returns the status that `stage` left with. A stage may run another inside it. */
clcuda_status clc_reader_run(clc_reader *reader, void (*stage)(void *), void *state);
/* Runs a part of a stage that can go on after an error in the source. False if there was one. */
bool clc_reader_attempt(clc_reader *reader, void (*part)(void *), void *state);
void clc_reader_free(clc_reader *reader);

/* Leaves the stage with a status whose fault is already described. */
_Noreturn void clc_reader_leave(clc_reader *reader, clcuda_status status);
/* Likewise, if it is a failure. */
void clc_reader_check(clc_reader *reader, clcuda_status status);

/* Logs an error, makes it the pending fault, and leaves the stage. */
_Noreturn void clc_reader_fail(clc_reader *reader, clc_place place, clcuda_status status,
                               const char *format, ...) CLC_PRINTF(4, 5);
/* `at` points to anything that has a `place`. */
#define CLC_SYNTAX_ERROR(reader, at, ...)                                                          \
    clc_reader_fail(reader, (at)->place, CLCUDA_ERROR_BUILD, __VA_ARGS__)

typedef enum clc_remark {
    CLC_WARNING,
    CLC_ADVICE, /* a warning of source that works here but may not elsewhere; -Werror lets it by */
    CLC_NOTE    /* on the error before it */
} clc_remark;

void clc_reader_remark(clc_reader *reader, clc_place place, clc_remark kind, const char *format,
                       ...) CLC_PRINTF(4, 5);

/* Brackets any recursion that the source controls. */
void clc_reader_descend(clc_reader *reader, clc_place place);
static inline void clc_reader_ascend(clc_reader *reader) {
    reader->nesting--;
}

/* Passes on the result of an allocation, or leaves the stage if it failed. */
void *clc_reader_need(clc_reader *reader, void *memory) CLC_NEVER_NULL;
#define CLC_NEW_ARRAY(reader, type, count)                                                         \
    ((type *)clc_reader_need(reader, clc_arena_alloc(&(reader)->arena, (count) * sizeof(type))))
#define CLC_NEW(reader, type) CLC_NEW_ARRAY(reader, type, 1)
#define CLC_FORMAT(reader, ...)                                                                    \
    ((const char *)clc_reader_need(reader, clc_arena_format(&(reader)->arena, __VA_ARGS__)))
/* Appends to any struct with `items` and `count`. `item` must not touch the list. */
#define CLC_PUSH(reader, list, item)                                                               \
    do {                                                                                           \
        (list).items =                                                                             \
            clc_reader_need(reader, clc_arena_grow(&(reader)->arena, (list).items, (list).count,   \
                                                   sizeof(list).items[0]));                        \
        (list).items[(list).count] = (item);                                                       \
        (list).count++;                                                                            \
    } while (0)

clc_spelling *clc_intern(clc_reader *reader, clc_token_kind kind, const char *text, size_t length);
/* The one copy of a file's name. A name that #line gives at `place` counts against a limit. */
const char *clc_reader_file(clc_reader *reader, clc_place place, const char *name);
/* Undefines every macro, for the next translation unit. */
void clc_reader_forget_macros(clc_reader *reader);
/* Counts work that the source has caused against its limits. */
void clc_reader_charge(clc_reader *reader, clc_place place, size_t tokens, size_t bytes);
/* Appends, and charges for the token. */
void clc_tokens_add(clc_reader *reader, clc_tokens *list, clc_token token);

static inline clc_token_kind clc_kind(const clc_token *token) {
    return token->spelling->kind;
}

static inline const char *clc_spelled(const clc_token *token) {
    return token->spelling->text;
}

static inline bool clc_is(const clc_token *token, const char *text) {
    return token->spelling->text[0] == text[0] && strcmp(token->spelling->text, text) == 0;
}

#endif
