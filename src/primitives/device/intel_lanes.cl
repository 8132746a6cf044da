// What driver_lanes.cl needs, for an OpenCL driver with Intel's sub-groups. tile.cl has each kernel
// require this size. All of Intel's GPUs have it, and 32 would halve a work-item's registers.
#pragma once

#define __CLCUDA_SHUFFLE_WIDTH__ 16

__CLCUDA_INLINE__ uint clc_word_from(uint word, uint lane) {
    return intel_sub_group_shuffle(word, lane % __CLCUDA_SHUFFLE_WIDTH__);
}

__CLCUDA_INLINE__ uint clc_word_from_below(uint word, uint by) {
    return intel_sub_group_shuffle_up(word, word, by);
}

__CLCUDA_INLINE__ uint clc_word_from_across(uint word, uint bits) {
    return intel_sub_group_shuffle_xor(word, bits);
}

__CLCUDA_INLINE__ uint clc_lanes_with(int predicate) {
    return sub_group_reduce_add(predicate ? 1u << get_sub_group_local_id() : 0u);
}

__CLCUDA_INLINE__ uint clc_lanes_with_byte(uint byte) {
    uint same = 0;
#pragma unroll
    for (uint lane = 0; lane < __CLCUDA_SHUFFLE_WIDTH__; lane++)
        same |= (uint)(sub_group_broadcast(byte, lane) == byte) << lane;
    return same;
}

__CLCUDA_INLINE__ void clc_lanes_meet(void) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

#include "driver_lanes.cl"
