/* The program's variables and functions. Each of the program's own functions takes the description
 * of the launch first. A kernel is such a function, so that kernels can call it, and a __global__
 * entry point that calls that. */
#include "compiler/print/cxx.h"

static void put_variable(clt_printer *printer, const clt_variable *variable) {
    clt_start_line(printer, variable->entity.place);
    /* The host may read and write one that is not static. */
    const bool is_open = variable->entity.linkage == CLT_EXTERNAL && !clt_is_read_only(variable);
    clt_put(printer, is_open ? "" : "static ");
    clt_put(printer, variable->is_broadcast ? "CL_BROADCAST " : "__device__ ");
    clt_put_declarator(printer, variable, clt_is_read_only(variable) ? " const" : "");
    clt_put(printer, " = ");
    clt_put_initializer(printer, variable->start);
    clt_end_line(printer, ";");
}

static void put_head(clt_printer *printer, const clt_function *function) {
    clt_put(printer, function->is_kernel          ? "static __device__ __forceinline__ "
                     : function->is_never_inlined ? "static __device__ __attribute__((noinline)) "
                                                  : "static __device__ inline ");
    clt_put_type(printer, function->entity.type->of);
    clt_put(printer, " ");
    clt_put_function(printer, function);
    clt_put(printer, function->is_helper ? "(" : "(const cl_launch &launch");
    for (size_t i = 0; i < function->parameters.count; i++) {
        const clt_variable *parameter = function->parameters.items[i];
        clt_put(printer, i || !function->is_helper ? ", " : "");
        clt_put_parameter_type(printer, parameter->entity.type);
        clt_put(printer, " ");
        clt_put_variable(printer, parameter);
    }
    clt_put(printer, ")");
}

static void put_function(clt_printer *printer, const clt_function *function) {
    clt_start_line(printer, function->entity.place);
    put_head(printer, function);
    clt_put_body(printer, function);
    /* C lets a function end without a value if none is used; in C++ that is undefined. */
    if (!function->is_helper && function->entity.type->of->kind != CLT_VOID)
        clt_end_line(printer, "    return {};");
    clt_end_line(printer, "}");
}

/* It arrives as an offset into dynamic shared memory. */
static bool is_local_pointer(const clt_type *type) {
    return type->kind == CLT_POINTER && clt_space_of(type) == CLT_LOCAL;
}

static void put_entry(clt_printer *printer, const clt_function *kernel) {
    const clt_variables *parameters = &kernel->parameters;
    const size_t *required = kernel->required_local;
    const size_t group = printer->tree->is_cuda || (printer->tree->spares_registers && !required[0])
                             ? clt_most_work_items(kernel)
                             : required[0] * required[1] * required[2];
    clc_text *out = printer->out;
    clt_start_line(printer, kernel->entity.place);
    clt_put(printer, "extern \"C\" __global__ void ");
    if (group && kernel->resident_groups)
        clc_text_format(out, "CL_BOUNDS(%zu, %zu) ", group, kernel->resident_groups);
    else if (group)
        clc_text_format(out, "__launch_bounds__(%zu) ", group);
    clc_text_format(out, "%s(", clt_cxx_entry(printer->tree, kernel));
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_type *type = parameters->items[i]->entity.type;
        clt_put_parameter_type(printer, is_local_pointer(type) ? clt_basic(CLT_UINT)
                                        : type->kind == CLT_POINTER
                                            ? type
                                            : clt_unqualify(printer->tree, type));
        clc_text_format(out, " argument%zu, ", i);
    }
    clt_end_line(printer, "cl_launch_parameter parameter) {");
    clc_text_format(out, "    const cl_launch launch = {parameter, {%zu, %zu, %zu}}; ", required[0],
                    required[1], required[2]);
    clt_put_function(printer, kernel);
    clt_put(printer, "(launch");
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_type *type = parameters->items[i]->entity.type;
        if (is_local_pointer(type)) {
            clt_put(printer, ", cl_dynamic_at<");
            clt_put_type(printer, type->of);
        }
        clc_text_format(out, is_local_pointer(type) ? ">(argument%zu)" : ", argument%zu", i);
    }
    clt_end_line(printer, ");");
    clt_end_line(printer, "}");
}

static void put_declaration(clt_printer *printer, const clt_variable *variable) {
    clt_put(printer, variable->storage == CLT_IN_GROUP ? "__shared__ " : "");
    clt_put_declarator(printer, variable, "");
}

void clt_print_cxx(clt_tree *tree, clt_printed *result) {
    static const clt_dialect dialect = {
        "LL",         "asm",    clt_put_cxx_type,      clt_alike_in_cxx, put_declaration,
        put_variable, put_head, clt_precedence_in_cxx, clt_put_cxx_node};
    clt_cxx_printer state = {{&dialect, tree, .out = &result->parts[CLT_DEFINITIONS]},
                             CLC_NEW_ARRAY(tree->reader, bool, tree->numbers_given + 1)};
    clt_printer *printer = &state.base;
    clt_put_globals(printer);
    for (size_t i = 0; i < tree->functions.count; i++) {
        const clt_function *function = tree->functions.items[i];
        if (!function->entity.is_reached)
            continue;
        put_function(printer, function);
        if (function->is_kernel)
            put_entry(printer, function);
    }
    printer->out = &result->parts[CLT_RECORDS];
    clt_put_cxx_types(printer);
}
