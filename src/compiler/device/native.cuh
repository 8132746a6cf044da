// The native_ and half_ functions, which trade accuracy for speed.

CL_FUNCTION float cl_native_exp2(float x) {
#ifdef __AMDGCN__
#if __has_builtin(__builtin_amdgcn_exp2f)
    return __builtin_amdgcn_exp2f(x);
#else // ROCm 5 lacks that, and makes one instruction of this
    return __builtin_exp2f(x);
#endif
#else
    return ::exp2f(x);
#endif
}

CL_FUNCTION float cl_native_log2(float x) {
    return __log2f(x);
}

CL_FUNCTION float cl_native_log(float x) {
#ifdef __AMDGCN__
    return cl_native_log2(x) * __builtin_logf(2);
#else
    return __logf(x);
#endif
}

CL_FUNCTION float cl_native_log10(float x) {
#ifdef __AMDGCN__
    return cl_native_log2(x) * __builtin_log10f(2);
#else
    return __log10f(x);
#endif
}

CL_FUNCTION float cl_native_cos(float x) {
    return __cosf(x);
}

CL_FUNCTION float cl_native_exp(float x) {
    return __expf(x);
}

CL_FUNCTION float cl_native_exp10(float x) {
    return __exp10f(x);
}

CL_FUNCTION float cl_native_sin(float x) {
    return __sinf(x);
}

CL_FUNCTION float cl_native_tan(float x) {
#ifdef __AMDGCN__
    return __sinf(x) * __builtin_amdgcn_rcpf(__cosf(x));
#else
    return __tanf(x);
#endif
}

CL_FUNCTION float cl_native_sqrt(float x) {
#ifdef __HIPCC_RTC__
    return __builtin_amdgcn_sqrtf(x);
#else
    asm("sqrt.approx.f32 %0, %0;" : "+f"(x));
    return x;
#endif
}

CL_FUNCTION float cl_native_rsqrt(float x) {
#ifdef __AMDGCN__
    return __builtin_amdgcn_rsqf(x);
#else
    return ::rsqrtf(x);
#endif
}

CL_FUNCTION float cl_native_divide(float x, float y) {
#ifdef __AMDGCN__
    return x * __builtin_amdgcn_rcpf(y);
#else
    return __fdividef(x, y);
#endif
}

CL_FUNCTION float cl_native_recip(float x) {
    return cl_native_divide(1, x);
}

CL_FUNCTION float cl_native_powr(float x, float y) {
#ifdef __AMDGCN__
    return cl_native_exp2(y * cl_native_log2(x));
#else
    return __powf(x, y);
#endif
}

#ifdef __AMDGCN__ // its instruction meets the bound at every normal number, and NVIDIA's not near 1
#define CL_HALF_LOGARITHM(name, native, exact)                                                     \
    CL_FUNCTION float name(float x) {                                                              \
        return native(x);                                                                          \
    }
#else
#define CL_HALF_LOGARITHM(name, native, exact)                                                     \
    CL_FUNCTION float name(float x) {                                                              \
        return ::exact(x);                                                                         \
    }
#endif
CL_HALF_LOGARITHM(cl_half_log, cl_native_log, logf);
CL_HALF_LOGARITHM(cl_half_log2, cl_native_log2, log2f);
CL_HALF_LOGARITHM(cl_half_log10, cl_native_log10, log10f);

CL_FUNCTION float cl_half_divide(float x, float y) {
#ifdef __AMDGCN__ // the reciprocal of a huge y would be flushed to zero
    const float scale = ::fabsf(y) > 0x1p96f ? 0x1p-32f : 1.0f;
    return cl_native_divide(x, y * scale) * scale;
#else
    return cl_native_divide(x, y);
#endif
}
