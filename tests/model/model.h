/* Plays a seeded random sequence of calls on the device and on a model of it in host memory. */
#ifndef MODEL_H
#define MODEL_H

#include "support.h"

typedef struct play {
    uint64_t seed;
    size_t steps;
    clcuda_kernel *mix_in;        /* of kernels/mix.cl */
    clcuda_queue *shared;         /* one of its queues, which other plays may use too */
    clcuda_context *far;          /* for copies across */
    bool runs_only_mix_in;        /* a stand-in does */
    clcuda_kernel *native_mix_in; /* the same, from its native code */
    clcuda_kernel *fetch;         /* writes a texture's first pixel; NULL where none can */
    size_t bytes_compared;        /* results, as is the next */
    char failure[1024];           /* "" if the two agreed */
} play;

/* Takes a `play`, and so can be a thread. */
void *run_play(void *given);

#endif
