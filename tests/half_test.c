/* cl_khr_fp16 on every half, against the host's doubles and the specification's bounds. An OpenCL
 * driver answers for its own. */
#include "support.h"

#include <math.h>

/* X(the kernel's expression, the host's, the bound in ulps). x, y and z are halves, n is a small
 * integer, and `wide` is a double near x. A bound of ROUNDED asks for the nearest half, and one of
 * WHOLE for an integer. These have code of their own for vectors. */
enum { ROUNDED = 0, WHOLE = -1 };
#define VECTOR_FUNCTIONS(X)                                                                        \
    X(-x, -x, ROUNDED)                                                                             \
    X(x + y, x + y, ROUNDED)                                                                       \
    X(x - y, x - y, ROUNDED)                                                                       \
    X((x * y), (x * y), ROUNDED)                                                                   \
    X(x / y, x / y, ROUNDED)                                                                       \
    X(z / x, z / x, ROUNDED)                                                                       \
    X((x * y) + z, nearest((x * y)) + z, ROUNDED)                                                  \
    X((spare = z, spare -= x * (half)3), z - nearest(x * 3), ROUNDED)                              \
    X(fma(x, y, z), fma(x, y, z), ROUNDED)                                                         \
    X(fmin(x, y) + (half)0, fmin(x, y) + 0, ROUNDED) /* either zero will do */                     \
    X(fmax(x, y) + (half)0, fmax(x, y) + 0, ROUNDED)                                               \
    X(clamp(x, (half)-2, (half)3), fmin(fmax(x, -2), 3), ROUNDED)                                  \
    X(fabs(x), fabs(x), ROUNDED)                                                                   \
    X(copysign(y, x), copysign(y, x), ROUNDED)                                                     \
    X(x < y, TRUTH(x < y), WHOLE)                                                                  \
    X(x > y, TRUTH(x > y), WHOLE)                                                                  \
    X(x <= y, TRUTH(x <= y), WHOLE)                                                                \
    X(x >= y, TRUTH(x >= y), WHOLE)                                                                \
    X(x == y, TRUTH(x == y), WHOLE)                                                                \
    X(x != y, TRUTH(x != y), WHOLE)                                                                \
    X(!x, TRUTH(x == 0), WHOLE)                                                                    \
    X((x && y), TRUTH(x != 0 && y != 0), WHOLE)                                                    \
    X(x < y ? z : x, x < y ? z : x, ROUNDED)                                                       \
    X(isnan(x), TRUTH(isnan(x) != 0), WHOLE)                                                       \
    X(signbit(x), TRUTH(signbit(x) != 0), WHOLE)                                                   \
    X(isnormal(x), TRUTH(isfinite(x) && fabs(x) >= 0x1p-14), WHOLE)                                \
    X(nextafter(x, y), next_after(x, y), ROUNDED)                                                  \
    X(fract(x, &spare), fraction(x), ROUNDED)                                                      \
    X((fract(x, &spare), spare), floor(x), ROUNDED)                                                \
    X(modf(x, &spare), modf(x, &(double){0}), ROUNDED)                                             \
    X((modf(x, &spare), spare), trunc(x), ROUNDED)                                                 \
    X(frexp(x, &count), frexp(x, &(int){0}), ROUNDED)                                              \
    X((frexp(x, &count), count), isfinite(x) && x != 0 ? logb(x) + 1 : 0, WHOLE)                   \
    X(ldexp(x, 4 * n), ldexp(x, 4 * n), ROUNDED)

#define IN_EVERY_MODE(X, call, argument, host, value, bound)                                       \
    X(call##_rte(argument), host(value, rint), bound)                                              \
    X(call##_rtz(argument), host(value, trunc), bound)                                             \
    X(call##_rtp(argument), host(value, ceil), bound)                                              \
    X(call##_rtn(argument), host(value, floor), bound)
#define CONVERSIONS(X)                                                                             \
    X((half)wide, wide, ROUNDED)                                                                   \
    X((half)((float)x * 0.25F), x / 4, ROUNDED)                                                    \
    IN_EVERY_MODE(X, convert_half, wide, to_half, wide, ROUNDED)                                   \
    IN_EVERY_MODE(X, convert_half, (float)wide, to_half, (float)wide, ROUNDED)                     \
    IN_EVERY_MODE(X, convert_half, convert_int_sat(3 * wide), to_half, to_int(3 * wide, trunc),    \
                  ROUNDED)                                                                         \
    IN_EVERY_MODE(X, convert_int_sat, x, to_int, x, WHOLE)                                         \
    IN_EVERY_MODE(X, convert_uchar_sat, x, to_uchar, x, WHOLE)                                     \
    X(convert_short_sat(x), saturated(trunc(x), INT16_MIN, INT16_MAX), WHOLE)                      \
    X(convert_ulong_sat(x), saturated(trunc(x), 0, 0x1p64), WHOLE)

#define SAME_NAME(X, name, bound) X(name(x), name(x), bound)
#define MATH_FUNCTIONS(X)                                                                          \
    SAME_NAME(X, acos, 2)                                                                          \
    SAME_NAME(X, acosh, 2)                                                                         \
    SAME_NAME(X, asin, 2)                                                                          \
    SAME_NAME(X, asinh, 2)                                                                         \
    SAME_NAME(X, atan, 2)                                                                          \
    SAME_NAME(X, atanh, 2)                                                                         \
    SAME_NAME(X, cbrt, 2)                                                                          \
    SAME_NAME(X, cos, 2)                                                                           \
    SAME_NAME(X, cosh, 2)                                                                          \
    SAME_NAME(X, erf, 4)                                                                           \
    SAME_NAME(X, erfc, 4)                                                                          \
    SAME_NAME(X, exp, 2)                                                                           \
    SAME_NAME(X, exp2, 2)                                                                          \
    SAME_NAME(X, exp10, 2)                                                                         \
    SAME_NAME(X, expm1, 2)                                                                         \
    SAME_NAME(X, log, 2)                                                                           \
    SAME_NAME(X, log2, 2)                                                                          \
    SAME_NAME(X, log10, 2)                                                                         \
    SAME_NAME(X, log1p, 2)                                                                         \
    SAME_NAME(X, sin, 2)                                                                           \
    SAME_NAME(X, sinh, 2)                                                                          \
    SAME_NAME(X, tan, 2)                                                                           \
    SAME_NAME(X, tanh, 2)                                                                          \
    X(tgamma(x) + (half)0, nearest(tgamma(x)) + 0, 3) /* an underflow may have either sign */      \
    SAME_NAME(X, ceil, ROUNDED)                                                                    \
    SAME_NAME(X, floor, ROUNDED)                                                                   \
    SAME_NAME(X, logb, ROUNDED)                                                                    \
    SAME_NAME(X, rint, ROUNDED)                                                                    \
    SAME_NAME(X, round, ROUNDED)                                                                   \
    SAME_NAME(X, sqrt, ROUNDED)                                                                    \
    SAME_NAME(X, trunc, ROUNDED)                                                                   \
    X(rsqrt(x), 1 / sqrt(x), 1)                                                                    \
    X(acospi(x), acos(x) / M_PI, 2)                                                                \
    X(asinpi(x), asin(x) / M_PI, 2)                                                                \
    X(atanpi(x), atan(x) / M_PI, 2)                                                                \
    X(sinpi(x), sin_pi(x), 2)                                                                      \
    X(cospi(x), sin_pi(x + 0.5) + 0, 2)                                                            \
    X(tanpi(x), sin_pi(x) / (sin_pi(x + 0.5) + 0), 2)                                              \
    X(sincos(x, &spare), sin(x), 2)                                                                \
    X((sincos(x, &spare), spare), cos(x), 2)                                                       \
    X(degrees(x), x * 180 / M_PI, 2)                                                               \
    X(radians(x), x / 180 * M_PI, 2)                                                               \
    X(ilogb(x), isnan(x) ? INT32_MAX : saturated(logb(x), INT32_MIN, INT32_MAX), WHOLE)            \
    X(atan2(x, y), atan2(x, y), 2)                                                                 \
    X(atan2pi(x, y), atan2(x, y) / M_PI, 2)                                                        \
    X(fdim(x, y), fdim(x, y), ROUNDED)                                                             \
    X(fmod(x, y), fmod(x, y), ROUNDED)                                                             \
    X(remainder(x, y), remainder(x, y), ROUNDED)                                                   \
    X(hypot(x, y), hypot(x, y), 2)                                                                 \
    X(pow(x, y), pow(x, y), 4)                                                                     \
    X(pown(x, n), pow(x, n), 4)                                                                    \
    X(rootn(fabs(x), n), n ? pow(fabs(x), 1.0 / n) : NAN, 4)

/* ---- The host's halves, which it holds in doubles ---- */

static const double largest = 65504;

static double value_of(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int steps = (bits & 1023) + (exponent ? 1024 : 0);
    const double size = exponent < 31 ? ldexp(steps, exponent - 25 + !exponent)
                        : bits & 1023 ? NAN
                                      : INFINITY;
    return copysign(size, bits >> 15 ? -1 : 1);
}

static double ulp_at(double x) {
    return ldexp(1, (isfinite(x) && fabs(x) > 0x1p-14 ? ilogb(x) : -14) - 10);
}

static double to_half(double x, double (*to_whole)(double)) {
    const double result = to_whole(x / ulp_at(x)) * ulp_at(x);
    if (!isfinite(x) || fabs(result) <= largest)
        return result;
    const bool rounds_outward = to_whole(copysign(0.75, x)) != 0;
    return copysign(rounds_outward ? INFINITY : largest, x);
}

static double nearest(double x) {
    return to_half(x, rint);
}

static double saturated(double x, double lowest, double highest) {
    return isnan(x) ? 0 : fmin(fmax(x, lowest), highest) + 0;
}

static double to_int(double x, double (*to_whole)(double)) {
    return saturated(to_whole(x), INT32_MIN, INT32_MAX);
}

static double to_uchar(double x, double (*to_whole)(double)) {
    return saturated(to_whole(x), 0, UINT8_MAX);
}

static double next_after(double x, double y) {
    return x == y ? y : to_half(nextafter(x, y), y > x ? ceil : floor);
}

static double fraction(double x) {
    if (x == 0 || !isfinite(x))
        return isinf(x) ? copysign(0, x) : x;
    return fmin(x - floor(x), 1 - 0x1p-11);
}

static double sin_pi(double x) {
    return isfinite(x) && x == floor(x) ? copysign(0, x) : sin(M_PI * remainder(x, 2));
}

/* ---- Running and comparing ---- */

typedef struct {
    uint16_t x, y, z;
    int16_t n;
    double wide;
} sample;

enum { EDGES = 16, EDGE_PAIRS = EDGES * EDGES, MOST_SAMPLES = 65808 /* a multiple of 48 */ };

/* All pairs of the edge cases, and then every x, in an order whose start is a fair sample. */
static sample sample_at(size_t index) {
    static const uint16_t edges[EDGES / 2] = {0, 1, 0x3ff, 0x400, 0x3c00, 0x7bff, 0x7c00, 0x7e00};
    static const double offsets[] = {0, 0.25, 0.5, 0.5 + 0x1p-30, 0.5 - 0x1p-30, -0.5, 0.75};
    const uint64_t random = split_mix(&(uint64_t){index});
    sample made = {(uint16_t)(index * 40503), (uint16_t)random, (uint16_t)(random >> 16),
                   .n = (int16_t)((int)(index % 19) - 9)};
    if (index < EDGE_PAIRS) {
        made.x = (uint16_t)(edges[index / 2 % 8] | index % 2 << 15);
        made.y = (uint16_t)(edges[index / 32] | index / 16 % 2 << 15);
    } else if (index % 3 == 0) {
        made.y = made.x ^ (made.y & 0x8803); /* of a like size, or the same */
    }
    const double x = value_of(made.x);
    made.wide = x + offsets[(random >> 32) % COUNT(offsets)] * ulp_at(x);
    return made;
}

/* Runs the statements on vectors of that width. A row of the result is one statement's. */
static float *evaluate(const char *statements, size_t rows, int width, size_t count) {
    static sample samples[MOST_SAMPLES];
    for (size_t i = 0; i < count; i++)
        samples[i] = sample_at(i);
    char option[32];
    snprintf(option, sizeof option, width > 1 ? "-DWIDTH=%d" : "-DWIDTH=", width);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_every_half_cl);
    clcuda_program_add_header(program, "statements.cl", statements);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(built(program, OPTIONS(option)), "evaluate");
    CLCUDA_AUTO(buffer)
    in = clcuda_buffer_create_from_host(context, count * sizeof *samples, 0, samples);
    const size_t bytes = rows * count * sizeof(float);
    CLCUDA_AUTO(buffer) out = zeros(bytes);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(count / (size_t)width, 0), out, in);
    float *results = malloc(bytes);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, bytes, results));
    return results;
}

static bool is_right(double got, double exact, int bound) {
    const double wanted = bound == WHOLE ? (float)exact + 0 : nearest(exact);
    if (got == wanted)
        return !signbit(got) == !signbit(wanted);
    if (bound <= ROUNDED || exact == 0 || !isfinite(exact))
        return isnan(got) && isnan(wanted);
    return fabs((isinf(got) ? copysign(0x1p16, got) : got) - exact) <= bound * ulp_at(exact);
}

static void check(const char *what, const sample *in, double got, double exact, int bound) {
    if (!is_right(got, exact, bound))
        ck_abort_msg("%s is %a, not %a, for x = %a, y = %a, z = %a, n = %d, wide = %a", what, got,
                     exact, value_of(in->x), value_of(in->y), value_of(in->z), in->n, in->wide);
}

#define STATEMENT(device, host, bound) "PUT(" #device ");\n"
#define NAME(device, host, bound) #device,
#define COMPARE(device, host, bound) check(#device, &in, results[row++ * count + i], host, bound);
#define CHECK_ALL(FUNCTIONS, width, most)                                                          \
    const size_t count = is_simulator() ? 768 : (most);                                            \
    float *results =                                                                               \
        evaluate(FUNCTIONS(STATEMENT), COUNT(((const char *[]){FUNCTIONS(NAME)})), width, count);  \
    for (size_t i = 0; i < count; i++) {                                                           \
        const sample in = sample_at(i);                                                            \
        const double x = value_of(in.x);                                                           \
        __attribute__((unused)) const double y = value_of(in.y);                                   \
        __attribute__((unused)) const double z = value_of(in.z);                                   \
        __attribute__((unused)) const double wide = in.wide;                                       \
        __attribute__((unused)) const int n = in.n;                                                \
        size_t row = 0;                                                                            \
        FUNCTIONS(COMPARE)                                                                         \
    }                                                                                              \
    free(results)

static const int widths[] = {1, 2, 3, 4, 8, 16};
#define TRUTH(condition) (!(condition) ? 0 : widths[_i] > 1 ? -1 : 1)

START_TEST(halves_compute_alike_in_every_width) {
    CHECK_ALL(VECTOR_FUNCTIONS, widths[_i], widths[_i] == 1 || is_real_gpu() ? MOST_SAMPLES : 4800);
}
END_TEST

START_TEST(halves_convert_in_every_rounding_mode) {
    CHECK_ALL(CONVERSIONS, 1, MOST_SAMPLES);
}
END_TEST

START_TEST(math_on_halves_is_within_the_specifications_bounds) {
    CHECK_ALL(MATH_FUNCTIONS, 1, MOST_SAMPLES);
}
END_TEST

static clcuda_program *self_checking_program(void) {
    clcuda_program *program = clcuda_program_create(context, kernel_half_cl);
    clcuda_program_add_header(program, "check.cl", kernel_check_cl);
    return built(program, NULL);
}

START_TEST(halves_compile_for_the_target) {
    CLCUDA_AUTO(program) program = self_checking_program();
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 1);
}
END_TEST

START_TEST(the_other_builtins_take_halves) {
    CLCUDA_AUTO(program) program = self_checking_program();
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "builtins");
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    int result[2] = {0};
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof result, result));
    ck_assert_int_gt(result[1], 0);
    ck_assert_msg(!result[0], "line %d of half.cl fails", result[0]);
}
END_TEST

START_TEST(images_are_read_and_written_as_halves) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(
        clcuda_program_create(
            context,
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
            "constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
            "kernel void copy(read_only image2d_t from, write_only image2d_t to) {\n"
            "write_imageh(to, (int2)(0, 0), read_imageh(from, (int2)(1, 0)));\n"
            "write_imageh(to, (int2)(1, 0), read_imageh(from, linear, (float2)(1, 0.5f))); }"),
        "copy");
    CLCUDA_AUTO(image)
    from = clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, 2, 1, 0);
    CLCUDA_AUTO(image)
    to = clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, 2, 1, 0);
    clcuda_image_write(from, queue, NULL, (const float[]){1, 2, 1, 0, 3, -4, 2049, 1e5F});
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), from, to);
    const float wanted[] = {3, -4, 2048, INFINITY, 2, -1, 1025, 49984};
    float got[COUNT(wanted)];
    EXPECT_OK(clcuda_image_read(to, queue, NULL, got));
    ck_assert_mem_eq(got, wanted, sizeof got);
}
END_TEST

START_TEST(printf_prints_halves) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                 "kernel void answer(global int *out) { const half one = 1 + *out;\n"
                 "*out = printf(\"%.4f %v3hg\\n\", one / 3, (half3)(-0.5h, 2, HALF_MAX) * one); }");
    char line[100];
    ck_assert_int_eq(printed_answer_of(built(program, NULL), line, sizeof line), 0);
    ck_assert_str_eq(line, "0.3333 -0.5,2,65504\n");
}
END_TEST

void add_half_tests(Suite *suite) {
    if (!takes_cxx())
        return;
    TCase *tests = add_case(suite, "half");
    if (!info->max_group_size) {
        tcase_add_test(tests, halves_compile_for_the_target);
        return;
    }
    /* Wide vectors take long to compile for the others, which leave them to half.cl. */
    tcase_add_loop_test(tests, halves_compute_alike_in_every_width, 0,
                        is_real_gpu() ? (int)COUNT(widths) : 3);
    tcase_add_test(tests, halves_convert_in_every_rounding_mode);
    tcase_add_test(tests, math_on_halves_is_within_the_specifications_bounds);
    tcase_add_test(tests, the_other_builtins_take_halves);
    tcase_add_test(tests, images_are_read_and_written_as_halves);
    add_printing_test(tests, printf_prints_halves);
}
