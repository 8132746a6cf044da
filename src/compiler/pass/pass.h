/* The passes, each from tree to tree. They run under clc_reader_run. */
#ifndef CLT_PASS_H
#define CLT_PASS_H

#include "compiler/pass/fault_table.h"
#include "compiler/signature.h"
#include "compiler/tree/tree.h"

typedef struct clt_check_job {
    unsigned last_number; /* of what the tree's first unit declares, which is device/check.cl */
    clc_fault_table *table;
    clc_arena *arena;         /* for the table */
    bool skips_buffer_images; /* their width cannot be asked for */
} clt_check_job;

/* Each makes one program of the units, marks what its kernels reach, adds checks unless `checks` is
 * NULL, and rewrites the result into what the language can say. */
void clt_lower_for_cxx(clt_tree *tree, const clt_check_job *checks);
/* What `variables` starts with lies in the arena. */
void clt_lower_for_opencl_c(clt_tree *tree, const clt_check_job *checks, clc_arena *arena,
                            clc_variable_block *variables);
/* These may follow that. */
void clt_shift_buffers(clt_tree *tree);
void clt_refuse_doubles(clt_tree *tree);

/* For units that a driver will link: refuses what is defined twice, or declared with another type.
 * It needs no bodies. */
void clt_check_linkage(clt_tree *tree);

#endif
