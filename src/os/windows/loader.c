#include "os/library.h"
#include "os/windows/wide.h"

#include <psapi.h>
#include <string.h>
#include <wchar.h>

enum { MAX_MODULES = 2048 };

static bool has_path(HMODULE module, clc_wide_path *path) {
    return GetModuleFileNameW(module, path->text, CLC_PATH_BYTES) - 1 < CLC_PATH_BYTES - 1;
}

static wchar_t *last_part(wchar_t *path) {
    wchar_t *separator = wcsrchr(path, L'\\');
    return separator ? separator + 1 : path;
}

static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const size_t head = wcscspn(pattern, L"*");
    if (!pattern[head])
        return _wcsicmp(pattern, name) == 0;
    const size_t tail = wcslen(pattern + head + 1);
    const size_t length = wcslen(name);
    return length >= head + tail && _wcsnicmp(pattern, name, head) == 0 &&
           _wcsicmp(pattern + head + 1, name + length - tail) == 0;
}

static bool find_loaded(const wchar_t *pattern, clc_wide_path *found) {
    HMODULE modules[MAX_MODULES];
    DWORD bytes = 0;
    if (!K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes))
        return false;
    for (size_t i = 0; i < MAX_MODULES && i < bytes / sizeof(HMODULE); i++)
        if (has_path(modules[i], found) && matches(pattern, last_part(found->text)))
            return true;
    return false;
}

/* Gives the whole path of the file, with the highest number for a '*' in its name. */
static bool find_file(const wchar_t *path, clc_wide_path *found) {
    if (GetFullPathNameW(path, CLC_PATH_BYTES - MAX_PATH, found->text, NULL) - 1 >=
        CLC_PATH_BYTES - MAX_PATH - 1)
        return false;
    WIN32_FIND_DATAW file;
    HANDLE search = FindFirstFileW(found->text, &file);
    if (search == INVALID_HANDLE_VALUE) /* NOLINT(performance-no-int-to-ptr) */
        return false;
    wchar_t *name = last_part(found->text);
    const size_t head = wcscspn(name, L"*");
    const bool is_numbered = name[head] != L'\0';
    long best = -1;
    do {
        wchar_t *rest = NULL;
        const long number = is_numbered ? wcstol(file.cFileName + head, &rest, 10) : 0;
        if (number > best && (!rest || _wcsicmp(rest, L".dll") == 0) &&
            !(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)) {
            best = number;
            wmemcpy(name, file.cFileName, wcslen(file.cFileName) + 1);
        }
    } while (FindNextFileW(search, &file));
    FindClose(search);
    return best >= 0;
}

/* Semicolons part the folders. */
static bool find_in(const wchar_t *folders, const wchar_t *name, clc_wide_path *found) {
    while (folders && *folders) {
        const size_t length = wcscspn(folders, L";");
        clc_wide_path path;
        if (length && length + wcslen(name) + 2 <= CLC_PATH_BYTES) {
            wmemcpy(path.text, folders, length);
            path.text[length] = L'\\';
            wmemcpy(path.text + length + 1, name, wcslen(name) + 1);
            if (find_file(path.text, found))
                return true;
        }
        folders += length + (folders[length] == L';');
    }
    return false;
}

/* A bare name is looked for as Windows does, but never in the working folder. */
static bool locate(const char *path, clc_wide_path *found) {
    clc_wide_path name;
    clc_widen(path, &name);
    if (strpbrk(path, "/\\"))
        return find_file(name.text, found);
    if (find_loaded(name.text, found))
        return true;
    clc_wide_path folder;
    if (has_path(NULL, &folder)) {
        *last_part(folder.text) = L'\0';
        if (find_in(folder.text, name.text, found))
            return true;
    }
    return (GetSystemDirectoryW(folder.text, CLC_PATH_BYTES) &&
            find_in(folder.text, name.text, found)) ||
           find_in(_wgetenv(L"PATH"), name.text, found);
}

const char *clc_library_loaded(clc_arena *arena, const char *name) {
    clc_wide_path pattern;
    clc_wide_path found;
    return find_loaded(clc_widen(name, &pattern), &found) ? clc_narrow(arena, found.text) : NULL;
}

/* They are in the registry, and nothing here depends on knowing them. */
clcuda_status clc_list_opencl_drivers(clc_arena *arena, clc_strings *libraries) {
    (void)arena;
    (void)libraries;
    return CLCUDA_OK;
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

void clc_library_share_environment(void *library) {
    (void)library; /* there are no private copies here */
}

void *clc_library_open_like(void *library, const char *path) {
    (void)library;
    clc_wide_path found;
    HMODULE loaded = locate(path, &found) ? GetModuleHandleW(last_part(found.text)) : NULL;
    return loaded ? loaded : clc_library_open(path, false, NULL);
}

void *clc_library_symbol(void *library, const char *symbol) {
    const FARPROC function = GetProcAddress(library, symbol);
    void *address = NULL; /* ISO C has no cast from the one to the other */
    memcpy(&address, &function, sizeof address);
    return address;
}

const char *clc_library_path(clc_arena *arena, void *library, const char *symbol) {
    (void)symbol;
    clc_wide_path path;
    return has_path(library, &path) ? clc_narrow(arena, path.text) : NULL;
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
    for (const char *const *path = search->first; path && *path; path++)
        add_file(out, *path);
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
