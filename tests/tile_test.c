#include "tiles/tile_trial.h"

/* The first block of code in doc/collectives.md that starts with these lines. */
static clcuda_program *program_of_manual(const char *start) {
    const char *text = strstr(kernel_collectives_md, start);
    ck_assert_ptr_nonnull(text);
    text = strchr(text, '\n');
    char source[2000];
    snprintf(source, sizeof source, "%.*s", (int)(strstr(text, "```") - text), text);
    return clcuda_program_create(context, source);
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

START_TEST(the_manuals_kernel_sorts_and_sums_rows) {
    enum { ROW = 1024, ITEMS = ROW + 300 };
    static int items[2 * ROW];
    int sums[2] = {0, 0};
    uint64_t random = 1;
    for (int i = 0; i < 2 * ROW; i++) {
        items[i] = (int)(split_mix(&random) % 20001) - 10000;
        sums[i / ROW] += i < ITEMS ? items[i] : 0;
    }
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(program_of_manual("```c\n#include <clcuda/collectives.h>\n\nCLCUDA_DEFINE"),
                       "sort_rows");
    CLCUDA_AUTO(buffer) data = clcuda_buffer_create_from_host(context, sizeof items, 0, items);
    CLCUDA_AUTO(buffer) out = zeros(sizeof sums);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(256, 128), data, out, (int)ITEMS);
    qsort(items, ROW, sizeof *items, compare_ints);
    qsort(items + ROW, ITEMS - ROW, sizeof *items, compare_ints);
    EXPECT_BYTES(data, items, sizeof items);
    EXPECT_BYTES(out, sums, sizeof sums);
}
END_TEST

START_TEST(the_manuals_cuda_kernel_numbers_runs) {
    enum { ITEMS = 512 };
    int items[ITEMS];
    int runs[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        items[i] = i / 7 % 3;
        runs[i] = i / 7 + 1;
    }
    CLCUDA_AUTO(kernel) kernel = kernel_of(program_of_manual("```cuda\n"), "number_runs");
    CLCUDA_AUTO(buffer) data = clcuda_buffer_create_from_host(context, sizeof items, 0, items);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(128, 128), data);
    EXPECT_BYTES(data, runs, sizeof runs);
}
END_TEST

START_TEST(a_wrong_parameter_fails_the_build_by_name) {
    static const char *const cases[][2] = {
        {"CLCUDA_DEFINE_WORK_GROUP_TILE(t, int, 2048, 1)", "group size must be from 1 to 1024"},
        {"CLCUDA_DEFINE_WORK_GROUP_TILE(t, int, 4, 256)", "from 1 to 64 items for each work-item"},
        {"CLCUDA_DEFINE_SUB_GROUP_TILE(t, int, 96, 24, 1)", "width must be a power of two"},
        {"CLCUDA_DEFINE_SUB_GROUP_TILE(t, int, 256, 128, 1)", "up to CLCUDA_SUB_GROUP_SIZE"},
        {"CLCUDA_DEFINE_SUB_GROUP_TILE(t, int, 40, 16, 1)", "width must divide its group size"},
        {"CLCUDA_DEFINE_WORK_GROUP_TILE(t, int2, 64, 1) CLCUDA_DEFINE_TILE_RADIX_SORT(s, t)",
         "radix sort needs a tile of integers, floats or doubles"},
        {"CLCUDA_DEFINE_WORK_GROUP_TILE(t, char, 1024, 64) CLCUDA_DEFINE_TILE_RADIX_SORT(s, t)",
         "up to 65535 items"},
        {"CLCUDA_DEFINE_WORK_GROUP_TILE(t, float, 64, 1) CLCUDA_DEFINE_TILE_HISTOGRAM(h, t, 8)",
         "histogram needs a tile of integers"},
        {"CLCUDA_DEFINE_WORK_GROUP_TILE(t, int, 64, 1) CLCUDA_DEFINE_TILE_HISTOGRAM(h, t, 0)",
         "at least one bin"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char source[200];
        snprintf(source, sizeof source, "#include <clcuda/tiles.h>\n%s\n", cases[i][0]);
        CLCUDA_AUTO(program) program = program_in_either_language(source, _i);
        EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, cases[i][1]);
    }
}
END_TEST

START_TEST(a_group_of_another_size_than_the_tiles_is_refused) {
    static const char source[] =
        "#include <clcuda/collectives.h>\n#include \"either_language.cl\"\n"
        "CLCUDA_DEFINE_SUB_GROUP_TILE(t, int, 24, 8, 1)\n"
        "kernel void CLCUDA_TILE_GROUP(t) k(GLOBAL int *out) {\n"
        "    const int items[1] = {1};\n"
        "    clcuda_tile_store_t(out + 8 * clcuda_tile_id_t(), items);\n"
        "}";
    CLCUDA_AUTO(buffer) out = zeros(32 * sizeof(int));
    CLCUDA_AUTO(program)
    program = built(program_in_either_language(source, _i), OPTIONS("-clcuda-check"));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "k");
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(32, 32), out), INVALID_RANGE, "24");
    if (_i) { /* C++ has no required size, so it takes checks to find a smaller group */
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(16, 16), out);
        EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "clcuda_tile_group_size_t");
    }
}
END_TEST

START_TEST(the_collectives_bring_the_tiles_only_to_a_program_that_defines_one) {
    static const char source[] = "#include <clcuda/collectives.h>\n"
                                 "#ifdef CLCUDA_ADD\n#error the tiles came too early\n#endif\n"
                                 "#include <late.h>\n"
                                 "kernel void answer(global int *out) { *out = SIZE; }";
    char folder[4096];
    snprintf(folder, sizeof folder, "-I%s", scratch_folder());
    write_text("late.h", "#include <clcuda/collectives.h>\n"
                         "CLCUDA_DEFINE_WORK_GROUP_TILE(t, int, 6, 7)\n"
                         "#define SIZE clcuda_tile_size_t");
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, source), OPTIONS(folder));
    ck_assert_int_eq(answer_of(program), 42);
}
END_TEST

START_TEST(cuda_c_keeps_its_names_and_its_warp_size) {
    static const char source[] = "typedef float get_local_id;\n"
                                 "enum { barrier = 1, clamp, popcount, as_uint };\n"
                                 "#include <clcuda/collectives.h>\n"
                                 "CLCUDA_DEFINE_WORK_GROUP_TILE(t, long long, 1, 2)\n"
                                 "CLCUDA_DEFINE_TILE_RADIX_SORT(s, t)\n"
                                 "__global__ void answer(int *out) {\n"
                                 "    __shared__ clcuda_radix_sort_scratch_s scratch;\n"
                                 "    long long keys[2] = {as_uint, -(1LL << 40)};\n"
                                 "    clcuda_tile_radix_sort_s(keys, &scratch);\n"
                                 "    *out = (int)keys[1] * 100 + warpSize;\n"
                                 "}";
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, source), NULL);
    CLCUDA_AUTO(program)
    plain = built(
        clcuda_program_create(context, "__global__ void answer(int *n) { *n = warpSize; }"), NULL);
    ck_assert_int_eq(answer_of(program), 400 + answer_of(plain));
}
END_TEST

void add_tile_tests(Suite *suite) {
    TCase *tests = add_case(suite, "tiles");
    add_tile_move_tests(tests);
    add_tile_fold_tests(tests);
    add_tile_run_tests(tests);
    add_tile_sort_tests(tests);
    tcase_add_test(tests, the_collectives_bring_the_tiles_only_to_a_program_that_defines_one);
    if (getenv("CLCUDA_TEST_SAMPLE"))
        return;
    if (!is_rusticl()) { /* which runs no group of 128 */
        tcase_add_test(tests, the_manuals_kernel_sorts_and_sums_rows);
        tcase_add_test(tests, the_manuals_cuda_kernel_numbers_runs);
    }
    tcase_add_loop_test(tests, a_wrong_parameter_fails_the_build_by_name, 0, 2);
    tcase_add_loop_test(tests, a_group_of_another_size_than_the_tiles_is_refused, 0, 2);
    tcase_add_test(tests, cuda_c_keeps_its_names_and_its_warp_size);
}
