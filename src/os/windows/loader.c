#include "os/library.h"
#include "os/windows/wide.h"

#include <string.h>

/* A bare name is looked for as Windows does, but never in the working folder. */
static const wchar_t *locate(const char *path, clc_wide_path *found) {
    clc_wide_path name;
    clc_widen(path, &name);
    if (strpbrk(path, "/\\"))
        return GetFullPathNameW(name.text, CLC_PATH_BYTES, found->text, NULL) - 1 <
                           CLC_PATH_BYTES - 1 &&
                       clc_file_exists(path)
                   ? found->text
                   : NULL;
    HMODULE loaded = GetModuleHandleW(name.text);
    if (loaded)
        return GetModuleFileNameW(loaded, found->text, CLC_PATH_BYTES) ? found->text : NULL;
    clc_wide_path program;
    clc_wide_path system;
    wchar_t *end = GetModuleFileNameW(NULL, program.text, CLC_PATH_BYTES)
                       ? wcsrchr(program.text, L'\\')
                       : NULL;
    if (end)
        *end = L'\0';
    const wchar_t *places[] = {
        end ? program.text : NULL,
        GetSystemDirectoryW(system.text, CLC_PATH_BYTES) ? system.text : NULL, _wgetenv(L"PATH")};
    for (size_t i = 0; i < CLC_COUNT(places); i++)
        if (places[i] &&
            SearchPathW(places[i], name.text, NULL, CLC_PATH_BYTES, found->text, NULL) - 1 <
                CLC_PATH_BYTES - 1)
            return found->text;
    return NULL;
}

/* Every DLL has names of its own, so none needs isolating. */
void *clc_library_open(const char *path, bool isolated, clc_text *reasons) {
    (void)isolated;
    clc_wide_path found;
    if (!locate(path, &found))
        return NULL;
    DWORD mode = 0; /* no dialog about a missing dependency */
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    HMODULE library = LoadLibraryExW(found.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library && reasons)
        clc_text_format(reasons, "; %s: Windows error %lu", path, GetLastError());
    SetThreadErrorMode(mode, NULL);
    return library;
}

void *clc_library_open_like(void *library, const char *path) {
    (void)library;
    return clc_library_open(path, false, NULL);
}

void *clc_library_symbol(void *library, const char *symbol) {
    return __extension__(void *) GetProcAddress(library, symbol);
}

const char *clc_library_path(clc_arena *arena, void *library, const char *symbol) {
    (void)symbol;
    clc_wide_path path;
    return GetModuleFileNameW(library, path.text, CLC_PATH_BYTES) ? clc_narrow(arena, path.text)
                                                                  : NULL;
}

static void add_file(clc_text *out, const char *path) {
    clc_wide_path found;
    WIN32_FILE_ATTRIBUTE_DATA file;
    if (locate(path, &found) && GetFileAttributesExW(found.text, GetFileExInfoStandard, &file))
        clc_text_format(out, "[%lu %lu.%lu]", file.nFileSizeLow,
                        file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime);
}

void clc_take_fingerprint(const clc_library_search *search, clc_text *out) {
    static const char *const folders[] = {CLC_LIBRARY_FOLDERS};
    clc_text_add(out, "\n");
    for (const char *const *name = search->names; *name; name++) {
        for (const char *const *variable = search->variables; variable && *variable; variable++) {
            const char *root = clc_environment(*variable);
            for (size_t i = 0; root && i < CLC_COUNT(folders); i++) {
                char path[CLC_PATH_BYTES];
                (void)snprintf(path, sizeof path, "%s/%s/%s", root, folders[i], *name);
                add_file(out, path);
            }
        }
        add_file(out, *name);
    }
}
