/* Bytes by name. A library's code object may hold thousands of kernels, so what is asked of each of
 * them is looked up here and not searched for. */
#ifndef CLC_CATALOG_H
#define CLC_CATALOG_H

#include "backend.h"

typedef struct clc_catalog {
    struct clc_catalog_entry *entries;
    size_t count;
} clc_catalog; /* all zeros is an empty one */

/* Copies neither. */
clcuda_status clc_catalog_add(clc_arena *arena, clc_catalog *catalog, clc_bytes name,
                              clc_bytes contents);
/* Comes between the last addition and the first question. */
void clc_catalog_sort(clc_catalog *catalog);
/* Empty if the name is absent. */
clc_bytes clc_catalog_find(const clc_catalog *catalog, const char *name);
bool clc_catalog_has_several(const clc_catalog *catalog, const char *name);

#endif
