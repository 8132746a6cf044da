// Kernels in double precision, and those whose literals make them so.
#include <math.h>

typedef double real;

template <class T> struct SharedMemory {
    __device__ operator T *() {
        extern __shared__ int words[];
        return reinterpret_cast<T *>(words);
    }
};

// Doubles need their own declaration, for its alignment.
template <> struct SharedMemory<double> {
    __device__ operator double *() {
        extern __shared__ double doubleWords[];
        return doubleWords;
    }
};

__device__ double addAtomically(double *address, double value) {
    unsigned long long int *bits = (unsigned long long int *)address;
    unsigned long long int seen = *bits, assumed;
    do {
        assumed = seen;
        seen =
            atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != seen);
    return __longlong_as_double(seen);
}

// One sweep, and the squared change of each row of blocks.
template <typename T> __global__ void jacobi(T *next, const T *now, int nx, int ny, T *residuals) {
    SharedMemory<T> memory;
    T *squares = memory;
    const dim3 at(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    const int tid = threadIdx.y * blockDim.x + threadIdx.x, i = at.y * nx + at.x;

    T change = 0.0;
    if (at.x > 0 && at.x < nx - 1 && at.y > 0 && at.y < ny - 1) {
        next[i] = 0.25 * (now[i - 1] + now[i + 1] + now[i - nx] + now[i + nx]);
        change = next[i] - now[i];
    }
    squares[tid] = change * change;
    for (int s = blockDim.x * blockDim.y / 2; s > 0; s /= 2) {
        __syncthreads();
        if (tid < s)
            squares[tid] += squares[tid + s];
    }
    if (tid == 0)
        addAtomically(&residuals[blockIdx.y], squares[0]);
}

#define STEPS 64

struct Option {
    real spot, strike, years;
};

__global__ void binomial_tree(const Option *options, real *prices, real rate, real volatility) {
    __shared__ real value[STEPS + 1];
    const Option &option = options[blockIdx.x];
    const int tid = threadIdx.x;
    const real dt = option.years / STEPS, move = volatility * sqrt(dt);
    const real up = (exp(rate * dt) - exp(-move)) / (2.0 * sinh(move)), keep = exp(-rate * dt);

    for (int i = tid; i <= STEPS; i += blockDim.x)
        value[i] = fmax(option.spot * exp(move * (2 * i - STEPS)) - option.strike, 0.0);
    for (int level = STEPS; level > 0; --level) {
        __syncthreads();
        real earlier = keep * (up * value[tid + 1] + (1 - up) * value[tid]);
        __syncthreads();
        if (tid < level)
            value[tid] = earlier;
    }
    if (tid == 0)
        prices[blockIdx.x] = value[0];
}

typedef struct latLong {
    float lat;
    float lng;
} LatLong;

__global__ void great_circle(LatLong *places, float *distances, int count, float lat, float lng) {
    int id = blockDim.x * (gridDim.x * blockIdx.y + blockIdx.x) + threadIdx.x;
    if (id < count) {
        LatLong *place = places + id;
        const double radians = 3.14159265358979323846 / 180.0;
        double h = pow(sin((place->lat - lat) * radians / 2), 2) +
                   cos(lat * radians) * cos(place->lat * radians) *
                       pow(sin((place->lng - lng) * radians / 2), 2.0);
        *(distances + id) = (float)(2 * 6371.0 * atan2(sqrt(h), sqrt(1.0 - h)));
    }
}

#define GAMMA 1.4
#define FACES 4

enum { DENSITY, MOMENTUM, ENERGY = MOMENTUM + 3, VARIABLES };

__device__ inline void loadCell(const double *state, int cells, int i, double &density,
                                double3 &momentum, double &energy) {
    density = state[i + DENSITY * cells];
    momentum = make_double3(state[i + (MOMENTUM + 0) * cells], state[i + (MOMENTUM + 1) * cells],
                            state[i + (MOMENTUM + 2) * cells]);
    energy = 4.0 + state[i + ENERGY * cells];
}

__device__ inline double pressureOf(double density, const double3 &m, double energy) {
    return (GAMMA - 1.0) * (energy - 0.5 * (m.x * m.x + m.y * m.y + m.z * m.z) / density);
}

// The flux of mass and energy on an unstructured mesh. A negative neighbour is a wall.
__global__ void euler_flux(int cells, const int *neighbours, const double3 *normals,
                           const double *state, double2 *fluxes) {
    const int i = blockDim.x * blockIdx.x + threadIdx.x;
    double density, energy;
    double3 momentum;
    loadCell(state, cells, i, density, momentum, energy);
    const double sound = sqrt(GAMMA * pressureOf(density, momentum, energy) / density);

    double2 flux = make_double2(0.0, 0.0);
#pragma unroll
    for (int face = 0; face < FACES; face++) {
        const int other = neighbours[i + face * cells];
        if (other < 0)
            continue;
        const double3 n = normals[i + face * cells];
        double theirDensity, theirEnergy;
        double3 m;
        loadCell(state, cells, other, theirDensity, m, theirEnergy);
        const double through = n.x * m.x + n.y * m.y + n.z * m.z;
        const double smoothing = -0.2 * sound * sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
        flux.x += smoothing * (density - theirDensity) + 0.5 * through;
        flux.y +=
            smoothing * (energy - theirEnergy) +
            0.5 * through * (theirEnergy + pressureOf(theirDensity, m, theirEnergy)) / theirDensity;
    }
    fluxes[i] = flux;
}

__global__ void column_deviations(int m, int n, real *mean, real *deviation, real *data) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j < m) {
        mean[j] = deviation[j] = 0.0;
        for (int i = 0; i < n; i++)
            mean[j] += data[i * m + j];
        mean[j] /= (real)n;
        for (int i = 0; i < n; i++)
            deviation[j] += (data[i * m + j] - mean[j]) * (data[i * m + j] - mean[j]);
        deviation[j] = sqrt(deviation[j] / n);
        if (deviation[j] <= 0.005)
            deviation[j] = 1.0;
    }
}
