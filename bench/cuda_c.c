/* CUDA C through our compiler on NVIDIA's OpenCL, beside NVRTC's build of the same text. */
#include "../tests/cuda_kernels/digest.h"
#include "kernel_race.h"

#include <math.h>
#include <stdlib.h>

enum { OURS, NVRTC, SIDES };
enum { REPEATS = 3 };

/* Sums are longer than in the tests, and among millions of rays a few graze a sphere. */
static const double tolerance_factor = 50;

typedef struct contestant {
    clcuda_queue *queue;
    clcuda_program *program;
    const kernel_case *launch;
    clcuda_kernel *kernel;
    case_buffers initial, latest;
} contestant;

static bench b;
static const way ways[SIDES] = {[NVRTC] = {.name = "NVRTC"}};

/* Each launch has fresh results to write to, since many work in place. The first keeps the device
 * busy while the timed ones are enqueued. */
static double time_case(void *state) {
    contestant *side = state;
    case_buffers copies[REPEATS + 1];
    CLCUDA_AUTO(event) first = NULL;
    CLCUDA_AUTO(event) last = NULL;
    for (int i = 0; i <= REPEATS; i++)
        copies[i] = copy_case_buffers(side->launch, &side->initial, side->queue);
    for (int i = 0; i <= REPEATS; i++)
        launch_case(side->launch, side->kernel, &copies[i], side->queue,
                    i == 1         ? &first
                    : i == REPEATS ? &last
                                   : NULL);
    double ms = 0;
    clcuda_event_between_ms(first, last, &ms);
    release_case_buffers(&side->latest);
    side->latest = copies[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        release_case_buffers(&copies[i]);
    return ms * 1e-3 / REPEATS;
}

static bool results_agree(const kernel_case *launch, const contestant *sides) {
    for (size_t i = 0; launch->operands[i].role; i++) {
        if (!is_result(&launch->operands[i]))
            continue;
        digest of[SIDES];
        for (int s = 0; s < SIDES; s++)
            of[s] = read_digest(&launch->operands[i], sides[s].latest.of[i], sides[s].queue);
        if (digest_distance(&of[OURS], &of[NVRTC]) > launch->tolerance * tolerance_factor)
            return false;
    }
    return true;
}

static void race_case(const kernel_case *launch, contestant *sides, tally *sum) {
    contender racers[SIDES];
    for (int s = 0; s < SIDES; s++) {
        sides[s].launch = launch;
        sides[s].kernel = clcuda_kernel_create(sides[s].program, launch->kernel);
        sides[s].initial = create_case_buffers(launch, sides[s].queue);
        sides[s].latest = (case_buffers){0};
        racers[s] = (contender){time_case, &sides[s], 0};
    }
    bench_race(&b, racers, SIDES);
    if (!results_agree(launch, sides))
        bench_disagree(launch->kernel, ways[NVRTC].name);
    bench_report(&b, launch->kernel, "runs/s", 1 / racers[OURS].seconds, ways[NVRTC].name,
                 1 / racers[NVRTC].seconds);
    sum->count++;
    for (int s = 0; s < SIDES; s++) {
        sum->log_speeds[s] -= log(racers[s].seconds);
        release_case_buffers(&sides[s].initial);
        release_case_buffers(&sides[s].latest);
        clcuda_kernel_release(sides[s].kernel);
    }
}

/* A file that does not build fails the run, and the others are still timed. */
static bool build_both(const kernel_file *file, contestant *sides) {
    const clcuda_error_handler handler = clcuda_get_error_handler(NULL);
    clcuda_set_error_handler(clcuda_print_error, NULL);
    for (int s = 0; s < SIDES; s++)
        sides[s].program = build_kernel_file(clcuda_queue_context(sides[s].queue), file);
    clcuda_set_error_handler(handler, NULL);
    const bool has_built = !clcuda_last_error();
    clcuda_clear_error();
    if (!has_built)
        bench_disagree(file->name, ways[NVRTC].name);
    return has_built;
}

static void race_file(const kernel_file *file, contestant *sides, tally *sum) {
    const case_list list = file->list(SIZE_FOR_GPUS);
    if (build_both(file, sides))
        for (size_t i = 0; list.cases[i].kernel && i < b.size; i++)
            race_case(&list.cases[i], sides, sum);
    for (int s = 0; s < SIDES; s++)
        clcuda_program_release(sides[s].program);
}

int main(int argc, char **argv) {
    b = bench_start(MOST_CASES, 5, argc, argv,
                    "Times CUDA C on NVIDIA's OpenCL beside NVRTC's build.",
                    "the most kernels of each file");
    CLCUDA_AUTO(context) opencl = bench_nvidia_opencl(&b);
    if (!opencl) {
        fputs("This needs an NVIDIA GPU under cuda or hip, and NVIDIA's OpenCL.\n", stderr);
        bench_end(&b);
        return 77;
    }
    CLCUDA_AUTO(queue) opencl_queue = clcuda_queue_create(opencl, 0);
    contestant sides[SIDES] = {[OURS] = {.queue = opencl_queue}, [NVRTC] = {.queue = b.queue}};
    tally plain = {0};
    tally with_warps = {0};
    for (size_t i = 0; i < KERNEL_FILES; i++)
        race_file(&kernel_files[i], sides, kernel_files[i].uses_warps ? &with_warps : &plain);
    report_mean(&b, "geometric mean without warp functions", ways, SIDES, &plain);
    report_mean(&b, "geometric mean with warp functions", ways, SIDES, &with_warps);
    return bench_end(&b);
}
