/* Prints a tree as C++ for NVRTC and hiprtc. These run under clc_reader_run. */
#ifndef CLT_CXX_H
#define CLT_CXX_H

#include "compiler/tree/tree.h"

typedef struct clt_cxx {
    clc_text types, definitions; /* to follow the parts of the device library that they name */
} clt_cxx;

/* Prints what is reached of a tree that is lowered for C++. The caller frees the texts, even after
 * a failure. */
void clt_print_cxx(clt_tree *tree, clt_cxx *result);
/* The symbol that launches a kernel. */
const char *clt_cxx_entry(clt_tree *tree, const clt_function *kernel);

#endif
