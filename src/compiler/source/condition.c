#include "compiler/source/condition.h"

#include "compiler/source/arithmetic.h"
#include "compiler/source/literal.h"

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} number;

typedef struct {
    clc_reader *reader;
    const clc_token *directive, *at, *end;
} cursor;

/* `live` is false in an operand that is not evaluated, where dividing by zero is no error. */
static number conditional(cursor *c, bool live);

static bool accept(cursor *c, const char *text) {
    const bool found = c->at < c->end && clc_is(c->at, text);
    c->at += found;
    return found;
}

static void expect(cursor *c, const char *text) {
    if (!accept(c, text))
        CLC_SYNTAX_ERROR(c->reader, c->directive, "expected '%s' in the condition", text);
}

static number operand(cursor *c, bool live) {
    if (c->at == c->end)
        CLC_SYNTAX_ERROR(c->reader, c->directive, "expected a value in the condition");
    const clc_token *token = c->at++;
    number value = {0};
    clc_reader_descend(c->reader, token->place);
    if (clc_is(token, "(")) {
        value = conditional(c, live);
        expect(c, ")");
    } else if (clc_is(token, "!")) {
        value.bits = !operand(c, live).bits;
    } else if (clc_has_word("+ - ~", clc_spelled(token))) {
        value = operand(c, live);
        if (!clc_is(token, "+"))
            value.bits = ~value.bits + clc_is(token, "-");
    } else if (clc_kind(token) == CLC_TOKEN_NUMBER) {
        const clc_integer_literal literal = clc_read_integer(c->reader, token);
        value = (number){literal.value, literal.is_unsigned || literal.value > INT64_MAX};
    } else if (clc_kind(token) == CLC_TOKEN_CHARACTER) {
        value.bits = (uint64_t)(int64_t)clc_read_character(c->reader, token);
    } else if (clc_kind(token) == CLC_TOKEN_NAME) {
        value.bits = clc_is(token, "true");
    } else {
        CLC_SYNTAX_ERROR(c->reader, token, "unexpected '%s' in the condition", clc_spelled(token));
    }
    clc_reader_ascend(c->reader);
    return value;
}

static number binary(cursor *c, int least, bool live) {
    number left = operand(c, live);
    while (c->at < c->end && clc_precedence(c->at) >= least) {
        const clc_token *op = c->at++;
        const bool decided = left.bits ? clc_is(op, "||") : clc_is(op, "&&");
        const number right = binary(c, clc_precedence(op) + 1, live && !decided);
        if (!clc_is(op, "<<") && !clc_is(op, ">>"))
            left.is_unsigned |= right.is_unsigned;
        if (!clc_calculate(clc_spelled(op), left.bits, right.bits, left.is_unsigned, &left.bits) &&
            live)
            CLC_SYNTAX_ERROR(c->reader, op, "division by zero in the condition");
        left.is_unsigned &= !clc_yields_truth(clc_spelled(op));
    }
    return left;
}

static number conditional(cursor *c, bool live) {
    const number test = binary(c, 1, live);
    if (!accept(c, "?"))
        return test;
    clc_reader_descend(c->reader, c->directive->place);
    const number yes = conditional(c, live && test.bits);
    expect(c, ":");
    const number no = conditional(c, live && !test.bits);
    clc_reader_ascend(c->reader);
    return (number){test.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
}

bool clc_evaluate_condition(clc_reader *reader, const clc_token *directive,
                            const clc_tokens *line) {
    if (!line->count)
        CLC_SYNTAX_ERROR(reader, directive, "#%s has no condition", clc_spelled(directive));
    cursor c = {reader, directive, line->items, line->items + line->count};
    const number value = conditional(&c, true);
    if (c.at != c.end)
        CLC_SYNTAX_ERROR(reader, c.at, "unexpected '%s' in the condition", clc_spelled(c.at));
    return value.bits != 0;
}
