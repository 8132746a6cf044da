/* Totals for each kernel, kind of transfer and build. */
#include "trace/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 512 };

typedef struct {
    const char *category;
    char name[CLC_SLICE_NAME_BYTES];
    uint64_t count, bytes;
    double total, least, most;
} row;

static row rows[MOST_ROWS];
static size_t row_count;

/* The last row takes all the names that come too late for their own. */
static row *row_for(const clc_slice *slice) {
    for (row *r = rows; r < rows + row_count; r++)
        if (strcmp(r->name, slice->name) == 0 && strcmp(r->category, slice->category) == 0)
            return r;
    if (row_count == MOST_ROWS)
        return &rows[MOST_ROWS - 1];
    row *r = &rows[row_count++];
    const bool is_last = row_count == MOST_ROWS;
    *r = (row){is_last ? "other" : slice->category, .least = slice->seconds};
    clc_copy_cut(r->name, sizeof r->name, is_last ? "all the rest" : slice->name);
    return r;
}

void clc_summary_add(const clc_slice *slice) {
    row *r = row_for(slice);
    r->count++;
    r->bytes += slice->bytes;
    r->total += slice->seconds;
    r->least = slice->seconds < r->least ? slice->seconds : r->least;
    r->most = slice->seconds > r->most ? slice->seconds : r->most;
}

static int by_kind_and_time(const void *a, const void *b) {
    const row *x = a;
    const row *y = b;
    const int kinds = strcmp(x->category, y->category);
    return kinds ? kinds : (x->total < y->total) - (x->total > y->total);
}

/* With a point in every locale. */
static void print_number(FILE *out, double value) {
    const uint64_t hundredths = (uint64_t)(value * 100 + 0.5);
    (void)fprintf(out, " %8" PRIu64 ".%02u", hundredths / 100, (unsigned)(hundredths % 100));
}

void clc_summary_print(FILE *out) {
    qsort(rows, row_count, sizeof *rows, by_kind_and_time);
    (void)fprintf(out, "%-10s %9s %11s %11s %11s %11s %11s  %s\n", "clcuda", "calls", "total ms",
                  "mean us", "least us", "most us", "GB/s", "name");
    for (row *r = rows; r < rows + row_count; r++) {
        (void)fprintf(out, "%-10s %9" PRIu64, r->category, r->count);
        print_number(out, r->total * 1e3);
        print_number(out, r->total * 1e6 / (double)r->count);
        print_number(out, r->least * 1e6);
        print_number(out, r->most * 1e6);
        if (r->bytes && r->total > 0)
            print_number(out, (double)r->bytes / r->total * 1e-9);
        else
            (void)fprintf(out, " %11s", "-");
        for (char *c = r->name; *c; c++) /* a file's name must not steer the terminal */
            if ((unsigned char)*c < ' ')
                *c = '?';
        (void)fprintf(out, "  %s\n", r->name);
    }
}
