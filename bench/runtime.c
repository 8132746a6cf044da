/* Pooled buffers and transfers, each beside the raw API, and memory over a long run. */
#include "raw.h"

#include <stdio.h>
#include <stdlib.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

static bench b;
static const raw_api *raw;
static clcuda_kernel *kernel;
static clcuda_buffer *ones;
static void *raw_queue;
static raw_saxpy saxpy;

static const char *size_label(const char *work, size_t bytes) {
    static char label[80];
    snprintf(label, sizeof label, "%s, %zu %s", work,
             bytes % KIB   ? bytes
             : bytes % MIB ? bytes / KIB
                           : bytes / MIB,
             bytes % KIB   ? "B"
             : bytes % MIB ? "KiB"
                           : "MiB");
    return label;
}

/* Speeds, so that a ratio above 1 is always in our favour. */
static void race(const char *work, const char *unit, double amount, double (*ours)(void *),
                 double (*theirs)(void *), void *state, const char *against) {
    contender c[] = {{ours, state, 0}, {theirs, state, 0}};
    bench_race(&b, c, 2);
    bench_report(&b, work, unit, amount / c[0].seconds, against, amount / c[1].seconds);
}

static void launch_saxpy(clcuda_buffer *y) {
    CLCUDA_LAUNCH(kernel, b.queue, clcuda_range_1d(SAXPY_ITEMS, SAXPY_ITEMS), SAXPY_ITEMS, 1.0F,
                  ones, y);
}

/* ---- Buffers ---- */

typedef struct {
    size_t bytes;
    bool launches;
} cycle;

static double our_cycles(void *state) {
    enum { COUNT = 1000 };
    const cycle *c = state;
    raw->detach();
    const double start = bench_now();
    for (int i = 0; i < COUNT; i++) {
        CLCUDA_AUTO(buffer) y = clcuda_buffer_create(b.context, c->bytes, 0);
        if (c->launches)
            launch_saxpy(y);
    }
    clcuda_queue_finish(b.queue);
    return (bench_now() - start) / COUNT;
}

static double raw_cycles(void *state) {
    enum { COUNT = 20 };
    const cycle *c = state;
    raw->attach();
    const double start = bench_now();
    for (int i = 0; i < COUNT; i++) {
        const raw_saxpy fresh = {saxpy.kernel, saxpy.x, raw->allocate(c->bytes)};
        if (c->launches)
            raw->launch(raw_queue, &fresh, 1);
        raw->release(fresh.y);
    }
    raw->finish(raw_queue);
    return (bench_now() - start) / COUNT;
}

static void race_buffers(void) {
    static const size_t sizes[] = {4 << 10, 256 << 10, 4 << 20, 64 << 20};
    for (int launches = 0; launches < 2; launches++)
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            race(size_label(launches ? "create, launch, release" : "create, release", sizes[i]),
                 "k/s", 1e-3, our_cycles, raw_cycles, &(cycle){sizes[i], launches},
                 raw->allocation_calls);
}

/* ---- Transfers ---- */

typedef struct {
    size_t bytes;
    bool writes;
    unsigned char *host[2]; /* ours, and the baseline's */
    clcuda_buffer *buffer;
    uintptr_t memory;
} transfer;

static size_t repeats(const transfer *t) {
    return t->bytes > 16 * (size_t)MIB ? 1 : t->bytes > MIB ? 4 : 40;
}

static double our_transfers(void *state) {
    const transfer *t = state;
    raw->detach();
    const double start = bench_now();
    for (size_t i = 0; i < repeats(t); i++) {
        if (t->writes)
            clcuda_buffer_write(t->buffer, b.queue, 0, t->bytes, t->host[0]);
        else
            clcuda_buffer_read(t->buffer, b.queue, 0, t->bytes, t->host[0]);
    }
    return (bench_now() - start) / (double)repeats(t);
}

static double raw_transfers(void *state) {
    const transfer *t = state;
    raw->attach();
    const double start = bench_now();
    for (size_t i = 0; i < repeats(t); i++) {
        if (t->writes)
            raw->write(raw_queue, t->memory, t->host[1], t->bytes);
        else
            raw->read(raw_queue, t->memory, t->host[1], t->bytes);
    }
    return (bench_now() - start) / (double)repeats(t);
}

static void race_round_trip(transfer *t, const char *write, const char *read) {
    const bool small = t->bytes < MIB;
    for (int direction = 0; direction < 2; direction++) {
        t->writes = direction == 0;
        for (size_t i = 0; i < t->bytes; i++)
            t->host[0][i] = t->host[1][i] =
                (unsigned char)(t->writes ? (i * 2654435761U >> 13) + t->bytes % 251 : 0);
        race(size_label(t->writes ? write : read, t->bytes), small ? "k/s" : "GB/s",
             small ? 1e-3 : (double)t->bytes * 1e-9, our_transfers, raw_transfers, t,
             t->writes ? raw->write_call : raw->read_call);
    }
    for (size_t i = 0; i < t->bytes; i++)
        if (t->host[0][i] != (unsigned char)((i * 2654435761U >> 13) + t->bytes % 251) ||
            t->host[1][i] != t->host[0][i])
            bench_fail("a transfer changed the data");
}

static void race_transfers(void) {
    const size_t sizes[] = {4, 4 << 10, 64 << 10, 1 << 20, 2 << 20, 8 << 20, 32 << 20, b.size};
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(b.context, b.size);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(b.context, b.size, 0);
    raw->attach();
    const uintptr_t memory = raw->allocate(b.size);
    transfer kinds[] = {
        {.host = {bench_allocate(b.size), bench_allocate(b.size)},
         .buffer = buffer,
         .memory = memory},
        {.host = {clcuda_host_buffer_data(pinned), raw->pin(raw_queue, b.size)},
         .buffer = buffer,
         .memory = memory},
    };
    const size_t count = sizeof sizes / sizeof *sizes;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < count; i++) {
            kinds[k].bytes = sizes[i];
            if (i + 1 == count || (sizes[i] < b.size && (k == 0 || i < 4)))
                race_round_trip(&kinds[k], k ? "write from pinned" : "write from malloc",
                                k ? "read to pinned" : "read to malloc");
        }
    }
    raw->attach();
    raw->release(memory);
    free(kinds[0].host[0]);
    free(kinds[0].host[1]);
}

/* ---- Memory over a long run ---- */

static void soak(void) {
    enum { CYCLES = 1000000, LIVE = 64 };
    const size_t cycles = b.size < 256 << 20 ? CYCLES / 100 : CYCLES;
    clcuda_buffer *live[LIVE] = {0};
    unsigned short seed[3] = {7, 8, 9};
    double host[2];
    double device[2];
    for (size_t phase = 0; phase < 2; phase++) {
        for (size_t i = 0; i < (phase ? cycles : cycles / 5); i++) {
            const unsigned long r = (unsigned long)nrand48(seed);
            clcuda_buffer_release(live[r % LIVE]);
            live[r % LIVE] =
                clcuda_buffer_create(b.context, (size_t)(128 + r / LIVE % 128) << r / 8192 % 14, 0);
            if (r >> 30)
                launch_saxpy(live[r % LIVE]);
            if (i % 1000 == 999) /* an OpenCL driver would queue without bound */
                clcuda_queue_finish(b.queue);
        }
        const clcuda_pool_stats stats = clcuda_context_pool_stats(b.context);
        host[phase] = bench_status_kib("VmRSS:") / KIB;
        device[phase] = (double)(stats.used_bytes + stats.pending_bytes + stats.idle_bytes) / MIB;
    }
    char label[64];
    snprintf(label, sizeof label, "host memory after %zu cycles", cycles);
    bench_report(&b, label, "MiB", host[1], "after the warm-up", host[0]);
    snprintf(label, sizeof label, "device memory after %zu cycles", cycles);
    bench_report(&b, label, "MiB", device[1], "after the warm-up", device[0]);
    for (size_t i = 0; i < LIVE; i++)
        clcuda_buffer_release(live[i]);
}

int main(int argc, char **argv) {
    b = bench_start(256 << 20, 15, argc, argv,
                    "Times pooled buffers and transfers beside the raw API.",
                    "the largest transfer in bytes");
    raw = raw_open(b.info);
    kernel = bench_saxpy(&b, saxpy_opencl_c);
    float values[SAXPY_ITEMS];
    for (int i = 0; i < SAXPY_ITEMS; i++)
        values[i] = 1;
    ones = clcuda_buffer_create_from_host(b.context, sizeof values, 0, values);
    raw->attach();
    raw_queue = raw->queue_create(false);
    saxpy = raw_saxpy_open(raw, b.context, raw_queue, values, values);
    race_buffers();
    race_transfers();
    raw->detach();
    soak();
    clcuda_buffer_release(ones);
    clcuda_kernel_release(kernel);
    return bench_end(&b);
}
