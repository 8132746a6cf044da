#include "core/cache.h"

#include "core/error.h"
#include "os/folder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_BYTES = 32 << 20,
    DEFAULT_DISK_MIB = 512,
    KEY_DIGITS = 32,
    ENTRIES_PER_MISS = 16,  /* that a miss looks at, on average */
    ABANDONED_SECONDS = 600 /* a temporary file this old has lost its writer */
};
static const char suffix[] = ".clcuda";
static const char tally_name[] = "clcuda-tally";

typedef struct entry {
    struct entry *older;
    clc_digest key;
    size_t bytes;
    char data[];
} entry;

static clc_mutex lock = CLC_MUTEX_INIT; /* guards the entries in memory */
static entry *newest;
static atomic_uint_least64_t hits, misses;

bool clc_cache_is_on(void) {
    return !clc_switched_off("CLCUDA_CACHE");
}

/* ---- In memory. The caller holds the lock. ---- */

static entry *bring_to_front(clc_digest key) {
    entry **link = &newest;
    while (*link && ((*link)->key.low != key.low || (*link)->key.high != key.high))
        link = &(*link)->older;
    entry *found = *link;
    if (found && found != newest) {
        *link = found->older;
        found->older = newest;
        newest = found;
    }
    return found;
}

static void forget_beyond(size_t room) {
    entry **link = &newest;
    for (; *link && (*link)->bytes <= room; link = &(*link)->older)
        room -= (*link)->bytes;
    for (entry *e = *link, *older; e; e = older) {
        older = e->older;
        free(e);
    }
    *link = NULL;
}

static void remember(clc_digest key, const void *data, size_t bytes) {
    entry *e = bytes <= MEMORY_BYTES && !bring_to_front(key) ? malloc(sizeof *e + bytes) : NULL;
    if (!e)
        return;
    e->older = newest;
    e->key = key;
    e->bytes = bytes;
    memcpy(e->data, data, bytes);
    newest = e;
    forget_beyond(MEMORY_BYTES);
}

/* ---- On disk ---- */

static const char *folder_path(clc_arena *arena) {
    const char *chosen = clc_environment("CLCUDA_CACHE_DIR");
    const char *base = chosen ? NULL : clc_user_cache_folder(arena);
    return base ? clc_path_join(arena, base, "clcuda") : chosen;
}

static uint64_t disk_limit(void) {
    const char *text = clc_environment("CLCUDA_CACHE_MIB");
    char *end = NULL;
    const unsigned long long mib = text ? strtoull(text, &end, 10) : 0;
    return (text && !*end && mib < UINT32_MAX ? mib : DEFAULT_DISK_MIB) << 20;
}

/* Entries are code that will run, so a folder that others can write is not used. */
static const char *entry_path(clc_arena *arena, clc_digest key, bool create) {
    const char *folder = folder_path(arena);
    if (!folder || !clc_folder_is_private(folder, create))
        return NULL;
    return clc_arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64 "%s", folder, key.high, key.low,
                            suffix);
}

/* The folder may be one that the user keeps other things in. */
static bool is_ours(const char *name) {
    if (clc_starts_with(name, tally_name)) /* its temporary files only */
        return name[strlen(tally_name)] == '.';
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           clc_starts_with(name + KEY_DIGITS, suffix);
}

static int oldest_first(const void *a, const void *b) {
    const double left = ((const clc_folder_entry *)a)->age;
    const double right = ((const clc_folder_entry *)b)->age;
    return (left < right) - (left > right);
}

/* Removes the entries used longest ago, until the rest fit in `limit`. A large cache that is full
 * goes an eighth further, or each later miss would find it full again. */
static clcuda_status shrink(clc_arena *arena, uint64_t limit, clcuda_cache_info *left) {
    const char *folder = folder_path(arena);
    clc_folder_listing listing = {0};
    if (folder)
        CLC_TRY(clc_folder_list(arena, folder, is_ours, &listing));
    for (size_t i = 0; i < listing.count; i++)
        left->bytes += listing.items[i].bytes;
    left->entries = listing.count;
    if (limit == UINT64_MAX || !listing.count)
        return CLCUDA_OK;
    qsort(listing.items, listing.count, sizeof *listing.items, oldest_first);
    if (left->bytes > limit && listing.count >= ENTRIES_PER_MISS &&
        listing.items[listing.count - 1].bytes <= limit - limit / 8)
        limit -= limit / 8;
    clcuda_status status = CLCUDA_OK;
    for (const clc_folder_entry *e = listing.items; e < listing.items + listing.count; e++) {
        const bool is_temporary = strcmp(strrchr(e->path, '.'), suffix) != 0;
        if (limit && left->bytes <= limit && !(is_temporary && e->age > ABANDONED_SECONDS))
            continue;
        const clcuda_status removed = clc_file_remove(e->path);
        status = removed ? removed : status;
        left->bytes -= removed ? 0 : e->bytes;
        left->entries -= !removed;
    }
    return status;
}

/* What spares a miss the listing of a large folder. It is an estimate, since processes overwrite
 * each other's, and the next listing puts it right. A small folder has none. */
typedef struct {
    uint64_t bytes, misses_left;
} tally;

static const char *tally_path(clc_arena *arena) {
    const char *folder = folder_path(arena);
    return folder ? clc_path_join(arena, folder, tally_name) : NULL;
}

static tally read_tally(const char *path) {
    tally known = {0};
    clc_text text = {0};
    if (path && !clc_file_read(path, sizeof known, &text) && text.length == sizeof known)
        memcpy(&known, text.data, sizeof known);
    clc_text_free(&text);
    return known;
}

static void make_room_after_adding(clc_arena *arena, size_t bytes) {
    const uint64_t limit = disk_limit();
    const char *path = tally_path(arena);
    tally now = read_tally(path);
    if (now.misses_left && now.bytes <= limit - bytes) {
        now = (tally){now.bytes + bytes, now.misses_left - 1};
    } else {
        clcuda_cache_info left = {0};
        (void)shrink(arena, limit, &left);
        now = (tally){left.bytes, left.entries / ENTRIES_PER_MISS};
    }
    if (path && now.misses_left)
        (void)clc_file_replace(path, &now, sizeof now);
    else if (path)
        (void)clc_file_remove(path);
}

bool clc_cache_find(clc_digest key, clc_text *found) {
    clc_lock(&lock);
    const entry *e = bring_to_front(key);
    if (e)
        clc_text_append(found, e->data, e->bytes);
    clc_unlock(&lock);
    if (found->length)
        return true;
    clc_arena arena = {0};
    const char *path = entry_path(&arena, key, false);
    const bool is_read = path && !clc_file_read(path, disk_limit(), found);
    if (is_read)
        clc_file_touch(path);
    clc_arena_free(&arena);
    return is_read;
}

static bool store(clc_digest key, const void *data, size_t bytes) {
    clc_arena arena = {0};
    const char *path = bytes <= disk_limit() ? entry_path(&arena, key, true) : NULL;
    const bool is_stored = path && clc_file_replace(path, data, bytes);
    if (is_stored)
        make_room_after_adding(&arena, bytes);
    clc_arena_free(&arena);
    return is_stored;
}

void clc_cache_keep(clc_digest key, const void *data, size_t bytes, clc_cache_arrival arrival) {
    atomic_fetch_add(arrival == CLC_CACHE_HIT ? &hits : &misses, 1);
    clc_lock(&lock);
    remember(key, data, bytes);
    clc_unlock(&lock);
    if (arrival == CLC_CACHE_NEW)
        (void)store(key, data, bytes);
}

bool clc_cache_put(clc_digest key, const void *data, size_t bytes) {
    clc_lock(&lock);
    entry *earlier = bring_to_front(key);
    if (earlier)
        newest = earlier->older;
    free(earlier);
    remember(key, data, bytes);
    clc_unlock(&lock);
    return store(key, data, bytes);
}

clcuda_status clcuda_cache_get_info(clcuda_cache_info *info) {
    CLC_TRY(CLC_REPORT(clc_require_own_process()));
    CLC_TRY(CLC_REPORT(clc_require_pointer(info, "the place for the answer")));
    *info = (clcuda_cache_info){
        .limit_bytes = disk_limit(), .hits = hits, .misses = misses, .is_on = clc_cache_is_on()};
    clc_arena arena = {0};
    const char *folder = folder_path(&arena);
    clc_copy_cut(info->folder, sizeof info->folder, folder ? folder : "");
    info->uses_disk = info->is_on && folder && clc_folder_is_private(folder, true);
    const clcuda_status status = shrink(&arena, UINT64_MAX, info);
    clc_arena_free(&arena);
    return CLC_REPORT(status);
}

clcuda_status clcuda_cache_clear(void) {
    CLC_TRY(CLC_REPORT(clc_require_own_process()));
    clc_lock(&lock);
    forget_beyond(0);
    clc_unlock(&lock);
    clc_arena arena = {0};
    clcuda_cache_info left = {0};
    const char *path = tally_path(&arena);
    if (path)
        (void)clc_file_remove(path);
    const clcuda_status status = shrink(&arena, 0, &left);
    clc_arena_free(&arena);
    return CLC_REPORT(status);
}
