/* Files that the library keeps for itself. */
#ifndef CLC_FOLDER_H
#define CLC_FOLDER_H

#include "os/os.h"

const char *clc_user_cache_folder(clc_arena *arena); /* NULL if the user has none */
/* Whether it is a folder of this user's that no one else can write. */
bool clc_folder_is_private(const char *path, bool create);

typedef struct clc_folder_entry {
    const char *path;
    uint64_t bytes;
    double age; /* seconds since it was written or touched */
} clc_folder_entry;

typedef struct clc_folder_listing {
    clc_folder_entry *items;
    size_t count;
} clc_folder_listing;

/* For clc_folder_list. A NULL path means that memory ran out. */
static inline clcuda_status clc_listing_add(clc_arena *arena, clc_folder_listing *listing,
                                            clc_folder_entry entry) {
    clc_folder_entry *items = clc_arena_grow(arena, listing->items, listing->count, sizeof *items);
    if (!entry.path || !items)
        return CLC_NO_MEMORY();
    items[listing->count++] = entry;
    listing->items = items;
    return CLCUDA_OK;
}

/* The plain files whose names are wanted. A folder that does not exist is empty. */
clcuda_status clc_folder_list(clc_arena *arena, const char *folder,
                              bool (*wanted)(const char *name), clc_folder_listing *listing);

/* Readers see the old file or the whole new one, which only this user can read. Until then it is
 * `path` with a further extension. */
bool clc_file_replace(const char *path, const void *data, size_t bytes);
void clc_file_touch(const char *path);
clcuda_status clc_file_remove(const char *path); /* succeeds if it is gone already */

/* A file through which processes and threads lock numbers. A lock ends with its process. */
typedef intptr_t clc_lock_file;
#define CLC_NO_LOCK_FILE ((clc_lock_file)-1)

clc_lock_file clc_lock_file_open(const char *path);
/* False if another's lock on `key` is in the way. Where the file system has no locks, none is. */
bool clc_lock_file_try(clc_lock_file file, uint64_t key, bool is_shared);
/* Gives up its locks. Takes CLC_NO_LOCK_FILE too. */
void clc_lock_file_close(clc_lock_file file);

#endif
