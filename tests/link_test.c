/* Programs of several units. Each test runs once for each language that the device can link. */
#include "support.h"

/* The sources are spelled as C++, but for the address space of a kernel's pointers. */
static const char opencl_c_words[] = "#define __global__ kernel\n#define __device__\n"
                                     "#define __constant__ constant\n#define GLOBAL global\n";
static const char cxx_words[] = "#define GLOBAL\n";

#define WORDS "#include \"words.h\"\n"

/* Each unit has signed arithmetic, or rusticl 22 would give it another version of SPIR-V than the
 * rest, and refuse to link. */
static const char caller[] =
    WORDS "__device__ int helper(int x);\n"
          "__global__ void answer(GLOBAL int *out) { *out += helper(20) + 2; }";
static const char helper[] = WORDS "__device__ int helper(int x) { return 2 * x; }";

/* The further units are called "unit1", "unit2" and so on. */
static clcuda_program *program_in(clcuda_context *in, int language, const char *const *units) {
    clcuda_program *program = clcuda_program_create(in, units[0]);
    clcuda_program_set_language(program, (clcuda_language)language);
    clcuda_program_add_header(program, "words.h",
                              language == CLCUDA_LANGUAGE_CUDA_CXX ? cxx_words : opencl_c_words);
    for (int i = 1; units[i]; i++) {
        char name[16];
        snprintf(name, sizeof name, "unit%d", i);
        EXPECT_OK(clcuda_program_add_unit(program, name, units[i]));
    }
    return program;
}

#define PROGRAM_OF(language, ...) program_in(context, language, OPTIONS(__VA_ARGS__))

/* A compile-only target shows no more than that the kernel is there. */
static void expect_answer(clcuda_program *program, int wanted) {
    EXPECT_OK(clcuda_program_build(program, NULL));
    ck_assert_str_eq(clcuda_program_kernel_signature(program, 0)->name, "answer");
    if (queue)
        ck_assert_int_eq(answer_of(program), wanted);
}

START_TEST(units_share_functions_and_constants_and_keep_their_static_names) {
    CLCUDA_AUTO(program)
    program = PROGRAM_OF(
        _i,
        WORDS
        "#define PRIVATE 1\n"
        "extern __constant__ int table[3];\n"
        "static __constant__ int own_table[2] = {1, 2};\n"
        "static __device__ int own(int i) { return own_table[i] + 1; }\n"
        "__device__ int helper(int i);\n"
        "__device__ int back(int i) { return 1000 * own(i); }\n"
        "__global__ void answer(GLOBAL int *out) { *out = helper(*out + 1) + table[*out + 2]; }",
        WORDS "#ifdef PRIVATE\n#error\n#endif\n"
              "__constant__ int table[3] = {5, 6, 7};\n"
              "static __constant__ int own_table[2] = {10, 20};\n"
              "static __device__ int own(int i) { return own_table[i] + 100; }\n"
              "__device__ int back(int i);\n"
              "__device__ int helper(int i) { return own(i) + back(i); }");
    expect_answer(program, 3127);
    ck_assert(strstr(clcuda_program_compiled_source(program), "back"));
}
END_TEST

/* Only a driver can tell what the second condition comes to, so it is asked for the signatures. */
START_TEST(the_kernels_of_every_unit_are_listed_and_checked) {
    static const char *const conditions[] = {"-DCONDITION=1", "-DCONDITION=!__SOME_VENDOR"};
    for (size_t i = 0; i < COUNT(conditions); i++) {
        CLCUDA_AUTO(program)
        program = PROGRAM_OF(_i, helper, caller,
                             WORDS "#if CONDITION\n"
                                   "__global__ void set(GLOBAL int *to, short x) { *to = x + 1; }\n"
                                   "#endif");
        built(program, OPTIONS(conditions[i]));
        ck_assert_uint_eq(clcuda_program_kernel_count(program), 2);
        expect_answer(program, 42);
        const clcuda_signature *signature = clcuda_program_kernel_signature(program, 1);
        ck_assert_str_eq(signature->parameters[1].name, "x");
        ck_assert_uint_eq(signature->parameters[1].bytes, 2);
        if (!queue)
            continue;
        CLCUDA_AUTO(kernel) set = clcuda_kernel_create(program, "set");
        CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
        EXPECT_FAILURE(CLCUDA_LAUNCH(set, queue, clcuda_range_1d(1, 1), out, 1.5F),
                       INVALID_ARGUMENT, "short");
        CLCUDA_LAUNCH(set, queue, clcuda_range_1d(1, 1), out, (short)8);
        EXPECT_INTS(out, 9);
    }
}
END_TEST

static const char helper_from_disk[] =
    WORDS "#include <disk.h>\n__device__ int helper(int x) { return x + DISK + OPTION; }";

START_TEST(a_saved_program_has_all_its_units) {
    for (int is_stripped = 0; is_stripped < 2; is_stripped++) {
        clcuda_program *original = PROGRAM_OF(_i, caller, helper_from_disk);
        CLCUDA_AUTO(program)
        program = reopened(built_with_disk_header(original, "-DOPTION=3"), is_stripped);
        expect_answer(program, 125);
    }
}
END_TEST

START_TEST(a_binary_from_elsewhere_is_linked_again) {
    CLCUDA_AUTO(context) other = clcuda_context_create(elsewhere());
    clcuda_program *original = program_in(other, _i, OPTIONS(caller, helper_from_disk));
    CLCUDA_AUTO(program) program = reopened(built_with_disk_header(original, "-DOPTION=3"), false);
    ck_assert_str_ne(clcuda_program_compiled_source(program), "");
    expect_answer(program, 125);
}
END_TEST

static uint64_t cache_hits(void) {
    clcuda_cache_info cache;
    EXPECT_OK(clcuda_cache_get_info(&cache));
    return cache.hits;
}

START_TEST(the_cache_misses_when_a_further_unit_or_its_header_changes) {
    static const struct {
        const char *body, *header;
        int answer;
        bool hits;
    } builds[] = {
        {"x + TERM", WORDS "#define TERM 1", 23, false},
        {"x + TERM", WORDS "#define TERM 1", 23, true},
        {"x + TERM", WORDS "#define TERM 2", 24, false},
        {"x - TERM", WORDS "#define TERM 2", 20, false},
    };
    for (size_t i = 0; i < COUNT(builds); i++) {
        char unit[128];
        snprintf(unit, sizeof unit,
                 "#include \"sum.h\"\n__device__ int helper(int x) { return %s; }", builds[i].body);
        write_text("sum.h", builds[i].header);
        CLCUDA_AUTO(program) program = PROGRAM_OF(_i, caller);
        EXPECT_OK(clcuda_program_add_unit_from_file(program, write_text("sum", unit)));
        const uint64_t hits = cache_hits();
        expect_answer(program, builds[i].answer);
        ck_assert_int_eq(cache_hits() > hits, builds[i].hits && !getenv("CLCUDA_CACHE"));
        if (builds[i].hits) {
            CLCUDA_AUTO(program) saved = reopened(clcuda_program_retain(program), true);
            expect_answer(saved, builds[i].answer);
        }
    }
}
END_TEST

/* ---- Mistakes ---- */

START_TEST(a_missing_definition_is_named_and_may_be_added) {
    CLCUDA_AUTO(program)
    program = PROGRAM_OF(_i, caller, WORDS "__device__ int other(int x) { return x + 1; }");
    /* NVIDIA's OpenCL keeps no log of a link that fails. */
    const bool is_mute =
        _i == CLCUDA_LANGUAGE_OPENCL_C && !takes_cxx() && info->vendor == CLCUDA_VENDOR_NVIDIA;
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD,
                   is_mute ? "CL_LINK_PROGRAM_FAILURE" : "helper");
    EXPECT_OK(clcuda_program_add_unit(program, "late", helper));
    expect_answer(program, 42);
    EXPECT_FAILURE(clcuda_program_add_unit(program, "too late", ""), INVALID_STATE,
                   "built already");
}
END_TEST

START_TEST(a_function_or_kernel_defined_twice_is_named) {
    CLCUDA_AUTO(program) functions = PROGRAM_OF(_i, caller, helper, helper);
    EXPECT_FAILURE(clcuda_program_build(functions, NULL), BUILD, "helper");
    CLCUDA_AUTO(program) kernels = PROGRAM_OF(_i, caller, helper, caller);
    EXPECT_FAILURE(clcuda_program_build(kernels, NULL), BUILD, "answer");
}
END_TEST

START_TEST(a_definition_with_other_parameters_is_refused) {
    CLCUDA_AUTO(program)
    program = PROGRAM_OF(_i, caller, WORDS "__device__ int helper(int x, int y) { return x + y; }");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "helper");
}
END_TEST

START_TEST(errors_name_their_own_unit) {
    CLCUDA_AUTO(program)
    program = PROGRAM_OF(_i, caller, WORDS "__device__ int f(void) { return first; }",
                         WORDS "\n__device__ int g(void) { return second; }");
    const bool has_brackets =
        _i == CLCUDA_LANGUAGE_CUDA_CXX && takes_cxx() && info->vendor == CLCUDA_VENDOR_NVIDIA;
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "first",
                   has_brackets ? "unit1(2)" : "unit1:2");
    /* A translation ends with the first unit that has errors. */
    if ((_i == CLCUDA_LANGUAGE_CUDA_CXX) == takes_cxx())
        ck_assert(strstr(clcuda_program_build_log(program), has_brackets ? "unit2(3)" : "unit2:3"));
}
END_TEST

START_TEST(a_unit_needs_a_name_of_its_own) {
    CLCUDA_AUTO(program) program = PROGRAM_OF(CLCUDA_LANGUAGE_OPENCL_C, caller, helper);
    EXPECT_FAILURE(clcuda_program_add_unit(program, "unit1", ""), INVALID_VALUE, "'unit1' already");
    EXPECT_FAILURE(clcuda_program_add_unit(program, "source", ""), INVALID_VALUE,
                   "'source' already");
    EXPECT_FAILURE(clcuda_program_add_unit(program, "", ""), INVALID_VALUE, "name");
    EXPECT_FAILURE(clcuda_program_add_unit_from_file(program, "absent.cl"), FILE, "absent.cl");
}
END_TEST

START_TEST(a_unit_made_apart_keeps_its_own_macros_and_headers) {
    CLCUDA_AUTO(program) program = PROGRAM_OF(CLCUDA_LANGUAGE_OPENCL_C, caller);
    CLCUDA_AUTO(program) part = clcuda_program_create(context, WORDS "BODY");
    clcuda_program_add_header(part, "words.h", "#define BODY int helper(int x) { return N * x; }");
    ck_assert_ptr_null(clcuda_program_make_unit(part, NULL));
    EXPECT_ERROR(BUILD, "'N' is not declared");
    ck_assert_ptr_nonnull(clcuda_program_make_unit(program, NULL)); /* with no helper yet */
    EXPECT_OK(
        clcuda_program_add_unit(program, "part", clcuda_program_make_unit(part, OPTIONS("-DN=3"))));
    expect_answer(program, 62);
}
END_TEST

/* ---- C++ alone ---- */

static const char cxx_caller[] = "__device__ int helper(int x);\n"
                                 "__global__ void answer(int *out) { *out = helper(20); }";
static const char cxx_helper[] = "__device__ int helper(int x) { return 2 * x; }";

START_TEST(cxx_units_share_variables_templates_and_shared_memory) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "#include \"both.h\"\n"
                 "template <class T> __global__ void fill(T *to, T x) { *to = next(x); }\n"
                 "static __global__ void twin(int *out) { *out = 1; }\n"
                 "__device__ int calls = 1000;");
    clcuda_program_add_header(
        program, "both.h",
        "extern __device__ int calls;\n"
        "__device__ int share(int x);\n"
        "template <class T> __device__ __noinline__ T next(T x) { return x + 1; }");
    clcuda_program_add_unit(program, "kernels",
                            "#include \"both.h\"\n"
                            "#define KERNEL(name) __global__ void name(int *out)\n"
                            "static KERNEL(twin) { *out = 2; }\n"
                            "static KERNEL(answer) { *out = ++calls + share(next(*out + 24)); }");
    clcuda_program_add_unit(program, "share",
                            "__device__ int share(int x) {\n"
                            "    __shared__ int slots[64];\n"
                            "    slots[threadIdx.x] = x;\n"
                            "    __syncthreads();\n"
                            "    return (int)(expf(slots[0] - 25.0f) * 5.5f);\n"
                            "}");
    clcuda_program_add_instance(program, "fill<int>");
    expect_answer(program, 1006);
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 2);
    ck_assert(strstr(clcuda_program_build_log(program), "several units have a kernel 'twin'"));
    if (!queue)
        return;
    CLCUDA_AUTO(kernel) fill = clcuda_kernel_create(program, "fill<int>");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_LAUNCH(fill, queue, clcuda_range_1d(1, 1), out, 6);
    EXPECT_INTS(out, 7);
}
END_TEST

START_TEST(cxx_units_pass_pointers_in_classes_to_the_right_overload) {
#define BOTH                                                                                       \
    "template <class T, int N> struct span { T *items; };"                                         \
    "__device__ int at(span<int, 1>), at(span<int, 2>), at(long), at(long long);"
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, BOTH
                                    "__global__ void answer(int *out) {\n"
                                    "    __shared__ int near[3];\n"
                                    "    near[1] = 1, near[2] = 20, *out = 300;\n"
                                    "    *out = at(span<int, 1>{near}) + at(span<int, 2>{near}) +\n"
                                    "           at(span<int, 1>{out - 1}) + at(0LL);\n"
                                    "}");
    clcuda_program_add_unit(program, "at",
                            BOTH "__device__ int at(span<int, 1> of) { return of.items[1]; }\n"
                                 "__device__ int at(span<int, 2> of) { return of.items[2]; }\n"
                                 "__device__ int at(long) { return 0; }\n"
                                 "__device__ int at(long long) { return 4000; }");
    expect_answer(program, 4321);
}
END_TEST

START_TEST(one_unit_with_a_cxx_kernel_makes_all_of_them_cxx) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, cxx_helper);
    clcuda_program_add_unit(program, "kernel", cxx_caller);
    if (links_cxx(device))
        expect_answer(program, 40);
    else
        EXPECT_FAILURE(clcuda_program_build(program, NULL), UNSUPPORTED, "linking C++ units");
}
END_TEST

/* These leave the symbols alike, and AMD's linker looks at nothing else. */
START_TEST(on_nvidia_a_result_or_variable_of_another_size_is_refused) {
    CLCUDA_AUTO(program)
    program = PROGRAM_OF(CLCUDA_LANGUAGE_CUDA_CXX, cxx_caller,
                         "__device__ double helper(int x) { return x; }\n"
                         "__device__ long long total; __device__ short open[7];",
                         "extern __device__ int total; extern __device__ short open[];\n"
                         "__global__ void count(int i) { total += open[i]; }");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD,
                   "source: error: 'helper' is declared with another type than it has in unit1",
                   "unit2: error: 'total'");
    ck_assert(!strstr(clcuda_program_build_log(program), "'open'"));
}
END_TEST

static void add_language(TCase *tests, int language) {
    const TTest *const shared[] = {
        units_share_functions_and_constants_and_keep_their_static_names,
        the_kernels_of_every_unit_are_listed_and_checked,
        a_saved_program_has_all_its_units,
        the_cache_misses_when_a_further_unit_or_its_header_changes,
        a_missing_definition_is_named_and_may_be_added,
        a_function_or_kernel_defined_twice_is_named,
        a_definition_with_other_parameters_is_refused,
        errors_name_their_own_unit,
    };
    for (size_t i = 0; i < COUNT(shared); i++)
        tcase_add_loop_test(tests, shared[i], language, language + 1);
    if (elsewhere() && (language != CLCUDA_LANGUAGE_CUDA_CXX || links_cxx(elsewhere())))
        tcase_add_loop_test(tests, a_binary_from_elsewhere_is_linked_again, language, language + 1);
}

/* Finding out whether C++ links takes a build, which the runs of other tests are spared. */
static bool is_left_out(void) {
    return getenv("CK_INCLUDE_TAGS") || !(group_will_run("link") || group_will_run("link C++"));
}

void add_link_tests(Suite *suite) {
    if (is_left_out())
        return;
    TCase *tests = add_case(suite, "link");
    TCase *cxx_tests = add_case(suite, "link C++");
    tcase_add_test(tests, a_unit_needs_a_name_of_its_own);
    if (!is_host_executor())
        tcase_add_test(cxx_tests, one_unit_with_a_cxx_kernel_makes_all_of_them_cxx);
    if (links_opencl_c()) {
        add_language(tests, CLCUDA_LANGUAGE_OPENCL_C);
        tcase_add_test(tests, a_unit_made_apart_keeps_its_own_macros_and_headers);
    }
    if (links_cxx(device)) {
        add_language(tests, CLCUDA_LANGUAGE_CUDA_CXX);
        tcase_add_test(cxx_tests, cxx_units_share_variables_templates_and_shared_memory);
        tcase_add_test(cxx_tests, cxx_units_pass_pointers_in_classes_to_the_right_overload);
        if (takes_cxx() && info->vendor == CLCUDA_VENDOR_NVIDIA)
            tcase_add_test(cxx_tests, on_nvidia_a_result_or_variable_of_another_size_is_refused);
    } else {
        skip("linking C++", "there is no linker for this device");
    }
}
