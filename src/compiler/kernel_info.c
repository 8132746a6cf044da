#include "compiler/kernel_info.h"

#include "base/size.h"
#include "compiler/print/print.h"

static const char grid_barrier[] = "cl_grid_barrier";

static clcuda_parameter_kind kind_of(const clt_type *type) {
    switch (type->kind) {
    case CLT_POINTER:
        return clt_space_of(type) == CLT_LOCAL ? CLCUDA_PARAMETER_LOCAL : CLCUDA_PARAMETER_BUFFER;
    case CLT_IMAGE_1D: return CLCUDA_PARAMETER_IMAGE_1D;
    case CLT_IMAGE_1D_BUFFER: return CLCUDA_PARAMETER_IMAGE_1D_BUFFER;
    case CLT_IMAGE_1D_ARRAY: return CLCUDA_PARAMETER_IMAGE_1D_ARRAY;
    case CLT_IMAGE_2D: return CLCUDA_PARAMETER_IMAGE_2D;
    case CLT_IMAGE_2D_ARRAY: return CLCUDA_PARAMETER_IMAGE_2D_ARRAY;
    case CLT_IMAGE_3D: return CLCUDA_PARAMETER_IMAGE_3D;
    case CLT_SAMPLER: return CLCUDA_PARAMETER_SAMPLER;
    case CLT_VECTOR:
    case CLT_RECORD: return CLCUDA_PARAMETER_AGGREGATE;
    default:
        return clt_is_floating(type->kind) ? CLCUDA_PARAMETER_FLOATING : CLCUDA_PARAMETER_INTEGER;
    }
}

/* CUDA's own types have the names that stream/probe.c gives them. */
static const char *type_name(clt_tree *tree, const clt_type *type) {
    const bool is_pointer = type->kind == CLT_POINTER;
    const clt_type *base = is_pointer ? type->of : type;
    if (clt_is_image(type) && tree->is_cuda)
        return "cudaTextureObject_t";
    if (clt_is_image(type) && (type->qualifiers & CLT_READ_WRITE))
        return CLT_FORMAT(tree, CLC_READ_WRITE_PREFIX "%s", clt_show(tree, type));
    if (!tree->is_cuda || base->kind != CLT_UINT || base->distinct)
        return clt_show(tree, type);
    return !is_pointer                    ? "unsigned"
           : base->qualifiers & CLT_CONST ? "const unsigned *"
                                          : "unsigned *";
}

static uint32_t alignment_behind(clt_tree *tree, const clt_type *pointer) {
    const clt_type *element = clt_element_type(pointer->of);
    const bool has_size =
        element->record ? element->record->is_complete
                        : clt_is_arithmetic(clt_lane(element)) || element->kind == CLT_POINTER;
    return has_size ? (uint32_t)clt_alignment(tree, pointer->of) : element->kind == CLT_VOID;
}

static clcuda_parameter describe_parameter(clt_tree *tree, clt_field field) {
    const clt_type *type = field.type;
    if (type->reference)
        CLC_SYNTAX_ERROR(tree->reader, &field,
                         "a kernel's parameter cannot be a reference, since no argument gives one; "
                         "make it a pointer");
    clcuda_parameter parameter = {.name = field.name ? field.name->text : "",
                                  .type = type_name(tree, type),
                                  .kind = kind_of(type)};
    if (parameter.kind == CLCUDA_PARAMETER_BUFFER)
        parameter.alignment = alignment_behind(tree, type);
    if (type->kind == CLT_POINTER)
        parameter.is_const = (clt_qualifiers(type->of) & (CLT_CONST | CLT_CONSTANT)) != 0;
    else if (clt_is_image(type))
        parameter.is_const = !(type->qualifiers & CLT_ACCESS);
    else if (type->kind != CLT_SAMPLER) /* no launch can pass 0 bytes */
        parameter.bytes =
            (uint32_t)clc_larger(clt_size(tree, type), clt_natural_alignment(tree, type));
    return parameter;
}

static clc_kernel_info describe_kernel(clt_tree *tree, const clt_function *kernel,
                                       bool is_translated) {
    const clt_fields *fields = &kernel->entity.type->parameters;
    const size_t count =
        fields->count - kernel->sampler_count - kernel->takes_shared - kernel->takes_variables;
    clcuda_parameter *parameters = CLC_NEW_ARRAY(tree->reader, clcuda_parameter, count);
    for (size_t i = 0; i < count; i++)
        parameters[i] = describe_parameter(tree, fields->items[i]);
    clc_kernel_info info = {
        .signature = {.name = kernel->entity.name,
                      .parameters = parameters,
                      .parameter_count = count},
        .symbol = is_translated ? clt_cxx_entry(tree, kernel) : clt_kernel_symbol(kernel),
        .is_translated = is_translated,
        .reserved_local = kernel->reserved_local,
        .is_cuda_c = tree->is_cuda,
        .takes_shared = kernel->takes_shared,
        .takes_variables = kernel->takes_variables,
        .most_work_items = tree->is_cuda ? clt_most_work_items(kernel) : 0,
    };
    memcpy(info.signature.required_local, kernel->required_local, sizeof kernel->required_local);
    return info;
}

/* Adds the functions that it calls to `callees`, unless they were seen before. */
static bool has_grid_barrier(clt_tree *tree, const clt_node *node, bool *is_seen,
                             clt_functions *callees) {
    if (!node)
        return false;
    if (node->kind == CLT_CALL && !is_seen[node->function->entity.number]) {
        is_seen[node->function->entity.number] = true;
        CLC_PUSH(tree->reader, *callees, node->function);
    }
    bool has = node->kind == CLT_BUILTIN && strcmp(node->builtin->symbol, grid_barrier) == 0;
    for (size_t i = 0; !has && i < node->count; i++)
        has = has_grid_barrier(tree, node->operands[i], is_seen, callees);
    return has;
}

static bool reaches_grid_barrier(clt_tree *tree, const clt_function *kernel) {
    bool *is_seen = CLC_NEW_ARRAY(tree->reader, bool, tree->numbers_given + 1);
    clt_functions callees = {0};
    bool has = has_grid_barrier(tree, kernel->body, is_seen, &callees);
    for (size_t i = 0; !has && i < callees.count; i++)
        has = has_grid_barrier(tree, callees.items[i]->body, is_seen, &callees);
    return has;
}

void clc_describe_kernels(clt_tree *tree, bool is_translated, clc_unit *unit) {
    const bool may_cooperate = is_translated && strstr(unit->text, grid_barrier);
    for (size_t i = 0; i < tree->functions.count; i++) {
        const clt_function *kernel = tree->functions.items[i];
        if (!kernel->is_kernel || !kernel->entity.is_defined)
            continue;
        clc_kernel_info info = describe_kernel(tree, kernel, is_translated);
        info.takes_ragged_range = !tree->is_cuda && clc_options_allow_ragged_groups(&unit->options);
        info.needs_cooperation = may_cooperate && reaches_grid_barrier(tree, kernel);
        for (size_t k = 0; k < (tree->is_cuda ? kernel->host_names.count : 1); k++) {
            if (tree->is_cuda)
                info.signature.name = kernel->host_names.items[k];
            clc_reader_check(tree->reader,
                             clc_kernel_list_add(&unit->arena, &unit->kernels, &info));
        }
    }
    if (tree->is_cuda)
        clc_kernel_list_drop_namesakes(&unit->kernels, &tree->reader->log);
}
