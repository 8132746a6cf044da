/* On OpenCL, each pointer of CUDA C gets an address space, or is refused. Elsewhere the vendor's
 * compiler checks the test. */
#include "support.h"

START_TEST(pointers_reach_every_space) {
    static const struct {
        const char *option;
        int checks;
    } builds[] = {{"-DALL", 53}, {"-clcuda-check", 53}, {"-DCONSTANT_OR_GLOBAL", 1}};
    CLCUDA_AUTO(program)
    program =
        built(clcuda_program_create(context, kernel_cuda_pointers_cu), OPTIONS(builds[_i].option));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "pointers");
    CLCUDA_AUTO(buffer) out = zeros(8);
    CLCUDA_AUTO(buffer) in = zeros(64);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, in, 1);
    int result[2] = {0};
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof result, result));
    ck_assert_msg(!result[0], "line %d fails", result[0]);
    ck_assert_int_eq(result[1], builds[_i].checks);
}
END_TEST

/* Line 1 has the helpers, 2 the kernel's head, 3 its variables, and 4 its statements. */
static const struct {
    const char *helpers, *statements, *line, *message;
} refusals[] = {
    {"struct Span { int *items; };", "((Span *)in)->items = tile;",
     "source:4:", "'items' may point to global memory (from 'in' at source:2) or to shared"},
    {"__device__ int *kept;", "kept = tile;", "source:4:", "'kept' may point to global"},
    {"__device__ int *kept; __device__ void keep(int *p) { kept = p; }", "keep(n ? tile : &own);",
     "source:1:", "after the call at source:4, 'kept' may point to global memory"},
    {"__device__ const char *const names[] = {\"a\", \"b\"};",
     "const char *p = names[n]; if (n) p = (char *)tile; *in = *p;",
     "source:4:", "'p' may point to constant memory (from a literal at source:1) or to shared"},
    {"", "printf(\"%s\", n ? (char *)tile : (char *)in);", "source:4:", "that printf is given"},
    {"", "int *p = (int *)(size_t)n; *p = 1;", "source:4:", "'p' is made from an integer"},
    {"", "size_t a = (size_t)tile; if (n) a = (size_t)in; int *p = (int *)a; *p = 1;",
     "source:4:", "'p' is made from an integer"},
    {"",
     "int *p, *q = tile; for (int i = 0; i < 8; i++) ((char *)&p)[i] = ((char *)&q)[i]; *p = 1;",
     "source:4:", "'p' is only ever stored as another type"},
    {"static __constant__ int table[2]; __device__ void clear(int *p) { *p = 0; }", "clear(table);",
     "source:1:", "'p' is used to write to constant memory (from 'table' at source:1)"},
    {"static __constant__ int table[2];", "atomicAdd(table, 1);",
     "source:4:", "'atomicAdd' is used to write to constant memory"},
    {"", "atomicAdd(&own, 1);", "source:4:", "'atomicAdd' is used on a thread's own memory"},
    {"__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*in = f(n);",
     "source:1:", "'f' calls itself, and recursion is"},
    {"__device__ int g(int); __device__ int f(int n) { return n ? g(n - 1) : 0; } "
     "__device__ int g(int n) { return f(n); }",
     "*in = f(n);", "source:1:", "'g' calls 'f', which leads back to it, and recursion is"},
};

static clcuda_program *program_of(const char *helpers, const char *statements) {
    static char source[1 << 14];
    snprintf(source, sizeof source,
             "%s\n__global__ void k(int *in, int n) {\n__shared__ int tile[4]; int own = 0;\n%s\n}",
             helpers, statements);
    return clcuda_program_create(context, source);
}

START_TEST(a_pointer_with_no_one_space_is_refused_at_its_line) {
    CLCUDA_AUTO(program) program = program_of(refusals[_i].helpers, refusals[_i].statements);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, refusals[_i].line,
                   refusals[_i].message);
}
END_TEST

/* Each function passes on one more pointer, once shared and once global. */
START_TEST(an_explosion_of_copies_meets_a_limit) {
    enum { LEVELS = 30 };
    char helpers[1 << 13] = "__shared__ int near; __device__ int far;";
    char parameters[LEVELS * 10] = "";
    char arguments[LEVELS * 6] = "";
    for (int i = 1; i < LEVELS; i++) {
        sprintf(strchr(parameters, '\0'), ", int *p%d", i);
        sprintf(strchr(arguments, '\0'), "p%d, ", i);
    }
    sprintf(strchr(helpers, '\0'),
            "template <int N> __device__ int f(int *p0%s) { return *p0 + f<N - 1>(%s&near) + "
            "f<N - 1>(%s&far); } template <> __device__ int f<0>(int *p0%s) { return *p0; }",
            parameters, arguments, arguments, parameters);
    char call[LEVELS * 6] = "*in = f<30>(in";
    for (int i = 1; i <= LEVELS; i++)
        sprintf(strchr(call, '\0'), i < LEVELS ? ", in" : ");");
    CLCUDA_AUTO(program) program = program_of(helpers, call);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), LIMIT, "with a copy of each function");
}
END_TEST

void add_cuda_pointer_tests(Suite *suite) {
    TCase *tests = add_case(suite, "cuda pointers");
    if (is_rusticl())
        skip("pointers of CUDA C", "the compiler of rusticl 22 crashes on these");
    else
        tcase_add_loop_test(tests, pointers_reach_every_space, 0, 3);
    if (takes_cxx())
        return;
    tcase_add_loop_test(tests, a_pointer_with_no_one_space_is_refused_at_its_line, 0,
                        (int)COUNT(refusals));
    tcase_add_test(tests, an_explosion_of_copies_meets_a_limit);
}
