// Three-way partition, by clc_part. Each part has its own output, so no tile needs a grand total.
// A tile is put in order in local memory, so that neighbouring work-items write neighbours.
#include "two_counts.cl"

DEFINE_RUNS(clc_input)

#define SWEEP clc_partition_three_way
#define PARAMETERS                                                                                 \
    INPUT(in), OUTPUT(firsts), OUTPUT(seconds), OUTPUT(others), OUTPUT(out_counts), clc_argument arg
#define JOB                                                                                        \
    {                                                                                              \
        OPEN(const clc_input, in), OPEN(clc_input, firsts), OPEN(clc_input, seconds),              \
            OPEN(clc_input, others), OPEN(ulong, out_counts), count, arg                           \
    }

typedef struct {
    global const clc_input *in;
    global clc_input *firsts, *seconds, *others;
    global ulong *out_counts;
    clc_index count;
    clc_argument arg;
} clc_job;

typedef struct {
    clc_input_run runs[ROWS];
    clc_classes classes[ROWS];
} clc_held;

typedef struct {
    clc_input at[TILE];
} clc_staging;

FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows,
                       local clc_staging *staging) {
    clc_input_load(held->runs, job->in, tile);
    EACH (row, ROWS) {
        clc_classes classes = {0, 0};
        EACH (k, RUN) {
            const long part = clc_part(held->runs[row].at[k], clc_index_of(tile, row, k), job->arg);
            classes.first |= (uint)(part == 0) << k;
            classes.second |= (uint)(part == 1) << k;
        }
        rows[row] = clc_count_classes(&classes, tile, row);
        held->classes[row] = classes;
    }
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {
    EACH (row, ROWS) {
        uint first = (uint)rows[row].first;
        uint second = (uint)(total.first + rows[row].second);
        uint other = (uint)(total.first + total.second - rows[row].first - rows[row].second) +
                     clc_place(row);
        EACH (k, RUN) {
            const uint is_first = held->classes[row].first >> k & 1;
            const uint is_second = held->classes[row].second >> k & 1;
            staging->at[is_first ? first : is_second ? second : other] = held->runs[row].at[k];
            first += is_first;
            second += is_second;
            other += 1 - is_first - is_second;
        }
    }
}

FUNCTION void clc_write_part(global clc_input *out, uint from, uint end,
                             local clc_staging *staging) {
    for (uint i = ID; from + i < end; i += GROUP)
        out[i] = staging->at[from + i];
}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    const uint firsts = (uint)total.first, both = firsts + (uint)total.second;
    clc_write_part(job->firsts + prefix.first, 0, firsts, staging);
    clc_write_part(job->seconds + prefix.second, firsts, both, staging);
    clc_write_part(job->others + (tile.first - prefix.first - prefix.second), both, tile.valid,
                   staging);
    if (ID == 0 && tile.first + tile.valid == job->count) {
        const clc_carry all = clc_join(prefix, total);
        job->out_counts[0] = all.first;
        job->out_counts[1] = all.second;
        job->out_counts[2] = job->count - all.first - all.second;
    }
}

#include "sweep.cl"
