/* Structs and unions. */
#include "compiler/parse/parser.h"

typedef struct {
    clt_packing *items;
    size_t count;
} packings;

void clt_add_member(clt_tree *tree, clt_record *record, clt_field member) {
    const clt_type *inner = clt_element_type(member.type);
    tree->place = member.place;
    clt_size(tree, member.type);
    if (member.name && clt_find_member(record, member.name) < record->members.count)
        CLT_FAIL_REDEFINED(tree, "the member '%s' is declared twice", member.name->text);
    const unsigned depth = member.type->depth + (inner->record ? inner->record->depth : 0) + 1;
    record->depth = depth > record->depth ? depth : record->depth;
    if (depth > CLC_MAX_NESTING || record->members.count == CLC_MAX_MEMBERS)
        clc_reader_fail(tree->reader, tree->place, CLCUDA_ERROR_LIMIT,
                        "%s passes the limit of %d members or %d levels", record->shown,
                        CLC_MAX_MEMBERS, CLC_MAX_NESTING);
    member.type = clt_without(tree, member.type, CLT_SAID_PRIVATE);
    CLC_PUSH(tree->reader, record->members, member);
}

static packings read_members(clt_parser *parser, clt_record *record) {
    clt_tree *tree = parser->tree;
    packings each = {0};
    while (!clt_accept(parser, "}")) {
        if (clt_accept(parser, ";") || clt_accept_static_assert(parser))
            continue;
        const clt_specifiers specifiers = clt_read_specifiers(parser);
        do {
            clt_attributes own = specifiers.attributes;
            clt_field member = clt_read_declarator(parser, specifiers.type, &own);
            if (clt_accept(parser, ":"))
                CLT_FAIL(tree, "OpenCL C has no bit-fields");
            if (!member.name && !(member.type->record && member.type->record->is_unnamed))
                continue;
            if (clt_is_open_array(member.type) && clt_at(parser, ";") &&
                clc_is(parser->next + 1, "}")) /* a flexible array member */
                member.type = clt_zero_length_array(tree, member.type->of);
            clt_add_member(tree, record, member);
            CLC_PUSH(tree->reader, each, own.packing);
        } while (clt_accept(parser, ","));
        if (!clt_at(parser, "}"))
            clt_expect(parser, ";");
    }
    return each;
}

clt_type *clt_new_record(clt_tree *tree, const clc_spelling *tag, bool is_union) {
    const char *keyword = is_union ? "union" : "struct";
    clt_record *record = CLC_NEW(tree->reader, clt_record);
    *record = (clt_record){.tag = tag ? tag->text : "",
                           .shown = tag ? CLT_FORMAT(tree, "%s %s", keyword, tag->text) : keyword,
                           .number = ++tree->numbers_given,
                           .is_union = is_union,
                           .is_unnamed = !tag};
    CLC_PUSH(tree->reader, tree->records, record);
    clt_type *type = CLC_NEW(tree->reader, clt_type);
    *type = (clt_type){.kind = CLT_RECORD, .record = record};
    return type;
}

const clt_type *clt_read_record(clt_parser *parser, bool is_union) {
    clt_tree *tree = parser->tree;
    clt_attributes attributes = {0};
    clt_read_attributes(parser, &attributes);
    clc_spelling *tag = clt_at(parser, "{") ? NULL : clt_expect_name(parser);
    const clt_symbol *known = tag ? clt_find(parser, tag, CLT_IS_TAG) : NULL;
    if (known && known->scope != parser->scope && (clt_at(parser, "{") || clt_at(parser, ";")))
        known = NULL;
    const clt_type *type = known ? known->type : clt_new_record(tree, tag, is_union);
    if (tag && !known)
        clt_bind_in(parser, parser->scope, tag, CLT_IS_TAG)->type = type;
    clt_record *record = type->record;
    if (!record || record->is_union != is_union)
        CLT_FAIL(tree, "'%s' is declared as another kind of type", clc_spelled(parser->last));
    if (!clt_at(parser, "{"))
        return type;
    if (record->is_open)
        CLT_FAIL_REDEFINED(tree, "%s is defined twice", record->shown);
    record->is_open = true;
    attributes.packing.most_alignment = clt_packing_here(parser);
    clt_take(parser);
    const packings each = read_members(parser, record);
    clt_read_attributes(parser, &attributes);
    clt_lay_out(tree, record, attributes.packing, each.items);
    return type;
}
