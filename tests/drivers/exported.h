/* What the stand-ins take for Vulkan's objects: files in memory. One for memory has its bytes, and
 * one for a semaphore a number of 64 bits, which a binary one's wait takes back to 0. */
#ifndef EXPORTED_H
#define EXPORTED_H

#include "stand_in.h"

#include <stdint.h>

/* NULL if the file is shorter. Otherwise it is closed, as a driver would. */
void *exported_open(int file, size_t bytes);
void exported_close(void *start, size_t bytes);

/* These act at once. So a wait needs its signal first, as CUDA's for a binary semaphore does. */
void exported_wait(uint64_t *semaphore, uint64_t value);
void exported_signal(uint64_t *semaphore, uint64_t value);

#endif
