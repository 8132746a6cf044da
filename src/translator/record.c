/* Structs, unions and enums. Every record is defined at the top of the output, under a name of its
 * own, wherever the source declares it. */
#include "translator/translator.h"

size_t clt_find_member(const clt_record *record, const clc_spelling *name) {
    size_t i = 0;
    for (; i < record->members.count; i++) {
        const clt_field *member = &record->members.items[i];
        const clt_record *inner = member->name ? NULL : member->type->record;
        if (inner ? clt_find_member(inner, name) < inner->members.count : member->name == name)
            break;
    }
    return i;
}

const char *clt_member_name(clt_translator *t, const clt_record *record, size_t index) {
    const clc_spelling *name = record->members.items[index].name;
    return name ? clt_identifier(t, "u", name->text) : CLT_FORMAT(t, "anonymous%zu", index);
}

typedef struct {
    clt_attributes *items;
    size_t count;
} attribute_list;

static void add_member(clt_translator *t, clt_record *record, clt_field member) {
    const clt_type *inner = member.type;
    while (inner->kind == CLT_ARRAY)
        inner = inner->of;
    clt_size(t, member.type);
    if (member.name && clt_find_member(record, member.name) < record->members.count)
        CLT_FAIL_REDEFINED(t, "the member '%s' is declared twice", member.name->text);
    const unsigned depth = member.type->depth + (inner->record ? inner->record->depth : 0) + 1;
    record->depth = depth > record->depth ? depth : record->depth;
    if (depth > CLC_MAX_NESTING || record->members.count == CLC_MAX_MEMBERS)
        clc_reader_fail(t->reader, t->last, CLCUDA_ERROR_LIMIT,
                        "%s passes the limit of %d members or %d levels", record->shown,
                        CLC_MAX_MEMBERS, CLC_MAX_NESTING);
    CLC_PUSH(t->reader, record->members, member);
}

static attribute_list read_members(clt_translator *t, clt_record *record) {
    attribute_list attributes = {0};
    while (!clt_accept(t, "}")) {
        if (clt_accept(t, ";") || clt_accept_static_assert(t))
            continue;
        const clt_specifiers specifiers = clt_read_specifiers(t);
        do {
            clt_attributes own = specifiers.attributes;
            clt_field member = clt_read_declarator(t, specifiers.type, &own);
            if (clt_accept(t, ":"))
                CLT_FAIL(t, "OpenCL C has no bit-fields");
            if (!member.name && !(member.type->record && member.type->record->is_unnamed))
                continue;
            const clt_type *type = member.type;
            if (type->kind == CLT_ARRAY && !type->count && !type->is_zero_length &&
                clt_at(t, ";") && clc_is(t->next + 1, "}"))
                member.type = clt_zero_length_array(t, type->of); /* a flexible array member */
            add_member(t, record, member);
            CLC_PUSH(t->reader, attributes, own);
        } while (clt_accept(t, ","));
        if (!clt_at(t, "}"))
            clt_expect(t, ";");
    }
    return attributes;
}

static const clt_type *declare(clt_translator *t, clc_spelling *tag, bool is_union) {
    const char *keyword = is_union ? "union" : "struct";
    clt_record *record = CLC_NEW(t->reader, clt_record);
    record->is_union = is_union;
    record->is_unnamed = !tag;
    record->shown = tag ? CLT_FORMAT(t, "%s %s", keyword, tag->text) : keyword;
    record->cxx = clt_unique_identifier(t, 's', tag ? tag->text : "");
    clc_text_format(&t->types, "%s %s;\n", keyword, record->cxx);
    clt_type *type = CLC_NEW(t->reader, clt_type);
    *type = (clt_type){.kind = CLT_RECORD, .record = record};
    if (tag)
        clt_bind(t, &tag->tag, CLT_IS_TYPE)->value.type = type;
    return type;
}

const clt_type *clt_read_record(clt_translator *t, bool is_union) {
    clt_attributes attributes = {0};
    clt_read_attributes(t, &attributes);
    clc_spelling *tag = clt_at(t, "{") ? NULL : clt_expect_name(t);
    const clt_symbol *known = tag ? tag->tag : NULL;
    if (known && known->scope != t->scope && (clt_at(t, "{") || clt_at(t, ";")))
        known = NULL;
    const clt_type *type = known ? known->value.type : declare(t, tag, is_union);
    clt_record *record = type->record;
    if (!record || record->is_union != is_union)
        CLT_FAIL(t, "'%s' is declared as another kind of type", clc_spelled(t->last));
    if (!clt_accept(t, "{"))
        return type;
    if (record->is_open)
        CLT_FAIL_REDEFINED(t, "%s is defined twice", record->shown);
    record->is_open = true;
    const attribute_list each = read_members(t, record);
    clt_read_attributes(t, &attributes);
    clt_lay_out(t, record, &attributes, each.items);
    return type;
}

static bool is_negative(const clt_value *value) {
    return !clt_is_unsigned(value->type->kind) && (int64_t)value->number < 0;
}

static bool holds(clt_kind kind, const clt_value *value) {
    return clt_wrap(kind, value->number) == value->number &&
           (clt_is_unsigned(kind) ? !is_negative(value)
                                  : is_negative(value) || value->number <= INT64_MAX);
}

typedef struct {
    clt_symbol **items;
    size_t count;
} enumerators;

static enumerators read_enumerators(clt_translator *t) {
    enumerators list = {0};
    clt_value value = clt_integer(t, CLT_INT, UINT64_MAX);
    while (!clt_accept(t, "}")) {
        clc_spelling *name = clt_expect_name(t);
        clt_read_attributes(t, &(clt_attributes){0});
        clt_kind kind = value.type->kind;
        if (clt_accept(t, "=")) {
            value = clt_integer_constant(t, "an enumerator");
            kind = value.type->kind;
        } else {
            value =
                clt_integer(t, clt_integer_like(CLT_LONG, clt_is_unsigned(kind)), value.number + 1);
            kind = holds(kind, &value) ? kind : value.type->kind;
        }
        value = clt_integer(t, holds(CLT_INT, &value) ? CLT_INT : kind, value.number);
        clt_symbol *symbol = clt_bind_value(t, name, value);
        CLC_PUSH(t->reader, list, symbol);
        if (!clt_at(t, "}"))
            clt_expect(t, ",");
    }
    return list;
}

/* As with clang: the narrowest that holds them all, and unsigned unless one is negative. */
static clt_kind enum_kind(enumerators list, bool is_packed) {
    bool has_negative = false;
    for (size_t i = 0; i < list.count; i++)
        has_negative |= is_negative(&list.items[i]->value);
    clt_kind kind = clt_integer_like(is_packed ? CLT_CHAR : CLT_INT, !has_negative);
    for (size_t i = 0; i < list.count; i++)
        while (kind < CLT_LONG && !holds(kind, &list.items[i]->value))
            kind = (clt_kind)(kind + 2);
    return kind;
}

/* Enumerators become numbers: ints, or of the enum's type if they do not fit one. */
const clt_type *clt_read_enum(clt_translator *t) {
    clt_attributes attributes = {0};
    clt_read_attributes(t, &attributes);
    clc_spelling *tag = clt_at(t, "{") ? NULL : clt_expect_name(t);
    if (tag && !clt_at(t, "{")) {
        if (!tag->tag || tag->tag->value.type->record)
            CLT_FAIL(t, "enum %s is not defined", tag->text);
        return tag->tag->value.type;
    }
    clt_take(t);
    const enumerators list = read_enumerators(t);
    clt_read_attributes(t, &attributes);
    const clt_type *type = clt_basic(enum_kind(list, attributes.is_packed));
    for (size_t i = 0; i < list.count; i++) {
        clt_value *value = &list.items[i]->value;
        if (value->type->kind != CLT_INT)
            *value = clt_integer(t, type->kind, value->number);
    }
    if (tag)
        clt_bind(t, &tag->tag, CLT_IS_TYPE)->value.type = type;
    return type;
}
