/* What only the compilers of CUDA and HIP need of library.h. */
#include "os/library.h"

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

void clc_library_fingerprint(const clc_library_search *search, clc_fingerprint *once,
                             clc_text *out) {
    clc_lock(&once->lock);
    if (!once->text.data)
        clc_take_fingerprint(search, &once->text);
    clc_text_add(out, clc_text_string(&once->text));
    out->failed |= once->text.failed;
    clc_unlock(&once->lock);
}
