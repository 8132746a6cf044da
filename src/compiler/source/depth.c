/* An estimate, with no parsing: the operators and statements that are open at a token, in all the
 * brackets around it. An operator closes those that bind more tightly. */
#include "compiler/source/depth.h"

#include "base/size.h"
#include "compiler/source/arithmetic.h"

/* How tightly things bind. clc_precedence gives the levels between ASSIGNMENT and UNARY. */
enum { STATEMENT, COMMA, ASSIGNMENT, UNARY = ASSIGNMENT + 11, LEVELS };

enum {
    SHALLOW = 64,                       /* our compiler takes up to 4 KiB a level */
    LEAST_STACK = 8 << 20,              /* what compilers expect of a thread */
    STACK_PER_LEVEL = 16 << 10,         /* enough for every kind of chain in PoCL 3.1 */
    MOST_BRACKETS = 3 * CLC_MAX_NESTING /* clang has that limit for each kind of bracket */
};

typedef struct {
    size_t open[LEVELS];
    size_t commas; /* in braces they chain only if a ';' follows, and otherwise part a list */
    bool is_braced;
} bracket;

typedef struct {
    clc_reader *reader;
    const clc_tokens *tokens;
    bool enforce;
    struct {
        bracket *items;
        size_t count;
    } brackets;
    size_t innermost, depth, deepest;
} gauge;

static void close_from(gauge *g, int level) {
    for (size_t *open = g->brackets.items[g->innermost].open; level < LEVELS; level++) {
        g->depth -= open[level];
        open[level] = 0;
    }
}

static void open_at(gauge *g, int level) {
    close_from(g, level + 1);
    g->brackets.items[g->innermost].open[level]++;
    g->depth++;
}

static void end_statement(gauge *g, const clc_token *last) {
    const bool goes_on = last + 1 < g->tokens->items + g->tokens->count && clc_is(last + 1, "else");
    close_from(g, goes_on ? COMMA : STATEMENT);
}

static void enter_bracket(gauge *g, const clc_token *token) {
    open_at(g, UNARY);
    if (++g->innermost == g->brackets.count)
        CLC_PUSH(g->reader, g->brackets, (bracket){0});
    g->brackets.items[g->innermost] = (bracket){.is_braced = clc_is(token, "{")};
}

static void leave_bracket(gauge *g, const clc_token *token) {
    close_from(g, STATEMENT);
    g->innermost -= g->innermost > 0;
    if (clc_is(token, "}"))
        end_statement(g, token);
}

static bool is_step(const clc_token *token) {
    return clc_is(token, "++") || clc_is(token, "--");
}

static void count_punctuator(gauge *g, const clc_token *token, bool after_operand) {
    bracket *inner = &g->brackets.items[g->innermost];
    const char *text = clc_spelled(token);
    if (strchr("([{", *text)) {
        enter_bracket(g, token);
    } else if (strchr(")]}", *text)) {
        leave_bracket(g, token);
    } else if (*text == ';') {
        g->deepest = clc_larger(g->deepest, g->depth + inner->commas);
        inner->commas = 0;
        end_statement(g, token);
    } else if (*text == ',' && inner->is_braced) {
        close_from(g, COMMA);
        inner->commas++;
    } else if (*text == ',') {
        open_at(g, COMMA);
    } else if (after_operand && !strchr(".~", *text) && !clc_is(token, "->") && !is_step(token)) {
        open_at(g, ASSIGNMENT + clc_precedence(token));
    } else {
        open_at(g, UNARY);
    }
}

static void measure(void *state) {
    gauge *g = state;
    CLC_PUSH(g->reader, g->brackets, (bracket){0});
    bool after_operand = false;
    for (size_t i = 0; i < g->tokens->count; i++) {
        const clc_token *token = &g->tokens->items[i];
        const bool is_punctuator = clc_kind(token) == CLC_TOKEN_PUNCTUATOR;
        if (is_punctuator)
            count_punctuator(g, token, after_operand);
        else if (clc_is(token, "if") || clc_is(token, "for") || clc_is(token, "while") ||
                 clc_is(token, "do") || clc_is(token, "switch"))
            open_at(g, STATEMENT);
        else if (clc_is(token, "sizeof"))
            open_at(g, UNARY);
        after_operand = !is_punctuator || strchr(")]", *clc_spelled(token)) ||
                        (after_operand && is_step(token));
        g->deepest = clc_larger(g->deepest, g->depth);
        const bool too_nested = g->innermost > MOST_BRACKETS;
        if (!too_nested && g->deepest <= CLC_MAX_DRIVER_DEPTH)
            continue;
        if (!g->enforce)
            return;
        clc_reader_fail(g->reader, token->place, CLCUDA_ERROR_LIMIT,
                        too_nested ? "nesting is deeper than the limit of %d"
                                   : "operations and statements chain deeper than the limit of %d",
                        too_nested ? CLC_MAX_NESTING : CLC_MAX_DRIVER_DEPTH);
    }
}

clcuda_status clc_measure_stack(clc_reader *reader, const clc_tokens *tokens, bool enforce,
                                size_t *bytes) {
    gauge g = {.reader = reader, .tokens = tokens, .enforce = enforce};
    CLC_TRY(clc_reader_run(reader, measure, &g));
    const size_t levels =
        clc_smaller(g.deepest, enforce ? CLC_MAX_DRIVER_DEPTH : CLC_MAX_EXPRESSION_DEPTH);
    *bytes = levels <= SHALLOW ? 0 : LEAST_STACK + levels * STACK_PER_LEVEL;
    return CLCUDA_OK;
}
