#include "compiler/tree/tree.h"

static clt_entity new_entity(clt_tree *tree, const char *name, const clt_type *type) {
    return (clt_entity){.name = name,
                        .type = type,
                        .place = tree->place,
                        .number = ++tree->numbers_given,
                        .unit = tree->unit};
}

clt_variable *clt_new_variable(clt_tree *tree, const char *name, const clt_type *type,
                               clt_storage storage) {
    clt_variable *variable = CLC_NEW(tree->reader, clt_variable);
    variable->entity = new_entity(tree, name, type);
    variable->storage = storage;
    variable->node = clt_new_node(tree, CLT_VARIABLE, type, NULL, 0);
    variable->node->variable = variable;
    variable->node->is_lvalue = true;
    if (storage == CLT_IN_PROGRAM)
        CLC_PUSH(tree->reader, tree->variables, variable);
    return variable;
}

clt_function *clt_new_function(clt_tree *tree, const char *name, const clt_type *type) {
    clt_function *function = CLC_NEW(tree->reader, clt_function);
    function->entity = new_entity(tree, name, type);
    CLC_PUSH(tree->reader, tree->functions, function);
    return function;
}

clt_variable *clt_new_temporary(clt_tree *tree, const clt_type *type) {
    clt_variable *variable = clt_new_variable(tree, "", type, CLT_ON_STACK);
    CLC_PUSH(tree->reader, tree->function->temporaries, variable);
    return variable;
}
