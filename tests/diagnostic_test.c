/* What the front end refuses, and how. Its messages need no compiler behind them. */
#include "support.h"

static const char *const refusals[][2] = {
    {"int x = y;", "'y' is not declared"},
    {"flaot x;", "'flaot' is not a type"},
    {"int x = 1 }", "expected ';'"},
    {"float4 v = (int4)(1);", "cannot convert int4 to float4"},
    {"float4 v = (float4)(1, 2, 3);", "takes 4 components, not 3"},
    {"float2 v = 0; v.z = 1;", "no components '.z'"},
    {"float2 v = 0; v.xx = 1;", "assigned to twice"},
    {"int2 v = 0; if (v) {}", "use any or all"},
    {"int2 v = 0; v = v * 1.5f;", "does not apply to int2 and float"},
    {"const int c = 1; c++;", "constant"},
    {"float f = 1.0f % 2;", "'%' does not apply"},
    {"int a[*p];", "integer constant"},
    {"int a[2] = {1, 2, 3};", "too many initialisers"},
    {"half h = 1;", "cl_khr_fp16"},
    {"asm(\"trap;\");", "inline assembly"},
    {"int x = ({ 1; });", "statement expressions"},
    {"struct { int b : 3; } s;", "bit-fields"},
    {"int (*f)(int);", "function pointers"},
    {"image1d_t i;", "image1d_t is not supported"},
    {"typedef int v __attribute__((vector_size(16)));", "vector_size is not supported"},
    {"work_group_reduce_add(1);", "'work_group_reduce_add' is neither declared nor a builtin"},
    {"sqrt((int2)(1));", "'sqrt' does not take (int2)"},
    {"as_int(1L);", "'as_int' does not take (long)"},
    {"printf(\"%v2d\", 1);", "'%v2d' does not print int"},
    {"local int x = 1;", "cannot have an initialiser"},
    {"static int x;", "must be __constant"},
    {"break;", "outside a loop"},
    {"#error stop here", "#error stop here"},
    {"#pragma pack(1)", "#pragma pack is not supported"},
    {"float4 v = (float4)();", "takes 4 components, not 0"},
    {"int\xc2\xa0x = y;", "'y' is not declared"},
    {"#frobnicate", "unknown directive"},
    {"#if 1 / 0", "division by zero"},
    {"/* open", "never ends"},
};

START_TEST(a_refusal_names_its_cause_at_the_users_line) {
    char header[200];
    snprintf(header, sizeof header, "kernel void k(global int *p) {\n\n%s\n}", refusals[_i][0]);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "\n#include \"lib/k.h\"");
    clcuda_program_add_header(program, "lib/k.h", header);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "lib/k.h:3: error", refusals[_i][1]);
}
END_TEST

START_TEST(what_only_the_compiler_sees_is_still_at_the_users_line) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, "kernel void k(void) {\n\n\ngoto nowhere;\n}");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "nowhere",
                   info->vendor == CLCUDA_VENDOR_AMD ? "source:4" : "source(4)");
    ck_assert_ptr_nonnull(strstr(clcuda_program_compiled_source(program), "__global__"));
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-cl-std=CL2.0")), UNSUPPORTED, "CL2.0");
}
END_TEST

/* Each is a start, a piece that is repeated, how often, and an end. */
static const struct {
    const char *start, *piece;
    size_t times;
    const char *end, *limit;
} excesses[] = {
    {"#include \"self.h\"\n", "", 0, "", "limit of 64 files"},
    {"", "#if 1\n", 300, "", "limit of 256"},
    {"#define A(x) x x x x x x x x\n", "A(", 12, "1))))))))))))", "8388608 tokens"},
    {"#define F(x) x\n", "F(", 300, "", "never ends"},
    {"#if ", "(", 100000, "\n", "limit of 256"},
    {"constant int x = ", "(", 100000, "", "limit of 256"},
    {"constant int x = ", "-", 100000, "", "limit of 256"},
    {"void f(void) ", "{", 100000, "", "limit of 256"},
    {"int ", "*", 100000, "p;", "limit of 256"},
    {"int f(int a) { return a", "+a", 100000, "; }", "limit of 4096"},
    {"constant char a[] = {[1L << 30] = 1};", "", 0, "", "8388608 tokens"},
};

/* The first five stop in the preprocessor, which OpenCL's source goes through as well. */
enum { PREPROCESSOR_EXCESSES = 5 };

START_TEST(source_past_a_limit_is_refused) {
    char *text = malloc(excesses[_i].times * strlen(excesses[_i].piece) + 200);
    ck_assert_ptr_nonnull(text);
    char *end = stpcpy(text, excesses[_i].start);
    for (size_t i = 0; i < excesses[_i].times; i++)
        end = stpcpy(end, excesses[_i].piece);
    stpcpy(end, excesses[_i].end);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, text);
    free(text);
    clcuda_program_add_header(program, "self.h", "#include \"self.h\"");
    const clcuda_status wanted =
        strstr(excesses[_i].limit, "never") ? CLCUDA_ERROR_BUILD : CLCUDA_ERROR_LIMIT;
    ck_assert_int_eq(clcuda_program_build(program, NULL), wanted);
    expect_error(__FILE__, __LINE__, wanted, OPTIONS(excesses[_i].limit));
}
END_TEST

void add_diagnostic_tests(Suite *suite) {
    TCase *tests = add_case(suite, "diagnostic");
    tcase_add_loop_test(tests, source_past_a_limit_is_refused, 0,
                        takes_cxx() ? COUNT(excesses) : PREPROCESSOR_EXCESSES);
    if (takes_cxx()) {
        tcase_add_loop_test(tests, a_refusal_names_its_cause_at_the_users_line, 0, COUNT(refusals));
        tcase_add_test(tests, what_only_the_compiler_sees_is_still_at_the_users_line);
    }
}
