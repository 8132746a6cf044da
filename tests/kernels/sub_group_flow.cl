// Which work-items are active, under each kind of control flow. Each has a random key, and works
// out from the keys alone which of its sub-group must be with it.
#define KERNEL(name) kernel void name(global const uint *keys, global int *out)
#define KEY keys[get_global_id(0)]
#define VERDICT out[get_global_id(0)]
#define SPARE (out + get_global_size(0))

// Those whose key, under the mask, is from `least` to `most`.
ulong lanes_with(global const uint *keys, uint mask, uint least, uint most) {
    global const uint *first = &KEY - get_sub_group_local_id();
    ulong lanes = 0;
    for (uint lane = 0; lane < get_sub_group_size(); lane++)
        lanes |= (ulong)((first[lane] & mask) >= least && (first[lane] & mask) <= most) << lane;
    return lanes;
}

#define ALIKE(mask) lanes_with(keys, mask, KEY &(mask), KEY &(mask))
#define ALL ALIKE(0)

ulong active(void) {
    return as_ulong(sub_group_ballot(1).xy);
}

// A compiler must not merge these calls.
KERNEL(twin_branches) {
    const ulong before = active();
    ulong within;
    if (KEY & 1)
        within = active();
    else
        within = active();
    VERDICT = before == ALL && within == ALIKE(1);
}

KERNEL(cases) {
    uint count;
    switch (KEY & 3) {
    case 0: count = sub_group_non_uniform_reduce_add(1); break;
    case 1: count = sub_group_non_uniform_reduce_add(2) / 2; break;
    case 2: count = sub_group_non_uniform_reduce_add(1.0f); break;
    default: count = popcount(active());
    }
    const ulong after = active();
    VERDICT = count == popcount(ALIKE(3)) && after == ALL;
}

// Nor may it copy the later call into both branches. The sine of a huge number takes a slow path.
KERNEL(after_branch) {
    float sine = 0;
    if (KEY & 1)
        sine = sin(KEY & 2 ? 1e20f * KEY : KEY % 5) / (KEY | 1);
    const ulong after = active();
    if (KEY & 1)
        VERDICT = after == ALL && sine <= 1;
    else
        VERDICT = after == ALL;
}

KERNEL(uneven_loop) {
    int is_right = 1;
    for (uint round = 0; round < (KEY & 7); round++)
        is_right &= active() == lanes_with(keys, 7, round + 1, 7);
    const ulong after = active();
    VERDICT = is_right && after == ALL;
}

KERNEL(after_return) {
    if (KEY & 1) {
        VERDICT = 1;
        return;
    }
    const float count = sub_group_non_uniform_reduce_add(1.0f);
    VERDICT = count == popcount(ALIKE(1));
}

// After a loop that waits on memory, NVIDIA's lanes do not wait for each other unless told to.
#define CONTEND                                                                                    \
    for (int seen = 0, expected = -1; seen != expected;) {                                         \
        expected = seen;                                                                           \
        seen = atomic_cmpxchg(SPARE, expected, expected + 1);                                      \
    }

KERNEL(after_contention) {
    ulong within = 0;
    if (KEY & 1) {
        CONTEND;
        within = active();
    }
    const ulong after = active();
    VERDICT = within == (KEY & 1 ? ALIKE(1) : 0) && after == ALL;
}

int take_a_number(global int *out) {
    int expected;
again:
    expected = *(volatile global int *)SPARE;
    if (atomic_cmpxchg(SPARE, expected, expected + 1) == expected)
        return expected;
    goto again;
}

KERNEL(leaving_contention) {
    int is_right = 1;
    for (uint round = 0; round < 3; round++) {
        is_right &= active() == ALL;
        switch (KEY >> round & 3) {
        case 0: continue;
        case 1: CONTEND; break;
        default: is_right &= (KEY & 16 ? take_a_number(out) : 0) >= 0;
        }
        is_right &= active() == lanes_with(keys, 3 << round, 1, UINT_MAX);
        CONTEND;
    }
    VERDICT = is_right;
}

__attribute__((noinline)) ulong active_if(uint condition) {
    return condition ? active() : 0;
}

KERNEL(after_a_call) {
    const ulong within = KEY & 1 ? active_if(KEY & 2) : 0;
    const ulong after = active();
    VERDICT = within == ((KEY & 3) == 3 ? ALIKE(3) : 0) && after == ALL;
}

KERNEL(one_key_at_a_time) {
    ulong alike = 0;
    while (!alike)
        if (sub_group_broadcast_first(KEY & 7) == (KEY & 7))
            alike = active();
    VERDICT = alike == ALIKE(7);
}

#if __OPENCL_C_VERSION__ < 200
#define memory_scope_device 2
#endif

KERNEL(barriers) {
    local uint shared[128];
    const int to_mirror = get_sub_group_size() - 1 - 2 * get_sub_group_local_id();
    shared[get_local_id(0)] = KEY;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    VERDICT = shared[get_local_id(0) + to_mirror];
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    const uint twice_mirrored = (&VERDICT)[to_mirror];
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    VERDICT = twice_mirrored == KEY;
}

// Every work-item gets the same bits, even where a product could be fused with the first sum.
KERNEL(one_sum) {
    const float sum = sub_group_reduce_add(((int)KEY * 1e-9f) * (KEY >> 7));
    const float pair = sub_group_clustered_reduce_add((int)KEY * 0.3f, 2);
    const uint neighbour = min(get_sub_group_local_id() ^ 1, get_sub_group_size() - 1);
    VERDICT = (sum == sub_group_broadcast(sum, 0)) & (pair == sub_group_shuffle(pair, neighbour));
}
