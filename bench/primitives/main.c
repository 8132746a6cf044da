/* Races the primitives against their peers over the cases of table.h, and measures their scratch.
 */
#include "entrant.h"
#include "job.h"
#include "ours.h"
#include "report.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PEERS = 2, MOST_CLOCKS = 2 };
/* A case that would take longer than this has fewer trials. */
static const double seconds_a_race = 1;

typedef struct selection {
    bool rows[ROW_COUNT];
    bool scratch;
} selection;

typedef struct rival {
    entrant peer;
    size_t clock_count;
    clock_kind clocks[MOST_CLOCKS];
    scores by_clock[MOST_CLOCKS];
} rival;

void peer_fail(const char *what) {
    bench_fail(what);
}

static bool is_named(const row *of, const char *word) {
    char name[TITLE_BYTES];
    snprintf(name, sizeof name, "%s/%s", of->family, of->name);
    return strcmp(word, name) == 0 || strcmp(word, of->family) == 0 ||
           (of->is_headline && strcmp(word, "headline") == 0);
}

static void select_word(selection *chosen, const char *word) {
    bool is_known = strcmp(word, "scratch") == 0;
    chosen->scratch |= is_known;
    for (size_t i = 0; i < ROW_COUNT; i++)
        if (is_named(&table[i], word))
            chosen->rows[i] = is_known = true;
    if (is_known)
        return;
    fprintf(stderr, "--only: '%s' is not headline, scratch, or one of these or its family:\n",
            word);
    for (size_t i = 0; i < ROW_COUNT; i++)
        fprintf(stderr, "  %s/%s\n", table[i].family, table[i].name);
    exit(EXIT_USAGE);
}

static selection select_cases(const char *only) {
    selection chosen = {.scratch = !only};
    for (size_t i = 0; i < ROW_COUNT; i++)
        chosen.rows[i] = !only;
    char *words = only ? strdup(only) : NULL;
    if (only && !words)
        bench_fail("out of memory");
    for (char *rest = words; rest;)
        select_word(&chosen, strsep(&rest, ","));
    free(words);
    return chosen;
}

static size_t list_jobs(const bench *b, const selection *chosen, job *jobs) {
    static const size_t sizes[MOST_SIZES - 1] = {1 << 12, 1 << 20, 1 << 26};
    size_t count = 0;
    for (size_t i = 0; i < ROW_COUNT; i++) {
        if (!chosen->rows[i])
            continue;
        if ((table[i].keys == DOUBLE || table[i].values == DOUBLE) && !b->info->has_fp64) {
            fprintf(stderr, "%s/%s is left out: the device has no double.\n", table[i].family,
                    table[i].name);
            continue;
        }
        for (size_t step = 0; step < MOST_SIZES - 1 && sizes[step] < b->size; step++)
            jobs[count++] = job_of(i, sizes[step]);
        jobs[count++] = job_of(i, b->size);
    }
    return count;
}

static const library *find_cub(const clcuda_device_info *device) {
    if (device->vendor != CLCUDA_VENDOR_NVIDIA || device->type != CLCUDA_DEVICE_GPU)
        return NULL;
    void *module = dlopen("$ORIGIN/peers/libpeer_cub.so", RTLD_NOW);
    const library *cub = module ? dlsym(module, "cub_peer") : NULL;
    if (!cub)
        fprintf(stderr, "No race against CUB, which scripts/gpu_prepare.sh builds: %s\n",
                dlerror());
    return cub;
}

static void add_clock(rival *to, clock_kind clock) {
    static const char *const names[] = {[DEVICE_TIME] = "device time",
                                        [IDLE_QUEUE_TIME] = "idle queue",
                                        [WALL_TIME] = "wall time",
                                        [CPU_TIME] = "CPU time"};
    snprintf(to->by_clock[to->clock_count].against, TITLE_BYTES, "%s, %s", to->peer.uses->name,
             names[clock]);
    to->clocks[to->clock_count++] = clock;
}

/* CUB alone where it runs, and else all others that do. */
static size_t find_rivals(const clcuda_device_info *device, rival rivals[MOST_PEERS]) {
    const bool is_opencl = device->backend == CLCUDA_BACKEND_OPENCL;
    rivals->peer.uses = find_cub(device);
    if (rivals->peer.uses) {
        add_clock(rivals, DEVICE_TIME);
        if (!is_opencl)
            add_clock(rivals, IDLE_QUEUE_TIME);
        return 1;
    }
    size_t count = 0;
#ifdef HAS_SERIAL
    rivals[count++].peer.uses = &serial_peer;
#endif
#ifdef HAS_BOOST
    if (is_opencl)
        rivals[count++].peer.uses = &boost_peer;
#endif
    for (size_t i = 0; i < count; i++)
        add_clock(&rivals[i], device->type == CLCUDA_DEVICE_CPU ? CPU_TIME : WALL_TIME);
    return count;
}

static void race(const bench *b, entrant *ours, entrant *peer, clock_kind clock,
                 double seconds[2]) {
    ours->clock = peer->clock = clock;
    contender pair[] = {{time_trial, ours, 0}, {time_trial, peer, 0}};
    bench shortened = *b;
    shortened.trials = 1;
    bench_race_cold(&shortened, pair, 2);
    const double affordable = seconds_a_race / (pair[0].seconds + pair[1].seconds);
    shortened.trials = affordable < (double)b->trials ? (size_t)affordable | 1 : b->trials;
    if (shortened.trials > 1)
        bench_race_cold(&shortened, pair, 2);
    seconds[0] = pair[0].seconds;
    seconds[1] = pair[1].seconds;
}

static void race_job(const bench *b, entrant *ours, rival *other, data_sets *sets,
                     char *const room[2]) {
    load_and_run(&other->peer, ours->work, sets, 0x5a);
    double seconds[2];
    for (size_t i = 0; i < other->clock_count; i++) {
        race(b, ours, &other->peer, other->clocks[i], seconds);
        report_case(b, &other->by_clock[i], ours->work, seconds[0], seconds[1]);
    }
    if (!have_same_results(ours, &other->peer, room)) {
        char title[TITLE_BYTES];
        title_of(ours->work, title);
        bench_disagree(title, other->peer.uses->name);
    }
}

/* Under OpenCL the two sides' time stamps are taken by different drivers. This shows whether one
 * adds more to each case than the other. Nothing is subtracted. */
static void report_floors(const bench *b, entrant *ours, rival *other) {
    double seconds[2];
    race(b, ours, &other->peer, EMPTY_KERNEL_TIME, seconds);
    bench_report(b, "an empty kernel", "us", seconds[0] * 1e6, other->by_clock->against,
                 seconds[1] * 1e6);
}

static size_t add_shipped_shapes(const clcuda_device_info *device, rival *shipped) {
    static library itself;
    itself = our_library;
    itself.name = "shipped shapes";
    shipped->peer.uses = &itself;
    add_clock(shipped, device->type == CLCUDA_DEVICE_CPU ? WALL_TIME : DEVICE_TIME);
    return 1;
}

static void open_rival(const bench *b, rival *other, const job *jobs, size_t job_count,
                       const size_t bytes[ARRAY_COUNT]) {
    if (other->peer.uses->open) {
        other->peer.state = other->peer.uses->open(b->info, bytes);
        return;
    }
    CLCUDA_AUTO(context) context = clcuda_context_create(b->device);
    compile_ahead(context, jobs, job_count);
    other->peer.state = open_ours(context, bytes);
}

static void race_jobs(const bench *b, const job *jobs, size_t job_count, bool is_tuned) {
    static rival rivals[MOST_PEERS];
    const rival *end = rivals + (is_tuned ? add_shipped_shapes : find_rivals)(b->info, rivals);
    if (end == rivals)
        bench_fail("no peer was built: that needs a C++ compiler, and CLCUDA_BENCH_PEERS");
    compile_ahead(b->context, jobs, job_count);
    size_t bytes[ARRAY_COUNT] = {0};
    for (size_t i = 0; i < job_count; i++)
        make_room(bytes, &jobs[i]);
    const size_t result_bytes = bytes[OUT] > bytes[OUT_VALUES] ? bytes[OUT] : bytes[OUT_VALUES];
    char *const room[] = {bench_allocate(result_bytes), bench_allocate(result_bytes)};
    data_sets sets = {.most_elements = b->size};
    entrant ours = {&our_library, .state = open_ours(b->context, bytes)};
    for (rival *other = rivals; other < end; other++)
        open_rival(b, other, jobs, job_count, bytes);

    for (const job *work = jobs; work < jobs + job_count; work++) {
        load_and_run(&ours, work, &sets, 0xa5);
        for (rival *other = rivals; other < end; other++)
            if (is_tuned || other->peer.uses->has(work->row_index))
                race_job(b, &ours, other, &sets, room);
    }

    for (rival *other = rivals; other < end; other++) {
        if (!is_tuned && other->peer.uses->time && other->peer.work)
            report_floors(b, &ours, other);
        for (size_t i = 0; i < other->clock_count; i++)
            report_means(b, &other->by_clock[i]);
        other->peer.uses->close(other->peer.state);
    }
    our_library.close(ours.state);
    free_data_sets(&sets);
    free(room[0]);
    free(room[1]);
}

static uint64_t held_bytes(clcuda_context *context) {
    const clcuda_pool_stats stats = clcuda_context_pool_stats(context);
    return stats.used_bytes + stats.pending_bytes + stats.idle_bytes;
}

static void measure_scratch(const bench *b, job work) {
    CLCUDA_AUTO(context) context = clcuda_context_create(b->device);
    size_t bytes[ARRAY_COUNT] = {0};
    make_room(bytes, &work);
    void *state = open_ours(context, bytes);
    const uint64_t before = held_bytes(context);
    our_library.run(state, &work);
    char title[TITLE_BYTES];
    char line[2 * TITLE_BYTES];
    title_of(&work, title);
    snprintf(line, sizeof line, "scratch of %s", title);
    bench_report(b, line, "MiB", (double)(held_bytes(context) - before) * 0x1p-20, "its data",
                 (double)(bytes_of(&work, IN) + bytes_of(&work, IN_VALUES)) * 0x1p-20);
    our_library.close(state);
}

int main(int argc, char **argv) {
    const char *only = NULL;
    bool is_tuned = false;
    const bench_extras extras = {
        .options = {
            {"--only", "LIST", "families, cases as FAMILY/NAME, headline or scratch, with commas",
             .text = &only},
            {"--tuned", NULL, "race the shapes that `clcuda tune` found against the shipped ones",
             .is_given = &is_tuned}}};
    bench b = bench_read_options(
        1 << 26, 11, argc, argv,
        "Times the primitives beside CUB, or plain C++ and Boost.Compute, and measures their "
        "scratch.",
        "the most elements; 2^12, 2^20 and 2^26 are timed too, if they are less", &extras);
    const selection chosen = select_cases(only);
    if (b.size > 1 << 30)
        bench_fail("--size may be 2^30 at most, since the peers count in 32 bits");
    bench_use(&b, clcuda_device_open(NULL));
    if (is_tuned)
        settle_shapes(b.context);
    pass_over_remembered_shapes();
    job jobs[ROW_COUNT * MOST_SIZES];
    const size_t job_count = list_jobs(&b, &chosen, jobs);
    if (job_count)
        race_jobs(&b, jobs, job_count, is_tuned);
    for (size_t i = 0; chosen.scratch && !is_tuned && i < ROW_COUNT; i++) {
        if (table[i].is_headline) {
            /* Also just past a power of two, where the pool rounds up the most. */
            measure_scratch(&b, job_of(i, b.size / 2 / 32 * 33 + 1));
            measure_scratch(&b, job_of(i, b.size));
        }
    }
    return bench_end(&b);
}
