/* xxHash, inlined so that the library links nothing for it. */
#ifndef CLC_HASH_H
#define CLC_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct clc_digest {
    uint64_t low, high;
} clc_digest;

uint64_t clc_hash(const void *data, size_t bytes);        /* XXH3, 64 bits */
clc_digest clc_hash_wide(const void *data, size_t bytes); /* XXH3, 128 bits */

static inline uint64_t clc_hash_string(const char *text) {
    return text ? clc_hash(text, strlen(text)) : 0;
}

#endif
