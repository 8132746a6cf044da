#include "translator/translator.h"

#include <inttypes.h>

uint64_t clt_wrap(clt_kind kind, uint64_t number) {
    if (kind == CLT_BOOL)
        return number != 0;
    const uint64_t sign = (uint64_t)1 << (8 * clt_scalar_size(kind) - 1);
    const uint64_t low = number & (2 * sign - 1);
    return clt_is_unsigned(kind) ? low : (low ^ sign) - sign;
}

clt_value clt_integer(clt_translator *t, clt_kind kind, uint64_t number) {
    static const char *const suffixes[] = {"", "U", "LL", "ULL"};
    number = clt_wrap(kind, number);
    const clt_code *code =
        kind >= CLT_INT && (clt_is_unsigned(kind) || (int64_t)number >= 0)
            ? CLT_LEAF(t, "%" PRIu64 "%s", number, suffixes[kind - CLT_INT])
            : CLT_LEAF(t, "((%s)0x%" PRIx64 ")", clt_spell(t, clt_basic(kind)), number);
    clt_value value = clt_rvalue(clt_basic(kind), code, true);
    value.number = number;
    value.is_known = true;
    return value;
}

clt_value clt_read(clt_translator *t, clt_value value) {
    const clt_type *type = value.type;
    if (type->kind == CLT_ARRAY) {
        clt_value pointer =
            clt_rvalue(clt_derive(t, CLT_POINTER, type->of), value.code, value.is_static);
        pointer.string = value.string;
        return pointer;
    }
    if (clt_lane(type) == CLT_HALF)
        CLT_FAIL(t, "computing with half needs cl_khr_fp16, which is not supported here; use "
                    "vload_half and vstore_half");
    if (!value.is_lvalue)
        return value;
    value.code = value.constant ? value.constant : clt_load(t, &value);
    value.type = clt_unqualify(t, type);
    value.is_static = value.constant != NULL;
    value.is_lvalue = false;
    value.swizzle = NULL;
    value.constant = NULL;
    return value;
}

static bool is_scalar(clt_kind kind) {
    return clt_is_arithmetic(kind) || kind == CLT_POINTER;
}

bool clt_converts(const clt_value *value, const clt_type *to) {
    const clt_kind from = value->type->kind;
    if (clt_is_arithmetic(from) && clt_is_arithmetic(clt_lane(to)))
        return true;
    if (from == CLT_POINTER)
        return to->kind == CLT_POINTER || to->kind == CLT_BOOL;
    if (clt_is_integer(from) && (to->kind == CLT_POINTER || to->kind == CLT_EVENT))
        return value->is_known && !value->number;
    return (clt_is_integer(from) && to->kind == CLT_SAMPLER) || clt_same_type(value->type, to);
}

static clt_value change_type(clt_translator *t, clt_value value, const clt_type *to) {
    to = clt_unqualify(t, to);
    if (clt_lane(to) == CLT_HALF)
        clt_read(t, clt_lvalue(to, value.code));
    if (to->kind != CLT_POINTER && clt_same_type(value.type, to))
        return value;
    if (to->kind == CLT_VECTOR) {
        /* A true bool becomes all ones, like the result of comparing vectors. */
        const bool all_ones = value.type->kind == CLT_BOOL;
        return clt_lanewise(t, "splat", to, &value, 1, all_ones ? "-(int)$" : "$", true);
    }
    if (value.is_known && clt_is_integer(to->kind))
        return clt_integer(t, to->kind, value.number);
    const char *name = clt_spell(t, to);
    clt_value result = clt_rvalue(to, value.code, value.is_static);
    result.string = value.string;
    if (value.type->kind == CLT_POINTER && clt_is_integer(to->kind) && to->kind != CLT_BOOL)
        result.code = CLT_CODE(t, "($)(ulong)($)", clt_leaf(t, name), value.code);
    else if (to->kind != CLT_POINTER || strcmp(name, clt_spell(t, value.type)) != 0)
        result.code = CLT_CODE(t, "($)($)", clt_leaf(t, name), value.code);
    return result;
}

clt_value clt_convert(clt_translator *t, clt_value value, const clt_type *to, const char *purpose) {
    value = clt_read(t, value);
    const clt_type *from = value.type;
    if (!clt_converts(&value, to) || to->kind == CLT_VOID)
        CLT_FAIL(t, "cannot convert %s to %s in %s%s", clt_show(t, from), clt_show(t, to), purpose,
                 from->kind == CLT_VECTOR && to->kind == CLT_VECTOR ? "; use convert_ or as_" : "");
    if (from->kind == CLT_POINTER && to->kind == CLT_POINTER && from->of->kind != CLT_VOID &&
        ((clt_qualifiers(from->of) ^ clt_qualifiers(to->of)) & CLT_SPACES))
        clc_reader_warn(t->reader, t->last,
                        "converting %s to %s changes the address space, which OpenCL 1.2 drivers "
                        "refuse",
                        clt_show(t, from), clt_show(t, to));
    return change_type(t, value, to);
}

clt_value clt_cast(clt_translator *t, clt_value value, const clt_type *to) {
    if (to->kind == CLT_VOID)
        return clt_rvalue(clt_basic(CLT_VOID), CLT_CODE(t, "(void)($)", value.code), false);
    value = clt_read(t, value);
    const clt_kind from = value.type->kind;
    const bool addresses = (from == CLT_POINTER || clt_is_integer(from)) &&
                           (to->kind == CLT_POINTER || clt_is_integer(to->kind));
    return addresses ? change_type(t, value, to) : clt_convert(t, value, to, "a cast");
}

clt_value clt_condition(clt_translator *t, clt_value value) {
    value = clt_read(t, value);
    if (!is_scalar(value.type->kind))
        CLT_FAIL(t, "a condition is a scalar, not %s%s", clt_show(t, value.type),
                 value.type->kind == CLT_VECTOR ? "; use any or all" : "");
    return value;
}
