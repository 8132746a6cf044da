/* Source, headers and options, judged by what the kernel then computes. */
#include "support.h"

/* Where the device takes both languages, every test here runs in each. */
static bool in_cxx;

/* `first`, and then a kernel that gives ANSWER. */
static char *answer_file(const char *first) {
    char *text = NULL;
    ck_assert_int_ge(asprintf(&text, "%s%s int *out) { *out = ANSWER; }", first,
                              in_cxx ? "__global__ void answer(" : "kernel void answer(global"),
                     0);
    return text;
}

static clcuda_program *answer_program(const char *first) {
    char *text = answer_file(first);
    clcuda_program *program = clcuda_program_create(context, text);
    free(text);
    return program;
}

START_TEST(definitions_may_hold_spaces_and_quotes) {
    CLCUDA_AUTO(program) program = answer_program("");
    built(program,
          OPTIONS("-DT=unsigned int", "-D", "TWICE(x)=((x) * 2)", "-DONE", "-DGONE=1", "-UGONE",
                  "-DGONE=3", "-DANSWER=TWICE(sizeof(T)) + ONE + GONE + sizeof(\"a -Db\")"));
    ck_assert_int_eq(answer_of(program), 8 + 1 + 3 + 6);
    ck_assert_ptr_eq(clcuda_program_context(program), context);
}
END_TEST

START_TEST(headers_in_memory_include_each_other) {
    CLCUDA_AUTO(program)
    program = answer_program(
        "#include <lib/a.h>\n#include \"lib/b.h\"\n#define NAME \"c.h\"\n#include NAME\n"
        "#if 0\n#include \"absent.h\"\n#endif\n"
        "#define ANSWER A + B + C + (int)sizeof(struct s)\n");
    clcuda_program_add_header(program, "lib/a.h",
                              "#ifndef A\n#define A 10\n#include \"b.h\"\n#endif");
    clcuda_program_add_header(program, "lib/b.h", "#error replaced below");
    clcuda_program_add_header(
        program, "lib/b.h",
        "#pragma once\n#include \"../lib/a.h\"\nstruct s { int x; };\n#define B 200");
    clcuda_program_add_header(program, "c.h", "#define C 3000");
    ck_assert_int_eq(answer_of(built(program, NULL)), 3214);
}
END_TEST

#ifdef _WIN32 /* which forbids the double quote */
#define CAFE "caf\xc3\xa9 'au' lait"
#else
#define CAFE "caf\xc3\xa9 \"au\" lait"
#endif

START_TEST(paths_may_hold_spaces_accents_and_quotes) {
    char *text = answer_file("#include \"near.h\"\n#include <far.h>\n");
    const char *path = write_text(CAFE "/main file.k", text);
    free(text);
    write_text(CAFE "/near.h", "#define NEAR 40\n");
    write_text("\xc3\xbc"
               "ber all/far.h",
               "#include \"near.h\"\n#define ANSWER NEAR + OTHER\n");
    write_text("\xc3\xbc"
               "ber all/near.h",
               "#define OTHER 2\n");
    char option[512];
    snprintf(option, sizeof option,
             "-I%s/\xc3\xbc"
             "ber all",
             scratch_folder());
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(context, path);
    ck_assert_int_eq(answer_of(built(program, OPTIONS(option))), 42);
}
END_TEST

static const char *const awkward_starts[] = {
    "\xef\xbb\xbf// BOM\n#define ANSWER __LINE__\n",
    "// CRLF\r\n#define ANSWER __LINE__\r\n",
    "// CR\r#define ANSWER __LINE__\r",
    "// Latin-1: caf\xe9\n#define ANSWER __LINE__\n",
    "// UTF-8: \xe2\x82\xac \xf0\x9f\x99\x82\n#define ANSWER __LINE__\n",
    "#define ANSWER \\\r\n__LINE__\r\n",
};

START_TEST(source_as_people_save_it_keeps_its_line_numbers) {
    char *text = answer_file(awkward_starts[_i]);
    CLCUDA_AUTO(program)
    from_file = clcuda_program_create_from_file(context, write_text("awkward.k", text));
    CLCUDA_AUTO(program) from_string = clcuda_program_create(context, text);
    free(text);
    ck_assert_int_eq(answer_of(built(from_file, NULL)), 3);
    ck_assert_int_eq(answer_of(built(from_string, NULL)), 3);
}
END_TEST

START_TEST(utf16_works_in_either_order_with_or_without_a_mark) {
    const size_t big = (size_t)_i & 1;
    char *text = answer_file("?// \xe9\r\n#define ANSWER __LINE__\r\n");
    unsigned char wide[400] = {0};
    const size_t length = strlen(text);
    for (size_t i = 0; i < length; i++)
        wide[2 * i + big] = (unsigned char)text[i];
    free(text);
    wide[big] = 0xff;
    wide[!big] = 0xfe;
    const size_t skipped = (size_t)_i & 2;
    CLCUDA_AUTO(program)
    program = clcuda_program_create_from_file(
        context, write_file("wide.k", wide + skipped, 2 * length - skipped));
    ck_assert_int_eq(answer_of(built(program, NULL)), 3);
}
END_TEST

START_TEST(what_is_not_source_is_refused_with_the_reason) {
    EXPECT_NULL(clcuda_program_create_from_file(context, "no/such.cl"), FILE, "no/such.cl",
                "No such file");
    EXPECT_NULL(clcuda_program_create_from_file(context, scratch_folder()), FILE, "directory");
    EXPECT_NULL(
        clcuda_program_create_from_file(context, write_file("32.k", "\xff\xfe\0\0k\0\0\0", 8)),
        FILE, "UTF-32");
    if (!ON_WINDOWS)
        EXPECT_NULL(clcuda_program_create_from_file(context, "/dev/zero"), LIMIT, "33554432");
    EXPECT_NULL(clcuda_program_create(context, "\xff\xfek"), INVALID_VALUE, "UTF-16");
    EXPECT_NULL(clcuda_program_create(context, NULL), INVALID_VALUE, "source");
}
END_TEST

START_TEST(a_declaration_is_read_from_the_source_as_it_was_built) {
    const char *header = write_text("real.h", "typedef int whole;");
    char *source = NULL;
    ck_assert_int_ge(asprintf(&source,
                              "#include \"%s\"\nkernel __attribute__((vec_type_hint(HINT)))\n"
                              "void answer(global volatile whole *restrict out) { *out = 1; }",
                              header),
                     0);
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, source), OPTIONS("-DHINT=int4"));
    free(source);
    ck_assert_int_eq(remove(header), 0);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "answer");
    const clcuda_declaration *declared = clcuda_kernel_declaration(kernel);
    ck_assert_ptr_nonnull(declared);
    ck_assert_str_eq(declared->attributes, "vec_type_hint(int4)");
    ck_assert_str_eq(declared->parameters[0].type_name, "whole*");
    ck_assert(declared->parameters[0].is_volatile && declared->parameters[0].is_restrict);
    CLCUDA_AUTO(program) stripped = reopened(clcuda_program_retain(program), true);
    CLCUDA_AUTO(kernel) bare = clcuda_kernel_create(stripped, "answer");
    EXPECT_NULL(clcuda_kernel_declaration(bare), INVALID_STATE, "no source");
}
END_TEST

START_TEST(cxx_has_no_declarations) {
    CLCUDA_AUTO(program) program = built(answer_program("#define ANSWER 1\n"), NULL);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "answer");
    EXPECT_NULL(clcuda_kernel_declaration(kernel), UNSUPPORTED, "only from OpenCL C");
}
END_TEST

static void add_tests(TCase *tests) {
    tcase_add_test(tests, definitions_may_hold_spaces_and_quotes);
    tcase_add_test(tests, headers_in_memory_include_each_other);
    tcase_add_test(tests, paths_may_hold_spaces_accents_and_quotes);
    tcase_add_loop_test(tests, source_as_people_save_it_keeps_its_line_numbers, 0,
                        COUNT(awkward_starts));
    tcase_add_loop_test(tests, utf16_works_in_either_order_with_or_without_a_mark, 0, 4);
    tcase_add_test(tests, what_is_not_source_is_refused_with_the_reason);
}

static void switch_to_cxx(void) {
    in_cxx = true;
}

void add_program_tests(Suite *suite) {
    TCase *tests = add_case(suite, "program");
    add_tests(tests);
    tcase_add_test(tests, a_declaration_is_read_from_the_source_as_it_was_built);
    TCase *again = add_case(suite, "program in C++");
    tcase_add_unchecked_fixture(again, switch_to_cxx, NULL);
    add_tests(again);
    tcase_add_test(again, cxx_has_no_declarations);
}
