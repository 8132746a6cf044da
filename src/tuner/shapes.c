/* clcuda_primitives_tune: shares the time and the threads out among the contests. */
#include "base/size.h"
#include "primitives/remembered.h"
#include "tuner/contest.h"

#include <clcuda/tuner.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONTESTS = CLC_ALGORITHM_COUNT * CLC_SIZE_CLASS_COUNT, MOST_THREADS = 32 };

typedef struct {
    clcuda_shape_search asked;
    clcuda_context *context;
    double start;
    clc_venue venue;
    bool is_remembered;
    size_t contest_count;
    clc_contest contests[MOST_CONTESTS];
    /* The venue's lock guards these too. */
    double step_seconds; /* a running mean */
    bool is_stopped;
    clcuda_status first_failure;
    clc_fault first_fault;
} tournament;

/* ---- Setting up ---- */

static clcuda_status mark_subjects(const char *word, size_t length, bool *is_chosen) {
    clc_subject named;
    bool is_known = false;
    if (clc_read_shape_name(word, length, &named.algorithm, &named.size)) {
        const clc_workload *workload = &clc_workloads[named.algorithm];
        for (clc_size_class size = workload->smallest; workload->call && size <= workload->largest;
             size++)
            if (named.size == CLC_SIZE_CLASS_COUNT || named.size == size)
                is_known = is_chosen[named.algorithm * CLC_SIZE_CLASS_COUNT + size] = true;
    }
    if (is_known)
        return CLCUDA_OK;
    clc_text names = {0};
    for (size_t i = 0; i < CLC_ALGORITHM_COUNT; i++)
        if (clc_workloads[i].call)
            clc_text_format(&names, "%s%s", names.length ? ", " : "", clc_algorithms[i].name);
    clc_describe_fault(0,
                       "'%.*s' cannot be tuned; give one of %s, alone or with a size of element "
                       "that it has, as in scan:8",
                       (int)length, word, clc_text_string(&names));
    clc_text_free(&names);
    return CLCUDA_ERROR_INVALID_VALUE;
}

static clcuda_status choose_subjects(const char *only, bool *is_chosen) {
    const char *word = only;
    size_t length = 0;
    while (clc_next_word(&word, &length))
        CLC_TRY(mark_subjects(word, length, is_chosen));
    if (only && !only[strspn(only, ", ")])
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the list of what to tune is empty");
    for (size_t i = 0; !only && i < CLC_ALGORITHM_COUNT; i++)
        if (clc_workloads[i].call)
            CLC_TRY(
                mark_subjects(clc_algorithms[i].name, strlen(clc_algorithms[i].name), is_chosen));
    return CLCUDA_OK;
}

static clcuda_status begin_contests(tournament *t) {
    bool is_chosen[MOST_CONTESTS] = {0};
    CLC_TRY(choose_subjects(t->asked.only, is_chosen));
    for (size_t i = 0; i < MOST_CONTESTS; i++) {
        const clc_subject subject = {(clc_algorithm)(i / CLC_SIZE_CLASS_COUNT),
                                     (clc_size_class)(i % CLC_SIZE_CLASS_COUNT)};
        if (is_chosen[i])
            CLC_TRY(clc_contest_begin(&t->contests[t->contest_count++], &t->venue, subject));
    }
    const clc_contest *end = t->contests + t->contest_count;
    for (clc_contest *contest = t->contests; contest < end; contest++)
        for (const clc_contest *other = t->contests; other < end; other++)
            if (other != contest && other->subject.algorithm == contest->subject.algorithm &&
                other->subject.size == CLC_4_BYTES)
                contest->guide = other;
    return CLCUDA_OK;
}

static void fill_in_defaults(clcuda_shape_search *asked, const clcuda_device_info *device) {
    /* The counts are well past the caches. The rig and a sort take a quarter of the memory. */
    enum { SECONDS = 120, GPU_COUNT = 1 << 25, CPU_COUNT = 1 << 22, MEMORY_SHARE = 32 };
    const bool is_cpu = device->type == CLCUDA_DEVICE_CPU;
    const uint64_t room = device->global_memory / MEMORY_SHARE / sizeof(uint32_t);
    const size_t usual = is_cpu ? CPU_COUNT : GPU_COUNT;
    if (!(asked->seconds > 0))
        asked->seconds = SECONDS;
    if (!asked->count)
        asked->count = clc_larger(room < usual ? (size_t)room : usual, CLC_RIG_LEAST_COUNT);
    /* On a CPU, a build would take cores from the race of another thread. */
    if (!asked->threads)
        asked->threads = is_cpu ? 1 : clc_smaller(clc_usable_cores(), MOST_THREADS);
}

static clcuda_status set_up(tournament *t, clcuda_device *device) {
    fill_in_defaults(&t->asked, &device->spec.info);
    CLC_TRY(clc_tuning_for_device(device, &t->venue.tuning));
    /* Or a small rig would never build a sort's kernels. */
    t->venue.tuning.prefers_radix = true;
    t->venue.tuning.ranks = false;
    t->venue.tries = t->asked.tries ? t->asked.tries : CLC_MOST_CHALLENGERS;
    CLC_TRY(begin_contests(t));
    CLC_TRY(clc_context_create(device, NULL, &t->context));
    /* A thousand losers would push the user's programs out of the cache. */
    t->context->has_passing_builds = true;
    if (t->context->is_checked)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "$CLCUDA_CHECK is on, and checked kernels have other times");
    return clc_rig_open(&t->venue.rig, t->context, t->asked.count);
}

/* ---- Searching. The caller holds the venue's lock. ---- */

static void note_outcome(tournament *t, clcuda_status status) {
    t->is_stopped |= clc_ends_search(status);
    if (status && !t->first_failure) {
        t->first_failure = status;
        t->first_fault = *clc_pending_fault();
    }
}

static bool has_time_for_a_step(const tournament *t) {
    double needed = t->step_seconds;
    for (size_t i = 0; i < t->contest_count; i++)
        needed += clc_contest_time_to_confirm(&t->contests[i]);
    return clc_seconds() - t->start + needed < t->asked.seconds;
}

/* False once there is nothing more to do. `*next` is NULL if it depends on a step under way. */
static bool find_work(tournament *t, clc_contest **next) {
    const bool is_late = clc_seconds() - t->start > t->asked.seconds / 2;
    size_t least = SIZE_MAX;
    bool is_under_way = false;
    *next = NULL;
    for (clc_contest *contest = t->contests; contest < t->contests + t->contest_count; contest++) {
        const size_t fatigue = clc_contest_fatigue(contest, is_late);
        is_under_way |= contest->steps_under_way != 0;
        if (fatigue < least) {
            least = fatigue;
            *next = contest;
        }
    }
    return (*next || is_under_way) && !t->is_stopped && has_time_for_a_step(t);
}

static clcuda_shape_progress progress_of(const tournament *t) {
    clcuda_shape_progress progress = {clc_seconds() - t->start, t->asked.seconds, 0, 0};
    for (size_t i = 0; i < t->contest_count; i++) {
        progress.tried += t->contests[i].challengers;
        progress.improved += t->contests[i].leader.plans != NULL;
    }
    return progress;
}

/* ---- Threads ---- */

static void take_steps(tournament *t, clc_rig *own, bool is_caller) {
    enum { WAIT_MS = 5 };
    clc_lock(&t->venue.lock);
    for (clc_contest *next = NULL; find_work(t, &next);) {
        const double start = clc_seconds();
        if (next) {
            note_outcome(t, clc_contest_step(next, &t->venue, own));
            t->step_seconds += (clc_seconds() - start - t->step_seconds) / 8;
        }
        const clcuda_shape_progress progress = progress_of(t);
        clc_unlock(&t->venue.lock);
        if (!next)
            clc_thread_sleep(WAIT_MS);
        else if (is_caller && t->asked.on_progress)
            t->asked.on_progress(&progress, t->asked.user);
        clc_lock(&t->venue.lock);
    }
    clc_unlock(&t->venue.lock);
}

static void work(tournament *t, bool is_caller) {
    clc_rig own;
    const clcuda_status status = clc_rig_open(&own, t->context, CLC_RIG_LEAST_COUNT);
    clc_lock(&t->venue.lock);
    note_outcome(t, status);
    clc_unlock(&t->venue.lock);
    if (!status)
        take_steps(t, &own, is_caller);
    clc_rig_close(&own);
}

static void *help(void *shared) {
    clc_hushed_error earlier;
    clc_hush_errors(&earlier);
    work(shared, false);
    return NULL;
}

static void run_contests(tournament *t) {
    clc_thread helpers[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < t->asked.threads && !clc_thread_start(&helpers[started], help, t))
        started++;
    work(t, true);
    while (started)
        clc_thread_join(helpers[--started]);
    for (size_t i = 0; i < t->contest_count && !t->is_stopped; i++)
        note_outcome(t, clc_contest_confirm(&t->contests[i], &t->venue));
}

/* ---- The results ---- */

static void write_word(char *word, const clc_contest *contest, const clc_entrant *entrant) {
    clc_write_shape_word(word, contest->subject.algorithm, contest->subject.size, entrant->shape);
}

/* Under $CLCUDA_TUNING, the winners have not met the shapes that they would replace. */
static clcuda_status remember_winners(tournament *t) {
    clc_text words = {0};
    for (const clc_contest *contest = t->contests; contest < t->contests + t->contest_count;
         contest++) {
        char word[CLC_SHAPE_WORD_BYTES];
        write_word(word, contest, &contest->leader);
        if (contest->leader.plans)
            clc_text_format(&words, "%s,", word);
    }
    clcuda_status status = words.failed ? CLC_NO_MEMORY() : CLCUDA_OK;
    if (!status && words.length && !clc_environment("CLCUDA_TUNING")) {
        status = clc_remember_more_shapes(t->context->device, words.data);
        t->is_remembered = !status;
    }
    clc_text_free(&words);
    return status == CLCUDA_ERROR_INVALID_STATE ? CLCUDA_OK : status; /* the results tell that */
}

static void tell_result(const tournament *t, const clc_contest *contest) {
    char before[CLC_SHAPE_WORD_BYTES];
    char after[CLC_SHAPE_WORD_BYTES];
    const bool has_winner = contest->leader.plans != NULL;
    write_word(before, contest, &contest->holder);
    write_word(after, contest, &contest->leader);
    clcuda_shape_result result = {
        .before = before,
        .after = has_winner ? after : NULL,
        .tried = contest->challengers,
        .wrong = contest->wrong,
        .failed = contest->failed,
        .is_remembered = has_winner && t->is_remembered,
    };
    for (clc_scale scale = 0; scale < CLC_SCALE_COUNT; scale++) {
        result.counts[scale] = clc_rig_count(&t->venue.rig, contest->subject, scale);
        result.speedups[scale] = has_winner ? 1 / contest->ratios[scale] : 1;
    }
    t->asked.on_result(&result, t->asked.user);
}

static clcuda_status hold(tournament *t, clcuda_device *device) {
    CLC_TRY(set_up(t, device));
    run_contests(t);
    if (!t->is_stopped) {
        CLC_TRY(remember_winners(t));
        for (size_t i = 0; i < t->contest_count && t->asked.on_result; i++)
            tell_result(t, &t->contests[i]);
    }
    return t->first_failure ? CLC_FAIL_NATIVE(t->first_failure, t->first_fault.native_code, "%s",
                                              t->first_fault.message)
                            : CLCUDA_OK;
}

static clcuda_status check_call(const clcuda_device *device, const clcuda_shape_search *asked) {
    CLC_TRY(clc_require(device, "device"));
    CLC_TRY(clc_require_hardware(device));
    CLC_TRY(clc_require_reserved(asked->reserved, "search"));
    if (!(asked->seconds >= 0))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the search's seconds are negative, or not a number");
    if (asked->count && (asked->count < CLC_RIG_LEAST_COUNT || asked->count > CLC_RIG_MOST_COUNT))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the search's count is %zu, and must be from %d to %d", asked->count,
                        CLC_RIG_LEAST_COUNT, CLC_RIG_MOST_COUNT);
    if (asked->tries > CLC_MOST_CHALLENGERS)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the search has %zu tries, and the limit is %d",
                        asked->tries, CLC_MOST_CHALLENGERS);
    if (asked->threads > MOST_THREADS)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the search has %zu threads, and the limit is %d", asked->threads,
                        MOST_THREADS);
    return CLCUDA_OK;
}

static clcuda_status tune(clcuda_device *device, const clcuda_shape_search *asked) {
    CLC_TRY(check_call(device, asked));
    tournament *t = calloc(1, sizeof *t);
    if (!t)
        return CLC_NO_MEMORY();
    t->asked = *asked;
    t->start = clc_seconds();
    clc_mutex_init(&t->venue.lock);
    clc_mutex_init(&t->venue.rig_lock);
    clc_hushed_error earlier;
    clc_hush_errors(&earlier);
    const clcuda_status status = hold(t, device);
    const clc_fault fault = *clc_pending_fault();
    for (size_t i = 0; i < t->contest_count; i++)
        clc_contest_end(&t->contests[i]);
    clc_rig_close(&t->venue.rig);
    clcuda_context_release(t->context);
    clc_end_hush(&earlier);
    clc_mutex_destroy(&t->venue.lock);
    clc_mutex_destroy(&t->venue.rig_lock);
    free(t);
    *clc_pending_fault() = fault;
    return status;
}

clcuda_status clcuda_primitives_tune(clcuda_device *device, const clcuda_shape_search *search) {
    return CLC_REPORT(tune(device, search ? search : &(const clcuda_shape_search){0}));
}
