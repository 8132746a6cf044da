// The first `wanted` keys on a CPU, in one pass, by the settings of top_k.cl. Each group has a list
// of candidates in the order of the input. A full list is cut down to the wanted ones, and the last
// of those is then the bar that a later key must beat. A second kernel does the same to all lists.
#include "key.cl"

// top_k.c knows its size.
typedef struct {
    ulong ordered, index;
} clc_candidate;

typedef struct {
    global const clc_key *keys;
    clc_key flip, bits; // the order, and the bits that take part
    clc_key bar;
} clc_job;

FUNCTION clc_key clc_ordered_at(const clc_job *job, size_t at) {
    return clc_ordered(job->keys[at], job->flip) & job->bits;
}

FUNCTION bool clc_is_marked(const clc_job *job, size_t at) {
    return clc_ordered_at(job, at) < job->bar;
}

#define FIRST_IS_MARKED(job) clc_is_marked(job, 0)
#include "serial_marks.cl"

// Keeps the first `wanted` by radix select, and returns the last one's key. The list has as many.
FUNCTION clc_key clc_cut_list(global clc_candidate *list, size_t length, size_t wanted) {
    ulong last = 0;
    size_t ties = wanted;
    for (uint byte = sizeof(clc_key); byte--;) {
        size_t tallies[256] = {0};
        NO_VECTORS for (size_t i = 0; i < length; i++) {
            const ulong high = list[i].ordered >> 8 * byte;
            tallies[high & 255] += high >> 8 == last;
        }
        uint digit = 0;
        for (; tallies[digit] < ties; digit++)
            ties -= tallies[digit];
        last = last << 8 | digit;
    }
    NO_VECTORS for (size_t i = 0, kept = 0; kept < wanted; i++) {
        const ulong ordered = list[i].ordered;
        const size_t ties_and_stays = (ordered == last) & (ties != 0);
        list[kept].index = list[i].index;
        list[kept].ordered = ordered;
        ties -= ties_and_stays;
        kept += (ordered < last) | ties_and_stays;
    }
    return (clc_key)last;
}

FUNCTION void clc_list(const clc_job *job, size_t at, global clc_candidate *candidate) {
    candidate->ordered = clc_ordered_at(job, at);
    candidate->index = at;
}

// Every span has at least `wanted` keys, and each list has room for STEP more than that.
KERNEL clc_list_candidates(OUTPUT(lists), ulong room, ulong wanted, INPUT(keys), clc_key flip,
                           clc_key bits, ulong count) {
    global clc_candidate *list = OPEN(clc_candidate, lists) + GROUP_ID * room;
    clc_job job = {OPEN(const clc_key, keys), flip, bits, 0};
    const size_t span = count / GROUP_COUNT;
    const size_t end = GROUP_ID + 1 == GROUP_COUNT ? count : (GROUP_ID + 1) * span;
    size_t at = GROUP_ID * span, length = 0;
    NO_VECTORS while (length < wanted) clc_list(&job, at++, &list[length++]);
    while (job.bar = clc_cut_list(list, length, wanted), at < end) {
        for (length = wanted; at < end && length + STEP <= room; at += STEP) {
            uint marks = clc_marks(&job, at, clc_step_length(at, end));
            for (; marks; marks &= marks - 1)
                clc_list(&job, at + clc_first_mark(marks), &list[length++]);
        }
    }
}

// For one group.
KERNEL clc_take_candidates(OUTPUT(lists), ulong room, ulong wanted, INPUT(keys), INPUT(values),
                           OUTPUT(out_keys), OUTPUT(out_values), ulong list_count) {
    global clc_candidate *all = OPEN(clc_candidate, lists);
    for (size_t list = 1; list < list_count; list++) {
        NO_VECTORS for (size_t i = 0; i < wanted; i++) {
            all[list * wanted + i].ordered = all[list * room + i].ordered;
            all[list * wanted + i].index = all[list * room + i].index;
        }
    }
    clc_cut_list(all, list_count * wanted, wanted);
    NO_VECTORS for (size_t to = 0; to < wanted; to++) {
        const size_t from = all[to].index;
        OPEN(clc_key, out_keys)[to] = OPEN(const clc_key, keys)[from];
#if INDICES
        OPEN(clc_value, out_values)[to] = from;
#elif PAIRS
        OPEN(clc_value, out_values)[to] = OPEN(const clc_value, values)[from];
#endif
    }
}
