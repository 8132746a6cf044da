/* Batched copy. */
#include "trial.h"

static void set_range(uint64_t *const *lists, size_t r, uint64_t from, uint64_t to,
                      uint64_t length) {
    lists[0][r] = from;
    lists[1][r] = to;
    lists[2][r] = length;
}

/* The variant is the size of an element, and the type that of the lists. Both buffers have `count`
 * elements. By the pattern, ranges are tiny, short, long, huge or mixed. They have gaps between,
 * and some are empty or leave a buffer. */
static void check_copy(trial *t) {
    const size_t bytes = (size_t)t->variant;
    const size_t longest[] = {2, 40, 3000, t->count};
    const size_t kind = t->pattern % (COUNT(longest) + 1);
    const unsigned char *in = random_bytes(t, t->count * bytes);
    unsigned char *wanted = random_bytes(t, t->count * bytes);
    clcuda_buffer *out = upload_bytes(t, wanted, t->count, bytes);
    uint64_t *lists[3];
    for (size_t i = 0; i < COUNT(lists); i++)
        lists[i] = host_array(t, t->count, sizeof(uint64_t));
    size_t ranges = 0;
    for (size_t end = t->count; end && ranges < t->count; ranges++) {
        const size_t most = longest[kind < COUNT(longest) ? kind : next_random(t) % 19 / 9];
        const size_t length = next_random(t) % ((most < end ? most : end) + 1);
        const size_t last = t->count - length;
        const size_t from = next_random(t) % 8 ? next_random(t) % (last + 1) : last;
        switch (next_random(t) % 20) {
        case 0: set_range(lists, ranges, last + 1, 0, length); break;
        case 1: set_range(lists, ranges, from, last + 1, length); break;
        case 2: set_range(lists, ranges, 1, 1, UINT64_MAX); break;
        default:
            end -= length;
            set_range(lists, ranges, from, end, length);
            memcpy(wanted + end * bytes, in + from * bytes, length * bytes);
            end -= end && next_random(t) % 2;
        }
    }
    clcuda_buffer *buffers[COUNT(lists)];
    for (size_t i = 0; i < COUNT(lists); i++)
        buffers[i] = upload(t, lists[i], ranges, bytes_of(t->type));
    clcuda_copy_ranges(queue, upload_bytes(t, in, t->count, bytes), buffers[0], buffers[1],
                       buffers[2], out, ranges, t->type, bytes, NULL);
    expect_elements(t, out, wanted, t->count, bytes);
}

START_TEST(ranges_of_any_lengths_are_copied_and_stray_ones_passed_over) {
    run_trials(check_copy, CLCUDA_UINT32, 16, THOROUGHLY);
    run_trials(check_copy, CLCUDA_UINT32, 1, SHIFTED);
    run_trials(check_copy, CLCUDA_UINT32, 20, SHIFTED);
    run_trials(check_copy, CLCUDA_INT64, 37, SHIFTED);
}
END_TEST

/* A CPU shares short ranges out by their number, and long ones by where they go. */
START_TEST(ranges_of_each_length_are_shared_out_among_groups) {
    enum { ELEMENTS = 1500007, BYTES = 5 };
    trial t = begin_trial(CLCUDA_UINT32, ELEMENTS < largest_count() ? ELEMENTS : largest_count());
    t.variant = BYTES;
    t.pattern = (pattern)_i;
    check_copy(&t);
    end_trial(&t);
}
END_TEST

void add_copy_tests(TCase *tests) {
    tcase_add_loop_test(tests, ranges_of_each_length_are_shared_out_among_groups, 0, 5);
    tcase_add_test(tests, ranges_of_any_lengths_are_copied_and_stray_ones_passed_over);
}
