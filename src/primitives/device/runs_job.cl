// The parameters of a reduction of runs, on any device.
#pragma once
#include "run_carry.cl"

typedef struct {
    global const clc_key *in;
    global clc_key *out;
    global ulong *out_count;
    clc_argument arg;
} clc_keys;

#define SWEEP clc_reduce_by_key
#define PARAMETERS                                                                                 \
    INPUT(in), OUTPUT(out), INITIAL_PARAMETERS, INPUT(keys), OUTPUT(out_keys), OUTPUT(out_count),  \
        clc_argument arg
#define KEYS                                                                                       \
    { OPEN(const clc_key, keys), OPEN(clc_key, out_keys), OPEN(ulong, out_count), arg }
#define JOB                                                                                        \
    { OPEN(const clc_input, in), OPEN(clc_output, out), count, INITIAL, KEYS }

typedef struct {
    global const clc_input *in;
    global clc_output *out;
    clc_index count;
    clc_sum initial;
    clc_keys keys;
} clc_job;
