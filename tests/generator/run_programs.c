/* Runs the kernel `check` of a file on a zeroed buffer, which then goes to standard output. */
#include <clcuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { NO_DEVICE = 77 };

int main(int count, char **args) {
    if (count < 5) {
        fputs("usage: run_programs FILE GROUPS GROUP_SIZE ITEM_BYTES [OPTION...]\n", stderr);
        return EXIT_FAILURE;
    }
    const size_t group_size = strtoul(args[3], NULL, 10);
    const size_t items = strtoul(args[2], NULL, 10) * group_size;
    const size_t bytes = items * strtoul(args[4], NULL, 10);
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    if (!device)
        return NO_DEVICE;
    void *host = calloc(bytes, 1);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, bytes, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(context, args[1]);
    clcuda_program_build(program, (const char *const *)args + 5);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "check");
    clcuda_buffer_write(out, queue, 0, bytes, host);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(items, group_size), out);
    clcuda_buffer_read(out, queue, 0, bytes, host);
    const bool succeeded = !clcuda_last_error() && fwrite(host, 1, bytes, stdout) == bytes;
    free(host);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
