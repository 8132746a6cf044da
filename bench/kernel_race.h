/* Times the same kernels as built in several ways, and compares what they write. */
#ifndef KERNEL_RACE_H
#define KERNEL_RACE_H

#include "harness.h"

enum { SIDE = 8192, FLOATS = SIDE * SIDE, IMAGE_SIDE = 4096, MOST_WAYS = 3 };

/* A launch of a kernel that takes (out, in, int n). Both have room for FLOATS floats, and `in`
 * holds random ones in [0, 1). */
typedef struct work {
    const char *name; /* NULL ends a list */
    int n;
    size_t x, y;      /* the global size */
    double tolerance; /* of the mean difference between floats; 0 asks for the same bits */
    /* With these, out and in are images of IMAGE_SIDE pixels a side. */
    clcuda_channel_order order;
    clcuda_channel_type type;
    const char *label; /* for the report, if not the name */
} work;

#define TYPICAL(kernel, count, width, height)                                                      \
    { .name = #kernel, .n = (count), .x = (width), .y = (height), .tolerance = 1e-4 }

/* One way to build the kernels. The first of a race is ours, and the others are baselines. */
typedef struct way {
    const char *name;
    clcuda_context *context;
    const char *source;
    const char *option; /* or NULL */
    bool is_checked;
} way;

/* Gathers speeds for a geometric mean. */
typedef struct tally {
    double log_speeds[MOST_WAYS];
    size_t count;
} tally;

/* Reports each work against each baseline, and adds it to `sum`. Results that differ fail the
 * run. A way that is alone is its own baseline. */
void race_kernels(const bench *b, const way *ways, size_t way_count, const work *works, tally *sum);
void report_mean(const bench *b, const char *label, const way *ways, size_t way_count,
                 const tally *sum);

/* Those of kernels/typical.cl. */
extern const work typical_works[];
/* Races the kernels that probe the builtins, in ways that have no source or option. */
void race_probes(const bench *b, const way *bare_ways, size_t way_count, tally *sum);

#endif
