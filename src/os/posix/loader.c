#include "os/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void *clc_library_open(const char *path, bool isolated, clc_text *reasons) {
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
    return dlmopen(space, path, RTLD_NOW | RTLD_LOCAL);
}

void *clc_library_symbol(void *library, const char *symbol) {
    return dlsym(library, symbol);
}

const char *clc_library_path(clc_arena *arena, void *library, const char *symbol) {
    Dl_info info;
    char path[PATH_MAX];
    const void *address = dlsym(library, symbol);
    if (!address || !dladdr(address, &info) || !info.dli_fname || !realpath(info.dli_fname, path))
        return NULL;
    return clc_arena_string(arena, path);
}
