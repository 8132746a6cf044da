#include "system.h"

#include <check.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utime.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

pid_t start_scenario(const char *name) {
    char program[MAX_PATH];
    ck_assert_uint_gt(GetModuleFileNameA(NULL, program, sizeof program), 0);
    const intptr_t child = _spawnl(_P_NOWAIT, program, "unit_tests", "--scenario", name, NULL);
    ck_assert_msg(child != -1, "cannot start %s: Windows error %lu", program, GetLastError());
    return child;
}

int finish_scenario(pid_t child) {
    int status = 0;
    ck_assert_int_eq(_cwait(&status, child, 0), child);
    return status;
}

void *driver_symbol(const char *library, const char *symbol) {
    const char *name = strstr(library, "OpenCL") ? "OpenCL.dll"
                       : strstr(library, "cuda") ? "nvcuda.dll"
                                                 : library;
    return __extension__(void *) GetProcAddress(LoadLibraryA(name), symbol);
}

bool is_wine(void) {
    return driver_symbol("ntdll.dll", "wine_get_version");
}

/* With the separator that the library's messages have. */
const char *temporary_folder(void) {
    static char folder[MAX_PATH + 1];
    folder[GetTempPathA(sizeof folder, folder) - 1] = '\0';
    for (char *separator = folder; (separator = strchr(separator, '\\')) != NULL;)
        *separator = '/';
    return folder;
}

void set_file_time(const char *path, time_t seconds) {
    ck_assert_int_eq(_utime64(path, &(struct __utimbuf64){seconds, seconds}), 0);
}

void link_file(const char *target, const char *path) {
    ck_assert(CreateHardLinkA(path, target, NULL));
}
