#include "os/linux/installed.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

void *clc_library_open(const char *path, bool isolated, clc_text *reasons) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, clc_load_newest_cxx_library);
    void *library = isolated ? dlmopen(LM_ID_NEWLM, path, RTLD_NOW | RTLD_LOCAL)
                             : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library) {
        clc_watch_for_fork();
        return library;
    }
    const char *reason = dlerror();
    if (reason && reasons &&
        (strchr(path, '/') ? clc_file_exists(path) : !clc_starts_with(reason, path)))
        clc_text_format(reasons, "; %s", reason);
    return NULL;
}

void *clc_library_open_like(void *library, const char *path) {
    Lmid_t space = LM_ID_BASE;
    dlinfo(library, RTLD_DI_LMID, &space);
    const char *slash = strrchr(path, '/');
    void *loaded =
        slash && clc_file_exists(path) ? dlmopen(space, slash + 1, RTLD_NOW | RTLD_NOLOAD) : NULL;
    return loaded ? loaded : dlmopen(space, path, RTLD_NOW | RTLD_LOCAL);
}

void clc_library_share_environment(void *library) {
    char ***theirs = dlsym(library, "environ");
    if (theirs)
        *theirs = environ;
}

typedef struct {
    clc_arena *arena;
    const char *pattern, *path;
} sought_library;

static int match_loaded(struct dl_phdr_info *library, size_t size, void *state) {
    (void)size;
    sought_library *sought = state;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (slash && fnmatch(sought->pattern, slash + 1, 0) == 0)
        sought->path = clc_arena_string(sought->arena, library->dlpi_name);
    return sought->path != NULL;
}

/* The loader knows a library by its soname too, whatever its file is called. */
const char *clc_library_loaded(clc_arena *arena, const char *name) {
    if (strchr(name, '*')) {
        sought_library sought = {arena, name, NULL};
        dl_iterate_phdr(match_loaded, &sought);
        return sought.path;
    }
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *entry = NULL;
    return library && dlinfo(library, RTLD_DI_LINKMAP, &entry) == 0
               ? clc_arena_string(arena, entry->l_name)
               : NULL;
}
