/* Fat pointers: their types, where they come from, and arithmetic on them. */
#include "base/size.h"
#include "compiler/pass/check.h"

const clt_type *clt_retype(clt_checker *checker, const clt_type *type, bool is_fat) {
    if (!is_fat || clt_is_opaque(type))
        return type;
    if (type->kind == CLT_POINTER)
        return clt_support_function(checker, clt_name_in_space(checker, clt_space_of(type), "make"))
            ->entity.type->of;
    const clt_type *element =
        type->kind == CLT_ARRAY ? clt_retype(checker, type->of, true) : type->of;
    if (element == type->of)
        return type;
    clt_type *array = CLC_NEW(checker->tree->reader, clt_type);
    *array = *type;
    array->of = element;
    return array;
}

clt_node *clt_retyped_variable(clt_checker *checker, clt_variable *variable) {
    clt_checked_entity *known = &checker->entities[variable->entity.number];
    if (!known->is_retyped) {
        known->is_retyped = true;
        variable->entity.type = clt_retype(checker, variable->entity.type, !known->is_exposed);
        variable->node = clt_remake(checker->tree, variable->node, NULL);
        variable->node->type = variable->entity.type;
    }
    return variable->node;
}

size_t clt_stride(clt_checker *checker, const clt_type *pointer) {
    return pointer->of->kind == CLT_VOID
               ? 1
               : clt_size(checker->tree, clt_retype(checker, pointer->of,
                                                    clt_is_fat_pointee(checker, pointer->of)));
}

clt_node *clt_fat_part_of(clt_checker *checker, clt_node *kept, clt_fat_part part) {
    return clt_load(checker->tree, clt_member(checker->tree, kept, part));
}

clt_node *clt_move(clt_checker *checker, const clt_type *pointer, clt_node *fat, clt_node *count,
                   uint64_t bytes) {
    clt_tree *tree = checker->tree;
    clt_node *offset =
        clt_binary(tree, CLT_MULTIPLY, clt_load(tree, count), clt_integer(tree, CLT_ULONG, bytes));
    if (offset->kind == CLT_INTEGER && !offset->integer)
        return fat;
    return CLT_SUPPORT(checker, clt_name_in_space(checker, clt_space_of(pointer), "move"), fat,
                       offset);
}

clt_node *clt_adopt(clt_checker *checker, const clt_type *pointer, clt_node *thin) {
    return CLT_SUPPORT(checker, clt_name_in_space(checker, clt_space_of(pointer), "adopt"), thin);
}

clt_node *clt_thin_of(clt_checker *checker, const clt_type *pointer, clt_node *fat) {
    return clt_convert(
        checker->tree,
        CLT_SUPPORT(checker, clt_name_in_space(checker, clt_space_of(pointer), "address"), fat),
        pointer);
}

clt_node *clt_thin(clt_checker *checker, clt_node *pointer) {
    if (!clt_is_tracked(pointer->type))
        return clt_checked(checker, pointer);
    const clt_node *bare = pointer;
    while (bare->kind == CLT_CONVERT && bare->type->kind == CLT_POINTER)
        bare = bare->operands[0];
    if (bare->kind == CLT_INTEGER ||
        (bare->kind == CLT_DECAY && bare->operands[0]->kind == CLT_STRING))
        return clt_convert(checker->tree, (clt_node *)bare, pointer->type);
    if (pointer->kind == CLT_ADDRESS && pointer->operands[0]->kind == CLT_VARIABLE)
        return clt_address(checker->tree,
                           clt_retyped_variable(checker, pointer->operands[0]->variable));
    return clt_thin_of(checker, pointer->type, clt_checked(checker, pointer));
}

clt_node *clt_rebase(clt_checker *checker, const clt_type *to, clt_node *kept, clt_node *base) {
    return CLT_SUPPORT(
        checker, clt_name_in_space(checker, clt_space_of(to), "make"), base,
        clt_fat_part_of(checker, kept, CLT_OFFSET), clt_fat_part_of(checker, kept, CLT_SIZE),
        clt_fat_part_of(checker, kept, CLT_WRITABLE), clt_fat_part_of(checker, kept, CLT_OBJECT));
}

clt_node *clt_check_pointer_conversion(clt_checker *checker, clt_node *node) {
    clt_tree *tree = checker->tree;
    clt_node *from = node->operands[0];
    while (from->kind == CLT_CONVERT && from->type->kind == CLT_POINTER &&
           from->operands[0]->kind == CLT_INTEGER)
        from = from->operands[0];
    if (!clt_is_tracked(node->type))
        return clt_convert(tree, clt_thin(checker, from), node->type);
    if (!clt_is_tracked(from->type))
        return clt_adopt(checker, node->type, clt_checked(checker, from));
    clt_node *fat = clt_checked(checker, from);
    if (clt_space_of(from->type) == clt_space_of(node->type))
        return fat;
    clt_guard guard = {0};
    clt_node *kept = clt_keep(checker, &guard, fat);
    return clt_after_steps(
        checker, &guard,
        clt_rebase(checker, node->type, kept, clt_fat_part_of(checker, kept, CLT_BASE)));
}

/* ---- The addresses of objects ---- */

/* `object` is new, and a variable or a string. */
static clt_node *point_to(clt_checker *checker, const clt_type *pointer, clt_node *object,
                          clt_node *number) {
    clt_tree *tree = checker->tree;
    const size_t bytes = clt_size(tree, object->type);
    const bool is_constant = clt_qualifiers(object->type) & (CLT_CONST | CLT_CONSTANT);
    clt_node *start =
        object->type->kind == CLT_ARRAY ? clt_load(tree, object) : clt_address(tree, object);
    return CLT_SUPPORT(checker, clt_name_in_space(checker, clt_space_of(pointer), "make"), start,
                       clt_integer(tree, CLT_ULONG, 0), clt_integer(tree, CLT_ULONG, bytes),
                       clt_integer(tree, CLT_ULONG, is_constant ? 0 : bytes), number);
}

static clt_node *locate_variable(clt_checker *checker, const clt_type *pointer,
                                 clt_variable *variable) {
    clt_tree *tree = checker->tree;
    clt_checked_entity *known = &checker->entities[variable->entity.number];
    clt_node *object = clt_retyped_variable(checker, variable);
    if (!known->object) {
        const char *name = variable->entity.name;
        const char *noun = !*name                            ? "compound literal"
                           : object->type->kind == CLT_ARRAY ? "array"
                                                             : "variable";
        known->object = (uint32_t)clt_new_own_object(checker, name, noun, object->type)->integer;
        /* So that an offset alone tells whether an access is aligned. */
        if (checker->cast_alignment > clt_alignment(tree, object->type))
            variable->alignment = clc_larger(variable->alignment, checker->cast_alignment);
    }
    return point_to(checker, pointer, object, clt_integer(tree, CLT_UINT, known->object));
}

/* A struct that is only a value, but has an array. */
static clt_node *locate_value(clt_checker *checker, const clt_type *pointer, clt_node *value) {
    clt_guard guard = {0};
    clt_node *kept = clt_keep(checker, &guard, clt_checked(checker, value));
    clt_node *number = clt_new_own_object(checker, "", "value", kept->type);
    return clt_after_steps(checker, &guard, point_to(checker, pointer, kept, number));
}

static clt_node *locate_element(clt_checker *checker, clt_node *element, clt_guard *guard) {
    clt_node *from = element->operands[0];
    if (from->kind != CLT_DECAY) {
        clt_node *fat = clt_checked(checker, from);
        return clt_move(checker, from->type, guard ? clt_keep(checker, guard, fat) : fat,
                        clt_checked(checker, element->operands[1]),
                        clt_stride(checker, from->type));
    }
    clt_node *array = from->operands[0];
    clt_node *fat = clt_locate(checker, array, guard);
    fat = guard ? clt_keep(checker, guard, fat) : fat;
    const size_t bytes = clt_size(
        checker->tree, clt_retype(checker, element->type, clt_holds_fat(checker, element)));
    clt_node *index = guard ? clt_check_index(checker, guard, element)
                            : clt_checked(checker, element->operands[1]);
    return clt_move(checker, from->type, fat, index, bytes);
}

clt_node *clt_locate(clt_checker *checker, clt_node *object, clt_guard *guard) {
    clt_tree *tree = checker->tree;
    const clt_type *pointer = clt_pointer(tree, object->type);
    switch (object->kind) {
    case CLT_VARIABLE: return locate_variable(checker, pointer, object->variable);
    case CLT_STRING:
        return point_to(checker, pointer, object,
                        clt_new_own_object(checker, "", "string", object->type));
    case CLT_DEREFERENCE: return clt_checked(checker, object->operands[0]);
    case CLT_INDEX: return locate_element(checker, object, guard);
    case CLT_MEMBER:
        return clt_move(checker, pointer, clt_locate(checker, object->operands[0], guard),
                        clt_integer(tree, CLT_INT, 1),
                        object->operands[0]->type->record->places[object->index].offset);
    case CLT_LANE: {
        clt_node *fat = clt_locate(checker, object->operands[0], guard);
        return clt_move(checker, pointer, fat, clt_checked(checker, object->operands[1]),
                        clt_size(tree, object->type));
    }
    default: return locate_value(checker, pointer, object);
    }
}
