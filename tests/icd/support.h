/* The tests of the OpenCL driver. They reach it through the loader. */
#ifndef ICD_TESTS_SUPPORT_H
#define ICD_TESTS_SUPPORT_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <check.h>
#include <stdbool.h>
#include <string.h>

#define EXPECT(call, code) ck_assert_int_eq(call, code)
#define OK(call) EXPECT(call, CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL
#define TRIPLE(x, y, z) ((const size_t[]){x, y, z})

/* NULL if the loader lacks it. */
cl_platform_id our_platform(void);

/* Each test has a context of all the devices, and a queue with profiling on the first. */
extern cl_device_id devices[2];
extern cl_uint device_count;
extern cl_context context;
extern cl_command_queue queue;
extern char last_message[1024]; /* that the context's callback got */

TCase *add_case(Suite *suite, const char *name);
/* Starts the test again, in a context of the first device. */
void use_one_device(void);

/* All of these are released when the test ends. */
cl_mem keep_memory(cl_mem memory);
cl_program keep_program(cl_program program);
cl_event *new_event(void);
cl_event user_event(void);
cl_command_queue queue_on(cl_device_id device);
cl_mem buffer_of(cl_mem_flags flags, size_t bytes, void *host);
cl_program program_of(const char *source);
cl_kernel kernel_in(cl_program program, const char *name);
/* `add(global int *values, int amount)`, with its arguments set. */
cl_kernel adding(cl_mem values, cl_int amount);

cl_int launch(cl_command_queue on, cl_kernel kernel, size_t items, cl_event *event);
cl_int int_at(cl_mem buffer, size_t index);
cl_int status_of(cl_event event);
/* An event's callback. `place` is an atomic int. */
void CL_CALLBACK note_status(cl_event event, cl_int status, void *place);
/* A memory object's destructor. `count` is an atomic int. */
void CL_CALLBACK count_end(cl_mem memory, void *count);
/* For what a callback sets. */
void await(const _Atomic(int) *value, int wanted);
/* Fails where clFinish would hang. */
void expect_queue_to_drain(void);

void add_platform_tests(Suite *suite);
void add_memory_tests(Suite *suite);
void add_map_tests(Suite *suite);
void add_query_tests(Suite *suite, bool is_on_stand_in);
void add_event_tests(Suite *suite);
void add_program_tests(Suite *suite);

#endif
