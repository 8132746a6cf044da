#include "trial.h"

#include <float.h>
#include <math.h>

__extension__ typedef __int128 whole;

static const struct range {
    clcuda_type type;
    size_t bins;
    double low, high;
} ranges[] = {
    {CLCUDA_FLOAT, 256, 0, 128}, /* for reals, ranges that make each step exact */
    {CLCUDA_DOUBLE, 4096, 0, 64},         {CLCUDA_UINT8, 256, 0, 256},
    {CLCUDA_INT8, 7, -1000, 100},         {CLCUDA_UINT8, 3, 300, 400},
    {CLCUDA_INT16, 70001, -30000, 30001}, {CLCUDA_INT32, 1000, -0x1p31, 0x1p31},
    {CLCUDA_UINT32, 257, 17, 1e10},       {CLCUDA_INT64, 3, -0x1p63, 0x1p63},
    {CLCUDA_UINT64, 4095, 1e18, 0x1p64},  {CLCUDA_HALF, 64, 0, 32},
};

static void check_even(trial *t) {
    const struct range *range = &ranges[t->variant];
    const whole width = (whole)range->high - (whole)range->low;
    uint64_t *in = numbers(t, t->type);
    uint64_t *wanted = host_array(t, range->bins, sizeof *wanted);
    for (size_t i = 0; i < t->count; i++) {
        if (t->pattern == RANDOM && i % 2 && !is_real(t->type) && bytes_of(t->type) > 2) {
            const whole edge = width * (whole)(in[i] % range->bins) / (whole)range->bins;
            in[i] = bits_of(t->type, (long double)((whole)range->low + edge + (whole)(i / 2 % 2)));
        }
        const long double x = value_of(t->type, in[i]);
        if (x >= range->low && x < range->high)
            wanted[is_real(t->type)
                       ? (size_t)(x * range->bins / range->high)
                       : (size_t)(((whole)x - (whole)range->low) * range->bins / width)]++;
    }
    clcuda_buffer *out = output(t, range->bins, sizeof *wanted);
    clcuda_histogram_even(queue, upload(t, in, t->count, bytes_of(t->type)), out, t->count,
                          range->bins, t->type, range->low, range->high, NULL);
    expect_numbers(t, out, wanted, range->bins, sizeof *wanted);
}

START_TEST(equal_bins_equal_the_host) {
    run_trials(check_even, ranges[_i].type, _i, _i == 0 ? THOROUGHLY : _i == 2 ? SHIFTED : BRIEFLY);
}
END_TEST

/* Either side of each number of bins at which the kernels change, on devices of much and of little
 * local memory. The bins are of one value each, so some are past the last of a byte. */
static void check_many_bins(trial *t) {
    const size_t bins = (size_t)t->variant;
    uint64_t *in = numbers(t, t->type);
    uint64_t *wanted = host_array(t, bins, sizeof *wanted);
    for (size_t i = 0; i < t->count; i++) {
        /* In turn: the pattern, the last bins and the value past them, and mostly one bin. */
        const size_t stretch = i * 6 / t->count;
        if (bytes_of(t->type) > 1)
            in[i] = stretch % 3 == 1                          ? bins - in[i] % 3
                    : stretch % 3 == 2 && next_random(t) % 10 ? stretch
                                                              : in[i] % bins;
        if (in[i] < bins)
            wanted[in[i]]++;
    }
    clcuda_buffer *out = output(t, bins, sizeof *wanted);
    clcuda_histogram_even(queue, upload(t, in, t->count, bytes_of(t->type)), out, t->count, bins,
                          t->type, 0, (double)bins, NULL);
    expect_numbers(t, out, wanted, bins, sizeof *wanted);
}

START_TEST(no_count_is_lost_wherever_the_bins_are_kept) {
    const int limit = info->local_memory >= 40 << 10 ? 8192 : 2048;
    run_trials(check_many_bins, CLCUDA_UINT8, 1024, BRIEFLY);
    run_trials(check_many_bins, CLCUDA_UINT8, 1025, BRIEFLY);
    run_trials(check_many_bins, CLCUDA_UINT16, limit / 2 + 1, BRIEFLY);
    run_trials(check_many_bins, CLCUDA_UINT16, limit, BRIEFLY);
    run_trials(check_many_bins, CLCUDA_UINT16, limit + 1, THOROUGHLY);
}
END_TEST

/* Each start within a word, with fewer bytes than reach the next word, and more. The longest gives
 * a CPU's second core a span that starts within a pixel. */
START_TEST(bytes_are_counted_from_any_address_in_any_number_of_channels) {
    const size_t channels = (size_t)_i;
    const size_t lengths[] = {1, 2, 3, 5, 301, is_simulator() ? 302 : 100003};
    for (size_t i = 0; i < 4 * COUNT(lengths); i++) {
        const size_t start = i % 4;
        const size_t pixels = lengths[i / 4];
        trial t = begin_trial(CLCUDA_UINT8, pixels * channels);
        const unsigned char *bytes = random_bytes(&t, start + t.count);
        uint64_t *wanted = host_array(&t, channels * 128, sizeof *wanted);
        for (size_t at = 0; at < t.count; at++)
            wanted[at % channels * 128 + bytes[start + at] / 2]++;
        clcuda_buffer *all = upload_bytes(&t, bytes, start + t.count, 1);
        CLCUDA_AUTO(buffer) in = clcuda_buffer_create_view(all, start, t.count);
        clcuda_buffer *out = output(&t, channels * 128, sizeof *wanted);
        clcuda_histogram_channels_even(queue, in, out, pixels, channels, channels, 128,
                                       CLCUDA_UINT8, 0, 256, NULL);
        expect_numbers(&t, out, wanted, channels * 128, sizeof *wanted);
        end_trial(&t);
    }
}
END_TEST

static void expect_bins(const float *in, size_t count, double low, double high, size_t bins,
                        const uint64_t *wanted) {
    trial t = begin_trial(CLCUDA_FLOAT, count);
    clcuda_buffer *out = output(&t, bins, sizeof *wanted);
    clcuda_histogram_even(queue, upload_bytes(&t, in, count, sizeof *in), out, count, bins,
                          CLCUDA_FLOAT, low, high, NULL);
    expect_numbers(&t, out, wanted, bins, sizeof *wanted);
    end_trial(&t);
}

START_TEST(a_float_on_an_edge_starts_its_bin_and_any_finite_range_works) {
    float edges[101];
    uint64_t ones[100];
    for (size_t i = 0; i < COUNT(edges); i++)
        edges[i] = 41 * (float)i;
    for (size_t i = 0; i < COUNT(ones); i++)
        ones[i] = 1;
    expect_bins(edges, COUNT(edges), 0, 4100, COUNT(ones), ones);
    expect_bins((float[]){-FLT_MAX, -1e38F, 1e38F, nextafterf(FLT_MAX, 0), FLT_MAX, NAN}, 6,
                -FLT_MAX, FLT_MAX, 2, (uint64_t[]){2, 2});
    expect_bins((float[]){0x1.1p-125F, 0x1.fp-125F, 0x1.fp-125F}, 3, 0x1p-125, 0x1p-124, 4,
                (uint64_t[]){1, 0, 0, 2});
    /* As floats, 0.7 is a little less and 1.1 a little more. */
    expect_bins((float[]){0.7F, 0.8F, 1.1F, nextafterf(1.1F, 0)}, 4, 0.7, 1.1, 2,
                (uint64_t[]){1, 1});
}
END_TEST

static void check_edges(trial *t) {
    const size_t bins = (size_t)t->variant;
    const uint64_t *in = numbers(t, t->type);
    uint64_t *edges = host_array(t, bins + 1, sizeof *edges);
    uint64_t *wanted = host_array(t, bins, sizeof *wanted);
    long double edge = -100;
    for (size_t b = 0; b <= bins; b++)
        edges[b] = bits_of(t->type, edge += (long double)(next_random(t) % 8));
    for (size_t i = 0; i < t->count; i++) {
        const long double x = value_of(t->type, in[i]);
        size_t passed = 0;
        while (passed <= bins && value_of(t->type, edges[passed]) <= x)
            passed++;
        if (passed && passed <= bins)
            wanted[passed - 1]++;
    }
    clcuda_buffer *out = output(t, bins, sizeof *wanted);
    clcuda_histogram_edges(queue, upload(t, in, t->count, bytes_of(t->type)),
                           upload(t, edges, bins + 1, bytes_of(t->type)), out, t->count, bins,
                           t->type, NULL);
    expect_numbers(t, out, wanted, bins, sizeof *wanted);
}

static void check_snippet(trial *t) {
    const affine *maps = affines(t);
    uint64_t wanted[10] = {0};
    for (size_t i = 0; i < t->count; i++)
        if ((maps[i].shift + i) % 14 - 2 < COUNT(wanted))
            wanted[(maps[i].shift + i) % 14 - 2]++;
    const clcuda_snippet bin = {affine_fold.in, affine_fold.source,
                                .expression = "(int)((x.shift + i) % 14) - 2"};
    clcuda_buffer *out = output(t, COUNT(wanted), sizeof *wanted);
    clcuda_histogram_with(queue, upload_bytes(t, maps, t->count, sizeof *maps), out, t->count,
                          COUNT(wanted), &bin, NULL);
    expect_numbers(t, out, wanted, COUNT(wanted), sizeof *wanted);
}

START_TEST(given_bins_equal_the_host) {
    run_trials(check_edges, CLCUDA_FLOAT, 37, AT_EDGES);
    run_trials(check_edges, CLCUDA_INT8, 1, BRIEFLY);
    run_trials(check_snippet, CLCUDA_UINT32, 0, BRIEFLY);
}
END_TEST

enum { EVEN_PIXELS, EDGED_PIXELS, CHOSEN_PIXELS };

static const struct layout {
    size_t channels, counted, bins;
} layouts[] = {
    [EVEN_PIXELS] = {4, 3, 64}, [EDGED_PIXELS] = {3, 3, 9}, [CHOSEN_PIXELS] = {5, 2, 3000}};

/* Channel c has edges from 5 * c on, that are 7 + c apart. */
static long double edge_of(size_t channel, size_t bin) {
    return (long double)(5 * channel + bin * (7 + channel));
}

static long double bin_of_pixel(const trial *t, uint64_t bits, size_t channel) {
    const long double x = value_of(t->type, bits);
    if (t->variant == EDGED_PIXELS)
        return (x - edge_of(channel, 0)) / (edge_of(channel, 1) - edge_of(channel, 0));
    return t->variant == EVEN_PIXELS ? (x - 100) / 2 : (long double)(bits >> (4 + channel));
}

static void check_channels(trial *t) {
    const struct layout l = layouts[t->variant];
    const size_t bytes = bytes_of(t->type);
    const size_t pixels = t->count / l.channels;
    const uint64_t *values = numbers(t, t->type);
    uint64_t *wanted = host_array(t, l.counted * l.bins, sizeof *wanted);
    for (size_t i = 0; i < pixels * l.channels; i++) {
        const size_t channel = i % l.channels;
        const long double bin = bin_of_pixel(t, values[i], channel);
        if (channel < l.counted && bin >= 0 && bin < l.bins)
            wanted[channel * l.bins + (size_t)bin]++;
    }
    clcuda_buffer *in = upload(t, values, t->count, bytes);
    clcuda_buffer *out = output(t, l.counted * l.bins, sizeof *wanted);
    if (t->variant == EVEN_PIXELS) {
        clcuda_histogram_channels_even(queue, in, out, pixels, l.channels, l.counted, l.bins,
                                       t->type, 100, 228, NULL);
    } else if (t->variant == EDGED_PIXELS) {
        const size_t count = l.counted * (l.bins + 1);
        uint64_t *edges = host_array(t, count, sizeof *edges);
        for (size_t i = 0; i < count; i++)
            edges[i] = bits_of(t->type, edge_of(i / (l.bins + 1), i % (l.bins + 1)));
        clcuda_histogram_channels_edges(queue, in, upload(t, edges, count, bytes), out, pixels,
                                        l.channels, l.counted, l.bins, t->type, NULL);
    } else {
        const clcuda_snippet bin = {clcuda_element_of(t->type), .expression = "x >> (4 + i % 5)"};
        clcuda_histogram_channels_with(queue, in, out, pixels, l.channels, l.counted, l.bins, &bin,
                                       NULL);
    }
    expect_numbers(t, out, wanted, l.counted * l.bins, sizeof *wanted);
}

START_TEST(each_counted_channel_has_its_own_bins) {
    run_trials(check_channels, CLCUDA_UINT8, EVEN_PIXELS, THOROUGHLY);
    run_trials(check_channels, CLCUDA_HALF, EDGED_PIXELS, SHIFTED);
    run_trials(check_channels, CLCUDA_UINT16, CHOSEN_PIXELS, BRIEFLY);
}
END_TEST

void add_histogram_tests(TCase *tests) {
    tcase_add_loop_test(tests, equal_bins_equal_the_host, 0, COUNT(ranges));
    tcase_add_test(tests, a_float_on_an_edge_starts_its_bin_and_any_finite_range_works);
    tcase_add_test(tests, no_count_is_lost_wherever_the_bins_are_kept);
    tcase_add_loop_test(tests, bytes_are_counted_from_any_address_in_any_number_of_channels, 1, 5);
    tcase_add_test(tests, given_bins_equal_the_host);
    tcase_add_test(tests, each_counted_channel_has_its_own_bins);
}
