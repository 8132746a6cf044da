/* Finds the quickest way to run a kernel on this device. A second run remembers it. */
#include <clcuda/tuner.h>
#include <inttypes.h>
#include <stdio.h>

enum { COUNT = 1000 * 1000, BYTES = COUNT * sizeof(float) };

static const char source[] =
    "kernel void scale(global const float *in, global float *out, uint count) {\n"
    "    for (uint i = get_global_id(0) * EACH, end = min(i + EACH, count); i < end; i++)\n"
    "        out[i] = 2 * in[i];\n"
    "}\n";

static float numbers[COUNT], results[COUNT];

typedef struct {
    clcuda_buffer *in, *out;
} job;

static void launch(clcuda_program *program, clcuda_queue *queue, const int64_t *values,
                   const job *j, clcuda_event **event) {
    const size_t each = (size_t)values[0];
    const clcuda_range range = clcuda_range_1d((COUNT + each - 1) / each, (size_t)values[1]);
    CLCUDA_AUTO(kernel) scale = clcuda_kernel_create(program, "scale");
    CLCUDA_LAUNCH_EVENT(scale, queue, event, clcuda_cover(range), j->in, j->out, COUNT);
}

static int is_doubled(const job *j, clcuda_queue *queue) {
    int is_right = !clcuda_buffer_read(j->out, queue, 0, BYTES, results);
    for (size_t i = 0; i < COUNT; i++)
        is_right &= results[i] == 2 * numbers[i];
    return is_right;
}

static int try_variant(clcuda_trial *trial, void *user) {
    const job *j = user;
    if (trial->must_check)
        clcuda_buffer_fill(j->out, trial->queue, 0, BYTES, "", 1);
    launch(trial->program, trial->queue, trial->values, j, &trial->event);
    return !trial->must_check || is_doubled(j, trial->queue);
}

int main(void) {
    for (size_t i = 0; i < COUNT; i++)
        numbers[i] = (float)i + 1;
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, BYTES, 0, numbers);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, BYTES, 0);
    job j = {in, out};

    static const int64_t each[] = {4, 1, 2, 8, 16};
    static const int64_t group[] = {32, 64, 128, 256, 1024};
    static const clcuda_knob knobs[] = {{"EACH", each, 5}, {NULL, group, 5}};
    const clcuda_tuning tuning = {knobs,       2, try_variant, &j, .problem = "a million floats",
                                  .seconds = 2};
    int64_t best[2];
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    if (clcuda_program_tune(program, queue, &tuning, best))
        return 1;
    printf("%" PRId64 " numbers for each work-item, in groups of %" PRId64 "\n", best[0], best[1]);

    clcuda_buffer_fill(out, queue, 0, BYTES, "", 1);
    launch(program, queue, best, &j, NULL);
    return !is_doubled(&j, queue);
}
