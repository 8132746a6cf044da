#include <clcuda/collectives.h>

#include "either_language.cl"

// x -> a * x + b. Composing these is associative, and does not commute.
#define COMPOSE(f, g) PAIR((f).x *(g).x, (f).y *(g).x + (g).y)
CLCUDA_DEFINE_SHUFFLES(uint2)
CLCUDA_DEFINE_COLLECTIVES(compose, uint2, COMPOSE, PAIR(1, 0))

// Each row of `out` has one result for each work-item.
kernel void collect(GLOBAL const int *in, GLOBAL long *out) {
    local int ints[256];
    local uint words[256];
    local long longs[CLCUDA_SCRATCH_SIZE(256)];
    local float floats[CLCUDA_SCRATCH_SIZE(256)];
    local uint2 maps[CLCUDA_SCRATCH_SIZE(256)];
    const uint i = clcuda_work_group_local_id(), n = clcuda_work_group_size();
    const int x = in[i];
    const uint2 map = PAIR(x | 1, x);
    out += i;
    out[0 * n] = CLCUDA_SUB_GROUP_SIZE;
    out[1 * n] = clcuda_work_group_reduce_add(x, ints);
    out[2 * n] = clcuda_work_group_scan_inclusive_add((long)x << 32, longs) >> 32;
    out[3 * n] = clcuda_work_group_scan_exclusive_min(x, ints);
    out[4 * n] = (long)clcuda_work_group_reduce_max((float)x, floats);
    out[5 * n] = clcuda_work_group_scan_exclusive_compose(map, maps).y;
    out[6 * n] = clcuda_work_group_reduce_compose(map, maps).y;
    out[7 * n] = clcuda_work_group_broadcast(x, n / 2, ints);
    out[8 * n] = clcuda_work_group_shuffle(x, n - 1 - i, ints);
    out[9 * n] = clcuda_sub_group_reduce_add((long)x, longs);
    out[10 * n] = clcuda_sub_group_scan_exclusive_add(x, ints);
    out[11 * n] = clcuda_sub_group_shuffle(
        x, clcuda_sub_group_size() - 1 - clcuda_sub_group_local_id(), ints);
    out[12 * n] = clcuda_sub_group_broadcast(x, 0u, ints);
    out[13 * n] = (long)clcuda_sub_group_ballot(x & 1, words);
    out[14 * n] = (long)clcuda_sub_group_reduce_add((float)x, floats);
    out[15 * n] =
        clcuda_sub_group_broadcast((long)x << 32, clcuda_sub_group_size() / 2, longs) >> 32;
    clcuda_work_group_ballot(x & 1, words);
    out[16 * n] = words[i / 32] >> i % 32 & 1;
}
