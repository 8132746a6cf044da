// Inclusive and exclusive scan, by EXCLUSIVE.
#include "scan_job.cl"

DEFINE_RUNS(clc_output)

typedef struct {
    clc_input_run runs[ROWS];
} clc_held;

typedef uint clc_staging;

FUNCTION clc_sum clc_held_item(const clc_held *held, clc_tile tile, uint row, uint k) {
    return clc_item(held->runs[row].at[k], held->runs[row].at[k], clc_index_of(tile, row, k));
}

// Padding spoils only the last tile's total, which nothing reads.
FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows) {
    clc_input_load(held->runs, job->in, tile);
    EACH (row, ROWS) {
        clc_sum sum = clc_nothing();
        EACH (k, RUN)
            sum = clc_add(sum, clc_held_item(held, tile, row, k));
        rows[row] = sum;
    }
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    clc_output_run results[ROWS];
    const clc_sum start = clc_add(job->initial, prefix);
    EACH (row, ROWS) {
        clc_sum sum = clc_add(start, rows[row]);
        EACH (k, RUN) {
            if (EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
            sum = clc_add(sum, clc_held_item(held, tile, row, k));
            if (!EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
        }
    }
    clc_output_store(job->out, results, tile);
}

#include "sweep.cl"
