// The older style of reduction, which counts on the lanes of a warp moving in step.

template <unsigned int blockSize>
__device__ void lastWarp(volatile int *partial, unsigned int tid) {
    if (blockSize >= 64)
        partial[tid] += partial[tid + 32];
    if (blockSize >= 32)
        partial[tid] += partial[tid + 16];
    partial[tid] += partial[tid + 8];
    partial[tid] += partial[tid + 4];
    partial[tid] += partial[tid + 2];
    partial[tid] += partial[tid + 1];
}

template <unsigned int blockSize>
__global__ void volatile_tail(const int *in, int *out, unsigned int n) {
    extern __shared__ int partial[];
    unsigned int tid = threadIdx.x;
    partial[tid] = 0;
    for (unsigned int i = blockIdx.x * blockSize + tid; i < n; i += blockSize * gridDim.x)
        partial[tid] += in[i];
    __syncthreads();
    for (unsigned int s = blockSize / 2; s > 32; s >>= 1) {
        if (tid < s)
            partial[tid] += partial[tid + s];
        __syncthreads();
    }
    if (tid < 32)
        lastWarp<blockSize>(partial, tid);
    if (tid == 0)
        out[blockIdx.x] = partial[0];
}
