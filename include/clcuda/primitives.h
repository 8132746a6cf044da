/* clcuda's device primitives: reduce, scan, sort, select, histogram and more, on every back end.
 * doc/primitives.md is the manual. The rules of clcuda.h hold, and so do these.
 *
 * Parameters
 *  - The order is the queue, inputs, outputs, the count, how to treat the elements, and an
 *    event.
 *  - Counts are elements, and may be 0. A buffer may be a view that starts at any element.
 *  - Counts and indices that a call writes are uint64_t.
 *  - Most functions have a general form, _with, that takes a descriptor. Fields that you leave
 *    zero have their default, and `reserved` must be zero. A descriptor is not used after the
 *    call returns.
 *
 * Blocking
 *  - A call enqueues its work, and does not wait for it. It can be recorded in a graph. Results
 *    stay on the device, and the library provides any scratch memory.
 *  - The first call for a type and operator compiles its kernels, through the cache, and returns
 *    only when that is done.
 *
 * Failure. A call that refuses its input changes no data.
 *  - A buffer too small for its elements is CLCUDA_ERROR_OUT_OF_BOUNDS.
 *  - An output that overlaps an input or another output is CLCUDA_ERROR_INVALID_VALUE, though a
 *    scan may be in place. So are a read-only output, a write-only input, a view that starts off
 *    its elements' alignment, and a descriptor that makes no sense.
 *  - A type that only tensors have, and double on a device without it, are
 *    CLCUDA_ERROR_UNSUPPORTED. An element above CLCUDA_MAX_ELEMENT_BYTES is CLCUDA_ERROR_LIMIT.
 *  - An expression or source that does not compile is CLCUDA_ERROR_BUILD.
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
    CLCUDA_HALF = 10,     /* on every device; see below */
    CLCUDA_BFLOAT16 = 11, /* these two are for tensors, and the primitives refuse them */
    CLCUDA_BOOL = 12,
    CLCUDA_TYPE_FORCE_32 = 0x7fffffff
} clcuda_type;

/* An element of CLCUDA_HALF is computed with as a float. Expressions see a float, a fold
 * accumulates in one and rounds each result to the nearest half, and a clcuda_extremum has it as
 * `f32`. */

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

/* Returns the name and size of a stock type, for a descriptor. The name lasts as long as the
 * process. It never fails: for a type that the primitives lack, it returns an element that they
 * refuse. */
CLCUDA_API clcuda_element clcuda_element_of(clcuda_type type);

#define CLCUDA_FOLD_COMMUTATIVE 1U  /* `combine` is, which lets a reduction run faster */
#define CLCUDA_FOLD_REPRODUCIBLE 2U /* the same bits on every run, which all folds give anyway */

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
 * integers of 32 or 64 bits that never decrease. An offset_type left at zero is CLCUDA_INT32. */
typedef struct clcuda_segments {
    clcuda_buffer *offsets;
    size_t count;
    clcuda_type offset_type;
    uint32_t reserved;
} clcuda_segments;

/* ---- Reduce -------------------------------------------------------------------------------- */

/* Each of these gives the same bits on every run on one device. */

/* Combines the first `count` elements of `in` with `op`, and writes one result to `out`. That
 * has the input's type, or is a clcuda_extremum. With a count of 0 it is the operator's
 * identity. */
CLCUDA_API clcuda_status clcuda_reduce(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                       size_t count, clcuda_type type, clcuda_op op,
                                       clcuda_event **event);

/* Does what clcuda_reduce does, as `fold` says. It can map each element first, accumulate in a
 * wider type, start from a value, and combine with an expression of yours. */
CLCUDA_API clcuda_status clcuda_reduce_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, size_t count,
                                            const clcuda_fold *fold, clcuda_event **event);

/* Writes the sum of x[i] * y[i] to `out`, as one element of the same type. `x` and `y` may be
 * the same buffer. */
CLCUDA_API clcuda_status clcuda_dot(clcuda_queue *queue, clcuda_buffer *x, clcuda_buffer *y,
                                    clcuda_buffer *out, size_t count, clcuda_type type,
                                    clcuda_event **event);

/* Does what clcuda_reduce_with does, over pairs of elements. The fold's `map` sees x and y, and
 * is x * y by default. */
CLCUDA_API clcuda_status clcuda_dot_with(clcuda_queue *queue, clcuda_buffer *x, clcuda_buffer *y,
                                         clcuda_buffer *out, size_t count, const clcuda_fold *fold,
                                         clcuda_event **event);

/* Reduces each segment of the `count` elements of `in` with `op`, and writes one result for each
 * segment to `out`. An empty segment gives the operator's identity. */
CLCUDA_API clcuda_status clcuda_reduce_segments(clcuda_queue *queue, clcuda_buffer *in,
                                                clcuda_buffer *out, size_t count,
                                                const clcuda_segments *segments, clcuda_type type,
                                                clcuda_op op, clcuda_event **event);

/* Does what clcuda_reduce_segments does, folding each segment as `fold` says. */
CLCUDA_API clcuda_status clcuda_reduce_segments_with(clcuda_queue *queue, clcuda_buffer *in,
                                                     clcuda_buffer *out, size_t count,
                                                     const clcuda_segments *segments,
                                                     const clcuda_fold *fold, clcuda_event **event);

/* Reduces the elements of `in` over each run of equal neighbours in `keys`. Each run writes its
 * first key to `out_keys` and its result to `out`, which both need room for `count`. `out_count`
 * takes the number of runs. To get one result for each distinct key, sort first. */
CLCUDA_API clcuda_status clcuda_reduce_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                              clcuda_buffer *in, clcuda_buffer *out_keys,
                                              clcuda_buffer *out, clcuda_buffer *out_count,
                                              size_t count, clcuda_type key_type, clcuda_type type,
                                              clcuda_op op, clcuda_event **event);

/* Does what clcuda_reduce_by_key does, folding each run as `fold` says. `equal` gives the keys'
 * type, and an expression of the neighbours a and b, which is a == b by default. */
CLCUDA_API clcuda_status clcuda_reduce_by_key_with(clcuda_queue *queue, clcuda_buffer *keys,
                                                   clcuda_buffer *in, clcuda_buffer *out_keys,
                                                   clcuda_buffer *out, clcuda_buffer *out_count,
                                                   size_t count, const clcuda_snippet *equal,
                                                   const clcuda_fold *fold, clcuda_event **event);

/* ---- Scan ---------------------------------------------------------------------------------- */

/* `in` may be `out`, if their elements have one size. A floating-point scan rounds alike on every
 * run. */

/* Writes running results: out[i] combines in[0] up to and with in[i]. The sums of 1 2 3 are 1 3
 * 6. */
CLCUDA_API clcuda_status clcuda_scan_inclusive(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, clcuda_type type,
                                               clcuda_op op, clcuda_event **event);

/* Does what clcuda_scan_inclusive does, as `fold` says. */
CLCUDA_API clcuda_status clcuda_scan_inclusive_with(clcuda_queue *queue, clcuda_buffer *in,
                                                    clcuda_buffer *out, size_t count,
                                                    const clcuda_fold *fold, clcuda_event **event);

/* Writes running results that leave out the element itself, so out[0] is the operator's
 * identity. The sums of 1 2 3 are 0 1 3. */
CLCUDA_API clcuda_status clcuda_scan_exclusive(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, clcuda_type type,
                                               clcuda_op op, clcuda_event **event);

/* Does what clcuda_scan_exclusive does, as `fold` says. out[0] is the fold's `initial`, if it
 * has one. `combine` without `initial` is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_scan_exclusive_with(clcuda_queue *queue, clcuda_buffer *in,
                                                    clcuda_buffer *out, size_t count,
                                                    const clcuda_fold *fold, clcuda_event **event);

/* Does what clcuda_scan_inclusive does, and starts again with each run of equal neighbours in
 * `keys`. With the keys 7 7 8 8, the sums of 1 2 3 4 are 1 3 3 7. */
CLCUDA_API clcuda_status clcuda_scan_inclusive_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                                      clcuda_buffer *in, clcuda_buffer *out,
                                                      size_t count, clcuda_type key_type,
                                                      clcuda_type type, clcuda_op op,
                                                      clcuda_event **event);

/* Does what clcuda_scan_inclusive_by_key does, folding each run as `fold` says. `equal` is as for
 * clcuda_reduce_by_key_with. */
CLCUDA_API clcuda_status clcuda_scan_inclusive_by_key_with(
    clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *in, clcuda_buffer *out, size_t count,
    const clcuda_snippet *equal, const clcuda_fold *fold, clcuda_event **event);

/* Does what clcuda_scan_exclusive does, and starts again with each run of equal neighbours in
 * `keys`. With the keys 7 7 8 8, the sums of 1 2 3 4 are 0 1 0 3. */
CLCUDA_API clcuda_status clcuda_scan_exclusive_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                                      clcuda_buffer *in, clcuda_buffer *out,
                                                      size_t count, clcuda_type key_type,
                                                      clcuda_type type, clcuda_op op,
                                                      clcuda_event **event);

/* Does what clcuda_scan_exclusive_with does, within each run by itself, so each starts with the
 * fold's `initial`. `equal` is as for clcuda_reduce_by_key_with. */
CLCUDA_API clcuda_status clcuda_scan_exclusive_by_key_with(
    clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *in, clcuda_buffer *out, size_t count,
    const clcuda_snippet *equal, const clcuda_fold *fold, clcuda_event **event);

/* ---- Sort ---------------------------------------------------------------------------------- */

/* Each sort is stable: equal keys keep their order. It is in place, unless its name has _into.
 * `flags` is 0 or CLCUDA_SORT_DESCENDING. With a `value_bytes` of 0 there are no values, and
 * `values` must be NULL. */

#define CLCUDA_SORT_DESCENDING 1U

/* Sorts the first `count` keys. Floating-point keys have IEEE 754's total order: -NaN, -inf,
 * ..., -0, +0, ..., +inf, +NaN. */
CLCUDA_API clcuda_status clcuda_sort_keys(clcuda_queue *queue, clcuda_buffer *keys, size_t count,
                                          clcuda_type key_type, unsigned flags,
                                          clcuda_event **event);

/* Sorts keys as clcuda_sort_keys does, and moves a value of `value_bytes` bytes along with each. */
CLCUDA_API clcuda_status clcuda_sort_pairs(clcuda_queue *queue, clcuda_buffer *keys,
                                           clcuda_buffer *values, size_t count,
                                           clcuda_type key_type, size_t value_bytes, unsigned flags,
                                           clcuda_event **event);

/* Does what clcuda_sort_pairs does, within each segment by itself. Elements that are in no
 * segment stay where they are. */
CLCUDA_API clcuda_status clcuda_sort_segments(clcuda_queue *queue, clcuda_buffer *keys,
                                              clcuda_buffer *values, size_t count,
                                              const clcuda_segments *segments, clcuda_type key_type,
                                              size_t value_bytes, unsigned flags,
                                              clcuda_event **event);

/* Sorts keys of any type, and their values, by a comparison of yours. `less` gives the keys'
 * type, and an expression that says whether a goes before b. That must be a strict weak order,
 * as for C++'s std::sort. */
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

/* Sorts as `order` says, which can combine values, segments, and a comparison or a range of
 * bits. These are CLCUDA_ERROR_INVALID_VALUE: keys of your own type with no comparison, a
 * comparison together with a range of bits, and a range that leaves the key or is part of one
 * that is not unsigned. */
CLCUDA_API clcuda_status clcuda_sort_with(clcuda_queue *queue, clcuda_buffer *keys,
                                          clcuda_buffer *values, size_t count,
                                          const clcuda_order *order, clcuda_event **event);

/* Does what clcuda_sort_keys does, but leaves `keys` as they are and writes the result to
 * `out_keys`. That is worked in, and so may not be write-only. */
CLCUDA_API clcuda_status clcuda_sort_keys_into(clcuda_queue *queue, clcuda_buffer *keys,
                                               clcuda_buffer *out_keys, size_t count,
                                               clcuda_type key_type, unsigned flags,
                                               clcuda_event **event);

/* Does what clcuda_sort_pairs does, but into `out_keys` and `out_values`, as clcuda_sort_keys_into
 * does. */
CLCUDA_API clcuda_status clcuda_sort_pairs_into(clcuda_queue *queue, clcuda_buffer *keys,
                                                clcuda_buffer *values, clcuda_buffer *out_keys,
                                                clcuda_buffer *out_values, size_t count,
                                                clcuda_type key_type, size_t value_bytes,
                                                unsigned flags, clcuda_event **event);

/* Does what clcuda_sort_with does, but into `out_keys` and `out_values`, as clcuda_sort_keys_into
 * does. Elements that are in no segment are copied. */
CLCUDA_API clcuda_status clcuda_sort_into_with(clcuda_queue *queue, clcuda_buffer *keys,
                                               clcuda_buffer *values, clcuda_buffer *out_keys,
                                               clcuda_buffer *out_values, size_t count,
                                               const clcuda_order *order, clcuda_event **event);

/* ---- Merge and top-k ----------------------------------------------------------------------- */

/* Merges two inputs, each sorted as clcuda_sort_keys would with these `flags`, into first_count +
 * second_count keys in `out`. Of equal keys, those of `first` come first. If an input is not sorted
 * the result means nothing, but no access leaves the buffers. */
CLCUDA_API clcuda_status clcuda_merge(clcuda_queue *queue, clcuda_buffer *first,
                                      clcuda_buffer *second, clcuda_buffer *out, size_t first_count,
                                      size_t second_count, clcuda_type key_type, unsigned flags,
                                      clcuda_event **event);

/* Does what clcuda_merge does, for inputs that are sorted by `order`, and moves their values along.
 * With a `value_bytes` of 0, the three buffers of values must be NULL. An order with segments is
 * CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_merge_with(clcuda_queue *queue, clcuda_buffer *first_keys,
                                           clcuda_buffer *first_values, clcuda_buffer *second_keys,
                                           clcuda_buffer *second_values, clcuda_buffer *out_keys,
                                           clcuda_buffer *out_values, size_t first_count,
                                           size_t second_count, const clcuda_order *order,
                                           clcuda_event **event);

#define CLCUDA_TOP_K_UNSORTED 2U /* the k stay in the order of the input, which is faster */

/* Writes to `out_keys` the first `k` of the `count` keys as clcuda_sort_keys would order them,
 * without sorting the rest. Those are the least, or with CLCUDA_SORT_DESCENDING in `flags` the
 * greatest; of equal keys, the earliest. Unless it is NULL, `out_indices` takes where each is in
 * `keys`. The outputs need room for `k`, and may be write-only only with CLCUDA_TOP_K_UNSORTED. A
 * `k` above `count` is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_top_k(clcuda_queue *queue, clcuda_buffer *keys,
                                      clcuda_buffer *out_keys, clcuda_buffer *out_indices,
                                      size_t count, size_t k, clcuda_type key_type, unsigned flags,
                                      clcuda_event **event);

/* Does what clcuda_top_k does, by the type, flags and range of bits of `order`, and writes each
 * key's value in place of its index. With a `value_bytes` of 0, both buffers of values must be
 * NULL. An order with an expression or segments is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_top_k_with(clcuda_queue *queue, clcuda_buffer *keys,
                                           clcuda_buffer *values, clcuda_buffer *out_keys,
                                           clcuda_buffer *out_values, size_t count, size_t k,
                                           const clcuda_order *order, clcuda_event **event);

/* ---- Select -------------------------------------------------------------------------------- */

/* Elements keep their order. `out` needs room for `count` elements, however few pass, and
 * `out_count` takes the number that do. */

/* Copies to `out` the elements of `in` whose flag is not 0. `flags` has one byte for each
 * element, and an element is any `element_bytes` bytes. */
CLCUDA_API clcuda_status clcuda_select_flagged(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *flags, clcuda_buffer *out,
                                               clcuda_buffer *out_count, size_t count,
                                               size_t element_bytes, clcuda_event **event);

/* Copies to `out` the elements of `in` for which `predicate` holds. That is an OpenCL C
 * expression of the element x and its index i, such as "x > 0". */
CLCUDA_API clcuda_status clcuda_select_if(clcuda_queue *queue, clcuda_buffer *in,
                                          clcuda_buffer *out, clcuda_buffer *out_count,
                                          size_t count, clcuda_type type, const char *predicate,
                                          clcuda_event **event);

/* Does what clcuda_select_if does, for elements of any type. The snippet must have an
 * expression, which may use its `arg` too. */
CLCUDA_API clcuda_status clcuda_select_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, clcuda_buffer *out_count,
                                            size_t count, const clcuda_snippet *predicate,
                                            clcuda_event **event);

/* Does what clcuda_select_flagged does, and puts the other elements after those that pass. */
CLCUDA_API clcuda_status clcuda_partition_flagged(clcuda_queue *queue, clcuda_buffer *in,
                                                  clcuda_buffer *flags, clcuda_buffer *out,
                                                  clcuda_buffer *out_count, size_t count,
                                                  size_t element_bytes, clcuda_event **event);

/* Does what clcuda_select_if does, and puts the other elements after those that pass. */
CLCUDA_API clcuda_status clcuda_partition_if(clcuda_queue *queue, clcuda_buffer *in,
                                             clcuda_buffer *out, clcuda_buffer *out_count,
                                             size_t count, clcuda_type type, const char *predicate,
                                             clcuda_event **event);

/* Does what clcuda_select_with does, and puts the other elements after those that pass. */
CLCUDA_API clcuda_status clcuda_partition_with(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, clcuda_buffer *out_count,
                                               size_t count, const clcuda_snippet *predicate,
                                               clcuda_event **event);

/* Copies each element of `in` to one of three outputs, which all need room for `count`. `part` is
 * an integer expression of the element x and its index i, such as "x < 0 ? 0 : x < 10 ? 1 : 2": 0
 * chooses `out_first`, 1 `out_second`, and any other number `out_third`. `out_counts` takes three
 * counts, one for each. */
CLCUDA_API clcuda_status clcuda_partition_three_way(
    clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out_first, clcuda_buffer *out_second,
    clcuda_buffer *out_third, clcuda_buffer *out_counts, size_t count, clcuda_type type,
    const char *part, clcuda_event **event);

/* Does what clcuda_partition_three_way does, for elements of any type. The snippet must have an
 * expression, which may use its `arg` too. */
CLCUDA_API clcuda_status clcuda_partition_three_way_with(
    clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out_first, clcuda_buffer *out_second,
    clcuda_buffer *out_third, clcuda_buffer *out_counts, size_t count, const clcuda_snippet *part,
    clcuda_event **event);

/* Copies to `out` the first of each run of equal neighbours, so 1 1 2 1 gives 1 2 1. To drop all
 * duplicates, sort first. */
CLCUDA_API clcuda_status clcuda_unique(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                       clcuda_buffer *out_count, size_t count, clcuda_type type,
                                       clcuda_event **event);

/* Does what clcuda_unique does, for elements of any type. `equal` has an expression of the
 * neighbours a and b, which is a == b by default. */
CLCUDA_API clcuda_status clcuda_unique_with(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *out, clcuda_buffer *out_count,
                                            size_t count, const clcuda_snippet *equal,
                                            clcuda_event **event);

/* Does what clcuda_unique does with `keys`, and copies the value of each key that stays to
 * `out_values`, which needs room for `count`. A value is any `value_bytes` bytes. */
CLCUDA_API clcuda_status clcuda_unique_by_key(clcuda_queue *queue, clcuda_buffer *keys,
                                              clcuda_buffer *values, clcuda_buffer *out_keys,
                                              clcuda_buffer *out_values, clcuda_buffer *out_count,
                                              size_t count, clcuda_type key_type,
                                              size_t value_bytes, clcuda_event **event);

/* Does what clcuda_unique_by_key does, with `equal` as for clcuda_unique_with. */
CLCUDA_API clcuda_status clcuda_unique_by_key_with(clcuda_queue *queue, clcuda_buffer *keys,
                                                   clcuda_buffer *values, clcuda_buffer *out_keys,
                                                   clcuda_buffer *out_values,
                                                   clcuda_buffer *out_count, size_t count,
                                                   const clcuda_snippet *equal, size_t value_bytes,
                                                   clcuda_event **event);

/* Does what clcuda_unique does, and writes the length of each run to `lengths`, which needs room
 * for `count` of uint64_t. */
CLCUDA_API clcuda_status clcuda_run_length_encode(clcuda_queue *queue, clcuda_buffer *in,
                                                  clcuda_buffer *out, clcuda_buffer *lengths,
                                                  clcuda_buffer *out_count, size_t count,
                                                  clcuda_type type, clcuda_event **event);

/* Does what clcuda_run_length_encode does, with `equal` as for clcuda_unique_with. */
CLCUDA_API clcuda_status clcuda_run_length_encode_with(clcuda_queue *queue, clcuda_buffer *in,
                                                       clcuda_buffer *out, clcuda_buffer *lengths,
                                                       clcuda_buffer *out_count, size_t count,
                                                       const clcuda_snippet *equal,
                                                       clcuda_event **event);

/* Writes `count` elements to `out`: out[0] is in[0], and each later out[i] is in[i] - in[i - 1].
 * It cannot work in place. */
CLCUDA_API clcuda_status clcuda_adjacent_difference(clcuda_queue *queue, clcuda_buffer *in,
                                                    clcuda_buffer *out, size_t count,
                                                    clcuda_type type, clcuda_event **event);

/* Does what clcuda_adjacent_difference does, for elements of any type. `difference` has an
 * expression of the earlier a and the later b, which is b - a by default. */
CLCUDA_API clcuda_status clcuda_adjacent_difference_with(clcuda_queue *queue, clcuda_buffer *in,
                                                         clcuda_buffer *out, size_t count,
                                                         const clcuda_snippet *difference,
                                                         clcuda_event **event);

/* ---- Histogram ----------------------------------------------------------------------------- */

/* `out` takes one uint64_t for each bin. Its earlier contents do not count, and it may not be
 * write-only. Elements in no bin, NaN too, are passed over. 0 bins are
 * CLCUDA_ERROR_INVALID_VALUE, and more than 2^31 - 1 are CLCUDA_ERROR_LIMIT. */

/* Counts the elements in `bins` bins of equal width, from `low` up to, but without, `high`.
 * Bounds that are not finite and ascending are CLCUDA_ERROR_INVALID_VALUE, and so are bounds for
 * integers that are not whole numbers. */
CLCUDA_API clcuda_status clcuda_histogram_even(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, size_t bins,
                                               clcuda_type type, double low, double high,
                                               clcuda_event **event);

/* Counts the elements in bins of any widths. `edges` has bins + 1 values of the type, which must
 * ascend. Bin b is from edges[b] up to, but without, edges[b + 1]. */
CLCUDA_API clcuda_status clcuda_histogram_edges(clcuda_queue *queue, clcuda_buffer *in,
                                                clcuda_buffer *edges, clcuda_buffer *out,
                                                size_t count, size_t bins, clcuda_type type,
                                                clcuda_event **event);

/* Counts elements of any type in bins that you choose. `bin` has an integer expression of the
 * element x and its index i, which gives the bin's number. */
CLCUDA_API clcuda_status clcuda_histogram_with(clcuda_queue *queue, clcuda_buffer *in,
                                               clcuda_buffer *out, size_t count, size_t bins,
                                               const clcuda_snippet *bin, clcuda_event **event);

/* The next three read `count` pixels, each of `channels` neighbouring elements, and make a
 * histogram of each of the first `counted_channels`: 3 of 4 leave out the alpha of RGBA. `out`
 * takes `bins` counts for one channel after another, and the limit is on their total. To count no
 * channel, or more than there are, is CLCUDA_ERROR_INVALID_VALUE. */

/* Does what clcuda_histogram_even does for each counted channel, with the same bounds for all. */
CLCUDA_API clcuda_status clcuda_histogram_channels_even(clcuda_queue *queue, clcuda_buffer *in,
                                                        clcuda_buffer *out, size_t count,
                                                        size_t channels, size_t counted_channels,
                                                        size_t bins, clcuda_type type, double low,
                                                        double high, clcuda_event **event);

/* Does what clcuda_histogram_edges does for each counted channel. `edges` has bins + 1 values for
 * one channel after another. */
CLCUDA_API clcuda_status clcuda_histogram_channels_edges(clcuda_queue *queue, clcuda_buffer *in,
                                                         clcuda_buffer *edges, clcuda_buffer *out,
                                                         size_t count, size_t channels,
                                                         size_t counted_channels, size_t bins,
                                                         clcuda_type type, clcuda_event **event);

/* Does what clcuda_histogram_with does for each counted channel. The index i counts elements, so
 * the channel of x is i % channels. */
CLCUDA_API clcuda_status clcuda_histogram_channels_with(clcuda_queue *queue, clcuda_buffer *in,
                                                        clcuda_buffer *out, size_t count,
                                                        size_t channels, size_t counted_channels,
                                                        size_t bins, const clcuda_snippet *bin,
                                                        clcuda_event **event);

/* ---- Batched copy -------------------------------------------------------------------------- */

/* Copies `count` ranges from `in` to `out`. Range r is the lengths[r] elements from in_starts[r]
 * on, and goes to out_starts[r]. Those three lists are of `index_type`, an integer of 32 or 64
 * bits. An element is any `element_bytes` bytes above 0, with no limit and no alignment. The host
 * does not read the lists, so a range that leaves either buffer is passed over. Ranges may overlap
 * in `in`; where they do in `out`, each byte comes from any one of them. The two buffers may not
 * overlap at all. */
CLCUDA_API clcuda_status clcuda_copy_ranges(clcuda_queue *queue, clcuda_buffer *in,
                                            clcuda_buffer *in_starts, clcuda_buffer *out_starts,
                                            clcuda_buffer *lengths, clcuda_buffer *out,
                                            size_t count, clcuda_type index_type,
                                            size_t element_bytes, clcuda_event **event);

/* ---- Sparse matrices ----------------------------------------------------------------------- */

/* A matrix in compressed sparse rows. The entries of a row may come in any order, and a column may
 * come twice. The host does not read the buffers, so an entry whose column is not below
 * `column_count` is passed over, as is one in no row. */
typedef struct clcuda_csr {
    clcuda_buffer *values;  /* `count` entries, row after row */
    clcuda_buffer *columns; /* the column of each */
    size_t count;
    clcuda_segments rows; /* each row is a segment of the entries */
    size_t column_count;
    clcuda_type column_type; /* an integer of 32 or 64 bits */
    uint64_t reserved[4];
} clcuda_csr;

/* Multiplies a sparse matrix by `vector`, which has an element for each column, and writes one for
 * each row to `out`. The matrix's values and both vectors have the type `type`. An empty row gives
 * 0. It gives the same bits on every run on one device. */
CLCUDA_API clcuda_status clcuda_spmv(clcuda_queue *queue, const clcuda_csr *matrix,
                                     clcuda_buffer *vector, clcuda_buffer *out, clcuda_type type,
                                     clcuda_event **event);

/* Does what clcuda_spmv does, folding each row as `fold` says. Its `map` sees the entry x, at index
 * i of the values, and the vector's element y, and is x * y by default. With x + y and CLCUDA_MIN,
 * this is a step of a search for shortest paths. */
CLCUDA_API clcuda_status clcuda_spmv_with(clcuda_queue *queue, const clcuda_csr *matrix,
                                          clcuda_buffer *vector, clcuda_buffer *out,
                                          const clcuda_fold *fold, clcuda_event **event);

#ifdef __cplusplus
}
#endif

#endif
