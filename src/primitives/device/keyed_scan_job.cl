// The parameters of a scan by key, on any device.
#pragma once
#include "run_carry.cl"

#define SWEEP clc_scan_by_key
#define PARAMETERS INPUT(keys), INPUT(in), OUTPUT(out), INITIAL_PARAMETERS, clc_argument arg
// In place there is no `in`, as in scan_job.cl.
#define JOB                                                                                        \
    {                                                                                              \
        OPEN(const clc_key, keys),                                                                 \
            in_root ? OPEN(const clc_input, in) : OPEN(const clc_input, out),                      \
            OPEN(clc_output, out), INITIAL, arg                                                    \
    }

typedef struct {
    global const clc_key *keys;
    global const clc_input *in;
    global clc_output *out;
    clc_sum initial;
    clc_argument arg;
} clc_job;
