/* What a compiler alone can show. These run on devices, and on targets with no GPU present. */
#include "support.h"

static const clcuda_signature *signature_of(clcuda_program *program, const char *name) {
    for (size_t i = 0; i < clcuda_program_kernel_count(program); i++)
        if (strcmp(clcuda_program_kernel_signature(program, i)->name, name) == 0)
            return clcuda_program_kernel_signature(program, i);
    ck_abort_msg("no kernel %s", name);
    return NULL;
}

START_TEST(a_program_lists_its_kernels_by_name) {
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, kernel_basic_cl), NULL);
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 10);
    ck_assert_str_eq(clcuda_program_kernel_signature(program, 0)->name, "add");
    ck_assert_str_eq(clcuda_program_kernel_signature(program, 9)->name, "visit");
    EXPECT_NULL(clcuda_program_kernel_signature(program, 10), NO_KERNEL, "10");
    ck_assert_uint_eq(signature_of(program, "nothing")->parameter_count, 0);
    const clcuda_parameter *saxpy = signature_of(program, "saxpy")->parameters;
    ck_assert(saxpy[0].kind == CLCUDA_PARAMETER_INTEGER && saxpy[0].bytes == 4);
    ck_assert(saxpy[1].kind == CLCUDA_PARAMETER_FLOATING && saxpy[1].bytes == 4);
    ck_assert(saxpy[2].kind == CLCUDA_PARAMETER_BUFFER && saxpy[2].is_const && !saxpy[3].is_const);
    ck_assert_str_eq(saxpy[2].type, "__global const float *");
    EXPECT_NULL(clcuda_kernel_create(program, "saxby"), NO_KERNEL, "'saxby'", "add, aggregates",
                "saxpy");
}
END_TEST

START_TEST(a_syntax_error_carries_the_log_with_the_users_file_and_line) {
    const char *kernel = _i ? "__global__" : "__kernel";
    char text[200];
    snprintf(text, sizeof text, "#include \"fine.h\"\r\n\r\n%s void k(void) {\r\n  oops;\r\n}",
             kernel);
    write_text("my dir/fine.h", "\xef\xbb\xbf// one\n// two\n");
    CLCUDA_AUTO(program)
    program = clcuda_program_create_from_file(context, write_text("my dir/bad.k", text));
    ck_assert_int_eq(clcuda_program_build(program, OPTIONS("-DA", "-DB=2")), CLCUDA_ERROR_BUILD);
    ck_assert_ptr_null(clcuda_kernel_create(program, "k"));
    ck_assert_int_eq(errors_reported, 1);
    const char *log = clcuda_program_build_log(program);
    ck_assert_msg(strstr(log, "my dir/bad.k:4") || strstr(log, "my dir/bad.k(4)"), "%s", log);
    EXPECT_ERROR(BUILD, "oops", "bad.k");
    EXPECT_NULL(clcuda_kernel_create(program, "k"), INVALID_STATE, "build failed");
    EXPECT_OK(clcuda_program_build(program, OPTIONS("-Doops=")));
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 1);
}
END_TEST

START_TEST(a_missing_header_is_named) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "#include \"absent.h\"\n");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "absent.h");
}
END_TEST

START_TEST(bad_options_are_refused) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "__kernel void k(void) {}");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-DA=1 -DB=2")), INVALID_VALUE,
                   "one option per string");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-I. -clcuda-check")), INVALID_VALUE,
                   "one option per string");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-D")), INVALID_VALUE, "needs a value");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-D=3")), INVALID_VALUE, "macro");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-DA=1\n#error")), INVALID_VALUE,
                   "line break");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("--no-such-option")), BUILD,
                   "no-such-option");
    EXPECT_OK(
        clcuda_program_build(program, OPTIONS("-cl-mad-enable", "-cl-fast-relaxed-math", "-w")));
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-DX")), INVALID_STATE, "other options");
    EXPECT_FAILURE(clcuda_program_add_header(program, "a.h", ""), INVALID_STATE,
                   "before the build");
}
END_TEST

START_TEST(native_code_names_the_kernel) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, "__kernel void findable(__global int *p) { *p = 1; }");
    size_t bytes = 1;
    EXPECT_NULL(clcuda_program_native_code(program, &bytes), INVALID_STATE, "clcuda_program_build");
    ck_assert_uint_eq(bytes, 0);
    const char *code = clcuda_program_native_code(built(program, NULL), &bytes);
    ck_assert_ptr_nonnull(memmem(code, bytes, "findable", strlen("findable")));
    if (info->vendor == CLCUDA_VENDOR_NVIDIA)
        ck_assert_ptr_nonnull(strstr(code, ".entry"));
    else if (takes_cxx())
        ck_assert_mem_eq(code, "\177ELF", 4);
}
END_TEST

START_TEST(cxx_signatures_are_resolved_by_the_compiler) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_native_cu);
    clcuda_program_add_instance(program, "fill<int>");
    clcuda_program_add_instance(program, "&fill<float>");
    const char *const wanted[] = {
        "fill<float>(float *out, float value)",
        "fill<int>(int *out, int value)",
        takes_cxx() ? "from_macro(int *)" : "from_macro(int *out)", /* only our parser sees it */
        "mangled(float *out, float value, mode m, pair p)",
        "outer::inner(int *out)",
        "reverse(int *data, int count)",
    };
    ck_assert_uint_eq(clcuda_program_kernel_count(built(program, NULL)), COUNT(wanted));
    for (size_t i = 0; i < COUNT(wanted); i++)
        ck_assert_str_eq(clcuda_program_kernel_signature(program, i)->text, wanted[i]);
    const clcuda_parameter *mangled = signature_of(program, "mangled")->parameters;
    ck_assert(mangled[2].kind == CLCUDA_PARAMETER_INTEGER && mangled[2].bytes == 2);
    ck_assert(mangled[3].kind == CLCUDA_PARAMETER_AGGREGATE && mangled[3].bytes == 16);
}
END_TEST

START_TEST(an_instance_of_no_template_fails_the_build) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_native_cu);
    EXPECT_FAILURE(clcuda_program_add_instance(program, "a); int b("), INVALID_VALUE, "fill<int>");
    clcuda_program_add_instance(program, "phil<int>");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "phil");
}
END_TEST

START_TEST(only_a_real_global_makes_source_cxx) {
    CLCUDA_AUTO(program)
    commented = clcuda_program_create(context, "/* __global__ */ kernel void k() {}");
    ck_assert_uint_eq(clcuda_program_kernel_count(built(commented, NULL)), 1);
    CLCUDA_AUTO(program)
    told = clcuda_program_create(context, "#if 0\n__global__\n#endif\nkernel void k() {}");
    clcuda_program_set_language(told, CLCUDA_LANGUAGE_OPENCL_C);
    ck_assert_uint_eq(clcuda_program_kernel_count(built(told, NULL)), 1);
}
END_TEST

START_TEST(a_target_builds_and_runs_nothing) {
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, kernel_basic_cl), NULL);
    EXPECT_NULL(clcuda_queue_create(context, 0), UNSUPPORTED, "compile-only");
    EXPECT_NULL(clcuda_buffer_create(context, 4, 0), UNSUPPORTED, "compile-only");
    EXPECT_NULL(clcuda_kernel_create(program, "add"), UNSUPPORTED, "compile-only");
    size_t bytes = 0;
    const void *binary = clcuda_program_stripped_binary(program, &bytes);
    CLCUDA_AUTO(program) loaded = clcuda_program_create_from_binary(context, binary, bytes);
    ck_assert_str_eq(signature_of(loaded, "saxpy")->text, signature_of(program, "saxpy")->text);

    const bool amd = info->vendor == CLCUDA_VENDOR_AMD;
    const char *unknown = amd                                   ? "hip:gfx9999"
                          : info->backend == CLCUDA_BACKEND_HIP ? "hip:sm_999"
                                                                : "cuda:sm_999";
    CLCUDA_AUTO(context) future = clcuda_context_create(clcuda_device_open_target(unknown));
    CLCUDA_AUTO(program) refused = clcuda_program_create(future, kernel_native_cu);
    EXPECT_FAILURE(clcuda_program_build(refused, NULL), UNSUPPORTED, strchr(unknown, ':') + 1,
                   "it knows");
}
END_TEST

/* ROCm 5's compiler has a C library of its own, and reads the environment through that. */
START_TEST(the_environment_may_grow_between_builds) {
    enum { VARIABLES = 500 };
    char text[80];
    for (int round = 0; round < 2; round++) {
        snprintf(text, sizeof text, "kernel void grown(global int *p) { *p = %d; }", round);
        clcuda_program_release(built(clcuda_program_create(context, text), NULL));
        for (int i = 0; i < VARIABLES; i++) {
            snprintf(text, sizeof text, "CLCUDA_TEST_FILLER_%d", i);
            ck_assert_int_eq(round ? unsetenv(text) : setenv(text, "1", 1), 0);
        }
    }
}
END_TEST

void add_compile_tests(Suite *suite) {
    TCase *tests = add_case(suite, "compile");
    tcase_add_test(tests, a_program_lists_its_kernels_by_name);
    tcase_add_loop_test(tests, a_syntax_error_carries_the_log_with_the_users_file_and_line, 0, 2);
    tcase_add_test(tests, a_missing_header_is_named);
    tcase_add_test(tests, bad_options_are_refused);
    tcase_add_test(tests, native_code_names_the_kernel);
    tcase_add_test(tests, cxx_signatures_are_resolved_by_the_compiler);
    tcase_add_test(tests, an_instance_of_no_template_fails_the_build);
    if (!takes_cxx())
        tcase_add_test(tests, only_a_real_global_makes_source_cxx);
    if (!info->max_group_size) {
        tcase_add_test(tests, a_target_builds_and_runs_nothing);
        tcase_add_test(tests, the_environment_may_grow_between_builds);
    }
}
