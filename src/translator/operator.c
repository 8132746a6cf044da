/* The operators. C++ binds them as C does, and the source's own parentheses are kept, so results
 * need no more of them. */
#include "compiler/source/arithmetic.h"
#include "translator/translator.h"

static bool is_shift(const char *op) {
    return (op[0] == '<' || op[0] == '>') && op[1] == op[0];
}

static bool needs_integers(const char *op) {
    return is_shift(op) || (strchr("%&|^", op[0]) && !op[1]);
}

static _Noreturn void bad_operands(clt_translator *t, const char *op, const clt_value *left,
                                   const clt_value *right) {
    CLT_FAIL(t, "'%s' does not apply to %s and %s", op, clt_show(t, left->type),
             clt_show(t, right->type));
}

static const clt_type *truth_of(clt_translator *t, const clt_type *type) {
    return clt_vector(t, clt_integer_like(clt_lane(type), false), clt_lanes(type));
}

/* ---- Unary ---- */

static clt_value address_of(clt_translator *t, clt_value value) {
    if (!value.is_lvalue || value.swizzle)
        CLT_FAIL(t, "this %s has no address", clt_show(t, value.type));
    return clt_rvalue(clt_derive(t, CLT_POINTER, value.type), CLT_CODE(t, "(&$)", value.code),
                      value.is_static);
}

static clt_value dereference(clt_translator *t, clt_value pointer) {
    if (pointer.type->kind != CLT_POINTER || pointer.type->of->kind == CLT_VOID)
        CLT_FAIL(t, "'*' does not apply to %s", clt_show(t, pointer.type));
    clt_value value = clt_lvalue(pointer.type->of, CLT_CODE(t, "(*$)", pointer.code));
    value.is_static = pointer.is_static;
    return value;
}

clt_value clt_unary(clt_translator *t, char op, clt_value value) {
    if (op == '&')
        return address_of(t, value);
    value = clt_read(t, value);
    if (op == '*')
        return dereference(t, value);
    const clt_kind lane = clt_lane(value.type);
    if (!(op == '~' ? clt_is_integer(lane)
                    : clt_is_arithmetic(lane) || (op == '!' && lane == CLT_POINTER)))
        CLT_FAIL(t, "'%c' does not apply to %s", op, clt_show(t, value.type));
    const char *pattern = op == '!' ? "!$" : op == '~' ? "~$" : op == '-' ? "(-$)" : "(+$)";
    if (value.type->kind == CLT_VECTOR)
        return op == '!' ? clt_lanewise(t, "not", truth_of(t, value.type), &value, 1, "-!$", true)
                         : clt_lanewise(t, "unary", value.type, &value, 1, pattern, true);
    const clt_kind kind = op == '!' ? CLT_INT : clt_common_kind(lane, lane);
    const uint64_t n = value.number;
    if (value.is_known)
        return clt_integer(t, kind, op == '!' ? !n : op == '~' ? ~n : op == '-' ? 0 - n : n);
    return clt_rvalue(clt_basic(kind), CLT_CODE(t, pattern, value.code), value.is_static);
}

/* ---- Binary ---- */

/* OpenCL takes a shift count modulo the width of what is shifted. */
static clt_value wrap_count(clt_translator *t, clt_value count, clt_kind shifted) {
    const size_t mask = 8 * clt_scalar_size(shifted) - 1;
    if (count.is_known)
        return clt_integer(t, CLT_INT, count.number & mask);
    count.code = CLT_CODE(t, mask == 31 ? "(($) & 31)" : "(($) & 63)", count.code);
    return count;
}

static clt_value vector_binary(clt_translator *t, const char *op, clt_value left, clt_value right) {
    const clt_type *type = left.type->kind == CLT_VECTOR ? left.type : right.type;
    clt_value args[] = {left, right};
    for (int i = 0; i < 2; i++) {
        const clt_type *given = args[i].type;
        const bool is_count = i == 1 && is_shift(op) && clt_lanes(given) == type->count;
        if (given->kind == CLT_VECTOR
                ? !is_count && !clt_same_type(given, type)
                : !clt_is_arithmetic(given->kind) ||
                      (clt_is_floating(given->kind) && clt_is_integer(clt_lane(type))))
            bad_operands(t, op, &left, &right);
        if (given->kind != CLT_VECTOR)
            args[i] = clt_convert(t, args[i], type->of, op);
    }
    if (clc_yields_truth(op))
        return clt_lanewise(t, "compare", truth_of(t, type), args, 2,
                            CLT_FORMAT(t, "-($ %s $)", op), true);
    const char *pattern = is_shift(op)
                              ? CLT_FORMAT(t, "$ %s ($ & %zu)", op, 8 * clt_size(t, type->of) - 1)
                              : CLT_FORMAT(t, "$ %s $", op);
    return clt_lanewise(t, "binary", type, args, 2, pattern, true);
}

static clt_value join(clt_translator *t, const clt_type *type, const clt_value *left,
                      const char *op, const clt_value *right) {
    return clt_rvalue(type, CLT_CODE(t, "$ $ $", left->code, clt_leaf(t, op), right->code),
                      left->is_static && right->is_static);
}

/* As in GNU C, arithmetic on a pointer to void counts bytes. */
static clt_value countable(clt_translator *t, clt_value value) {
    if (value.type->kind != CLT_POINTER)
        return value;
    if (value.type->of->kind != CLT_VOID)
        clt_size(t, value.type->of);
    else
        value.code = CLT_CODE(t, "(char *)($)", value.code);
    return value;
}

static clt_value pointer_binary(clt_translator *t, const char *op, clt_value left,
                                clt_value right) {
    const bool both = left.type->kind == right.type->kind;
    const clt_value *pointer = left.type->kind == CLT_POINTER ? &left : &right;
    clt_value *other = pointer == &left ? &right : &left;
    const clt_type *type = pointer->type;
    if (!both && !clt_is_integer(other->type->kind))
        bad_operands(t, op, &left, &right);
    if (clc_yields_truth(op)) {
        left.code = CLT_CODE(t, "(volatile void *)($)", left.code);
        right.code = CLT_CODE(t, "(volatile void *)($)", right.code);
        return join(t, clt_basic(CLT_INT), &left, op, &right);
    }
    const bool subtracts = strcmp(op, "-") == 0 && pointer == &left;
    if (!subtracts && (strcmp(op, "+") != 0 || both))
        bad_operands(t, op, &left, &right);
    if (!both && type->of->kind != CLT_VOID)
        *other = clt_as_offset(t, *other, type->of);
    left = countable(t, left);
    right = countable(t, right);
    clt_value result = join(t, both ? clt_basic(CLT_LONG) : type, &left, op, &right);
    if (!both && type->of->kind == CLT_VOID)
        result.code = CLT_CODE(t, "($)($)", clt_type_code(t, type), result.code);
    return result;
}

static clt_value logical(clt_translator *t, const char *op, clt_value left, clt_value right) {
    left = clt_condition(t, left);
    right = clt_condition(t, right);
    if (left.is_known && (left.number != 0) == (*op == '|'))
        return clt_integer(t, CLT_INT, *op == '|');
    if (left.is_known && right.is_known)
        return clt_integer(t, CLT_INT, right.number != 0);
    return join(t, clt_basic(CLT_INT), &left, op, &right);
}

clt_value clt_binary(clt_translator *t, const char *op, clt_value left, clt_value right) {
    left = clt_read(t, left);
    right = clt_read(t, right);
    const clt_kind a = clt_lane(left.type);
    const clt_kind b = clt_lane(right.type);
    if (needs_integers(op) && (!clt_is_integer(a) || !clt_is_integer(b)))
        bad_operands(t, op, &left, &right);
    if (left.type->kind == CLT_VECTOR || right.type->kind == CLT_VECTOR)
        return vector_binary(t, op, left, right);
    if (strchr("&|", op[0]) && op[1])
        return logical(t, op, left, right);
    if (a == CLT_POINTER || b == CLT_POINTER)
        return pointer_binary(t, op, left, right);
    if (!clt_is_arithmetic(a) || !clt_is_arithmetic(b))
        bad_operands(t, op, &left, &right);
    const clt_kind common = clt_common_kind(a, is_shift(op) ? a : b);
    const clt_kind kind = clc_yields_truth(op) ? CLT_INT : common;
    if (is_shift(op))
        right = wrap_count(t, right, common);
    uint64_t number = 0;
    if (left.is_known && right.is_known &&
        clc_calculate(op, clt_wrap(common, left.number), clt_wrap(common, right.number),
                      clt_is_unsigned(common), &number))
        return clt_integer(t, kind, number);
    return join(t, clt_basic(kind), &left, op, &right);
}

/* ---- ?: ---- */

static const clt_type *choice_type(clt_translator *t, const clt_value *yes, const clt_value *no) {
    const clt_type *a = yes->type;
    const clt_type *b = no->type;
    if (clt_is_arithmetic(a->kind) && clt_is_arithmetic(b->kind))
        return clt_basic(clt_common_kind(a->kind, b->kind));
    if (a->kind == CLT_POINTER && b->kind == CLT_POINTER) {
        /* NULL, a pointer to void, takes the other side's type. */
        const clt_type *pointee = (a->of->kind == CLT_VOID ? b : a)->of;
        const unsigned added =
            (clt_qualifiers(a->of) | clt_qualifiers(b->of)) & ~(unsigned)CLT_SPACES;
        return clt_derive(t, CLT_POINTER, clt_qualify(t, pointee, added));
    }
    return clt_is_arithmetic(a->kind) || b->kind == CLT_VOID ? b : a;
}

/* With a vector as its test, each lane is chosen by its top bit, and both sides are evaluated. */
static clt_value choose_lanes(clt_translator *t, clt_value test, clt_value yes, clt_value no) {
    const clt_type *type = choice_type(t, &yes, &no);
    if (!clt_is_integer(clt_lane(test.type)) || !clt_is_arithmetic(clt_lane(type)) ||
        (type->kind == CLT_VECTOR && type->count != test.type->count))
        bad_operands(t, "?:", &test, &yes);
    const clt_kind lane = clt_same_type(yes.type, no.type) ? clt_lane(yes.type) : clt_lane(type);
    type = clt_vector(t, lane, test.type->count);
    const clt_value args[] = {test, clt_convert(t, yes, type, "'?:'"),
                              clt_convert(t, no, type, "'?:'")};
    const char *pattern =
        CLT_FORMAT(t, "(%s)$ < 0 ? $ : $", clt_spell(t, truth_of(t, test.type)->of));
    return clt_lanewise(t, "choose", type, args, 3, pattern, true);
}

clt_value clt_choose(clt_translator *t, clt_value test, clt_value yes, clt_value no) {
    test = clt_read(t, test);
    yes = clt_read(t, yes);
    no = clt_read(t, no);
    if (test.type->kind == CLT_VECTOR)
        return choose_lanes(t, test, yes, no);
    test = clt_condition(t, test);
    const clt_type *type = choice_type(t, &yes, &no);
    yes = type->kind == CLT_VOID ? clt_cast(t, yes, type) : clt_convert(t, yes, type, "'?:'");
    no = type->kind == CLT_VOID ? clt_cast(t, no, type) : clt_convert(t, no, type, "'?:'");
    if (test.is_known && (test.number ? yes : no).is_known)
        return clt_integer(t, type->kind, (test.number ? yes : no).number);
    return clt_rvalue(type, CLT_CODE(t, "$ ? $ : $", test.code, yes.code, no.code),
                      test.is_static && yes.is_static && no.is_static);
}

/* ---- Assignment ---- */

static void require_writable(clt_translator *t, const clt_value *target) {
    if (!target->is_lvalue || target->type->kind == CLT_ARRAY)
        CLT_FAIL(t, "this %s cannot be assigned to", clt_show(t, target->type));
    if (target->type->qualifiers & (CLT_CONST | CLT_CONSTANT))
        CLT_FAIL(t, "this %s is constant, and cannot be assigned to", clt_show(t, target->type));
}

static bool updates_natively(clt_translator *t, const clt_type *type) {
    if (clt_is_loose(t, type))
        return false;
    return type->kind == CLT_POINTER ? type->of->kind != CLT_VOID && clt_size(t, type->of)
                                     : clt_is_arithmetic(type->kind) && type->kind != CLT_BOOL;
}

/* The helper takes the target's address, so that the target is evaluated once. */
static clt_value update_in_helper(clt_translator *t, const char *op, clt_value target,
                                  clt_value value, bool yield_old) {
    const clt_value args[] = {address_of(t, target.swizzle ? target.swizzle->whole : target),
                              value};
    clt_value place = dereference(t, clt_helper_parameter(t, 0, args[0].type));
    if (target.swizzle)
        place = clt_swizzle_of(t, place, target.swizzle->lanes, target.type->count);
    const clt_value old = clt_read(t, place);
    const clt_value changed = clt_binary(t, op, clt_rvalue(old.type, clt_leaf(t, "old"), false),
                                         clt_helper_parameter(t, 1, value.type));
    const clt_code *store = clt_store(t, place, clt_convert(t, changed, old.type, "an assignment"));
    const clt_code *body =
        CLT_CODE(t, yield_old ? "$ old = $; $; return old;" : "$ old = $; return $;",
                 clt_type_code(t, old.type), old.code, store);
    return clt_call_helper(t, "update", old.type, args, 2, body, false);
}

clt_value clt_assign(clt_translator *t, const char *op, clt_value target, clt_value value) {
    require_writable(t, &target);
    const clt_type *type = clt_unqualify(t, target.type);
    if (!*op)
        return clt_rvalue(type, clt_store(t, target, clt_convert(t, value, type, "an assignment")),
                          false);
    value = clt_read(t, value);
    if (!updates_natively(t, target.type))
        return update_in_helper(t, op, target, value, false);
    clt_convert(t, clt_binary(t, op, target, value), type, "an assignment"); /* for its checks */
    if (is_shift(op))
        value = wrap_count(t, value, clt_common_kind(type->kind, type->kind));
    return clt_rvalue(
        type, CLT_CODE(t, "$ $= $", clt_place(t, &target), clt_leaf(t, op), value.code), false);
}

clt_value clt_step(clt_translator *t, const char *op, clt_value target, bool postfix) {
    require_writable(t, &target);
    if (!updates_natively(t, target.type))
        return update_in_helper(t, op + 1, target, clt_integer(t, CLT_INT, 1), postfix);
    const clt_code *sign = clt_leaf(t, op);
    return clt_rvalue(clt_read(t, target).type,
                      postfix ? CLT_CODE(t, "$$", clt_place(t, &target), sign)
                              : CLT_CODE(t, "($$)", sign, clt_place(t, &target)),
                      false);
}
