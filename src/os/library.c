#include "os/os.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *load(const char *path, bool isolated) {
    void *library = isolated ? dlmopen(LM_ID_NEWLM, path, RTLD_NOW | RTLD_LOCAL)
                             : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library)
        clc_watch_for_fork();
    return library;
}

/* Tries every name under `root`, or on the system's path if that is NULL. A file that exists and
 * does not load is worth more to the user than "not found", so its reason is kept. */
static void *load_under(const clc_library_search *search, const char *root, clc_text *reasons) {
    static const char *const folders[] = {CLC_LIBRARY_FOLDERS};
    for (const char *const *name = search->names; *name; name++) {
        for (size_t i = 0; i < (root ? CLC_COUNT(folders) : 1); i++) {
            char joined[PATH_MAX];
            if (root)
                (void)snprintf(joined, sizeof joined, "%s/%s/%s", root, folders[i], *name);
            const char *path = root ? joined : *name;
            void *library = load(path, search->isolated);
            if (library)
                return library;
            const char *reason = dlerror();
            const bool absent =
                root ? !clc_file_exists(path) : reason && clc_starts_with(reason, path);
            if (reason && !absent)
                clc_text_format(reasons, "; %s", reason);
        }
    }
    return NULL;
}

void *clc_library_find(const clc_library_search *search) {
    clc_text reasons = {0};
    void *library = NULL;
    for (const char *const *variable = search->variables; !library && variable && *variable;
         variable++) {
        const char *root = clc_environment(*variable);
        if (root)
            library = load_under(search, root, &reasons);
    }
    if (!library)
        library = load_under(search, NULL, &reasons);
    for (const char *const *root = search->roots; !library && root && *root; root++)
        library = load_under(search, *root, &reasons);

    if (!library) {
        clc_text tried = {0};
        for (const char *const *name = search->names; *name; name++)
            clc_text_format(&tried, "%s%s", name == search->names ? "" : " or ", *name);
        clc_text_add(&tried, reasons.length ? " could not be loaded" : " was not found");
        if (search->variables)
            clc_text_format(&tried, " (set $%s if it is installed elsewhere)", *search->variables);
        clc_describe_fault(0, "%s%s", clc_text_string(&tried), clc_text_string(&reasons));
        clc_text_free(&tried);
    }
    clc_text_free(&reasons);
    return library;
}

void *clc_library_open(const char *path) {
    return load(path, false);
}

void *clc_library_beside(void *library, const char *symbol, const char *const *names) {
    Lmid_t space = LM_ID_BASE;
    dlinfo(library, RTLD_DI_LMID, &space);
    clc_arena arena = {0};
    const char *path = clc_library_path(&arena, library, symbol);
    const char *folders[] = {path ? clc_path_folder(&arena, path) : NULL, ""};
    void *found = NULL;
    for (size_t i = 0; i < CLC_COUNT(folders); i++) {
        for (const char *const *name = names; folders[i] && !found && *name; name++) {
            const char *joined = clc_path_join(&arena, folders[i], *name);
            found = joined ? dlmopen(space, joined, RTLD_NOW | RTLD_LOCAL) : NULL;
        }
    }
    clc_arena_free(&arena);
    if (!found)
        clc_describe_fault(0, "%s was not found", *names);
    return found;
}

bool clc_library_has(void *library, const char *symbol) {
    return dlsym(library, symbol) != NULL;
}

const char *clc_library_path(clc_arena *arena, void *library, const char *symbol) {
    Dl_info info;
    char path[PATH_MAX];
    const void *address = dlsym(library, symbol);
    if (!address || !dladdr(address, &info) || !info.dli_fname || !realpath(info.dli_fname, path))
        return NULL;
    return clc_arena_string(arena, path);
}

bool clc_library_bind(void *library, const char *title, const clc_symbol *symbols, size_t count,
                      void *table) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address) {
            clc_describe_fault(0, "%s lacks the symbol %s; it may be too old", title,
                               symbols[i].name);
            return false;
        }
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return true;
}
