/* What the tests share: the device under test, and short ways to state what should happen. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "embedded.h"
#include "system.h"

#include <check.h>
#include <clcuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Made anew for each test. A compile-only target has no queue, and host tests have nothing. */
extern clcuda_device *device;
extern const clcuda_device_info *info;
extern clcuda_context *context;
extern clcuda_queue *queue;
extern _Atomic int errors_reported;

/* A test fails if it leaves an error recorded. */
TCase *add_case(Suite *suite, const char *name);
/* While this is set, add_case prints each name, and run_suite runs nothing. */
extern bool only_lists_groups;
extern const char *chosen_groups; /* their names, with commas between; NULL for all */
/* Call it once all groups are added. It prints the first that is missing. */
bool chosen_groups_exist(void);
/* False if those, or $CK_RUN_CASE, leave it out. For a group that is costly to set up. */
bool group_will_run(const char *name);
extern clcuda_context *lender;
/* On the device under test. If there is a lender, it wraps that one's native context. */
clcuda_context *new_context(void);
/* Runs in this process, because a child forked from a driver's user hangs. Gives an exit status. */
int run_suite(Suite *suite);
enum { EXIT_SKIPPED = 77 };
void skip(const char *what, const char *why);

/* Asserts that the recorded error has the status and holds each word, and clears it. */
#define EXPECT_ERROR(status, ...)                                                                  \
    expect_error(__FILE__, __LINE__, CLCUDA_ERROR_##status, OPTIONS(__VA_ARGS__))
#define EXPECT_FAILURE(call, status, ...)                                                          \
    do {                                                                                           \
        ck_assert_int_eq(call, CLCUDA_ERROR_##status);                                             \
        EXPECT_ERROR(status, __VA_ARGS__);                                                         \
    } while (0)
#define EXPECT_NULL(call, status, ...)                                                             \
    do {                                                                                           \
        ck_assert_ptr_null(call);                                                                  \
        EXPECT_ERROR(status, __VA_ARGS__);                                                         \
    } while (0)
#define EXPECT_OK(call) expect_ok(__FILE__, __LINE__, call)
void expect_error(const char *file, int line, clcuda_status status, const char *const *words);
void expect_ok(const char *file, int line, clcuda_status status);
/* Asserts that the buffer starts with these ints. */
#define EXPECT_INTS(buffer, ...)                                                                   \
    expect_bytes(__FILE__, __LINE__, buffer, (const int[]){__VA_ARGS__},                           \
                 sizeof((int[]){__VA_ARGS__}))
#define EXPECT_BYTES(buffer, wanted, bytes) expect_bytes(__FILE__, __LINE__, buffer, wanted, bytes)
void expect_bytes(const char *file, int line, clcuda_buffer *buffer, const void *wanted,
                  size_t bytes);
/* Its index, or `bytes` if there is none. */
size_t first_difference(const unsigned char *a, const unsigned char *b, size_t bytes);

bool takes_cxx(void);
bool is_rusticl(void);
bool is_stand_in(void);      /* one that runs no kernel but that of kernels/mix.cl */
bool is_simulator(void);     /* Oclgrind, or that of AMD's machine code: both are slow */
bool is_host_executor(void); /* tests/drivers/host */
bool is_real_gpu(void);
/* Any stand-in does, for Vulkan's objects: see drivers/exported.h. */
bool takes_exported_files(void);
int exported_file(size_t bytes, uint64_t first_word);
/* Whether this #if holds under -cl-std=CL3.0; if not, it says so as a skip. A translation must have
 * every feature, and is not asked. */
bool has_opencl_3(const char *condition);
bool takes_opencl_c_2(void); /* or 3 */
bool links_opencl_c(void);
bool links_cxx(clcuda_device *on); /* `device` or elsewhere() */
/* Somewhere else that builds what this device can: another device, or another architecture. */
clcuda_device *elsewhere(void);
/* A new one on the device, made while the variable has that value. */
clcuda_context *context_with(const char *variable, const char *value);
/* Not yet built. The source may include kernels/either_language.cl. */
clcuda_program *program_in_either_language(const char *source, bool is_cuda_c);
clcuda_program *built(clcuda_program *program, const char *const *options);
/* Takes over the reference to `program`. */
clcuda_kernel *kernel_of(clcuda_program *program, const char *name);
clcuda_kernel *basic_kernel(const char *name); /* of kernels/basic.cl */
clcuda_kernel *mix_kernel(void);               /* mix_in, of kernels/mix.cl */
/* <disk.h> defines DISK as 100 during this build, and is gone afterwards. `option` may be NULL. */
clcuda_program *built_with_disk_header(clcuda_program *program, const char *option);
/* Saves a built program, gives up the reference to it, and opens the binary. */
clcuda_program *reopened(clcuda_program *program, bool is_stripped);
/* Runs `answer(int *out)` as one work-item, and returns out[0]. */
int answer_of(clcuda_program *program);
/* Likewise, and gives the first line that the kernel prints. */
int printed_answer_of(clcuda_program *program, char *line, int room);
void add_printing_test(TCase *tests, const TTest *test); /* one that calls that */
/* Enqueues `slow` on `on`, and returns what it will write to the start of `out`. */
int launch_slow(clcuda_kernel *slow, clcuda_queue *on, clcuda_buffer *out, clcuda_event **event);
clcuda_buffer *zeros(size_t bytes);

/* With $CLCUDA_TEST_SAMPLE set, a long series is shared among three runs, and $CLCUDA_TEST_THIRD
 * (0, 1 or 2) says which this is. True if the member with that index falls to another. */
bool is_left_to_another_run(size_t index);

/* Calls `run` for seed 1, and for those that $CLCUDA_TEST_SEEDS lists, such as "2-20,77". */
void for_each_seed(void (*run)(uint64_t seed));
uint64_t split_mix(uint64_t *state); /* SplitMix64's next random number */

/* Writes a file in this run's own folder, and returns its path, which lasts for the run. */
const char *write_file(const char *name, const void *data, size_t bytes);
const char *write_text(const char *name, const char *text);
const char *scratch_folder(void);
void remove_scratch_folder(void);

/* Runs this program again as `--scenario name`, and returns its exit status. */
int run_scenario(const char *name);
enum { SCENARIO_MISSED, SCENARIO_HIT }; /* how "cached-build" ends if it works */
int play_scenario(const char *name);

void add_host_tests(Suite *suite);
void add_compile_tests(Suite *suite);
void add_broadcast_tests(Suite *suite);
void add_device_tests(Suite *suite);
void add_queue_tests(Suite *suite);
void add_buffer_tests(Suite *suite);
void add_host_call_tests(Suite *suite);
void add_across_tests(Suite *suite);
void add_offset_tests(Suite *suite);
void add_memory_tests(Suite *suite);
void add_program_tests(Suite *suite);
void add_binary_tests(Suite *suite);
void add_link_tests(Suite *suite);
void add_native_tests(Suite *suite);
void add_symbol_tests(Suite *suite);
void add_resource_tests(Suite *suite);
void add_launch_tests(Suite *suite);
void add_group_size_tests(Suite *suite);
void add_cxx_tests(Suite *suite);
void add_portable_tests(Suite *suite);
void add_cuda_launch_tests(Suite *suite);
void add_cuda_kernels_tests(Suite *suite);
void add_cuda_warp_tests(Suite *suite);
void add_cuda_language_tests(Suite *suite);
void add_cuda_library_tests(Suite *suite);
void add_lifetime_tests(Suite *suite);
void add_language_tests(Suite *suite);
void add_diagnostic_tests(Suite *suite);
void add_collectives_tests(Suite *suite);
void add_tile_tests(Suite *suite);
void add_atomic_tests(Suite *suite);
void add_space_tests(Suite *suite);
void add_cuda_pointer_tests(Suite *suite);
void add_sub_group_tests(Suite *suite);
void add_work_group_tests(Suite *suite);
void add_check_tests(Suite *suite);
void add_image_tests(Suite *suite);
void add_image_shape_tests(Suite *suite);
void add_image_transfer_tests(Suite *suite);
void add_texture_tests(Suite *suite);
void add_cuda_texture_tests(Suite *suite);
void add_math_tests(Suite *suite);
void add_half_tests(Suite *suite);
void add_pool_tests(Suite *suite);
void add_staging_tests(Suite *suite);
void add_graph_tests(Suite *suite);
void add_check_host_tests(Suite *suite);
void add_cache_tests(Suite *suite);
void add_tuner_tests(Suite *suite);
void add_shape_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_every_call_tests(Suite *suite);
void add_setting_tests(Suite *suite);
void add_fixture_tests(Suite *suite);
void add_interop_tests(Suite *suite);
void add_foreign_tests(TCase *tests);
void add_tensor_tests(TCase *tests);
void add_vulkan_tests(Suite *suite);

#endif
