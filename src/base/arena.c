#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32768, FIRST_CAPACITY = 4 };

struct clc_arena_block {
    struct clc_arena_block *next;
    clc_max_align data[];
};

static void *add_block(clc_arena *arena, struct clc_arena_block *block) {
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->data;
}

void *clc_arena_alloc(clc_arena *arena, size_t bytes) {
    if (bytes > SIZE_MAX / 2)
        return NULL;
    if (bytes > BLOCK_BYTES / 4)
        return add_block(arena, calloc(1, sizeof(struct clc_arena_block) + bytes));
    bytes = (bytes + alignof(clc_max_align) - 1) & ~(alignof(clc_max_align) - 1);
    if (!arena->next || bytes > arena->left) {
        /* Cleared piece by piece: most arenas stay small, and each new page costs a fault. */
        char *fresh = add_block(arena, malloc(sizeof(struct clc_arena_block) + BLOCK_BYTES));
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->left = BLOCK_BYTES;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memset(memory, 0, bytes);
}

char *clc_arena_copy(clc_arena *arena, const void *data, size_t bytes) {
    char *copy = clc_arena_alloc(arena, bytes + 1);
    if (copy && bytes)
        memcpy(copy, data, bytes);
    return copy;
}

char *clc_arena_string(clc_arena *arena, const char *string) {
    return clc_arena_copy(arena, string, strlen(string));
}

char *clc_arena_format(clc_arena *arena, const char *format, ...) {
    char brief[256]; /* most text fits, and is formatted only once */
    va_list args;
    va_start(args, format);
    const int length = vsnprintf(brief, sizeof brief, format, args);
    va_end(args);
    if (length >= 0 && (size_t)length < sizeof brief)
        return clc_arena_copy(arena, brief, (size_t)length);
    char *text = length < 0 ? NULL : clc_arena_alloc(arena, (size_t)length + 1);
    if (text) {
        va_start(args, format);
        (void)vsnprintf(text, (size_t)length + 1, format, args);
        va_end(args);
    }
    return text;
}

void *clc_arena_grow(clc_arena *arena, void *items, size_t count, size_t item_bytes) {
    /* The capacity is implied: the least power of two that holds `count`. */
    const bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    if (items && !full)
        return items;
    void *larger = clc_arena_alloc(arena, (full ? 2 * count : FIRST_CAPACITY) * item_bytes);
    if (larger && items)
        memcpy(larger, items, count * item_bytes);
    return larger;
}

void clc_arena_free(clc_arena *arena) {
    for (struct clc_arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (clc_arena){0};
}

clcuda_status clc_strings_add(clc_arena *arena, clc_strings *list, const char *string) {
    const char **items = clc_arena_grow(arena, list->items, list->count, sizeof *items);
    if (!items || !string)
        return CLC_NO_MEMORY();
    items[list->count++] = string;
    list->items = items;
    return CLCUDA_OK;
}
