#ifdef LOCAL_MEMORY
#undef __CLCUDA_DRIVER_SUB_GROUPS__
#endif
#include <clcuda/collectives.h>

#define SUM(collective)                                                                            \
    kernel void collective##_uint(global const uint *in, global uint *out) {                       \
        local uint scratch[CLCUDA_SCRATCH_SIZE(256)];                                              \
        out[get_global_id(0)] = clcuda_##collective##_add(in[get_global_id(0)], scratch);          \
    }

SUM(work_group_reduce)
SUM(work_group_scan_inclusive)
SUM(sub_group_reduce)
SUM(sub_group_scan_inclusive)
