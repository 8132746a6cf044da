/* Imports from Vulkan, without Vulkan. The stand-in drivers take files in memory for its objects
 * (drivers/exported.h), and NVIDIA's takes memory that CUDA has exported. */
#include "support.h"

#include <clcuda/interop.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

enum { BYTES = 2 << 20 }; /* the least that CUDA exports */

static bool has(clcuda_feature feature) {
    return clcuda_device_has_feature(device, feature);
}

/* -1 if CUDA cannot. */
static int export_from_cuda(void) {
    void *cuda = dlopen("libcuda.so.1", RTLD_LAZY);
#define CU(name, parameters, ...) (__extension__(int(*) parameters) dlsym(cuda, #name))(__VA_ARGS__)
    enum { PINNED = 1, FILE_DESCRIPTOR = 1, ON_DEVICE = 1 };
    int properties[8] = {PINNED, FILE_DESCRIPTOR, ON_DEVICE}; /* and the device's number */
    uint64_t memory = 0;
    int file = -1;
    if (!cuda || CU(cuInit, (unsigned), 0) ||
        CU(cuDeviceGetByPCIBusId, (int *, const char *), &properties[3], info->pci_address) ||
        CU(cuMemCreate, (uint64_t *, size_t, void *, uint64_t), &memory, BYTES, properties, 0))
        return -1;
    CU(cuMemExportToShareableHandle, (int *, uint64_t, int, uint64_t), &file, memory,
       FILE_DESCRIPTOR, 0);
    CU(cuMemRelease, (uint64_t), memory);
    return file;
}

static uint64_t value_in(int file) {
    uint64_t value = 0;
    ck_assert_int_eq(pread(file, &value, sizeof value, 0), sizeof value);
    return value;
}

START_TEST(two_imports_of_one_allocation_have_the_same_bytes) {
    const int file = takes_exported_files() ? exported_file(BYTES, 0) : export_from_cuda();
    CLCUDA_AUTO(buffer) first = clcuda_buffer_import_vulkan(context, file, BYTES, 0);
    CLCUDA_AUTO(buffer)
    second = clcuda_buffer_import_vulkan(context, file, BYTES, CLCUDA_BUFFER_READ_ONLY);
    ck_assert(file < 0 || close(file) == 0);
    if (!first && !takes_exported_files()) { /* no driver promises this */
        skip("importing CUDA's memory as if it were Vulkan's", clcuda_last_error()->message);
        clcuda_clear_error();
        return;
    }
    CLCUDA_AUTO(kernel) mix = mix_kernel();
    CLCUDA_AUTO(buffer) ones = clcuda_buffer_create_from_host(context, 4, 0, "\1\1\1\1");
    CLCUDA_AUTO(buffer) written = clcuda_buffer_create_view(first, 4096, 4);
    CLCUDA_AUTO(buffer) read = clcuda_buffer_create_view(second, 4096, 4);
    CLCUDA_AUTO(event) done = NULL;
    EXPECT_OK(clcuda_buffer_begin_use(written, queue, NULL));
    clcuda_buffer_write(written, queue, 0, 4, "\1\2\3\4");
    CLCUDA_LAUNCH(mix, queue, clcuda_range_1d(4, 4), written, ones, 4, 'a' - 4);
    EXPECT_OK(clcuda_buffer_end_use(first, queue, &done));
    EXPECT_OK(clcuda_event_wait(done));
    EXPECT_OK(clcuda_buffer_begin_use(second, queue, NULL));
    EXPECT_BYTES(read, "adgj", 4);
    EXPECT_OK(clcuda_buffer_end_use(second, queue, NULL));
    ck_assert(clcuda_buffer_size(second) == BYTES &&
              clcuda_buffer_flags(second) == CLCUDA_BUFFER_READ_ONLY);
}
END_TEST

/* The second time a timeline, if there are any, and behind a host event. All is released early. */
START_TEST(a_frame_goes_from_vulkan_and_back) {
    const bool is_timeline = _i && has(CLCUDA_FEATURE_VULKAN_TIMELINES);
    const unsigned flags = is_timeline ? CLCUDA_VULKAN_TIMELINE : 0;
    const int files[] = {exported_file(16, 5), exported_file(8, is_timeline ? 7 : 1),
                         exported_file(8, 0)};
    clcuda_buffer *frame =
        clcuda_buffer_import_vulkan(context, files[0], 16, CLCUDA_VULKAN_DEDICATED);
    clcuda_semaphore *drawn = clcuda_semaphore_import_vulkan(context, files[1], flags);
    clcuda_semaphore *computed = clcuda_semaphore_import_vulkan(context, files[2], flags);
    CLCUDA_AUTO(event) gate = clcuda_event_create(context);
    CLCUDA_AUTO(event) done = NULL;
    if (_i)
        clcuda_queue_wait(queue, gate);
    clcuda_semaphore_wait(drawn, queue, is_timeline ? 7 : 0, NULL);
    clcuda_buffer_begin_use(frame, queue, NULL);
    clcuda_buffer_copy_async(frame, queue, 0, 1, frame, 1, NULL);
    clcuda_buffer_end_use(frame, queue, NULL);
    EXPECT_OK(clcuda_semaphore_signal(computed, queue, is_timeline ? 8 : 0, &done));
    clcuda_buffer_release(frame);
    clcuda_semaphore_release(clcuda_semaphore_retain(drawn));
    clcuda_semaphore_release(drawn);
    clcuda_semaphore_release(computed);
    ck_assert(!_i || !value_in(files[2]));
    clcuda_event_signal(gate);
    EXPECT_OK(clcuda_event_wait(done));
    ck_assert_uint_eq(value_in(files[0]), 0x505);
    ck_assert_uint_eq(value_in(files[1]), is_timeline ? 7 : 0);
    ck_assert_uint_eq(value_in(files[2]), is_timeline ? 8 : 1);
    for (size_t i = 0; i < COUNT(files); i++)
        ck_assert_int_eq(close(files[i]), 0);
}
END_TEST

START_TEST(a_semaphore_is_used_only_as_what_it_is) {
    const int file = exported_file(8, 0);
    CLCUDA_AUTO(semaphore) binary = clcuda_semaphore_import_vulkan(context, file, 0);
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(queue) foreign = clcuda_queue_create(other, 0);
    EXPECT_FAILURE(clcuda_semaphore_signal(binary, queue, 3, NULL), INVALID_VALUE, "is 3",
                   "binary");
    EXPECT_FAILURE(clcuda_semaphore_signal(binary, foreign, 0, NULL), WRONG_CONTEXT, "semaphore");
    EXPECT_NULL(clcuda_semaphore_import_vulkan(context, file, 1), INVALID_VALUE, "flags 0x1");
    clcuda_queue_begin_recording(queue);
    EXPECT_FAILURE(clcuda_semaphore_wait(binary, queue, 0, NULL), INVALID_STATE, "Vulkan");
    clcuda_graph_release(clcuda_queue_end_recording(queue));
    ck_assert_uint_eq(value_in(file), 0);
    close(file);
}
END_TEST

START_TEST(what_cannot_be_imported_is_refused_and_no_file_stays_open) {
    CLCUDA_AUTO(buffer) plain = zeros(4);
    EXPECT_FAILURE(clcuda_buffer_begin_use(plain, queue, NULL), INVALID_VALUE, "import_vulkan");
    const int file = open("/dev/null", O_RDWR | O_CLOEXEC);
    const int lowest_free = dup(file);
    close(lowest_free);
    if (!has(CLCUDA_FEATURE_VULKAN_MEMORY)) {
        EXPECT_NULL(clcuda_buffer_import_vulkan(context, file, 4, 0), UNSUPPORTED, "vulkan_memory");
    } else {
        EXPECT_NULL(clcuda_buffer_import_vulkan(context, -1, 4, 0), INVALID_VALUE, "descriptor -1");
        EXPECT_NULL(clcuda_buffer_import_vulkan(context, file, 4, 64), INVALID_VALUE, "0x40");
        CLCUDA_AUTO(buffer) empty = clcuda_buffer_import_vulkan(context, file, 0, 0);
        EXPECT_OK(clcuda_buffer_end_use(empty, queue, NULL));
    }
    if (takes_exported_files()) {
        EXPECT_NULL(clcuda_buffer_import_vulkan(context, file, 4, 0), INVALID_VALUE, "same GPU");
        ck_assert_int_eq(fcntl(lowest_free, F_GETFD), -1);
    }
    if (!has(CLCUDA_FEATURE_VULKAN_SEMAPHORES))
        EXPECT_NULL(clcuda_semaphore_import_vulkan(context, file, 0), UNSUPPORTED,
                    "vulkan_semaphores");
    if (!has(CLCUDA_FEATURE_VULKAN_TIMELINES))
        EXPECT_NULL(clcuda_semaphore_import_vulkan(context, file, CLCUDA_VULKAN_TIMELINE),
                    UNSUPPORTED, "vulkan_timelines");
    ck_assert_int_eq(close(file), 0);
}
END_TEST

void add_vulkan_tests(Suite *suite) {
    TCase *tests = add_case(suite, "vulkan");
    tcase_add_test(tests, what_cannot_be_imported_is_refused_and_no_file_stays_open);
    if (has(CLCUDA_FEATURE_VULKAN_MEMORY) &&
        (takes_exported_files() || info->vendor == CLCUDA_VENDOR_NVIDIA))
        tcase_add_test(tests, two_imports_of_one_allocation_have_the_same_bytes);
    if (takes_exported_files() && has(CLCUDA_FEATURE_VULKAN_SEMAPHORES)) {
        tcase_add_loop_test(tests, a_frame_goes_from_vulkan_and_back, 0, 2);
        tcase_add_test(tests, a_semaphore_is_used_only_as_what_it_is);
    } else if (has(CLCUDA_FEATURE_VULKAN_SEMAPHORES)) {
        skip("Vulkan's semaphores", "only the stand-in drivers take any that a test can make");
    }
}
