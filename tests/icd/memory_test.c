/* Buffers, images, mappings, and contexts of two devices. */
#include "support.h"

static cl_mem part_of(cl_mem parent, cl_mem_flags flags, size_t offset, size_t bytes,
                      cl_int *code) {
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){offset, bytes}, code);
}

static cl_mem image_of(cl_image_format format, cl_image_desc shape, cl_mem_flags flags,
                       void *host) {
    return keep_memory(clCreateImage(context, flags, &format, &shape, host, NULL));
}

START_TEST(a_sub_buffer_shares_its_parents_memory_and_flags) {
    cl_int host[64] = {[32] = 5};
    cl_mem parent = buffer_of(CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY, sizeof host, host);
    cl_mem part = keep_memory(part_of(parent, 0, 128, 8, NULL));
    OK(launch(queue, adding(part, 2), 1, NULL));
    ck_assert_int_eq(int_at(parent, 32), 7);
    void *address = NULL;
    OK(clGetMemObjectInfo(part, CL_MEM_HOST_PTR, sizeof address, &address, NULL));
    ck_assert_ptr_eq(address, &host[32]);
    EXPECT(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_OPERATION);
    EXPECT(clEnqueueCopyBuffer(queue, parent, part, 132, 0, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    cl_int code = 0;
    part_of(parent, 0, 4, 8, &code);
    EXPECT(code, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    part_of(parent, 0, 128, 129, &code);
    EXPECT(code, CL_INVALID_VALUE);
    part_of(parent, CL_MEM_HOST_WRITE_ONLY, 0, 8, &code);
    EXPECT(code, CL_INVALID_VALUE);
    part_of(part, 0, 0, 4, &code);
    EXPECT(code, CL_INVALID_MEM_OBJECT);
    ck_assert_ptr_nonnull(strstr(last_message, "this is a sub-buffer"));
}
END_TEST

/* Once at the program's own memory, and once in a copy. */
START_TEST(a_map_that_does_not_block_may_wait_for_a_user_event) {
    cl_int host[4] = {1, 2, 3, 4};
    cl_mem buffer = buffer_of(_i ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR, sizeof host, host);
    OK(launch(queue, adding(buffer, 10), 4, NULL));
    cl_event gate = user_event();
    cl_event *mapped = new_event();
    cl_int *data = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 8, 8, 1,
                                      &gate, mapped, NULL);
    ck_assert_int_eq(data == &host[2], !_i);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, mapped));
    ck_assert_int_eq(data[0], 13);
    data[1] = 99;
    EXPECT(clEnqueueUnmapMemObject(queue, buffer, data + 1, NO_EVENTS), CL_INVALID_VALUE);
    OK(clEnqueueUnmapMemObject(queue, buffer, data, NO_EVENTS));
    ck_assert_int_eq(int_at(buffer, 3), 99);
    ck_assert_int_eq(int_at(buffer, 1), 12);
}
END_TEST

START_TEST(each_of_a_series_of_maps_has_its_own_contents) {
    cl_mem buffer = buffer_of(CL_MEM_ALLOC_HOST_PTR, 4 * sizeof(cl_int), NULL);
    for (cl_int i = 0; i < 3; i++) {
        cl_int *one = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                                         (size_t)i * sizeof i, sizeof i, NO_EVENTS, NULL);
        *one = i + 1;
        OK(clEnqueueUnmapMemObject(queue, buffer, one, NO_EVENTS));
    }
    cl_int *all = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 3 * sizeof *all,
                                     NO_EVENTS, NULL);
    ck_assert_mem_eq(all, ((cl_int[]){1, 2, 3}), 3 * sizeof *all);
    OK(clEnqueueUnmapMemObject(queue, buffer, all, NO_EVENTS));
}
END_TEST

START_TEST(a_destructor_waits_for_the_transfers_of_the_programs_memory) {
    static _Atomic(int) ends;
    cl_int host = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, &host, NULL);
    OK(clSetMemObjectDestructorCallback(buffer, count_end, (void *)&ends));
    void *data = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, NO_EVENTS, NULL);
    cl_event gate = user_event();
    OK(clEnqueueUnmapMemObject(queue, buffer, data, 1, &gate, NULL));
    OK(clReleaseMemObject(buffer));
    ck_assert_int_eq(ends, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await(&ends, 1);
}
END_TEST

/* Of a buffer and of an image, each on the program's memory and on its own. */
START_TEST(a_destructor_waits_for_a_read_that_does_not_block) {
    static _Atomic(int) ends;
    ends = 0;
    cl_int host = 5;
    cl_int copy = 0;
    const bool is_image = _i & 1;
    const cl_mem_flags flags = _i & 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
    cl_mem memory =
        is_image ? clCreateImage(context, flags, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, .image_height = 1},
                                 &host, NULL)
                 : clCreateBuffer(context, flags, sizeof host, &host, NULL);
    OK(clSetMemObjectDestructorCallback(memory, count_end, (void *)&ends));
    cl_event gate = user_event();
    OK(is_image
           ? clEnqueueReadImage(queue, memory, CL_FALSE, TRIPLE(0, 0, 0), TRIPLE(1, 1, 1), 0, 0,
                                &copy, 1, &gate, NULL)
           : clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, sizeof copy, &copy, 1, &gate, NULL));
    OK(clReleaseMemObject(memory));
    const int early_ends = ends;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await(&ends, 1);
    OK(clFinish(queue));
    ck_assert_int_eq(early_ends, 0);
    ck_assert_int_eq(copy, 5);
}
END_TEST

/* A launch on a part of it, and a copy, whose other buffer has a destructor too. */
START_TEST(a_destructor_waits_for_work_on_the_device) {
    static _Atomic(int) ends;
    ends = 0;
    cl_mem buffers[2];
    for (size_t i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(context, 0, sizeof(cl_int), NULL, NULL);
        OK(clSetMemObjectDestructorCallback(buffers[i], count_end, (void *)&ends));
    }
    cl_mem part = part_of(buffers[0], 0, 0, sizeof(cl_int), NULL);
    cl_event gate = user_event();
    OK(_i ? clEnqueueCopyBuffer(queue, part, buffers[1], 0, 0, sizeof(cl_int), 1, &gate, NULL)
          : clEnqueueNDRangeKernel(queue, adding(part, 1), 1, NULL, &(size_t){1}, &(size_t){1}, 1,
                                   &gate, NULL));
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(buffers[0]));
    OK(clReleaseMemObject(buffers[1]));
    const int early_ends = ends;
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await(&ends, 2);
    ck_assert_int_eq(early_ends, _i ? 0 : 1);
}
END_TEST

START_TEST(only_the_query_of_formats_takes_the_flag_for_reading_and_writing) {
    const cl_mem_flags flags = CL_MEM_KERNEL_READ_AND_WRITE;
    cl_int code = 0;
    ck_assert_ptr_null(clCreateBuffer(context, flags, 4, NULL, &code));
    EXPECT(code, CL_INVALID_VALUE);
    ck_assert_ptr_null(clCreateImage(context, flags, &(cl_image_format){CL_RGBA, CL_FLOAT},
                                     &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, .image_width = 2},
                                     NULL, &code));
    EXPECT(code, CL_INVALID_VALUE);
    cl_uint count = 0;
    OK(clGetSupportedImageFormats(context, flags, CL_MEM_OBJECT_IMAGE3D, 0, NULL, &count));
    ck_assert_uint_gt(count, 0);
}
END_TEST

START_TEST(a_transfer_past_the_end_does_not_leave_its_queue_waiting) {
    cl_mem buffer = buffer_of(0, 4, NULL);
    cl_mem image = image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                            (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 1}, 0, NULL);
    const size_t *zero = TRIPLE(0, 0, 0);
    const size_t *row = TRIPLE(2, 1, 1);
    cl_int host[4] = {0};
    cl_event gate = user_event();
    EXPECT(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 8, host, 1, &gate, NULL),
           CL_INVALID_VALUE);
    EXPECT(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, SIZE_MAX, 2, host, 1, &gate, NULL),
           CL_INVALID_VALUE);
    EXPECT(clEnqueueFillBuffer(queue, buffer, host, 4, 4, 4, 1, &gate, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueFillImage(queue, image, host, TRIPLE(1, 0, 0), row, 1, &gate, NULL),
           CL_INVALID_VALUE);
    EXPECT(clEnqueueCopyImage(queue, image, image, zero, TRIPLE(0, 1, 0), row, 1, &gate, NULL),
           CL_INVALID_VALUE);
    EXPECT(clEnqueueCopyImageToBuffer(queue, image, buffer, zero, row, 0, 1, &gate, NULL),
           CL_INVALID_VALUE);
    expect_queue_to_drain();
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}
END_TEST

START_TEST(a_1d_array_tells_the_row_pitch_that_it_was_given) {
    cl_int host[2][8] = {0};
    cl_mem image = image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                            (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, .image_array_size = 2,
                                            .image_row_pitch = 16, .image_slice_pitch = 32},
                            CL_MEM_USE_HOST_PTR, host);
    size_t pitches[4] = {0};
    OK(clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof *pitches, &pitches[0], NULL));
    OK(clGetImageInfo(image, CL_IMAGE_SLICE_PITCH, sizeof *pitches, &pitches[1], NULL));
    void *data = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, TRIPLE(0, 1, 0),
                                   TRIPLE(2, 1, 1), &pitches[2], &pitches[3], NO_EVENTS, NULL);
    ck_assert_ptr_eq(data, host[1]);
    OK(clEnqueueUnmapMemObject(queue, image, data, NO_EVENTS));
    ck_assert_mem_eq(pitches, ((size_t[]){16, 32, 16, 32}), sizeof pitches);
}
END_TEST

START_TEST(rectangles_have_slices) {
    unsigned char cube[4][4][4];
    for (unsigned i = 0; i < sizeof cube; i++)
        cube[i / 16][i / 4 % 4][i % 4] = (unsigned char)i;
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof cube, cube);
    const size_t *zero = TRIPLE(0, 0, 0);
    const size_t *block = TRIPLE(2, 2, 2);
    EXPECT(clEnqueueCopyBufferRect(queue, buffer, buffer, zero, TRIPLE(1, 1, 1), block, 4, 16, 4,
                                   16, NO_EVENTS),
           CL_MEM_COPY_OVERLAP);
    EXPECT(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, TRIPLE(2, 1, 3), zero, block, 4, 16, 0,
                                    0, cube, NO_EVENTS),
           CL_INVALID_VALUE);
    OK(clEnqueueCopyBufferRect(queue, buffer, buffer, zero, TRIPLE(2, 0, 2), block, 4, 16, 4, 16,
                               NO_EVENTS));
    unsigned char read[8];
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, TRIPLE(2, 1, 2), zero, block, 4, 16, 0, 0,
                               read, 0, NULL, new_event()));
    ck_assert_mem_eq(read, ((unsigned char[]){4, 5, 42, 43, 20, 21, 58, 59}), sizeof read);
}
END_TEST

START_TEST(a_fill_converts_its_colour) {
    static const struct {
        cl_image_format format;
        union {
            cl_float reals[4];
            cl_int integers[4];
        } colour;
        unsigned char pixel[8];
    } fills[] = {
        {{CL_BGRA, CL_UNORM_INT8}, {{2.0F, 0.5F, -1.0F, 0.2F}}, {0, 128, 255, 51}},
        {{CL_RGBA, CL_SIGNED_INT8}, {.integers = {300, -300, -1, 7}}, {127, 128, 255, 7}},
        {{CL_RGBA, CL_HALF_FLOAT}, {{1.0F, -2.0F, 0.5F, 0}}, {0, 0x3c, 0, 0xc0, 0, 0x38, 0, 0}},
    };
    cl_mem image = image_of(fills[_i].format,
                            (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 2}, 0, NULL);
    unsigned char pixel[8] = {0};
    OK(clEnqueueFillImage(queue, image, &fills[_i].colour, TRIPLE(0, 0, 0), TRIPLE(2, 2, 1),
                          NO_EVENTS));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, TRIPLE(1, 1, 0), TRIPLE(1, 1, 1), 0, 0, pixel,
                          NO_EVENTS));
    ck_assert_mem_eq(pixel, fills[_i].pixel, sizeof pixel);
}
END_TEST

START_TEST(the_layers_of_a_1d_array_lie_a_slice_pitch_apart) {
    cl_uint host[3][4] = {{1, 2}, {3, 4}, {5, 6}};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, .image_array_size = 3,
                                 .image_slice_pitch = sizeof *host};
    cl_mem image =
        image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, shape, CL_MEM_USE_HOST_PTR, host);
    cl_uint packed[4];
    OK(clEnqueueReadImage(queue, image, CL_TRUE, TRIPLE(0, 1, 0), TRIPLE(2, 2, 1), 0, 0, packed,
                          NO_EVENTS));
    ck_assert_mem_eq(packed, ((cl_uint[]){3, 4, 5, 6}), sizeof packed);
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    void *data = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, TRIPLE(1, 2, 0),
                                   TRIPLE(1, 1, 1), &row_pitch, &slice_pitch, NO_EVENTS, NULL);
    ck_assert_ptr_eq(data, &host[2][1]);
    ck_assert_uint_eq(slice_pitch, sizeof *host);
    OK(clEnqueueUnmapMemObject(queue, image, data, NO_EVENTS));
}
END_TEST

START_TEST(an_image_on_a_buffer_has_its_bytes_on_any_device) {
    cl_uint host[] = {1, 2, 3};
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof host, host);
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = buffer};
    cl_mem image = image_of(format, shape, 0, NULL);
    cl_command_queue other = queue_on(devices[device_count - 1]);
    OK(clEnqueueFillImage(other, image, (cl_uint[]){9, 1, 0, 0}, TRIPLE(1, 0, 0), TRIPLE(1, 1, 1),
                          NO_EVENTS));
    OK(clFinish(other));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof host, host, NO_EVENTS));
    ck_assert_mem_eq(host, ((cl_uint[]){1, 0x109, 3}), sizeof host);
    cl_int code = 0;
    shape.image_width = 4;
    clCreateImage(context, 0, &format, &shape, NULL, &code);
    EXPECT(code, CL_INVALID_IMAGE_DESCRIPTOR);
}
END_TEST

static size_t size_of(cl_mem image, cl_image_info name) {
    size_t size = 0;
    OK(clGetImageInfo(image, name, sizeof size, &size, NULL));
    return size;
}

START_TEST(a_copied_image_tells_the_pitches_that_it_was_made_with_and_maps_with_its_own) {
    cl_uint host[2][3][4] = {[1][1][2] = 7};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D,
                                 3,
                                 2,
                                 2,
                                 .image_row_pitch = sizeof **host,
                                 .image_slice_pitch = sizeof *host};
    cl_mem image =
        image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, shape, CL_MEM_COPY_HOST_PTR, host);
    ck_assert_uint_eq(size_of(image, CL_IMAGE_ROW_PITCH), sizeof **host);
    ck_assert_uint_eq(size_of(image, CL_IMAGE_SLICE_PITCH), sizeof *host);
    cl_command_queue last = queue_on(devices[device_count - 1]);
    size_t row = 0;
    size_t slice = 0;
    cl_uint *data = clEnqueueMapImage(last, image, CL_TRUE, CL_MAP_READ, TRIPLE(0, 0, 0),
                                      TRIPLE(3, 2, 2), &row, &slice, NO_EVENTS, NULL);
    ck_assert_uint_eq(data[(slice + row) / sizeof *data + 2], 7);
    OK(clEnqueueUnmapMemObject(last, image, data, NO_EVENTS));
}
END_TEST

START_TEST(an_image_on_a_buffer_ignores_a_row_pitch) {
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .image_row_pitch = 16,
                                 .buffer = buffer_of(0, 16, NULL)};
    cl_mem image = image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, shape, 0, NULL);
    ck_assert_uint_eq(size_of(image, CL_IMAGE_ROW_PITCH), 8);
}
END_TEST

static cl_mem image_on(cl_mem buffer, size_t width) {
    return image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                    (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, width, .buffer = buffer}, 0,
                    NULL);
}

START_TEST(an_image_on_a_buffer_is_copied_to_and_from_buffers_and_images) {
    char text[33] = "abcdefghijklmnop";
    cl_mem source = buffer_of(CL_MEM_COPY_HOST_PTR, 16, text);
    cl_mem target = buffer_of(CL_MEM_COPY_HOST_PTR, 32, memset(text, '.', 32));
    cl_mem from = image_on(source, 4);
    cl_mem to = image_on(target, 8);
    cl_mem flat = image_of((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                           (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 3, .image_height = 2}, 0, NULL);
    const size_t *one = TRIPLE(1, 1, 1);
    const size_t *two = TRIPLE(2, 1, 1);
    OK(clEnqueueCopyImageToBuffer(queue, from, target, TRIPLE(3, 0, 0), one, 0, NO_EVENTS));
    OK(clEnqueueCopyImageToBuffer(queue, from, target, TRIPLE(2, 0, 0), one, 5, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, from, to, TRIPLE(1, 0, 0), TRIPLE(3, 0, 0), one, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, from, flat, TRIPLE(1, 0, 0), TRIPLE(1, 1, 0), two, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, flat, to, TRIPLE(1, 1, 0), TRIPLE(5, 0, 0), two, NO_EVENTS));
    OK(clEnqueueCopyBufferToImage(queue, source, to, 1, TRIPLE(7, 0, 0), one, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, target, CL_TRUE, 0, 32, text, NO_EVENTS));
    ck_assert_str_eq(text, "mnop.ijkl...efgh....efghijklbcde");
}
END_TEST

START_TEST(an_image_with_a_bad_size_or_format_gets_the_code_for_that) {
    cl_int code = 0;
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 1U << 30};
    clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, &code);
    EXPECT(code, CL_INVALID_IMAGE_SIZE);
    shape.image_height = 2;
    clCreateImage(context, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, &shape, NULL, &code);
    EXPECT(code, CL_IMAGE_FORMAT_NOT_SUPPORTED);
    clCreateImage(context, 0, &(cl_image_format){CL_FLOAT, CL_RGBA}, &shape, NULL, &code);
    EXPECT(code, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}
END_TEST

START_TEST(a_kernel_samples_an_image_that_the_last_device_has_written) {
    const cl_float pixels[2][4] = {{1}, {2}};
    cl_mem image = image_of((cl_image_format){CL_RGBA, CL_FLOAT},
                            (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 1},
                            CL_MEM_READ_ONLY, NULL);
    OK(clEnqueueWriteImage(queue_on(devices[device_count - 1]), image, CL_TRUE, TRIPLE(0, 0, 0),
                           TRIPLE(2, 1, 1), 0, 0, pixels, NO_EVENTS));
    cl_program program =
        program_of("kernel void look(image2d_t in, sampler_t how, global int *out) {"
                   "    *out = read_imagef(in, how, (float2)(9, 0)).x; }");
    OK(clBuildProgram(program, 1, devices, NULL, NULL, NULL));
    cl_kernel kernel = kernel_in(program, "look");
    EXPECT(clSetKernelArg(kernel, 1, sizeof(cl_sampler), NULL), CL_INVALID_SAMPLER);
    const cl_sampler_properties to_edge[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE,
                                             CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE,
                                             0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, to_edge, NULL);
    cl_mem out = buffer_of(0, sizeof(cl_int), NULL);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), CL_INVALID_MEM_OBJECT);
    ck_assert_ptr_nonnull(strstr(last_message, "memory object of that kind"));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &sampler));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &out));
    OK(launch(queue, kernel, 1, NULL));
    ck_assert_int_eq(int_at(out, 0), 2);
    OK(clReleaseSampler(sampler));
}
END_TEST

START_TEST(a_sampler_that_repeats_without_normalised_coordinates_reads_inside_the_image) {
    cl_float pixels[3][4] = {{1}, {2}, {3}};
    cl_mem image = image_of((cl_image_format){CL_RGBA, CL_FLOAT},
                            (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 3, .image_height = 1},
                            CL_MEM_COPY_HOST_PTR, pixels);
    cl_program program =
        program_of("kernel void look(image2d_t in, sampler_t how, global int *out) {"
                   "    *out = read_imagef(in, how, (float2)(1.5f, 0.5f)).x; }");
    OK(clBuildProgram(program, 1, devices, NULL, NULL, NULL));
    cl_kernel kernel = kernel_in(program, "look");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));
    for (cl_addressing_mode mode = CL_ADDRESS_REPEAT; mode <= CL_ADDRESS_MIRRORED_REPEAT; mode++) {
        const cl_sampler_properties list[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE,
                                              CL_SAMPLER_ADDRESSING_MODE, mode, 0};
        cl_sampler sampler = clCreateSamplerWithProperties(context, list, NULL);
        cl_mem out = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){0});
        OK(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &sampler));
        OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &out));
        OK(launch(queue, kernel, 1, NULL));
        OK(clReleaseSampler(sampler));
        ck_assert_int_eq(int_at(out, 0), 2);
    }
}
END_TEST

START_TEST(a_buffer_follows_its_commands_from_device_to_device) {
    cl_command_queue other = queue_on(devices[device_count - 1]);
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){1});
    cl_kernel kernel = adding(buffer, 10);
    cl_event before = user_event();
    cl_event gate = before;
    for (int turn = 0; turn < 3; turn++) {
        cl_event *done = new_event();
        OK(clEnqueueNDRangeKernel(turn % 2 ? queue : other, kernel, 1, NULL, &(size_t){1},
                                  &(size_t){1}, 1, &before, done));
        before = *done;
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int *data =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 1, &before, NULL, NULL);
    ck_assert_int_eq(*data, 31);
    *data = 50;
    OK(clEnqueueUnmapMemObject(other, buffer, data, NO_EVENTS));
    OK(clFinish(other));
    ck_assert_int_eq(int_at(buffer, 0), 50);
}
END_TEST

START_TEST(two_devices_write_two_parts_of_a_buffer_at_once) {
    cl_command_queue other = queue_on(devices[device_count - 1]);
    cl_int values[96] = {[0] = 1, [32] = 2, [64] = 3};
    cl_mem whole = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof values, values);
    cl_event gate = user_event();
    OK(clEnqueueFillBuffer(queue, keep_memory(part_of(whole, 0, 0, 128, NULL)), &(cl_int){10}, 4, 0,
                           4, 1, &gate, NULL));
    OK(launch(other, adding(keep_memory(part_of(whole, 0, 128, 128, NULL)), 20), 1, NULL));
    OK(clFinish(other));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(int_at(whole, 0), 10);
    ck_assert_int_eq(int_at(whole, 32), 22);
    ck_assert_int_eq(int_at(whole, 64), 3);
}
END_TEST

/* The launch that is enqueued first runs last. Once it lists the user event, and once it is only
 * behind a barrier that does. */
START_TEST(no_write_is_lost_when_a_user_event_lets_another_device_go_first) {
    cl_command_queue other = queue_on(devices[device_count - 1]);
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){1});
    cl_kernel kernel = adding(buffer, 10);
    cl_event gate = user_event();
    if (_i)
        OK(clEnqueueBarrierWithWaitList(other, 1, &gate, NULL));
    OK(clEnqueueNDRangeKernel(other, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, !_i,
                              _i ? NULL : &gate, NULL));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){200}));
    OK(launch(queue, kernel, 1, NULL));
    expect_queue_to_drain();
    ck_assert_int_eq(int_at(buffer, 0), 201);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(other));
    ck_assert_int_eq(int_at(buffer, 0), 211);
}
END_TEST

void add_memory_tests(Suite *suite) {
    TCase *tests = add_case(suite, "memory");
    tcase_add_test(tests, a_sub_buffer_shares_its_parents_memory_and_flags);
    tcase_add_loop_test(tests, a_map_that_does_not_block_may_wait_for_a_user_event, 0, 2);
    tcase_add_test(tests, each_of_a_series_of_maps_has_its_own_contents);
    tcase_add_test(tests, a_destructor_waits_for_the_transfers_of_the_programs_memory);
    tcase_add_loop_test(tests, a_destructor_waits_for_a_read_that_does_not_block, 0, 4);
    tcase_add_loop_test(tests, a_destructor_waits_for_work_on_the_device, 0, 2);
    tcase_add_test(tests, only_the_query_of_formats_takes_the_flag_for_reading_and_writing);
    tcase_add_test(tests, a_transfer_past_the_end_does_not_leave_its_queue_waiting);
    tcase_add_test(tests, a_1d_array_tells_the_row_pitch_that_it_was_given);
    tcase_add_test(tests, rectangles_have_slices);
    tcase_add_loop_test(tests, a_fill_converts_its_colour, 0, 3);
    tcase_add_test(tests, the_layers_of_a_1d_array_lie_a_slice_pitch_apart);
    tcase_add_test(tests, an_image_on_a_buffer_has_its_bytes_on_any_device);
    tcase_add_test(tests,
                   a_copied_image_tells_the_pitches_that_it_was_made_with_and_maps_with_its_own);
    tcase_add_test(tests, an_image_on_a_buffer_ignores_a_row_pitch);
    tcase_add_test(tests, an_image_on_a_buffer_is_copied_to_and_from_buffers_and_images);
    tcase_add_test(tests, an_image_with_a_bad_size_or_format_gets_the_code_for_that);
    tcase_add_test(tests, a_kernel_samples_an_image_that_the_last_device_has_written);
    tcase_add_test(tests,
                   a_sampler_that_repeats_without_normalised_coordinates_reads_inside_the_image);
    tcase_add_test(tests, a_buffer_follows_its_commands_from_device_to_device);
    tcase_add_test(tests, two_devices_write_two_parts_of_a_buffer_at_once);
    tcase_add_loop_test(tests, no_write_is_lost_when_a_user_event_lets_another_device_go_first, 0,
                        2);
}
