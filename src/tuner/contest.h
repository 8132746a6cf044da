/* The search for one algorithm's shape at one size of element. Any number of threads take steps in
 * it: each builds a challenger by itself, and then has the device to itself for a race. */
#ifndef CLC_CONTEST_H
#define CLC_CONTEST_H

#include "tuner/rig.h"
#include "tuner/space.h"

/* What the contests of one tuning share. */
typedef struct clc_venue {
    clc_tuning tuning; /* the shapes to start from */
    size_t tries;      /* for each contest, up to CLC_MOST_CHALLENGERS */
    clc_rig rig;
    clc_mutex rig_lock; /* unlike other locks, held while the device works: races take turns */
    clc_mutex lock;     /* guards the contests; taken after the other */
} clc_venue;

typedef struct clc_entrant {
    clc_shape shape;
    size_t point;
    clc_plan_library *plans;
} clc_entrant;

enum { CLC_MOST_CHALLENGERS = 256 };

typedef struct clc_contest {
    clc_subject subject;
    const struct clc_contest *guide; /* the algorithm's for 4 bytes, if that is another; or NULL */
    clc_space space;
    clc_search search;
    enum { CLC_UNOPENED, CLC_OPEN, CLC_EXHAUSTED, CLC_VOID } state;

    /* These change under both locks. */
    clc_entrant holder;                /* the shape that it started from */
    clc_entrant leader;                /* with no plans while that is still the best */
    double ratios[CLC_SCALE_COUNT];    /* the leader's times, divided by the holder's */
    double holder_round, leader_round; /* seconds of one clc_rig_time */
    uint64_t small_digest, large_digest;
    clc_needs needs;

    clc_shape fitted[CLC_MOST_CHALLENGERS + 1]; /* of the holder, and of each challenger */
    size_t challengers, wrong, failed;
    size_t steps_under_way, steps_since_gain;
} clc_contest;

/* Whatever this returns, clc_contest_end must follow. */
clcuda_status clc_contest_begin(clc_contest *contest, const clc_venue *venue, clc_subject subject);
void clc_contest_end(clc_contest *contest);

/* For these three the caller holds the venue's lock. */

/* The contest with the lowest figure is the likeliest to gain from a step. SIZE_MAX: not now.
 * `is_late`: half of the time is over. */
size_t clc_contest_fatigue(const clc_contest *contest, bool is_late);
/* About how many seconds clc_contest_confirm will take. */
double clc_contest_time_to_confirm(const clc_contest *contest);
/* Opens the contest, or tries one challenger. It lets go of the lock meanwhile. `own` is the
 * thread's rig, of the least count. A challenger's failure is none, unless it ends all search. */
clcuda_status clc_contest_step(clc_contest *contest, clc_venue *venue, clc_rig *own);

/* When all steps are over: races the leader against the holder afresh, and drops it unless it
 * clearly wins. */
clcuda_status clc_contest_confirm(clc_contest *contest, clc_venue *venue);

#endif
