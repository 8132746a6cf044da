/* Tells one installation of a library from another without loading it, which for a compiler takes
 * longer than all the rest of a cached build. */
#include "os/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_file(clc_text *out, const char *folder, const char *name) {
    char path[PATH_MAX];
    char mark[100];
    struct stat status;
    (void)snprintf(path, sizeof path, "%s%s%s", folder, *folder ? "/" : "", name);
    if (stat(path, &status) != 0)
        return;
    (void)snprintf(mark, sizeof mark, "[%lld %lld.%ld]", (long long)status.st_size,
                   (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    if (!strstr(clc_text_string(out), mark))
        clc_text_add(out, mark);
}

static void add_root(clc_text *out, const char *root, const char *name) {
    static const char *const folders[] = {CLC_LIBRARY_FOLDERS};
    for (size_t i = 0; root && i < CLC_COUNT(folders); i++) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%s/%s", root, folders[i]);
        add_file(out, folder, name);
    }
}

/* The loader's own folders: run paths, $LD_LIBRARY_PATH and the defaults. */
static Dl_serinfo *loader_folders(void) {
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *folders =
        self && dlinfo(self, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    if (folders && (dlinfo(self, RTLD_DI_SERINFOSIZE, folders) != 0 ||
                    dlinfo(self, RTLD_DI_SERINFO, folders) != 0))
        folders->dls_cnt = 0;
    return folders;
}

/* The loader's index holds each library's path as a plain string. */
static void add_indexed(clc_text *out, const clc_text *index, const char *name) {
    const char *end = index->data + index->length;
    for (const char *at = index->data;
         (at = memmem(at, (size_t)(end - at), name, strlen(name) + 1)) != NULL; at++) {
        const char *path = at;
        while (path > index->data && path[-1])
            path--;
        if (*path == '/')
            add_file(out, "", path);
    }
}

static int add_loaded(struct dl_phdr_info *library, size_t size, void *state) {
    (void)size;
    const void *const *pair = state;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (slash && clc_starts_with(slash + 1, pair[1]))
        add_file((clc_text *)pair[0], "", library->dlpi_name);
    return 0;
}

void clc_take_fingerprint(const clc_library_search *search, clc_text *out) {
    clc_text index = {0};
    const bool has_index = !clc_file_read("/etc/ld.so.cache", 64 << 20, &index);
    Dl_serinfo *folders = loader_folders();
    out->failed |= !folders;
    for (const char *const *name = search->names; *name; name++) {
        for (const char *const *variable = search->variables; variable && *variable; variable++)
            add_root(out, clc_environment(*variable), *name);
        const Dl_serpath *paths = folders ? folders->dls_serpath : NULL;
        for (unsigned i = 0; paths && i < folders->dls_cnt; i++)
            add_file(out, paths[i].dls_name, *name);
        if (has_index)
            add_indexed(out, &index, *name);
        for (const char *const *root = search->roots; root && *root; root++)
            add_root(out, *root, *name);
    }
    /* A copy that the program has loaded from elsewhere wins over all of those. */
    for (const char *const *name = search->names; *name; name++)
        dl_iterate_phdr(add_loaded, (const void *[]){out, *name});
    for (const char *const *variable = search->variables; variable && *variable; variable++)
        clc_text_format(out, "%s\n", clc_environment(*variable) ? clc_environment(*variable) : "");
    free(folders);
    clc_text_free(&index);
}
