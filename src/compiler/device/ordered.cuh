// The hardware's fences and atomic accesses, with an order and a scope. Both are nearly always
// constants, so that one branch is left of each function.

enum { // as in predefined_2_0.cl, and the orders as in clang
    cl_order_relaxed = 0,
    cl_order_acquire = 2,
    cl_order_release = 3,
    cl_order_acq_rel = 4,
    cl_order_seq_cst = 5,
    cl_scope_group = 1,
    cl_scope_device = 2,
    cl_scope_system = 3,
    cl_scope_sub_group = 4
};

#ifdef __HIPCC_RTC__
#define CL_FENCE(order, scope)                                                                     \
    (order == cl_order_acquire   ? __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope)                 \
     : order == cl_order_release ? __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope)                 \
     : order == cl_order_acq_rel ? __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, scope)                 \
                                 : __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope))
#elif __CUDA_ARCH__ >= 700
#define CL_PTX_FENCE(text) asm volatile(text : : : "memory")
#define CL_FENCE(order, scope)                                                                     \
    if (order == cl_order_seq_cst)                                                                 \
        CL_PTX_FENCE("fence.sc" scope ";");                                                        \
    else                                                                                           \
        CL_PTX_FENCE("fence.acq_rel" scope ";")
#endif

CL_FUNCTION void cl_ordered_fence(int order, int scope) {
    if (order == cl_order_relaxed)
        return;
    switch (scope) {
#ifdef __HIPCC_RTC__
    case cl_scope_system: CL_FENCE(order, ""); break;
    case cl_scope_device: CL_FENCE(order, "agent"); break;
    case cl_scope_sub_group: CL_FENCE(order, "wavefront"); break;
    default: CL_FENCE(order, "workgroup");
#elif __CUDA_ARCH__ >= 700
    case cl_scope_system: CL_FENCE(order, ".sys"); break;
    case cl_scope_device: CL_FENCE(order, ".gpu"); break;
    default: CL_FENCE(order, ".cta");
#else
    case cl_scope_system: __threadfence_system(); break;
    case cl_scope_device: __threadfence(); break;
    default: __threadfence_block();
#endif
    }
}

// No other group sees local memory.
CL_FUNCTION int cl_scope_within(bool is_local, int scope) {
    return is_local && scope != cl_scope_sub_group ? cl_scope_group : scope;
}

// Gives its order to a relaxed access to `p`.
template <class Access>
CL_FUNCTION auto cl_between_fences(void *p, int order, int scope, Access access) {
    if (order >= cl_order_release)
        cl_ordered_fence(order == cl_order_seq_cst ? order : cl_order_release,
                         cl_scope_within(cl_is_local(p), scope));
    const auto result = access();
    if (order != cl_order_relaxed && order != cl_order_release)
        cl_ordered_fence(cl_order_acquire, cl_scope_within(cl_is_local(p), scope));
    return result;
}

// CL_UPDATE is the body of a function of (T *p, T x, int order, int scope). It takes the
// operation's name in HIP, in CUDA, and in PTX up to the number of bits.
#ifdef __HIPCC_RTC__
CL_FUNCTION int cl_hip_scope(int scope) { // clang's __HIP_MEMORY_SCOPE_*
    return scope == cl_scope_system      ? 5
           : scope == cl_scope_device    ? 4
           : scope == cl_scope_sub_group ? 2
                                         : 3;
}
#define CL_UPDATE(hip, cuda, ptx) return __hip_atomic_##hip(p, x, order, cl_hip_scope(scope))
#elif __CUDA_ARCH__ >= 700
// In the text, %0 is `old`, %1 is `p`, and %2 and %3 are `first` and `second`.
#define CL_PTX_ACCESS(text, kind, address)                                                         \
    asm volatile(text : "=" kind(old) : "l"(address), kind(first), kind(second) : "memory")
#define CL_PTX_SCOPED(head, tail, kind)                                                            \
    if (cl_is_local(p))                                                                            \
        CL_PTX_ACCESS(head ".cta.shared" tail, kind, __cvta_generic_to_shared(p));                 \
    else if (scope == cl_scope_system)                                                             \
        CL_PTX_ACCESS(head ".sys.global" tail, kind, __cvta_generic_to_global(p));                 \
    else if (scope == cl_scope_device)                                                             \
        CL_PTX_ACCESS(head ".gpu.global" tail, kind, __cvta_generic_to_global(p));                 \
    else                                                                                           \
        CL_PTX_ACCESS(head ".cta.global" tail, kind, __cvta_generic_to_global(p))
// The heads are the instruction's for each order. Sequential consistency is a fence and an acquire.
#define CL_PTX_ORDERED(relaxed, acquire, release, acq_rel, tail, kind, x, y)                       \
    {                                                                                              \
        cl_unsigned<T> old, first = cl_as<cl_unsigned<T>>(x), second = cl_as<cl_unsigned<T>>(y);   \
        if (order == cl_order_seq_cst)                                                             \
            cl_ordered_fence(order, cl_scope_within(cl_is_local(p), scope));                       \
        switch (order) {                                                                           \
        case cl_order_relaxed: CL_PTX_SCOPED(relaxed, tail, kind); break;                          \
        case cl_order_release: CL_PTX_SCOPED(release, tail, kind); break;                          \
        case cl_order_acq_rel: CL_PTX_SCOPED(acq_rel, tail, kind); break;                          \
        default: CL_PTX_SCOPED(acquire, tail, kind);                                               \
        }                                                                                          \
        return cl_as<T>(old);                                                                      \
    }
#define CL_PTX_ATOM(tail, kind, x, y)                                                              \
    CL_PTX_ORDERED("atom.relaxed", "atom.acquire", "atom.release", "atom.acq_rel", tail, kind, x, y)
// The compiler knows more of its own function than of assembly, so that serves where it can.
#define CL_UPDATE(hip, cuda, ptx)                                                                  \
    if (order == cl_order_relaxed && scope != cl_scope_system)                                     \
        return cuda(p, x);                                                                         \
    if constexpr (sizeof(T) == 4)                                                                  \
        CL_PTX_ATOM(ptx "32 %0, [%1], %2;", "r", x, x)                                             \
    else                                                                                           \
        CL_PTX_ATOM(ptx "64 %0, [%1], %2;", "l", x, x)
#else
#if __CUDA_ARCH__ >= 600
#define CL_IN_SCOPE(cuda, ...)                                                                     \
    (scope == cl_scope_system ? cuda##_system(__VA_ARGS__) : cuda(__VA_ARGS__))
#else // these share no memory with the host while they run
#define CL_IN_SCOPE(cuda, ...) cuda(__VA_ARGS__)
#endif
#define CL_UPDATE(hip, cuda, ptx)                                                                  \
    return cl_between_fences(p, order, scope, [=] { return CL_IN_SCOPE(cuda, p, x); })
#endif

#define CL_ORDERED(name, hip, cuda, ptx)                                                           \
    template <class T> CL_FUNCTION T name(T *p, T x, int order, int scope) {                       \
        CL_UPDATE(hip, cuda, ptx);                                                                 \
    }
CL_ORDERED(cl_ordered_exchange, exchange, atomicExch, ".exch.b");
CL_ORDERED(cl_ordered_add, fetch_add, atomicAdd, ".add.u");
CL_ORDERED(cl_ordered_add_floating, fetch_add, atomicAdd, ".add.f");
CL_ORDERED(cl_ordered_and, fetch_and, atomicAnd, ".and.b");
CL_ORDERED(cl_ordered_or, fetch_or, atomicOr, ".or.b");
CL_ORDERED(cl_ordered_xor, fetch_xor, atomicXor, ".xor.b");
CL_ORDERED(cl_ordered_min_signed, fetch_min, atomicMin, ".min.s");
CL_ORDERED(cl_ordered_min_unsigned, fetch_min, atomicMin, ".min.u");
CL_ORDERED(cl_ordered_max_signed, fetch_max, atomicMax, ".max.s");
CL_ORDERED(cl_ordered_max_unsigned, fetch_max, atomicMax, ".max.u");

// From here on, T is unsigned and has 16, 32 or 64 bits.

template <class T> CL_FUNCTION T cl_ordered_load(T *p, int order, int scope) {
#ifdef __HIPCC_RTC__
    return __hip_atomic_load(p, order, cl_hip_scope(scope));
#elif __CUDA_ARCH__ >= 700
#define CL_PTX_LOAD(bits, kind)                                                                    \
    CL_PTX_ORDERED("ld.relaxed", "ld.acquire", "ld.relaxed", "ld.acquire", bits " %0, [%1];",      \
                   kind, T(), T())
    if constexpr (sizeof(T) == 2)
        CL_PTX_LOAD(".b16", "h")
    else if constexpr (sizeof(T) == 4)
        CL_PTX_LOAD(".b32", "r")
    else
        CL_PTX_LOAD(".b64", "l")
#else
    return cl_between_fences(p, order, scope, [=] { return *(volatile T *)p; });
#endif
}

// The result means nothing.
template <class T> CL_FUNCTION T cl_ordered_store(T *p, T x, int order, int scope) {
#ifdef __HIPCC_RTC__
    __hip_atomic_store(p, x, order, cl_hip_scope(scope));
    return x;
#elif __CUDA_ARCH__ >= 700
#define CL_PTX_STORE(bits, kind)                                                                   \
    CL_PTX_ORDERED("st.relaxed", "st.relaxed", "st.release", "st.release", bits " [%1], %2;",      \
                   kind, x, x)
    if constexpr (sizeof(T) == 2)
        CL_PTX_STORE(".b16", "h")
    else if constexpr (sizeof(T) == 4)
        CL_PTX_STORE(".b32", "r")
    else
        CL_PTX_STORE(".b64", "l")
#else
    cl_ordered_fence(order, cl_scope_within(cl_is_local(p), scope));
    *(volatile T *)p = x;
    return x;
#endif
}

// Returns what was there. A failure has the order of a success, less its release.
template <class T> CL_FUNCTION T cl_ordered_replace(T *p, T expected, T x, int order, int scope) {
#ifdef __HIPCC_RTC__
    const int failure = order == cl_order_release   ? cl_order_relaxed
                        : order == cl_order_acq_rel ? cl_order_acquire
                                                    : order;
    __hip_atomic_compare_exchange_strong(p, &expected, x, order, failure, cl_hip_scope(scope));
    return expected;
#else
    if constexpr (sizeof(T) == 2) { // as a part of its word
        const uint offset = ulong(p) & 2, shift = 8 * offset;
        uint *word = (uint *)((char *)p - offset);
        for (uint seen = cl_ordered_load(word, cl_order_relaxed, scope);;) {
            const uint other = seen & ~(0xffffU << shift), wanted = other | uint(expected) << shift;
            seen = cl_ordered_replace(word, wanted, other | uint(x) << shift, order, scope);
            if (seen == wanted || T(seen >> shift) != expected)
                return T(seen >> shift);
        }
    } else {
#if __CUDA_ARCH__ >= 700
        if (order == cl_order_relaxed && scope != cl_scope_system)
            return atomicCAS(p, expected, x);
        if constexpr (sizeof(T) == 4)
            CL_PTX_ATOM(".cas.b32 %0, [%1], %2, %3;", "r", expected, x)
        else
            CL_PTX_ATOM(".cas.b64 %0, [%1], %2, %3;", "l", expected, x)
#else
        return cl_between_fences(p, order, scope,
                                 [=] { return CL_IN_SCOPE(atomicCAS, p, expected, x); });
#endif
    }
#endif
}

// For what has no instruction, on any type. An update that changes nothing costs one load.
template <class T, class Change>
CL_FUNCTION T cl_ordered_loop(T *p, int order, int scope, Change change) {
    typedef cl_unsigned<T> bits;
    return cl_between_fences(p, order, scope, [=] {
        for (bits seen = cl_ordered_load((bits *)p, cl_order_relaxed, scope);;) {
            const bits old = seen, changed = cl_as<bits>(T(change(cl_as<T>(old))));
            if (changed != old)
                seen = cl_ordered_replace((bits *)p, old, changed, cl_order_relaxed, scope);
            if (seen == old)
                return cl_as<T>(old);
        }
    });
}
