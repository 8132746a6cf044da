// Fields and counts of bits, and dot products of bytes.

template <class T> CL_FUNCTION T cl_bit_reverse(T x) {
    if constexpr (sizeof(T) == 8)
        return T(__brevll(ulong(x)));
    else
        return T(__brev(cl_unsigned<T>(x)) >> (32 - cl_limits<T>::bits));
}

template <class T> CL_FUNCTION T cl_ctz(T x) {
    return cl_clz(cl_bit_reverse(x));
}

// The lowest `count` bits, which may be all.
template <class T> CL_FUNCTION cl_unsigned<T> cl_low_bits(uint count) {
    typedef cl_unsigned<T> U;
    return count < cl_limits<T>::bits ? U((U(1) << count) - 1) : U(-1);
}

// An empty field may start at the very end.
template <class T> CL_FUNCTION T cl_bitfield_insert(T base, T insert, uint offset, uint count) {
    typedef cl_unsigned<T> U;
    offset %= cl_limits<T>::bits;
    const U mask = U(cl_low_bits<T>(count) << offset);
    return T((U(base) & ~mask) | (U(U(insert) << offset) & mask));
}

template <class T>
CL_FUNCTION cl_unsigned<T> cl_bitfield_extract_unsigned(T base, uint offset, uint count) {
    return cl_unsigned<T>(base) >> offset % cl_limits<T>::bits & cl_low_bits<T>(count);
}

template <class T> CL_FUNCTION slong cl_bitfield_extract_signed(T base, uint offset, uint count) {
    if constexpr (sizeof(T) == 8)
        return count ? slong(ulong(base) << (64 - offset - count)) >> (64 - count) : 0;
    else
        return count ? int(uint(base) << (32 - offset - count)) >> (32 - count) : 0;
}

CL_FUNCTION uint cl_amd_bitalign(uint high, uint low, uint by) {
#ifdef __AMDGCN__
    return __builtin_amdgcn_alignbit(high, low, by);
#else
    return uint((ulong(high) << 32 | low) >> (by & 31));
#endif
}

CL_FUNCTION uint cl_amd_bytealign(uint high, uint low, uint by) {
    return cl_amd_bitalign(high, low, by * 8);
}

// Of the bytes of two words. The result is unsigned only if both kinds of byte are.
template <class A, class B> CL_FUNCTION auto cl_dot_words(uint a, uint b) {
    constexpr bool is_a_signed = cl_limits<A>::is_signed, is_b_signed = cl_limits<B>::is_signed;
    int sum = 0;
#if __CUDA_ARCH__ >= 610
    if constexpr (is_a_signed && is_b_signed)
        asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    else if constexpr (is_a_signed)
        asm("dp4a.s32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    else if constexpr (is_b_signed)
        asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
    else
        asm("dp4a.u32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));
#else // AMD's compiler knows this pattern
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8)
        sum += A(a >> shift) * B(b >> shift);
#endif
    if constexpr (is_a_signed || is_b_signed)
        return sum;
    else
        return uint(sum);
}

template <class A, class B> CL_FUNCTION auto cl_dot_bytes(cl_vector<A, 4> a, cl_vector<B, 4> b) {
    return cl_dot_words<A, B>(cl_as<uint>(a), cl_as<uint>(b));
}

template <class A, class B, class T>
CL_FUNCTION T cl_dot_acc_sat(cl_vector<A, 4> a, cl_vector<B, 4> b, T sum) {
    return cl_add_sat(cl_dot_bytes(a, b), sum);
}

#define CL_PACKED_DOT(name, saturating, A, B, T)                                                   \
    CL_FUNCTION T name(uint a, uint b) {                                                           \
        return cl_dot_words<A, B>(a, b);                                                           \
    }                                                                                              \
    CL_FUNCTION T saturating(uint a, uint b, T sum) {                                              \
        return cl_add_sat(name(a, b), sum);                                                        \
    }
CL_PACKED_DOT(cl_dot_4x8packed_uu_uint, cl_dot_acc_sat_4x8packed_uu_uint, uchar, uchar, uint);
CL_PACKED_DOT(cl_dot_4x8packed_ss_int, cl_dot_acc_sat_4x8packed_ss_int, schar, schar, int);
CL_PACKED_DOT(cl_dot_4x8packed_us_int, cl_dot_acc_sat_4x8packed_us_int, uchar, schar, int);
CL_PACKED_DOT(cl_dot_4x8packed_su_int, cl_dot_acc_sat_4x8packed_su_int, schar, uchar, int);
