#include "own_cache.h"
#include "support.h"

#include <clcuda/tuner.h>
#include <math.h>
#include <unistd.h>

/* STEP 2 does not build, and STEP 3 is wrong. */
static const char source[] = "#include <step.h>\n"
                             "#include \"factor.h\"\n"
                             "kernel void answer(global int *out) { *out = FACTOR * PART + STEP; }";
static const char step_header[] = "#if STEP == 2\n#error two is too much\n#endif\n"
                                  "#define PART (STEP == 3 ? 0 : 1)\n";

static const int64_t steps[] = {1, 2, 3, 4, 5};
static const int64_t groups[] = {1, INT32_MAX, 2};
static const clcuda_knob knobs[] = {{"STEP", steps, COUNT(steps)}, {NULL, groups, COUNT(groups)}};

/* Variants are told apart by sleeping, so that no device's speed decides a test. */
typedef struct {
    int64_t quick[2];
    int factor;
    size_t checks, runs;
} judge;

static int run_variant(clcuda_trial *trial, void *user) {
    judge *j = user;
    j->runs++;
    if (!trial->must_check) {
        if (memcmp(trial->values, j->quick, sizeof j->quick) != 0)
            usleep(20000);
        return 1;
    }
    j->checks++;
    int got = 0;
    const size_t group = (size_t)trial->values[1];
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(trial->program, "answer");
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, sizeof got, 0);
    CLCUDA_LAUNCH_EVENT(kernel, trial->queue, &trial->event, clcuda_range_1d(group, group), out);
    clcuda_buffer_read(out, trial->queue, 0, sizeof got, &got);
    if (is_rusticl()) { /* which has no event times */
        clcuda_event_release(trial->event);
        trial->event = NULL;
    }
    return got == j->factor + trial->values[0];
}

static clcuda_program *unbuilt(void) {
    clcuda_program *program =
        clcuda_program_create_from_file(context, write_text("tuned.cl", source));
    clcuda_program_add_header(program, "step.h", step_header);
    return program;
}

static clcuda_tuning tuning_for(judge *j) {
    write_text("factor.h", "#define FACTOR 100");
    j->factor = 100;
    return (clcuda_tuning){knobs, COUNT(knobs), run_variant, j, .seconds = 1e6};
}

/* Gives the number of variants that were run. */
static size_t expect_choice(const clcuda_tuning *tuning, int64_t step, int64_t group) {
    judge *j = tuning->user;
    j->checks = 0;
    int64_t values[2] = {0};
    CLCUDA_AUTO(program) program = unbuilt();
    EXPECT_OK(clcuda_program_tune(program, queue, tuning, values));
    ck_assert_int_eq(values[0], step);
    ck_assert_int_eq(values[1], group);
    ck_assert_int_eq(answer_of(program), j->factor + step);
    return j->checks;
}

START_TEST(the_quickest_right_variant_is_built_and_the_others_errors_go_unheard) {
    judge j = {.quick = {4, 2}};
    const clcuda_tuning tuning = tuning_for(&j);
    ck_assert_ptr_null(clcuda_buffer_create(context, 1, ~0U));
    const int reported = errors_reported;
    CLCUDA_AUTO(program) program = unbuilt();
    int64_t values[2] = {0};
    ck_assert_int_eq(clcuda_program_tune(program, queue, &tuning, values), CLCUDA_OK);
    ck_assert_int_eq(errors_reported, reported);
    EXPECT_ERROR(INVALID_VALUE, "flags");
    ck_assert_mem_eq(values, j.quick, sizeof values);
    ck_assert_uint_eq(j.checks, 12); /* each that builds, once */
    ck_assert_int_eq(answer_of(program), 104);
}
END_TEST

START_TEST(a_choice_is_remembered_until_what_it_rests_on_changes) {
    judge j = {.quick = {4, 2}};
    clcuda_tuning tuning = tuning_for(&j);
    const clcuda_knob fewer[] = {{"STEP", steps + 3, 2}, {NULL, groups + 2, 1}};
    tuning.knobs = fewer;
    ck_assert_uint_eq(expect_choice(&tuning, 4, 2), 2);
    j.quick[0] = 5;
    ck_assert_uint_eq(expect_choice(&tuning, 4, 2), 0);
    if (_i == 0) {
        tuning.flags = CLCUDA_TUNE_AGAIN;
    } else if (_i == 1) {
        tuning.problem = "another";
    } else if (_i == 2) {
        static const char *const options[] = {"-DUNUSED", NULL};
        tuning.options = options;
    } else if (_i == 3) {
        EXPECT_OK(clcuda_cache_clear());
    } else {
        write_text("factor.h", "#define FACTOR 200");
        j.factor = 200;
    }
    ck_assert_uint_eq(expect_choice(&tuning, 5, 2), 2);
    tuning.flags = 0;
    ck_assert_uint_eq(expect_choice(&tuning, 5, 2), 0);
}
END_TEST

static uint64_t builds_so_far(void) {
    clcuda_cache_info cache;
    EXPECT_OK(clcuda_cache_get_info(&cache));
    return cache.hits + cache.misses;
}

START_TEST(a_remembered_choice_is_built_once) {
    judge j = {0};
    clcuda_tuning tuning = tuning_for(&j);
    tuning.seconds = 1e-9;
    ck_assert_uint_eq(expect_choice(&tuning, 1, 1), 1);
    const uint64_t before = builds_so_far();
    CLCUDA_AUTO(program) program = unbuilt();
    EXPECT_OK(clcuda_program_tune(program, queue, &tuning, NULL));
    ck_assert_uint_eq(builds_so_far() - before, 1);
}
END_TEST

START_TEST(with_no_time_the_first_guess_is_taken) {
    judge j = {.quick = {4, 2}};
    clcuda_tuning tuning = tuning_for(&j);
    tuning.seconds = 1e-9;
    ck_assert_uint_eq(expect_choice(&tuning, 1, 1), 1);
}
END_TEST

typedef struct {
    size_t steps_taken;
    bool has_arrived;
} walk;

/* Each value that is not that of (7, 1, 3) costs time. Once there, it turns all others away. */
static int run_on_a_slope(clcuda_trial *trial, void *user) {
    walk *w = user;
    const int64_t *at = trial->values;
    const unsigned off = (unsigned)(at[0] != 7) + (at[1] != 1) + (at[2] != 3);
    w->steps_taken += trial->must_check && !w->has_arrived;
    w->has_arrived |= !off;
    if (off && !trial->must_check)
        usleep(off * 10000);
    return !w->has_arrived || !off;
}

START_TEST(a_slope_is_followed_one_knob_at_a_time) {
    static const int64_t digits[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const clcuda_knob three[] = {{NULL, digits, 8}, {NULL, digits, 2}, {NULL, digits, 8}};
    walk w = {0};
    const clcuda_tuning tuning = {three, 3, run_on_a_slope, &w, .seconds = 1e6};
    int64_t values[3] = {0};
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_mix_cl);
    EXPECT_OK(clcuda_program_tune(program, queue, &tuning, values));
    ck_assert_mem_eq(values, ((int64_t[]){7, 1, 3}), sizeof values);
    ck_assert_uint_lt(w.steps_taken, 64); /* of 128 */
}
END_TEST

START_TEST(if_no_variant_is_right_the_first_ones_cause_is_told) {
    judge j = {0};
    clcuda_tuning tuning = tuning_for(&j);
    const clcuda_knob broken[][2] = {{{"STEP", steps + 1, 2}, {NULL, groups, 1}},
                                     {{"STEP", steps + 2, 1}, {NULL, groups, 2}},
                                     {{"STEP", steps, 2}, {NULL, groups + 1, 1}}};
    int64_t values[2] = {-1, -1};
    CLCUDA_AUTO(program) program = unbuilt();
    tuning.knobs = broken[0];
    EXPECT_FAILURE(clcuda_program_tune(program, queue, &tuning, values), BUILD, "of 2 variants",
                   "STEP=2, 1", "two is too much");
    tuning.knobs = broken[1];
    EXPECT_FAILURE(clcuda_program_tune(program, queue, &tuning, values), INVALID_VALUE, "STEP=3",
                   "results are wrong");
    tuning.knobs = broken[2];
    EXPECT_FAILURE(clcuda_program_tune(program, queue, &tuning, values), INVALID_RANGE,
                   "STEP=1, 2147483647", "clcuda_kernel_launch");
    ck_assert(values[0] == -1 && values[1] == -1);
    ck_assert_int_eq(answer_of(built(program, OPTIONS("-DSTEP=1"))), 101);
}
END_TEST

START_TEST(a_tuning_that_makes_no_sense_is_refused) {
    judge j = {0};
    const clcuda_tuning good = tuning_for(&j);
    CLCUDA_AUTO(program) program = unbuilt();
    clcuda_knob many[CLCUDA_MAX_KNOBS + 1];
    for (size_t i = 0; i < COUNT(many); i++)
        many[i] = (clcuda_knob){NULL, steps, 2};
#define REFUSED(change, status, ...)                                                               \
    do {                                                                                           \
        clcuda_tuning bad = good;                                                                  \
        change;                                                                                    \
        EXPECT_FAILURE(clcuda_program_tune(program, queue, &bad, NULL), status, __VA_ARGS__);      \
    } while (0)
    REFUSED(bad.run = NULL, INVALID_VALUE, "`run`");
    REFUSED(bad.knob_count = 0, INVALID_VALUE, "no knobs");
    REFUSED(bad.seconds = NAN, INVALID_VALUE, "seconds");
    REFUSED(bad.flags = 2, INVALID_VALUE, "flags");
    REFUSED(bad.reserved[3] = 1, INVALID_VALUE, "reserved");
    REFUSED((bad.knobs = many, bad.knob_count = COUNT(many)), LIMIT, "33 knobs", "32");
    REFUSED((bad.knobs = many, bad.knob_count = 25), LIMIT, "knob 24", "16777216");
    many[0].macro = many[1].macro = "N";
    REFUSED(bad.knobs = many, INVALID_VALUE, "both set N");
    many[1].macro = "-DN";
    REFUSED(bad.knobs = many, INVALID_VALUE, "knob 1", "'-DN'");
    many[1].count = 0;
    REFUSED(bad.knobs = many, INVALID_VALUE, "knob 1 has no values");
    EXPECT_FAILURE(clcuda_program_tune(program, queue, NULL, NULL), INVALID_VALUE, "tuning");

    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(queue) theirs = clcuda_queue_create(other, 0);
    EXPECT_FAILURE(clcuda_program_tune(program, theirs, &good, NULL), WRONG_CONTEXT, "program");
    clcuda_queue_begin_recording(queue);
    REFUSED((void)0, INVALID_STATE, "tuning");
    clcuda_graph_release(clcuda_queue_end_recording(queue));
    EXPECT_OK(clcuda_program_build(program, OPTIONS("-DSTEP=1")));
    REFUSED((void)0, INVALID_STATE, "built already");
    ck_assert_uint_eq(j.runs, 0);
}
END_TEST

void add_tuner_tests(Suite *suite) {
    TCase *tests = add_case(suite, "tuner");
    tcase_add_checked_fixture(tests, use_own_cache, restore_cache);
    tcase_add_test(tests, the_quickest_right_variant_is_built_and_the_others_errors_go_unheard);
    tcase_add_loop_test(tests, a_choice_is_remembered_until_what_it_rests_on_changes, 0, 5);
    tcase_add_test(tests, a_remembered_choice_is_built_once);
    tcase_add_test(tests, with_no_time_the_first_guess_is_taken);
    tcase_add_test(tests, a_slope_is_followed_one_knob_at_a_time);
    tcase_add_test(tests, if_no_variant_is_right_the_first_ones_cause_is_told);
    tcase_add_test(tests, a_tuning_that_makes_no_sense_is_refused);
}
