// Conversions.

template <cl_rounding Mode, class T> CL_FUNCTION T cl_rounded(T x) {
    if constexpr (cl_limits<T>::is_integer)
        return x;
    else
        return Mode == cl_to_nearest ? cl_rint(x)
               : Mode == cl_upward   ? cl_ceil(x)
               : Mode == cl_downward ? cl_floor(x)
                                     : x;
}

template <class To, cl_rounding Mode, class From> CL_FUNCTION To cl_to_integer(From x) {
    return To(cl_rounded<Mode>(x));
}

template <class To, class From> CL_FUNCTION To cl_truncate_sat(From x) {
#ifndef __HIPCC_RTC__
    // These saturate and take NaN to zero, and a rounding before them becomes part of them.
    if constexpr (sizeof(From) == 4 && sizeof(To) <= 4) {
        constexpr bool is_signed = cl_limits<To>::is_signed;
        uint bits;
        if constexpr (sizeof(To) == 1 && is_signed)
            asm("cvt.rzi.s8.f32 %0, %1;" : "=r"(bits) : "f"(x));
        else if constexpr (sizeof(To) == 1)
            asm("cvt.rzi.u8.f32 %0, %1;" : "=r"(bits) : "f"(x));
        else if constexpr (sizeof(To) == 2 && is_signed)
            asm("cvt.rzi.s16.f32 %0, %1;" : "=r"(bits) : "f"(x));
        else if constexpr (sizeof(To) == 2)
            asm("cvt.rzi.u16.f32 %0, %1;" : "=r"(bits) : "f"(x));
        else if constexpr (is_signed)
            asm("cvt.rzi.s32.f32 %0, %1;" : "=r"(bits) : "f"(x));
        else
            asm("cvt.rzi.u32.f32 %0, %1;" : "=r"(bits) : "f"(x));
        return To(bits);
    }
#endif
    constexpr To top = cl_limits<To>::top, bottom = cl_limits<To>::bottom;
    return x != x ? To(0) : x <= From(bottom) ? bottom : x >= From(top) ? top : To(x);
}

template <class To, cl_rounding Mode, class From> CL_FUNCTION To cl_to_integer_sat(From x) {
    typedef cl_limits<To> to;
    typedef cl_limits<From> from;
    if constexpr (from::is_integer)
        return To(cl_clamp(x, From(to::bottom > from::bottom ? to::bottom : from::bottom),
                           From(to::top < from::top ? to::top : from::top)));
    else
        return cl_truncate_sat<To>(cl_rounded<Mode>(x));
}

// Takes the bits of the nearest value, and the sign of that value less the exact one.
template <cl_rounding Mode, class Bits> CL_FUNCTION Bits cl_redirect(Bits nearest, int error) {
    const bool negative = cl_signbit(nearest), outward = negative ? error < 0 : error > 0;
    const bool wants_outward = Mode == (negative ? cl_downward : cl_upward);
    if (Mode == cl_to_nearest || error == 0 || outward == wants_outward)
        return nearest;
    return Bits(wants_outward ? nearest + 1 : nearest - 1);
}

#define CL_DIRECTED(stem)                                                                          \
    (Mode == cl_to_zero ? stem##_rz(x) : Mode == cl_upward ? stem##_ru(x) : stem##_rd(x))
template <class To, cl_rounding Mode, class From> CL_FUNCTION To cl_to_floating(From x) {
    typedef cl_limits<From> from;
    if constexpr (Mode == cl_to_nearest || sizeof(From) + from::is_integer <= sizeof(To)) {
        return To(x);
    } else {
#ifdef __HIPCC_RTC__
        const To nearest = To(x);
        int error = 1; // if it lies beyond From's range
        if (!from::is_integer || double(nearest) < double(from::top / 2 + 1) * 2)
            error = (From(nearest) > x) - (From(nearest) < x);
        return cl_as<To>(cl_redirect<Mode>(cl_as<cl_unsigned<To>>(nearest), error));
#else
        if constexpr (!from::is_integer)
            return CL_DIRECTED(__double2float);
        else if constexpr (sizeof(To) == 8)
            return from::is_signed ? CL_DIRECTED(__ll2double) : CL_DIRECTED(__ull2double);
        else if constexpr (sizeof(From) == 8)
            return from::is_signed ? CL_DIRECTED(__ll2float) : CL_DIRECTED(__ull2float);
        else
            return from::is_signed ? CL_DIRECTED(__int2float) : CL_DIRECTED(__uint2float);
#endif
    }
}

CL_FUNCTION float cl_from_half(ushort bits) {
#ifdef __HIPCC_RTC__
    return cl_as<_Float16>(bits);
#else
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
#endif
}

template <cl_rounding Mode, class T> CL_FUNCTION ushort cl_to_half(T x) {
    ushort nearest;
#if defined(__AMDGCN__) && !defined(__FAST_MATH__)
    // ROCm would convert a product by an instruction that adds +0, which loses the sign of a -0.
    if (!__builtin_constant_p(x))
        asm("" : "+v"(x));
#endif
#ifdef __HIPCC_RTC__
    nearest = cl_as<ushort>(_Float16(x));
#else
    if constexpr (sizeof(T) == 4) {
        ushort bits;
        if constexpr (Mode == cl_to_nearest)
            asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        else if constexpr (Mode == cl_to_zero)
            asm("cvt.rz.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        else if constexpr (Mode == cl_upward)
            asm("cvt.rp.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        else
            asm("cvt.rm.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        return bits;
    } else {
        asm("cvt.rn.f16.f64 %0, %1;" : "=h"(nearest) : "d"(x));
    }
#endif
    const T back = cl_from_half(nearest);
    return cl_redirect<Mode>(nearest, (back > x) - (back < x));
}
