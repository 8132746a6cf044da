#include "support.h"

#include <ctype.h>

START_TEST(a_device_is_found_in_every_way_that_names_it) {
    clcuda_platform *platform = clcuda_device_platform(device);
    size_t found = 0;
    for (size_t i = 0; i < clcuda_platform_count(); i++)
        for (size_t j = 0; j < clcuda_platform_device_count(clcuda_platform_open(i)); j++)
            found += clcuda_platform_open_device(clcuda_platform_open(i), j) == device;
    ck_assert_uint_eq(found, 1);
    ck_assert_ptr_eq(clcuda_device_open(info->selector), device);
    ck_assert_int_eq(clcuda_platform_backend(platform), info->backend);
    ck_assert(*clcuda_platform_vendor(platform) && *clcuda_platform_version(platform));

    char selector[200];
    snprintf(selector, sizeof selector, "%s:%s", clcuda_backend_name(info->backend),
             info->name + 1);
    for (char *c = selector; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    ck_assert_str_eq(clcuda_device_name(clcuda_device_open(selector)), info->name);
    snprintf(selector, sizeof selector, "%s:%s", clcuda_backend_name(info->backend),
             info->type == CLCUDA_DEVICE_CPU ? "cpu" : "gpu");
    ck_assert_int_eq(clcuda_device_get_info(clcuda_device_open(selector))->type, info->type);
    EXPECT_NULL(clcuda_platform_open_device(platform, 99), NO_DEVICE, "99",
                clcuda_platform_name(platform));
}
END_TEST

START_TEST(a_device_meets_what_every_back_end_promises) {
    ck_assert(*info->name && *info->vendor_name && *info->driver_version);
    char number[32];
    snprintf(number, sizeof number, " %u.%u", info->version_major, info->version_minor);
    ck_assert_ptr_nonnull(strstr(info->version, number));
    ck_assert_uint_ge(info->compute_units, 1);
    ck_assert_uint_ge(info->local_memory, 16384);
    ck_assert_uint_ge(info->max_allocation, 1 << 20);
    ck_assert_uint_ge(info->constant_memory, 1024);
    ck_assert_uint_ge(info->global_memory, info->max_allocation);
    ck_assert_uint_eq(info->buffer_alignment & (info->buffer_alignment - 1), 0);
    ck_assert_int_eq(clcuda_device_has_extension(device, "cl_khr_fp64"), info->has_fp64);
    ck_assert(!clcuda_device_has_extension(device, "cl_khr_fp"));
    ck_assert(!clcuda_device_has_extension(device, ""));
}
END_TEST

START_TEST(the_record_of_features_agrees_with_the_rest) {
    clcuda_feature count = 0;
    for (; clcuda_feature_name(count); count++)
        ck_assert_int_eq(clcuda_device_has_feature(device, count), info->features >> count & 1);
    ck_assert_uint_eq(info->features >> count, 0);
    ck_assert(!clcuda_device_has_feature(device, 64) &&
              !clcuda_device_has_feature(device, (clcuda_feature)-1));
    ck_assert_str_eq(clcuda_feature_name(CLCUDA_FEATURE_FP64), "fp64");
    ck_assert_int_eq(clcuda_device_has_feature(device, CLCUDA_FEATURE_FP64), info->has_fp64);
    ck_assert_int_eq(clcuda_device_has_feature(device, CLCUDA_FEATURE_IMAGES),
                     info->max_image_2d[0] > 0);
    ck_assert_int_eq(clcuda_device_has_feature(device, CLCUDA_FEATURE_NATIVE_GRAPHS),
                     info->backend != CLCUDA_BACKEND_OPENCL);
}
END_TEST

START_TEST(an_nvidia_gpu_describes_its_hardware) {
    ck_assert_int_eq(strncmp(info->architecture, "sm_", 3), 0);
    if (!is_host_executor()) /* which may have 64 */
        ck_assert_uint_eq(info->sub_group_size, 32);
    ck_assert_uint_eq(info->execution_units, 1);
    ck_assert_uint_eq(strlen(info->uuid), 36);
    ck_assert_uint_eq(strlen(info->pci_address), strlen("0000:00:00.0"));
    ck_assert_uint_gt(info->core_clock_mhz, 100);
    ck_assert_uint_ge(info->cache_bytes, 1 << 16);
    ck_assert_uint_ge(info->registers_per_group, 1 << 15);
    if (info->backend != CLCUDA_BACKEND_OPENCL) {
        ck_assert_uint_ge(info->registers_per_unit, info->registers_per_group);
        ck_assert_uint_ge(info->max_items_per_unit, info->max_group_size);
        ck_assert_uint_ge(info->local_memory_per_unit, info->local_memory);
    }
    ck_assert_int_eq(info->memory_bus_bits > 0, info->backend != CLCUDA_BACKEND_OPENCL);
}
END_TEST

START_TEST(local_sizes_and_memory_are_judged_at_their_limits) {
    const size_t most = info->max_local_size[0];
    ck_assert(clcuda_device_local_size_valid(device, (size_t[]){most}, 1));
    ck_assert(clcuda_device_local_size_valid(device, (size_t[]){2, 2, 2}, 3));
    ck_assert(!clcuda_device_local_size_valid(device, (size_t[]){most + 1}, 1));
    ck_assert(!clcuda_device_local_size_valid(device, (size_t[]){info->max_group_size / 2, 3}, 2));
    ck_assert(!clcuda_device_local_size_valid(device, (size_t[]){1, 0}, 2));
    ck_assert(!clcuda_device_local_size_valid(device, (size_t[]){1, 1, 1, 1}, 4));
    ck_assert(clcuda_device_local_memory_valid(device, info->local_memory));
    ck_assert(!clcuda_device_local_memory_valid(device, info->local_memory + 1));
}
END_TEST

void add_device_tests(Suite *suite) {
    TCase *tests = add_case(suite, "device");
    tcase_add_test(tests, a_device_is_found_in_every_way_that_names_it);
    tcase_add_test(tests, a_device_meets_what_every_back_end_promises);
    tcase_add_test(tests, the_record_of_features_agrees_with_the_rest);
    tcase_add_test(tests, local_sizes_and_memory_are_judged_at_their_limits);
    if (info->vendor == CLCUDA_VENDOR_NVIDIA)
        tcase_add_test(tests, an_nvidia_gpu_describes_its_hardware);
}
