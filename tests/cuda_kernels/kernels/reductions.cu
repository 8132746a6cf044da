// Reductions, scans and histograms through shared memory and atomics.
#include <float.h>
#include <limits.h>

// Gives each instance of a template the same dynamic shared memory, under its own type.
template <class T> struct SharedMemory {
    __device__ inline operator T *() {
        extern __shared__ int dynamicWords[];
        return (T *)dynamicWords;
    }
    __device__ inline operator const T *() const {
        extern __shared__ int dynamicWords[];
        return (T *)dynamicWords;
    }
};

template <class T, unsigned int blockSize, bool isWhole>
__global__ void block_sums(const T *input, T *sums, unsigned int n) {
    T *partial = SharedMemory<T>();
    unsigned int tid = threadIdx.x;
    T mine = 0;

    for (unsigned int i = blockIdx.x * blockSize * 2 + tid; i < n; i += blockSize * 2 * gridDim.x) {
        mine += input[i];
        if (isWhole || i + blockSize < n)
            mine += input[i + blockSize];
    }
    partial[tid] = mine;
    __syncthreads();
    for (unsigned int s = blockSize / 2; s > 0; s >>= 1) {
        if (tid < s)
            partial[tid] = mine = mine + partial[tid + s];
        __syncthreads();
    }
    if (tid == 0)
        sums[blockIdx.x] = mine;
}

template <typename T> struct Limits;
template <> struct Limits<int> {
    static __device__ int lowest() {
        return INT_MIN;
    }
};
template <> struct Limits<float> {
    static __device__ float lowest() {
        return -FLT_MAX;
    }
};

template <typename T> struct Maximum {
    typedef T value_type;
    static __device__ T identity() {
        return Limits<T>::lowest();
    }
    __device__ T operator()(const T &a, const T &b) const {
        return a > b ? a : b;
    }
};

struct Plus {
    template <typename T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};

// Every thread of a block of 128 gets the result.
template <typename T, typename Op> __device__ T blockReduce(T value, Op op) {
    __shared__ T scratch[128];
    scratch[threadIdx.x] = value;
    for (int half = 64; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            scratch[threadIdx.x] = op(scratch[threadIdx.x], scratch[threadIdx.x + half]);
    }
    __syncthreads();
    value = scratch[0];
    __syncthreads();
    return value;
}

template <class Op>
__global__ void reduce_rows(const typename Op::value_type *matrix, typename Op::value_type *result,
                            size_t cols) {
    using T = typename Op::value_type;
    Op op;
    T best = Op::identity();
    for (size_t c = threadIdx.x; c < cols; c += blockDim.x)
        best = op(best, matrix[blockIdx.x * cols + c]);
    best = blockReduce(best, op);
    if (!threadIdx.x)
        result[blockIdx.x] = best;
}

struct Moments {
    float count, mean, m2;

    __device__ void add(float x) {
        const float delta = x - mean;
        mean += delta / ++count;
        m2 += delta * (x - mean);
    }
    __device__ Moments operator+(const Moments &other) const {
        const float total = count + other.count, delta = other.mean - mean;
        return {total, mean + delta * other.count / total,
                m2 + other.m2 + delta * delta * count * other.count / total};
    }
    __device__ float variance() const {
        return m2 / count;
    }
};

__global__ void layer_norm(float *out, const float *in, const float *gain, const float *bias,
                           int channels) {
    const float *x = in + (size_t)blockIdx.x * channels;
    Moments moments{};
    for (int c = threadIdx.x; c < channels; c += blockDim.x)
        moments.add(x[c]);
    moments = blockReduce(moments, Plus());

    const float scale = rsqrtf(moments.variance() + 1e-5f);
    for (int c = threadIdx.x; c < channels; c += blockDim.x)
        out[(size_t)blockIdx.x * channels + c] =
            (x[c] - moments.mean) * scale * gain[c] + (bias != nullptr ? bias[c] : 0.f);
}

__device__ unsigned int blocksDone = 0;

// The block that finishes last adds up the others' sums.
__global__ void single_pass_sum(const int *values, int n, volatile long long *partials,
                                long long *total) {
    __shared__ bool isLast;
    long long sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        sum += values[i];
    sum = blockReduce(sum, Plus());

    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence();
        isLast = atomicInc(&blocksDone, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) {
        sum = 0;
        for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x)
            sum += partials[i];
        sum = blockReduce(sum, Plus());
        if (threadIdx.x == 0)
            *total = sum;
    }
}

#define LOG_BANKS 5
#define PADDED(i) ((i) + ((i) >> LOG_BANKS))

// An exclusive scan of two elements a thread, up a tree and down again.
__global__ void tree_scan(unsigned *out, const unsigned *in, unsigned *blockTotals) {
    extern __shared__ unsigned tree[];
    const int t = threadIdx.x, n = 2 * blockDim.x, base = blockIdx.x * n;
    tree[PADDED(t)] = in[base + t];
    tree[PADDED(t + n / 2)] = in[base + t + n / 2];

    int stride = 1;
    for (int active = n >> 1; active > 0; active >>= 1, stride <<= 1) {
        __syncthreads();
        if (t < active)
            tree[PADDED(stride * (2 * t + 2) - 1)] += tree[PADDED(stride * (2 * t + 1) - 1)];
    }
    if (t == 0) {
        blockTotals[blockIdx.x] = tree[PADDED(n - 1)];
        tree[PADDED(n - 1)] = 0;
    }
    for (int active = 1; active < n; active <<= 1) {
        stride >>= 1;
        __syncthreads();
        if (t < active) {
            unsigned &left = tree[PADDED(stride * (2 * t + 1) - 1)];
            unsigned &right = tree[PADDED(stride * (2 * t + 2) - 1)];
            unsigned carried = left;
            left = right;
            right += carried;
        }
    }
    __syncthreads();
    out[base + t] = tree[PADDED(t)];
    out[base + t + n / 2] = tree[PADDED(t + n / 2)];
}

static inline __device__ void countBytes(unsigned *bins, unsigned word) {
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(bins + ((word >> shift) & 0xFFU), 1);
}

// The few words past the last uint4 go straight to the global bins.
__global__ void byte_histogram(unsigned *histogram, const void *data, unsigned words) {
    __shared__ unsigned bins[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        bins[i] = 0;
    __syncthreads();

    const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned i = first; i < words / 4; i += blockDim.x * gridDim.x) {
        uint4 quad = static_cast<const uint4 *>(data)[i];
        countBytes(bins, quad.x);
        countBytes(bins, quad.y);
        countBytes(bins, quad.z);
        countBytes(bins, quad.w);
    }
    if (first < words % 4)
        countBytes(histogram, ((const unsigned *)data)[words - 1 - first]);
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        atomicAdd(&histogram[i], bins[i]);
}

__device__ float atomicMaxFloat(float *address, float value) {
    int *bits = (int *)address;
    int seen = *bits, assumed;
    do {
        assumed = seen;
        if (__int_as_float(assumed) >= value)
            break;
        seen = atomicCAS(bits, assumed, __float_as_int(value));
    } while (assumed != seen);
    return __int_as_float(seen);
}

// One piece of dynamic shared memory holds three arrays.
__global__ void bin_statistics(const unsigned char *labels, const float *samples, int n, int bins,
                               float *sums, float *peaks, unsigned long long *counts) {
    extern __shared__ unsigned char arena[];
    float *localSums = reinterpret_cast<float *>(arena);
    float *localPeaks = &localSums[bins];
    int *localCounts = (int *)(localPeaks + bins);

    for (int b = threadIdx.x; b < bins; b += blockDim.x)
        localSums[b] = localPeaks[b] = localCounts[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        atomicAdd(&localSums[labels[i]], samples[i]);
        atomicMaxFloat(&localPeaks[labels[i]], samples[i]);
        atomicAdd(&localCounts[labels[i]], 1);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < bins; b += blockDim.x) {
        atomicAdd(sums + b, localSums[b]);
        atomicMaxFloat(peaks + b, localPeaks[b]);
        atomicAdd(counts + b, (unsigned long long)localCounts[b]);
    }
}

// Spreads each particle's charge over the four nearest nodes of a grid.
__global__ void deposit_charge(const float2 *positions, int n, float *grid, int side) {
    const int p = threadIdx.x + blockIdx.x * blockDim.x;
    if (p >= n)
        return;
    const float x = positions[p].x * (side - 1), y = positions[p].y * (side - 1);
    const int i = min(__float2int_rd(x), side - 2), j = min(int(floorf(y)), side - 2);
    const float fx = x - i, fy = y - j;
    float *corner = grid + j * side + i;
    atomicAdd(corner, (1 - fx) * (1 - fy));
    atomicAdd(corner + 1, fx * (1 - fy));
    atomicAdd(corner + side, (1 - fx) * fy);
    atomicAdd(corner + side + 1, fx * fy);
}
