/* The C++ that our own compiler takes in CUDA C, and what it refuses. On CUDA and HIP it has the
 * checked build, and the vendor's compiler judges the test with the other. */
#include "support.h"

typedef struct {
    const char *name;
    int checks;
} checking_kernel;

static void run_kernels(const char *source, const char *option, const checking_kernel *kernels,
                        size_t count) {
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, source), OPTIONS("-std=c++17", option));
    for (size_t i = 0; i < count; i++) {
        CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, kernels[i].name);
        CLCUDA_AUTO(buffer) out = zeros(8);
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
        int result[2] = {0};
        EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof result, result));
        ck_assert_msg(!result[0], "line %d fails", result[0]);
        ck_assert_int_eq(result[1], kernels[i].checks);
    }
}

START_TEST(the_subset_means_what_cxx_does) {
    static const checking_kernel kernels[] = {{"values", 14},    {"references", 8},
                                              {"overloads", 10}, {"classes", 15},
                                              {"bases", 5},      {"templates", 13},
                                              {"constants", 4},  {"syntax", 8},
                                              {"objects", 6},    {"templates_as_arguments", 4},
                                              {"conversions", 4}};
    run_kernels(kernel_cuda_language_cu, _i ? "-clcuda-check" : NULL, kernels, COUNT(kernels));
}
END_TEST

START_TEST(function_pointers_and_lambdas_mean_what_cxx_does) {
    static const checking_kernel kernels[] = {
        {"pointers", 10}, {"arguments", 4}, {"captures", 11}, {"lambdas", 7}};
    run_kernels(kernel_cuda_callables_cu, _i ? "-clcuda-check" : NULL, kernels, COUNT(kernels));
}
END_TEST

/* The declarations are on line 1, and the kernel's statements on line 3. */
static clcuda_program *program_of(const char *declarations, const char *statements) {
    char source[2048];
    snprintf(source, sizeof source, "%s\n__global__ void k(int *out, int n) {\n%s\n}", declarations,
             statements);
    return clcuda_program_create(context, source);
}

typedef struct {
    const char *declarations, *statements, *line, *message;
} bad_source;

static const bad_source outside[] = {
    {"struct S { virtual int f(); };", "S s;", "source:1:", "'virtual'"},
    {"struct S { virtual int f(); }; struct T : S { int f() override; };", "((T *)out)->f();",
     "source:1:", "'virtual'"},
    {"#include <curand_kernel.h>", "curandStateSobol32 s;", "source:3:", "cuRAND's rarer"},
    {"", "auto f = []<class T>(T x) { return x; };", "source:3:", "a list of template parameters"},
    {"", "*out = std::min(n, 1);", "source:3:", "'std', of the standard library"},
    {"#include <vector>", "", "source:1:", "the standard library"},
    {"", "asm(\"mov.u32 %0, %%smid;\" : \"=r\"(n));", "source:3:", "inline assembly"},
    {"", "asm(\"mov.u32 %0, %%laneid; not.b32 %0, %0;\" : \"=r\"(n));",
     "source:3:", "inline assembly"},
    {"", "asm(\"bfe.u32 %0, %0, 1, 2;\" : \"+r\"(n));", "source:3:", "inline assembly"},
    {"", "asm(\"bfe.u32 %0, %1, %1, 2;\" : \"=r\"(*out) : \"r\"(n++));",
     "source:3:", "inline assembly"},
    {"#include <cooperative_groups.h>", "cooperative_groups::invoke_one(n, n);",
     "source:3:", "'cooperative_groups::invoke_one'"},
    {"", "asm volatile(\"trap;\" ::: \"memory\");", "source:3:", "inline assembly"},
    {"", "int *p = new int;", "source:3:", "'new'"},
    {"", "out = (int *)malloc(4);", "source:3:", "'malloc'"},
    {"template <class... T> struct S;", "", "source:1:", "a variadic template"},
    {"template <class T> struct S {}; template <template <class> class C> struct S<C<int>> {};",
     "S<S<int>> s;", "source:3:", "deducing from an instance"},
    {"template <class T> struct S {}; __device__ int f(long); template <template <class> class C, "
     "class T> __device__ int f(C<T>);",
     "f(S<int>());", "source:3:", "deducing from an instance"},
    {"template <class T> struct S { T t; };", "S s{1};", "source:3:", "without its arguments"},
    {"__device__ int f(int);", "void *p = (void *)f;", "source:3:", "a cast from int (*)(int)"},
    {"typedef int (*F)(int);", "((F)out)(1);", "source:3:", "a cast from int * to int (*)(int)"},
    {"__device__ int (*f)(int);", "*out = f(n);", "source:3:", "the address of no such function"},
    {"struct S { __device__ int f(); };", "auto p = &S::f;", "source:3:", "a pointer to a member"},
    {"struct S { __device__ int f(); };", "S s; *out = !s.f;", "source:3:", "the method 'f'"},
    {"__device__ int f(int, ...);", "auto p = f;", "source:3:", "a variadic function"},
    {"template <class T> __device__ int f(T (&a)[1 + [] { return 1; }()]);", "f(n);",
     "source:1:", "a lambda in the head"},
    {"__device__ int f(int), f(char); template <auto F> struct S {};", "S<f> s;",
     "source:3:", "an overloaded function"},
    {"__device__ int f(int);", "decltype(f) *p = f;", "source:3:", "decltype of a function"},
    {"__device__ int f(int); __device__ int (*p)(int) = f; __device__ int f(int n) { return p(n); "
     "}",
     "*out = f(n);", "source:1:", "recursion"},
    {"struct S { int a : 3; };", "", "source:1:", "a bit-field"},
    {"struct S { int *p; __device__ ~S() { *p = 0; } };", "S s = {out};",
     "source:3:", "destructor"},
    {"struct A { int a; }; struct B { int b; }; struct C : A, B {};", "C c; c.b = 1;",
     "source:1:", "two bases"},
    {"struct A { int a; char b; A(); }; struct B : A { char c; };", "", "source:1:", "padding"},
    {"struct E {}; struct S : E { E e; };", "", "source:1:", "an empty base"},
    {"", "auto [a, b] = make_int2(1, 2);", "source:3:", "a structured binding"},
    {"", "for (; int m = n;) *out = m;", "source:3:", "a declaration in the test"},
    {"__device__ int f(int, ...);", "f(1, 2);", "source:3:", "a variadic function"},
    {"struct S { int a, b = a; };", "S s{n};", "source:1:", "uses another field"},
    {"struct S { int a, *p; __device__ S() : p(&a) {} };", "S s[] = {S()}; *s[0].p = 1;",
     "source:3:", "points into itself"},
    {"", "long double x = n;", "source:3:", "long double"},
    {"__global__ void other() {}", "other<<<1, 1>>>();", "source:3:", "launching a kernel"},
};

START_TEST(what_is_outside_it_is_refused_by_name) {
    CLCUDA_AUTO(program) program = program_of(outside[_i].declarations, outside[_i].statements);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, outside[_i].line,
                   outside[_i].message, "outside the subset");
}
END_TEST

static const bad_source mistakes[] = {
    {"", "*out = missing;", "source:3:8", "'missing' is not declared"},
    {"", "float4 v; *out = v.q;", "source:3:", "'q' is not a member of float4"},
    {"", "float2 v; v = v + v;", "source:3:", "'+' does not apply to float2 and float2"},
    {"", "float *p = out;", "source:3:", "cannot convert int * to float *"},
    {"", "const int c = n; int &r = c;", "source:3:", "cannot convert const int to int &"},
    {"__device__ void f(long); __device__ void f(char);", "f(n);",
     "source:3:", "'f' with (int) may mean f(long) or f(char)"},
    {"template <class T> __device__ void f(T, T);", "f(n, 1.0f);",
     "source:3:", "f(T, T) cannot be called with (int, float)"},
    {"struct S { __device__ void f(); };", "const S s{}; s.f();", "source:3:", "that is const"},
    {"struct S { S() = delete; };", "S s;", "source:3:", "is deleted"},
    {"template <int N> struct S {};", "S<n> s;", "source:3:", "must be a constant"},
    {"template <class T> struct S {};", "S<S> s;", "source:3:", "must be a type"},
    {"template <template <class> class C> struct S {};", "S<int> s;",
     "source:3:", "must be a template"},
    {"", "constexpr int c = n;", "source:3:", "'c' is not constant"},
    {"constexpr int f(int n) { for (;;) n++; }", "int a[f(0)];", "source:3:", "integer constant"},
    {"constexpr int f(int i) { int a[2] = {}; return a[i]; }", "int a[1 + f(2)];",
     "source:3:", "integer constant"},
    {"__device__ const int &f() { return 1; }", "*out = f();", "source:1:", "a temporary"},
    {"__device__ int f(int);", "*out = f(n);", "source:", "'f'"},
    {"", "__shared__ int s = 1;", "source:3:", "cannot have an initialiser"},
    {"struct S { __device__ S(int); };", "S s;", "source:3:", "no constructor of 'S' takes ()"},
    {"struct S { static S() {} };", "S s;", "source:1:", "can only be a method"},
    {"__device__ int f(int a = 1, int b);", "f();", "source:3:", "cannot be called with ()"},
    {"struct S { operator int(int); };", "*out = S();", "source:1:", "takes no parameters"},
    {"", "*out = (n + 1;", "source:3:14", "expected ')'"},
    {"__device__ void f() {", "", "source:1:21", "never closed"},
    {"", "*out = [] { return n; }();", "source:3:", "uses 'n', and does not capture it"},
    {"", "[n, &n] {};", "source:3:", "'n' is captured twice"},
    {"", "[this] {};", "source:3:", "no 'this'"},
    {"", "auto f = [](int x);", "source:3:", "the body of a lambda"},
    {"__device__ int f(int) = delete;", "auto p = f;", "source:3:", "'f' is deleted"},
    {"typedef int F(int);", "F g();", "source:3:", "a function cannot be an element"},
    {"", "[=] { n++; }();", "source:3:", "is constant"},
    {"__device__ int g;", "[g] {};", "source:3:", "cannot be captured"},
    {"", "int (*f)() = [n] { return n; };", "source:3:", "cannot convert lambda_"},
    {"__device__ int f(int);", "float (*p)(int) = f;",
     "source:3:", "int (*)(int) to float (*)(int)"},
    {"__device__ int f(int), f(char);", "if (f) *out = 1;", "source:3:", "the overloads of 'f'"},
    {"__device__ int f(int);", "(&f)(1, 2);", "source:3:", "takes 1 arguments, not 2"},
    {"", "int2 v = {1, 2, 3};", "source:3:", "too many initialisers"},
};

START_TEST(a_mistake_is_explained_at_its_line) {
    CLCUDA_AUTO(program) program = program_of(mistakes[_i].declarations, mistakes[_i].statements);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, mistakes[_i].line,
                   mistakes[_i].message);
}
END_TEST

START_TEST(classes_that_only_the_host_uses_are_passed_over) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(program_of("struct Task { virtual void run(); }; class Plot final : public "
                                  "Task { void run() override; }; "
                                  "struct Job { Plot *plot; cudaStream_t stream; cudaEvent_t done; "
                                  "cudaArray_t pixels; }; cudaError_t start(Job);",
                                  "*out = n + sizeof(Job);"),
                       "k");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_INTS(out, 33);
}
END_TEST

START_TEST(a_float_that_fits_no_integer_becomes_what_it_does_on_a_gpu) {
    static const char statements[] =
        "const float big = 5e9f * n, zero = n - 1; unsigned char own = 3; __shared__ unsigned kept;"
        "out[0] = big, out[1] = -big, out[2] = zero / zero, out[3] = (unsigned)big;"
        "out[4] = (unsigned char)(-5.f * n), out[5] = (unsigned char)(300.f * n);"
        "out[6] = (long long)(big * big) >> 32, out[7] = -2.5f * n;"
        "kept = 1, kept -= 9.f * n, own -= 9.f * n; out[8] = kept + own, out[9] += big;";
    CLCUDA_AUTO(kernel)
    kernel =
        kernel_of(built(program_of("", statements), OPTIONS(_i ? "-clcuda-check" : NULL)), "k");
    CLCUDA_AUTO(buffer) out = zeros(10 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_INTS(out, INT32_MAX, INT32_MIN, 0, -1, 0, 44, INT32_MAX, -2, 0, INT32_MAX);
}
END_TEST

START_TEST(hints_for_registers_and_clusters_are_passed_over) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(program_of("__global__ void __maxnreg__(32) a() {} __global__ void "
                                  "__launch_bounds__(32, 1, 1) b() {}",
                                  "*out = n;"),
                       "k");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_INTS(out, 1);
}
END_TEST

START_TEST(min_and_max_take_an_enumerator_beside_an_index) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(
        program_of("enum { TILE = 4 };",
                   "out[0] = min(threadIdx.x - n, TILE), out[1] = max(TILE, blockDim.x);"),
        "k");
    CLCUDA_AUTO(buffer) out = zeros(2 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_INTS(out, 4, 4);
}
END_TEST

START_TEST(single_instructions_on_lanes_and_bits_run) {
    static const char statements[] =
        "if (threadIdx.x != 2) return; const unsigned word = 0x8765f321 * n;"
        "asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(out[0]));"
        "asm(\"{\\n\\tmov.u32 %0, %lanemask_le;\\n}\" : \"=r\"(out[1]));"
        "asm(\"bfe.u32 %0, %2, %1, 8;\" : \"=r\"(out[2]) : \"r\"(260), \"r\"(word));"
        "asm(\"bfe.u32 %0, %1, 24, 32;\" : \"=r\"(out[3]) : \"r\"(word));"
        "asm(\"bfi.b32 %0, %1, %2, 4, 8;\" : \"=r\"(out[4]) : \"r\"(word), \"r\"(0xffff));"
        "asm(\"bfind.u32 %0, %1;\" : \"=r\"(out[5]) : \"r\"(n - 1));"
        "asm(\"prmt.b32 %0, %1, %2, 0x8943;\" : \"=r\"(out[6]) : \"r\"(word), \"r\"(n));"
        "asm(\"lop3.b32 %0, %1, 0xcc, 0xaa, %2;\" : \"=r\"(out[7]) : \"r\"(0xf0 * n), "
        "\"n\"(0xca));"
        "asm(\"shf.l.wrap.b32 %0, %1, %2, 36;\" : \"=r\"(out[8]) : \"r\"(word), \"r\"(n));"
        "asm(\"vabsdiff4.u32.u32.u32.add %0, %1, 0x22, 5;\" : \"=r\"(out[9]) : \"r\"(word));";
    CLCUDA_AUTO(kernel) kernel = kernel_of(program_of("", statements), "k");
    CLCUDA_AUTO(buffer) out = zeros(10 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(4, 4), out, 1);
    EXPECT_INTS(out, 2, 7, 0x32, 0x87, 0xf21f, -1, 0x00ff0187, 0xca, 0x18, 485);
}
END_TEST

START_TEST(a_program_of_several_units_takes_no_functions_address) {
    CLCUDA_AUTO(program) program = program_of("__device__ int f(int);", "auto p = f;");
    clcuda_program_add_unit(program, "f.cu", "__device__ int f(int n) { return n; }");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "source:3:", "several units");
}
END_TEST

START_TEST(an_error_in_a_template_says_where_the_instance_is_needed) {
    CLCUDA_AUTO(program)
    program =
        program_of("template <class T> __device__ int f(T t) { return t.x; }", "*out = f(n);");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "source:1:", "no member 'x'");
    ck_assert_ptr_nonnull(
        strstr(clcuda_program_build_log(program), "source:3:8: note: in 'f<int>'"));
}
END_TEST

static const struct {
    const char *declarations, *statements;
} endless[] = {
    {"template <int N> struct S { enum { v = S<N + 1>::v }; };", "*out = S<0>::v;"},
    {"template <class T> struct S : S<S<T>> {};", "S<int> s;"},
    {"template <int N> __device__ int f() { return f<N + 1>(); }", "*out = f<0>();"},
    {"template <int N> __device__ auto f() { return f<N + 1>(); }", "*out = f<0>();"},
    {"__device__ int f(int); __device__ int f(int n = f());", "*out = f();"},
};

START_TEST(a_recursion_with_no_end_meets_a_limit) {
    CLCUDA_AUTO(program) program = program_of(endless[_i].declarations, endless[_i].statements);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), LIMIT, "source:1:", "limit");
}
END_TEST

void add_cuda_language_tests(Suite *suite) {
    TCase *tests = add_case(suite, "cuda language");
    if (info->has_fp64)
        tcase_add_loop_test(tests, the_subset_means_what_cxx_does, 0, 2);
    else
        skip("the C++ of CUDA C", "the device has no double");
    if (is_rusticl())
        skip("lambdas", "the compiler of rusticl 22 crashes on what they capture");
    else
        tcase_add_loop_test(tests, function_pointers_and_lambdas_mean_what_cxx_does, 0, 2);
    if (takes_cxx())
        return;
    tcase_add_loop_test(tests, what_is_outside_it_is_refused_by_name, 0, (int)COUNT(outside));
    tcase_add_loop_test(tests, a_mistake_is_explained_at_its_line, 0, (int)COUNT(mistakes));
    tcase_add_test(tests, classes_that_only_the_host_uses_are_passed_over);
    tcase_add_loop_test(tests, a_float_that_fits_no_integer_becomes_what_it_does_on_a_gpu, 0,
                        is_rusticl() ? 1 : 2);
    tcase_add_test(tests, hints_for_registers_and_clusters_are_passed_over);
    tcase_add_test(tests, min_and_max_take_an_enumerator_beside_an_index);
    tcase_add_test(tests, single_instructions_on_lanes_and_bits_run);
    tcase_add_test(tests, a_program_of_several_units_takes_no_functions_address);
    tcase_add_test(tests, an_error_in_a_template_says_where_the_instance_is_needed);
    tcase_add_loop_test(tests, a_recursion_with_no_end_meets_a_limit, 0, (int)COUNT(endless));
}
