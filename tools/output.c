/* Writing to the user's files and terminal. */
#include "command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

bool is_terminal(FILE *stream) {
    return _isatty(_fileno(stream));
}

static unsigned long process_id(void) {
    return GetCurrentProcessId();
}

static bool is_replaceable(const char *path) {
    struct _stat64 status;
    return _stat64(path, &status) != 0 || (status.st_mode & _S_IFMT) == _S_IFREG;
}

static bool move_over(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

/* There stat gives every file the same number. */
bool is_same_file(const char *a, const char *b) {
    char first[MAX_PATH];
    char second[MAX_PATH];
    return _fullpath(first, a, MAX_PATH) && _fullpath(second, b, MAX_PATH) &&
           !_stricmp(first, second);
}
#else
#include <unistd.h>

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

static unsigned long process_id(void) {
    return (unsigned long)getpid();
}

/* A link or a device is written through. */
static bool is_replaceable(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 || S_ISREG(status.st_mode);
}

static bool move_over(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
#endif

bool write_file(const char *path, const void *data, size_t bytes) {
    const bool replace = is_replaceable(path);
    const size_t room = strlen(path) + sizeof ".18446744073709551615.tmp";
    char *temporary = malloc(room);
    if (!temporary)
        return false;
    snprintf(temporary, room, "%s.%lu.tmp", path, process_id());
    FILE *file = fopen(replace ? temporary : path, "wb");
    bool written = file && fwrite(data, 1, bytes, file) == bytes;
    written = file && fclose(file) == 0 && written && (!replace || move_over(temporary, path));
    if (!written)
        fprintf(stderr, "clcuda: cannot write '%s': %s\n", path, strerror(errno));
    if (!written && replace)
        remove(temporary);
    free(temporary);
    return written;
}
