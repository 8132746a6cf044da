// The carry and the parameters of a scan, on any device.
#pragma once
#include "fold.cl"

typedef clc_sum clc_carry;
#define clc_join clc_add
#define clc_none clc_nothing

#define SWEEP clc_scan
#define PARAMETERS INPUT(in), OUTPUT(out), INITIAL_PARAMETERS
// In place there is no `in`, since PoCL takes it that two buffer parameters never meet.
#define JOB                                                                                        \
    {                                                                                              \
        in_root ? OPEN(const clc_input, in) : OPEN(const clc_input, out), OPEN(clc_output, out),   \
            INITIAL                                                                                \
    }

typedef struct {
    global const clc_input *in;
    global clc_output *out;
    clc_sum initial;
} clc_job;
