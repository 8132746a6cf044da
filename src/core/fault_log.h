/* A context's checked launches, each from its submission until it is known to be right, or its
 * fault has been told.
 *
 * A launch has marks: one on its own queue, and one on each queue that has since been made to wait
 * for it. A call that has waited for a queue up to such a mark has waited for the launch. */
#ifndef CLC_FAULT_LOG_H
#define CLC_FAULT_LOG_H

#include "core/timeline.h"

/* What it takes to word a checked program's faults. It may outlive the program. */
typedef struct clc_checks {
    atomic_size_t references;
    clc_arena arena;
    clc_fault_table table;
    clc_kernel_list kernels;
} clc_checks;

void clc_checks_release(clc_checks *checks);

/* A queue's submissions up to `serial`. */
typedef struct clc_mark {
    clc_timeline *timeline;
    uint64_t serial;
} clc_mark;

static inline clc_mark clc_mark_now(clc_timeline *timeline) {
    return (clc_mark){timeline, atomic_load(&timeline->submitted)};
}

/* Used again and again, with its memory on the device and on the host. */
typedef struct clc_log_entry {
    clc_link link;
    clc_memory memory;        /* of CLC_CHECK_BYTES */
    bool is_clear;            /* the record in `memory` is all zeros */
    clc_fault_record *record; /* page-locked, for a copy of that one */
    clc_checks *checks;
    const char *kernel;
    clc_mark *marks;
    size_t mark_count, mark_room;
    bool is_under_way; /* then its first mark is its own */
    bool is_enqueued;  /* with the copy of its record */
    bool is_printed;
    uint64_t launches; /* itself, and later ones with faults that it stands for */
} clc_log_entry;

typedef struct clc_fault_log {
    clc_mutex lock;      /* guards the rest, and the entries in the two lists */
    clc_list entries;    /* in the order of submission */
    atomic_size_t count; /* of those; may be read without the lock */
    size_t under_way;    /* the others among them have faults */
    clc_list spares;
    struct clc_log_page *pages;
    clc_link among_logs; /* those that an exit looks at */
} clc_fault_log;

/* Comes after the end of every timeline. */
void clc_fault_log_close(clcuda_context *context);

/* Appends to `taken` an entry for `launch`. Whatever this returns, clc_fault_log_add must follow.
 */
clcuda_status clc_fault_log_take(clcuda_context *context, const clc_launch *launch,
                                 clc_list *taken);
/* The entries are those of the submission that `mark` ends with. */
void clc_fault_log_add(clcuda_context *context, clc_list *taken, clc_mark mark);
/* Waits if the host has run too far ahead. It follows a submission, outside all locks. */
void clc_fault_log_catch_up(clcuda_context *context, clc_timeline *timeline);

/* Notes that `later` does not complete before `earlier`. */
clcuda_status clc_fault_log_order(clcuda_context *context, clc_mark earlier, clc_mark later);
/* Fails if a launch before one of these marks, all complete, has a fault that was not yet told. */
clcuda_status clc_fault_log_report(clcuda_context *context, const clc_mark *marks, size_t count);
/* For a timeline whose work is complete. Prints the faults that now no call can report. */
void clc_fault_log_forget(clcuda_context *context, const clc_timeline *timeline);

#endif
