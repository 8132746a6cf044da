#include "job.h"

#include "data.h"

const element_type element_types[ELEMENT_COUNT] = {
    [UCHAR] = {{"uchar", 1}, CLCUDA_UINT8}, [USHORT] = {{"ushort", 2}, CLCUDA_UINT16},
    [UINT] = {{"uint", 4}, CLCUDA_UINT32},  [ULONG] = {{"ulong", 8}, CLCUDA_UINT64},
    [FLOAT] = {{"float", 4}, CLCUDA_FLOAT}, [DOUBLE] = {{"double", 8}, CLCUDA_DOUBLE},
    [UINT2] = {.described = {"uint2", 8}},  [UINT4] = {.described = {"uint4", 16}},
};

static const char *const expressions[] = {
    [BUILT_IN] = NULL,
    [SUMMARY] = "(uint4)(a.x + b.x, a.y ^ b.y, min(a.z, b.z), max(a.w, b.w))",
    [AFFINE] = "(uint2)(a.x * b.x, a.y * b.x + b.y)",
    [IS_ODD] = "x & 1",
    [LESS] = "a < b",
    [LESS_BY_FIELD] = "a.x < b.x",
};

job job_of(size_t row_index, size_t count) {
    const row *of = &table[row_index];
    size_t parts = has_segments(of) ? cut_segments(of, count, NULL) : of->most;
    if (of->call == TOP_K && parts > count)
        parts = count;
    return (job){row_index, count, parts, expressions[of->function]};
}

bool has_segments(const row *of) {
    return of->call == REDUCE_SEGMENTS || of->call == SORT_SEGMENTS || of->call == COPY_RANGES ||
           of->call == SPMV;
}

size_t out_counts_of(const row *of) {
    if (of->call == THREE_WAY)
        return 2;
    return of->call >= SELECT_IF && of->call <= REDUCE_BY_KEY;
}

bool is_sort(const row *of) {
    return (of->call >= SORT_KEYS && of->call <= MERGE_SORT) || of->call == SORT_SEGMENTS;
}

extent extent_of(const job *work, const size_t out_counts[2]) {
    const size_t out_count = out_counts[0];
    const row *of = &table[work->row_index];
    const size_t key = element_types[of->keys].described.bytes;
    const size_t value = element_types[of->values].described.bytes;
    switch (of->call) {
    case REDUCE:
    case DOT: return (extent){.bytes = key};
    case ARG_MAX: return (extent){.bytes = offsetof(clcuda_extremum, value) + key};
    case TOP_K:
    case SPMV:
    case REDUCE_SEGMENTS: return (extent){.bytes = work->parts * key};
    case SELECT_IF:
    case SELECT_FLAGGED:
    case UNIQUE: return (extent){.bytes = out_count * key};
    case RUN_LENGTHS: return (extent){out_count * key, .counts = out_count};
    case THREE_WAY:
        return (extent){out_count * key, out_counts[1] * key,
                        .third_bytes = (work->count - out_count - out_counts[1]) * key};
    case SCAN_BY_KEY: return (extent){.value_bytes = work->count * value};
    case HISTOGRAM_RGBA: return (extent){.counts = 3 * work->parts};
    case UNIQUE_BY_KEY:
    case REDUCE_BY_KEY: return (extent){out_count * key, .value_bytes = out_count * value};
    case HISTOGRAM_EVEN:
    case HISTOGRAM_EDGES: return (extent){.counts = work->parts};
    case SORT_PAIRS: return (extent){work->count * key, .value_bytes = work->count * value};
    default: return (extent){.bytes = work->count * key};
    }
}

size_t bytes_of(const job *work, array which) {
    const row *of = &table[work->row_index];
    const extent most = extent_of(work, (size_t[]){work->count, 0});
    const size_t key = element_types[of->keys].described.bytes;
    switch (which) {
    case IN: return work->count * key;
    case IN_VALUES: return work->count * element_types[of->values].described.bytes;
    case BOUNDS:
        if (has_segments(of))
            return (work->parts + 1) * sizeof(uint32_t);
        return of->call == HISTOGRAM_EDGES ? (work->parts + 1) * key : 0;
    case PLACES:
        if (of->call == SPMV)
            return work->count * sizeof(uint32_t);
        return of->call == COPY_RANGES ? work->parts * sizeof(uint32_t) : 0;
    case LENGTHS: return of->call == COPY_RANGES ? work->parts * sizeof(uint32_t) : 0;
    case OUT: return most.bytes;
    case OUT_VALUES:
        if (of->call == THREE_WAY)
            return most.bytes;
        return most.value_bytes + most.counts * sizeof(uint64_t);
    case OUT_THIRD: return of->call == THREE_WAY ? most.bytes : 0;
    default: return (of->call == THREE_WAY ? 3 : out_counts_of(of)) * sizeof(uint64_t);
    }
}

void make_room(size_t bytes[ARRAY_COUNT], const job *work) {
    for (array which = 0; which < ARRAY_COUNT; which++) {
        const size_t used = bytes_of(work, which);
        const size_t needed = used > sizeof(clcuda_extremum) ? used : sizeof(clcuda_extremum);
        if (bytes[which] < needed)
            bytes[which] = needed;
    }
}
