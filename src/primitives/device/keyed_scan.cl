// Inclusive and exclusive scan, by EXCLUSIVE, within each run of keys that are equal by clc_test.
#define CARRY_ROWS 1
#include "keyed_scan_job.cl"
#include "keyed_tile.cl"

DEFINE_RUNS(clc_output)
DEFINE_STRETCHES(clc_output)

typedef struct {
    union {
        clc_keyed_board in;
        clc_output_board out;
    } boards[TEAMS];
} clc_staging;

// Padding spoils only the last tile's total, which nothing reads.
FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows,
                       local clc_staging *staging) {
    clc_read_keyed(job->keys, job->in, job->arg, tile, held, &staging->boards[TEAM].in);
    rows[0] = clc_fold_held(held, tile);
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    clc_output_run results[ROWS];
    const clc_carry before = clc_join(prefix, rows[0]);
    clc_sum sum = clc_add(job->initial, before.sum);
    EACH (row, ROWS)
        EACH (k, RUN) {
            if (clc_starts_at(held, row, k))
                sum = job->initial;
            if (EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
            sum = clc_add(sum, clc_held_item(held, tile, row, k));
            if (!EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
        }
    clc_output_to_rows(results, &staging->boards[TEAM].out);
    clc_output_store(job->out, results, tile);
}

#include "sweep.cl"
