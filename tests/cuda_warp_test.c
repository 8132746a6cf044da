/* CUDA C's warp functions and barriers work wherever only some threads come to them. */
#include "support.h"

static const struct {
    const char *part;
    int checks;
} parts[] = {{"-DFUNCTIONS", 8 * 192},
             {"-DBRANCHES", 2 * 192 + 4 * 11 + 64},
             {"-DLOOPS", 4 * 192},
             {"-DBARRIERS", 2 * 64},
             {"-DKEPT", 192},
             {"-DTURNS", 192},
             {"-DGROUPS", 12 * 192 + 48}};

START_TEST(threads_that_part_still_meet) {
    /* The vendors' own <cooperative_groups.h> need not be installed, and checks bring in ours. */
    const bool needs_checks = takes_cxx() && strcmp(parts[_i].part, "-DGROUPS") == 0;
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(built(clcuda_program_create(context, kernel_cuda_warps_cu),
                             OPTIONS(parts[_i].part, needs_checks ? "-clcuda-check" : NULL)),
                       "test");
    CLCUDA_AUTO(buffer) out = zeros(8);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(192, 96), out, 1);
    EXPECT_INTS(out, 0, parts[_i].checks);
}
END_TEST

static clcuda_program *program_of(const char *statements) {
    char source[512];
    snprintf(source, sizeof source,
             "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
             "__global__ void k(int *in, int n) {\n%s\n}",
             statements);
    return clcuda_program_create(context, source);
}

static const struct {
    const char *statements, *message;
} refusals[] = {
    {"if (threadIdx.x) goto in; if (n) { __syncwarp(); in: *in = 1; }",
     "a 'goto' that leads into a statement"},
    {"switch (*in) { case 0: while (n--) { __syncwarp(); case 1: *in = 1; } }",
     "a 'case' that leads into a statement"},
    {"cg::this_grid().sync();", "grid_group::sync is outside the subset"},
    {"cg::tiled_partition<64>(cg::this_thread_block()).sync();", "16 or 32 threads"},
};

START_TEST(what_cannot_meet_is_refused_at_its_line) {
    CLCUDA_AUTO(program) program = program_of(refusals[_i].statements);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "source:4:", refusals[_i].message);
}
END_TEST

/* An outline's branches are gotos. */
START_TEST(barriers_that_all_reach_stay_as_they_are) {
    const char *const bodies[] = {"for (int i = 0; i < n; i++) cg::this_thread_block().sync();",
                                  "for (int i = threadIdx.x; i < n; i++) __syncthreads();"};
    CLCUDA_AUTO(program) program = built(program_of(bodies[_i]), NULL);
    const char *printed = clcuda_program_compiled_source(program);
    ck_assert_int_eq(strstr(printed, "goto u_") != NULL, _i);
}
END_TEST

void add_cuda_warp_tests(Suite *suite) {
    TCase *tests = add_case(suite, "cuda warps");
    if (is_rusticl())
        skip("warps that part and meet", "rusticl's groups have one warp at most");
    else
        tcase_add_loop_test(tests, threads_that_part_still_meet, 0, (int)COUNT(parts));
    if (takes_cxx() || info->vendor == CLCUDA_VENDOR_NVIDIA)
        return;
    tcase_add_loop_test(tests, what_cannot_meet_is_refused_at_its_line, 0, (int)COUNT(refusals));
    tcase_add_loop_test(tests, barriers_that_all_reach_stay_as_they_are, 0, 2);
}
