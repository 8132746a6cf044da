// Stencils on grids and images.
#include <math.h>

#define BLOCK_SIZE 16
#define WITHIN(x, low, high) ((x) >= (low) && (x) <= (high))

typedef unsigned char uchar;
typedef unsigned int uint;

struct Chip {
    float capacitance, rx, ry, rz;
    float ambient;
};

// Several time steps in one launch: the valid part of a tile shrinks by a cell in each.
__global__ void chip_temperature(int steps, const float *power, const float *before, float *after,
                                 int cols, int rows, Chip chip) {
    __shared__ float temp[2][BLOCK_SIZE][BLOCK_SIZE];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int inner = BLOCK_SIZE - 2 * steps;
    const int x = inner * (int)blockIdx.x - steps + tx, y = inner * (int)blockIdx.y - steps + ty;
    const bool onChip = WITHIN(x, 0, cols - 1) && WITHIN(y, 0, rows - 1);
    const int west = x > 0 ? tx - 1 : tx, east = x < cols - 1 ? tx + 1 : tx;
    const int north = y > 0 ? ty - 1 : ty, south = y < rows - 1 ? ty + 1 : ty;

    float heat = 0;
    if (onChip) {
        temp[0][ty][tx] = before[y * cols + x];
        heat = power[y * cols + x];
    }
    __syncthreads();

    bool computed;
    for (int i = 0;; i++) {
        float(*now)[BLOCK_SIZE] = temp[i & 1];
        computed = onChip && WITHIN(tx, i + 1, BLOCK_SIZE - i - 2) &&
                   WITHIN(ty, i + 1, BLOCK_SIZE - i - 2);
        if (computed) {
            float t = now[ty][tx];
            temp[~i & 1][ty][tx] = t + (heat + (now[south][tx] + now[north][tx] - 2 * t) / chip.ry +
                                        (now[ty][east] + now[ty][west] - 2 * t) / chip.rx +
                                        (chip.ambient - t) / chip.rz) /
                                           chip.capacitance;
        }
        if (i == steps - 1)
            break;
        __syncthreads();
    }
    if (computed)
        after[y * cols + x] = temp[steps & 1][ty][tx];
}

#define AT(i, j, k) ((i) + dims.x * ((j) + dims.y * (k)))

__global__ void seven_point(float c0, float c1, const float *in, float *out, int3 dims) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
    const int k = blockIdx.z * blockDim.z + threadIdx.z + 1;
    if (i >= dims.x - 1 || j >= dims.y - 1 || k >= dims.z - 1)
        return;
    out[AT(i, j, k)] = c1 * (in[AT(i, j, k + 1)] + in[AT(i, j, k - 1)] + in[AT(i, j + 1, k)] +
                             in[AT(i, j - 1, k)] + in[AT(i + 1, j, k)] + in[AT(i - 1, j, k)]) -
                       c0 * in[AT(i, j, k)];
}

__constant__ float waveWeights[5] = {-8.5417f, 1.6f, -0.2f, 0.0254f, -0.0018f};

// Marches along z with a queue of registers. The input has a halo of RADIUS on every side.
template <int RADIUS>
__global__ void wave_3d(float *output, const float *input, const int nx, const int ny,
                        const int nz) {
    __shared__ float plane[8 + 2 * RADIUS][32 + 2 * RADIUS];
    const int pitch = nx + 2 * RADIUS;
    const size_t slice = static_cast<size_t>(pitch) * (ny + 2 * RADIUS);
    const int gx = blockIdx.x * 32 + threadIdx.x, gy = blockIdx.y * 8 + threadIdx.y;
    const int lx = threadIdx.x + RADIUS, ly = threadIdx.y + RADIUS;
    const float *column = input + (gy + RADIUS) * pitch + gx + RADIUS;
    float line[2 * RADIUS + 1];

    for (int i = 1; i <= 2 * RADIUS; i++)
        line[i] = column[(i - 1) * slice];
    column += RADIUS * slice;
#pragma unroll 3
    for (int z = 0; z < nz; z++, column += slice) {
#pragma unroll
        for (int i = 0; i < 2 * RADIUS; i++)
            line[i] = line[i + 1];
        line[2 * RADIUS] = column[RADIUS * slice];

        __syncthreads();
        if (threadIdx.y < RADIUS) {
            plane[threadIdx.y][lx] = column[-RADIUS * pitch];
            plane[ly + 8][lx] = column[8 * pitch];
        }
        if (threadIdx.x < RADIUS) {
            plane[ly][threadIdx.x] = column[-RADIUS];
            plane[ly][lx + 32] = column[32];
        }
        plane[ly][lx] = line[RADIUS];
        __syncthreads();

        float value = waveWeights[0] * line[RADIUS];
#pragma unroll
        for (int r = 1; r <= RADIUS; r++)
            value += waveWeights[r] * (line[RADIUS - r] + line[RADIUS + r] + plane[ly - r][lx] +
                                       plane[ly + r][lx] + plane[ly][lx - r] + plane[ly][lx + r]);
        output[(z * ny + gy) * nx + gx] = value;
    }
}

namespace filters {

const int kRadius = 4;
const int kLength = 2 * kRadius + 1;
__constant__ float gaussian[kLength] = {0.0276f, 0.0663f, 0.1238f, 0.1802f, 0.2042f,
                                        0.1802f, 0.1238f, 0.0663f, 0.0276f};

template <typename T> __host__ __device__ inline T clamp(T value, T low, T high) {
    return value < low ? low : value > high ? high : value;
}

__device__ float weighted(const float *samples, const float *weights, int count = kLength) {
    float sum = 0;
    while (count--)
        sum += *samples++ * *weights++;
    return sum;
}

} // namespace filters

__global__ void blur_rows(float *dst, const float *src, int width) {
    using namespace filters;
    __shared__ float line[128 + 2 * kRadius];
    const int first = blockIdx.x * 128;
    src += blockIdx.y * width;
    dst += blockIdx.y * width;

    for (int i = threadIdx.x; i < 128 + 2 * kRadius; i += blockDim.x)
        line[i] = src[clamp(first + i - kRadius, 0, width - 1)];
    __syncthreads();
    if (first + threadIdx.x < width)
        dst[first + threadIdx.x] = weighted(line + threadIdx.x, gaussian);
}

__device__ __forceinline__ int luma(const uchar4 &p) {
    return (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
}

__global__ void sobel(const uchar4 *image, uchar *edges, int w, int h, short threshold) {
    const int mask[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    const int x = __mul24(blockIdx.x, blockDim.x) + threadIdx.x;
    const int y = __mul24(blockIdx.y, blockDim.y) + threadIdx.y;
    if (x >= w || y >= h)
        return;

    int2 gradient = make_int2(0, 0);
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int value = luma(
                image[filters::clamp(y + dy, 0, h - 1) * w + filters::clamp(x + dx, 0, w - 1)]);
            gradient.x += value * mask[dy + 1][dx + 1];
            gradient.y += value * mask[dx + 1][dy + 1];
        }
    int strength = (abs(gradient.x) + abs(gradient.y)) / 2;
    edges[y * w + x] = strength < threshold ? 0 : (uchar)min(strength, 255);
}

template <class T> __device__ inline void order(T &a, T &b) {
    const T low = a < b ? a : b;
    b = a < b ? b : a;
    a = low;
}

template <class T, int N> __device__ T median(T (&values)[N]) {
#pragma unroll
    for (int pass = 0; pass < N; pass++)
#pragma unroll
        for (int i = pass & 1; i + 1 < N; i += 2)
            order(values[i], values[i + 1]);
    return values[N / 2];
}

__global__ void median_filter(const uchar *in, uchar *out, uint width, uint height) {
    const uint x = blockIdx.x * blockDim.x + threadIdx.x;
    const uint y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1)
        return;
    uchar window[9];
    for (int i = 0; i < 9; i++)
        window[i] = in[(y + i / 3 - 1) * width + x + i % 3 - 1];
    out[y * width + x] = median(window);
}

// The coefficient of speckle-reducing anisotropic diffusion.
__global__ void diffusion_coefficient(long elements, int rows, int cols, float q0sqr,
                                      const float *image, float4 *slopes, float *coefficient) {
    long ei = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (ei < elements) {
        int row = ei % rows, col = ei / rows;
        float centre = image[ei];
        float4 d;
        d.x = image[max(row - 1, 0) + rows * col] - centre;
        d.y = image[min(row + 1, rows - 1) + rows * col] - centre;
        d.z = image[row + rows * max(col - 1, 0)] - centre;
        d.w = image[row + rows * min(col + 1, cols - 1)] - centre;

        float g2 = (d.x * d.x + d.y * d.y + d.z * d.z + d.w * d.w) / (centre * centre);
        float laplacian = (d.x + d.y + d.z + d.w) / centre;
        float qsqr = (0.5f * g2 - laplacian * laplacian / 16) / powf(1 + 0.25f * laplacian, 2);
        slopes[ei] = d;
        coefficient[ei] = __saturatef(1 / (1 + (qsqr - q0sqr) / (q0sqr * (1 + q0sqr))));
    }
}

enum Direction { REST, EAST, NORTH, WEST, SOUTH, NE, NW, SW, SE, DIRECTIONS };
__constant__ int2 velocity[DIRECTIONS] = {{0, 0}, {1, 0},  {0, 1},   {-1, 0}, {0, -1},
                                          {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
__device__ const Direction opposite[] = {REST, WEST, SOUTH, EAST, NORTH, SW, SE, NE, NW};

__device__ constexpr float latticeWeight(int q) {
    return q == REST ? 4.f / 9 : q < NE ? 1.f / 9 : 1.f / 36;
}

__global__ void lattice_boltzmann(const float *__restrict__ src, float *__restrict__ dst,
                                  const bool *obstacle, int nx, int ny, float omega) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= nx)
        return;
    const int cell = y * nx + x, cells = nx * ny;
    float f[DIRECTIONS], rho = 0;
    float2 u = {0, 0};
#pragma unroll
    for (int q = 0; q < DIRECTIONS; q++) {
        f[q] = src[q * cells + (y - velocity[q].y + ny) % ny * nx + (x - velocity[q].x + nx) % nx];
        rho += f[q];
        u.x += f[q] * velocity[q].x;
        u.y += f[q] * velocity[q].y;
    }
    u.x /= rho;
    u.y /= rho;
#pragma unroll
    for (int q = 0; q < DIRECTIONS; q++) {
        if (obstacle[cell]) {
            dst[opposite[q] * cells + cell] = f[q];
            continue;
        }
        const float cu = 3 * (velocity[q].x * u.x + velocity[q].y * u.y);
        const float equilibrium =
            latticeWeight(q) * rho * (1 + cu + 0.5f * cu * cu - 1.5f * (u.x * u.x + u.y * u.y));
        dst[q * cells + cell] = f[q] + omega * (equilibrium - f[q]);
    }
}
