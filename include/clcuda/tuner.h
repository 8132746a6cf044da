/* clcuda's autotuner: it finds the fastest right variant of a program on the device at hand, and
 * remembers it. It can do the same for the primitives. doc/tuning.md is the manual. The rules of
 * clcuda.h hold. */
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

/* ---- The shapes of the primitives ---------------------------------------------------------- */

/* A shape says how a primitive's kernels cut up their work. It is given as a word of
 * $CLCUDA_TUNING, such as "scan:4=256x8x4x4"; doc/primitives.md has the names. A context takes the
 * shapes that are remembered for its device when it first uses a primitive, lets $CLCUDA_TUNING
 * amend them, and keeps them. */

/* Later versions only append fields to these two. */
typedef struct clcuda_shape_progress {
    double seconds, seconds_allowed;
    size_t tried;    /* shapes */
    size_t improved; /* kernels that seem to have a better one by now */
} clcuda_shape_progress;

/* For one set of kernels at one size of element. The strings are lent for the call. */
typedef struct clcuda_shape_result {
    const char *before;
    const char *after;  /* NULL if no shape is clearly better */
    size_t counts[3];   /* of elements in the small, medium and large inputs */
    double speedups[3]; /* for each, the time before divided by that after */
    size_t tried;       /* other shapes; 0 if the time ran out first */
    size_t wrong;       /* of those, the ones that gave other results */
    size_t failed;      /* and the ones that did not build or launch */
    uint32_t is_remembered;
} clcuda_shape_result;

/* Fields that you leave zero have their default. */
typedef struct clcuda_shape_search {
    const char *only; /* names with commas between them, such as "scan,keys:8"; by default all */
    double seconds;   /* by default 120 */
    size_t tries;     /* the most shapes to try for each name and size: up to 256, the default */
    /* Elements of 4 bytes in the large input, from 2^15 to 2^28. By default 2^25, or on a CPU 2^22,
     * or fewer if memory is short. */
    size_t count;
    size_t threads; /* that build shapes, up to 32; by default one for each core, or on a CPU one */
    /* Both are called on the caller's thread: the first now and then, and the second at the end for
     * each name and size. Errors of their own calls reach no handler. */
    void (*on_progress)(const clcuda_shape_progress *progress, void *user);
    void (*on_result)(const clcuda_shape_result *result, void *user);
    void *user;
    uint64_t reserved[4]; /* must be zero */
} clcuda_shape_search;

/* Searches for better shapes than a new context on `device` would take, and remembers them in the
 * compile cache. `search` may be NULL. A shape is kept only if it gives the same results and is
 * clearly quicker. Nothing is remembered while $CLCUDA_TUNING is set, or without a cache on disk.
 * It blocks for about `seconds` at most, and works in a context of its own. The device should be
 * idle otherwise. A name that cannot be tuned, and a field out of its range, are
 * CLCUDA_ERROR_INVALID_VALUE, $CLCUDA_CHECK is CLCUDA_ERROR_INVALID_STATE, and a compile-only
 * target is CLCUDA_ERROR_UNSUPPORTED. If a primitive fails in the shape that it has, the rest are
 * tuned, and the call then fails with that error. A lost device or a lack of host memory ends it at
 * once, with nothing remembered. */
CLCUDA_API clcuda_status clcuda_primitives_tune(clcuda_device *device,
                                                const clcuda_shape_search *search);

#define CLCUDA_SHAPES_BYTES 8192

/* Stores the shapes that are remembered for `device` as a string, with commas between them. It is
 * empty if there are none, or if their entry is damaged. It does not block. */
CLCUDA_API clcuda_status clcuda_primitives_recall_shapes(clcuda_device *device,
                                                         char words[CLCUDA_SHAPES_BYTES]);

/* Remembers `words` for `device` in place of all earlier shapes, so NULL forgets them. It neither
 * tries them nor blocks. A word that is no shape is CLCUDA_ERROR_INVALID_VALUE, and more than fit
 * in CLCUDA_SHAPES_BYTES are CLCUDA_ERROR_LIMIT. If the cache is off or cannot be written,
 * it is CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_primitives_remember_shapes(clcuda_device *device,
                                                           const char *words);

#ifdef __cplusplus
}
#endif

#endif
