/* Another library's primitives, used as its manual says, with no clcuda between. Any failure ends
 * the program. */
#ifndef PEER_H
#define PEER_H

#include <clcuda.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum work {
    REDUCE,     /* the sum of floats */
    HISTOGRAM,  /* floats from 0 to 1, in BINS bins */
    SCAN,       /* the exclusive sum of uint32_t */
    SELECT,     /* the odd ones of uint32_t */
    SORT_KEYS,  /* uint32_t */
    SORT_PAIRS, /* the same, with values of 4 bytes */
    WORK_COUNT
} work;

enum { BINS = 256 };

typedef struct task {
    work what;
    size_t count;
    const void *in, *values; /* on the host */
    bool is_queued;          /* behind other work, which hides the host's share of the time */
} task;

typedef struct peer {
    const char *name;
    bool (*has)(work what);
    void *(*open)(const clcuda_device_info *device, const task *job);
    double (*run)(void *state); /* gives its seconds */
    /* The start of the result: the values if there are any, and a histogram's counts in 32 bits. */
    void (*read)(void *state, void *result, size_t bytes);
    void (*close)(void *state);
} peer;

extern const peer cub_peer, boost_peer;

__attribute__((noreturn)) void peer_fail(const char *what);

#ifdef __cplusplus
}
#endif

#endif
