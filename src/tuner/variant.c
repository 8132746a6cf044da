/* Builds, checks and times one variant. */
#include "tuner/tuner.h"

#include <inttypes.h>
#include <math.h>

static int64_t value_of(const clc_tuner *tuner, size_t point, size_t knob) {
    return tuner->asked->knobs[knob].values[clc_grid_coordinate(tuner->grid, point, knob)];
}

void clc_tuner_values(const clc_tuner *tuner, size_t point, int64_t *values) {
    for (size_t i = 0; i < tuner->grid.axes; i++)
        values[i] = value_of(tuner, point, i);
}

clcuda_status clc_tuner_options(const clc_tuner *tuner, size_t point, clc_arena *arena,
                                clc_strings *options) {
    const clcuda_tuning *asked = tuner->asked;
    for (const char *const *option = asked->options; option && *option; option++)
        CLC_TRY(clc_strings_add(arena, options, *option));
    for (size_t i = 0; i < tuner->grid.axes; i++) {
        const char *macro = asked->knobs[i].macro;
        if (macro)
            CLC_TRY(clc_strings_add(
                arena, options,
                clc_arena_format(arena, "-D%s=%" PRId64, macro, value_of(tuner, point, i))));
    }
    CLC_TRY(clc_strings_add(arena, options, ""));
    options->items[--options->count] = NULL;
    return CLCUDA_OK;
}

static bool share_a_build(const clc_tuner *tuner, size_t first, size_t second) {
    for (size_t i = 0; i < tuner->grid.axes; i++)
        if (tuner->asked->knobs[i].macro && value_of(tuner, first, i) != value_of(tuner, second, i))
            return false;
    return true;
}

static clcuda_status build_anew(clc_tuner *tuner, size_t point, clc_arena *arena) {
    clc_strings options = {0};
    CLC_TRY(clc_tuner_options(tuner, point, arena, &options));
    CLC_TRY(clc_program_copy_unbuilt(tuner->program, &tuner->variant));
    return clc_program_build(tuner->variant, options.items);
}

/* Makes tuner->variant that of the point. */
static clcuda_status build_variant(clc_tuner *tuner, size_t point) {
    /* A build that failed is repeated only while its message is still needed. */
    if (tuner->variant && (!tuner->variant_status || tuner->first_failure) &&
        share_a_build(tuner, point, tuner->variant_point))
        return tuner->variant_status;
    clcuda_program_release(tuner->variant);
    tuner->variant = NULL;
    tuner->variant_point = point;
    clc_arena arena = {0};
    tuner->variant_status = build_anew(tuner, point, &arena);
    clc_arena_free(&arena);
    return tuner->variant_status;
}

static clcuda_status run_once(const clc_tuner *tuner, const int64_t *values, bool must_check,
                              double *seconds) {
    clcuda_trial trial = {tuner->variant, tuner->queue, values, must_check, NULL};
    clcuda_clear_error();
    const double start = clc_seconds();
    const bool is_right = tuner->asked->run(&trial, tuner->asked->user);
    (void)clcuda_queue_finish(tuner->queue);
    double ms = (clc_seconds() - start) * 1e3;
    if (trial.event && !clcuda_last_error())
        (void)clcuda_event_elapsed_ms(trial.event, &ms);
    clcuda_event_release(trial.event);
    *seconds = ms * 1e-3;
    const clcuda_error *error = clcuda_last_error();
    if (error)
        return CLC_FAIL_NATIVE(error->status, error->native_code, "%s: %s", error->call,
                               error->message);
    return is_right ? CLCUDA_OK : CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "its results are wrong");
}

/* The least time of a few runs, since whatever disturbs a run makes it longer. */
static clcuda_status time_variant(clc_tuner *tuner, size_t point, double to_beat, double *least) {
    enum { LEAST_RUNS = 2, MOST_RUNS = 7 };
    int64_t values[CLCUDA_MAX_KNOBS];
    clc_tuner_values(tuner, point, values);
    CLC_TRY(build_variant(tuner, point));
    double seconds = 0;
    CLC_TRY(run_once(tuner, values, true, &seconds));
    for (int run = 0; run < LEAST_RUNS || (run < MOST_RUNS && *least < 1.5 * to_beat); run++) {
        CLC_TRY(run_once(tuner, values, false, &seconds));
        *least = seconds < *least ? seconds : *least;
    }
    return CLCUDA_OK;
}

static void note_failure(clc_tuner *tuner, size_t point, clcuda_status status) {
    tuner->first_failure = status;
    tuner->first_native_code = clc_pending_fault()->native_code;
    for (size_t i = 0; i < tuner->grid.axes; i++) {
        const char *macro = tuner->asked->knobs[i].macro;
        clc_text_format(&tuner->first_complaint, "%s%s%s%" PRId64, i ? ", " : "",
                        macro ? macro : "", macro ? "=" : "", value_of(tuner, point, i));
    }
    clc_text_format(&tuner->first_complaint, ": %s", clc_pending_fault()->message);
}

clcuda_status clc_tuner_measure(clc_tuner *tuner, size_t point, double to_beat, double *seconds) {
    *seconds = INFINITY;
    const clcuda_status status = time_variant(tuner, point, to_beat, seconds);
    if (!status || clc_ends_search(status))
        return status;
    *seconds = INFINITY;
    if (!tuner->first_failure)
        note_failure(tuner, point, status);
    return CLCUDA_OK;
}
