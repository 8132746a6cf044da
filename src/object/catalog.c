#include "object/catalog.h"

#include <stdlib.h>
#include <string.h>

typedef struct clc_catalog_entry {
    clc_bytes name, contents;
} entry;

static int compare_names(const void *left, const void *right) {
    const clc_bytes first = ((const entry *)left)->name;
    const clc_bytes second = ((const entry *)right)->name;
    if (first.size != second.size)
        return first.size < second.size ? -1 : 1;
    return memcmp(first.data, second.data, first.size);
}

clcuda_status clc_catalog_add(clc_arena *arena, clc_catalog *catalog, clc_bytes name,
                              clc_bytes contents) {
    entry *entries = clc_arena_grow(arena, catalog->entries, catalog->count, sizeof *entries);
    if (!entries)
        return CLC_NO_MEMORY();
    entries[catalog->count++] = (entry){name, contents};
    catalog->entries = entries;
    return CLCUDA_OK;
}

void clc_catalog_sort(clc_catalog *catalog) {
    if (catalog->count)
        qsort(catalog->entries, catalog->count, sizeof(entry), compare_names);
}

static const entry *entry_of(const clc_catalog *catalog, const char *name) {
    const entry key = {.name = {name, strlen(name)}};
    return catalog->count
               ? bsearch(&key, catalog->entries, catalog->count, sizeof key, compare_names)
               : NULL;
}

clc_bytes clc_catalog_find(const clc_catalog *catalog, const char *name) {
    const entry *found = entry_of(catalog, name);
    return found ? found->contents : (clc_bytes){"", 0};
}

bool clc_catalog_has_several(const clc_catalog *catalog, const char *name) {
    const entry *found = entry_of(catalog, name);
    return found && ((found > catalog->entries && compare_names(found - 1, found) == 0) ||
                     (found + 1 < catalog->entries + catalog->count &&
                      compare_names(found, found + 1) == 0));
}
