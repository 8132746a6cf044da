// Reduces each run of equal keys: reduce by key, and run-length encoding. If SEGMENTED, an
// element's key is its segment. The work is split by elements, so runs of any lengths keep the
// device busy. ROWS is 1.
#include "runs_job.cl"

DEFINE_RUNS(clc_key)

typedef struct {
    clc_input_run values[ROWS];
    clc_key_run keys[ROWS];
    uint starts; // a bit for each element, and for the one after them
} clc_held;

typedef uint clc_staging;

// Also gives the keys at two indices, before and after this work-item's.
FUNCTION void clc_load_keys(const clc_keys *keys, clc_tile tile, clc_key_run *run,
                            const clc_index *around, clc_key *neighbours) {
#if SEGMENTED
    clc_key key = neighbours[0] = clc_offsets_up_to(*keys, around[0], 0);
    EACH (k, RUN)
        key = run[0].at[k] = clc_offsets_up_to(*keys, clc_index_of(tile, 0, k), key);
    neighbours[1] = clc_offsets_up_to(*keys, around[1], key);
#else
    clc_key_load(run, keys->in, tile);
    EACH (side, 2)
        neighbours[side] = keys->in[around[side]];
#endif
}

FUNCTION clc_carry clc_held_item(const clc_held *held, clc_tile tile, uint k) {
    clc_carry item;
    item.starts = held->starts >> k & 1;
    item.sum = clc_item(held->values[0].at[k], held->values[0].at[k], clc_index_of(tile, 0, k));
    return item;
}

FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows) {
    const clc_index first = tile.first + clc_place(0);
    const clc_index around[2] = {min(sub_sat(first, (clc_index)1), job->count - 1),
                                 min(first + RUN, job->count - 1)};
    clc_key neighbours[2];
    clc_input_load(held->values, job->in, tile);
    clc_load_keys(&job->keys, tile, held->keys, around, neighbours);
    const clc_key *keys = held->keys[0].at;
    held->starts = (uint)(!first || clc_differ(&job->keys, neighbours[0], keys[0])) |
                   (uint)clc_differ(&job->keys, keys[RUN - 1], neighbours[1]) << RUN;
    EACH (k, RUN - 1)
        held->starts |= (uint)clc_differ(&job->keys, keys[k], keys[k + 1]) << (k + 1);
    clc_carry carry = clc_none();
    EACH (k, RUN)
        carry = clc_join(carry, clc_held_item(held, tile, k));
    rows[0] = carry;
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    clc_carry carry = clc_join(prefix, rows[0]);
    EACH (k, RUN) {
        const clc_index next = tile.first + clc_place(0) + k + 1;
        const bool ends = next == job->count || (next < job->count && (held->starts >> k & 2));
        const clc_key key = held->keys[0].at[k];
        carry = clc_join(carry, clc_held_item(held, tile, k));
#if SEGMENTED
        if (ends && clc_is_inside(job->keys, key))
            job->out[key - 1] = clc_result(clc_add(job->initial, carry.sum));
#else
        if (next <= job->count && (held->starts >> k & 1))
            job->keys.out[carry.starts - 1] = key;
        if (ends)
            job->out[carry.starts - 1] = clc_result(clc_add(job->initial, carry.sum));
        if (next == job->count)
            *job->keys.out_count = carry.starts;
#endif
    }
}

#include "sweep.cl"

#if SEGMENTED
KERNEL clc_fill_empty_segments(OUTPUT(out), INITIAL_PARAMETERS, SEGMENT_PARAMETERS, ulong count,
                               ulong span) {
    const clc_segments segments = SEGMENTS;
    const clc_index end = SPAN_END(segment_count, span);
    for (clc_index s = GROUP_ID * span + ID; s < end; s += GROUP)
        if (clc_offset_of(segments, s + 1, count) <= clc_offset_of(segments, s, count))
            OPEN(clc_output, out)[s] = clc_result(INITIAL);
}
#endif
