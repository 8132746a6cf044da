// Groups of one work-item take turns to advance a message in plain memory. Without an acquire, a
// GPU reads what an earlier turn left in its processor's cache. A group waits only for those that
// have already begun.
enum { WORDS = 64 };

void advance(global uint *message) {
    for (uint i = 0; i < WORDS; i++)
        message[i] = message[i] * 5 + i + 1;
}

uint take_ticket(global atomic_uint *state) {
    return atomic_fetch_add_explicit(state + 1, 1, memory_order_relaxed);
}

kernel void by_default(global atomic_uint *turn, global uint *message) {
    const uint ticket = take_ticket(turn);
    while (atomic_load(turn) != ticket)
        continue;
    advance(message);
    atomic_store(turn, ticket + 1);
}

kernel void by_load_and_store(global atomic_uint *turn, global uint *message) {
    const uint ticket = take_ticket(turn);
    while (atomic_load_explicit(turn, memory_order_acquire) != ticket)
        continue;
    advance(message);
    atomic_store_explicit(turn, ticket + 1, memory_order_release);
}

kernel void by_fences(global atomic_uint *turn, global uint *message) {
    const uint ticket = take_ticket(turn);
    while (atomic_load_explicit(turn, memory_order_relaxed, memory_scope_device) != ticket)
        continue;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
    advance(message);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    atomic_store_explicit(turn, ticket + 1, memory_order_relaxed, memory_scope_device);
}

kernel void by_updates(global atomic_uint *turn, global uint *message) {
    const uint ticket = take_ticket(turn);
    uint expected;
    do
        expected = ticket;
    while (!atomic_compare_exchange_weak_explicit(turn, &expected, ticket, memory_order_acquire,
                                                  memory_order_relaxed));
    advance(message);
    atomic_fetch_add_explicit(turn, 1, memory_order_release);
}

kernel void by_flag(global atomic_flag *lock, global uint *message) {
    while (atomic_flag_test_and_set_explicit(lock, memory_order_acquire))
        continue;
    advance(message);
    atomic_flag_clear_explicit(lock, memory_order_release, memory_scope_device);
}

kernel void answer(global int *out) {
    local atomic_flag flag;
    local atomic_uintptr_t address;
    atomic_flag_clear(&flag);
    const int first = atomic_flag_test_and_set(&flag);
    const int second = atomic_flag_test_and_set(&flag);
    atomic_init(&address, 1000);
    atomic_fetch_add(&address, (ptrdiff_t)-300);
    atomic_fetch_sub_explicit(&address, (ptrdiff_t)-100, memory_order_relaxed);
    *out = (int)atomic_load(&address) + first * 10 + second;
}
