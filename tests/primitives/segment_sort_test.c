/* Segments whose lengths and starts lie at each boundary of the segmented sort's kernels. */
#include "primitives/plan.h" /* first: its parameters have the names of the tests' globals */

#include "trial.h"

typedef struct {
    uint32_t key, index;
} pair;

static int by_key_then_index(const void *left, const void *right) {
    const pair *a = left;
    const pair *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

typedef struct {
    pair *given;
    clcuda_buffer *keys, *values;
} sorted_pairs;

/* The keys repeat, and each value is its key's index. */
static sorted_pairs sort_by_segment(trial *t, const uint64_t *offsets, size_t segment_count) {
    pair *given = host_array(t, t->count, sizeof *given);
    uint64_t *keys = host_array(t, t->count, sizeof *keys);
    uint64_t *values = host_array(t, t->count, sizeof *values);
    for (size_t i = 0; i < t->count; i++) {
        given[i] = (pair){(uint32_t)(next_random(t) % 50), (uint32_t)i};
        keys[i] = given[i].key;
        values[i] = i;
    }
    const sorted_pairs sorted = {given, upload(t, keys, t->count, sizeof(uint32_t)),
                                 upload(t, values, t->count, sizeof(uint32_t))};
    const clcuda_segments segments = {upload(t, offsets, segment_count + 1, sizeof(uint32_t)),
                                      segment_count, .offset_type = CLCUDA_UINT32};
    EXPECT_OK(clcuda_sort_segments(queue, sorted.keys, sorted.values, t->count, &segments,
                                   CLCUDA_UINT32, sizeof(uint32_t), 0, NULL));
    return sorted;
}

static void check_segments(trial *t, const uint64_t *offsets, size_t segment_count) {
    const sorted_pairs sorted = sort_by_segment(t, offsets, segment_count);
    for (size_t i = 0; i < segment_count; i++)
        qsort(sorted.given + offsets[i], offsets[i + 1] - offsets[i], sizeof(pair),
              by_key_then_index);
    uint64_t *wanted = host_array(t, t->count, sizeof *wanted);
    for (size_t i = 0; i < t->count; i++)
        wanted[i] = sorted.given[i].key;
    expect_numbers(t, sorted.keys, wanted, t->count, sizeof(uint32_t));
    for (size_t i = 0; i < t->count; i++)
        wanted[i] = sorted.given[i].index;
    expect_numbers(t, sorted.values, wanted, t->count, sizeof(uint32_t));
}

typedef struct {
    size_t run, tile;
    size_t slack, stride; /* as in device/cuts.cl */
    size_t spans;
} layout;

static void sort_two(void) {
    trial t = begin_trial(CLCUDA_UINT32, 2);
    check_segments(&t, (const uint64_t[]){0, 2}, 1);
    end_trial(&t);
}

/* From here on the context merges, however few the keys. */
static layout find_layout(void) {
    sort_two();
    clc_plan_library *plans = (clc_plan_library *)context->primitives;
    plans->tuning.ranks = false;
    sort_two();
    const clc_plan *plan = &plans->first->plan;
    const size_t group = plan->variant.shape.group;
    const size_t slack = group < plan->tile / 8 ? group : plan->tile / 8;
    return (layout){plan->variant.shape.run, plan->tile, slack, plan->tile - slack, plan->spans};
}

/* Segments of `length` from `first` on, and between them now and then a short or an empty one. */
static void try_length(size_t count, size_t first, size_t length) {
    if (count > largest_count() || first > count || is_left_to_another_run(first + length))
        return;
    trial t = begin_trial(CLCUDA_UINT32, count);
    t.variant = (int)length;
    uint64_t *offsets = host_array(&t, 2 * count + 2, sizeof *offsets);
    size_t segments = 0;
    for (offsets[0] = first; offsets[segments] < count; segments++) {
        const size_t next = offsets[segments] + (segments % 2 ? next_random(&t) % 3 : length);
        offsets[segments + 1] = next < count ? next : count;
    }
    check_segments(&t, offsets, segments);
    end_trial(&t);
}

/* A further level of merges starts where a segment can reach past a power of two of runs. */
START_TEST(a_tile_takes_enough_levels_for_its_longest_segment) {
    const layout l = find_layout();
    try_length(l.tile, 0, 1);
    for (size_t reach = l.run; reach < l.tile; reach *= 2)
        for (size_t length = reach + 1; length <= reach + 2; length++) {
            try_length(l.tile, 0, length);
            /* One element lies before the middle of a tile of a power of two of runs, or after. */
            try_length(l.tile, l.tile / 2 - 1, length);
            try_length(l.tile, l.tile / 2 + 1 - length, length);
        }
}
END_TEST

/* The first segment starts where it just escapes a cut, and where it just does not. It ends just
 * before or after the start of the tile that brings another round. */
START_TEST(a_segment_takes_enough_rounds_for_its_pieces) {
    const layout l = find_layout();
    for (size_t back = l.slack; back <= l.slack + 1; back++)
        for (size_t tiles = 0; tiles <= 4; tiles++)
            for (size_t past = 0; past <= 1 && back + tiles + past; past++)
                try_length((tiles + 2) * l.stride + l.slack, l.stride - back,
                           back + tiles * l.stride + past);
    /* More tiles than groups, with segments that take from no round to three. */
    for (size_t length = l.stride / 2; length < 6 * l.stride; length *= 3)
        try_length((l.spans + 1) * l.stride + 1, 1, length);
}
END_TEST

/* A user's comparison may look its keys up in a table, so it must never see made-up ones. */
START_TEST(offsets_that_decrease_leave_only_the_inputs_pairs) {
    enum { RANKED = 600 };
    const size_t count = _i ? RANKED : 6 * find_layout().tile;
    for (size_t segments = 1; segments < 200; segments *= 3) {
        trial t = begin_trial(CLCUDA_UINT32, count < largest_count() ? count : largest_count());
        t.state = segments;
        uint64_t *offsets = host_array(&t, segments + 1, sizeof *offsets);
        for (size_t i = 0; i <= segments; i++)
            offsets[i] = i % 2 ? next_random(&t) % (t.count * 5 / 4) : i * t.count / segments;
        const sorted_pairs sorted = sort_by_segment(&t, offsets, segments);
        const uint32_t *keys = download(&t, sorted.keys);
        const uint32_t *indices = download(&t, sorted.values);
        size_t strangers = 0;
        for (size_t i = 0; i < t.count; i++)
            strangers += indices[i] >= t.count || sorted.given[indices[i]].key != keys[i];
        ck_assert_uint_eq(strangers, 0);
        end_trial(&t);
    }
}
END_TEST

void add_segment_sort_tests(TCase *tests) {
    tcase_add_test(tests, a_tile_takes_enough_levels_for_its_longest_segment);
    tcase_add_test(tests, a_segment_takes_enough_rounds_for_its_pieces);
    tcase_add_loop_test(tests, offsets_that_decrease_leave_only_the_inputs_pairs, 0, 2);
}
