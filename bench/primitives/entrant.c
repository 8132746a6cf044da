#include "entrant.h"

#include "../harness.h"
#include "job.h"

#include <string.h>
#include <time.h>

static void unsort(const entrant *who) {
    if (!is_sort(&table[who->work->row_index]))
        return;
    who->uses->copy(who->state, IN, OUT, bytes_of(who->work, IN));
    if (bytes_of(who->work, IN_VALUES))
        who->uses->copy(who->state, IN_VALUES, OUT_VALUES, bytes_of(who->work, IN_VALUES));
}

void load_and_run(entrant *who, const job *work, data_sets *sets, unsigned char stale) {
    who->work = work;
    for (array which = 0; which < ARRAY_COUNT; which++) {
        const size_t bytes = bytes_of(work, which);
        if (bytes && which < OUT)
            who->uses->write(who->state, which, bytes, input_of(sets, work, which));
        else if (bytes)
            who->uses->fill(who->state, which, bytes, stale);
    }
    if (who->uses->prepare)
        who->uses->prepare(who->state, work);
    unsort(who);
    who->uses->run(who->state, work);
}

/* The system counts another thread's time only at a tick or when it stops, so this lets them stop.
 */
static double settled_seconds_of_other_threads(void) {
    nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL);
    const double all = bench_seconds_of(CLOCK_PROCESS_CPUTIME_ID);
    return all - bench_seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

static double cpu_seconds_of_run(const entrant *who) {
    const double others = settled_seconds_of_other_threads();
    const double start = bench_seconds_of(CLOCK_THREAD_CPUTIME_ID);
    who->uses->run(who->state, who->work);
    const double own = bench_seconds_of(CLOCK_THREAD_CPUTIME_ID) - start;
    const double more = settled_seconds_of_other_threads() - others;
    return more > 0 ? own + more : own;
}

double time_trial(void *who) {
    const entrant *timed = who;
    unsort(timed);
    switch (timed->clock) {
    case DEVICE_TIME: return timed->uses->time(timed->state, timed->work, QUEUED);
    case IDLE_QUEUE_TIME: return timed->uses->time(timed->state, timed->work, IDLE);
    case EMPTY_KERNEL_TIME: return timed->uses->time(timed->state, timed->work, EMPTY_KERNEL);
    case CPU_TIME: return cpu_seconds_of_run(timed);
    case WALL_TIME: break;
    }
    const double start = bench_now();
    timed->uses->run(timed->state, timed->work);
    return bench_now() - start;
}

static uint64_t count_at(const entrant *who, const void *counts, size_t index) {
    return who->uses->count_bytes == sizeof(uint64_t) ? ((const uint64_t *)counts)[index]
                                                      : ((const uint32_t *)counts)[index];
}

static void read_both(const entrant *const pair[2], array from, size_t bytes, size_t counts,
                      char *const room[2]) {
    for (size_t side = 0; side < 2 && bytes + counts; side++) {
        const library *uses = pair[side]->uses;
        uses->read(pair[side]->state, from, bytes + counts * uses->count_bytes, room[side]);
    }
}

static bool have_same_counts(const entrant *const pair[2], array from, size_t counts,
                             char *const room[2]) {
    read_both(pair, from, 0, counts, room);
    for (size_t i = 0; i < counts; i++)
        if (count_at(pair[0], room[0], i) != count_at(pair[1], room[1], i))
            return false;
    return true;
}

/* From `turn` on, the second has the elements in reverse. */
static bool are_same_but_reversed(char *const room[2], size_t turn, size_t bytes, size_t each) {
    for (size_t at = turn; at < bytes; at += each)
        if (memcmp(room[0] + at, room[1] + bytes - each - (at - turn), each) != 0)
            return false;
    return memcmp(room[0], room[1], turn) == 0;
}

bool have_same_results(const entrant *ours, const entrant *peer, char *const room[2]) {
    const entrant *const pair[] = {ours, peer};
    const row *of = &table[ours->work->row_index];
    size_t out_counts[2] = {0};
    if (!have_same_counts(pair, OUT_COUNT, out_counts_of(of), room))
        return false;
    for (size_t i = 0; i < out_counts_of(of); i++)
        out_counts[i] = count_at(ours, room[0], i);
    const size_t out_count = out_counts[0];
    if (out_count > ours->work->count || out_counts[1] > ours->work->count - out_count)
        return false;
    const extent written = extent_of(ours->work, out_counts);
    const size_t each = element_types[of->keys].described.bytes;
    const bool is_reversed = peer->uses->reverses_rejected &&
                             (of->call == PARTITION_IF || of->call == PARTITION_FLAGGED);
    read_both(pair, OUT, written.bytes, 0, room);
    if (!are_same_but_reversed(room, is_reversed ? out_count * each : written.bytes, written.bytes,
                               each))
        return false;
    read_both(pair, OUT_THIRD, written.third_bytes, 0, room);
    if (memcmp(room[0], room[1], written.third_bytes) != 0)
        return false;
    read_both(pair, OUT_VALUES, written.value_bytes, 0, room);
    return memcmp(room[0], room[1], written.value_bytes) == 0 &&
           have_same_counts(pair, OUT_VALUES, written.counts, room);
}
