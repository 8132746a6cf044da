/* Images as the texture and surface objects of C++ kernels, and kernels that know of no textures.
 */
#include "image_shapes.h"

#include <clcuda/interop.h>

static clcuda_image *grey_image(unsigned flags) {
    clcuda_image *image =
        clcuda_image_create_2d(context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_FLOAT, 4, 2, flags);
    clcuda_image_write(image, queue, NULL, (float[]){1, 2, 3, 4, 11, 12, 13, 14});
    return image;
}

static float first_float(clcuda_buffer *buffer) {
    float got = 0;
    EXPECT_OK(clcuda_buffer_read(buffer, queue, 0, sizeof got, &got));
    return got;
}

static float seen(clcuda_kernel *look, clcuda_image *image, unsigned sampler, float x, float y) {
    CLCUDA_AUTO(buffer) out = zeros(sizeof(float));
    CLCUDA_LAUNCH(look, queue, clcuda_range_1d(1, 1), clcuda_arg_texture(image, sampler), x, y,
                  out);
    return first_float(out);
}

static clcuda_kernel *object_kernel(const char *name) {
    return kernel_of(clcuda_program_create(context, kernel_texture_objects_cu), name);
}

START_TEST(a_cxx_kernel_samples_a_texture_and_writes_a_surface) {
    enum { N = CLCUDA_SAMPLER_NORMALIZED, LINEAR = CLCUDA_SAMPLER_LINEAR };
    CLCUDA_AUTO(kernel) look = object_kernel("look");
    CLCUDA_AUTO(kernel) paint = clcuda_kernel_create(clcuda_kernel_program(look), "paint");
    CLCUDA_AUTO(image) image = grey_image(0);
    ck_assert_float_eq(seen(look, image, 0, 2.9F, 1.1F), 13);
    ck_assert_float_eq(seen(look, image, CLCUDA_SAMPLER_CLAMP_TO_EDGE, 99, -99), 4);
    ck_assert_float_eq(seen(look, image, CLCUDA_SAMPLER_CLAMP, 4.5F, 0.5F), 0);
    ck_assert_float_eq(seen(look, image, N | CLCUDA_SAMPLER_REPEAT, -0.1F, 2.6F), 14);
    ck_assert_float_eq(seen(look, image, N | CLCUDA_SAMPLER_MIRRORED_REPEAT, 1.3F, -0.1F), 3);
    ck_assert_float_eq(seen(look, image, LINEAR, 1.75F, 1), 7.25F);
    CLCUDA_LAUNCH(paint, queue, clcuda_range_1d(3, 3), clcuda_arg_surface(image), -1.0F);
    ck_assert_float_eq(seen(look, image, 0, 2.5F, 1.5F), -1);
    ck_assert_float_eq(seen(look, image, 0, 3.5F, 1.5F), 14);

    CLCUDA_AUTO(kernel)
    layered = clcuda_kernel_create(clcuda_kernel_program(look), "look_in_layer");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    clcuda_image *layers =
        clcuda_image_create_2d_array(context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_INT32, 2, 1, 2, 0);
    clcuda_image_write(layers, queue, NULL, (int[]){5, 6, 7, -8});
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(layered, queue, clcuda_range_1d(1, 1), clcuda_arg_texture(layers, 0), 1, out);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_image_release(layers);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, -8);
}
END_TEST

START_TEST(mistakes_with_textures_and_surfaces_are_refused) {
    CLCUDA_AUTO(kernel) look = object_kernel("look");
    CLCUDA_AUTO(image) image = grey_image(CLCUDA_BUFFER_READ_ONLY);
    CLCUDA_AUTO(image) blind = grey_image(CLCUDA_BUFFER_WRITE_ONLY);
    CLCUDA_AUTO(image) exact = grey_image(CLCUDA_IMAGE_EXACT);
    CLCUDA_AUTO(image) moved = grey_image(0);
    CLCUDA_AUTO(image)
    integers = clcuda_image_create_1d(context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_INT8, 1, 0);
    clcuda_image_native(moved);
#define EXPECT_REFUSAL(index, arg, ...)                                                            \
    EXPECT_FAILURE(clcuda_kernel_set_arg(look, index, arg), __VA_ARGS__)
    EXPECT_REFUSAL(0, CLCUDA_ARG(image), INVALID_ARGUMENT, "clcuda_arg_texture");
    EXPECT_REFUSAL(1, clcuda_arg_texture(image, 0), INVALID_ARGUMENT, "floating",
                   "a texture object");
    EXPECT_REFUSAL(0, clcuda_arg_texture(NULL, 0), INVALID_HANDLE, "image");
    EXPECT_REFUSAL(0, clcuda_arg_texture(image, CLCUDA_SAMPLER_REPEAT), INVALID_VALUE,
                   "NORMALIZED");
    EXPECT_REFUSAL(0, clcuda_arg_texture(integers, CLCUDA_SAMPLER_LINEAR), INVALID_ARGUMENT,
                   "integers");
    EXPECT_REFUSAL(0, clcuda_arg_texture(blind, 0), INVALID_ARGUMENT, "write-only");
    EXPECT_REFUSAL(0, clcuda_arg_surface(image), INVALID_ARGUMENT, "read-only");
    EXPECT_REFUSAL(0, clcuda_arg_texture(exact, 0), UNSUPPORTED, "CLCUDA_IMAGE_EXACT");
    EXPECT_REFUSAL(0, clcuda_arg_surface(moved), UNSUPPORTED, "clcuda_image_native");
#undef EXPECT_REFUSAL
    EXPECT_OK(clcuda_kernel_set_arg(look, 0, clcuda_arg_texture(image, 0)));
    EXPECT_NULL(clcuda_image_native(image), INVALID_STATE, "texture or surface");
}
END_TEST

START_TEST(a_device_without_texture_objects_refuses_them) {
    CLCUDA_AUTO(kernel)
    k = kernel_of(clcuda_program_create(context, "kernel void k(ulong t) {}"), "k");
    CLCUDA_AUTO(image)
    image = clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, 1, 1, 0);
    EXPECT_FAILURE(clcuda_kernel_set_arg(k, 0, clcuda_arg_surface(image)), UNSUPPORTED,
                   "a surface object", "texture_objects");
}
END_TEST

static clcuda_status blend(clcuda_kernel *kernel, clcuda_image *from, clcuda_image *to) {
    return CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), from, to);
}

/* `blend` writes to pixel (0, 0) what it samples at (0.5 + 1 / 1024, 0.5), where only exact weights
 * reach the second pixel. */
static void expect_blend(clcuda_image *to, float wanted) {
    float got = 0;
    EXPECT_OK(clcuda_image_read(to, queue, &(clcuda_box){.size = {1, 1}}, &got));
    ck_assert_float_eq(got, wanted);
}

/* A stripped binary must remember that it takes textures, and the source's first build takes
 * nothing else. */
static clcuda_kernel *blend_kernel(bool is_stripped) {
    static const char source[] =
        "constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
        "kernel void blend(read_only image2d_t from, write_only image2d_t to) {\n"
        "    write_imagef(to, (int2)(0), read_imagef(from, linear, (float2)(0.5f + 0x1p-10f, "
        "0.5f)));\n"
        "}\n";
    clcuda_program *program = built(clcuda_program_create(context, source), NULL);
    return kernel_of(is_stripped ? reopened(program, true) : program, "blend");
}

START_TEST(a_recorded_launch_follows_its_image_off_the_texture_units) {
    CLCUDA_AUTO(kernel) kernel = blend_kernel(_i);
    CLCUDA_AUTO(image) from = grey_image(0);
    CLCUDA_AUTO(image) to = grey_image(0);
    clcuda_queue_begin_recording(queue);
    blend(kernel, from, to);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_image_fill(to, queue, NULL, &(float){0}, sizeof(float));
    clcuda_graph_launch(graph, queue, NULL);
    expect_blend(to, 1);
    clcuda_image_native(from);
    clcuda_graph_launch(graph, queue, NULL);
    expect_blend(to, 1 + 0x1p-10F);
    ck_assert(clcuda_image_uses_texture_units(to));
}
END_TEST

START_TEST(work_behind_a_host_event_follows_its_images_too) {
    CLCUDA_AUTO(kernel) kernel = blend_kernel(_i);
    CLCUDA_AUTO(image) from = grey_image(0);
    CLCUDA_AUTO(image) launched = grey_image(0);
    CLCUDA_AUTO(image) replayed = grey_image(0);
    CLCUDA_AUTO(event) go = clcuda_event_create(context);
    clcuda_queue_begin_recording(queue);
    blend(kernel, from, replayed);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_queue_wait(queue, go);
    clcuda_image_fill_async(from, queue, &(clcuda_box){.size = {1, 1}}, &(float){-2}, sizeof(float),
                            NULL);
    blend(kernel, from, launched);
    clcuda_graph_launch(graph, queue, NULL);
    ck_assert(clcuda_image_native(from) && clcuda_image_native(replayed));
    clcuda_event_signal(go);
    expect_blend(launched, -2 + 0x4p-10F);
    expect_blend(replayed, -2 + 0x4p-10F);
}
END_TEST

START_TEST(native_code_takes_an_exact_image) {
    CLCUDA_AUTO(kernel) first = blend_kernel(false);
    size_t bytes = 0;
    const void *code = clcuda_program_native_code(clcuda_kernel_program(first), &bytes);
    CLCUDA_AUTO(program) program = clcuda_program_create_from_native(context, code, bytes);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "blend");
    CLCUDA_AUTO(image) from = grey_image(CLCUDA_IMAGE_EXACT);
    CLCUDA_AUTO(image) to = grey_image(CLCUDA_IMAGE_EXACT);
    EXPECT_OK(blend(kernel, from, to));
    expect_blend(to, 1 + 0x1p-10F);
}
END_TEST

/* Each kernel holds more values while it samples. On an NVIDIA GPU, some take the largest group
 * with a texture, and would take too many registers for that in software. The second
 * time, the program has been saved and loaded. */
START_TEST(an_exact_image_costs_no_kernel_its_largest_group) {
    static const char source[] =
        "constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
        "#define HOLD(count) kernel void hold##count(read_only image2d_t from, global float *out) {"
        "    float held[count], sum = 0;"
        "    _Pragma(\"unroll\") for (int i = 0; i < count; i++) held[i] = out[1 + i];"
        "    barrier(CLK_GLOBAL_MEM_FENCE);"
        "    float seen = read_imagef(from, linear, (float2)(0.5f + 0x1p-10f, 0.5f)).x;"
        "    _Pragma(\"unroll\") for (int i = 0; i < count; i++) sum = sum * seen + held[i];"
        "    if (get_local_id(0) == get_local_size(0) - 1) *out = sum + seen;"
        "}\n"
        "HOLD(40) HOLD(48) HOLD(56)";
    CLCUDA_AUTO(program) first = built(clcuda_program_create(context, source), NULL);
    clcuda_program_retain(first);
    CLCUDA_AUTO(program) program = _i ? reopened(first, false) : first;
    CLCUDA_AUTO(image) exact = grey_image(CLCUDA_IMAGE_EXACT);
    for (size_t i = 0; i < 3; i++) {
        const char *name = clcuda_program_kernel_signature(program, i)->name;
        CLCUDA_AUTO(kernel) original = clcuda_kernel_create(first, name);
        CLCUDA_AUTO(kernel) hold = clcuda_kernel_create(program, name);
        CLCUDA_AUTO(buffer) out = zeros(64 * sizeof(float));
        const size_t largest = clcuda_kernel_max_group_size(original);
        EXPECT_OK(CLCUDA_LAUNCH(hold, queue, clcuda_range_1d(largest, largest), exact, out));
        ck_assert_float_eq(first_float(out), 1 + 0x1p-10F);
    }
}
END_TEST

/* Saving it again must not make it pass for new code. A stand-in runs none of it. */
START_TEST(a_stripped_binary_of_release_1_gets_plain_memory) {
    uint64_t bytes = 0;
    memcpy(&bytes, kernel_format1_images_clcuda + 16, sizeof bytes);
    clcuda_program *program =
        clcuda_program_create_from_binary(context, kernel_format1_images_clcuda, bytes);
    CLCUDA_AUTO(kernel)
    kernel = clcuda_kernel_create(_i ? program = reopened(program, true) : program, "blend");
    clcuda_program_release(program);
    CLCUDA_AUTO(image) from = grey_image(0);
    CLCUDA_AUTO(image) to = grey_image(0);
    ck_assert(clcuda_image_uses_texture_units(from));
    EXPECT_OK(blend(kernel, from, to));
    ck_assert(!clcuda_image_uses_texture_units(from) && !clcuda_image_uses_texture_units(to));
    expect_blend(to, is_stand_in() ? 1 : 1 + 0x1p-10F);
}
END_TEST

void add_texture_tests(Suite *suite) {
    if (!has_images("texture objects"))
        return;
    TCase *tests = add_case(suite, "image objects");
    tcase_set_tags(tests, "images");
    if (!has_texture_objects()) {
        tcase_add_test(tests, a_device_without_texture_objects_refuses_them);
        return;
    }
    tcase_add_test(tests, mistakes_with_textures_and_surfaces_are_refused);
    if (info->backend == CLCUDA_BACKEND_CUDA && strcmp(info->architecture, "sm_90") == 0)
        tcase_add_loop_test(tests, a_stripped_binary_of_release_1_gets_plain_memory, 0, 2);
    if (is_stand_in())
        return;
    if (!is_host_executor()) /* which loads no PTX */
        tcase_add_test(tests, native_code_takes_an_exact_image);
    tcase_add_loop_test(tests, an_exact_image_costs_no_kernel_its_largest_group, 0, 2);
    tcase_add_test(tests, a_cxx_kernel_samples_a_texture_and_writes_a_surface);
    tcase_add_loop_test(tests, a_recorded_launch_follows_its_image_off_the_texture_units, 0, 2);
    tcase_add_loop_test(tests, work_behind_a_host_event_follows_its_images_too, 0, 2);
}
