// Atomics, under the names of OpenCL 1.1 and of the extensions before it.

template <class T> CL_FUNCTION T cl_atomic_add(T *p, T x) {
    return T(atomicAdd((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_and(T *p, T x) {
    return T(atomicAnd((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_or(T *p, T x) {
    return T(atomicOr((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_xor(T *p, T x) {
    return T(atomicXor((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_sub(T *p, T x) {
    return cl_atomic_add(p, T(0 - cl_unsigned<T>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_inc(T *p) {
    return cl_atomic_add(p, T(1));
}

template <class T> CL_FUNCTION T cl_atomic_dec(T *p) {
    return cl_atomic_add(p, T(-1));
}

template <class T> CL_FUNCTION T cl_atomic_xchg(T *p, T x) {
    return cl_as<T>(atomicExch((cl_unsigned<T> *)p, cl_as<cl_unsigned<T>>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_cmpxchg(T *p, T expected, T x) {
    return T(atomicCAS((cl_unsigned<T> *)p, cl_unsigned<T>(expected), cl_unsigned<T>(x)));
}

template <class T> CL_FUNCTION T cl_atomic_min(T *p, T x) {
#ifdef __HIPCC_RTC__ // ROCm 5 has no form for signed 64 bits
    return __atomic_fetch_min(p, x, __ATOMIC_RELAXED);
#else
    return atomicMin(p, x);
#endif
}

template <class T> CL_FUNCTION T cl_atomic_max(T *p, T x) {
#ifdef __HIPCC_RTC__ // ROCm 5 has no form for signed 64 bits
    return __atomic_fetch_max(p, x, __ATOMIC_RELAXED);
#else
    return atomicMax(p, x);
#endif
}
