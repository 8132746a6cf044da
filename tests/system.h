/* What the tests need of the operating system. linux/ and windows/ each have it. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#ifdef _WIN32
enum { ON_WINDOWS = true, ABORTED_STATUS = 3 };
#define NULL_DEVICE "NUL"
#else
#include <signal.h>
enum { ON_WINDOWS = false, ABORTED_STATUS = 128 + SIGABRT };
#define NULL_DEVICE "/dev/null"
#endif

/* Runs this program again as `--scenario name`. Finishing gives its exit status, or 128 and the
 * signal that ended it. */
pid_t start_scenario(const char *name);
int finish_scenario(pid_t child);

/* A symbol of a library, which is loaded if need be. `library` is its name on Linux. */
void *driver_symbol(const char *library, const char *symbol);
bool is_wine(void);
const char *temporary_folder(void);
void set_file_time(const char *path, time_t seconds); /* of its last change, since 1970 */
/* Another name for the file: a symbolic link, or on Windows a hard one. */
void link_file(const char *target, const char *path);

#endif
