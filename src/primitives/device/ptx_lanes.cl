// What driver_lanes.cl needs, and a fence, for an OpenCL driver that takes inline PTX.
#pragma once

#define __CLCUDA_SHUFFLE_WIDTH__ 32

__CLCUDA_INLINE__ uint clc_word_from(uint word, uint lane) {
    uint moved;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(moved) : "r"(word), "r"(lane));
    return moved;
}

__CLCUDA_INLINE__ uint clc_word_from_below(uint word, uint by) {
    uint moved;
    asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(moved) : "r"(word), "r"(by));
    return moved;
}

__CLCUDA_INLINE__ uint clc_word_from_across(uint word, uint bits) {
    uint moved;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(moved) : "r"(word), "r"(bits));
    return moved;
}

__CLCUDA_INLINE__ uint clc_lanes_with(int predicate) {
    uint lanes;
    asm volatile("{ .reg .pred is_for; setp.ne.b32 is_for, %1, 0;"
                 "vote.sync.ballot.b32 %0, is_for, -1; }"
                 : "=r"(lanes)
                 : "r"(predicate));
    return lanes;
}

// By ballots, since the hardware's own match takes a turn for each different value.
__CLCUDA_INLINE__ uint clc_lanes_with_byte(uint byte) {
    uint same = ~0u;
#pragma unroll
    for (uint bit = 1; bit < 256; bit *= 2)
        asm volatile("{ .reg .pred set; .reg .b32 lanes;"
                     "and.b32 lanes, %1, %2; setp.ne.b32 set, lanes, 0;"
                     "vote.sync.ballot.b32 lanes, set, -1; @!set not.b32 lanes, lanes;"
                     "and.b32 %0, %0, lanes; }"
                     : "+r"(same)
                     : "r"(byte), "r"(bit));
    return same;
}

__CLCUDA_INLINE__ void clc_lanes_meet(void) {
    asm volatile("bar.warp.sync -1;" : : : "memory");
}

__CLCUDA_INLINE__ void clc_device_fence(void) {
    asm volatile("membar.gl;" : : : "memory");
}

#include "driver_lanes.cl"
