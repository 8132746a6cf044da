#include "image_shapes.h"
#include "model/model.h"

#include <pthread.h>

enum { THREADS = 8 };

static size_t thread_count;

/* The host executor runs no PTX, and code with checks has other parameters. */
static clcuda_kernel *from_native_code(clcuda_kernel *kernel) {
    if (is_host_executor() || getenv("CLCUDA_CHECK"))
        return clcuda_kernel_retain(kernel);
    size_t bytes = 0;
    const void *code = clcuda_program_native_code(clcuda_kernel_program(kernel), &bytes);
    return kernel_of(clcuda_program_create_from_native(context, code, bytes),
                     clcuda_kernel_name(kernel));
}

static clcuda_kernel *fetch_or_null(void) {
    const bool is_opencl = info->backend == CLCUDA_BACKEND_OPENCL;
    if (is_stand_in() || is_rusticl() || !(is_opencl || has_texture_objects()))
        return NULL;
    return kernel_of(
        clcuda_program_create(
            context,
            "extern \"C\" __global__ void fetch(cudaTextureObject_t texture, unsigned char *out) {"
            "    const uchar4 pixel = tex2D<uchar4>(texture, 0.5f, 0.5f);"
            "    out[0] = pixel.x, out[1] = pixel.y, out[2] = pixel.z, out[3] = pixel.w;"
            "}"),
        "fetch");
}

/* $CLCUDA_TEST_STEPS sets the length. */
static void play_seed(uint64_t seed) {
    const char *given = getenv("CLCUDA_TEST_STEPS");
    const size_t usual_steps = is_real_gpu() ? 200000 : is_simulator() ? 1500 : 6000;
    const size_t steps = given ? strtoull(given, NULL, 10) : usual_steps;
    CLCUDA_AUTO(kernel) mix_in = mix_kernel();
    CLCUDA_AUTO(context)
    far = clcuda_context_create(clcuda_platform_open_device(clcuda_device_platform(device), 0));
    CLCUDA_AUTO(kernel) native_mix_in = from_native_code(mix_in);
    CLCUDA_AUTO(kernel) fetch = fetch_or_null();
    play plays[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < thread_count; i++) {
        plays[i] = (play){seed * THREADS + i,
                          steps / thread_count,
                          mix_in,
                          queue,
                          far,
                          .runs_only_mix_in = is_stand_in(),
                          native_mix_in,
                          fetch};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_play, &plays[i]), 0);
    }
    for (size_t i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < thread_count; i++) {
        ck_assert_msg(!*plays[i].failure, "seed %llu: %s", (unsigned long long)seed,
                      plays[i].failure);
        ck_assert_uint_gt(plays[i].bytes_compared, plays[i].steps);
    }
}

START_TEST(random_calls_from_one_thread_and_from_eight_equal_the_model) {
    thread_count = _i ? THREADS : 1;
    for_each_seed(play_seed);
}
END_TEST

void add_model_tests(Suite *suite) {
    tcase_add_loop_test(add_case(suite, "model"),
                        random_calls_from_one_thread_and_from_eight_equal_the_model, 0, 2);
}
