/* Small programs that clang takes, with their right values. */
#include "language.h"

/* Each source defines `int value(int one)`, and shares no other name with the rest. */
static const struct {
    const char *title, *source;
    int right;
} cases[] = {
    {"a type that is left out",
     "#pragma clang diagnostic ignored \"-Wimplicit-int\"\n"
     "static twice(const *p) { const n = 2; return n * *p; }\n"
     "int value(int one) { return twice(&one); }",
     2},
    {"a statement expression", "int value(int one) { return ({ int two = one + one; two * 3; }); }",
     6},
    {"a case range", "int value(int one) { switch (one) { case 0 ... 3: return 7; } return 0; }",
     7},
    {"a range of designators", "int value(int one) { int a[3] = {[0 ... 2] = 4}; return a[one]; }",
     4},
    {"'?:' with no middle", "int value(int one) { return one * 5 ?: 9; }", 5},
    {"ext_vector_type",
     "typedef int duo __attribute__((ext_vector_type(2)));\n"
     "int value(int one) { duo d = (duo)(one, 8); return d.y; }",
     8},
    {"#pragma pack",
     "#pragma pack(push, 2)\nstruct tight { char a; int b; };\n#pragma pack(pop)\n"
     "int value(int one) { return sizeof(struct tight); }",
     6},
    {"clang's builtins", "int value(int one) { return __builtin_expect(one, 1); }", 1},
    {"floating point in an array's size",
     "int value(int one) { char a[(int)2.5f]; return sizeof a; }", 2},
    {"surplus initialisers", "int value(int one) { int a[2] = {1, 2, 3}; return a[one]; }", 2},
    {"a designator inside a member that has a value",
     "struct xy { int x, y; };\n"
     "int value(int one) { struct xy p = {1, 2}, q[1] = {p, [0].y = 5}; return q[0].y; }",
     5},
    {"an extern constant in an earlier initialiser",
     "extern constant int late;\nconstant int *constant early = &late;\nconstant int late = 3;\n"
     "int value(int one) { return *early; }",
     3},
    {"a format that is chosen at run time",
     "int value(int one) { if (!one) printf(get_work_dim() > 1 ? \"a\" : \"b\"); return 1; }", 1},
    {"an update of a compound literal", "int value(int one) { return ++(int){4}; }", 5},
    {"copying a struct with volatile vectors and structs",
     "#ifdef __CLCUDA_OPENCL__\n#error PoCL 7.1 crashes on this\n#endif\n"
     "struct shaky { volatile int4 v; volatile struct { int x; } in[2]; };\n"
     "static struct shaky same(struct shaky s) { return s; }\n"
     "int value(int one) { struct shaky a = {(int4)(one), {{2}, {3}}}, b; b = a; b.v.y += 10;\n"
     "    return same(b).v.y + same(b).in[1].x; }",
     14},
    {"the address of a restrict or __constant parameter",
     "constant int pair[] = {1, 20};\n"
     "static void move_on(constant int **c, int **r) { ++*c, ++*r; }\n"
     "static int seconds(constant int *c, int *restrict r, constant void *v) {\n"
     "    move_on(&c, &r); v += 4; return *c + *r + *(constant int *)v; }\n"
     "int value(int one) { int own[] = {one, 3}; return seconds(pair, own, pair); }",
     43},
    {"an address in the array of a result",
     "struct __attribute__((packed)) row { char c; int at[2]; };\n"
     "static struct row row_of(int x) { return (struct row){0, {x, 7}}; }\n"
     "int value(int one) { return *&row_of(one).at[one] + *row_of(one).at; }",
     8},
    {"floating literals out of range",
     "int value(int one) { return isinf(1e39f * one) + (1e-50f * one == 0) + isinf(0x1p200f); }",
     3},
    {"a builtin's name in parentheses", "int value(int one) { return (max)(one, 6); }", 6},
    {"the alignment of a variable",
     "int value(int one) { int a __attribute__((aligned(64))); return __alignof__(a); }", 64},
    {"a choice between a pointer to void and another",
     "int value(int one) { int a[2]; void *p = a; return (char *)((one ? p : a) + 1) - (char *)a; "
     "}",
     1},
    {"overloads that differ in qualifiers or in address space",
     "#define KIND __attribute__((overloadable)) int kind\n"
     "KIND(int *p); KIND(const int *p) { return 2; } KIND(const volatile int *p) { return 3; }\n"
     "KIND(void *p) { return 4; } KIND(constant void *p) { return 5; }\n"
     "KIND(read_only image2d_t i) { return 6; } KIND(write_only image2d_t i) { return 7; }\n"
     "int value(int one) { const int c = 0; volatile int v; float f;\n"
     "    return kind(&one) * 10000 + kind(&c) * 1000 + kind(&v) * 100 + kind(&f) * 10 + "
     "kind(\"\"); }\n"
     "KIND(int *p) { return 1; }",
     12345},
    {"a product of wide ushort lanes",
     "int value(int one) { ushort2 v = (ushort2)(65535 * one); return (v * v).y; }", 1},
    {"a bool for a builtin's scalar",
     "int value(int one) { bool b = one; return mix((float2)(1), (float2)(5), b).y; }", 5},
    {"a bool in a choice of vectors",
     "int value(int one) { bool b = one; return ((int2)(-1) ? b : 7).y + (one ? b : (int2)(7)).y; "
     "}",
     2},
    {"a vector's choice between narrow scalars",
     "int value(int one) { char c = -3 * one; uchar u = 1; return ((char2)(-1) ? c : u).y; }", 253},
    {"a vector's choice between bools",
     "int value(int one) { int2 v = (int2)(-one, 0) ? true : false; return 2 * v.x + v.y; }", 2},
    {"a comma in a constant", "constant int last = (1, 3);\nint value(int one) { return last; }",
     3},
    {"an enum with a type of its own",
     "enum shade : uchar { DARK = 254, LIGHT };\n"
     "int value(int one) { return sizeof(enum shade) + sizeof DARK + LIGHT; }",
     257},
    {"an enum that is named before it is defined",
     "typedef enum side side;\nenum side { LEFT, RIGHT };\n"
     "int value(int one) { side s = RIGHT; return s + sizeof s; }",
     5},
    {"a float beside a narrow integer in a builtin",
     "int value(int one) { uchar pixel = 250 * one; return add_sat(pixel, 9.5f); }", 255},
    {"a pointer to void for a builtin",
     "int value(int one) { float f; void *p = &f; modf(6.5f * one, p); return f; }", 6},
    {"private beside another address space",
     "constant int nine = 9;\n"
     "int value(int one) { private constant int *p = &nine; return *p; }",
     9},
    {"constant addresses that step on from a cast",
     "constant struct tally { int n, at[2]; } tallies[2] = {{1, {2, 3}}, {4, {5, 6}}};\n"
     "extern constant int later[];\n"
     "constant int *constant marks[] = {(constant int *)((constant char *)tallies + 8) + 1,\n"
     "    &((constant struct tally *)&tallies[0].at[0])->at[1], later + 1, &tallies[1].at[1]};\n"
     "constant uchar *constant letter = (constant uchar *)\"abc\" + 2;\n"
     "constant int later[] = {7, 8};\n"
     "int value(int one) { return *marks[one - 1] * 1000 + *marks[one] * 100 +\n"
     "    *marks[2 * one] * 10 + *marks[3 * one] + (*(&letter)[one - 1] - 'c'); }",
     4486},
    {"an address in a constant union's later member",
     "constant int five = 5;\n"
     "constant union { long l; constant int *p; } either[] = {{1}, {.p = &five}};\n"
     "int value(int one) { return *either[one].p; }",
     5},
    {"a table of addresses that are mere numbers",
     "int value(int one) { global int *const t[] = {0, (global int *)16}; return (size_t)t[one]; }",
     16},
    {"a string in parentheses, and a letter of one, for an array",
     "int value(int one) { char s[] = (\"abc\"), t[] = {\"abc\"[1], 2};\n"
     "    return sizeof s * 10 + sizeof t + (s[one] - t[0]); }",
     42},
    {"addresses that go on from each other",
     "constant int steps[40] = {[36] = 8};\n"
     "#define ON + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1\n"
     "constant int *constant far = steps ON ON ON + 1, *constant back = far - 1;\n"
     "int value(int one) { return (&back)[one - 1][0]; }",
     8},
    {"'?:' with no middle on a half",
     "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
     "int value(int one) { half h = 5 * one; return h ?: 9; }",
     5},
};

/* One program for the cases in the range, since a build takes far longer than a run. */
static clcuda_program *program_of(size_t first, size_t end) {
    char text[16000] = "";
    char calls[64 * COUNT(cases)] = "";
    for (size_t i = first; i < end; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "#undef value\n#define value value%zu\n%s\n", i,
                 cases[i].source);
        snprintf(strchr(calls, '\0'), 64, "out[%zu] = value%zu(one);", i, i);
    }
    const size_t used = strlen(text);
    ck_assert_uint_lt((size_t)snprintf(text + used, sizeof text - used,
                                       "kernel void run(global int *out, int one) { %s }", calls),
                      sizeof text - used);
    return clcuda_program_create(context, text);
}

/* False if the driver refuses the source. */
static bool check_values(size_t first, size_t end) {
    CLCUDA_AUTO(program) program = program_of(first, end);
    if (clcuda_program_build(program, OPTIONS("-w")) == CLCUDA_ERROR_BUILD && !takes_cxx()) {
        clcuda_clear_error();
        return false;
    }
    EXPECT_OK(CLCUDA_OK);
    if (!queue)
        return true;
    int values[COUNT(cases)] = {0};
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "run");
    CLCUDA_AUTO(buffer) out = zeros(sizeof values);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof values, values));
    for (size_t i = first; i < end; i++)
        ck_assert_msg(values[i] == cases[i].right, "%s gives %d, not %d", cases[i].title, values[i],
                      cases[i].right);
    return true;
}

/* Returns how many of the cases the device takes. */
static size_t check_by_halves(size_t first, size_t end) {
    if (check_values(first, end))
        return end - first;
    const size_t middle = (first + end) / 2;
    if (middle > first)
        return check_by_halves(first, middle) + check_by_halves(middle, end);
    skip(cases[first].title, "this driver refuses it");
    return 0;
}

START_TEST(each_case_gives_its_value) {
    ck_assert_uint_gt(check_by_halves(0, COUNT(cases)), 0);
}
END_TEST

/* OpenCL drivers differ: some refuse this source. */
START_TEST(a_plain_function_replaces_the_builtin_that_it_redefines) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "uint rotate(uint x, uint by) { return x >> by; }\n"
                 "float abs(float x) { return fabs(x); }\n"
                 "uint clc_own(int x) { return rotate(x, 1); }\n"
                 "kernel void run(global int *out, int one) {\n"
                 "    out[0] = rotate(8 * one, 1), out[1] = rotate((int2)(8), (int2)(one)).y;\n"
                 "    out[2] = clc_own(8 * one), out[3] = abs(-16777216 - one);\n"
                 "}");
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(built(program, NULL), "run");
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_INTS(out, 4, 16, 16, 16777217);
}
END_TEST

void add_case_table_tests(TCase *tests) {
    tcase_add_test(tests, each_case_gives_its_value);
    if (takes_cxx() && info->max_group_size)
        tcase_add_test(tests, a_plain_function_replaces_the_builtin_that_it_redefines);
}
