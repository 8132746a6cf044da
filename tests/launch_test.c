#include "support.h"

#define ONE clcuda_range_1d(1, 1)

START_TEST(saxpy_gives_the_readmes_numbers) {
    CLCUDA_AUTO(kernel) saxpy = basic_kernel("saxpy");
    CLCUDA_AUTO(buffer)
    x = clcuda_buffer_create_from_host(context, 16, CLCUDA_BUFFER_READ_ONLY, (float[]){1, 2, 3, 4});
    CLCUDA_AUTO(buffer)
    y = clcuda_buffer_create_from_host(context, 16, 0, (float[]){10, 20, 30, 40});
    CLCUDA_LAUNCH(saxpy, queue, clcuda_cover(clcuda_range_1d(4, 0)), 4, 2.0F, x, y);
    const float wanted[] = {12, 24, 36, 48};
    EXPECT_BYTES(y, wanted, sizeof wanted);
    ck_assert_str_eq(clcuda_kernel_name(saxpy), "saxpy");
    ck_assert_uint_eq(clcuda_kernel_signature(saxpy)->parameter_count, 4);
    ck_assert_ptr_eq(clcuda_program_context(clcuda_kernel_program(saxpy)), context);
}
END_TEST

START_TEST(every_work_item_runs_exactly_once) {
    const clcuda_range ranges[] = {
        clcuda_range_1d(1024, 16),
        clcuda_range_1d(1009, 0),
        clcuda_range_1d(1000, 0),
        clcuda_range_1d(65536, 0),
        clcuda_cover(clcuda_range_1d(1000, 32)),
        clcuda_cover(clcuda_range_1d(100003, 0)),
        clcuda_range_2d(96, 35, 0, 0),
        clcuda_range_2d(24, 35, 8, 0),
        clcuda_cover(clcuda_range_2d(101, 67, 0, 0)),
        clcuda_range_2d(1, 5000, 0, 0),
        clcuda_range_3d(8, 6, 4, 4, 3, 2),
        clcuda_range_3d(1, 1, 3000, 0, 0, 0),
        clcuda_cover(clcuda_range_3d(33, 17, 9, 0, 0, 0)),
    };
    CLCUDA_AUTO(kernel) visit = basic_kernel("visit");
    static int ones[100004];
    for (size_t r = 0; r < COUNT(ranges); r++) {
        const size_t *size = ranges[r].global;
        const size_t count = size[0] * size[1] * size[2];
        for (size_t i = 0; i <= count; i++)
            ones[i] = i < count;
        CLCUDA_AUTO(buffer) out = zeros((count + 1) * sizeof(int));
        CLCUDA_LAUNCH(visit, queue, ranges[r], out, (int)size[0], (int)size[1], (int)size[2]);
        EXPECT_BYTES(out, ones, (count + 1) * sizeof(int));
    }
}
END_TEST

START_TEST(a_local_size_of_zero_gets_the_suggested_one) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("group_size");
    CLCUDA_AUTO(buffer) out = zeros(4);
    const size_t suggested = clcuda_kernel_suggested_group_size(kernel);
    ck_assert(suggested > 1 && suggested <= clcuda_kernel_max_group_size(kernel));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(suggested * 5, 0), out);
    EXPECT_INTS(out, (int)suggested);
    /* NVIDIA's OpenCL understates what a kernel can take. */
    const size_t most =
        info->vendor == CLCUDA_VENDOR_NVIDIA ? 1024 : clcuda_kernel_max_group_size(kernel);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(most, most), out);
    EXPECT_INTS(out, (int)most);
}
END_TEST

START_TEST(an_empty_range_does_nothing_and_gives_an_event) {
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(event) event = NULL;
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(0, 0), out, 1);
    CLCUDA_LAUNCH_EVENT(add, queue, &event, clcuda_range_2d(4, 0, 2, 2), out, 1);
    EXPECT_OK(clcuda_event_wait(event));
    EXPECT_INTS(out, 0);
}
END_TEST

START_TEST(a_bad_range_is_refused) {
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) out = zeros(4);
    const size_t most = info->max_local_size[0];
#define REFUSED(range, ...) EXPECT_FAILURE(CLCUDA_LAUNCH(add, queue, range, out, 1), __VA_ARGS__)
    REFUSED(clcuda_range_1d(1000, 32), INVALID_RANGE, "'add'", "1000", "32", "not groups",
            "clcuda_cover");
    REFUSED(clcuda_range_1d(2 * most, 2 * most), INVALID_RANGE, "above the limit");
    REFUSED(clcuda_range_2d(most, most, most, most), INVALID_RANGE, "above its limit");
    REFUSED(clcuda_cover(clcuda_range_1d(SIZE_MAX, 2)), INVALID_RANGE, "overflows");
    REFUSED(clcuda_range_1d(SIZE_MAX / 2, 1), INVALID_RANGE, "above the limit");
    REFUSED(((clcuda_range){.dimensions = 4}), INVALID_RANGE, "1 to 3");
    REFUSED(((clcuda_range){.dimensions = 1, .global = {1, 8}}), INVALID_RANGE, "dimension 1");
    REFUSED(((clcuda_range){.dimensions = 1, .flags = 12}), INVALID_VALUE, "0xc");
    REFUSED(((clcuda_range){.dimensions = 1, .reserved = {0, 1}}), INVALID_VALUE, "reserved");
    EXPECT_INTS(out, 0);
}
END_TEST

static clcuda_range random_range(uint64_t *state) {
    static const size_t globals[] = {0, 1, 2, 3, 4, 4, 8, 8, SIZE_MAX / 2 + 1};
    static const size_t locals[] = {0, 1, 1, 2, 2, 2, 3, 1 << 20};
    clcuda_range range = {.dimensions = 1 + (uint32_t)(split_mix(state) % 3)};
    for (uint32_t d = 0; d < 3; d++) {
        const bool is_used = d < range.dimensions || split_mix(state) % 8 == 0;
        range.global[d] =
            is_used ? globals[split_mix(state) % COUNT(globals)] : split_mix(state) % 2;
        range.local[d] = is_used ? locals[split_mix(state) % COUNT(locals)] : split_mix(state) % 2;
    }
    const uint64_t twist = split_mix(state) % 32;
    range.flags = twist < 6 ? CLCUDA_RANGE_COVER : twist == 6 ? 4 : 0;
    range.offset[0] = twist == 7;
    range.shared_bytes = twist == 8;
    range.reserved[3] = twist == 9;
    range.dimensions += twist == 10 ? 3 : 0;
    return range;
}

/* Without one, a launch may take a shorter way. The kernel writes what it sees of its range. */
START_TEST(a_range_means_the_same_with_an_event_and_without) {
    static const char source[] = "kernel SIZE void see(global int *out) {"
                                 "    uint seen = get_work_dim();"
                                 "    for (int d = 0; d < 3; d++)"
                                 "        seen = seen * 500 + get_global_size(d) * 10 + "
                                 "get_local_size(d) + get_global_id(d);"
                                 "    atomic_xor(out, seen);"
                                 "}";
    const char *size = _i ? "-DSIZE=__attribute__((reqd_work_group_size(2,2,1)))" : "-DSIZE=";
    CLCUDA_AUTO(kernel)
    see = kernel_of(built(clcuda_program_create(context, source), OPTIONS(size)), "see");
    CLCUDA_AUTO(buffer) out = zeros(4);
    uint64_t state = 1;
    size_t taken = 0;
    for (int i = 0; i < (_i ? 400 : 40); i++) {
        const clcuda_range range = random_range(&state);
        CLCUDA_AUTO(event) done = NULL;
        const clcuda_status status = CLCUDA_LAUNCH(see, queue, range, out);
        ck_assert_int_eq(CLCUDA_LAUNCH_EVENT(see, queue, &done, range, out), status);
        clcuda_clear_error();
        taken += !status;
    }
    EXPECT_INTS(out, 0);
    ck_assert_uint_ge(taken, 5);
}
END_TEST

START_TEST(scalars_of_every_width_arrive) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("scalars");
    CLCUDA_AUTO(buffer) out = zeros(64);
    CLCUDA_LAUNCH(kernel, queue, ONE, out, (int8_t)-1, (uint8_t)255, (int16_t)-300, (uint16_t)60000,
                  0xffffffffU, 4000000000U, -5000000000LL, 2.25F);
    const int64_t wanted[] = {-1, 255, -300, 60000, -1, 4000000000, -5000000000, 9};
    EXPECT_BYTES(out, wanted, sizeof wanted);
}
END_TEST

typedef struct {
    int32_t count;
    float scale;
    int64_t offset;
} settings;

START_TEST(structs_and_vectors_go_by_value) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("aggregates");
    CLCUDA_AUTO(buffer) out = zeros(16);
    const settings s = {1, 2, 3};
    const float v[] = {4, 0, 0, 40};
    const clcuda_arg by_value = clcuda_arg_bytes(&s, sizeof s);
    CLCUDA_LAUNCH(kernel, queue, ONE, out, by_value, clcuda_arg_bytes(v, sizeof v));
    EXPECT_INTS(out, 1, 2, 3, 44);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, ONE, out, by_value, clcuda_arg_bytes(v, 12)),
                   INVALID_ARGUMENT, "16 bytes", "12 bytes");
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, ONE, out, by_value, clcuda_arg_bytes(NULL, 16)),
                   INVALID_VALUE, "NULL");
}
END_TEST

START_TEST(wrong_arguments_name_the_kernel_the_parameter_and_both_types) {
    CLCUDA_AUTO(kernel) k = basic_kernel("saxpy");
    CLCUDA_AUTO(buffer) b = clcuda_buffer_create_from_host(context, 4, 0, (float[]){1});
    CLCUDA_AUTO(buffer) write_only = clcuda_buffer_create(context, 4, CLCUDA_BUFFER_WRITE_ONLY);
#define WRONG(call, ...) EXPECT_FAILURE(call, INVALID_ARGUMENT, "saxpy", __VA_ARGS__)
    WRONG(CLCUDA_LAUNCH(k, queue, ONE), "4 arguments, not 0");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2.0F, b, b, b), "4 arguments, not 5");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2.0, b, b), "parameter 1", "type float", "is double");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2, b, b), "parameter 1", "type float", "is int");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, (size_t)1, 2.0F, b, b), "parameter 0", "type int", "size_t");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2.0F, b, INT64_C(8)), "parameter 3", "float *",
          "is long");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, b, 2.0F, b, b), "parameter 0", "is a buffer");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2.0F, b, clcuda_arg_local(4)), "is local memory");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2.0F, b, clcuda_arg_bytes("1234567", 8)), "value of 8");
    WRONG(CLCUDA_LAUNCH(k, queue, ONE, 1, 2.0F, write_only, b), "write-only");
    EXPECT_BYTES(b, (float[]){1}, 4);
}
END_TEST

START_TEST(a_null_pointer_must_be_meant) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("is_null");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(buffer) empty = zeros(0);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, ONE, out, (clcuda_buffer *)NULL), INVALID_HANDLE,
                   "clcuda_arg_null");
    CLCUDA_LAUNCH(kernel, queue, ONE, out, clcuda_arg_null());
    EXPECT_INTS(out, 1);
    CLCUDA_LAUNCH(kernel, queue, ONE, out, out);
    EXPECT_INTS(out, 2);
    CLCUDA_LAUNCH(kernel, queue, ONE, out, empty);
    EXPECT_INTS(out, 1);
    CLCUDA_AUTO(kernel) nothing = clcuda_kernel_create(clcuda_kernel_program(kernel), "nothing");
    EXPECT_OK(CLCUDA_LAUNCH(nothing, queue, ONE));
}
END_TEST

START_TEST(a_kernel_takes_an_aligned_view) {
    const size_t step = info->buffer_alignment;
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) root = zeros(3 * step);
    CLCUDA_AUTO(buffer) askew = clcuda_buffer_create_view(root, step - 4, 2 * step);
    clcuda_buffer *aligned = clcuda_buffer_create_view(askew, 4, 8);
    CLCUDA_AUTO(buffer) inside_an_int = clcuda_buffer_create_view(root, 2, 8);
    EXPECT_FAILURE(CLCUDA_LAUNCH(add, queue, ONE, inside_an_int, 1), INVALID_ARGUMENT, "alignment");
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(2, 1), aligned, 7);
    clcuda_buffer_release(aligned);
    EXPECT_INTS(askew, 0, 7, 7, 0);
}
END_TEST

/* The first to touch the memory is a kernel, through a view, and far from that view's start. */
START_TEST(views_may_overlap_and_be_the_first_to_use_their_memory) {
    enum { INTS = 1 << 20 };
    CLCUDA_AUTO(program)
    program = built(
        clcuda_program_create(context, "kernel void set(global int *p) { p[get_global_id(0)] = 7; }"
                                       "kernel void up(global int *p) { p[get_global_id(0)]++; }"
                                       "kernel void sum(global const int *a, global const int *b, "
                                       "global int *c) { *c = a[1] + b[2]; }"),
        NULL);
    CLCUDA_AUTO(kernel) sum = clcuda_kernel_create(program, "sum");
    CLCUDA_AUTO(kernel) set = clcuda_kernel_create(program, "set");
    CLCUDA_AUTO(kernel) up = clcuda_kernel_create(program, "up");
    const size_t step = info->buffer_alignment;
    clcuda_context_set_pool_limit(context, 0);
    for (size_t round = 0; round < 8; round++) {
        CLCUDA_AUTO(buffer) all = clcuda_buffer_create(context, 4 * step + 4 * (size_t)INTS, 0);
        CLCUDA_AUTO(buffer) last = clcuda_buffer_create_view(all, step + 4 * (size_t)INTS - 4, 4);
        clcuda_buffer *views[] = {
            clcuda_buffer_create_view(all, step, 4 * (size_t)INTS),
            clcuda_buffer_create_view(all, round % 2 * step, round < 4 ? 188 : 2 * step)};
        CLCUDA_LAUNCH(set, queue, clcuda_range_1d(INTS, 0), views[0]);
        CLCUDA_LAUNCH(up, queue, clcuda_range_1d(1, 0), views[1]);
        CLCUDA_LAUNCH(up, queue, clcuda_range_1d(INTS, 0), views[0]);
        EXPECT_INTS(last, 8);
        EXPECT_INTS(views[0], 8 + (int)(round % 2), 8);
        CLCUDA_AUTO(buffer) inner = clcuda_buffer_create_view(views[0], step, 188);
        CLCUDA_AUTO(buffer) total = clcuda_buffer_create(context, sizeof(int), 0);
        CLCUDA_LAUNCH(sum, queue, ONE, views[0], inner, total);
        EXPECT_INTS(total, 16);
        CLCUDA_LAUNCH(sum, queue, ONE, inner, inner, total);
        EXPECT_INTS(total, 16);
        clcuda_buffer_release(views[round / 2 % 2]);
        clcuda_buffer_release(views[1 - round / 2 % 2]);
    }
}
END_TEST

START_TEST(stored_arguments_are_copied_and_kept_alive) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("aggregates");
    const clcuda_range one = ONE;
    clcuda_buffer *out = zeros(16);
    settings s = {1, 2, 3};
    clcuda_kernel_set_arg(kernel, 0, CLCUDA_ARG(out));
    clcuda_buffer_release(out);
    clcuda_kernel_set_arg(kernel, 1, clcuda_arg_bytes(&s, sizeof s));
    s.count = 5;
    clcuda_kernel_set_arg(kernel, 1, clcuda_arg_bytes(&s, sizeof s));
    s.count = 6;
    EXPECT_FAILURE(clcuda_kernel_enqueue(kernel, queue, &one, NULL), INVALID_ARGUMENT,
                   "parameter 2", "unset");
    EXPECT_FAILURE(clcuda_kernel_set_arg(kernel, 3, CLCUDA_ARG(1)), INVALID_ARGUMENT,
                   "no parameter 3");
    EXPECT_FAILURE(clcuda_kernel_set_arg(kernel, 0, CLCUDA_ARG(1)), INVALID_ARGUMENT, "buffer");
    clcuda_kernel_set_arg(kernel, 2, clcuda_arg_bytes((float[]){4, 0, 0, 0}, 16));
    clcuda_kernel_enqueue(kernel, queue, &one, NULL);
    EXPECT_INTS(out, 5, 2, 3, 4);
}
END_TEST

START_TEST(a_kernel_reports_and_uses_its_own_local_memory) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("reverse_16");
    ck_assert_uint_ge(clcuda_kernel_local_memory(kernel), 64);
    CLCUDA_AUTO(buffer)
    data = clcuda_buffer_create_from_host(context, 64, 0, (int[16]){[14] = 2, [15] = 1});
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(16, 16), data);
    EXPECT_INTS(data, 1, 2, 0);
}
END_TEST

static clcuda_status reverse_in_local_memory(clcuda_kernel *kernel, bool cxx, clcuda_buffer *data,
                                             size_t bytes) {
    clcuda_range range = clcuda_range_1d(32, 32);
    const int count = (int)(bytes / sizeof(int));
    if (!cxx)
        return CLCUDA_LAUNCH(kernel, queue, range, data, clcuda_arg_local(1),
                             clcuda_arg_local(bytes), count);
    range.shared_bytes = bytes;
    return CLCUDA_LAUNCH(kernel, queue, range, data, count);
}

/* On GPUs that opt in, this is far above 48 KiB. */
START_TEST(local_memory_works_up_to_the_devices_limit) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(
        clcuda_program_create(context, _i ? kernel_native_cu : kernel_opencl_only_cl), "reverse");
    const size_t bytes = info->local_memory - 256;
    CLCUDA_AUTO(buffer) data = zeros(bytes);
    clcuda_buffer_write(data, queue, bytes - 8, 8, (int[]){8, 9});
    EXPECT_FAILURE(reverse_in_local_memory(kernel, _i, data, info->local_memory + 4), INVALID_RANGE,
                   "local memory", "limit");
    EXPECT_FAILURE(reverse_in_local_memory(kernel, _i, data, SIZE_MAX), INVALID_RANGE,
                   "local memory");
    reverse_in_local_memory(kernel, _i, data, bytes);
    EXPECT_INTS(data, 9, 8, 0);
}
END_TEST

/* NVIDIA's OpenCL counts a few bytes more than a kernel declares, and has just 48 KiB. */
START_TEST(a_kernel_may_declare_exactly_48_kib) {
    static const char *const types[] = {"-DT=int", "-DT=int4"};
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context,
                                    "#define N (49152 / sizeof(T))\n"
                                    "kernel void answer(global int *out) { local T all[N];"
                                    "for (int i = 0; i < N; i++) all[i] = (T)(i * (int)sizeof(T));"
                                    "barrier(CLK_LOCAL_MEM_FENCE); T last = all[N - 1 - *out];"
                                    "*out = *(int *)&last + sizeof(T); }");
    ck_assert_int_eq(answer_of(built(program, OPTIONS(types[_i]))), 49152);
}
END_TEST

START_TEST(a_required_group_size_is_the_default_and_the_only_one) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_opencl_only_cl), "fixed");
    CLCUDA_AUTO(buffer) out = zeros(4);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, clcuda_range_2d(16, 2, 16, 1), out), INVALID_RANGE,
                   "reqd_work_group_size(8, 2, 1)");
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_2d(16, 4, 0, 0), out);
    EXPECT_INTS(out, 82);
}
END_TEST

START_TEST(a_global_offset_moves_the_ids) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_opencl_only_cl), "where");
    CLCUDA_AUTO(buffer) out = zeros(8);
    clcuda_range range = clcuda_range_2d(2, 1, 1, 1);
    range.offset[0] = 7;
    range.offset[1] = 3;
    CLCUDA_LAUNCH(kernel, queue, range, out);
    EXPECT_INTS(out, 732, 832);
    range.shared_bytes = 4;
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, range, out), UNSUPPORTED, "clcuda_arg_local");
}
END_TEST

void add_launch_tests(Suite *suite) {
    TCase *tests = add_case(suite, "launch");
    tcase_add_test(tests, saxpy_gives_the_readmes_numbers);
    tcase_add_test(tests, every_work_item_runs_exactly_once);
    tcase_add_test(tests, a_local_size_of_zero_gets_the_suggested_one);
    tcase_add_test(tests, an_empty_range_does_nothing_and_gives_an_event);
    tcase_add_test(tests, a_bad_range_is_refused);
    tcase_add_loop_test(tests, a_range_means_the_same_with_an_event_and_without, 0, 2);
    tcase_add_test(tests, scalars_of_every_width_arrive);
    tcase_add_test(tests, structs_and_vectors_go_by_value);
    tcase_add_test(tests, wrong_arguments_name_the_kernel_the_parameter_and_both_types);
    tcase_add_test(tests, a_null_pointer_must_be_meant);
    tcase_add_test(tests, a_kernel_takes_an_aligned_view);
    tcase_add_test(tests, views_may_overlap_and_be_the_first_to_use_their_memory);
    tcase_add_test(tests, stored_arguments_are_copied_and_kept_alive);
    tcase_add_test(tests, a_required_group_size_is_the_default_and_the_only_one);
    tcase_add_test(tests, a_global_offset_moves_the_ids);
    tests = add_case(suite, "local memory");
    tcase_add_test(tests, a_kernel_reports_and_uses_its_own_local_memory);
    tcase_add_loop_test(tests, local_memory_works_up_to_the_devices_limit, 0, 2);
    if (info->local_memory >= 49152)
        tcase_add_loop_test(tests, a_kernel_may_declare_exactly_48_kib, 0, 2);
}
