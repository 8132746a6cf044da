/* Reconstructs a CT slice by filtered back-projection, and writes it as a PGM picture. The
 * projections are an image, so the texture units interpolate between the detector's cells.
 * usage: tomography [FILE [SIDE]] */
#include <clcuda.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDE = 512, MOST_RAYS = MOST_SIDE * 3 / 2 };
#define PI 3.14159265358979323846

static const char source[] =
    "constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
    "constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;\n"
    "\n"
    "// Convolves each projection with Shepp and Logan's ramp filter.\n"
    "kernel void sharpen(read_only image2d_t in, write_only image2d_t out) {\n"
    "    int cell = get_global_id(0), angle = get_global_id(1);\n"
    "    float sum = 0;\n"
    "    for (int i = 0; i < get_image_width(in); i++)\n"
    "        sum += read_imagef(in, nearest, (int2)(i, angle)).x /\n"
    "               (1 - 4 * (i - cell) * (i - cell));\n"
    "    write_imagef(out, (int2)(cell, angle), (float4)(sum * 2 / (M_PI_F * M_PI_F)));\n"
    "}\n"
    "\n"
    "kernel void back_project(read_only image2d_t in, constant float2 *rays, global float *out) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);\n"
    "    float2 here = (float2)(x, y) - (side - 1) / 2.0f;\n"
    "    float middle = get_image_width(in) / 2.0f, sum = 0;\n"
    "    int angles = get_image_height(in);\n"
    "    for (int i = 0; i < angles; i++)\n"
    "        sum += read_imagef(in, linear, (float2)(middle + dot(here, rays[i]), i + 0.5f)).x;\n"
    "    out[y * side + x] = sum * M_PI_F / angles;\n"
    "}\n";

/* A head made of ellipses, whose densities add up. The picture has 256 of its units a side. */
typedef struct {
    double x, y, width, height, tilt, density;
} ellipse;

static const ellipse head[] = {
    {0, 0, 90, 118, 0, 1},        {0, 2, 84, 111, 0, -0.8},  {28, 0, 14, 40, 0.3, -0.2},
    {-28, 0, 20, 52, -0.3, -0.2}, {0, -66, 27, 24, 0, 0.15}, {0, 70, 6, 6, 0, 0.3},
    {-20, 78, 8, 4, 0, 0.3},
};
enum { PARTS = sizeof head / sizeof *head };

static double density_at(double x, double y) {
    double sum = 0;
    for (const ellipse *e = head; e < head + PARTS; e++) {
        const double along = (x - e->x) * cos(e->tilt) + (y - e->y) * sin(e->tilt);
        const double across = (y - e->y) * cos(e->tilt) - (x - e->x) * sin(e->tilt);
        sum += hypot(along / e->width, across / e->height) <= 1 ? e->density : 0;
    }
    return sum;
}

/* What a scanner measures: the density summed along a line. */
static double line_integral(double angle, double offset) {
    double sum = 0;
    for (const ellipse *e = head; e < head + PARTS; e++) {
        const double reach =
            hypot(e->width * cos(angle - e->tilt), e->height * sin(angle - e->tilt));
        const double t = (offset - e->x * cos(angle) - e->y * sin(angle)) / reach;
        sum += 2 * e->density * e->width * e->height * sqrt(fmax(1 - t * t, 0)) / reach;
    }
    return sum;
}

static size_t side, cells, angles;
static float projections[MOST_RAYS * MOST_RAYS][4], rays[MOST_RAYS][2],
    slice[MOST_SIDE * MOST_SIDE];

/* Of a pixel or a cell, among `count` of them, from the middle in the head's units. */
static double distance(size_t index, size_t count) {
    return ((double)index - (double)(count - 1) / 2) * 256 / (double)side;
}

static void scan(void) {
    for (size_t i = 0; i < angles; i++) {
        const double angle = PI * (double)i / (double)angles;
        rays[i][0] = (float)cos(angle);
        rays[i][1] = (float)sin(angle);
        for (size_t cell = 0; cell < cells; cell++)
            projections[i * cells + cell][0] =
                (float)(line_integral(angle, distance(cell, cells)) * (double)side / 256);
    }
}

/* One channel would do, but OpenCL promises only images of four. */
static clcuda_image *projection_image(clcuda_context *context) {
    return clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, cells,
                                  angles, 0);
}

static clcuda_status reconstruct(void) {
    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) sharpen = clcuda_kernel_create(program, "sharpen");
    CLCUDA_AUTO(kernel) back_project = clcuda_kernel_create(program, "back_project");
    CLCUDA_AUTO(image) measured = projection_image(context);
    CLCUDA_AUTO(image) sharpened = projection_image(context);
    CLCUDA_AUTO(buffer) directions = clcuda_buffer_create_from_host(context, sizeof rays, 0, rays);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, side * side * sizeof *slice, 0);
    CLCUDA_AUTO(event) done = NULL;
    double ms = 0;
    clcuda_image_write(measured, queue, NULL, projections);
    CLCUDA_LAUNCH(sharpen, queue, clcuda_range_2d(cells, angles, 0, 0), measured, sharpened);
    CLCUDA_LAUNCH_EVENT(back_project, queue, &done, clcuda_range_2d(side, side, 0, 0), sharpened,
                        directions, out);
    clcuda_buffer_read(out, queue, 0, side * side * sizeof *slice, slice);
    clcuda_event_elapsed_ms(done, &ms);
    if (clcuda_last_error())
        return clcuda_last_error()->status;
    printf("Device: %s\nBack-projection %s: %.3f ms\n", clcuda_device_name(device),
           clcuda_image_uses_texture_units(sharpened) ? "on texture units" : "in software", ms);
    return CLCUDA_OK;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "slice.pgm";
    side = argc > 2 ? strtoul(argv[2], NULL, 10) : 256;
    if (side < 32 || side > MOST_SIDE) {
        fprintf(stderr, "usage: tomography [FILE [SIDE]], with a side of 32 to %d\n", MOST_SIDE);
        return 2;
    }
    cells = angles = side * 3 / 2;
    scan();
    if (reconstruct())
        return 1;
    static unsigned char picture[MOST_SIDE * MOST_SIDE];
    double error = 0;
    for (size_t i = 0; i < side * side; i++) {
        error += fabs(slice[i] - density_at(distance(i % side, side), distance(i / side, side)));
        picture[i] = (unsigned char)(255 * fmin(fmax(slice[i] * 1.5, 0), 1));
    }
    error /= (double)(side * side);
    FILE *file = fopen(path, "wb");
    const bool is_written = file && fprintf(file, "P5 %zu %zu 255\n", side, side) > 0 &&
                            fwrite(picture, side, side, file) == side;
    if (!file || fclose(file) || !is_written) {
        perror(path);
        return 1;
    }
    printf("Wrote %s; its mean distance from the true density is %.4f\n", path, error);
    return !(error < 6 / (double)side); /* the edges are blurred by about a pixel */
}
