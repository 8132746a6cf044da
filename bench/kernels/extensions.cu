// The kernels of extensions.cl, as a CUDA programmer would write them.
#include <cuda_fp16.h>

__device__ unsigned global_id() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void half_pairs(float2 *out, const float2 *in, int n) {
    const float2 given = in[global_id()];
    const half2 x = __floats2half2_rn(given.x * 0.5f, given.y * 0.5f);
    half2 fast = x, slow = __lowhigh2highlow(x);
    for (int i = 0; i < n; i++) {
        fast = __hfma2(fast, x, __float2half2_rn(1));
        slow = __hmax2(__hfma2(slow, x, fast) - x, __float2half2_rn(0));
    }
    out[global_id()] = __half22float2(fast + slow);
}

__global__ void half_stream(uint4 *out, const uint4 *in, int n) {
    uint4 words = in[global_id()];
    for (int i = 0; i < 4; i++) {
        unsigned &word = (&words.x)[i];
        word &= 0x3fff3fff;
        reinterpret_cast<half2 &>(word) *= __float2half2_rn(n);
    }
    out[global_id()] = words;
}

__global__ void float_atomics(float *out, const float *in, int n) {
    const float charge = in[global_id()];
    unsigned place = __float_as_uint(charge);
    for (int i = 0; i < n; i++) {
        place = place * 1664525 + 1013904223;
        atomicAdd(&out[place >> 14], charge);
    }
}

__global__ void local_float_atomics(float *out, const float *in, int n) {
    __shared__ float cells[256];
    const float charge = in[global_id()];
    unsigned place = __float_as_uint(charge);
    cells[threadIdx.x] = 0;
    __syncthreads();
    for (int i = 0; i < n; i++) {
        place = place * 1664525 + 1013904223;
        atomicAdd(&cells[place >> 24], charge);
    }
    __syncthreads();
    out[global_id()] = cells[threadIdx.x];
}
