/* clcuda's device primitives: reduce, scan, sort, select and histogram, on every back end.
 * doc/primitives.md is the manual. The rules of clcuda.h hold, and these:
 *
 *  - The order is the queue, inputs, outputs, the count, how to treat the elements, and an event.
 *  - Counts are elements. A buffer may be a view that starts at any element.
 *  - Calls are asynchronous and can be recorded in a graph. Results stay on the device.
 *  - The first call for a type and operator compiles its kernels, through the cache.
 *  - An output may not overlap an input or another output, but a scan may be in place.
 *  - Counts and indices that a call writes are uint64_t.
 *  - A call that refuses its input changes no data.
 *
 * Each short form has a general form, _with, that takes a descriptor. Fields that you leave zero
 * have their default; `reserved` must be zero. A descriptor is not used after the call returns.
 */
#ifndef CLCUDA_PRIMITIVES_H
#define CLCUDA_PRIMITIVES_H

#include <clcuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Types and descriptors ----------------------------------------------------------------- */

typedef enum clcuda_type {
    CLCUDA_INT32 = 0,
    CLCUDA_UINT32 = 1,
    CLCUDA_INT64 = 2,
    CLCUDA_UINT64 = 3,
    CLCUDA_FLOAT = 4,
    CLCUDA_DOUBLE = 5,
    CLCUDA_INT8 = 6,
    CLCUDA_UINT8 = 7,
    CLCUDA_INT16 = 8,
    CLCUDA_UINT16 = 9,
    CLCUDA_HALF = 10, /* these three are for tensors, and the primitives refuse them */
    CLCUDA_BFLOAT16 = 11,
    CLCUDA_BOOL = 12,
    CLCUDA_TYPE_FORCE_32 = 0x7fffffff
} clcuda_type;

/* Integers wrap around. The minimum and the maximum pass over NaN. */
typedef enum clcuda_op {
    CLCUDA_SUM = 0,
    CLCUDA_MIN = 1,
    CLCUDA_MAX = 2,
    CLCUDA_PRODUCT = 3,
    CLCUDA_ARG_MIN = 4, /* each result is a clcuda_extremum */
    CLCUDA_ARG_MAX = 5, /* likewise */
    CLCUDA_OP_FORCE_32 = 0x7fffffff
} clcuda_op;

/* The first of the least or greatest elements. With none, `index` is UINT64_MAX. */
typedef struct clcuda_extremum {
    uint64_t index;
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } value;
} clcuda_extremum;

#define CLCUDA_MAX_ELEMENT_BYTES 256

/* A type as OpenCL C names it, and its size on the host: {"float4", 16}, {"struct cell", 12}. A
 * size that differs from the device's is an error. */
typedef struct clcuda_element {
    const char *name;
    size_t bytes;
} clcuda_element;

CLCUDA_API clcuda_element clcuda_element_of(clcuda_type type);

#define CLCUDA_FOLD_COMMUTATIVE 1U  /* `combine` is, which lets a reduction run faster */
#define CLCUDA_FOLD_REPRODUCIBLE 2U /* a scan gives the same bits on every run, as reduce does */

/* How a reduction or scan folds its elements. The strings are OpenCL C. */
typedef struct clcuda_fold {
    clcuda_element in;
    clcuda_element out;  /* what is accumulated and written; by default as `in` */
    clcuda_op op;        /* unless there is `combine` */
    unsigned flags;      /* CLCUDA_FOLD_* bits */
    const void *initial; /* one `out` on the host, folded in first; by default the identity */
    const char *source;  /* declares what the other fields name */
    const char *map;     /* makes an `out` of the element x at index i; by default x */
    const char *combine; /* an associative expression of the earlier a and the later b */
    uint64_t reserved[4];
} clcuda_fold;

/* A predicate, comparison or other function of elements. Each call says what `expression` is. */
typedef struct clcuda_snippet {
    clcuda_element element;
    const char *source; /* declares what the other fields name */
    const char *expression;
    /* A value or buffer that the expression knows as `arg`. It can change without a new build. */
    clcuda_arg argument;
    const char *argument_type; /* "global const float *"; a scalar needs none */
    uint64_t reserved[4];
} clcuda_snippet;

/* Segment s is the elements from offsets[s] up to offsets[s + 1]. There are count + 1 offsets,
 * integers of 32 or 64 bits that never decrease. */
typedef struct clcuda_segments {
    clcuda_buffer *offsets;
    size_t count;
    clcuda_type offset_type;
    uint32_t reserved;
} clcuda_segments;

/* ---- Reduce. Each gives the same bits on every run on one device. -------------------------- */

/* `out` takes one result. For count 0 it is the operator's identity. */
CLCUDA_API clcuda_status clcuda_reduce(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                       size_t count, clcuda_type type, clcuda_op op,
                                       clcuda_event **event);
CLCUDA_API clcuda_status clcuda_reduce_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, size_t count,
                                            const clcuda_fold *fold, clcuda_event **event);

/* The fold's `map` sees x and y, and is x * y by default. */
CLCUDA_API clcuda_status clcuda_dot(clcuda_queue *queue, clcuda_buffer *x, clcuda_buffer *y,
                                    clcuda_buffer *out, size_t count, clcuda_type type,
                                    clcuda_event **event);
CLCUDA_API clcuda_status clcuda_dot_with(clcuda_queue *queue, clcuda_buffer *x, clcuda_buffer *y,
                                         clcuda_buffer *out, size_t count, const clcuda_fold *fold,
                                         clcuda_event **event);

/* `out` takes one result a segment. */
CLCUDA_API clcuda_status clcuda_reduce_segments(clcuda_queue *queue, clcuda_buffer *in,
                                                clcuda_buffer *out, size_t count,
                                                const clcuda_segments *segments, clcuda_type type,
                                                clcuda_op op, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_reduce_segments_with(clcuda_queue *queue, clcuda_buffer *in,
                                                     clcuda_buffer *out, size_t count,
                                                     const clcuda_segments *segments,
                                                     const clcuda_fold *fold, clcuda_event **event);

/* Each run of equal neighbouring keys gives its first key and one result, and `out_count` takes the
 * number of runs. The outputs need room for `count`. `equal` is of a and b; by default a == b. */
CLCUDA_API clcuda_status clcuda_reduce_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                              clcuda_buffer *in, clcuda_buffer *out_keys,
                                              clcuda_buffer *out, clcuda_buffer *out_count,
                                              size_t count, clcuda_type key_type, clcuda_type type,
                                              clcuda_op op, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_reduce_by_key_with(clcuda_queue *queue, clcuda_buffer *keys,
                                                   clcuda_buffer *in, clcuda_buffer *out_keys,
                                                   clcuda_buffer *out, clcuda_buffer *out_count,
                                                   size_t count, const clcuda_snippet *equal,
                                                   const clcuda_fold *fold, clcuda_event **event);

/* ---- Scan. `in` may be `out`, if their elements have one size. ----------------------------- */

/* Unless CLCUDA_FOLD_REPRODUCIBLE is set, how a floating-point scan rounds may vary between runs.
 */
CLCUDA_API clcuda_status clcuda_scan_inclusive(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, clcuda_type type,
                                               clcuda_op op, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_scan_inclusive_with(clcuda_queue *queue, clcuda_buffer *in,
                                                    clcuda_buffer *out, size_t count,
                                                    const clcuda_fold *fold, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_scan_exclusive(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, clcuda_type type,
                                               clcuda_op op, clcuda_event **event);
/* A fold with `combine` needs `initial` here. */
CLCUDA_API clcuda_status clcuda_scan_exclusive_with(clcuda_queue *queue, clcuda_buffer *in,
                                                    clcuda_buffer *out, size_t count,
                                                    const clcuda_fold *fold, clcuda_event **event);

/* ---- Sort. Each is in place and stable. ---------------------------------------------------- */

#define CLCUDA_SORT_DESCENDING 1U

/* Floating-point keys have IEEE 754's total order: -NaN, -inf, ..., -0, +0, ..., +inf, +NaN. */
CLCUDA_API clcuda_status clcuda_sort_keys(clcuda_queue *queue, clcuda_buffer *keys, size_t count,
                                          clcuda_type key_type, unsigned flags,
                                          clcuda_event **event);
/* Here and below, with `value_bytes` 0 there are no values, and `values` must be NULL. */
CLCUDA_API clcuda_status clcuda_sort_pairs(clcuda_queue *queue, clcuda_buffer *keys,
                                           clcuda_buffer *values, size_t count,
                                           clcuda_type key_type, size_t value_bytes, unsigned flags,
                                           clcuda_event **event);
/* Sorts each segment by itself. Elements in no segment stay where they are. */
CLCUDA_API clcuda_status clcuda_sort_segments(clcuda_queue *queue, clcuda_buffer *keys,
                                              clcuda_buffer *values, size_t count,
                                              const clcuda_segments *segments, clcuda_type key_type,
                                              size_t value_bytes, unsigned flags,
                                              clcuda_event **event);
/* `less` says whether a goes before b. It must be a strict weak order, as for C++'s std::sort. */
CLCUDA_API clcuda_status clcuda_merge_sort(clcuda_queue *queue, clcuda_buffer *keys,
                                           clcuda_buffer *values, size_t count,
                                           const clcuda_snippet *less, size_t value_bytes,
                                           unsigned flags, clcuda_event **event);

typedef struct clcuda_order {
    clcuda_snippet key; /* with an expression, as `less` above; without, as clcuda_sort_keys */
    size_t value_bytes;
    const clcuda_segments *segments; /* by default the whole is one */
    unsigned flags;                  /* CLCUDA_SORT_* bits */
    /* Only these bits of an unsigned key count, and fewer sort faster. 0 bits: all that follow. */
    uint16_t first_bit, bit_count;
    uint64_t reserved[4];
} clcuda_order;

CLCUDA_API clcuda_status clcuda_sort_with(clcuda_queue *queue, clcuda_buffer *keys,
                                          clcuda_buffer *values, size_t count,
                                          const clcuda_order *order, clcuda_event **event);

/* ---- Select. Order is kept. `out` needs room for `count`; `out_count` takes how many passed. */

/* `flags` has one byte an element, and those that are not 0 pass. */
CLCUDA_API clcuda_status clcuda_select_flagged(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *flags, clcuda_buffer *out,
                                               clcuda_buffer *out_count, size_t count,
                                               size_t element_bytes, clcuda_event **event);
/* `predicate` is an expression of the element x and its index i, such as "x > 0". */
CLCUDA_API clcuda_status clcuda_select_if(clcuda_queue *queue, clcuda_buffer *in,
                                          clcuda_buffer *out, clcuda_buffer *out_count,
                                          size_t count, clcuda_type type, const char *predicate,
                                          clcuda_event **event);
CLCUDA_API clcuda_status clcuda_select_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, clcuda_buffer *out_count,
                                            size_t count, const clcuda_snippet *predicate,
                                            clcuda_event **event);

/* Like select, and the elements that fail follow those that pass, in their order too. */
CLCUDA_API clcuda_status clcuda_partition_flagged(clcuda_queue *queue, clcuda_buffer *in,
                                                  clcuda_buffer *flags, clcuda_buffer *out,
                                                  clcuda_buffer *out_count, size_t count,
                                                  size_t element_bytes, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_partition_if(clcuda_queue *queue, clcuda_buffer *in,
                                             clcuda_buffer *out, clcuda_buffer *out_count,
                                             size_t count, clcuda_type type, const char *predicate,
                                             clcuda_event **event);
CLCUDA_API clcuda_status clcuda_partition_with(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, clcuda_buffer *out_count,
                                               size_t count, const clcuda_snippet *predicate,
                                               clcuda_event **event);

/* Keeps the first of each run of equal neighbours. `equal` is of a and b; by default a == b. */
CLCUDA_API clcuda_status clcuda_unique(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                       clcuda_buffer *out_count, size_t count, clcuda_type type,
                                       clcuda_event **event);
CLCUDA_API clcuda_status clcuda_unique_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, clcuda_buffer *out_count,
                                            size_t count, const clcuda_snippet *equal,
                                            clcuda_event **event);

/* Like unique, and `lengths` takes the length of each run. */
CLCUDA_API clcuda_status clcuda_run_length_encode(clcuda_queue *queue, clcuda_buffer *in,
                                                  clcuda_buffer *out, clcuda_buffer *lengths,
                                                  clcuda_buffer *out_count, size_t count,
                                                  clcuda_type type, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_run_length_encode_with(clcuda_queue *queue, clcuda_buffer *in,
                                                       clcuda_buffer *out, clcuda_buffer *lengths,
                                                       clcuda_buffer *out_count, size_t count,
                                                       const clcuda_snippet *equal,
                                                       clcuda_event **event);

/* out[0] is in[0]. `difference` makes the rest of the earlier a and the later b; by default b - a.
 */
CLCUDA_API clcuda_status clcuda_adjacent_difference(clcuda_queue *queue, clcuda_buffer *in,
                                                    clcuda_buffer *out, size_t count,
                                                    clcuda_type type, clcuda_event **event);
CLCUDA_API clcuda_status clcuda_adjacent_difference_with(clcuda_queue *queue, clcuda_buffer *in,
                                                         clcuda_buffer *out, size_t count,
                                                         const clcuda_snippet *difference,
                                                         clcuda_event **event);

/* ---- Histogram. `out` takes a count a bin. Elements in no bin, NaN too, are passed over. ---- */

/* Equal bins from `low` up to, but without, `high`. For integers both must be whole numbers. */
CLCUDA_API clcuda_status clcuda_histogram_even(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, size_t bins,
                                               clcuda_type type, double low, double high,
                                               clcuda_event **event);
/* `edges` has bins + 1 ascending values of the type. Bin b is from edges[b] up to edges[b + 1]. */
CLCUDA_API clcuda_status clcuda_histogram_edges(clcuda_queue *queue, clcuda_buffer *in,
                                                clcuda_buffer *edges, clcuda_buffer *out,
                                                size_t count, size_t bins, clcuda_type type,
                                                clcuda_event **event);
/* `bin` is an integer expression of the element x and its index i. */
CLCUDA_API clcuda_status clcuda_histogram_with(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, size_t bins,
                                               const clcuda_snippet *bin, clcuda_event **event);

#ifdef __cplusplus
}
#endif

#endif
