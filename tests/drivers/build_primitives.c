/* Calls primitives of primitives/every.h, by number or else all, on a stand-in that keeps each
 * source and does not build it. So each call must get as far as the driver's compiler. */
#include "primitives/every.h"

static bool reaches_the_compiler(int which, const operands *o) {
    const clcuda_status status = call_primitive(which, queue, o, NULL);
    const clcuda_error *error = clcuda_last_error();
    const bool does = status && strstr(error->message, "clBuildProgram");
    if (!does)
        printf("primitive %d: %s\n", which, status ? error->message : "it was built");
    clcuda_clear_error();
    return does;
}

int main(int argc, char **argv) {
    enum { ENOUGH_FOR_EVERY_PATH = 1 << 16 };
    clcuda_set_error_handler(NULL, NULL);
    device = clcuda_device_open("opencl");
    context = clcuda_context_create(device);
    queue = clcuda_queue_create(context, 0);
    operands o = {ENOUGH_FOR_EVERY_PATH, .segments.count = 2};
    clcuda_buffer **buffers[] = {&o.in,        &o.second,  &o.out,       &o.second_out,
                                 &o.third_out, &o.lengths, &o.out_count, &o.segments.offsets};
    for (size_t b = 0; b < COUNT(buffers); b++)
        *buffers[b] = clcuda_buffer_create(context, o.count * sizeof(uint64_t), 0);
    bool all_do = true;
    for (int i = 0; i < (argc > 1 ? argc - 1 : PRIMITIVE_COUNT); i++)
        all_do &= reaches_the_compiler(argc > 1 ? (int)strtol(argv[i + 1], NULL, 10) : i, &o);
    release_operands(&o);
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    clcuda_device_release(device);
    return all_do ? EXIT_SUCCESS : EXIT_FAILURE;
}
