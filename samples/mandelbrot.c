/* Draws the Mandelbrot set. usage: mandelbrot [PICTURE.ppm] */
#include <clcuda.h>
#include <stdio.h>

#define WIDTH 1200
#define HEIGHT 900
#define LIMIT 255

static const char source[] =
    "kernel void escape(global uchar *steps) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), n = 0;\n"
    "    float2 c = (float2)(x - 0.72f * WIDTH, y - 0.5f * HEIGHT) * (3.2f / WIDTH), z = 0;\n"
    "    for (; n < LIMIT && dot(z, z) < 4; n++)\n"
    "        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;\n"
    "    steps[y * WIDTH + x] = n;\n"
    "}\n";

static int escape_on_host(int x, int y) {
    const double real = (x - 0.72 * WIDTH) * 3.2 / WIDTH;
    const double imaginary = (y - 0.5 * HEIGHT) * 3.2 / WIDTH;
    int n = 0;
    for (double a = 0, b = 0; n < LIMIT && a * a + b * b < 4; n++) {
        const double next = a * a - b * b + real;
        b = 2 * a * b + imaginary;
        a = next;
    }
    return n;
}

static int save(const char *path, const unsigned char *steps) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return 0;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int n = steps[i] % LIMIT;
        fprintf(file, "%c%c%c", 255 * n * n / (n * n + 400), 255 * n / (n + 25),
                255 * n / (2 * n + 6));
    }
    return !(ferror(file) | fclose(file));
}

int main(int argc, char **argv) {
    static unsigned char steps[WIDTH * HEIGHT];
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, (const char *[]){CLCUDA_DEFINE(WIDTH), CLCUDA_DEFINE(HEIGHT),
                                                   CLCUDA_DEFINE(LIMIT), NULL});
    CLCUDA_AUTO(kernel) escape = clcuda_kernel_create(program, "escape");
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, sizeof steps, CLCUDA_BUFFER_WRITE_ONLY);
    CLCUDA_LAUNCH(escape, queue, clcuda_range_2d(WIDTH, HEIGHT, 0, 0), out);
    clcuda_buffer_read(out, queue, 0, sizeof steps, steps);
    if (clcuda_last_error())
        return 1;

    const char *path = argc > 1 ? argv[1] : "mandelbrot.ppm";
    if (!save(path, steps)) {
        perror(path);
        return 1;
    }
    /* At the set's edge, rounding decides. That is a few pixels in a thousand. */
    int differ = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        differ += steps[i] != escape_on_host(i % WIDTH, i / WIDTH);
    printf("Wrote %s; %d of %d pixels differ from the host's in double\n", path, differ,
           WIDTH * HEIGHT);
    return differ > WIDTH * HEIGHT / 200;
}
