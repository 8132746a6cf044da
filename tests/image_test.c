#include "image_shapes.h"

#include <math.h>

static clcuda_kernel *image_kernel(const char *name) {
    return kernel_of(clcuda_program_create(context, kernel_images_cl), name);
}

/* The flags of a loop test's images: its second round is off the texture units. */
static unsigned layout(int round) {
    return round ? CLCUDA_IMAGE_EXACT : 0;
}

static clcuda_image *float_image(size_t width, size_t height, unsigned flags) {
    return clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, width,
                                  height, flags);
}

static void mirror_format(clcuda_program *program, clcuda_channel_order order,
                          clcuda_channel_type type, unsigned flags) {
    enum { WIDTH = 5, HEIGHT = 3 };
    CLCUDA_AUTO(image) from = clcuda_image_create_2d(context, order, type, WIDTH, HEIGHT, flags);
    CLCUDA_AUTO(image) to = clcuda_image_create_2d(context, order, type, WIDTH, HEIGHT, flags);
    const bool is_integer = type >= CLCUDA_CHANNEL_INT8 && type <= CLCUDA_CHANNEL_UINT32;
    CLCUDA_AUTO(kernel)
    kernel = clcuda_kernel_create(program, !is_integer                   ? "mirror_f"
                                           : type < CLCUDA_CHANNEL_UINT8 ? "mirror_i"
                                                                         : "mirror_ui");
    const size_t pixel = clcuda_image_get_info(from)->pixel_bytes;
    unsigned char bytes[WIDTH * HEIGHT * 16];
    unsigned char got[sizeof bytes] = {0};
    for (size_t i = 0; i < sizeof bytes; i++) /* no NaN, no denormal, and no -128 */
        bytes[i] = (unsigned char)(8 + i * 37 % 100 + (i % 3 ? 0 : 128));
    clcuda_image_write_async(from, queue, NULL, bytes, NULL);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_2d(WIDTH, HEIGHT, 1, 1), from, to);
    EXPECT_OK(clcuda_image_read(to, queue, NULL, got));
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        ck_assert_msg(memcmp(got + i * pixel,
                             bytes + (i - i % WIDTH + WIDTH - 1 - i % WIDTH) * pixel, pixel) == 0,
                      "order %x, type %x, pixel %zu", order, type, i);
}

START_TEST(every_format_survives_a_trip_through_a_kernel) {
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, kernel_images_cl), NULL);
    for (int i = 0; i < 12; i++) {
        const clcuda_channel_type type =
            (clcuda_channel_type)(i < 4 ? CLCUDA_CHANNEL_SNORM8 + i : CLCUDA_CHANNEL_INT8 + i - 4);
        if (i >= 2 || takes_cxx())
            mirror_format(program, CLCUDA_CHANNELS_RGBA, type, layout(_i));
        if (!takes_cxx()) /* OpenCL promises no others */
            continue;
        mirror_format(program, CLCUDA_CHANNELS_R, type, layout(_i));
        mirror_format(program, CLCUDA_CHANNELS_RG, type, layout(_i));
    }
    mirror_format(program, CLCUDA_CHANNELS_BGRA, CLCUDA_CHANNEL_UNORM8, layout(_i));
    if (!takes_cxx())
        return;
    mirror_format(program, CLCUDA_CHANNELS_A, CLCUDA_CHANNEL_UNORM8, layout(_i));
    mirror_format(program, CLCUDA_CHANNELS_LUMINANCE, CLCUDA_CHANNEL_FLOAT, layout(_i));
}
END_TEST

static void expect_sample(clcuda_kernel *kernel, clcuda_image *image, unsigned sampler, float x,
                          float y, int channel, float wanted) {
    CLCUDA_AUTO(buffer) out = zeros(16);
    float got[4] = {0};
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, image, clcuda_arg_sampler(sampler), x,
                  y);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof got, got));
    ck_assert_msg(fabsf(got[channel] - wanted) < 1e-4F, "sampler %x at %g, %g gives %g, not %g",
                  sampler, x, y, got[channel], wanted);
}

START_TEST(samplers_address_and_filter_by_the_specification) {
    enum { N = CLCUDA_SAMPLER_NORMALIZED, LINEAR = CLCUDA_SAMPLER_LINEAR };
    CLCUDA_AUTO(kernel) k = image_kernel("sample_2d");
    CLCUDA_AUTO(image) image = float_image(4, 2, CLCUDA_BUFFER_READ_ONLY | layout(_i));
    clcuda_image_write(image, queue, NULL,
                       (float[8][4]){{1}, {2}, {3}, {4}, {11}, {12}, {13}, {14}});
    expect_sample(k, image, 0, 2.9F, 1.1F, 0, 13);
    expect_sample(k, image, CLCUDA_SAMPLER_CLAMP_TO_EDGE, 99, -99, 0, 4);
    expect_sample(k, image, CLCUDA_SAMPLER_CLAMP, 4, 0, 0, 0);
    expect_sample(k, image, N | CLCUDA_SAMPLER_REPEAT, -0.1F, 2.6F, 0, 14);
    expect_sample(k, image, N | CLCUDA_SAMPLER_MIRRORED_REPEAT, 1.3F, -0.1F, 0, 3);
    expect_sample(k, image, LINEAR | CLCUDA_SAMPLER_CLAMP_TO_EDGE, 1.75F, 1, 0, 7.25F);
    expect_sample(k, image, LINEAR | CLCUDA_SAMPLER_CLAMP, 4, 0.5F, 0, 2);
    expect_sample(k, image, LINEAR | N | CLCUDA_SAMPLER_REPEAT, 0, 0.25F, 0, 2.5F);

    CLCUDA_AUTO(image)
    bgra = clcuda_image_create_2d(context, CLCUDA_CHANNELS_BGRA, CLCUDA_CHANNEL_UNORM8, 1, 1,
                                  layout(_i));
    clcuda_image_write(bgra, queue, NULL, (unsigned char[]){255, 0, 51, 102});
    expect_sample(k, bgra, 0, 0, 0, 0, 0.2F);
    expect_sample(k, bgra, 0, 0, 0, 2, 1);
}
END_TEST

START_TEST(channels_saturate_when_written_and_fill_a_color_when_read) {
#define FORMAT(order, type) CLCUDA_CHANNELS_##order, CLCUDA_CHANNEL_##type
    static const struct {
        clcuda_channel_order order;
        clcuda_channel_type type;
        const char *painter;
        float color[4];
        unsigned char stored[8];
        float read[4]; /* by read_imagef */
    } cases[] = {
        {FORMAT(RGBA, UNORM8), "paint_f", {-1, 0.2F, 9, NAN}, {0, 51, 255, 0}, {0, 0.2F, 1, 0}},
        {FORMAT(RG, SNORM8), "paint_f", {-9, 9}, {128, 127}, {-1, 1, 0, 1}},
        {FORMAT(R, SNORM16), "paint_f", {-1}, {1, 128}, {-1, 0, 0, 1}},
        {FORMAT(A, UNORM16), "paint_f", {1, 1, 1, 0.2F}, {51, 51}, {0, 0, 0, 0.2F}},
        {FORMAT(INTENSITY, HALF), "paint_f", {-2}, {0, 192}, {-2, -2, -2, -2}},
        {FORMAT(LUMINANCE, FLOAT), "paint_f", {2}, {0, 0, 0, 64}, {2, 2, 2, 1}},
        {FORMAT(R, FLOAT), "paint_f", {2, 3, 4, 5}, {0, 0, 0, 64}, {2, 0, 0, 1}},
        {FORMAT(RGBA, INT8), "paint_i", {-129, -2, 128, 5}, {128, 254, 127, 5}, {0}},
        {FORMAT(RG, UINT16), "paint_ui", {3e9F, 258}, {255, 255, 2, 1}, {0}},
    };
#undef FORMAT
    CLCUDA_AUTO(kernel) sample = image_kernel("sample_2d");
    for (size_t i = 0; i < COUNT(cases); i++) {
        CLCUDA_AUTO(kernel)
        paint = clcuda_kernel_create(clcuda_kernel_program(sample), cases[i].painter);
        CLCUDA_AUTO(image)
        image = clcuda_image_create_2d(context, cases[i].order, cases[i].type, 1, 1, layout(_i));
        CLCUDA_LAUNCH(paint, queue, clcuda_range_1d(1, 1), image,
                      clcuda_arg_bytes(cases[i].color, sizeof cases[i].color));
        unsigned char stored[sizeof cases[i].stored] = {0};
        EXPECT_OK(clcuda_image_read(image, queue, NULL, stored));
        ck_assert_mem_eq(stored, cases[i].stored, sizeof stored);
        for (int channel = 0; channel < 4 && strcmp(cases[i].painter, "paint_f") == 0; channel++)
            expect_sample(sample, image, 0, 0, 0, channel, cases[i].read[channel]);
    }
}
END_TEST

START_TEST(a_3d_image_is_written_read_and_sampled_in_parts) {
    CLCUDA_AUTO(kernel) sample = image_kernel("sample_3d");
    CLCUDA_AUTO(image)
    image = clcuda_image_create_3d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, 2, 3, 4, 0);
    CLCUDA_AUTO(buffer) out = zeros(16);
    float voxels[24][4] = {0};
    for (int i = 0; i < 24; i++)
        voxels[i][0] = (float)i;
    clcuda_image_write(image, queue, NULL, voxels);
    CLCUDA_LAUNCH(sample, queue, clcuda_range_1d(1, 1), out, image,
                  clcuda_arg_sampler(CLCUDA_SAMPLER_LINEAR | CLCUDA_SAMPLER_CLAMP_TO_EDGE));
    const float wanted[] = {23, 4.5F, 34, 1};
    EXPECT_BYTES(out, wanted, sizeof wanted);

    const bool paints = clcuda_device_has_extension(device, "cl_khr_3d_image_writes");
    CLCUDA_AUTO(kernel)
    paint = paints ? clcuda_kernel_create(clcuda_kernel_program(sample), "paint_3d") : NULL;
    if (paint)
        CLCUDA_LAUNCH(paint, queue, clcuda_range_1d(1, 1), image);
    float part[2][3][2][4] = {0};
    const clcuda_box box = {{1, 1, 2}, {1, 2, 2}, sizeof part[0][0], sizeof part[0]};
    CLCUDA_AUTO(event) done = NULL;
    clcuda_image_read_async(image, queue, &box, part, &done);
    EXPECT_OK(clcuda_event_wait(done));
    ck_assert(part[0][0][0][0] == 15 && part[0][1][0][0] == 17 && part[1][0][0][0] == 21);
    ck_assert(part[1][1][0][0] == (paints ? -5 : 23) && part[0][0][1][0] == 0 &&
              part[0][2][0][0] == 0);
}
END_TEST

START_TEST(mistakes_with_images_are_refused) {
    CLCUDA_AUTO(kernel) mirror = image_kernel("mirror_f");
    CLCUDA_AUTO(kernel) sample = clcuda_kernel_create(clcuda_kernel_program(mirror), "sample_3d");
    CLCUDA_AUTO(image) image = float_image(4, 2, CLCUDA_BUFFER_READ_ONLY);
    CLCUDA_AUTO(buffer) buffer = zeros(128);
    const clcuda_range one = clcuda_range_1d(1, 1);
    float host[32];
    EXPECT_NULL(float_image(0, 2, 0), INVALID_VALUE, "0 pixels");
    EXPECT_NULL(float_image(2, info->max_image_2d[1] + 1, 0), INVALID_VALUE, "dimension 1");
    EXPECT_NULL(
        clcuda_image_create_2d(context, CLCUDA_CHANNELS_BGRA, CLCUDA_CHANNEL_FLOAT, 1, 1, 0),
        INVALID_VALUE, "format");
    EXPECT_FAILURE(
        clcuda_image_read(image, queue, &(clcuda_box){.origin = {1}, .size = {4, 1}}, host),
        OUT_OF_BOUNDS, "image of 4");
    EXPECT_FAILURE(
        clcuda_image_read(image, queue, &(clcuda_box){.size = {4, 2}, .row_pitch = 63}, host),
        INVALID_VALUE, "pitch");
    EXPECT_OK(clcuda_image_read(image, queue, &(clcuda_box){.size = {0, 2}}, NULL));
    EXPECT_FAILURE(CLCUDA_LAUNCH(mirror, queue, one, image, image), INVALID_ARGUMENT, "read-only");
    EXPECT_FAILURE(CLCUDA_LAUNCH(mirror, queue, one, buffer, image), INVALID_ARGUMENT, "2D image",
                   "a buffer");
    EXPECT_FAILURE(clcuda_kernel_set_arg(sample, 1, CLCUDA_ARG(image)), INVALID_ARGUMENT,
                   "image3d_t", "2D");
    EXPECT_FAILURE(clcuda_kernel_set_arg(sample, 2, clcuda_arg_sampler(CLCUDA_SAMPLER_REPEAT)),
                   INVALID_VALUE, "NORMALIZED");
    EXPECT_FAILURE(clcuda_kernel_set_arg(sample, 2, clcuda_arg_sampler(6)), INVALID_VALUE,
                   "two ways");
    EXPECT_OK(clcuda_kernel_set_arg(mirror, 0, CLCUDA_ARG(image)));
}
END_TEST

void add_image_tests(Suite *suite) {
    if (!has_images("images"))
        return;
    TCase *tests = add_case(suite, "image");
    tcase_set_tags(tests, "images");
    const int layouts = 1 + has_texture_objects();
    tcase_add_loop_test(tests, every_format_survives_a_trip_through_a_kernel, 0, layouts);
    tcase_add_loop_test(tests, samplers_address_and_filter_by_the_specification, 0, layouts);
    if (takes_cxx()) /* OpenCL promises few of these formats */
        tcase_add_loop_test(tests, channels_saturate_when_written_and_fill_a_color_when_read, 0,
                            layouts);
    tcase_add_test(tests, a_3d_image_is_written_read_and_sampled_in_parts);
    tcase_add_test(tests, mistakes_with_images_are_refused);
}
