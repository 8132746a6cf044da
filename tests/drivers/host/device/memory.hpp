// Address spaces, and the PTX instructions that access memory with an order and a scope.
#pragma once

#include "half.hpp"
#include "work.hpp"

namespace executor {

// The linker sorts sections by name, so these two enclose every __shared__ variable.
__attribute__((section(".bss.local.0"))) inline char before_local;
__attribute__((section(".bss.local.2"))) inline char after_local;

inline bool is_local(const void *address) {
    const auto place = size_t(address);
    return (place > size_t(&before_local) && place <= size_t(&after_local)) ||
           place - size_t(executor_dynamic_local) < sizeof executor_dynamic_local;
}

namespace ptx {

inline bool has_part(const char *text, const char *part) {
    return __builtin_strstr(text, part) != nullptr;
}

template <class Bits> Bits floating_sum(Bits a, Bits b, bool flushes) {
    if constexpr (sizeof(Bits) == 2) {
        return to_half(double(from_half(a)) + from_half(b));
    } else if constexpr (sizeof(Bits) == 4) {
        const auto flushed = [=](Bits x) {
            return flushes && !(x & 0x7f800000) ? x >> 31 << 31 : x;
        };
        const float sum =
            __builtin_bit_cast(float, flushed(a)) + __builtin_bit_cast(float, flushed(b));
        return flushed(__builtin_bit_cast(Bits, sum));
    } else {
        return __builtin_bit_cast(Bits,
                                  __builtin_bit_cast(double, a) + __builtin_bit_cast(double, b));
    }
}

template <class Bits> Bits updated(const char *text, Bits old, Bits first, Bits second) {
    const Bits sign = Bits(has_part(text, ".min.s") || has_part(text, ".max.s"))
                      << (8 * sizeof old - 1);
    const bool is_less = (first ^ sign) < (old ^ sign);
    if (has_part(text, "st.") || has_part(text, ".exch."))
        return first;
    if (has_part(text, ".cas."))
        return old == first ? second : old;
    if (has_part(text, ".min.") || has_part(text, ".max."))
        return is_less == has_part(text, ".min.") ? first : old;
    if (has_part(text, ".add.u"))
        return old + first;
    if (has_part(text, ".add."))
        return floating_sum(old, first, has_part(text, ".global"));
    if (has_part(text, ".and."))
        return old & first;
    if (has_part(text, ".or."))
        return old | first;
    if (has_part(text, ".xor."))
        return old ^ first;
    __builtin_trap();
}

// rewrite.py makes these of assembly whose text a macro puts together: a fence, or ld, st or atom.
inline void access(const char * /*text*/) {}

template <class Bits>
__attribute__((noinline)) void access(const char *text, Bits &old, void *address, Bits first,
                                      Bits second) {
    if (has_part(text, ".shared") != is_local(address))
        __builtin_trap();
    Bits &object = *static_cast<Bits *>(address);
    old = object;
    if (!has_part(text, "ld."))
        object = updated(text, old, first, second);
}

} // namespace ptx
} // namespace executor

#ifdef __HIPCC_RTC__
inline bool __builtin_amdgcn_is_shared(const void *address) {
    return executor::is_local(address);
}
inline bool __builtin_amdgcn_is_private(const void *address) {
    return executor::self->is_on_stack(address);
}
#else
inline bool __isShared(const void *address) {
    return executor::is_local(address);
}
inline bool __isLocal(const void *address) {
    return executor::self->is_on_stack(address);
}
inline void *__cvta_generic_to_shared(void *address) {
    return address;
}
inline void *__cvta_generic_to_global(void *address) {
    return address;
}

// As on the GPU, this takes denormals in global memory for zero.
inline float atomicAdd(float *address, float value) {
    const float old = *address;
    *address =
        __builtin_bit_cast(float, executor::ptx::floating_sum(__builtin_bit_cast(unsigned, old),
                                                              __builtin_bit_cast(unsigned, value),
                                                              !executor::is_local(address)));
    return old;
}
#endif
