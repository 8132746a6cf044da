/* How an object starts its life. A constructor works in place: it is called for a temporary, and
 * whoever knows the real object puts that in the temporary's stead. */
#include "compiler/parse/cxx.h"

void clt_refuse_destructor(clt_parser *parser, const clt_type *type) {
    const clt_class *class = clt_completed(clt_element_type(type));
    if (!class || !class->has_destructor)
        return;
    const clt_fields *members = &class->type->record->members;
    clc_reader_charge(parser->tree->reader, parser->tree->place,
                      class->bases.count + members->count, 0);
    for (size_t i = 0; i < class->bases.count; i++)
        if (class->bases.items[i]->is_empty)
            clt_refuse_destructor(parser, class->bases.items[i]->type);
    for (size_t i = 0; i < members->count; i++)
        clt_refuse_destructor(parser, members->items[i].type);
    if (class->has_own_cleanup)
        clt_refuse_cxx(parser, CLT_FORMAT(parser->tree, "an object of %s, which has a destructor,",
                                          clt_show(parser->tree, class->type)));
}

clt_node *clt_initializer_value(clt_parser *parser, clt_node *initializer) {
    clt_tree *tree = parser->tree;
    return initializer->kind < CLT_LIST
               ? initializer
               : clt_load(tree, clt_compound(tree, initializer->type, initializer));
}

/* ---- Constructors ---- */

bool clt_is_construction(const clt_node *node) {
    if (node->kind != CLT_COMMA || !node->type->record || node->count != 2 ||
        node->operands[0]->kind != CLT_CALL)
        return false;
    const clt_routine *routine = node->operands[0]->function->routine;
    return routine->owner && routine->name == routine->owner->parser->cxx->constructor;
}

static clt_node *empty_list(clt_parser *parser, const clt_type *type) {
    return clt_new_node(parser->tree, CLT_LIST, clt_unqualify(parser->tree, type), NULL, 0);
}

static clt_node *copy_trivially(clt_parser *parser, const clt_class *class, clt_node *value) {
    if (!clt_derives_from(value->type, class->type))
        return clt_coerce(parser, value, class->type, "a copy");
    return class->is_empty
               ? clt_after(parser, value,
                           clt_initializer_value(parser, empty_list(parser, class->type)))
               : clt_as_copy(clt_value_of(parser, clt_base_of(parser, value, class->type)));
}

clt_node *clt_construct_with(clt_parser *parser, clt_routine *constructor, clt_nodes arguments) {
    clt_tree *tree = parser->tree;
    const clt_class *class = constructor->owner;
    clt_refuse_destructor(parser, class->type);
    if (constructor->is_defaulted && constructor->special != CLT_NOT_SPECIAL &&
        class->is_trivial[constructor->special])
        return arguments.count ? copy_trivially(parser, class, arguments.items[0]) : NULL;
    clt_node *object = clt_new_temporary(tree, class->type)->node;
    clt_node *call = clt_call_routine(parser, constructor, object, arguments);
    return CLT_NODE(tree, CLT_COMMA, class->type, call, clt_load(tree, object));
}

static clt_routine *constructor_for(clt_parser *parser, const clt_type *type, clt_nodes arguments) {
    clt_choice choice = {clt_constructors_of(parser, type), .arguments = arguments,
                         .leeway = CLT_IMPLICIT};
    clt_choose_overload(parser, &choice);
    return clt_chosen(parser, &choice, clt_show(parser->tree, type));
}

/* As by "T()": what no constructor of the user's sets is zero. */
static clt_node *construct_value(clt_parser *parser, const clt_type *type) {
    clt_tree *tree = parser->tree;
    if (type->kind == CLT_ARRAY || clt_is_trivial(type, CLT_DEFAULT_CONSTRUCTOR))
        return clt_complete_list(parser, empty_list(parser, type));
    clt_routine *constructor = constructor_for(parser, type, (clt_nodes){0});
    clt_node *made = clt_construct_with(parser, constructor, (clt_nodes){0});
    if (!constructor->is_defaulted || constructor->owner->is_empty)
        return made;
    clt_node *object = made->operands[1]->operands[0];
    clt_node *zeros = clt_initializer_value(parser, empty_list(parser, type));
    return CLT_NODE(tree, CLT_COMMA, made->type, clt_assign(tree, object, zeros), made);
}

static clt_node *construct_scalar(clt_parser *parser, const clt_type *type, clt_nodes arguments) {
    if (arguments.count > 1 || type->kind == CLT_ARRAY || (!arguments.count && type->reference))
        CLT_FAIL(parser->tree, "%s cannot be made of %zu values", clt_show(parser->tree, type),
                 arguments.count);
    if (!arguments.count)
        return clt_cxx_cast(parser, clt_integer(parser->tree, CLT_INT, 0), type);
    clt_node *value = arguments.items[0];
    return !type->reference && (value->type->record || clt_class_of(type, CLT_ENUM_CLASS))
               ? clt_cxx_cast(parser, value, type)
               : clt_coerce(parser, value, type, "an initialiser");
}

clt_node *clt_copy_object(clt_parser *parser, const clt_type *type, clt_node *value,
                          clt_leeway leeway) {
    clt_size(parser->tree, type);
    clt_refuse_destructor(parser, type);
    if (value->type->record == type->record && !clt_is_lvalue(value) &&
        (!value->is_lvalue || value->kind == CLT_COMPOUND))
        return clt_value_of(parser, value);
    const clt_class *class = clt_completed(type);
    const bool is_trivial = class->is_trivial[CLT_COPY_CONSTRUCTOR];
    clt_choice choice = {clt_constructors_of(parser, type), .arguments = {&value, 1},
                         .is_implicit = leeway != CLT_EXPLICIT, .leeway = CLT_STANDARD};
    if (!is_trivial || !class->is_aggregate)
        clt_choose_overload(parser, &choice);
    /* No constructor takes one that is volatile, but its bytes can be copied. */
    return is_trivial && !choice.best
               ? copy_trivially(parser, class, value)
               : clt_construct_with(parser,
                                    clt_chosen(parser, &choice, clt_show(parser->tree, type)),
                                    choice.arguments);
}

clt_node *clt_construct(clt_parser *parser, const clt_type *type, clt_nodes arguments) {
    clt_tree *tree = parser->tree;
    if (!type->record && (type->kind != CLT_ARRAY || arguments.count))
        return construct_scalar(parser, type, arguments);
    clt_size(tree, type);
    clt_refuse_destructor(parser, type);
    if (!arguments.count)
        return construct_value(parser, type);
    if (arguments.count == 1 && clt_derives_from(arguments.items[0]->type, type))
        return clt_copy_object(parser, type, arguments.items[0], CLT_EXPLICIT);
    return clt_construct_with(parser, constructor_for(parser, type, arguments), arguments);
}

/* ---- Braces. What they hold is read once to choose an overload, and again for an aggregate. ----
 */

clt_node *clt_read_braces(clt_parser *parser) {
    const clc_token *brace = clt_take(parser);
    const bool was_in_angles = parser->around.is_in_angles;
    parser->around.is_in_angles = false;
    clt_nodes parts = {0};
    while (!clt_at(parser, "}")) {
        if (clt_accept(parser, ".") && clt_expect_name(parser))
            clt_expect(parser, "=");
        clt_node *part = clt_read_assignment(parser);
        CLC_PUSH(parser->tree->reader, parts, part);
        if (!clt_accept(parser, ","))
            break;
    }
    parser->around.is_in_angles = was_in_angles;
    clt_expect(parser, "}");
    clt_node *braces =
        clt_new_node(parser->tree, CLT_LIST, clt_braces_type(), parts.items, parts.count);
    braces->brace = brace;
    return braces;
}

typedef struct {
    const clt_type *type;
    clt_node *initializer;
} reading;

static void read_initializer(clt_parser *parser, void *state) {
    reading *job = state;
    job->initializer = clt_read_cxx_initializer(parser, &job->type);
}

static clt_node *read_again(clt_parser *parser, const clt_node *braces, const clt_type *type,
                            bool is_probe) {
    reading job = {type, NULL};
    clt_replay(parser,
               (clt_passage){parser->scope, braces->brace, parser->around.horizon,
                             .routine = parser->around.routine, .is_inline = true,
                             .is_probe = is_probe},
               read_initializer, &job);
    return job.initializer;
}

bool clt_braces_fill(clt_parser *parser, const clt_node *braces, const clt_type *aggregate) {
    return read_again(parser, braces, aggregate, true) != NULL;
}

clt_node *clt_from_braces(clt_parser *parser, clt_node *braces, const clt_type *type) {
    return clt_is_aggregate(type)
               ? read_again(parser, braces, type, false)
               : clt_construct(parser, type, (clt_nodes){braces->operands, braces->count});
}

clt_node *clt_read_cxx_initializer(clt_parser *parser, const clt_type **type) {
    if (clt_accept(parser, "("))
        return clt_construct(parser, *type, clt_read_arguments(parser));
    clt_accept(parser, "=");
    return clt_read_initializer(parser, type);
}

clt_node *clt_read_default_member(clt_parser *parser, const clt_class *class, size_t index,
                                  clt_routine *constructor) {
    const clt_field *field = &class->type->record->members.items[index];
    reading job = {field->type, NULL};
    clt_replay(parser,
               (clt_passage){class->scope, field->fallback, field->fallback, .routine = constructor,
                             .is_inline = true},
               read_initializer, &job);
    return job.initializer;
}

static clt_node *missing_part(clt_parser *parser, const clt_type *type, size_t index) {
    const clt_type *part = clt_part_type(type, index);
    if (type->record && type->record->members.items[index].fallback)
        return clt_read_default_member(parser, clt_completed(type), index, NULL);
    return clt_is_trivial(part, CLT_DEFAULT_CONSTRUCTOR) ? NULL : construct_value(parser, part);
}

clt_node *clt_complete_list(clt_parser *parser, clt_node *list) {
    const clt_type *type = list->type;
    if (list->kind != CLT_LIST || clt_is_trivial(type, CLT_DEFAULT_CONSTRUCTOR) ||
        (clt_is_union(type) && list->count))
        return list;
    if (type->record && !list->count)
        return construct_value(parser, type);
    const size_t count = clt_part_count(type);
    clc_reader_charge(parser->tree->reader, list->place, count, 0);
    clt_node *whole = clt_new_node(parser->tree, CLT_LIST, type, NULL, count);
    for (size_t i = 0; i < count; i++)
        whole->operands[i] = i < list->count && list->operands[i]
                                 ? clt_complete_list(parser, list->operands[i])
                                 : missing_part(parser, type, i);
    return whole;
}

/* ---- In place ---- */

clt_node *clt_for_elements(clt_parser *parser, clt_node *object, clt_node *source,
                           clt_element_rule *each) {
    clt_tree *tree = parser->tree;
    if (object->type->kind != CLT_ARRAY)
        return each(parser, object, source);
    clt_node *index = clt_new_temporary(tree, clt_basic(CLT_LONG))->node;
    clt_node *body = clt_for_elements(
        parser, clt_index(tree, clt_load(tree, object), clt_load(tree, index)),
        source ? clt_index(tree, clt_load(tree, source), clt_load(tree, index)) : NULL, each);
    if (!body)
        return NULL;
    clt_node *test = clt_binary(tree, CLT_LESS, clt_load(tree, index),
                                clt_integer(tree, CLT_LONG, object->type->count));
    clt_node *step =
        clt_apply_update(parser, CLT_UPDATE, CLT_ADD, index, clt_integer(tree, CLT_INT, 1));
    return CLT_NODE(
        tree, CLT_SEQUENCE, NULL, clt_assign(tree, index, clt_integer(tree, CLT_LONG, 0)),
        CLT_NODE(tree, CLT_LOOP, NULL, test, CLT_NODE(tree, CLT_BLOCK, NULL, body), step));
}

static clt_node *construct_by_default(clt_parser *parser, clt_node *object, clt_node *source) {
    (void)source;
    const clt_nodes none = {0};
    return clt_initialize(
        parser, object,
        clt_construct_with(parser, constructor_for(parser, object->type, none), none));
}

static clt_node *copy_bytes(clt_parser *parser, clt_node *object, clt_node *source) {
    return clt_assign(parser->tree, object, clt_load(parser->tree, source));
}

clt_node *clt_initialize(clt_parser *parser, clt_node *object, clt_node *initializer) {
    clt_tree *tree = parser->tree;
    if (!initializer)
        return clt_is_trivial(object->type, CLT_DEFAULT_CONSTRUCTOR)
                   ? NULL
                   : clt_for_elements(parser, object, NULL, construct_by_default);
    if (clt_is_construction(initializer)) {
        clt_node *call = initializer->operands[0];
        call->operands[0] =
            clt_convert(tree, clt_address_of(parser, object), call->operands[0]->type);
        return call;
    }
    if (object->type->kind == CLT_ARRAY) {
        clt_node *filled = clt_compound(tree, initializer->type, initializer);
        return CLT_NODE(tree, CLT_SEQUENCE, NULL,
                        clt_convert(tree, clt_load(tree, filled), clt_basic(CLT_VOID)),
                        clt_for_elements(parser, object, filled->variable->node, copy_bytes));
    }
    clt_node *value = clt_initializer_value(parser, initializer);
    /* The one byte of an empty base is also that of a field. */
    const clt_class *class = clt_completed(object->type);
    return class && class->is_empty ? clt_convert(tree, value, clt_basic(CLT_VOID))
                                    : clt_assign(tree, object, value);
}
