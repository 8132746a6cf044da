// Tests a step of elements with vectors, so that on a CPU only those that pass cost a branch each.
// The algorithm defines clc_job, and clc_is_marked(job, at), which is not asked about element 0.
//   FIRST_IS_MARKED(job)  the answer for that one, which has no element before it
#pragma once

#define STEP 32u

FUNCTION uint clc_step_length(size_t at, size_t end) {
    return end - at < STEP ? (uint)(end - at) : STEP;
}

// A bit for each marked element of the step.
FUNCTION uint clc_marks(const clc_job *job, size_t first, uint length) {
    uint marks = 0;
    if (first && length == STEP) {
        IN_VECTORS (k, STEP)
            marks |= (uint)clc_is_marked(job, first + k) << (uint)k;
    } else {
        NO_VECTORS for (uint k = 0; k < length; k++) marks |=
            (uint)(first + k ? clc_is_marked(job, first + k) : FIRST_IS_MARKED(job)) << k;
    }
    return marks;
}

FUNCTION uint clc_first_mark(uint marks) {
    return 31 - clz(LOWEST_BIT(marks));
}
