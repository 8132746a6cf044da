/* A trial's inputs, and its buffers. */
#include "trial.h"

#include <math.h>

enum { GUARD = 0xa5, GUARD_BYTES = 256 };

uint64_t next_random(trial *t) {
    return split_mix(&t->state);
}

void *host_array(trial *t, size_t count, size_t bytes) {
    ck_assert_uint_lt(t->memory_count, COUNT(t->memory));
    void *memory = t->memory[t->memory_count++] = calloc(count + 1, bytes);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

unsigned char *random_bytes(trial *t, size_t count) {
    unsigned char *bytes = host_array(t, count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)next_random(t);
    return bytes;
}

static uint64_t extreme(clcuda_type type, uint64_t choice) {
    const uint64_t top = (uint64_t)1 << (8 * bytes_of(type) - 1);
    const uint64_t infinity = is_real(type) ? bits_of(type, INFINITY) : 2;
    /* As reals: zero, the least and the greatest, infinity, and two NaNs; of either sign. */
    const uint64_t magnitudes[] = {0, 1, infinity - 1, infinity, infinity | infinity >> 1, top - 1};
    return magnitudes[choice / 2 % COUNT(magnitudes)] | (choice % 2 ? top : 0);
}

uint64_t *numbers(trial *t, clcuda_type type) {
    uint64_t *bits = host_array(t, t->count, sizeof *bits);
    const unsigned unused = 64 - 8 * (unsigned)bytes_of(type);
    const uint64_t few[] = {next_random(t), next_random(t), next_random(t)};
    for (size_t i = 0; i < t->count; i++) {
        uint64_t x = next_random(t);
        if (t->pattern == ASCENDING || t->pattern == DESCENDING)
            x = UINT64_MAX / 2 / t->count * (t->pattern == ASCENDING ? i : t->count - i);
        else if (t->pattern == CONSTANT || t->pattern == FEW_VALUES)
            x = few[t->pattern == CONSTANT ? 0 : x % COUNT(few)];
        if (t->pattern == EXTREMES)
            bits[i] = extreme(type, x);
        else
            bits[i] =
                is_real(type) ? bits_of(type, (long double)(int64_t)x * 0x1p-56L) : x >> unused;
    }
    return bits;
}

uint64_t *terms(trial *t, clcuda_type type, clcuda_op op) {
    uint64_t *bits = numbers(t, type);
    const uint64_t minus_zero = bits_of(type, -0.0L);
    for (size_t i = 0; i < t->count; i++) {
        if (!is_real(type))
            bits[i] |= op == CLCUDA_PRODUCT; /* even factors soon give zero */
        else if (op == CLCUDA_SUM)
            bits[i] = bits_of(type, (int)(bits[i] % 5) - 2);
        else if (op == CLCUDA_PRODUCT)
            bits[i] = bits_of(type, bits[i] % 3 ? 1 : -1);
        else if (bits[i] == minus_zero && op != CLCUDA_ARG_MIN && op != CLCUDA_ARG_MAX)
            bits[i] = 0; /* fmin may give either zero */
    }
    return bits;
}

affine *affines(trial *t) {
    affine *maps = host_array(t, t->count, sizeof *maps);
    for (size_t i = 0; i < t->count; i++)
        maps[i] = (affine){(uint32_t)next_random(t) | 1, (uint32_t)next_random(t), 1};
    return maps;
}

const uint64_t *random_segments(trial *t, clcuda_type offset_type, clcuda_segments *segments) {
    const size_t longest[] = {3, 40, 3000, t->count + 1};
    const size_t kind = next_random(t) % (COUNT(longest) + 1);
    const size_t end = t->count - next_random(t) % 2 * (next_random(t) % (t->count / 8 + 1));
    uint64_t *offsets = host_array(t, t->count + 4, sizeof *offsets);
    size_t count = 0;
    offsets[0] = next_random(t) % 2 * (next_random(t) % (end / 8 + 1));
    for (; count < t->count + 3 && (offsets[count] < end || next_random(t) % 2); count++) {
        const size_t most = longest[kind < COUNT(longest) ? kind : next_random(t) % 3];
        const size_t next = offsets[count] + next_random(t) % (most + 1);
        offsets[count + 1] = next < end ? next : end;
    }
    *segments = (clcuda_segments){upload(t, offsets, count + 1, bytes_of(offset_type)), count,
                                  .offset_type = offset_type};
    return offsets;
}

clcuda_buffer *upload_bytes(trial *t, const void *data, size_t count, size_t bytes) {
    const size_t offset = GUARD_BYTES + (t->is_shifted ? bytes : 0);
    const size_t total = offset + count * bytes + GUARD_BYTES;
    unsigned char *all = malloc(total);
    ck_assert_ptr_nonnull(all);
    memset(all, GUARD, total);
    if (data)
        memcpy(all + offset, data, count * bytes);
    CLCUDA_AUTO(buffer) root = clcuda_buffer_create(context, total, 0);
    clcuda_buffer_write(root, queue, 0, total, all);
    free(all);
    ck_assert_uint_lt(t->buffer_count, COUNT(t->buffers));
    return t->buffers[t->buffer_count++] = clcuda_buffer_create_view(root, offset, count * bytes);
}

static void *packed(trial *t, const uint64_t *bits, size_t count, size_t bytes) {
    unsigned char *data = host_array(t, count, bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(data + i * bytes, &bits[i], bytes);
    return data;
}

clcuda_buffer *upload(trial *t, const uint64_t *bits, size_t count, size_t bytes) {
    return upload_bytes(t, packed(t, bits, count, bytes), count, bytes);
}

clcuda_buffer *output(trial *t, size_t count, size_t bytes) {
    return upload_bytes(t, NULL, count, bytes);
}

static bool is_guard(const unsigned char *bytes, size_t count) {
    return !count || (bytes[0] == GUARD && memcmp(bytes, bytes + 1, count - 1) == 0);
}

void *download(trial *t, clcuda_buffer *buffer) {
    const clcuda_error *error = clcuda_last_error();
    ck_assert_msg(!error, "%s: %s: %.1500s", describe(t), error->call, error->message);
    size_t offset = 0;
    clcuda_buffer *root = clcuda_buffer_root(buffer, &offset);
    const size_t total = clcuda_buffer_size(root);
    unsigned char *all = host_array(t, total, 1);
    EXPECT_OK(clcuda_buffer_read(root, queue, 0, total, all));
    ck_assert_msg(is_guard(all, offset) && is_guard(all + total - GUARD_BYTES, GUARD_BYTES),
                  "%s: a byte outside the buffer was written", describe(t));
    return all + offset;
}

void expect_elements(trial *t, clcuda_buffer *buffer, const void *wanted, size_t count,
                     size_t bytes) {
    const unsigned char *got = download(t, buffer);
    const unsigned char *expected = wanted;
    for (size_t i = 0; i < count * bytes; i += bytes) {
        if (memcmp(got + i, expected + i, bytes) == 0)
            continue;
        unsigned long long starts[2] = {0};
        memcpy(&starts[0], got + i, bytes < 8 ? bytes : 8);
        memcpy(&starts[1], expected + i, bytes < 8 ? bytes : 8);
        ck_abort_msg("%s: element %zu of %zu is 0x%llx, not 0x%llx", describe(t), i / bytes, count,
                     starts[0], starts[1]);
    }
    ck_assert_msg(is_guard(got + count * bytes, clcuda_buffer_size(buffer) - count * bytes),
                  "%s: more than %zu elements were written", describe(t), count);
}

void expect_numbers(trial *t, clcuda_buffer *buffer, const uint64_t *wanted, size_t count,
                    size_t bytes) {
    expect_elements(t, buffer, packed(t, wanted, count, bytes), count, bytes);
}

void expect_count(trial *t, clcuda_buffer *buffer, uint64_t wanted) {
    expect_elements(t, buffer, &wanted, 1, sizeof wanted);
}
