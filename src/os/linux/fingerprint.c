/* Tells one installation of a library from another without loading it, which for a compiler takes
 * longer than all the rest of a cached build. */
#include "os/linux/installed.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static void add_file(clc_text *out, const char *path) {
    char mark[100];
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    (void)snprintf(mark, sizeof mark, "[%lld %lld.%ld]", (long long)status.st_size,
                   (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    if (!strstr(clc_text_string(out), mark))
        clc_text_add(out, mark);
}

void clc_take_fingerprint(const clc_library_search *search, clc_text *out) {
    clc_arena arena = {0};
    clc_strings paths = {0};
    out->failed |= clc_list_candidates(&arena, search, &paths) != CLCUDA_OK;
    for (size_t i = 0; i < paths.count; i++)
        add_file(out, paths.items[i]);
    /* A copy that the program has loaded from elsewhere is what the loader gives for that name. A
     * pattern is looked up in memory, where a plain name would have the loader search its folders.
     */
    for (const char *const *name = search->names; *name; name++) {
        char pattern[NAME_MAX];
        (void)snprintf(pattern, sizeof pattern, "%s*", *name);
        add_file(out, clc_library_loaded(&arena, pattern));
    }
    for (const char *const *variable = search->variables; variable && *variable; variable++)
        clc_text_format(out, "%s\n", clc_environment(*variable) ? clc_environment(*variable) : "");
    clc_arena_free(&arena);
}
