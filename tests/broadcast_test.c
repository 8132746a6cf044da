/* Which constant tables go to NVIDIA's constant cache. A wrong choice only costs time, so these
 * read the translation. */
#include "support.h"

static const struct {
    const char *body;
    bool is_broadcast;
} uses[] = {
    {"for (int i = 0; i < n; i++) *out += table[i & 3].x;", true},
    {"if (id < n) for (int i = 0; i < n; i++) out[id] += table[min(i, 3)].y;", true},
    {"out[id] = element(n) + element(1);", true},
    {"out[id] = table[id].x + table[n].y;", true},
    {"out[id] = table[id].x;", false},
    {"out[id] = element(n) + element(id);", false},
    {"for (int i = 0, late = 0; i < n; i++) { out[id] += table[late].x; late = id; }", false},
    {"int low = 0; if (n < id) low = 2; out[id] = table[low].x;", false},
    {"int i = 0; for (;; i++) if (out[id] == i) break; out[id] = table[i].x;", false},
    {"int i = 0, *alias = &i; *alias = id; out[id] = table[i].x;", false},
    {"out[id] = table[atomic_inc(out)].x;", false},
    {"constant int2 *row = table; out[id] = row[id].x;", false},
};

/* What NVRTC refuses at once is enough for a translation. */
static bool has_broadcast_table(const char *text) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, text);
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("--stop-here")), BUILD, "stop-here");
    return strstr(clcuda_program_compiled_source(program), "static CL_BROADCAST") != NULL;
}

START_TEST(only_reads_that_all_make_at_one_index_are_broadcast) {
    for (size_t i = 0; i < COUNT(uses); i++) {
        char text[500];
        snprintf(text, sizeof text,
                 "constant int2 table[4] = {(int2)(1, 2)};\n"
                 "int element(int index) { return table[index].x; }\n"
                 "kernel void k(global int *out, int n) { int id = get_global_id(0); %s }",
                 uses[i].body);
        ck_assert_msg(has_broadcast_table(text) == uses[i].is_broadcast, "%s", uses[i].body);
    }
}
END_TEST

START_TEST(tables_beyond_the_constant_cache_still_build) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "constant int a[7000] = {1}, b[7000] = {2}, c[7000] = {3}, d[70000] = {4};\n"
                 "kernel void k(global int *out, int n) { *out = a[n] + b[n] + c[n] + d[n]; }");
    ck_assert_uint_eq(clcuda_program_kernel_count(built(program, NULL)), 1);
}
END_TEST

void add_broadcast_tests(Suite *suite) {
    if (!takes_cxx() || info->vendor != CLCUDA_VENDOR_NVIDIA)
        return;
    TCase *tests = add_case(suite, "broadcast");
    tcase_add_test(tests, only_reads_that_all_make_at_one_index_are_broadcast);
    tcase_add_test(tests, tables_beyond_the_constant_cache_still_build);
}
