#include "command.h"

#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&devices_command, &compile_command, &cache_command, NULL};

int usage_error(const command *about, const char *problem, const char *detail) {
    fprintf(stderr, "clcuda: %s%s\nTry 'clcuda %s%s--help'.\n", problem, detail,
            about ? about->name : "", about ? " " : "");
    return EXIT_USAGE;
}

static void print_error(const clcuda_error *error, void *user) {
    (void)user;
    fprintf(stderr, "clcuda: %s\n", error->message);
}

static bool asks_for_help(const char *arg) {
    return strcmp(arg, "--help") == 0 || strcmp(arg, "-h") == 0;
}

static int dispatch(int count, char **args) {
    if (count < 1)
        return usage_error(NULL, "no command given", "");
    if (strcmp(args[0], "--version") == 0) {
        printf("clcuda %s\n", clcuda_version());
        return EXIT_SUCCESS;
    }
    if (asks_for_help(args[0])) {
        puts("usage: clcuda COMMAND [--help] ...\n       clcuda --version\n");
        for (const command *const *c = commands; *c; c++)
            printf("  %-9s%s\n", (*c)->name, (*c)->summary);
        return EXIT_SUCCESS;
    }
    for (const command *const *c = commands; *c; c++) {
        if (strcmp(args[0], (*c)->name) != 0)
            continue;
        for (int i = 1; i < count; i++)
            if (asks_for_help(args[i]))
                return fputs((*c)->help, stdout) < 0;
        return (*c)->run(count - 1, args + 1);
    }
    return usage_error(NULL, "unknown command: ", args[0]);
}

int main(int argc, char **argv) {
    clcuda_set_error_handler(print_error, NULL);
    const int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("clcuda: cannot write the output");
    return EXIT_FAILURE;
}
