/* What the files of the C++ printer share. Users' names get a prefix, so none can clash with C++ or
 * CUDA. `const` is left out, since C++ would ask more of it than C does. */
#ifndef CLT_CXX_PRINTER_H
#define CLT_CXX_PRINTER_H

#include "compiler/print/cxx.h"

typedef struct clt_printer {
    clt_tree *tree;
    clc_text *out;
    unsigned indent;
    /* Where the compiler takes the next line to be. No file: somewhere else. */
    const char *file;
    uint32_t line;
    bool *is_designated; /* by a union's number: a constant sets another member than its first */
} clt_printer;

/* ---- cxx_name.c ---- */

static inline void clt_put(clt_printer *printer, const char *text) {
    clc_text_add(printer->out, text);
}

void clt_put_number(clt_printer *printer, uint64_t number);
/* A user's name in ASCII, after a prefix and the number, if that is not 0. Different names stay
 * different. */
void clt_put_name(clt_printer *printer, const char *prefix, unsigned number, const char *name);
void clt_put_variable(clt_printer *printer, const clt_variable *variable);
void clt_put_function(clt_printer *printer, const clt_function *function);
void clt_put_member(clt_printer *printer, const clt_record *record, size_t index);

/* ---- cxx_type.c ---- */

void clt_put_type(clt_printer *printer, const clt_type *type);
void clt_put_parameter_type(clt_printer *printer, const clt_type *type);
bool clt_print_alike(const clt_type *first, const clt_type *second);
/* "TYPE name", with `qualifier` between them and an alignment after. */
void clt_put_declarator(clt_printer *printer, const clt_variable *variable, const char *qualifier);
/* The vectors and records. It comes last, as it depends on the constants. */
void clt_put_types(clt_printer *printer);
/* A folded initialiser. */
void clt_put_initializer(clt_printer *printer, const clt_node *initializer);

/* ---- cxx_expression.c ---- */

void clt_put_expression(clt_printer *printer, const clt_node *node);
/* Fit to stand in a list, and with just its own type, where C++ might have another. */
void clt_put_exactly(clt_printer *printer, const clt_node *node);

/* ---- cxx_statement.c ---- */

/* Starts a line that diagnostics and profilers attribute to `place`, or to anywhere if that is 0.
 */
void clt_start_line(clt_printer *printer, clc_place place);
void clt_end_line(clt_printer *printer, const char *ending);
/* On lines of their own, one level further in. */
void clt_put_statements(clt_printer *printer, clt_node *const *statements, size_t count);

#endif
