// The parameters of a selection, on any device.
#pragma once
#include "counting.cl"

typedef uchar clc_flag;

#if PAIRS
#define VALUE_PARAMETERS INPUT(values), OUTPUT(out_values),
#define VALUES OPEN(const clc_value, values), OPEN(clc_value, out_values),
#else
#define VALUE_PARAMETERS
#define VALUES
#endif

#define SWEEP clc_select
#define PARAMETERS                                                                                 \
    VALUE_PARAMETERS INPUT(in), INPUT(flags), OUTPUT(out), OUTPUT(out_count), clc_argument arg
#define JOB                                                                                        \
    {                                                                                              \
        VALUES OPEN(const clc_input, in), OPEN(const clc_flag, flags), OPEN(clc_input, out),       \
            OPEN(ulong, out_count), count, {0}, arg                                                \
    }

typedef struct {
#if PAIRS
    global const clc_value *values;
    global clc_value *out_values;
#endif
    global const clc_input *in;
    global const clc_flag *flags;
    global clc_input *out;
    global ulong *out_count;
    clc_index count;
    clc_carry grand_total;
    clc_argument arg;
} clc_job;
