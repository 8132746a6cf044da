// Inclusive and exclusive scan on a CPU, by EXCLUSIVE.
//   EXACT  the numbers are integers, so a long sum loses nothing
#include "scan_job.cl"
#include "serial_scan_one.cl"

#define STEP (sizeof(clc_sum) <= 32 ? 16u : 4u)

FUNCTION clc_carry clc_fold_stretch(const clc_job *job, size_t first, size_t end) {
    const clc_terms terms = {job->in, job->in};
    return clc_fold_range(terms, first, end);
}

// Where sums round, each step starts from nothing. That keeps them small, and lets steps overlap.
FUNCTION clc_carry clc_sweep_stretch(const clc_job *job, size_t first, size_t end,
                                     clc_carry before) {
    clc_sum prefix = before;
    if (!first)
        prefix = job->initial;
    clc_sum so_far = clc_nothing();
    size_t at = first;
    NO_VECTORS for (; end - at >= STEP; at += STEP) {
        const clc_sum start = clc_add(prefix, so_far);
        clc_sum sum = clc_nothing();
        if (EXACT)
            sum = prefix;
        UNROLLED (k, STEP)
            sum = clc_scan_one(job, at + k, start, sum);
        if (EXACT)
            prefix = sum;
        else
            so_far = clc_add(so_far, sum);
    }
    if (EXACT)
        so_far = prefix;
    NO_VECTORS for (; at < end; at++) so_far = clc_scan_one(job, at, prefix, so_far);
    if (EXACT)
        return so_far;
    return clc_add(prefix, so_far);
}

#include "serial_sweep.cl"
