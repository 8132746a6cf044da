/* How mappings are counted, and where they need no copy. No kernel runs here. */
#include "support.h"

static cl_uint map_count(cl_mem memory) {
    cl_uint count = 0;
    OK(clGetMemObjectInfo(memory, CL_MEM_MAP_COUNT, sizeof count, &count, NULL));
    return count;
}

static cl_int *mapped(cl_mem buffer, cl_map_flags flags, size_t index) {
    cl_int *data = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, index * sizeof *data,
                                      sizeof *data, NO_EVENTS, NULL);
    ck_assert_msg(data, "%s", last_message);
    return data;
}

/* On the program's memory and on the device's, with one device and with all. */
START_TEST(each_map_counts_until_its_own_unmap) {
    cl_int host[2] = {1, 2};
    if (_i & 2)
        use_one_device();
    cl_mem buffer =
        buffer_of(_i & 1 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, sizeof host, host);
    cl_int *maps[] = {mapped(buffer, CL_MAP_READ, 0), mapped(buffer, CL_MAP_READ, 0),
                      mapped(buffer, CL_MAP_READ, 1)};
    ck_assert(*maps[0] == 1 && *maps[1] == 1 && *maps[2] == 2);
    ck_assert_ptr_null(
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 4, 8, NO_EVENTS, NULL));
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, maps[0], 1, NULL, NULL),
           CL_INVALID_EVENT_WAIT_LIST);
    cl_command_queue last = queue_on(devices[device_count - 1]);
    for (cl_uint i = 0; i < 3; i++) {
        ck_assert_uint_eq(map_count(buffer), 3 - i);
        OK(clEnqueueUnmapMemObject(i ? queue : last, buffer, maps[i], NO_EVENTS));
    }
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, maps[0], NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_uint_eq(map_count(buffer), 0);
    OK(clFinish(last));
    (void)mapped(buffer, CL_MAP_WRITE, 0); /* the buffer's end must end this one */
}
END_TEST

/* The first device is a CPU, or a stand-in for a GPU that works in the host's memory. */
START_TEST(without_a_bus_a_map_is_the_buffers_own_memory) {
    use_one_device();
    cl_int start[128] = {[64] = 5};
    cl_mem buffer = buffer_of(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, sizeof start, start);
    cl_mem part = keep_memory(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                &(cl_buffer_region){256, 256}, NULL));
    cl_int *first = mapped(buffer, CL_MAP_READ, 0);
    cl_int *later = mapped(part, CL_MAP_READ | CL_MAP_WRITE, 0);
    ck_assert_ptr_eq(later, first + 64);
    ck_assert_int_eq(*later, 5);
    /* A command before the unmap may still write through the pointer. */
    cl_event gate = user_event();
    OK(clEnqueueReadBuffer(queue, buffer_of(CL_MEM_COPY_HOST_PTR, 4, &(cl_int){6}), CL_FALSE, 0, 4,
                           later, 1, &gate, NULL));
    OK(clEnqueueUnmapMemObject(queue, part, later, NO_EVENTS));
    OK(clEnqueueUnmapMemObject(queue, buffer, first, 0, NULL, new_event()));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(int_at(buffer, 64), 6);
}
END_TEST

void add_map_tests(Suite *suite) {
    TCase *tests = add_case(suite, "maps");
    tcase_add_loop_test(tests, each_map_counts_until_its_own_unmap, 0, 4);
    tcase_add_test(tests, without_a_bus_a_map_is_the_buffers_own_memory);
}
