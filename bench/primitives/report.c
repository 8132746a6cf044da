#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void title_of(const job *work, char title[TITLE_BYTES]) {
    const row *of = &table[work->row_index];
    snprintf(title, TITLE_BYTES, "%s/%s%s, %zu", of->family, of->name, of->is_headline ? "*" : "",
             work->count);
}

void report_case(const bench *b, scores *all, const job *work, double our_seconds,
                 double their_seconds) {
    char title[TITLE_BYTES];
    title_of(work, title);
    if (!(our_seconds > 0 && their_seconds > 0))
        bench_fail("a clock gave no time");
    const double billions = (double)work->count * 1e-9;
    bench_report(b, title, "G/s", billions / our_seconds, all->against, billions / their_seconds);
    all->jobs[all->count] = work;
    all->ratios[all->count++] = their_seconds / our_seconds;
}

static const row *row_at(const scores *all, size_t index) {
    return &table[all->jobs[index]->row_index];
}

/* Which cases a mean is of. A field that is zero admits all. */
typedef struct subset {
    const char *family;
    size_t count;
    bool is_headline;
} subset;

static void report_mean(const bench *b, const scores *all, const char *name, subset only) {
    double logarithms = 0;
    size_t cases = 0;
    for (size_t i = 0; i < all->count; i++) {
        const row *of = row_at(all, i);
        if ((!only.family || strcmp(of->family, only.family) == 0) &&
            (!only.count || all->jobs[i]->count == only.count) &&
            (!only.is_headline || of->is_headline)) {
            logarithms += log(all->ratios[i]);
            cases++;
        }
    }
    char title[TITLE_BYTES];
    snprintf(title, sizeof title, "mean of %s (%zu)", name, cases);
    if (cases)
        bench_report(b, title, "ratio", exp(logarithms / (double)cases), all->against, 1);
}

static void report_extreme(const bench *b, const scores *all, const char *name, size_t index) {
    char title[TITLE_BYTES];
    char line[2 * TITLE_BYTES];
    title_of(all->jobs[index], title);
    snprintf(line, sizeof line, "%s: %s", name, title);
    bench_report(b, line, "ratio", all->ratios[index], all->against, 1);
}

void report_means(const bench *b, const scores *all) {
    if (!all->count)
        return;
    size_t lowest = 0;
    size_t highest = 0;
    for (size_t i = 0; i < all->count; i++) {
        const char *family = row_at(all, i)->family;
        if (!i || strcmp(family, row_at(all, i - 1)->family) != 0)
            report_mean(b, all, family, (subset){.family = family});
        lowest = all->ratios[i] < all->ratios[lowest] ? i : lowest;
        highest = all->ratios[i] > all->ratios[highest] ? i : highest;
    }
    for (size_t i = 0; i < all->count && row_at(all, i) == row_at(all, 0); i++) {
        char size[32];
        snprintf(size, sizeof size, "size %zu", all->jobs[i]->count);
        report_mean(b, all, size, (subset){.count = all->jobs[i]->count});
    }
    report_mean(b, all, "headline*", (subset){.is_headline = true});
    report_mean(b, all, "all", (subset){0});
    report_extreme(b, all, "lowest", lowest);
    report_extreme(b, all, "highest", highest);
}
