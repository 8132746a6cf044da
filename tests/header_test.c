/* Which files a build reads, how often, and what it makes of their guards. */
#include "language.h"

#include <unistd.h>

static const char *in_scratch(const char *prefix, const char *name) {
    static char path[4200];
    snprintf(path, sizeof path, "%s%s/%s", prefix, scratch_folder(), name);
    return path;
}

/* It builds only if the includes make `claim` true. */
static clcuda_program *program_with(const char *name, const char *includes, const char *claim) {
    char text[1000];
    snprintf(text, sizeof text, "%s\ntypedef char holds[(%s) ? 1 : -1];\n%s void k(void) {}",
             includes, claim, strstr(name, ".cu") ? "__global__" : "kernel");
    return clcuda_program_create_from_file(context, write_text(name, text));
}

static void expect_true(clcuda_program *program, const char *const *options) {
    clcuda_program_release(built(program, options));
}

START_TEST(two_headers_with_one_text_are_two_files) {
    write_text("twin a/all.h", "#pragma once\n#include \"config.h\"\n");
    write_text("twin b/all.h", "#pragma once\n#include \"config.h\"\n");
    write_text("twin a/config.h", "#define A 1\n");
    write_text("twin b/config.h", "#define B 2\n");
    expect_true(program_with(_i ? "twins.cu" : "twins.cl",
                             "#include \"twin a/all.h\"\n#include \"twin b/all.h\"", "A + B == 3"),
                NULL);
}
END_TEST

START_TEST(copies_of_a_header_define_things_once) {
    static const char text[] = "#pragma once\nstruct pair { int a, b; };\n";
    write_text("copy a/pair.h", text);
    write_text("copy b/pair.h", text);
    expect_true(program_with(_i ? "copies.cu" : "copies.cl",
                             "#include \"copy a/pair.h\"\n#include \"copy b/pair.h\"",
                             "sizeof(struct pair) == 8"),
                OPTIONS(_i ? "-w" : "-Werror"));
}
END_TEST

START_TEST(one_file_is_read_once_by_whatever_path) {
    const char *target = write_text("paths/add.h", "#pragma once\n+ 1\n");
    write_text("paths twin/add.h", "#pragma once\n+ 1\n");
    link_file(target, in_scratch("", "link.h"));
    CLCUDA_AUTO(program)
    program = program_with("paths.cl", "",
                           "2 == 0\n#include \"paths/add.h\"\n#include \"link.h\"\n"
                           "#include \"paths twin/../paths/add.h\"\n"
                           "#include \"paths twin/add.h\"\n");
    /* On AMD this builds it again, from the text that was kept. */
    ck_assert_ptr_nonnull(clcuda_program_binary(built(program, NULL), NULL));
}
END_TEST

START_TEST(a_header_that_is_skipped_does_not_count_against_the_limit) {
    enum { BYTES = 1 << 20, TIMES = 40 };
    char *big = malloc(BYTES);
    ck_assert_ptr_nonnull(big);
    const size_t start =
        (size_t)sprintf(big, "%s\n/*", _i ? "#ifndef __BIG\n#define __BIG" : "#pragma once");
    memset(big + start, '\n', BYTES - start);
    sprintf(big + BYTES - 30, "*/ enum { BIG = 1 };\n%s", _i ? "#endif" : "");
    write_text("big.h", big);
    free(big);
    char includes[TIMES * 40] = "";
    for (int i = 0; i < TIMES; i++) {
        char name[20];
        snprintf(name, sizeof name, "part%d/part.h", i);
        write_text(name, "#include \"../big.h\"\n");
        sprintf(strchr(includes, '\0'), "#include \"%s\"\n", name);
    }
    write_text("parts.h", includes);
    expect_true(program_with("skipped.cl", "#include \"parts.h\"", "BIG"), NULL);
}
END_TEST

START_TEST(a_header_is_read_again_unless_its_guard_covers_it_all) {
    write_text("after.h", "#ifndef AFTER\n#define AFTER\n#endif\n+ 1\n");
    write_text("else.h", "#ifndef ELSE\n#define ELSE\n#else\n+ 10\n#endif\n");
    write_text("undone.h", "#ifndef UNDONE\n#define UNDONE\n+ 100\n#endif\n");
    write_text("all.h", "#include \"after.h\"\n#include \"else.h\"\n#include \"undone.h\"\n");
    expect_true(program_with("again.cl", "",
                             "212 == 0\n#include \"all.h\"\n#undef UNDONE\n#include \"all.h\"\n"),
                NULL);
}
END_TEST

START_TEST(a_fallback_for_a_drivers_macro_is_no_include_guard) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "#include \"fallback.h\"\n#if __OPENCL_C_VERSION__ >= 110\ntypedef long index;\n"
                 "#else\ntypedef int index;\n#endif\nkernel void k(global long *out, index n) {}");
    clcuda_program_add_header(
        program, "fallback.h",
        "#ifndef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 100\n#endif\n");
    const clcuda_signature *signature = clcuda_program_kernel_signature(built(program, NULL), 0);
    const uint32_t bytes = signature->parameters[1].bytes; /* 0 if the driver names the typedef */
    ck_assert_msg(bytes == 8 || (!bytes && !takes_cxx()), "the parameter has %u bytes", bytes);
}
END_TEST

START_TEST(a_guard_with_a_reserved_name_keeps_typedefs_known) {
    CLCUDA_AUTO(program)
    program =
        clcuda_program_create(context, "#include \"types.h\"\n#ifndef __MAIN_CL__\n"
                                       "#define __MAIN_CL__ 1\nkernel void k(index n) {}\n#endif");
    clcuda_program_add_header(
        program, "types.h", "#if !defined(__TYPES)\n#define __TYPES\ntypedef long index;\n#endif");
    ck_assert_str_eq(clcuda_program_kernel_signature(built(program, NULL), 0)->text, "k(long n)");
}
END_TEST

START_TEST(a_folder_may_have_any_name) {
    write_text("GPU -Intel/one.h", "#define ONE 1\n");
    write_text("quoted -Dir/two.h", "#define TWO 2\n");
    char quoted[4300];
    snprintf(quoted, sizeof quoted, "%s\"", in_scratch("-I\"", "quoted -Dir"));
    const char *name = ON_WINDOWS ? "line break/file.cl" : "line\nbreak/file.cl";
    expect_true(program_with(name, "#include <one.h>\n#include <two.h>",
                             "ONE + TWO == 3 && sizeof __FILE__ > sizeof \"line break/file.cl\""),
                OPTIONS(in_scratch("-I", "GPU -Intel"), quoted));
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "");
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-Ione -Itwo")), INVALID_VALUE,
                   "one option per string");
}
END_TEST

START_TEST(a_backslash_in_an_include_works_on_windows_and_is_named_elsewhere) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "#include \"lib\\k.h\"\n");
    clcuda_program_add_header(program, "lib/k.h", "");
    if (ON_WINDOWS)
        EXPECT_OK(clcuda_program_build(program, NULL));
    else
        EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "lib\\k.h", "backslash");
}
END_TEST

START_TEST(the_pragma_operator_may_say_once) {
    write_text("operator/once.h", "_Pragma(\"once\")\nenum { ONE = 1 };\n");
    expect_true(program_with("operator/file.cl", "#include \"once.h\"\n#include \"once.h\"", "ONE"),
                NULL);
}
END_TEST

/* An OpenCL driver answers these itself, and may not see the header beside the source. */
START_TEST(a_macro_may_ask_whether_a_header_exists) {
    write_text("asking/there.h", "");
    expect_true(program_with("asking/file.cl",
                             "#ifdef __has_include\n#define HAS(name) __has_include(name)\n"
                             "#else\n#define HAS(name) 0\n#endif\n"
                             "#if HAS(\"absent.h\") || HAS(<no/such.h>)\n#error found\n#endif\n"
                             "#if HAS(\"there.h\")\n#define FOUND 1\n"
                             "#else\n#define FOUND 0\n#endif",
                             takes_cxx() ? "FOUND" : "FOUND + 1"),
                NULL);
}
END_TEST

void add_header_tests(Suite *suite) {
    TCase *tests = add_case(suite, "header");
    tcase_add_loop_test(tests, two_headers_with_one_text_are_two_files, 0, 2);
    tcase_add_loop_test(tests, copies_of_a_header_define_things_once, 0, 2);
    tcase_add_test(tests, one_file_is_read_once_by_whatever_path);
    tcase_add_loop_test(tests, a_header_that_is_skipped_does_not_count_against_the_limit, 0, 2);
    tcase_add_test(tests, a_header_is_read_again_unless_its_guard_covers_it_all);
    tcase_add_test(tests, a_fallback_for_a_drivers_macro_is_no_include_guard);
    tcase_add_test(tests, a_guard_with_a_reserved_name_keeps_typedefs_known);
    tcase_add_test(tests, a_macro_may_ask_whether_a_header_exists);
    tcase_add_test(tests, the_pragma_operator_may_say_once);
    tcase_add_test(tests, a_folder_may_have_any_name);
    tcase_add_test(tests, a_backslash_in_an_include_works_on_windows_and_is_named_elsewhere);
}
