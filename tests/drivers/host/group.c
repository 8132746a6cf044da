/* A work-item runs as far ahead of the others as barriers and exchanges let it, and the order is
 * reversed at each barrier, so that a missing one gives wrong data. It follows that work-items
 * cannot wait for each other by spinning, and that a group can wait only for earlier groups. */
#include "group.h"

#include "fiber.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { READY, EXCHANGING, MEETING, AT_BARRIER, ENDED } item_state;

typedef struct {
    item_state state;
    host_index local_id;
    host_exchange_kind kind; /* these three while it is EXCHANGING */
    unsigned word;
    uint64_t mask;
    const host_place *place; /* while it is MEETING */
} item;

static const group_job *job;
static item items[FIBER_COUNT];
static item *running;
static host_exchange exchanged;
static const char *volatile failure;

/* ---- On a work-item's fiber ---- */

static void stop_at(item_state state) {
    running->state = state;
    fiber_suspend();
}

static void barrier(void) {
    stop_at(AT_BARRIER);
}

static const host_exchange *exchange(host_exchange_kind kind, unsigned long long mask,
                                     unsigned word) {
    running->kind = kind;
    running->mask = mask;
    running->word = word;
    stop_at(EXCHANGING);
    return &exchanged;
}

static unsigned long long meet(const host_place *place) {
    running->place = place;
    stop_at(MEETING);
    return exchanged.present;
}

static void run_items_for_ever(void) {
    for (;;) {
        job->kernel->run(job->parameters);
        stop_at(ENDED);
    }
}

/* ---- Faults ---- */

static const struct {
    int number;
    const char *meaning;
} faults[] = {{SIGSEGV, "an access to an illegal address"},
              {SIGBUS, "an access to an illegal address"},
              {SIGILL, "a misaligned access, or a trap"},
              {SIGFPE, "an integer division by zero, or one that overflows"}};
enum { FAULT_COUNT = sizeof faults / sizeof *faults };
static struct sigaction earlier_actions[FAULT_COUNT];
static _Thread_local bool is_in_kernel;

/* Where it is not a kernel's, the fault happens again and goes to whoever had the signal before. */
static void on_fault(int number) {
    size_t index = 0;
    while (faults[index].number != number)
        index++;
    if (!is_in_kernel) {
        sigaction(number, &earlier_actions[index], NULL);
        return;
    }
    failure = faults[index].meaning;
    stop_at(ENDED);
}

__attribute__((constructor)) static void catch_faults(void) {
    const struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i].number, &action, &earlier_actions[i]);
}

/* ---- The scheduler ---- */

static host_work_item work_item = {
    .barrier = barrier, .exchange = exchange, .is_on_stack = fiber_holds, .meet = meet};

const host_work_item *group_work_item(void) {
    return &work_item;
}

static size_t in_order(size_t step, size_t count, bool backwards) {
    return backwards ? count - 1 - step : step;
}

static uint64_t lanes_where(const item *lanes, size_t count, item_state state) {
    uint64_t found = 0;
    for (size_t lane = 0; lane < count; lane++)
        found |= (uint64_t)(lanes[lane].state == state) << lane;
    return found;
}

/* Completes the exchange that `first` is in, if all of its lanes have come or ended. */
static bool complete_exchange(item *lanes, size_t count, const item *first) {
    uint64_t present = 0;
    for (size_t lane = 0; lane < count; lane++) {
        const item *other = &lanes[lane];
        if (!(first->mask >> lane & 1) || other->state == ENDED)
            continue;
        if (other->state != EXCHANGING || other->kind != first->kind || other->mask != first->mask)
            return false;
        present |= (uint64_t)1 << lane;
    }
    exchanged.present = present;
    memset(exchanged.words, 0xa5, sizeof exchanged.words); /* an absent lane's is undefined */
    for (uint64_t left = present; left; left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        exchanged.words[lane] = lanes[lane].word;
        lanes[lane].state = READY;
    }
    return present != 0;
}

static int compare_places(const host_place *first, const host_place *second) {
    size_t depth = 0;
    while (first->calls[depth] && first->calls[depth] == second->calls[depth])
        depth++;
    return (first->calls[depth] > second->calls[depth]) -
           (first->calls[depth] < second->calls[depth]);
}

/* Lets the lanes at the earliest place go on, so that they catch up with the others. */
static bool complete_meeting(item *lanes, size_t count) {
    uint64_t met = 0;
    for (uint64_t left = lanes_where(lanes, count, MEETING); left; left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        const int order =
            met ? compare_places(lanes[lane].place, lanes[__builtin_ctzll(met)].place) : 0;
        if (order <= 0)
            met = (order ? 0 : met) | (uint64_t)1 << lane;
    }
    exchanged.present = met;
    for (uint64_t left = met; left; left &= left - 1)
        lanes[__builtin_ctzll(left)].state = READY;
    return met != 0;
}

/* Until each lane is at a barrier or has ended. */
static void run_sub_group(item *lanes, size_t count, bool backwards) {
    while (!failure) {
        for (size_t step = 0; step < count && !failure; step++) {
            work_item.lane = (unsigned)in_order(step, count, backwards);
            running = &lanes[work_item.lane];
            work_item.local_id = running->local_id;
            if (running->state == READY)
                fiber_resume((size_t)(running - items), run_items_for_ever);
        }
        const uint64_t exchanging = lanes_where(lanes, count, EXCHANGING);
        uint64_t waiting = failure ? 0 : exchanging;
        while (waiting && !complete_exchange(lanes, count, &lanes[__builtin_ctzll(waiting)]))
            waiting &= waiting - 1;
        if (failure || waiting || complete_meeting(lanes, count))
            continue;
        if (exchanging)
            failure = "lanes wait in a shuffle or vote that others of their mask do not reach";
        return;
    }
}

static bool open_barrier(size_t count) {
    bool any_waits = false;
    for (item *each = items; each < items + count; each++) {
        any_waits |= each->state == AT_BARRIER;
        if (each->state == AT_BARRIER)
            each->state = READY;
    }
    return any_waits;
}

const char *group_run(const group_job *given) {
    job = given;
    const host_index size = work_item.group_size = job->group_size;
    work_item.group_id = job->group_id;
    work_item.groups = job->groups;
    size_t count = 0;
    for (unsigned z = 0; z < size.z; z++)
        for (unsigned y = 0; y < size.y; y++)
            for (unsigned x = 0; x < size.x; x++)
                items[count++] = (item){.state = READY, .local_id = {x, y, z}};

    const size_t sub_groups = (count + job->lanes - 1) / job->lanes;
    bool backwards = job->group_id.x % 2;
    is_in_kernel = true;
    do {
        for (size_t step = 0; step < sub_groups; step++) {
            const size_t first = in_order(step, sub_groups, backwards) * job->lanes;
            const size_t rest = count - first;
            run_sub_group(&items[first], rest < job->lanes ? rest : job->lanes, backwards);
        }
        backwards = !backwards;
    } while (!failure && open_barrier(count));
    is_in_kernel = false;
    return failure;
}
