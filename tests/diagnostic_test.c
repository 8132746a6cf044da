/* What the front end refuses, and how. Its messages need no compiler behind them. */
#include "support.h"

#include <pthread.h>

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
    {"half h = 1;", "cl_khr_fp16"},
    {"struct { int b : 3; } s;", "bit-fields"},
    {"int (*f)(int);", "function pointers"},
    {"image2d_depth_t i;", "image2d_depth_t is not supported"},
    {"typedef int v __attribute__((vector_size(16)));", "vector_size is not supported"},
    {"work_group_reduce_add(1);", "'work_group_reduce_add' is neither declared nor a builtin"},
    {"sqrt((int2)(1));", "'sqrt' does not take (int2)"},
    {"as_int(1L);", "'as_int' does not take (long)"},
    {"printf(\"%v2d\", 1);", "'%v2d' does not print int"},
    {"local int x = 1;", "cannot have an initialiser"},
    {"static int x;", "must be __constant"},
    {"break;", "outside a loop"},
    {"goto nowhere;", "has no label 'nowhere'"},
    {"twice: twice:;", "label 'twice' is defined twice"},
    {"switch (*p) { case 1 ... 5: case 5:; }", "another case with this value"},
    {"switch (*p) { default: default:; }", "has a default already"},
    {"switch (*p) { case 0: ({ case 1:; }); }", "outside a switch"},
    {"while (({ if (*p) return; 1; })) {}", "in the test or the step of a loop"},
    {"int a[2] = {[0 ... 1] = (*p)++};", "side effects"},
    {"int a[2] = {[1 ... 2] = 0};", "no such element"},
    {"typedef int v __attribute__((ext_vector_type(5)));", "not for 5 of int"},
    {"#pragma pack(push, mark, 1)\n;", "#pragma pack with a name"},
    {"asm goto(\"\" :::: out); out:;", "asm goto is not supported"},
    {"asm(\"\" : \"r\"(*p));", "starts with '=' or '+'"},
    {"asm(\"%[x]\" :: [y] \"r\"(*p));", "no operand called 'x'"},
    {"*p = _Generic(*p, float: 1);", "no case for int"},
    {"printf((constant char *)p);", "the format of printf"},
    {"void (^block)(void);", "blocks are not supported"},
    {"enqueue_kernel(get_default_queue(), 0);", "device-side enqueue is not supported"},
    {"read_pipe(p, p);", "pipes are not supported"},
    {"__generic int *q;", "needs -cl-std=CL2.0"},
    {"atomic_int a;", "may need -cl-std=CL2.0"},
    {"*p = get_local_linear_id();", "may need -cl-std=CL2.0"},
    {"#error stop here", "#error stop here"},
    {"float4 v = (float4)();", "takes 4 components, not 0"},
    {"int\xc2\xa0x = y;", "'y' is not declared"},
    {"int\xe2\x80\x83x = y;", "'y' is not declared"},
    {"int x = 2 \xe2\x80\x93 1;", "U+2013, a dash"},
    {"int x\xe2\x80\x8b = 1; x++;", "U+200B, an invisible character"},
    {"#include \xe2\x80\x9ck.h\xe2\x80\x9d", "U+201D, a curly quote"},
    {"_Static_assert(sizeof(int) == 8, \"too narrow\");", "assertion fails: too narrow"},
    {"extern constant int c; *p = c;", "'c' is declared extern and never defined"},
    {"int f(void); if (*p) f();", "'f' is called by 'k' and never defined"},
    {"void *q = 0; q[1] = 1;", "this void cannot be assigned to"},
    {"void *q = 0; *p = q[1];", "cannot convert void to int"},
    {"union u { int i; } x = (union u)1.0f;", "has no member of type float"},
    {"__builtin_add_overflow(1.0f, 1, p);", "two integers and a pointer to a third"},
    {"__builtin_uaddl_overflow(1, 1, p);", "a pointer to ulong"},
    {"const int c = 0; __builtin_mul_overflow(1, 1, &c);", "is constant"},
    {"*p = L'ab';", "holds one character"},
    {"*p = L'';", "holds one character"},
    {"*p = sizeof L\"a\";", "wide strings are not supported"},
    {"const flaot x = 1;", "'flaot' is not a type"},
    {"int a[-1];", "negative"},
    {"struct { int none[0], b; } s = {1};", "length 0"},
    {"mul24(get_local_id(0), 1L);", "'mul24' does not take (ulong, long)"},
    {"int2 v = 0; v->x = 1;", "'->' does not apply to int2; use '.'"},
    {"int2 *v = 0; v.x = 1;", "has no member 'x'; use '->'"},
    {"void f(int a, int2 size); f(1, p);", "to int2 in the argument 'size' of 'f'"},
    {"int local = 3;", "'local' is a keyword of OpenCL C"},
    {"float half = 0.5f;", "'half' is a keyword of OpenCL C"},
    {"void blur(global float *kernel);", "'kernel' is a keyword of OpenCL C"},
    {"struct box { int x; }; box b;", "'box' is not a type; write 'struct box'"},
    {"} p[0] = 1;", "'p' is outside any function; there is a '}' too many"},
    {"void f(void) {}", "a '}' may be missing"},
    {"enum e *q; enum e { A = -1 };", "'enum e' is int here, and was taken for uint before"},
    {"constant void *constant ring[1] = {ring}; *p = !ring[*p];", "an address in itself"},
    {"#frobnicate", "unknown directive"},
    {"#if 1 / 0", "division by zero"},
    {"/* open", "never ends"},
};

START_TEST(a_refusal_names_its_cause_at_the_users_line) {
    char header[200];
    snprintf(header, sizeof header, "kernel void k(global int *p) {\n\n%s\n}", refusals[_i][0]);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "\n#include \"lib/k.h\"");
    clcuda_program_add_header(program, "lib/k.h", header);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "lib/k.h:3:", refusals[_i][1]);
}
END_TEST

static const char *log_of_failure(clcuda_program *program) {
    ck_assert_int_eq(clcuda_program_build(program, NULL), CLCUDA_ERROR_BUILD);
    clcuda_clear_error();
    return clcuda_program_build_log(program);
}

START_TEST(an_error_shows_its_column_its_macros_and_its_includes) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, "#define INNER(x) (x + y)\n#include \"outer.h\"");
    clcuda_program_add_header(program, "outer.h", "\n\n#include \"k.h\"");
    clcuda_program_add_header(
        program, "k.h", "#define OUTER INNER(1)\nint f(void) { /* \xc3\xa9 */ return OUTER; }");
    ck_assert_str_eq(log_of_failure(program), "k.h:2:30: error: 'y' is not declared\n"
                                              "    int f(void) { /* \xc3\xa9 */ return OUTER; }\n"
                                              "                                 ^\n"
                                              "k.h:1:15: note: in the macro 'OUTER'\n"
                                              "    #define OUTER INNER(1)\n"
                                              "                  ^\n"
                                              "source:1:23: note: in the macro 'INNER'\n"
                                              "    #define INNER(x) (x + y)\n"
                                              "                          ^\n"
                                              "outer.h:3:2: note: included from here\n"
                                              "source:2:2: note: included from here\n");
}
END_TEST

/* Each line that ends with "!" has an error. The others only use what those fail to declare. */
START_TEST(one_build_reports_each_error_and_none_that_follows_from_another) {
    static const char *const lines[] = {
        "typedef struct { flaot x; int y; } pair; //!",
        "pair make(void) { pair p = {1, 2}; return p; }",
        "constant int table[2] = {1, oops}; //!",
        "kernel void k(global int *out) {",
        "    int a = 1 +; //!",
        "    out[0] = a + table[1] + make().y;",
        "    if (missing) { out[1] = 1; } else { out[1] = 2; } //!",
        "    for (int i = 0; i < 4; i++) {",
        "        out[i] = sqrt(out); //!",
        "        out[i] += missing;",
        "    }",
        "    int b = 2 //!",
        "    int c = 3;",
        "    out[2] = b + c;",
        "    out.x = 1; //!",
        "}",
        "void early(global half *h) {",
        "    h[0] = 1; //!",
        "    h[1] = h[0]; }",
        "    for (int i = 0; i < 2; i++) { h[i] = 0; } //!",
        "    return;",
        "}",
        "int last(void) { return; } //!",
    };
    char text[1000] = "";
    char expected[100] = "";
    for (size_t i = 0; i < COUNT(lines); i++) {
        snprintf(strchr(text, '\0'), sizeof text - strlen(text), "%s\n", lines[i]);
        if (strstr(lines[i], "//!"))
            snprintf(strchr(expected, '\0'), sizeof expected - strlen(expected), " %zu", i + 1);
    }
    CLCUDA_AUTO(program) program = clcuda_program_create(context, text);
    const char *log = log_of_failure(program);
    char found[100] = "";
    for (const char *at = log; (at = strstr(at, "source:")) != NULL; at++)
        snprintf(strchr(found, '\0'), sizeof found - strlen(found), " %ld",
                 strtol(at + strlen("source:"), NULL, 10));
    ck_assert_msg(strcmp(found, expected) == 0, "%s", log);
}
END_TEST

START_TEST(a_variable_with_a_builtins_name_is_just_not_declared) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, "int f(void) { return length; }");
    ck_assert_ptr_nonnull(strstr(log_of_failure(program), "'length' is not declared\n"));
}
END_TEST

START_TEST(what_only_the_compiler_sees_is_at_the_users_line_and_shows_no_translation) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "kernel void k(global int *out) {\n\n\nasm(\"\" : \"=Y\"(*out));\n}");
    const char *log = log_of_failure(program);
    ck_assert_msg((strstr(log, "source:4") || strstr(log, "source(4)")) && !strstr(log, "u_out"),
                  "%s", log);
    ck_assert_ptr_nonnull(strstr(clcuda_program_compiled_source(program), "u_out"));
}
END_TEST

START_TEST(what_opencl_drivers_treat_otherwise_builds_with_a_warning) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "int odd(int n);\nint even(int n) { return n ? odd(n - 1) : 1; }\n"
                 "int odd(int n) { return n ? even(n - 1) : 0; }\n"
                 "kernel void k(global long long *out) { *out = even(*out); }");
    const char *log = clcuda_program_build_log(built(program, OPTIONS("-Werror")));
    ck_assert_msg(strstr(log, "source:3:29: warning: 'odd' calls 'even', which leads back to it") &&
                      strstr(log, "source:4:27: warning: OpenCL C reserves long long"),
                  "%s", log);
}
END_TEST

/* Each is a start, a piece that is repeated, how often, and an end. */
static const struct {
    const char *start, *piece;
    size_t times;
    const char *end, *limit;
    bool is_chain; /* which has one limit, a higher one, for an OpenCL driver */
} excesses[] = {
    {"#include \"self.h\"\n", "", 0, "", "limit of 64 files", false},
    {"", "#if 1\n", 300, "", "limit of 256", false},
    {"#define A(x) x x x x x x x x\n", "A(", 12, "1))))))))))))", "8388608 tokens", false},
    {"#define F(x) x\n", "F(", 300, "", "never ends", false},
    {"#if ", "(", 100000, "\n", "limit of 256", false},
    {"constant int x = ", "(", 100000, "", "limit of 256", false},
    {"void f(void) ", "{", 100000, "", "limit of 256", false},
    {"#define A(x) #x\n#define B(x) A(x)\n", "#line 1 B(__COUNTER__)\n", 17000, "",
     "limit of 16384", false},
    {"constant char a[] = {[1L << 30] = 1};", "", 0, "", "8388608 tokens", false},
    {"int f(int a) { return ", "-", 100000, "a; }", "limit of 256", true},
    {"int ", "*", 100000, "p;", "limit of 256", true},
    {"int f(int a) { return a", "+a", 100000, "; }", "limit of 4096", true},
    {"int f(int a) { a", ",a", 100000, "; }", "limit of 4096", true},
    {"int f(int a) { return ", "(int)", 100000, "a; }", "limit of 256", true},
    {"int f(int a) { ", "if (a) ", 100000, "; }", "limit of 256", true},
};

static char *repeated(const char *start, const char *piece, size_t times, const char *end) {
    char *text = malloc(strlen(start) + times * strlen(piece) + strlen(end) + 1);
    ck_assert_ptr_nonnull(text);
    char *at = stpcpy(text, start);
    for (size_t i = 0; i < times; i++)
        at = stpcpy(at, piece);
    stpcpy(at, end);
    return text;
}

START_TEST(source_past_a_limit_is_refused) {
    char *text =
        repeated(excesses[_i].start, excesses[_i].piece, excesses[_i].times, excesses[_i].end);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, text);
    free(text);
    clcuda_program_add_header(program, "self.h", "#include \"self.h\"");
    const clcuda_status wanted =
        strstr(excesses[_i].limit, "never") ? CLCUDA_ERROR_BUILD : CLCUDA_ERROR_LIMIT;
    ck_assert_int_eq(clcuda_program_build(program, NULL), wanted);
    expect_error(
        __FILE__, __LINE__, wanted,
        OPTIONS(excesses[_i].is_chain && !takes_cxx() ? "limit of 32768" : excesses[_i].limit));
}
END_TEST

static void *build_program(void *program) {
    return clcuda_program_build(program, NULL) ? strdup(clcuda_last_error()->message) : NULL;
}

static void build_on_a_small_stack(clcuda_program *program) {
    pthread_attr_t small;
    pthread_t thread;
    void *message = NULL;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 512 << 10);
    ck_assert_int_eq(pthread_create(&thread, &small, build_program, program), 0);
    pthread_attr_destroy(&small);
    pthread_join(thread, &message);
    ck_assert_msg(!message, "%.1500s", (char *)message);
}

START_TEST(source_within_the_limits_builds_on_a_small_stack) {
    char *opened =
        repeated("kernel void k(global int *p) { int x = *p; *p = x", " + min(x, x", 160, "");
    char *closed = repeated(opened, ")", 160, "; *p += x");
    char *text = repeated(closed, "+x", takes_cxx() ? 1000 : 5000, "; }");
    CLCUDA_AUTO(program) program = clcuda_program_create(context, text);
    free(opened);
    free(closed);
    free(text);
    build_on_a_small_stack(program);
}
END_TEST

/* No one declaration is deep. */
START_TEST(a_long_chain_of_constant_addresses_builds_on_a_small_stack) {
    enum { LINKS = 300 };
    char text[40 * LINKS] = "#define TEN +1+1+1+1+1+1+1+1+1+1\n"
                            "#define LINK(a, b) constant char *constant b = a TEN TEN TEN;\n"
                            "constant char p0[10000] = {1};\n";
    for (int i = 0; i < LINKS; i++)
        snprintf(strchr(text, '\0'), sizeof text - strlen(text), "LINK(p%d, p%d)\n", i, i + 1);
    snprintf(strchr(text, '\0'), sizeof text - strlen(text),
             "kernel void k(global int *out) { *out = *p%d; }", LINKS);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, text);
    build_on_a_small_stack(program);
}
END_TEST

void add_diagnostic_tests(Suite *suite) {
    TCase *tests = add_case(suite, "diagnostic");
    tcase_add_loop_test(tests, source_past_a_limit_is_refused, 0, COUNT(excesses));
    tcase_add_test(tests, source_within_the_limits_builds_on_a_small_stack);
    if (takes_cxx()) {
        tcase_add_test(tests, a_long_chain_of_constant_addresses_builds_on_a_small_stack);
        tcase_add_test(tests, what_opencl_drivers_treat_otherwise_builds_with_a_warning);
        tcase_add_loop_test(tests, a_refusal_names_its_cause_at_the_users_line, 0, COUNT(refusals));
        tcase_add_test(tests, a_variable_with_a_builtins_name_is_just_not_declared);
        tcase_add_test(tests, an_error_shows_its_column_its_macros_and_its_includes);
        tcase_add_test(tests, one_build_reports_each_error_and_none_that_follows_from_another);
        tcase_add_test(tests,
                       what_only_the_compiler_sees_is_at_the_users_line_and_shows_no_translation);
    }
}
