// Inclusive and exclusive scan, by EXCLUSIVE, within each run of keys that are equal by clc_test.
#include "keyed_scan_job.cl"

DEFINE_RUNS(clc_key)
DEFINE_RUNS(clc_output)

typedef struct {
    clc_input_run values[ROWS];
    uint starts[ROWS]; // a bit for each value
} clc_held;

typedef uint clc_staging;

FUNCTION clc_carry clc_held_item(const clc_held *held, clc_tile tile, uint row, uint k) {
    clc_carry item;
    item.starts = held->starts[row] >> k & 1;
    item.sum =
        clc_item(held->values[row].at[k], held->values[row].at[k], clc_index_of(tile, row, k));
    return item;
}

// Padding spoils only the last tile's total, which nothing reads.
FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows) {
    clc_key_run keys[ROWS];
    clc_key_load(keys, job->keys, tile);
    clc_input_load(held->values, job->in, tile);
    EACH (row, ROWS) {
        const clc_index index = clc_index_of(tile, row, 0);
        uint starts = !index || !clc_test(job->keys[index - 1], keys[row].at[0], job->arg);
        EACH (k, RUN - 1)
            starts |= (uint)!clc_test(keys[row].at[k], keys[row].at[k + 1], job->arg) << (k + 1);
        held->starts[row] = starts;
        clc_carry carry = clc_none();
        EACH (k, RUN)
            carry = clc_join(carry, clc_held_item(held, tile, row, k));
        rows[row] = carry;
    }
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    clc_output_run results[ROWS];
    EACH (row, ROWS) {
        const clc_carry before = clc_join(prefix, rows[row]);
        clc_sum sum = clc_add(job->initial, before.sum);
        EACH (k, RUN) {
            const clc_carry item = clc_held_item(held, tile, row, k);
            if (item.starts)
                sum = job->initial;
            if (EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
            sum = clc_add(sum, item.sum);
            if (!EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
        }
    }
    clc_output_store(job->out, results, tile);
}

#include "sweep.cl"
