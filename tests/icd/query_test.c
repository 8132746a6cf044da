/* What kernels, programs and devices say about themselves. No kernel runs here, so a stand-in for a
 * GPU's driver serves too. */
#include "support.h"

#include <CL/cl_ext.h>
#include <stdio.h>

static cl_program built(const char *source, const char *options) {
    cl_program program = program_of(source);
    ck_assert_msg(!clBuildProgram(program, 1, devices, options, NULL, NULL), "%s", last_message);
    return program;
}

START_TEST(a_parameter_has_its_declared_type_and_qualifiers) {
    enum {
        CONST = CL_KERNEL_ARG_TYPE_CONST,
        VOLATILE = CL_KERNEL_ARG_TYPE_VOLATILE,
        RESTRICT = CL_KERNEL_ARG_TYPE_RESTRICT
    };
    static const struct {
        const char *declaration, *type;
        cl_kernel_arg_type_qualifier qualifiers;
    } parameters[] = {
        {"global const volatile real *restrict", "real*", CONST | VOLATILE | RESTRICT},
        {"local unsigned short volatile *const", "ushort*", VOLATILE},
        {"constant struct pair *", "struct pair*", CONST},
        {"global void *restrict", "void*", RESTRICT},
        {"const volatile unsigned", "uint", 0},
        {"enum colour", "enum colour", 0},
        {"twins", "twins", 0},
        {"reals", "reals", 0},
        {"uchar4", "uchar4", 0},
        {"read_only image2d_t", "image2d_t", 0},
        {"sampler_t", "sampler_t", 0},
    };
    enum { COUNT = sizeof parameters / sizeof *parameters };
    char source[1024] = "typedef float real; typedef global real *reals; enum colour { RED };\n"
                        "typedef struct pair { int one, other; } twins; kernel void takes(";
    for (size_t i = 0; i < COUNT; i++)
        snprintf(source + strlen(source), sizeof source - strlen(source), "%s given%zu%s",
                 parameters[i].declaration, i, i + 1 < COUNT ? ", " : ") {}");
    cl_kernel kernel = kernel_in(built(source, "-cl-kernel-arg-info"), "takes");
    for (cl_uint i = 0; i < COUNT; i++) {
        char type[64];
        cl_kernel_arg_type_qualifier qualifiers = 0;
        OK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
        OK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                              &qualifiers, NULL));
        ck_assert_str_eq(type, parameters[i].type);
        ck_assert_uint_eq(qualifiers, parameters[i].qualifiers);
    }
}
END_TEST

START_TEST(a_kernel_has_all_its_attributes) {
    cl_program program =
        built("__attribute__((vec_type_hint(unsigned int), work_group_size_hint(1,\n 2, 4)))\n"
              "kernel __attribute__((reqd_work_group_size(WIDTH, 1, 1))) void marked(void) {}\n"
              "kernel void plain(global int *values __attribute__((unused))) {}",
              "-DWIDTH=8");
    char text[128];
    OK(clGetKernelInfo(kernel_in(program, "marked"), CL_KERNEL_ATTRIBUTES, sizeof text, text,
                       NULL));
    ck_assert_str_eq(
        text,
        "vec_type_hint(unsigned int) work_group_size_hint(1,2,4) reqd_work_group_size(8,1,1)");
    OK(clGetKernelInfo(kernel_in(program, "plain"), CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    ck_assert_str_eq(text, "");
}
END_TEST

static bool lists(cl_device_info query, const char *name) {
    cl_name_version list[64];
    size_t bytes = 0;
    OK(clGetDeviceInfo(devices[0], query, sizeof list, list, &bytes));
    for (size_t i = 0; i < bytes / sizeof *list; i++)
        if (strcmp(list[i].name, name) == 0)
            return true;
    return false;
}

START_TEST(a_program_tells_the_size_of_its_variables) {
    const bool has_variables =
        lists(CL_DEVICE_OPENCL_C_FEATURES, "__opencl_c_program_scope_global_variables");
    cl_program program = built("constant int table[100] = {1};\n"
                               "#ifdef __opencl_c_program_scope_global_variables\n"
                               "global long totals[4];\n"
                               "int next(void) { static int count; return count++; }\n"
                               "#endif\n"
                               "kernel void idle(void) {}",
                               "-cl-std=CL3.0");
    size_t bytes = 1;
    OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                             sizeof bytes, &bytes, NULL));
    ck_assert_uint_eq(bytes, has_variables ? 36 : 0);
}
END_TEST

/* Once built at one go, and once compiled. */
START_TEST(the_macros_agree_with_the_queries) {
    static const char *const names[] = {"cl_khr_fp16",
                                        "cl_khr_fp64",
                                        "cl_khr_spir",
                                        "cl_khr_depth_images",
                                        "cl_khr_subgroups",
                                        "cl_khr_integer_dot_product",
                                        "cl_ext_float_atomics",
                                        "__opencl_c_images",
                                        "__opencl_c_integer_dot_product_input_4x8bit",
                                        "__opencl_c_ext_fp64_local_atomic_min_max"};
    char source[2048] =
        "#if __OPENCL_VERSION__ != 300\n#error\n#endif\nkernel void idle(void) {}\n";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const bool is_listed = lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, names[i]) ||
                               lists(CL_DEVICE_OPENCL_C_FEATURES, names[i]);
        snprintf(source + strlen(source), sizeof source - strlen(source),
                 "#if%s %s\n#error %s\n#endif\n", is_listed ? "ndef" : "def", names[i], names[i]);
    }
    if (_i)
        OK(clCompileProgram(program_of(source), 1, devices, "-cl-std=CL3.0", 0, NULL, NULL, NULL,
                            NULL));
    else
        built(source, "-cl-std=CL3.0");
}
END_TEST

START_TEST(the_language_is_1_2_unless_an_option_names_another) {
    static const char source[] = "#if __OPENCL_VERSION__ != 300 || __OPENCL_C_VERSION__ != WANTED\n"
                                 "#error\n#endif\nkernel void idle(void) {}";
    const char *options = _i ? "-DWANTED=110 -cl-std=CL3.0 -cl-std=CL1.1" : "-DWANTED=120";
    built(source, options);
    cl_program unit = program_of(source);
    OK(clCompileProgram(unit, 1, devices, options, 0, NULL, NULL, NULL, NULL));
    cl_int code = 1;
    keep_program(clLinkProgram(context, 1, devices, NULL, 1, &unit, NULL, NULL, &code));
    OK(code);
}
END_TEST

START_TEST(an_option_without_a_usable_value_is_invalid) {
    static const char *const options[] = {"-cl-std=CL2.1", "-cl-std=c++", "-I"};
    cl_program program = program_of("kernel void idle(void) {}");
    const char *option = options[_i];
    EXPECT(clBuildProgram(program, 1, devices, option, NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    EXPECT(clCompileProgram(program, 1, devices, option, 0, NULL, NULL, NULL, NULL),
           CL_INVALID_COMPILER_OPTIONS);
}
END_TEST

START_TEST(double_has_all_that_its_extension_asks_for) {
    cl_device_fp_config config = 0;
    OK(clGetDeviceInfo(devices[0], CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, NULL));
    ck_assert_uint_eq(config, CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                                  CL_FP_ROUND_TO_INF | CL_FP_INF_NAN | CL_FP_DENORM);
}
END_TEST

START_TEST(half_has_a_query_only_with_its_extension) {
    const bool has_half = lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_fp16");
    cl_device_fp_config config = 0;
    EXPECT(clGetDeviceInfo(devices[0], CL_DEVICE_HALF_FP_CONFIG, sizeof config, &config, NULL),
           has_half ? CL_SUCCESS : CL_INVALID_VALUE);
    ck_assert_uint_eq(config, has_half ? CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN : 0);
}
END_TEST

START_TEST(a_link_has_uniform_groups_if_one_unit_asks_for_them) {
    const cl_program units[] = {program_of("int unused(void) { return 0; }"),
                                program_of("kernel void idle(void) {}")};
    const char *const options[] = {"-cl-std=CL3.0", "-cl-std=CL3.0 -cl-uniform-work-group-size"};
    for (int i = 0; i < 2; i++)
        OK(clCompileProgram(units[i], 1, devices, options[i], 0, NULL, NULL, NULL, NULL));
    cl_program linked = clLinkProgram(context, 1, devices, NULL, 2, units, NULL, NULL, NULL);
    EXPECT(clEnqueueNDRangeKernel(queue, kernel_in(keep_program(linked), "idle"), 1, NULL,
                                  &(size_t){3}, &(size_t){2}, NO_EVENTS),
           CL_INVALID_WORK_GROUP_SIZE);
}
END_TEST

static cl_uint number_for(cl_device_info name) {
    cl_uint number = 0;
    OK(clGetDeviceInfo(devices[device_count - 1], name, sizeof number, &number, NULL));
    return number;
}

/* The values are those of the stand-ins' second device. */
static void expect_nvidias_answers(void) {
    enum { PCI_BUS_ID_NV = 0x4008 };
    ck_assert_uint_eq(number_for(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV), 8);
    ck_assert_uint_eq(number_for(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV), 6);
    ck_assert_uint_eq(number_for(CL_DEVICE_WARP_SIZE_NV), 32);
    ck_assert_uint_eq(number_for(CL_DEVICE_REGISTERS_PER_BLOCK_NV), 65536);
    ck_assert_uint_eq(number_for(CL_DEVICE_GPU_OVERLAP_NV), CL_TRUE);
    ck_assert_uint_eq(number_for(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV), CL_TRUE);
    ck_assert_uint_eq(number_for(CL_DEVICE_INTEGRATED_MEMORY_NV), CL_FALSE);
    ck_assert_uint_eq(number_for(PCI_BUS_ID_NV), 0xc1);
}

static void expect_amds_answers(void) {
    char name[64];
    unsigned char topology[24];
    OK(clGetDeviceInfo(devices[1], CL_DEVICE_NAME, sizeof name, name, NULL));
    OK(clGetDeviceInfo(devices[1], CL_DEVICE_TOPOLOGY_AMD, sizeof topology, topology, NULL));
    ck_assert_str_eq(name, "gfx1030");
    ck_assert_uint_eq(topology[21], 0xc1);
    ck_assert_uint_eq(number_for(CL_DEVICE_GFXIP_MAJOR_AMD), 10);
    ck_assert_uint_eq(number_for(CL_DEVICE_GFXIP_MINOR_AMD), 3);
    ck_assert_uint_eq(number_for(CL_DEVICE_WAVEFRONT_WIDTH_AMD), 32);
}

START_TEST(a_stand_in_answers_the_queries_of_its_vendor_only) {
    const bool is_nvidia = number_for(CL_DEVICE_VENDOR_ID) == 0x10de;
    ck_assert_int_eq(lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_nv_device_attribute_query"),
                     is_nvidia);
    ck_assert_int_eq(lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_amd_device_attribute_query"),
                     !is_nvidia);
    const cl_device_info others =
        is_nvidia ? CL_DEVICE_WAVEFRONT_WIDTH_AMD : CL_DEVICE_WARP_SIZE_NV;
    EXPECT(clGetDeviceInfo(devices[0], others, 0, NULL, NULL), CL_INVALID_VALUE);
    (is_nvidia ? expect_nvidias_answers : expect_amds_answers)();
}
END_TEST

/* The stand-ins' second device has more memory than the first. */
START_TEST(a_buffer_takes_memory_only_on_the_devices_that_use_it) {
    cl_ulong most = 0;
    OK(clGetDeviceInfo(devices[0], CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL));
    cl_mem large = buffer_of(0, most + 4, NULL);
    cl_mem end = keep_memory(clCreateSubBuffer(large, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                               &(cl_buffer_region){most, 4}, NULL));
    EXPECT(clEnqueueMigrateMemObjects(queue, 1, &end, 0, NO_EVENTS),
           CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_command_queue second = queue_on(devices[1]);
    cl_int value = 0;
    OK(clEnqueueWriteBuffer(second, end, CL_TRUE, 0, 4, &(cl_int){7}, NO_EVENTS));
    OK(clEnqueueReadBuffer(second, large, CL_TRUE, most, 4, &value, NO_EVENTS));
    ck_assert_int_eq(value, 7);
}
END_TEST

START_TEST(an_image_may_be_as_large_as_the_limit_of_the_texture_units_and_no_larger) {
    static const struct {
        cl_device_info name;
        size_t limit;
        cl_image_desc shape; /* its 0 is the size that is limited */
    } cases[] = {
        {CL_DEVICE_IMAGE2D_MAX_WIDTH,
         32768,
         {CL_MEM_OBJECT_IMAGE1D, 0, 1, 1, .image_array_size = 1}},
        {CL_DEVICE_IMAGE2D_MAX_HEIGHT,
         32768,
         {CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 0, 1, .image_array_size = 1}},
        {CL_DEVICE_IMAGE3D_MAX_DEPTH,
         16384,
         {CL_MEM_OBJECT_IMAGE3D, 1, 1, 0, .image_array_size = 1}},
        {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
         2048,
         {CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 1, .image_depth = 1}},
        {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
         2048,
         {CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 1, .image_depth = 1}},
    };
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    cl_image_desc shape = cases[_i].shape;
    size_t *size = !shape.image_width    ? &shape.image_width
                   : !shape.image_height ? &shape.image_height
                   : !shape.image_depth  ? &shape.image_depth
                                         : &shape.image_array_size;
    OK(clGetDeviceInfo(devices[0], cases[_i].name, sizeof *size, size, NULL));
    ck_assert_uint_eq(*size, cases[_i].limit);
    keep_memory(clCreateImage(context, 0, &format, &shape, NULL, NULL));
    ++*size;
    cl_int code = 0;
    clCreateImage(context, 0, &format, &shape, NULL, &code);
    EXPECT(code, CL_INVALID_IMAGE_SIZE);
}
END_TEST

void add_query_tests(Suite *suite, bool is_on_stand_in) {
    TCase *tests = add_case(suite, "queries");
    tcase_add_test(tests, a_parameter_has_its_declared_type_and_qualifiers);
    tcase_add_test(tests, a_kernel_has_all_its_attributes);
    tcase_add_test(tests, a_program_tells_the_size_of_its_variables);
    tcase_add_loop_test(tests, the_macros_agree_with_the_queries, 0, 2);
    tcase_add_loop_test(tests, the_language_is_1_2_unless_an_option_names_another, 0, 2);
    tcase_add_loop_test(tests, an_option_without_a_usable_value_is_invalid, 0, 3);
    tcase_add_test(tests, double_has_all_that_its_extension_asks_for);
    tcase_add_test(tests, half_has_a_query_only_with_its_extension);
    if (!is_on_stand_in)
        return;
    tcase_add_test(tests, a_link_has_uniform_groups_if_one_unit_asks_for_them);
    tcase_add_test(tests, a_buffer_takes_memory_only_on_the_devices_that_use_it);
    tcase_add_loop_test(
        tests, an_image_may_be_as_large_as_the_limit_of_the_texture_units_and_no_larger, 0, 5);
    tcase_add_test(tests, a_stand_in_answers_the_queries_of_its_vendor_only);
}
