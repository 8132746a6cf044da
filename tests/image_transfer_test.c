/* Images without kernels: transfers, copies, fills, and the move to plain memory. */
#include "image_shapes.h"

#include <clcuda/interop.h>
#include <pthread.h>

enum { PIXEL = 4, ROOM = 4096 };

/* An image, and what it should hold. */
typedef struct {
    const image_shape *shape;
    clcuda_image *image;
    unsigned char bytes[MOST_PIXELS * PIXEL];
} modelled;

static uint64_t state;

static size_t below(size_t limit) {
    return split_mix(&state) % limit;
}

static void randomise(unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)below(256);
}

static clcuda_image *byte_image(const image_shape *shape, unsigned flags) {
    return image_of(shape, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, flags);
}

static modelled random_image(int shape, unsigned flags) {
    modelled made = {&image_shapes[shape], .image = byte_image(&image_shapes[shape], flags)};
    randomise(made.bytes, sizeof made.bytes);
    EXPECT_OK(clcuda_image_write(made.image, queue, NULL, made.bytes));
    return made;
}

static void expect_same(const unsigned char *got, const unsigned char *wanted, size_t bytes,
                        const modelled *m, const char *after, const clcuda_box *box) {
    const size_t i = first_difference(got, wanted, bytes);
    ck_assert_msg(i == bytes,
                  "%s, %s image %s the texture units, %zu x %zu x %zu at (%zu, %zu, %zu) with "
                  "pitches %zu and %zu: byte %zu is %u, not %u",
                  after, m->shape->name, clcuda_image_uses_texture_units(m->image) ? "on" : "off",
                  box->size[0], box->size[1], box->size[2], box->origin[0], box->origin[1],
                  box->origin[2], box->row_pitch, box->slice_pitch, i, got[i], wanted[i]);
}

static void expect_image(const modelled *m, const char *after, const clcuda_box *box) {
    unsigned char got[sizeof m->bytes];
    EXPECT_OK(clcuda_image_read(m->image, queue, NULL, got));
    expect_same(got, m->bytes, pixel_count(m->shape->size) * PIXEL, m, after,
                box ? box : &(clcuda_box){0});
}

/* It fits both shapes. Its pitches are tight, or whole pixels more, or any number more. */
static clcuda_box random_box(const image_shape *shape, const image_shape *other) {
    clcuda_box box = {0};
    for (int d = 0; d < 3; d++) {
        box.size[d] = 1 + below(shape->size[d] < other->size[d] ? shape->size[d] : other->size[d]);
        box.origin[d] = below(shape->size[d] - box.size[d] + 1);
    }
    box.row_pitch = box.size[0] * PIXEL + below(3) * PIXEL;
    box.slice_pitch = box.row_pitch * (box.size[1] + below(2));
    if (takes_cxx()) /* OpenCL drivers may count a host's pitches in rows */
        box.slice_pitch += below(2) * below(7);
    return box;
}

/* Copies the box between the model and rows with its pitches. */
static void exchange(modelled *m, const clcuda_box *box, unsigned char *rows, bool to_image) {
    const size_t *size = m->shape->size;
    for (size_t z = 0; z < box->size[2]; z++) {
        for (size_t y = 0; y < box->size[1]; y++) {
            const size_t line = (box->origin[2] + z) * size[1] + box->origin[1] + y;
            unsigned char *own = m->bytes + (line * size[0] + box->origin[0]) * PIXEL;
            unsigned char *row = rows + z * box->slice_pitch + y * box->row_pitch;
            memcpy(to_image ? own : row, to_image ? row : own, box->size[0] * PIXEL);
        }
    }
}

static void try_the_host(modelled *m) {
    unsigned char rows[ROOM];
    unsigned char wanted[ROOM];
    clcuda_box box = random_box(m->shape, m->shape);
    randomise(rows, ROOM);
    EXPECT_OK(clcuda_image_write(m->image, queue, &box, rows));
    exchange(m, &box, rows, true);
    expect_image(m, "a write", &box);
    box = random_box(m->shape, m->shape);
    exchange(m, &box, memcpy(wanted, rows, ROOM), false);
    EXPECT_OK(clcuda_image_read(m->image, queue, &box, rows));
    expect_same(rows, wanted, ROOM, m, "a read", &box);
}

static void try_a_buffer(modelled *m) {
    unsigned char wanted[ROOM];
    unsigned char got[ROOM];
    randomise(wanted, ROOM);
    CLCUDA_AUTO(buffer) whole = clcuda_buffer_create_from_host(context, ROOM, 0, wanted);
    const size_t start = below(3) * PIXEL;
    const size_t offset = below(2) ? below(9) : 0;
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(whole, start, ROOM - start);
    clcuda_box box = random_box(m->shape, m->shape);
    EXPECT_OK(clcuda_image_copy_from_buffer_async(m->image, queue, &box, view, offset, NULL));
    exchange(m, &box, wanted + start + offset, true);
    expect_image(m, "a copy from a buffer", &box);
    box = random_box(m->shape, m->shape);
    EXPECT_OK(clcuda_image_copy_to_buffer(m->image, queue, &box, view, offset));
    exchange(m, &box, wanted + start + offset, false);
    EXPECT_OK(clcuda_buffer_read(whole, queue, 0, ROOM, got));
    expect_same(got, wanted, ROOM, m, "a copy to a buffer", &box);
}

static void try_a_fill(modelled *m) {
    unsigned char rows[ROOM];
    clcuda_box box = random_box(m->shape, m->shape);
    randomise(rows, PIXEL);
    EXPECT_OK(clcuda_image_fill_async(m->image, queue, &box, rows, PIXEL, NULL));
    for (size_t i = PIXEL; i < ROOM; i++)
        rows[i] = rows[i - PIXEL];
    box.slice_pitch = 0;
    exchange(m, &box, rows, true);
    memset(rows, 0, PIXEL);
    expect_image(m, "a fill", &box);
}

static void try_a_copy(modelled *from, modelled *to) {
    unsigned char rows[ROOM];
    const clcuda_box box = random_box(from->shape, to->shape);
    clcuda_box target = box;
    for (int d = 0; d < 3; d++)
        target.origin[d] = below(to->shape->size[d] - box.size[d] + 1);
    EXPECT_OK(clcuda_image_copy_async(from->image, queue, &box, to->image, target.origin, NULL));
    exchange(from, &box, rows, false);
    exchange(to, &target, rows, true);
    char after[80];
    snprintf(after, sizeof after, "a copy from a %s image %s the texture units", from->shape->name,
             clcuda_image_uses_texture_units(from->image) ? "on" : "off");
    expect_image(to, after, &target);
}

static int layout_count(void) {
    return 1 + has_texture_objects();
}

/* The index counts shapes, and then layouts. */
static modelled image_number(int index) {
    return random_image(index % SHAPE_COUNT, index / SHAPE_COUNT ? CLCUDA_IMAGE_EXACT : 0);
}

#define PARTS_TEST(name, step)                                                                     \
    START_TEST(name) {                                                                             \
        state = (uint64_t)_i;                                                                      \
        modelled m = image_number(_i);                                                             \
        for (int round = 0; round < 12; round++)                                                   \
            step(&m);                                                                              \
        clcuda_image_release(m.image);                                                             \
    }                                                                                              \
    END_TEST
PARTS_TEST(parts_of_each_shape_are_written_and_read, try_the_host)
PARTS_TEST(parts_of_each_shape_are_copied_to_and_from_buffers, try_a_buffer)
PARTS_TEST(parts_of_each_shape_are_filled, try_a_fill)

START_TEST(parts_are_copied_between_any_two_shapes) {
    state = (uint64_t)_i;
    modelled from = image_number(_i);
    for (int other = 0; other < SHAPE_COUNT * layout_count(); other++) {
        modelled to = image_number(other);
        for (int round = 0; round < 3; round++)
            try_a_copy(&from, &to);
        clcuda_image_release(to.image);
    }
    const clcuda_box left = {
        .size = {3, from.shape->size[1], from.shape->size[2]}, .row_pitch = 64, .slice_pitch = 512};
    clcuda_box right = left;
    right.origin[0] = 3;
    unsigned char rows[ROOM];
    EXPECT_OK(clcuda_image_copy(from.image, queue, &left, from.image, right.origin));
    exchange(&from, &left, rows, false);
    exchange(&from, &right, rows, true);
    expect_image(&from, "a copy within it", &right);
    clcuda_image_release(from.image);
}
END_TEST

/* Its slices are larger than the buffer that a fill repeats. */
START_TEST(a_large_image_is_filled_to_its_last_pixel) {
    enum { WIDTH = 1100, HEIGHT = 1000 };
    CLCUDA_AUTO(image)
    image = clcuda_image_create_2d_array(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, WIDTH,
                                         HEIGHT, 2, 0);
    const float color[] = {1, 2, 3, 4};
    static float column[2 * HEIGHT][4];
    EXPECT_OK(clcuda_image_fill(image, queue, NULL, color, sizeof color));
    EXPECT_OK(clcuda_image_read(image, queue, &(clcuda_box){{WIDTH - 1}, .size = {1, HEIGHT, 2}},
                                column));
    for (size_t i = 0; i < COUNT(column); i++)
        ck_assert_msg(column[i][0] == 1 && column[i][3] == 4, "row %zu has %g", i, column[i][0]);
}
END_TEST

START_TEST(an_image_says_its_shape_and_where_it_is_sampled) {
    const image_shape *shape = &image_shapes[_i];
    CLCUDA_AUTO(image) image = byte_image(shape, CLCUDA_BUFFER_READ_ONLY);
    const clcuda_image_info *said = clcuda_image_get_info(image);
    ck_assert_mem_eq(said->size, shape->size, sizeof said->size);
    ck_assert((int)said->dimensions == shape->dimensions && (int)said->is_array == shape->is_array);
    const bool is_left_out = _i == SHAPE_1D_ARRAY && info->backend == CLCUDA_BACKEND_HIP &&
                             info->vendor == CLCUDA_VENDOR_AMD;
    ck_assert_int_eq(clcuda_image_uses_texture_units(image),
                     clcuda_device_has_feature(device, CLCUDA_FEATURE_TEXTURE_UNITS) &&
                         !is_left_out);
    CLCUDA_AUTO(image) exact = byte_image(shape, CLCUDA_IMAGE_EXACT);
    if (clcuda_device_has_feature(device, CLCUDA_FEATURE_EXACT_IMAGES))
        ck_assert(exact && !clcuda_image_uses_texture_units(exact));
    else
        EXPECT_NULL(exact, UNSUPPORTED, "CLCUDA_IMAGE_EXACT", "exact_images");
}
END_TEST

START_TEST(mistakes_with_copies_and_fills_are_refused) {
    modelled m = random_image(SHAPE_2D, 0);
    CLCUDA_AUTO(image) image = m.image;
    CLCUDA_AUTO(image) row = byte_image(&image_shapes[SHAPE_1D], 0);
    CLCUDA_AUTO(image)
    floats = image_of(m.shape, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, 0);
    CLCUDA_AUTO(buffer) small = zeros(7 * 5 * PIXEL - 1);
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(buffer) foreign = clcuda_buffer_create(other, ROOM, 0);
    CLCUDA_AUTO(image)
    stranger = clcuda_image_create_1d(other, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 7, 0);
    const clcuda_box corner = {.size = {2, 2}};
    EXPECT_FAILURE(clcuda_image_copy(floats, queue, NULL, image, NULL), INVALID_VALUE, "format",
                   "0x10de");
    EXPECT_FAILURE(clcuda_image_copy(image, queue, NULL, row, NULL), OUT_OF_BOUNDS, "5 pixels",
                   "destination image of 1");
    EXPECT_FAILURE(clcuda_image_copy(row, queue, NULL, image, (size_t[]){0, SIZE_MAX, 0}),
                   OUT_OF_BOUNDS, "dimension 1");
    EXPECT_FAILURE(clcuda_image_copy(image, queue, &corner, image, (size_t[]){1, 1, 0}),
                   INVALID_VALUE, "(1, 1, 0) overlap");
    EXPECT_FAILURE(clcuda_image_copy(row, queue, NULL, stranger, NULL), WRONG_CONTEXT,
                   "destination");
    EXPECT_FAILURE(clcuda_image_copy(image, queue, NULL, NULL, NULL), INVALID_HANDLE,
                   "destination");
    EXPECT_FAILURE(clcuda_image_copy_from_buffer(image, queue, NULL, small, 0), OUT_OF_BOUNDS,
                   "reading 140 bytes", "139");
    EXPECT_FAILURE(clcuda_image_copy_to_buffer(image, queue, &corner, small, SIZE_MAX),
                   OUT_OF_BOUNDS, "writing 16 bytes");
    EXPECT_FAILURE(clcuda_image_copy_from_buffer(image, queue, NULL, foreign, 0), WRONG_CONTEXT,
                   "buffer");
    EXPECT_FAILURE(clcuda_image_fill(image, queue, NULL, m.bytes, 16), INVALID_VALUE, "16 bytes",
                   "have 4");
    EXPECT_FAILURE(clcuda_image_fill(image, queue, NULL, NULL, PIXEL), INVALID_VALUE, "pixel");
    EXPECT_FAILURE(
        clcuda_image_fill(image, queue, &(clcuda_box){{0, 0, 1}, .size = {1, 1}}, "abc", PIXEL),
        OUT_OF_BOUNDS, "dimension 2");
    expect_image(&m, "mistakes", NULL);

    const clcuda_channel_type type = CLCUDA_CHANNEL_UINT8;
    EXPECT_NULL(clcuda_image_create_1d_array(context, CLCUDA_CHANNELS_RGBA, type, 1, 0, 0),
                INVALID_VALUE, "0 layers");
    EXPECT_NULL(clcuda_image_create_2d_array(context, CLCUDA_CHANNELS_RGBA, type, 1, 1,
                                             info->max_image_layers + 1, 0),
                INVALID_VALUE, "layers");
    EXPECT_NULL(clcuda_image_create_1d(context, CLCUDA_CHANNELS_RGBA, type, 1, 0x200),
                INVALID_VALUE, "0x200");
}
END_TEST

START_TEST(an_empty_part_gives_an_event) {
    CLCUDA_AUTO(image) image = byte_image(&image_shapes[SHAPE_3D], 0);
    CLCUDA_AUTO(buffer) empty = clcuda_buffer_create(context, 0, 0);
    const clcuda_box nothing = {.size = {7, 5, 0}};
    clcuda_event *events[3] = {NULL};
    clcuda_image_fill_async(image, queue, &nothing, "abc", PIXEL, &events[0]);
    clcuda_image_copy_async(image, queue, &nothing, image, NULL, &events[1]);
    clcuda_image_copy_to_buffer_async(image, queue, &nothing, empty, 0, &events[2]);
    for (size_t i = 0; i < COUNT(events); i++) {
        EXPECT_OK(clcuda_event_wait(events[i]));
        clcuda_event_release(events[i]);
    }
}
END_TEST

/* In the second round an image moves between replays, and in the third the graph's own do. */
START_TEST(a_graph_keeps_its_images_and_follows_them) {
    modelled m = random_image(SHAPE_2D, 0);
    CLCUDA_AUTO(image) source = m.image;
    clcuda_image *middle = byte_image(m.shape, 0);
    CLCUDA_AUTO(buffer) out = zeros(sizeof m.bytes);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    clcuda_queue_begin_recording(queue);
    clcuda_image_copy_async(source, queue, NULL, middle, NULL, NULL);
    clcuda_image_fill_async(middle, queue, &(clcuda_box){.size = {1}}, "abc", PIXEL, NULL);
    clcuda_image_fill_async(middle, queue, &(clcuda_box){.size = {1, 1}}, "xyz", PIXEL, NULL);
    clcuda_image_copy_to_buffer_async(middle, queue, NULL, out, 0, NULL);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_image_release(middle);
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            ck_assert_ptr_nonnull(clcuda_image_native(source));
        if (round == 2)
            ck_assert_int_eq(clcuda_graph_native(graph) != NULL,
                             clcuda_device_has_feature(device, CLCUDA_FEATURE_NATIVE_GRAPHS));
        randomise(m.bytes, sizeof m.bytes);
        clcuda_image_write(source, queue, NULL, m.bytes);
        clcuda_graph_launch(graph, other, NULL);
        EXPECT_OK(clcuda_queue_finish(other));
        memcpy(m.bytes, "xyz", PIXEL);
        EXPECT_BYTES(out, m.bytes, pixel_count(m.shape->size) * PIXEL);
    }
}
END_TEST

START_TEST(a_native_image_is_packed_rows_that_both_sides_see) {
    modelled m = random_image(_i, 0);
    CLCUDA_AUTO(image) image = m.image;
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    const size_t bytes = pixel_count(m.shape->size) * PIXEL;
    clcuda_image_fill_async(image, other, &(clcuda_box){{1}, .size = {1, 1, 1}}, "abc", PIXEL,
                            NULL);
    memcpy(m.bytes + PIXEL, "abc", PIXEL);
    void *native = clcuda_image_native(image);
    CLCUDA_AUTO(buffer) rows = clcuda_buffer_wrap(context, native, bytes, 0);
    EXPECT_OK(clcuda_queue_finish(other));
    ck_assert(!clcuda_image_uses_texture_units(image) && clcuda_image_native(image) == native);
    EXPECT_BYTES(rows, m.bytes, bytes);
    try_a_fill(&m);
    EXPECT_BYTES(rows, m.bytes, bytes);
    randomise(m.bytes, bytes);
    clcuda_buffer_write(rows, queue, 0, bytes, m.bytes);
    expect_image(&m, "a write through its pointer", NULL);
}
END_TEST

START_TEST(an_image_that_the_texture_units_cannot_have_is_plain_memory) {
    static const size_t widths[] = {20000, 1 << 18}; /* the stand-in itself refuses the first */
    CLCUDA_AUTO(image)
    wide =
        clcuda_image_create_2d(context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_UINT8, widths[_i], 2, 0);
    char got[3] = {0};
    clcuda_image_fill(wide, queue, NULL, "a", 1);
    EXPECT_OK(clcuda_image_read(wide, queue, &(clcuda_box){{widths[_i] - 1}, .size = {1, 2}}, got));
    ck_assert_str_eq(got, "aa");
    ck_assert(!clcuda_image_uses_texture_units(wide) || (is_real_gpu() && !_i));
    setenv("CLCUDA_TEXTURES", "off", 1);
    CLCUDA_AUTO(image) small = byte_image(&image_shapes[SHAPE_2D], 0);
    unsetenv("CLCUDA_TEXTURES");
    ck_assert(small && !clcuda_image_uses_texture_units(small));
}
END_TEST

enum { MOVED_IMAGES = 20 };

/* Fills a pixel of each image, and then the next. */
static void *fill_row(void *images) {
    clcuda_queue *own = clcuda_queue_create(context, 0);
    for (size_t i = 0; i < MOVED_IMAGES; i++)
        for (size_t x = 0; x < 7; x++)
            clcuda_image_fill_async(((clcuda_image **)images)[i], own,
                                    &(clcuda_box){{x}, .size = {1}}, "abc", PIXEL, NULL);
    const clcuda_status status = clcuda_queue_finish(own);
    clcuda_queue_release(own);
    return status || clcuda_last_error() ? NULL : images;
}

START_TEST(an_image_moves_while_another_thread_uses_it) {
    clcuda_image *images[MOVED_IMAGES];
    for (size_t i = 0; i < MOVED_IMAGES; i++)
        images[i] = byte_image(&image_shapes[SHAPE_1D], 0);
    pthread_t thread;
    void *result = NULL;
    ck_assert_int_eq(pthread_create(&thread, NULL, fill_row, images), 0);
    for (size_t i = 0; i < MOVED_IMAGES; i++)
        clcuda_image_native(images[i]);
    pthread_join(thread, &result);
    ck_assert_ptr_nonnull(result);
    for (size_t i = 0; i < MOVED_IMAGES; i++) {
        char got[7][PIXEL];
        EXPECT_OK(clcuda_image_read(images[i], queue, NULL, got));
        ck_assert_mem_eq(got, "abc\0abc\0abc\0abc\0abc\0abc\0abc", sizeof got);
        clcuda_image_release(images[i]);
    }
}
END_TEST

void add_image_transfer_tests(Suite *suite) {
    if (!has_images("transfers of images"))
        return;
    TCase *tests = add_case(suite, "image transfers");
    tcase_set_tags(tests, "images");
    const int kinds = SHAPE_COUNT * layout_count();
    tcase_add_loop_test(tests, an_image_says_its_shape_and_where_it_is_sampled, 0, SHAPE_COUNT);
    tcase_add_loop_test(tests, parts_of_each_shape_are_written_and_read, 0, kinds);
    tcase_add_loop_test(tests, parts_of_each_shape_are_copied_to_and_from_buffers, 0, kinds);
    tcase_add_loop_test(tests, parts_of_each_shape_are_filled, 0, kinds);
    tcase_add_loop_test(tests, parts_are_copied_between_any_two_shapes, 0, kinds);
    if (!is_simulator())
        tcase_add_test(tests, a_large_image_is_filled_to_its_last_pixel);
    tcase_add_test(tests, mistakes_with_copies_and_fills_are_refused);
    tcase_add_test(tests, an_empty_part_gives_an_event);
    tcase_add_test(tests, a_graph_keeps_its_images_and_follows_them);
    if (!takes_cxx())
        return;
    tcase_add_loop_test(tests, a_native_image_is_packed_rows_that_both_sides_see, 0, SHAPE_COUNT);
    tcase_add_loop_test(tests, an_image_that_the_texture_units_cannot_have_is_plain_memory, 0, 2);
    tcase_add_test(tests, an_image_moves_while_another_thread_uses_it);
}
