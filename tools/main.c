#include "command.h"

#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"devices", "list the devices, and say why a back end is absent", run_devices},
    {"compile", "compile kernel files, with or without the GPU, and list their kernels",
     run_compile},
    {"cache", "show or empty the compile cache", run_cache},
    {"tune", "find and remember the best shapes for the primitives on a device", run_tune},
    {NULL, NULL, NULL},
};

static void print_commands(void) {
    puts("\nThe commands, each with a --help of its own:");
    for (const struct command *command = commands; command->name; command++)
        printf("  %-9s%s\n", command->name, command->summary);
}

static void print_error(const clcuda_error *error, void *user) {
    (void)user;
    fprintf(stderr, "clcuda: %s\n", error->message);
}

static int dispatch(int argc, char **argv) {
    for (const struct command *command = commands; argc > 1 && command->name; command++)
        if (strcmp(argv[1], command->name) == 0)
            return command->run(argc - 1, argv + 1);
    bool asks_for_version = false;
    word_list others = {0};
    const option_row options[] = {
        {"--version", NULL, "print the library's version", .is_given = &asks_for_version},
        {0},
    };
    const command_line line = {
        "clcuda",
        "COMMAND [ARGUMENT...]",
        "Shows what the clcuda library finds on this machine, compiles kernels with it,\n"
        "and tunes its primitives.",
        options,
        .operands = &others,
        .print_ending = print_commands,
    };
    read_command_line(&line, argc, argv);
    int status = EXIT_SUCCESS;
    if (asks_for_version)
        printf("clcuda %s\n", clcuda_version());
    else if (others.count)
        status = usage_error(&line, "unknown command: ", others.words[0]);
    else
        status = usage_error(&line, "no command given", "");
    free(others.words);
    return status;
}

int main(int argc, char **argv) {
    clcuda_set_error_handler(print_error, NULL);
    const int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("clcuda: cannot write the output");
    return EXIT_FAILURE;
}
