/* The program's variables and functions, as OpenCL C. Kernels keep their names. */
#include "compiler/print/opencl.h"

static void put_variable(clt_printer *printer, const clt_variable *variable) {
    clt_start_line(printer, variable->entity.place);
    clt_put_opencl_declaration(printer, variable);
    if (variable->start) {
        clt_put(printer, " = ");
        clt_put_opencl_initializer(printer, variable->start);
    } else if (printer->tree->is_cuda) { /* whose constants need no initialiser */
        clt_put(printer, " = {0}");
    }
    clt_end_line(printer, ";");
}

static void put_head(clt_printer *printer, const clt_function *function) {
    const size_t *required = function->required_local;
    clt_put(printer, function->is_kernel          ? "__kernel "
                     : function->is_never_inlined ? "static __attribute__((noinline)) "
                                                  : "__CLCUDA_INLINE__ ");
    if (function->is_kernel && required[0])
        clc_text_format(printer->out, "__attribute__((reqd_work_group_size(%zu, %zu, %zu))) ",
                        required[0], required[1], required[2]);
    if (function->is_kernel && function->required_sub_group)
        clc_text_format(printer->out, "__attribute__((intel_reqd_sub_group_size(%zu))) ",
                        function->required_sub_group);
    if (function->is_kernel && function->most_work_items)
        clc_text_format(printer->out, "cl_most_work_items(%zu) ", clt_most_work_items(function));
    clt_put_type_start(printer, function->entity.type->of);
    clt_put_opencl_function_name(printer, function);
    clt_put(printer, function->parameters.count ? "(" : "(void");
    for (size_t i = 0; i < function->parameters.count; i++) {
        const clt_variable *parameter = function->parameters.items[i];
        const clt_type *type = parameter->entity.type;
        clt_put(printer, i ? ", " : "");
        clt_put_type_start(printer, type);
        clt_put_variable(printer, parameter);
        clt_put_type_end(printer, type);
    }
    clt_put(printer, ")");
    clt_put_type_end(printer, function->entity.type->of);
}

void clt_print_opencl_c(clt_tree *tree, clt_printed *result) {
    static const clt_dialect dialect = {"L",
                                        "__asm__",
                                        clt_put_opencl_type,
                                        clt_alike_in_opencl,
                                        clt_put_opencl_declaration,
                                        put_variable,
                                        put_head,
                                        clt_precedence_in_opencl,
                                        clt_put_opencl_node};
    clc_text *type_names = &result->parts[CLT_TYPE_NAMES];
    clt_opencl_printer state = {{&dialect, tree, .out = type_names}, type_names};
    clt_printer *printer = &state.base;
    if (tree->forbids_contraction)
        clt_put(printer, "#pragma OPENCL FP_CONTRACT OFF\n");
    clt_put_record_names(printer);
    printer->out = &result->parts[CLT_RECORDS];
    clt_put_opencl_records(printer);
    printer->out = &result->parts[CLT_DEFINITIONS];
    clt_put_globals(printer);
    for (size_t i = 0; i < tree->functions.count; i++) {
        const clt_function *function = tree->functions.items[i];
        if (!function->entity.is_reached)
            continue;
        clt_start_line(printer, function->entity.place);
        put_head(printer, function);
        clt_put_body(printer, function);
        clt_end_line(printer, "}");
    }
}
