#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ROW = 256, HELP_COLUMN = 22 }; /* getopt's own answers are below FIRST_ROW */

static const option_row help_rows[] = {{.spelling = "--help"}, {.spelling = "-h"}};
enum { HELP_ROWS = sizeof help_rows / sizeof *help_rows };

/* The rows for help come before the program's own. */
static const option_row *row_at(const command_line *line, size_t index) {
    return index < HELP_ROWS ? &help_rows[index] : &line->options[index - HELP_ROWS];
}

static size_t count_rows(const command_line *line) {
    size_t count = HELP_ROWS;
    while (line->options && row_at(line, count)->spelling)
        count++;
    return count;
}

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

/* `typed` are the one or two words that getopt has just read. */
static void take(const command_line *line, const option_row *row, char **typed, int count) {
    if (row->is_given)
        *row->is_given = true;
    else if (row->text)
        *row->text = optarg;
    else if (row->number)
        *row->number = positive_number(line, row, optarg);
    else if (row->values)
        add_word(row->values, optarg);
    else if (row->as_typed)
        for (int i = 0; i < count; i++)
            add_word(row->as_typed, typed[i]);
    else
        exit(print_help(line));
}

/* getopt takes abbreviations, and either number of dashes. Such a word may be a compiler's. */
static bool is_spelled_out(const option_row *row, const char *word) {
    const size_t length = row->value_name ? strcspn(word, "=") : strlen(word);
    return length == strlen(row->spelling) && strncmp(word, row->spelling, length) == 0;
}

static struct option *table_for_getopt(const command_line *line) {
    const size_t count = count_rows(line);
    struct option *table = or_exit(calloc(count + 1, sizeof *table));
    for (size_t i = 0; i < count; i++) {
        const option_row *row = row_at(line, i);
        table[i] = (struct option){row->spelling + strspn(row->spelling, "-"),
                                   row->value_name ? required_argument : no_argument, NULL,
                                   FIRST_ROW + (int)i};
    }
    return table;
}

/* Reads what starts at words[1], and returns how many words that took. To getopt every option is a
 * long one, so that a compiler's -cl-std=CL2.0 or -opt-info is not read as a cluster of letters. */
static int read_next(const command_line *line, const struct option *table, int count,
                     char **words) {
    opterr = 0;
    optind = 0; /* starts afresh */
    const int answer = getopt_long_only(count, words, "+:", table, NULL);
    const int found = answer == ':' ? optopt : answer;
    const option_row *row = found < FIRST_ROW ? NULL : row_at(line, (size_t)found - FIRST_ROW);
    if (!row || !is_spelled_out(row, words[1])) {
        add_or_refuse(line, answer == -1 ? line->operands : line->other_options, words[1]);
        return 1;
    }
    if (answer == ':')
        exit(usage_error(line, "a value must follow ", words[1]));
    take(line, row, words + 1, optind - 1);
    return optind - 1;
}

void read_command_line(const command_line *line, int argc, char **argv) {
    struct option *table = table_for_getopt(line);
    int next = 1;
    while (next < argc && strcmp(argv[next], "--") != 0)
        next += read_next(line, table, argc - next + 1, argv + next - 1);
    while (++next < argc)
        add_or_refuse(line, line->operands, argv[next]);
    free(table);
}
