/* The part of library.h that OpenCL needs. The rest serves CUDA and HIP, which macOS lacks. */
#include "os/library.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <mach-o/dyld.h>
#include <string.h>

/* Each library's symbols are bound to the library that defines them, so none needs isolating. */
void *clc_library_open(const char *path, bool isolated, clc_text *reasons) {
    (void)isolated;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *reason = library ? NULL : dlerror();
    if (library)
        clc_watch_for_fork();
    else if (reason && reasons && path[0] == '/') /* the system's libraries are no files */
        clc_text_format(reasons, "; %s", reason);
    return library;
}

const char *clc_library_loaded(clc_arena *arena, const char *name) {
    for (uint32_t i = 0; i < _dyld_image_count(); i++) {
        const char *path = _dyld_get_image_name(i); /* NULL if it has just been unloaded */
        const char *slash = path ? strrchr(path, '/') : NULL;
        if (slash && fnmatch(name, slash + 1, 0) == 0)
            return clc_arena_string(arena, path);
    }
    return NULL;
}

/* Apple's OpenCL has no list of drivers, and each package of Khronos' loader has its own. */
clcuda_status clc_list_opencl_drivers(clc_arena *arena, clc_strings *libraries) {
    (void)arena;
    (void)libraries;
    return CLCUDA_OK;
}
