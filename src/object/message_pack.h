/* Reads MessagePack in place. A value is the bytes from its start on, and an absent one is empty.
 */
#ifndef CLC_MESSAGE_PACK_H
#define CLC_MESSAGE_PACK_H

#include "backend.h"

/* Each gives 0, false or an absent value where the type is another. */
uint64_t clc_pack_number(clc_bytes value); /* or 1 for true */
clc_bytes clc_pack_string(clc_bytes value);
bool clc_pack_starts_with(clc_bytes value, const char *prefix);
bool clc_pack_equals(clc_bytes value, const char *string);
clc_bytes clc_pack_member(clc_bytes map, const char *key);
/* The first item of an array. */
clc_bytes clc_pack_items(clc_bytes array, size_t *count);
clc_bytes clc_pack_next(clc_bytes item);

#endif
