/* Adds checks to what the kernels reach. This file gives functions and kernels their new
 * parameters. */
#include "compiler/pass/check.h"

#include "base/size.h"

static clt_node *declare(clt_tree *tree, clt_variable *variable) {
    clt_node *declaration = CLT_NODE(tree, CLT_DECLARE, NULL, NULL);
    declaration->variable = variable;
    return declaration;
}

static clt_variable *add_parameter(clt_tree *tree, clt_variables *list, const clt_type *type) {
    clt_variable *parameter = clt_new_variable(tree, "", type, CLT_ON_STACK);
    CLC_PUSH(tree->reader, *list, parameter);
    return parameter;
}

static const clt_type *support_parameter(const clt_checker *checker, size_t index) {
    return clt_support_function(checker, "start")->entity.type->parameters.items[index].type;
}

/* `parameter` becomes a variable that starts with `fat`. */
static void receive(clt_checker *checker, clt_variable *parameter, clt_node *fat,
                    clt_nodes *steps) {
    clt_tree *tree = checker->tree;
    const clt_type *declared = parameter->entity.type;
    clt_node *variable = clt_retyped_variable(checker, parameter);
    clt_node *pair[] = {
        declare(tree, parameter),
        clt_assign(tree, variable,
                   variable->type->record ? fat : clt_thin_of(checker, declared, fat))};
    clt_node *step = clt_sequence(tree, (clt_nodes){pair, CLC_COUNT(pair)});
    CLC_PUSH(tree->reader, *steps, step);
}

/* The types that parameters have in the source. */
static const clt_type *declared_type(const clt_function *function, size_t index) {
    return function->entity.type->parameters.items[index].type;
}

static void finish_body(clt_checker *checker, clt_function *function, clt_nodes steps) {
    clt_tree *tree = checker->tree;
    const clt_type *result = clt_retype(checker, function->entity.type->of, true);
    checker->has_limited_loop = false;
    const clt_node *body = clt_checked(checker, function->body);
    for (size_t i = 0; i < body->count; i++)
        CLC_PUSH(tree->reader, steps, body->operands[i]);
    if (checker->has_limited_loop && result->kind != CLT_VOID && !clt_is_opaque(result) &&
        body->operands[body->count - 1]->kind != CLT_RETURN) { /* its end can now be reached */
        clt_node *last = CLT_NODE(tree, CLT_RETURN, NULL, clt_zero(checker, result));
        CLC_PUSH(tree->reader, steps, last);
    }
    function->body = clt_new_node(tree, CLT_BLOCK, NULL, steps.items, steps.count);
}

static void check_function(clt_checker *checker, clt_function *function) {
    clt_tree *tree = checker->tree;
    clt_variables parameters = {0};
    clt_nodes steps = {0};
    checker->state = add_parameter(tree, &parameters, support_parameter(checker, 0))->node;
    for (size_t i = 0; i < function->parameters.count; i++) {
        clt_variable *parameter = function->parameters.items[i];
        const clt_type *type = declared_type(function, i);
        if (clt_is_tracked(type) && checker->entities[parameter->entity.number].is_exposed) {
            clt_node *fat = add_parameter(tree, &parameters, clt_retype(checker, type, true))->node;
            receive(checker, parameter, fat, &steps);
        } else {
            clt_retyped_variable(checker, parameter);
            CLC_PUSH(tree->reader, parameters, parameter);
        }
    }
    finish_body(checker, function, steps);
    function->parameters = parameters;
    function->is_helper = false; /* it calls functions that take the launch */
    clt_type *type = CLC_NEW(tree->reader, clt_type);
    *type = *function->entity.type;
    type->of = clt_retype(checker, type->of, true);
    function->entity.type = type;
}

/* ---- Kernels ---- */

static clt_node *go_to_end(clt_tree *tree, clt_node *node) {
    static clt_label end = {.name = ""};
    if (node->kind != CLT_RETURN)
        return node;
    clt_node *jump = clt_new_node(tree, CLT_GOTO, NULL, NULL, 0);
    jump->label = &end;
    return node->operands[0] ? CLT_NODE(tree, CLT_SEQUENCE, NULL, node->operands[0], jump) : jump;
}

/* Returns the call that tells its size after a fault. */
static clt_node *receive_memory(clt_checker *checker, clt_variable *parameter, clt_node *thin,
                                clt_node *argument, clt_nodes *steps) {
    clt_tree *tree = checker->tree;
    const clt_type *type = thin->type;
    const bool is_extern_array = tree->is_cuda && clt_space_of(type) == CLT_LOCAL;
    clt_node *number = clt_new_object(
        checker, (clc_checked_object){parameter->entity.name,
                                      is_extern_array ? "array" : "argument", .is_argument = true});
    clt_node *writable = clt_qualifiers(type->of) & (CLT_CONST | CLT_CONSTANT)
                             ? clt_integer(tree, CLT_ULONG, 0)
                             : CLT_SUPPORT(checker, "writable_of", argument);
    receive(checker, parameter,
            CLT_SUPPORT(checker, clt_name_in_space(checker, clt_space_of(type), "make"), thin,
                        clt_integer(tree, CLT_ULONG, 0), CLT_SUPPORT(checker, "size_of", argument),
                        writable, number),
            steps);
    return CLT_SUPPORT(checker, "tell_size", clt_state(checker), number,
                       CLT_SUPPORT(checker, "size_of", argument));
}

/* Its first statement is left for start_kernel. The new parameters are as fault_table.h says. */
static void check_kernel(clt_checker *checker, clt_function *kernel) {
    clt_tree *tree = checker->tree;
    clt_variables parameters = {0};
    clt_variables hidden = {0};
    clt_nodes steps = {0};
    clt_nodes ending = {0};
    checker->state =
        clt_new_temporary(tree, clt_unqualify(tree, support_parameter(checker, 0)->of))->node;
    CLC_PUSH(tree->reader, steps, checker->state);
    clt_node *label = go_to_end(tree, CLT_NODE(tree, CLT_RETURN, NULL, NULL));
    label->kind = CLT_LABEL;
    CLC_PUSH(tree->reader, ending, label);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        clt_variable *parameter = kernel->parameters.items[i];
        if (declared_type(kernel, i)->kind != CLT_POINTER) {
            CLC_PUSH(tree->reader, parameters, parameter);
            continue;
        }
        clt_node *thin = add_parameter(tree, &parameters, declared_type(kernel, i))->node;
        clt_node *size = add_parameter(tree, &hidden, clt_basic(CLT_ULONG))->node;
        clt_node *tell = receive_memory(checker, parameter, thin, size, &steps);
        CLC_PUSH(tree->reader, ending, tell);
    }
    clt_node *memory = add_parameter(tree, &hidden, support_parameter(checker, 1))->node;
    clt_node *finish = CLT_SUPPORT(checker, "finish", clt_state(checker), memory);
    CLC_PUSH(tree->reader, ending, finish);
    kernel->body = clt_rewrite(tree, kernel->body, go_to_end);
    finish_body(checker, kernel, steps);
    tree->place = kernel->entity.place;
    kernel->body =
        CLT_NODE(tree, CLT_BLOCK, NULL,
                 clt_sequence(tree, (clt_nodes){kernel->body->operands, kernel->body->count}),
                 clt_sequence(tree, ending));
    for (size_t i = 0; i < hidden.count; i++)
        CLC_PUSH(tree->reader, parameters, hidden.items[i]);
    kernel->parameters = parameters;
}

/* Once it is known how much spare local memory the functions need. */
static void start_kernel(clt_checker *checker, const clt_function *kernel) {
    clt_tree *tree = checker->tree;
    clt_node **first = &kernel->body->operands[0]->operands[0];
    clt_node *memory = kernel->parameters.items[kernel->parameters.count - 1]->node;
    checker->state = *first;
    if (!checker->spare_local_bytes) {
        *first = CLT_SUPPORT(checker, "start", clt_state(checker), memory,
                             clt_integer(tree, CLT_INT, 0));
        return;
    }
    const clt_type *byte = clt_qualify(tree, clt_basic(CLT_UCHAR), CLT_LOCAL);
    clt_variable *spare =
        clt_new_variable(tree, "", clt_array(tree, byte, checker->spare_local_bytes), CLT_IN_GROUP);
    spare->alignment = checker->spare_local_bytes;
    *first = CLT_NODE(tree, CLT_SEQUENCE, NULL, declare(tree, spare),
                      CLT_SUPPORT(checker, "start", clt_state(checker), memory, spare->node));
}

static void make_twins(clt_checker *checker, const clt_node *node) {
    clt_tree *tree = checker->tree;
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            make_twins(checker, node->operands[i]);
    const clt_function *kernel =
        node->kind == CLT_CALL && node->function->is_kernel ? node->function : NULL;
    if (!kernel || checker->entities[kernel->entity.number].twin)
        return;
    clt_function *twin = clt_new_function(tree, kernel->entity.name, kernel->entity.type);
    twin->entity.is_defined = twin->entity.is_reached = true;
    twin->parameters = kernel->parameters;
    for (size_t i = 0; i < kernel->temporaries.count; i++)
        CLC_PUSH(tree->reader, twin->temporaries, kernel->temporaries.items[i]);
    twin->body = clt_copy(tree, kernel->body);
    checker->entities[kernel->entity.number].twin = twin;
}

void clt_add_checks(clt_tree *tree, const clt_check_job *job) {
    clt_checker checker = {
        tree, *job,
        .entities = CLC_NEW_ARRAY(tree->reader, clt_checked_entity, tree->numbers_given + 1)};
    clt_find_exposed(&checker);
    clt_find_meetings(&checker);
    for (size_t i = 0, count = tree->functions.count; i < count; i++)
        if (clt_is_checked(&checker, tree->functions.items[i]))
            make_twins(&checker, tree->functions.items[i]->body);
    for (size_t i = 0; i < tree->functions.count; i++) {
        clt_function *function = tree->function = tree->functions.items[i];
        if (!clt_is_checked(&checker, function))
            continue;
        tree->place = function->entity.place;
        for (size_t k = 0; k < function->temporaries.count; k++)
            clt_retyped_variable(&checker, function->temporaries.items[k]);
        (function->is_kernel ? check_kernel : check_function)(&checker, function);
    }
    tree->function = NULL;
    for (size_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.items[i]->is_kernel && tree->functions.items[i]->body)
            start_kernel(&checker, tree->functions.items[i]);
}
