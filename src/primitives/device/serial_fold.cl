// Folds neighbouring elements on one core of a CPU.
//   COMMUTATIVE  the terms may be taken in any order
#pragma once
#include "fold.cl"

// Of small numbers, enough independent sums to fill four vectors of 32 bytes.
#define COLUMNS (sizeof(clc_number) <= 4 ? 32u : sizeof(clc_number) <= 32 ? 16u : 4u)
#define BLOCK_ROWS 64u // few enough that a column rounds little

// But for a dot product, `y` is `x`.
typedef struct {
    global const clc_input *x, *y;
} clc_terms;

FUNCTION clc_sum clc_term(clc_terms terms, size_t index) {
    return clc_item(terms.x[index], terms.y[index], index);
}

FUNCTION clc_sum clc_fold_few(clc_terms terms, size_t first, size_t end) {
    clc_sum sum = clc_nothing();
    NO_VECTORS _Pragma("nounroll") for (size_t at = first; at < end; at++) sum =
        clc_add(sum, clc_term(terms, at));
    return sum;
}

#if FINDS

// Few rows hold a new extremum, and vectors tell which.
FUNCTION clc_sum clc_add_rows(clc_sum before, clc_terms terms, size_t first, uint rows) {
    clc_sum best = before;
    NO_VECTORS for (size_t at = first; at < first + rows * COLUMNS; at += COLUMNS) {
        uint is_beaten = 0;
        IN_VECTORS (k, COLUMNS)
            is_beaten |= (clc_number)clc_term(terms, at + k).number BEATS(clc_number) best.number;
        if (is_beaten || best.index == ULONG_MAX)
            best = clc_add(best, clc_fold_few(terms, at, at + COLUMNS));
    }
    return best;
}

#else

FUNCTION clc_number clc_number_at(clc_terms terms, size_t at) {
    return clc_unhold(clc_term(terms, at).number);
}

FUNCTION clc_sum clc_fold_by_columns(clc_terms terms, size_t first, uint rows) {
    clc_number columns[COLUMNS];
    IN_VECTORS (k, COLUMNS)
        columns[k] = clc_number_at(terms, first + k);
    NO_VECTORS for (size_t at = first + COLUMNS; at < first + rows * COLUMNS; at += COLUMNS)
        UNROLLED (k, COLUMNS) columns[k] = clc_combine(columns[k], clc_number_at(terms, at + k));
    _Pragma("unroll") for (uint width = COLUMNS / 2; width; width /= 2) UNROLLED (k, COLUMNS / 2) {
        if (k < width)
            columns[k] = clc_combine(columns[k], columns[k + width]);
    }
    return clc_lift(columns[0], 0);
}

// A row does not wait for the one before it.
FUNCTION clc_sum clc_fold_by_rows(clc_terms terms, size_t first, uint rows) {
    clc_sum sum = clc_nothing();
    NO_VECTORS for (size_t at = first; at < first + rows * COLUMNS; at += COLUMNS) {
        clc_sum row = clc_nothing();
        UNROLLED (k, COLUMNS)
            row = clc_add(row, clc_term(terms, at + k));
        sum = clc_add(sum, row);
    }
    return sum;
}

// A large number is a vector itself, or a struct that no vector helps with.
FUNCTION clc_sum clc_add_rows(clc_sum before, clc_terms terms, size_t first, uint rows) {
    if (COMMUTATIVE && sizeof(clc_number) <= 8)
        return clc_add(before, clc_fold_by_columns(terms, first, rows));
    return clc_add(before, clc_fold_by_rows(terms, first, rows));
}

#endif

FUNCTION clc_sum clc_fold_range(clc_terms terms, size_t first, size_t end) {
    clc_sum sum = clc_nothing();
    size_t at = first;
    while (end - at >= COLUMNS) {
        const uint rows = (uint)min((ulong)(end - at) / COLUMNS, (ulong)BLOCK_ROWS);
        sum = clc_add_rows(sum, terms, at, rows);
        at += rows * COLUMNS;
    }
    return clc_add(sum, clc_fold_few(terms, at, end));
}
