#include "posix.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static const wchar_t *widen(const char *text, wchar_t wide[static MAX_PATH]) {
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, MAX_PATH) ? wide : L"";
}

FILE *utf8_fopen(const char *path, const char *mode) {
    wchar_t wide_path[MAX_PATH];
    wchar_t wide_mode[MAX_PATH];
    return _wfopen(widen(path, wide_path), widen(mode, wide_mode));
}

int utf8_mkdir(const char *path) {
    wchar_t wide[MAX_PATH];
    return _wmkdir(widen(path, wide));
}

int setenv(const char *name, const char *value, int overwrite) {
    return overwrite || !getenv(name) ? _putenv_s(name, value) : 0;
}

int unsetenv(const char *name) {
    return _putenv_s(name, "");
}

void *memmem(const void *data, size_t bytes, const void *part, size_t part_bytes) {
    for (size_t at = 0; at + part_bytes <= bytes; at++)
        if (memcmp((const char *)data + at, part, part_bytes) == 0)
            return (char *)data + at;
    return NULL;
}

char *stpcpy(char *to, const char *from) {
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *mkdtemp(char *pattern) {
    return _mktemp(pattern) && _mkdir(pattern) == 0 ? pattern : NULL;
}

double exp10(double x) {
    return pow(10, x);
}

/* POSIX's generator, so that the tests draw the same numbers as on Linux. */
double erand48(unsigned short state[3]) {
    uint64_t bits = 0;
    memcpy(&bits, state, 3 * sizeof *state);
    bits = (bits * UINT64_C(0x5deece66d) + 11) & ((UINT64_C(1) << 48) - 1);
    memcpy(state, &bits, 3 * sizeof *state);
    return ldexp((double)bits, -48);
}
