/* Expressions. Parentheses come from precedence alone. */
#include "base/real.h"
#include "compiler/print/printer.h"

#include <stdio.h>

static const clt_precedence binary_precedence[] = {
    [CLT_MULTIPLY] = CLT_AS_PRODUCT,  [CLT_DIVIDE] = CLT_AS_PRODUCT,
    [CLT_REMAINDER] = CLT_AS_PRODUCT, [CLT_ADD] = CLT_AS_SUM,
    [CLT_SUBTRACT] = CLT_AS_SUM,      [CLT_SHIFT_LEFT] = CLT_AS_SHIFT,
    [CLT_SHIFT_RIGHT] = CLT_AS_SHIFT, [CLT_BIT_AND] = CLT_AS_BIT_AND,
    [CLT_BIT_XOR] = CLT_AS_BIT_XOR,   [CLT_BIT_OR] = CLT_AS_BIT_OR,
    [CLT_LESS] = CLT_AS_ORDER,        [CLT_GREATER] = CLT_AS_ORDER,
    [CLT_AT_MOST] = CLT_AS_ORDER,     [CLT_AT_LEAST] = CLT_AS_ORDER,
    [CLT_EQUAL] = CLT_AS_EQUALITY,    [CLT_UNEQUAL] = CLT_AS_EQUALITY,
    [CLT_AND] = CLT_AS_LOGICAL_AND,   [CLT_OR] = CLT_AS_LOGICAL_OR,
};

/* Past the nodes that the language implies. */
static const clt_node *visible(const clt_printer *printer, const clt_node *node) {
    while (node->kind == CLT_LOAD ||
           (node->kind == CLT_DECAY && node->operands[0]->kind != CLT_STRING) ||
           (node->kind == CLT_CONVERT && node->type->kind == CLT_POINTER &&
            printer->dialect->print_alike(node->type, node->operands[0]->type)))
        node = node->operands[0];
    return node;
}

clt_precedence clt_precedence_of(const clt_node *node) {
    switch (node->kind) {
    case CLT_COMMA: return CLT_AS_COMMA;
    case CLT_CHOOSE: return CLT_AS_CHOICE;
    case CLT_ASSIGN:
    case CLT_UPDATE: return CLT_AS_ASSIGNMENT;
    case CLT_BINARY: return binary_precedence[node->op];
    case CLT_INTEGER:
        return node->type->kind < CLT_INT || (int64_t)node->integer < 0 ? CLT_AS_PREFIX
                                                                        : CLT_AS_POSTFIX;
    case CLT_FLOATING:
    case CLT_STRING:
    case CLT_DECAY:
    case CLT_DEREFERENCE:
    case CLT_ADDRESS:
    case CLT_CONVERT:
    case CLT_UNARY: return CLT_AS_PREFIX;
    default: return CLT_AS_POSTFIX;
    }
}

void clt_put_cast(clt_printer *printer, const clt_type *type) {
    clt_put(printer, "(");
    clt_put_type(printer, type);
    clt_put(printer, ")");
}

/* ---- Literals and names ---- */

static void put_integer(clt_printer *printer, const clt_node *node) {
    const clt_kind kind = node->type->kind;
    const bool is_negative = !clt_is_unsigned(kind) && (int64_t)node->integer < 0;
    const uint64_t size = is_negative ? 0 - node->integer : node->integer;
    /* The least int has no literal of its type. */
    if (kind < CLT_INT || clt_wrap(kind, size) != size || size > INT64_MAX)
        clt_put_cast(printer, node->type);
    clt_put(printer, is_negative ? "-" : "");
    clt_put_number(printer, size);
    clt_put(printer, size > INT64_MAX || kind == CLT_UINT || kind == CLT_ULONG ? "U" : "");
    clt_put(printer, kind >= CLT_LONG ? printer->dialect->long_suffix : "");
}

void clt_put_floating(clt_printer *printer, double value, clt_kind kind, const char *infinity,
                      const char *nan) {
    if (!clc_is_finite(value)) {
        clc_text_format(printer->out, "%s%s%s", kind == CLT_DOUBLE ? "(double)" : "",
                        clc_has_minus_sign(value) ? "-" : "", clc_is_nan(value) ? nan : infinity);
        return;
    }
    char digits[64];
    (void)snprintf(digits, sizeof digits, "%.*e", kind == CLT_FLOAT ? 8 : 16, value);
    const int whole = 1 + (*digits == '-'); /* then comes the locale's decimal point */
    clc_text_format(printer->out, "%.*s.%s%s", whole, digits,
                    digits + whole + strcspn(digits + whole, "0123456789"),
                    kind == CLT_FLOAT ? "f" : "");
}

void clt_put_quoted(clt_printer *printer, const clt_node *string) {
    clc_text_quote(printer->out, string->bytes, string->type->count - 1);
}

/* ---- Lists ---- */

/* C++ makes a bool of a comparison, and C an int of a choice between narrower values. */
static bool has_own_type(const clt_node *node) {
    switch (node->kind) {
    case CLT_UNARY:
    case CLT_BINARY: return !clt_gives_truth(node->op);
    case CLT_CHOOSE:
    case CLT_COMMA: return node->type->kind > CLT_INT;
    default: return true;
    }
}

void clt_put_exactly(clt_printer *printer, const clt_node *node) {
    const bool needs_cast = !has_own_type(node);
    if (needs_cast)
        clt_put_cast(printer, node->type);
    clt_put_operand(printer, node, needs_cast ? CLT_AS_PREFIX : CLT_AS_ASSIGNMENT);
}

void clt_put_list(clt_printer *printer, const clt_node *node, size_t first, const char *before) {
    for (size_t i = first; i < node->count; i++) {
        clt_put(printer, i > first ? ", " : before);
        if (node->kind == CLT_CALL || node->kind == CLT_COMMA)
            clt_put_operand(printer, node->operands[i],
                            i || node->kind == CLT_CALL ? CLT_AS_ASSIGNMENT : CLT_AS_COMMA);
        else
            clt_put_exactly(printer, node->operands[i]);
    }
}

/* ---- Operators ---- */

static void put_prefixed(clt_printer *printer, const clt_node *node) {
    const clt_node *operand = node->operands[0];
    if (node->kind == CLT_CONVERT) {
        clt_put_cast(printer, node->type);
        if (operand->type->kind == CLT_POINTER && node->type->kind > CLT_BOOL &&
            node->type->kind < CLT_ULONG)
            clt_put(printer, "(ulong)");
    } else if (node->kind == CLT_ADDRESS) {
        if (!printer->dialect->print_alike(node->type->of, operand->type))
            clt_put_cast(printer, node->type);
        clt_put(printer, "&");
    } else {
        clt_put(printer, node->kind == CLT_UNARY ? clt_operator_text(node->op) : "*");
    }
    /* Two minus signs would be one "--". */
    clt_put_operand(printer, operand,
                    node->kind == CLT_UNARY && node->op == CLT_NEGATE ? CLT_AS_POSTFIX
                                                                      : CLT_AS_PREFIX);
}

static void put_member(clt_printer *printer, const clt_node *node) {
    const clt_node *record = node->operands[0];
    const bool is_pointed_to = record->kind == CLT_DEREFERENCE;
    clt_put_operand(printer, is_pointed_to ? record->operands[0] : record, CLT_AS_POSTFIX);
    clt_put(printer, is_pointed_to ? "->" : ".");
    clt_put_member(printer, record->type->record, node->index);
}

static void put_infix(clt_printer *printer, const clt_node *node) {
    const clt_precedence own = clt_precedence_of(node);
    const bool assigns = node->kind != CLT_BINARY;
    clt_put_operand(printer, node->operands[0], assigns ? CLT_AS_PREFIX : own);
    clt_put(printer, " ");
    clt_put(printer, node->kind == CLT_ASSIGN ? "" : clt_operator_text(node->op));
    clt_put(printer, assigns ? "= " : " ");
    clt_put_operand(printer, node->operands[1], assigns ? own : (clt_precedence)(own + 1));
}

void clt_put_node(clt_printer *printer, const clt_node *node) {
    switch (node->kind) {
    case CLT_VARIABLE: clt_put_variable(printer, node->variable); break;
    case CLT_INTEGER: put_integer(printer, node); break;
    case CLT_DIGITS:
        clt_put(printer, node->bytes);
        clt_put(printer, node->type->kind == CLT_FLOAT ? "f" : "");
        break;
    case CLT_INDEX:
    case CLT_LANE:
        clt_put_operand(printer, node->operands[0], CLT_AS_POSTFIX);
        clt_put(printer, "[");
        clt_put_operand(printer, node->operands[1], CLT_AS_ASSIGNMENT);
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
        clt_put_operand(printer, node->operands[0], CLT_AS_POSTFIX);
        clt_put(printer, node->op == CLT_ADD ? "++" : "--");
        break;
    case CLT_CHOOSE:
        clt_put_operand(printer, node->operands[0], CLT_AS_LOGICAL_OR);
        clt_put(printer, " ? ");
        clt_put_operand(printer, node->operands[1], CLT_AS_ASSIGNMENT);
        clt_put(printer, " : ");
        clt_put_operand(printer, node->operands[2], CLT_AS_CHOICE);
        break;
    case CLT_COMMA: clt_put_list(printer, node, 0, ""); break;
    default: CLC_SYNTAX_ERROR(printer->tree->reader, node, "this expression is not supported here");
    }
}

void clt_put_operand(clt_printer *printer, const clt_node *node, clt_precedence least) {
    node = visible(printer, node);
    const bool needs_parentheses = printer->dialect->precedence_of(node) < least;
    if (needs_parentheses)
        clt_put(printer, "(");
    printer->dialect->put_node(printer, node);
    if (needs_parentheses)
        clt_put(printer, ")");
    if (printer->out->length > CLC_MAX_TRANSLATION_BYTES)
        clc_reader_fail(printer->tree->reader, node->place, CLCUDA_ERROR_LIMIT,
                        "the translation passes the limit of %d bytes", CLC_MAX_TRANSLATION_BYTES);
}
