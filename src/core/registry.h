/* The back ends of this build, and the platforms and devices that each has found. */
#ifndef CLC_REGISTRY_H
#define CLC_REGISTRY_H

#include "core/handles.h"

typedef struct clc_driver {
    clcuda_backend id;
    const clc_backend *backend; /* NULL if this build lacks it */
    const char *absence;        /* why it has no device; NULL if it has one */
    clcuda_platform *platforms;
    size_t platform_count;
    clcuda_device *devices; /* of all platforms, in order */
    size_t device_count;
} clc_driver;

/* Back ends in order of preference. `rank` counts from 0; past the end gives CLCUDA_BACKEND_NONE.
 */
clcuda_backend clc_backend_by_rank(size_t rank);
/* Loads the driver on first use. `id` is not CLCUDA_BACKEND_NONE. */
const clc_driver *clc_driver_load(clcuda_backend id);
clcuda_status clc_target_device(clcuda_backend id, const char *name, clcuda_device **device);

#endif
