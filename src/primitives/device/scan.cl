// Inclusive and exclusive scan, by EXCLUSIVE. A work-item folds each of its rows, or with
// IN_STRETCHES one stretch.
#define CARRY_ROWS (IN_STRETCHES ? 1 : ROWS)
#include "scan_job.cl"
#include "stretch.cl"

DEFINE_RUNS(clc_output)

typedef struct {
    clc_input_run runs[ROWS];
} clc_held;

#if IN_STRETCHES
DEFINE_STRETCHES(clc_input)
DEFINE_STRETCHES(clc_output)

typedef struct {
    union {
        clc_input_board in;
        clc_output_board out;
    } boards[TEAMS];
} clc_staging;
#else
typedef uint clc_staging;
#endif

FUNCTION clc_sum clc_held_item(const clc_held *held, clc_tile tile, uint row, uint k) {
    return clc_item(held->runs[row].at[k], held->runs[row].at[k],
                    IN_STRETCHES ? clc_index_in_stretch(tile, row, k) : clc_index_of(tile, row, k));
}

// Padding spoils only the last tile's total, which nothing reads.
FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows,
                       local clc_staging *staging) {
    clc_input_load(held->runs, job->in, tile);
#if IN_STRETCHES
    clc_input_to_stretch(held->runs, &staging->boards[TEAM].in);
#endif
    clc_sum sum;
    EACH (row, ROWS) {
        if (row < CARRY_ROWS)
            sum = clc_nothing();
        EACH (k, RUN)
            sum = clc_add(sum, clc_held_item(held, tile, row, k));
        rows[row % CARRY_ROWS] = sum;
    }
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    clc_held terms = *held;
#if IN_STRETCHES
    clc_input_take_again(terms.runs, &staging->boards[TEAM].in);
#endif
    clc_output_run results[ROWS];
    const clc_sum start = clc_add(job->initial, prefix);
    clc_sum sum;
    EACH (row, ROWS) {
        if (row < CARRY_ROWS)
            sum = clc_add(start, rows[row]);
        EACH (k, RUN) {
            if (EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
            sum = clc_add(sum, clc_held_item(&terms, tile, row, k));
            if (!EXCLUSIVE)
                results[row].at[k] = clc_result(sum);
        }
    }
#if IN_STRETCHES
    clc_output_to_rows(results, &staging->boards[TEAM].out);
#endif
    clc_output_store(job->out, results, tile);
}

#include "sweep.cl"
