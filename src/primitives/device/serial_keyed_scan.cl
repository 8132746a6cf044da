// Scan by key on a CPU, by EXCLUSIVE. A carry's `starts` only tells whether any run does.
#include "keyed_scan_job.cl"

#define EXACT 0 // each run starts from the initial value
#include "serial_scan_one.cl"

#define STEP 32u

FUNCTION bool clc_key_changes(const clc_job *job, size_t at) {
    return !clc_test(job->keys[at - 1], job->keys[at], job->arg);
}

FUNCTION bool clc_starts_run(const clc_job *job, size_t at) {
    return !at || clc_key_changes(job, at);
}

// Only the last run counts, so this reads backwards until it has found where that starts.
FUNCTION clc_carry clc_fold_stretch(const clc_job *job, size_t first, size_t end) {
    const clc_terms terms = {job->in, job->in};
    clc_carry carry = clc_none();
    size_t start = end;
    while (start > first && !carry.starts)
        carry.starts = clc_starts_run(job, --start);
    carry.sum = clc_fold_range(terms, start, end);
    return carry;
}

FUNCTION clc_sum clc_scan_in_run(const clc_job *job, size_t at, bool starts_run, clc_sum before) {
    clc_sum sum = before;
    if (starts_run)
        sum = clc_nothing();
    return clc_scan_one(job, at, job->initial, sum);
}

FUNCTION clc_carry clc_sweep_stretch(const clc_job *job, size_t first, size_t end,
                                     clc_carry before) {
    const clc_sum start = clc_add(job->initial, before.sum);
    clc_carry own = clc_none();
    size_t at = first;
    NO_VECTORS for (; at < end && !clc_starts_run(job, at); at++) {
        own.sum = clc_scan_one(job, at, start, own.sum);
    }
    own.starts = at < end;
    if (!at && own.starts)
        own.sum = clc_scan_in_run(job, at++, true, own.sum);
    // In a plain loop LLVM would branch on each key.
    NO_VECTORS for (; end - at >= STEP; at += STEP) {
        UNROLLED (k, STEP)
            own.sum = clc_scan_in_run(job, at + k, clc_key_changes(job, at + k), own.sum);
    }
    NO_VECTORS for (; at < end; at++) {
        own.sum = clc_scan_in_run(job, at, clc_key_changes(job, at), own.sum);
    }
    return clc_join(before, own);
}

#include "serial_sweep.cl"
