#include "compiler/cxx.h"

#include <stdlib.h>

/* Whether `name` is being declared or tested, by its neighbours. */
static bool is_declared(const clc_token *earlier, const clc_token *before, const clc_token *after) {
    static const char lead_to_a_use[] =
        "return else do case sizeof new and or not if elif const volatile typedef static extern "
        "inline constexpr typename __shared__ __device__ __constant__";
    if (clc_is(before, "defined") || (clc_is(before, "(") && clc_is(earlier, "defined")))
        return true;
    if (clc_is(after, "="))
        return true;
    if (clc_is(earlier, "#"))
        return clc_has_word("define undef ifdef ifndef", clc_spelled(before));
    return clc_kind(before) == CLC_TOKEN_NAME && !clc_is(earlier, "define") &&
           clc_kind(after) == CLC_TOKEN_PUNCTUATOR &&
           clc_has_word("; ( , [ { )", clc_spelled(after)) &&
           !clc_has_word(lead_to_a_use, clc_spelled(before));
}

/* A spelling's `keyword` has a bit for each list that it is in. */
static void note(clc_reader *reader, clc_unit *unit, clc_spelling *name, clc_mention mention) {
    if (name->keyword & mention)
        return;
    name->keyword |= (unsigned char)mention;
    clc_strings *list = mention == CLC_USED ? &unit->outline.used : &unit->outline.declared;
    clc_reader_check(
        reader, clc_strings_add(&unit->arena, list, clc_arena_string(&unit->arena, name->text)));
}

void clc_outline_cxx(clc_reader *reader, const clc_file *file, clc_unit *unit) {
    clc_lexer lexer = clc_start_cxx_lexer(reader, file);
    clc_token token = clc_lex(&lexer);
    clc_token earlier = {.spelling = clc_intern(reader, CLC_TOKEN_PUNCTUATOR, ";", 1)};
    for (clc_token before = earlier; clc_kind(&token) != CLC_TOKEN_END;) {
        const clc_token after = clc_lex(&lexer);
        if (clc_kind(&token) == CLC_TOKEN_NAME)
            note(reader, unit, token.spelling,
                 is_declared(&earlier, &before, &after) ? CLC_DECLARED : CLC_USED);
        earlier = before;
        before = token;
        token = after;
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort(clc_strings *names) {
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
}

void clc_finish_outline(clc_outline *outline) {
    sort(&outline->used);
    sort(&outline->declared);
}

typedef struct {
    const char *text;
    size_t length;
} piece;

static int compare_piece(const void *key, const void *item) {
    const piece *wanted = key;
    const char *name = *(const char *const *)item;
    const int order = strncmp(wanted->text, name, wanted->length);
    return order ? order : -(name[wanted->length] != '\0');
}

static bool holds(const clc_strings *names, piece name) {
    return names->count &&
           bsearch(&name, names->items, names->count, sizeof *names->items, compare_piece);
}

clc_mention clc_outline_mention(const clc_outline *outline, const char *name, size_t length) {
    if (holds(&outline->declared, (piece){name, length}))
        return CLC_DECLARED;
    return holds(&outline->used, (piece){name, length}) ? CLC_USED : CLC_NOT_MENTIONED;
}
