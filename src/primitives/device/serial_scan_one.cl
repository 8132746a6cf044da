// One element of a scan on a CPU, by EXCLUSIVE and EXACT. The clc_job has `in` and `out`.
#pragma once
#include "serial_fold.cl"

// Returns `sum` with the element added. Its result is that, after `start` unless EXACT.
FUNCTION clc_sum clc_scan_one(const clc_job *job, size_t at, clc_sum start, clc_sum sum) {
    const clc_terms terms = {job->in, job->in};
    const clc_sum next = clc_add(sum, clc_term(terms, at));
    clc_sum result = next;
    if (EXCLUSIVE)
        result = sum;
    if (!EXACT)
        result = clc_add(start, result);
    job->out[at] = clc_result(result);
    return next;
}
