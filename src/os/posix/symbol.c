#include "os/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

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
