// Arithmetic on halves. pass/half.c makes the calls.

CL_FUNCTION float cl_float_of(half x) {
    return cl_from_half(x.bits);
}

template <cl_rounding Mode, class T> CL_FUNCTION half cl_half_of(T x) {
    return {cl_to_half<Mode>(x)};
}

CL_FUNCTION half cl_scalar_negate(half x) {
    return {ushort(x.bits ^ 0x8000)};
}

// A float has enough bits that rounding its result again gives the right half.
#define CL_THROUGH_FLOAT(name, op)                                                                 \
    CL_FUNCTION half name(half a, half b) {                                                        \
        return cl_half_of<cl_to_nearest>(cl_float_of(a) op cl_float_of(b));                        \
    }
CL_THROUGH_FLOAT(cl_scalar_add, +);
CL_THROUGH_FLOAT(cl_scalar_subtract, -);
CL_THROUGH_FLOAT(cl_scalar_multiply, *);
CL_THROUGH_FLOAT(cl_scalar_divide, /);

#define CL_PACKED(name, scalar)                                                                    \
    template <int N>                                                                               \
    CL_FUNCTION cl_vector<half, N> name(cl_vector<half, N> a, cl_vector<half, N> b) {              \
        for (int i = 0; i < N; i++)                                                                \
            a.s[i] = scalar(a.s[i], b.s[i]);                                                       \
        return a;                                                                                  \
    }
CL_PACKED(cl_packed_add, cl_scalar_add);
CL_PACKED(cl_packed_subtract, cl_scalar_subtract);
CL_PACKED(cl_packed_multiply, cl_scalar_multiply);
