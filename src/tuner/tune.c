#include "tuner/tuner.h"

#include <math.h>
#include <string.h>

static bool is_macro_name(const char *name) {
    const char *end = name;
    while (clc_is_name_char(*end))
        end++;
    return end > name && !*end && !clc_is_digit(*name);
}

static clcuda_status check_knob(const clcuda_knob *knobs, size_t index) {
    const clcuda_knob *knob = &knobs[index];
    if (!knob->values || !knob->count)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "knob %zu has no values", index);
    if (knob->macro && !is_macro_name(knob->macro))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "knob %zu has the macro '%s', which is not a name such as TILE", index,
                        knob->macro);
    for (size_t earlier = 0; knob->macro && earlier < index; earlier++)
        if (knobs[earlier].macro && strcmp(knobs[earlier].macro, knob->macro) == 0)
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "knobs %zu and %zu both set %s", earlier,
                            index, knob->macro);
    return CLCUDA_OK;
}

static clcuda_status lay_out(clc_tuner *tuner, size_t lengths[CLCUDA_MAX_KNOBS]) {
    const clcuda_tuning *asked = tuner->asked;
    if (!asked->knobs || !asked->knob_count)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the tuning has no knobs");
    if (asked->knob_count > CLCUDA_MAX_KNOBS)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "the tuning has %zu knobs, and the limit is %d",
                        asked->knob_count, CLCUDA_MAX_KNOBS);
    tuner->points = 1;
    for (size_t i = 0; i < asked->knob_count; i++) {
        CLC_TRY(check_knob(asked->knobs, i));
        lengths[i] = asked->knobs[i].count;
        if (lengths[i] > CLCUDA_MAX_VARIANTS / tuner->points)
            return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                            "with knob %zu there are more than %d variants, which is the limit", i,
                            CLCUDA_MAX_VARIANTS);
        tuner->points *= lengths[i];
    }
    tuner->grid = (clc_grid){lengths, asked->knob_count, .is_ordered = false};
    return CLCUDA_OK;
}

static clcuda_status check_call(const clc_tuner *tuner) {
    const clcuda_tuning *asked = tuner->asked;
    CLC_TRY(clc_require_unbuilt(tuner->program));
    CLC_TRY(clc_require_queue(tuner->queue, NULL));
    if (tuner->program->context != tuner->queue->context)
        return clc_wrong_context(tuner->program->context, "program", tuner->queue->context);
    CLC_TRY(clc_require_not_recording(tuner->queue, "tuning"));
    CLC_TRY(clc_require_pointer(asked, "the tuning"));
    if (!asked->run)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the tuning's function `run` is NULL");
    if (!(asked->seconds >= 0))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the tuning's seconds are negative, or not a number");
    CLC_TRY(clc_require_flags(asked->flags, CLCUDA_TUNE_AGAIN, "tuning"));
    return clc_require_reserved(asked->reserved, "tuning");
}

/* It stays near the best point while that has neighbours left, and otherwise looks anywhere. */
static clcuda_status try_variants(clc_tuner *tuner, clc_search *search) {
    enum { DEFAULT_SECONDS = 10 };
    const double allowed = tuner->asked->seconds > 0 ? tuner->asked->seconds : DEFAULT_SECONDS;
    const double deadline = clc_seconds() + allowed;
    CLC_TRY(clc_search_begin(search, tuner->grid, 0, INFINITY));
    for (size_t point = 0;
         (!search->points_given || clc_seconds() < deadline) &&
         (clc_search_nearby(search, &point) || clc_search_anywhere(search, &point));) {
        double seconds = INFINITY;
        CLC_TRY(clc_tuner_measure(tuner, point, search->least_cost, &seconds));
        clc_search_report(search, point, seconds);
    }
    return CLCUDA_OK;
}

static clcuda_status find_best(clc_tuner *tuner, size_t *point) {
    clc_search search;
    clc_hushed_error earlier;
    clc_hush_errors(&earlier);
    const clcuda_status status = try_variants(tuner, &search);
    clc_end_hush(&earlier);
    clc_search_end(&search);
    CLC_TRY(status);
    if (search.least_cost == INFINITY)
        return CLC_FAIL_NATIVE(tuner->first_failure, tuner->first_native_code,
                               "of %zu variants, %zu were tried, and none is right. With %s",
                               tuner->points, search.points_given,
                               clc_text_string(&tuner->first_complaint));
    *point = search.best;
    clc_remember_choice(tuner, search.best);
    return CLCUDA_OK;
}

static clcuda_status tune(clc_tuner *tuner, clc_arena *arena, int64_t *values) {
    size_t point = 0;
    if ((tuner->asked->flags & CLCUDA_TUNE_AGAIN) || !clc_recall_choice(tuner, &point)) {
        /* Earlier work would be timed as the first variant's, and its faults blamed on that. */
        CLC_TRY(clc_queue_run(tuner->queue, &(clc_submission){.blocking = true}));
        CLC_TRY(find_best(tuner, &point));
    }
    clc_strings options = {0};
    CLC_TRY(clc_tuner_options(tuner, point, arena, &options));
    CLC_TRY(clc_program_build(tuner->program, options.items));
    if (values)
        clc_tuner_values(tuner, point, values);
    return CLCUDA_OK;
}

clcuda_status clcuda_program_tune(clcuda_program *program, clcuda_queue *queue,
                                  const clcuda_tuning *tuning, int64_t *values) {
    clc_tuner tuner = {.asked = tuning, .program = program, .queue = queue};
    size_t lengths[CLCUDA_MAX_KNOBS];
    CLC_TRY(CLC_REPORT(check_call(&tuner)));
    CLC_TRY(CLC_REPORT(lay_out(&tuner, lengths)));
    clc_arena arena = {0};
    const clcuda_status status = CLC_REPORT(tune(&tuner, &arena, values));
    clc_arena_free(&arena);
    clcuda_program_release(tuner.variant);
    clc_text_free(&tuner.first_complaint);
    return status;
}
