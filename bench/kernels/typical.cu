// The kernels of typical.cl as a CUDA programmer writes them.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

__global__ void saxpy(float *out, const float *in, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] += 2 * in[i];
}

__global__ void matrix_product(float *out, const float *in, int n) {
    __shared__ float a[16][16], b[16][16];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty;
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
        a[ty][tx] = in[y * n + k + tx];
        b[ty][tx] = in[(n + k + ty) * n + x];
        __syncthreads();
        for (int i = 0; i < 16; i++)
            sum += a[ty][i] * b[i][tx];
        __syncthreads();
    }
    out[y * n + x] = sum;
}

__global__ void stencil(float *out, const float *in, int n) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void n_body(float4 *out, const float4 *in, int n) {
    __shared__ float4 tile[256];
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 own = in[index];
    float4 pull = {};
    for (int first = 0; first < n; first += 256) {
        tile[threadIdx.x] = in[first + threadIdx.x];
        __syncthreads();
        for (int i = 0; i < 256; i++) {
            const float4 other = tile[i];
            const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            const float r = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), s = other.w * r * r * r;
            pull.x += dx * s, pull.y += dy * s, pull.z += dz * s;
        }
        __syncthreads();
    }
    out[index] = pull;
}

__global__ void reduction(float *out, const float *in, int n) {
    __shared__ float sums[256];
    const int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += (int)(gridDim.x * blockDim.x))
        sum += in[i];
    sums[t] = sum;
    for (int step = 128; step; step /= 2) {
        __syncthreads();
        if (t < step)
            sums[t] += sums[t + step];
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void histogram(unsigned *out, const float *in, int n) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (int)(gridDim.x * blockDim.x))
        atomicAdd(&bins[(int)(in[i] * 256)], 1);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

template <class T> __device__ T warp_reduce(T x) {
    __shared__ typename cub::WarpReduce<T>::TempStorage scratch[8];
    const T sum = cub::WarpReduce<T>(scratch[threadIdx.x / 32]).Sum(x);
    return threadIdx.x % 32 == 0 ? sum / 512 + 1 : x;
}

template <class T> __device__ T warp_scan(T x) {
    __shared__ typename cub::WarpScan<T>::TempStorage scratch[8];
    cub::WarpScan<T>(scratch[threadIdx.x / 32]).InclusiveSum(x, x);
    return x / 512 + 1;
}

template <class T> __device__ T block_reduce(T x) {
    __shared__ typename cub::BlockReduce<T, 256>::TempStorage scratch;
    const T sum = cub::BlockReduce<T, 256>(scratch).Sum(x);
    __syncthreads(); // CUB asks for this before the scratch is used again
    return threadIdx.x == 0 ? sum / 512 + 1 : x;
}

template <class T> __device__ T block_scan(T x) {
    __shared__ typename cub::BlockScan<T, 256>::TempStorage scratch;
    cub::BlockScan<T, 256>(scratch).InclusiveSum(x, x);
    __syncthreads();
    return x / 512 + 1;
}

typedef unsigned uint;
#define ROUNDS(collective, T)                                                                      \
    __global__ void __launch_bounds__(256) collective##_##T(float *out, const float *in, int n) {  \
        const int index = blockIdx.x * blockDim.x + threadIdx.x;                                   \
        T x = (T)(in[index] * 8);                                                                  \
        for (int i = 0; i < n; i++)                                                                \
            x = collective(x);                                                                     \
        out[index] = x;                                                                            \
    }
ROUNDS(warp_reduce, float)
ROUNDS(warp_reduce, uint)
ROUNDS(warp_scan, float)
ROUNDS(warp_scan, uint)
ROUNDS(block_reduce, float)
ROUNDS(block_reduce, uint)
ROUNDS(block_scan, float)
ROUNDS(block_scan, uint)
