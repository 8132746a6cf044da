/* An open library, and what is done alike to each: loading a job, timing it, and comparing results.
 */
#ifndef ENTRANT_H
#define ENTRANT_H

#include "data.h"

typedef enum clock_kind {
    DEVICE_TIME, /* these three need the library's `time` */
    IDLE_QUEUE_TIME,
    EMPTY_KERNEL_TIME,
    WALL_TIME,
    CPU_TIME /* of all the process's threads */
} clock_kind;

typedef struct entrant {
    const library *uses;
    void *state;
    const job *work; /* the one that is loaded */
    clock_kind clock;
} entrant;

/* Gives it the job's inputs, fills its outputs with `stale`, and runs it once. */
void load_and_run(entrant *who, const job *work, data_sets *sets, unsigned char stale);
/* One trial of an entrant's job, by its clock, for bench_race. */
double time_trial(void *who);
/* Whether the two have the same results of their job, bit for bit. Each of `room` holds any output.
 */
bool have_same_results(const entrant *ours, const entrant *peer, char *const room[2]);

#endif
