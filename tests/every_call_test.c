/* Mistakes that can be made with any function, made with all of them. */
#include "primitives/every.h"

#include <clcuda/interop.h>
#include <clcuda/tuner.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif
#include <unistd.h>

typedef struct {
    clcuda_platform *platform;
    clcuda_device *device;
    clcuda_context *context;
    clcuda_queue *queue;
    clcuda_event *event;
    clcuda_buffer *buffer;
    clcuda_host_buffer *pinned;
    clcuda_image *image;
    clcuda_program *program;
    clcuda_kernel *kernel;
    clcuda_graph *graph;
    operands operands;
} handles;

/* A forked child cannot use Check, so the first call that does not fail as it should is kept. */
static clcuda_status wanted;
static char complaint[400];

static void judge(const char *call) {
    const clcuda_error *error = clcuda_last_error();
    const bool is_named =
        error && (strstr(call, error->call) == call || strstr(call, "call_") == call);
    if (!*complaint && !(is_named && error->status == wanted && *error->message))
        snprintf(complaint, sizeof complaint, "%.100s gave %.200s", call,
                 error ? error->message : "no error");
    clcuda_clear_error();
}

#define FAILS(call) ((void)(call), judge(#call))

static char host[64];
static const clcuda_rect rect = {.width = 4, .height = 2};

/* The queue is each call's first handle, and `q` stands in for it. */
static void use_with_queue(const handles *h, clcuda_queue *q) {
    clcuda_buffer *b = h->buffer;
    const clcuda_range one = clcuda_range_1d(1, 1);
    const clcuda_arg args[] = {CLCUDA_ARG(b), CLCUDA_ARG(1)};
    const clcuda_fold fold = {.in = clcuda_element_of(CLCUDA_UINT32)};
    const clcuda_snippet snippet = {fold.in, .expression = "1"};
    const operands *o = &h->operands;
    FAILS(clcuda_queue_wait(q, h->event));
    FAILS(clcuda_queue_wait_all(q, &h->event, 1));
    FAILS(clcuda_buffer_write(b, q, 0, 4, host));
    FAILS(clcuda_buffer_write_async(b, q, 0, 4, host, NULL));
    FAILS(clcuda_buffer_read(b, q, 0, 4, host));
    FAILS(clcuda_buffer_read_async(b, q, 0, 4, host, NULL));
    FAILS(clcuda_buffer_copy(b, q, 0, 4, b, 4));
    FAILS(clcuda_buffer_copy_async(b, q, 0, 4, b, 4, NULL));
    FAILS(clcuda_buffer_fill(b, q, 0, 4, host, 1));
    FAILS(clcuda_buffer_fill_async(b, q, 0, 4, host, 1, NULL));
    FAILS(clcuda_buffer_copy_across(b, q, 0, 4, b, q, 4, NULL));
    FAILS(clcuda_buffer_map(b, q, 0, 4, CLCUDA_MAP_READ));
    FAILS(clcuda_buffer_unmap(b, q, host, NULL));
    FAILS(clcuda_buffer_write_2d(b, q, &rect, host));
    FAILS(clcuda_buffer_write_2d_async(b, q, &rect, host, NULL));
    FAILS(clcuda_buffer_read_2d(b, q, &rect, host));
    FAILS(clcuda_buffer_read_2d_async(b, q, &rect, host, NULL));
    FAILS(clcuda_buffer_copy_2d(b, q, &rect, o->out));
    FAILS(clcuda_buffer_copy_2d_async(b, q, &rect, o->out, NULL));
    FAILS(clcuda_image_write(h->image, q, NULL, host));
    FAILS(clcuda_image_write_async(h->image, q, NULL, host, NULL));
    FAILS(clcuda_image_read(h->image, q, NULL, host));
    FAILS(clcuda_image_read_async(h->image, q, NULL, host, NULL));
    FAILS(clcuda_image_copy(h->image, q, NULL, h->image, NULL));
    FAILS(clcuda_image_copy_async(h->image, q, NULL, h->image, NULL, NULL));
    FAILS(clcuda_image_copy_to_buffer(h->image, q, NULL, b, 0));
    FAILS(clcuda_image_copy_to_buffer_async(h->image, q, NULL, b, 0, NULL));
    FAILS(clcuda_image_copy_from_buffer(h->image, q, NULL, b, 0));
    FAILS(clcuda_image_copy_from_buffer_async(h->image, q, NULL, b, 0, NULL));
    FAILS(clcuda_image_fill(h->image, q, NULL, host, 4));
    FAILS(clcuda_image_fill_async(h->image, q, NULL, host, 4, NULL));
    FAILS(clcuda_kernel_launch(h->kernel, q, &one, args, COUNT(args), NULL));
    FAILS(clcuda_kernel_enqueue(h->kernel, q, &one, NULL));
    FAILS(clcuda_graph_launch(h->graph, q, NULL));
    FAILS(clcuda_buffer_begin_use(b, q, NULL));
    FAILS(clcuda_buffer_end_use(b, q, NULL));
    for (int which = 0; which < PRIMITIVE_COUNT; which++)
        FAILS(call_primitive(which, q, o, NULL));
    FAILS(clcuda_reduce_with(q, b, o->out, 1, &fold, NULL));
    FAILS(clcuda_dot_with(q, b, b, o->out, 1, &fold, NULL));
    FAILS(clcuda_reduce_segments_with(q, b, o->out, 1, &o->segments, &fold, NULL));
    FAILS(clcuda_reduce_by_key_with(q, b, b, o->second_out, o->out, o->out_count, 1, &snippet,
                                    &fold, NULL));
    FAILS(clcuda_scan_inclusive(q, b, b, 1, CLCUDA_INT32, CLCUDA_SUM, NULL));
    FAILS(clcuda_scan_inclusive_with(q, b, b, 1, &fold, NULL));
    FAILS(clcuda_scan_exclusive_with(q, b, b, 1, &fold, NULL));
    FAILS(clcuda_sort_with(q, b, NULL, 1, &(clcuda_order){.key = snippet}, NULL));
    FAILS(clcuda_select_if(q, b, o->out, o->out_count, 1, CLCUDA_INT32, "1", NULL));
    FAILS(clcuda_select_with(q, b, o->out, o->out_count, 1, &snippet, NULL));
    FAILS(clcuda_partition_flagged(q, b, b, o->out, o->out_count, 1, 4, NULL));
    FAILS(clcuda_partition_with(q, b, o->out, o->out_count, 1, &snippet, NULL));
    FAILS(clcuda_unique_with(q, b, o->out, o->out_count, 1, &snippet, NULL));
    FAILS(clcuda_run_length_encode_with(q, b, o->out, o->second_out, o->out_count, 1, &snippet,
                                        NULL));
    FAILS(clcuda_adjacent_difference_with(q, b, o->out, 1, &snippet, NULL));
    FAILS(clcuda_histogram_with(q, b, o->out, 1, 1, &snippet, NULL));
}

static void ask_of_each(const handles *h) {
    FAILS(clcuda_platform_name(h->platform));
    FAILS(clcuda_platform_vendor(h->platform));
    FAILS(clcuda_platform_version(h->platform));
    FAILS(clcuda_platform_backend(h->platform));
    FAILS(clcuda_platform_device_count(h->platform));
    FAILS(clcuda_device_platform(h->device));
    FAILS(clcuda_device_get_info(h->device));
    FAILS(clcuda_device_name(h->device));
    FAILS(clcuda_device_has_extension(h->device, "x"));
    FAILS(clcuda_device_has_feature(h->device, CLCUDA_FEATURE_FP64));
    FAILS(clcuda_device_local_size_valid(h->device, (size_t[]){1}, 1));
    FAILS(clcuda_device_local_memory_valid(h->device, 1));
    FAILS(clcuda_context_device(h->context));
    FAILS(clcuda_context_pool_stats(h->context));
    FAILS(clcuda_queue_context(h->queue));
    FAILS(clcuda_queue_device(h->queue));
    FAILS(clcuda_buffer_context(h->buffer));
    FAILS(clcuda_buffer_size(h->buffer));
    FAILS(clcuda_buffer_flags(h->buffer));
    FAILS(clcuda_buffer_root(h->buffer, NULL));
    FAILS(clcuda_buffer_address(h->buffer));
    FAILS(clcuda_context_memory(h->context, NULL, NULL));
    FAILS(clcuda_host_buffer_data(h->pinned));
    FAILS(clcuda_host_buffer_size(h->pinned));
    FAILS(clcuda_image_get_info(h->image));
    FAILS(clcuda_image_uses_texture_units(h->image));
    FAILS(clcuda_program_context(h->program));
    FAILS(clcuda_program_build_log(h->program));
    FAILS(clcuda_program_compiled_source(h->program));
    FAILS(clcuda_program_binary(h->program, NULL));
    FAILS(clcuda_program_stripped_binary(h->program, NULL));
    FAILS(clcuda_program_native_code(h->program, NULL));
    FAILS(clcuda_program_kernel_count(h->program));
    FAILS(clcuda_program_tune(h->program, h->queue, &(clcuda_tuning){0}, NULL));
    FAILS(clcuda_program_kernel_signature(h->program, 0));
    FAILS(clcuda_graph_launch_count(h->graph));
    FAILS(clcuda_graph_kernel(h->graph, 0));
    FAILS(clcuda_graph_set_arg(h->graph, 0, 0, CLCUDA_ARG(1)));
    FAILS(clcuda_kernel_program(h->kernel));
    FAILS(clcuda_kernel_name(h->kernel));
    FAILS(clcuda_kernel_get_info(h->kernel));
    FAILS(clcuda_kernel_resident_groups(h->kernel, 1, 0));
    FAILS(clcuda_program_kernel_info(h->program, 0));
    FAILS(clcuda_program_open_symbol(h->program, "x"));
    FAILS(clcuda_program_create_from_native(h->context, host, 4));
    FAILS(clcuda_kernel_signature(h->kernel));
    FAILS(clcuda_kernel_declaration(h->kernel));
    FAILS(clcuda_program_variable_bytes(h->program));
    FAILS(clcuda_kernel_local_memory(h->kernel));
    FAILS(clcuda_kernel_max_group_size(h->kernel));
    FAILS(clcuda_kernel_suggested_group_size(h->kernel));
}

static void share_each(const handles *h) {
    FAILS(clcuda_platform_native(h->platform));
    FAILS(clcuda_device_native(h->device));
    FAILS(clcuda_context_native(h->context));
    FAILS(clcuda_queue_native(h->queue));
    FAILS(clcuda_event_native(h->event));
    FAILS(clcuda_image_native(h->image));
    FAILS(clcuda_program_native(h->program));
    FAILS(clcuda_kernel_native(h->kernel));
    FAILS(clcuda_graph_native(h->graph));
    FAILS(clcuda_host_buffer_native(h->pinned));
    FAILS(clcuda_buffer_native(h->buffer, NULL));
    FAILS(clcuda_context_wrap(h->device, host, 0));
    FAILS(clcuda_queue_wrap(h->context, host, 0));
    FAILS(clcuda_event_wrap(h->context, host, 0));
    FAILS(clcuda_buffer_wrap(h->context, host, 4, 0));
    FAILS(clcuda_buffer_import_dlpack(h->context, NULL, 0));
    FAILS(clcuda_buffer_import_dlpack_versioned(h->context, NULL, 0));
    FAILS(clcuda_buffer_export_dlpack_versioned(h->buffer, CLCUDA_INT32, NULL, 0));
    FAILS(clcuda_host_buffer_export_dlpack_versioned(h->pinned, CLCUDA_INT32, NULL, 0));
    FAILS(clcuda_buffer_import_vulkan(h->context, 0, 4, 0));
    FAILS(clcuda_semaphore_import_vulkan(h->context, 0, 0));
    FAILS(clcuda_semaphore_wait(NULL, h->queue, 0, NULL));
    FAILS(clcuda_semaphore_signal(NULL, h->queue, 0, NULL));
    FAILS(clcuda_buffer_export_dlpack(h->buffer, CLCUDA_INT32, NULL, 0));
}

static void use_each(const handles *h) {
    int is_complete = 0;
    double ms = 0;
    FAILS(clcuda_platform_open_device(h->platform, 0));
    FAILS(clcuda_context_create(h->device));
    FAILS(clcuda_primitives_tune(h->device, NULL));
    FAILS(clcuda_primitives_recall_shapes(h->device, (char[CLCUDA_SHAPES_BYTES]){0}));
    FAILS(clcuda_primitives_remember_shapes(h->device, NULL));
    FAILS(clcuda_context_set_pool_limit(h->context, 0));
    FAILS(clcuda_context_trim_pool(h->context));
    FAILS(clcuda_queue_create(h->context, 0));
    FAILS(clcuda_queue_marker(h->queue, NULL));
    FAILS(clcuda_queue_call(h->queue, free, NULL, NULL));
    FAILS(clcuda_queue_wait_across(h->queue, h->event));
    FAILS(clcuda_event_create(h->context));
    FAILS(clcuda_event_signal(h->event));
    FAILS(clcuda_event_cancel(h->event));
    FAILS(clcuda_queue_flush(h->queue));
    FAILS(clcuda_queue_finish(h->queue));
    FAILS(clcuda_queue_begin_recording(h->queue));
    FAILS(clcuda_queue_end_recording(h->queue));
    FAILS(clcuda_event_wait(h->event));
    FAILS(clcuda_event_poll(h->event, &is_complete));
    FAILS(clcuda_event_elapsed_ms(h->event, &ms));
    FAILS(clcuda_event_between_ms(h->event, h->event, &ms));
    FAILS(clcuda_buffer_create(h->context, 4, 0));
    FAILS(clcuda_buffer_create_from_host(h->context, 4, 0, host));
    FAILS(clcuda_buffer_create_view(h->buffer, 0, 0));
    FAILS(clcuda_buffer_create_shared(h->context, 4, 0));
    FAILS(clcuda_host_buffer_wrap(h->context, host, 4));
    FAILS(clcuda_host_buffer_create(h->context, 4));
    FAILS(clcuda_image_create_2d(h->context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 1, 0));
    FAILS(
        clcuda_image_create_3d(h->context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 1, 2, 0));
    FAILS(clcuda_image_create_on_buffer(h->buffer, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1));
    FAILS(clcuda_image_create_1d(h->context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 0));
    FAILS(clcuda_image_create_1d_array(h->context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 1,
                                       0));
    FAILS(clcuda_image_create_2d_array(h->context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 1,
                                       1, 0));
    FAILS(clcuda_program_create(h->context, ""));
    FAILS(clcuda_program_create_from_file(h->context, "a.cl"));
    FAILS(clcuda_program_create_from_binary(h->context, host, 4));
    FAILS(clcuda_program_set_language(h->program, CLCUDA_LANGUAGE_DETECT));
    FAILS(clcuda_program_add_header(h->program, "a.h", ""));
    FAILS(clcuda_program_add_unit(h->program, "a.cl", ""));
    FAILS(clcuda_program_add_unit_from_file(h->program, "a.cl"));
    FAILS(clcuda_program_make_unit(h->program, NULL));
    FAILS(clcuda_program_add_instance(h->program, "k<1>"));
    FAILS(clcuda_program_build(h->program, NULL));
    FAILS(clcuda_kernel_create(h->program, "add"));
    FAILS(clcuda_kernel_set_arg(h->kernel, 1, CLCUDA_ARG(1)));
    ask_of_each(h);
    share_each(h);
    use_with_queue(h, h->queue);
}

static handles live;

static void make_handles(void) {
    live = (handles){clcuda_device_platform(device),
                     device,
                     context,
                     queue,
                     .buffer = zeros(64),
                     .pinned = clcuda_host_buffer_create(context, 4),
                     .kernel = basic_kernel("add"),
                     .operands = make_operands(4)};
    live.image =
        clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 2, 2, 0);
    live.program = clcuda_kernel_program(live.kernel);
    clcuda_queue_begin_recording(queue);
    live.graph = clcuda_queue_end_recording(queue);
    EXPECT_OK(clcuda_queue_marker(queue, &live.event));
    *complaint = '\0';
}

static void release_handles(void) {
    clcuda_event_release(live.event);
    clcuda_buffer_release(live.buffer);
    clcuda_host_buffer_release(live.pinned);
    clcuda_image_release(live.image);
    clcuda_kernel_release(live.kernel);
    clcuda_graph_release(live.graph);
    release_operands(&live.operands);
}

START_TEST(a_null_handle_fails_cleanly) {
    wanted = CLCUDA_ERROR_INVALID_HANDLE;
    use_each(&(handles){0});
    use_with_queue(&(handles){0}, queue);
    use_with_queue(&live, NULL);
    ck_assert_str_eq(complaint, "");
}
END_TEST

START_TEST(another_contexts_queue_is_refused) {
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(queue) foreign = clcuda_queue_create(other, 0);
    wanted = CLCUDA_ERROR_WRONG_CONTEXT;
    use_with_queue(&live, foreign);
    ck_assert_str_eq(complaint, "");
    EXPECT_INTS(live.buffer, 0, 0);
}
END_TEST

START_TEST(a_null_pointer_is_refused) {
    clcuda_buffer *b = live.buffer;
    clcuda_buffer *out = live.operands.out;
    const clcuda_range one = clcuda_range_1d(1, 1);
    CLCUDA_AUTO(program) unbuilt = clcuda_program_create(context, "");
    wanted = CLCUDA_ERROR_INVALID_VALUE;
    FAILS(clcuda_device_open_target(NULL));
    FAILS(clcuda_device_has_extension(device, NULL));
    FAILS(clcuda_device_local_size_valid(device, NULL, 1));
    FAILS(clcuda_queue_wait_all(queue, NULL, 1));
    FAILS(clcuda_queue_call(queue, NULL, NULL, NULL));
    FAILS(clcuda_event_poll(live.event, NULL));
    FAILS(clcuda_event_elapsed_ms(live.event, NULL));
    FAILS(clcuda_buffer_create_from_host(context, 4, 0, NULL));
    FAILS(clcuda_buffer_write(b, queue, 0, 4, NULL));
    FAILS(clcuda_buffer_read_async(b, queue, 0, 4, NULL, NULL));
    FAILS(clcuda_buffer_fill(b, queue, 0, 4, NULL, 1));
    FAILS(clcuda_buffer_unmap(b, queue, NULL, NULL));
    FAILS(clcuda_buffer_write_2d(b, queue, NULL, host));
    FAILS(clcuda_buffer_read_2d(b, queue, &rect, NULL));
    FAILS(clcuda_image_write(live.image, queue, NULL, NULL));
    FAILS(clcuda_program_create(context, NULL));
    FAILS(clcuda_program_create_from_file(context, NULL));
    FAILS(clcuda_program_create_from_binary(context, NULL, 4));
    FAILS(clcuda_program_create_from_native(context, NULL, 4));
    FAILS(clcuda_program_open_symbol(live.program, NULL));
    FAILS(clcuda_program_add_header(unbuilt, NULL, ""));
    FAILS(clcuda_program_add_header(unbuilt, "a.h", NULL));
    FAILS(clcuda_program_add_unit(unbuilt, NULL, ""));
    FAILS(clcuda_program_add_unit(unbuilt, "a.cl", NULL));
    FAILS(clcuda_program_add_unit_from_file(unbuilt, NULL));
    FAILS(clcuda_program_add_instance(unbuilt, NULL));
    FAILS(clcuda_cache_get_info(NULL));
    FAILS(clcuda_kernel_create(live.program, NULL));
    FAILS(clcuda_kernel_launch(live.kernel, queue, &one, NULL, 2, NULL));
    FAILS(clcuda_kernel_enqueue(live.kernel, queue, NULL, NULL));
    FAILS(clcuda_dot_with(queue, b, b, out, 1, NULL, NULL));
    FAILS(clcuda_reduce_segments(queue, b, out, 1, NULL, CLCUDA_INT32, CLCUDA_SUM, NULL));
    FAILS(clcuda_sort_segments(queue, b, NULL, 1, NULL, CLCUDA_INT32, 0, 0, NULL));
    FAILS(clcuda_sort_with(queue, b, NULL, 1, NULL, NULL));
    FAILS(clcuda_merge_sort(queue, b, NULL, 1, NULL, 0, 0, NULL));
    FAILS(clcuda_unique_with(queue, b, out, out, 1, NULL, NULL));
    FAILS(clcuda_run_length_encode_with(queue, b, out, out, out, 1, NULL, NULL));
    FAILS(clcuda_adjacent_difference_with(queue, b, out, 1, NULL, NULL));
    FAILS(clcuda_histogram_with(queue, b, out, 1, 1, NULL, NULL));
    ck_assert_str_eq(complaint, "");
}
END_TEST

#ifndef _WIN32
START_TEST(a_forked_child_gets_errors_and_no_hang) {
    const pid_t child = fork();
    if (child == 0) {
        clcuda_cache_info cache;
        alarm(60);
        wanted = CLCUDA_ERROR_FORKED;
        use_each(&live);
        FAILS(clcuda_device_open(NULL));
        FAILS(clcuda_device_open_target("cuda:sm_90"));
        FAILS(clcuda_device_wrap(info->backend, 0));
        FAILS(clcuda_platform_open(0));
        FAILS(clcuda_cache_get_info(&cache));
        FAILS(clcuda_cache_clear());
        release_handles();
        clcuda_queue_release(queue);
        clcuda_context_release(context);
        _exit(write(STDOUT_FILENO, complaint, strlen(complaint)) != 0 ||
              clcuda_device_available(NULL) ||
              !strstr(clcuda_backend_absence(info->backend), "forked"));
    }
    int status = 1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    EXPECT_INTS(live.buffer, 0);
}
END_TEST
#endif

void add_every_call_tests(Suite *suite) {
    TCase *tests = add_case(suite, "every call");
    tcase_add_checked_fixture(tests, make_handles, release_handles);
    tcase_add_test(tests, a_null_handle_fails_cleanly);
    tcase_add_test(tests, another_contexts_queue_is_refused);
    tcase_add_test(tests, a_null_pointer_is_refused);
#ifndef _WIN32
    tcase_add_test(tests, a_forked_child_gets_errors_and_no_hang);
#endif
}
