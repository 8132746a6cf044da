#include "tuner/contest.h"

#include <math.h>
#include <string.h>

/* ---- Judging ---- */

/* Ratios of mean times. */
static const double a_lead = 0.99;       /* enough to go on from */
static const double a_gain = 0.97;       /* enough to keep */
static const double far_behind = 1.2;    /* not worth a closer look */
static const double a_rout = 1.0 / 3;    /* beyond any noise */
static const double no_match = 0.1;      /* plain from one round, and too slow to run often */
static const double a_small_loss = 1.05; /* at one scale */

enum { CLOSER_ROUNDS = 4, HEATS = 5, ROUNDS_IN_HEAT = 3 };

static double fourth_power(double x) {
    return x * x * x * x;
}

/* The fourth power of their geometric mean, in which the large scale counts twice. */
static double score(const double ratios[CLC_SCALE_COUNT]) {
    return ratios[CLC_SMALL] * ratios[CLC_MEDIUM] * ratios[CLC_LARGE] * ratios[CLC_LARGE];
}

static bool is_below(const double ratios[CLC_SCALE_COUNT], double mean) {
    return score(ratios) < fourth_power(mean);
}

/* A scale may lose a little, or as much as the mean gains: tiny tiles suit tiny inputs, and that
 * must not protect a shape that is too slow for all others. */
static bool spares_each_scale(const double ratios[CLC_SCALE_COUNT]) {
    for (size_t scale = 0; scale < CLC_SCALE_COUNT; scale++)
        if (ratios[scale] > a_small_loss && fourth_power(ratios[scale]) * score(ratios) > 1)
            return false;
    return true;
}

static bool is_rout(const double ratios[CLC_SCALE_COUNT]) {
    return is_below(ratios, a_rout) && spares_each_scale(ratios);
}

/* ---- Racing. The caller has the venue's rig. ---- */

enum { DEFENDER, CHALLENGER, SIDES };

typedef struct {
    clc_plan_library *plans[SIDES];
    /* The least times, since whatever disturbs a run makes it longer. */
    double least[SIDES][CLC_SCALE_COUNT];
    double ratios[CLC_SCALE_COUNT];
    double round_seconds[SIDES];
} race;

static race race_between(const clc_entrant *defender, const clc_entrant *challenger) {
    return (race){{defender->plans, challenger->plans},
                  .least = {{INFINITY, INFINITY, INFINITY}, {INFINITY, INFINITY, INFINITY}}};
}

/* The two take turns, and turns to go first, so that drift hits both alike. */
static clcuda_status run_rounds(race *r, clc_rig *rig, clc_subject subject, size_t rounds) {
    for (size_t turn = 0; turn < SIDES * rounds; turn++) {
        const size_t side = (turn + turn / SIDES) % SIDES;
        const double start = clc_seconds();
        CLC_TRY(clc_rig_time(rig, subject, r->plans[side], r->least[side]));
        r->round_seconds[side] = clc_seconds() - start;
    }
    for (size_t scale = 0; scale < CLC_SCALE_COUNT; scale++)
        r->ratios[scale] = r->least[CHALLENGER][scale] / r->least[DEFENDER][scale];
    return CLCUDA_OK;
}

static void dismiss(clc_entrant *entrant) {
    clc_plan_library_destroy(entrant->plans);
    entrant->plans = NULL;
}

/* If it wins, it changes places with the leader. */
static clcuda_status challenge(clc_contest *contest, clc_venue *venue, clc_entrant *challenger) {
    race r = race_between(contest->leader.plans ? &contest->leader : &contest->holder, challenger);
    CLC_TRY(run_rounds(&r, &venue->rig, contest->subject, 1));
    if (!is_below(r.ratios, no_match))
        CLC_TRY(run_rounds(&r, &venue->rig, contest->subject, 1));
    if (is_below(r.ratios, far_behind) && !is_rout(r.ratios))
        CLC_TRY(run_rounds(&r, &venue->rig, contest->subject, CLOSER_ROUNDS));
    double overall[CLC_SCALE_COUNT];
    for (size_t scale = 0; scale < CLC_SCALE_COUNT; scale++)
        overall[scale] = contest->ratios[scale] * r.ratios[scale];
    const bool wins = is_below(r.ratios, a_lead) && spares_each_scale(overall);

    clc_lock(&venue->lock);
    clc_search_report(&contest->search, challenger->point, wins ? score(overall) : INFINITY);
    if (!contest->leader.plans)
        contest->holder_round = r.round_seconds[DEFENDER];
    if (wins) {
        const clc_entrant beaten = contest->leader;
        contest->leader = *challenger;
        *challenger = beaten;
        memcpy(contest->ratios, overall, sizeof overall);
        contest->leader_round = r.round_seconds[CHALLENGER];
        contest->state = CLC_OPEN;
        if (is_below(r.ratios, a_gain))
            contest->steps_since_gain = 0;
    }
    clc_unlock(&venue->lock);
    return CLCUDA_OK;
}

static size_t rounds_in_heat(const clc_contest *contest) {
    return is_below(contest->ratios, no_match) ? 1 : ROUNDS_IN_HEAT;
}

/* The leader was picked as the best of many, and so has had luck. Now it must win every heat.
 * But luck makes no rout, while a disturbance can cost a heat, so then the least times of all
 * count. */
clcuda_status clc_contest_confirm(clc_contest *contest, clc_venue *venue) {
    double least[SIDES][CLC_SCALE_COUNT] = {0};
    const bool was_rout = is_rout(contest->ratios);
    bool is_ahead = contest->leader.plans != NULL;
    for (size_t heat = 0; heat < HEATS && is_ahead; heat++) {
        race r = race_between(&contest->holder, &contest->leader);
        const clcuda_status status =
            run_rounds(&r, &venue->rig, contest->subject, rounds_in_heat(contest));
        if (status) {
            dismiss(&contest->leader);
            return status;
        }
        for (size_t scale = 0; scale < CLC_SCALE_COUNT; scale++) {
            for (size_t side = 0; side < SIDES; side++)
                if (!heat || r.least[side][scale] < least[side][scale])
                    least[side][scale] = r.least[side][scale];
            contest->ratios[scale] = least[CHALLENGER][scale] / least[DEFENDER][scale];
        }
        is_ahead = was_rout || is_below(r.ratios, 1);
        if (is_rout(contest->ratios))
            break;
    }
    if (!is_ahead || !is_below(contest->ratios, a_gain) || !spares_each_scale(contest->ratios))
        dismiss(&contest->leader);
    return CLCUDA_OK;
}

double clc_contest_time_to_confirm(const clc_contest *contest) {
    const double heat =
        (double)rounds_in_heat(contest) * (contest->holder_round + contest->leader_round);
    return !contest->leader.plans ? 0 : is_rout(contest->ratios) ? heat : HEATS * heat;
}

/* ---- Choosing challengers. The caller holds the venue's lock. ---- */

static clc_tuning tuning_with(const clc_venue *venue, clc_subject subject, clc_shape shape) {
    clc_tuning tuning = venue->tuning;
    tuning.by_size[subject.algorithm][subject.size] = shape;
    return tuning;
}

/* What has proved good for 4 bytes is likely to be here too, and spares the guesses. */
static bool take_hint(clc_contest *contest, const clc_venue *venue, size_t *point) {
    if (!contest->guide || !contest->guide->leader.plans) {
        for (size_t i = 0; i < CLC_GUESSES; i++)
            if (clc_search_claim(&contest->search, *point = contest->space.guesses[i]))
                return true;
        return false;
    }
    clc_tuning tuning = tuning_with(venue, contest->subject, (clc_shape){0});
    tuning.shapes[contest->subject.algorithm] = contest->guide->leader.shape;
    *point = clc_space_nearest(
        &contest->space, clc_shape_for(&tuning, contest->subject.algorithm, contest->subject.size));
    return clc_search_claim(&contest->search, *point);
}

/* Many shapes are cut to the same kernels. This notes the challenger's, if they are new. */
static bool admit(clc_contest *contest, const clc_venue *venue, clc_shape shape) {
    const clc_subject subject = contest->subject;
    const clc_tuning tuning = tuning_with(venue, subject, shape);
    const clc_shape fitted = clc_fit_shape(&tuning, subject.algorithm, subject.size,
                                           &contest->needs, tuning.largest_group);
    for (size_t i = 0; i <= contest->challengers; i++)
        if (memcmp(&fitted, &contest->fitted[i], sizeof fitted) == 0)
            return false;
    contest->fitted[++contest->challengers] = fitted;
    return true;
}

static bool choose(clc_contest *contest, const clc_venue *venue, clc_entrant *challenger) {
    while (contest->challengers < venue->tries) {
        if (!take_hint(contest, venue, &challenger->point) &&
            !clc_search_nearby(&contest->search, &challenger->point))
            return false;
        challenger->shape = clc_space_shape(&contest->space, challenger->point);
        if (clc_shape_is_allowed(challenger->shape) && admit(contest, venue, challenger->shape))
            return true;
    }
    return false;
}

size_t clc_contest_fatigue(const clc_contest *contest, bool is_late) {
    enum { HEAD_START = 12 }; /* of the guide, whose leader spares the others most of the way */
    /* Until the first hint has been tried, any other challenger may be far from the mark. */
    if (contest->state > CLC_OPEN || (contest->steps_under_way && contest->challengers < 2))
        return SIZE_MAX;
    const size_t fatigue =
        contest->steps_since_gain + contest->challengers / 4 + 2 * contest->steps_under_way;
    if (!contest->guide)
        return fatigue;
    const bool is_common = contest->subject.size == CLC_8_BYTES;
    /* A guide that has gained promises more here than any further step of its own. */
    if (is_late && !contest->challengers && contest->guide->leader.plans)
        return !is_common;
    return HEAD_START + fatigue * (is_common ? 2 : 3);
}

/* ---- Steps. The caller does not hold the venue's lock. ---- */

/* The first run builds the kernels, which is most of a step, so that is on the thread's own rig. */
static clcuda_status run_holder(clc_contest *contest, clc_venue *venue, clc_rig *own) {
    CLC_TRY(clc_plan_library_create(&venue->tuning, &contest->holder.plans));
    CLC_TRY(clc_rig_digest(own, contest->subject, contest->holder.plans, &contest->small_digest));
    clc_lock(&venue->rig_lock);
    const clcuda_status status = clc_rig_digest(&venue->rig, contest->subject,
                                                contest->holder.plans, &contest->large_digest);
    clc_unlock(&venue->rig_lock);
    return status;
}

static clcuda_status run_challenger(clc_contest *contest, clc_venue *venue, clc_rig *own,
                                    clc_entrant *challenger, bool *is_wrong) {
    const clc_tuning tuning = tuning_with(venue, contest->subject, challenger->shape);
    uint64_t digest = 0;
    CLC_TRY(clc_plan_library_create(&tuning, &challenger->plans));
    CLC_TRY(clc_rig_digest(own, contest->subject, challenger->plans, &digest));
    *is_wrong = digest != contest->small_digest;
    if (*is_wrong)
        return CLCUDA_OK;
    clc_lock(&venue->rig_lock);
    clcuda_status status =
        clc_rig_digest(&venue->rig, contest->subject, challenger->plans, &digest);
    *is_wrong = !status && digest != contest->large_digest;
    if (!status && !*is_wrong)
        status = challenge(contest, venue, challenger);
    clc_unlock(&venue->rig_lock);
    return status;
}

static clcuda_status blame(const clc_contest *contest, clc_shape shape, clcuda_status status) {
    char word[CLC_SHAPE_WORD_BYTES];
    const clc_fault *fault = clc_pending_fault();
    clc_write_shape_word(word, contest->subject.algorithm, contest->subject.size, shape);
    return status ? CLC_FAIL_NATIVE(status, fault->native_code, "with %s: %s", word, fault->message)
                  : CLCUDA_OK;
}

static void start_from(clc_contest *contest, const clc_plan_entry *built) {
    contest->needs = built->needs;
    contest->fitted[0] = built->plan.variant.shape;
    contest->search.best = clc_space_nearest(
        &contest->space, clc_unfit_shape(contest->fitted[0], contest->subject.size, &built->needs));
}

static clcuda_status open_contest(clc_contest *contest, clc_venue *venue, clc_rig *own) {
    clc_unlock(&venue->lock);
    const clcuda_status status = run_holder(contest, venue, own);
    clc_lock(&venue->lock);
    /* With none, this device takes the workload to other kernels. */
    const clc_plan_entry *built = status ? NULL : contest->holder.plans->first;
    contest->state = built ? CLC_OPEN : CLC_VOID;
    if (built)
        start_from(contest, built);
    return blame(contest, contest->holder.shape, status);
}

static clcuda_status try_challenger(clc_contest *contest, clc_venue *venue, clc_rig *own) {
    clc_entrant challenger = {0};
    if (!choose(contest, venue, &challenger)) {
        contest->state = CLC_EXHAUSTED;
        return CLCUDA_OK;
    }
    contest->steps_since_gain++;
    clc_unlock(&venue->lock);
    bool is_wrong = false;
    const clcuda_status status = run_challenger(contest, venue, own, &challenger, &is_wrong);
    dismiss(&challenger);
    clc_lock(&venue->lock);
    contest->wrong += is_wrong;
    contest->failed += status != CLCUDA_OK;
    if (status || is_wrong)
        clc_search_report(&contest->search, challenger.point, INFINITY);
    return clc_ends_search(status) ? blame(contest, challenger.shape, status) : CLCUDA_OK;
}

clcuda_status clc_contest_step(clc_contest *contest, clc_venue *venue, clc_rig *own) {
    contest->steps_under_way++;
    const clcuda_status status =
        (contest->state == CLC_UNOPENED ? open_contest : try_challenger)(contest, venue, own);
    contest->steps_under_way--;
    return status;
}

clcuda_status clc_contest_begin(clc_contest *contest, const clc_venue *venue, clc_subject subject) {
    *contest = (clc_contest){
        .subject = subject,
        .holder.shape = clc_shape_for(&venue->tuning, subject.algorithm, subject.size),
        .ratios = {1, 1, 1},
    };
    clc_space_lay_out(&contest->space, &venue->tuning, subject.algorithm, subject.size);
    return clc_search_begin(&contest->search, contest->space.grid, 0, 1);
}

void clc_contest_end(clc_contest *contest) {
    dismiss(&contest->holder);
    dismiss(&contest->leader);
    clc_search_end(&contest->search);
}
