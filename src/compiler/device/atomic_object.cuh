// The atomics of OpenCL C 2.0 and of cl_ext_float_atomics.

#define CL_ORDER_AND_SCOPE int order = cl_order_seq_cst, int scope = cl_scope_device

CL_FUNCTION void cl_atomic_work_item_fence(uint flags, int order, int scope) {
    if (flags)
        cl_ordered_fence(order, cl_scope_within(flags == 1, scope)); // CLK_LOCAL_MEM_FENCE
}

template <class T> CL_FUNCTION void cl_atomic_init(T *p, T x) {
    *p = x;
}

template <class T> CL_FUNCTION T cl_atomic_load(T *p, CL_ORDER_AND_SCOPE) {
    return cl_as<T>(cl_ordered_load((cl_unsigned<T> *)p, order, scope));
}

template <class T> CL_FUNCTION void cl_atomic_store(T *p, T x, CL_ORDER_AND_SCOPE) {
    cl_ordered_store((cl_unsigned<T> *)p, cl_as<cl_unsigned<T>>(x), order, scope);
}

template <class T> CL_FUNCTION T cl_atomic_exchange(T *p, T x, CL_ORDER_AND_SCOPE) {
    typedef cl_unsigned<T> bits;
    if constexpr (sizeof(T) == 2)
        return cl_ordered_loop(p, order, scope, [=](T) { return x; });
    else
        return cl_as<T>(cl_ordered_exchange((bits *)p, cl_as<bits>(x), order, scope));
}

template <class T>
CL_FUNCTION bool cl_atomic_compare_exchange(T *p, T *expected, T x, int order = cl_order_seq_cst,
                                            int failure = cl_order_seq_cst,
                                            int scope = cl_scope_device) {
    typedef cl_unsigned<T> bits;
    const int both = order == cl_order_release && failure == cl_order_acquire ? cl_order_acq_rel
                     : order < failure                                        ? failure
                                                                              : order;
    const bits wanted = cl_as<bits>(*expected);
    const bits old = cl_ordered_replace((bits *)p, wanted, cl_as<bits>(x), both, scope);
    if (old != wanted)
        *expected = cl_as<T>(old);
    return old == wanted;
}

CL_FUNCTION bool cl_atomic_flag_test_and_set(int *p, CL_ORDER_AND_SCOPE) {
    return cl_atomic_exchange(p, 1, order, scope) != 0;
}

CL_FUNCTION void cl_atomic_flag_clear(int *p, CL_ORDER_AND_SCOPE) {
    cl_atomic_store(p, 0, order, scope);
}

// AMD's GPUs reach the host's memory over PCIe, which can only add, exchange and compare integers.
CL_FUNCTION bool cl_may_cross_bus(int scope) {
#ifdef __HIPCC_RTC__
    return scope == cl_scope_system;
#else
    return false;
#endif
}

#define CL_FETCH_BITS(name, ordered, op)                                                           \
    template <class T> CL_FUNCTION T name(T *p, T x, CL_ORDER_AND_SCOPE) {                         \
        if (cl_may_cross_bus(scope))                                                               \
            return cl_ordered_loop(p, order, scope, [=](T old) { return old op x; });              \
        return T(ordered((cl_unsigned<T> *)p, cl_unsigned<T>(x), order, scope));                   \
    }
CL_FETCH_BITS(cl_atomic_fetch_and, cl_ordered_and, &);
CL_FETCH_BITS(cl_atomic_fetch_or, cl_ordered_or, |);
CL_FETCH_BITS(cl_atomic_fetch_xor, cl_ordered_xor, ^);

// ---- Sums ----

// The instructions for floats in global memory take denormals for zero. That cannot show in a sum
// with a term this large: a denormal is under half of its last place, and no difference is one.
template <class T> CL_FUNCTION bool cl_hides_denormals(T x) {
    return sizeof(T) == 8 || !(fabsf(x) < 0x1p-100f);
}

#ifdef __AMDGCN__
// If clang sees that a wave has one address, it adds up the wave's terms first, which rounds
// differently from any order of the additions.
template <int Space, class T> CL_FUNCTION auto cl_hidden_address(T *p) {
    auto address = (__attribute__((address_space(Space))) T *)p;
    asm("" : "+v"(address));
    return address;
}
#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
#define CL_ADDS_GLOBAL_BYTES 8
#elif defined(__GFX11__)
#define CL_ADDS_GLOBAL_BYTES 4
#endif
#endif

template <class T> CL_FUNCTION T cl_fetch_add_floating(T *p, T x, int order, int scope) {
#ifdef __AMDGCN__
    if (cl_is_local(p))
        return __hip_atomic_fetch_add(cl_hidden_address<3>(p), x, order, cl_hip_scope(scope));
#ifdef CL_ADDS_GLOBAL_BYTES // clang would make a loop, in case the memory is fine-grained
    if constexpr (sizeof(T) <= CL_ADDS_GLOBAL_BYTES)
        if (!cl_may_cross_bus(scope) && cl_hides_denormals(x))
            return cl_between_fences(p, order, scope, [=]() -> T {
                if constexpr (sizeof(T) == 4)
                    return __builtin_amdgcn_global_atomic_fadd_f32(cl_hidden_address<1>(p), x);
                else
                    return __builtin_amdgcn_global_atomic_fadd_f64(cl_hidden_address<1>(p), x);
            });
#endif
#elif !defined(__HIPCC_RTC__)
    if constexpr (sizeof(T) == 4 || __CUDA_ARCH__ >= 600)
        if (cl_is_local(p) || cl_hides_denormals(x))
            return cl_ordered_add_floating(p, x, order, scope);
#endif
    return cl_ordered_loop(p, order, scope, [=](T old) { return old + x; });
}

template <class T> CL_FUNCTION T cl_fetch_add_half(T *p, T x, int order, int scope) {
#if !defined(__HIPCC_RTC__) && __CUDA_ARCH__ >= 700
    CL_PTX_ATOM(".add.noftz.f16 %0, [%1], %2;", "h", x, x)
#else
    return cl_ordered_loop(p, order, scope,
                           [=](T old) { return T{cl_word_add(old.bits, x.bits)}; });
#endif
}

template <class T> CL_FUNCTION T cl_atomic_fetch_add(T *p, T x, CL_ORDER_AND_SCOPE) {
    if constexpr (sizeof(T) == 2)
        return cl_fetch_add_half(p, x, order, scope);
    else if constexpr (cl_limits<T>::is_integer)
        return T(cl_ordered_add((cl_unsigned<T> *)p, cl_unsigned<T>(x), order, scope));
    else
        return cl_fetch_add_floating(p, x, order, scope);
}

template <class T> CL_FUNCTION T cl_atomic_fetch_sub(T *p, T x, CL_ORDER_AND_SCOPE) {
    if constexpr (sizeof(T) == 2)
        return cl_atomic_fetch_add(p, T{ushort(x.bits ^ 0x8000)}, order, scope);
    else if constexpr (cl_limits<T>::is_integer)
        return cl_atomic_fetch_add(p, T(0 - cl_unsigned<T>(x)), order, scope);
    else
        return cl_atomic_fetch_add(p, -x, order, scope);
}

// ---- Minima and maxima. As for fmin and fmax, any number beats a NaN. ----

template <bool IsMax, class T> CL_FUNCTION bool cl_beats(T x, T old) {
    if constexpr (sizeof(T) == 2)
        return cl_beats<IsMax>(cl_float_of(x), cl_float_of(old));
    else
        return x == x && !(IsMax ? x <= old : x >= old);
}

template <bool IsMax, class T>
CL_FUNCTION T cl_fetch_extreme_integer(T *p, T x, int order, int scope) {
    if constexpr (cl_limits<T>::is_signed)
        return IsMax ? cl_ordered_max_signed(p, x, order, scope)
                     : cl_ordered_min_signed(p, x, order, scope);
    else
        return IsMax ? cl_ordered_max_unsigned(p, x, order, scope)
                     : cl_ordered_min_unsigned(p, x, order, scope);
}

CL_FUNCTION int cl_signed_bits(float x) {
    return cl_as<int>(x);
}
CL_FUNCTION slong cl_signed_bits(double x) {
    return cl_as<slong>(x);
}

// Positive numbers are in the order of their bits as signed integers, and negative ones in the
// reverse order of theirs as unsigned. This leaves in place a NaN whose sign is the winning one.
template <bool IsMax, class T>
CL_FUNCTION T cl_fetch_extreme_bits(T *p, T x, int order, int scope) {
    typedef cl_unsigned<T> bits;
    auto number = cl_signed_bits(x);
    if (number < 0)
        return cl_as<T>(cl_fetch_extreme_integer<!IsMax>((bits *)p, cl_as<bits>(x), order, scope));
    return cl_as<T>(cl_fetch_extreme_integer<IsMax>((decltype(number) *)p, number, order, scope));
}

template <bool IsMax, class T> CL_FUNCTION T cl_fetch_extreme(T *p, T x, int order, int scope) {
    if constexpr (sizeof(T) > 2) {
        if constexpr (cl_limits<T>::is_integer) {
            if (!cl_may_cross_bus(scope))
                return cl_fetch_extreme_integer<IsMax>(p, x, order, scope);
        } else if (!cl_may_cross_bus(scope) && x == x) {
            const T old = cl_fetch_extreme_bits<IsMax>(p, x, order, scope);
            if (old == old || (cl_signed_bits(old) < 0) == IsMax)
                return old;
        }
    }
    return cl_ordered_loop(p, order, scope,
                           [=](T old) { return cl_beats<IsMax>(x, old) ? x : old; });
}

template <class T> CL_FUNCTION T cl_atomic_fetch_min(T *p, T x, CL_ORDER_AND_SCOPE) {
    return cl_fetch_extreme<false>(p, x, order, scope);
}

template <class T> CL_FUNCTION T cl_atomic_fetch_max(T *p, T x, CL_ORDER_AND_SCOPE) {
    return cl_fetch_extreme<true>(p, x, order, scope);
}
