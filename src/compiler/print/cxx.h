/* What the files of the C++ printer share. */
#ifndef CLT_CXX_H
#define CLT_CXX_H

#include "compiler/print/printer.h"

typedef struct clt_cxx_printer {
    clt_printer base;
    bool *is_designated; /* by a union's number: a constant sets another member than its first */
} clt_cxx_printer;

/* ---- cxx_type.c ---- */

void clt_put_cxx_type(clt_printer *printer, const clt_type *type);
/* Whether a parameter of the type is __restrict__, which C++ keeps in the type of its address. */
bool clt_is_restricted(const clt_type *parameter);
void clt_put_parameter_type(clt_printer *printer, const clt_type *type);
bool clt_alike_in_cxx(const clt_type *first, const clt_type *second);
/* "TYPE name", with `qualifier` between them and an alignment after. */
void clt_put_declarator(clt_printer *printer, const clt_variable *variable, const char *qualifier);
/* The vectors and records. It comes last, as it depends on the constants. */
void clt_put_cxx_types(clt_printer *printer);
/* A folded initialiser. */
void clt_put_initializer(clt_printer *printer, const clt_node *initializer);

/* ---- cxx_expression.c ---- */

clt_precedence clt_precedence_in_cxx(const clt_node *node);
void clt_put_cxx_node(clt_printer *printer, const clt_node *node);

#endif
