// Shuffles and votes.
#include <cuda_runtime.h>
#include <math.h>

#define FULL_MASK 0xffffffff
#define WARP_SIZE 32

template <typename T> __inline__ __device__ T warpSum(T value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(FULL_MASK, value, offset);
    return value;
}

template <typename T> __inline__ __device__ T blockSum(T value) {
    static __shared__ T ofWarp[32];
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    value = warpSum(value);
    if (lane == 0)
        ofWarp[warp] = value;
    __syncthreads();
    value = (threadIdx.x < blockDim.x / warpSize) ? ofWarp[lane] : 0;
    if (warp == 0)
        value = warpSum(value);
    return value;
}

__global__ void dot_product(const float *a, const float *b, float *result, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        sum += a[i] * b[i];
    sum = blockSum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

template <unsigned BLOCK> __global__ void shuffled_tail(const int *in, long long *out, unsigned n) {
    __shared__ long long partial[BLOCK];
    const unsigned tid = threadIdx.x;
    long long sum = 0;
    for (unsigned i = blockIdx.x * BLOCK + tid; i < n; i += BLOCK * gridDim.x)
        sum += in[i];
    partial[tid] = sum;
    __syncthreads();

    if (BLOCK >= 256 && tid < 128)
        partial[tid] = sum += partial[tid + 128];
    __syncthreads();
    if (BLOCK >= 128 && tid < 64)
        partial[tid] = sum += partial[tid + 64];
    __syncthreads();
    if (tid < 32) {
        if (BLOCK >= 64)
            sum += partial[tid + 32];
#pragma unroll
        for (int offset = 16; offset > 0; offset >>= 1)
            sum += __shfl_down_sync(FULL_MASK, sum, offset);
    }
    if (tid == 0)
        out[blockIdx.x] = sum;
}

__global__ void synchronised_tail(const int *in, int *out, int n) {
    __shared__ int least[64];
    const int tid = threadIdx.x;
    int mine = 0x7fffffff;
    for (int i = blockIdx.x * 64 + tid; i < n; i += 64 * gridDim.x)
        mine = min(mine, in[i]);
    least[tid] = mine;
    __syncthreads();
    if (tid >= 32)
        return;
    for (int s = 32; s > 0; s >>= 1) {
        mine = min(mine, least[tid + s]);
        __syncwarp();
        least[tid] = mine;
        __syncwarp();
    }
    if (tid == 0)
        out[blockIdx.x] = mine;
}

__device__ int warpScan(int value, int width = WARP_SIZE) {
    const int lane = threadIdx.x & (width - 1);
    for (int delta = 1; delta < width; delta <<= 1) {
        int below = __shfl_up_sync(FULL_MASK, value, delta, width);
        if (lane >= delta)
            value += below;
    }
    return value;
}

__global__ void shuffle_scan(int *data, int *totals = NULL) {
    extern __shared__ int warpTotals[];
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    const int warp = threadIdx.x / WARP_SIZE, warps = blockDim.x / WARP_SIZE;

    int value = warpScan(data[id]);
    if (threadIdx.x % WARP_SIZE == WARP_SIZE - 1)
        warpTotals[warp] = value;
    __syncthreads();
    if (warp == 0) {
        int total = warpScan(threadIdx.x < warps ? warpTotals[threadIdx.x] : 0);
        if (threadIdx.x < warps)
            warpTotals[threadIdx.x] = total;
    }
    __syncthreads();
    if (warp > 0)
        value += warpTotals[warp - 1];
    data[id] = value;
    if (totals != NULL && threadIdx.x == blockDim.x - 1)
        totals[blockIdx.x] = value;
}

struct IsMultiple {
    int divisor;
    __device__ bool operator()(int x) const {
        return x % divisor == 0;
    }
};

// One atomic for each warp reserves room for all that its lanes keep.
template <class Predicate>
__global__ void compact(int *kept, int *count, const int *values, int n, Predicate wanted) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    const bool keep = i < n && wanted(values[i]);
    const unsigned votes = __ballot_sync(FULL_MASK, keep);
    if (votes == 0)
        return;
    const int leader = __ffs(votes) - 1;
    int start = 0;
    if (lane == leader)
        start = atomicAdd(count, __popc(votes));
    start = __shfl_sync(FULL_MASK, start, leader);
    if (keep)
        kept[start + __popc(votes & ((1u << lane) - 1))] = values[i];
}

// One warp for each row.
__global__ void softmax(float *out, const float *in, int rows, int cols) {
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    const float *x = in + (size_t)row * cols;

    float peak = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += WARP_SIZE)
        peak = fmaxf(peak, x[c]);
    for (int bit = 16; bit; bit >>= 1)
        peak = fmaxf(peak, __shfl_xor_sync(FULL_MASK, peak, bit));
    float sum = 0.0f;
    for (int c = threadIdx.x; c < cols; c += WARP_SIZE)
        sum += __expf(x[c] - peak);
    for (int bit = 16; bit; bit >>= 1)
        sum += __shfl_xor_sync(FULL_MASK, sum, bit);
    for (int c = threadIdx.x; c < cols; c += WARP_SIZE)
        out[(size_t)row * cols + c] = __fdividef(__expf(x[c] - peak), sum);
}

// LANES threads share a row. The number of rows is a multiple of those in a warp.
template <int LANES>
__global__ void spmv_vector(int rows, const int *offsets, const int *columns, const float *values,
                            const float *x, float *y) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, lane = thread % LANES;
    for (int row = thread / LANES; row < rows; row += gridDim.x * blockDim.x / LANES) {
        float sum = 0;
        for (int k = offsets[row] + lane; k < offsets[row + 1]; k += LANES)
            sum += values[k] * x[columns[k]];
        for (int delta = LANES >> 1; delta; delta >>= 1)
            sum += __shfl_down_sync(FULL_MASK, sum, delta, LANES);
        if (lane == 0)
            y[row] = sum;
    }
}

// Sorts each run of 32 keys in registers, by exchanges of neighbours until no lane has moved.
__global__ void warp_sort(unsigned *keys, int *rounds) {
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x, lane = id % 32;
    unsigned key = keys[id];
    int round = 0;
    bool moved;
    do {
        moved = false;
        for (int phase = 0; phase < 2; phase++) {
            const int partner = min(max((lane + phase) % 2 ? (int)lane - 1 : (int)lane + 1, 0), 31);
            const unsigned theirs = __shfl_sync(FULL_MASK, key, partner);
            const unsigned next = partner > lane ? min(key, theirs) : max(key, theirs);
            moved |= next != key;
            key = next;
        }
        round++;
    } while (__any_sync(FULL_MASK, moved));
    keys[id] = key;
    if (lane == 0)
        rounds[id / 32] = round;
}
