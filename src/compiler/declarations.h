/* What the source of a program spells out, beyond the kernels' signatures. */
#ifndef CLC_DECLARATIONS_H
#define CLC_DECLARATIONS_H

#include "compiler/compiler.h"
#include "compiler/tree/tree.h"

/* For a tree that no pass has changed. It runs under clc_reader_run. */
void clc_collect_declarations(clt_tree *tree, clc_declarations *all);

#endif
