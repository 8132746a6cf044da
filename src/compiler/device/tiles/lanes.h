// Folds of one value from each of `count` consecutive work-items, no more than a sub-group has,
// of which the caller is number `lane`. They use shuffles where there are any. Otherwise they use
// `slots`, the first work-item's place in an array with one for each, and need a barrier after
// them.
#ifndef CLCUDA_TILES_LANES_H
#define CLCUDA_TILES_LANES_H

#include <clcuda/tiles/shape.h>

// What a scan is asked for. Seeds and totals are touched only then.
enum { CLCUDA_IMPL_INCLUSIVE = 1, CLCUDA_IMPL_TOTAL = 2, CLCUDA_IMPL_SEEDED = 4 };

#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_IMPL_SLOTS(work_items) 1
#define CLCUDA_IMPL_SLOTS_OF(array, lane) (array)

// The stock operators have quicker ways on scalars. CLCUDA_IMPL_SHORTCUT gives the macro for one,
// or one that does nothing.
#define CLCUDA_IMPL_SHORTCUT(kind, op)                                                             \
    CLCUDA_IMPL_SECOND(CLCUDA_IMPL_##kind##_##op, CLCUDA_IMPL_NO_SHORTCUT, )
#define CLCUDA_IMPL_SECOND(...) CLCUDA_IMPL_SECOND_OF(__VA_ARGS__)
#define CLCUDA_IMPL_SECOND_OF(first, second, ...) second
#define CLCUDA_IMPL_NO_SHORTCUT(...)
#define CLCUDA_IMPL_REDUCE_CLCUDA_ADD , CLCUDA_IMPL_NATIVE_ADD
#define CLCUDA_IMPL_REDUCE_CLCUDA_MIN , CLCUDA_IMPL_NATIVE_MIN
#define CLCUDA_IMPL_REDUCE_CLCUDA_MAX , CLCUDA_IMPL_NATIVE_MAX
#define CLCUDA_IMPL_UNDO_CLCUDA_ADD , CLCUDA_IMPL_TAKE_AWAY

#ifdef __CLCUDA_CUDA_C__
#define CLCUDA_IMPL_NATIVE(reduce, x)                                                              \
    if (CLCUDA_IMPL_IS(decltype(x), int) || CLCUDA_IMPL_IS(decltype(x), uint))                     \
    return reduce(x)
#define CLCUDA_IMPL_TAKE_AWAY(sum, x)                                                              \
    if (CLCUDA_IMPL_IS_INTEGER(decltype(x)))                                                       \
    return __clcuda_sum_before(sum, x)
#else
#define CLCUDA_IMPL_NATIVE(reduce, x)                                                              \
    if (_Generic(x, int : 1, uint : 1, float : 1, default : 0))                                    \
    return reduce(_Generic(x, int : x, uint : x, float : x, default : 0))
#define CLCUDA_IMPL_TAKE_AWAY(sum, x)                                                              \
    if (_Generic(x, int : 1, uint : 1, long : 1, ulong : 1, default : 0))                          \
    return sum - x
#endif
#define CLCUDA_IMPL_NATIVE_ADD(x) CLCUDA_IMPL_NATIVE(__clcuda_reduce_add, x)
#define CLCUDA_IMPL_NATIVE_MIN(x) CLCUDA_IMPL_NATIVE(__clcuda_reduce_min, x)
#define CLCUDA_IMPL_NATIVE_MAX(x) CLCUDA_IMPL_NATIVE(__clcuda_reduce_max, x)

// NVIDIA's shuffle also says whether its source is within `bound`, which spares a sum of integers
// a comparison and a selection in each round. For floats the compiler finds that by itself.
#if __CLCUDA_SHUFFLE_WIDTH__ == 32 &&                                                              \
    (defined(__CLCUDA_CUDA_C__) ? !defined(__CLCUDA_PARSER__) && !defined(__HIPCC_RTC__)           \
                                : defined(__CLCUDA_CUDA__))
CLCUDA_FUNCTION void clcuda_impl_add_from_below(uint *x, uint by, uint bound) {
    uint sum = *x;
    asm volatile("{ .reg .pred is_within; .reg .b32 term;"
                 "shfl.sync.up.b32 term|is_within, %0, %1, %2, -1;"
                 "@is_within add.u32 %0, %0, term; }"
                 : "+r"(sum)
                 : "r"(by), "r"(bound));
    *x = sum;
}

CLCUDA_FUNCTION void clcuda_impl_add_from_above(uint *x, uint by, uint bound) {
    uint sum = *x;
    asm volatile("{ .reg .pred is_within; .reg .b32 term;"
                 "shfl.sync.down.b32 term|is_within, %0, %1, %2, -1;"
                 "@is_within add.u32 %0, %0, term; }"
                 : "+r"(sum)
                 : "r"(by), "r"(bound));
    *x = sum;
}

#define CLCUDA_IMPL_ROUND_CLCUDA_ADD , CLCUDA_IMPL_SUM_ROUND
#define CLCUDA_IMPL_SUM_ROUND(T, add, x, by, bound)                                                \
    if (CLCUDA_IMPL_IS(T, int) || CLCUDA_IMPL_IS(T, uint)) {                                       \
        add((uint *)&x, by, bound);                                                                \
        continue;                                                                                  \
    }
#endif

// Lane 0 gets the fold, and with `to_all` all do. `is_whole` says that `count` is LANES. In a
// segment, each lane has a count of its own, and gets the fold from itself up to that.
#define CLCUDA_IMPL_DEFINE_REDUCE_LANES(name, T, LANES, op, join)                                  \
    CLCUDA_FUNCTION T clcuda_impl_reduce_segment##name(T own, int lane, int count,                 \
                                                       bool is_whole) {                            \
        const bool is_plain = is_whole && CLCUDA_IMPL_IS_POWER_OF_TWO(LANES);                      \
        const uint last = is_plain ? 31 : clcuda_sub_group_local_id() - lane + count - 1;          \
        (void)last;                                                                                \
        T x = own;                                                                                 \
        _Pragma("unroll") for (int by = 1; by < LANES; by *= 2) {                                  \
            CLCUDA_IMPL_SHORTCUT(ROUND, op)(T, clcuda_impl_add_from_above, x, by, last);           \
            const T after = __clcuda_shuffle_down(x, by);                                          \
            if (is_plain || by < count - lane)                                                     \
                x = join(x, after);                                                                \
        }                                                                                          \
        return x;                                                                                  \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_impl_reduce_lanes##name(T x, int lane, int count, bool is_whole,      \
                                                     bool to_all, __local T *slots) {              \
        if (LANES == CLCUDA_SUB_GROUP_SIZE && count == LANES) {                                    \
            CLCUDA_IMPL_SHORTCUT(REDUCE, op)(x);                                                   \
        }                                                                                          \
        const T fold = clcuda_impl_reduce_segment##name(x, lane, count, is_whole);                 \
        return to_all ? __clcuda_shuffle(fold, clcuda_sub_group_local_id() - lane) : fold;         \
    }

// Lane 0 has no exclusive result.
#define CLCUDA_IMPL_DEFINE_SCAN_LANES(name, T, LANES, op, join)                                    \
    CLCUDA_FUNCTION T clcuda_impl_scan_lanes##name(T own, uint lane, uint count, uint wants,       \
                                                   T *total, __local T *slots) {                   \
        const uint first =                                                                         \
            LANES == CLCUDA_SUB_GROUP_SIZE ? 0 : clcuda_sub_group_local_id() - lane;               \
        T x = own;                                                                                 \
        _Pragma("unroll") for (uint by = 1; by < LANES; by *= 2) {                                 \
            CLCUDA_IMPL_SHORTCUT(ROUND, op)(T, clcuda_impl_add_from_below, x, by, first);          \
            const T before = __clcuda_scan_source(x, by);                                          \
            if (__clcuda_scan_takes(lane, by))                                                     \
                x = join(before, x);                                                               \
        }                                                                                          \
        if (wants & CLCUDA_IMPL_TOTAL)                                                             \
            *total = __clcuda_shuffle(x, first + count - 1);                                       \
        if (wants & CLCUDA_IMPL_INCLUSIVE)                                                         \
            return x;                                                                              \
        CLCUDA_IMPL_SHORTCUT(UNDO, op)(x, own);                                                    \
        return __clcuda_shuffle_up(x, 1u);                                                         \
    }

#else
#define CLCUDA_IMPL_SLOTS(work_items) (work_items)
#define CLCUDA_IMPL_SLOTS_OF(array, lane) ((array) + clcuda_work_group_local_id() - (lane))

#define CLCUDA_IMPL_DEFINE_REDUCE_LANES(name, T, LANES, op, join)                                  \
    CLCUDA_FUNCTION T clcuda_impl_reduce_lanes##name(T own, int lane, int count, bool is_whole,    \
                                                     bool to_all, __local T *slots) {              \
        slots[lane] = own;                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        T x = slots[0];                                                                            \
        for (int i = 1; i < (to_all || lane == 0 ? count : 0); i++)                                \
            x = join(x, slots[i]);                                                                 \
        return x;                                                                                  \
    }

// Work-items past `count` only come to the barrier.
#define CLCUDA_IMPL_DEFINE_SCAN_LANES(name, T, LANES, op, join)                                    \
    CLCUDA_FUNCTION T clcuda_impl_scan_lanes##name(T own, uint lane, uint count, uint wants,       \
                                                   T *total, __local T *slots) {                   \
        if (lane < count)                                                                          \
            slots[lane] = own;                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        const uint end = wants & CLCUDA_IMPL_INCLUSIVE ? lane + 1 : lane;                          \
        const uint last = lane >= count ? 0 : wants & CLCUDA_IMPL_TOTAL ? count : end;             \
        T x = slots[0];                                                                            \
        T result = x;                                                                              \
        for (uint i = 1; i < last; i++) {                                                          \
            x = join(x, slots[i]);                                                                 \
            if (i < end)                                                                           \
                result = x;                                                                        \
        }                                                                                          \
        if (wants & CLCUDA_IMPL_TOTAL)                                                             \
            *total = x;                                                                            \
        return result;                                                                             \
    }
#endif

#endif
