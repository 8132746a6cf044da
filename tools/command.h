/* The subcommands of `clcuda`. Each takes the arguments after its own name. */
#ifndef COMMAND_H
#define COMMAND_H

#include <clcuda.h>
#include <stdbool.h>
#include <stdio.h>

enum { EXIT_USAGE = 2 };

typedef struct command {
    const char *name, *summary, *help;
    int (*run)(int count, char **args);
} command;

extern const command devices_command, compile_command, cache_command;

/* Prints the complaint and the way to help, and returns EXIT_USAGE. */
int usage_error(const command *about, const char *problem, const char *detail);

/* Writes beside the output and then renames, so that a failure leaves an earlier file whole. It
 * says why it fails. */
bool write_file(const char *path, const void *data, size_t bytes);
bool is_same_file(const char *a, const char *b);

#endif
