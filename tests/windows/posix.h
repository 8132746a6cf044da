/* What the tests use of POSIX and MinGW lacks. The build puts this in front of each of them. */
#ifndef POSIX_H
#define POSIX_H

#include <direct.h>
#include <io.h>
#include <stddef.h>
#include <stdio.h>

/* Check formats with MinGW's printf, which knows %zu, and declares that it is Microsoft's. */
#define printf gnu_printf
#include <check.h>
#undef printf

/* Paths are UTF-8, as the library's are. */
FILE *utf8_fopen(const char *path, const char *mode);
int utf8_mkdir(const char *path);
#define fopen utf8_fopen
#define mkdir(path, mode) utf8_mkdir(path)

int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);
void *memmem(const void *data, size_t bytes, const void *part, size_t part_bytes);
char *stpcpy(char *to, const char *from);
char *mkdtemp(char *pattern);
double exp10(double x);
double erand48(unsigned short state[3]);

#endif
