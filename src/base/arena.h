/* Memory that is allocated piece by piece and freed all at once. */
#ifndef CLC_ARENA_H
#define CLC_ARENA_H

#include "base/fault.h"

typedef struct clc_arena {
    struct clc_arena_block *blocks;
    char *next;
    size_t left;
} clc_arena; /* all zeros is an empty arena */

/* These return NULL when memory runs out. Memory is zeroed and suits any type. */
void *clc_arena_alloc(clc_arena *arena, size_t bytes);
char *clc_arena_copy(clc_arena *arena, const void *data, size_t bytes); /* appends a NUL */
char *clc_arena_string(clc_arena *arena, const char *string);
char *clc_arena_format(clc_arena *arena, const char *format, ...) CLC_PRINTF(2, 3);
/* Returns `items` or a copy of it with room for one more. `items` grew only by this function. */
void *clc_arena_grow(clc_arena *arena, void *items, size_t count, size_t item_bytes);

void clc_arena_free(clc_arena *arena);

typedef struct clc_strings {
    const char **items;
    size_t count;
} clc_strings;

/* Appends `string` itself, not a copy. NULL counts as a failed allocation. */
clcuda_status clc_strings_add(clc_arena *arena, clc_strings *list, const char *string);

#endif
