#include "system.h"

#include <check.h>
#include <dlfcn.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

pid_t start_scenario(const char *name) {
    char program[4096] = {0};
    ck_assert_int_gt(readlink("/proc/self/exe", program, sizeof program - 1), 0);
    char *emulator = getenv("CLCUDA_TEST_EMULATOR"); /* such as qemu-aarch64 */
    char *words[] = {emulator, program, "--scenario", (char *)name, NULL};
    char **args = emulator ? words : words + 1;
    pid_t child = 0;
    ck_assert_int_eq(posix_spawnp(&child, args[0], NULL, NULL, args, environ), 0);
    return child;
}

int finish_scenario(pid_t child) {
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void *driver_symbol(const char *library, const char *symbol) {
    return dlsym(dlopen(library, RTLD_LAZY), symbol);
}

bool is_wine(void) {
    return false;
}

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder ? folder : "/tmp";
}

void set_file_time(const char *path, time_t seconds) {
    ck_assert_int_eq(utime(path, &(struct utimbuf){seconds, seconds}), 0);
}

void link_file(const char *target, const char *path) {
    ck_assert_int_eq(symlink(target, path), 0);
}
