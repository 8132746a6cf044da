/* What each contender implements: clcuda, and the peers, which use another library as its manual
 * says, with no clcuda between. Every function waits for its work. A failure ends the program. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "table.h"

#include <clcuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A library's own memory, which serves all jobs. A sort works in OUT and OUT_VALUES. */
typedef enum array {
    IN,
    IN_VALUES,
    BOUNDS,     /* 32-bit offsets of segments, or the edges of bins */
    PLACES,     /* 32 bits for each: the columns of a matrix, or where ranges go */
    LENGTHS,    /* of those ranges */
    OUT,        /* for ARG_MAX, a clcuda_extremum */
    OUT_VALUES, /* also the counts of bins and the lengths of runs */
    OUT_THIRD,  /* of three parts, after OUT and OUT_VALUES */
    OUT_COUNT,  /* for three parts, at least the first two counts */
    ARRAY_COUNT
} array;

/* One row of the table at one size. */
typedef struct job {
    size_t row_index;
    size_t count;
    size_t parts;           /* bins, segments, or k */
    const char *expression; /* the row's operation in OpenCL C, or NULL */
} job;

typedef enum device_timing {
    QUEUED,      /* behind a kernel that outlasts the host's share of the call */
    IDLE,        /* on an idle queue, so that this share counts */
    EMPTY_KERNEL /* as QUEUED, with that in place of the job: the floor of the clock */
} device_timing;

/* Rounds of the kernel that QUEUED waits behind, each of three dependent instructions. */
enum { DELAY_ROUNDS = 150000 };

typedef struct library {
    const char *name;
    size_t count_bytes;     /* of each count or length that it writes */
    bool reverses_rejected; /* in a partition */
    /* Of a peer only. It opens the same device, with arrays of these sizes. */
    bool (*has)(size_t row_index);
    void *(*open)(const clcuda_device_info *device, const size_t bytes[ARRAY_COUNT]);

    void (*close)(void *state);
    void (*write)(void *state, array to, size_t bytes, const void *host);
    void (*read)(void *state, array from, size_t bytes, void *host);
    void (*copy)(void *state, array from, array to, size_t bytes);
    void (*fill)(void *state, array to, size_t bytes, unsigned char value);
    void (*prepare)(void *state, const job *work); /* may be NULL; what it does is not timed */
    void (*run)(void *state, const job *work);
    /* Runs it between two of the device's time stamps, and gives the seconds. May be NULL. */
    double (*time)(void *state, const job *work, device_timing timing);
} library;

extern const library serial_peer, boost_peer, cub_peer;

__attribute__((noreturn)) void peer_fail(const char *what);

#ifdef __cplusplus
}
#endif

#endif
