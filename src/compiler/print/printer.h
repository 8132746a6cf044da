/* What the printers of C++ and of OpenCL C share: all that both languages have from C. Users' names
 * get a prefix, so none can clash with the language's. `const` is left out, as the parser has
 * checked it and passes assign to what has it. */
#ifndef CLT_PRINTER_H
#define CLT_PRINTER_H

#include "compiler/print/print.h"

typedef enum clt_precedence {
    CLT_AS_COMMA,
    CLT_AS_ASSIGNMENT,
    CLT_AS_CHOICE,
    CLT_AS_LOGICAL_OR,
    CLT_AS_LOGICAL_AND,
    CLT_AS_BIT_OR,
    CLT_AS_BIT_XOR,
    CLT_AS_BIT_AND,
    CLT_AS_EQUALITY,
    CLT_AS_ORDER,
    CLT_AS_SHIFT,
    CLT_AS_SUM,
    CLT_AS_PRODUCT,
    CLT_AS_PREFIX,
    CLT_AS_POSTFIX
} clt_precedence;

typedef struct clt_printer clt_printer;

typedef struct clt_dialect {
    const char *long_suffix, *assembly_keyword;
    void (*put_type)(clt_printer *printer, const clt_type *type);
    bool (*print_alike)(const clt_type *first, const clt_type *second);
    /* Of a variable in a function, with no ";". */
    void (*put_declaration)(clt_printer *printer, const clt_variable *variable);
    /* Of a variable outside any function, whole. */
    void (*put_global)(clt_printer *printer, const clt_variable *variable);
    /* A function up to its body. */
    void (*put_head)(clt_printer *printer, const clt_function *function);
    /* Each leaves to the function of that name below what C has too. */
    clt_precedence (*precedence_of)(const clt_node *node);
    void (*put_node)(clt_printer *printer, const clt_node *node);
} clt_dialect;

/* A dialect's own state starts with this. */
struct clt_printer {
    const clt_dialect *dialect;
    clt_tree *tree;
    clc_text *out;
    unsigned indent;
    /* Where the compiler takes the next line to be. No file: somewhere else. */
    const char *file;
    uint32_t line;
};

static inline void clt_put(clt_printer *printer, const char *text) {
    clc_text_add(printer->out, text);
}

static inline void clt_put_type(clt_printer *printer, const clt_type *type) {
    printer->dialect->put_type(printer, type);
}

/* ---- name.c ---- */

void clt_put_number(clt_printer *printer, uint64_t number);
/* A user's name in ASCII, after a prefix and the number, if that is not 0. Different names stay
 * different. */
void clt_put_name(clt_printer *printer, const char *prefix, unsigned number, const char *name);
void clt_put_variable(clt_printer *printer, const clt_variable *variable);
void clt_put_function(clt_printer *printer, const clt_function *function);
void clt_put_record(clt_printer *printer, const clt_record *record);
void clt_put_member(clt_printer *printer, const clt_record *record, size_t index);

/* ---- expression.c ---- */

clt_precedence clt_precedence_of(const clt_node *node);
void clt_put_node(clt_printer *printer, const clt_node *node);
/* In parentheses, if it binds less tightly than `least`. */
void clt_put_operand(clt_printer *printer, const clt_node *node, clt_precedence least);
/* Fit to stand in a list, and with just its own type, where C++ might have another. */
void clt_put_exactly(clt_printer *printer, const clt_node *node);
/* The operands from `first` on, with `before` ahead of the first of them. */
void clt_put_list(clt_printer *printer, const clt_node *node, size_t first, const char *before);
void clt_put_cast(clt_printer *printer, const clt_type *type);
void clt_put_quoted(clt_printer *printer, const clt_node *string);
/* A float or a double, with these names for what has no digits. */
void clt_put_floating(clt_printer *printer, double value, clt_kind kind, const char *infinity,
                      const char *nan);

/* ---- statement.c ---- */

/* Starts a line that diagnostics and profilers attribute to `place`, or to anywhere if that is 0.
 */
void clt_start_line(clt_printer *printer, clc_place place);
void clt_end_line(clt_printer *printer, const char *ending);
/* On lines of their own, one level further in. */
void clt_put_statements(clt_printer *printer, clt_node *const *statements, size_t count);
/* From the "{" to the last statement. */
void clt_put_body(clt_printer *printer, const clt_function *function);
/* The program's variables, and a prototype of each function that is reached. */
void clt_put_globals(clt_printer *printer);

#endif
