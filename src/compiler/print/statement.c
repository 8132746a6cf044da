/* Statements, and the #line directives that tie them to the user's source. */
#include "compiler/print/printer.h"
#include "compiler/source/position.h"

void clt_start_line(clt_printer *printer, clc_place place) {
    if (place) {
        const clc_position position = clc_locate(printer->tree->reader, place);
        if (position.file != printer->file) {
            clc_text_line_directive(printer->out, position.line, position.file);
        } else if (position.line != printer->line) {
            clt_put(printer, "#line ");
            clt_put_number(printer, position.line);
            clt_put(printer, "\n");
        }
        printer->file = position.file;
        printer->line = position.line;
    }
    for (unsigned level = 0; level < printer->indent; level++)
        clt_put(printer, "    ");
}

void clt_end_line(clt_printer *printer, const char *ending) {
    clt_put(printer, ending);
    clt_put(printer, "\n");
    printer->line++;
}

/* Ends the line that opens it, and leaves the one that closes it open. */
static void put_block(clt_printer *printer, const clt_node *block) {
    clt_end_line(printer, "{");
    clt_put_statements(printer, block->operands, block->count);
    clt_start_line(printer, 0);
    clt_put(printer, "}");
}

static void put_if(clt_printer *printer, const clt_node *node) {
    for (size_t i = 0; i < node->count; i += 2) {
        const bool has_test = i + 1 < node->count;
        if (i) {
            clt_end_line(printer, "");
            clt_start_line(printer,
                           has_test && node->operands[i]->count ? node->operands[i]->place : 0);
            clt_put(printer, "else ");
        }
        if (has_test) {
            clt_put(printer, "if (");
            clt_put_operand(printer, node->operands[i], CLT_AS_COMMA);
            clt_put(printer, ") ");
        }
        put_block(printer, node->operands[i + has_test]);
    }
}

static void put_optional(clt_printer *printer, const char *before, const clt_node *expression) {
    clt_put(printer, before);
    if (expression)
        clt_put_operand(printer, expression, CLT_AS_COMMA);
}

static void put_unroll(clt_printer *printer, size_t unroll) {
    clt_put(printer, "#pragma unroll");
    if (unroll != CLT_UNROLL_FULLY)
        clc_text_format(printer->out, " %zu", unroll);
    clt_end_line(printer, "");
}

static void put_string(clt_printer *printer, const char *before, const char *text) {
    clt_put(printer, before);
    clc_text_quote(printer->out, text, strlen(text));
}

static void put_assembly_operands(clt_printer *printer, const clt_node *node, size_t first,
                                  size_t end) {
    clt_put(printer, " :");
    for (size_t i = first; i < end; i++) {
        const clt_node *operand = node->operands[i];
        put_string(printer, i > first ? ", " : " ", node->assembly->constraints.items[i]);
        clt_put(printer, operand->kind == CLT_DECAY ? "(0 + " : "(");
        clt_put_exactly(printer, operand);
        clt_put(printer, ")");
    }
}

static void put_assembly(clt_printer *printer, const clt_node *node) {
    const clt_assembly *assembly = node->assembly;
    clt_put(printer, printer->dialect->assembly_keyword);
    put_string(printer, assembly->is_volatile ? " volatile(" : "(", assembly->text);
    if (!assembly->is_basic) {
        put_assembly_operands(printer, node, 0, assembly->output_count);
        put_assembly_operands(printer, node, assembly->output_count, node->count);
    }
    for (size_t i = 0; i < assembly->clobbers.count; i++)
        put_string(printer, i ? ", " : " : ", assembly->clobbers.items[i]);
    clt_put(printer, ")");
}

/* Returns what ends its last line. */
static const char *put_statement(clt_printer *printer, const clt_node *node) {
    switch (node->kind) {
    case CLT_BLOCK: put_block(printer, node); return "";
    case CLT_IF: put_if(printer, node); return "";
    case CLT_LOOP:
        put_optional(printer, "for (; ", node->operands[0]);
        put_optional(printer, "; ", node->operands[2]);
        clt_put(printer, ") ");
        put_block(printer, node->operands[1]);
        return "";
    case CLT_DO:
        clt_put(printer, "do ");
        put_block(printer, node->operands[0]);
        put_optional(printer, " while (", node->operands[1]);
        return ");";
    case CLT_SWITCH:
        clt_put(printer, "switch (");
        clt_put_exactly(printer, node->operands[0]);
        clt_put(printer, ") ");
        put_block(printer, node->operands[1]);
        return "";
    case CLT_CASE:
        put_optional(printer, node->count ? "case " : "default",
                     node->count ? node->operands[0] : NULL);
        return ":;";
    case CLT_LABEL: clt_put_name(printer, "u", 0, node->label->name); return ":;";
    case CLT_GOTO: clt_put_name(printer, "goto u", 0, node->label->name); return ";";
    case CLT_BREAK: return "break;";
    case CLT_CONTINUE: return "continue;";
    case CLT_RETURN:
        put_optional(printer, node->operands[0] ? "return " : "return", node->operands[0]);
        return ";";
    case CLT_DECLARE:
        printer->dialect->put_declaration(printer, node->variable);
        if (node->operands[0])
            put_optional(printer, " = ", node->operands[0]);
        return ";";
    case CLT_ASSEMBLY: put_assembly(printer, node); return ";";
    default: clt_put_operand(printer, node, CLT_AS_COMMA); return ";";
    }
}

/* A declaration shares a line with its one assignment. */
static void put_lines(clt_printer *printer, const clt_node *node) {
    if (node->kind == CLT_SEQUENCE && node->count == 2 && node->operands[0]->kind == CLT_DECLARE &&
        node->operands[1]->type) {
        clt_start_line(printer, node->place);
        clt_put(printer, put_statement(printer, node->operands[0]));
        clt_put(printer, " ");
        clt_end_line(printer, put_statement(printer, node->operands[1]));
    } else if (node->kind == CLT_SEQUENCE) {
        for (size_t i = 0; i < node->count; i++)
            put_lines(printer, node->operands[i]);
    } else {
        if ((node->kind == CLT_LOOP || node->kind == CLT_DO) && node->unroll)
            put_unroll(printer, node->unroll);
        const bool has_place = node->kind != CLT_BLOCK && (node->count || node->kind >= CLT_CALL);
        clt_start_line(printer, has_place ? node->place : 0);
        clt_end_line(printer, put_statement(printer, node));
    }
}

void clt_put_statements(clt_printer *printer, clt_node *const *statements, size_t count) {
    printer->indent++;
    for (size_t i = 0; i < count; i++)
        put_lines(printer, statements[i]);
    printer->indent--;
}

void clt_put_body(clt_printer *printer, const clt_function *function) {
    clt_put(printer, " {");
    for (size_t i = 0; i < function->temporaries.count; i++) {
        clt_put(printer, " ");
        printer->dialect->put_declaration(printer, function->temporaries.items[i]);
        clt_put(printer, ";");
    }
    clt_end_line(printer, "");
    clt_put_statements(printer, function->body->operands, function->body->count);
}

void clt_put_globals(clt_printer *printer) {
    const clt_tree *tree = printer->tree;
    for (size_t i = 0; i < tree->variables.count; i++)
        printer->dialect->put_global(printer, tree->variables.items[i]);
    for (size_t i = 0; i < tree->functions.count; i++) {
        if (tree->functions.items[i]->entity.is_reached) {
            printer->dialect->put_head(printer, tree->functions.items[i]);
            clt_end_line(printer, ";");
        }
    }
}
