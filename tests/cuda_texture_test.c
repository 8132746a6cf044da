/* Texture objects mean on OpenCL what they do on CUDA and HIP. */
#include "image_shapes.h"

enum { PIXELS = 8 };

/* The image has at most two pixels on each side. */
static clcuda_image *numbered(clcuda_image *image) {
    int integers[PIXELS][4];
    float floats[PIXELS][4];
    for (int i = 0; i < PIXELS; i++) {
        for (int k = 0; k < 4; k++) {
            integers[i][k] = k ? k : 100 * i;
            floats[i][k] = (float)integers[i][k];
        }
    }
    const bool is_float = clcuda_image_get_info(image)->type == CLCUDA_CHANNEL_FLOAT;
    clcuda_image_write(image, queue, NULL, is_float ? (void *)floats : (void *)integers);
    return image;
}

static clcuda_image *plane(clcuda_channel_order order, clcuda_channel_type type) {
    return numbered(clcuda_image_create_2d(context, order, type, 2, 2, 0));
}

static clcuda_program *texture_program(const char *option) {
    return built(clcuda_program_create(context, kernel_cuda_textures_cu), OPTIONS(option));
}

START_TEST(each_texture_keeps_its_sampler_through_calls) {
    CLCUDA_AUTO(kernel)
    planes = kernel_of(
        _i ? texture_program("-clcuda-check") : reopened(texture_program(NULL), false), "planes");
    CLCUDA_AUTO(image) image = plane(CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT);
    CLCUDA_AUTO(buffer) whole = zeros(5 * sizeof(int));
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_view(whole, sizeof(int), 4 * sizeof(int));
    clcuda_range range = clcuda_range_1d(1, 1);
    range.shared_bytes = 4 * sizeof(float);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(planes, queue, range, _i ? whole : out,
                  clcuda_arg_texture(image, CLCUDA_SAMPLER_LINEAR | CLCUDA_SAMPLER_CLAMP_TO_EDGE),
                  clcuda_arg_texture(image, 0), 0.75F, clcuda_arg_texture(image, 0));
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(_i ? whole : out, 50, 203, 2, 1);
}
END_TEST

START_TEST(a_texture_may_be_chosen_and_kept_in_a_variable) {
    CLCUDA_AUTO(kernel)
    choices = kernel_of(texture_program(_i ? "-clcuda-check" : NULL), "choices");
    CLCUDA_AUTO(image) image = plane(CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT);
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    CLCUDA_LAUNCH(choices, queue, clcuda_range_1d(1, 1), out,
                  clcuda_arg_texture(image, CLCUDA_SAMPLER_LINEAR | CLCUDA_SAMPLER_CLAMP_TO_EDGE),
                  clcuda_arg_texture(image, 0), 1);
    EXPECT_INTS(out, 25, 0, 102, 1);
}
END_TEST

START_TEST(textures_have_every_shape) {
    const clcuda_channel_order rgba = CLCUDA_CHANNELS_RGBA;
    const clcuda_channel_type type = CLCUDA_CHANNEL_INT32;
    CLCUDA_AUTO(kernel) shapes = kernel_of(texture_program(NULL), "shapes");
    CLCUDA_AUTO(image) line = numbered(clcuda_image_create_1d(context, rgba, type, 2, 0));
    CLCUDA_AUTO(image) lines = numbered(clcuda_image_create_1d_array(context, rgba, type, 2, 2, 0));
    CLCUDA_AUTO(image)
    layers = numbered(clcuda_image_create_2d_array(context, rgba, type, 2, 2, 2, 0));
    CLCUDA_AUTO(image)
    volume = numbered(clcuda_image_create_3d(context, rgba, CLCUDA_CHANNEL_UINT32, 2, 2, 2, 0));
    CLCUDA_AUTO(buffer) out = zeros(5 * sizeof(int));
    CLCUDA_LAUNCH(shapes, queue, clcuda_range_1d(1, 1), out, clcuda_arg_texture(line, 0),
                  clcuda_arg_texture(lines, 0), clcuda_arg_texture(layers, 0),
                  clcuda_arg_texture(volume, 0));
    EXPECT_INTS(out, 100, 200, 500, 600, 1);
}
END_TEST

START_TEST(arguments_that_opencl_cannot_sample_alike_are_refused) {
    CLCUDA_AUTO(kernel) shapes = kernel_of(texture_program(NULL), "shapes");
    CLCUDA_AUTO(image) flat = plane(CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_INT32);
    CLCUDA_AUTO(image) swapped = plane(CLCUDA_CHANNELS_BGRA, CLCUDA_CHANNEL_UNORM8);
    EXPECT_FAILURE(clcuda_kernel_set_arg(shapes, 1, clcuda_arg_texture(flat, 0)), INVALID_ARGUMENT,
                   "'line' of type cudaTextureObject_t", "the image is 2D");
    EXPECT_FAILURE(clcuda_kernel_set_arg(shapes, 1, CLCUDA_ARG(flat)), INVALID_ARGUMENT,
                   "clcuda_arg_texture");
    EXPECT_FAILURE(clcuda_kernel_set_arg(shapes, 0, clcuda_arg_texture(flat, 0)), INVALID_ARGUMENT,
                   "it takes a buffer");
    EXPECT_FAILURE(clcuda_kernel_set_arg(shapes, 1, clcuda_arg_texture(swapped, 0)), UNSUPPORTED,
                   "R, RG or RGBA");
}
END_TEST

static const struct {
    const char *statements, *message;
} refused[] = {
    {"*out = tex2D<float>(*out ? t : 0, 0, 0);", "a texture object that is not a parameter"},
    {"auto u = t; u++; *out = tex2D<float>(u, 0, 0);", "that is not a parameter"},
    {"auto u = t, *p = &u; *p = 0; *out = tex2D<float>(u, 0, 0);", "that is not a parameter"},
    {"*out = tex2D<float>(t, 0, 0) + tex1D<float>(t, 0);", "'t' is sampled both as"},
    {"t++; *out = tex2D<float>(t, 0, 0);", "changing the texture 't'"},
    {"*out = tex1Dfetch<float>(t, 0);", "'tex1Dfetch'"},
};

START_TEST(a_texture_that_opencl_cannot_follow_is_refused) {
    char source[200];
    snprintf(source, sizeof source, "__global__ void k(cudaTextureObject_t t, float *out) {\n%s }",
             refused[_i].statements);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "source:2:", refused[_i].message);
}
END_TEST

void add_cuda_texture_tests(Suite *suite) {
    const bool is_opencl = info->backend == CLCUDA_BACKEND_OPENCL;
    if (!has_images("CUDA's textures") || is_stand_in() || !(is_opencl || has_texture_objects()))
        return;
    TCase *tests = add_case(suite, "cuda textures");
    tcase_set_tags(tests, "images");
    tcase_add_loop_test(tests, each_texture_keeps_its_sampler_through_calls, 0, 1 + is_opencl);
    tcase_add_loop_test(tests, a_texture_may_be_chosen_and_kept_in_a_variable, 0, 1 + is_opencl);
    if (info->vendor != CLCUDA_VENDOR_AMD || is_opencl) /* whose texture units have no 1D arrays */
        tcase_add_test(tests, textures_have_every_shape);
    if (!is_opencl)
        return;
    tcase_add_test(tests, arguments_that_opencl_cannot_sample_alike_are_refused);
    tcase_add_loop_test(tests, a_texture_that_opencl_cannot_follow_is_refused, 0, COUNT(refused));
}
