// The integer functions.

template <class T> CL_FUNCTION cl_unsigned<T> cl_abs(T x) {
    return x < 0 ? 0 - cl_unsigned<T>(x) : cl_unsigned<T>(x);
}

template <class T> CL_FUNCTION cl_unsigned<T> cl_abs_diff(T x, T y) {
    typedef cl_unsigned<T> U;
    if constexpr (sizeof(T) < 4)
        return cl_abs(x - y);
    else
        return U(cl_max(x, y)) - U(cl_min(x, y));
}

template <class T> CL_FUNCTION T cl_add_sat(T x, T y) {
    if constexpr (sizeof(T) < 4)
        return cl_to_integer_sat<T, cl_to_zero>(x + y);
    if constexpr (!cl_limits<T>::is_signed)
        return cl_min(x, T(~y)) + y;
    const T sum = T(cl_unsigned<T>(x) + cl_unsigned<T>(y));
    return ((sum ^ x) & (sum ^ y)) < 0 ? T(cl_limits<T>::top + (x < 0)) : sum;
}

template <class T> CL_FUNCTION T cl_sub_sat(T x, T y) {
    if constexpr (sizeof(T) < 4)
        return cl_to_integer_sat<T, cl_to_zero>(x - y);
    if constexpr (!cl_limits<T>::is_signed)
        return cl_max(x, y) - y;
    const T rest = T(cl_unsigned<T>(x) - cl_unsigned<T>(y));
    return ((x ^ y) & (rest ^ x)) < 0 ? T(cl_limits<T>::top + (x < 0)) : rest;
}

template <class T> CL_FUNCTION T cl_hadd(T x, T y) {
    return sizeof(T) < 4 ? (x + y) >> 1 : (x & y) + ((x ^ y) >> 1);
}

template <class T> CL_FUNCTION T cl_rhadd(T x, T y) {
    return sizeof(T) < 4 ? (x + y + 1) >> 1 : (x | y) - ((x ^ y) >> 1);
}

template <class T> CL_FUNCTION T cl_clz(T x) {
    return sizeof(T) == 8 ? __clzll(x) : __clz(cl_unsigned<T>(x)) - (32 - cl_limits<T>::bits);
}

template <class T> CL_FUNCTION T cl_popcount(T x) {
    return sizeof(T) == 8 ? __popcll(x) : __popc(cl_unsigned<T>(x));
}

template <class T> CL_FUNCTION T cl_mul_hi(T x, T y) {
    if constexpr (sizeof(T) == 8)
        return cl_limits<T>::is_signed ? __mul64hi(x, y) : __umul64hi(x, y);
    else
        return T(ulong(x) * ulong(y) >> cl_limits<T>::bits);
}

template <class T> CL_FUNCTION T cl_mad_hi(T a, T b, T c) {
    return T(cl_unsigned<T>(cl_mul_hi(a, b)) + cl_unsigned<T>(c));
}

template <class T> CL_FUNCTION T cl_mad_sat(T a, T b, T c) {
    // The result fits if the upper half of the exact one only extends the sign of the lower.
    typedef cl_unsigned<T> U;
    const U low = U(ulong(a) * ulong(b) + ulong(c));
    const T high = T(U(cl_mul_hi(a, b)) + (low < U(c)) - (c < 0));
    if (high == (T(low) < 0 ? T(-1) : T(0)))
        return T(low);
    return high < 0 ? T(cl_limits<T>::bottom) : T(cl_limits<T>::top);
}

template <class T> CL_FUNCTION T cl_rotate(T x, T by) {
#ifndef __HIPCC_RTC__ // NVRTC spreads the two shifts over a sum before it sees that they rotate
    if constexpr (sizeof(T) == 4) {
        asm("shf.l.wrap.b32 %0, %0, %0, %1;" : "+r"(x) : "r"(by));
        return x;
    }
#endif
    const uint mask = cl_limits<T>::bits - 1, left = uint(by) & mask;
    return T(cl_unsigned<T>(x) << left | cl_unsigned<T>(x) >> (-left & mask));
}

template <class T> CL_FUNCTION auto cl_upsample(T high, cl_unsigned<T> low) {
    const ulong bits = ulong(high) << cl_limits<T>::bits | low;
    if constexpr (cl_limits<T>::is_signed && sizeof(T) == 4)
        return slong(bits);
    else if constexpr (sizeof(T) == 4)
        return bits;
    else if constexpr (cl_limits<T>::is_signed || sizeof(T) == 1)
        return int(bits);
    else
        return uint(bits);
}

template <class T> CL_FUNCTION T cl_mul24(T x, T y) {
    return T(uint(x) * uint(y));
}

template <class T> CL_FUNCTION T cl_mad24(T x, T y, T z) {
    return T(uint(x) * uint(y) + uint(z));
}
