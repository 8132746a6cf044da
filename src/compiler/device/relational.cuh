// The relational functions, and shuffles of a vector's lanes.

template <class T> CL_FUNCTION int cl_isequal(T x, T y) {
    return x == y;
}

template <class T> CL_FUNCTION int cl_isnotequal(T x, T y) {
    return x != y;
}

template <class T> CL_FUNCTION int cl_isgreater(T x, T y) {
    return x > y;
}

template <class T> CL_FUNCTION int cl_isgreaterequal(T x, T y) {
    return x >= y;
}

template <class T> CL_FUNCTION int cl_isless(T x, T y) {
    return x < y;
}

template <class T> CL_FUNCTION int cl_islessequal(T x, T y) {
    return x <= y;
}

template <class T> CL_FUNCTION int cl_islessgreater(T x, T y) {
    return x < y || x > y;
}

template <class T> CL_FUNCTION int cl_isordered(T x, T y) {
    return x == x && y == y;
}

template <class T> CL_FUNCTION int cl_isunordered(T x, T y) {
    return x != x || y != y;
}

template <class T> CL_FUNCTION int cl_isnan(T x) {
    return x != x;
}

template <class T> CL_FUNCTION int cl_isinf(T x) {
    return cl_fabs(x) == T(CL_INFINITY);
}

template <class T> CL_FUNCTION int cl_isfinite(T x) {
    return cl_fabs(x) < T(CL_INFINITY);
}

template <class T> CL_FUNCTION int cl_isnormal(T x) {
    return cl_isfinite(x) && cl_fabs(x) >= T(sizeof(T) == 4 ? 0x1p-126 : 0x1p-1022);
}

template <class T> CL_FUNCTION int cl_signbit(T x) {
    return int(cl_as<cl_unsigned<T>>(x) >> (8 * sizeof(T) - 1));
}

template <class V> CL_FUNCTION int cl_any(V x) {
    int found = 0;
    for (int i = 0; i < cl_shape<V>::lanes; i++)
        found |= cl_signbit(cl_lane(x, i));
    return found;
}

template <class V> CL_FUNCTION int cl_all(V x) {
    int found = 1;
    for (int i = 0; i < cl_shape<V>::lanes; i++)
        found &= cl_signbit(cl_lane(x, i));
    return found;
}

template <class T> CL_FUNCTION T cl_bitselect(T a, T b, T mask) {
    typedef cl_unsigned<T> U;
    return cl_as<T>(U(cl_as<U>(a) ^ ((cl_as<U>(a) ^ cl_as<U>(b)) & cl_as<U>(mask))));
}

template <class T, class M> CL_FUNCTION T cl_select(T a, T b, M test) {
    return test ? b : a;
}

template <class T, class M> CL_FUNCTION T cl_select_lane(T a, T b, M test) {
    return cl_signbit(test) ? b : a;
}

// Among a few lanes, a choice for each bit of the index is quicker than an array in memory.
template <int N, class T> CL_FUNCTION T cl_lane_at(const T *lanes, uint index) {
    if constexpr (N == 1 || N > 4 || sizeof(T) == 1) {
        return lanes[index % N];
    } else {
        const T low = cl_lane_at<N / 2>(lanes, index),
                high = cl_lane_at<N / 2>(lanes + N / 2, index);
        return index & N / 2 ? high : low;
    }
}
template <class T, int N, class M, int K>
CL_FUNCTION cl_vector<T, K> cl_permute(cl_vector<T, N> a, cl_vector<M, K> mask) {
    cl_vector<T, K> result;
#pragma unroll
    for (int i = 0; i < K; i++)
        result.s[i] = cl_lane_at<N>(a.s, mask.s[i]);
    return result;
}
template <class T, int N, class M, int K>
CL_FUNCTION cl_vector<T, K> cl_permute(cl_vector<T, N> a, cl_vector<T, N> b, cl_vector<M, K> mask) {
    cl_vector<T, K> result;
#pragma unroll
    for (int i = 0; i < K; i++)
        result.s[i] = mask.s[i] & N ? cl_lane_at<N>(b.s, mask.s[i]) : cl_lane_at<N>(a.s, mask.s[i]);
    return result;
}
