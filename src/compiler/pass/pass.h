/* The passes, each from tree to tree. They run under clc_reader_run. */
#ifndef CLT_PASS_H
#define CLT_PASS_H

#include "compiler/tree/tree.h"

/* Makes one program of the units, marks what its kernels reach, and rewrites that into what the C++
 * of NVRTC and hiprtc can say. */
void clt_lower_for_cxx(clt_tree *tree);

#endif
