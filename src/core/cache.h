/* The compile cache: containers by the hash of all that went into them, in memory and on disk. No
 * failure here is an error, since the program can always be compiled. */
#ifndef CLC_CACHE_H
#define CLC_CACHE_H

#include "base/hash.h"
#include "base/text.h"

bool clc_cache_is_on(void);
/* Appends the entry to `found`. It may be damaged; the container's checksum will tell. */
bool clc_cache_find(clc_digest key, clc_text *found);
typedef enum clc_cache_arrival {
    CLC_CACHE_HIT, /* the entry came from clc_cache_find and proved good */
    CLC_CACHE_NEW,
    CLC_CACHE_PASSING /* new, and not for the disk */
} clc_cache_arrival;
void clc_cache_keep(clc_digest key, const void *data, size_t bytes, clc_cache_arrival arrival);
/* For what is no program, and so no hit or miss. It replaces an earlier entry, and tells whether
 * it has reached the disk. */
bool clc_cache_put(clc_digest key, const void *data, size_t bytes);

#endif
