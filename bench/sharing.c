/* The other ways to move data and to wait: asynchronous transfers of ordinary memory, wrapped
 * memory, copies between back ends, host calls, and waits that sleep. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bench b;
static unsigned char *pattern, *host;

typedef struct {
    clcuda_queue *queue;
    clcuda_buffer *buffer;
} end;

static void race_speeds(const char *work, double (*ours)(void *), void *our_state,
                        const char *baseline, double (*theirs)(void *), void *their_state) {
    contender c[] = {{ours, our_state, 0}, {theirs, their_state, 0}};
    bench_race(&b, c, 2);
    const double gigabytes = (double)b.size * 1e-9;
    bench_report(&b, work, "GB/s", gigabytes / c[0].seconds, baseline, gigabytes / c[1].seconds);
}

/* One more run of the work by itself, which must turn zeros in `to` into the pattern. */
static void verify(const char *work, double (*run)(void *), void *state, const end *to) {
    clcuda_buffer_fill(to->buffer, to->queue, 0, b.size, "", 1);
    run(state);
    memset(host, 0, b.size);
    clcuda_buffer_read(to->buffer, to->queue, 0, b.size, host);
    if (memcmp(host, pattern, b.size) != 0)
        bench_disagree(work, "the data that was sent");
}

/* ---- Between the host and a device ---- */

typedef struct {
    end on;
    void *host;
    bool reads, blocks;
} transfer;

static double time_transfer(void *state) {
    const transfer *t = state;
    CLCUDA_AUTO(event) done = NULL;
    const double start = bench_now();
    if (t->blocks && t->reads)
        clcuda_buffer_read(t->on.buffer, t->on.queue, 0, b.size, t->host);
    else if (t->blocks)
        clcuda_buffer_write(t->on.buffer, t->on.queue, 0, b.size, t->host);
    else if (t->reads)
        clcuda_buffer_read_async(t->on.buffer, t->on.queue, 0, b.size, t->host, &done);
    else
        clcuda_buffer_write_async(t->on.buffer, t->on.queue, 0, b.size, t->host, &done);
    if (done)
        clcuda_event_wait(done);
    return bench_now() - start;
}

static void race_transfers(end on) {
    transfer write = {on, .host = pattern};
    transfer read = {on, host, .reads = true};
    race_speeds("async write from malloc", time_transfer, &write, "blocking write", time_transfer,
                &(transfer){on, pattern, .blocks = true});
    verify("async write from malloc", time_transfer, &write, &on);
    race_speeds("async read to malloc", time_transfer, &read, "blocking read", time_transfer,
                &(transfer){on, host, .reads = true, .blocks = true});
    CLCUDA_AUTO(host_buffer) wrapped = clcuda_host_buffer_wrap(b.context, pattern, b.size);
    CLCUDA_AUTO(host_buffer) own = clcuda_host_buffer_create(b.context, b.size);
    memcpy(clcuda_host_buffer_data(own), pattern, b.size);
    race_speeds("write from wrapped memory", time_transfer, &write, "from a host buffer",
                time_transfer, &(transfer){on, .host = clcuda_host_buffer_data(own)});
    verify("write from wrapped memory", time_transfer, &write, &on);
}

/* ---- Between contexts ---- */

static double copy_across(void *state) {
    const end *ends = state;
    const double start = bench_now();
    clcuda_buffer_copy_across(ends[0].buffer, ends[0].queue, 0, b.size, ends[1].buffer,
                              ends[1].queue, 0, NULL);
    clcuda_queue_finish(ends[1].queue);
    return bench_now() - start;
}

static double read_then_write(void *state) {
    const end *ends = state;
    const double start = bench_now();
    clcuda_buffer_read(ends[0].buffer, ends[0].queue, 0, b.size, host);
    clcuda_buffer_write(ends[1].buffer, ends[1].queue, 0, b.size, host);
    return bench_now() - start;
}

static const char *selector_of(end e) {
    return clcuda_device_get_info(clcuda_queue_device(e.queue))->selector;
}

static void race_copy(end from, end to) {
    end ends[] = {from, to};
    char work[80];
    snprintf(work, sizeof work, "copy from %s to %s", selector_of(from), selector_of(to));
    race_speeds(work, copy_across, ends, "read, then write", read_then_write, ends);
    verify(work, copy_across, ends, &to);
    clcuda_queue_finish(from.queue);
}

/* ---- Waiting ---- */

static void count(void *calls) {
    ++*(size_t *)calls;
}

static double time_host_calls(void *state) {
    enum { CALLS = 50 };
    const end *on = state;
    size_t calls = 0;
    const double start = bench_now();
    for (int i = 0; i < CALLS; i++) {
        clcuda_buffer_fill_async(on->buffer, on->queue, 0, 1, "", 1, NULL);
        clcuda_queue_call(on->queue, count, &calls, NULL);
    }
    clcuda_queue_finish(on->queue);
    return (bench_now() - start) / (double)calls;
}

static double time_finishes(void *state) {
    enum { CALLS = 50 };
    const end *on = state;
    const double start = bench_now();
    for (int i = 0; i < CALLS; i++)
        clcuda_buffer_fill(on->buffer, on->queue, 0, 1, "", 1);
    return (bench_now() - start) / CALLS;
}

/* The part of a wait for which this thread had a core, in percent. */
static double share_of_a_core(unsigned flags, clcuda_kernel *dawdle, clcuda_buffer *out) {
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(b.context, flags);
    CLCUDA_LAUNCH(dawdle, queue, clcuda_range_1d(1, 1), out, 20000000);
    const double start = bench_now();
    const double used = bench_seconds_of(CLOCK_THREAD_CPUTIME_ID);
    clcuda_queue_finish(queue);
    return 100 * (bench_seconds_of(CLOCK_THREAD_CPUTIME_ID) - used) / (bench_now() - start);
}

static void race_waits(end on) {
    contender c[] = {{time_host_calls, &on, 0}, {time_finishes, &on, 0}};
    bench_race(&b, c, 2);
    bench_report(&b, "a fill and a host call", "us", c[0].seconds * 1e6, "a blocking fill",
                 c[1].seconds * 1e6);
    CLCUDA_AUTO(program)
    program = clcuda_program_create(b.context, "kernel void dawdle(global uint *out, int n) {\n"
                                               "    uint x = 1;\n"
                                               "    while (n--) x = (x ^ x >> 7) * 1664525 + 1;\n"
                                               "    *out = x;\n"
                                               "}");
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) dawdle = clcuda_kernel_create(program, "dawdle");
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(b.context, 4, 0);
    const double usual = share_of_a_core(0, dawdle, out);
    bench_report(&b, "a wait that sleeps", "% core",
                 share_of_a_core(CLCUDA_QUEUE_SLEEP, dawdle, out), "the driver's wait", usual);
}

int main(int argc, char **argv) {
    b = bench_start(256 << 20, 9, argc, argv,
                    "Times asynchronous transfers, copies between contexts, and waits.",
                    "the bytes of a transfer");
    pattern = bench_allocate(b.size);
    host = bench_allocate(b.size);
    for (size_t i = 0; i < b.size; i++)
        pattern[i] = (unsigned char)(i * 2654435761U >> 13);
    clcuda_buffer *buffer = clcuda_buffer_create(b.context, b.size, 0);
    const end here = {b.queue, buffer};
    race_transfers(here);

    /* NVIDIA's OpenCL for its CUDA, and else a second context on the device. */
    clcuda_context *far = bench_nvidia_opencl(&b);
    far = far ? far : clcuda_context_create(b.device);
    const end there = {clcuda_queue_create(far, 0), clcuda_buffer_create(far, b.size, 0)};
    race_copy(here, there);
    race_copy(there, here);
    race_waits(here);
    clcuda_buffer_release(there.buffer);
    clcuda_queue_release(there.queue);
    clcuda_context_release(far);
    clcuda_buffer_release(buffer);
    free(pattern);
    free(host);
    return bench_end(&b);
}
