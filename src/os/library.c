/* Finding drivers, over the loader that each system's folder provides. */
#include "os/library.h"

#include <string.h>

typedef struct {
    const clc_library_search *search;
    bool (*accept)(void *library, void *state);
    void *state;
    void *chosen;
    /* A file that exists and does not load is worth more to the user than "not found". */
    clc_text reasons;
} hunt;

static void try_file(hunt *h, const char *path) {
    void *library = h->chosen ? NULL : clc_library_open(path, h->search->isolated, &h->reasons);
    if (library && (!h->accept || h->accept(library, h->state)))
        h->chosen = library;
}

static void try_each(hunt *h, const char *const *paths) {
    for (; paths && *paths; paths++)
        try_file(h, *paths);
}

static void try_under(hunt *h, const char *root) {
    static const char *const folders[] = {CLC_LIBRARY_FOLDERS};
    for (const char *const *name = h->search->names; root && *name; name++) {
        for (size_t i = 0; i < CLC_COUNT(folders); i++) {
            char joined[CLC_PATH_BYTES];
            (void)snprintf(joined, sizeof joined, "%s/%s/%s", root, folders[i], *name);
            try_file(h, joined);
        }
    }
}

static void describe_absence(const clc_library_search *search, const clc_text *reasons) {
    clc_text tried = {0};
    for (const char *const *name = search->names; *name; name++)
        clc_text_format(&tried, "%s%s", name == search->names ? "" : " or ", *name);
    clc_text_add(&tried, reasons->length ? " could not be loaded" : " was not found");
    if (search->variables)
        clc_text_format(&tried, " (set $%s if it is installed elsewhere)", *search->variables);
    clc_describe_fault(0, "%s%s", clc_text_string(&tried), clc_text_string(reasons));
    clc_text_free(&tried);
}

void *clc_library_choose(const clc_library_search *search,
                         bool (*accept)(void *library, void *state), void *state) {
    hunt h = {.search = search, .accept = accept, .state = state};
    try_each(&h, search->first);
    for (const char *const *variable = search->variables; variable && *variable; variable++)
        try_under(&h, clc_environment(*variable));
    try_each(&h, search->names);
    for (const char *const *root = search->roots; root && *root; root++)
        try_under(&h, *root);
    if (!h.chosen)
        describe_absence(search, &h.reasons);
    clc_text_free(&h.reasons);
    return h.chosen;
}

void *clc_library_find(const clc_library_search *search) {
    return clc_library_choose(search, NULL, NULL);
}

bool clc_library_is_loaded(const char *name) {
    clc_max_align
        room[CLC_PATH_BYTES / sizeof(clc_max_align)]; /* so that the answer needs no memory */
    clc_arena arena = {NULL, (char *)room, sizeof room};
    const bool is_loaded = clc_library_loaded(&arena, name);
    clc_arena_free(&arena);
    return is_loaded;
}

bool clc_library_bind(void *library, const char *title, const clc_symbol *symbols, size_t count,
                      void *table) {
    for (size_t i = 0; i < count; i++) {
        void *address = clc_library_symbol(library, symbols[i].name);
        if (!address) {
            clc_describe_fault(0, "%s lacks the symbol %s; it may be too old", title,
                               symbols[i].name);
            return false;
        }
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return true;
}

void clc_library_bind_optional(void *library, const clc_symbol *symbols, size_t count,
                               void *table) {
    for (size_t i = 0; i < count; i++)
        (void)clc_library_bind(library, "the library", &symbols[i], 1, table);
}
