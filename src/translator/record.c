/* Structs, unions and enums. Every record is defined at the top of the output, under a name of its
 * own, wherever the source declares it. */
#include "translator/translator.h"

#include "base/size.h"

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
    return name ? CLT_FORMAT(t, "u_%s", name->text) : CLT_FORMAT(t, "anonymous%zu", index);
}

clt_value clt_member(clt_translator *t, clt_value record, size_t index) {
    const clt_record *layout = record.type->record;
    const clt_type *type =
        clt_qualify(t, layout->members.items[index].type, record.type->qualifiers);
    clt_value member = clt_rvalue(
        type, CLT_CODE(t, "$.$", record.code, clt_leaf(t, clt_member_name(t, layout, index))),
        record.is_static);
    member.is_lvalue = record.is_lvalue;
    return member;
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
        CLT_FAIL(t, "the member '%s' is declared twice", member.name->text);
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
        if (clt_accept(t, ";"))
            continue;
        const clt_specifiers specifiers = clt_read_specifiers(t);
        do {
            clt_attributes own = specifiers.attributes;
            const clt_field member = clt_read_declarator(t, specifiers.type, &own);
            if (clt_accept(t, ":"))
                CLT_FAIL(t, "OpenCL C has no bit-fields");
            if (!member.name && !(member.type->record && member.type->record->is_unnamed))
                continue;
            add_member(t, record, member);
            CLC_PUSH(t->reader, attributes, own);
        } while (clt_accept(t, ","));
        if (!clt_at(t, "}"))
            clt_expect(t, ";");
    }
    return attributes;
}

/* Lays the record out as C does, and has the compiler confirm the size. */
static void define(clt_translator *t, clt_record *record, const clt_attributes *whole,
                   const attribute_list *each) {
    const clt_code *members = clt_leaf(t, "");
    bool is_natural = !whole->is_packed;
    for (size_t i = 0; i < each->count; i++)
        is_natural &= !each->items[i].is_packed;
    record->alignment = clc_larger(whole->alignment, 1);
    for (size_t i = 0; i < each->count; i++) {
        const clt_type *type = record->members.items[i].type;
        const bool is_packed = whole->is_packed || each->items[i].is_packed;
        const size_t alignment =
            clc_larger(each->items[i].alignment, is_packed ? 1 : clt_alignment(t, type));
        const size_t offset = record->is_union ? 0 : clc_round_up(record->size, alignment);
        const char *before = is_natural ? CLT_FORMAT(t, "alignas(%zu) ", alignment) : "";
        if (!is_natural && offset > record->size)
            CLT_FAIL(t, "%s mixes packed members with padded ones, which is not supported",
                     record->shown);
        members = CLT_CODE(t, "$$", members,
                           CLT_LEAF(t, "    %s%s %s;\n", before, clt_spell(t, type),
                                    clt_member_name(t, record, i)));
        record->size = clc_larger(record->size, offset + clt_size(t, type));
        record->alignment = clc_larger(record->alignment, alignment);
    }
    record->size = clc_round_up(clc_larger(record->size, 1), record->alignment);
    record->is_complete = true;
    clc_text_format(&t->types, "%s%s alignas(%zu) %s {\n",
                    is_natural ? "" : "#pragma pack(push, 1)\n",
                    record->is_union ? "union" : "struct", record->alignment, record->cxx);
    clt_write(t, &t->types, members);
    clc_text_format(&t->types, "};\n%sstatic_assert(sizeof(%s) == %zu, \"layout\");\n",
                    is_natural ? "" : "#pragma pack(pop)\n", record->cxx, record->size);
}

static const clt_type *declare(clt_translator *t, clc_spelling *tag, bool is_union) {
    const char *keyword = is_union ? "union" : "struct";
    clt_record *record = CLC_NEW(t->reader, clt_record);
    record->is_union = is_union;
    record->is_unnamed = !tag;
    record->shown = tag ? CLT_FORMAT(t, "%s %s", keyword, tag->text) : keyword;
    record->cxx = CLT_FORMAT(t, "s%u_%s", ++t->names_made, tag ? tag->text : "");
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
        CLT_FAIL(t, "%s is defined twice", record->shown);
    record->is_open = true;
    const attribute_list each = read_members(t, record);
    clt_read_attributes(t, &attributes);
    define(t, record, &attributes, &each);
    return type;
}

/* Enumerators become numbers. As with clang, the type is unsigned unless one is negative. */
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
    bool has_negative = false;
    for (uint64_t next = 0; !clt_accept(t, "}"); next++) {
        clc_spelling *name = clt_expect_name(t);
        if (clt_accept(t, "="))
            next = clt_integer_constant(t, "an enumerator").number;
        const clt_kind kind = clt_wrap(CLT_INT, next) == next ? CLT_INT : CLT_UINT;
        if (clt_wrap(kind, next) != next)
            CLT_FAIL(t, "the enumerator '%s' does not fit in 32 bits", name->text);
        has_negative |= (int64_t)next < 0;
        clt_bind_value(t, name, clt_integer(t, kind, next));
        if (!clt_at(t, "}"))
            clt_expect(t, ",");
    }
    clt_read_attributes(t, &attributes);
    if (attributes.is_packed)
        CLT_FAIL(t, "packed enums are not supported");
    const clt_type *type = clt_basic(has_negative ? CLT_INT : CLT_UINT);
    if (tag)
        clt_bind(t, &tag->tag, CLT_IS_TYPE)->value.type = type;
    return type;
}
