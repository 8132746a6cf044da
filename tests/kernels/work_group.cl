// Gives the sum of all `x` before this work-item's, twice over. No barrier stands between the
// calls.
__attribute__((noinline)) long twice_before(int x) {
    return work_group_scan_exclusive_add(x) + (long)work_group_scan_inclusive_add((double)x) - x;
}

kernel void rounds(global long *out) {
    long total = 0;
    for (int round = 0; work_group_any(round < (int)get_local_id(0) % 5); round++) {
        total += twice_before(round);
        total += work_group_broadcast(total, round);
        total += work_group_reduce_max((int)get_local_id(0) + round);
    }
    out[get_global_id(0)] = total;
}

kernel void barriers(global int *out) {
    local int shared[128];
    const size_t item = get_local_id(0), mirror = get_local_size(0) - 1 - item;
    shared[item] = item;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = shared[mirror];
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    shared[item] = out[mirror];
    work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    out[item] = shared[mirror];
}

// Fills all of its local memory with ones, and counts them after a reduction.
#define CROWDED(name, ints)                                                                        \
    kernel void name(global int *out, local int *more, int more_ints) {                            \
        local int own[ints];                                                                       \
        const int item = get_local_id(0), items = get_local_size(0);                               \
        for (int i = item; i < ints + more_ints; i += items)                                       \
            *(i < ints ? &own[i] : &more[i - ints]) = 1;                                           \
        int count = work_group_reduce_add(7) - 7 * items;                                          \
        work_group_barrier(CLK_LOCAL_MEM_FENCE);                                                   \
        for (int i = items - 1 - item; i < ints + more_ints; i += items)                           \
            count += i < ints ? own[i] : more[i - ints];                                           \
        *out = work_group_reduce_add(count);                                                       \
    }
#ifdef __CLCUDA_SHUFFLE_WIDTH__
CROWDED(with_47_kib, 47 * 256)
CROWDED(with_48_kib, 48 * 256)
#endif
