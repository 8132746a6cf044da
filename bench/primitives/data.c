#include "data.h"

#include "../harness.h"
#include "job.h"

#include <stdlib.h>

/* Values start this many elements into their set, so that they are not the keys again. */
enum { VALUES_START = 64 };

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static uint64_t random_at(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static uint64_t next_integer(pattern data, uint64_t bits, uint64_t previous) {
    switch (data) {
    case RANDOM: return bits;
    case ODD: return bits | 0x100000001U;
    case SHORT_RUNS: return bits >> 61 ? previous : random_at(bits);
    case LONG_RUNS: return bits >> 54 ? previous : random_at(bits);
    case FLAGS: return bits & 1;
    case ASCENDING: return previous + (bits >> 61);
    case ALSO_ASCENDING: return previous + bits % 8;
    default: bench_fail("a row has integers, and a pattern of floating-point numbers");
    }
}

/* Fractions have 24 bits, so that no library rounds one into the next bin. */
static float next_real(pattern data, uint64_t bits) {
    const float fraction = (float)(uint32_t)(bits >> 40) * 0x1p-24F;
    switch (data) {
    case WHOLE: return (float)((int)(bits % 17) - 8);
    case UNIFORM: return fraction;
    case SKEWED: return bits % 10 ? 0.375F : fraction;
    default: bench_fail("a row has floating-point numbers, and a pattern of integers");
    }
}

static bool is_real(element type) {
    return type == FLOAT || type == DOUBLE;
}

static void *make_set(pattern data, element type, size_t count) {
    const size_t bytes = element_types[type].described.bytes;
    void *set = bench_allocate(count * bytes);
    const size_t scalars = bytes > sizeof(uint64_t) ? count * bytes / sizeof(uint64_t) : count;
    uint64_t integer = 0;
    for (size_t i = 0; i < scalars; i++) {
        const uint64_t bits = random_at(i);
        if (!is_real(type))
            integer = next_integer(data, bits, integer);
        switch (type) {
        case FLOAT: ((float *)set)[i] = next_real(data, bits); break;
        case DOUBLE: ((double *)set)[i] = next_real(data, bits); break;
        case UCHAR: ((uint8_t *)set)[i] = (uint8_t)integer; break;
        case USHORT: ((uint16_t *)set)[i] = (uint16_t)integer; break;
        case UINT: ((uint32_t *)set)[i] = (uint32_t)integer; break;
        default: ((uint64_t *)set)[i] = integer;
        }
    }
    return set;
}

static const char *set_of(data_sets *sets, pattern data, element type) {
    if (data == RANDOM && !is_real(type))
        type = UINT4; /* one set serves all */
    if (!sets->made[data][type])
        sets->made[data][type] = make_set(data, type, sets->most_elements + VALUES_START);
    return sets->made[data][type];
}

static pattern pattern_of_values(const row *of) {
    if (of->call == SELECT_FLAGGED || of->call == PARTITION_FLAGGED)
        return FLAGS;
    if (of->call == MERGE)
        return ALSO_ASCENDING;
    return is_real(of->values) ? WHOLE : RANDOM;
}

static size_t segment_length(const row *of, uint64_t bits) {
    if (of->most <= 8 * of->least)
        return of->least + bits % (of->most - of->least + 1);
    unsigned doublings = 3;
    while (of->least << (doublings + 1) <= of->most)
        doublings++;
    const size_t shortest = (size_t)of->least << (bits >> 32) % doublings;
    return shortest + (uint32_t)bits % shortest;
}

size_t cut_segments(const row *of, size_t count, uint32_t *offsets) {
    size_t segments = 0;
    for (size_t start = 0; start < count; segments++) {
        if (offsets)
            offsets[segments] = (uint32_t)start;
        start += segment_length(of, random_at(segments));
    }
    if (offsets)
        offsets[segments] = (uint32_t)count;
    return segments;
}

/* The bins grow wider from 0 to 1. */
static void make_edges(const job *work, float *edges) {
    if (table[work->row_index].keys != FLOAT)
        bench_fail("a row has edges that are not of float");
    for (size_t i = 0; i <= work->parts; i++) {
        const float fraction = (float)i / (float)work->parts;
        edges[i] = fraction * fraction;
    }
}

static void make_columns(const job *work, uint32_t *columns) {
    for (size_t i = 0; i < work->count; i++)
        columns[i] = (uint32_t)(random_at(i) / 17 % work->parts);
}

/* The PLACES or the LENGTHS of the segments of cut_segments. */
static void make_ranges(const job *work, array which, uint32_t *list) {
    for (size_t i = 0, left = work->count; i < work->parts; i++) {
        const size_t whole = segment_length(&table[work->row_index], random_at(i));
        const size_t length = whole < left ? whole : left;
        left -= length;
        list[i] = (uint32_t)(which == PLACES ? left : length);
    }
}

const void *input_of(data_sets *sets, const job *work, array which) {
    const row *of = &table[work->row_index];
    if (which == IN)
        return set_of(sets, of->data, of->keys);
    if (which == IN_VALUES)
        return set_of(sets, pattern_of_values(of), of->values) +
               VALUES_START * element_types[of->values].described.bytes;
    free(sets->bounds);
    sets->bounds = bench_allocate(bytes_of(work, which));
    if (of->call == SPMV && which == PLACES)
        make_columns(work, sets->bounds);
    else if (which != BOUNDS)
        make_ranges(work, which, sets->bounds);
    else if (has_segments(of))
        cut_segments(of, work->count, sets->bounds);
    else
        make_edges(work, sets->bounds);
    return sets->bounds;
}

void free_data_sets(data_sets *sets) {
    for (pattern data = 0; data < PATTERN_COUNT; data++)
        for (element type = 0; type < ELEMENT_COUNT; type++)
            free(sets->made[data][type]);
    free(sets->bounds);
}
