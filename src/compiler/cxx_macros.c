/* Lists the names that an "#include MACRO" may give. Only the compiler knows which lines are live,
 * so each definition of each macro that takes part is tried, and so is having none. */
#include "compiler/cxx.h"
#include "compiler/source/macro.h"
#include "compiler/source/preprocessor.h"

enum { MOST_COMBINATIONS = 4096, MOST_MACROS = 64 };

/* The `meaning` of a macro's spelling. */
typedef struct {
    clc_spelling *name;
    clc_tokens *items; /* what follows each "#define" */
    size_t count;
} definitions;

typedef struct {
    clc_reader *reader;
    clc_cxx_macros *macros;
    const clc_computed_include *directive;
    clc_includes *found;
    definitions *involved[MOST_MACROS];
    size_t involved_count;
    size_t combination;
    bool pastes, is_known;
} search;

static void note_definition(clc_reader *reader, clc_cxx_macros *macros, clc_tokens line) {
    clc_spelling *name = line.items->spelling;
    definitions *list = name->meaning;
    if (!list) {
        name->meaning = list = CLC_NEW(reader, definitions);
        list->name = name;
        CLC_PUSH(reader, macros->names, name);
    }
    CLC_PUSH(reader, *list, line);
}

void clc_note_cxx_macros(clc_reader *reader, const clc_file *file, clc_cxx_macros *macros) {
    clc_lexer lexer = clc_start_cxx_lexer(reader, file);
    bool at_line_start = true;
    for (clc_token token = clc_lex(&lexer); clc_kind(&token) != CLC_TOKEN_END;
         token = clc_lex(&lexer)) {
        if (!at_line_start || !clc_is(&token, "#")) {
            at_line_start = clc_kind(&token) == CLC_TOKEN_NEWLINE;
            continue;
        }
        const clc_tokens line = clc_lex_line(&lexer);
        if (line.count < 2 || clc_kind(&line.items[1]) != CLC_TOKEN_NAME)
            continue;
        const clc_tokens rest = {line.items + 1, line.count - 1};
        if (clc_is(line.items, "define"))
            note_definition(reader, macros, rest);
        else if (clc_is(line.items, "include"))
            CLC_PUSH(reader, macros->includes, ((clc_computed_include){file->name, rest}));
    }
}

/* ---- The macros that take part ---- */

static bool has_parameters(const clc_tokens *line) {
    return line->count > 1 && clc_is(&line->items[1], "(") &&
           !(line->items[1].flags & CLC_AFTER_SPACE);
}

static bool is_parameter(const clc_tokens *line, const clc_token *token) {
    for (size_t i = 2; has_parameters(line) && i < line->count && !clc_is(&line->items[i], ")");
         i++)
        if (line->items[i].spelling == token->spelling)
            return true;
    return clc_is(token, "__VA_ARGS__");
}

static void involve(search *s, definitions *macro) {
    for (size_t i = 0; i < s->involved_count; i++)
        if (s->involved[i] == macro)
            return;
    s->is_known &= s->involved_count < MOST_MACROS;
    if (s->is_known)
        s->involved[s->involved_count++] = macro;
}

static bool may_be_predefined(const char *name) {
    return clc_starts_with(name, "__") || clc_starts_with(name, "CUDA") ||
           clc_starts_with(name, "HIP");
}

static void follow(search *s, const clc_token *token) {
    s->pastes |= clc_is(token, "##");
    if (clc_kind(token) != CLC_TOKEN_NAME)
        return;
    if (token->spelling->meaning)
        involve(s, token->spelling->meaning);
    else if (may_be_predefined(clc_spelled(token)))
        s->is_known = false;
    for (size_t i = 0; s->pastes && i < s->macros->names.count; i++) /* it may start a name */
        if (clc_starts_with(s->macros->names.items[i]->text, clc_spelled(token)))
            involve(s, s->macros->names.items[i]->meaning);
}

static void follow_all(search *s) {
    for (size_t i = 0; i < s->directive->tokens.count; i++)
        follow(s, &s->directive->tokens.items[i]);
    for (size_t m = 0; m < s->involved_count; m++)
        for (size_t d = 0; d < s->involved[m]->count; d++) {
            const clc_tokens *line = &s->involved[m]->items[d];
            for (size_t i = 1; s->is_known && i < line->count; i++)
                if (!is_parameter(line, &line->items[i]))
                    follow(s, &line->items[i]);
        }
}

/* ---- Their combinations ---- */

/* The one past its definitions is to have none, which would leave a call in no header's name. */
static size_t choices_of(const definitions *macro) {
    return macro->count + !has_parameters(macro->items);
}

static void try_combination(void *state) {
    search *s = state;
    size_t rest = s->combination;
    for (size_t i = 0; i < s->involved_count; i++) {
        const definitions *macro = s->involved[i];
        const size_t choice = rest % choices_of(macro);
        rest /= choices_of(macro);
        macro->name->macro = NULL;
        if (choice < macro->count)
            clc_macro_define(s->reader, macro->items[choice].items, &macro->items[choice]);
    }
    const clc_tokens *tokens = &s->directive->tokens;
    const clc_tokens expanded = clc_expand_all(&(clc_expander){.reader = s->reader}, tokens, false);
    clc_lexer lexer =
        clc_lexer_at(s->reader, clc_join_tokens(s->reader, &expanded), tokens->items->place);
    clc_include include = {.includer = s->directive->includer, .where = *tokens->items};
    include.name = clc_lex_header_name(&lexer, &include.quoted);
    if (include.name)
        CLC_PUSH(s->reader, *s->found, include);
}

static bool try_all(search *s) {
    follow_all(s);
    if (s->pastes) /* for the names that came before the "##" */
        follow_all(s);
    size_t combinations = 1;
    for (size_t i = 0; i < s->involved_count && combinations <= MOST_COMBINATIONS; i++)
        combinations *= choices_of(s->involved[i]);
    s->macros->combinations_tried += combinations;
    s->is_known &= s->macros->combinations_tried <= MOST_COMBINATIONS;
    /* One that is an error here would be one for the compiler too. */
    for (; s->is_known && s->combination < combinations; s->combination++)
        (void)clc_reader_attempt(s->reader, try_combination, s);
    for (size_t i = 0; i < s->involved_count; i++)
        s->involved[i]->name->macro = NULL;
    return s->is_known;
}

bool clc_list_computed_includes(clc_reader *reader, clc_cxx_macros *macros, clc_includes *found) {
    bool is_known = true;
    reader->is_probing = true;
    for (size_t i = 0; is_known && i < macros->includes.count; i++) {
        search s = {reader, macros, &macros->includes.items[i], found, .is_known = true};
        is_known = try_all(&s);
    }
    reader->is_probing = false;
    return is_known;
}
