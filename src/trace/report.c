/* The file is a JSON array with an event on each line. Viewers take it without its last bracket, so
 * what a program that crashed has written still opens. */
#include "trace/report.h"

#include "base/json.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { FIRST_HOST_TRACK = 1000001 }; /* the format has only threads, and queues come first */

static clc_mutex lock = CLC_MUTEX_INIT; /* guards what follows, and the summary's rows */
static bool wants_summary;
static FILE *file;
static double origin;
static long process;
static unsigned threads_seen;
static _Thread_local unsigned thread_number;

static void write_name(const char *of, unsigned thread, const char *name) {
    (void)fprintf(
        file, "{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%ld,\"tid\":%u,\"args\":{\"name\":", of,
        process, thread);
    clc_json_string(file, name);
    (void)fputs("}}", file);
}

static void next_line(void) {
    (void)fputs(",\n", file);
}

/* With three decimals, and a point in every locale. */
static void write_number(const char *before, double value) {
    const uint64_t thousandths = value > 0 && value < 1e15 ? (uint64_t)(value * 1000 + 0.5) : 0;
    (void)fprintf(file, "%s%" PRIu64 ".%03u", before, thousandths / 1000,
                  (unsigned)(thousandths % 1000));
}

static void open_file(const char *pattern) {
    clc_text path = {0};
    for (const char *mark; (mark = strstr(pattern, "%p")) != NULL; pattern = mark + 2)
        clc_text_format(&path, "%.*s%ld", (int)(mark - pattern), pattern, process);
    clc_text_add(&path, pattern);
    errno = ENOMEM;
    file = path.failed ? NULL : clc_file_open(path.data, true);
    if (file) {
        (void)fputs("[\n", file);
        write_name("process", 0, "clcuda");
    } else {
        (void)fprintf(stderr, "clcuda: there will be no trace: cannot write '%s': %s\n",
                      clc_text_string(&path), strerror(errno));
    }
    clc_text_free(&path);
}

bool clc_report_open(void) {
    const char *wanted = clc_environment("CLCUDA_TRACE");
    if (!wanted || clc_switched_off("CLCUDA_TRACE"))
        return false;
    origin = clc_seconds();
    process = clc_process_id();
    static const char *const words[] = {"summary", "on", "1", "yes", "true"};
    for (size_t i = 0; i < CLC_COUNT(words); i++)
        wants_summary |= clc_equal_ignoring_case(wanted, words[i]);
    if (!wants_summary)
        open_file(wanted);
    clc_report_flush();
    return wants_summary || file;
}

static void name_this_thread(void) {
    thread_number = FIRST_HOST_TRACK + threads_seen++;
    next_line();
    write_name("thread", thread_number, "host thread");
}

static void write_slice(unsigned queue, const clc_slice *slice) {
    if (!queue && !thread_number)
        name_this_thread();
    next_line();
    (void)fprintf(file, "{\"ph\":\"X\",\"pid\":%ld,\"tid\":%u,\"cat\":\"%s\",\"name\":", process,
                  queue ? queue : thread_number, slice->category);
    char name[2 * CLC_SLICE_NAME_BYTES]; /* viewers show the category only on a click */
    (void)snprintf(name, sizeof name, "%s%s%s", queue ? "" : slice->category, queue ? "" : " ",
                   slice->name);
    clc_json_string(file, name);
    write_number(",\"ts\":", (slice->start - origin) * 1e6);
    write_number(",\"dur\":", slice->seconds * 1e6);
    (void)fputs(",\"args\":{", file);
    if (slice->bytes)
        (void)fprintf(file, "\"bytes\":%" PRIu64, slice->bytes);
    if (slice->bytes && slice->seconds > 0)
        write_number(",\"GB/s\":", (double)slice->bytes / slice->seconds * 1e-9);
    if (slice->global[0])
        (void)fprintf(file, "\"global\":\"%zu x %zu x %zu\",\"local\":\"%zu x %zu x %zu\"",
                      slice->global[0], slice->global[1], slice->global[2], slice->local[0],
                      slice->local[1], slice->local[2]);
    (void)fputs("}}", file);
}

void clc_report_slice(unsigned queue, const clc_slice *slice) {
    clc_lock(&lock);
    if (wants_summary)
        clc_summary_add(slice);
    if (file)
        write_slice(queue, slice);
    clc_unlock(&lock);
}

void clc_report_queue(unsigned queue, const clcuda_device_info *device) {
    clc_text name = {0};
    clc_text_format(&name, "queue on %s, %s", device->selector, device->name);
    clc_lock(&lock);
    if (file) {
        next_line();
        write_name("thread", queue, clc_text_string(&name));
    }
    clc_unlock(&lock);
    clc_text_free(&name);
}

static void close_file(bool has_failed) {
    const int cause = errno;
    if (fclose(file) != 0 || has_failed)
        (void)fprintf(stderr, "clcuda: the trace is cut short: %s\n",
                      strerror(has_failed ? cause : errno));
    file = NULL;
}

/* Each writer ends with this, so a forked child has nothing left to write a second time. */
void clc_report_flush(void) {
    clc_lock(&lock);
    if (file && fflush(file) != 0)
        close_file(true);
    clc_unlock(&lock);
}

void clc_report_close(void) {
    clc_lock(&lock);
    if (wants_summary) {
        (void)fflush(stdout); /* the table follows the program's own output */
        clc_summary_print(stderr);
    }
    wants_summary = false;
    if (file)
        close_file(fputs("\n]\n", file) < 0);
    clc_unlock(&lock);
}
