/* Loads, stores and the parts of objects. C++ takes every pointer to be aligned for its type, so a
 * loose object (type.h) is only ever named to take its address, which goes to the library. */
#include "translator/translator.h"

#include "base/size.h"

static bool is_aggregate(const clt_type *type) {
    return type->kind == CLT_VECTOR || type->kind == CLT_RECORD;
}

/* C++ gives such a struct a byte, which here is another object's. */
static bool is_empty_record(const clt_type *type) {
    return type->record && type->record->is_complete && !type->record->size;
}

/* The library's function that loads or stores this type; NULL if C++ does that itself. */
static const clt_code *accessor(clt_translator *t, const char *verb, const clt_type *type) {
    const bool is_volatile = type->qualifiers & CLT_VOLATILE;
    /* C++ will not copy a volatile struct. */
    if (!clt_is_loose(t, type) && !(is_volatile && is_aggregate(type)))
        return NULL;
    const char *name = CLT_FORMAT(t, "%s_%s", verb, is_volatile ? "volatile" : "loose");
    clt_use(t, name);
    return CLT_LEAF(t, "cl_%s<%zu>", name,
                    clc_smaller(clt_alignment(t, type), clt_natural_alignment(t, type)));
}

const clt_code *clt_place(clt_translator *t, const clt_value *object) {
    const unsigned volatile_local = CLT_VOLATILE | CLT_LOCAL;
    if ((object->type->qualifiers & volatile_local) != volatile_local ||
        !clt_is_arithmetic(object->type->kind))
        return object->code;
    clt_use(t, "in_local");
    return CLT_CODE(t, "(*cl_in_local(&$))", object->code);
}

const clt_code *clt_load(clt_translator *t, const clt_value *object) {
    if (object->swizzle)
        return object->code;
    if (is_empty_record(object->type))
        return CLT_CODE(t, "((void)&$, ${})", object->code, clt_leaf(t, object->type->record->cxx));
    const clt_code *load = accessor(t, "load", object->type);
    return load ? CLT_CODE(t, "$(&$)", load, object->code) : clt_place(t, object);
}

const clt_code *clt_store(clt_translator *t, clt_value target, clt_value value) {
    if (target.swizzle)
        return clt_store_lanes(t, target, value);
    if (is_empty_record(target.type))
        return CLT_CODE(t, "((void)&$, $)", target.code, value.code);
    const clt_code *store = accessor(t, "store", target.type);
    if (!store)
        return CLT_CODE(t, "$ = $", clt_place(t, &target), value.code);
    return CLT_CODE(t, "$(&$, ($)($))", store, target.code,
                    clt_type_code(t, clt_unqualify(t, target.type)), value.code);
}

static const clt_code *at_offset(clt_translator *t, const clt_value *whole, const char *type,
                                 const clt_code *offset) {
    return CLT_CODE(t, "(*($ *)((char *)&$ + $))", clt_leaf(t, type), whole->code, offset);
}

clt_value clt_lane_of(clt_translator *t, clt_value vector, const clt_code *index) {
    const clt_type *type = vector.type->of;
    clt_value lane = clt_rvalue(type, CLT_CODE(t, "($).s[$]", vector.code, index), false);
    if (!vector.is_lvalue)
        return lane;
    lane = clt_lvalue(clt_qualify(t, type, vector.type->qualifiers), lane.code);
    if (clt_is_loose(t, vector.type)) {
        lane.type = clt_limit_alignment(t, lane.type, vector.type->alignment);
        lane.code = at_offset(t, &vector, clt_spell(t, lane.type),
                              CLT_CODE(t, "$ * ($)", CLT_LEAF(t, "%zu", clt_size(t, type)), index));
    }
    return lane;
}

clt_value clt_member(clt_translator *t, clt_value record, size_t index) {
    const clt_record *layout = record.type->record;
    const clt_type *declared = layout->members.items[index].type;
    clt_value member =
        clt_rvalue(clt_qualify(t, declared, record.type->qualifiers),
                   CLT_CODE(t, "$.$", record.code, clt_leaf(t, clt_member_name(t, layout, index))),
                   record.is_static);
    const bool is_absent = !clt_size(t, declared); /* from the C++ struct */
    if (!record.is_lvalue) {
        if (is_absent && !declared->record)
            CLT_FAIL(t, "an array of size 0 is only supported in an object that has an address");
        if (is_absent)
            member.code =
                CLT_CODE(t, "((void)$, ${})", record.code, clt_leaf(t, declared->record->cxx));
        return member;
    }
    member.is_lvalue = true;
    const size_t offset = layout->places[index].offset;
    const size_t known = offset | clt_alignment(t, record.type);
    member.type = clt_limit_alignment(t, member.type, known & (0 - known));
    /* An address that goes through a cast could not initialise a constant. */
    const bool is_loose = clt_is_loose(t, member.type) || clt_is_loose(t, record.type);
    if (is_absent || (is_loose && !record.is_static)) {
        const char *type = member.type->is_zero_length
                               ? clt_spell(t, clt_array(t, member.type->of, 0))
                               : clt_spell(t, member.type);
        member.code = at_offset(t, &record, type, CLT_LEAF(t, "%zu", offset));
    }
    return member;
}

clt_value clt_as_offset(clt_translator *t, clt_value index, const clt_type *element) {
    if (!clt_size(t, element))
        index.code = CLT_CODE(t, "(0 * ($))", index.code);
    return index;
}
