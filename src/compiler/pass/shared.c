/* CUDA C's __shared__ variables. Each kernel declares those that it reaches in its outermost scope,
 * which is where OpenCL C wants them. All the extern arrays are one last parameter. */
#include "base/size.h"
#include "compiler/pass/passes.h"

enum { VECTOR_ALIGNMENT = 16, MOST_DYNAMIC_ALIGNMENT = 128 };

static bool is_shared(const clt_variable *variable) {
    return variable->storage == CLT_IN_GROUP;
}

/* A driver aligns local memory for the type that the parameter points to. */
static const clt_type *pointer_for(clt_tree *tree, const clt_variable *array) {
    const clt_type *type = array->entity.type;
    const size_t alignment = clc_larger(
        array->alignment, clt_alignment(tree, clt_is_open_array(type) ? type->of : type));
    if (alignment > MOST_DYNAMIC_ALIGNMENT)
        CLT_FAIL(tree,
                 "the extern __shared__ array '%s' is aligned to %zu bytes, and more than %d is "
                 "not supported",
                 array->entity.name, alignment, MOST_DYNAMIC_ALIGNMENT);
    const size_t lanes = clc_larger(alignment, VECTOR_ALIGNMENT) / sizeof(uint64_t);
    return clt_pointer(tree, clt_qualify(tree, clt_vector(tree, CLT_ULONG, lanes), CLT_LOCAL));
}

static clt_node *place_dynamic(clt_tree *tree, const clt_variable *array) {
    clt_function *kernel = tree->function;
    const clt_type *type = pointer_for(tree, array);
    if (!kernel->takes_shared)
        clt_add_parameter(tree, array->entity.name, type);
    kernel->takes_shared = true;
    const size_t last = kernel->parameters.count - 1;
    clt_variable *memory = kernel->parameters.items[last];
    if (type->of->count > memory->entity.type->of->count)
        kernel->entity.type->parameters.items[last].type = memory->entity.type =
            memory->node->type = type;
    return clt_object_at(tree, clt_load(tree, memory->node), array->entity.type);
}

static clt_node *place(clt_tree *tree, clt_variable *variable, clt_nodes *start) {
    if (variable->is_dynamic)
        return place_dynamic(tree, variable);
    const clt_type *type = variable->entity.type;
    clt_variable *own = clt_new_variable(tree, variable->entity.name, type, CLT_IN_GROUP);
    own->entity.is_defined = true;
    own->alignment = variable->alignment;
    /* Kernels view arrays as float4, since NVIDIA's compiler happens to align them for that. */
    if (clt_size(tree, type) >= VECTOR_ALIGNMENT)
        own->alignment = clc_larger(own->alignment, VECTOR_ALIGNMENT);
    clt_node *declaration = clt_declaration(tree, own);
    CLC_PUSH(tree->reader, *start, declaration);
    return own->node;
}

bool clt_place_shared(clt_tree *tree) {
    return clt_hand_down(tree, &(clt_supplier){is_shared, place});
}
