/* What the files of the OpenCL C printer share. */
#ifndef CLT_OPENCL_H
#define CLT_OPENCL_H

#include "compiler/print/printer.h"

typedef struct clt_opencl_printer {
    clt_printer base;
    clc_text *shared_names; /* defines loose types and samplers, ahead of all their uses */
} clt_opencl_printer;

/* ---- opencl_type.c ---- */

/* Returns where to define it the first time, and later NULL. */
clc_text *clt_put_shared_name(clt_printer *printer, const char *name);
/* A declared name stands between these. */
void clt_put_type_start(clt_printer *printer, const clt_type *type);
void clt_put_type_end(clt_printer *printer, const clt_type *type);
void clt_put_opencl_type(clt_printer *printer, const clt_type *type);
bool clt_alike_in_opencl(const clt_type *first, const clt_type *second);
void clt_put_opencl_declaration(clt_printer *printer, const clt_variable *variable);
void clt_put_record_names(clt_printer *printer);
void clt_put_opencl_records(clt_printer *printer);

/* ---- opencl_expression.c ---- */

clt_precedence clt_precedence_in_opencl(const clt_node *node);
void clt_put_opencl_node(clt_printer *printer, const clt_node *node);
/* A folded initialiser. */
void clt_put_opencl_initializer(clt_printer *printer, const clt_node *initializer);
void clt_put_opencl_function_name(clt_printer *printer, const clt_function *function);

#endif
