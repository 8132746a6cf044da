#include "compiler/source/macro.h"

#include "compiler/source/lexer.h"
#include "compiler/source/position.h"

typedef enum { OBJECT, FUNCTION, FILE_NAME, LINE_NUMBER, COUNTER } macro_kind;

typedef struct clc_macro {
    macro_kind kind;
    bool variadic;
    bool expanding; /* its replacement is being read, so its name stays a name */
    clc_tokens parameters, body;
} macro;

typedef struct clc_saved_macro {
    macro *definition; /* NULL: it had none */
    struct clc_saved_macro *earlier;
} saved_macro;

/* Tokens to be read before the file's. An isolated list ends in CLC_TOKEN_END. */
typedef struct clc_expansion {
    struct clc_expansion *below;
    clc_tokens tokens;
    size_t next;
    macro *owner;
    bool isolated;
} expansion;

typedef struct {
    clc_tokens raw, expanded;
    bool is_expanded;
} argument;

typedef struct {
    argument *items;
    size_t count;
} arguments;

static clc_token respell(clc_reader *reader, clc_token token, clc_token_kind kind,
                         const char *text) {
    token.spelling = clc_intern(reader, kind, text, strlen(text));
    token.flags &= CLC_AFTER_SPACE;
    return token;
}

void clc_expander_start(clc_expander *expander) {
    static const char *const names[] = {"__FILE__", "__LINE__", "__COUNTER__"};
    for (size_t i = 0; i < CLC_COUNT(names); i++) {
        macro *m = CLC_NEW(expander->reader, macro);
        m->kind = (macro_kind)(FILE_NAME + i);
        clc_intern(expander->reader, CLC_TOKEN_NAME, names[i], strlen(names[i]))->macro = m;
    }
}

/* ---- Definition ---- */

static size_t parameter_index(const macro *m, const clc_token *token) {
    size_t i = 0;
    while (i < m->parameters.count && m->parameters.items[i].spelling != token->spelling)
        i++;
    return i;
}

static bool is_parameter(const macro *m, const clc_token *token) {
    return parameter_index(m, token) < m->parameters.count;
}

/* Returns the index of the first token after the closing parenthesis. */
static size_t read_parameters(clc_reader *reader, const clc_tokens *line, macro *m) {
    size_t i = 2;
    if (i < line->count && clc_is(&line->items[i], ")"))
        return i + 1;
    while (i < line->count && m->parameters.count < CLC_MAX_NESTING) {
        clc_token name = line->items[i];
        if (clc_kind(&name) == CLC_TOKEN_NAME)
            i++;
        else if (clc_is(&name, "..."))
            name = respell(reader, name, CLC_TOKEN_NAME, "__VA_ARGS__");
        else
            break;
        m->variadic = i < line->count && clc_is(&line->items[i], "...");
        i += m->variadic;
        clc_tokens_add(reader, &m->parameters, name);
        if (i < line->count && clc_is(&line->items[i], ")"))
            return i + 1;
        if (m->variadic || i == line->count || !clc_is(&line->items[i++], ","))
            break;
    }
    CLC_SYNTAX_ERROR(reader, line->items, "macro '%s' needs a list of at most %d parameter names",
                     clc_spelled(line->items), CLC_MAX_NESTING);
}

void clc_macro_define(clc_reader *reader, const clc_token *directive, const clc_tokens *line) {
    if (!line->count || clc_kind(line->items) != CLC_TOKEN_NAME || clc_is(line->items, "defined"))
        CLC_SYNTAX_ERROR(reader, directive, "#define needs a macro name");
    macro *m = CLC_NEW(reader, macro);
    size_t first = 1;
    if (line->count > 1 && clc_is(&line->items[1], "(") &&
        !(line->items[1].flags & CLC_AFTER_SPACE)) {
        m->kind = FUNCTION;
        first = read_parameters(reader, line, m);
    }
    m->body = (clc_tokens){line->items + first, line->count - first};
    for (size_t i = 0; i < m->body.count; i++) {
        const clc_token *token = &m->body.items[i];
        const bool last = i + 1 == m->body.count;
        if (clc_is(token, "##") && (i == 0 || last))
            CLC_SYNTAX_ERROR(reader, token, "'##' cannot start or end a macro");
        if (m->kind == FUNCTION && clc_is(token, "#") && (last || !is_parameter(m, token + 1)))
            CLC_SYNTAX_ERROR(reader, token, "'#' needs a macro parameter after it");
    }
    line->items[0].spelling->macro = m;
}

void clc_macro_save(clc_reader *reader, clc_spelling *name) {
    saved_macro *saved = CLC_NEW(reader, saved_macro);
    *saved = (saved_macro){name->macro, name->saved};
    name->saved = saved;
}

void clc_macro_restore(clc_spelling *name) {
    if (!name->saved)
        return;
    name->macro = name->saved->definition;
    name->saved = name->saved->earlier;
}

/* ---- The stack of pending tokens ---- */

static void push(clc_expander *e, clc_tokens tokens, macro *owner, bool isolated) {
    expansion *top = e->spare ? e->spare : CLC_NEW(e->reader, expansion);
    e->spare = top->below;
    *top = (expansion){e->top, tokens, 0, owner, isolated};
    e->top = top;
    if (owner)
        owner->expanding = true;
}

static void pop(clc_expander *e) {
    expansion *top = e->top;
    if (top->owner)
        top->owner->expanding = false;
    e->top = top->below;
    top->below = e->spare;
    e->spare = top;
}

static clc_token next_unexpanded(clc_expander *e) {
    while (e->top && e->top->next == e->top->tokens.count) {
        if (e->top->isolated)
            return respell(e->reader, (clc_token){0}, CLC_TOKEN_END, "");
        pop(e);
    }
    clc_token token = e->top ? e->top->tokens.items[e->top->next++] : e->read(e->source);
    if (token.spelling->macro && token.spelling->macro->expanding)
        token.flags |= CLC_NEVER_EXPAND;
    return token;
}

static void put_back(clc_expander *e, clc_token token) {
    if (clc_kind(&token) == CLC_TOKEN_END)
        return;
    clc_tokens one = {0};
    clc_tokens_add(e->reader, &one, token);
    push(e, one, NULL, false);
}

/* ---- Replacement ---- */

static arguments read_arguments(clc_expander *e, const clc_token *name, const macro *m) {
    clc_reader *reader = e->reader;
    const size_t wanted = m->parameters.count;
    arguments list = {0};
    CLC_PUSH(reader, list, (argument){0});
    for (size_t depth = 0;;) {
        const clc_token token = next_unexpanded(e);
        if (clc_kind(&token) == CLC_TOKEN_END)
            CLC_SYNTAX_ERROR(reader, name, "the call of macro '%s' never ends", clc_spelled(name));
        if (!depth && clc_is(&token, ")"))
            break;
        depth += clc_is(&token, "(");
        depth -= clc_is(&token, ")");
        if (depth || !clc_is(&token, ",") || (m->variadic && list.count == wanted))
            clc_tokens_add(reader, &list.items[list.count - 1].raw, token);
        else if (list.count <= CLC_MAX_NESTING)
            CLC_PUSH(reader, list, (argument){0});
    }
    if (m->variadic && list.count + 1 == wanted)
        CLC_PUSH(reader, list, (argument){0});
    if (list.count != wanted && (wanted || list.count > 1 || list.items[0].raw.count))
        CLC_SYNTAX_ERROR(reader, name, "macro '%s' takes %zu arguments, not %zu", clc_spelled(name),
                         wanted, list.count);
    return list;
}

static void add_escaped(clc_text *text, const char *string) {
    for (; *string; string++) {
        if (*string == '"' || *string == '\\' || *string == '\n')
            clc_text_add(text, "\\");
        clc_text_append(text, *string == '\n' ? "n" : string, 1);
    }
}

static clc_text *start_spelling(clc_reader *reader, const char *first) {
    reader->scratch.length = 0;
    clc_text_add(&reader->scratch, first);
    return &reader->scratch;
}

/* What the scratch text spells must be exactly one token. */
static clc_token finish_spelling(clc_reader *reader, clc_token model, const char *last) {
    clc_text *text = &reader->scratch;
    clc_text_add(text, last);
    clc_reader_need(reader, text->failed ? NULL : text->data);
    clc_reader_charge(reader, model.place, 1, text->length);
    const char *spelled = clc_intern(reader, CLC_TOKEN_OTHER, text->data, text->length)->text;
    clc_lexer lexer = clc_lexer_at(reader, spelled, model.place);
    clc_token token = clc_lex(&lexer);
    if (*lexer.at || clc_kind(&token) == CLC_TOKEN_END)
        CLC_SYNTAX_ERROR(reader, &model, "'##' or '#' makes '%s', which is not one token", spelled);
    token.flags = model.flags & CLC_AFTER_SPACE;
    return token;
}

static clc_token quote(clc_reader *reader, clc_token model, const clc_tokens *tokens) {
    clc_text *text = start_spelling(reader, "\"");
    for (size_t i = 0; i < tokens->count; i++) {
        const clc_token *token = &tokens->items[i];
        if (i && (token->flags & CLC_AFTER_SPACE))
            clc_text_add(text, " ");
        if (clc_kind(token) == CLC_TOKEN_OTHER)
            clc_text_add(text, clc_spelled(token));
        else
            add_escaped(text, clc_spelled(token));
    }
    return finish_spelling(reader, model, "\"");
}

static clc_token builtin_value(clc_expander *e, clc_token name, macro_kind kind) {
    clc_reader *reader = e->reader;
    if (kind != FILE_NAME) {
        clc_text_format(start_spelling(reader, ""), "%u",
                        kind == COUNTER ? e->counter++ : clc_locate(reader, name.place).line);
        return finish_spelling(reader, name, "");
    }
    add_escaped(start_spelling(reader, "\""), clc_locate(reader, name.place).file);
    return finish_spelling(reader, name, "\"");
}

static clc_tokens argument_tokens(clc_expander *e, argument *given, bool raw) {
    if (!raw && !given->is_expanded) {
        given->expanded = clc_expand_all(e, &given->raw, false);
        given->is_expanded = true;
    }
    return raw ? given->raw : given->expanded;
}

/* Appends `piece`, whose first token takes the spacing of `model` or is pasted to the last one. */
static void append(clc_reader *reader, clc_tokens *out, const clc_tokens *piece, clc_token model,
                   bool paste) {
    for (size_t i = 0; i < piece->count; i++) {
        clc_token token = piece->items[i];
        if (i == 0 && paste) {
            clc_token *last = &out->items[out->count - 1];
            start_spelling(reader, clc_spelled(last));
            *last = finish_spelling(reader, *last, clc_spelled(&token));
            continue;
        }
        if (i == 0)
            token.flags = (token.flags & CLC_NEVER_EXPAND) | (model.flags & CLC_AFTER_SPACE);
        clc_tokens_add(reader, out, token);
    }
}

static clc_tokens substitute(clc_expander *e, const clc_token *name, const macro *m,
                             const arguments *given) {
    clc_tokens out = {0};
    const clc_place first = clc_place_expansion(e->reader, name, &m->body);
    size_t operand_start = 0; /* where the left operand of a "##" would begin in `out` */
    const clc_token *end = m->body.items + m->body.count;
    for (const clc_token *at = m->body.items; at < end; at++) {
        const bool pasted = clc_is(at, "##");
        at += pasted;
        clc_token one = {at->spelling, first + (clc_place)(at - m->body.items),
                         at == m->body.items ? name->flags : at->flags};
        clc_tokens piece = {&one, 1};
        const size_t index = parameter_index(m, at);
        if (given->count && clc_is(at, "#")) {
            one = quote(e->reader, one, &given->items[parameter_index(m, ++at)].raw);
        } else if (index < given->count && m->parameters.count) {
            const bool raw = pasted || (at + 1 < end && clc_is(at + 1, "##"));
            piece = argument_tokens(e, &given->items[index], raw);
        }
        if (!pasted)
            operand_start = out.count;
        bool paste = out.count > operand_start;
        if (paste && m->variadic && index + 1 == m->parameters.count &&
            clc_is(&out.items[out.count - 1], ",")) { /* GNU C: ", ## __VA_ARGS__" */
            out.count -= !piece.count;
            paste = false;
        }
        append(e->reader, &out, &piece, one, paste);
    }
    return out;
}

clc_token clc_expand_next(clc_expander *e) {
    for (;;) {
        const clc_token name = next_unexpanded(e);
        macro *m = name.spelling->macro;
        if (!m || (name.flags & CLC_NEVER_EXPAND))
            return name;
        if (m->kind >= FILE_NAME)
            return builtin_value(e, name, m->kind);
        arguments given = {0};
        if (m->kind == FUNCTION) {
            const clc_token next = next_unexpanded(e);
            if (!clc_is(&next, "(")) {
                put_back(e, next);
                return name;
            }
            given = read_arguments(e, &name, m);
        }
        clc_reader_charge(e->reader, name.place, 1 + m->body.count / 2,
                          0); /* even if it yields nothing */
        push(e, substitute(e, &name, m, &given), m, false);
    }
}

clc_tokens clc_expand_all(clc_expander *e, const clc_tokens *tokens, bool condition) {
    clc_tokens out = {0};
    if (!tokens->count)
        return out;
    clc_reader_descend(e->reader, tokens->items->place);
    push(e, *tokens, NULL, true);
    for (bool protect = false;;) {
        const clc_token token = protect ? next_unexpanded(e) : clc_expand_next(e);
        if (clc_kind(&token) == CLC_TOKEN_END)
            break;
        protect = condition && clc_is(&token, protect ? "(" : "defined");
        clc_tokens_add(e->reader, &out, token);
    }
    pop(e);
    clc_reader_ascend(e->reader);
    return out;
}
