/* One call of clcuda_program_tune. The variants are the points of a grid, with a knob an axis. */
#ifndef CLC_TUNER_H
#define CLC_TUNER_H

#include "core/build.h"
#include "tuner/search.h"

#include <clcuda/tuner.h>

typedef struct clc_tuner {
    const clcuda_tuning *asked;
    clcuda_program *program;
    clcuda_queue *queue;
    clc_grid grid;
    size_t points;
    /* The latest that was built, or that failed to, and one of the points that share it. */
    clcuda_program *variant;
    size_t variant_point;
    clcuda_status variant_status;
    /* Why the first point that was of no use was so. */
    clcuda_status first_failure;
    int first_native_code;
    clc_text first_complaint;
} clc_tuner;

/* ---- variant.c ---- */

void clc_tuner_values(const clc_tuner *tuner, size_t point, int64_t *values);
/* The user's options and the point's macros, with a NULL after them. */
clcuda_status clc_tuner_options(const clc_tuner *tuner, size_t point, clc_arena *arena,
                                clc_strings *options);
/* Gives a point's time, or INFINITY if it is of no use. `to_beat` is the best so far, so that it
 * need not be exact about a point that is far behind. A failure ends the search. It calls the
 * public API and the user's function, so the caller hushes errors. */
clcuda_status clc_tuner_measure(clc_tuner *tuner, size_t point, double to_beat, double *seconds);

/* ---- choice.c. As with the rest of the cache, no failure here is an error. ---- */

bool clc_recall_choice(const clc_tuner *tuner, size_t *point);
void clc_remember_choice(const clc_tuner *tuner, size_t point);

#endif
