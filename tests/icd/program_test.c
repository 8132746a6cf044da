/* Building, linking, binaries, arguments and launches. */
#include "support.h"

#include <stdlib.h>

/* What the program's kernel "answer" writes. */
static cl_int answer_of(cl_program program) {
    cl_kernel kernel = kernel_in(program, "answer");
    cl_mem out = buffer_of(0, sizeof(cl_int), NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    OK(launch(queue, kernel, 1, NULL));
    return int_at(out, 0);
}

static void expect_in_log(cl_program program, const char *text) {
    char log[4096];
    OK(clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    ck_assert_msg(strstr(log, text), "the log is: %s", log);
}

/* The first device's binary as a new program. One byte less of it must be refused. */
static cl_program reloaded(cl_program program) {
    size_t sizes[2] = {0};
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    unsigned char *binaries[2] = {malloc(sizes[0])};
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    const unsigned char *binary = binaries[0];
    cl_int code = 0;
    clCreateProgramWithBinary(context, 1, devices, &(size_t){sizes[0] - 1}, &binary, &code, NULL);
    EXPECT(code, CL_INVALID_BINARY);
    cl_program loaded = clCreateProgramWithBinary(context, 1, devices, sizes, &binary, NULL, NULL);
    free(binaries[0]);
    return keep_program(loaded);
}

START_TEST(options_are_split_as_in_a_shell_and_a_binary_keeps_them) {
    cl_program program =
        program_of("kernel void answer(global int *out) { *out = sizeof(T) + N; }");
    EXPECT(clBuildProgram(program, 1, devices, "-DT=char", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    expect_in_log(program, "'N'");
    EXPECT(clBuildProgram(program, 1, devices, "--nonsense", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    EXPECT(clBuildProgram(program, 1, devices, "-DT=char -DN=1 -cl-nonsense", NULL, NULL),
           CL_INVALID_BUILD_OPTIONS);
    expect_in_log(program, "'-cl-nonsense'");
    EXPECT(clCompileProgram(program, 1, devices, "-DT=char -DN=1 -cl-nonsense", 0, NULL, NULL, NULL,
                            NULL),
           CL_INVALID_COMPILER_OPTIONS);
    OK(clBuildProgram(program, 1, devices, " -DT=\"unsigned short\"\t-D N=40 -cl-nv-verbose", NULL,
                      NULL));
    cl_program loaded = reloaded(program);
    OK(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(answer_of(loaded), 42);
    EXPECT(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
}
END_TEST

static cl_program compiled(const char *source, const char *options, const char *header) {
    cl_program program = program_of(source);
    cl_program included = program_of(header);
    OK(clCompileProgram(program, 1, devices, options, 1, &included, &(const char *){"own.h"}, NULL,
                        NULL));
    return program;
}

START_TEST(units_keep_their_own_macros_and_headers_through_a_saved_library) {
    cl_program caller = compiled("#include \"own.h\"\n"
                                 "kernel void answer(global int *out) { *out = helper() + N; }",
                                 "-DN=2", "int helper(void);");
    cl_program helper = compiled("#include \"own.h\"\nint helper(void) { return N * FACTOR; }",
                                 "-DN=4", "#define FACTOR 10");
    cl_int code = 0;
    cl_program lacking = clLinkProgram(context, 1, devices, NULL, 1, &caller, NULL, NULL, &code);
    EXPECT(code, CL_LINK_PROGRAM_FAILURE);
    expect_in_log(keep_program(lacking), "helper");
    cl_program library =
        clLinkProgram(context, 1, devices, "-create-library", 1, &helper, NULL, NULL, NULL);
    const cl_program inputs[] = {caller, reloaded(keep_program(library))};
    cl_program linked = clLinkProgram(context, 0, NULL, NULL, 2, inputs, NULL, NULL, NULL);
    ck_assert_int_eq(answer_of(keep_program(linked)), 42);
}
END_TEST

START_TEST(compiling_finds_an_error_in_a_body) {
    cl_program program = program_of("int helper(void) {\n return absent; }");
    EXPECT(clCompileProgram(program, 1, devices, NULL, 0, NULL, NULL, NULL, NULL),
           CL_COMPILE_PROGRAM_FAILURE);
    expect_in_log(program, "source:2:9: error: 'absent' is not declared");
}
END_TEST

START_TEST(a_bad_argument_or_range_gets_the_code_for_that) {
    cl_program program =
        program_of("kernel void work(local int *scratch, int2 pair) { *scratch = pair.y; }");
    OK(clBuildProgram(program, 1, devices, NULL, NULL, NULL));
    cl_kernel kernel = kernel_in(program, "work");
    EXPECT(clSetKernelArg(kernel, 2, 4, NULL), CL_INVALID_ARG_INDEX);
    EXPECT(clSetKernelArg(kernel, 1, 4, &(cl_int){0}), CL_INVALID_ARG_SIZE);
    ck_assert_ptr_nonnull(strstr(last_message, "'pair' of type int2"));
    OK(clSetKernelArg(kernel, 0, 1U << 30, NULL));
    EXPECT(launch(queue, kernel, 1, NULL), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int2), &(cl_int2){{1, 2}}));
    EXPECT(launch(queue, kernel, 1, NULL), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 0, 4, NULL));
    const size_t *huge = &(size_t){1U << 20};
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, huge, huge, NO_EVENTS),
           CL_INVALID_WORK_ITEM_SIZE);
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, huge, &(size_t){3}, NO_EVENTS),
           CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){SIZE_MAX}, huge, NULL, NO_EVENTS),
           CL_INVALID_GLOBAL_OFFSET);
    OK(launch(queue, kernel, 0, new_event()));
}
END_TEST

START_TEST(a_clone_has_arguments_of_its_own) {
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){0});
    cl_kernel original = adding(buffer, 1);
    cl_kernel clone = clCloneKernel(original, NULL);
    OK(clSetKernelArg(original, 1, sizeof(cl_int), &(cl_int){10}));
    OK(launch(queue, clone, 1, NULL));
    OK(clReleaseKernel(clone));
    OK(launch(queue, original, 1, NULL));
    ck_assert_int_eq(int_at(buffer, 0), 11);
}
END_TEST

static const char overrunning[] = "kernel void overrun(global int *out) {\n out[1] = 1; }";

static cl_program checked_program(void) {
    cl_program program = program_of(overrunning);
    OK(clBuildProgram(program, 1, devices, "-clcuda-check", NULL, NULL));
    return program;
}

static void launch_overrun(cl_program program, cl_event *event) {
    cl_kernel kernel = kernel_in(program, "overrun");
    cl_mem out = buffer_of(0, sizeof(cl_int), NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    OK(launch(queue, kernel, 1, event));
}

START_TEST(checks_name_the_line_of_an_overrun) {
    launch_overrun(checked_program(), NULL);
    EXPECT(clFinish(queue), CL_OUT_OF_RESOURCES);
    ck_assert_msg(strstr(last_message, "source:2"), "%s", last_message);
}
END_TEST

START_TEST(a_link_has_checks_if_one_unit_asks_for_them) {
    const cl_program units[] = {compiled("int unused(void) { return 0; }", "", " "),
                                compiled(overrunning, "-clcuda-check", " ")};
    launch_overrun(
        keep_program(clLinkProgram(context, 1, devices, NULL, 2, units, NULL, NULL, NULL)), NULL);
    EXPECT(clFinish(queue), CL_OUT_OF_RESOURCES);
}
END_TEST

START_TEST(an_event_fails_if_it_lists_a_launch_that_has_failed) {
    cl_event *launched = new_event();
    cl_event *marker = new_event();
    launch_overrun(checked_program(), launched);
    EXPECT(clWaitForEvents(1, launched), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    OK(clEnqueueMarkerWithWaitList(queue, 1, launched, marker));
    EXPECT(clWaitForEvents(1, marker), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}
END_TEST

/* The driver watches that read with an event of its own, which is the first to meet the fault. */
START_TEST(a_fault_before_a_read_without_an_event_still_fails_the_next_wait) {
    static _Atomic(int) ends;
    cl_int host = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, &host, NULL);
    OK(clSetMemObjectDestructorCallback(buffer, count_end, (void *)&ends));
    launch_overrun(checked_program(), NULL);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof host, &host, NO_EVENTS));
    OK(clReleaseMemObject(buffer));
    await(&ends, 1);
    EXPECT(clFinish(queue), CL_OUT_OF_RESOURCES);
}
END_TEST

START_TEST(a_launch_that_lacks_an_argument_does_not_leave_its_queue_waiting) {
    cl_event gate = user_event();
    EXPECT(clEnqueueNDRangeKernel(queue, kernel_in(checked_program(), "overrun"), 1, NULL,
                                  &(size_t){1}, NULL, 1, &gate, NULL),
           CL_INVALID_KERNEL_ARGS);
    expect_queue_to_drain();
}
END_TEST

typedef struct {
    cl_program program;
    cl_build_status status;
} inquiry;

static void CL_CALLBACK ask_for_status(const char *message, const void *details, size_t bytes,
                                       void *user) {
    (void)message;
    (void)details;
    (void)bytes;
    inquiry *asked = user;
    OK(clGetProgramBuildInfo(asked->program, devices[0], CL_PROGRAM_BUILD_STATUS,
                             sizeof asked->status, &asked->status, NULL));
}

START_TEST(the_error_callback_may_ask_about_the_object_that_failed) {
    inquiry asked = {.status = CL_BUILD_ERROR};
    cl_context own = clCreateContext(NULL, 1, devices, ask_for_status, &asked, NULL);
    asked.program = clCreateProgramWithSource(own, 1, &(const char *){"int x;"}, NULL, NULL);
    ck_assert_ptr_null(clCreateKernel(asked.program, "absent", NULL));
    EXPECT(asked.status, CL_BUILD_NONE);
    OK(clReleaseProgram(asked.program));
    OK(clReleaseContext(own));
}
END_TEST

void add_program_tests(Suite *suite) {
    TCase *tests = add_case(suite, "programs");
    tcase_add_test(tests, options_are_split_as_in_a_shell_and_a_binary_keeps_them);
    tcase_add_test(tests, units_keep_their_own_macros_and_headers_through_a_saved_library);
    tcase_add_test(tests, compiling_finds_an_error_in_a_body);
    tcase_add_test(tests, a_bad_argument_or_range_gets_the_code_for_that);
    tcase_add_test(tests, a_clone_has_arguments_of_its_own);
    tcase_add_test(tests, the_error_callback_may_ask_about_the_object_that_failed);
    tcase_add_test(tests, a_link_has_checks_if_one_unit_asks_for_them);
    tcase_add_test(tests, an_event_fails_if_it_lists_a_launch_that_has_failed);
    tcase_add_test(tests, a_fault_before_a_read_without_an_event_still_fails_the_next_wait);
    tcase_add_test(tests, a_launch_that_lacks_an_argument_does_not_leave_its_queue_waiting);
    tcase_add_test(tests, checks_name_the_line_of_an_overrun);
}
