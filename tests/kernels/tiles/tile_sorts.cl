#include "tile_trial.cl"

// A value is the place that its key had, and its row holds that key.
#define EMIT_PAIRS_AFTER(call)                                                                     \
    EACH_OWN values[i] = at;                                                                       \
    EMIT_AFTER(call);                                                                              \
    EMIT_EACH(in[min((uint)values[i], ROW - 1u)])

#ifdef RADIX_SORT
#define JOIN(function, name) function##_##name
#define NAMED(function, name) JOIN(function, name)
CLCUDA_DEFINE_TILE_RADIX_SORT(keys, data)
CLCUDA_DEFINE_TILE_RADIX_SORT_PAIRS(pairs, data, VALUE)

// `setting` has the first bit, and 256 times the end.
TRIAL(sorts) {
    local clcuda_radix_sort_scratch_keys of_keys;
    local clcuda_radix_sort_scratch_pairs of_pairs;
    const uint begin = setting % 256, end = setting / 256;
    TYPE items[ITEMS];
    VALUE values[ITEMS];
#if WHOLE_KEYS
    EMIT_AFTER(NAMED(RADIX_SORT, keys)(items, &of_keys));
    EMIT_PAIRS_AFTER(NAMED(RADIX_SORT, pairs)(items, values, VALID, begin, end, &of_pairs));
#else
    EMIT_AFTER(NAMED(RADIX_SORT, keys)(items, VALID, &of_keys));
    EMIT_PAIRS_AFTER(NAMED(RADIX_SORT, pairs)(items, values, begin, end, &of_pairs));
#endif
}
#else
// Most keys are equal to others in this order, so a sort that is not stable shows.
FUNCTION bool has_lesser_start(TYPE a, TYPE b) {
    return *(uchar *)&a % 32 < *(uchar *)&b % 32;
}
CLCUDA_DEFINE_TILE_MERGE_SORT(keys, data, has_lesser_start)
CLCUDA_DEFINE_TILE_MERGE_SORT_PAIRS(pairs, data, VALUE, has_lesser_start)

TRIAL(sorts) {
    local clcuda_merge_sort_scratch_keys of_keys;
    local clcuda_merge_sort_scratch_pairs of_pairs;
    TYPE items[ITEMS];
    VALUE values[ITEMS];
#if WHOLE_KEYS
    EMIT_AFTER(clcuda_tile_merge_sort_keys(items, &of_keys));
    EMIT_PAIRS_AFTER(clcuda_tile_merge_sort_pairs(items, values, VALID, &of_pairs));
#else
    EMIT_AFTER(clcuda_tile_merge_sort_keys(items, VALID, &of_keys));
    EMIT_PAIRS_AFTER(clcuda_tile_merge_sort_pairs(items, values, &of_pairs));
#endif
}
#endif
