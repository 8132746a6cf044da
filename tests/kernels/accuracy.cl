// Holds float functions against their double forms, at every `stride`th pattern of bits. Each
// leaves its worst error, in ulps, in its place of `worst`.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// An error within the bound may cross the end of the range, so all beyond it counts as 2^128.
float ulps_off(float got, double wanted) {
    if (isnan(got) || isnan(wanted))
        return isnan(got) && isnan(wanted) ? 0 : INFINITY;
    wanted = clamp(wanted, -0x1p128, 0x1p128);
    const double error = fabs(clamp((double)got, -0x1p128, 0x1p128) - wanted);
    return ldexp(error, 23 - clamp(ilogb(wanted), -126, 127));
}

kernel void sweep(global uint *worst, uint stride) {
    float own[9] = {0};
    for (ulong bits = get_global_id(0) * stride; bits <= UINT_MAX;
         bits += get_global_size(0) * stride) {
        const uint mixed = bits * 0x9e3779b1;
        const float x = as_float((uint)bits), y = as_float((uint)bits ^ mixed >> 6);
        const int n = (int)mixed >> (mixed & 1 ? 28 : mixed & 31) | 1;
        const float errors[9] = {
            ulps_off(asin(x), asin((double)x)),
            ulps_off(acos(x), acos((double)x)),
            ulps_off(asinpi(x), asinpi((double)x)),
            ulps_off(acospi(x), acospi((double)x)),
            ulps_off(hypot(x, y), hypot((double)x, (double)y)),
            ulps_off(rootn(x, n), rootn((double)x, n)),
            ulps_off(rootn(x, 2), rootn((double)x, 2)),
            ulps_off(half_exp(x), exp((double)x)),
            ulps_off(half_exp10(x), exp10((double)x)),
        };
        for (int i = 0; i < 9; i++)
            own[i] = max(own[i], errors[i]);
    }
    for (int i = 0; i < 9; i++)
        atomic_max(&worst[i], as_uint(own[i]));
}
