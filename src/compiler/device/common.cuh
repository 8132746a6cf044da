// The common functions. min, max and clamp serve integers too.

template <class T> CL_FUNCTION T cl_min(T x, T y) {
    return y < x ? y : x;
}
CL_FUNCTION float cl_min(float x, float y) {
    return ::fminf(x, y);
}
CL_FUNCTION double cl_min(double x, double y) {
    return ::fmin(x, y);
}

template <class T> CL_FUNCTION T cl_max(T x, T y) {
    return x < y ? y : x;
}
CL_FUNCTION float cl_max(float x, float y) {
    return ::fmaxf(x, y);
}
CL_FUNCTION double cl_max(double x, double y) {
    return ::fmax(x, y);
}

template <class T> CL_FUNCTION T cl_clamp(T x, T low, T high) {
    return cl_min(cl_max(x, low), high);
}

template <class T> CL_FUNCTION T cl_degrees(T x) {
    return x * T(57.29577951308232087680);
}

template <class T> CL_FUNCTION T cl_radians(T x) {
    return x * T(0.01745329251994329577);
}

template <class T> CL_FUNCTION T cl_mix(T x, T y, T a) {
    return x + (y - x) * a;
}

template <class T> CL_FUNCTION T cl_step(T edge, T x) {
    return x < edge ? 0 : 1;
}

template <class T> CL_FUNCTION T cl_smoothstep(T low, T high, T x) {
    T t = x - low;
#ifndef __HIPCC_RTC__ // within 2 ulp, which vanish at both ends of the curve
    if constexpr (sizeof(T) == 4)
        asm("div.full.f32 %0, %0, %1;" : "+f"(t) : "f"(high - low));
    else
#endif
        t /= high - low;
    t = cl_clamp(t, T(0), T(1));
    return t * t * (3 - 2 * t);
}

template <class T> CL_FUNCTION T cl_sign(T x) {
    return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0;
}
