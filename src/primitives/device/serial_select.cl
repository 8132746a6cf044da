// Select and unique on a CPU, by the settings of select.cl.
#include "select_job.cl"

FUNCTION bool clc_is_marked(const clc_job *job, size_t at) {
#if BY_FLAGS
    return job->flags[at];
#elif BY_CHANGE
    return !clc_test(job->in[at - 1], job->in[at], job->arg);
#else
    return clc_test(job->in[at], at, job->arg);
#endif
}

#if BY_CHANGE
#define FIRST_IS_MARKED(job) true
#else
#define FIRST_IS_MARKED(job) clc_is_marked(job, 0)
#endif
#include "serial_marks.cl"

FUNCTION clc_carry clc_fold_stretch(const clc_job *job, size_t first, size_t end) {
    clc_carry passed = clc_none();
    for (size_t at = first; at < end; at += STEP)
        passed.count += popcount(clc_marks(job, at, clc_step_length(at, end)));
    return passed;
}

FUNCTION clc_carry clc_sweep_stretch(const clc_job *job, size_t first, size_t end,
                                     clc_carry before) {
    clc_carry passed = before;
    for (size_t at = first; at < end; at += STEP) {
        uint marks = clc_marks(job, at, clc_step_length(at, end));
        NO_VECTORS for (; marks; marks &= marks - 1, passed.count++) {
            const size_t from = at + clc_first_mark(marks);
            job->out[passed.count] = job->in[from];
#if PAIRS
            job->out_values[passed.count] = job->values[from];
#endif
        }
    }
    if (end == job->count)
        *job->out_count = passed.count;
    return passed;
}

#include "serial_sweep.cl"
