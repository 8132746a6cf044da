/* The expressions that OpenCL C spells otherwise than C. */
#include "compiler/print/opencl.h"

static bool is_special_conversion(const clt_node *node) {
    return node->kind == CLT_CONVERT &&
           (node->type->kind == CLT_VECTOR || node->type->kind == CLT_SAMPLER);
}

clt_precedence clt_precedence_in_opencl(const clt_node *node) {
    /* Drivers differ on whether a vector literal takes a postfix operator as a whole. */
    if (node->kind == CLT_SPLAT || node->kind == CLT_JOIN)
        return CLT_AS_PREFIX;
    if (node->kind == CLT_BUILTIN && clt_is_integer(node->type->kind))
        return CLT_AS_PREFIX;
    return is_special_conversion(node) ? CLT_AS_POSTFIX : clt_precedence_of(node);
}

void clt_put_opencl_function_name(clt_printer *printer, const clt_function *function) {
    if (function->is_kernel)
        clt_put(printer, clt_kernel_symbol(function));
    else
        clt_put_function(printer, function);
}

static void put_arguments(clt_printer *printer, const clt_node *node, size_t first) {
    clt_put(printer, "(");
    clt_put_list(printer, node, first, "");
    clt_put(printer, ")");
}

/* Each driver has its own numbers for these names, and some take only a constant with a name. */
static void put_sampler(clt_printer *printer, const clt_node *value) {
    if (value->kind != CLT_INTEGER)
        CLC_SYNTAX_ERROR(printer->tree->reader, value, "a sampler is made from a constant");
    const uint64_t bits = value->integer;
    const char *address = bits & CLCUDA_SAMPLER_CLAMP_TO_EDGE     ? "CLAMP_TO_EDGE"
                          : bits & CLCUDA_SAMPLER_CLAMP           ? "CLAMP"
                          : bits & CLCUDA_SAMPLER_REPEAT          ? "REPEAT"
                          : bits & CLCUDA_SAMPLER_MIRRORED_REPEAT ? "MIRRORED_REPEAT"
                                                                  : "NONE";
    const char *name = CLT_FORMAT(printer->tree, "__sampler%u", (unsigned)bits);
    clc_text *definition = clt_put_shared_name(printer, name);
    if (definition)
        clc_text_format(definition,
                        "__constant sampler_t %s = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | "
                        "CLK_FILTER_%s;\n",
                        name, bits & CLCUDA_SAMPLER_NORMALIZED ? "TRUE" : "FALSE", address,
                        bits & CLCUDA_SAMPLER_LINEAR ? "LINEAR" : "NEAREST");
}

static void put_conversion(clt_printer *printer, const clt_node *node) {
    if (node->type->kind == CLT_SAMPLER) {
        put_sampler(printer, node->operands[0]);
    } else if (node->type->kind == CLT_VECTOR) {
        clc_text_format(printer->out, "convert_%s", node->type->name);
        put_arguments(printer, node, 0);
    } else if (node->type->kind == CLT_EVENT) {
        clt_put(printer, "0");
    } else {
        clt_put_node(printer, node);
    }
}

static void put_lanes(clt_printer *printer, const clt_node *node, uint64_t lanes) {
    const clt_node *vector = node->operands[0];
    const size_t count = clt_lanes(node->type);
    clt_put_operand(printer, vector, CLT_AS_POSTFIX);
    /* Only these two reach the spare lane of three. */
    if (count == 2 && clt_lane_number(lanes, 1) >= vector->type->count && lanes % 16 % 3) {
        clt_put(printer, clt_lane_number(lanes, 0) == 1 ? ".odd" : ".hi");
        return;
    }
    clt_put(printer, ".s");
    for (size_t i = 0; i < count; i++)
        clc_text_format(printer->out, "%x", clt_lane_number(lanes, i));
}

static void put_builtin(clt_printer *printer, const clt_node *call) {
    const clt_builtin *builtin = call->builtin;
    if (!builtin->name && builtin->type_argument)
        CLC_SYNTAX_ERROR(printer->tree->reader, call, "OpenCL C cannot turn %s into %s",
                         clt_show(printer->tree, call->operands[0]->type),
                         clt_show(printer->tree, call->type));
    if (clt_is_integer(call->type->kind)) /* a size_t may be narrower */
        clt_put_cast(printer, call->type);
    clt_put(printer, builtin->name ? builtin->name : builtin->symbol);
    put_arguments(printer, call, builtin->is_spaced);
}

/* GNU's, which only a source that has one needs. */
static void put_statements(clt_printer *printer, const clt_node *node) {
    clt_node *nothing =
        clt_convert(printer->tree, clt_integer(printer->tree, CLT_INT, 0), clt_basic(CLT_VOID));
    clt_node *result = node->operands[node->count - 1];
    nothing->place = node->place;
    clt_end_line(printer, "({");
    clt_put_statements(printer, node->operands, node->count - 1);
    clt_put_statements(printer, result ? &result : &nothing, 1);
    clt_start_line(printer, node->place);
    clt_put(printer, "})");
}

/* A choice of two pointers has the attributes of only one's pointee. */
static void put_dereference(clt_printer *printer, const clt_node *node) {
    const clt_node *pointer = node->operands[0];
    clt_put(printer, "*");
    if (pointer->kind == CLT_CHOOSE)
        clt_put_cast(printer, pointer->type);
    clt_put_operand(printer, pointer, CLT_AS_PREFIX);
}

void clt_put_opencl_node(clt_printer *printer, const clt_node *node) {
    switch (node->kind) {
    case CLT_FLOATING:
        if (node->type->kind == CLT_HALF)
            clt_put_cast(printer, node->type);
        clt_put_floating(
            printer, node->floating, node->type->kind == CLT_DOUBLE ? CLT_DOUBLE : CLT_FLOAT,
            "__builtin_inff()", clt_is_drivers_nan(node) ? "NAN" : "__builtin_nanf(\"\")");
        break;
    case CLT_STRING: clt_put_quoted(printer, node); break;
    case CLT_DECAY: clt_put_quoted(printer, node->operands[0]); break;
    case CLT_DEREFERENCE: put_dereference(printer, node); break;
    case CLT_CONVERT: put_conversion(printer, node); break;
    case CLT_SWIZZLE: put_lanes(printer, node, node->lanes); break;
    case CLT_LANE:
        if (node->operands[1]->kind == CLT_INTEGER &&
            node->operands[1]->integer < node->operands[0]->type->count)
            put_lanes(printer, node, node->operands[1]->integer);
        else
            clt_put_node(printer, node);
        break;
    case CLT_SPLAT:
    case CLT_JOIN:
        clt_put_cast(printer, node->type);
        if (node->count)
            put_arguments(printer, node, 0);
        else
            clt_put(printer, "(0)");
        break;
    case CLT_CALL:
        clt_put_opencl_function_name(printer, node->function);
        put_arguments(printer, node, 0);
        break;
    case CLT_BUILTIN: put_builtin(printer, node); break;
    case CLT_PRINTF:
        clt_put(printer, "printf");
        put_arguments(printer, node, 0);
        break;
    case CLT_STATEMENTS: put_statements(printer, node); break;
    default: clt_put_node(printer, node);
    }
}

void clt_put_opencl_initializer(clt_printer *printer, const clt_node *initializer) {
    if (initializer && initializer->kind != CLT_LIST) {
        clt_put_exactly(printer, initializer);
        return;
    }
    const char *separator = "";
    clt_put(printer, "{");
    for (size_t i = 0; initializer && i < initializer->count; i++) {
        if (!initializer->operands[i])
            continue;
        clt_put(printer, separator);
        separator = ", ";
        if (i && initializer->type->record) { /* a member that fills a gap may lie before it */
            clt_put(printer, ".");
            clt_put_member(printer, initializer->type->record, i);
            clt_put(printer, " = ");
        } else if (i && !initializer->operands[i - 1]) {
            clc_text_format(printer->out, "[%zu] = ", i);
        }
        clt_put_opencl_initializer(printer, initializer->operands[i]);
    }
    clt_put(printer, "}");
}
