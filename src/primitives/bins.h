/* The arithmetic of equal bins, done once on the host so that a kernel need not divide. */
#ifndef CLC_BINS_H
#define CLC_BINS_H

#include "primitives/plan.h"

/* Checks the bounds, and gives device/histogram.cl its setting and its RULE_PARAMETERS. */
clcuda_status clc_even_bins(const clc_stock *type, double low, double high, size_t bins,
                            clc_recipe *recipe, clc_args *rule);

#endif
