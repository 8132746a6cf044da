/* Stands between the library and malloc, to fail its allocations and to see that it frees them. */
#ifndef ALLOCATION_H
#define ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>

/* Makes the library's allocation number `nth` from now fail, counting from 1. 0 undoes that. */
void fail_allocation(size_t nth);
bool allocation_has_failed(void);
/* Those since the first fail_allocation that are not freed. */
size_t live_allocations(void);

#endif
