// Bit reversal, byte permutation and dot products of bytes.
#pragma once

inline unsigned __brev(unsigned x) {
    return __builtin_bitreverse32(x);
}
inline unsigned long long __brevll(unsigned long long x) {
    return __builtin_bitreverse64(x);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return result;
}
inline void __trap() {
    __builtin_trap();
}

namespace executor::ptx {

template <class A, class B> unsigned dot_of_bytes(unsigned a, unsigned b, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += static_cast<A>(a >> shift) * static_cast<B>(b >> shift);
    return sum;
}
constexpr auto dp4a_s32_s32 = dot_of_bytes<signed char, signed char>;
constexpr auto dp4a_s32_u32 = dot_of_bytes<signed char, unsigned char>;
constexpr auto dp4a_u32_s32 = dot_of_bytes<unsigned char, signed char>;
constexpr auto dp4a_u32_u32 = dot_of_bytes<unsigned char, unsigned char>;

inline unsigned sub_u32(unsigned a, unsigned b) {
    return a - b;
}

} // namespace executor::ptx
