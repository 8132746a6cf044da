/* clcuda's autotuner: it finds the fastest right variant of a program on the device at hand, and
 * remembers it. doc/tuning.md is the manual. The rules of clcuda.h hold. */
#ifndef CLCUDA_TUNER_H
#define CLCUDA_TUNER_H

#include <clcuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thing that may vary. A variant has one value of each knob. */
typedef struct clcuda_knob {
    /* A variant is built with -Dmacro=value. With NULL, as for a group size, only the trial sees
     * the value, and it costs no build. */
    const char *macro;
    const int64_t *values; /* the search starts from the first, so put your best guess there */
    size_t count;
} clcuda_knob;

/* One run of one variant. Later versions only append fields. */
typedef struct clcuda_trial {
    clcuda_program *program; /* the variant, built; lent for this call */
    clcuda_queue *queue;
    const int64_t *values; /* one for each knob */
    /* 1 in a variant's first run, which is not timed. Later runs need not check their results. */
    uint32_t must_check;
    /* NULL at first. Store here the event of the command to be timed, and the tuner releases it.
     * Without one, the host's clock times the whole call and all that it enqueued. */
    clcuda_event *event;
} clcuda_trial;

#define CLCUDA_TUNE_AGAIN 1U /* search, whatever is remembered */

#define CLCUDA_MAX_KNOBS 32
#define CLCUDA_MAX_VARIANTS 16777216

/* Fields that you leave zero have their default. */
typedef struct clcuda_tuning {
    const clcuda_knob *knobs;
    size_t knob_count;
    /* Launches the variant on the trial's queue, and returns 0 if its results are wrong. */
    int (*run)(clcuda_trial *trial, void *user);
    void *user;
    const char *const *options; /* for every variant, as for clcuda_program_build */
    /* Anything else that the best variant depends on, such as "4096 x 4096". Each text has its own
     * result. */
    const char *problem;
    double seconds;       /* after which no further variant is tried; by default 10 */
    unsigned flags;       /* CLCUDA_TUNE_* bits */
    uint64_t reserved[4]; /* must be zero */
} clcuda_tuning;

/* Builds `program`, which must not be built yet, as its fastest right variant. Unless `values` is
 * NULL, it receives that variant's value of each knob.
 * The compile cache remembers the choice for this device, driver, source, options, knobs and
 * problem. If it has one, `run` is not called. Otherwise the call blocks while it searches, and
 * calls `run` on this thread, several times for each variant that it tries.
 * A variant is passed over if it does not build, if `run` returns 0, or if `run` leaves an error
 * recorded. Those errors reach neither the error handler nor, afterwards, clcuda_last_error.
 * If no variant that was tried is right, the call fails with the first one's status and message,
 * or for a wrong result with CLCUDA_ERROR_INVALID_VALUE. A lost device ends the search at once.
 * More knobs or variants than the limits above are CLCUDA_ERROR_LIMIT. A built program and a queue
 * that is recording are CLCUDA_ERROR_INVALID_STATE. After a failure `values` is as it was. */
CLCUDA_API clcuda_status clcuda_program_tune(clcuda_program *program, clcuda_queue *queue,
                                             const clcuda_tuning *tuning, int64_t *values);

#ifdef __cplusplus
}
#endif

#endif
