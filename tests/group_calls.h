/* Runs a list of sub-group or work-group functions in one kernel, and checks each on the host. */
#ifndef GROUP_CALLS_H
#define GROUP_CALLS_H

#include "support.h"

enum { MOST_MEMBERS = 1024, MOST_CALLS = 96 };

/* A sub-group or a work-group, as one of its work-items sees it in one call. */
typedef struct team {
    const clcuda_range *range;
    size_t group_shape[3];
    size_t index; /* in its work-group */
    size_t lane, size;
    bool is_active[MOST_MEMBERS];
    int64_t values[MOST_MEMBERS]; /* whole numbers, whatever their type */
} team;

typedef struct number_type {
    const char *name;
    int bits;
    enum { SIGNED, UNSIGNED, FLOATING } kind;
} number_type;

typedef enum fold {
    FOLD_ADD,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_MUL,
    FOLD_AND,
    FOLD_OR,
    FOLD_XOR,
    FOLD_LOGICAL_AND,
    FOLD_LOGICAL_OR,
    FOLD_LOGICAL_XOR,
    FOLD_COUNT
} fold;

typedef enum span { SPAN_ALL, SPAN_INCLUSIVE, SPAN_EXCLUSIVE, SPAN_COUNT } span;

#define UNDEFINED (INT64_MIN + 1) /* from a reference: any result will do */

typedef struct group_call {
    char text[160]; /* OpenCL C, which may use `x`, `lane` and `size` */
    int64_t (*reference)(const struct group_call *call, const team *members);
    fold fold; /* also picks values that suit it */
    span span;
    size_t cluster;          /* or 0 */
    const number_type *type; /* of `x` */
} group_call;

typedef struct call_list {
    bool is_of_work_group;
    bool diverges; /* only some work-items make the calls */
    uint64_t turn; /* calls take the types in turn, from this one on */
    size_t count;
    group_call calls[MOST_CALLS];
} call_list;

/* Takes the next type that suits the call, or `int` if `is_generic` is false. */
void add_call(call_list *list, group_call call, bool is_generic);
/* Adds PREFIX_reduce_add and so on, for the folds before `end`. */
void add_folds(call_list *list, const char *prefix, fold end, span last_span, bool has_clusters);
int64_t folded(const group_call *call, const team *members);

/* Ends with a range of no dimensions. `option` may be NULL. */
void expect_calls(const call_list *list, const clcuda_range *ranges, const char *option);

#endif
