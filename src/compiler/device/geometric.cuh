// The geometric functions.

template <class V> CL_FUNCTION auto cl_dot(V a, V b) {
    auto sum = cl_lane(a, 0) * cl_lane(b, 0);
    for (int i = 1; i < cl_shape<V>::lanes; i++)
        sum += cl_lane(a, i) * cl_lane(b, i);
    return sum;
}

template <class V> CL_FUNCTION V cl_cross(V a, V b) {
    return {{a.s[1] * b.s[2] - a.s[2] * b.s[1], a.s[2] * b.s[0] - a.s[0] * b.s[2],
             a.s[0] * b.s[1] - a.s[1] * b.s[0], 0}};
}

template <class V, class T> CL_FUNCTION V cl_scaled(V x, T factor) {
    for (int i = 0; i < cl_shape<V>::lanes; i++)
        cl_lane(x, i) *= factor;
    return x;
}

template <class V> CL_FUNCTION V cl_difference(V a, V b) {
    for (int i = 0; i < cl_shape<V>::lanes; i++)
        cl_lane(a, i) -= cl_lane(b, i);
    return a;
}

// A power of two that brings a vector with this square of its length back from overflow or
// underflow. Relaxed math lets a float's square do either.
template <class T> CL_FUNCTION T cl_rescue(T square) {
    if (CL_RELAXED_MATH && sizeof(T) == 4)
        return 1;
    if (square < T(sizeof(T) == 4 ? 0x1p-100 : 0x1p-968))
        return T(sizeof(T) == 4 ? 0x1p100 : 0x1p600);
    return cl_isinf(square) ? T(sizeof(T) == 4 ? 0x1p-66 : 0x1p-514) : T(1);
}

template <class V> CL_FUNCTION auto cl_length(V x) {
    const auto square = cl_dot(x, x), factor = cl_rescue(square);
    if (factor == 1)
        return cl_sqrt(square);
    x = cl_scaled(x, factor);
    return cl_sqrt(cl_dot(x, x)) / factor;
}

template <class V> CL_FUNCTION auto cl_distance(V a, V b) {
    return cl_length(cl_difference(a, b));
}

template <class V> CL_FUNCTION V cl_normalize(V x) {
    auto square = cl_dot(x, x);
    if (cl_rescue(square) != 1) {
        x = cl_scaled(x, cl_rescue(square));
        if (cl_isinf(cl_dot(x, x))) // only the infinite lanes count
            for (int i = 0; i < cl_shape<V>::lanes; i++)
                cl_lane(x, i) =
                    cl_copysign(decltype(square)(cl_isinf(cl_lane(x, i))), cl_lane(x, i));
        square = cl_dot(x, x);
        if (square == 0)
            return x;
    }
    return cl_scaled(x, CL_RELAXED_MATH && square == 0 ? 1 : cl_rsqrt(square));
}

template <class V> CL_FUNCTION float cl_fast_length(V x) {
    return cl_native_sqrt(cl_dot(x, x));
}

template <class V> CL_FUNCTION float cl_fast_distance(V a, V b) {
    return cl_fast_length(cl_difference(a, b));
}

template <class V> CL_FUNCTION V cl_fast_normalize(V x) {
    const float square = cl_dot(x, x);
    return square == 0 ? x : cl_scaled(x, cl_rsqrt(square));
}
