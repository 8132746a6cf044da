/* What the host is told of the kernels in a tree. */
#ifndef CLC_KERNEL_INFO_H
#define CLC_KERNEL_INFO_H

#include "compiler/compiler.h"
#include "compiler/tree/tree.h"

/* Fills in the unit's kernels, once any passes have run. `is_translated`: the tree is printed as
 * C++. It runs under clc_reader_run. */
void clc_describe_kernels(clt_tree *tree, bool is_translated, clc_unit *unit);

#endif
