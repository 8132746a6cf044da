/* The saved form of a program. doc/architecture.md gives the layout. */
#ifndef CLC_CONTAINER_H
#define CLC_CONTAINER_H

#include "backend.h"

typedef struct clc_origin {
    clcuda_backend backend;
    uint32_t launch_version;
    const char *target;
} clc_origin;

/* `sources` may be NULL. */
clcuda_status clc_container_write(clc_arena *arena, const clc_origin *origin, const clc_code *code,
                                  const clc_sources *sources, clc_bytes *container);

/* Fills in `code` and `sources`, both empty before and both to be freed even after a failure.
 * `sources->main.text` stays NULL if the container has none. The origin points into `code`. */
clcuda_status clc_container_read(const void *data, size_t size, clc_origin *origin, clc_code *code,
                                 clc_sources *sources);

#endif
