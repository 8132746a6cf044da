/* An OpenCL buffer argument starts at a multiple of the device's alignment. For views that do not,
 * each kernel gets a further uint for each buffer, after all other parameters, and starts by moving
 * that pointer on by so many bytes. */
#include "compiler/pass/passes.h"

static size_t own_parameter_count(const clt_function *kernel) {
    return kernel->entity.type->parameters.count - kernel->sampler_count - kernel->takes_shared -
           kernel->takes_variables;
}

static bool is_buffer(const clt_variable *parameter) {
    const clt_type *type = parameter->entity.type;
    return type->kind == CLT_POINTER && clt_space_of(type) != CLT_LOCAL;
}

static clt_node *shifted(clt_tree *tree, clt_node *pointer, clt_node *bytes) {
    const clt_type *type = pointer->type;
    const clt_type *byte = clt_qualify(tree, clt_basic(CLT_UCHAR), clt_space_of(type));
    clt_node *start = clt_convert(tree, pointer, clt_pointer(tree, byte));
    return clt_convert(tree, clt_address(tree, clt_index(tree, start, bytes)), type);
}

static void shift_kernel(clt_tree *tree, clt_function *kernel) {
    clt_variables parameters = {0};
    clt_variables shifts = {0};
    clt_nodes start = {0};
    tree->place = kernel->entity.place;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        clt_variable *own = kernel->parameters.items[i];
        if (i >= own_parameter_count(kernel) || !is_buffer(own)) {
            CLC_PUSH(tree->reader, parameters, own);
            continue;
        }
        clt_variable *given = clt_new_variable(tree, "", own->entity.type, CLT_ON_STACK);
        clt_variable *bytes = clt_new_variable(tree, "", clt_basic(CLT_UINT), CLT_ON_STACK);
        CLC_PUSH(tree->reader, parameters, given);
        CLC_PUSH(tree->reader, shifts, bytes);
        clt_node *declaration = clt_declaration(tree, own);
        declaration->operands[0] =
            shifted(tree, clt_load(tree, given->node), clt_load(tree, bytes->node));
        CLC_PUSH(tree->reader, start, declaration);
    }
    for (size_t i = 0; i < shifts.count; i++)
        CLC_PUSH(tree->reader, parameters, shifts.items[i]);
    kernel->parameters = parameters;
    clt_prepend(tree, kernel, start);
}

/* A kernel that another calls gets pointers that are right already. */
static clt_node *pass_no_shifts(clt_tree *tree, clt_node *node) {
    if (node->kind != CLT_CALL || !node->function->is_kernel)
        return node;
    clt_node *longer = clt_longer_call(tree, node, node->function->parameters.count);
    for (size_t i = node->count; i < longer->count; i++)
        longer->operands[i] = clt_integer(tree, CLT_UINT, 0);
    return longer;
}

/* CUDA C's variables lie in a buffer, which both builds are given. */
static void require_no_variables(clt_tree *tree) {
    for (size_t i = 0; !tree->is_cuda && i < tree->variables.count; i++) {
        const clt_variable *variable = tree->variables.items[i];
        tree->place = variable->entity.place;
        if (variable->entity.is_reached && !clt_is_read_only(variable))
            CLT_FAIL(tree, "a second build would not share the variable '%s'",
                     variable->entity.name);
    }
}

void clt_shift_buffers(clt_tree *tree) {
    require_no_variables(tree);
    for (size_t i = 0; i < tree->functions.count; i++)
        if (tree->functions.items[i]->is_kernel && tree->functions.items[i]->entity.is_reached)
            shift_kernel(tree, tree->functions.items[i]);
    clt_apply(tree, pass_no_shifts);
}
