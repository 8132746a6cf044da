#include "os/linux/installed.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_INDEX_BYTES = 64 << 20 };

static clcuda_status add_under(clc_arena *arena, const char *root, const char *name,
                               clc_strings *paths) {
    static const char *const folders[] = {CLC_LIBRARY_FOLDERS};
    for (size_t i = 0; root && i < CLC_COUNT(folders); i++)
        CLC_TRY(clc_strings_add(arena, paths,
                                clc_arena_format(arena, "%s/%s/%s", root, folders[i], name)));
    return CLCUDA_OK;
}

/* The loader's own folders: run paths, $LD_LIBRARY_PATH and the defaults. */
static Dl_serinfo *loader_folders(clc_arena *arena) {
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *folders = self && dlinfo(self, RTLD_DI_SERINFOSIZE, &size) == 0
                              ? clc_arena_alloc(arena, size.dls_size)
                              : NULL;
    if (folders && (dlinfo(self, RTLD_DI_SERINFOSIZE, folders) != 0 ||
                    dlinfo(self, RTLD_DI_SERINFO, folders) != 0))
        folders->dls_cnt = 0;
    return folders;
}

/* The loader's index holds each library's path as a plain string. */
static clcuda_status add_indexed(clc_arena *arena, const clc_text *index, const char *name,
                                 clc_strings *paths) {
    const char *start = clc_text_string(index);
    const char *end = start + index->length;
    for (const char *at = start;
         (at = memmem(at, (size_t)(end - at), name, strlen(name) + 1)) != NULL; at++) {
        const char *path = at;
        while (path > start && path[-1])
            path--;
        if (*path == '/')
            CLC_TRY(clc_strings_add(arena, paths, clc_arena_string(arena, path)));
    }
    return CLCUDA_OK;
}

static clcuda_status add_candidates(clc_arena *arena, const clc_library_search *search,
                                    const clc_text *index, clc_strings *paths) {
    const Dl_serinfo *folders = loader_folders(arena);
    if (!folders)
        return CLC_NO_MEMORY();
    const Dl_serpath *places = folders->dls_serpath;
    for (const char *const *path = search->first; path && *path; path++)
        CLC_TRY(clc_strings_add(arena, paths, *path));
    /* A cached build waits for this, and most of the usual roots are absent. */
    clc_strings roots = {0};
    for (const char *const *root = search->roots; root && *root; root++)
        if (access(*root, F_OK) == 0)
            CLC_TRY(clc_strings_add(arena, &roots, *root));
    for (const char *const *name = search->names; *name; name++) {
        for (const char *const *variable = search->variables; variable && *variable; variable++)
            CLC_TRY(add_under(arena, clc_environment(*variable), *name, paths));
        for (unsigned i = 0; i < folders->dls_cnt; i++)
            CLC_TRY(clc_strings_add(arena, paths, clc_path_join(arena, places[i].dls_name, *name)));
        CLC_TRY(add_indexed(arena, index, *name, paths));
        for (size_t i = 0; i < roots.count; i++)
            CLC_TRY(add_under(arena, roots.items[i], *name, paths));
    }
    return CLCUDA_OK;
}

clcuda_status clc_list_candidates(clc_arena *arena, const clc_library_search *search,
                                  clc_strings *paths) {
    clc_text index = {0};
    (void)clc_file_read("/etc/ld.so.cache", MAX_INDEX_BYTES, &index); /* there need be none */
    const clcuda_status status =
        index.failed ? CLC_NO_MEMORY() : add_candidates(arena, search, &index, paths);
    clc_text_free(&index);
    return status;
}

/* An .icd file's first line names its library. */
static clcuda_status add_named_in(clc_arena *arena, const char *file, clc_strings *libraries) {
    clc_text text = {0};
    clcuda_status status = CLCUDA_OK;
    if (!clc_file_read(file, PATH_MAX, &text) && text.length)
        status = clc_strings_add(arena, libraries,
                                 clc_arena_copy(arena, text.data, strcspn(text.data, "\r\n")));
    clc_text_free(&text);
    return status;
}

static bool is_icd_file(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".icd") == 0;
}

/* As in ocl-icd, $OCL_ICD_VENDORS is a folder, an .icd file or a library. */
static clcuda_status add_vendors(clc_arena *arena, clc_strings *libraries) {
    const char *folder = clc_environment("OPENCL_VENDOR_PATH");
    const char *vendors = clc_environment("OCL_ICD_VENDORS");
    folder = folder ? folder : "/etc/OpenCL/vendors";
    if (vendors && is_icd_file(vendors)) {
        const char *file =
            clc_file_exists(vendors) ? vendors : clc_path_join(arena, folder, vendors);
        return file ? add_named_in(arena, file, libraries) : CLC_NO_MEMORY();
    }
    if (vendors && clc_file_exists(vendors))
        return clc_strings_add(arena, libraries, vendors);
    const char *pattern = clc_path_join(arena, vendors ? vendors : folder, "*.icd");
    if (!pattern)
        return CLC_NO_MEMORY();
    glob_t files = {0};
    clcuda_status status = CLCUDA_OK;
    if (glob(pattern, 0, NULL, &files) == 0)
        for (size_t i = 0; !status && i < files.gl_pathc; i++)
            status = add_named_in(arena, files.gl_pathv[i], libraries);
    globfree(&files);
    return status;
}

clcuda_status clc_list_opencl_drivers(clc_arena *arena, clc_strings *libraries) {
    for (const char *list = clc_environment("OCL_ICD_FILENAMES"); list && *list;) {
        const size_t length = strcspn(list, ":");
        if (length)
            CLC_TRY(clc_strings_add(arena, libraries, clc_arena_copy(arena, list, length)));
        list += length + (list[length] == ':');
    }
    return add_vendors(arena, libraries);
}

#define CXX_LIBRARY "libstdc++.so.6"

static clcuda_status list_drivers_cxx_libraries(clc_arena *arena, clc_strings *paths) {
    static const char *const variables[] = {CLC_ROCM_VARIABLES};
    for (size_t i = 0; i < CLC_COUNT(variables); i++)
        CLC_TRY(add_under(arena, clc_environment(variables[i]), CXX_LIBRARY, paths));
    clc_strings drivers = {0};
    CLC_TRY(clc_list_opencl_drivers(arena, &drivers));
    for (size_t i = 0; i < drivers.count; i++) {
        const char *folder = clc_path_folder(arena, drivers.items[i]);
        if (!folder || !*folder)
            continue;
        CLC_TRY(clc_strings_add(arena, paths, clc_path_join(arena, folder, CXX_LIBRARY)));
        CLC_TRY(clc_strings_add(arena, paths, clc_path_join(arena, folder, "../" CXX_LIBRARY)));
    }
    return CLCUDA_OK;
}

/* The link leads to a file such as libstdc++.so.6.0.33. */
static unsigned long release_of(const char *path) {
    static const char stem[] = "/" CXX_LIBRARY ".0.";
    char file[PATH_MAX];
    const char *at = realpath(path, file) ? strstr(file, stem) : NULL;
    return at ? strtoul(at + strlen(stem), NULL, 10) : 0;
}

/* Replaces `*path` with the first of the newest, if that is newer than `*release`. */
static void find_newer(const clc_strings *paths, unsigned long *release, const char **path) {
    for (size_t i = 0; i < paths->count; i++) {
        const unsigned long found = release_of(paths->items[i]);
        if (found > *release) {
            *release = found;
            *path = paths->items[i];
        }
    }
}

void clc_load_newest_cxx_library(void) {
    const clc_library_search on_path = {.names = (const char *const[]){CXX_LIBRARY, NULL}};
    clc_arena arena = {0};
    clc_strings brought = {0};
    clc_strings system = {0};
    unsigned long release = 0;
    const char *theirs = NULL;
    if (!list_drivers_cxx_libraries(&arena, &brought))
        find_newer(&brought, &release, &theirs);
    if (theirs && !clc_library_loaded(&arena, CXX_LIBRARY) &&
        !clc_list_candidates(&arena, &on_path, &system)) {
        unsigned long systems_release = 0;
        const char *systems = NULL;
        find_newer(&system, &systems_release, &systems);
        if (release > systems_release)
            (void)dlopen(theirs, RTLD_NOW | RTLD_LOCAL);
    }
    clc_arena_free(&arena);
}
