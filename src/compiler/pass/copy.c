/* Copies of functions, for passes that give each use its own. */
#include "compiler/pass/passes.h"

void clt_charge_copy(clt_tree *tree, size_t bytes) {
    if (bytes > CLC_MAX_TRANSLATION_BYTES - tree->reader->spelled_bytes)
        clc_reader_fail(tree->reader, tree->place, CLCUDA_ERROR_LIMIT,
                        "with a copy of each function and struct for each way in which it is used, "
                        "the program passes the limit of %d bytes",
                        CLC_MAX_TRANSLATION_BYTES);
    clc_reader_charge(tree->reader, tree->place, 0, bytes);
}

clt_variable *clt_copy_variable(clt_tree *tree, const clt_variable *variable) {
    clt_charge_copy(tree, sizeof *variable);
    clt_variable *copy = clt_new_variable(tree, "", variable->entity.type, variable->storage);
    const clt_variable blank = *copy;
    *copy = *variable;
    copy->entity.number = blank.entity.number;
    copy->node = blank.node;
    copy->copy = NULL;
    return copy;
}

static clt_variables copy_variables(clt_tree *tree, clt_variables variables) {
    clt_variables copies = {0};
    for (size_t i = 0; i < variables.count; i++) {
        clt_variable *variable = variables.items[i];
        variable->copy = clt_copy_variable(tree, variable);
        CLC_PUSH(tree->reader, copies, variable->copy);
    }
    return copies;
}

static clt_label *copy_label(clt_tree *tree, clt_label *label, const clt_function *owner) {
    if (label->copied_for != owner) {
        label->copied_for = owner;
        label->copy = CLC_NEW(tree->reader, clt_label);
        *label->copy = *label;
    }
    return label->copy;
}

static clt_node *copy_node(clt_tree *tree, clt_node *node, const clt_function *owner) {
    if (!node)
        return NULL;
    if (node->kind == CLT_VARIABLE)
        return node->variable->copy ? node->variable->copy->node : node;
    clt_charge_copy(tree, sizeof *node + node->count * sizeof(clt_node *));
    clt_node *copy = clt_remake(tree, node, NULL);
    if (node->kind == CLT_DECLARE && node->variable->storage != CLT_IN_PROGRAM)
        copy->variable = node->variable->copy = clt_copy_variable(tree, node->variable);
    else if (node->kind == CLT_COMPOUND && node->variable->copy)
        copy->variable = node->variable->copy;
    else if (node->kind == CLT_LABEL || node->kind == CLT_GOTO)
        copy->label = copy_label(tree, node->label, owner);
    for (size_t i = 0; i < node->count; i++)
        copy->operands[i] = copy_node(tree, node->operands[i], owner);
    return copy;
}

clt_function *clt_copy_function(clt_tree *tree, const clt_function *function) {
    clt_charge_copy(tree, sizeof *function);
    clt_function *copy = clt_new_function(tree, "", function->entity.type);
    const unsigned number = copy->entity.number;
    *copy = *function;
    copy->entity.number = number;
    copy->entity.linkage = CLT_INTERNAL;
    copy->is_kernel = false;
    copy->parameters = copy_variables(tree, function->parameters);
    copy->temporaries = copy_variables(tree, function->temporaries);
    copy->body = copy_node(tree, function->body, copy);
    return copy;
}
