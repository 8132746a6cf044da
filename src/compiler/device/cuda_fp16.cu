// <cuda_fp16.h>. A half is kept as bits and computed as a float, so no device needs cl_khr_fp16.
#pragma once

#define __CLCUDA_STORE_HALF(mode) __opencl_vstore_half_##mode(x, 0, (__opencl_half *)&bits)
static __device__ unsigned short __clcuda_half_bits(float x, char mode) {
    unsigned short bits;
    if (mode == 'n')
        __CLCUDA_STORE_HALF(rte);
    else if (mode == 'z')
        __CLCUDA_STORE_HALF(rtz);
    else if (mode == 'u')
        __CLCUDA_STORE_HALF(rtp);
    else
        __CLCUDA_STORE_HALF(rtn);
    return x != x ? 0x7fff : bits;
}

static __device__ float __clcuda_half_value(unsigned short bits) {
    return __opencl_vload_half(0, (const __opencl_half *)&bits);
}

#define __ONE __half
#define __TWO __half2
#define __DOUBLED __half2half2
#define __RAW __half_raw
#define __RAW_TWO __half2_raw
#define __NAMED(before, after) before##half##after
#include <clcuda/narrow.h>

typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
