/* The cases of bench/primitives. C reads the rows as it runs, and C++ as it compiles, so a row of a
 * known primitive needs no other change. A new primitive also needs a call in ours.c and in each
 * peer that has it, and the extent of its results in job.c. */
#ifndef TABLE_H
#define TABLE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum primitive {
    REDUCE,
    DOT,
    ARG_MAX,
    SCAN_EXCLUSIVE,
    SCAN_INCLUSIVE,
    SELECT_IF, /* from here to REDUCE_BY_KEY, each writes a count */
    SELECT_FLAGGED,
    UNIQUE,
    UNIQUE_BY_KEY,
    THREE_WAY, /* by the remainder of 3 */
    PARTITION_IF,
    PARTITION_FLAGGED,
    RUN_LENGTHS,
    REDUCE_BY_KEY,
    DIFFERENCE,
    HISTOGRAM_EVEN, /* from 0 to 1, or over all values of a byte */
    HISTOGRAM_EDGES,
    SORT_KEYS,
    SORT_PAIRS,
    MERGE_SORT,
    REDUCE_SEGMENTS,
    SORT_SEGMENTS,
    SCAN_BY_KEY,
    HISTOGRAM_RGBA, /* of three bytes in four */
    SORT_INTO,
    MERGE, /* half of the keys with half of the values */
    TOP_K,
    COPY_RANGES, /* segments, into the opposite order */
    SPMV         /* the rows are segments, and the matrix is square with random columns */
} primitive;

typedef enum element {
    NO_VALUES,
    UCHAR,
    USHORT,
    UINT,
    ULONG,
    FLOAT,
    DOUBLE,
    UINT2,
    UINT4,
    ELEMENT_COUNT
} element;

/* job.c has each in OpenCL C, and peers/rows.hpp in C++. */
typedef enum operation {
    BUILT_IN, /* the primitive's own: sum, difference, equality or order */
    SUMMARY,  /* the sum, parity, least and greatest of four fields; it commutes */
    AFFINE,   /* composes two maps of the form x * t + y; it does not */
    IS_ODD,
    LESS,
    LESS_BY_FIELD
} operation;

typedef enum pattern {
    RANDOM,         /* every bit */
    ODD,            /* the same but for the lowest, so that no product becomes 0 */
    WHOLE,          /* from -8 to 8: floating-point sums of them are exact in any order */
    UNIFORM,        /* from 0 up to 1 */
    SKEWED,         /* the same, but nine in ten are one value */
    SHORT_RUNS,     /* of 8 equal elements on average */
    LONG_RUNS,      /* of 1024 */
    FLAGS,          /* 0 or 1 */
    ASCENDING,      /* in steps of 0 to 7 */
    ALSO_ASCENDING, /* in other steps */
    PATTERN_COUNT
} pattern;

typedef struct row {
    const char *family, *name;
    primitive call;
    element keys, values; /* the values are also flags, or a dot product's second input */
    operation function;
    pattern data;
    /* A histogram's bins, top-k's k, or the lengths of segments. Over a range of more than 8 times,
     * each power of two is as likely as the next. */
    unsigned least, most;
    bool is_headline; /* the report gives the mean of these too */
} row;

#ifdef __cplusplus
#define TABLE_CONSTANT constexpr
#else
#define TABLE_CONSTANT const
#endif

// clang-format off
static TABLE_CONSTANT row table[] = {
    {"reduce",           "float",             REDUCE,            FLOAT,  NO_VALUES, BUILT_IN,      WHOLE,      0,     0,     true},
    {"reduce",           "uchar",             REDUCE,            UCHAR,  NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     false},
    {"reduce",           "user-uint4",        REDUCE,            UINT4,  NO_VALUES, SUMMARY,       RANDOM,     0,     0,     false},
    {"reduce",           "dot-double",        DOT,               DOUBLE, DOUBLE,    BUILT_IN,      WHOLE,      0,     0,     false},
    {"reduce",           "arg-max",           ARG_MAX,           FLOAT,  NO_VALUES, BUILT_IN,      UNIFORM,    0,     0,     false},
    {"scan",             "uint",              SCAN_EXCLUSIVE,    UINT,   NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     true},
    {"scan",             "double",            SCAN_INCLUSIVE,    DOUBLE, NO_VALUES, BUILT_IN,      WHOLE,      0,     0,     false},
    {"scan",             "user-uint2",        SCAN_INCLUSIVE,    UINT2,  NO_VALUES, AFFINE,        ODD,        0,     0,     false},
    {"scan",             "by-key",            SCAN_BY_KEY,       UINT,   UINT,      BUILT_IN,      SHORT_RUNS, 0,     0,     false},
    {"select",           "uint",              SELECT_IF,         UINT,   NO_VALUES, IS_ODD,        RANDOM,     0,     0,     true},
    {"select",           "uchar",             SELECT_IF,         UCHAR,  NO_VALUES, IS_ODD,        RANDOM,     0,     0,     false},
    {"select",           "flagged",           SELECT_FLAGGED,    UINT,   UCHAR,     BUILT_IN,      RANDOM,     0,     0,     false},
    {"select",           "unique",            UNIQUE,            UINT,   NO_VALUES, BUILT_IN,      SHORT_RUNS, 0,     0,     false},
    {"select",           "unique-by-key",     UNIQUE_BY_KEY,     UINT,   UINT,      BUILT_IN,      SHORT_RUNS, 0,     0,     false},
    {"partition",        "uint",              PARTITION_IF,      UINT,   NO_VALUES, IS_ODD,        RANDOM,     0,     0,     false},
    {"partition",        "flagged-ulong",     PARTITION_FLAGGED, ULONG,  UCHAR,     BUILT_IN,      RANDOM,     0,     0,     false},
    {"partition",        "three-way",         THREE_WAY,         UINT,   NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     false},
    {"runs",             "lengths",           RUN_LENGTHS,       UINT,   NO_VALUES, BUILT_IN,      SHORT_RUNS, 0,     0,     false},
    {"runs",             "by-key-float",      REDUCE_BY_KEY,     UINT,   FLOAT,     BUILT_IN,      LONG_RUNS,  0,     0,     false},
    {"runs",             "by-key-ulong",      REDUCE_BY_KEY,     ULONG,  ULONG,     BUILT_IN,      SHORT_RUNS, 0,     0,     false},
    {"difference",       "uint",              DIFFERENCE,        UINT,   NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     false},
    {"histogram",        "256",               HISTOGRAM_EVEN,    FLOAT,  NO_VALUES, BUILT_IN,      UNIFORM,    256,   256,   true},
    {"histogram",        "uchar",             HISTOGRAM_EVEN,    UCHAR,  NO_VALUES, BUILT_IN,      RANDOM,     256,   256,   false},
    {"histogram",        "8192",              HISTOGRAM_EVEN,    FLOAT,  NO_VALUES, BUILT_IN,      UNIFORM,    8192,  8192,  false},
    {"histogram",        "65536-skewed",      HISTOGRAM_EVEN,    FLOAT,  NO_VALUES, BUILT_IN,      SKEWED,     65536, 65536, false},
    {"histogram",        "edges-64",          HISTOGRAM_EDGES,   FLOAT,  NO_VALUES, BUILT_IN,      UNIFORM,    64,    64,    false},
    {"histogram",        "edges-8192-skewed", HISTOGRAM_EDGES,   FLOAT,  NO_VALUES, BUILT_IN,      SKEWED,     8192,  8192,  false},
    {"histogram",        "rgba",              HISTOGRAM_RGBA,    UCHAR,  NO_VALUES, BUILT_IN,      RANDOM,     256,   256,   false},
    {"radix-sort",       "uint",              SORT_KEYS,         UINT,   NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     true},
    {"radix-sort",       "ushort",            SORT_KEYS,         USHORT, NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     false},
    {"radix-sort",       "pairs-uint",        SORT_PAIRS,        UINT,   UINT,      BUILT_IN,      RANDOM,     0,     0,     true},
    {"radix-sort",       "pairs-ulong",       SORT_PAIRS,        ULONG,  ULONG,     BUILT_IN,      RANDOM,     0,     0,     false},
    {"radix-sort",       "into",              SORT_INTO,         UINT,   NO_VALUES, BUILT_IN,      RANDOM,     0,     0,     false},
    {"merge-sort",       "uint",              MERGE_SORT,        UINT,   NO_VALUES, LESS,          RANDOM,     0,     0,     false},
    {"merge-sort",       "user-uint4",        MERGE_SORT,        UINT4,  NO_VALUES, LESS_BY_FIELD, RANDOM,     0,     0,     false},
    {"segmented-reduce", "short",             REDUCE_SEGMENTS,   FLOAT,  NO_VALUES, BUILT_IN,      WHOLE,      4,     32,    false},
    {"segmented-reduce", "long",              REDUCE_SEGMENTS,   FLOAT,  NO_VALUES, BUILT_IN,      WHOLE,      16384, 16384, false},
    {"segmented-reduce", "mixed",             REDUCE_SEGMENTS,   FLOAT,  NO_VALUES, BUILT_IN,      WHOLE,      1,     16384, false},
    {"segmented-sort",   "short",             SORT_SEGMENTS,     UINT,   NO_VALUES, BUILT_IN,      RANDOM,     4,     32,    false},
    {"segmented-sort",   "long",              SORT_SEGMENTS,     UINT,   NO_VALUES, BUILT_IN,      RANDOM,     16384, 16384, false},
    {"segmented-sort",   "mixed",             SORT_SEGMENTS,     UINT,   NO_VALUES, BUILT_IN,      RANDOM,     1,     16384, false},
    {"merge",            "uint",              MERGE,             UINT,   UINT,      BUILT_IN,      ASCENDING,  0,     0,     false},
    {"top-k",            "100",               TOP_K,             FLOAT,  NO_VALUES, BUILT_IN,      UNIFORM,    100,   100,   false},
    {"copy-ranges",      "mixed",             COPY_RANGES,       UCHAR,  NO_VALUES, BUILT_IN,      RANDOM,     1,     16384, false},
    {"spmv",             "short",             SPMV,              FLOAT,  NO_VALUES, BUILT_IN,      WHOLE,      4,     32,    false},
    {"spmv",             "mixed",             SPMV,              FLOAT,  NO_VALUES, BUILT_IN,      WHOLE,      1,     16384, false},
};
// clang-format on

#define ROW_COUNT (sizeof table / sizeof *table)

#endif
