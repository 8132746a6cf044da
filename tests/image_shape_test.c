/* Kernels on each shape of image, on the texture units and off them. */
#include "image_shapes.h"

#include <math.h>

enum { PLACES = 64, NORMALIZED = CLCUDA_SAMPLER_NORMALIZED };

static bool has_read_write(void) {
    return clcuda_device_has_feature(device, CLCUDA_FEATURE_READ_WRITE_IMAGES);
}

static clcuda_program *program_for(const image_shape *shape, const char *option) {
    static const char *const cuts[] = {"-DAT=x", "-DAT=xy", "-DAT=xyzw"};
    char type[32];
    snprintf(type, sizeof type, "-DIMAGE=image%s_t", shape->name);
    const char *standard = !has_read_write()                          ? ""
                           : info->version_major == 2 && !takes_cxx() ? "-cl-std=CL2.0"
                                                                      : "-cl-std=CL3.0";
    return built(clcuda_program_create(context, kernel_image_shapes_cl),
                 OPTIONS(type, cuts[shape->dimensions + shape->is_array - 1], standard,
                         shape->is_array ? "-DLAYERS=get_image_array_size" : "-DLAYERS(image)=9",
                         option));
}

static clcuda_range each_pixel(const image_shape *shape) {
    return clcuda_range_3d(shape->size[0], shape->size[1], shape->size[2], 1, 1, 1);
}

static const char *layout_of(clcuda_image *image) {
    return clcuda_image_uses_texture_units(image) ? "on the texture units" : "in software";
}

/* ---- Sampling, against the specification's formulas ---- */

static float color_of(size_t pixel, size_t channel) {
    return (float)((pixel * 37 + channel * 11) % 64) / 64;
}

/* Outside the image, -1 stands for the border. */
static long address(long i, long size, unsigned sampler) {
    if (sampler & CLCUDA_SAMPLER_REPEAT)
        return (i + size) % size;
    if (i >= 0 && i < size)
        return i;
    return sampler & CLCUDA_SAMPLER_CLAMP ? -1 : i < 0 ? 0 : size - 1;
}

static double in_pixels(double s, size_t size, unsigned sampler) {
    if (sampler & CLCUDA_SAMPLER_REPEAT)
        s -= floor(s);
    if (sampler & CLCUDA_SAMPLER_MIRRORED_REPEAT)
        s = fabs(s - 2 * rint(s / 2));
    return sampler & NORMALIZED ? s * (double)size : s;
}

static double sampled(const image_shape *shape, unsigned sampler, const float *place,
                      size_t channel) {
    const bool blends = sampler & CLCUDA_SAMPLER_LINEAR;
    const int count = shape->dimensions;
    double sum = 0;
    for (int corner = 0; corner < (blends ? 1 << count : 1); corner++) {
        long pixel =
            shape->is_array ? address(lrintf(place[count]), (long)shape->size[count], 0) : 0;
        double share = 1;
        for (int d = count - 1; d >= 0; d--) {
            const double u = in_pixels(place[d], shape->size[d], sampler) - (blends ? 0.5 : 0);
            const int step = corner >> d & 1;
            const long i = address((long)floor(u) + step, (long)shape->size[d], sampler);
            share *= i < 0 ? 0 : !blends ? 1 : step ? u - floor(u) : 1 - (u - floor(u));
            pixel = pixel * (long)shape->size[d] + (i < 0 ? 0 : i);
        }
        sum += share * color_of((size_t)pixel, channel);
    }
    return sum;
}

/* Each is well inside its pixel, and a quarter of them are outside the image. */
static void choose_places(const image_shape *shape, unsigned sampler, float places[PLACES][4]) {
    uint64_t state = sampler;
    for (size_t i = 0; i < PLACES; i++) {
        for (int d = 0; d < 3; d++) {
            const int size = (int)shape->size[d];
            const int margin = i % 4 ? 0 : 2;
            const int pixel = (int)(split_mix(&state) % (unsigned)(size + 2 * margin)) - margin;
            const float u = (float)pixel + (split_mix(&state) % 2 ? 0.3F : 0.8F);
            places[i][d] = (sampler & NORMALIZED) && d < shape->dimensions ? u / (float)size : u;
        }
    }
}

static void expect_samples(clcuda_kernel *kernel, const image_shape *shape, clcuda_image *image,
                           unsigned sampler) {
    float places[PLACES][4] = {0};
    float got[PLACES][4];
    choose_places(shape, sampler, places);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_from_host(context, sizeof places, 0, places);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(PLACES, 8), image, clcuda_arg_sampler(sampler),
                  buffer);
    EXPECT_OK(clcuda_buffer_read(buffer, queue, 0, sizeof got, got));
    const bool is_coarse =
        (sampler & CLCUDA_SAMPLER_LINEAR) && clcuda_image_uses_texture_units(image);
    const double tolerance = is_coarse ? (shape->dimensions + 1) / 256.0 : 1e-5;
    for (size_t i = 0; i < PLACES; i++) {
        for (size_t channel = 0; channel < 4; channel++) {
            const double wanted = sampled(shape, sampler, places[i], channel);
            if (fabs(got[i][channel] - wanted) <= tolerance)
                continue;
            ck_abort_msg("%s %s, sampler 0x%x at (%g, %g, %g): channel %zu is %g, not %g",
                         shape->name, layout_of(image), sampler, places[i][0], places[i][1],
                         places[i][2], channel, got[i][channel], wanted);
        }
    }
}

static void try_samplers(clcuda_program *program, const image_shape *shape, unsigned flags) {
    static const unsigned ways[] = {CLCUDA_SAMPLER_CLAMP_TO_EDGE,
                                    CLCUDA_SAMPLER_CLAMP,
                                    NORMALIZED | CLCUDA_SAMPLER_CLAMP_TO_EDGE,
                                    NORMALIZED | CLCUDA_SAMPLER_CLAMP,
                                    NORMALIZED | CLCUDA_SAMPLER_REPEAT,
                                    NORMALIZED | CLCUDA_SAMPLER_MIRRORED_REPEAT};
    float colors[MOST_PIXELS][4];
    for (size_t i = 0; i < 4 * COUNT(colors); i++)
        colors[i / 4][i % 4] = color_of(i / 4, i % 4);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "sample");
    CLCUDA_AUTO(image)
    image = image_of(shape, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT,
                     flags | CLCUDA_BUFFER_READ_ONLY);
    clcuda_image_write(image, queue, NULL, colors);
    /* PoCL takes a layer's number for a normalised coordinate too. */
    const bool scales_layers =
        strstr(clcuda_platform_name(clcuda_device_platform(device)), "Portable");
    for (size_t i = 0; i < 2 * (shape->is_array && scales_layers ? 2 : COUNT(ways)); i++)
        expect_samples(kernel, shape, image, ways[i / 2] | (i % 2 ? CLCUDA_SAMPLER_LINEAR : 0));
}

/* ---- Integers ---- */

static void expect_numbers(const image_shape *shape, clcuda_image *image, const char *what,
                           const uint32_t *got, uint32_t factor, bool adds_left) {
    const size_t *size = shape->size;
    const size_t last = shape->is_array ? size[shape->dimensions] : 9;
    for (size_t i = 0; i < 4 * pixel_count(size); i++) {
        const size_t x = i / 4 % size[0];
        const size_t own[] = {x, i / 4 / size[0] % size[1], i / 4 / size[0] / size[1], last};
        const size_t left = adds_left && x ? own[i % 4] - (i % 4 == 0) : 0;
        if (got[i] != factor * own[i % 4] + left)
            ck_abort_msg("%s %s, %s: channel %zu of (%zu, %zu, %zu) is %u, not %zu", shape->name,
                         layout_of(image), what, i % 4, x, own[1], own[2], got[i],
                         factor * own[i % 4] + left);
    }
}

static void try_integers(clcuda_program *program, const image_shape *shape, unsigned flags) {
    uint32_t got[4 * MOST_PIXELS];
    CLCUDA_AUTO(kernel) number = clcuda_kernel_create(program, "number");
    CLCUDA_AUTO(kernel) add_left = clcuda_kernel_create(program, "add_left");
    CLCUDA_AUTO(image) image = image_of(shape, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT32, flags);
    CLCUDA_AUTO(buffer) out = zeros(sizeof got);
    CLCUDA_LAUNCH(number, queue, each_pixel(shape), image);
    EXPECT_OK(clcuda_image_read(image, queue, NULL, got));
    expect_numbers(shape, image, "written", got, 1, false);
    CLCUDA_LAUNCH(add_left, queue, each_pixel(shape), image, out);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof got, got));
    expect_numbers(shape, image, "read", got, 1, true);
    if (!has_read_write())
        return;
    CLCUDA_AUTO(kernel) twice = clcuda_kernel_create(program, "double_twice");
    CLCUDA_LAUNCH(twice, queue, each_pixel(shape), image);
    EXPECT_OK(clcuda_image_read(image, queue, NULL, got));
    expect_numbers(shape, image, "read and written", got, 4, false);
    CLCUDA_AUTO(image)
    blind = image_of(shape, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT32, CLCUDA_BUFFER_WRITE_ONLY);
    EXPECT_FAILURE(CLCUDA_LAUNCH(twice, queue, each_pixel(shape), blind), INVALID_ARGUMENT,
                   "read_write image", "write-only");
}

START_TEST(each_shape_is_sampled_read_and_written) {
    const image_shape *shape = &image_shapes[_i];
    CLCUDA_AUTO(program) program = program_for(shape, NULL);
    for (int is_exact = 0; is_exact <= has_texture_objects(); is_exact++) {
        try_samplers(program, shape, is_exact ? CLCUDA_IMAGE_EXACT : 0);
        try_integers(program, shape, is_exact ? CLCUDA_IMAGE_EXACT : 0);
    }
    CLCUDA_AUTO(kernel) number = clcuda_kernel_create(program, "number");
    const image_shape *next = &image_shapes[(_i + 1) % SHAPE_COUNT];
    CLCUDA_AUTO(image) other = image_of(next, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT32, 0);
    EXPECT_FAILURE(CLCUDA_LAUNCH(number, queue, each_pixel(next), other), INVALID_ARGUMENT,
                   shape->name, next->is_array ? "D array" : "the image is ");
}
END_TEST

START_TEST(checks_know_the_layers_and_the_one_coordinate) {
    const image_shape *shape = &image_shapes[_i ? _i * 2 - 1 : SHAPE_1D];
    static const char *const reports[] = {
        "writes at x = 7 of the image 'to', whose width is 7",
        "writes at layer = 4 of the image 'to', whose number of layers is 4",
        "writes at layer = 3 of the image 'to', whose number of layers is 3"};
    CLCUDA_AUTO(program) program = program_for(shape, "-clcuda-check");
    try_integers(program, shape, 0);
    CLCUDA_AUTO(kernel) number = clcuda_kernel_create(program, "number");
    CLCUDA_AUTO(image) image = image_of(shape, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT32, 0);
    clcuda_range range = each_pixel(shape);
    range.global[_i]++;
    CLCUDA_LAUNCH(number, queue, range, image);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, reports[_i]);
}
END_TEST

/* Without checks and with them. */
START_TEST(an_image_on_a_buffer_shares_its_bytes) {
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(
                        context,
                        "kernel void turn(image1d_buffer_t in, write_only image1d_buffer_t out) {\n"
                        "    int x = get_global_id(0), last = get_global_size(0) - 1;\n"
                        "    write_imageui(out, x, read_imageui(in, last - x).wzyx); }"),
                    OPTIONS(_i ? "-clcuda-check" : ""));
    CLCUDA_AUTO(kernel) turn = clcuda_kernel_create(program, "turn");
    const clcuda_channel_order order = CLCUDA_CHANNELS_RGBA;
    const clcuda_channel_type type = CLCUDA_CHANNEL_UINT8;
    char text[] = "abcdefgh";
    clcuda_buffer *source = clcuda_buffer_create_from_host(context, sizeof text, 0, text);
    CLCUDA_AUTO(buffer) target = clcuda_buffer_create(context, 8, 0);
    CLCUDA_AUTO(buffer) odd = clcuda_buffer_create_view(target, 1, 4);
    CLCUDA_AUTO(image) in = clcuda_image_create_on_buffer(source, order, type, 2);
    CLCUDA_AUTO(image) out = clcuda_image_create_on_buffer(target, order, type, 2);
    clcuda_buffer_release(source);
    EXPECT_OK(clcuda_image_write(in, queue, &(clcuda_box){.size = {1}}, "ABCD"));
    EXPECT_OK(CLCUDA_LAUNCH(turn, queue, clcuda_range_1d(2, 1), in, out));
    EXPECT_OK(clcuda_buffer_read(target, queue, 0, 8, text));
    ck_assert_str_eq(text, "hgfeDCBA");
    CLCUDA_AUTO(image) twin = clcuda_image_create_on_buffer(target, order, type, 2);
    const clcuda_box first = {.size = {1}};
    EXPECT_FAILURE(clcuda_image_copy(out, queue, NULL, twin, NULL), INVALID_VALUE, "overlap");
    EXPECT_FAILURE(clcuda_image_copy_to_buffer(out, queue, &first, odd, 0), INVALID_VALUE,
                   "overlap");
    EXPECT_FAILURE(clcuda_image_copy_from_buffer(out, queue, NULL, target, 0), INVALID_VALUE,
                   "overlap");
    EXPECT_OK(clcuda_image_copy_to_buffer(out, queue, &first, target, 4));
    EXPECT_BYTES(target, "hgfehgfe", 8);
    EXPECT_NULL(clcuda_image_create_on_buffer(target, order, type, 3), OUT_OF_BOUNDS, "12 bytes");
    EXPECT_NULL(clcuda_image_create_on_buffer(odd, order, type, 1), UNSUPPORTED, "offset 1");
}
END_TEST

void add_image_shape_tests(Suite *suite) {
    if (!has_images("shapes of images"))
        return;
    TCase *tests = add_case(suite, "image shapes");
    tcase_set_tags(tests, "images");
    const bool writes_3d = clcuda_device_has_extension(device, "cl_khr_3d_image_writes");
    if (!writes_3d)
        skip("kernels on 3D images", "the device cannot write them");
    tcase_add_loop_test(tests, each_shape_is_sampled_read_and_written, 0, SHAPE_3D + writes_3d);
    tcase_add_loop_test(tests, checks_know_the_layers_and_the_one_coordinate, 0, 3);
    if (info->max_image_buffer)
        tcase_add_loop_test(tests, an_image_on_a_buffer_shares_its_bytes, 0, 2);
    else
        skip("images on buffers", "the device has none");
}
