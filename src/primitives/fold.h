/* Turns a clcuda_fold into what device/fold.cl needs. */
#ifndef CLC_FOLD_H
#define CLC_FOLD_H

#include "primitives/job.h"

typedef struct clc_folding {
    size_t in_bytes, out_bytes;
    bool is_commutative;
    bool is_exact;         /* how the terms are grouped cannot change the result */
    clcuda_arg initial[2]; /* the arguments of INITIAL_PARAMETERS */
} clc_folding;

/* Also sets the recipe's needs and carry_bytes, for a clc_sum. */
clcuda_status clc_job_fold(clc_job *job, const clcuda_fold *fold, bool has_pairs,
                           clc_recipe *recipe, clc_folding *folding);

#define CLC_STOCK_FOLD(type, operation)                                                            \
    (&(const clcuda_fold){.in = clcuda_element_of(type), .op = (operation)})

/* For another primitive, on places that it has checked. scan.c */
clcuda_status clc_add_exclusive_sum(clc_job *job, clc_place numbers, size_t count,
                                    clcuda_type type);

#endif
