#include "compiler/parse/cxx_cell.h"

#include "compiler/tree/constant.h"

static bool has_parts(const clt_type *type) {
    return type->record || type->kind == CLT_ARRAY;
}

void clt_set_cell(clt_budget *budget, clt_cell *object, clt_node *folded) {
    const clt_type *type = object->type;
    object->has_value = true;
    if (has_parts(type))
        object->start = folded;
    else if (type->kind == CLT_POINTER)
        object->is_unknown = folded && (folded->kind != CLT_CONVERT || folded->operands[0]->count);
    else if (clt_is_arithmetic(type->kind))
        object->number =
            folded ? folded
                   : clt_convert_number(budget->parser->tree,
                                        clt_integer(budget->parser->tree, CLT_INT, 0), type);
    else
        object->is_unknown = true;
}

bool clt_open_cell(clt_budget *budget, clt_cell *object) {
    const size_t count = clt_part_count(object->type);
    const clt_node *start = object->start;
    if (object->parts || clt_is_union(object->type) || !clt_spend(budget, count))
        return object->parts != NULL;
    object->parts = CLC_NEW_ARRAY(budget->parser->tree->reader, clt_cell, count + 1);
    for (size_t i = 0; i < count; i++) {
        clt_cell *part = &object->parts[i];
        *part = (clt_cell){clt_part_type(object->type, i), .is_unknown = object->is_unknown,
                           .is_foreign = object->is_foreign};
        if (start && start->kind == CLT_STRING)
            clt_set_cell(
                budget, part,
                clt_integer(budget->parser->tree, CLT_CHAR, (unsigned char)start->bytes[i]));
        else if (object->has_value)
            clt_set_cell(budget, part, start && i < start->count ? start->operands[i] : NULL);
    }
    return true;
}

bool clt_store_cell(clt_budget *budget, clt_cell *object, clt_cell *value) {
    if (object->is_foreign)
        return false;
    if (!has_parts(object->type) || (!object->parts && !value->parts)) {
        *object = *value;
        object->is_foreign = false;
        return true;
    }
    bool is_done = clt_open_cell(budget, object) && clt_open_cell(budget, value) &&
                   clt_spend(budget, clt_part_count(object->type));
    for (size_t i = 0; is_done && i < clt_part_count(object->type); i++)
        is_done = clt_store_cell(budget, &object->parts[i], &value->parts[i]);
    return is_done;
}

clt_cell *clt_cell_at(clt_cell_place place, const clt_type *type) {
    clt_cell *object = place.index < place.length ? &place.run[place.index] : NULL;
    return object && object->type->kind == type->kind && object->type->record == type->record
               ? object
               : NULL;
}

bool clt_load_cell(const clt_cell *object, clt_cell *out) {
    if (!object)
        return false;
    const clt_class *class = clt_class_of(object->type, CLT_RECORD_CLASS);
    *out = class && class->is_empty ? (clt_cell){.type = object->type} : *object;
    return !out->is_unknown && (out->has_value || has_parts(out->type));
}

clt_node *clt_cell_value(clt_budget *budget, clt_cell *value) {
    clt_tree *tree = budget->parser->tree;
    const clt_type *type = clt_decayed(budget->parser, value->type);
    if (value->is_unknown || value->target.run)
        return NULL;
    if (!has_parts(value->type))
        return value->number
                   ? value->number
                   : clt_fold(tree, clt_convert(tree, clt_integer(tree, CLT_INT, 0), type));
    if (!value->parts && value->start && !clt_open_cell(budget, value))
        return NULL;
    type = type->record ? type : clt_plain_type(budget->parser, value->type);
    clt_node *list =
        clt_new_node(tree, CLT_LIST, type, NULL, value->parts ? clt_part_count(type) : 0);
    for (size_t i = 0; i < list->count; i++)
        if ((list->operands[i] = clt_cell_value(budget, &value->parts[i])) == NULL)
            return NULL;
    return list;
}
