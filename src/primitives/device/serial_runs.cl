// Reduce by key and run-length encoding on a CPU.
#include "runs_job.cl"
#include "serial_fold.cl"

// Whether a run starts there.
FUNCTION bool clc_is_marked(const clc_job *job, size_t at) {
    return !clc_test(job->keys.in[at - 1], job->keys.in[at], job->keys.arg);
}

#define FIRST_IS_MARKED(job) true
#include "serial_marks.cl"

FUNCTION clc_carry clc_fold_stretch(const clc_job *job, size_t first, size_t end) {
    const clc_terms terms = {job->in, job->in};
    clc_carry carry = clc_none();
    size_t last_start = first;
    for (size_t at = first; at < end; at += STEP) {
        const uint starts = clc_marks(job, at, clc_step_length(at, end));
        carry.starts += popcount(starts);
        last_start = starts ? at + 31 - clz(starts) : last_start;
    }
    carry.sum = clc_fold_range(terms, last_start, end);
    return carry;
}

// sums[k] is the fold of the run that ends before element k, as far as it lies in the step.
FUNCTION void clc_sum_one(clc_terms terms, size_t first, uint k, uint starts, clc_sum *sums) {
    clc_sum sum = sums[k];
    if (starts >> k & 1)
        sum = clc_nothing();
    sums[k + 1] = clc_add(sum, clc_term(terms, first + k));
}

FUNCTION void clc_write_sum(const clc_job *job, clc_index runs, clc_sum sum) {
    if (runs)
        job->out[runs - 1] = clc_result(clc_add(job->initial, sum));
}

FUNCTION clc_carry clc_sweep_stretch(const clc_job *job, size_t first, size_t end,
                                     clc_carry before) {
    const clc_terms terms = {job->in, job->in};
    clc_carry carry = before;
    clc_sum so_far = clc_nothing();
    for (size_t at = first; at < end; at += STEP) {
        const uint length = clc_step_length(at, end);
        uint starts = clc_marks(job, at, length);
        if (!starts && length == STEP) {
            so_far = clc_add_rows(so_far, terms, at, STEP / COLUMNS);
            continue;
        }
        clc_sum sums[STEP + 1];
        sums[0] = clc_nothing();
        if (length == STEP) {
            UNROLLED (k, STEP)
                clc_sum_one(terms, at, k, starts, sums);
        } else {
            NO_VECTORS for (uint k = 0; k < length; k++) clc_sum_one(terms, at, k, starts, sums);
        }
        for (; starts; starts &= starts - 1) {
            const uint k = clc_first_mark(starts);
            clc_write_sum(job, carry.starts, clc_add(carry.sum, clc_add(so_far, sums[k])));
            job->keys.out[carry.starts++] = job->keys.in[at + k];
            carry.sum = so_far = clc_nothing();
        }
        so_far = clc_add(so_far, sums[length]);
    }
    carry.sum = clc_add(carry.sum, so_far);
    if (end == job->count) {
        clc_write_sum(job, carry.starts, carry.sum);
        *job->keys.out_count = carry.starts;
    }
    return carry;
}

#include "serial_sweep.cl"
