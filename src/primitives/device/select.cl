// Select, unique and partition. An element passes by its flag if BY_FLAGS, by differing from the
// one before it if BY_CHANGE, and otherwise by clc_test. With NEEDS_GRAND_TOTAL the others follow.
// With PAIRS, a value moves with each element that passes.
// A tile is put in order in local memory, so that neighbouring work-items write neighbours.
#include "select_job.cl"

DEFINE_RUNS(clc_input)
DEFINE_RUNS(clc_flag)
#if PAIRS
DEFINE_RUNS(clc_value)
#endif

typedef struct {
    clc_input_run runs[ROWS];
    uint passed[ROWS]; // a bit for each of the run
#if PAIRS
    clc_value_run values[ROWS];
#endif
} clc_held;

typedef struct {
    clc_input at[TILE];
#if PAIRS
    clc_value values[TILE];
#endif
} clc_staging;

#if BY_FLAGS && ALIGNED && RUN % 4 == 0

// Four flags share a register, where bytes would crowd the elements out of theirs.
typedef struct RUN_ATTRIBUTES(clc_flag) {
    uint at[RUN / 4];
} clc_flag_words;

// A bit for each byte that is not 0. The product gathers their top bits.
FUNCTION uint clc_set_bytes(uint word) {
    return ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080) * 0x00204081 >> 28;
}

FUNCTION void clc_read_flags(global const clc_flag *flags, clc_tile tile, uint *passed) {
    flags += tile.first;
    const uint whole = tile.valid / RUN * RUN;
    clc_flag_words words[ROWS] = {{{0}}};
    EACH (row, ROWS)
        if (clc_place(row) < whole)
            words[row] = *(global const clc_flag_words *)(flags + clc_place(0) + row * LANES * RUN);
    uint rest = 0;
    for (uint i = whole; i < tile.valid; i++)
        rest |= (uint)(flags[i] != 0) << (i - whole);
    EACH (row, ROWS) {
        passed[row] = clc_place(row) == whole ? rest : 0;
        EACH (word, RUN / 4)
            passed[row] |= clc_set_bytes(words[row].at[word]) << 4 * word;
    }
}

#elif BY_FLAGS

FUNCTION void clc_read_flags(global const clc_flag *flags, clc_tile tile, uint *passed) {
    clc_flag_run runs[ROWS];
    clc_flag_load(runs, flags, tile);
    EACH (row, ROWS) {
        passed[row] = 0;
        EACH (k, RUN)
            passed[row] |= (uint)(runs[row].at[k] != 0) << k;
    }
}

#endif

FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows,
                       local clc_staging *staging) {
    clc_input_load(held->runs, job->in, tile);
#if PAIRS
    clc_value_load(held->values, job->values, tile);
#endif
#if BY_FLAGS
    clc_read_flags(job->flags, tile, held->passed);
#endif
    EACH (row, ROWS) {
#if BY_FLAGS
        uint passed = held->passed[row];
#else
        const clc_input_run *run = &held->runs[row];
        uint passed = 0;
        EACH (k, RUN) {
            const clc_index index = clc_index_of(tile, row, k);
#if BY_CHANGE
            const bool passes = k ? !clc_test(run->at[k - 1], run->at[k], job->arg)
                                  : !index || !clc_test(job->in[index - 1], run->at[0], job->arg);
#else
            const bool passes = clc_test(run->at[k], index, job->arg);
#endif
            passed |= (uint)passes << k;
        }
#endif
        passed = clc_without_padding(passed, tile, row);
        held->passed[row] = passed;
        rows[row].count = popcount(passed);
    }
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {
    EACH (row, ROWS) {
        uint next = (uint)rows[row].count;
        EACH (k, RUN) {
            const uint passes = held->passed[row] >> k & 1;
            if (NEEDS_GRAND_TOTAL)
                staging->at[passes ? next : (uint)total.count + clc_place(row) + k - next] =
                    held->runs[row].at[k];
            else if (passes || GROUP == 1) // alone, overwriting is cheaper than a branch
                staging->at[next] = held->runs[row].at[k];
#if PAIRS
            if (passes || GROUP == 1)
                staging->values[next] = held->values[row].at[k];
#endif
            next += passes;
        }
    }
}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    const uint passed = (uint)total.count;
    global clc_input *out = job->out + prefix.count;
    for (uint i = ID; i < passed; i += GROUP)
        out[i] = staging->at[i];
#if PAIRS
    for (uint i = ID; i < passed; i += GROUP)
        job->out_values[prefix.count + i] = staging->values[i];
#endif
    if (NEEDS_GRAND_TOTAL) {
        out = job->out + job->grand_total.count + (tile.first - prefix.count);
        for (uint i = ID; passed + i < tile.valid; i += GROUP)
            out[i] = staging->at[passed + i];
    }
    if (ID == 0 && tile.first + tile.valid == job->count)
        *job->out_count = prefix.count + passed;
}

#include "sweep.cl"
