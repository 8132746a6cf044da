/* Which operands each operator takes. */
#include "compiler/parse/parser.h"

static _Noreturn void refuse_operands(clt_tree *tree, const char *sign, const clt_node *left,
                                      const clt_node *right) {
    CLT_FAIL(tree, "'%s' does not apply to %s and %s", sign, clt_show(tree, left->type),
             clt_show(tree, right->type));
}

clt_node *clt_apply_prefix(clt_parser *parser, char sign, clt_node *value) {
    clt_tree *tree = parser->tree;
    if (sign == '&') {
        if (!value->is_lvalue || value->kind == CLT_SWIZZLE)
            CLT_FAIL(tree, "this %s has no address", clt_show(tree, value->type));
        return value->type->kind == CLT_VOID ? value->operands[0] : clt_address(tree, value);
    }
    value = clt_value_of(parser, value);
    const clt_type *type = value->type;
    const clt_kind lane = clt_lane(type);
    const bool fits =
        sign == '*'   ? lane == CLT_POINTER && (type->of->kind != CLT_VOID || !parser->cxx)
        : sign == '~' ? clt_is_integer(lane)
                      : clt_is_arithmetic(lane) || (sign == '!' && lane == CLT_POINTER);
    if (!fits)
        CLT_FAIL(tree, "'%c' does not apply to %s", sign, clt_show(tree, type));
    switch (sign) {
    case '*': return clt_dereference(tree, value);
    case '+': return type->kind < CLT_INT ? clt_convert(tree, value, clt_basic(CLT_INT)) : value;
    case '-': return clt_unary(tree, CLT_NEGATE, value);
    case '~': return clt_unary(tree, CLT_COMPLEMENT, value);
    default: return clt_unary(tree, CLT_NOT, value);
    }
}

/* ---- Binary ---- */

static bool fits_vector(const clt_type *given, const clt_type *vector, bool is_count) {
    if (given->kind == CLT_VECTOR)
        return is_count ? given->count == vector->count : clt_same_type(given, vector);
    return clt_is_integer(given->kind) ||
           (clt_is_floating(given->kind) && clt_is_floating(clt_lane(vector)));
}

static bool fits_pointers(clt_tree *tree, clt_operator op, const clt_type *left,
                          const clt_type *right) {
    const bool both = left->kind == right->kind;
    const clt_type *pointer = left->kind == CLT_POINTER ? left : right;
    if (!both && !clt_is_integer((pointer == left ? right : left)->kind))
        return false;
    if (clt_gives_truth(op))
        return true;
    /* As in GNU C, arithmetic on a pointer to void counts bytes. */
    if (pointer->of->kind != CLT_VOID)
        clt_size(tree, pointer->of);
    if (op == CLT_ADD)
        return !both;
    return op == CLT_SUBTRACT && pointer == left && (!both || clt_same_type(left->of, right->of));
}

static bool fits_binary(clt_tree *tree, clt_operator op, const clt_type *left,
                        const clt_type *right) {
    const bool needs_integers = op == CLT_REMAINDER || (op >= CLT_SHIFT_LEFT && op <= CLT_BIT_OR);
    if (needs_integers && (!clt_is_integer(clt_lane(left)) || !clt_is_integer(clt_lane(right))))
        return false;
    if (left->kind == CLT_VECTOR || right->kind == CLT_VECTOR) {
        const clt_type *vector = left->kind == CLT_VECTOR ? left : right;
        return fits_vector(left, vector, false) && fits_vector(right, vector, clt_is_shift(op));
    }
    if (left->kind == CLT_POINTER || right->kind == CLT_POINTER)
        return fits_pointers(tree, op, left, right);
    return clt_is_arithmetic(left->kind) && clt_is_arithmetic(right->kind);
}

clt_node *clt_apply_binary(clt_parser *parser, clt_operator op, clt_node *left, clt_node *right) {
    left = clt_value_of(parser, left);
    right = clt_value_of(parser, right);
    if ((op == CLT_AND || op == CLT_OR) && left->type->kind != CLT_VECTOR &&
        right->type->kind != CLT_VECTOR) {
        left = clt_condition(parser, left);
        right = clt_condition(parser, right);
    } else if (!fits_binary(parser->tree, op, left->type, right->type)) {
        refuse_operands(parser->tree, clt_operator_text(op), left, right);
    }
    return clt_binary(parser->tree, op, left, right);
}

/* ---- ?: ---- */

static bool is_null(const clt_node *pointer) {
    return pointer->kind == CLT_CONVERT && pointer->type->of->kind == CLT_VOID &&
           pointer->operands[0]->kind == CLT_INTEGER && !pointer->operands[0]->integer;
}

static const clt_type *common_pointer(clt_tree *tree, const clt_type *yes, const clt_type *no) {
    const clt_type *pointee = (no->of->kind == CLT_VOID ? no : yes)->of;
    unsigned added =
        (clt_qualifiers(yes->of) | clt_qualifiers(no->of)) & (CLT_CONST | CLT_VOLATILE);
    if (tree->has_generic_space && clt_space_of(yes) != clt_space_of(no)) {
        pointee = clt_without(tree, pointee, CLT_SPACES | CLT_SAID_PRIVATE);
        added |= CLT_GENERIC;
    }
    return clt_pointer(tree, clt_qualify(tree, pointee, added));
}

static const clt_type *choice_type(clt_tree *tree, const clt_node *first, const clt_node *second) {
    const clt_type *yes = first->type;
    const clt_type *no = second->type;
    if (clt_is_arithmetic(yes->kind) && clt_is_arithmetic(no->kind))
        return clt_basic(clt_common_kind(yes->kind, no->kind));
    if (yes->kind == CLT_POINTER && no->kind == CLT_POINTER)
        return is_null(first) ? no : is_null(second) ? yes : common_pointer(tree, yes, no);
    return clt_is_arithmetic(yes->kind) || no->kind == CLT_VOID ? no : yes;
}

/* Scalars are not promoted if they fit the test's lanes as they are. No vector has bools. */
static clt_kind chosen_lane(clt_kind test, clt_kind yes, clt_kind no) {
    const clt_kind higher = yes > no ? yes : no;
    if (higher == CLT_BOOL)
        return test;
    return yes == no || clt_scalar_size(higher) == clt_scalar_size(test) ? higher
                                                                         : clt_common_kind(yes, no);
}

static clt_node *as_chosen(clt_parser *parser, clt_node *value, const clt_type *type) {
    if (type->kind == CLT_VOID)
        return clt_convert(parser->tree, value, type);
    return clt_coerce(parser, clt_as_number(parser->tree, value), type, "'?:'");
}

clt_node *clt_apply_choice(clt_parser *parser, clt_node *test, clt_node *yes, clt_node *no) {
    clt_tree *tree = parser->tree;
    test = clt_value_of(parser, test);
    yes = clt_value_of(parser, yes);
    no = clt_value_of(parser, no);
    const clt_type *type = choice_type(tree, yes, no);
    if (test->type->kind != CLT_VECTOR) {
        test = clt_condition(parser, test);
    } else if (!clt_is_integer(clt_lane(test->type)) || !clt_is_arithmetic(clt_lane(type)) ||
               (type->kind == CLT_VECTOR && type->count != test->type->count)) {
        refuse_operands(tree, "?:", test, yes);
    } else if (type->kind != CLT_VECTOR) {
        type = clt_vector(tree, chosen_lane(clt_lane(test->type), yes->type->kind, no->type->kind),
                          test->type->count);
    }
    yes = as_chosen(parser, yes, type);
    return clt_choose(tree, test, yes, as_chosen(parser, no, type));
}

/* ---- Assignment ---- */

void clt_require_writable(clt_parser *parser, const clt_node *target) {
    clt_tree *tree = parser->tree;
    const clt_type *type = target->type;
    if (!target->is_lvalue || type->kind == CLT_ARRAY || type->kind == CLT_VOID)
        CLT_FAIL(tree, "this %s cannot be assigned to", clt_show(tree, type));
    if (type->qualifiers & (CLT_CONST | CLT_CONSTANT))
        CLT_FAIL(tree, "this %s is constant, and cannot be assigned to", clt_show(tree, type));
    if (type->qualifiers & CLT_ATOMIC)
        CLT_FAIL(tree, "an atomic object is written with atomic_store and its kin");
    unsigned seen = 0;
    for (size_t i = 0; target->kind == CLT_SWIZZLE && i < type->count; i++) {
        const unsigned lane = 1U << clt_lane_number(target->lanes, i);
        if (seen & lane)
            CLT_FAIL(tree, "a component is assigned to twice");
        seen |= lane;
    }
    parser->effect_count++;
}

clt_node *clt_apply_assignment(clt_parser *parser, clt_node *target, clt_node *value) {
    clt_require_writable(parser, target);
    return clt_assign(parser->tree, target,
                      clt_coerce(parser, value, target->type, "an assignment"));
}

clt_node *clt_apply_update(clt_parser *parser, clt_node_kind kind, clt_operator op,
                           clt_node *target, clt_node *value) {
    clt_require_writable(parser, target);
    const clt_type *type = clt_unqualify(parser->tree, target->type);
    /* The plain operation makes the checks, and converts the value. It must not be folded. */
    clt_node *old = CLT_NODE(parser->tree, CLT_LOAD, clt_value_of(parser, target)->type, target);
    clt_node *trial = clt_apply_binary(parser, op, old, value);
    if (!clt_converts(trial, type) ||
        (trial->type->kind == CLT_POINTER) != (type->kind == CLT_POINTER))
        refuse_operands(parser->tree, CLT_FORMAT(parser->tree, "%s=", clt_operator_text(op)),
                        target, value);
    clt_node *update = CLT_NODE(parser->tree, kind, type, target, trial->operands[1]);
    update->op = op;
    return update;
}

clt_node *clt_apply_step(clt_parser *parser, clt_node_kind kind, const clc_token *sign,
                         clt_node *target) {
    return clt_apply_update(parser, kind, clc_is(sign, "++") ? CLT_ADD : CLT_SUBTRACT, target,
                            clt_integer(clt_blame(parser, sign), CLT_INT, 1));
}
