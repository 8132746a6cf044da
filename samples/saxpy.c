/* y = a * x + y on the best device there is, or on the host if there is none. */
#include <clcuda.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] =
    "kernel void saxpy(int n, float a, global const float *x, global float *y) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) y[i] += a * x[i];\n"
    "}\n";

static void saxpy_on_device(int n, float a, const float *x, float *y) {
    const size_t bytes = (size_t)n * sizeof *x;
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    const clcuda_device_info *info = clcuda_device_get_info(device);
    if (device)
        printf("Device: %s (%s)\n", info->name, info->selector);

    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) saxpy = clcuda_kernel_create(program, "saxpy");

    CLCUDA_AUTO(buffer) xs = clcuda_buffer_create_from_host(context, bytes, 0, x);
    CLCUDA_AUTO(buffer) ys = clcuda_buffer_create_from_host(context, bytes, 0, y);
    CLCUDA_LAUNCH(saxpy, queue, clcuda_cover(clcuda_range_1d((size_t)n, 0)), n, a, xs, ys);
    clcuda_buffer_read(ys, queue, 0, bytes, y);
}

int main(void) {
    enum { N = 4 };
    const float a = 2;
    const float x[N] = {1, 2, 3, 4};
    float y[N] = {10, 20, 30, 40};

    /* A device that was asked for by name and is absent is an error, not a reason to fall back. */
    const char *wanted = getenv("CLCUDA_DEVICE");
    if ((wanted && *wanted) || clcuda_device_available(NULL)) {
        saxpy_on_device(N, a, x, y);
    } else {
        puts("No device: computing on the host");
        for (int i = 0; i < N; i++)
            y[i] += a * x[i];
    }
    if (clcuda_last_error())
        return 1; /* already printed, with its cause */
    printf("%g %g %g %g\n", y[0], y[1], y[2], y[3]);
    return 0;
}
