/* windows.h, and paths as it takes them. */
#ifndef CLC_WIDE_H
#define CLC_WIDE_H

#include "os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef struct clc_wide_path {
    wchar_t text[CLC_PATH_BYTES];
} clc_wide_path;

/* What is not UTF-8 is in the system's code page, as argv and getenv are. "" if it is too long. */
const wchar_t *clc_widen(const char *path, clc_wide_path *wide);
char *clc_narrow(clc_arena *arena, const wchar_t *text); /* to UTF-8; NULL: out of memory */

#endif
