// Where a generic pointer points. The compilers answer at no cost wherever they can follow it.

CL_FUNCTION bool cl_is_local(const volatile void *p) {
#ifdef __HIPCC_RTC__
    return __builtin_amdgcn_is_shared((const void *)p);
#else
    return __isShared((const void *)p);
#endif
}

CL_FUNCTION bool cl_is_private(const volatile void *p) {
#ifdef __HIPCC_RTC__
    return __builtin_amdgcn_is_private((const void *)p);
#else
    return __isLocal((const void *)p);
#endif
}

template <class T> CL_FUNCTION T *cl_to_global(T *p) {
    return cl_is_local(p) || cl_is_private(p) ? nullptr : p;
}

template <class T> CL_FUNCTION T *cl_to_local(T *p) {
    return cl_is_local(p) ? p : nullptr;
}

template <class T> CL_FUNCTION T *cl_to_private(T *p) {
    return cl_is_private(p) ? p : nullptr;
}

CL_FUNCTION uint cl_get_fence(const volatile void *p) {
    return cl_is_local(p) ? 1 : 2; // CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE
}
