/* Finding drivers, over the loader that each system's folder provides. */
#include "os/library.h"

#include <string.h>

/* Tries every name under `root`, or on the system's path if that is NULL. A file that exists and
 * does not load is worth more to the user than "not found", so its reason is kept. */
static void *load_under(const clc_library_search *search, const char *root, clc_text *reasons) {
    static const char *const folders[] = {CLC_LIBRARY_FOLDERS};
    for (const char *const *name = search->names; *name; name++) {
        for (size_t i = 0; i < (root ? CLC_COUNT(folders) : 1); i++) {
            char joined[CLC_PATH_BYTES];
            if (root)
                (void)snprintf(joined, sizeof joined, "%s/%s/%s", root, folders[i], *name);
            void *library = clc_library_open(root ? joined : *name, search->isolated, reasons);
            if (library)
                return library;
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

void *clc_library_beside(void *library, const char *symbol, const char *const *names) {
    clc_arena arena = {0};
    const char *path = clc_library_path(&arena, library, symbol);
    const char *folders[] = {path ? clc_path_folder(&arena, path) : NULL, ""};
    void *found = NULL;
    for (size_t i = 0; i < CLC_COUNT(folders); i++) {
        for (const char *const *name = names; folders[i] && !found && *name; name++) {
            const char *joined = clc_path_join(&arena, folders[i], *name);
            found = joined ? clc_library_open_like(library, joined) : NULL;
        }
    }
    clc_arena_free(&arena);
    if (!found)
        clc_describe_fault(0, "%s was not found", *names);
    return found;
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

void clc_library_fingerprint(const clc_library_search *search, clc_fingerprint *once,
                             clc_text *out) {
    clc_lock(&once->lock);
    if (!once->text.data)
        clc_take_fingerprint(search, &once->text);
    clc_text_add(out, clc_text_string(&once->text));
    out->failed |= once->text.failed;
    clc_unlock(&once->lock);
}
