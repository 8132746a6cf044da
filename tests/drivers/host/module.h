/* What the executor, in C, and a module that it loads, in C++, know of each other. A module sees no
 * system header, so this uses none. */
#ifndef MODULE_H
#define MODULE_H

enum { HOST_MAX_LANES = 64, HOST_MAX_CALLS = 64, HOST_DYNAMIC_LOCAL_BYTES = 227 << 10 };

typedef struct host_index {
    unsigned x, y, z;
} host_index;

/* Lanes pair up only in exchanges of one kind. */
typedef enum host_exchange_kind {
    HOST_SHUFFLE,
    HOST_VOTE,
    HOST_REDUCE,
    HOST_SYNCHRONISE
} host_exchange_kind;

typedef struct host_exchange {
    unsigned long long present; /* a bit for each lane that took part */
    unsigned words[HOST_MAX_LANES];
} host_exchange;

/* Where a work-item is: the return addresses of its calls from the kernel down, and then zeros. */
typedef struct host_place {
    unsigned long long calls[HOST_MAX_CALLS];
} host_place;

/* The work-item that is running. */
typedef struct host_work_item {
    host_index local_id, group_id, group_size, groups;
    unsigned lane;
    void (*barrier)(void); /* NOLINT(modernize-redundant-void-arg): this is C too */
    /* Waits for the lanes of `mask` that have not ended, and gives the word that each offered. */
    const host_exchange *(*exchange)(host_exchange_kind kind, unsigned long long mask,
                                     unsigned word);
    int (*is_on_stack)(const void *address);
    /* Waits until no lane can go on or waits at an earlier place, and gives those at this one. */
    unsigned long long (*meet)(const host_place *place);
} host_work_item;

typedef struct host_kernel {
    const char *name;
    int max_group_size, static_local_bytes;
    unsigned parameter_count;
    const unsigned *parameter_bytes;
    void (*run)(const void *const *parameters);
} host_kernel;

typedef struct host_variable {
    const char *name;
    const volatile void *address;
    unsigned long bytes;
} host_variable;

/* A module exports one of these, as "host_module". */
typedef struct host_exports {
    unsigned lanes, flushes_denormals;
    const host_kernel *kernels;       /* the last has no name */
    const host_work_item **work_item; /* for the executor to set */
    char *dynamic_local;
    const host_variable *variables; /* the last has no name */
} host_exports;

#endif
