// <cuda_bf16.h>. A bfloat16 is the upper half of a float.
#pragma once
#include <cuda_fp16.h>

static __device__ unsigned short __clcuda_bfloat16_bits(float x, char mode) {
    const unsigned bits = __float_as_uint(x);
    const bool goes_outward = mode == (bits >> 31 ? 'd' : 'u');
    const unsigned push = mode == 'n' ? 0x7fff + (bits >> 16 & 1) : goes_outward ? 0xffff : 0;
    return x != x ? 0x7fff : (bits + push) >> 16;
}

static __device__ float __clcuda_bfloat16_value(unsigned short bits) {
    return __uint_as_float((unsigned)bits << 16);
}

#define __ONE __nv_bfloat16
#define __TWO __nv_bfloat162
#define __DOUBLED __bfloat162bfloat162
#define __RAW __nv_bfloat16_raw
#define __RAW_TWO __nv_bfloat162_raw
#define __NAMED(before, after) before##bfloat16##after
#include <clcuda/narrow.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
