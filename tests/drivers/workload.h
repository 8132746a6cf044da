/* All of the API in a few steps, written as a user would: straight on, with one check at the end.
 */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "support.h"

typedef struct fixture {
    clcuda_context *context;
    clcuda_queue *queue;
    clcuda_kernel *mix_in;
    clcuda_buffer *ones; /* FIXTURE_BYTES of them, which no step changes */
} fixture;

enum { FIXTURE_BYTES = 2048 };

fixture open_fixture(clcuda_device *on);
void close_fixture(const fixture *f);

/* A step releases what it makes, and says whether its results were right. After an error they need
 * not be. */
typedef struct step {
    const char *name;
    bool (*run)(const fixture *f);
} step;

extern const step workload[];
extern const size_t workload_steps;

#endif
