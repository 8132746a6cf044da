/* Which programs are checked, what is saved of them, and the options for other tools. */
#include "check_host.h"

#include <unistd.h>

void check_everything(bool is_on) {
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    context = context_with("CLCUDA_CHECK", is_on ? "1" : "0");
    queue = clcuda_queue_create(context, 0);
}

static FILE *capture;
static int real_standard_error;

void capture_standard_error(void) {
    capture = tmpfile();
    real_standard_error = dup(STDERR_FILENO);
    ck_assert(capture && real_standard_error >= 0);
    dup2(fileno(capture), STDERR_FILENO);
}

void expect_lines(const char *file, int line, const char *const *words) {
    char text[1000];
    char own[sizeof text] = "";
    int count = 0;
    dup2(real_standard_error, STDERR_FILENO);
    close(real_standard_error);
    rewind(capture);
    while (fgets(text, sizeof text, capture))
        if (strstr(text, "clcuda: ") == text && !count++)
            memcpy(own, text, sizeof text);
    fclose(capture);
    ck_assert_msg(count == (words != NULL), "%s:%d: there are %d lines: %s", file, line, count,
                  own);
    for (; words && *words; words++)
        ck_assert_msg(strstr(own, *words), "%s:%d: '%s' is not in: %s", file, line, *words, own);
}

/* Without checks, the assertion does nothing. */
static const char asserting[] = "kernel void answer(global int *out) {\n"
                                "    clcuda_assert(*out == 1);\n"
                                "    *out = 42;\n"
                                "}\n";

static void expect_checks(clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "answer");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    EXPECT_OK(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out));
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "source:2:", "assertion");
    ck_assert_str_eq(clcuda_program_build_log(program), "");
}

static clcuda_program *build_asserting(const char *option) {
    return built(clcuda_program_create(context, asserting), OPTIONS(option));
}

static void expect_warning_in_log(clcuda_program *program, const char *why) {
    const char *warning = strstr(clcuda_program_build_log(program), "without checks");
    ck_assert(warning && strstr(warning, why) && !strstr(warning + 1, "without checks"));
}

START_TEST(the_cache_keeps_checked_and_unchecked_code_apart) {
    for (int round = 0; round < 4; round++) {
        check_everything(round % 2);
        CLCUDA_AUTO(program) program = build_asserting(NULL);
        if (round % 2)
            expect_checks(program);
        else
            ck_assert_int_eq(answer_of(program), 42);
    }
}
END_TEST

START_TEST(a_binary_has_no_checks_until_they_are_asked_for) {
    check_everything(true);
    CLCUDA_AUTO(program) checked = build_asserting(NULL);
    CLCUDA_AUTO(program) rebuilt = reopened(clcuda_program_retain(checked), false);
    expect_checks(rebuilt);
    expect_checks(checked);
    check_everything(false);
    capture_standard_error();
    for (int is_stripped = 0; is_stripped < 2; is_stripped++) {
        CLCUDA_AUTO(program) plain = reopened(clcuda_program_retain(checked), is_stripped);
        ck_assert_str_eq(clcuda_program_compiled_source(plain), "");
        ck_assert_int_eq(answer_of(plain), 42);
    }
    EXPECT_NO_LINE();
    CLCUDA_AUTO(program) by_option = reopened(build_asserting("-clcuda-check"), false);
    expect_checks(by_option);
}
END_TEST

START_TEST(a_stripped_binary_runs_unchecked_with_a_warning) {
    check_everything(true);
    capture_standard_error();
    CLCUDA_AUTO(program) program = reopened(build_asserting(NULL), true);
    ck_assert_int_eq(answer_of(program), 42);
    EXPECT_ONE_LINE("warning", "answer", "without its source");
    expect_warning_in_log(program, "without its source");
}
END_TEST

START_TEST(cxx_outside_the_subset_runs_unchecked_with_a_warning) {
    static const char source[] = "struct small { int number : 4; };\n"
                                 "__global__ void answer(int *out) { *out = small{3}.number; }";
    check_everything(true);
    for (int round = 0; round < 2; round++) { /* the second time, it comes from the cache */
        capture_standard_error();
        CLCUDA_AUTO(program)
        program = built(clcuda_program_create(context, source), NULL);
        ck_assert_int_eq(answer_of(program), 3);
        ck_assert_ptr_nonnull(clcuda_program_binary(program, NULL));
        EXPECT_ONE_LINE("warning", "source: answer", "bit-field");
        expect_warning_in_log(program, "bit-field");
    }
}
END_TEST

/* An extension of Clang's, which these drivers are built on. */
START_TEST(what_only_the_driver_can_read_runs_unchecked_with_a_warning) {
    check_everything(true);
    capture_standard_error();
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(
                        context, "kernel void answer(global int *out) { *out = __real__ 1; }"),
                    NULL);
    ck_assert_int_eq(answer_of(program), 1);
    EXPECT_ONE_LINE("warning", "source: answer", "__real__");
    expect_warning_in_log(program, "__real__");
}
END_TEST

/* NVRTC's own option defines a macro behind our compiler's back, and only with checks
 * does the translation have a third parameter. */
START_TEST(what_the_compiler_refuses_with_checks_runs_without) {
    check_everything(true);
    capture_standard_error();
    CLCUDA_AUTO(program) program = build_asserting("--define-macro=argument2=+");
    ck_assert_int_eq(answer_of(program), 42);
    EXPECT_ONE_LINE("warning", "source: answer", "compiler refuses", "error");
    expect_warning_in_log(program, "compiler refuses");
}
END_TEST

START_TEST(a_plain_error_has_no_warning) {
    static const char *const sources[] = {"kernel void k(global int *p) { *p = nowhere; }",
                                          asserting};
    static const char *const options[] = {NULL, "--no-such-option"};
    static const char *const causes[] = {"nowhere", "no-such-option"};
    check_everything(true);
    for (size_t i = 0; i < (is_rusticl() || is_simulator() ? 1 : COUNT(sources)); i++) {
        CLCUDA_AUTO(program) program = clcuda_program_create(context, sources[i]);
        capture_standard_error();
        const clcuda_status status = clcuda_program_build(program, OPTIONS(options[i]));
        EXPECT_NO_LINE();
        EXPECT_FAILURE(status, BUILD, causes[i]);
        ck_assert_ptr_null(strstr(clcuda_program_build_log(program), "checks"));
        if (sources[i] == asserting)
            expect_checks(built(program, NULL));
    }
}
END_TEST

START_TEST(line_information_names_the_users_file) {
    static const char *const options[] = {"-g", "-lineinfo"};
    const char *path = write_text("lined.cl", asserting);
    check_everything(false);
    for (size_t i = 0; i < COUNT(options); i++) {
        CLCUDA_AUTO(program)
        program = built(clcuda_program_create_from_file(context, path), OPTIONS(options[i]));
        ck_assert_int_eq(answer_of(program), 42);
        if (!takes_cxx() || is_host_executor()) /* whose code is for the CPU */
            continue;
        size_t bytes = 0;
        const void *code = clcuda_program_native_code(program, &bytes);
        ck_assert_ptr_nonnull(memmem(code, bytes, "lined.cl", strlen("lined.cl")));
    }
}
END_TEST

void add_check_program_tests(Suite *suite) {
    TCase *tests = add_case(suite, "checked programs");
    tcase_add_test(tests, the_cache_keeps_checked_and_unchecked_code_apart);
    tcase_add_test(tests, a_binary_has_no_checks_until_they_are_asked_for);
    tcase_add_test(tests, a_stripped_binary_runs_unchecked_with_a_warning);
    tcase_add_test(tests, takes_cxx()
                              ? cxx_outside_the_subset_runs_unchecked_with_a_warning
                              : what_only_the_driver_can_read_runs_unchecked_with_a_warning);
    if (takes_cxx() && info->vendor == CLCUDA_VENDOR_NVIDIA)
        tcase_add_test(tests, what_the_compiler_refuses_with_checks_runs_without);
    tcase_add_test(tests, a_plain_error_has_no_warning);
    tcase_add_test(tests, line_information_names_the_users_file);
}
