#include "workload.h"

#include "interop/tensor.h"

#include <clcuda/interop.h>
#include <clcuda/tuner.h>
#include <unistd.h>

static clcuda_kernel *mix_in_of(clcuda_program *program, const char *option) {
    clcuda_program_build(program, OPTIONS(option));
    clcuda_kernel *kernel = clcuda_kernel_create(program, "mix_in");
    clcuda_program_release(program);
    return kernel;
}

fixture open_fixture(clcuda_device *on) {
    fixture f = {.context = clcuda_context_create(on)};
    f.queue = clcuda_queue_create(f.context, 0);
    f.mix_in = mix_in_of(clcuda_program_create(f.context, kernel_mix_cl), NULL);
    f.ones = clcuda_buffer_create(f.context, FIXTURE_BYTES, 0);
    clcuda_buffer_fill(f.ones, f.queue, 0, FIXTURE_BYTES, "\1", 1);
    return f;
}

void close_fixture(const fixture *f) {
    clcuda_context_release(f->context);
    clcuda_queue_release(f->queue);
    clcuda_kernel_release(f->mix_in);
    clcuda_buffer_release(f->ones);
}

static bool starts_with(const fixture *f, clcuda_buffer *buffer, const char *wanted) {
    char got[32] = {0};
    clcuda_buffer_read(buffer, f->queue, 0, strlen(wanted), got);
    return strcmp(got, wanted) == 0;
}

/* The stand-ins for CUDA and HIP run no other kernel than mix_in. */
static bool runs_every_kernel(const fixture *f) {
    return clcuda_device_get_info(clcuda_context_device(f->context))->backend ==
           CLCUDA_BACKEND_OPENCL;
}

static bool mixes(const fixture *f, clcuda_kernel *kernel) {
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 4, 0, "\1\2\3\4");
    CLCUDA_LAUNCH(kernel, f->queue, clcuda_range_1d(32, 32), out, f->ones, 4, 'a' - 4);
    return starts_with(f, out, "adgj");
}

static bool open_again(const fixture *f) {
    const fixture again = open_fixture(clcuda_context_device(f->context));
    const bool is_right = mixes(&again, again.mix_in);
    close_fixture(&again);
    return is_right;
}

static bool compile(const fixture *f) {
    char path[512];
    snprintf(path, sizeof path, "%s/main.cl", scratch_folder());
    FILE *file = fopen(path, "w");
    if (!file ||
        (fputs("#include \"mix.h\"\n#if N != 3\n#error\n#endif\n", file) < 0) + fclose(file))
        abort();
    setenv("CLCUDA_CACHE", "off", 1);
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(f->context, path);
    clcuda_program_add_header(program, "mix.h", kernel_mix_cl);
    if (!clcuda_last_error())
        clcuda_program_build(program, OPTIONS("-DN=3", "-Isome folder"));
    unsetenv("CLCUDA_CACHE");
    const clcuda_signature *signature = clcuda_program_kernel_signature(program, 0);
    return signature && strcmp(signature->parameters[2].type, "uint") == 0;
}

static bool save_and_restore(const fixture *f) {
    size_t bytes = 0;
    const void *binary = clcuda_program_binary(clcuda_kernel_program(f->mix_in), &bytes);
    CLCUDA_AUTO(kernel)
    kernel = mix_in_of(clcuda_program_create_from_binary(f->context, binary, bytes), NULL);
    return mixes(f, kernel);
}

static bool load_native_code(const fixture *f) {
    size_t bytes = 0;
    const void *code = clcuda_program_native_code(clcuda_kernel_program(f->mix_in), &bytes);
    CLCUDA_AUTO(kernel)
    kernel = mix_in_of(clcuda_program_create_from_native(f->context, code, bytes), NULL);
    return mixes(f, kernel);
}

static bool cooperate(const fixture *f) {
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 2, 0, "\1\2");
    clcuda_range range = clcuda_range_1d(32, 32);
    if (clcuda_device_has_feature(clcuda_context_device(f->context),
                                  CLCUDA_FEATURE_COOPERATIVE_LAUNCH))
        range = clcuda_cooperative(range);
    CLCUDA_LAUNCH(f->mix_in, f->queue, range, out, f->ones, 2, 'a' - 4);
    return starts_with(f, out, "ad") && clcuda_kernel_get_info(f->mix_in)->max_group_size &&
           clcuda_kernel_resident_groups(f->mix_in, 32, 0);
}

static bool use_a_symbol(const fixture *f) {
    if (!clcuda_device_has_feature(clcuda_context_device(f->context), CLCUDA_FEATURE_SYMBOLS))
        return true;
    CLCUDA_AUTO(program)
    program = clcuda_program_create(f->context, "__device__ int x; __global__ void k() { x++; }");
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(buffer) x = clcuda_program_open_symbol(program, "x");
    clcuda_buffer_fill_async(x, f->queue, 0, 4, "x", 1, NULL);
    return starts_with(f, x, "xxxx");
}

static bool compile_cxx(const fixture *f) {
    if (runs_every_kernel(f))
        return true;
    setenv("CLCUDA_CACHE", "off", 1);
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        f->context, "template <class T> __global__ void set(T *p, T x) { *p = x; }");
    clcuda_program_add_instance(program, "set<short>");
    clcuda_program_build(program, NULL);
    unsetenv("CLCUDA_CACHE");
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "set<short>");
    return kernel && clcuda_kernel_signature(kernel)->parameters[1].bytes == 2;
}

static bool transfer(const fixture *f) {
    CLCUDA_AUTO(buffer)
    buffer = clcuda_buffer_create_from_host(f->context, 16, 0, "abcdefghijklmnop");
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(buffer, 0, 12);
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(f->context, 4);
    char *data = clcuda_host_buffer_data(pinned);
    if (data)
        memset(data, 'P', 4);
    clcuda_buffer_fill_async(view, f->queue, 1, 8, "01234567", 8, NULL);
    clcuda_buffer_write_async(view, f->queue, 0, 2, data, NULL);
    clcuda_buffer_copy_async(view, f->queue, 2, 2, buffer, 14, NULL);
    clcuda_buffer_write_2d(buffer, f->queue, &(clcuda_rect){1, 2, .to_offset = 9, .to_pitch = 2},
                           "XY");
    clcuda_context_trim_pool(f->context);
    return starts_with(f, buffer, "PP1234567XkYmn12");
}

static bool transfer_much(const fixture *f) {
    enum { BYTES = 3 << 20 };
    static char sent[BYTES], back[BYTES];
    memset(sent, sent[0] + 1, BYTES);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(f->context, BYTES, 0);
    clcuda_buffer_write(buffer, f->queue, 0, BYTES, sent);
    CLCUDA_AUTO(event) done = NULL;
    clcuda_buffer_read_async(buffer, f->queue, 0, BYTES, back, &done);
    clcuda_queue_finish(f->queue);
    return memcmp(sent, back, BYTES) == 0;
}

static void set_by_mapping(const fixture *f, clcuda_buffer *buffer, char value) {
    char *data = clcuda_buffer_map(buffer, f->queue, 1, 1, CLCUDA_MAP_WRITE);
    if (data)
        *data = value;
    CLCUDA_AUTO(event) done = NULL;
    clcuda_buffer_unmap(buffer, f->queue, data, &done);
}

static bool share_memory(const fixture *f) {
    static char host[] = "\1\1";
    uint64_t free_bytes = 0;
    clcuda_context_memory(f->context, &free_bytes, NULL);
    CLCUDA_AUTO(host_buffer) locked = clcuda_host_buffer_wrap(f->context, host, 2);
    CLCUDA_AUTO(buffer) shared = clcuda_buffer_create_shared(f->context, 2, 0);
    CLCUDA_AUTO(buffer) plain = clcuda_buffer_create_from_host(f->context, 2, 0, host);
    clcuda_buffer_write(shared, f->queue, 0, 2, host);
    set_by_mapping(f, shared, 2);
    set_by_mapping(f, plain, 3);
    CLCUDA_LAUNCH(f->mix_in, f->queue, clcuda_range_1d(32, 32), shared, plain, 2, 'a' - 4);
    const bool has_address = clcuda_device_has_feature(clcuda_context_device(f->context),
                                                       CLCUDA_FEATURE_SHARED_ADDRESSES);
    return starts_with(f, shared, "af") && free_bytes &&
           (!has_address || clcuda_buffer_address(shared));
}

static bool use_events(const fixture *f) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(f->context, 0);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(clcuda_kernel_program(f->mix_in), "mix_in");
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 2, 0, "\1\2");
    CLCUDA_AUTO(event) done = NULL;
    CLCUDA_AUTO(event) marker = NULL;
    const clcuda_arg args[] = {CLCUDA_ARG(out), CLCUDA_ARG(f->ones), CLCUDA_ARG(2),
                               clcuda_arg_bytes(&(int){'a' - 4}, sizeof(int))};
    for (size_t i = 0; i < COUNT(args); i++)
        clcuda_kernel_set_arg(kernel, i, args[i]);
    const clcuda_range range = clcuda_range_1d(32, 32);
    if (!clcuda_last_error())
        clcuda_kernel_enqueue(kernel, other, &range, &done);
    clcuda_queue_wait(f->queue, done);
    clcuda_queue_marker(f->queue, &marker);
    clcuda_queue_flush(f->queue);
    int is_complete = 0;
    double ms = -1;
    clcuda_event_between_ms(done, marker, &ms);
    clcuda_event_poll(done, &is_complete);
    return starts_with(f, out, "ad") && is_complete && ms >= 0;
}

static bool use_images(const fixture *f) {
    CLCUDA_AUTO(image)
    image =
        clcuda_image_create_3d(f->context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 1, 2, 2, 0);
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        f->context, "kernel void look(read_only image3d_t i, sampler_t s, global uint *out) {"
                    "    *out = read_imageui(i, s, (int4)0).x;"
                    "}");
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) look = clcuda_kernel_create(program, "look");
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(f->context, 4, 0);
    char got[9] = {0};
    clcuda_image_write(image, f->queue, NULL, "abcdefghijklmnop");
    CLCUDA_LAUNCH(look, f->queue, clcuda_range_1d(1, 1), image, clcuda_arg_sampler(0), out);
    clcuda_image_read(image, f->queue, &(clcuda_box){{0, 1, 0}, .size = {1, 1, 2}}, got);
    return strcmp(got, "efghmnop") == 0 && (starts_with(f, out, "a") || !runs_every_kernel(f));
}

static bool copy_images(const fixture *f) {
    const clcuda_channel_type type = CLCUDA_CHANNEL_UINT8;
    CLCUDA_AUTO(image) row = clcuda_image_create_1d(f->context, CLCUDA_CHANNELS_RGBA, type, 2, 0);
    CLCUDA_AUTO(image)
    layers = clcuda_image_create_2d_array(f->context, CLCUDA_CHANNELS_RGBA, type, 2, 1, 2, 0);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 16, 0, "abcdefghijklmnop");
    clcuda_image_copy_from_buffer_async(row, f->queue, NULL, out, 1, NULL);
    if (clcuda_last_error() || clcuda_queue_begin_recording(f->queue))
        return false;
    clcuda_image_fill_async(layers, f->queue, NULL, "WXYZ", 4, NULL);
    clcuda_image_copy_async(row, f->queue, NULL, layers, (size_t[]){0, 0, 1}, NULL);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(f->queue);
    clcuda_image_native(row);
    clcuda_graph_launch(graph, f->queue, NULL);
    clcuda_image_copy_to_buffer(layers, f->queue, NULL, out, 0);
    return starts_with(f, out, "WXYZWXYZbcdefghi");
}

static bool use_texture_objects(const fixture *f) {
    if (!clcuda_device_has_feature(clcuda_context_device(f->context),
                                   CLCUDA_FEATURE_TEXTURE_OBJECTS))
        return true;
    CLCUDA_AUTO(program) program = clcuda_program_create(f->context, kernel_texture_objects_cu);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) look = clcuda_kernel_create(program, "look");
    CLCUDA_AUTO(image)
    image = clcuda_image_create_2d(f->context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_FLOAT, 1, 2, 0);
    const clcuda_arg texture = clcuda_arg_texture(image, CLCUDA_SAMPLER_NORMALIZED);
    CLCUDA_AUTO(kernel) paint = clcuda_kernel_create(program, "paint");
    return !CLCUDA_LAUNCH(paint, f->queue, clcuda_range_1d(1, 1), clcuda_arg_surface(image),
                          1.0F) &&
           !CLCUDA_LAUNCH(look, f->queue, clcuda_range_1d(1, 1), texture, 0.0F, 0.0F, f->ones);
}

static bool use_a_graph(const fixture *f) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(f->context, CLCUDA_QUEUE_NO_TIMING);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 2, 0, "\1\2");
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(f->context, 2);
    char *data = clcuda_host_buffer_data(pinned);
    CLCUDA_AUTO(event) later = NULL;
    if (clcuda_queue_begin_recording(f->queue))
        return false;
    clcuda_buffer_fill_async(out, f->queue, 1, 1, "\5", 1, NULL);
    CLCUDA_LAUNCH(f->mix_in, f->queue, clcuda_range_1d(32, 32), out, f->ones, 2,
                  clcuda_arg_bytes(&(int){1}, sizeof(int)));
    clcuda_buffer_read_async(out, f->queue, 0, 2, data, NULL);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(f->queue);
    clcuda_graph_launch(graph, other, NULL);
    clcuda_queue_marker(other, &later);
    clcuda_graph_set_arg(graph, 0, 3, clcuda_arg_bytes(&(int){2}, sizeof(int)));
    clcuda_graph_launch(graph, f->queue, NULL);
    return !clcuda_queue_finish(f->queue) && !clcuda_last_error() && data[0] == 18 && data[1] == 18;
}

static bool use_checks(const fixture *f) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(f->context, 0);
    CLCUDA_AUTO(event) done = NULL;
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 2, 0, "\1\2");
    clcuda_program *program = clcuda_program_create(f->context, kernel_mix_cl);
    CLCUDA_AUTO(kernel) kernel = mix_in_of(program, "-clcuda-check");
    CLCUDA_LAUNCH_EVENT(kernel, other, &done, clcuda_range_1d(32, 32), out, f->ones, 2, 'a' - 4);
    clcuda_queue_wait(f->queue, done);
    return starts_with(f, out, "ad");
}

static int try_mixing(clcuda_trial *trial, void *f) {
    if (!trial->must_check)
        return true;
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(trial->program, "mix_in");
    return mixes(f, kernel);
}

static bool tune(const fixture *f) {
    const clcuda_knob knob = {"UNUSED", (const int64_t[]){7}, 1};
    const clcuda_tuning tuning = {&knob, 1, try_mixing, (void *)f, .flags = CLCUDA_TUNE_AGAIN};
    CLCUDA_AUTO(program) program = clcuda_program_create(f->context, kernel_mix_cl);
    int64_t value = 0;
    clcuda_program_tune(program, f->queue, &tuning, &value);
    return value == 7;
}

static bool use_primitives(const fixture *f) {
    CLCUDA_AUTO(buffer) sums = clcuda_buffer_create(f->context, FIXTURE_BYTES, 0);
    CLCUDA_AUTO(event) done = NULL;
    const clcuda_fold fold = {clcuda_element_of(CLCUDA_UINT8), .source = "#define ADD(a, b) a + b",
                              .combine = "ADD(a, b)", .initial = "0"};
    clcuda_scan_exclusive_with(f->queue, f->ones, sums, FIXTURE_BYTES, &fold, NULL);
    const bool has_scanned = starts_with(f, sums, "0123");
    clcuda_sort_keys(f->queue, sums, FIXTURE_BYTES, CLCUDA_INT8, CLCUDA_SORT_DESCENDING, &done);
    clcuda_event_wait(done);
    return (has_scanned && starts_with(f, sums, "\177\177\177\177\177\177\177\177~")) ||
           !runs_every_kernel(f);
}

static bool borrow(const fixture *f) {
    CLCUDA_AUTO(event) marker = NULL;
    clcuda_queue_marker(f->queue, &marker);
    CLCUDA_AUTO(context)
    guest = clcuda_context_wrap(clcuda_context_device(f->context),
                                clcuda_context_native(f->context), 0);
    CLCUDA_AUTO(queue) stream = clcuda_queue_wrap(guest, clcuda_queue_native(f->queue), 0);
    CLCUDA_AUTO(event) event = clcuda_event_wrap(guest, clcuda_event_native(marker), 0);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(f->ones, 1, 2);
    DLManagedTensor *tensor = clcuda_buffer_export_dlpack(view, CLCUDA_UINT8, (size_t[]){2}, 1);
    CLCUDA_AUTO(buffer) imported = clcuda_buffer_import_dlpack(guest, tensor, 0);
    if (tensor && !imported)
        tensor->deleter(tensor);
    clcuda_queue_wait(stream, event);
    clcuda_buffer_fill_async(imported, stream, 0, 1, "\1", 1, NULL);
    char got[3] = {0};
    clcuda_buffer_read(imported, stream, 0, 2, got);
    return strcmp(got, "\1\1") == 0;
}

static void count_call(void *calls) {
    ++*(int *)calls;
}

static bool wait_on_the_host(const fixture *f) {
    CLCUDA_AUTO(queue)
    own = clcuda_queue_create(f->context, CLCUDA_QUEUE_SLEEP | CLCUDA_QUEUE_HIGH_PRIORITY);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 2, 0, "\1\2");
    CLCUDA_AUTO(event) gate = clcuda_event_create(f->context);
    CLCUDA_AUTO(event) called = NULL;
    CLCUDA_AUTO(graph) graph = NULL;
    int calls = 0;
    if (!clcuda_queue_begin_recording(own)) {
        clcuda_buffer_fill_async(out, own, 1, 1, "\3", 1, NULL);
        graph = clcuda_queue_end_recording(own);
    }
    clcuda_queue_wait(own, gate);
    clcuda_graph_launch(graph, own, NULL);
    CLCUDA_LAUNCH(f->mix_in, own, clcuda_range_1d(32, 32), out, f->ones, 2, 'a' - 4);
    clcuda_queue_call(own, count_call, &calls, &called);
    clcuda_event_signal(gate);
    clcuda_queue_finish(own);
    return starts_with(f, out, "ag") && calls == 1;
}

/* Between a stand-in's two GPUs, one way is direct and the other through the host. */
static bool copy_across(const fixture *f) {
    clcuda_platform *platform = clcuda_device_platform(clcuda_context_device(f->context));
    const size_t last = clcuda_platform_device_count(platform) - 1;
    CLCUDA_AUTO(context) far = clcuda_context_create(clcuda_platform_open_device(platform, last));
    CLCUDA_AUTO(queue) theirs = clcuda_queue_create(far, 0);
    CLCUDA_AUTO(buffer) here = clcuda_buffer_create_from_host(f->context, 4, 0, "abcd");
    CLCUDA_AUTO(buffer) there = clcuda_buffer_create(far, 2, 0);
    clcuda_buffer_copy_across(here, f->queue, 0, 2, there, theirs, 0, NULL);
    clcuda_buffer_copy_across(there, theirs, 0, 2, here, f->queue, 2, NULL);
    CLCUDA_AUTO(event) filled = NULL;
    clcuda_buffer_fill_async(there, theirs, 0, 2, "e", 1, &filled);
    clcuda_queue_wait_across(f->queue, filled);
    clcuda_queue_finish(f->queue);
    int is_filled = 0;
    clcuda_event_poll(filled, &is_filled);
    clcuda_queue_finish(theirs);
    return starts_with(f, here, "abab") && is_filled;
}

static bool launch_at_an_offset(const fixture *f) {
    CLCUDA_AUTO(kernel) kernel = mix_in_of(clcuda_program_create(f->context, kernel_mix_cl), NULL);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(f->context, 3, 0, "x\1\2");
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(out, 1, 2);
    CLCUDA_LAUNCH(kernel, f->queue, clcuda_range_1d(32, 32), view, f->ones, 2, 'a' - 4);
    return starts_with(f, out, "xad");
}

static bool use_a_pinned_tensor(const fixture *f) {
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(f->context, 2);
    DLManagedTensorVersioned *tensor =
        clcuda_host_buffer_export_dlpack_versioned(pinned, CLCUDA_BOOL, (size_t[]){2}, 1);
    CLCUDA_AUTO(buffer)
    imported =
        runs_every_kernel(f) ? NULL : clcuda_buffer_import_dlpack_versioned(f->context, tensor, 0);
    if (tensor && !imported)
        tensor->deleter(tensor);
    return runs_every_kernel(f) || (!clcuda_buffer_fill(imported, f->queue, 0, 2, "x", 1) &&
                                    starts_with(f, imported, "xx"));
}

static bool share_with_vulkan(const fixture *f) {
    const int files[] = {exported_file(8, 'a'), exported_file(8, 1), exported_file(8, 0)};
    const bool has_semaphores = clcuda_device_has_feature(clcuda_context_device(f->context),
                                                          CLCUDA_FEATURE_VULKAN_SEMAPHORES);
    CLCUDA_AUTO(buffer) frame = clcuda_buffer_import_vulkan(f->context, files[0], 8, 0);
    CLCUDA_AUTO(semaphore)
    drawn = has_semaphores ? clcuda_semaphore_import_vulkan(f->context, files[1], 0) : NULL;
    CLCUDA_AUTO(semaphore)
    computed = has_semaphores ? clcuda_semaphore_import_vulkan(f->context, files[2], 0) : NULL;
    for (size_t i = 0; i < COUNT(files); i++)
        close(files[i]);
    if (has_semaphores)
        clcuda_semaphore_wait(drawn, f->queue, 0, NULL);
    clcuda_buffer_begin_use(frame, f->queue, NULL);
    const bool is_right = starts_with(f, frame, "a");
    clcuda_buffer_end_use(frame, f->queue, NULL);
    if (has_semaphores)
        clcuda_semaphore_signal(computed, f->queue, 0, NULL);
    return is_right;
}

const step workload[] = {
    {"opening", open_again},
    {"compiling", compile},
    {"compiling C++", compile_cxx},
    {"a binary", save_and_restore},
    {"transfers", transfer},
    {"large transfers", transfer_much},
    {"events", use_events},
    {"images", use_images},
    {"a graph", use_a_graph},
    {"primitives", use_primitives},
    {"wrapping", borrow},
    {"checks", use_checks},
    {"shared memory", share_memory},
    {"offsets", launch_at_an_offset},
    {"host calls", wait_on_the_host},
    {"copies across", copy_across},
    {"native code", load_native_code},
    {"resources", cooperate},
    {"a symbol", use_a_symbol},
    {"copies of images", copy_images},
    {"texture objects", use_texture_objects},
    {"a pinned tensor", use_a_pinned_tensor},
    {"tuning", tune},
    {"Vulkan", share_with_vulkan},
};
const size_t workload_steps = COUNT(workload);
