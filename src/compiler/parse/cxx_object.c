/* Objects in C++: what is an lvalue, and the ways to an object's address, bases and fields. */
#include "compiler/parse/cxx.h"

clt_node *clt_as_generic(clt_parser *parser, clt_node *pointer) {
    const clt_type *pointee = pointer->type->of;
    if (clt_space_of(pointer->type) == CLT_GENERIC)
        return pointer;
    if (pointer->count && pointer->operands[0]->kind == CLT_STRING)
        pointee = clt_qualify(parser->tree, pointee, CLT_CONST);
    return clt_convert(parser->tree, pointer,
                       clt_pointer_to(parser, clt_without(parser->tree, pointee, CLT_SPACES)));
}

clt_node *clt_address_of(clt_parser *parser, clt_node *object) {
    if (object->kind == CLT_DEREFERENCE && !object->operands[0]->type->reference &&
        object->operands[0]->kind == CLT_LOAD)
        return object->operands[0];
    return clt_as_generic(parser, clt_address(parser->tree, object));
}

clt_node *clt_through_reference(clt_parser *parser, clt_node *node) {
    return node->type->reference ? clt_dereference(parser->tree, clt_load(parser->tree, node))
                                 : node;
}

/* Of an operand that has been read already. */
static bool was_lvalue(const clt_node *value) {
    return !value->is_copy && clt_is_lvalue(value->kind == CLT_LOAD ? value->operands[0] : value);
}

bool clt_is_lvalue(const clt_node *node) {
    clt_node *const *operands = node->operands;
    if (node->is_copy)
        return false;
    switch (node->kind) {
    case CLT_ASSIGN:
    case CLT_UPDATE: return true;
    case CLT_CHOOSE: return was_lvalue(operands[1]) && was_lvalue(operands[2]);
    case CLT_COMMA: return was_lvalue(operands[node->count - 1]);
    case CLT_MEMBER: return clt_is_lvalue(operands[0]);
    case CLT_COMPOUND: return false;
    case CLT_VARIABLE: return *node->variable->entity.name != '\0';
    case CLT_DEREFERENCE:
        return operands[0]->type->reference != CLT_RVALUE_REFERENCE ||
               operands[0]->kind == CLT_LOAD;
    default: return node->is_lvalue;
    }
}

static clt_node *address_behind(clt_parser *parser, clt_node *value) {
    return clt_address_of(parser, value->kind == CLT_LOAD ? value->operands[0]
                                                          : clt_object_of(parser, value));
}

static clt_node *address_of_target(clt_parser *parser, clt_node *assignment) {
    clt_tree *tree = parser->tree;
    clt_node *address = clt_address_of(parser, assignment->operands[0]);
    if (assignment->operands[0]->kind == CLT_VARIABLE)
        return CLT_NODE(tree, CLT_COMMA, address->type, assignment, address);
    clt_node *kept = clt_new_temporary(tree, address->type)->node;
    clt_node *change = clt_remake(tree, assignment, assignment->operands);
    change->operands[0] = clt_dereference(tree, clt_load(tree, kept));
    return CLT_NODE(tree, CLT_COMMA, address->type, clt_assign(tree, kept, address), change,
                    clt_load(tree, kept));
}

static clt_node *address_of_choice(clt_parser *parser, clt_node *choice) {
    clt_tree *tree = parser->tree;
    clt_node *yes = address_behind(parser, choice->operands[1]);
    clt_node *no = address_behind(parser, choice->operands[2]);
    const clt_type *common =
        clt_pointer(tree, clt_qualify(tree, yes->type->of, clt_qualifiers(no->type->of)));
    return clt_choose(tree, choice->operands[0], clt_convert(tree, yes, common),
                      clt_convert(tree, no, common));
}

clt_node *clt_object_of(clt_parser *parser, clt_node *node) {
    clt_tree *tree = parser->tree;
    if (node->is_lvalue)
        return node;
    if (!clt_is_lvalue(node) && !clt_is_construction(node)) {
        clt_size(tree, node->type);
        return clt_compound(tree, node->type, node);
    }
    if (node->kind == CLT_MEMBER)
        return clt_member(tree, clt_object_of(parser, node->operands[0]), node->index);
    if (node->kind != CLT_COMMA)
        return clt_dereference(
            tree, (node->kind == CLT_CHOOSE ? address_of_choice : address_of_target)(parser, node));
    clt_node *sequence = clt_remake(tree, node, node->operands);
    clt_node **last = &sequence->operands[node->count - 1];
    *last = address_behind(parser, *last);
    sequence->type = (*last)->type;
    return clt_dereference(tree, sequence);
}

clt_node *clt_as_copy(clt_node *value) {
    value->is_copy |= was_lvalue(value);
    return value;
}

clt_node *clt_as_expiring(clt_parser *parser, clt_node *object) {
    return clt_reinterpret_object(
        parser, object,
        clt_reference_to(parser, clt_plain_type(parser, object->type), CLT_RVALUE_REFERENCE));
}

/* The same memory as another type. */
static clt_node *viewed_as(clt_parser *parser, clt_node *object, const clt_type *type) {
    clt_node *address = clt_address_of(parser, clt_object_of(parser, object));
    return clt_dereference(parser->tree,
                           clt_convert(parser->tree, address, clt_pointer_to(parser, type)));
}

clt_node *clt_base_of(clt_parser *parser, clt_node *object, const clt_type *base) {
    if (object->type->record == base->record)
        return object;
    clt_size(parser->tree, object->type);
    const clt_class *class = clt_completed(base);
    if (class->is_empty)
        return viewed_as(parser, object,
                         clt_qualify(parser->tree, class->type, object->type->qualifiers & CLT_CV));
    while (object->type->record != base->record)
        object = clt_member(parser->tree, object, 0);
    return object;
}

clt_node *clt_field_of(clt_parser *parser, clt_node *object, const clt_symbol *field) {
    const clt_type *owner = field->type;
    if (!clt_derives_from(object->type, owner))
        CLT_FAIL(parser->tree, "'%s' needs an object of %s", field->name->text,
                 clt_show(parser->tree, owner));
    clt_size(parser->tree, owner);
    const clt_type *type = clt_part_type(owner, clt_find_member(owner->record, field->name));
    if (type->kind == CLT_ARRAY || (clt_is_construction(object) && owner->record->holds_pointers))
        object = clt_object_of(parser, object);
    object = clt_base_of(parser, object, owner);
    if (field->is_mutable && (object->type->qualifiers & CLT_CONST))
        object = viewed_as(parser, object, owner);
    return clt_through_reference(parser, clt_select_member(parser, object, field->name));
}

clt_node *clt_this(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clt_routine *routine = parser->around.routine;
    if (routine && routine->closure)
        return clt_captured_this(parser, routine);
    if (routine && routine->has_this)
        return clt_dereference(tree, clt_load(tree, routine->function->parameters.items[0]->node));
    return NULL;
}

clt_node *clt_example_of(clt_parser *parser, const clt_type *type) {
    return clt_through_reference(parser, clt_new_node(parser->tree, CLT_CALL, type, NULL, 0));
}
