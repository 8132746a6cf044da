/* Reads a command line by a table, which also gives the text of --help. The command, the
 * benchmarks and the test programs all use it. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum { EXIT_USAGE = 2 };

/* Starts as zeros. Once it has words, a NULL follows them, and the caller frees `words`. */
typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

typedef struct option_row {
    const char *spelling;   /* "--target", "-o"; NULL ends the table */
    const char *value_name; /* for the help; NULL if it takes no value */
    const char *help;       /* may have several lines */
    /* One of these says where it goes. */
    bool *is_given;
    const char **text; /* the last value */
    size_t *number;    /* the last value, which must be a positive whole number */
    word_list *values;
    word_list *as_typed; /* the option and its value, for another program */
} option_row;

typedef struct command_line {
    const char *name;     /* "clcuda compile" */
    const char *synopsis; /* what follows the name in the usage line */
    const char *about;
    const option_row *options;  /* may be NULL */
    word_list *operands;        /* if NULL, an operand is an error */
    word_list *other_options;   /* if NULL, an option that the table lacks is an error */
    void (*print_ending)(void); /* of the help; may be NULL */
} command_line;

/* Reads argv[1] onwards. A value follows its option as the next word or after `=`, options and
 * operands may mix, and `--` ends the options. Nothing is abbreviated. It exits after -h or --help,
 * and with EXIT_USAGE after a mistake. */
void read_command_line(const command_line *line, int argc, char **argv);

/* Prints the complaint and the way to help, and returns EXIT_USAGE. */
int usage_error(const command_line *line, const char *problem, const char *detail);

#endif
