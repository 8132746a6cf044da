#include "options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 22 };

static void *or_exit(void *memory) {
    if (memory)
        return memory;
    perror("cannot read the command line");
    exit(EXIT_FAILURE);
}

int usage_error(const command_line *line, const char *problem, const char *detail) {
    fprintf(stderr, "%.*s: %s%s\nTry '%s --help'.\n", (int)strcspn(line->name, " "), line->name,
            problem, detail, line->name);
    return EXIT_USAGE;
}

/* ---- Help ---- */

static void print_row(const char *spelling, const char *value_name, const char *help) {
    int column = printf("  %s %s", spelling, value_name ? value_name : "");
    for (const char *text = help; *text; column = 0) {
        const int length = (int)strcspn(text, "\n");
        printf("%*s%.*s\n", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == '\n');
    }
}

static int print_help(const command_line *line) {
    printf("usage: %s %s\n\n%s\n\n", line->name, line->synopsis, line->about);
    for (const option_row *row = line->options; row && row->spelling; row++)
        print_row(row->spelling, row->value_name, row->help);
    print_row("-h, --help", NULL, "print this help");
    if (line->print_ending)
        line->print_ending();
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    perror("cannot write the help");
    return EXIT_FAILURE;
}

/* ---- Reading ---- */

static void add_word(word_list *list, const char *word) {
    list->words = or_exit(realloc(list->words, (list->count + 2) * sizeof *list->words));
    list->words[list->count++] = word;
    list->words[list->count] = NULL;
}

static void add_or_refuse(const command_line *line, word_list *list, const char *word) {
    if (!list)
        exit(usage_error(line, "unknown argument: ", word));
    add_word(list, word);
}

static size_t positive_number(const command_line *line, const option_row *row, const char *text) {
    char *end = NULL;
    errno = 0;
    const long long value = strtoll(text, &end, 10);
    if (errno || *end || value < 1 || value > 1LL << 40)
        exit(usage_error(line, "a whole number from 1 to 2^40 must follow ", row->spelling));
    return (size_t)value;
}

/* `typed` are the one or two words that spell the option and its value. */
static void take(const command_line *line, const option_row *row, const char *value, char **typed,
                 int count) {
    if (row->is_given)
        *row->is_given = true;
    else if (row->text)
        *row->text = value;
    else if (row->number)
        *row->number = positive_number(line, row, value);
    else if (row->values)
        add_word(row->values, value);
    else
        for (int i = 0; i < count; i++)
            add_word(row->as_typed, typed[i]);
}

static const option_row *find_row(const command_line *line, const char *word) {
    for (const option_row *row = line->options; row && row->spelling; row++) {
        const size_t length = row->value_name ? strcspn(word, "=") : strlen(word);
        if (length == strlen(row->spelling) && strncmp(word, row->spelling, length) == 0)
            return row;
    }
    return NULL;
}

/* Reads what starts at words[0], and returns how many of the `count` words that took. Microsoft's
 * C library has no getopt. */
static int read_next(const command_line *line, int count, char **words) {
    const char *word = words[0];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        exit(print_help(line));
    const option_row *row = find_row(line, word);
    if (!row) {
        add_or_refuse(line, word[0] == '-' && word[1] ? line->other_options : line->operands, word);
        return 1;
    }
    const char *equals = strchr(word, '=');
    const int taken = row->value_name && !equals ? 2 : 1;
    if (taken > count)
        exit(usage_error(line, "a value must follow ", word));
    take(line, row, equals ? equals + 1 : words[taken - 1], words, taken);
    return taken;
}

void read_command_line(const command_line *line, int argc, char **argv) {
    int next = 1;
    while (next < argc && strcmp(argv[next], "--") != 0)
        next += read_next(line, argc - next, argv + next);
    while (++next < argc)
        add_or_refuse(line, line->operands, argv[next]);
}
