// <clcuda/collectives.h>: reduce, scan, broadcast, shuffle and ballot inside a kernel, on any
// device. doc/collectives.md is the manual. Every work-item of the group must reach each call.
// C++ reads this too, with the help of collectives.cuh.
#ifndef CLCUDA_COLLECTIVES_H
#define CLCUDA_COLLECTIVES_H

// No function here assigns to a parameter: for a struct, rusticl 22 would change the caller's.
#define CLCUDA_FUNCTION __CLCUDA_INLINE__ __attribute__((overloadable))

// On OpenCL our sub-groups are 32 work-items, whatever the driver's are.
#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_SUB_GROUP_SIZE __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_SCRATCH_SIZE(group_size)                                                            \
    (((group_size) + CLCUDA_SUB_GROUP_SIZE - 1) / CLCUDA_SUB_GROUP_SIZE)
#else
#define CLCUDA_SUB_GROUP_SIZE 32
#define CLCUDA_SCRATCH_SIZE(group_size) (group_size)
#endif

CLCUDA_FUNCTION uint clcuda_work_group_size(void) {
    return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

CLCUDA_FUNCTION uint clcuda_work_group_local_id(void) {
    return ((uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1)) *
               (uint)get_local_size(0) +
           (uint)get_local_id(0);
}

CLCUDA_FUNCTION uint clcuda_sub_group_count(void) {
    return (clcuda_work_group_size() + CLCUDA_SUB_GROUP_SIZE - 1) / CLCUDA_SUB_GROUP_SIZE;
}

CLCUDA_FUNCTION uint clcuda_sub_group_id(void) {
    return clcuda_work_group_local_id() / CLCUDA_SUB_GROUP_SIZE;
}

CLCUDA_FUNCTION uint clcuda_sub_group_local_id(void) {
    return clcuda_work_group_local_id() % CLCUDA_SUB_GROUP_SIZE;
}

// Only the last one of a group can be short.
CLCUDA_FUNCTION uint clcuda_sub_group_size(void) {
    const uint rest = clcuda_work_group_size() % CLCUDA_SUB_GROUP_SIZE;
    return rest && clcuda_sub_group_id() + 1 == clcuda_sub_group_count() ? rest
                                                                         : CLCUDA_SUB_GROUP_SIZE;
}

// Orders the sub-group's accesses to local memory.
CLCUDA_FUNCTION void clcuda_sub_group_barrier(void) {
#ifdef __CLCUDA_SHUFFLE_WIDTH__
    __clcuda_sub_group_barrier();
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// ---- Moving values ----

// A reduce or scan ends with each sub-group reading its own element of the scratch, so whatever
// writes other elements starts with a barrier.

#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_IMPL_SHUFFLE(x, lane, scratch) __clcuda_shuffle(x, lane)
#define CLCUDA_IMPL_SHUFFLE_UP(x, by, scratch) __clcuda_shuffle_up(x, by)
#define CLCUDA_IMPL_BROADCAST(x, lane, scratch) __clcuda_broadcast(x, lane)
#define CLCUDA_IMPL_SCAN_SOURCE(x, by, scratch) __clcuda_scan_source(x, by)
#define CLCUDA_IMPL_SCAN_TAKES(lane, by) __clcuda_scan_takes(lane, by)
#else
#define CLCUDA_IMPL_SHUFFLE(x, lane, scratch)                                                      \
    clcuda_work_group_shuffle(                                                                     \
        x,                                                                                         \
        min(clcuda_sub_group_id() * CLCUDA_SUB_GROUP_SIZE + (lane) % CLCUDA_SUB_GROUP_SIZE,        \
            clcuda_work_group_size() - 1),                                                         \
        scratch)
#define CLCUDA_IMPL_SHUFFLE_UP(x, by, scratch)                                                     \
    CLCUDA_IMPL_SHUFFLE(x, clcuda_sub_group_local_id() - (by), scratch)
#define CLCUDA_IMPL_BROADCAST CLCUDA_IMPL_SHUFFLE
#define CLCUDA_IMPL_SCAN_SOURCE CLCUDA_IMPL_SHUFFLE_UP
#define CLCUDA_IMPL_SCAN_TAKES(lane, by) ((lane) >= (by))
#endif

// Defines shuffle and broadcast for a type.
#define CLCUDA_DEFINE_SHUFFLES(T)                                                                  \
    CLCUDA_FUNCTION T clcuda_work_group_shuffle(T x, uint from, __local T *scratch) {              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        scratch[clcuda_work_group_local_id()] = x;                                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        const T got = scratch[from];                                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return got;                                                                                \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_broadcast(T x, uint from, __local T *scratch) {            \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (clcuda_work_group_local_id() == from)                                                  \
            scratch[0] = x;                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        const T got = scratch[0];                                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return got;                                                                                \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_shuffle(T x, uint lane, __local T *scratch) {               \
        return CLCUDA_IMPL_SHUFFLE(x, lane, scratch);                                              \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_broadcast(T x, uint lane, __local T *scratch) {             \
        return CLCUDA_IMPL_BROADCAST(x, lane, scratch);                                            \
    }

// ---- Reduce and scan ----

// `native` may return early, with a faster reduction of a full sub-group.
#define CLCUDA_IMPL_DEFINE(name, T, op, identity, native)                                          \
    CLCUDA_FUNCTION T clcuda_sub_group_scan_inclusive_##name(T own, __local T *scratch) {          \
        T x = own;                                                                                 \
        _Pragma("unroll") for (uint by = 1; by < CLCUDA_SUB_GROUP_SIZE; by *= 2) {                 \
            const T before = CLCUDA_IMPL_SCAN_SOURCE(x, by, scratch);                              \
            if (CLCUDA_IMPL_SCAN_TAKES(clcuda_sub_group_local_id(), by))                           \
                x = op(before, x);                                                                 \
        }                                                                                          \
        return x;                                                                                  \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_scan_exclusive_##name(T x, __local T *scratch) {            \
        const T so_far = clcuda_sub_group_scan_inclusive_##name(x, scratch);                       \
        const T before = CLCUDA_IMPL_SHUFFLE_UP(so_far, 1u, scratch);                              \
        return clcuda_sub_group_local_id() ? before : (identity);                                  \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_reduce_##name(T x, __local T *scratch) {                    \
        native(name, op, x);                                                                       \
        const T so_far = clcuda_sub_group_scan_inclusive_##name(x, scratch);                       \
        return CLCUDA_IMPL_BROADCAST(so_far, clcuda_sub_group_size() - 1, scratch);                \
    }                                                                                              \
    /* The last work-item of each sub-group brings its total. Each gets back the fold of all of    \
     * them, or of those before its own. One work-item does the folding: that is the least work in \
     * all. */                                                                                     \
    CLCUDA_FUNCTION T clcuda_impl_fold_##name(T own, bool of_all, __local T *scratch) {            \
        if (clcuda_sub_group_local_id() + 1 == clcuda_sub_group_size())                            \
            scratch[clcuda_sub_group_id()] = own;                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (clcuda_work_group_local_id() == 0) {                                                   \
            T total = scratch[0];                                                                  \
            for (uint i = 1; i < clcuda_sub_group_count(); i++) {                                  \
                const T next = scratch[i];                                                         \
                if (!of_all)                                                                       \
                    scratch[i] = total;                                                            \
                total = op(total, next);                                                           \
            }                                                                                      \
            for (uint i = 0; of_all && i < clcuda_sub_group_count(); i++)                          \
                scratch[i] = total;                                                                \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return scratch[clcuda_sub_group_id()];                                                     \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_reduce_##name(T x, __local T *scratch) {                   \
        return clcuda_impl_fold_##name(clcuda_sub_group_reduce_##name(x, scratch), true, scratch); \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_scan_inclusive_##name(T own, __local T *scratch) {         \
        const T x = clcuda_sub_group_scan_inclusive_##name(own, scratch);                          \
        const T before = clcuda_impl_fold_##name(x, false, scratch);                               \
        return clcuda_sub_group_id() ? op(before, x) : x;                                          \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_scan_exclusive_##name(T own, __local T *scratch) {         \
        const T x = clcuda_sub_group_scan_inclusive_##name(own, scratch);                          \
        const T within = CLCUDA_IMPL_SHUFFLE_UP(x, 1u, scratch);                                   \
        const T before = clcuda_impl_fold_##name(x, false, scratch);                               \
        if (!clcuda_sub_group_id())                                                                \
            return clcuda_sub_group_local_id() ? within : (identity);                              \
        return clcuda_sub_group_local_id() ? op(before, within) : before;                          \
    }

#define CLCUDA_IMPL_IN_ORDER(name, op, x)
#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define CLCUDA_IMPL_IN_ANY_ORDER(name, op, x)                                                      \
    if (clcuda_sub_group_size() == CLCUDA_SUB_GROUP_SIZE)                                          \
    return __clcuda_reduce_##name(x)
#else
#define CLCUDA_IMPL_IN_ANY_ORDER CLCUDA_IMPL_IN_ORDER
#endif

// Defines reduce and scan as clcuda_..._NAME for an associative op(a, b). The type needs its
// shuffles.
#define CLCUDA_DEFINE_COLLECTIVES(name, T, op, identity)                                           \
    CLCUDA_IMPL_DEFINE(name, T, op, identity, CLCUDA_IMPL_IN_ORDER)

// ---- Reduce and scan on an OpenCL driver's sub-groups ----

// They are called pieces here. The driver folds one in an order of its own, so they serve integers,
// where that changes no bit. It also picks their size at each launch: Intel's runtime for the CPU
// takes 8, and PoCL a whole row. No barrier and no call of the driver's may stand under a
// condition, even one that the whole group shares: Intel's code then runs tens of times slower, and
// PoCL 7.1 compiles for minutes.
#ifdef __CLCUDA_DRIVER_SUB_GROUPS__
#if __CLCUDA_DRIVER_SUB_GROUPS__ >= 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Only in a group of one row can a piece be trusted to hold consecutive work-items.
CLCUDA_FUNCTION bool clcuda_impl_pieces_are_in_order(void) {
    return get_local_size(1) * get_local_size(2) == 1;
}

CLCUDA_FUNCTION bool clcuda_impl_pieces_fill_sub_groups(void) {
    return clcuda_impl_pieces_are_in_order() &&
           CLCUDA_SUB_GROUP_SIZE % get_max_sub_group_size() == 0;
}

#define CLCUDA_IMPL_DEFINE_EXACT(name, T, op, identity, native)                                    \
    /* The `count` work-items from `first` on are in parts of `part`, and the last of each brings  \
     * its total. A part's first element of the scratch gets the fold of the parts before it; or   \
     * element `first` gets that of all. */                                                        \
    CLCUDA_FUNCTION void clcuda_impl_fold_parts_##name(T own, uint first, uint count, uint part,   \
                                                       bool of_all, __local T *scratch) {          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        scratch[clcuda_work_group_local_id()] = own;                                               \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (count && clcuda_work_group_local_id() == first) {                                      \
            T total = (identity);                                                                  \
            for (uint at = 0; at < count; at += part) {                                            \
                const T next = scratch[first + min(at + part, count) - 1];                         \
                scratch[first + at] = total;                                                       \
                total = op(total, next);                                                           \
            }                                                                                      \
            if (of_all)                                                                            \
                scratch[first] = total;                                                            \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_scan_exclusive_##name(T x, __local T *scratch) {            \
        const bool by_pieces = clcuda_impl_pieces_fill_sub_groups();                               \
        const uint item = clcuda_work_group_local_id(), lane = get_sub_group_local_id();           \
        const T in_piece = sub_group_scan_exclusive_##name(x);                                     \
        const T within = by_pieces ? in_piece : (identity);                                        \
        clcuda_impl_fold_parts_##name(op(within, x), item - clcuda_sub_group_local_id(),           \
                                      clcuda_sub_group_size(),                                     \
                                      by_pieces ? get_max_sub_group_size() : 1, false, scratch);   \
        return op(scratch[by_pieces ? item - lane : item], within);                                \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_scan_inclusive_##name(T x, __local T *scratch) {            \
        return op(clcuda_sub_group_scan_exclusive_##name(x, scratch), x);                          \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_sub_group_reduce_##name(T x, __local T *scratch) {                    \
        const bool by_pieces = clcuda_impl_pieces_fill_sub_groups();                               \
        const uint first = clcuda_work_group_local_id() - clcuda_sub_group_local_id();             \
        const T of_piece = sub_group_reduce_##name(x);                                             \
        clcuda_impl_fold_parts_##name(by_pieces ? of_piece : x, first, clcuda_sub_group_size(),    \
                                      by_pieces ? get_max_sub_group_size() : 1, true, scratch);    \
        return scratch[first];                                                                     \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_scan_exclusive_##name(T x, __local T *scratch) {           \
        const bool by_pieces = clcuda_impl_pieces_are_in_order();                                  \
        const uint item = clcuda_work_group_local_id();                                            \
        const uint first =                                                                         \
            item - (by_pieces ? get_sub_group_local_id() : clcuda_sub_group_local_id());           \
        const T in_piece = sub_group_scan_exclusive_##name(x);                                     \
        clcuda_impl_fold_parts_##name(x, first, by_pieces ? 0 : clcuda_sub_group_size(), 1, false, \
                                      scratch);                                                    \
        const T within = by_pieces ? in_piece : scratch[item];                                     \
        clcuda_impl_fold_parts_##name(                                                             \
            op(within, x), 0, clcuda_work_group_size(),                                            \
            by_pieces ? get_max_sub_group_size() : CLCUDA_SUB_GROUP_SIZE, false, scratch);         \
        return op(scratch[first], within);                                                         \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_scan_inclusive_##name(T x, __local T *scratch) {           \
        return op(clcuda_work_group_scan_exclusive_##name(x, scratch), x);                         \
    }                                                                                              \
    CLCUDA_FUNCTION T clcuda_work_group_reduce_##name(T x, __local T *scratch) {                   \
        const T of_piece = sub_group_reduce_##name(x);                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (get_sub_group_local_id() == 0)                                                         \
            scratch[get_sub_group_id()] = of_piece;                                                \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (clcuda_work_group_local_id() == 0) {                                                   \
            T total = scratch[0];                                                                  \
            for (uint i = 1; i < get_num_sub_groups(); i++)                                        \
                total = op(total, scratch[i]);                                                     \
            scratch[0] = total;                                                                    \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return scratch[0];                                                                         \
    }
#else
#define CLCUDA_IMPL_DEFINE_EXACT CLCUDA_IMPL_DEFINE
#endif

// ---- The stock types ----

#define CLCUDA_IMPL_ADD(a, b) ((a) + (b))
#define CLCUDA_IMPL_STOCK(DEFINE, T, lesser, greater, lowest, highest)                             \
    CLCUDA_DEFINE_SHUFFLES(T)                                                                      \
    DEFINE(add, T, CLCUDA_IMPL_ADD, (T)0, CLCUDA_IMPL_IN_ANY_ORDER)                                \
    DEFINE(min, T, lesser, (T)highest, CLCUDA_IMPL_IN_ANY_ORDER)                                   \
    DEFINE(max, T, greater, (T)lowest, CLCUDA_IMPL_IN_ANY_ORDER)

CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE_EXACT, int, min, max, INT_MIN, INT_MAX)
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE_EXACT, uint, min, max, 0, UINT_MAX)
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE_EXACT, long, min, max, LONG_MIN, LONG_MAX)
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE_EXACT, ulong, min, max, 0, ULONG_MAX)
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE, float, fmin, fmax, -INFINITY, INFINITY)
#ifdef __CLCUDA_CUDA_C__ // where `ulong` is an unsigned long long
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE, long long, min, max, (~0ULL << 63), (~0ULL >> 1))
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE, unsigned long, min, max, 0, ULONG_MAX)
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
CLCUDA_IMPL_STOCK(CLCUDA_IMPL_DEFINE, double, fmin, fmax, -INFINITY, INFINITY)
#endif

// ---- Ballots ----

// Bit i is set if work-item i of the sub-group passed a true predicate.
CLCUDA_FUNCTION ulong clcuda_sub_group_ballot(int predicate, __local uint *scratch) {
#ifdef __CLCUDA_SHUFFLE_WIDTH__
    return __clcuda_ballot(predicate);
#else
    return clcuda_sub_group_reduce_add(predicate ? 1u << clcuda_sub_group_local_id() : 0u, scratch);
#endif
}

// Leaves the predicate of work-item i in bit i % 32 of scratch[i / 32]. The scratch needs that many
// words, and no fewer than CLCUDA_SCRATCH_SIZE. Place a barrier before it is used again.
CLCUDA_FUNCTION void clcuda_work_group_ballot(int predicate, __local uint *scratch) {
    const ulong bits = clcuda_sub_group_ballot(predicate, scratch);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (clcuda_work_group_local_id() % 32 == 0)
        scratch[clcuda_work_group_local_id() / 32] = (uint)(bits >> clcuda_sub_group_local_id());
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
