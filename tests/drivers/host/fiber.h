/* Stacks that take turns on one thread. Only one thread at a time may use them, but any may. */
#ifndef FIBER_H
#define FIBER_H

#include <stddef.h>

enum { FIBER_COUNT = 1024 };

/* Runs fiber number `index` until it suspends itself. On its first turn it calls `body`, which must
 * never return. */
void fiber_resume(size_t index, void (*body)(void));
void fiber_suspend(void);
/* Whether the address is on the stack of the fiber that is running. */
int fiber_holds(const void *address);

#endif
