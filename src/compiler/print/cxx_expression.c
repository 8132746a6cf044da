/* The expressions that C++ spells otherwise than C. */
#include "compiler/print/cxx.h"

clt_precedence clt_precedence_in_cxx(const clt_node *node) {
    return node->kind == CLT_BUILTIN && clt_is_integer(node->type->kind) ? CLT_AS_PREFIX
                                                                         : clt_precedence_of(node);
}

static void put_variable(clt_printer *printer, const clt_variable *variable) {
    const bool is_constant = variable->storage == CLT_IN_PROGRAM && clt_is_read_only(variable);
    if (is_constant) {
        clt_put(printer, "const_cast<");
        clt_put_type(printer, variable->entity.type);
        clt_put(printer, " &>(");
    }
    clt_put_variable(printer, variable);
    clt_put(printer, is_constant ? ")" : "");
}

static void put_arguments(clt_printer *printer, const clt_node *call, bool takes_launch) {
    clt_put(printer, takes_launch ? "(launch" : "(");
    clt_put_list(printer, call, 0, takes_launch ? ", " : "");
    clt_put(printer, ")");
}

static void put_builtin(clt_printer *printer, const clt_node *call) {
    const clt_builtin *builtin = call->builtin;
    if (clt_is_integer(call->type->kind)) /* the library may give another integer */
        clt_put_cast(printer, call->type);
    clt_put(printer, builtin->symbol);
    if (builtin->type_argument || builtin->other_arguments) {
        clt_put(printer, "<");
        if (builtin->type_argument)
            clt_put_type(printer, builtin->type_argument);
        clt_put(printer, builtin->type_argument && builtin->other_arguments ? ", " : "");
        clt_put(printer, builtin->other_arguments ? builtin->other_arguments : "");
        clt_put(printer, ">");
    }
    put_arguments(printer, call, builtin->is_launched);
}

static void put_printf(clt_printer *printer, const clt_node *call) {
    clt_put(printer, "printf(");
    clt_put_quoted(printer, call->operands[0]);
    for (size_t i = 1; i < call->count; i++) {
        const clt_type *type = call->operands[i]->type;
        clt_put(printer, type->kind != CLT_POINTER    ? ", "
                         : type->of->kind == CLT_CHAR ? ", (const char *)"
                                                      : ", (const void *)");
        clt_put_operand(printer, call->operands[i], CLT_AS_PREFIX);
    }
    clt_put(printer, ")");
}

/* In parentheses, since two '[' in a row start an attribute. */
static void put_lambda(clt_printer *printer, const clt_node *node) {
    clt_put(printer, "([&]() -> ");
    clt_put_type(printer, node->type);
    clt_end_line(printer, " {");
    clt_put_statements(printer, node->operands, node->count - 1);
    clt_node *result = CLT_NODE(printer->tree, CLT_RETURN, NULL, node->operands[node->count - 1]);
    result->place = node->place;
    clt_put_statements(printer, &result, 1);
    clt_start_line(printer, node->place);
    clt_put(printer, "}())");
}

void clt_put_cxx_node(clt_printer *printer, const clt_node *node) {
    switch (node->kind) {
    case CLT_VARIABLE: put_variable(printer, node->variable); break;
    case CLT_FLOATING:
        if (node->type->kind == CLT_HALF)
            clc_text_format(printer->out, "half{0x%04x}", clt_half_bits(node->floating));
        else
            clt_put_floating(printer, node->floating, node->type->kind, "CL_INFINITY", "CL_NAN");
        break;
    case CLT_STRING:
        clc_text_format(printer->out, "*(cl_array<schar, %zu> *)", node->type->count);
        clt_put_quoted(printer, node);
        break;
    case CLT_DECAY:
        clt_put(printer, "(schar *)");
        clt_put_quoted(printer, node->operands[0]);
        break;
    case CLT_ADDRESS:
        if (clt_is_restricted(node->operands[0]->type))
            clt_put_cast(printer, node->type);
        clt_put_node(printer, node);
        break;
    case CLT_LANE:
        clt_put_operand(printer, node->operands[0], CLT_AS_POSTFIX);
        clt_put(printer, ".s[");
        clt_put_operand(printer, node->operands[1], CLT_AS_ASSIGNMENT);
        clt_put(printer, "]");
        break;
    case CLT_JOIN:
        clt_put_type(printer, node->type);
        clt_put(printer, "{{");
        clt_put_list(printer, node, 0, "");
        clt_put(printer, "}}");
        break;
    case CLT_LIST:
        clt_put_type(printer, node->type);
        clt_put_initializer(printer, node);
        break;
    case CLT_CALL:
        clt_put_function(printer, node->function);
        put_arguments(printer, node, !node->function->is_helper);
        break;
    case CLT_BUILTIN: put_builtin(printer, node); break;
    case CLT_PRINTF: put_printf(printer, node); break;
    case CLT_STATEMENTS: put_lambda(printer, node); break;
    default: clt_put_node(printer, node);
    }
}
