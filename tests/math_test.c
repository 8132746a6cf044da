/* The math builtins that the translator composes itself, and a sample of the vendors', against the
 * host's long double and the specification's bounds. An OpenCL driver answers for its own. */
#include "support.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 4096 };
#define PI 3.14159265358979323846264338327950288L

/* X(the kernel's expression, the host's, the bound in ulps); n is a small integer. */
#define FUNCTIONS(X)                                                                               \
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
    X(x / y, x / y, 1)                                                                             \
    X(sqrt(x), sqrtl(x), 1)                                                                        \
    X(exp(x), expl(x), 3)                                                                          \
    X(log(x), logl(x), 3)                                                                          \
    X(tan(x), tanl(x), 5)                                                                          \
    X(cbrt(x), cbrtl(x), 2)                                                                        \
    X(erfc(x), erfcl(x), 16)                                                                       \
    X(hypot(x, y), hypotl(x, y), 4)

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
    "kernel void f(global T *out, global const double *in) {\n"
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

START_TEST(math_is_within_the_specifications_bounds) {
    static double in[2 * SAMPLES];
    static union {
        double doubles[32 * SAMPLES];
        float floats[32 * SAMPLES];
    } out;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < COUNT(in); i++) {
        const int spread = i % 8 < 4 ? 3 : i % 8 < 6 ? 20 : _i ? 900 : 100;
        const double value = ldexp(erand48(seed) * 2 - 1, (int)((erand48(seed) * 2 - 1) * spread));
        in[i] = _i ? value : (float)value;
    }
    CLCUDA_AUTO(program)
    program =
        built(clcuda_program_create(context, source), OPTIONS(_i ? "-DT=double" : "-DT=float"));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "f");
    CLCUDA_AUTO(buffer) input = clcuda_buffer_create_from_host(context, sizeof in, 0, in);
    CLCUDA_AUTO(buffer) output = zeros(sizeof out);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(SAMPLES, 0), output, input);
    EXPECT_OK(clcuda_buffer_read(output, queue, 0, sizeof out, &out));
    for (size_t i = 0; i < SAMPLES; i++) {
        const long double x = in[2 * i];
        const long double y = in[2 * i + 1];
        const int n = (int)(i % 9 + 1) * (i & 16 ? -1 : 1);
        size_t at = 32 * i;
#define COMPARE(device, host, ulps)                                                                \
    check(#device, _i, x, _i ? out.doubles[at] : out.floats[at], host, ulps);                      \
    at++;
        FUNCTIONS(COMPARE)
    }
}
END_TEST

void add_math_tests(Suite *suite) {
    if (!takes_cxx())
        return;
    TCase *tests = add_case(suite, "math");
    tcase_add_loop_test(tests, math_is_within_the_specifications_bounds, 0, 2);
}
