/* Prints what is reached of a tree that is lowered for the language. These run under
 * clc_reader_run. */
#ifndef CLT_PRINT_H
#define CLT_PRINT_H

#include "compiler/tree/tree.h"

/* The parts follow each other in this order. The caller frees them, even after a failure. */
enum { CLT_TYPE_NAMES, CLT_RECORDS, CLT_DEFINITIONS, CLT_PRINTED_PARTS };

typedef struct clt_printed {
    clc_text parts[CLT_PRINTED_PARTS];
} clt_printed;

/* For NVRTC and hiprtc, to follow the parts of the device library that it names. */
void clt_print_cxx(clt_tree *tree, clt_printed *result);
/* The symbol that launches a kernel there. */
const char *clt_cxx_entry(clt_tree *tree, const clt_function *kernel);

/* To follow device/printed.cl. */
void clt_print_opencl_c(clt_tree *tree, clt_printed *result);

#endif
