/* The subcommands of `clcuda`. Each takes its own name and the arguments after it, as main does. */
#ifndef COMMAND_H
#define COMMAND_H

#include "options.h"

#include <clcuda.h>
#include <stdbool.h>
#include <stdio.h>

int run_devices(int argc, char **argv);
int run_compile(int argc, char **argv);
int run_cache(int argc, char **argv);
int run_tune(int argc, char **argv);

/* Writes beside the output and then renames, so that a failure leaves an earlier file whole. It
 * says why it fails. */
bool write_file(const char *path, const void *data, size_t bytes);
bool is_same_file(const char *a, const char *b);
bool is_terminal(FILE *stream);

#endif
