/* Where the trace goes: a file in Chrome's trace format, or a table at exit. */
#ifndef CLC_REPORT_H
#define CLC_REPORT_H

#include "os/os.h"

enum { CLC_SLICE_NAME_BYTES = 128 };

typedef struct clc_slice {
    const char *category; /* lasts for the process */
    char name[CLC_SLICE_NAME_BYTES];
    double start, seconds;
    uint64_t bytes;             /* of a transfer */
    size_t global[3], local[3]; /* of a launch */
} clc_slice;

/* False if no trace is wanted, or its file cannot be made. */
bool clc_report_open(void);
/* Queues count from 1. 0 is the calling thread on the host. */
void clc_report_slice(unsigned queue, const clc_slice *slice);
void clc_report_queue(unsigned queue, const clcuda_device_info *device);
void clc_report_flush(void);
/* What comes later is dropped. */
void clc_report_close(void);

/* summary.c, under the report's lock. */
void clc_summary_add(const clc_slice *slice);
void clc_summary_print(FILE *out);

#endif
