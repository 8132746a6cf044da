#include "os/folder.h"
#include "os/windows/wide.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const wchar_t *clc_widen(const char *path, clc_wide_path *wide) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, CLC_PATH_BYTES) &&
        !MultiByteToWideChar(CP_ACP, 0, path, -1, wide->text, CLC_PATH_BYTES))
        *wide->text = L'\0';
    return wide->text;
}

char *clc_narrow(clc_arena *arena, const wchar_t *text) {
    const int bytes = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = clc_arena_alloc(arena, (size_t)bytes + 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, bytes, NULL, NULL);
    return narrow;
}

#define WIDE(path) clc_widen(path, &(clc_wide_path){{0}})

static bool exists_as(const char *path, DWORD kind) {
    const DWORD attributes = GetFileAttributesW(WIDE(path));
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == kind;
}

FILE *clc_file_open(const char *path, bool to_write) {
    FILE *file = _wfopen(WIDE(path), to_write ? L"wbN" : L"rbN");
    if (!file && exists_as(path, FILE_ATTRIBUTE_DIRECTORY))
        errno = EISDIR; /* the C library says that permission is denied */
    return file;
}

bool clc_file_exists(const char *path) {
    return exists_as(path, 0);
}

void clc_suggest_environment(const char *name, const char *value) {
    if (!getenv(name))
        _putenv_s(name, value);
}

const char *clc_user_cache_folder(clc_arena *arena) {
    const wchar_t *folder = _wgetenv(L"LOCALAPPDATA");
    return folder && *folder ? clc_narrow(arena, folder) : NULL;
}

/* Access lists are not read. The default folder is in the user's profile, which is private. */
bool clc_folder_is_private(const char *path, bool create) {
    clc_wide_path partial;
    clc_widen(path, &partial);
    for (wchar_t *c = partial.text; create && *c; c++) {
        const wchar_t next = c[1];
        if (next && next != L'/' && next != L'\\')
            continue;
        c[1] = L'\0';
        CreateDirectoryW(partial.text, NULL);
        c[1] = next;
    }
    return exists_as(path, FILE_ATTRIBUTE_DIRECTORY);
}

static double seconds_of(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

static bool is_gone(DWORD code) {
    return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_DIRECTORY;
}

clcuda_status clc_folder_list(clc_arena *arena, const char *folder,
                              bool (*wanted)(const char *name), clc_folder_listing *listing) {
    const char *pattern = clc_path_join(arena, folder, "*");
    if (!pattern)
        return CLC_NO_MEMORY();
    WIN32_FIND_DATAW file;
    HANDLE search = FindFirstFileW(WIDE(pattern), &file);
    const DWORD code = GetLastError();
    if (search == INVALID_HANDLE_VALUE) /* NOLINT(performance-no-int-to-ptr) */
        return is_gone(code) ? CLCUDA_OK
                             : CLC_FAIL(CLCUDA_ERROR_FILE, "cannot list '%s': Windows error %lu",
                                        folder, code);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    clcuda_status status = CLCUDA_OK;
    do {
        const char *name = clc_narrow(arena, file.cFileName);
        if (!name)
            status = CLC_NO_MEMORY();
        else if (wanted(name) && !(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
            status = clc_listing_add(
                arena, listing,
                (clc_folder_entry){clc_path_join(arena, folder, name),
                                   (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
                                   seconds_of(now) - seconds_of(file.ftLastWriteTime)});
    } while (!status && FindNextFileW(search, &file));
    FindClose(search);
    return status;
}

bool clc_file_replace(const char *path, const void *data, size_t bytes) {
    char temporary[CLC_PATH_BYTES];
    FILE *file = snprintf(temporary, sizeof temporary, "%s.%lx-%lx", path, GetCurrentProcessId(),
                          GetCurrentThreadId()) < CLC_PATH_BYTES
                     ? clc_file_open(temporary, true)
                     : NULL;
    if (!file)
        return false;
    const bool written = fwrite(data, 1, bytes, file) == bytes;
    const bool replaced = fclose(file) == 0 && written &&
                          MoveFileExW(WIDE(temporary), WIDE(path), MOVEFILE_REPLACE_EXISTING);
    if (!replaced)
        DeleteFileW(WIDE(temporary));
    return replaced;
}

void clc_file_touch(const char *path) {
    HANDLE file = CreateFileW(WIDE(path), FILE_WRITE_ATTRIBUTES,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) /* NOLINT(performance-no-int-to-ptr) */
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

clcuda_status clc_file_remove(const char *path) {
    if (DeleteFileW(WIDE(path)) || is_gone(GetLastError()))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_FILE, "cannot remove '%s': Windows error %lu", path,
                    GetLastError());
}

/* NOLINTBEGIN(performance-no-int-to-ptr): a lock file is a HANDLE */

clc_lock_file clc_lock_file_open(const char *path) {
    return (clc_lock_file)CreateFileW(WIDE(path), GENERIC_READ | GENERIC_WRITE,
                                      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                      OPEN_ALWAYS, 0, NULL);
}

bool clc_lock_file_try(clc_lock_file file, uint64_t key, bool is_shared) {
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (is_shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK);
    OVERLAPPED byte = {.Offset = (DWORD)key};
    return LockFileEx((HANDLE)file, flags, 0, 1, 0, &byte) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

void clc_lock_file_close(clc_lock_file file) {
    if (file != CLC_NO_LOCK_FILE)
        CloseHandle((HANDLE)file);
}

/* NOLINTEND(performance-no-int-to-ptr) */
