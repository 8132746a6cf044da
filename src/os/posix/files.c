#include "os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#ifndef F_OFD_SETLK
#define F_OFD_SETLK 90 /* the kernel had it long before the SDK's headers did */
#endif
#endif

FILE *clc_file_open(const char *path, bool to_write) {
    return fopen(path, to_write ? "wbe" : "rbe");
}

bool clc_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

void clc_suggest_environment(const char *name, const char *value) {
    setenv(name, value, 0);
}

const char *clc_user_cache_folder(clc_arena *arena) {
    const char *xdg = clc_environment("XDG_CACHE_HOME");
    const char *home = clc_environment("HOME");
    if (xdg && *xdg == '/')
        return xdg;
    return home ? clc_path_join(arena, home, ".cache") : NULL;
}

static void make_folders(const char *path) {
    char partial[PATH_MAX];
    if (snprintf(partial, sizeof partial, "%s/", path) >= (int)sizeof partial)
        return;
    for (char *slash = partial; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        (void)mkdir(partial, S_IRWXU);
        *slash = '/';
    }
}

bool clc_folder_is_private(const char *path, bool create) {
    struct stat status;
    if (create && stat(path, &status) != 0)
        make_folders(path);
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

clcuda_status clc_folder_list(clc_arena *arena, const char *folder,
                              bool (*wanted)(const char *name), clc_folder_listing *listing) {
    DIR *directory = opendir(folder);
    if (!directory)
        return errno == ENOENT || errno == ENOTDIR
                   ? CLCUDA_OK
                   : CLC_FAIL(CLCUDA_ERROR_FILE, "cannot list '%s': %s", folder, strerror(errno));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    clcuda_status listed = CLCUDA_OK;
    for (const struct dirent *e; !listed && (e = readdir(directory)) != NULL;) {
        if (!wanted(e->d_name))
            continue;
        const char *path = clc_path_join(arena, folder, e->d_name);
        struct stat status = {0};
        if (path && (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)))
            continue;
        const double age = (double)(now.tv_sec - status.st_mtim.tv_sec) +
                           (double)(now.tv_nsec - status.st_mtim.tv_nsec) * 1e-9;
        listed = clc_listing_add(arena, listing,
                                 (clc_folder_entry){path, (uint64_t)status.st_size, age});
    }
    closedir(directory);
    return listed;
}

bool clc_file_replace(const char *path, const void *data, size_t bytes) {
    /* Writing past the process's limit on file size would kill it. */
    struct rlimit limit;
    char temporary[PATH_MAX];
    if ((getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) ||
        snprintf(temporary, sizeof temporary, "%s.XXXXXX", path) >= (int)sizeof temporary)
        return false;
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return false;
    const bool written = write(file, data, bytes) == (ssize_t)bytes;
    const bool replaced = close(file) == 0 && written && rename(temporary, path) == 0;
    if (!replaced)
        unlink(temporary);
    return replaced;
}

void clc_file_touch(const char *path) {
    (void)utimensat(AT_FDCWD, path, NULL, 0);
}

clcuda_status clc_file_remove(const char *path) {
    if (unlink(path) == 0 || errno == ENOENT)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_FILE, "cannot remove '%s': %s", path, strerror(errno));
}

clc_lock_file clc_lock_file_open(const char *path) {
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
}

/* A key is a byte of the file, which may lie past its end. */
bool clc_lock_file_try(clc_lock_file file, uint64_t key, bool is_shared) {
    const struct flock byte = {
        .l_type = is_shared ? F_RDLCK : F_WRLCK, .l_start = (off_t)(key % INT32_MAX), .l_len = 1};
    return fcntl((int)file, F_OFD_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Closing alone would leave the locks to a child that was forked meanwhile. */
void clc_lock_file_close(clc_lock_file file) {
    if (file == CLC_NO_LOCK_FILE)
        return;
    (void)fcntl((int)file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    close((int)file);
}
