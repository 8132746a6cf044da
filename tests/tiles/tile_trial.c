#include "tile_trial.h"

#include <inttypes.h>
#include <limits.h>

static bool can_run(const tile_shape *shape, bool is_cuda_c) {
    const int lanes = takes_cxx() && !is_cuda_c ? (int)info->sub_group_size : 32;
    const size_t most = is_rusticl() ? 32 : info->max_group_size; /* rusticl 22 claims more */
    return shape->width <= lanes && (size_t)shape->group <= most &&
           (info->has_fp64 || strcmp(shape->type, "double") != 0);
}

void add_tile_rounds(TCase *tests, const TTest *test, size_t shapes, int sampled_round, int third) {
    if (!getenv("CLCUDA_TEST_SAMPLE"))
        tcase_add_loop_test(tests, test, 0, 2 * (int)shapes);
    else if (getenv("CLCUDA_TEST_THIRD") && !is_left_to_another_run((size_t)third))
        tcase_add_loop_test(tests, test, sampled_round, sampled_round + 1);
}

static clcuda_program *build_for(const char *source, const tile_shape *shape, bool is_cuda_c,
                                 const char *const *more) {
    char words[4][48];
    snprintf(words[0], sizeof *words, "-DTYPE=%s", shape->type);
    snprintf(words[1], sizeof *words, "-DGROUP=%d", shape->group);
    snprintf(words[2], sizeof *words, "-DITEMS=%d", shape->items);
    snprintf(words[3], sizeof *words, "-DWIDTH=%d", shape->width);
    /* Oclgrind 21 cannot run what inlining leaves of a function that returns a struct. */
    const bool is_oclgrind = is_simulator() && !takes_cxx();
    const char *options[11] = {words[0],
                               words[1],
                               words[2],
                               words[3],
                               shape->rows    ? "-DIN_ROWS"
                               : shape->width ? "-DCLCUDA_ONE_ROW"
                                              : "",
                               is_oclgrind ? "-cl-opt-disable" : ""};
    for (size_t i = 0; more && more[i]; i++)
        options[6 + i] = more[i];
    clcuda_program *program = program_in_either_language(source, is_cuda_c);
    clcuda_program_add_header(program, "tile_trial.cl", kernel_tile_trial_cl);
    built(program, options);
    ck_assert_msg(!strstr(clcuda_program_build_log(program), "warning"), "%.900s",
                  clcuda_program_build_log(program));
    return program;
}

static uint64_t cut_to(size_t bytes, uint64_t element) {
    return element & UINT64_MAX >> (64 - 8 * bytes);
}

tile_trial *start_tile_trial(const char *source, const tile_shape *shape, int round,
                             const char *const *options) {
    const bool is_cuda_c = round % 2;
    if (!can_run(shape, is_cuda_c)) {
        skip("a shape of tile", "the device has no such group, sub-group or type");
        return NULL;
    }
    static tile_trial trial;
    const int width = shape->width ? shape->width : shape->group;
    trial = (tile_trial){*shape,
                         is_cuda_c,
                         build_for(source, shape, is_cuda_c, options),
                         width,
                         width * shape->items,
                         shape->group * shape->items,
                         .random = (uint64_t)round};
    ck_assert_int_le(trial.total, MOST_TILE_ITEMS);
    for (size_t i = 0; i < COUNT(trial.in); i++)
        trial.in[i] = cut_to(shape->bytes, split_mix(&trial.random));
    return &trial;
}

void end_tile_trial(tile_trial *trial) {
    clcuda_program_release(trial->program);
}

int nth_valid_count(const tile_trial *trial, int n) {
    const int counts[] = {trial->size * 5 / 8 + 1, trial->size, 1, trial->size - 1, 0,
                          32 * trial->shape.items, INT_MAX};
    return counts[n];
}

int striped_place(const tile_place *at) {
    const int items = at->trial->shape.items;
    return at->place % items * at->trial->width + at->place / items;
}

/* Gives the output, for free(). */
static unsigned char *run(const tile_trial *trial, const char *name, size_t out_bytes) {
    const tile_shape *shape = &trial->shape;
    static unsigned char packed[sizeof trial->in];
    const size_t count = (size_t)trial->total + 2;
    for (size_t i = 0; i < count; i++)
        memcpy(packed + i * shape->bytes, &trial->in[i], shape->bytes);
    unsigned char *got = malloc(out_bytes);
    ck_assert_ptr_nonnull(got);
    memset(got, UNTOUCHED_BYTE, out_bytes);
    CLCUDA_AUTO(buffer)
    in = clcuda_buffer_create_from_host(context, count * shape->bytes, 0, packed);
    CLCUDA_AUTO(buffer)
    numbers = clcuda_buffer_create_from_host(context, sizeof trial->numbers, 0, trial->numbers);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(context, out_bytes, 0, got);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(trial->program, name);
    const size_t rows = shape->rows ? (size_t)shape->rows : 1;
    const size_t columns = (size_t)shape->group / rows;
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_2d(columns, rows, columns, rows), in, numbers, out,
                  trial->first_valid, trial->setting);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, out_bytes, got));
    return got;
}

static tile_place place_of(const tile_trial *trial, int index) {
    const int tile = index / trial->size;
    const int start = tile * trial->size;
    const int valid = trial->first_valid - 3 * tile;
    return (tile_place){trial, trial->in + trial->offset + start, start, index - start,
                        valid < 0             ? 0
                        : valid < trial->size ? valid
                                              : trial->size};
}

void expect_tile_rows(const tile_trial *trial, const char *kernel, int rows,
                      tile_reference *reference) {
    const tile_shape *shape = &trial->shape;
    const int count = rows * trial->total;
    unsigned char *out = run(trial, kernel, (size_t)(trial->offset + count) * shape->bytes);
    for (int i = 0; i < count; i++) {
        const tile_place at = place_of(trial, i % trial->total);
        uint64_t got = 0;
        uint64_t wanted = 0;
        memcpy(&got, out + (size_t)(trial->offset + i) * shape->bytes, shape->bytes);
        if (reference(i / trial->total, &at, &wanted) && got != cut_to(shape->bytes, wanted))
            ck_abort_msg("%s in %s of %s, group %d, width %d, %d items, %d valid, setting %d: row "
                         "%d has %" PRIx64 " at %d, not %" PRIx64,
                         kernel, trial->is_cuda_c ? "CUDA C" : "OpenCL C", shape->type,
                         shape->group, trial->width, shape->items, at.valid, trial->setting,
                         i / trial->total, got, i % trial->total, cut_to(shape->bytes, wanted));
    }
    free(out);
}
