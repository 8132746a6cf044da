// Reduces each run of equal keys: reduce by key, and run-length encoding. The work is split by
// elements, so runs of any lengths keep the device busy. Each start of a run gives its key and the
// fold of the run before it. These are packed in local memory, so that neighbouring work-items
// write neighbours.
#define CARRY_ROWS 1
#include "runs_job.cl"

#include "keyed_tile.cl"

typedef union {
    clc_keyed_board boards[TEAMS];
    struct {
        clc_key keys[TILE];
        clc_sum sums[TILE]; // the first lacks what earlier tiles have of its run
    } packed;
} clc_staging;

// The padding of a short tile becomes one run, so that its start ends the last real one.
FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows,
                       local clc_staging *staging) {
    clc_read_keyed(job->keys.in, job->in, job->keys.arg, tile, held, &staging->boards[TEAM]);
    if (tile.valid < TILE)
        EACH (row, ROWS) {
            const uint real = tile.valid - clc_stretch_place(row);
            if (clc_stretch_place(row) > tile.valid)
                held->starts[row] = 0;
            else if (real < RUN)
                held->starts[row] = (held->starts[row] & ((1u << real) - 1)) | 1u << real;
        }
    rows[0] = clc_fold_held(held, tile);
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {
    uint next = (uint)rows[0].starts;
    clc_sum sum = rows[0].sum;
    EACH (row, ROWS)
        EACH (k, RUN) {
            const bool starts = clc_starts_at(held, row, k);
            if (starts) {
                staging->packed.keys[next] = held->keys[row].at[k];
                staging->packed.sums[next] = sum;
            }
            next += starts;
            sum = clc_go_on(sum, clc_held_item(held, tile, row, k), starts);
        }
}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    const uint starts = (uint)total.starts, real_starts = starts - (tile.valid < TILE);
    for (uint i = ID; i < starts; i += GROUP) {
        const clc_index run = prefix.starts + i;
        clc_sum sum = staging->packed.sums[i];
        if (i == 0)
            sum = clc_add(prefix.sum, sum);
        if (i < real_starts)
            job->keys.out[run] = staging->packed.keys[i];
        if (run)
            job->out[run - 1] = clc_result(clc_add(job->initial, sum));
    }
    if (ID == 0 && tile.first + tile.valid == job->count) {
        const clc_carry all = clc_join(prefix, total);
        if (tile.valid == TILE)
            job->out[all.starts - 1] = clc_result(clc_add(job->initial, all.sum));
        *job->keys.out_count = prefix.starts + real_starts;
    }
}

#include "sweep.cl"
