/* Where a record's members lie. */
#include "compiler/tree/tree.h"

#include "base/size.h"

void clt_lay_out(clt_tree *tree, clt_record *record, clt_packing whole, const clt_packing *each) {
    record->places = CLC_NEW_ARRAY(tree->reader, clt_placement, record->members.count);
    record->alignment = clc_larger(whole.least_alignment, 1);
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_type *type = record->members.items[i].type;
        clt_placement *place = &record->places[i];
        const bool is_packed = whole.is_packed || each[i].is_packed;
        place->alignment =
            clc_larger(each[i].least_alignment, is_packed ? 1 : clt_alignment(tree, type));
        if (whole.most_alignment)
            place->alignment = clc_smaller(place->alignment, whole.most_alignment);
        place->offset = record->is_union ? 0 : clc_round_up(record->size, place->alignment);
        record->size = clc_larger(record->size, place->offset + clt_size(tree, type));
        record->alignment = clc_larger(record->alignment, place->alignment);
        record->holds_pointers |= clt_holds_pointers(type);
        record->holds_loose |=
            place->alignment < clt_natural_alignment(tree, type) || clt_holds_loose(type);
    }
    record->size = clc_round_up(record->size, record->alignment);
    record->is_complete = true;
    CLC_PUSH(tree->reader, tree->defined_records, record);
}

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
