// The frame of ../group_calls.c, which writes calls.h: a CALL for each function under test.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// A call has a row of the table, which holds each work-item's `x` and then its result.
#define CALL(T, to_long, expression)                                                               \
    {                                                                                              \
        const T x = (T)*cell;                                                                      \
        *cell = to_long(expression);                                                               \
        cell += row_length;                                                                        \
    }

#ifdef WORK_GROUP
#define TEAM 0
#define LANE get_local_linear_id()
#define SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))
#else
#define TEAM get_sub_group_id()
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()
#endif

#ifdef REQUIRED
__attribute__((reqd_work_group_size(REQUIRED)))
#endif
kernel void
run(global long *table, global int4 *items) {
    const size_t row_length = get_global_size(0) * get_global_size(1) * get_global_size(2);
    const size_t item = get_global_linear_id();
    const uint lane = LANE, size = SIZE;
    const size_t group =
        (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
        get_group_id(0);
    const int is_active = items[item].w;
    items[item].xyz = (int3)((int)group, (int)TEAM, (int)lane);
    global long *cell = table + item;
#ifdef DIVERGES
    if (is_active)
#endif
    {
#include "calls.h"
    }
}
