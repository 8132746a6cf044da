#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static clcuda_status unreadable(const char *path, int code) {
    return CLC_FAIL_NATIVE(CLCUDA_ERROR_FILE, code, "cannot read '%s': %s", path, strerror(code));
}

clcuda_status clc_file_read(const char *path, size_t limit, clc_text *contents) {
    FILE *file = clc_file_open(path, false);
    if (!file)
        return unreadable(path, errno);
    char chunk[16384];
    size_t got = 0;
    do {
        got = fread(chunk, 1, sizeof chunk, file);
        clc_text_append(contents, chunk, got);
    } while (got == sizeof chunk && contents->length <= limit && !contents->failed);
    const int code = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (code)
        return unreadable(path, code);
    if (contents->length > limit)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "'%s' is longer than the limit of %zu bytes", path,
                        limit);
    return contents->failed ? CLC_NO_MEMORY() : CLCUDA_OK;
}

static bool is_separator(char c) {
    return c == '/' || (CLC_HAS_DOS_PATHS && c == '\\');
}

char *clc_path_join(clc_arena *arena, const char *folder, const char *name) {
    const bool is_absolute =
        is_separator(name[0]) || (CLC_HAS_DOS_PATHS && name[0] && name[1] == ':');
    char *path = is_absolute || !folder[0] ? clc_arena_string(arena, name)
                                           : clc_arena_format(arena, "%s/%s", folder, name);
    if (!path)
        return NULL;
    for (char *c = path; *c; c++)
        if (is_separator(*c))
            *c = '/';
    char *out = path;
    for (const char *in = path; *in; in++) {
        const bool at_part = out == path || out[-1] == '/';
        if (at_part && in[0] == '.' && in[1] == '/')
            in += strspn(in + 1, "/");
        else if (*in != '/' || out <= path + CLC_HAS_DOS_PATHS || out[-1] != '/') /* //host/share */
            *out++ = *in;
    }
    *out = '\0';
    return path;
}

char *clc_path_folder(clc_arena *arena, const char *path) {
    const char *slash = NULL;
    for (const char *c = path; *c; c++)
        slash = is_separator(*c) ? c : slash;
    return clc_arena_copy(arena, path, !slash ? 0 : slash == path ? 1 : (size_t)(slash - path));
}

const char *clc_environment(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool clc_switched_off(const char *name) {
    static const char *const words[] = {"off", "0", "no", "false"};
    const char *value = clc_environment(name);
    for (size_t i = 0; value && i < CLC_COUNT(words); i++)
        if (clc_equal_ignoring_case(value, words[i]))
            return true;
    return false;
}
