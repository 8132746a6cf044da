#include <clcuda/collectives.h>

#ifndef __CLCUDA_DRIVER_SUB_GROUPS__
#error The driver has sub-groups, and the collectives were not told
#endif

// Each writes three rows of `out`, with one result for each work-item.
#define FOLDS(level, name, x, scratch)                                                             \
    out[row++ * items] = clcuda_##level##_scan_exclusive_##name(x, scratch);                       \
    out[row++ * items] = clcuda_##level##_scan_inclusive_##name(x, scratch);                       \
    out[row++ * items] = clcuda_##level##_reduce_##name(x, scratch)

kernel void fold(global const int *in, global long *out) {
    local uint words[CLCUDA_SCRATCH_SIZE(256)];
    local long longs[CLCUDA_SCRATCH_SIZE(256)];
    const uint items = clcuda_work_group_size();
    const int x = in[clcuda_work_group_local_id()];
    uint row = 0;
    out += clcuda_work_group_local_id();
    FOLDS(work_group, min, (uint)x, words);
    FOLDS(sub_group, min, (uint)x, words);
    FOLDS(work_group, max, x * 0x100000001L, longs);
    FOLDS(sub_group, max, x * 0x100000001L, longs);
}
