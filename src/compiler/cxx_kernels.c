/* Finds `__global__` declarations in C++ that has not been preprocessed. The compiler alone knows
 * which kernels exist and what their types mean, so a miss here costs only time and names. */
#include "compiler/cxx.h"
#include "compiler/source/lexer.h"

typedef struct {
    clc_lexer lexer;
    clc_unit *unit;
    int conditionals; /* open #if directives */
    bool at_line_start;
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

/* Called after "__global__". The name is what precedes the last parentheses before the body;
 * earlier ones belong to attributes. Returns whether a body follows. */
static bool read_declaration(scanner *s, bool likely) {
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
    const bool has_body = clc_is(&token, "{");
    if (!name || !has_body)
        return has_body;
    declare(s, name, &parameters);
    if (likely)
        clc_reader_check(s->lexer.reader, clc_strings_add(&s->unit->arena, &s->unit->likely,
                                                          clc_arena_string(&s->unit->arena, name)));
    return true;
}

void clc_scan_cxx_kernels(clc_reader *reader, const clc_file *file, bool is_main, clc_unit *unit) {
    scanner s = {clc_lexer_start(reader, file->name, file->text), unit, 0, true};
    s.lexer.cxx = true;
    size_t scopes = 0; /* open braces, but for those of extern "C" */
    bool is_template = false;
    bool after_string = false;
    for (clc_token token = next(&s); clc_kind(&token) != CLC_TOKEN_END; token = next(&s)) {
        if (clc_is(&token, "__global__")) {
            scopes += read_declaration(&s, is_main && !is_template && !scopes && !s.conditionals);
            is_template = false;
        } else if (clc_is(&token, "{")) {
            scopes += !after_string;
        } else if (clc_is(&token, "}") || clc_is(&token, ";")) {
            scopes -= scopes && clc_is(&token, "}");
            is_template = false;
        }
        is_template |= clc_is(&token, "template");
        after_string = clc_kind(&token) == CLC_TOKEN_STRING;
    }
}
