/* The math builtins that the library composes itself, and a sample of the vendors', against the
 * host's long double and the specification's bounds. An OpenCL driver answers for its own. */
#include "support.h"

#include <float.h>
#include <limits.h>
#include <math.h>

enum { SAMPLES = 4096 };
#define PI 3.14159265358979323846264338327950288L

/* X(the kernel's expression, the host's, the bound in ulps); n is a small integer. */
#define FUNCTIONS(X)                                                                               \
    X(acos(x), acosl(x), 4)                                                                        \
    X(asin(x), asinl(x), 4)                                                                        \
    X(rootn(fabs(x), n * 9973), powl(fabsl(x), 1.0L / (n * 9973)), 16)                             \
    X(acospi(x), acosl(x) / PI, 5)                                                                 \
    X(asinpi(x), asinl(x) / PI, 5)                                                                 \
    X(atanpi(x), atanl(x) / PI, 5)                                                                 \
    X(atan2pi(x, y), atan2l(x, y) / PI, 6)                                                         \
    X(tanpi(x), tan_pi(x), 6)                                                                      \
    X(pown(x, n), powl(x, n), 16)                                                                  \
    X(powr(x, y), x < 0 ? NAN : powl(x, y), 16)                                                    \
    X(rootn(x, n), x < 0 && n % 2 == 0 ? NAN : copysignl(powl(fabsl(x), 1.0L / n), x), 16)         \
    X(fract(x, &spare), fminl(x - floorl(x), 1), 1)                                                \
    X(modf(x, &spare), x - truncl(x), 0)                                                           \
    X((remquo(x, y, &count), count), quotient(x, y), 0)                                            \
    X(ilogb(x), ilogbl(x), 0)                                                                      \
    X(maxmag(x, y), fabsl(x) > fabsl(y) ? x : y, 0)                                                \
    X(degrees(x), x * 180 / PI, 2)                                                                 \
    X(sincos(x, &spare), sinl(x), 4)                                                               \
    X(sinpi(x), sin_pi(x), 4)                                                                      \
    X(cospi(x), sin_pi(0.5L - fabsl(remainderl(x, 2))), 4)                                         \
    X(x / y, x / y, 1)                                                                             \
    X(sqrt(x), sqrtl(x), 1)                                                                        \
    X(exp(x), expl(x), 3)                                                                          \
    X(log(x), logl(x), 3)                                                                          \
    X(tan(x), tanl(x), 5)                                                                          \
    X(cbrt(x), cbrtl(x), 2)                                                                        \
    X(erfc(x), erfcl(x), 16)                                                                       \
    X(hypot(x, y), hypotl(x, y), 4)

static long double sin_pi(long double x) {
    const long double r = remainderl(x, 2);
    return sinl(PI * (fabsl(r) > 0.5L ? copysignl(1, r) - r : r));
}

static long double tan_pi(long double x) {
    const long double r = remainderl(x, 1);
    if (fabsl(r) == 0.5L)
        return fmodl(floorl(x), 2) == 0 ? INFINITY : -INFINITY;
    return fabsl(r) < 0.25L ? tanl(PI * r) : 1 / tanl(PI * (copysignl(0.5L, r) - r));
}

static long double quotient(long double x, long double y) {
    const long double reduced = fmodl(fabsl(x), 128 * fabsl(y));
    return copysignl(fmodl(rintl((reduced - remainderl(reduced, y)) / fabsl(y)), 128), x * y);
}

#define EXPRESSION(device, host, ulps) "*out++ = " #device ";\n"
static const char source[] =
    "kernel void f(global double *out, global const double *in) {\n"
    "const int i = get_global_id(0), n = (i % 9 + 1) * (i & 16 ? -1 : 1);\n"
    "const T x = in[2 * i], y = in[2 * i + 1];\n"
    "T spare; int count; out += 32 * i;\n" FUNCTIONS(EXPRESSION) "}";

static void check(const char *what, bool is_double, long double x, long double got,
                  long double wanted, int ulps) {
    const long double rounded = is_double ? (double)wanted : (float)wanted;
    const int least = is_double ? DBL_MIN_EXP - 1 : FLT_MIN_EXP - 1;
    const int exponent = isnormal(wanted) && ilogbl(wanted) > least ? ilogbl(wanted) : least;
    const bool right = isfinite(rounded)
                           ? fabsl(got - wanted) <= ldexpl(ulps, exponent - (is_double ? 52 : 23))
                           : got == rounded || (isnan(got) && isnan(wanted));
    if (!right)
        ck_abort_msg("%s at x = %La is %La, not %La", what, x, got, wanted);
}

/* Runs the kernel `f(out, in)` of `text`, whose T is double or else float. */
static void evaluate(const char *text, bool is_double, size_t items, const double *in,
                     size_t in_count, double *out, size_t out_count) {
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, text),
                    OPTIONS(is_double ? "-DT=double" : "-DT=float"));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "f");
    CLCUDA_AUTO(buffer)
    input = clcuda_buffer_create_from_host(context, in_count * sizeof *in, 0, in);
    CLCUDA_AUTO(buffer) output = zeros(out_count * sizeof *out);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(items, 0), output, input);
    EXPECT_OK(clcuda_buffer_read(output, queue, 0, out_count * sizeof *out, out));
}

START_TEST(math_is_within_the_specifications_bounds) {
    static double in[2 * SAMPLES];
    static double out[32 * SAMPLES];
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < COUNT(in); i++) {
        const int spread = i % 8 < 4 ? 3 : i % 8 < 6 ? 20 : _i ? 900 : 100;
        const double value = ldexp(erand48(seed) * 2 - 1, (int)((erand48(seed) * 2 - 1) * spread));
        in[i] = _i ? value : (float)value;
    }
    evaluate(source, _i, SAMPLES, in, COUNT(in), out, COUNT(out));
    for (size_t i = 0; i < SAMPLES; i++) {
        const long double x = in[2 * i];
        const long double y = in[2 * i + 1];
        const int n = (int)(i % 9 + 1) * (i & 16 ? -1 : 1);
        size_t at = 32 * i;
#define COMPARE(device, host, ulps) check(#device, _i, x, out[at++], host, ulps);
        FUNCTIONS(COMPARE)
    }
}
END_TEST

START_TEST(the_functions_of_half_turns_give_zeros_and_poles_their_signs) {
    static const char text[] = "kernel void f(global double *out, global const double *in) {\n"
                               "const T x = in[get_global_id(0)]; out += 3 * get_global_id(0);\n"
                               "out[0] = sinpi(x); out[1] = cospi(x); out[2] = tanpi(x); }";
    static const char *const names[] = {"sinpi", "cospi", "tanpi"};
    static const struct {
        double x, wanted[3];
    } cases[] = {
        {0.0, {0.0, 1, 0.0}},
        {-0.0, {-0.0, 1, -0.0}},
        {0.5, {1, 0.0, INFINITY}},
        {-0.5, {-1, 0.0, -INFINITY}},
        {1, {0.0, -1, -0.0}},
        {-1, {-0.0, -1, 0.0}},
        {1.5, {-1, 0.0, -INFINITY}},
        {-1.5, {1, 0.0, INFINITY}},
        {2, {0.0, 1, 0.0}},
        {-2, {-0.0, 1, -0.0}},
        {4194304.5, {1, 0.0, INFINITY}},
        {-4194305.5, {1, 0.0, INFINITY}},
        {8388609, {0.0, -1, -0.0}},
        {-8388609, {-0.0, -1, 0.0}},
        {0x1p100, {0.0, 1, 0.0}},
        {-0x1p100, {-0.0, 1, -0.0}},
    };
    double in[COUNT(cases)];
    double out[3 * COUNT(cases)];
    for (size_t i = 0; i < COUNT(cases); i++)
        in[i] = cases[i].x;
    evaluate(text, _i, COUNT(in), in, COUNT(in), out, COUNT(out));
    for (size_t i = 0; i < COUNT(out); i++) {
        const double wanted = cases[i / 3].wanted[i % 3];
        ck_assert_msg(out[i] == wanted && !signbit(out[i]) == !signbit(wanted),
                      "%s(%g) is %g, not %g", names[i % 3], in[i / 3], out[i], wanted);
    }
}
END_TEST

START_TEST(roots_and_exponents_hold_to_the_ends_of_the_range) {
    static const char text[] =
        "kernel void f(global double *out, global const double *in) {\n"
        "const int i = get_global_id(0); const T x = in[i / 12], y = in[i % 12]; out += 4 * i;\n"
        "out[0] = hypot(x, y); out[1] = rootn(fabs(x), i % 12 - 6 + (i % 12 > 5));\n"
        "out[2] = ilogb(x); out[3] = smoothstep((T)0, fabs(x), fabs(x)); }";
    const double most = _i ? DBL_MAX : FLT_MAX;
    const double least = _i ? DBL_TRUE_MIN : FLT_TRUE_MIN;
    const double normal = _i ? DBL_MIN : FLT_MIN;
    const double in[] = {0, least, -5 * least, normal, -normal / 2, 3,
                         4, most,  -most / 2,  NAN,    INFINITY,    -INFINITY};
    double out[4 * COUNT(in) * COUNT(in)];
    evaluate(text, _i, COUNT(out) / 4, in, COUNT(in), out, COUNT(out));
    for (size_t i = 0; i < COUNT(out) / 4; i++) {
        const long double x = in[i / 12];
        const int n = (int)(i % 12) - 6 + (i % 12 > 5);
        const long double y = in[i % 12];
        if (x != most && y != most) /* there an error within the bound may overflow */
            check("hypot", _i, x, out[4 * i], hypotl(x, y), x == 3 && y == 4 ? 0 : 4);
        check("rootn", _i, x, out[4 * i + 1], powl(fabsl(x), 1.0L / n), 16);
        check("ilogb", true, x, out[4 * i + 2], isnan(x) ? INT_MAX : ilogbl(x), 0);
        if (x != 0 && isfinite(x))
            check("smoothstep", _i, x, out[4 * i + 3], 1, 0);
    }
}
END_TEST

/* These rest on the hardware's approximations, so a GPU takes every float. */
START_TEST(the_librarys_own_approximations_hold_at_every_float) {
    static const struct {
        const char *name;
        float ulps;
    } bounds[] = {{"asin", 4},        {"acos", 4},        {"asinpi", 5},
                  {"acospi", 5},      {"hypot", 4},       {"rootn", 16},
                  {"rootn of 2", 16}, {"half_exp", 8192}, {"half_exp10", 8192}};
    /* On AMD the last two take denormals for zero. */
    const size_t checked = COUNT(bounds) - (info->vendor == CLCUDA_VENDOR_AMD ? 2 : 0);
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_accuracy_cl), "sweep");
    float worst[COUNT(bounds)];
    CLCUDA_AUTO(buffer) out = zeros(sizeof worst);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(is_real_gpu() ? 1 << 20 : 64, 64), out,
                  is_real_gpu()    ? 1U
                  : is_simulator() ? 10000019U
                                   : 100003U);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof worst, worst));
    for (size_t i = 0; i < checked; i++) {
        ck_assert_msg(worst[i] > 0 && worst[i] <= bounds[i].ulps, "%s is up to %g ulps off",
                      bounds[i].name, worst[i]);
    }
}
END_TEST

START_TEST(relaxed_math_keeps_the_signs_of_powers_and_the_null_vector) {
    static const char text[] =
        "kernel void answer(global int *out) { const float zero = *out, base = zero - 2;\n"
        "const float3 side = (float3)(3, zero, 4);\n"
        "const float values[] = {pow(base, 2), pow(base, zero + 3), pown(base, *out - 1),\n"
        "    pown(zero, *out), length(side), normalize(side).z, normalize(side * zero).x};\n"
        "for (int i = 0; i < 7; i++) out[i] = rint(1000 * values[i]); }";
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, text), OPTIONS("-cl-fast-relaxed-math"));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "answer");
    CLCUDA_AUTO(buffer) out = zeros(7 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out);
    EXPECT_INTS(out, 4000, -8000, -500, 1000, 5000, 800, 0);
}
END_TEST

START_TEST(a_floats_square_root_is_exact) {
    static const char text[] = "kernel void f(global double *out, global const double *in) {\n"
                               "out[get_global_id(0)] = sqrt((T)in[get_global_id(0)]); }";
    static double in[SAMPLES] = {0.0, -0.0,    INFINITY,     -1,
                                 NAN, FLT_MAX, FLT_TRUE_MIN, -FLT_TRUE_MIN};
    static double out[SAMPLES];
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 8; i < SAMPLES; i++)
        in[i] = (float)ldexp(erand48(seed), (int)(i % 276) - 148);
    evaluate(text, false, SAMPLES, in, SAMPLES, out, SAMPLES);
    for (size_t i = 0; i < SAMPLES; i++) {
        const double wanted = sqrtf((float)in[i]);
        if (isnan(wanted) ? !isnan(out[i])
                          : out[i] != wanted || !signbit(out[i]) != !signbit(wanted))
            ck_abort_msg("sqrt(%a) is %a, not %a", in[i], out[i], wanted);
    }
}
END_TEST

/* X(the kernel's expression, the host's). The bound is that of half_; native_ has none of its own.
 */
#define QUICK_FUNCTIONS(X, kind)                                                                   \
    X(kind##_cos(x), cosl(x))                                                                      \
    X(kind##_sin(x), sinl(x))                                                                      \
    X(kind##_tan(x), tanl(x))                                                                      \
    X(kind##_exp(x), expl(x))                                                                      \
    X(kind##_exp2(x), exp2l(x))                                                                    \
    X(kind##_exp10(x), powl(10, x))                                                                \
    X(kind##_log(y), logl(y))                                                                      \
    X(kind##_log2(y), log2l(y))                                                                    \
    X(kind##_log10(y), log10l(y))                                                                  \
    X(kind##_sqrt(y), sqrtl(y))                                                                    \
    X(kind##_rsqrt(y), 1 / sqrtl(y))                                                               \
    X(kind##_recip(y), 1 / y)                                                                      \
    X(kind##_divide(x, y), x / y)                                                                  \
    X(kind##_powr(y, x), powl(y, x))

START_TEST(the_half_and_native_functions_are_near_the_exact_ones) {
    enum { ITEMS = 64, RESULTS = 28, HALF_ULPS = 8192 };
#define QUICK_EXPRESSION(device, host) EXPRESSION(device, host, HALF_ULPS)
    static const char text[] =
        "kernel void f(global double *out, global const double *in) {\n"
        "const int i = get_global_id(0); const T x = in[2 * i], y = in[2 * i + 1];\n"
        "out += 28 * i;\n" QUICK_FUNCTIONS(QUICK_EXPRESSION, half)
            QUICK_FUNCTIONS(QUICK_EXPRESSION, native) "}";
    double in[2 * ITEMS];
    double out[RESULTS * ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        in[2 * (size_t)i] = (i % 2 ? -1 : 1) * (0.125 + i / 64.0);
        in[2 * (size_t)i + 1] = ldexp(1.25 + i / 256.0, i - 32);
    }
    evaluate(text, false, ITEMS, in, COUNT(in), out, COUNT(out));
    for (size_t i = 0, at = 0; i < ITEMS; i++) {
        const long double x = in[2 * i];
        const long double y = in[2 * i + 1];
#define QUICK_COMPARE(device, host) check(#device, false, x, out[at++], host, HALF_ULPS);
        QUICK_FUNCTIONS(QUICK_COMPARE, half)
        QUICK_FUNCTIONS(QUICK_COMPARE, native)
    }
}
END_TEST

START_TEST(ctz_counts_to_the_width_of_each_type) {
    static const char text[] =
        "kernel void count(global int *out, int one) {"
        "    vstore4((int4)(ctz(one - 1), ctz((uchar)(one - 1)), ctz((short)(one - 1)),"
        "                   ctz(one - 1L)), 0, out);"
        "    vstore4((int4)(ctz(40 * one), ctz((char)(-128 * one)), ctz((ulong)one << 45),"
        "                   ctz(~0U * one)), 1, out);"
        "    vstore4(convert_int4(ctz((ushort4)(one, 0, 0x8000, 12))), 2, out);"
        "}";
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, text), OPTIONS("-cl-std=CL2.0"));
    CLCUDA_AUTO(kernel) count = clcuda_kernel_create(program, "count");
    CLCUDA_AUTO(buffer) out = zeros(12 * sizeof(int));
    EXPECT_OK(CLCUDA_LAUNCH(count, queue, clcuda_range_1d(1, 1), out, 1));
    EXPECT_INTS(out, 32, 8, 16, 64, 3, 7, 45, 0, 0, 16, 15, 2);
}
END_TEST

void add_math_tests(Suite *suite) {
    if (!takes_cxx())
        return;
    TCase *tests = add_case(suite, "math");
    tcase_add_loop_test(tests, math_is_within_the_specifications_bounds, 0, 2);
    tcase_add_loop_test(tests, the_functions_of_half_turns_give_zeros_and_poles_their_signs, 0, 2);
    tcase_add_loop_test(tests, roots_and_exponents_hold_to_the_ends_of_the_range, 0, 2);
    tcase_add_test(tests, the_librarys_own_approximations_hold_at_every_float);
    tcase_add_test(tests, relaxed_math_keeps_the_signs_of_powers_and_the_null_vector);
    tcase_add_test(tests, a_floats_square_root_is_exact);
    tcase_add_test(tests, ctz_counts_to_the_width_of_each_type);
    tcase_add_test(tests, the_half_and_native_functions_are_near_the_exact_ones);
}
