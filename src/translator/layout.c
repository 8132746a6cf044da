/* Where a record's members lie, and the C++ definition that puts them there. */
#include "translator/translator.h"

#include "base/size.h"

void clt_lay_out(clt_translator *t, clt_record *record, const clt_attributes *whole,
                 const clt_attributes *each) {
    record->places = CLC_NEW_ARRAY(t->reader, clt_placement, record->members.count);
    record->alignment = clc_larger(whole->alignment, 1);
    size_t cxx_end = 0;
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_type *type = record->members.items[i].type;
        const size_t size = clt_size(t, type);
        clt_placement *place = &record->places[i];
        const bool is_packed = whole->is_packed || each[i].is_packed;
        place->alignment = clc_larger(each[i].alignment, is_packed ? 1 : clt_alignment(t, type));
        place->offset = record->is_union ? 0 : clc_round_up(record->size, place->alignment);
        record->size = clc_larger(record->size, place->offset + size);
        record->alignment = clc_larger(record->alignment, place->alignment);
        if (!size)
            continue;
        record->is_irregular |= place->alignment < clt_natural_alignment(t, type) ||
                                place->offset != clc_round_up(cxx_end, place->alignment);
        place->gap = place->offset - cxx_end;
        cxx_end = record->is_union ? 0 : place->offset + size;
    }
    record->size = clc_round_up(record->size, record->alignment);
    record->is_complete = true;
    CLC_PUSH(t->reader, t->records, record);
}

/* What CL_CHOOSE in device/base.cuh calls where C++ has no designators. */
static void write_constructors(clt_translator *t, const clt_record *record) {
    clc_text_format(&t->types, "#ifdef CL_NO_DESIGNATORS\n    %s() = default;\n", record->cxx);
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_type *type = record->members.items[i].type;
        if (!clt_size(t, type))
            continue;
        const char *name = clt_spell(t, type);
        clc_text_format(&t->types,
                        "    cl_box<%s> box%zu;\n"
                        "    constexpr %s(%s%s const &value) : box%zu(cl_boxed(value)) {}\n",
                        name, i, record->cxx, i ? CLT_FORMAT(t, "cl_choice<%zu>, ", i) : "", name,
                        i);
    }
    clc_text_add(&t->types, "#endif\n");
}

static void write_members(clt_translator *t, const clt_record *record) {
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_type *type = record->members.items[i].type;
        const clt_placement *place = &record->places[i];
        if (!clt_size(t, type))
            continue;
        const char *before = !record->is_irregular
                                 ? CLT_FORMAT(t, "alignas(%zu) ", place->alignment)
                             : place->gap ? CLT_FORMAT(t, "char gap%zu[%zu]; ", i, place->gap)
                                          : "";
        clt_write(t, &t->types,
                  CLT_LEAF(t, "    %s%s %s;\n", before, clt_spell(t, type),
                           clt_member_name(t, record, i)));
    }
}

void clt_write_records(clt_translator *t) {
    for (size_t i = 0; i < t->records.count; i++) {
        const clt_record *record = t->records.items[i];
        clc_text_format(&t->types, "%s%s alignas(%zu) %s {\n",
                        record->is_irregular ? "#pragma pack(push, 1)\n" : "",
                        record->is_union ? "union" : "struct", record->alignment, record->cxx);
        write_members(t, record);
        if (record->is_designated)
            write_constructors(t, record);
        clc_text_format(&t->types, "};\n%sstatic_assert(sizeof(%s) == %zu, \"layout\");\n",
                        record->is_irregular ? "#pragma pack(pop)\n" : "", record->cxx,
                        clc_larger(record->size, record->alignment));
    }
}
