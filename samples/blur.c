/* Blurs a grey image with a 5 x 5 box: a 2D range, page-locked memory, copies that do not block,
 * and the device's own timing of each step. */
#include <clcuda.h>
#include <stdio.h>

enum { WIDTH = 1001, HEIGHT = 750, RADIUS = 2 };

static const char source[] =
    "kernel void blur(global const uchar *in, global uchar *out, int width, int height) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), sum = 0;\n"
    "    if (x >= width || y >= height) return;\n"
    "    for (int j = y - 2; j <= y + 2; j++)\n"
    "        for (int i = x - 2; i <= x + 2; i++)\n"
    "            sum += in[clamp(j, 0, height - 1) * width + clamp(i, 0, width - 1)];\n"
    "    out[y * width + x] = sum / 25;\n"
    "}\n";

static int clamp(int value, int size) {
    return value < 0 ? 0 : value < size ? value : size - 1;
}

static size_t count_wrong_pixels(const unsigned char *in, const unsigned char *out) {
    size_t wrong = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int sum = 0;
            for (int j = y - RADIUS; j <= y + RADIUS; j++)
                for (int i = x - RADIUS; i <= x + RADIUS; i++)
                    sum += in[clamp(j, HEIGHT) * WIDTH + clamp(i, WIDTH)];
            wrong += out[y * WIDTH + x] != sum / 25;
        }
    }
    return wrong;
}

static void print_time(const char *step, clcuda_event *event) {
    double ms = 0;
    if (clcuda_event_elapsed_ms(event, &ms) == CLCUDA_OK)
        printf("%-9s %8.3f ms\n", step, ms);
}

int main(void) {
    const size_t bytes = (size_t)WIDTH * HEIGHT;
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) blur = clcuda_kernel_create(program, "blur");

    CLCUDA_AUTO(host_buffer) picture = clcuda_host_buffer_create(context, bytes);
    CLCUDA_AUTO(host_buffer) result = clcuda_host_buffer_create(context, bytes);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create(context, bytes, CLCUDA_BUFFER_READ_ONLY);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, bytes, CLCUDA_BUFFER_WRITE_ONLY);
    if (clcuda_last_error())
        return 1;
    unsigned char *sharp = clcuda_host_buffer_data(picture);
    unsigned char *blurred = clcuda_host_buffer_data(result);
    for (size_t i = 0; i < bytes; i++)
        sharp[i] = (unsigned char)((i % WIDTH) ^ (i / WIDTH));

    CLCUDA_AUTO(event) upload = NULL;
    CLCUDA_AUTO(event) compute = NULL;
    CLCUDA_AUTO(event) download = NULL;
    const clcuda_range pixels = clcuda_cover(clcuda_range_2d(WIDTH, HEIGHT, 0, 0));
    clcuda_buffer_write_async(in, queue, 0, bytes, sharp, &upload);
    CLCUDA_LAUNCH_EVENT(blur, queue, &compute, pixels, in, out, WIDTH, HEIGHT);
    clcuda_buffer_read_async(out, queue, 0, bytes, blurred, &download);
    clcuda_event_wait(download);
    if (clcuda_last_error())
        return 1;

    printf("Device: %s\n", clcuda_device_name(device));
    print_time("upload", upload);
    print_time("blur", compute);
    print_time("download", download);
    const size_t wrong = count_wrong_pixels(sharp, blurred);
    printf("%zu of %zu pixels differ from the host's\n", wrong, bytes);
    return wrong || clcuda_last_error();
}
