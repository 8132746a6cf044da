#include "tuner/rig.h"

#include "base/size.h"
#include "embedded.h"

enum { SEGMENT_BLOCK = 4096, SEGMENTS_IN_BLOCK = 12, SUMMED_WORDS = 64, SUM_COUNT = 256 };

static size_t segments_in(size_t count) {
    return count / SEGMENT_BLOCK * SEGMENTS_IN_BLOCK;
}

/* For the calls that return a handle. */
static clcuda_status require_made(const void *handle) {
    return handle ? CLCUDA_OK : clcuda_last_error()->status;
}

static clcuda_status make_buffer(clcuda_context *context, size_t bytes, clcuda_buffer **buffer) {
    *buffer = clcuda_buffer_create(context, bytes, 0);
    return require_made(*buffer);
}

static clcuda_status make_kernels(clc_rig *rig, clcuda_context *context) {
    clc_text source = {0};
    clc_text_format(
        &source, "enum { RANDOM = %d, RUNS = %d, ASCENDING = %d, COLUMNS = %d, OFFSETS = %d };\n",
        CLC_RANDOM, CLC_IN_RUNS, CLC_ASCENDING, CLC_COLUMNS, CLC_OFFSETS);
    clc_text_format(&source, "enum { SEGMENT_BLOCK = %d, SEGMENTS_IN_BLOCK = %d };\n",
                    SEGMENT_BLOCK, SEGMENTS_IN_BLOCK);
    clc_text_format(&source, "enum { SUMMED_WORDS = %d, SUM_COUNT = %d };\n%s", SUMMED_WORDS,
                    SUM_COUNT, clc_embedded_rig_cl);
    const bool is_whole = !source.failed;
    clcuda_program *program = is_whole ? clcuda_program_create(context, source.data) : NULL;
    clc_text_free(&source);
    CLC_TRY(is_whole ? require_made(program) : CLC_NO_MEMORY());
    clcuda_status status = clcuda_program_build(program, NULL);
    if (!status)
        status = clc_kernel_create(program, "clc_make_input", &rig->make_input);
    if (!status)
        status = clc_kernel_create(program, "clc_sum_up", &rig->sum_up);
    clcuda_program_release(program);
    return status;
}

static clcuda_status launch(const clc_rig *rig, clcuda_kernel *kernel, size_t items,
                            const clc_args *args) {
    enum { GROUP = 256 };
    const size_t group = clc_smaller(GROUP, kernel->limits.refuse_above);
    const clcuda_range range = clcuda_range_1d(clc_round_up(items, group), group);
    return clcuda_kernel_launch(kernel, rig->operands.queue, &range, args->at, args->count, NULL);
}

static clcuda_status make_input(const clc_rig *rig, clcuda_buffer *buffer, size_t count,
                                size_t bytes, clc_pattern pattern, size_t seed) {
    clc_args args = {0};
    CLC_ADD(&args, CLCUDA_ARG(buffer), CLC_U32(count),
            CLC_U32(pattern < CLC_COLUMNS ? bytes : sizeof(uint32_t)), CLC_U32(pattern),
            CLC_U32(seed));
    return launch(rig, rig->make_input, count, &args);
}

/* On a CPU, waking the cores is part of the cost, and no event has it. */
static clcuda_status choose_clock(clc_rig *rig) {
    clcuda_queue *queue = rig->operands.queue;
    clcuda_event *event = NULL;
    double ms = 0;
    CLC_TRY(clcuda_buffer_fill_async(rig->operands.out[0], queue, 0, rig->operands.out[0]->bytes,
                                     "", 1, &event));
    rig->uses_events = clc_info(queue->context)->type != CLCUDA_DEVICE_CPU &&
                       !clcuda_event_elapsed_ms(event, &ms) && ms > 0;
    clcuda_event_release(event);
    return clcuda_queue_finish(queue);
}

clcuda_status clc_rig_open(clc_rig *rig, clcuda_context *context, size_t count) {
    const size_t offsets = segments_in(count) + 1;
    *rig = (clc_rig){.count = count, .loaded.algorithm = CLC_ALGORITHM_COUNT};
    clc_operands *o = &rig->operands;
    o->queue = clcuda_queue_create(context, 0);
    CLC_TRY(require_made(o->queue));
    CLC_TRY(make_kernels(rig, context));
    for (size_t i = 0; i < CLC_MOST_INPUTS; i++)
        CLC_TRY(make_buffer(context, count * sizeof(uint32_t), &o->in[i]));
    for (size_t i = 0; i < CLC_MOST_OUTPUTS; i++)
        CLC_TRY(make_buffer(context, count * sizeof(uint32_t), &o->out[i]));
    CLC_TRY(make_buffer(context, CLC_MOST_OUTPUTS * sizeof(uint64_t), &o->out_counts));
    CLC_TRY(make_buffer(context, SUM_COUNT * sizeof(uint32_t), &rig->sums));
    CLC_TRY(make_buffer(context, offsets * sizeof(uint32_t), &o->segments.offsets));
    CLC_TRY(make_input(rig, o->segments.offsets, offsets, sizeof(uint32_t), CLC_OFFSETS, 0));
    return choose_clock(rig);
}

void clc_rig_close(clc_rig *rig) {
    clc_operands *o = &rig->operands;
    for (size_t i = 0; i < CLC_MOST_INPUTS; i++)
        clcuda_buffer_release(o->in[i]);
    for (size_t i = 0; i < CLC_MOST_OUTPUTS; i++)
        clcuda_buffer_release(o->out[i]);
    clcuda_buffer_release(o->out_counts);
    clcuda_buffer_release(o->segments.offsets);
    clcuda_buffer_release(rig->sums);
    clcuda_kernel_release(rig->make_input);
    clcuda_kernel_release(rig->sum_up);
    clcuda_queue_release(o->queue);
}

size_t clc_rig_count(const clc_rig *rig, clc_subject subject, clc_scale scale) {
    enum { SLOW_SHARE = 8, MEDIUM_SHARE = 32, RAGGED = 3 /* so that the last tile is not full */ };
    const size_t bytes = clc_larger(clc_bytes_of_class(subject.size), sizeof(uint32_t));
    size_t count = rig->count * sizeof(uint32_t) / bytes;
    if (clc_workloads[subject.algorithm].is_slow &&
        clc_info(rig->operands.queue->context)->type == CLCUDA_DEVICE_CPU)
        count /= SLOW_SHARE;
    if (scale == CLC_LARGE)
        return clc_larger(count, (size_t)2 * SEGMENT_BLOCK) - RAGGED;
    return clc_larger(scale == CLC_MEDIUM ? count / MEDIUM_SHARE : 0, SEGMENT_BLOCK);
}

static clcuda_status load(clc_rig *rig, clc_subject subject) {
    if (rig->loaded.algorithm == subject.algorithm && rig->loaded.size == subject.size)
        return CLCUDA_OK;
    rig->loaded.algorithm = CLC_ALGORITHM_COUNT;
    const clc_pattern *inputs = clc_workloads[subject.algorithm].inputs;
    for (size_t i = 0; i < CLC_MOST_INPUTS && inputs[i]; i++)
        CLC_TRY(make_input(rig, rig->operands.in[i], clc_rig_count(rig, subject, CLC_LARGE),
                           clc_bytes_of_class(subject.size), inputs[i], i));
    rig->loaded = subject;
    return clcuda_queue_finish(rig->operands.queue);
}

static clcuda_status call(clc_rig *rig, clc_plan_library *plans, clc_scale scale,
                          clcuda_event **event) {
    clc_operands *o = &rig->operands;
    o->size = rig->loaded.size;
    o->count = clc_rig_count(rig, rig->loaded, scale);
    o->segments.count = segments_in(o->count);
    clc_divert_plans(rig->loaded.algorithm, plans);
    const clcuda_status status = clc_workloads[rig->loaded.algorithm].call(o, event);
    clc_divert_plans(rig->loaded.algorithm, NULL);
    return status;
}

static clcuda_status clear(const clc_rig *rig, clcuda_buffer *buffer) {
    const uint32_t zero = 0;
    return clcuda_buffer_fill_async(buffer, rig->operands.queue, 0, buffer->bytes, &zero,
                                    sizeof zero, NULL);
}

static void add_to_digest(uint64_t *digest, const void *data, size_t bytes) {
    const uint64_t both[] = {*digest, clc_hash(data, bytes)};
    *digest = clc_hash(both, sizeof both);
}

/* Folds the first `bytes` of a buffer into the digest. */
static clcuda_status sum_up(const clc_rig *rig, clcuda_buffer *buffer, size_t bytes,
                            uint64_t *digest) {
    uint32_t sums[SUM_COUNT];
    clc_args args = {0};
    CLC_ADD(&args, CLCUDA_ARG(buffer), CLC_U32(bytes), CLCUDA_ARG(rig->sums));
    CLC_TRY(clear(rig, rig->sums));
    CLC_TRY(launch(rig, rig->sum_up, bytes / sizeof *sums / SUMMED_WORDS + 1, &args));
    CLC_TRY(clcuda_buffer_read(rig->sums, rig->operands.queue, 0, sizeof sums, sums));
    add_to_digest(digest, sums, sizeof sums);
    return CLCUDA_OK;
}

static clcuda_status digest_scale(clc_rig *rig, clc_plan_library *plans, clc_scale scale,
                                  uint64_t *digest) {
    const clc_subject subject = rig->loaded;
    const clc_workload *workload = &clc_workloads[subject.algorithm];
    const clc_operands *o = &rig->operands;
    uint64_t counts[CLC_MOST_OUTPUTS];
    /* Or kernels that write nothing would pass on the results of those before. */
    CLC_TRY(clear(rig, o->out_counts));
    for (size_t i = 0; i < workload->outputs; i++)
        CLC_TRY(clear(rig, o->out[i]));
    CLC_TRY(call(rig, plans, scale, NULL));
    CLC_TRY(clcuda_buffer_read(o->out_counts, o->queue, 0, sizeof counts, counts));
    add_to_digest(digest, counts, sizeof counts);
    for (size_t i = 0; i < workload->outputs && i < CLC_MOST_OUTPUTS; i++) {
        const uint64_t counted = counts[counts[i] ? i : 0];
        const size_t count = workload->is_counted && counted < o->count ? counted : o->count;
        CLC_TRY(sum_up(rig, o->out[i], count * clc_bytes_of_class(subject.size), digest));
    }
    return CLCUDA_OK;
}

clcuda_status clc_rig_digest(clc_rig *rig, clc_subject subject, clc_plan_library *plans,
                             uint64_t *digest) {
    CLC_TRY(load(rig, subject));
    *digest = 0;
    for (clc_scale scale = 0; scale < CLC_SCALE_COUNT; scale++)
        CLC_TRY(digest_scale(rig, plans, scale, digest));
    return CLCUDA_OK;
}

/* Short runs are the noisiest, and the cheapest to repeat. While the device has the long one, the
 * host enqueues the rest, so their events do not show how busy the host is. */
static const clc_scale round_of_runs[] = {CLC_LARGE, CLC_MEDIUM, CLC_MEDIUM, CLC_SMALL,
                                          CLC_SMALL, CLC_SMALL,  CLC_SMALL};
enum { RUNS_IN_ROUND = CLC_COUNT(round_of_runs) };

static clcuda_status time_by_events(clc_rig *rig, clc_plan_library *plans, double *seconds) {
    clcuda_event *events[RUNS_IN_ROUND] = {0};
    clcuda_status status = CLCUDA_OK;
    for (size_t i = 0; i < RUNS_IN_ROUND && !status; i++)
        status = call(rig, plans, round_of_runs[i], &events[i]);
    for (size_t i = 0; i < RUNS_IN_ROUND; i++) {
        if (!status)
            status = clcuda_event_elapsed_ms(events[i], &seconds[i]);
        seconds[i] *= 1e-3;
        clcuda_event_release(events[i]);
    }
    return status;
}

static clcuda_status time_by_host(clc_rig *rig, clc_plan_library *plans, double *seconds) {
    for (size_t i = 0; i < RUNS_IN_ROUND; i++) {
        const double start = clc_seconds();
        CLC_TRY(call(rig, plans, round_of_runs[i], NULL));
        CLC_TRY(clcuda_queue_finish(rig->operands.queue));
        seconds[i] = clc_seconds() - start;
    }
    return CLCUDA_OK;
}

clcuda_status clc_rig_time(clc_rig *rig, clc_subject subject, clc_plan_library *plans,
                           double least[CLC_SCALE_COUNT]) {
    /* Added to each time, so that the jitter of the clock is not taken for a difference. */
    const double padding = rig->uses_events ? 2e-6 : 50e-6;
    double seconds[RUNS_IN_ROUND] = {0};
    CLC_TRY(load(rig, subject));
    CLC_TRY((rig->uses_events ? time_by_events : time_by_host)(rig, plans, seconds));
    for (size_t i = 0; i < RUNS_IN_ROUND; i++)
        if (seconds[i] + padding < least[round_of_runs[i]])
            least[round_of_runs[i]] = seconds[i] + padding;
    return CLCUDA_OK;
}
