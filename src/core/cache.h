/* The compile cache: containers by the hash of all that went into them, in memory and on disk. No
 * failure here is an error, since the program can always be compiled. */
#ifndef CLC_CACHE_H
#define CLC_CACHE_H

#include "base/hash.h"
#include "base/text.h"

bool clc_cache_is_on(void);
/* Appends the entry to `found`. It may be damaged; the container's checksum will tell. */
bool clc_cache_find(clc_digest key, clc_text *found);
/* `hit`: the entry came from clc_cache_find and proved good. Otherwise it is new. */
void clc_cache_keep(clc_digest key, const void *data, size_t bytes, bool hit);
/* For what is no program, and so no hit or miss. It replaces an earlier entry, and tells whether
 * it has reached the disk. */
bool clc_cache_put(clc_digest key, const void *data, size_t bytes);

#endif
