/* Runs a primitive on seeded data of many sizes and shapes, for comparison with the host. */
#ifndef TRIAL_H
#define TRIAL_H

#include "support.h"

#include <clcuda/primitives.h>

/* The types but half, whose sums the host must round differently. */
enum { TYPE_COUNT = CLCUDA_UINT16 + 1, OP_COUNT = CLCUDA_ARG_MAX + 1 };

/* ---- Numbers. The host holds each as its bits, in 64. ---- */

size_t bytes_of(clcuda_type type);
bool is_real(clcuda_type type);
long double value_of(clcuda_type type, uint64_t bits);
uint64_t bits_of(clcuda_type type, long double value); /* which the type can hold */
uint64_t identity_of(clcuda_type type, clcuda_op op);
uint64_t combined(clcuda_type type, clcuda_op op, uint64_t a, uint64_t b);
/* Says so, if the device lacks it. */
bool lacks(clcuda_type type);

/* ---- Trials ---- */

typedef enum {
    RANDOM,
    ASCENDING,
    DESCENDING,
    CONSTANT,
    FEW_VALUES,
    EXTREMES,
    PATTERN_COUNT
} pattern;

typedef struct trial {
    clcuda_type type;
    int variant; /* the test's own */
    size_t count;
    pattern pattern;
    bool is_shifted; /* buffers are views that start one element in */
    uint64_t seed, state;
    void *memory[24];
    clcuda_buffer *buffers[12];
    size_t memory_count, buffer_count;
} trial;

/* What a function returns here lasts until the trial ends. */
uint64_t next_random(trial *t);
void *host_array(trial *t, size_t count, size_t bytes); /* zeroed */
unsigned char *random_bytes(trial *t, size_t count);
uint64_t *numbers(trial *t, clcuda_type type);
/* Like `numbers`, but folding them by `op` is exact in any order. */
uint64_t *terms(trial *t, clcuda_type type, clcuda_op op);
/* Gives count + 1 offsets, with empty, short and long segments, and elements outside them. */
const uint64_t *random_segments(trial *t, clcuda_type offset_type, clcuda_segments *segments);

/* Each buffer lies between guard bytes, which the expectations check. */
clcuda_buffer *upload_bytes(trial *t, const void *data, size_t count, size_t bytes);
clcuda_buffer *upload(trial *t, const uint64_t *bits, size_t count, size_t bytes);
clcuda_buffer *output(trial *t, size_t count, size_t bytes);
void *download(trial *t, clcuda_buffer *buffer);
/* The buffer has these elements, and is untouched after them. */
void expect_elements(trial *t, clcuda_buffer *buffer, const void *wanted, size_t count,
                     size_t bytes);
void expect_numbers(trial *t, clcuda_buffer *buffer, const uint64_t *wanted, size_t count,
                    size_t bytes);
void expect_count(trial *t, clcuda_buffer *buffer, uint64_t wanted);
const char *describe(const trial *t);

typedef enum {
    BRIEFLY,   /* a few sizes */
    AT_EDGES,  /* 0, 1 and around each boundary of the kernels' shape */
    SHIFTED,   /* the same, on views that no vector can load */
    THOROUGHLY /* AT_EDGES with every pattern, and millions */
} effort;

/* In a variant: a radix sort, which leaves only the smallest counts to the merge sort; and a sort
 * that ranks few keys, as no other series does. */
enum { BY_DIGITS = 1 << 16, BY_RANKS = 1 << 18 };

/* Of the elements that a trial on this device should have. $CLCUDA_TEST_ELEMENTS sets it. */
size_t largest_count(void);

/* Runs `check` at many sizes, for each seed. */
void run_trials(void (*check)(trial *t), clcuda_type type, int variant, effort how);
/* Runs `check` once, with these words after those of $CLCUDA_TUNING. */
void run_tuned_trial(void (*check)(trial *t), trial t, const char *words);
trial begin_trial(clcuda_type type, size_t count);
void end_trial(trial *t);

/* The user's type of several tests: x -> scale * x + shift. Composing two does not commute. */
typedef struct affine {
    uint32_t scale, shift, length;
} affine;

extern const clcuda_fold affine_fold;
affine composed_affine(affine a, affine b);
affine *affines(trial *t);

void add_primitive_tests(Suite *suite);
void add_fold_tests(TCase *tests);
void add_runs_tests(TCase *tests);
void add_sort_tests(TCase *tests);
void add_segment_sort_tests(TCase *tests);
void add_select_tests(TCase *tests);
void add_histogram_tests(TCase *tests);
void add_keyed_tests(TCase *tests);
void add_copy_tests(TCase *tests);
void add_spmv_tests(TCase *tests);
void add_call_tests(TCase *tests);
void add_huge_tests(TCase *tests);

#endif
