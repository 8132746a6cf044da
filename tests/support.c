#include "support.h"

#include <clcuda/interop.h>

#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

clcuda_device *device;
const clcuda_device_info *info;
clcuda_context *context;
clcuda_queue *queue;
_Atomic int errors_reported;

static void count_error(const clcuda_error *error, void *user) {
    (void)error;
    (void)user;
    errors_reported++;
}

clcuda_context *lender;

clcuda_context *new_context(void) {
    return lender ? clcuda_context_wrap(device, clcuda_context_native(lender), 0)
                  : clcuda_context_create(device);
}

/* While a test captures what a kernel prints. One that fails does not come back to undo that. */
static int real_output = -1;

static void restore_output(void) {
    if (real_output < 0)
        return;
    fflush(stdout);
    dup2(real_output, STDOUT_FILENO);
    close(real_output);
    real_output = -1;
}

static void set_up(void) {
    restore_output();
    clcuda_clear_error();
    clcuda_set_error_handler(count_error, NULL);
    errors_reported = 0;
    context = device ? new_context() : NULL;
    queue = device && info->max_group_size ? clcuda_queue_create(context, 0) : NULL;
    EXPECT_OK(CLCUDA_OK);
}

static void tear_down(void) {
    if (queue)
        clcuda_queue_finish(queue);
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    EXPECT_OK(CLCUDA_OK);
}

bool only_lists_groups;
const char *chosen_groups;

static char offered_groups[8192]; /* each with a comma after it */

static bool is_among(const char *name, size_t length, const char *list) {
    for (const char *at = list; at; at = strchr(at, ',')) {
        at += *at == ',';
        if (strcspn(at, ",") == length && strncmp(at, name, length) == 0)
            return true;
    }
    return false;
}

static bool is_chosen(const char *name) {
    return !chosen_groups || is_among(name, strlen(name), chosen_groups);
}

bool chosen_groups_exist(void) {
    for (const char *at = chosen_groups; at; at = strchr(at, ',')) {
        at += *at == ',';
        const size_t length = strcspn(at, ",");
        if (!is_among(at, length, offered_groups)) {
            printf("FAIL there is no group '%.*s' here; --groups lists them\n", (int)length, at);
            return false;
        }
    }
    return true;
}

bool group_will_run(const char *name) {
    const char *only = getenv("CK_RUN_CASE");
    return is_chosen(name) && (!only || strcmp(only, name) == 0);
}

TCase *add_case(Suite *suite, const char *name) {
    if (only_lists_groups)
        printf("GROUP %s\n", name);
    const size_t used = strlen(offered_groups);
    snprintf(offered_groups + used, sizeof offered_groups - used, "%s,", name);
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    static Suite *left_out; /* owns the others */
    if (!left_out && !is_chosen(name))
        left_out = suite_create("left out");
    suite_add_tcase(is_chosen(name) ? suite : left_out, tests);
    return tests;
}

int run_suite(Suite *suite) {
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    if (!only_lists_groups)
        srunner_run_all(runner, CK_ENV);
    const int status = srunner_ntests_failed(runner)                     ? EXIT_FAILURE
                       : srunner_ntests_run(runner) || only_lists_groups ? EXIT_SUCCESS
                                                                         : EXIT_SKIPPED;
    srunner_free(runner);
    return status;
}

void skip(const char *what, const char *why) {
    printf("SKIP %s: %s\n", what, why);
}

void expect_error(const char *file, int line, clcuda_status status, const char *const *words) {
    const clcuda_error *error = clcuda_last_error();
    ck_assert_msg(error, "%s:%d: no error was recorded", file, line);
    ck_assert_msg(error->status == status, "%s:%d: got %s: %.1500s", file, line,
                  clcuda_status_name(error->status), error->message);
    for (; *words; words++)
        ck_assert_msg(strstr(error->message, *words), "%s:%d: '%s' is not in: %.1500s", file, line,
                      *words, error->message);
    clcuda_clear_error();
}

void expect_ok(const char *file, int line, clcuda_status status) {
    const clcuda_error *error = clcuda_last_error();
    ck_assert_msg(!error, "%s:%d: %s: %.1500s", file, line, error->call, error->message);
    ck_assert_msg(!status, "%s:%d: %s was not recorded", file, line, clcuda_status_name(status));
}

size_t first_difference(const unsigned char *a, const unsigned char *b, size_t bytes) {
    size_t at = 0;
    while (at < bytes && a[at] == b[at])
        at++;
    return at;
}

void expect_bytes(const char *file, int line, clcuda_buffer *buffer, const void *wanted,
                  size_t bytes) {
    const unsigned char *expected = wanted;
    unsigned char *got = malloc(bytes + 1);
    ck_assert_ptr_nonnull(got);
    expect_ok(file, line, clcuda_buffer_read(buffer, queue, 0, bytes, got));
    const size_t at = first_difference(got, expected, bytes);
    const int found = at < bytes ? got[at] : 0;
    free(got);
    ck_assert_msg(at == bytes, "%s:%d: byte %zu is %d, not %d", file, line, at, found,
                  expected[at]);
}

bool takes_cxx(void) {
    return info->backend != CLCUDA_BACKEND_OPENCL;
}

bool is_rusticl(void) {
    return strcmp(clcuda_platform_name(clcuda_device_platform(device)), "rusticl") == 0;
}

bool is_stand_in(void) {
    return takes_cxx() && strstr(info->name, "Stand-in");
}

bool is_simulator(void) {
    return strstr(info->name, "Oclgrind") || strstr(info->name, "Simulated");
}

bool is_host_executor(void) {
    return strstr(info->name, "Host executor");
}

bool takes_exported_files(void) {
    return strstr(info->name, "Stand-in") || strstr(info->name, "Simulated") || is_host_executor();
}

int exported_file(size_t bytes, uint64_t first_word) {
    FILE *stream = tmpfile();
    const int file = stream ? dup(fileno(stream)) : -1;
    if (file < 0 || fclose(stream) || write(file, &first_word, sizeof first_word) < 0 ||
        ftruncate(file, (off_t)bytes))
        abort();
    return file;
}

bool is_real_gpu(void) {
    return info->type == CLCUDA_DEVICE_GPU && !is_stand_in() && !is_simulator() &&
           !is_host_executor();
}

bool has_opencl_3(const char *condition) {
    if (takes_cxx())
        return true;
    char source[512];
    snprintf(source, sizeof source, "kernel void any() {}\n#if %s\nkernel void holds() {}\n#endif",
             condition);
    CLCUDA_AUTO(context) own = new_context();
    CLCUDA_AUTO(program) program = clcuda_program_create(own, source);
    const bool holds = !clcuda_program_build(program, OPTIONS("-cl-std=CL3.0")) &&
                       clcuda_program_kernel_count(program) == 2;
    clcuda_clear_error();
    if (!holds)
        skip("what needs more of OpenCL C 3.0", condition);
    return holds;
}

bool takes_opencl_c_2(void) {
    return takes_cxx() || info->version_major >= 2;
}

bool links_opencl_c(void) {
    if (!takes_cxx() && is_wine()) {
        skip("linking OpenCL C", "Wine's OpenCL.dll does not implement clCompileProgram");
        return false;
    }
    return takes_cxx() || !is_simulator(); /* Oclgrind crashes where a link fails */
}

bool links_cxx(clcuda_device *on) {
    if (!takes_cxx()) /* the library links them */
        return true;
    if (is_host_executor()) /* whose code is for the CPU */
        return false;
    CLCUDA_AUTO(context) own = clcuda_context_create(on);
    CLCUDA_AUTO(program) program = clcuda_program_create(own, "__global__ void k() {}");
    clcuda_program_add_unit(program, "empty", "");
    if (clcuda_program_build(program, NULL) != CLCUDA_ERROR_UNSUPPORTED)
        return true;
    clcuda_clear_error();
    return false;
}

clcuda_device *elsewhere(void) {
    if (takes_cxx()) {
        char target[32];
        const bool nvidia = info->vendor == CLCUDA_VENDOR_NVIDIA;
        const char *choices[][2] = {{"gfx906", "gfx90a"}, {"sm_75", "sm_80"}};
        snprintf(target, sizeof target, "%s:%s", clcuda_backend_name(info->backend),
                 choices[nvidia][strcmp(info->architecture, choices[nvidia][0]) == 0]);
        return clcuda_device_open_target(target);
    }
    for (char selector[] = "opencl:0"; clcuda_device_available(selector); selector[7]++)
        if (strcmp(clcuda_device_name(clcuda_device_open(selector)), info->name) != 0)
            return clcuda_device_open(selector);
    return NULL;
}

clcuda_context *context_with(const char *variable, const char *value) {
    const char *outer = getenv(variable);
    char *before = outer ? strdup(outer) : NULL;
    setenv(variable, value, 1);
    clcuda_context *made = new_context();
    if (before)
        setenv(variable, before, 1);
    else
        unsetenv(variable);
    free(before);
    return made;
}

clcuda_program *program_in_either_language(const char *source, bool is_cuda_c) {
    clcuda_program *program = clcuda_program_create(context, source);
    clcuda_program_add_header(program, "either_language.cl", kernel_either_language_cl);
    clcuda_program_set_language(program,
                                is_cuda_c ? CLCUDA_LANGUAGE_CUDA_CXX : CLCUDA_LANGUAGE_OPENCL_C);
    return program;
}

clcuda_program *built(clcuda_program *program, const char *const *options) {
    EXPECT_OK(clcuda_program_build(program, options));
    return program;
}

clcuda_program *built_with_disk_header(clcuda_program *program, const char *option) {
    char folder_option[PATH_MAX + 2];
    snprintf(folder_option, sizeof folder_option, "-I%s", scratch_folder());
    const char *header = write_text("disk.h", "#define DISK 100");
    built(program, OPTIONS(folder_option, option));
    remove(header);
    return program;
}

clcuda_program *reopened(clcuda_program *program, bool is_stripped) {
    size_t bytes = 0;
    const void *binary =
        (is_stripped ? clcuda_program_stripped_binary : clcuda_program_binary)(program, &bytes);
    clcuda_program *opened = clcuda_program_create_from_binary(context, binary, bytes);
    clcuda_program_release(program);
    EXPECT_OK(CLCUDA_OK);
    return opened;
}

clcuda_kernel *kernel_of(clcuda_program *program, const char *name) {
    clcuda_kernel *kernel = clcuda_kernel_create(built(program, NULL), name);
    clcuda_program_release(program);
    EXPECT_OK(CLCUDA_OK);
    return kernel;
}

clcuda_kernel *basic_kernel(const char *name) {
    return kernel_of(clcuda_program_create(context, kernel_basic_cl), name);
}

clcuda_kernel *mix_kernel(void) {
    return kernel_of(clcuda_program_create(context, kernel_mix_cl), "mix_in");
}

int answer_of(clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "answer");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    int answer = 0;
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof answer, &answer));
    return answer;
}

void add_printing_test(TCase *tests, const TTest *test) {
    if (is_wine())
        skip(test->name, "Wine's OpenCL driver prints to Linux's output, which a test cannot read");
    else
        tcase_add_test(tests, test);
}

int printed_answer_of(clcuda_program *program, char *line, int room) {
    FILE *capture = tmpfile();
    real_output = dup(STDOUT_FILENO);
    ck_assert(capture && real_output >= 0);
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    const int answer = answer_of(program);
    restore_output();
    rewind(capture);
    const bool has_printed = fgets(line, room, capture);
    fclose(capture);
    ck_assert(has_printed);
    return answer;
}

int launch_slow(clcuda_kernel *slow, clcuda_queue *on, clcuda_buffer *out, clcuda_event **event) {
    /* llvmpipe ends a work-item's loops after 65,535 rounds in all. */
    const int rounds = strstr(info->name, "llvmpipe") ? 600 : 20000;
    static unsigned result;
    if (!result) {
        result = 1;
        for (int i = 0; i < rounds * 100; i++)
            result = (result ^ (result >> 7)) * 1664525U + 1013904223U;
    }
    EXPECT_OK(CLCUDA_LAUNCH_EVENT(slow, on, event, clcuda_range_1d(1, 1), out, rounds));
    return (int)result;
}

clcuda_buffer *zeros(size_t bytes) {
    clcuda_buffer *buffer = clcuda_buffer_create(context, bytes, 0);
    EXPECT_OK(clcuda_buffer_fill(buffer, queue, 0, bytes, "", 1));
    return buffer;
}

bool is_left_to_another_run(size_t index) {
    const char *third = getenv("CLCUDA_TEST_THIRD");
    return getenv("CLCUDA_TEST_SAMPLE") && third && index % 3 != strtoul(third, NULL, 10) % 3;
}

void for_each_seed(void (*run)(uint64_t seed)) {
    run(1);
    const char *list = getenv("CLCUDA_TEST_SEEDS");
    for (char *end = NULL; list && *list; list = end + (*end == ',')) {
        uint64_t seed = strtoull(list, &end, 10);
        ck_assert_msg(end != list, "CLCUDA_TEST_SEEDS is a list such as 2-20,77, not '%s'", list);
        for (const uint64_t last = *end == '-' ? strtoull(end + 1, &end, 10) : seed; seed <= last;
             seed++)
            run(seed);
    }
}

uint64_t split_mix(uint64_t *state) {
    uint64_t x = *state += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static char folder[PATH_MAX];

const char *scratch_folder(void) {
    if (!*folder) {
        snprintf(folder, sizeof folder, "%s/clcuda-test-XXXXXX", temporary_folder());
        if (!mkdtemp(folder))
            abort();
    }
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)walk;
    return type == FTW_DP ? rmdir(path) : remove(path);
}

void remove_scratch_folder(void) {
    if (*folder)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *write_file(const char *name, const void *data, size_t bytes) {
    static char *paths[256];
    static size_t used;
    ck_assert_uint_lt(used, COUNT(paths));
    ck_assert_int_ge(asprintf(&paths[used], "%s/%s", scratch_folder(), name), 0);
    char *path = paths[used++];
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    const size_t written = fwrite(data, 1, bytes, file);
    ck_assert(fclose(file) == 0 && written == bytes);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_file(name, text, strlen(text));
}
