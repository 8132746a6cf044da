// Dense and sparse linear algebra.
#include <cuda_runtime.h>

#ifndef DATA_TYPE
#define DATA_TYPE float
#endif

template <int TILE>
__global__ void tiled_product(float *C, const float *A, const float *B, int M, int N, int K) {
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;

    for (int k0 = 0; k0 < K; k0 += TILE) {
        __shared__ float As[TILE][TILE];
        __shared__ float Bs[TILE][TILE];
        As[ty][tx] = (row < M && k0 + tx < K) ? A[row * K + k0 + tx] : 0.f;
        Bs[ty][tx] = (col < N && k0 + ty < K) ? B[(k0 + ty) * N + col] : 0.f;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; ++k)
            sum += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < M && col < N)
        C[row * N + col] = sum;
}

// Each thread keeps TM x TN results in registers, and loads four floats at a time.
template <int BM, int BN, int BK, int TM, int TN = TM>
__global__ void __launch_bounds__((BM * BN) / (TM * TN))
    blocked_product(int N, int K, float alpha, const float *__restrict__ A,
                    const float *__restrict__ B, float beta, float *__restrict__ C) {
    constexpr int THREADS = (BM * BN) / (TM * TN);
    static_assert(BM * BK == 4 * THREADS && BN * BK == 4 * THREADS, "one float4 for each thread");
    __shared__ __align__(16) float As[BK * BM];
    __shared__ __align__(16) float Bs[BK * BN];

    A += blockIdx.y * BM * K;
    B += blockIdx.x * BN;
    C += blockIdx.y * BM * N + blockIdx.x * BN;
    const unsigned myCol = threadIdx.x % (BN / TN), myRow = threadIdx.x / (BN / TN);
    const unsigned aRow = threadIdx.x / (BK / 4), aCol = threadIdx.x % (BK / 4) * 4;
    const unsigned bRow = threadIdx.x / (BN / 4), bCol = threadIdx.x % (BN / 4) * 4;
    float acc[TM][TN] = {};

    for (int k0 = 0; k0 < K; k0 += BK, A += BK, B += BK * N) {
        const float4 a = *reinterpret_cast<const float4 *>(&A[aRow * K + aCol]);
        As[(aCol + 0) * BM + aRow] = a.x;
        As[(aCol + 1) * BM + aRow] = a.y;
        As[(aCol + 2) * BM + aRow] = a.z;
        As[(aCol + 3) * BM + aRow] = a.w;
        reinterpret_cast<float4 *>(&Bs[bRow * BN + bCol])[0] =
            reinterpret_cast<const float4 *>(&B[bRow * N + bCol])[0];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < BK; k++) {
            float left[TM], right[TN];
#pragma unroll
            for (int i = 0; i < TM; i++)
                left[i] = As[k * BM + myRow * TM + i];
#pragma unroll
            for (int j = 0; j < TN; j++)
                right[j] = Bs[k * BN + myCol * TN + j];
#pragma unroll
            for (int i = 0; i < TM; i++)
#pragma unroll
                for (int j = 0; j < TN; j++)
                    acc[i][j] += left[i] * right[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++) {
            float &c = C[(myRow * TM + i) * N + myCol * TN + j];
            c = alpha * acc[i][j] + beta * c;
        }
}

#define TILE_DIM 32
#define BLOCK_ROWS 8

template <typename T> __global__ void transpose(T *odata, const T *idata, int width, int height) {
    __shared__ T tile[TILE_DIM][TILE_DIM + 1];
    int x = blockIdx.x * TILE_DIM + threadIdx.x;
    int y = blockIdx.y * TILE_DIM + threadIdx.y;
    for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
        if (x < width && y + j < height)
            tile[threadIdx.y + j][threadIdx.x] = idata[(y + j) * width + x];
    __syncthreads();

    x = blockIdx.y * TILE_DIM + threadIdx.x;
    y = blockIdx.x * TILE_DIM + threadIdx.y;
    for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
        if (x < height && y + j < width)
            odata[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void transposed_times_vector(int nx, int ny, DATA_TYPE *A, DATA_TYPE *x, DATA_TYPE *y) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j < ny) {
        y[j] = 0;
        int i;
        for (i = 0; i < nx; i++)
            y[j] += A[i * ny + j] * x[i];
    }
}

__global__ void rank_2k_update(int n, int m, DATA_TYPE alpha, DATA_TYPE beta, DATA_TYPE *a,
                               DATA_TYPE *b, DATA_TYPE *c) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    if ((i < n) && (j < n)) {
        c[i * n + j] *= beta;
        for (int k = 0; k < m; k++)
            c[i * n + j] += alpha * (a[i * m + k] * b[j * m + k] + b[i * m + k] * a[j * m + k]);
    }
}

// A view of a matrix in any kind of memory.
template <class T> struct MatrixView {
    T *elements;
    int stride;

    __device__ MatrixView(T *first, int rowLength) : elements(first), stride(rowLength) {}
    __device__ T &operator()(int row, int col) const {
        return elements[row * stride + col];
    }
    __device__ MatrixView block(int row, int col, int side = 16) const {
        return MatrixView(&(*this)(row * side, col * side), stride);
    }
};

template <class T> __device__ void copyElement(MatrixView<T> to, const MatrixView<T> &from) {
    to(threadIdx.y, threadIdx.x) = from(threadIdx.y, threadIdx.x);
}

// The trailing update of a blocked LU decomposition.
__global__ void lu_update(float *m, int dim, int step) {
    __shared__ float storage[2][16 * 16];
    MatrixView<float> whole(m, dim), upper(storage[0], 16), lower(storage[1], 16);
    const int blockRow = step + 1 + blockIdx.y, blockCol = step + 1 + blockIdx.x;

    copyElement(upper, whole.block(step, blockCol));
    copyElement(lower, whole.block(blockRow, step));
    __syncthreads();

    auto sum = 0.0f;
    for (int i = 0; i < 16; i++)
        sum += lower(threadIdx.y, i) * upper(i, threadIdx.x);
    whole.block(blockRow, blockCol)(threadIdx.y, threadIdx.x) -= sum;
}

#define LU_SIZE 16

// Each block factorises one small matrix in place, without pivoting.
__global__ void lu_factorise(float *batch) {
    __shared__ float a[LU_SIZE][LU_SIZE];
    float(*mine)[LU_SIZE] = (float(*)[LU_SIZE])(batch + blockIdx.x * LU_SIZE * LU_SIZE);
    int i, j;

    for (i = 0; i < LU_SIZE; i++)
        a[i][threadIdx.x] = mine[i][threadIdx.x];
    __syncthreads();
    for (i = 0; i < LU_SIZE - 1; i++) {
        if (threadIdx.x > i) {
            a[threadIdx.x][i] /= a[i][i];
            for (j = i + 1; j < LU_SIZE; j++)
                a[threadIdx.x][j] -= a[threadIdx.x][i] * a[i][j];
        }
        __syncthreads();
    }
    for (i = 1; i < LU_SIZE; i++)
        mine[i][threadIdx.x] = a[i][threadIdx.x];
}

template <typename Index, typename Value>
__global__ void spmv_csr(const Index rows, const Index *__restrict__ offsets,
                         const Index *__restrict__ columns, const Value *__restrict__ values,
                         const Value *__restrict__ x, Value *y, bool accumulate) {
    for (Index row = blockDim.x * blockIdx.x + threadIdx.x; row < rows;
         row += gridDim.x * blockDim.x) {
        Value dot = accumulate ? y[row] : Value(0);
        for (Index k = offsets[row], end = offsets[row + 1]; k < end; ++k)
            dot += values[k] * __ldg(x + columns[k]);
        y[row] = dot;
    }
}

// The threads past the last column leave before the barriers.
extern "C" __global__ void dense_layer(const float *input, const float *weights, float *output,
                                       int inputs, int outputs) {
    extern __shared__ float activations[];
    const int unit = threadIdx.x, sample = blockIdx.x;
    if (unit >= outputs)
        return;

    float sum = weights[inputs * outputs + unit];
    for (int base = 0; base < inputs; base += outputs) {
        const int count = min(outputs, inputs - base);
        if (unit < count)
            activations[unit] = input[sample * inputs + base + unit];
        __syncthreads();
        for (int k = 0; k < count; k++)
            sum = fmaf(activations[k], weights[(base + k) * outputs + unit], sum);
        __syncthreads();
    }
    output[sample * outputs + unit] = 1.0f / (1.0f + expf(-sum));
}
