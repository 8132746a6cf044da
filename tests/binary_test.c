#include "support.h"

static clcuda_program *with_headers(clcuda_context *in) {
    clcuda_program *program = clcuda_program_create(
        in, "#include <disk.h>\n#include \"memory.h\"\n"
            "kernel void answer(global int *out) { *out = DISK + MEMORY + OPTION; }");
    clcuda_program_add_header(program, "memory.h", "#define MEMORY 20");
    return built_with_disk_header(program, "-DOPTION=3");
}

START_TEST(a_saved_program_runs_and_is_checked_alike) {
    CLCUDA_AUTO(program) original = with_headers(context);
    size_t bytes = 0;
    const char *binary =
        (_i ? clcuda_program_stripped_binary : clcuda_program_binary)(original, &bytes);
    ck_assert_int_eq(memmem(binary, bytes, "#define MEMORY 20", 17) == NULL, _i);
    CLCUDA_AUTO(program) loaded = clcuda_program_create_from_binary(context, binary, bytes);
    ck_assert_int_eq(answer_of(loaded), 123);
    EXPECT_OK(clcuda_program_build(loaded, NULL));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(loaded, "answer");
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), INT64_C(5)),
                   INVALID_ARGUMENT, "buffer");
    size_t again = 0;
    const void *saved_again = clcuda_program_binary(loaded, &again);
    ck_assert(again == bytes && memcmp(saved_again, binary, bytes) == 0);
}
END_TEST

START_TEST(a_truncated_or_altered_binary_is_refused) {
    CLCUDA_AUTO(program) original = with_headers(context);
    size_t bytes = 0;
    const void *binary = clcuda_program_binary(original, &bytes);
    unsigned char *copy = malloc(bytes);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, binary, bytes);
    for (size_t at = 0; at < bytes; at += at < 64 || at + 300 > bytes ? 1 : 211) {
        EXPECT_NULL(clcuda_program_create_from_binary(context, copy, at), INVALID_BINARY,
                    "truncated");
        copy[at] ^= 0x10;
        EXPECT_NULL(clcuda_program_create_from_binary(context, copy, bytes), INVALID_BINARY,
                    at < 8 ? "not a binary" : "damaged");
        copy[at] ^= 0x10;
    }
    free(copy);
}
END_TEST

START_TEST(a_binary_from_elsewhere_is_rebuilt_or_refused) {
    CLCUDA_AUTO(context) other = clcuda_context_create(elsewhere());
    CLCUDA_AUTO(program) original = with_headers(other);
    size_t bytes = 0;
    const void *binary = clcuda_program_binary(original, &bytes);
    CLCUDA_AUTO(program) rebuilt = clcuda_program_create_from_binary(context, binary, bytes);
    ck_assert_int_eq(answer_of(rebuilt), 123);
    binary = clcuda_program_stripped_binary(original, &bytes);
    EXPECT_NULL(clcuda_program_create_from_binary(context, binary, bytes), INVALID_BINARY,
                "no source", clcuda_device_name(elsewhere()));
}
END_TEST

START_TEST(saving_a_program_leaves_its_variables_alone) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "global int calls = 5;\nkernel void answer(global int *out) { *out = ++calls; }");
    if (clcuda_program_build(program, OPTIONS("-cl-std=CL3.0"))) {
        clcuda_clear_error();
        skip("saving a program with variables", "the device has none at program scope");
        return;
    }
    size_t bytes = 0;
    const void *binary = clcuda_program_binary(program, &bytes);
    ck_assert_int_eq(answer_of(program), 6);
    CLCUDA_AUTO(program) loaded = clcuda_program_create_from_binary(context, binary, bytes);
    ck_assert_int_eq(answer_of(loaded), 6);
}
END_TEST

void add_binary_tests(Suite *suite) {
    TCase *tests = add_case(suite, "binary");
    tcase_add_loop_test(tests, a_saved_program_runs_and_is_checked_alike, 0, 2);
    tcase_add_test(tests, a_truncated_or_altered_binary_is_refused);
    tcase_add_test(tests, saving_a_program_leaves_its_variables_alone);
    if (elsewhere())
        tcase_add_test(tests, a_binary_from_elsewhere_is_rebuilt_or_refused);
    else
        skip("rebuilding a binary", "there is no other device to make one on");
}
