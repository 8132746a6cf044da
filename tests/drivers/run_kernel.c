/* Runs a kernel that a processor must stop, and prints the status. The device is then lost to the
 * process, so each kind of fault takes a run of its own. The kernel gets a buffer of one int and
 * the number 1000, in one group of 64. usage: run_kernel FILE KERNEL */
#include <clcuda.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_FAILURE;
    CLCUDA_AUTO(context) context = clcuda_context_create(clcuda_device_open(NULL));
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, sizeof(int), 0);
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(context, argv[1]);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, argv[2]);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(64, 64), out, 1000);
    puts(clcuda_status_name(clcuda_queue_finish(queue)));
    return EXIT_SUCCESS;
}
