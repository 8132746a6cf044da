/* The grammar of expressions, from casts down to the comma. */
#include "compiler/parse/cxx.h"
#include "compiler/source/arithmetic.h"

static clt_node *read_operand(clt_parser *parser);

clt_node *clt_within_depth(clt_tree *tree, clt_node *node) {
    if (node->depth > CLC_MAX_EXPRESSION_DEPTH)
        clc_reader_fail(tree->reader, tree->place, CLCUDA_ERROR_LIMIT,
                        "an expression chains more operations than the limit of %d",
                        CLC_MAX_EXPRESSION_DEPTH);
    return node;
}

/* ---- Unary expressions and casts ---- */

static bool at_type_in_parentheses(clt_parser *parser) {
    return clt_at(parser, "(") && clt_starts_type(parser, parser->next + 1);
}

static const clt_type *read_type_in_parentheses(clt_parser *parser) {
    clt_expect(parser, "(");
    const clt_type *type = clt_read_type_name(parser);
    clt_expect(parser, ")");
    return type;
}

static clt_node *read_after_type(clt_parser *parser, const clt_type *type) {
    const clc_token *where = parser->last;
    if (clt_at(parser, "{"))
        return clt_read_postfix(parser, clt_compound_literal(parser, type));
    /* "(float4)((float)1, ...)" starts like a cast of a cast, but has two parentheses. */
    if (type->kind == CLT_VECTOR && clt_at(parser, "(") && !at_type_in_parentheses(parser) &&
        !clc_is(parser->next + 1, "{")) {
        clt_take(parser);
        return clt_read_postfix(
            parser, clt_vector_literal(parser, type, clt_read_arguments(parser), false));
    }
    clt_node *value = read_operand(parser);
    clt_blame(parser, where);
    return (parser->cxx ? clt_cxx_cast : clt_cast)(parser, value, type);
}

clt_node *clt_read_unevaluated(clt_parser *parser, clt_node *(*read)(clt_parser *parser)) {
    const bool was_unevaluated = parser->around.is_unevaluated;
    parser->around.is_unevaluated = true;
    clt_node *operand = read(parser);
    parser->around.is_unevaluated = was_unevaluated;
    return operand;
}

/* sizeof, vec_step and __alignof__. The operand is read, and dropped. */
static clt_node *read_measure(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clc_token *keyword = clt_take(parser);
    const clt_type *type = NULL;
    if (at_type_in_parentheses(parser)) {
        type = clt_referent(read_type_in_parentheses(parser));
        if (clt_at(parser, "{"))
            type = read_after_type(parser, type)->type;
    } else {
        const clt_node *operand = clt_read_unevaluated(parser, read_operand);
        type = operand->type;
        if (operand->kind == CLT_VARIABLE && operand->variable->alignment)
            type = clt_realign(tree, type, operand->variable->alignment);
    }
    if (clt_is_image(type)) /* OpenCL's sizes are powers of two, and to a program it is a handle */
        type = clt_basic(CLT_ULONG);
    if (clc_is(keyword, "vec_step"))
        return clt_integer(tree, CLT_INT, clt_lanes(type) == 3 ? 4 : clt_lanes(type));
    return clt_integer(tree, CLT_ULONG,
                       type->kind == CLT_VOID      ? 1
                       : clc_is(keyword, "sizeof") ? clt_size(tree, type)
                                                   : clt_alignment(tree, type));
}

static clt_node *read_unary(clt_parser *parser) {
    const clc_token *token = parser->next;
    const char *text = clc_spelled(token);
    if (clc_kind(token) != CLC_TOKEN_PUNCTUATOR) {
        if (clt_keyword_of(token) == CLT_MEASURE_KEYWORD)
            return read_measure(parser);
        if (clt_accept(parser, "__extension__"))
            return read_operand(parser);
    } else if (at_type_in_parentheses(parser)) {
        return read_after_type(parser, read_type_in_parentheses(parser));
    } else if (clt_accept(parser, "++") || clt_accept(parser, "--")) {
        return (parser->cxx ? clt_cxx_step : clt_apply_step)(parser, CLT_UPDATE, token,
                                                             read_operand(parser));
    } else if (!text[1] && strchr("&*+-~!", *text) && clt_take(parser)) {
        clt_node *value = read_operand(parser);
        clt_blame(parser, token);
        return (parser->cxx ? clt_cxx_prefix : clt_apply_prefix)(parser, *text, value);
    }
    return clt_read_postfix(parser, clt_read_primary(parser));
}

static clt_node *read_operand(clt_parser *parser) {
    clt_descend(parser);
    clt_node *value = read_unary(parser);
    clt_ascend(parser);
    return value;
}

/* ---- The rest, by precedence ---- */

/* The binary operator that the first `length` bytes of the token spell. */
static clt_operator operator_of(const clc_token *token, size_t length) {
    clt_operator op = CLT_MULTIPLY;
    for (; op < CLT_OR; op++) {
        const char *text = clt_operator_text(op);
        if (*text == *clc_spelled(token) && strlen(text) == length &&
            !memcmp(text, clc_spelled(token), length))
            break;
    }
    return op;
}

static int next_precedence(const clt_parser *parser) {
    const bool closes =
        parser->around.is_in_angles && (clt_at(parser, ">") || clt_at(parser, ">>"));
    return closes ? 0 : clc_precedence(parser->next);
}

static clt_node *read_binary(clt_parser *parser, int least) {
    clt_node *left = read_operand(parser);
    for (int level; (level = next_precedence(parser)) >= least;) {
        const clc_token *sign = clt_take(parser);
        clt_node *right = read_binary(parser, level + 1);
        clt_tree *tree = clt_blame(parser, sign);
        left = clt_within_depth(
            tree, (parser->cxx ? clt_cxx_binary : clt_apply_binary)(
                      parser, operator_of(sign, sign->spelling->length), left, right));
    }
    return left;
}

/* For "test ?: no". Returns what stands for the test's value the second time. */
static clt_node *keep_test(clt_parser *parser, clt_node **test) {
    clt_tree *tree = parser->tree;
    *test = clt_value_of(parser, *test);
    if (!tree->function || !(*test)->count)
        return clt_copy(tree, *test);
    clt_node *kept = clt_new_temporary(tree, (*test)->type)->node;
    if ((*test)->type->kind == CLT_VECTOR)
        CLT_FAIL(tree, "'?:' with no middle is not supported for vectors");
    clt_condition(parser, *test);
    *test = clt_assign(tree, kept, *test);
    return kept;
}

clt_node *clt_read_conditional(clt_parser *parser) {
    clt_node *test = read_binary(parser, 1);
    if (!clt_accept(parser, "?"))
        return test;
    const clc_token *sign = parser->last;
    clt_descend(parser);
    clt_node *yes = clt_at(parser, ":") ? keep_test(parser, &test) : clt_read_expression(parser);
    clt_expect(parser, ":");
    clt_node *no = (parser->cxx ? clt_read_assignment : clt_read_conditional)(parser);
    clt_ascend(parser);
    clt_blame(parser, sign);
    return (parser->cxx ? clt_cxx_choice : clt_apply_choice)(parser, test, yes, no);
}

clt_node *clt_read_assignment(clt_parser *parser) {
    if (parser->cxx && clt_at(parser, "{")) /* no operator can follow */
        return clt_read_braces(parser);
    clt_node *target = clt_read_conditional(parser);
    const clc_token *sign = parser->next;
    const size_t length = sign->spelling->length;
    if (clc_kind(sign) != CLC_TOKEN_PUNCTUATOR || clc_spelled(sign)[length - 1] != '=')
        return target;
    clt_take(parser);
    clt_descend(parser);
    clt_node *value = clt_read_assignment(parser);
    clt_ascend(parser);
    clt_blame(parser, sign);
    if (length == 1)
        return parser->cxx ? clt_right_to_left(parser, clt_cxx_assignment(parser, target, value))
                           : clt_apply_assignment(parser, target, value);
    const clt_operator op = operator_of(sign, length - 1);
    return parser->cxx ? clt_right_to_left(parser, clt_cxx_update(parser, op, target, value))
                       : clt_apply_update(parser, CLT_UPDATE, op, target, value);
}

clt_node *clt_read_expression(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const bool was_in_angles = parser->around.is_in_angles;
    parser->around.is_in_angles = false;
    clt_node *value = clt_read_assignment(parser);
    while (clt_accept(parser, ",")) {
        clt_node *left = clt_discard(parser, value);
        clt_node *right = clt_value_of(parser, clt_read_assignment(parser));
        value = clt_within_depth(tree, CLT_NODE(tree, CLT_COMMA, right->type, left, right));
    }
    parser->around.is_in_angles = was_in_angles;
    return value;
}

clt_node *clt_read_integer_constant(clt_parser *parser, const char *what) {
    const clc_token *start = parser->next;
    clt_node *value = clt_read_conditional(parser);
    value = parser->cxx ? clt_evaluate(parser, clt_as_scalar(parser, value))
                        : clt_fold(parser->tree, clt_value_of(parser, value));
    if (!value || value->kind != CLT_INTEGER)
        CLT_FAIL(clt_blame(parser, start), "%s must be an integer constant", what);
    return value;
}
