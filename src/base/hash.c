#include "base/hash.h"

#ifndef __clang_analyzer__ /* the analyser's findings inside xxHash are not ours to mend */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t clc_hash(const void *data, size_t bytes) {
    return XXH3_64bits(data, bytes);
}

clc_digest clc_hash_wide(const void *data, size_t bytes) {
    const XXH128_hash_t hash = XXH3_128bits(data, bytes);
    return (clc_digest){hash.low64, hash.high64};
}
