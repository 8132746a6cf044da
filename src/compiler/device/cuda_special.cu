// The functions behind those of CUDA's that OpenCL C lacks, for float and double. Those for float
// use no double.
#ifndef __CLCUDA_VENDOR__

// The largest lane is scaled to about 1, so that no square overflows and none that matters is lost.
template <class T> T __clcuda_length(int count, const T *lanes) {
    T largest = 0, sum = 0;
    for (int i = 0; i < count; i++)
        largest = __opencl_fmax(largest, __opencl_fabs(lanes[i]));
    if (__opencl_isinf(largest))
        return largest;
    const int exponent = largest == 0 ? 0 : __opencl_ilogb(largest);
    for (int i = 0; i < count; i++) {
        const T scaled = __opencl_ldexp(lanes[i], -exponent);
        sum = __opencl_fma(scaled, scaled, sum);
    }
    return __opencl_ldexp(__opencl_sqrt(sum), exponent);
}

template <class T> T __clcuda_length(T x, T y, T z, T w) {
    const T sum = __opencl_fma(x, x, __opencl_fma(y, y, __opencl_fma(z, z, w * w)));
    if (sum > (T)1e-30f && sum < (T)1e30f)
        return __opencl_sqrt(sum);
    const T lanes[4] = {x, y, z, w};
    return __clcuda_length(4, lanes);
}

template <class T> T __clcuda_erfcx(T x) {
    if (x > 8) { // Laplace's continued fraction, before erfc underflows
        T denominator = x;
        for (int term = sizeof(T) == 4 ? 6 : 14; term > 0; term--)
            denominator = x + (T)0.5f * term / denominator;
        return (T)0.56418958354775628695 / denominator;
    }
    // The power would magnify the rounding of the square.
    const T square = x * x, result = __opencl_exp(square) * __opencl_erfc(x);
    return __opencl_isinf(result) ? result
                                  : __opencl_fma(result, __opencl_fma(x, x, -square), result);
}

// Finds x >= 0 from both `near` = erf(x) and `far` = erfc(x), of which the smaller must be exact.
// Winitzki's formula is within 0.4%, and each of Halley's steps triples the digits.
template <class T> T __clcuda_invert_erf(T near, T far) {
    const T half_root_pi = (T)0.88622692545275801365;
    if (!(far > 0))
        return far == 0 ? __builtin_inff() : __builtin_nanf("");
    if (near < (T)1e-9f)
        return near * half_root_pi;
    const bool is_tail = far < near;
    const T log_far = __opencl_log(far);
    const T depth = -(is_tail ? log_far + __opencl_log1p(near) : __opencl_log1p(-near * near));
    const T bend = (T)4.3307468f - depth / 2, spread = depth * (T)6.8027211f;
    T x = __opencl_sqrt(spread / (__opencl_sqrt(bend * bend + spread) + bend));
    for (int round = 0; round < (sizeof(T) == 4 ? 1 : 2) + is_tail; round++) {
        if (is_tail) { // on the logarithm of erfc, which is nearly a parabola
            const T scaled = __clcuda_erfcx(x), run = scaled * half_root_pi;
            const T step = (__opencl_log(scaled) - __opencl_fma(x, x, log_far)) * run;
            x += step / (1 + step * (1 / (2 * run) - x));
        } else {
            const T step = (near - __opencl_erf(x)) * half_root_pi * __opencl_exp(x * x);
            x += step / (1 - step * x);
        }
    }
    return x;
}

template <class T> T __clcuda_erfinv(T y) {
    const T size = __opencl_fabs(y);
    return __opencl_copysign(__clcuda_invert_erf(size, 1 - size), y);
}

template <class T> T __clcuda_erfcinv(T y) {
    return y > 1 ? -__clcuda_invert_erf(y - 1, 2 - y) : __clcuda_invert_erf(1 - y, y);
}

// In the lower tail, erfc would magnify the rounding of its argument.
template <class T> T __clcuda_normcdf(T x) {
    const T root_half = (T)0.70710678118654752440;
    const T rest = sizeof(T) == 4 ? (T)1.2101617e-8f : (T)-4.8336466567264565e-17;
    const T argument = -x * root_half, result = __opencl_erfc(argument) / 2;
    if (!(x < -1) || result == 0)
        return result;
    const T lost = __opencl_fma(-x, rest, __opencl_fma(-x, root_half, -argument));
    return __opencl_fma(result, -2 * argument * lost, result);
}

template <class T> T __clcuda_normcdfinv(T p) {
    return (T)-1.41421356237309504880 * __clcuda_erfcinv(2 * p) + 0; // and not -0 in the middle
}

#endif
