/* Expressions. Parentheses come from precedence alone. */
#include "compiler/print/cxx_printer.h"

#include <math.h>
#include <stdio.h>

typedef enum {
    COMMA,
    ASSIGNMENT,
    LOGICAL_OR,
    LOGICAL_AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUALITY,
    ORDER,
    SHIFT,
    SUM,
    PRODUCT,
    PREFIX,
    POSTFIX
} precedence;

static const precedence binary_precedence[] = {
    [CLT_MULTIPLY] = PRODUCT,  [CLT_DIVIDE] = PRODUCT,  [CLT_REMAINDER] = PRODUCT,
    [CLT_ADD] = SUM,           [CLT_SUBTRACT] = SUM,    [CLT_SHIFT_LEFT] = SHIFT,
    [CLT_SHIFT_RIGHT] = SHIFT, [CLT_BIT_AND] = BIT_AND, [CLT_BIT_XOR] = BIT_XOR,
    [CLT_BIT_OR] = BIT_OR,     [CLT_LESS] = ORDER,      [CLT_GREATER] = ORDER,
    [CLT_AT_MOST] = ORDER,     [CLT_AT_LEAST] = ORDER,  [CLT_EQUAL] = EQUALITY,
    [CLT_UNEQUAL] = EQUALITY,  [CLT_AND] = LOGICAL_AND, [CLT_OR] = LOGICAL_OR,
};

static void put(clt_printer *printer, const clt_node *node, precedence least);

/* Past the nodes that C++ implies. */
static const clt_node *visible(const clt_node *node) {
    while (node->kind == CLT_LOAD ||
           (node->kind == CLT_DECAY && node->operands[0]->kind != CLT_STRING) ||
           (node->kind == CLT_CONVERT && node->type->kind == CLT_POINTER &&
            clt_print_alike(node->type, node->operands[0]->type)))
        node = node->operands[0];
    return node;
}

static precedence precedence_of(const clt_node *node) {
    switch (node->kind) {
    case CLT_COMMA: return COMMA;
    case CLT_CHOOSE:
    case CLT_ASSIGN:
    case CLT_UPDATE: return ASSIGNMENT;
    case CLT_BINARY: return binary_precedence[node->op];
    case CLT_INTEGER:
        return node->type->kind < CLT_INT || (int64_t)node->integer < 0 ? PREFIX : POSTFIX;
    case CLT_BUILTIN: return clt_is_integer(node->type->kind) ? PREFIX : POSTFIX;
    case CLT_FLOATING:
    case CLT_STRING:
    case CLT_DECAY:
    case CLT_DEREFERENCE:
    case CLT_ADDRESS:
    case CLT_CONVERT:
    case CLT_UNARY: return PREFIX;
    default: return POSTFIX;
    }
}

static void put_cast(clt_printer *printer, const clt_type *type) {
    clt_put(printer, "(");
    clt_put_type(printer, type);
    clt_put(printer, ")");
}

/* ---- Literals and names ---- */

static void put_integer(clt_printer *printer, const clt_node *node) {
    static const char *const suffixes[] = {"", "U", "LL", "ULL"};
    const clt_kind kind = node->type->kind;
    const bool is_negative = !clt_is_unsigned(kind) && (int64_t)node->integer < 0;
    const uint64_t size = is_negative ? 0 - node->integer : node->integer;
    /* The least int has no literal of its type. */
    if (kind < CLT_INT || clt_wrap(kind, size) != size || size > INT64_MAX)
        put_cast(printer, node->type);
    clt_put(printer, is_negative ? "-" : "");
    clt_put_number(printer, size);
    clt_put(printer, size > INT64_MAX ? "ULL" : kind < CLT_INT ? "" : suffixes[kind - CLT_INT]);
}

static void put_floating(clt_printer *printer, const clt_node *node) {
    const double value = node->floating;
    const clt_kind kind = node->type->kind;
    if (kind == CLT_HALF) {
        clc_text_format(printer->out, "half{0x%04x}", clt_half_bits(value));
        return;
    }
    if (!isfinite(value)) {
        clc_text_format(printer->out, "%s%s%s", kind == CLT_DOUBLE ? "(double)" : "",
                        signbit(value) ? "-" : "", isnan(value) ? "CL_NAN" : "CL_INFINITY");
        return;
    }
    char digits[64];
    (void)snprintf(digits, sizeof digits, "%.*e", kind == CLT_FLOAT ? 8 : 16, value);
    const int whole = 1 + (*digits == '-'); /* then comes the locale's decimal point */
    clc_text_format(printer->out, "%.*s.%s%s", whole, digits,
                    digits + whole + strcspn(digits + whole, "0123456789"),
                    kind == CLT_FLOAT ? "f" : "");
}

static void put_quoted(clt_printer *printer, const clt_node *string) {
    clc_text_quote(printer->out, string->bytes, string->type->count - 1);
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

/* ---- Lists ---- */

/* C++ makes a bool of a comparison. */
static bool has_own_type(const clt_node *node) {
    switch (node->kind) {
    case CLT_UNARY:
    case CLT_BINARY: return !clt_gives_truth(node->op);
    case CLT_CHOOSE:
    case CLT_COMMA: return node->type->kind != CLT_INT;
    default: return true;
    }
}

void clt_put_exactly(clt_printer *printer, const clt_node *node) {
    const bool needs_cast = !has_own_type(node);
    if (needs_cast)
        put_cast(printer, node->type);
    put(printer, node, needs_cast ? PREFIX : ASSIGNMENT);
}

static void put_list(clt_printer *printer, const clt_node *node, const char *before) {
    for (size_t i = 0; i < node->count; i++) {
        clt_put(printer, i ? ", " : before);
        if (node->kind == CLT_CALL || node->kind == CLT_COMMA)
            put(printer, node->operands[i], i || node->kind == CLT_CALL ? ASSIGNMENT : COMMA);
        else
            clt_put_exactly(printer, node->operands[i]);
    }
}

static void put_arguments(clt_printer *printer, const clt_node *call, bool takes_launch) {
    clt_put(printer, takes_launch ? "(launch" : "(");
    put_list(printer, call, takes_launch ? ", " : "");
    clt_put(printer, ")");
}

static void put_builtin(clt_printer *printer, const clt_node *call) {
    const clt_builtin *builtin = call->builtin;
    if (clt_is_integer(call->type->kind)) /* the library may give another integer */
        put_cast(printer, call->type);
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
    put_quoted(printer, call->operands[0]);
    for (size_t i = 1; i < call->count; i++) {
        const clt_type *type = call->operands[i]->type;
        clt_put(printer, type->kind != CLT_POINTER    ? ", "
                         : type->of->kind == CLT_CHAR ? ", (const char *)"
                                                      : ", (const void *)");
        put(printer, call->operands[i], PREFIX);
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

/* ---- Operators ---- */

static void put_prefixed(clt_printer *printer, const clt_node *node) {
    const clt_node *operand = node->operands[0];
    if (node->kind == CLT_CONVERT) {
        put_cast(printer, node->type);
        if (operand->type->kind == CLT_POINTER && node->type->kind > CLT_BOOL &&
            node->type->kind < CLT_ULONG)
            clt_put(printer, "(ulong)");
    } else if (node->kind == CLT_ADDRESS) {
        if (!clt_print_alike(node->type->of, operand->type))
            put_cast(printer, node->type);
        clt_put(printer, "&");
    } else {
        clt_put(printer, node->kind == CLT_UNARY ? clt_operator_text(node->op) : "*");
    }
    /* Two minus signs would be one "--". */
    put(printer, operand, node->kind == CLT_UNARY && node->op == CLT_NEGATE ? POSTFIX : PREFIX);
}

static void put_member(clt_printer *printer, const clt_node *node) {
    const clt_node *record = node->operands[0];
    const bool is_pointed_to = record->kind == CLT_DEREFERENCE;
    put(printer, is_pointed_to ? record->operands[0] : record, POSTFIX);
    clt_put(printer, is_pointed_to ? "->" : ".");
    clt_put_member(printer, record->type->record, node->index);
}

static void put_infix(clt_printer *printer, const clt_node *node) {
    const precedence own = precedence_of(node);
    const bool assigns = node->kind != CLT_BINARY;
    put(printer, node->operands[0], assigns ? PREFIX : own);
    clt_put(printer, " ");
    clt_put(printer, node->kind == CLT_ASSIGN ? "" : clt_operator_text(node->op));
    clt_put(printer, assigns ? "= " : " ");
    put(printer, node->operands[1], assigns ? own : (precedence)(own + 1));
}

static void put_bare(clt_printer *printer, const clt_node *node) {
    switch (node->kind) {
    case CLT_VARIABLE: put_variable(printer, node->variable); break;
    case CLT_INTEGER: put_integer(printer, node); break;
    case CLT_FLOATING: put_floating(printer, node); break;
    case CLT_DIGITS:
        clt_put(printer, node->bytes);
        clt_put(printer, node->type->kind == CLT_FLOAT ? "f" : "");
        break;
    case CLT_STRING:
        clc_text_format(printer->out, "*(cl_array<schar, %zu> *)", node->type->count);
        put_quoted(printer, node);
        break;
    case CLT_DECAY:
        clt_put(printer, "(schar *)");
        put_quoted(printer, node->operands[0]);
        break;
    case CLT_INDEX:
    case CLT_LANE:
        put(printer, node->operands[0], POSTFIX);
        clt_put(printer, node->kind == CLT_LANE ? ".s[" : "[");
        put(printer, node->operands[1], ASSIGNMENT);
        clt_put(printer, "]");
        break;
    case CLT_MEMBER: put_member(printer, node); break;
    case CLT_DEREFERENCE:
    case CLT_ADDRESS:
    case CLT_CONVERT:
    case CLT_UNARY: put_prefixed(printer, node); break;
    case CLT_BINARY:
    case CLT_ASSIGN:
    case CLT_UPDATE: put_infix(printer, node); break;
    case CLT_POST_UPDATE:
        put(printer, node->operands[0], POSTFIX);
        clt_put(printer, node->op == CLT_ADD ? "++" : "--");
        break;
    case CLT_CHOOSE:
        put(printer, node->operands[0], LOGICAL_OR);
        clt_put(printer, " ? ");
        put(printer, node->operands[1], ASSIGNMENT);
        clt_put(printer, " : ");
        put(printer, node->operands[2], ASSIGNMENT);
        break;
    case CLT_COMMA: put_list(printer, node, ""); break;
    case CLT_JOIN:
        clt_put_type(printer, node->type);
        clt_put(printer, "{{");
        put_list(printer, node, "");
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
    default: CLC_SYNTAX_ERROR(printer->tree->reader, node, "this expression is not supported here");
    }
}

static void put(clt_printer *printer, const clt_node *node, precedence least) {
    node = visible(node);
    const bool needs_parentheses = precedence_of(node) < least;
    if (needs_parentheses)
        clt_put(printer, "(");
    put_bare(printer, node);
    if (needs_parentheses)
        clt_put(printer, ")");
    if (printer->out->length > CLC_MAX_TRANSLATION_BYTES)
        clc_reader_fail(printer->tree->reader, node->place, CLCUDA_ERROR_LIMIT,
                        "the translation passes the limit of %d bytes", CLC_MAX_TRANSLATION_BYTES);
}

void clt_put_expression(clt_printer *printer, const clt_node *node) {
    put(printer, node, COMMA);
}
