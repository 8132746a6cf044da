/* CLBlast multiplies two matrices in our buffers, on our queue, and its event becomes ours.
 * usage: clblast [SELECTOR] */
#include <clcuda/interop.h>
#include <stdio.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

enum { SIDE = 24, CELLS = SIDE * SIDE };

int main(int argc, char **argv) {
    float both[2 * CELLS];
    for (int i = 0; i < 2 * CELLS; i++)
        both[i] = (float)(i * 7 % 11);
    CLCUDA_AUTO(device) device = clcuda_device_open(argc > 1 ? argv[1] : "opencl");
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) a = clcuda_buffer_create_from_host(context, sizeof both, 0, both);
    CLCUDA_AUTO(buffer) b = clcuda_buffer_create_view(a, sizeof both / 2, sizeof both / 2);
    CLCUDA_AUTO(buffer) c = clcuda_buffer_create(context, sizeof both / 2, 0);
    clcuda_buffer_fill_async(c, queue, 0, sizeof both / 2, &(float){1}, sizeof(float), NULL);

    size_t b_offset = 0; /* a view is a cl_mem and an offset */
    cl_mem b_memory = clcuda_buffer_native(b, &b_offset);
    cl_command_queue native_queue = clcuda_queue_native(queue);
    cl_event native_event = NULL;
    if (clcuda_last_error())
        return 1;
    const CLBlastStatusCode status = CLBlastSgemm(
        CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE, SIDE, 1,
        clcuda_buffer_native(a, NULL), 0, SIDE, b_memory, b_offset / sizeof(float), SIDE, 1,
        clcuda_buffer_native(c, NULL), 0, SIDE, &native_queue, &native_event);
    if (status) {
        fprintf(stderr, "CLBlast gave status %d\n", status);
        return 1;
    }

    CLCUDA_AUTO(event) done = clcuda_event_wrap(context, native_event, CLCUDA_WRAP_OWNED);
    double ms = 0;
    float result[CELLS] = {0};
    clcuda_event_elapsed_ms(done, &ms);
    clcuda_buffer_read(c, queue, 0, sizeof result, result);
    int wrong = 0;
    for (int i = 0; i < CELLS; i++) {
        float wanted = 1;
        for (int k = 0; k < SIDE; k++)
            wanted += both[i / SIDE * SIDE + k] * both[CELLS + k * SIDE + i % SIDE];
        wrong += result[i] != wanted;
    }
    printf("CLBlast took %.3f ms; %d of %d entries differ from the host's\n", ms, wrong, CELLS);
    return wrong || clcuda_last_error();
}
