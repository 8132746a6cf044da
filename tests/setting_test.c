/* Processes that are set up awkwardly, and text that could be taken for something else. */
#include "support.h"

#include <clcuda/primitives.h>
#include <locale.h>
#include <unistd.h>

static const char reals[] =
    "kernel void answer(global int *out) {\n"
    "    float4 v = (float4)(1.5f, .25f, 0x1.8p1f, 1e1f) * FACTOR + sin(out[0] * 0.5f);\n"
    "    *out = (int)(v.x + v.y + v.z + v.w + M_PI_F) + (INT_MIN < 0);\n"
    "}\n";

/* Turkish has a decimal comma, and another capital of i. The build makes it beside this program. */
static bool enter_turkish_locale(void) {
#ifdef _WIN32
    const bool entered = setlocale(LC_ALL, "Turkish");
#else
    char folder[4200] = {0};
    ck_assert_int_gt(readlink("/proc/self/exe", folder, 4096), 0);
    snprintf(strrchr(folder, '/'), 100, "/tests/locale");
    setenv("LOCPATH", folder, 1);
    const bool entered = setlocale(LC_ALL, "tr_TR.UTF-8");
    unsetenv("LOCPATH");
#endif
    return entered && *localeconv()->decimal_point == ',';
}

START_TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    setenv("CLCUDA_CACHE", "off", 1);
    CLCUDA_AUTO(program)
    plain = built(clcuda_program_create(context, reals), OPTIONS("-DFACTOR=100.5f"));
    CLCUDA_AUTO(program) local = clcuda_program_create(context, reals);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, 8, 0, (float[]){0.25F, 0.75F});
    CLCUDA_AUTO(buffer) counts = zeros(16);
    if (!enter_turkish_locale()) {
        unsetenv("CLCUDA_CACHE");
        skip("a decimal comma",
             "the build could not make the locale, which takes localedef and its sources");
        return;
    }
    const bool has_capitals = info->backend != CLCUDA_BACKEND_HIP || clcuda_device_available("HIP");
    clcuda_program_build(local, OPTIONS("-DFACTOR=100.5f"));
    clcuda_histogram_even(queue, in, counts, 2, 2, CLCUDA_FLOAT, 0.125, 0.875, NULL);
    const int answer = clcuda_last_error() ? 0 : answer_of(local);
    size_t bytes[2] = {0};
    const void *binary = clcuda_program_binary(local, &bytes[0]);
    setlocale(LC_ALL, "C");
    unsetenv("CLCUDA_CACHE");
    ck_assert_int_eq(answer, 1486);
    ck_assert(has_capitals);
    EXPECT_INTS(counts, 1, 0, 1, 0);
    ck_assert_str_eq(clcuda_program_compiled_source(local), clcuda_program_compiled_source(plain));
    const void *usual = clcuda_program_binary(plain, &bytes[1]);
    if (info->type == CLCUDA_DEVICE_GPU) /* PoCL's hold the names of its temporary files */
        ck_assert(bytes[0] == bytes[1] && memcmp(binary, usual, bytes[0]) == 0);
}
END_TEST

START_TEST(a_files_name_stays_a_name) {
    const char *name = ON_WINDOWS ? "#error %s%n '.cl" /* it forbids the rest */
                                  : "*/ \"\n#error %s%n \\ ??"
                                    "/\n\xff.cl";
    CLCUDA_AUTO(program)
    good = clcuda_program_create_from_file(
        context,
        write_text(name, "kernel void answer(global int *out) { *out = __LINE__ + sizeof TEXT; }"));
    ck_assert_int_eq(answer_of(built(good, OPTIONS("-DTEXT=\"%n */ \\\" // -DX\""))), 16);
    CLCUDA_AUTO(program)
    bad = clcuda_program_create_from_file(context, write_text("%s%n.cl", "\n#error x"));
    EXPECT_FAILURE(clcuda_program_build(bad, NULL), BUILD, "%s%n.cl:2");
    EXPECT_NULL(clcuda_kernel_create(good, "%s%n\"; }"), NO_KERNEL, "'%s%n\"; }'");
}
END_TEST

/* A run-time compiler has no headers, so the library brings this one. */
START_TEST(stdint_has_the_types_of_pointers_and_their_limits) {
    static const char source[] =
        "#include <stdint.h>\n"
        "static_assert(sizeof(uintptr_t) == sizeof(void *) && intptr_t(-1) < 0, \"\");\n"
        "static_assert(uintptr_t(-1) == UINTPTR_MAX && INTPTR_MIN < 0 && SIZE_MAX > 0, \"\");\n"
        "static_assert(uintmax_t(-1) == UINTMAX_MAX && UINT64_C(1) << 63, \"\");\n"
        "static_assert(sizeof(int_least16_t) == 2 && sizeof(uint_fast32_t) >= 4, \"\");\n"
        "__global__ void answer(int *out) { *out = (uintptr_t)(out + 3) - (intptr_t)out; }\n";
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, source), NULL);
    ck_assert_int_eq(answer_of(program), 12);
}
END_TEST

START_TEST(a_child_that_is_forked_before_the_first_call_works) {
    ck_assert_int_eq(run_scenario("early-fork"), 0);
}
END_TEST

START_TEST(a_build_needs_no_home) {
    ck_assert_int_eq(run_scenario("homeless"), SCENARIO_MISSED);
}
END_TEST

void add_setting_tests(Suite *suite) {
    TCase *tests = add_case(suite, "setting");
    tcase_add_test(tests, a_locale_with_a_decimal_comma_changes_nothing);
    tcase_add_test(tests, a_files_name_stays_a_name);
    if (takes_cxx())
        tcase_add_test(tests, stdint_has_the_types_of_pointers_and_their_limits);
    if (!ON_WINDOWS)
        tcase_add_test(tests, a_child_that_is_forked_before_the_first_call_works);
    tcase_add_test(tests, a_build_needs_no_home);
}
