#include "own_cache.h"
#include "support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <glob.h>
#endif

static clcuda_cache_info cache(void) {
    clcuda_cache_info now;
    EXPECT_OK(clcuda_cache_get_info(&now));
    return now;
}

/* Builds and runs a program that includes "value.h". `*hit` says whether the cache had it. */
static int build_answer(bool cxx, const char *option, bool *hit) {
    const uint64_t hits = cache().hits;
    char include[512];
    snprintf(include, sizeof include, "-I%s", scratch_folder());
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context,
        cxx ? "#include <value.h>\n__global__ void answer(int *out) { *out = VALUE + MORE; }"
            : "#include <value.h>\nkernel void answer(global int *out) { *out = VALUE + MORE; }");
    const int answer = answer_of(built(program, OPTIONS(include, option)));
    *hit = cache().hits > hits;
    return answer;
}

#define EXPECT_BUILD(cxx, option, answer, wanted_hit)                                              \
    do {                                                                                           \
        bool hit = false;                                                                          \
        ck_assert_int_eq(build_answer(cxx, option, &hit), answer);                                 \
        ck_assert_int_eq(hit, wanted_hit);                                                         \
    } while (0)

START_TEST(an_edited_header_or_another_option_misses) {
    write_text("value.h", "#define VALUE 10");
    EXPECT_BUILD(_i, "-DMORE=1", 11, false);
    EXPECT_BUILD(_i, "-DMORE=1", 11, true);
    EXPECT_BUILD(_i, "-DMORE=2", 12, false);
    write_text("value.h", "#define VALUE 20");
    EXPECT_BUILD(_i, "-DMORE=1", 21, false);
    ck_assert_uint_eq(cache().entries, 3);
    setenv("CLCUDA_CACHE", "off", 1);
    EXPECT_BUILD(_i, "-DMORE=1", 21, false);
}
END_TEST

/* Macros name the header, which names another in the same way. Both of them are in a folder. */
static int build_computed(const char *option, bool *hit) {
    const uint64_t hits = cache().hits;
    const char *path = write_text("computed/main.cu", "#define QUOTE(name) #name\n"
                                                      "#define PATH(name) QUOTE(parts/name.h)\n"
                                                      "#ifndef PART\n#define PART usual\n#endif\n"
                                                      "#include PATH(PART)\n"
                                                      "__global__ void answer(int *out) {\n"
                                                      "*out = VALUE + CHAR_BIT; }");
    write_text("computed/parts/usual.h", "#define INNER \"inner.h\"\n#include INNER\n"
                                         "#define LIMITS <limits.h>\n#include LIMITS");
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(context, path);
    const int answer = answer_of(built(program, OPTIONS(option)));
    *hit = cache().hits > hits;
    return answer - 8;
}

START_TEST(a_header_that_a_macro_names_is_part_of_the_key) {
    bool hit = false;
    write_text("computed/parts/inner.h", "#define VALUE 1");
    ck_assert(build_computed(NULL, &hit) == 1 && !hit);
    ck_assert(build_computed(NULL, &hit) == 1 && hit);
    write_text("computed/parts/inner.h", "#define VALUE 2");
    ck_assert(build_computed(NULL, &hit) == 2 && !hit);
    /* Only the compiler knows this name. */
    write_text("computed/parts/6.h", "#define VALUE 3");
    ck_assert(build_computed("-DPART=__LINE__", &hit) == 3 && !hit);
    ck_assert_uint_eq(cache().entries, 2);
}
END_TEST

START_TEST(processes_share_a_cold_cache_and_mend_a_damaged_entry) {
    pid_t children[32];
    const size_t count = COUNT(children);
    for (size_t i = 0; i < count; i++)
        children[i] = start_scenario("cached-build");
    for (size_t i = 0; i < count; i++)
        ck_assert_int_le(finish_scenario(children[i]), SCENARIO_HIT);
    ck_assert_uint_eq(cache().entries, 1);
    char path[1024];
    struct stat status;
    find_cache_entries(path, sizeof path);
    ck_assert(stat(path, &status) == 0 && (ON_WINDOWS || (status.st_mode & 077) == 0));
    ck_assert_int_eq(truncate(path, status.st_size / 2), 0);
    ck_assert_int_eq(run_scenario("cached-build"), SCENARIO_MISSED);
    ck_assert_int_eq(run_scenario("cached-build"), SCENARIO_HIT);
}
END_TEST

#ifndef _WIN32
START_TEST(a_full_disk_or_a_killed_writer_leaves_no_entry) {
    ck_assert_int_eq(run_scenario("full-disk"), SCENARIO_MISSED);
    ck_assert_uint_eq(cache().bytes, 0);
    ck_assert_int_eq(run_scenario("killed-writer"), 128 + SIGKILL);
    ck_assert_int_eq(run_scenario("cached-build"), SCENARIO_MISSED);
    ck_assert_int_eq(run_scenario("cached-build"), SCENARIO_HIT);
}
END_TEST

START_TEST(a_cache_that_cannot_be_used_fails_no_build) {
    write_text("value.h", "#define VALUE 30");
    ck_assert(cache().uses_disk && chmod(cache_folder, 0777) == 0);
    EXPECT_BUILD(false, "-DMORE=1", 31, false);
    ck_assert(!cache().uses_disk && cache().entries == 0);
    setenv("CLCUDA_CACHE_DIR", write_text("a file", ""), 1);
    EXPECT_BUILD(false, "-DMORE=2", 32, false);
    EXPECT_BUILD(false, "-DMORE=2", 32, true); /* from memory */
}
END_TEST
#endif

START_TEST(old_entries_make_room_and_other_files_stay) {
    static char filler[1 << 20];
    char name[600];
    ck_assert(cache().uses_disk);
    snprintf(name, sizeof name, "%s/%032d.clcuda", cache_folder + strlen(scratch_folder()) + 1, 0);
    const char *old = write_file(name, filler, sizeof filler);
    set_file_time(old, 1);
    snprintf(name, sizeof name, "%s/notes.clcuda", cache_folder + strlen(scratch_folder()) + 1);
    const char *users = write_text(name, "mine");
    setenv("CLCUDA_CACHE_MIB", "1", 1);
    write_text("value.h", "#define VALUE 40");
    EXPECT_BUILD(false, "-DMORE=1", 41, false);
    ck_assert(access(old, F_OK) != 0 && cache().entries == 1 && cache().bytes < sizeof filler);
    clcuda_cache_clear();
    ck_assert(access(users, F_OK) == 0 && cache().entries == 0);
    EXPECT_BUILD(false, "-DMORE=1", 41, false);
}
END_TEST

/* Makes a file of the cache's that was last used `age` seconds into 1970. */
static void plant(int number, const char *ending, off_t bytes, time_t age, char *path,
                  size_t room) {
    snprintf(path, room, "%s/%032d.clcuda%s", cache_folder, number, ending);
    const int file = creat(path, S_IRUSR | S_IWUSR);
    ck_assert(ftruncate(file, bytes) == 0 && close(file) == 0);
    set_file_time(path, age);
}

/* A listing shows itself by sweeping up what a killed writer has left. */
START_TEST(a_large_folder_is_listed_now_and_then_and_when_it_is_full) {
    char path[600];
    ck_assert(cache().uses_disk);
    for (int i = 0; i < 40; i++)
        plant(i, "", 1 << 20, i + 1, path, sizeof path);
    write_text("value.h", "#define VALUE 60");
    EXPECT_BUILD(false, "-DMORE=1", 61, false);
    plant(0, ".abcdef", 1, 1, path, sizeof path);
    EXPECT_BUILD(false, "-DMORE=2", 62, false);
    EXPECT_BUILD(false, "-DMORE=3", 63, false);
    ck_assert_int_eq(access(path, F_OK), 0);
    EXPECT_BUILD(false, "-DMORE=4", 64, false);
    ck_assert_int_ne(access(path, F_OK), 0);
    setenv("CLCUDA_CACHE_MIB", "32", 1);
    EXPECT_BUILD(false, "-DMORE=5", 65, false);
    ck_assert(cache().bytes <= 28 << 20 && cache().bytes > 26 << 20);
    clcuda_cache_clear();
    ck_assert_int_eq(rmdir(cache_folder), 0);
}
END_TEST

START_TEST(a_cached_build_keeps_its_warnings_and_its_checks) {
    static const char source[] = "#warning mind the gap\nkernel void k(float x) {}";
    CLCUDA_AUTO(program) first = built(clcuda_program_create(context, source), NULL);
    CLCUDA_AUTO(program) second = built(clcuda_program_create(context, source), NULL);
    ck_assert_str_eq(clcuda_program_build_log(second), clcuda_program_build_log(first));
    ck_assert_str_eq(clcuda_program_kernel_signature(second, 0)->text, "k(float x)");
    if (takes_cxx()) /* some OpenCL drivers keep warnings to themselves */
        ck_assert_ptr_nonnull(strstr(clcuda_program_build_log(second), "mind the gap"));
}
END_TEST

#ifndef _WIN32
/* A second writer would remove the file from under the readers. */
START_TEST(one_of_several_processes_fills_pocls_cold_cache) {
    char *usual = getenv("POCL_CACHE_DIR");
    usual = usual ? strdup(usual) : NULL;
    setenv("POCL_CACHE_DIR", cache_folder, 1);
    pid_t children[6];
    for (size_t i = 0; i < COUNT(children); i++)
        children[i] = start_scenario("pocl-build");
    if (usual)
        setenv("POCL_CACHE_DIR", usual, 1);
    else
        unsetenv("POCL_CACHE_DIR");
    free(usual);
    size_t writers = 0;
    for (size_t i = 0; i < COUNT(children); i++) {
        const int status = finish_scenario(children[i]);
        ck_assert_int_le(status, SCENARIO_HIT);
        writers += status == SCENARIO_MISSED;
    }
    char pattern[sizeof cache_folder + 20];
    snprintf(pattern, sizeof pattern, "%s/*/*/program.bc", cache_folder);
    glob_t programs = {0};
    glob(pattern, 0, NULL, &programs);
    const size_t written = programs.gl_pathc;
    globfree(&programs);
    /* Checked text has a #line for each statement, and PoCL may then tell the spellings apart. */
    ck_assert(written == 1 || (written == 2 && getenv("CLCUDA_CHECK")));
    ck_assert_uint_eq(writers, written);
}
END_TEST
#endif

START_TEST(an_entry_leaves_the_code_to_pocls_own_cache) {
    write_text("value.h", "#define VALUE 50");
    EXPECT_BUILD(false, "-DMORE=1", 51, false);
    ck_assert(cache().entries == 1 && cache().bytes < 1024);
}
END_TEST

void add_cache_tests(Suite *suite) {
    TCase *tests = add_case(suite, "cache");
    tcase_add_checked_fixture(tests, use_own_cache, restore_cache);
    tcase_add_loop_test(tests, an_edited_header_or_another_option_misses, 0, 2);
    if (info->backend != CLCUDA_BACKEND_OPENCL)
        tcase_add_test(tests, a_header_that_a_macro_names_is_part_of_the_key);
    tcase_add_test(tests, processes_share_a_cold_cache_and_mend_a_damaged_entry);
#ifdef _WIN32
    skip("a full disk, an open folder and writers that race", "their tests need Linux");
#else
    tcase_add_test(tests, a_full_disk_or_a_killed_writer_leaves_no_entry);
    tcase_add_test(tests, a_cache_that_cannot_be_used_fails_no_build);
#endif
    tcase_add_test(tests, old_entries_make_room_and_other_files_stay);
    tcase_add_test(tests, a_large_folder_is_listed_now_and_then_and_when_it_is_full);
    tcase_add_test(tests, a_cached_build_keeps_its_warnings_and_its_checks);
    if (strstr(clcuda_platform_name(clcuda_device_platform(device)), "Portable Computing")) {
#ifndef _WIN32
        tcase_add_test(tests, one_of_several_processes_fills_pocls_cold_cache);
#endif
        tcase_add_test(tests, an_entry_leaves_the_code_to_pocls_own_cache);
    }
}
