/* Prints results.txt, as $CLCUDA_DEVICE computes it. */
#include "digest.h"

#include <math.h>
#include <stdlib.h>

/* A result that the kernel leaves as it was, or that is not finite, would test nothing. */
static bool record_case(const kernel_case *launch, clcuda_program *program, clcuda_queue *queue) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, launch->kernel);
    const case_buffers before = create_case_buffers(launch, queue);
    const case_buffers after = copy_case_buffers(launch, &before, queue);
    bool is_sound = launch_case(launch, kernel, &after, queue, NULL) == CLCUDA_OK;
    for (size_t i = 0; is_sound && launch->operands[i].role; i++) {
        if (!is_result(&launch->operands[i]))
            continue;
        const digest initial = read_digest(&launch->operands[i], before.of[i], queue);
        const digest final = read_digest(&launch->operands[i], after.of[i], queue);
        print_digest(stdout, launch, i, &final);
        is_sound = isfinite(final.norm) && digest_distance(&initial, &final) > launch->tolerance;
    }
    release_case_buffers(&before);
    release_case_buffers(&after);
    is_sound = is_sound && !clcuda_last_error();
    if (!is_sound)
        fprintf(stderr, "%s gave no result that is worth recording.\n", launch->kernel);
    clcuda_clear_error();
    return is_sound;
}

int main(void) {
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    if (!queue)
        return EXIT_FAILURE;
    const clcuda_device_info *info = clcuda_device_get_info(device);
    printf("# Written by record_cuda_kernels on %s (%s, %s, driver %s). See digest.h.\n",
           info->name, clcuda_backend_name(info->backend), info->version, info->driver_version);
    bool is_sound = true;
    for (size_t i = 0; i < KERNEL_FILES; i++) {
        CLCUDA_AUTO(program) program = build_kernel_file(context, &kernel_files[i]);
        const case_list list = kernel_files[i].list(SIZE_FOR_TESTS);
        for (const kernel_case *launch = list.cases; launch->kernel; launch++)
            is_sound &= record_case(launch, program, queue);
    }
    return is_sound && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
