/* __builtin_add_overflow and its kin. Their result is exact before it is stored, whatever the three
 * types are, so it is worked out in two words. Compilers drop what narrow types do not need. */
#include "compiler/parse/call.h"

/* A number of 128 bits in two's complement. Both are variables of type ulong. */
typedef struct {
    clt_node *low, *high;
} wide;

typedef struct {
    clt_parser *parser;
    clt_nodes steps;
} working;

/* Gives a variable that holds the value from here on. */
static clt_node *keep(working *work, clt_node *value) {
    clt_tree *tree = work->parser->tree;
    clt_node *kept = clt_new_temporary(tree, value->type)->node;
    clt_node *step = clt_assign(tree, kept, value);
    CLC_PUSH(tree->reader, work->steps, step);
    return kept;
}

static clt_node *apply(const working *work, clt_operator op, clt_node *left, clt_node *right) {
    return clt_apply_binary(work->parser, op, left, right);
}

static wide widen(working *work, clt_node *value) {
    clt_tree *tree = work->parser->tree;
    const clt_type *word = clt_basic(CLT_ULONG);
    clt_node *low = keep(work, clt_convert(tree, value, word));
    clt_node *sign =
        clt_is_unsigned(value->type->kind)
            ? clt_integer(tree, CLT_LONG, 0)
            : apply(work, CLT_SHIFT_RIGHT, clt_cast(work->parser, low, clt_basic(CLT_LONG)),
                    clt_integer(tree, CLT_INT, 63));
    return (wide){low, keep(work, clt_convert(tree, sign, word))};
}

static clt_node *high_product(const working *work, wide left, wide right) {
    clt_parser *parser = work->parser;
    clt_node *factors[] = {clt_load(parser->tree, left.low), clt_load(parser->tree, right.low)};
    clc_spelling *name =
        clc_intern(parser->tree->reader, CLC_TOKEN_NAME, "mul_hi", strlen("mul_hi"));
    clt_node *high = clt_call_builtin(&(clt_request){parser, name, .arguments = {factors, 2}});
    high = apply(work, CLT_SUBTRACT, high, apply(work, CLT_BIT_AND, left.high, right.low));
    return apply(work, CLT_SUBTRACT, high, apply(work, CLT_BIT_AND, right.high, left.low));
}

static wide exact_result(working *work, clt_operator op, wide left, wide right) {
    clt_node *low = keep(work, apply(work, op, left.low, right.low));
    if (op == CLT_MULTIPLY)
        return (wide){low, keep(work, high_product(work, left, right))};
    clt_node *carry = apply(work, op == CLT_ADD ? CLT_LESS : CLT_GREATER, low, left.low);
    return (wide){low, keep(work, apply(work, op, apply(work, op, left.high, right.high), carry))};
}

/* The type that a name such as __builtin_uaddl_overflow fixes; NULL for the three generic ones. */
static const clt_type *named_type(const char *word) {
    if (word[3] == '_')
        return NULL;
    return clt_basic(clt_integer_like(word[4] == 'l' ? CLT_LONG : CLT_INT, *word == 'u'));
}

static bool takes(const clt_type *fixed, const clt_type *target) {
    return target->kind == CLT_POINTER && clt_is_integer(target->of->kind) &&
           target->of->kind != CLT_BOOL && (!fixed || fixed->kind == target->of->kind);
}

clt_node *clt_read_overflow(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const char *name = clc_spelled(parser->last - 1);
    const clt_type *fixed = named_type(name + strlen("__builtin_"));
    clt_node *arguments[3];
    for (size_t i = 0; i < CLC_COUNT(arguments); i++) {
        if (i)
            clt_expect(parser, ",");
        arguments[i] = clt_value_of(parser, clt_read_assignment(parser));
        if (fixed && i < 2)
            arguments[i] = clt_coerce(parser, arguments[i], fixed, name);
    }
    if (!clt_is_integer(arguments[0]->type->kind) || !clt_is_integer(arguments[1]->type->kind) ||
        !takes(fixed, arguments[2]->type) || !tree->function)
        CLT_FAIL(tree, "%s takes two integers and a pointer to %s, in a function", name,
                 fixed ? clt_show(tree, fixed) : "a third");

    working work = {.parser = parser};
    const wide left = widen(&work, arguments[0]);
    const wide right = widen(&work, arguments[1]);
    const clt_operator op = strstr(name, "add")   ? CLT_ADD
                            : strstr(name, "sub") ? CLT_SUBTRACT
                                                  : CLT_MULTIPLY;
    const wide exact = exact_result(&work, op, left, right);
    clt_node *result =
        keep(&work, clt_cast(parser, exact.low, clt_basic(arguments[2]->type->of->kind)));
    clt_node *store =
        clt_apply_assignment(parser, clt_apply_prefix(parser, '*', arguments[2]), result);
    CLC_PUSH(tree->reader, work.steps, store);
    const wide stored = widen(&work, clt_load(tree, result));
    clt_node *differs = apply(&work, CLT_BIT_OR, apply(&work, CLT_BIT_XOR, stored.low, exact.low),
                              apply(&work, CLT_BIT_XOR, stored.high, exact.high));
    clt_node *verdict = clt_convert(tree, differs, clt_basic(CLT_BOOL));
    CLC_PUSH(tree->reader, work.steps, verdict);
    return clt_new_node(tree, CLT_COMMA, verdict->type, work.steps.items, work.steps.count);
}
