/* The functions that passes add to a program. */
#include "compiler/pass/passes.h"

static void add_type(clc_text *key, const clt_type *type) {
    for (; type; type = type->of) {
        const uint64_t facts[] = {type->kind | (uint64_t)type->qualifiers << 32, type->count,
                                  type->record ? type->record->number : 0, type->alignment};
        clc_text_append(key, facts, sizeof facts);
    }
}

static clt_function *make(clt_tree *tree, clt_helper helper, const clt_node *node,
                          clt_node *const *arguments, size_t count) {
    clt_type *type = clt_derive(tree, CLT_FUNCTION, node->type);
    clt_function *function = clt_new_function(tree, helper.name, type);
    function->is_helper = function->entity.is_defined = function->entity.is_reached = true;
    clt_node **parameters = CLC_NEW_ARRAY(tree->reader, clt_node *, count);
    for (size_t i = 0; i < count; i++) {
        const clt_field field = {.type = arguments[i]->type};
        clt_variable *variable = clt_new_variable(tree, "", field.type, CLT_ON_STACK);
        CLC_PUSH(tree->reader, type->parameters, field);
        CLC_PUSH(tree->reader, function->parameters, variable);
        parameters[i] = variable->node;
    }
    clt_function *caller = tree->function;
    tree->function = function;
    function->body = CLT_NODE(tree, CLT_BLOCK, NULL, helper.make_body(tree, node, parameters));
    tree->function = caller;
    return function;
}

clt_node *clt_call_helper(clt_tree *tree, clt_helper helper, const clt_node *node,
                          clt_node *const *arguments, size_t count) {
    clc_reader *reader = tree->reader;
    clc_text *key = &reader->scratch;
    key->length = 0;
    clc_text_append(key, helper.name, strlen(helper.name) + 1);
    clc_text_append(key, &helper.detail, sizeof helper.detail);
    add_type(key, node->type);
    for (size_t i = 0; i < count; i++)
        add_type(key, arguments[i]->type);
    clc_spelling *known =
        clc_intern(reader, CLC_TOKEN_OTHER, clc_reader_need(reader, key->failed ? NULL : key->data),
                   key->length);
    if (!known->meaning)
        known->meaning = make(tree, helper, node, arguments, count);
    clt_node *call = clt_new_node(tree, CLT_CALL, node->type, arguments, count);
    call->function = known->meaning;
    return call;
}
