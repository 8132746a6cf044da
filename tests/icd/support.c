#include "support.h"

#include <stdio.h>
#include <time.h>

enum { MOST_KEPT = 16 };

cl_device_id devices[2];
cl_uint device_count;
cl_context context;
cl_command_queue queue;
char last_message[1024];

static struct {
    cl_mem memories[MOST_KEPT];
    cl_program programs[MOST_KEPT];
    cl_kernel kernels[MOST_KEPT];
    cl_event events[MOST_KEPT];
    cl_command_queue queues[MOST_KEPT];
    size_t count; /* each object takes a row */
} kept;

static size_t next_row(void) {
    ck_assert_uint_lt(kept.count, MOST_KEPT);
    return kept.count++;
}

cl_platform_id our_platform(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    OK(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && i < 8; i++) {
        char name[256];
        OK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "clcuda") == 0)
            return platforms[i];
    }
    return NULL;
}

static void CL_CALLBACK note_message(const char *message, const void *details, size_t bytes,
                                     void *user) {
    (void)details;
    (void)bytes;
    snprintf(user, sizeof last_message, "%s", message);
}

static void CL_CALLBACK note_end(cl_context ended, void *has_ended) {
    (void)ended;
    *(_Atomic(int) *)has_ended = 1;
}

static void open_context(cl_uint most_devices) {
    cl_platform_id platform = our_platform();
    ck_assert_ptr_nonnull(platform);
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &device_count));
    device_count = device_count < most_devices ? device_count : most_devices;
    context = clCreateContext(NULL, device_count, devices, note_message, last_message, NULL);
    queue = queue_on(devices[0]);
}

static void set_up(void) {
    open_context(2);
}

/* The context ends only if nothing has kept a reference. A callback may hold one for a moment. */
static void tear_down(void) {
    static _Atomic(int) has_ended;
    has_ended = 0;
    OK(clSetContextDestructorCallback(context, note_end, (void *)&has_ended));
    for (size_t row = 0; row < kept.count; row++) {
        OK(kept.queues[row] ? clFinish(kept.queues[row]) : 0);
        OK(kept.queues[row] ? clReleaseCommandQueue(kept.queues[row]) : 0);
        OK(kept.memories[row] ? clReleaseMemObject(kept.memories[row]) : 0);
        OK(kept.programs[row] ? clReleaseProgram(kept.programs[row]) : 0);
        OK(kept.kernels[row] ? clReleaseKernel(kept.kernels[row]) : 0);
        OK(kept.events[row] ? clReleaseEvent(kept.events[row]) : 0);
    }
    memset(&kept, 0, sizeof kept);
    OK(clReleaseContext(context));
    await(&has_ended, 1);
}

void use_one_device(void) {
    tear_down();
    open_context(1);
}

void CL_CALLBACK note_status(cl_event event, cl_int status, void *place) {
    (void)event;
    *(_Atomic(int) *)place = status;
}

void CL_CALLBACK count_end(cl_mem memory, void *count) {
    (void)memory;
    ++*(_Atomic(int) *)count;
}

void await(const _Atomic(int) *value, int wanted) {
    for (int naps = 0; *value != wanted && naps < 30000; naps++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    ck_assert_int_eq(*value, wanted);
}

void expect_queue_to_drain(void) {
    static _Atomic(int) status;
    status = CL_QUEUED;
    cl_event *marker = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, marker));
    OK(clSetEventCallback(*marker, CL_COMPLETE, note_status, (void *)&status));
    await(&status, CL_COMPLETE);
}

TCase *add_case(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    suite_add_tcase(suite, tests);
    return tests;
}

cl_mem keep_memory(cl_mem memory) {
    ck_assert_msg(memory, "%s", last_message);
    return kept.memories[next_row()] = memory;
}

cl_program keep_program(cl_program program) {
    ck_assert_msg(program, "%s", last_message);
    return kept.programs[next_row()] = program;
}

cl_event *new_event(void) {
    return &kept.events[next_row()];
}

cl_event user_event(void) {
    return *new_event() = clCreateUserEvent(context, NULL);
}

cl_command_queue queue_on(cl_device_id device) {
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue made = clCreateCommandQueueWithProperties(context, device, profiling, NULL);
    ck_assert_msg(made, "%s", last_message);
    return kept.queues[next_row()] = made;
}

cl_mem buffer_of(cl_mem_flags flags, size_t bytes, void *host) {
    return keep_memory(clCreateBuffer(context, flags, bytes, host, NULL));
}

cl_program program_of(const char *source) {
    return keep_program(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

cl_kernel kernel_in(cl_program program, const char *name) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    ck_assert_msg(kernel, "%s", last_message);
    return kept.kernels[next_row()] = kernel;
}

cl_kernel adding(cl_mem values, cl_int amount) {
    cl_program program = program_of("kernel void add(global int *values, int amount) {\n"
                                    "    values[get_global_id(0)] += amount;\n"
                                    "}");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = kernel_in(program, "add");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &values));
    OK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    return kernel;
}

cl_int launch(cl_command_queue on, cl_kernel kernel, size_t items, cl_event *event) {
    return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, &(size_t){1}, 0, NULL, event);
}

cl_int int_at(cl_mem buffer, size_t index) {
    cl_int value = 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                           NO_EVENTS));
    return value;
}

cl_int status_of(cl_event event) {
    cl_int status = 0;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}
