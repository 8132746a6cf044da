/* Operators in C++: an overloaded one if there is one, and else that of C. */
#include "compiler/parse/cxx.h"

static bool may_overload(const clt_node *operand) {
    return operand && (operand->type->record || clt_class_of(operand->type, CLT_ENUM_CLASS));
}

static bool is_exact(clt_fit fit) {
    return !fit.is_users && fit.rank == CLT_EXACT;
}

/* It is not if all that fits it is made from operands that C's operator could take. */
static bool is_meant(clt_parser *parser, const clt_choice *choice, const char *sign) {
    if (clc_has_word("== != < > <= >=", sign) && !choice->object->type->record &&
        clt_identical(choice->object->type, choice->arguments.items[0]->type))
        return is_exact(choice->fits[0]) && is_exact(choice->fits[1]);
    for (size_t i = 0; i <= choice->arguments.count; i++) {
        const clt_node *operand = i ? choice->arguments.items[i - 1] : choice->object;
        if (operand->type->record
                ? !choice->fits[i].is_users || !clt_scalar_conversion(parser, operand)
                : may_overload(operand) && is_exact(choice->fits[i]))
            return true;
    }
    return false;
}

/* NULL if there is none for these operands. `second` may be NULL. */
static clt_node *overloaded(clt_parser *parser, const char *sign, clt_node *first,
                            clt_node *second) {
    if (!may_overload(first) && !may_overload(second))
        return NULL;
    clc_spelling *name = clt_spell(parser, CLT_FORMAT(parser->tree, "operator%s", sign));
    clt_node *operands[] = {first, second};
    const clt_nodes all = {operands, second ? 2 : 1};
    const clt_class *class = clt_completed(first->type);
    clt_choice choice = {class ? clt_overloads_of(parser, class->scope, name) : (clt_routines){0},
                         .object = first, .arguments = {operands + 1, all.count - 1},
                         .is_operator = true, .leeway = CLT_IMPLICIT};
    if (!clc_has_word("= [] ->", sign))
        clt_add_free_operators(parser, name, all, &choice.candidates);
    clt_choose_overload(parser, &choice);
    if (!choice.best || !is_meant(parser, &choice, sign))
        return NULL;
    clt_routine *routine = clt_chosen(parser, &choice, name->text);
    if (routine->is_defaulted && routine->owner->is_trivial[CLT_COPY_ASSIGNMENT])
        return NULL;
    return routine->owner ? clt_call_routine(parser, routine, first, choice.arguments)
                          : clt_call_routine(parser, routine, NULL, all);
}

static bool is_long_long(const clt_type *type) {
    const clt_class *enumeration = clt_class_of(type, CLT_ENUM_CLASS);
    return type->kind >= CLT_LONG &&
           (enumeration ? enumeration->twin != NULL : clt_class_of(type, CLT_TWIN_CLASS) != NULL);
}

/* C's rules do not tell long long from long. */
static clt_node *with_twin(clt_parser *parser, clt_node *result, const clt_type *left,
                           const clt_type *right) {
    const clt_kind kind = result->type->kind;
    const bool is_twin =
        (kind == CLT_LONG || kind == CLT_ULONG) && (is_long_long(left) || is_long_long(right));
    return !clt_is_arithmetic(kind)
               ? result
               : clt_as_distinct(parser, result, is_twin ? clt_twin_type(kind) : clt_basic(kind));
}

static clt_node *as_target(clt_parser *parser, clt_node *node) {
    return clt_is_lvalue(node) ? clt_object_of(parser, node) : node;
}

/* ---- C++ leaves a shift by the whole width undefined, but kernels count on NVIDIA's answer, as in
 * "(1u << lanes) - 1". It shifts all bits out, where OpenCL's takes the count modulo the width.
 * ---- */

typedef struct {
    clt_node *start; /* keeps the count; NULL if the shift needs nothing */
    clt_node *count;
    clt_node *mask; /* for the result; or NULL */
} wide_shift;

static wide_shift plan_shift(clt_parser *parser, clt_operator op, const clt_type *shifted,
                             clt_node *count) {
    clt_tree *tree = parser->tree;
    if (!clt_is_shift(op) || !clt_is_integer(shifted->kind) || !clt_is_integer(count->type->kind))
        return (wide_shift){.count = count};
    const clt_type *type = clt_basic(clt_common_kind(shifted->kind, CLT_INT));
    clt_node *most = clt_integer(tree, CLT_UINT, 8 * clt_scalar_size(type->kind) - 1);
    if (count->kind == CLT_BINARY && count->op == CLT_BIT_AND &&
        count->operands[1]->kind == CLT_INTEGER && count->operands[1]->integer <= most->integer)
        return (wide_shift){.count = count};
    wide_shift plan = {.count = clt_convert(tree, count, most->type)};
    if (plan.count->kind == CLT_INTEGER && plan.count->integer <= most->integer)
        return plan;
    if (plan.count->kind != CLT_INTEGER)
        plan.start = clt_set_aside(parser, &plan.count);
    clt_node *fits = clt_binary(tree, CLT_AT_MOST, clt_copy(tree, plan.count), most);
    if (op == CLT_SHIFT_RIGHT && !clt_is_unsigned(type->kind))
        plan.count = clt_choose(tree, fits, plan.count, most);
    else
        plan.mask = clt_unary(tree, CLT_NEGATE, clt_convert(tree, fits, type));
    return plan;
}

/* ---- Each operator ---- */

clt_node *clt_cxx_prefix(clt_parser *parser, char sign, clt_node *value) {
    clt_node *call = overloaded(parser, (char[]){sign, '\0'}, value, NULL);
    if (call)
        return call;
    /* A function stands for its address, and that for the function. */
    const bool is_function = clt_class_of(value->type, CLT_CALLEE_CLASS) ||
                             clt_class_of(value->type, CLT_OVERLOADS_CLASS);
    if (is_function && sign == '&' && !clt_is_lvalue(value))
        return value;
    if (is_function && (sign == '*' || sign == '+'))
        return clt_as_copy(clt_value_of(parser, value));
    if (sign == '&')
        return clt_as_generic(parser, clt_apply_prefix(parser, sign, as_target(parser, value)));
    value = (sign == '!' ? clt_condition : clt_as_scalar)(parser, value);
    clt_node *result = clt_apply_prefix(parser, sign, value);
    return sign == '*' ? result : clt_as_copy(with_twin(parser, result, value->type, value->type));
}

clt_node *clt_cxx_binary(clt_parser *parser, clt_operator op, clt_node *left, clt_node *right) {
    clt_node *call = overloaded(parser, clt_operator_text(op), left, right);
    if (call)
        return call;
    const bool is_logical = op == CLT_AND || op == CLT_OR;
    left = (is_logical ? clt_condition : clt_as_scalar)(parser, left);
    right = (is_logical ? clt_condition : clt_as_scalar)(parser, right);
    clt_node *start = clt_is_shift(op) ? clt_set_aside_before(parser, &left, right) : NULL;
    const wide_shift plan = plan_shift(parser, op, left->type, right);
    clt_node *result = clt_apply_binary(parser, op, left, plan.count);
    if (plan.mask)
        result = clt_binary(parser->tree, CLT_BIT_AND, result, plan.mask);
    return with_twin(parser, clt_after(parser, start, clt_after(parser, plan.start, result)),
                     left->type, (clt_is_shift(op) ? left : right)->type);
}

/* A constant is otherwise read as a literal. */
static clt_node *read_arm(clt_parser *parser, clt_node *arm, bool stays_object) {
    clt_node *value = clt_value_of(parser, arm);
    return stays_object && !value->count
               ? CLT_NODE(parser->tree, CLT_LOAD, clt_decayed(parser, arm->type), arm)
               : value;
}

clt_node *clt_cxx_choice(clt_parser *parser, clt_node *test, clt_node *yes, clt_node *no) {
    test = clt_condition(parser, test);
    if (clt_class_of(yes->type, CLT_CALLEE_CLASS) && !clt_identical(yes->type, no->type))
        no = clt_coerce(parser, no, clt_decayed(parser, yes->type), "'?:'");
    else if (clt_class_of(no->type, CLT_CALLEE_CLASS) && !clt_identical(yes->type, no->type))
        yes = clt_coerce(parser, yes, clt_decayed(parser, no->type), "'?:'");
    if ((yes->type->record || no->type->record) && yes->type->record != no->type->record) {
        const clt_type *yes_type = clt_decayed(parser, yes->type);
        const clt_type *no_type = clt_decayed(parser, no->type);
        if (clt_is_lvalue(yes) && clt_is_lvalue(no) && clt_derives_from(no_type, yes_type))
            no = clt_base_of(parser, clt_object_of(parser, no), yes_type);
        else if (clt_is_lvalue(yes) && clt_is_lvalue(no) && clt_derives_from(yes_type, no_type))
            yes = clt_base_of(parser, clt_object_of(parser, yes), no_type);
        else if (clt_fits(parser, no, yes_type))
            no = clt_coerce(parser, no, yes_type, "'?:'");
        else
            yes = clt_coerce(parser, yes, no_type, "'?:'");
    }
    if (yes->type->record && !(clt_is_lvalue(yes) && clt_is_lvalue(no))) {
        const clt_type *type = clt_decayed(parser, yes->type);
        yes = clt_coerce(parser, yes, type, "'?:'");
        no = clt_coerce(parser, no, type, "'?:'");
    }
    const bool is_object = yes->is_lvalue && no->is_lvalue && clt_returns_reference(parser);
    yes = read_arm(parser, yes, is_object);
    no = read_arm(parser, no, is_object);
    if (clt_identical(yes->type, no->type))
        return clt_choose(parser->tree, test, yes, no);
    if (yes->type->kind == CLT_POINTER && no->type->kind == CLT_POINTER &&
        clt_derives_from(yes->type->of, no->type->of) && clt_fits(parser, yes, no->type))
        yes = clt_coerce(parser, yes, no->type, "'?:'");
    return with_twin(parser, clt_apply_choice(parser, test, yes, no), yes->type, no->type);
}

clt_node *clt_cxx_assignment(clt_parser *parser, clt_node *target, clt_node *value) {
    const clt_class *class = clt_completed(target->type);
    if (!class)
        return clt_apply_assignment(parser, as_target(parser, target), value);
    clt_size(parser->tree, target->type);
    clt_node *call = overloaded(parser, "=", target, value);
    if (call)
        return call;
    if (!class->is_trivial[CLT_COPY_ASSIGNMENT])
        CLT_FAIL(parser->tree, "no 'operator=' of this %s takes %s",
                 clt_show(parser->tree, target->type), clt_show(parser->tree, value->type));
    target = clt_object_of(parser, target);
    clt_require_writable(parser, target);
    /* No constructor copies it on the way. */
    value = clt_derives_from(value->type, class->type)
                ? clt_value_of(parser, clt_base_of(parser, value, class->type))
                : clt_coerce(parser, value, class->type, "an assignment");
    return class->is_empty ? clt_after(parser, value, target)
                           : clt_assign(parser->tree, target, value);
}

clt_node *clt_cxx_update(clt_parser *parser, clt_operator op, clt_node *target, clt_node *value) {
    const char *sign = may_overload(target) || may_overload(value)
                           ? CLT_FORMAT(parser->tree, "%s=", clt_operator_text(op))
                           : "";
    clt_node *call = overloaded(parser, sign, target, value);
    if (call)
        return call;
    const wide_shift plan = plan_shift(parser, op, target->type, clt_as_scalar(parser, value));
    clt_node *update =
        clt_apply_update(parser, CLT_UPDATE, op, as_target(parser, target), plan.count);
    if (plan.mask)
        update =
            clt_apply_update(parser, CLT_UPDATE, CLT_BIT_AND, as_target(parser, update), plan.mask);
    return clt_after(parser, plan.start, update);
}

clt_node *clt_cxx_step(clt_parser *parser, clt_node_kind kind, const clc_token *sign,
                       clt_node *target) {
    clt_tree *tree = clt_blame(parser, sign);
    clt_node *call = overloaded(parser, clc_spelled(sign), target,
                                kind == CLT_POST_UPDATE ? clt_integer(tree, CLT_INT, 0) : NULL);
    return call ? call : clt_apply_step(parser, kind, sign, as_target(parser, target));
}

clt_node *clt_cxx_subscript(clt_parser *parser, clt_node *base, clt_node *index) {
    clt_node *call = base->type->record ? overloaded(parser, "[]", base, index) : NULL;
    if (call)
        return call;
    /* An element of an array is in that array's own address space. */
    base =
        base->type->kind == CLT_ARRAY ? clt_load(parser->tree, base) : clt_as_scalar(parser, base);
    return clt_apply_subscript(parser, base, clt_as_scalar(parser, index));
}

clt_node *clt_cxx_arrow(clt_parser *parser, clt_node *value) {
    clt_node *call = value->type->record ? overloaded(parser, "->", value, NULL) : NULL;
    if (!call)
        return value;
    clt_descend(parser);
    value = clt_cxx_arrow(parser, call);
    clt_ascend(parser);
    return value;
}
