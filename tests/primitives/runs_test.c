/* Reduce by segment and by key, and run-length encoding. */
#include "trial.h"

static void expect_segments(trial *t, const clcuda_segments *segments, const uint64_t *offsets) {
    const clcuda_op op = (clcuda_op)t->variant;
    const size_t bytes = bytes_of(t->type);
    const uint64_t *in = terms(t, t->type, op);
    clcuda_buffer *out = output(t, segments->count, bytes);
    clcuda_reduce_segments(queue, upload(t, in, t->count, bytes), out, t->count, segments, t->type,
                           op, NULL);
    uint64_t *wanted = host_array(t, segments->count, sizeof *wanted);
    for (size_t s = 0; s < segments->count; s++) {
        wanted[s] = identity_of(t->type, op);
        for (size_t i = offsets[s]; i < offsets[s + 1]; i++)
            wanted[s] = combined(t->type, op, wanted[s], in[i]);
    }
    expect_numbers(t, out, wanted, segments->count, bytes);
}

static void check_segments(trial *t) {
    clcuda_segments segments;
    const uint64_t *offsets =
        random_segments(t, bytes_of(t->type) == 4 ? CLCUDA_INT32 : CLCUDA_UINT64, &segments);
    expect_segments(t, &segments, offsets);
}

/* Ends fall on multiples of a power of two, as those of stretches and tiles do. At one of them
 * stand twice as many empty segments as there are elements, which fill whole spans. */
static void check_crowded_segments(trial *t) {
    const size_t length = (size_t)1 << next_random(t) % 11;
    const size_t filled = (t->count + length - 1) / length;
    const size_t crowd_at = next_random(t) % (filled + 1);
    const size_t crowd = 2 * t->count + 3;
    uint64_t *offsets = host_array(t, filled + crowd + 1, sizeof *offsets);
    for (size_t s = 0; s < filled + crowd; s++) {
        const size_t end = offsets[s] + (s < crowd_at || s >= crowd_at + crowd ? length : 0);
        offsets[s + 1] = end < t->count ? end : t->count;
    }
    const clcuda_segments segments = {upload(t, offsets, filled + crowd + 1, 4),
                                      .count = filled + crowd};
    expect_segments(t, &segments, offsets);
}

static void check_affine_segments(trial *t) {
    const affine *maps = affines(t);
    const affine first = {3, 5, 100};
    clcuda_fold fold = affine_fold;
    fold.initial = &first;
    clcuda_segments segments;
    const uint64_t *offsets = random_segments(t, CLCUDA_UINT32, &segments);
    clcuda_buffer *out = output(t, segments.count, sizeof first);
    clcuda_reduce_segments_with(queue, upload_bytes(t, maps, t->count, sizeof first), out, t->count,
                                &segments, &fold, NULL);
    affine *wanted = host_array(t, segments.count, sizeof first);
    for (size_t s = 0; s < segments.count; s++) {
        wanted[s] = first;
        for (size_t i = offsets[s]; i < offsets[s + 1]; i++)
            wanted[s] = composed_affine(wanted[s], maps[i]);
    }
    expect_elements(t, out, wanted, segments.count, sizeof first);
}

START_TEST(segments_of_any_lengths_equal_the_host) {
    run_trials(check_segments, CLCUDA_INT32, CLCUDA_SUM, THOROUGHLY);
    run_trials(check_crowded_segments, CLCUDA_INT32, CLCUDA_SUM, AT_EDGES);
    run_trials(check_segments, CLCUDA_FLOAT, CLCUDA_SUM, SHIFTED);
    run_trials(check_segments, CLCUDA_DOUBLE, CLCUDA_MAX, BRIEFLY);
    run_trials(check_segments, CLCUDA_UINT8, CLCUDA_MIN, BRIEFLY);
    run_trials(check_segments, CLCUDA_HALF, CLCUDA_MAX, BRIEFLY);
    run_trials(check_affine_segments, CLCUDA_UINT32, 0, AT_EDGES);
}
END_TEST

static void check_several_segmentations(trial *t) {
    for (int i = 0; i < 8; i++) {
        (i % 4 ? check_segments : check_crowded_segments)(t);
        end_trial(t);
    }
}

/* Spans of many tiles, which at the shipped shapes only millions of elements give. */
START_TEST(a_segment_goes_on_from_tile_to_tile) {
    const size_t count = 330 * (size_t)info->compute_units + 900;
    run_tuned_trial(check_several_segmentations, begin_trial(CLCUDA_INT32, count),
                    "segmented_reduce=64x2x1x1");
}
END_TEST

START_TEST(a_segments_extremum_has_its_index_in_the_whole) {
    trial t = begin_trial(CLCUDA_INT32, 6);
    const clcuda_segments segments = {upload(&t, (uint64_t[]){0, 2, 2, 6}, 4, 4), .count = 3};
    clcuda_buffer *out = output(&t, 3, sizeof(clcuda_extremum));
    clcuda_reduce_segments(queue, upload(&t, (uint64_t[]){4, 7, 1, 9, 9, 2}, 6, 4), out, 6,
                           &segments, CLCUDA_INT32, CLCUDA_ARG_MAX, NULL);
    const clcuda_extremum *got = download(&t, out);
    ck_assert(got[0].index == 1 && got[0].value.i32 == 7 && got[1].index == UINT64_MAX);
    ck_assert(got[2].index == 3 && got[2].value.i32 == 9);
    end_trial(&t);
}
END_TEST

enum { BY_KEY, LENGTHS, BY_LIKE_KEY };

static void check_by_key(trial *t) {
    const size_t bytes = bytes_of(t->type);
    const clcuda_type type = t->variant == LENGTHS ? CLCUDA_UINT64
                             : bytes == 4          ? CLCUDA_INT32
                                                   : CLCUDA_FLOAT;
    uint64_t *keys = numbers(t, t->type);
    uint64_t *sums = terms(t, type, CLCUDA_SUM);
    clcuda_buffer *in_keys = upload(t, keys, t->count, bytes);
    clcuda_buffer *in = upload(t, sums, t->count, bytes_of(type));
    clcuda_buffer *out_keys = output(t, t->count, bytes);
    clcuda_buffer *out = output(t, t->count, bytes_of(type));
    clcuda_buffer *out_count = output(t, 1, sizeof(uint64_t));
    const clcuda_snippet alike = {clcuda_element_of(t->type), .expression = "a >> arg == b >> arg",
                                  .argument = CLCUDA_ARG(14)};
    if (t->variant == LENGTHS)
        clcuda_run_length_encode(queue, in_keys, out_keys, out, out_count, t->count, t->type, NULL);
    else if (t->variant == BY_KEY)
        clcuda_reduce_by_key(queue, in_keys, in, out_keys, out, out_count, t->count, t->type, type,
                             CLCUDA_SUM, NULL);
    else
        clcuda_reduce_by_key_with(queue, in_keys, in, out_keys, out, out_count, t->count, &alike,
                                  &(clcuda_fold){.in = clcuda_element_of(type)}, NULL);
    const unsigned ignored = t->variant == BY_LIKE_KEY ? 14 : 0;
    size_t runs = 0;
    for (size_t i = 0; i < t->count; i++) {
        const uint64_t term = t->variant == LENGTHS ? 1 : sums[i];
        if (!i ||
            value_of(t->type, keys[i] >> ignored) != value_of(t->type, keys[runs - 1] >> ignored)) {
            keys[runs] = keys[i];
            sums[runs++] = 0;
        }
        sums[runs - 1] = combined(type, CLCUDA_SUM, sums[runs - 1], term);
    }
    expect_count(t, out_count, runs);
    expect_numbers(t, out_keys, keys, runs, bytes);
    expect_numbers(t, out, sums, runs, bytes_of(type));
}

START_TEST(runs_of_equal_keys_equal_the_host) {
    run_trials(check_by_key, CLCUDA_UINT32, BY_KEY, THOROUGHLY);
    run_trials(check_by_key, CLCUDA_INT64, BY_KEY, SHIFTED);
    run_trials(check_by_key, CLCUDA_UINT16, BY_LIKE_KEY, AT_EDGES);
    run_trials(check_by_key, CLCUDA_UINT8, LENGTHS, THOROUGHLY);
    run_trials(check_by_key, CLCUDA_FLOAT, LENGTHS, AT_EDGES);
}
END_TEST

/* The guards around each buffer, and Oclgrind, see to the rest. */
static void check_wild_offsets(trial *t) {
    uint64_t offsets[50];
    for (size_t s = 0; s < COUNT(offsets); s++)
        offsets[s] = s % 7 ? next_random(t) % (2 * t->count + 1) : next_random(t);
    const clcuda_segments segments = {upload(t, offsets, COUNT(offsets), 4),
                                      .count = COUNT(offsets) - 1};
    clcuda_buffer *data = upload(t, numbers(t, t->type), t->count, 4);
    clcuda_buffer *out = output(t, segments.count, 4);
    clcuda_reduce_segments(queue, data, out, t->count, &segments, t->type, CLCUDA_SUM, NULL);
    clcuda_sort_segments(queue, data, NULL, t->count, &segments, t->type, 0, 0, NULL);
    download(t, out);
    download(t, data);
}

START_TEST(offsets_that_make_no_sense_stay_within_the_buffers) {
    run_trials(check_wild_offsets, CLCUDA_INT32, 0, BRIEFLY);
}
END_TEST

void add_runs_tests(TCase *tests) {
    tcase_add_test(tests, segments_of_any_lengths_equal_the_host);
    tcase_add_test(tests, a_segment_goes_on_from_tile_to_tile);
    tcase_add_test(tests, a_segments_extremum_has_its_index_in_the_whole);
    tcase_add_test(tests, runs_of_equal_keys_equal_the_host);
    tcase_add_test(tests, offsets_that_make_no_sense_stay_within_the_buffers);
}
