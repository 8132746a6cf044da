// TYPE is the type under test. ARITHMETIC, COMPARES and LOGIC say which operations it has.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define JOIN(a, b) a##b
#define ATOMIC_OF(type) JOIN(atomic_, type)
typedef ATOMIC_OF(TYPE) cell;

// As in atomic_test.c.
enum { EXCHANGE, ADD, SUB, MIN, MAX, STRONG, WEAK, AND, OR, XOR, OPERATIONS };
enum { PLAIN, RELAXED, CHOSEN };

#if ARITHMETIC
#define IF_ARITHMETIC(...) __VA_ARGS__
#else
#define IF_ARITHMETIC(...)
#endif
#if COMPARES
#define IF_COMPARES(...) __VA_ARGS__
#else
#define IF_COMPARES(...)
#endif
#if LOGIC
#define IF_LOGIC(...) __VA_ARGS__
#else
#define IF_LOGIC(...)
#endif

// Each operation has a cell, and a column of `seen` for the values that it finds there.
#define APPLY_ALL(cells, CALL, COMPARE)                                                            \
    seen[EXCHANGE] = CALL(atomic_exchange, cells + EXCHANGE, x);                                   \
    IF_ARITHMETIC(seen[ADD] = CALL(atomic_fetch_add, cells + ADD, x));                             \
    IF_ARITHMETIC(seen[SUB] = CALL(atomic_fetch_sub, cells + SUB, x));                             \
    IF_ARITHMETIC(seen[MIN] = CALL(atomic_fetch_min, cells + MIN, x));                             \
    IF_ARITHMETIC(seen[MAX] = CALL(atomic_fetch_max, cells + MAX, x));                             \
    IF_COMPARES(while (                                                                            \
        !COMPARE(atomic_compare_exchange_strong, cells + STRONG, (TYPE *)seen + STRONG, x)));      \
    IF_COMPARES(                                                                                   \
        while (!COMPARE(atomic_compare_exchange_weak, cells + WEAK, (TYPE *)&expected, x)));       \
    IF_LOGIC(seen[AND] = CALL(atomic_fetch_and, cells + AND, x));                                  \
    IF_LOGIC(seen[OR] = CALL(atomic_fetch_or, cells + OR, x));                                     \
    IF_LOGIC(seen[XOR] = CALL(atomic_fetch_xor, cells + XOR, x))

#define CALL_PLAIN(name, ...) name(__VA_ARGS__)
#define CALL_RELAXED(name, ...) name##_explicit(__VA_ARGS__, memory_order_relaxed)
#define COMPARE_RELAXED(name, ...) CALL_RELAXED(name, __VA_ARGS__, memory_order_relaxed)
#define CALL_CHOSEN(name, ...) name##_explicit(__VA_ARGS__, order, scope)
#define COMPARE_CHOSEN(name, ...) name##_explicit(__VA_ARGS__, order, for_load(order), scope)

constant memory_order orders[] = {memory_order_relaxed, memory_order_acquire, memory_order_release,
                                  memory_order_acq_rel, memory_order_seq_cst};
constant memory_scope scopes[] = {memory_scope_work_group, memory_scope_device,
                                  memory_scope_all_svm_devices};

memory_order for_load(memory_order order) {
    return order == memory_order_release   ? memory_order_relaxed
           : order == memory_order_acq_rel ? memory_order_acquire
                                           : order;
}

memory_order for_store(memory_order order) {
    return order == memory_order_acquire   ? memory_order_relaxed
           : order == memory_order_acq_rel ? memory_order_release
                                           : order;
}

// With `is_local` there is one group, which works on a copy of the cells.
kernel void contend(global cell *cells, global const TYPE *in, global TYPE *seen, int is_local,
                    int form, int order_index, int scope_index) {
    local cell copies[OPERATIONS];
    const size_t item = get_global_id(0);
    const memory_order order = orders[order_index];
    const memory_scope scope = scopes[scope_index];
    const TYPE x = in[item];
    TYPE expected = 0;
    seen += item * OPERATIONS;
    cell *either = is_local ? (cell *)copies : (cell *)cells;

    if (is_local && item < OPERATIONS) {
        atomic_init(copies + item, x);
        atomic_store_explicit(copies + item, atomic_load(cells + item), for_store(order), scope);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (form == CHOSEN) {
        APPLY_ALL(either, CALL_CHOSEN, COMPARE_CHOSEN);
    } else if (is_local) {
        APPLY_ALL(copies, CALL_PLAIN, CALL_PLAIN);
    } else if (form == PLAIN) {
        APPLY_ALL(cells, CALL_PLAIN, CALL_PLAIN);
    } else {
        APPLY_ALL(cells, CALL_RELAXED, COMPARE_RELAXED);
    }
    seen[WEAK] = expected;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_local && item < OPERATIONS)
        atomic_store(cells + item, atomic_load_explicit(either + item, for_load(order), scope));
}
