// What clang's builtins need beyond OpenCL's own.

template <class T> CL_FUNCTION int cl_first_set(T x) {
    return x ? int(cl_ctz(x)) + 1 : 0;
}

template <class T> CL_FUNCTION int cl_parity(T x) {
    return int(cl_popcount(x)) & 1;
}

template <class T> CL_FUNCTION T cl_rotate_right(T x, T by) {
    return cl_rotate(x, T(0 - by));
}

template <class T> CL_FUNCTION T cl_swap_bytes(T x) {
    if constexpr (sizeof(T) == 8)
        return ulong(cl_swap_bytes(uint(x))) << 32 | cl_swap_bytes(uint(x >> 32));
    else
        return T(__byte_perm(x, 0, sizeof(T) == 4 ? 0x0123 : 0x4401));
}

CL_FUNCTION void cl_copy_bytes(void *to, void *from, ulong bytes) {
    CL_COPY(to, from, bytes);
}

CL_FUNCTION void cl_move_bytes(void *to, void *from, ulong bytes) {
    for (ulong i = 0; i < bytes; i++) {
        const ulong at = to < from ? i : bytes - 1 - i;
        ((char *)to)[at] = ((char *)from)[at];
    }
}

CL_FUNCTION void cl_set_bytes(void *to, int value, ulong bytes) {
    for (ulong i = 0; i < bytes; i++)
        ((char *)to)[i] = char(value);
}

CL_FUNCTION void cl_trap() {
#ifdef __HIPCC_RTC__
    __builtin_trap();
#else
    __trap();
#endif
}
