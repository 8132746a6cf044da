// Atomics, under the names of OpenCL 1.1 and of the extensions before it.

//@ atomic_add atom_add : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
    return T(atomicAdd((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

//@ atomic_and atom_and : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
    return T(atomicAnd((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

//@ atomic_or atom_or : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
    return T(atomicOr((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

//@ atomic_xor atom_xor : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
    return T(atomicXor((cl_unsigned<T> *)p, cl_unsigned<T>(x)));
}

//@ atomic_sub atom_sub : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
    return cl_atomic_add(p, T(0 - cl_unsigned<T>(x)));
}

//@ atomic_inc atom_inc : whole atomic G(*G)
template <class T> CL_FUNCTION T cl_NAME(T *p) { return cl_atomic_add(p, T(1)); }

//@ atomic_dec atom_dec : whole atomic G(*G)
template <class T> CL_FUNCTION T cl_NAME(T *p) { return cl_atomic_add(p, T(-1)); }

//@ atomic_xchg atom_xchg : whole swappable G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
    return cl_as<T>(atomicExch((cl_unsigned<T> *)p, cl_as<cl_unsigned<T>>(x)));
}

//@ atomic_cmpxchg atom_cmpxchg : whole atomic G(*G,G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T expected, T x) {
    return T(atomicCAS((cl_unsigned<T> *)p, cl_unsigned<T>(expected), cl_unsigned<T>(x)));
}

//@ atomic_min atom_min : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
#ifdef __HIPCC_RTC__ // ROCm 5 has no form for signed 64 bits
    return __atomic_fetch_min(p, x, __ATOMIC_RELAXED);
#else
    return atomicMin(p, x);
#endif
}

//@ atomic_max atom_max : whole atomic G(*G,G)
template <class T> CL_FUNCTION T cl_NAME(T *p, T x) {
#ifdef __HIPCC_RTC__ // ROCm 5 has no form for signed 64 bits
    return __atomic_fetch_max(p, x, __ATOMIC_RELAXED);
#else
    return atomicMax(p, x);
#endif
}
