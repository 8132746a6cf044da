#include "base/json.h"
#include "command.h"

#include <clcuda/tuner.h>
#include <stdlib.h>
#include <string.h>

typedef struct report {
    bool json, is_on_terminal;
    double shown_at;
    size_t results, not_reached, not_remembered;
    char winners[CLCUDA_SHAPES_BYTES];
} report;

/* A terminal has one line rewritten, and a log gets one now and then. */
static void show_progress(const clcuda_shape_progress *progress, void *user) {
    report *r = user;
    if (progress->seconds - r->shown_at < (r->is_on_terminal ? 0.2 : 10))
        return;
    r->shown_at = progress->seconds;
    fprintf(stderr, "%s%3.0f of %.0f s: %zu shapes tried, %zu improved%s",
            r->is_on_terminal ? "\r" : "", progress->seconds, progress->seconds_allowed,
            progress->tried, progress->improved, r->is_on_terminal ? "" : "\n");
}

static void end_progress(report *r) {
    if (r->is_on_terminal && r->shown_at > 0)
        fputc('\n', stderr);
    r->shown_at = 0;
}

static void print_object(const report *r, const clcuda_shape_result *result) {
    printf("%s\n  {\"before\": \"%s\", \"after\": \"%s\", ", r->results ? "," : "", result->before,
           result->after ? result->after : "");
    printf("\"counts\": [%zu, %zu, %zu], \"speedups\": [%.3f, %.3f, %.3f], ", result->counts[0],
           result->counts[1], result->counts[2], result->speedups[0], result->speedups[1],
           result->speedups[2]);
    printf("\"tried\": %zu, \"wrong\": %zu, \"failed\": %zu, \"remembered\": %s}", result->tried,
           result->wrong, result->failed, result->is_remembered ? "true" : "false");
}

static void print_line(const report *r, const clcuda_shape_result *result) {
    if (!r->results)
        printf("%-34s %5s  %-16s %6s %6s %6s\n", "before", "tried", "after", "small", "medium",
               "large");
    if (!result->tried)
        return;
    printf("%-34s %5zu  ", result->before, result->tried);
    if (result->after)
        printf("%-16s %5.2fx %5.2fx %5.2fx", strchr(result->after, '=') + 1, result->speedups[0],
               result->speedups[1], result->speedups[2]);
    else
        printf("the same");
    if (result->wrong || result->failed)
        printf("  (%zu were wrong, %zu did not run)", result->wrong, result->failed);
    putchar('\n');
}

static void show_result(const clcuda_shape_result *result, void *user) {
    report *r = user;
    end_progress(r);
    (r->json ? print_object : print_line)(r, result);
    r->results++;
    r->not_reached += !result->tried;
    if (!result->after)
        return;
    const size_t used = strlen(r->winners);
    snprintf(r->winners + used, sizeof r->winners - used, "%s%s", used ? "," : "", result->after);
    r->not_remembered += !result->is_remembered;
}

static void print_summary(const report *r) {
    if (r->not_reached)
        printf("There was no time for %zu of %zu; see --seconds and --only.\n", r->not_reached,
               r->results);
    if (!*r->winners)
        puts("No shape is clearly better.");
    else if (r->not_remembered)
        printf("Not remembered, since $CLCUDA_TUNING is set or the cache cannot be written:\n%s\n",
               r->winners);
    else
        printf("Remembered for this device:\n%s\n", r->winners);
}

static void start_object(clcuda_device *device) {
    const clcuda_device_info *info = clcuda_device_get_info(device);
    printf("{\"selector\": \"%s\", \"device\": ", info->selector);
    clc_json_string(stdout, info->name);
}

static int tune(clcuda_device *device, clcuda_shape_search search, bool json) {
    static report r;
    r = (report){json, .is_on_terminal = is_terminal(stderr)};
    search.on_progress = show_progress;
    search.on_result = show_result;
    search.user = &r;
    if (json) {
        start_object(device);
        printf(", \"results\": [");
    } else {
        printf("Tuning %s\n", clcuda_device_name(device));
        fflush(stdout);
    }
    const clcuda_status status = clcuda_primitives_tune(device, &search);
    end_progress(&r);
    if (json)
        printf("],\n \"shapes\": \"%s\"}\n", r.winners);
    else if (r.results)
        print_summary(&r);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int show(clcuda_device *device, bool json) {
    char words[CLCUDA_SHAPES_BYTES];
    if (clcuda_primitives_recall_shapes(device, words))
        return EXIT_FAILURE;
    if (json) {
        start_object(device);
        printf(", \"shapes\": \"%s\"}\n", words);
    } else if (*words) {
        puts(words);
    } else {
        fprintf(stderr, "No shapes are remembered for %s\n", clcuda_device_name(device));
    }
    return EXIT_SUCCESS;
}

int run_tune(int argc, char **argv) {
    clcuda_shape_search search = {0};
    const char *selector = NULL;
    const char *words = NULL;
    size_t seconds = 0;
    bool shows = false;
    bool forgets = false;
    bool json = false;
    const option_row options[] = {
        {"--device", "SELECTOR", "by default $CLCUDA_DEVICE, or else the best", .text = &selector},
        {"--only", "LIST", "names such as scan or keys:8, with commas", .text = &search.only},
        {"--seconds", "N", "how long to search (120)", .number = &seconds},
        {"--tries", "N", "the most shapes to try for each name and size", .number = &search.tries},
        {"--count", "N", "elements of 4 bytes in the largest input", .number = &search.count},
        {"--threads", "N", "that build shapes", .number = &search.threads},
        {"--show", NULL, "only print the remembered shapes", .is_given = &shows},
        {"--forget", NULL, "only go back to the shipped shapes", .is_given = &forgets},
        {"--remember", "SHAPES", "only remember these, as --show prints them", .text = &words},
        {"--json", NULL, "print JSON", .is_given = &json},
        {0},
    };
    const command_line line = {
        "clcuda tune",
        "[OPTION...]",
        "Searches for the shapes in which the primitives run fastest on a device, and remembers\n"
        "them for later programs. Leave the device idle meanwhile.",
        .options = options,
    };
    read_command_line(&line, argc, argv);
    const bool asks_to_search =
        search.only || seconds || search.tries || search.count || search.threads;
    if (asks_to_search + shows + forgets + (words != NULL) > 1)
        return usage_error(&line, "--show, --forget, --remember and a search exclude each other",
                           "");
    search.seconds = (double)seconds;
    clcuda_device *device = clcuda_device_open(selector);
    int status = EXIT_FAILURE;
    if (device && !shows && !forgets && !words)
        status = tune(device, search, json);
    else if (device && (shows || !clcuda_primitives_remember_shapes(device, words)))
        status = show(device, json);
    clcuda_device_release(device);
    return status;
}
