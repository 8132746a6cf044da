/* Finds `__global__` declarations in C++ that has not been preprocessed. The compiler alone knows
 * which kernels exist and what their types mean, so a miss here costs only time and names. */
#include "compiler/cxx.h"

typedef struct scope {
    const struct scope *outer;
    const char *space; /* the full name of the namespace, or "" */
    bool is_global;    /* at most extern "C" is around it */
    bool is_c;
} scope;

typedef struct {
    clc_lexer lexer;
    clc_unit *unit;
    int conditionals; /* open #if directives */
    bool at_line_start;
    const scope *scope;
} scanner;

/* The next token outside directives. */
static clc_token next(scanner *s) {
    for (;;) {
        const clc_token token = clc_lex(&s->lexer);
        if (s->at_line_start && clc_is(&token, "#")) {
            const clc_tokens line = clc_lex_line(&s->lexer);
            if (line.count)
                s->conditionals +=
                    clc_starts_with(clc_spelled(line.items), "if") - clc_is(line.items, "endif");
            continue;
        }
        s->at_line_start = clc_kind(&token) == CLC_TOKEN_NEWLINE;
        if (!s->at_line_start)
            return token;
    }
}

/* Called after "(". Returns what lies before the matching ")". */
static clc_tokens read_parenthesised(scanner *s) {
    clc_tokens inside = {0};
    for (int depth = 1;;) {
        const clc_token token = next(s);
        depth += clc_is(&token, "(") - clc_is(&token, ")");
        if (!depth || clc_kind(&token) == CLC_TOKEN_END)
            return inside;
        clc_tokens_add(s->lexer.reader, &inside, token);
    }
}

static clcuda_parameter read_parameter(clc_reader *reader, const clc_token *tokens, size_t count) {
    static const char type_words[] = "char short int long float double signed unsigned const";
    size_t end = 0;
    while (end < count && !clc_is(&tokens[end], "=") && !clc_is(&tokens[end], "["))
        end++;
    clcuda_parameter parameter = {.name = ""};
    if (end > 1 && clc_kind(&tokens[end - 1]) == CLC_TOKEN_NAME &&
        !clc_has_word(type_words, clc_spelled(&tokens[end - 1])) && !clc_is(&tokens[end - 2], "::"))
        parameter.name = clc_spelled(&tokens[--end]);
    clc_text type = {0};
    for (size_t i = 0; i < end; i++) {
        const bool gap = (tokens[i].flags & CLC_AFTER_SPACE) || clc_is(&tokens[i], "*");
        if (!clc_starts_with(clc_spelled(&tokens[i]), "__restrict"))
            clc_text_format(&type, "%s%s", type.length && gap ? " " : "", clc_spelled(&tokens[i]));
    }
    parameter.type = clc_reader_need(reader, clc_text_finish(&type, &reader->arena));
    return parameter;
}

static void declare(scanner *s, const char *name, const clc_tokens *list) {
    clc_reader *reader = s->lexer.reader;
    struct {
        clcuda_parameter *items;
        size_t count;
    } parameters = {0};
    int depth = 0;
    for (size_t i = 0, start = 0; list->count && i <= list->count; i++) {
        const clc_token *token = &list->items[i];
        if (i < list->count && (depth || !clc_is(token, ","))) {
            depth += clc_is(token, "(") + clc_is(token, "<") - clc_is(token, ")") -
                     clc_is(token, ">") - 2 * clc_is(token, ">>");
            continue;
        }
        const clcuda_parameter parameter = read_parameter(reader, &list->items[start], i - start);
        CLC_PUSH(reader, parameters, parameter);
        start = i + 1;
    }
    const clc_kernel_info info = {
        .signature = {.name = name,
                      .parameters = parameters.items,
                      .parameter_count = parameters.count},
        .symbol = name,
    };
    clc_reader_check(reader, clc_kernel_list_add(&s->unit->arena, &s->unit->declared, &info));
}

static void keep(scanner *s, clc_strings *list, const char *name) {
    clc_arena *arena = &s->unit->arena;
    clc_reader_check(s->lexer.reader, clc_strings_add(arena, list, clc_arena_string(arena, name)));
}

static const char *name_inside(scanner *s, const char *space, const char *name) {
    return *space ? CLC_FORMAT(s->lexer.reader, "%s::%s", space, name) : name;
}

static void enter(scanner *s, const char *space, bool is_linkage, bool is_c) {
    scope *inner = CLC_NEW(s->lexer.reader, scope);
    *inner = (scope){s->scope, space, is_linkage && s->scope->is_global, is_c || s->scope->is_c};
    s->scope = inner;
}

/* Called after "namespace", which may also start an alias or be part of a using directive. */
static void read_namespace(scanner *s) {
    enum { LONGEST_NAME = 1024 };
    const char *space = s->scope->space;
    clc_token token = next(s);
    for (; clc_kind(&token) == CLC_TOKEN_NAME || clc_is(&token, "::"); token = next(s))
        if (clc_kind(&token) == CLC_TOKEN_NAME && strlen(space) < LONGEST_NAME)
            space = name_inside(s, space, clc_spelled(&token));
    if (!clc_is(&token, "{"))
        return;
    if (space != s->scope->space)
        keep(s, &s->unit->outline.namespaces, space);
    enter(s, space, false, false);
}

/* Called after "__global__". The name is what precedes the last parentheses before the body;
 * earlier ones belong to attributes. */
static void read_declaration(scanner *s, bool likely, bool is_c) {
    const char *name = NULL;
    const char *previous = "";
    clc_tokens parameters = {0};
    clc_token token = next(s);
    for (; clc_kind(&token) != CLC_TOKEN_END && !clc_is(&token, "{") && !clc_is(&token, ";");
         token = next(s)) {
        if (clc_is(&token, "(")) {
            const clc_tokens inside = read_parenthesised(s);
            if (*previous && !clc_starts_with(previous, "__")) {
                name = previous;
                parameters = inside;
            }
        }
        previous = clc_kind(&token) == CLC_TOKEN_NAME ? clc_spelled(&token) : "";
    }
    if (!clc_is(&token, "{"))
        return;
    if (name)
        declare(s, name, &parameters);
    if (name && likely)
        keep(s, &s->unit->likely, name);
    if (name && is_c && *s->scope->space)
        keep(s, &s->unit->outline.c_kernels, name_inside(s, s->scope->space, name));
    enter(s, s->scope->space, false, false);
}

void clc_scan_cxx_kernels(clc_reader *reader, const clc_file *file, bool is_main, clc_unit *unit) {
    static const scope global = {.space = "", .is_global = true};
    scanner s = {clc_start_cxx_lexer(reader, file), unit, 0, true, &global};
    bool is_template = false;
    bool is_c = false; /* this declaration says so */
    bool after_string = false;
    for (clc_token token = next(&s); clc_kind(&token) != CLC_TOKEN_END; token = next(&s)) {
        const bool is_kernel = clc_is(&token, "__global__");
        if (is_kernel)
            read_declaration(&s, is_main && !is_template && s.scope->is_global && !s.conditionals,
                             is_c || s.scope->is_c);
        else if (clc_is(&token, "namespace"))
            read_namespace(&s);
        else if (clc_is(&token, "{"))
            enter(&s, s.scope->space, after_string, is_c);
        else if (clc_is(&token, "}") && s.scope->outer)
            s.scope = s.scope->outer;
        const bool ends = is_kernel || clc_is(&token, "}") || clc_is(&token, ";");
        is_template = !ends && (is_template || clc_is(&token, "template"));
        is_c = !ends && (is_c || clc_is(&token, "\"C\""));
        after_string = clc_kind(&token) == CLC_TOKEN_STRING;
    }
}
