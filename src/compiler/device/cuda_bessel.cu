// Bessel's functions, for float and double. As with CUDA's, the error of those that oscillate is
// small beside their swing, and not beside their value next to a zero.
#ifndef __CLCUDA_VENDOR__

// From here on, the asymptotic series have all digits before they diverge.
template <class T> bool __clcuda_is_far(T x) __CLCUDA_IS(x > (sizeof(T) == 4 ? 10 : 20));

// Hankel's series for order 0 or 1, as the sums of its even and odd terms. `turn` is the square of
// its argument's sign.
template <class T> void __clcuda_hankel(int order, T x, int turn, T *even, T *odd) {
    T term = 1;
    *even = *odd = 0;
    for (int k = 1; k < (sizeof(T) == 4 ? 16 : 36); k += 2) {
        *even += term;
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        *odd += term;
        term *= turn * (4 * order - (2 * k + 1) * (2 * k + 1)) / (8 * (k + 1) * x);
    }
}

template <class T> struct __clcuda_cylinder {
    T j[2], y[2]; // of the orders 0 and 1
    T wanted;     // J of another order, which only the recurrence gives
};

template <class T> __clcuda_cylinder<T> __clcuda_far_cylinder(T x) {
    __clcuda_cylinder<T> result = {};
    if (__opencl_isinf(x))
        return result;
    const T size = (T)0.56418958354775628695 / __opencl_sqrt(x);
    const T sine = __opencl_sin(x), cosine = __opencl_cos(x);
    for (int order = 0; order < 2; order++) {
        const T along = order ? sine - cosine : sine + cosine;
        const T across = order ? -sine - cosine : sine - cosine;
        T even, odd;
        __clcuda_hankel(order, x, -1, &even, &odd);
        result.j[order] = size * (even * along - odd * across);
        result.y[order] = size * (even * across + odd * along);
    }
    return result;
}

// Miller's recurrence down from an order where J has died away, with Neumann's series for Y.
template <class T> __clcuda_cylinder<T> __clcuda_near_cylinder(int order, T x) {
    const T larger = __opencl_fmax((T)order, x), two_over_pi = (T)0.63661977236758134308;
    T above = 0, here = 1, wanted = 0, norm = 0, even = 0, odd = 0;
    for (long n = (long)(larger + 8 + (sizeof(T) == 4 ? 3 : 6) * __opencl_sqrt(larger)); n; n--) {
        const long k = n / 2;
        const T signed_here = k % 2 ? -here : here;
        wanted = n == order ? here : wanted;
        if (n % 2) {
            odd -= k ? signed_here * n / ((T)k * (k + 1)) : here;
        } else {
            norm += 2 * here;
            even += signed_here / k;
        }
        // All is multiplied by x and a power of two, so that nothing overflows.
        const T below = 2 * n * here - x * above;
        const int exponent =
            __opencl_ilogb(__opencl_fmax(__opencl_fabs(below), __opencl_fabs(x * here)));
        const T scale = __opencl_ldexp(x, -exponent);
        above = here * scale;
        here = __opencl_ldexp(below, -exponent);
        wanted *= scale, norm *= scale, even *= scale, odd *= scale;
    }
    norm += here;
    const T j0 = here / norm, j1 = above / norm;
    const T logarithm = __opencl_log(x) - (T)0.11593151565841244881; // ln 2, less Euler's constant
    return {{j0, j1},
            {two_over_pi * (logarithm * j0 - 2 * even / norm),
             two_over_pi * (logarithm * j1 + odd / norm) - two_over_pi * j0 / x},
            order ? wanted / norm : j0};
}

template <class T> T __clcuda_raise_order(const T *first, int order, T x) {
    T below = first[0], here = first[order > 0];
    for (int n = 1; n < order && __opencl_isfinite(here); n++) {
        const T above = 2 * (T)n / x * here - below;
        below = here;
        here = above;
    }
    return here;
}

template <class T> T __clcuda_bessel_j(int order, T x) {
    const T size = __opencl_fabs(x);
    if (order < 0 || x != x)
        return __builtin_nanf("");
    const T result = __clcuda_is_far(size) && order < size
                         ? __clcuda_raise_order(__clcuda_far_cylinder(size).j, order, size)
                         : __clcuda_near_cylinder(order, size).wanted;
    return order % 2 && __opencl_signbit(x) ? -result : result;
}

template <class T> T __clcuda_bessel_y(int order, T x) {
    if (order < 0 || !(x > 0))
        return order >= 0 && x == 0 ? -__builtin_inff() : __builtin_nanf("");
    const __clcuda_cylinder<T> first =
        __clcuda_is_far(x) ? __clcuda_far_cylinder(x) : __clcuda_near_cylinder(0, x);
    return __clcuda_raise_order(first.y, order, x);
}

template <class T> T __clcuda_bessel_i(int order, T x) {
    const T size = __opencl_fabs(x);
    T sum = 0;
    if (__clcuda_is_far(size)) {
        const T root = __opencl_exp(size / 2); // the whole power overflows before the result does
        T even, odd;
        __clcuda_hankel(order, size, 1, &even, &odd);
        sum = __opencl_isinf(size)
                  ? size
                  : root * ((even - odd) * (T)0.39894228040143267794 / __opencl_sqrt(size)) * root;
    } else {
        T term = order ? size / 2 : 1;
        for (int k = 1; k < (sizeof(T) == 4 ? 20 : 40); k++) {
            sum += term;
            term *= size * size / (4 * k * (k + order));
        }
    }
    return order ? __opencl_copysign(sum, x) : sum;
}

#endif
