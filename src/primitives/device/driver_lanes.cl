// Under CUDA and HIP the builtin library has the hardware's exchanges between lanes. This gives
// them to an OpenCL driver by the same names, out of the shuffles of words in ptx_lanes.cl or
// intel_lanes.cl. It comes before the user's source, which may include <clcuda/collectives.h> too.
#pragma once

#undef __CLCUDA_DRIVER_SUB_GROUPS__ // their folds need more scratch than shuffles are given

// The comma drops `const` and the address space.
#define __clcuda_type_of(x) __typeof__(((void)0, (x)))

#define __clcuda_moved(move, x, lane)                                                              \
    ({                                                                                             \
        union {                                                                                    \
            uint clc_words[(sizeof(x) + 3) / 4];                                                   \
            __clcuda_type_of(x) clc_whole;                                                         \
        } clc_moving = {{0}};                                                                      \
        clc_moving.clc_whole = (x);                                                                \
        _Pragma("unroll") for (uint clc_at = 0; clc_at < (sizeof(x) + 3) / 4; clc_at++) {          \
            clc_moving.clc_words[clc_at] = move(clc_moving.clc_words[clc_at], lane);               \
        }                                                                                          \
        clc_moving.clc_whole;                                                                      \
    })

#define __clcuda_butterfly(join, x)                                                                \
    ({                                                                                             \
        __clcuda_type_of(x) clc_all = (x);                                                         \
        _Pragma("unroll") for (uint clc_by = __CLCUDA_SHUFFLE_WIDTH__ / 2; clc_by; clc_by /= 2) {  \
            clc_all = join(clc_all, __clcuda_moved(clc_word_from_across, clc_all, clc_by));        \
        }                                                                                          \
        clc_all;                                                                                   \
    })
#define __clcuda_plus(a, b) ((a) + (b))

#define __clcuda_shuffle(x, lane) __clcuda_moved(clc_word_from, x, lane)
#define __clcuda_shuffle_up(x, by) __clcuda_moved(clc_word_from_below, x, by)
#define __clcuda_shuffle_down(x, by) __clcuda_shuffle(x, (uint)get_local_id(0) + (by))
#define __clcuda_broadcast __clcuda_shuffle
#define __clcuda_scan_source __clcuda_shuffle_up
#define __clcuda_scan_takes(lane, by) ((lane) >= (by))
#define __clcuda_reduce_add(x) __clcuda_butterfly(__clcuda_plus, x)
#define __clcuda_reduce_min(x) __clcuda_butterfly(min, x)
#define __clcuda_reduce_max(x) __clcuda_butterfly(max, x)
#define __clcuda_ballot(predicate) ((ulong)clc_lanes_with(predicate))
#define __clcuda_match_byte(byte) ((ulong)clc_lanes_with_byte(byte))
#define __clcuda_sub_group_barrier clc_lanes_meet
