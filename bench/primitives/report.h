/* The report: each case as it ends, and then the geometric means. */
#ifndef REPORT_H
#define REPORT_H

#include "../harness.h"
#include "library.h"

enum { MOST_SIZES = 4, TITLE_BYTES = 96 };

/* Our speed over one peer's, by one clock. Jobs come in the table's order. */
typedef struct scores {
    char against[TITLE_BYTES];
    size_t count;
    const job *jobs[ROW_COUNT * MOST_SIZES];
    double ratios[ROW_COUNT * MOST_SIZES];
} scores;

/* "scan/uint*, 4096", where the star marks a headline case. */
void title_of(const job *work, char title[TITLE_BYTES]);
void report_case(const bench *b, scores *all, const job *work, double our_seconds,
                 double their_seconds);
void report_means(const bench *b, const scores *all);

#endif
