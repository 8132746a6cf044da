// Conversions, loads and stores.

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

template <class To, cl_rounding Mode, class From> CL_FUNCTION To cl_to_integer_sat(From x) {
    constexpr ulong top = cl_limits<To>::top;
    constexpr slong bottom = cl_limits<To>::bottom;
    x = cl_rounded<Mode>(x);
    if constexpr (cl_limits<From>::is_integer)
        return x < 0 ? (slong(x) < bottom ? To(bottom) : To(x)) : ulong(x) > top ? To(top) : To(x);
    else
        return x != x ? To(0) : x <= From(bottom) ? To(bottom) : x >= From(top) ? To(top) : To(x);
}

// Takes the bits of the nearest value, and the sign of that value less the exact one.
template <cl_rounding Mode, class Bits> CL_FUNCTION Bits cl_redirect(Bits nearest, int error) {
    const bool negative = cl_signbit(nearest), outward = negative ? error < 0 : error > 0;
    const bool wants_outward = Mode == (negative ? cl_downward : cl_upward);
    if (Mode == cl_to_nearest || error == 0 || outward == wants_outward)
        return nearest;
    return Bits(wants_outward ? nearest + 1 : nearest - 1);
}

template <class To, cl_rounding Mode, class From> CL_FUNCTION To cl_to_floating(From x) {
    const To nearest = To(x);
    int error = 1; // if it lies beyond From's range
    if (!cl_limits<From>::is_integer || double(nearest) < double(cl_limits<From>::top / 2 + 1) * 2)
        error = (From(nearest) > x) - (From(nearest) < x);
    return cl_as<To>(cl_redirect<Mode>(cl_as<cl_unsigned<To>>(nearest), error));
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
    if constexpr (sizeof(T) == 4)
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(nearest) : "f"(x));
    else
        asm("cvt.rn.f16.f64 %0, %1;" : "=h"(nearest) : "d"(x));
#endif
    const T back = cl_from_half(nearest);
    return cl_redirect<Mode>(nearest, (back > x) - (back < x));
}

template <class V, int Lanes, int Stride, class T>
CL_FUNCTION V cl_load_lanes(ulong offset, T *from) {
    V result = {};
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        result.s[i] = from[offset * Stride + i];
    return result;
}

template <class V, int Lanes, int Stride, class T>
CL_FUNCTION void cl_store_lanes(V data, ulong offset, T *to) {
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        to[offset * Stride + i] = data.s[i];
}

template <class V, int Lanes, int Stride, class H>
CL_FUNCTION V cl_load_halves(ulong offset, H *from) {
    V result = {};
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        cl_lane(result, i) = cl_from_half(from[offset * Stride + i].bits);
    return result;
}

template <class V, int Lanes, int Stride, cl_rounding Mode, class H>
CL_FUNCTION void cl_store_halves(V data, ulong offset, H *to) {
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        to[offset * Stride + i].bits = cl_to_half<Mode>(cl_lane(data, i));
}
