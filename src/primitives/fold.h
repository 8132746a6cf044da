/* Turns a clcuda_fold into what device/fold.cl needs. */
#ifndef CLC_FOLD_H
#define CLC_FOLD_H

#include "primitives/job.h"

typedef struct clc_folding {
    size_t in_bytes, out_bytes;
    size_t sum_bytes; /* at least the size of a clc_sum */
    bool is_commutative;
    bool has_identity;
    bool is_exact;         /* how the terms are grouped cannot change the result */
    bool is_of_integers;   /* or of their vectors, with any operator */
    clcuda_arg initial[2]; /* the arguments of INITIAL_PARAMETERS */
} clc_folding;

/* Also sets the recipe's needs and carry_bytes, for a clc_sum. */
clcuda_status clc_job_fold(clc_job *job, const clcuda_fold *fold, bool has_pairs,
                           clc_recipe *recipe, clc_folding *folding);

/* Widens those for the clc_carry of device/run_carry.cl. */
void clc_carry_runs(clc_recipe *recipe, const clc_folding *folding);
/* Makes room in local memory for elements of that size on a board of device/stretch.cl. */
void clc_board_elements(clc_recipe *recipe, size_t bytes);
/* Gives the recipe clc_key, and the clc_test that says whether two keys are of one run. */
void clc_compare_keys(clc_recipe *recipe, const clcuda_snippet *equal);

/* Checks a scan's fold, input and output. No buffer may have been checked before. scan.c */
clcuda_status clc_job_scan(clc_job *job, bool is_exclusive, clcuda_buffer *in, clcuda_buffer *out,
                           size_t count, const clcuda_fold *fold, clc_recipe *recipe,
                           clc_folding *folding, clc_place *from, clc_place *to);

#define CLC_STOCK_FOLD(type, operation)                                                            \
    (&(const clcuda_fold){.in = clcuda_element_of(type), .op = (operation)})

/* For another primitive, on places that it has checked. scan.c */
clcuda_status clc_add_exclusive_sum(clc_job *job, clc_place numbers, size_t count,
                                    clcuda_type type);

#endif
